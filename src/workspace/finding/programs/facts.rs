//! Reads from sources the facts that the rule needs, and makes programs of its answer.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::rule::{self, Grouping, Joining, NameHint, Outline, Rank, SourceFacts};
use crate::language::{rust, source};
use crate::model::Program;
use crate::support::files;
use crate::workspace::finding::problem_names::problems_in;
use crate::workspace::finding::words;

/// Among more sources than this in a folder, none is taken for another's module.
const MAX_RELATED: usize = 40;
const TEST_WORDS: &str = "test tests tester stress gen generate generator";
const READING_WORDS: &str = "input stdin Stdin STDIN read yogi easyinput cin scanf gets getchar getLine \
    getContents interact readFileSync readLine readln Scanner InputStreamReader";

/// A source, with what only its layout can say of it.
pub struct Offered {
    pub program: Program,
    pub can_start: bool,
    /// It may be built with sources that do not name it.
    pub may_join: bool,
}

/// A source that can start, with its parts.
pub struct Candidate {
    pub program: Program,
    pub rank: Rank,
    pub rivals: Vec<PathBuf>,
}

/// A source with its text.
struct ReadSource<'a> {
    offered: &'a Offered,
    code: &'a str,
    words: HashSet<&'a str>,
    includes: Vec<PathBuf>,
    /// What it defines, if it has no `main` and a compiler must be given it.
    definitions: Option<Vec<&'a str>>,
}

/// The programs for the problem `id`, the likeliest first.
pub fn candidates(sources: &[Offered], grouping: Grouping, id: &str) -> Vec<Candidate> {
    let mut texts = Vec::new();
    if sources.len() > 1 && (grouping != Grouping::Folder || sources.len() <= MAX_RELATED) {
        texts.extend(sources.iter().map(|own| source::read(&own.program.main)));
    }
    let read: Vec<_> = sources.iter().zip(&texts).map(ReadSource::of).collect();
    let mut facts = Vec::new();
    for (index, offered) in sources.iter().enumerate() {
        let mut own = facts_of(offered, id);
        if let Some(user) = read.get(index) {
            own.reads_input = READING_WORDS.split(' ').any(|it| user.words.contains(it));
            own.uses = user.used_among(&read, grouping);
            if user.runs_one_of(&read) {
                own.name = NameHint::Test;
                own.reads_input = false;
            }
        }
        facts.push(own);
    }
    let outlines = rule::outlines(&facts, grouping).into_iter();
    outlines
        .map(|outline| candidate(outline, sources, grouping))
        .collect()
}

pub(super) fn name_hint(file: &Path, id: &str) -> NameHint {
    let id_words = words::split(id);
    let mut own_words = words::of_stem(file).into_iter();
    if own_words.any(|word| source::is_among(&word, TEST_WORDS) && !id_words.contains(&word)) {
        NameHint::Test
    } else if !problems_in(files::name_of(file).as_ref(), &[id]).is_empty() {
        NameHint::Problem
    } else if source::is_named_main(file) || words::is_main_or_solution(file) {
        NameHint::Main
    } else {
        NameHint::Nothing
    }
}

fn facts_of<'a>(offered: &'a Offered, id: &str) -> SourceFacts<'a> {
    let program = &offered.program;
    let family = program.family();
    // A file whose `main` is not wanted would clash with the program's.
    let joining = if !offered.may_join || (!offered.can_start && program.has_main()) {
        Joining::Never
    } else if program.is_linkable() {
        Joining::Linked
    } else if family.takes_all_sources && family.functions.is_none() {
        // Nothing in such a language's text tells which files it needs.
        Joining::Compiled
    } else {
        Joining::Never
    };
    SourceFacts {
        folder: program.folder(),
        language: &program.language.name,
        name: name_hint(&program.main, id),
        can_start: offered.can_start,
        reads_input: false,
        joining,
        uses: Vec::new(),
    }
}

impl<'a> ReadSource<'a> {
    fn of((offered, code): (&'a Offered, &'a String)) -> Self {
        let program = &offered.program;
        let family = program.family();
        let mut definitions = None;
        if let Some(functions) = family.functions
            && family.takes_all_sources
            && !program.has_main()
        {
            definitions = Some(functions.definitions(code));
        }
        Self {
            offered,
            code,
            words: source::words(code).collect(),
            includes: program.includes(),
            definitions,
        }
    }

    /// Of several files with one name, a source means the nearest.
    fn used_among(&self, all: &[Self], grouping: Grouping) -> Vec<usize> {
        let mut used: Vec<_> = (0..all.len()).collect();
        used.retain(|&index| self.uses(&all[index], grouping));
        let paths: Vec<_> = used.iter().map(|&index| all[index].path()).collect();
        used.retain(|&index| {
            let path = all[index].path();
            !paths.iter().any(|other| {
                other.file_name() == path.file_name()
                    && files::distance(self.path(), other) < files::distance(self.path(), path)
            })
        });
        used
    }

    fn runs_one_of(&self, all: &[Self]) -> bool {
        let language = &self.offered.program.language;
        let others = all
            .iter()
            .filter(|it| it.offered.program.language != *language);
        let others = Vec::from_iter(others.map(Self::path));
        let syntax = self.offered.program.family().syntax;
        !others.is_empty() && syntax.runs_another(self.code, &others)
    }

    fn uses(&self, other: &Self, grouping: Grouping) -> bool {
        let program = &self.offered.program;
        let is_in_a_folder = grouping == Grouping::Folder;
        // What the problem's own `main` drives is a solution, whoever else uses it.
        if other.offered.program.driver.is_some() {
            return false;
        }
        if self.includes.iter().any(|file| file == other.path()) {
            return true;
        }
        if program.is_linkable() && other.offered.program.is_linkable() {
            let is_apart = !other.offered.may_join || program.driver.is_some();
            return !(is_in_a_folder && is_apart) && self.needs_a_definition_of(other);
        }
        if program.language != other.offered.program.language || self.path() == other.path() {
            return false;
        }
        if is_in_a_folder {
            return self.imports_from_below(other);
        }
        let stem = files::stem_of(other.path());
        if self.words.contains(&*stem) && program.family().syntax.may_use(self.code, &stem) {
            return true;
        }
        if program.family().takes_all_sources {
            return self.needs_a_definition_of(other);
        }
        self.imports_from_below(other) || rust::library::is_used_by(other.path(), program)
    }

    /// An import names a file beside the importer, or a folder there.
    fn imports_from_below(&self, other: &Self) -> bool {
        let program = &self.offered.program;
        let below = other.path().strip_prefix(program.folder()).ok();
        let Some(top) = below.and_then(|path| path.iter().next()) else {
            return false;
        };
        let name = files::stem_of(top.as_ref());
        self.words.contains(&*name) && program.family().syntax.imports(self.code, &name)
    }

    fn needs_a_definition_of(&self, other: &Self) -> bool {
        let functions = self.offered.program.family().functions;
        let Some((functions, definitions)) = functions.zip(other.definitions.as_ref()) else {
            return false;
        };
        let mut headers = self.includes.iter();
        let mut named = definitions.iter().filter(|it| self.words.contains(*it));
        headers.any(|header| header.file_stem() == other.path().file_stem())
            || named.any(|name| functions.leaves_open(self.code, name))
    }

    fn path(&self) -> &'a Path {
        &self.offered.program.main
    }
}

fn candidate(outline: Outline, sources: &[Offered], grouping: Grouping) -> Candidate {
    let mut program = sources[outline.main].program.clone();
    let mut parts: Vec<_> = outline.parts.iter().map(|&it| &sources[it]).collect();
    if grouping == Grouping::Folder {
        // Another solution is no part of this one, and a sandbox keeps the two apart.
        parts.retain(|part| !part.can_start);
    }
    let mut included = Vec::new();
    if !parts.is_empty() {
        included.extend(program.includes());
        included.extend(parts.iter().flat_map(|part| part.program.includes()));
    }
    for part in parts {
        let file = part.program.main.clone();
        if included.contains(&file) || !must_be_compiled(part, grouping) {
            program.modules.push(file);
            continue;
        }
        program.others.push(file);
        if part.program.family().link_rank > program.family().link_rank {
            program.language = part.program.language.clone();
        }
    }
    let rivals = outline.rivals.iter().map(|&it| &sources[it].program.main);
    Candidate {
        program,
        rank: outline.rank,
        rivals: rivals.cloned().collect(),
    }
}

fn must_be_compiled(part: &Offered, grouping: Grouping) -> bool {
    let program = &part.program;
    if program.is_linkable() {
        return !program.has_main();
    }
    let is_another_problem_s_program = !part.may_join && program.has_main();
    grouping != Grouping::Folder
        && program.family().takes_all_sources
        && !is_another_problem_s_program
}
