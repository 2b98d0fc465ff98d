//! A numbered collection, as people keep their Project Euler solutions:
//! `p001.rs`, `002.py`, `problem_3/main.cc`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::PathBuf;

use super::numbered_source::{Claim, NumberedSource};
use crate::language::rust::entry::EntryPoint;
use crate::language::{self, EntryRule, rust};
use crate::model::{Policy, Program};
use crate::support::files;
use crate::workspace::finding::answers::AnswerList;
use crate::workspace::finding::draft::Draft;
use crate::workspace::finding::programs::{FoundSolution, JutgeDownload, cargo, loose};
use crate::workspace::finding::tree::Folder;
use crate::workspace::settings::Settings;

/// A draft for each number that has a source or a listed answer.
pub fn drafts<'a>(
    sources: &[NumberedSource<'a>],
    list: &AnswerList,
    top: &'a Folder,
    settings: &Settings,
) -> BTreeMap<u32, Draft<'a>> {
    let mut by_number = BTreeMap::new();
    for &number in list.answers.keys() {
        by_number.insert(number, Vec::new());
    }
    for source in sources {
        by_number.entry(source.number).or_default().push(source);
    }
    let binaries = cargo_binaries(top);
    let mut drafts = BTreeMap::new();
    for (number, mut own) in by_number {
        own.sort_by_key(|source| source.claim);
        let mut draft = new_draft(number, own.first().copied(), top);
        draft.solutions = solutions(&own, &binaries, &draft.id, settings);
        set_aside_the_outranked(&mut draft.solutions, &own);
        drafts.insert(number, draft);
    }
    drafts
}

/// `main` is the problem's source with the strongest claim.
fn new_draft<'a>(number: u32, main: Option<&NumberedSource<'a>>, top: &Folder) -> Draft<'a> {
    let folder = main.map_or(&*top.path, NumberedSource::home);
    let mut draft = Draft::new(number.to_string(), folder.to_owned());
    draft.number = Some(number);
    draft.policy = Policy::COLLECTION;
    if let Some(main) = main {
        if !main.has_own_folder {
            draft.case_prefix = Some(format!("{}_", files::stem_of(main.file)));
        } else if main.folder.path == folder {
            draft.tree = Some(main.folder);
        }
    }
    draft
}

/// Cargo's binaries count even with no `main` in sight, since a macro may make one.
fn cargo_binaries(top: &Folder) -> HashSet<PathBuf> {
    let mut binaries = HashSet::new();
    for folder in top.walk() {
        if folder.file("Cargo.toml").is_some() {
            binaries.extend(cargo::sources(folder));
        }
    }
    binaries.retain(|file| file.iter().any(|part| part == "src"));
    binaries
}

fn solutions(
    sources: &[&NumberedSource<'_>],
    binaries: &HashSet<PathBuf>,
    id: &str,
    settings: &Settings,
) -> Vec<FoundSolution> {
    let entry = settings.entry(id);
    let mut solutions = Vec::new();
    let mut unsure = Vec::new();
    let mut not_in_rust = BTreeMap::<_, Vec<_>>::new();
    for source in sources {
        let file = source.file;
        let program = settings.program(file);
        let Some(program) = program.filter(|own| rust::is_rust(&own.language)) else {
            let siblings = not_in_rust.entry(&source.folder.path).or_default();
            siblings.push(file.clone());
            continue;
        };
        let is_beside = source.claim == Claim::Beside;
        // A source beside another in the problem's own folder is only a helper.
        let is_a_helper = is_beside && source.has_own_folder && sources.len() > 1;
        let has_entry = rust::may_have_entry(file);
        if has_entry || binaries.contains(file) || (entry.is_some() && !is_beside) {
            solutions.push(FoundSolution::runnable(program));
        } else {
            unsure.push((program, is_a_helper));
        }
    }
    let has_a_sure_one = !solutions.is_empty();
    for (program, is_a_helper) in unsure {
        solutions.extend(by_its_functions(program, is_a_helper, has_a_sure_one));
    }
    let profile = Policy::COLLECTION.profile;
    let no_download = JutgeDownload::default();
    for files in not_in_rust.values() {
        solutions.extend(loose::solutions(files, &no_download, id, profile, settings));
    }
    solutions
}

/// For a Rust source with no `main`, and none of an entry's usual names. It never takes the place
/// of a source that has one.
fn by_its_functions(
    program: Program,
    is_a_helper: bool,
    has_a_sure_rival: bool,
) -> Option<FoundSolution> {
    let found = EntryPoint::of(&program, &language::source::read(&program.main));
    match found.map(|found| found.entry.rule) {
        Ok(EntryRule::FileName | EntryRule::OnlyFunction) | Err(_) if is_a_helper => None,
        Ok(_) if has_a_sure_rival => Some(FoundSolution::on_request(program)),
        Ok(_) => Some(FoundSolution::runnable(program)),
        Err(why) => Some(FoundSolution::skipped(&program.main, why.to_string())),
    }
}

/// A solution is judged only on request if another in its language has a stronger claim.
fn set_aside_the_outranked(solutions: &mut [FoundSolution], sources: &[&NumberedSource<'_>]) {
    let claims: HashMap<_, _> = sources.iter().map(|own| (own.file, own.claim)).collect();
    let mut rivals = HashSet::new();
    for solution in solutions.iter() {
        if solution.program.is_ok() && !solution.on_request {
            rivals.insert((files::extension_of(&solution.path), claims[&solution.path]));
        }
    }
    for solution in solutions.iter_mut().filter(|own| own.program.is_ok()) {
        let extension = files::extension_of(&solution.path);
        let claim = claims[&solution.path];
        let is_outranked = rivals.iter().any(|(rival_extension, rival_claim)| {
            // A script beside a `main.*` is a tool in any language.
            *rival_claim < claim && (*rival_extension == extension || claim == Claim::Beside)
        });
        if is_outranked || claim == Claim::Benchmark {
            solution.hold_back();
        }
    }
}
