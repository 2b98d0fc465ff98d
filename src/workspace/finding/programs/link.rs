//! Joins the C and C++ files of a folder into programs.

use std::collections::BTreeMap;

use crate::language::Flaw;
use crate::model::Program;

#[derive(Default)]
pub struct Linked {
    pub programs: Vec<Program>,
    /// Sources with no `main` that are sure to be failed attempts at a program.
    pub flawed: Vec<Program>,
}

/// Where one file of a folder has `main` and its siblings have none, they become one program.
pub fn link(sources: Vec<Program>, may_join: impl Fn(&Program) -> bool) -> Linked {
    let mut linked = Linked::default();
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for source in sources {
        if source.is_linkable() && may_join(&source) {
            let folder = source.folder().to_owned();
            by_folder.entry(folder).or_default().push(source);
        } else {
            linked.programs.push(source);
        }
    }
    for siblings in by_folder.into_values() {
        linked.add_folder(siblings);
    }
    linked
}

/// What is wrong with a source that has no `main`.
pub fn flaw(source: &Program, siblings: &[Program]) -> Option<Flaw> {
    let mut neighbours: Vec<_> = siblings.iter().map(|other| &*other.main).collect();
    neighbours.retain(|other| *other != source.main);
    source.family().syntax.flaw(&source.main, &neighbours)
}

impl Linked {
    fn add_folder(&mut self, siblings: Vec<Program>) {
        if let Some(main) = only_main(&siblings) {
            self.join(main, &siblings);
            return;
        }
        // A C program and a C++ one may lie side by side, each in several files.
        let language = siblings[0].language.clone();
        let (alike, others): (Vec<_>, Vec<_>) = siblings
            .into_iter()
            .partition(|other| other.language == language);
        for group in [alike, others] {
            match only_main(&group) {
                Some(main) => self.join(main, &group),
                None => self.programs.extend(group),
            }
        }
    }

    fn join(&mut self, main: &Program, siblings: &[Program]) {
        let included: Vec<_> = siblings.iter().flat_map(Program::includes).collect();
        let mut joined = main.clone();
        for part in siblings.iter().filter(|part| *part != main) {
            // A file that another includes is already part of it.
            if included.contains(&part.main) {
                joined.modules.push(part.main.clone());
            } else if flaw(part, siblings).is_some() {
                self.flawed.push(part.clone());
                continue;
            } else {
                joined.others.push(part.main.clone());
            }
            if part.family().link_rank > joined.family().link_rank {
                joined.language = part.language.clone();
            }
        }
        self.programs.push(joined);
    }
}

/// The one of several sources that has `main`.
fn only_main(siblings: &[Program]) -> Option<&Program> {
    if siblings.len() < 2 {
        return None;
    }
    let mut mains = siblings.iter().filter(|source| source.has_main());
    match (mains.next(), mains.next()) {
        (Some(only), None) => Some(only),
        _ => None,
    }
}
