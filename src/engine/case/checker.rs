//! Asks a problem's own checker, under each protocol. Whatever is not a clear verdict is JE.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use crate::build::Runnable;
use crate::compare::{Content, Finding};
use crate::engine::case::case_run::{CaseRun, Output};
use crate::engine::case::crash;
use crate::engine::case::input;
use crate::engine::case::score_file;
use crate::language::trace::Trace;
use crate::model::{External, ImageDiff, Interface, Limits, Protocol, Rules, Size, Time, Verdict};
use crate::process::{Budget, End, Grants, Job, Outcome, Reads, Right, Stop, Supervisor};
use crate::sandbox;
use crate::support::{files, visible};

const DEFAULT_TIME_LIMIT: Duration = Duration::from_secs(5);
const MESSAGE_BYTES: u64 = 4096;
/// How each runtime names a failed assertion.
const ASSERTIONS: [&str; 4] = [
    "AssertionError",
    "java.lang.AssertionError",
    "assertion failed: ",
    "assertion `left ",
];
const KATTIS_ACCEPTED: End = End::Exited(42);

pub fn time_limit(external: Option<&External>) -> Duration {
    external
        .and_then(|external| external.time_limit)
        .map_or(DEFAULT_TIME_LIMIT, |limit| limit.0)
}

pub fn limits(cpu: Duration) -> Limits {
    let memory = Size::mib(2048);
    Limits {
        cpu,
        memory,
        stack: memory,
        ..Limits::default()
    }
}

/// For generators, validators and brute-force references, which need not be as quick as a solution.
pub fn helper_rules(rules: &Rules) -> Rules {
    let roomy = limits((rules.limits.cpu * 10).max(DEFAULT_TIME_LIMIT));
    Rules {
        limits: Limits {
            memory: roomy.memory.max(rules.limits.memory),
            ..roomy
        },
        ..rules.clone()
    }
}

/// For generators and validators, which are not called as a solution is.
pub fn tool_rules(rules: &Rules) -> Rules {
    Rules {
        interface: Interface::default(),
        ..helper_rules(rules)
    }
}

/// The paths that a checker or an interactor is given.
pub struct CheckerFiles {
    input: PathBuf,
    answer: PathBuf,
    feedback: PathBuf,
}

impl CheckerFiles {
    pub fn prepare(run: &CaseRun<'_>, supervisor: &mut Supervisor) -> Result<Self> {
        let mut copy = |file: Option<&PathBuf>, role: &str| {
            let file = file.map(PathBuf::as_path);
            input::as_file(file, &supervisor.temporary(role)?, run.rules)
                .with_context(|| run.name_of(file))
        };
        let input = copy(run.case.input.as_ref(), "input")?;
        let answer = copy(run.case.expected_file(), "answer")?;
        if let Some(listed) = run.case.listed() {
            fs::write(&answer, format!("{}\n", listed.text))?;
        }
        let feedback = supervisor.temporary("feedback")?;
        fs::create_dir(&feedback)?;
        Ok(Self {
            input,
            answer,
            feedback,
        })
    }

    /// In a sandbox, what `program` may use. `output` is the one more file that it is given.
    pub fn grants(&self, program: &Runnable, output: &Path, right: Right) -> Option<Grants> {
        let own = program.permit.as_ref()?.grants.clone().with(output, right);
        Some(
            [&self.input, &self.answer, &self.feedback]
                .iter()
                .fold(own, |grants, it| grants.with(it, Right::Write)),
        )
    }

    pub fn kattis_args(&self) -> Vec<OsString> {
        vec![
            self.input.clone().into(),
            self.answer.clone().into(),
            self.feedback.join("").into(),
        ]
    }

    /// For a checker, which reads `output`, or an interactor, which writes it.
    pub fn testlib_args(&self, output: &Path) -> Vec<OsString> {
        vec![
            self.input.clone().into(),
            output.into(),
            self.answer.clone().into(),
        ]
    }

    /// The verdict of a run that was given these files. `role` is what to call the program in a message.
    pub fn ruling(
        &self,
        role: &str,
        protocol: Protocol,
        outcome: &Outcome,
        printed: &[u8],
        rules: &Rules,
    ) -> Finding {
        let message = files::read_start(&self.feedback.join("judgemessage.txt"), MESSAGE_BYTES)
            .unwrap_or_default()
            .0;
        let finding = interpret(role, protocol, outcome, printed, &message);
        let finding =
            match score_file::read(&self.feedback, rules.score, finding.verdict.is_accepted()) {
                Ok(score) => Finding { score, ..finding },
                Err(_) if finding.verdict == Verdict::JudgeError => finding,
                Err(error) => Finding::new(Verdict::JudgeError, format!("the {role} {error}")),
            };
        Finding {
            is_a_ruling: true,
            ..finding
        }
    }
}

/// Adds what the checker reads to `reads`.
pub fn check(
    supervisor: &mut Supervisor,
    run: &CaseRun<'_>,
    external: &External,
    output: &Output,
    reads: &mut Reads,
) -> Result<Finding> {
    let checker = run.checker.with_context(|| {
        let folder = files::shown(&run.problem.folder, run.root);
        format!("the checker is `external`, but {folder} has no checker.* program")
    })?;
    let given = CheckerFiles::prepare(run, supervisor)?;
    let output_file = match &output.content {
        // The expected file stands in for an output only as a copy.
        Content::File(path) if run.case.expected_file() != Some(path) => path.clone(),
        nameless => {
            let path = supervisor.temporary("output")?;
            std::io::copy(&mut nameless.open()?, &mut File::create(&path)?)?;
            path
        }
    };
    let (args, stdin) = match external.protocol {
        Protocol::Kattis => (given.kattis_args(), Some(File::open(&output_file)?.into())),
        _ => (given.testlib_args(&output_file), None),
    };
    let limits = limits(time_limit(Some(external)));
    let command = checker.command(
        &limits,
        args.into_iter()
            .chain(external.args.iter().map(OsString::from)),
    );
    let budget = Budget {
        wall: limits.cpu + Duration::from_secs(1),
        ..limits.into()
    };
    let grants = given.grants(checker, &output_file, Right::Read);
    let mut outcome = supervisor.run(Job {
        stdin,
        ..run.job(command, budget, grants.as_ref())
    })?;
    reads.merge(std::mem::take(&mut outcome.reads));
    let mut printed = Vec::new();
    supervisor
        .printed(&outcome)?
        .take(MESSAGE_BYTES)
        .read_to_end(&mut printed)?;

    let mut finding = given.ruling("checker", external.protocol, &outcome, &printed, run.rules);
    if finding.verdict == Verdict::JudgeError {
        let hint = sandbox::hint(
            &outcome.refusals,
            grants.map(|_| &*outcome.stderr_tail),
            run.root,
        );
        finding.detail().hints.extend(hint);
    }
    if !finding.verdict.is_accepted() && output.is_image {
        finding.detail().image = Some(ImageDiff::default());
    } else if !finding.verdict.is_accepted() {
        finding.detail().output = Some(output.content.first_lines(8)?);
    }
    Ok(finding)
}

/// How a program that accepts ends. Jutge's protocol also needs a word.
pub fn acceptance(protocol: Protocol) -> End {
    if protocol == Protocol::Kattis {
        KATTIS_ACCEPTED
    } else {
        End::Exited(0)
    }
}

fn interpret(
    role: &str,
    protocol: Protocol,
    outcome: &Outcome,
    printed: &[u8],
    judge_message: &[u8],
) -> Finding {
    let first_word = printed
        .split(u8::is_ascii_whitespace)
        .find(|word| !word.is_empty())
        .unwrap_or_default();
    let verdict = match (protocol, outcome.end) {
        _ if outcome.stopped.is_some() => None,
        (Protocol::Jutge, End::Exited(0)) => match first_word {
            b"AC" => Some(Verdict::Accepted),
            b"PE" => Some(Verdict::PresentationError),
            b"WA" => Some(Verdict::WrongAnswer),
            b"IC" => Some(Verdict::InvalidOutput),
            _ => None,
        },
        (Protocol::Kattis, KATTIS_ACCEPTED)
        | (Protocol::Testlib | Protocol::Oj, End::Exited(0)) => Some(Verdict::Accepted),
        (Protocol::Kattis, End::Exited(43)) => Some(Verdict::WrongAnswer),
        _ if has_crashed(outcome) => None,
        (Protocol::Testlib, End::Exited(1)) | (Protocol::Oj, End::Exited(_)) => {
            Some(Verdict::WrongAnswer)
        }
        (Protocol::Testlib, End::Exited(2)) => Some(Verdict::PresentationError),
        _ => None,
    };
    let after_verdict = if protocol == Protocol::Jutge {
        &printed.trim_ascii_start()[first_word.len()..]
    } else {
        printed
    };
    let complaint = without_trace(&outcome.stderr_tail);
    let said = [judge_message, after_verdict, &complaint].map(<[u8]>::trim_ascii);
    let said = said.into_iter().find(|text| !text.is_empty());
    match (verdict, said) {
        (Some(Verdict::Accepted), _) => Finding::ACCEPTED,
        (Some(verdict), Some(said)) => Finding::new(
            verdict,
            format!("the {role} says: {}", visible::brief(said, 300)),
        ),
        (Some(verdict), None) => Finding::new(
            verdict,
            format!("the {role} rejects it, and gives no reason"),
        ),
        (None, _) => {
            let what = broken_protocol(protocol, outcome, printed);
            let mut finding = Finding::new(Verdict::JudgeError, format!("the {role} {what}"));
            crash::attach_stderr(&mut finding, outcome);
            finding
        }
    }
}

/// Of a failed assertion, only its message. The trace would show a student the checker's source.
fn without_trace(stderr: &[u8]) -> Vec<u8> {
    Trace::find(&String::from_utf8_lossy(stderr))
        .map_or_else(|| stderr.to_vec(), |trace| trace.cause.into_bytes())
}

/// Runtimes and shells report a crash with the same exit codes that these protocols use for WA.
/// A failed `assert` is how many `oj` checkers reject an output, so that is no crash.
fn has_crashed(outcome: &Outcome) -> bool {
    let stderr = String::from_utf8_lossy(&outcome.stderr_tail);
    let is_a_crash = |it: Trace<'_>| it.is_uncaught && !it.is_any(&ASSERTIONS);
    matches!(outcome.end, End::Exited(126..=159)) || Trace::find(&stderr).is_some_and(is_a_crash)
}

fn broken_protocol(protocol: Protocol, outcome: &Outcome, printed: &[u8]) -> String {
    match (outcome.stopped, outcome.end, protocol) {
        (Some(Stop::Cpu | Stop::Wall | Stop::Starved), ..) => {
            format!("had not finished after {}", Time(outcome.wall))
        }
        (Some(_), ..) => "passed its limit on memory or output".into(),
        (_, End::Exited(0), Protocol::Jutge) => {
            let printed = visible::brief(printed.trim_ascii(), 40);
            format!("printed \"{printed}\", not AC, PE, WA or IC; is its `protocol` another?")
        }
        (_, End::Exited(0), Protocol::Kattis) => "exited with code 0, not 42 or 43".into(),
        (_, End::Signaled(_), _) => format!("was {}", crash::ending(outcome)),
        _ => crash::ending(outcome),
    }
}
