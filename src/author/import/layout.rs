//! Lays a problem's files out so that a workspace finds the same programs in them.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::language::source;
use crate::model::{Case, Problem, Program};
use crate::support::files;
use crate::support::memo::Memo;
use crate::workspace::{Workspace, is_case_file, settings};

/// New paths, each from its own folder, with the files that they are copies of.
pub type Copies = BTreeMap<PathBuf, PathBuf>;

pub struct Layout {
    pub copies: Copies,
    /// The solutions' new names.
    pub names: Vec<String>,
    pub appends_main: bool,
}

/// What the layouts of all the problems need to know of the place that they come from.
pub struct Surroundings<'a> {
    pub origin: &'a Workspace,
    /// The problems of each folder.
    residents: HashMap<&'a Path, Vec<&'a Problem>>,
    /// The entries of a folder, by the first word of their stem.
    listings: Memo<PathBuf, Arc<HashMap<String, Vec<PathBuf>>>>,
}

impl<'a> Surroundings<'a> {
    pub fn of(origin: &'a Workspace) -> Self {
        let mut residents = HashMap::<_, Vec<_>>::new();
        origin
            .problems
            .iter()
            .for_each(|problem| residents.entry(&*problem.folder).or_default().push(problem));
        Self {
            origin,
            residents,
            listings: Memo::default(),
        }
    }

    /// The entries of `folder` that `code` may name.
    fn mentioned_in(&self, code: &str, folder: &Path) -> BTreeSet<PathBuf> {
        let is_gap = |letter: char| !letter.is_alphanumeric() && letter != '_';
        let listing = self.listings.get(folder.to_owned(), || {
            let mut by_word = HashMap::<_, Vec<_>>::new();
            for entry in files::entries(folder) {
                let word = files::stem_of(&entry)
                    .split(is_gap)
                    .next()
                    .unwrap_or_default()
                    .to_owned();
                by_word.entry(word).or_default().push(entry);
            }
            Arc::new(by_word)
        });
        code.split(is_gap)
            .filter_map(|word| listing.get(word))
            .flatten()
            .cloned()
            .collect()
    }
}

impl Layout {
    pub fn of(surroundings: &Surroundings<'_>, problem: &Problem) -> Result<Self> {
        let (origin, parts_of) = (surroundings.origin, |program| {
            parts_of(program, surroundings)
        });
        let solutions = problem
            .solutions
            .iter()
            .filter(|solution| !solution.on_request);
        let solutions: Vec<_> = solutions
            .filter_map(|solution| Some((&solution.path, solution.program.as_ref().ok()?)))
            .collect();
        let mut drivers: Vec<_> = solutions
            .iter()
            .filter_map(|(_, program)| program.driver.as_ref())
            .collect();
        drivers.extend(
            solutions
                .is_empty()
                .then(|| waiting_drivers(problem))
                .into_iter()
                .flatten(),
        );
        let mut layout = Self {
            copies: folder_copies(surroundings, problem)?,
            names: Vec::new(),
            appends_main: drivers
                .iter()
                .any(|driver| files::stem_of(driver) == "main"),
        };
        layout.copies.extend(
            drivers
                .iter()
                .map(|&driver| (files::name_of(driver).into(), driver.clone())),
        );

        let c_programs = solutions
            .iter()
            .filter(|(_, program)| program.is_linkable())
            .count();
        let mut needed: Vec<_> = drivers
            .into_iter()
            .cloned()
            .chain(problem.helper_programs().flat_map(parts_of))
            .collect();
        for (path, program) in solutions {
            let parts = parts_of(program);
            // Directly in the folder it would get another's driver, or share its parts with another `main`.
            let suits_the_top = layout.appends_main == program.appended_main().is_some()
                && (program.others.is_empty() || c_programs == 1);
            let is_copied = parts.iter().all(|part| {
                layout.copies.get(files::relative(part, &problem.folder)) == Some(part)
            });
            let name = if is_copied && (suits_the_top || program.folder() != problem.folder) {
                needed.extend(parts);
                files::shown(path, &problem.folder)
            } else if suits_the_top && (parts.len() == 1 || program.driver.is_some()) {
                needed.extend(parts.clone());
                layout.add_at_the_top(parts)
            } else {
                layout.add_in_a_folder(program, &parts)
            };
            layout.names.push(name);
        }

        // Any other C or C++ file would be linked into a solution.
        let is_c = |file: &Path| {
            origin
                .settings
                .program(file)
                .is_some_and(|program| program.is_linkable())
        };
        let is_stray = |name: &PathBuf, file: &mut PathBuf| {
            name.iter().count() == 1 && is_c(file) && !needed.contains(file)
        };
        let strays: Vec<_> = layout.copies.extract_if(.., is_stray).collect();
        let unplaced: Vec<_> = strays
            .into_iter()
            .filter(|(_, file)| !layout.copies.values().any(|other| other == file))
            .collect();
        layout.copies.extend(
            unplaced
                .into_iter()
                .map(|(name, file)| (Path::new("unused").join(name), file)),
        );
        Ok(layout)
    }

    fn add_at_the_top(&mut self, mut parts: Vec<PathBuf>) -> String {
        let main = parts.remove(0);
        let name = files::name_of(&main);
        let mut candidates =
            std::iter::once(name.clone()).chain((2..).map(|number| format!("{number}-{name}")));
        let is_free = |name: &String| {
            self.copies
                .get(Path::new(name))
                .is_none_or(|taken| *taken == main)
        };
        let free = candidates.find(is_free).unwrap_or_default();
        self.copies.extend(
            parts
                .into_iter()
                .map(|part| (files::name_of(&part).into(), part)),
        );
        self.copies.insert(free.clone().into(), main);
        free
    }

    /// The folder is wide enough for any `../` in the program's includes.
    fn add_in_a_folder(&mut self, program: &Program, parts: &[PathBuf]) -> String {
        let holds_all = |folder: &&Path| parts.iter().all(|part| part.starts_with(folder));
        let top = program
            .folder()
            .ancestors()
            .find(holds_all)
            .unwrap_or(program.folder());
        let home = Path::new("solutions").join((self.names.len() + 1).to_string());
        self.copies.extend(
            parts
                .iter()
                .map(|part| (home.join(files::relative(part, top)), part.clone())),
        );
        let entry = if program.others.is_empty() {
            &program.main
        } else {
            program.folder()
        };
        files::normalized(&home.join(files::relative(entry, top)))
            .to_string_lossy()
            .into_owned()
    }
}

/// The `main.*` files of a function problem that nobody has solved yet.
pub fn waiting_drivers(problem: &Problem) -> impl Iterator<Item = &PathBuf> {
    let templates = problem
        .solutions
        .iter()
        .filter(|solution| solution.on_request)
        .flat_map(|solution| &solution.program);
    let drivable = templates.filter(|program| program.family().functions.is_some());
    drivable.filter_map(|program| {
        program
            .appended_main()
            .or((files::stem_of(&program.main) == "main").then_some(&program.main))
    })
}

/// All of the problem's folder but its cases; nothing, if other problems share the folder.
fn folder_copies(
    Surroundings {
        origin, residents, ..
    }: &Surroundings<'_>,
    problem: &Problem,
) -> Result<Copies> {
    if !problem.folder.is_dir() || residents[&*problem.folder].len() > 1 {
        return Ok(Copies::new());
    }
    let is_foreign = |path: &Path| {
        residents
            .get(path)
            .is_some_and(|all| all.iter().any(|it| !it.cases.is_empty()))
    };
    let skipped: HashSet<_> = problem
        .all_cases()
        .flat_map(Case::files)
        .map(PathBuf::as_path)
        .collect();
    let skip = |path: &Path| {
        files::is_clutter(path)
            || skipped.contains(path)
            || is_foreign(path)
            || path.ends_with(settings::FILE_NAME)
            || origin.settings.is_workspace_folder(path)
    };
    let mut copies = Copies::new();
    for file in files::files_below(&problem.folder, skip) {
        let file = file?;
        let inside = files::relative(&file, &problem.folder).to_owned();
        let would_be_a_case = is_case_file(&file)
            && files::extension_of(&file) != "png"
            && (inside.iter().count() == 1
                || inside.starts_with("test")
                || inside.starts_with("tests"));
        if !would_be_a_case {
            copies.insert(inside, file);
        }
    }
    Ok(copies)
}

/// Its sources, the main one first, and what they include or import from beside them, directly or not.
fn parts_of(program: &Program, surroundings: &Surroundings<'_>) -> Vec<PathBuf> {
    let may_be_a_module =
        |path: &Path| path.is_dir() || path.extension() == program.main.extension();
    let mut used = HashSet::from([program.main.clone()]);
    let family = program.family();

    let mut parts: Vec<_> = program.sources().cloned().collect();
    parts.extend(
        program
            .sources()
            .flat_map(|file| family.syntax.includes(file)),
    );
    let mut next = 0;
    while let Some(code) = parts.get(next).map(|part| source::read(part)) {
        next += 1;
        for path in surroundings.mentioned_in(&code, program.folder()) {
            if may_be_a_module(&path)
                && family.syntax.may_use(&code, &files::stem_of(&path))
                && used.insert(path.clone())
            {
                parts.extend(files::own_files(&path));
            }
        }
    }
    parts
}
