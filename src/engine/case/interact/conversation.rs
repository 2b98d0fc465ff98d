//! Runs a solution and an interactor together, and passes on what each says.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::transcript::{Speaker, Transcript};
use crate::model::Size;
use crate::process::{End, Job, Outcome, Supervisor};
use crate::support::cancel::Cancel;

/// How long the end of the solution's output is kept from the interactor.
pub const HOLD: Duration = Duration::from_millis(500);
/// How often the judge looks at the clock while it waits.
const TICK: Duration = Duration::from_millis(50);
/// A look that comes this late means that the judge was stopped, as by Ctrl-Z. Both sides then
/// waited for the judge.
pub const PAUSE: Duration = Duration::from_millis(300);

pub struct Participant<'a> {
    pub supervisor: &'a mut Supervisor,
    pub job: Job<'a>,
}

pub struct Conversation {
    pub solution: Outcome,
    pub interactor: Outcome,
    pub transcript: Transcript,
    pub course: Course,
}

/// What the judge saw while the two sides ran.
#[derive(Default)]
pub struct Course {
    /// The interactor was shown the end of the solution's output while it still ran.
    pub saw_the_end: bool,
    pub wrote_too_much: bool,
    pub was_paused: bool,
}

enum Event {
    /// The solution's output has ended. Dropping the writer passes that on.
    OutputEnded(PipeWriter),
    TooMuchOutput,
    SolutionEnded(Result<Outcome>),
    InteractorEnded(Result<Outcome>),
}

struct Follower<'a> {
    /// Stops the solution.
    stopper: &'a Cancel,
    /// How the interactor ends when it accepts.
    acceptance: End,
    solution: Option<Result<Outcome>>,
    interactor: Option<Result<Outcome>>,
    /// The interactor's input, and since when the solution has had nothing more to put in it.
    held: Option<(PipeWriter, Instant)>,
    course: Course,
}

/// `acceptance` is how the interactor ends when it accepts.
pub fn converse(
    mut solution: Participant<'_>,
    mut interactor: Participant<'_>,
    output_limit: Size,
    acceptance: End,
) -> Result<Conversation> {
    let (to_solution, from_solution) = attach_pipes(&mut solution.job)?;
    let (to_interactor, from_interactor) = attach_pipes(&mut interactor.job)?;
    let stopper = solution.supervisor.stopper()?;
    let mut follower = Follower::new(&stopper, acceptance);
    let transcript = Mutex::new(Transcript::default());
    let (sender, events) = mpsc::channel();
    let started = Instant::now();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            tell(
                &sender,
                Event::SolutionEnded(solution.supervisor.run(solution.job)),
            )
        });
        scope.spawn(|| {
            let outcome = interactor.supervisor.run(interactor.job);
            tell(&sender, Event::InteractorEnded(outcome));
        });
        scope.spawn(|| {
            relay(
                from_interactor,
                to_solution,
                Speaker::Interactor,
                &transcript,
                |_| {},
            );
        });
        scope.spawn(|| {
            let writer = relay(
                from_solution,
                to_interactor,
                Speaker::Solution,
                &transcript,
                |total| {
                    if total > output_limit {
                        tell(&sender, Event::TooMuchOutput);
                    }
                },
            );
            tell(&sender, Event::OutputEnded(writer));
        });
        follower.follow(events, started);
    });
    if stopper.is_cancelled() {
        *solution.supervisor = solution.supervisor.another();
    }
    follower.conclude(transcript.into_inner().unwrap())
}

fn attach_pipes(job: &mut Job<'_>) -> io::Result<(PipeWriter, PipeReader)> {
    let (stdin, to_program) = io::pipe()?;
    let (from_program, stdout) = io::pipe()?;
    job.stdin = Some(stdin.into());
    job.stdout = Some(stdout.into());
    Ok((to_program, from_program))
}

/// Nobody listens once both sides have ended.
fn tell(sender: &Sender<Event>, event: Event) {
    let _ = sender.send(event);
}

/// Goes on reading after the listener has gone, so that nobody dies of a broken pipe. `watch` is
/// told how much has been said so far.
fn relay(
    mut from: PipeReader,
    mut to: PipeWriter,
    speaker: Speaker,
    transcript: &Mutex<Transcript>,
    watch: impl Fn(Size),
) -> PipeWriter {
    let mut buffer = vec![0; 64 << 10];
    let mut total = 0;
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        transcript.lock().unwrap().add(speaker, &buffer[..length]);
        total += length as u64;
        watch(Size(total));
        let _ = to.write_all(&buffer[..length]);
    }
    to
}

impl<'a> Follower<'a> {
    fn new(stopper: &'a Cancel, acceptance: End) -> Self {
        Self {
            stopper,
            acceptance,
            solution: None,
            interactor: None,
            held: None,
            course: Course::default(),
        }
    }

    fn follow(&mut self, events: Receiver<Event>, started: Instant) {
        let mut last_look = started;
        while self.solution.is_none() || self.interactor.is_none() {
            let event = events.recv_timeout(TICK);
            let now = Instant::now();
            self.course.was_paused |= now - last_look > PAUSE;
            last_look = now;
            match event {
                Ok(event) => self.note(event, now),
                Err(_) if self.has_held_long_enough() => self.show_the_end(),
                Err(_) => {}
            }
            if matches!(&self.solution, Some(Ok(outcome)) if outcome.succeeded()) {
                self.show_the_end();
            }
        }
        self.held = None;
    }

    fn note(&mut self, event: Event, now: Instant) {
        match event {
            Event::OutputEnded(writer) => self.held = Some((writer, now)),
            Event::TooMuchOutput => {
                self.course.wrote_too_much |= !self.stopper.is_cancelled();
                self.stopper.cancel();
            }
            Event::SolutionEnded(outcome) => self.solution = Some(outcome),
            Event::InteractorEnded(outcome) => {
                let has_accepted =
                    matches!(&outcome, Ok(outcome) if outcome.end == self.acceptance);
                if self.solution.is_none() && !has_accepted {
                    self.stopper.cancel();
                }
                self.interactor = Some(outcome);
            }
        }
    }

    fn has_held_long_enough(&self) -> bool {
        matches!(&self.held, Some((_, since)) if since.elapsed() >= HOLD)
    }

    fn show_the_end(&mut self) {
        if self.held.take().is_some() {
            self.course.saw_the_end = self.interactor.is_none();
        }
    }

    fn conclude(self, transcript: Transcript) -> Result<Conversation> {
        let interactor = self.interactor.context("the interactor was lost")??;
        let solution = match self.solution.context("the solution was lost")? {
            Err(_) if self.stopper.is_cancelled() => Outcome::default(),
            outcome => outcome?,
        };
        Ok(Conversation {
            solution,
            interactor,
            transcript,
            course: self.course,
        })
    }
}
