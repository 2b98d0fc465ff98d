//! The words of each cause, and its way through JSON.

use std::time::Duration;

use super::{Cause, CheckerFault, CheckerRole, FileFault, Limit};
use crate::model::{CaseResult, Location, SolutionResult, Verdict};

const SHORT: Duration = Duration::from_millis(5);
const LIMIT: Duration = Duration::from_secs(2);
const LONG: Duration = Duration::from_millis(2500);
const MIB: u64 = 1 << 20;

fn exited(code: i32) -> Box<Cause> {
    Box::new(Cause::Exited {
        code,
        last_words: None,
    })
}

fn killed() -> Cause {
    Cause::Killed {
        signal: 6,
        description: "killed by SIGABRT".into(),
        last_words: Some("oops".into()),
    }
}

fn bad_file(fault: FileFault) -> Cause {
    Cause::BadOutputFile {
        name: "a.png".into(),
        fault,
    }
}

fn broken(fault: CheckerFault) -> Cause {
    Cause::CheckerFailed {
        role: CheckerRole::Checker,
        fault,
    }
}

fn table() -> Vec<(Cause, &'static str)> {
    let location = Location {
        path: "a.py".into(),
        line: 3,
        column: None,
        source: Some("x[7]".into()),
    };
    let trial = Cause::Trial {
        printed: "42".into(),
        cpu: SHORT,
        memory_bytes: MIB,
    };
    vec![
        (
            Cause::TimeLimit {
                cpu: LONG,
                limit: LIMIT,
            },
            "used 2.5 s of CPU, over the time limit of 2 s",
        ),
        (
            Cause::StoppedAtTimeLimit {
                cpu: SHORT,
                limit: LIMIT,
            },
            "was stopped at the time limit of 2 s, after 5 ms of CPU",
        ),
        (
            Cause::Idle {
                cpu: SHORT,
                wall: LONG,
            },
            "idle: still running after 2.5 s, with 5 ms of CPU; it sleeps, or waits for something",
        ),
        (
            Cause::Deadlock { wall: LONG },
            "idle: after 2.5 s each side still waited for the other; is the output flushed?",
        ),
        (
            Cause::MemoryLimit {
                used_bytes: 70 * MIB,
                limit_bytes: 64 * MIB,
            },
            "reached 70 MiB, over the memory limit of 64 MiB",
        ),
        (
            Cause::MemoryRefused { limit_bytes: MIB },
            "asked for far more than the memory limit of 1 MiB, and was refused",
        ),
        (
            Cause::OutputLimit { limit_bytes: 100 },
            "wrote more than the output limit of 100 B",
        ),
        (*exited(3), "exited with code 3"),
        (killed(), "killed by SIGABRT: oops"),
        (
            Cause::Crash {
                ending: exited(1),
                error: "KeyError: 7".into(),
                location: Some(location),
            },
            "a.py:3: exited with code 1: KeyError: 7",
        ),
        (
            Cause::CannotStart {
                error: "bad format".into(),
            },
            "its build made no program that can be started: bad format",
        ),
        (
            Cause::WrongPixels {
                extent: "2 pixels differ".into(),
                first: "(0, 1)".into(),
            },
            "2 pixels differ; first at (0, 1)",
        ),
        (
            bad_file(FileFault::Missing),
            "it wrote no a.png in its working folder",
        ),
        (
            bad_file(FileFault::PrintedInstead),
            "it printed something, but wrote no a.png in its working folder",
        ),
        (
            bad_file(FileFault::Link),
            "a.png is a link, not a file of its own",
        ),
        (
            bad_file(FileFault::NotRegular),
            "a.png is not a regular file",
        ),
        (
            bad_file(FileFault::Unreadable("cut short".into())),
            "a.png cannot be read: cut short",
        ),
        (
            Cause::NothingExtracted {
                pattern: "x+".into(),
            },
            "nothing in the output matches `extract`, which is 'x+'",
        ),
        (
            Cause::Rejected {
                by: CheckerRole::Interactor,
                reason: Some("too low".into()),
            },
            "the interactor says: too low",
        ),
        (
            Cause::Rejected {
                by: CheckerRole::Checker,
                reason: None,
            },
            "the checker rejects it, and gives no reason",
        ),
        (Cause::UnreadableOutput, "this output could not be read"),
        (
            Cause::Skipped {
                reason: "no Go".into(),
            },
            "skipped: no Go",
        ),
        (
            Cause::SeveralPrograms {
                problem: "a".into(),
                files: "a.c, a.py".into(),
            },
            "skipped: there are several files for a (a.c, a.py), and only one may count",
        ),
        (Cause::RunStopped, "not run: the run was stopped first"),
        (
            Cause::NotRun {
                solution_verdict: Some(Verdict::CompileError),
            },
            "not run: the solution is CE",
        ),
        (
            Cause::NotRun {
                solution_verdict: None,
            },
            "not run: the solution is skipped",
        ),
        (
            Cause::UnmetExpectation {
                expected: vec![Verdict::RuntimeError, Verdict::MemoryLimit],
            },
            "it is meant to get RE or MLE, and does not",
        ),
        (
            Cause::GetsAllPoints,
            "it is meant to get only a part of the points, and gets them all",
        ),
        (
            broken(CheckerFault::UnfinishedAfter(LIMIT)),
            "the checker had not finished after 2 s",
        ),
        (
            broken(CheckerFault::OverALimit),
            "the checker passed its limit on memory or output",
        ),
        (
            broken(CheckerFault::NoVerdict("ok".into())),
            "the checker printed \"ok\", not AC, PE, WA or IC; is its `protocol` another?",
        ),
        (
            broken(CheckerFault::ExitedWithZero),
            "the checker exited with code 0, not 42 or 43",
        ),
        (
            broken(CheckerFault::Ended(exited(9))),
            "the checker exited with code 9",
        ),
        (
            broken(CheckerFault::Ended(Box::new(killed()))),
            "the checker was killed by SIGABRT: oops",
        ),
        (
            Cause::OtherBuildFailed {
                subject: "checker.cc".into(),
                error: "no main".into(),
            },
            "checker.cc does not build: no main",
        ),
        (
            Cause::ScoreOutOfRange {
                group: Some("secret".into()),
                score: "-1".into(),
                lowest: "0".into(),
                highest: "inf".into(),
            },
            "the group `secret` scores -1, outside its range of 0 to inf",
        ),
        (
            Cause::MachineBusy {
                cpu: SHORT,
                wall: LONG,
            },
            "the machine is too busy: in 2.5 s it got only 5 ms of CPU",
        ),
        (Cause::Cancelled, "the run was cancelled"),
        (
            Cause::NearLimit {
                percent: 85,
                limit: Limit::Cpu(LIMIT),
            },
            "used 85% of the time limit of 2 s",
        ),
        (
            Cause::NearLimit {
                percent: 99,
                limit: Limit::MemoryBytes(MIB),
            },
            "used 99% of the memory limit of 1 MiB",
        ),
        (
            Cause::RanWithoutChecks,
            "ran without checks, as they needed too much time or memory",
        ),
        (
            Cause::NoAnswerYet {
                trial: Box::new(trial),
            },
            "no answer yet; printed 42 in 5 ms, with 1 MiB of memory",
        ),
        (
            Cause::Advised {
                cause: exited(1),
                advice: "save it as UTF-8".into(),
            },
            "exited with code 1; save it as UTF-8",
        ),
    ]
}

#[test]
fn each_cause_has_its_words() {
    for (cause, words) in table() {
        assert_eq!(cause.to_string(), words);
    }
}

#[test]
fn a_result_keeps_its_cause_through_json() {
    for (cause, words) in table() {
        let case = CaseResult {
            cause: Some(cause.clone()),
            ..CaseResult::default()
        };
        let solution = SolutionResult {
            cause: Some(cause),
            cases: vec![case, CaseResult::default()],
            ..SolutionResult::default()
        };
        let text = serde_json::to_string(&solution).unwrap();
        let json: serde_json::Value = serde_json::from_str(&text).unwrap();
        assert_eq!(json["message"], words);
        assert_eq!(json["cases"][0]["message"], words);
        assert_eq!(
            json["cases"][1].get("message"),
            Some(&serde_json::Value::Null)
        );
        assert_eq!(
            serde_json::from_str::<SolutionResult>(&text).unwrap(),
            solution
        );
    }
}

#[test]
fn the_message_stands_in_for_a_missing_or_unknown_cause() {
    for cause in ["", r#", "cause": {"kind": "from-a-later-version"}"#] {
        let text = format!(
            r#"{{"name": "1", "verdict": "WA", "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1,
                "cached": false, "message": "too low"{cause}}}"#
        );
        let case: CaseResult = serde_json::from_str(&text).unwrap();
        assert_eq!(case.cause, Some(Cause::text("too low")));
    }
}
