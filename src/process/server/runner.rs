//! Takes one request from its open files to its outcome.

use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::Instant;

use super::capture::Capture;
use super::data_copier::DataCopier;
use super::memory_trimmer::MemoryTrimmer;
use super::monitor::Monitor;
use super::spawn::Launch;
use crate::process::Outcome;
use crate::process::protocol::RunRequest;
use crate::process::sandbox::CallGuard;
use crate::process::scratch::Scratch;
use crate::process::tree::ProcessTree;

const PIPE_BUFFER_BYTES: usize = 64 << 10;

/// What a supervisor keeps from one run to the next.
pub struct Runner<'a> {
    /// Any activity on this socket cancels the run.
    judge: BorrowedFd<'a>,
    scratch: &'a Scratch,
    copier: &'a DataCopier,
    guard: Option<&'a CallGuard>,
    pipe_buffer: Vec<u8>,
    /// Made for the first run, since a supervisor may be started only to see whether it can be.
    trimmer: Option<MemoryTrimmer>,
}

/// The open files that come with a request.
pub struct RunFiles {
    folder: OwnedFd,
    stdin: OwnedFd,
    /// `None` captures the output.
    stdout: Option<OwnedFd>,
    /// `None` outside a sandbox.
    ruleset: Option<OwnedFd>,
}

impl<'a> Runner<'a> {
    pub fn new(
        judge: BorrowedFd<'a>,
        scratch: &'a Scratch,
        copier: &'a DataCopier,
        guard: Option<&'a CallGuard>,
    ) -> Self {
        Self {
            judge,
            scratch,
            copier,
            guard,
            pipe_buffer: vec![0; PIPE_BUFFER_BYTES],
            trimmer: None,
        }
    }

    pub fn run(&mut self, request: &RunRequest, files: RunFiles) -> io::Result<Outcome> {
        let (stdout, stdout_pipe) = Capture::keeping_all(self.scratch.stdout_file())?;
        let (stderr, stderr_pipe) = Capture::keeping_both_ends(self.scratch.stderr_file())?;
        let output = match &files.stdout {
            Some(file) => file.as_fd(),
            None => stdout_pipe.as_fd(),
        };
        let errors = if request.stderr_to_stdout {
            output
        } else {
            stderr_pipe.as_fd()
        };
        if let Some(guard) = self.guard {
            guard.begin_run(request);
        }
        let launch = Launch::new(
            &request.command,
            &request.budget,
            files.folder.as_fd(),
            [files.stdin.as_fd(), output, errors],
            files.ruleset.as_ref().map(AsFd::as_fd),
        )?;

        // Trimming comes last, because any code that runs after it is resident again.
        self.trimmer.get_or_insert_with(MemoryTrimmer::new).trim();
        let started = Instant::now();
        let tree = ProcessTree::new(launch.start()?);
        // A pipe ends with the program only if no copy of it stays open here.
        drop((files, stdout_pipe, stderr_pipe));

        let mut monitor = Monitor::new(
            request,
            self.scratch,
            self.copier,
            tree,
            started,
            stdout,
            stderr,
        );
        let stopped = monitor.wait(self.judge, &mut self.pipe_buffer);
        let refusals = self.guard.map(CallGuard::end_run).unwrap_or_default();
        let outcome = monitor.finish(stopped?, &mut self.pipe_buffer)?;
        Ok(Outcome {
            refusals,
            ..outcome
        })
    }
}

impl RunFiles {
    /// [`RunRequest`] gives the order of the files.
    pub fn of_request(mut files: Vec<OwnedFd>, is_sandboxed: bool) -> io::Result<Self> {
        let mut ruleset = None;
        if is_sandboxed {
            ruleset = Some(files.pop().ok_or(io::ErrorKind::InvalidInput)?);
        }
        let mut files = files.into_iter();
        Ok(Self {
            folder: files.next().ok_or(io::ErrorKind::InvalidInput)?,
            stdin: files.next().ok_or(io::ErrorKind::InvalidInput)?,
            stdout: files.next(),
            ruleset,
        })
    }
}
