//! A folder of `submissions/` says by its name what its programs are meant to get.

use std::collections::BTreeMap;

use super::package::KattisPackage;
use crate::model::Verdict::{
    self, Accepted, MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer,
};
use crate::workspace::settings::Expectation;

/// The folder of the submissions that earn only some of the points.
pub const PARTIAL: &str = "partially_accepted";

/// The `expect` setting.
pub fn expectations(package: &KattisPackage<'_>) -> BTreeMap<String, Expectation> {
    let mut expect = BTreeMap::new();
    let Some(submissions) = package.folder.folder("submissions") else {
        return expect;
    };
    for folder in &submissions.folders {
        let name = folder.name();
        let expectation = match verdicts_of(&name) {
            Some(verdicts) => Expectation::Verdicts(verdicts),
            None if name == PARTIAL && package.has("scoring") => Expectation::Partial,
            None => continue,
        };
        if folder.entries().next().is_some() {
            expect.insert(format!("submissions/{name}/*"), expectation);
        }
    }
    expect
}

/// The format has no MLE or OLE of its own.
pub fn verdicts_of(folder: &str) -> Option<Vec<Verdict>> {
    Some(match folder {
        "accepted" => vec![Accepted],
        "wrong_answer" => vec![WrongAnswer, OutputLimit],
        "time_limit_exceeded" => vec![TimeLimit],
        "run_time_error" => vec![RuntimeError, MemoryLimit, OutputLimit],
        "rejected" => vec![
            WrongAnswer,
            TimeLimit,
            RuntimeError,
            MemoryLimit,
            OutputLimit,
        ],
        "brute_force" => vec![TimeLimit, RuntimeError, MemoryLimit],
        _ => return None,
    })
}
