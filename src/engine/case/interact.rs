//! Joins a solution and an interactor through the judge, which records what they say.
//!
//! The side that failed first gets the blame. To tell which, the interactor learns a moment late that the solution's
//! output has ended. If it rejects before it knows, the answer was wrong, whatever the solution did afterwards.

use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use crate::build::Runnable;
use crate::compare::{Content, Finding};
use crate::engine::case::case_run::{CaseOutcome, CaseRun, Output};
use crate::engine::case::checker::{self, CheckerFiles};
use crate::engine::case::verdict;
use crate::model::{Interaction, Protocol, Time, Verdict};
use crate::process::{Budget, End, Job, Outcome, Right, Stop, Supervisor};
use crate::support::cancel::Cancel;
use crate::support::visible;

const HOLD: Duration = Duration::from_millis(500);
/// How often the judge looks at the clock while it waits.
const TICK: Duration = Duration::from_millis(50);
/// A look that comes this late means that the judge was stopped, as by Ctrl-Z. Both sides then waited for it.
const PAUSE: Duration = Duration::from_millis(300);
const MAX_ATTEMPTS: usize = 5;
const TRANSCRIPT_BYTES: usize = 8 << 10;
const TRANSCRIPT_LINES: usize = 20;

enum Event {
    /// The solution's output has ended. Dropping this passes that on.
    OutputEnded(PipeWriter),
    TooMuchOutput,
    SolutionEnded(Result<Outcome>),
    InteractorEnded(Result<Outcome>),
}

#[derive(Default)]
struct Conversation {
    solution: Option<Result<Outcome>>,
    interactor: Option<Result<Outcome>>,
    /// The interactor was shown the end of the solution's output while it still ran.
    saw_the_end: bool,
    wrote_too_much: bool,
    was_paused: bool,
}

#[derive(Default)]
struct Transcript {
    end: Vec<u8>,
    total: u64,
    /// Who has an unfinished line.
    speaker: Option<u8>,
}

/// A failure does not count if the judge was paused meanwhile. The output is what is left for a checker to judge.
pub fn converse(
    supervisor: &mut Supervisor,
    second: &mut Supervisor,
    run: &CaseRun<'_>,
    interactor: &Runnable,
) -> Result<CaseOutcome> {
    for _ in 0..MAX_ATTEMPTS {
        if let Some(outcome) = attempt(supervisor, second, run, interactor)? {
            return Ok(outcome);
        }
    }
    bail!(
        "the judge was paused during each of {MAX_ATTEMPTS} attempts, so the two sides could not talk"
    )
}

fn attempt(
    supervisor: &mut Supervisor,
    second: &mut Supervisor,
    run: &CaseRun<'_>,
    interactor: &Runnable,
) -> Result<Option<CaseOutcome>> {
    let limits = run.rules.limits;
    let given = CheckerFiles::prepare(run, second)?;
    let external = run.rules.checker.external();
    let own_limits = checker::limits(checker::time_limit(external).max(limits.cpu));
    let own_args = external
        .iter()
        .flat_map(|external| &external.args)
        .map(OsString::from);
    let (interaction, written) = (run.problem.helpers.interaction, second.temporary("tout")?);
    let (protocol, args) = match interaction {
        Interaction::Kattis => (
            Protocol::Kattis,
            given.kattis_args().into_iter().chain(own_args).collect(),
        ),
        Interaction::Testlib => {
            std::fs::write(&written, "")?;
            let mut args = given.testlib_args(&written);
            args.truncate(2 + usize::from(run.case.expected.is_some()));
            (Protocol::Testlib, args)
        }
    };
    let own_budget = Budget {
        wall: limits.wall() + own_limits.cpu + HOLD,
        ..own_limits.into()
    };

    let grants = given.grants(interactor, &written, Right::Write);
    let (solution_job, to_solution, from_solution) = piped(run.solution_job())?;
    let (interactor_job, to_interactor, from_interactor) = piped(run.job(
        interactor.command(&own_limits, args),
        own_budget,
        grants.as_ref(),
    ))?;
    let stopper = supervisor.stopper()?;
    let (transcript, started) = (Mutex::new(Transcript::default()), Instant::now());
    let (tell, events) = mpsc::channel();
    let conversation = std::thread::scope(|scope| {
        let (tell, transcript, supervisor) = (&tell, &transcript, &mut *supervisor);
        scope.spawn(move || {
            tell.send(Event::SolutionEnded(supervisor.run(solution_job)))
                .is_ok()
        });
        scope.spawn(move || {
            tell.send(Event::InteractorEnded(second.run(interactor_job)))
                .is_ok()
        });
        scope.spawn(move || {
            drop(relay(
                from_interactor,
                to_solution,
                b'<',
                transcript,
                |_| {},
            ))
        });
        scope.spawn(move || {
            let watch = |total: u64| {
                if total > limits.output.0 {
                    let _ = tell.send(Event::TooMuchOutput);
                }
            };
            tell.send(Event::OutputEnded(relay(
                from_solution,
                to_interactor,
                b'>',
                transcript,
                watch,
            )))
            .is_ok()
        });
        follow(events, &stopper, started, checker::acceptance(protocol))
    });
    if stopper.is_cancelled() {
        *supervisor = supervisor.another();
    }

    let was_paused = conversation.was_paused;
    let (mut finding, outcome) =
        conversation.blame(run, &given, protocol, stopper.is_cancelled())?;
    let transcript = transcript.into_inner().unwrap();
    let is_checked = finding.verdict.is_accepted()
        && interaction == Interaction::Testlib
        && run.rules.is_checker_set;
    if !finding.verdict.is_accepted() || is_checked {
        finding.detail().transcript = Some(visible::tail(
            &transcript.end,
            transcript.total,
            TRANSCRIPT_LINES,
        ));
    }
    let may_have_waited = was_paused
        && !finding.verdict.is_accepted()
        && outcome.wall > PAUSE
        && outcome.stopped != Some(Stop::Cpu);
    let output = is_checked.then_some(Output {
        content: Content::File(written),
        is_image: false,
    });
    Ok((!may_have_waited).then_some(CaseOutcome {
        finding,
        outcome,
        output,
    }))
}

fn piped(job: Job<'_>) -> io::Result<(Job<'_>, PipeWriter, PipeReader)> {
    let ((stdin, to_it), (from_it, stdout)) = (io::pipe()?, io::pipe()?);
    Ok((
        Job {
            stdin: Some(stdin.into()),
            stdout: Some(stdout.into()),
            ..job
        },
        to_it,
        from_it,
    ))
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

fn follow(
    events: mpsc::Receiver<Event>,
    stopper: &Cancel,
    mut last_look: Instant,
    acceptance: End,
) -> Conversation {
    let mut talk = Conversation::default();
    let mut held: Option<(PipeWriter, Instant)> = None;
    while talk.solution.is_none() || talk.interactor.is_none() {
        let event = events.recv_timeout(TICK).ok();
        let previous_look = std::mem::replace(&mut last_look, Instant::now());
        talk.was_paused |= last_look - previous_look > PAUSE;
        let has_waited = event.is_none()
            && held
                .as_ref()
                .is_some_and(|(_, since)| since.elapsed() >= HOLD);
        match event {
            None => {}
            Some(Event::OutputEnded(writer)) => held = Some((writer, last_look)),
            Some(Event::SolutionEnded(outcome)) => talk.solution = Some(outcome),
            Some(Event::TooMuchOutput) => {
                talk.wrote_too_much |= !stopper.is_cancelled();
                stopper.cancel();
            }
            Some(Event::InteractorEnded(outcome)) => {
                if talk.solution.is_none()
                    && !outcome
                        .as_ref()
                        .is_ok_and(|outcome| outcome.end == acceptance)
                {
                    stopper.cancel();
                }
                talk.interactor = Some(outcome);
            }
        }
        let has_ended_well = matches!(&talk.solution, Some(Ok(outcome)) if outcome.succeeded());
        if (has_waited || has_ended_well) && held.take().is_some() {
            talk.saw_the_end = talk.interactor.is_none();
        }
    }
    talk
}

impl Conversation {
    fn blame(
        self,
        run: &CaseRun<'_>,
        given: &CheckerFiles,
        protocol: Protocol,
        was_stopped: bool,
    ) -> Result<(Finding, Outcome)> {
        let interactor = self.interactor.context("the interactor was lost")??;
        let solution = self.solution.context("the solution was lost")?;
        let mut solution = if was_stopped {
            solution.unwrap_or_default()
        } else {
            solution?
        };
        solution.reads.merge(interactor.reads.clone());
        if self.wrote_too_much {
            solution.stopped = Some(Stop::Output);
        }
        let ruling = given
            .ruling("interactor", protocol, &interactor, b"", run.rules)
            .under(run.rules);
        let Some(mut failure) =
            verdict::run_failure(&solution, &run.rules.limits, &run.program.language)
        else {
            return Ok((ruling, solution));
        };
        let was_kept_waiting =
            solution.stopped == Some(Stop::Wall) && interactor.stopped == Some(Stop::Cpu);
        if was_kept_waiting
            || (!ruling.verdict.is_accepted() && !self.saw_the_end && !self.wrote_too_much)
        {
            return Ok((ruling, solution));
        }
        if solution.stopped == Some(Stop::Wall)
            && failure.verdict == Verdict::TimeLimit
            && self.saw_the_end
        {
            let waited = format!(
                "after {} each side still waited for the other",
                Time(solution.wall)
            );
            failure.message = Some(format!("idle: {waited}; is the output flushed?"));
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
                self.end.extend(
                    self.speaker
                        .map(|_| b'\n')
                        .into_iter()
                        .chain([speaker, b' ']),
                );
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
