//! The supervisor's side: it takes requests on standard input until the judge goes away.

mod capture;
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
mod data_copier;
mod detach;
#[cfg_attr(not(target_os = "linux"), path = "memory_trimmer/portable.rs")]
mod memory_trimmer;
mod monitor;
#[cfg_attr(
    not(all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )),
    path = "observer/portable.rs"
)]
mod observer;
mod runner;
mod spawn;

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::Scope;

use self::data_copier::DataCopier;
use self::observer::FileObserver;
use self::runner::{RunFiles, Runner};
use super::protocol::{Greeting, GreetingReply, RunError, RunReply, RunRequest};
use super::sandbox::{self, CallGuard};
use super::scratch::Scratch;
use super::{Outcome, PathFilter, Reads, busy_wait, channel};

/// `exec` has many errors for a file that is no program. Any other step fails only with these.
const SHORTAGES: [i32; 7] = [
    libc::EAGAIN,
    libc::ENOMEM,
    libc::EMFILE,
    libc::ENFILE,
    libc::ENOSPC,
    libc::EDQUOT,
    libc::ENOSYS,
];

/// What the two threads that start programs share. Only one of them runs at a time.
struct Supervision<'a> {
    judge: &'a UnixStream,
    scratch: &'a Scratch,
    copier: &'a Arc<DataCopier>,
    /// `None` where processes are not counted.
    guard: Option<&'a Arc<CallGuard>>,
    is_sandboxed: bool,
    runner: Mutex<Runner<'a>>,
}

pub fn serve() -> io::Result<()> {
    detach::from_the_judge();
    let judge = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (greeting, _): (Greeting, _) = channel::receive(&judge)?;
    let is_sandboxed = greeting.is_sandboxed;
    let scratch = match Scratch::create(is_sandboxed) {
        Ok(scratch) => scratch,
        Err(error) => {
            return greet(
                &judge,
                Err(format!("cannot make a temporary folder: {error}")),
            );
        }
    };
    let mut guard = None;
    if greeting.counts_processes {
        guard = Some(Arc::new(CallGuard::new(&scratch)));
    }
    let copier = Arc::new(DataCopier::new(&scratch.work));
    let runner = Runner::new(judge.as_fd(), &scratch, &copier, guard.as_deref());
    let supervision = Supervision {
        judge: &judge,
        scratch: &scratch,
        copier: &copier,
        guard: guard.as_ref(),
        is_sandboxed,
        runner: Mutex::new(runner),
    };
    std::thread::scope(|scope| supervision.take_requests(greeting.filter, scope))
}

impl Supervision<'_> {
    fn take_requests<'scope>(
        &'scope self,
        filter: Option<PathFilter>,
        scope: &'scope Scope<'scope, '_>,
    ) -> io::Result<()> {
        // The observer's filter cannot be lifted from this thread. So another thread, which is made
        // before it, starts the programs that are not to be observed.
        let (hand_over, unobserved_requests) = mpsc::channel();
        let (report, reports) = mpsc::channel();
        scope.spawn(move || self.take_unobserved_requests(unobserved_requests, report));

        let observer = filter.and_then(|filter| {
            let mirror = self.scratch.mirror_folder();
            FileObserver::start(filter, self.copier.clone(), mirror, self.guard)
        });
        if let Err(error) = self.confine_this_thread(observer.as_deref()) {
            return greet(self.judge, Err(error.to_string()));
        }
        greet(self.judge, Ok(self.scratch.root.clone().into()))?;
        loop {
            let (request, files): (RunRequest, _) = channel::receive(self.judge)?;
            if request.is_observed || observer.is_none() {
                self.answer(request, files, observer.as_deref())?;
            } else {
                hand_over.send((request, files)).map_err(io::Error::other)?;
                reports.recv().map_err(io::Error::other)??;
            }
        }
    }

    /// Reports each time that it has answered the judge, or has failed to.
    fn take_unobserved_requests(
        &self,
        requests: Receiver<(RunRequest, Vec<OwnedFd>)>,
        report: Sender<io::Result<()>>,
    ) {
        // Confining a thread takes longer than a tiny case, so it waits for the first request.
        let mut confinement = None;
        for (request, files) in requests {
            let result = match confinement.get_or_insert_with(|| self.confine_this_thread(None)) {
                Ok(()) => self.answer(request, files, None),
                Err(error) => Err(error.kind().into()),
            };
            if report.send(result).is_err() {
                return;
            }
        }
    }

    /// The programs that this thread starts inherit its filters. An observer has brought the guard.
    fn confine_this_thread(&self, observer: Option<&FileObserver>) -> io::Result<()> {
        if observer.is_none()
            && let Some(guard) = self.guard
        {
            guard.start_alone()?;
        }
        if self.is_sandboxed {
            sandbox::restrict_this_thread()?;
        }
        Ok(())
    }

    /// Runs the program, and sends the judge its outcome.
    fn answer(
        &self,
        mut request: RunRequest,
        files: Vec<OwnedFd>,
        observer: Option<&FileObserver>,
    ) -> io::Result<()> {
        let work = &self.scratch.work;
        request.command.env.push(("TMPDIR".into(), work.into()));
        if self.is_sandboxed {
            // A compiler can write its cache nowhere else.
            request
                .command
                .env
                .push(("XDG_CACHE_HOME".into(), work.into()));
        }
        self.copier.begin_run(&request.data);
        match observer {
            Some(observer) => observer.begin_run(request.command.args[0].as_ref()),
            None => self.copier.copy_all(),
        }

        let result = RunFiles::of_request(files, self.is_sandboxed)
            .and_then(|files| self.runner.lock().unwrap().run(&request, files));
        let reads = observer.map_or_else(Reads::unobserved, FileObserver::end_run);
        let reply: RunReply = match result {
            Ok(outcome) => Ok(Outcome { reads, ..outcome }),
            Err(error) => Err(run_error(&error)),
        };
        channel::send(self.judge, &reply, &[])?;
        if request.busy_waits {
            busy_wait::for_request(self.judge)?;
        }
        Ok(())
    }
}

fn greet(judge: &UnixStream, reply: GreetingReply) -> io::Result<()> {
    channel::send(judge, &reply, &[])
}

fn run_error(error: &io::Error) -> RunError {
    match error.raw_os_error() {
        Some(code) if !SHORTAGES.contains(&code) => RunError::NoProgram(error.to_string()),
        _ => RunError::Machine(error.to_string()),
    }
}
