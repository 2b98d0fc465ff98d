//! Narrows a selection to one shard, or to what failed last time.

use std::str::FromStr;

use super::Options;
use super::history::{self, History};
use crate::model::{Problem, Shard};
use crate::support::digest::Hasher;
use crate::support::source;
use crate::workspace::Workspace;

/// `K/N`.
#[derive(Debug, Clone, Copy)]
pub struct ShardChoice {
    index: usize,
    count: usize,
}

pub struct Plan {
    /// A problem may come more than once, with other solutions and cases.
    pub problems: Vec<Problem>,
    pub shard: Option<Shard>,
}

impl FromStr for ShardChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        let choice = numbers.map(|(index, count)| Self { index, count });
        choice.filter(|choice| (1..=choice.count).contains(&choice.index)).ok_or("a shard is K/N, with K from 1 to N")
    }
}

impl Plan {
    pub fn new(workspace: &Workspace, mut problems: Vec<Problem>, options: &Options, history: &History) -> Self {
        let shard = options.shard.map(|ShardChoice { index, count }| Shard {
            index,
            count,
            plan: fingerprint(workspace, &problems, options),
            solutions: problems.iter().map(|problem| problem.solutions.len()).sum(),
        });
        if let Some(shard) = &shard {
            // Dealt out in turn, which is also how `judge report` puts them back.
            let mut turns = (1..=shard.count).cycle();
            problems.iter_mut().for_each(|problem| problem.solutions.retain(|_| turns.next() == Some(shard.index)));
        }
        if options.failed {
            problems = problems.iter().flat_map(|problem| failed_parts(workspace, problem, history)).collect();
        }
        problems.retain(|problem| !problem.solutions.is_empty());
        Self { problems, shard }
    }
}

/// Each solution that failed, with the cases that it has not passed; with all, if none of them is to blame.
fn failed_parts<'a>(
    workspace: &'a Workspace,
    problem: &'a Problem,
    history: &'a History,
) -> impl Iterator<Item = Problem> + 'a {
    problem.solutions.iter().filter_map(move |solution| {
        let past = history.of(&workspace.shown(&solution.path)).filter(|past| past.failed)?;
        let mut part = Problem { solutions: vec![solution.clone()], ..problem.clone() };
        let is_to_blame = |name: &str| past.cases.get(name).is_none_or(|case| !case.verdict.is_accepted());
        if solution.expected.iter().all(|verdict| verdict.is_accepted())
            && part.cases.iter().any(|case| is_to_blame(&case.name))
        {
            part.keep_cases(|case| is_to_blame(&case.name));
        }
        Some(part)
    })
}

/// The same on every machine that judges the same files by the same rules. `--time-scale` is each machine's own.
fn fingerprint(workspace: &Workspace, problems: &[Problem], options: &Options) -> String {
    let mut hasher = Hasher::default();
    hasher.part(format!("{:?} {:?}", options.checker, options.time_limit));
    for problem in problems {
        hasher.part(format!("{} {:?} {} {}", problem.id, problem.groups, problem.golf, problem.skip));
        for solution in &problem.solutions {
            hasher.part(format!("{} {:?}", workspace.shown(&solution.path), solution.expected));
        }
        let programs = problem.solutions.iter().flat_map(|solution| &solution.program).chain(problem.arbiter());
        for program in programs {
            hasher.part(format!("{:?}", program.language));
            for source in program.sources().chain(&program.driver) {
                hasher.file(source);
                source::local_includes(source).iter().for_each(|header| _ = hasher.file(header));
            }
        }
        hasher.digest(history::data_digest(problem));
        for case in &problem.cases {
            hasher.part(format!("{} {:?}", case.name, case.rules));
            for file in case.files() {
                hasher.file(file);
            }
        }
    }
    hasher.finish().to_string()
}
