//! A numbered collection, as people keep their Project Euler solutions: `p001.rs`, `002.py`, `problem_3/main.cc`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::templates::Downloads;
use super::{Draft, crates, student};
use crate::build::Manifest;
use crate::language::rust;
use crate::model::Obstacle;
use crate::support::files;
use crate::workspace::cases::FoundCase;
use crate::workspace::numbers::{Numbered, Numbering};
use crate::workspace::programs::Entry;
use crate::workspace::settings::Settings;
use crate::workspace::tree::Folder;

/// Such a file takes the number of its folder, or of its crate.
const UNNAMED: [&str; 4] = ["mod", "main", "solution", "lib"];

/// Of a problem's sources in one language, those with the strongest claim are its solutions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Claim {
    /// `p001.rs`, or `p001/main.rs`.
    Exact,
    /// `p001_multiples.rs`, which may also be `p001_old.rs`.
    Titled,
    /// Any other source in a numbered folder.
    Beside,
    /// It times a solution, and is none.
    Benchmark,
}

pub struct Member<'a> {
    folder: &'a Folder,
    pub file: &'a PathBuf,
    pub number: u32,
    claim: Claim,
    /// Its folder or its crate is numbered, and so holds only this problem.
    has_own_folder: bool,
}

impl<'a> Member<'a> {
    /// `None` for a source that is no problem's.
    pub fn of(
        folder: &'a Folder,
        file: &'a PathBuf,
        root: &Path,
        settings: &Settings,
    ) -> Option<Self> {
        let member = |number, claim, has_own_folder| Self {
            folder,
            file,
            number,
            claim,
            has_own_folder,
        };
        let (stem, path) = (files::stem_of(file), files::relative(file, root));
        if let Some(Numbering::ByPattern { regex, .. }) = &settings.numbered {
            let path = path.to_string_lossy();
            let digits = regex.captures(&path)?.get(1)?;
            return Some(member(
                digits.as_str().parse().ok()?,
                Claim::Exact,
                path[digits.end()..].contains('/'),
            ));
        }
        let is_unnamed = UNNAMED.iter().any(|name| stem.eq_ignore_ascii_case(name));
        let in_folder =
            folder_number(folder, is_unnamed).filter(|_| folder.path != root || is_unnamed);
        // In a numbered folder, `sol2.py` is a second attempt.
        let is_attempt = in_folder.is_some() && stem.to_lowercase().starts_with("sol");
        let found = match (Numbered::of(&stem).filter(|_| !is_attempt), in_folder) {
            (Some(own), _) if own.digits.end == stem.len() => {
                member(own.number, Claim::Exact, in_folder == Some(own.number))
            }
            (Some(own), _) => member(own.number, Claim::Titled, in_folder == Some(own.number)),
            (None, _) if stem == "build" || (stem == "lib" && folder.file("main.rs").is_some()) => {
                return None;
            }
            (None, number) => member(
                number?,
                if is_unnamed {
                    Claim::Exact
                } else {
                    Claim::Beside
                },
                true,
            ),
        };
        Some(if path.iter().any(|name| name == "benches") {
            Self {
                claim: Claim::Benchmark,
                ..found
            }
        } else {
            found
        })
    }

    fn home(&self) -> &Path {
        self.folder
            .path
            .parent()
            .filter(|_| self.has_own_folder && self.folder.path.ends_with("src"))
            .unwrap_or(&self.folder.path)
    }
}

/// Finds the problem of a case: the one whose folder it is in, or whose source's name starts its own.
pub struct Owners<'a>(HashMap<(&'a Path, String), u32>);

impl<'a> Owners<'a> {
    pub fn new(members: &'a [Member<'_>]) -> Self {
        let key = |member: &'a Member<'_>| match member.has_own_folder {
            true => (member.home(), String::new()),
            false => (member.home(), files::stem_of(member.file)),
        };
        Self(
            members
                .iter()
                .map(|member| (key(member), member.number))
                .collect(),
        )
    }

    pub fn of(&self, case: &FoundCase, folder: &Path) -> Option<u32> {
        let label = case.label();
        let ends = label
            .match_indices(|letter: char| !letter.is_alphanumeric())
            .map(|(at, _)| at);
        ends.chain([label.len(), 0])
            .find_map(|end| self.0.get(&(folder, label[..end].to_owned())).copied())
    }
}

/// With `may_be_a_crate`, `src/` stands for the package above it.
fn folder_number(folder: &Folder, may_be_a_crate: bool) -> Option<u32> {
    let package = folder
        .path
        .parent()
        .filter(|_| may_be_a_crate && folder.path.ends_with("src"));
    let home = package.unwrap_or(&folder.path);
    // A name such as `001-050` is a range of problems.
    let number_of = |name: &str| {
        let found = Numbered::of(name)?;
        (!name[found.digits.end..]
            .trim_start_matches(['-', '_', ' '])
            .starts_with(|it: char| it.is_ascii_digit()))
        .then_some(found.number)
    };
    number_of(&files::name_of(home)).or_else(|| {
        number_of(
            Manifest::read(&package?.join("Cargo.toml"))
                .ok()?
                .package_name()?,
        )
    })
}

/// A draft for each number that has a source, and an empty one for each of the `listed` others.
pub fn drafts<'a>(
    members: &[Member<'a>],
    listed: impl Iterator<Item = u32>,
    top: &'a Folder,
    settings: &Settings,
) -> BTreeMap<u32, Draft<'a>> {
    let mut by_number: BTreeMap<_, Vec<_>> = listed.map(|number| (number, Vec::new())).collect();
    members
        .iter()
        .for_each(|member| by_number.entry(member.number).or_default().push(member));
    let packages = top
        .walk()
        .into_iter()
        .filter(|folder| folder.file("Cargo.toml").is_some());
    let is_in_src = |file: &PathBuf| file.iter().any(|name| name == "src");
    let binaries: HashSet<_> = packages
        .flat_map(crates::sources)
        .filter(is_in_src)
        .collect();
    let draft = |(number, mut members): (u32, Vec<&Member<'a>>)| {
        members.sort_by_key(|member| member.claim);
        let first = members.first();
        let mut draft = Draft::new(
            number.to_string(),
            first.map_or(&*top.path, |it| it.home()).to_owned(),
            None,
        );
        draft.tree = first
            .filter(|it| it.has_own_folder && it.home() == it.folder.path)
            .map(|it| it.folder);
        draft.case_prefix = first
            .filter(|it| !it.has_own_folder)
            .map(|it| format!("{}_", files::stem_of(it.file)));
        draft.entries = entries(&members, &binaries, settings, settings.entry(&draft.id));
        (
            number,
            Draft {
                number: Some(number),
                ..draft
            },
        )
    };
    by_number.into_iter().map(draft).collect()
}

/// `binaries` are Cargo's, whose `main` a macro may make.
fn entries(
    members: &[&Member<'_>],
    binaries: &HashSet<PathBuf>,
    settings: &Settings,
    entry: Option<&String>,
) -> Vec<Entry> {
    let (mut entries, mut by_folder) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    for &&Member {
        file,
        folder,
        has_own_folder,
        claim,
        ..
    } in members
    {
        match settings
            .program(file)
            .filter(|it| rust::is_rust(&it.language))
            .map(|it| (rust::may_have_entry(file), it))
        {
            Some((has_entry, program))
                if has_entry
                    || binaries.contains(file)
                    || (entry.is_some() && claim != Claim::Beside) =>
            {
                entries.push(Entry::runnable(program))
            }
            // In a problem's own folder it is a helper, unless there is nothing else.
            Some(_) if has_own_folder && members.len() > 1 && claim == Claim::Beside => {}
            Some(_) => entries.push(Entry::new(file, Err(Obstacle::Skipped(NO_ENTRY.into())))),
            None => by_folder
                .entry(&folder.path)
                .or_default()
                .push(file.clone()),
        }
    }
    for sources in by_folder.values() {
        entries.extend(student::entries(
            sources,
            &Downloads::default(),
            &settings.languages,
            None,
        ));
    }

    let claims: HashMap<_, _> = members
        .iter()
        .map(|member| (member.file, member.claim))
        .collect();
    let rank = |entry: &Entry| (files::extension_of(&entry.path), claims[&entry.path]);
    let runnable: HashSet<_> = entries
        .iter()
        .filter(|it| it.program.is_ok() && !it.on_request)
        .map(rank)
        .collect();
    for entry in entries.iter_mut().filter(|entry| entry.program.is_ok()) {
        let (extension, claim) = rank(entry);
        // A script beside a `main.*` is a tool in any language.
        let outranks = |(other, stronger): &(String, Claim)| {
            *stronger < claim && (*other == extension || claim == Claim::Beside)
        };
        entry.on_request |= claim == Claim::Benchmark || runnable.iter().any(outranks);
    }
    entries
}

const NO_ENTRY: &str = "it has no `main` and no `pub fn solve`; the setting `entry` names any other call, as in \"{stem}()\"";
