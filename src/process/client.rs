//! The judge's handle on a supervisor.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};

use super::enclosure::Enclosure;
use super::grants::{Grants, Right};
use super::protocol::{Budget, Command, Greeting, Outcome, Reply, Request, Stop};
use super::reads::PathFilter;
use super::scratch::Scratch;
use super::supplier::DataFolders;
use super::{SUPERVISOR_ARGUMENT, channel, command_log, strays};
use crate::model::{IMAGE_FILE, Size};
use crate::support::cancel::Cancel;
use crate::support::files;

/// How long a tiny case runs, at most.
const QUICK_RUN: Duration = Duration::from_millis(2);
/// In a sandbox, for a program whose budget gives no other.
const PROCESS_LIMIT: u32 = 128;

/// What holds for all the programs of a supervisor.
#[derive(Clone)]
pub enum Confinement {
    None,
    /// Some budget limits the number of processes.
    Counted,
    /// With what every program may use.
    Sandbox(Arc<Grants>),
}

/// The file is missing, or is no program.
#[derive(Debug)]
pub struct CannotStart {
    pub program: PathBuf,
    pub cause: String,
}

/// One run of a program.
#[derive(Default)]
pub struct Job<'a> {
    pub command: Command,
    pub budget: Budget,
    /// `None` is empty input.
    pub stdin: Option<OwnedFd>,
    /// `None` captures it.
    pub stdout: Option<OwnedFd>,
    pub stderr_to_stdout: bool,
    /// `None` is an empty scratch folder.
    pub folder: Option<&'a Path>,
    /// A folder whose content the scratch folder starts with.
    pub data_files: Option<&'a Path>,
    /// The user's folders in which its relative paths find files, the nearest first.
    pub data_folders: &'a [PathBuf],
    /// A file for its working folder, and what to fill it with.
    pub input_file: Option<(&'a str, File)>,
    /// A file that it is meant to write. Like an image, it is never among those that it is given.
    pub output_file: Option<&'a str>,
    /// Notes what it reads, where the system can.
    pub is_observed: bool,
    /// Measures how long it waits for a core.
    pub is_timed: bool,
    /// In a sandbox, what it may use besides the system and its scratch folder.
    pub grants: Option<&'a Grants>,
}

/// The process starts on first use, and again after it is lost.
pub struct Supervisor {
    cancel: Cancel,
    /// `None` observes nothing.
    filter: Option<PathFilter>,
    confinement: Confinement,
    process: Option<Process>,
    /// Whether there is a core for this thread besides the program's.
    pub has_spare_core: bool,
}

struct Process {
    child: Child,
    socket: Arc<UnixStream>,
    scratch: Scratch,
    /// Where the last program started.
    start: PathBuf,
    /// In a sandbox.
    enclosure: Option<Enclosure>,
    needs_reset: bool,
    was_quick: bool,
}

impl Job<'_> {
    pub fn new(command: Command, budget: impl Into<Budget>) -> Self {
        Self {
            command,
            budget: budget.into(),
            ..Self::default()
        }
    }
}

impl Supervisor {
    pub fn new(filter: Option<PathFilter>, confinement: Confinement, cancel: &Cancel) -> Self {
        Self {
            cancel: cancel.clone(),
            filter,
            confinement,
            process: None,
            has_spare_core: false,
        }
    }

    /// Fails if it is asked to count processes, and this system cannot.
    pub fn check(mut self) -> Result<()> {
        if let Confinement::Counted = self.confinement {
            self.process().map_err(|error| {
                anyhow!("cannot enforce `process-limit`: {}", error.root_cause())
            })?;
        }
        Ok(())
    }

    /// Another like this one, with a process of its own.
    pub fn another(&self) -> Self {
        Self::new(self.filter.clone(), self.confinement.clone(), &self.cancel)
    }

    /// An error is the judge's; whatever the program does is an outcome.
    pub fn run(&mut self, job: Job<'_>) -> Result<Outcome> {
        if !log::log_enabled!(log::Level::Debug) {
            return self.run_unlogged(job);
        }
        let command = command_log::command_line(&job.command, job.folder);
        let result = self.run_unlogged(job);
        match &result {
            Ok(outcome) => log::debug!("ran {command}: {}", command_log::ending(outcome)),
            Err(error) => log::debug!("did not run {command}: {error:#}"),
        }
        result
    }

    fn run_unlogged(&mut self, job: Job<'_>) -> Result<Outcome> {
        let program = PathBuf::from(&job.command.args[0]);
        let has_spare_core = self.has_spare_core;
        let reply = self
            .process()?
            .exchange(job, has_spare_core)
            .inspect_err(|_| self.process = None)?;
        // What it wrote may be filling the disk, and goes with its scratch folder.
        self.process.take_if(|_| reply.is_err());
        let outcome = reply.map_err(|mishap| {
            let error = CannotStart {
                program,
                cause: mishap.message,
            };
            if mishap.is_no_program {
                anyhow!(error)
            } else {
                anyhow!("{error}")
            }
        })?;
        self.process
            .take_if(|_| outcome.stopped == Some(Stop::Cancelled));
        Ok(outcome)
    }

    /// Lets another thread end the next run early. The supervisor is then replaced.
    pub fn stopper(&mut self) -> Result<Cancel> {
        let stopper = Cancel::default();
        stopper.hang_up(&self.process()?.socket);
        Ok(stopper)
    }

    /// Where the last program ran, unless it has put a link in that folder's place.
    pub fn work_folder(&mut self) -> Result<PathBuf> {
        let Process { start, scratch, .. } = self.process()?;
        let way = start.strip_prefix(&scratch.work)?;
        let is_intact = files::open_folder_beneath(&scratch.work, way).is_ok();
        Ok(if is_intact {
            start.clone()
        } else {
            scratch.root.join("gone")
        })
    }

    pub fn mirror_folder(&mut self) -> Result<PathBuf> {
        Ok(self.process()?.scratch.mirror_folder())
    }

    /// Where the last program's standard output is, when its outcome does not hold it.
    pub fn spill_file(&mut self) -> Result<PathBuf> {
        Ok(self.process()?.scratch.spill_file())
    }

    /// A free path for a temporary file or folder, which goes when the supervisor does.
    pub fn temporary(&mut self, name: &str) -> Result<PathBuf> {
        let process = self.process()?;
        process
            .enclosure
            .iter_mut()
            .for_each(Enclosure::forget_rules);
        let path = process.scratch.root.join(name);
        files::discard(&path);
        Ok(path)
    }

    /// The last program's standard output.
    pub fn printed<'a>(&mut self, outcome: &'a Outcome) -> Result<Box<dyn BufRead + 'a>> {
        Ok(match &outcome.stdout {
            Some(bytes) => Box::new(bytes.as_slice()),
            None => Box::new(BufReader::new(File::open(self.spill_file()?)?)),
        })
    }

    /// The last program's standard error. If it is too long to keep, a line stands for its middle.
    pub fn stderr(&self, outcome: &Outcome) -> Vec<u8> {
        let before_tail = outcome.stderr_bytes - outcome.stderr_tail.len() as u64;
        let file = self
            .process
            .as_ref()
            .filter(|_| before_tail > 0)
            .map(|it| it.scratch.stderr_file());
        let mut text = file
            .and_then(|file| files::read_start(&file, before_tail).ok())
            .unwrap_or_default()
            .0;
        if let lost @ 1.. = before_tail - text.len() as u64 {
            text.extend(format!("\n[the judge left out {} here]\n", Size(lost)).bytes());
        }
        text.extend(&outcome.stderr_tail);
        text
    }

    fn process(&mut self) -> Result<&mut Process> {
        let process = match self.process.take() {
            Some(process) => process,
            None => Process::start(self).context("cannot start a supervisor process")?,
        };
        Ok(self.process.insert(process))
    }
}

impl Process {
    fn start(
        Supervisor {
            filter,
            confinement,
            cancel,
            ..
        }: &Supervisor,
    ) -> Result<Self> {
        let (socket, theirs) = UnixStream::pair()?;
        let mut child = strays::start_supervisor(
            std::process::Command::new(std::env::current_exe()?)
                .arg(SUPERVISOR_ARGUMENT)
                .stdin(OwnedFd::from(theirs))
                .stdout(Stdio::null())
                .stderr(Stdio::null()),
        )?;
        let system = if let Confinement::Sandbox(system) = confinement {
            Some(system)
        } else {
            None
        };
        let (counts_processes, is_sandboxed) =
            (!matches!(confinement, Confinement::None), system.is_some());
        let greet = || {
            channel::send(
                &socket,
                &Greeting {
                    filter: filter.clone(),
                    counts_processes,
                    is_sandboxed,
                },
                &[],
            )?;
            let (root, _): (Result<OsString, String>, _) = channel::receive(&socket)?;
            root.map_err(|why| anyhow!(why))
        };
        let root = greet().inspect_err(|_| strays::wait_for(&mut child))?;
        let socket = Arc::new(socket);
        cancel.hang_up(&socket);
        let scratch = Scratch::at(root.into(), is_sandboxed);
        let (start, enclosure) = (
            scratch.work.clone(),
            system.map(|system| Enclosure::new(system, &scratch)),
        );
        Ok(Self {
            child,
            socket,
            start,
            scratch,
            enclosure,
            needs_reset: false,
            was_quick: false,
        })
    }

    /// Makes the working folder, with the files that a run starts with. Returns their size.
    fn furnish(&mut self, job: &mut Job<'_>, data: &DataFolders) -> Result<u64> {
        self.start = data.start_in(&self.scratch.work);
        if !data.folders.is_empty() {
            fs::create_dir_all(&self.start)?;
        }
        let mut bytes = job.data_files.map_or(Ok(0), |folder| {
            copy_folder(folder, &self.start, &data.withheld)
        })?;
        if let Some((name, mut content)) = job.input_file.take() {
            files::discard(&self.start.join(name));
            bytes += std::io::copy(&mut content, &mut File::create_new(self.start.join(name))?)?;
        }
        Ok(bytes)
    }

    fn exchange(&mut self, mut job: Job<'_>, has_spare_core: bool) -> Result<Reply> {
        if std::mem::replace(&mut self.needs_reset, true) {
            self.scratch
                .reset()
                .context("cannot empty the scratch folder")?;
            self.enclosure.iter_mut().for_each(Enclosure::forget_rules);
        }
        let (grants, enclosure) = (job.grants.unwrap_or(Grants::NONE), self.enclosure.as_ref());
        let places = |right: Right| enclosure.map(|enclosure| enclosure.places(grants, right));
        let writable = places(Right::Write).unwrap_or_default();
        job.budget.processes = job.budget.processes.or(enclosure.map(|_| PROCESS_LIMIT));
        let data = DataFolders {
            folders: job.data_folders.iter().map(OsString::from).collect(),
            withheld: [IMAGE_FILE]
                .into_iter()
                .chain(job.output_file)
                .map(OsString::from)
                .collect(),
            readable: if job.data_folders.is_empty() {
                None
            } else {
                places(Right::Read)
            },
        };
        let request = Request {
            preloaded_bytes: self.furnish(&mut job, &data)?,
            data,
            writable,
            command: job.command,
            budget: job.budget,
            stderr_to_stdout: job.stderr_to_stdout,
            is_observed: job.is_observed,
            is_timed: job.is_timed,
            eager: has_spare_core && self.was_quick,
        };
        let stdin = job
            .stdin
            .map_or_else(|| File::open("/dev/null").map(OwnedFd::from), Ok)?;
        // Paths are looked up on this side, because the observer pauses a supervisor's own calls too.
        let folder = File::open(job.folder.unwrap_or(&self.start))
            .context("cannot open its working folder")?;
        let streams: Vec<_> = [folder.into(), stdin]
            .into_iter()
            .chain(job.stdout)
            .collect();
        // A compiler could move a link into its build, where the judge expects only files.
        let in_scratch = if job.folder.is_some() {
            Right::Write
        } else {
            Right::Own
        };
        let ruleset = self
            .enclosure
            .as_mut()
            .map(|it| it.ruleset(grants, in_scratch));
        let ruleset = ruleset.transpose().context("the sandbox")?;
        let files: Vec<_> = streams.iter().map(AsFd::as_fd).chain(ruleset).collect();
        let sent = channel::send(&self.socket, &request, &files);
        // A pipe's far end sees the program's exit only if no copy stays open here.
        drop(streams);
        if request.eager {
            channel::expect_soon(&self.socket, QUICK_RUN)?;
        }
        let (mut reply, _): (Reply, _) = sent
            .and_then(|()| channel::receive(&self.socket))
            .context("the supervisor process was lost")?;
        if let (Ok(outcome), Some(enclosure)) = (&mut reply, &self.enclosure) {
            enclosure.settle_reads(outcome, grants);
        }
        let file_bytes = self.scratch.added_bytes(
            request.preloaded_bytes + reply.as_ref().map_or(0, |it| it.supplied_bytes),
        );
        self.needs_reset = file_bytes.is_some();
        self.was_quick = reply.as_ref().is_ok_and(|outcome| outcome.wall < QUICK_RUN);
        Ok(reply.map(|outcome| Outcome {
            file_bytes: file_bytes.unwrap_or(0),
            ..outcome
        }))
    }
}

impl Drop for Process {
    /// Waits, so that nothing is left once the judge has exited.
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        strays::wait_for(&mut self.child);
    }
}

impl std::fmt::Display for CannotStart {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "cannot run {}: {}", self.program.display(), self.cause)
    }
}

impl std::error::Error for CannotStart {}

/// Returns the number of bytes copied.
fn copy_folder(from: &Path, to: &Path, withheld: &[OsString]) -> Result<u64> {
    let mut total = 0;
    for file in files::files_below(from, |path| {
        withheld.iter().any(|name| *path == from.join(name))
    }) {
        let file = file?;
        let copy = to.join(files::relative(&file, from));
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        total +=
            fs::copy(&file, &copy).with_context(|| format!("cannot copy {}", file.display()))?;
    }
    Ok(total)
}
