//! Joins a solution and an interactor through the judge, which records what they say.
//!
//! Blame goes to the side that failed first. The end of the solution's output is held back from the
//! interactor for a moment: if it rejects without having seen that end, the answer was wrong by itself.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use anyhow::{Context, Result};

use super::arbiter::{self, KATTIS_ACCEPTED, Papers};
use super::worker::{Trial, Verdicted, Worker};
use super::{input, verdict};
use crate::build::Runnable;
use crate::compare::Finding;
use crate::model::{Protocol, Time, Verdict};
use crate::process::{Budget, Job, Outcome, Stop, Supervisor};
use crate::support::cancel::Cancel;
use crate::support::{files, visible};

const HOLD: Duration = Duration::from_millis(500);
const TRANSCRIPT_BYTES: usize = 8 << 10;
const TRANSCRIPT_LINES: usize = 20;

enum Happening {
    /// The solution's output has ended. Dropping this passes that on.
    Silence(PipeWriter),
    Flood,
    SolutionEnded(Result<Outcome>),
    InteractorEnded(Result<Outcome>),
}

#[derive(Default)]
struct Conversation {
    solution: Option<Result<Outcome>>,
    interactor: Option<Result<Outcome>>,
    /// The interactor was shown the end of the solution's output while it still ran.
    saw_silence: bool,
    flooded: bool,
}

#[derive(Default)]
struct Transcript {
    end: Vec<u8>,
    total: u64,
    /// Who has an unfinished line.
    speaker: Option<u8>,
}

pub fn converse(worker: &mut Worker, trial: &Trial<'_>, interactor: &Runnable) -> Result<Verdicted> {
    let (case, limits) = (trial.case, trial.case.rules.limits);
    let name = || case.input.as_ref().map(|path| files::shown(path, trial.root)).unwrap_or_default();
    let (_, input) =
        input::clean_file(case.input.as_deref(), case.rules.raw, "input", &mut worker.partner).with_context(name)?;
    let papers = Papers::prepare(trial, &mut worker.partner)?;
    let external = case.rules.checker.external();
    let own_limits = arbiter::limits(arbiter::time_limit(external).max(limits.cpu));
    let args = papers
        .kattis_args(&input)
        .into_iter()
        .chain(external.iter().flat_map(|external| &external.args).map(OsString::from));
    let own_budget = Budget { wall: limits.wall() + own_limits.cpu + HOLD, ..own_limits.into() };

    let data_files = trial.problem.data_files.as_deref();
    let (solution_job, to_solution, from_solution) =
        piped(Job { data_files, ..Job::new(trial.program.command(&limits, []), limits) })?;
    let (interactor_job, to_interactor, from_interactor) =
        piped(Job { data_files, ..Job::new(interactor.command(&own_limits, args), own_budget) })?;
    let stopper = worker.supervisor.stopper()?;
    let transcript = Mutex::new(Transcript::default());
    let (tell, happenings) = mpsc::channel();
    let conversation = std::thread::scope(|scope| {
        let (tell, transcript, Worker { supervisor, partner, .. }) = (&tell, &transcript, &mut *worker);
        scope.spawn(move || tell.send(Happening::SolutionEnded(supervisor.run(solution_job))).is_ok());
        scope.spawn(move || tell.send(Happening::InteractorEnded(partner.run(interactor_job))).is_ok());
        scope.spawn(move || drop(relay(from_interactor, to_solution, b'<', transcript, |_| {})));
        scope.spawn(move || {
            let watch = |total: u64| {
                if total > limits.output.0 {
                    let _ = tell.send(Happening::Flood);
                }
            };
            tell.send(Happening::Silence(relay(from_solution, to_interactor, b'>', transcript, watch))).is_ok()
        });
        referee(happenings, &stopper)
    });
    if stopper.is_cancelled() {
        worker.supervisor = Supervisor::new(&worker.cancel);
    }

    let (finding, outcome) = conversation.blame(trial, &papers, stopper.is_cancelled())?;
    let transcript = transcript.into_inner().unwrap();
    let finding = match finding.verdict.is_accepted() {
        true => finding,
        false => finding.with(|detail| {
            detail.transcript = Some(visible::tail(&transcript.end, transcript.total, TRANSCRIPT_LINES))
        }),
    };
    Ok(Verdicted { finding, outcome, output: None })
}

fn piped(job: Job<'_>) -> io::Result<(Job<'_>, PipeWriter, PipeReader)> {
    let ((stdin, to_it), (from_it, stdout)) = (io::pipe()?, io::pipe()?);
    Ok((Job { stdin: Some(stdin.into()), stdout: Some(stdout.into()), ..job }, to_it, from_it))
}

/// Goes on reading after the listener has gone, so that nobody dies of a broken pipe.
fn relay(
    mut from: PipeReader,
    mut to: PipeWriter,
    speaker: u8,
    transcript: &Mutex<Transcript>,
    watch: impl Fn(u64),
) -> PipeWriter {
    let mut buffer = vec![0; 64 << 10];
    let mut total = 0;
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        transcript.lock().unwrap().add(speaker, &buffer[..length]);
        total += length as u64;
        watch(total);
        let _ = to.write_all(&buffer[..length]);
    }
    to
}

fn referee(happenings: mpsc::Receiver<Happening>, stopper: &Cancel) -> Conversation {
    let mut talk = Conversation::default();
    let mut held: Option<PipeWriter> = None;
    while talk.solution.is_none() || talk.interactor.is_none() {
        let happening = if held.is_some() { happenings.recv_timeout(HOLD).ok() } else { happenings.recv().ok() };
        let has_waited = happening.is_none();
        match happening {
            None => {}
            Some(Happening::Silence(writer)) => held = Some(writer),
            Some(Happening::SolutionEnded(outcome)) => talk.solution = Some(outcome),
            Some(Happening::Flood) => {
                talk.flooded |= !stopper.is_cancelled();
                stopper.cancel();
            }
            Some(Happening::InteractorEnded(outcome)) => {
                if talk.solution.is_none() && !outcome.as_ref().is_ok_and(|outcome| outcome.end == KATTIS_ACCEPTED) {
                    stopper.cancel();
                }
                talk.interactor = Some(outcome);
            }
        }
        let has_ended_well = matches!(&talk.solution, Some(Ok(outcome)) if outcome.succeeded());
        if (has_waited || has_ended_well) && held.take().is_some() {
            talk.saw_silence = talk.interactor.is_none();
        }
    }
    talk
}

impl Conversation {
    fn blame(self, trial: &Trial<'_>, papers: &Papers, was_stopped: bool) -> Result<(Finding, Outcome)> {
        let interactor = self.interactor.context("the interactor was lost")??;
        let mut solution = self
            .solution
            .context("the solution was lost")?
            .or_else(|error| if was_stopped { Ok(Outcome::default()) } else { Err(error) })?;
        if self.flooded {
            solution.stopped = Some(Stop::Output);
        }
        let ruling = arbiter::interpret("interactor", Protocol::Kattis, &interactor, b"", &papers.judge_message());
        let Some(mut failure) = verdict::run_failure(&solution, &trial.case.rules.limits, &trial.program.language)
        else {
            return Ok((ruling, solution));
        };
        let was_kept_waiting = solution.stopped == Some(Stop::Wall) && interactor.stopped == Some(Stop::Cpu);
        if was_kept_waiting || (!ruling.verdict.is_accepted() && !self.saw_silence && !self.flooded) {
            return Ok((ruling, solution));
        }
        if solution.stopped == Some(Stop::Wall) && failure.verdict == Verdict::TimeLimit && self.saw_silence {
            failure.message = Some(format!(
                "idle: after {} each side still waited for the other; is the output flushed?",
                Time(solution.wall)
            ));
        }
        Ok((failure, solution))
    }
}

impl Transcript {
    fn add(&mut self, speaker: u8, bytes: &[u8]) {
        let (skipped, kept) = bytes.split_at(bytes.len().saturating_sub(TRANSCRIPT_BYTES));
        let before = self.end.len();
        for line in kept.split_inclusive(|&byte| byte == b'\n') {
            if self.speaker != Some(speaker) {
                self.end.extend(self.speaker.map(|_| b'\n').into_iter().chain([speaker, b' ']));
            }
            self.end.extend(line);
            self.speaker = (!line.ends_with(b"\n")).then_some(speaker);
        }
        self.total += (skipped.len() + self.end.len() - before) as u64;
        if self.end.len() > 4 * TRANSCRIPT_BYTES {
            self.end.drain(..self.end.len() - TRANSCRIPT_BYTES);
        }
    }
}
