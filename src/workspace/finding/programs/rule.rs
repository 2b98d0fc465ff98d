//! The rule that says which sources make which programs. It reads no file.
//!
//! Names and imports only rank the programs. The linker and the visible cases have the last word.

use std::path::Path;

/// What the sources are to each other.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Grouping {
    /// A problem's folder, where sources that stand apart are each a solution.
    Folder,
    /// One student's files, of which one program counts.
    Student,
    /// The same, for a problem that has the `main` and asks for a function.
    StudentsFunction,
}

/// What the rule needs to know of a source. Sources are known by their indices.
pub struct SourceFacts<'a> {
    pub folder: &'a Path,
    pub language: &'a str,
    pub name: NameHint,
    pub can_start: bool,
    pub reads_input: bool,
    pub joining: Joining,
    /// The sources that its text names.
    pub uses: Vec<usize>,
}

/// What a file's name suggests, from the likeliest program to the least likely.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum NameHint {
    Problem,
    Main,
    Nothing,
    Test,
}

/// How a source joins a program that does not name it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Joining {
    Never,
    /// It is compiled with it, and so may break it.
    Compiled,
    /// It is offered to the linker, which takes it only if it must.
    Linked,
}

/// A source that can start, with what it needs.
pub struct Outline {
    pub main: usize,
    pub parts: Vec<usize>,
    pub rank: Rank,
    /// In a folder, the programs that may show it to be no solution. Most have none.
    pub rivals: Vec<usize>,
}

/// What names and imports say against a program. The least is the likeliest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub is_a_test: bool,
    /// A program that is no test uses it.
    pub is_a_module: bool,
    lacks_the_id: bool,
}

/// One for each source that can start, the likeliest first.
pub fn outlines(sources: &[SourceFacts<'_>], grouping: Grouping) -> Vec<Outline> {
    let mut outlines = Vec::new();
    for main in (0..sources.len()).filter(|&index| sources[index].can_start) {
        outlines.push(Outline {
            main,
            parts: parts_of(main, sources, grouping),
            rank: Rank::default(),
            rivals: Vec::new(),
        });
    }
    for index in 0..outlines.len() {
        outlines[index].rank = rank_of(outlines[index].main, &outlines, sources, grouping);
        if grouping == Grouping::Folder {
            outlines[index].rivals = rivals_of(&outlines[index], &outlines, sources);
        }
    }
    outlines.sort_by_key(|outline| (outline.rank, sources[outline.main].name));
    outlines
}

/// The sources that are offered to `main`, and all that it or they use.
fn parts_of(main: usize, sources: &[SourceFacts<'_>], grouping: Grouping) -> Vec<usize> {
    let mut found = vec![main];
    for (index, source) in sources.iter().enumerate() {
        if is_offered(source, &sources[main], sources, grouping) {
            found.push(index);
        }
    }
    let mut next = 0;
    while let Some(&user) = found.get(next) {
        next += 1;
        for used in &sources[user].uses {
            if !found.contains(used) {
                found.push(*used);
            }
        }
    }
    let mut parts = found.split_off(1);
    parts.sort();
    parts
}

fn is_offered(
    part: &SourceFacts<'_>,
    main: &SourceFacts<'_>,
    sources: &[SourceFacts<'_>],
    grouping: Grouping,
) -> bool {
    if part.can_start || part.joining == Joining::Never {
        return false;
    }
    if grouping != Grouping::Folder {
        let may_break_it = part.joining == Joining::Compiled && part.name == NameHint::Test;
        return part.language == main.language && !may_break_it;
    }
    // Beside several programs, a file that none of them names may be a failed attempt at another.
    let mut takers = sources.iter().filter(|other| may_take(other, part));
    may_take(main, part)
        && takers.all(|other| {
            let has_the_better_claim = main.language == part.language;
            std::ptr::eq(other, main) || (has_the_better_claim && other.language != part.language)
        })
}

fn may_take(main: &SourceFacts<'_>, part: &SourceFacts<'_>) -> bool {
    main.can_start
        && main.joining == Joining::Linked
        && part.joining == Joining::Linked
        && main.folder == part.folder
}

fn rank_of(main: usize, all: &[Outline], sources: &[SourceFacts<'_>], grouping: Grouping) -> Rank {
    let name = sources[main].name;
    // A function is meant to be used.
    let is_the_function = grouping == Grouping::StudentsFunction && name == NameHint::Problem;
    let is_used = users_of(main, all).any(|user| sources[user].name != NameHint::Test);
    Rank {
        is_a_test: name == NameHint::Test,
        is_a_module: is_used && !is_the_function,
        lacks_the_id: name != NameHint::Problem,
    }
}

fn users_of(source: usize, all: &[Outline]) -> impl Iterator<Item = usize> {
    let users = all.iter().filter(move |own| own.parts.contains(&source));
    users.map(|user| user.main)
}

fn rivals_of(own: &Outline, all: &[Outline], sources: &[SourceFacts<'_>]) -> Vec<usize> {
    let mut relatives = own.parts.clone();
    relatives.retain(|&part| sources[part].can_start);
    relatives.extend(users_of(own.main, all));
    let source = &sources[own.main];
    // A generator reads nothing, and need not import what it tests.
    if own.rank.is_a_test && !(relatives.is_empty() && source.reads_input) {
        let mains = all.iter().map(|other| other.main);
        return mains.filter(|&main| main != own.main).collect();
    }
    // A solution stays one when it borrows from another, or when a test borrows from it.
    let seems_a_solution = source.reads_input || source.name < NameHint::Nothing;
    if seems_a_solution && !own.rank.is_a_module {
        return Vec::new();
    }
    relatives
}

#[cfg(test)]
mod tests;
