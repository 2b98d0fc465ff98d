//! One supervisor's process, from its start until the judge hangs up.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Stdio};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::job::{Confinement, Job};
use super::orphans;
use super::sandbox_rules::SandboxRules;
use crate::model::IMAGE_FILE;
use crate::process::protocol::{
    DataFolders, Greeting, GreetingReply, RunReply, RunRequest, SUPERVISOR_ARGUMENT,
};
use crate::process::scratch::Scratch;
use crate::process::{Grants, PathFilter, Right, busy_wait, channel};
use crate::support::cancel::Cancel;
use crate::support::files;

/// The limit in a sandbox, for a program whose budget gives none.
const SANDBOX_PROCESSES: u32 = 128;
const LOST: &str = "the supervisor process was lost";

pub struct Connection {
    child: Child,
    pub socket: Arc<UnixStream>,
    pub scratch: Scratch,
    /// Where in the scratch folder the last program started.
    pub working_folder: PathBuf,
    /// `None` outside a sandbox.
    sandbox: Option<SandboxRules>,
    /// The last run may have left something in the scratch folder.
    needs_reset: bool,
    last_run_was_quick: bool,
}

impl Connection {
    pub fn open(
        filter: Option<PathFilter>,
        confinement: &Confinement,
        cancel: &Cancel,
    ) -> Result<Self> {
        let greeting = Greeting {
            filter,
            counts_processes: !matches!(confinement, Confinement::None),
            is_sandboxed: matches!(confinement, Confinement::Sandbox(_)),
        };
        let (socket, supervisors_end) = UnixStream::pair()?;
        let mut child = start_supervisor(supervisors_end)?;
        let root = greet(&socket, &greeting).inspect_err(|_| orphans::wait_for(&mut child))?;
        let socket = Arc::new(socket);
        cancel.hang_up(&socket);

        let scratch = Scratch::at(root, greeting.is_sandboxed);
        let sandbox = match confinement {
            Confinement::Sandbox(shared) => Some(SandboxRules::new(shared, &scratch)),
            Confinement::None | Confinement::Counted => None,
        };
        Ok(Self {
            child,
            socket,
            working_folder: scratch.work.clone(),
            scratch,
            sandbox,
            needs_reset: false,
            last_run_was_quick: false,
        })
    }

    /// After an error, the connection is of no more use.
    pub fn run(&mut self, mut job: Job<'_>, has_spare_core: bool) -> Result<RunReply> {
        if self.needs_reset {
            self.scratch
                .reset()
                .context("cannot empty the scratch folder")?;
            self.forget_ruleset();
        }
        let grants = job.grants.unwrap_or(Grants::NONE);
        let mut request = self.prepare(&mut job, grants)?;
        request.busy_waits = has_spare_core && self.last_run_was_quick;

        self.send(&request, job, grants)?;
        if request.busy_waits {
            busy_wait::for_reply(&self.socket)?;
        }
        let (mut reply, _): (RunReply, _) = channel::receive(&self.socket).context(LOST)?;
        self.last_run_was_quick = busy_wait::was_quick(&reply);

        if let Ok(outcome) = &mut reply {
            if let Some(sandbox) = &mut self.sandbox {
                sandbox.release_held_paths();
                sandbox.find_refused_files(outcome, grants);
            }
            let given_bytes = request.preloaded_bytes + outcome.copied_bytes;
            let added_bytes = self.scratch.added_bytes(given_bytes);
            self.needs_reset = added_bytes.is_some();
            outcome.file_bytes = added_bytes.unwrap_or(0);
        }
        Ok(reply)
    }

    /// Landlock's rules are tied to files, not to paths. So a file made anew needs new ones.
    pub fn forget_ruleset(&mut self) {
        if let Some(sandbox) = &mut self.sandbox {
            sandbox.forget_ruleset();
        }
    }

    /// Readies the working folder, and moves the job's command into a request.
    fn prepare(&mut self, job: &mut Job<'_>, grants: &Grants) -> Result<RunRequest> {
        let mut data = DataFolders {
            folders: job.data_folders.iter().map(OsString::from).collect(),
            withheld: vec![IMAGE_FILE.into()],
            readable: None,
            substitute: job
                .substitute
                .map(|(asked, given)| (asked.into(), given.into())),
        };
        data.withheld.extend(job.output_file.map(OsString::from));
        let mut budget = job.budget;
        let mut writable = Vec::new();
        if let Some(sandbox) = &self.sandbox {
            budget.processes.get_or_insert(SANDBOX_PROCESSES);
            writable = sandbox.places(grants, Right::Write);
            if !data.folders.is_empty() {
                data.readable = Some(sandbox.places(grants, Right::Read));
            }
        }
        Ok(RunRequest {
            preloaded_bytes: self.fill_working_folder(job, &data)?,
            command: std::mem::take(&mut job.command),
            budget,
            stderr_to_stdout: job.stderr_to_stdout,
            is_observed: job.is_observed,
            is_timed: job.is_timed,
            data,
            writable,
            busy_waits: false,
        })
    }

    /// Makes the working folder, with the files that a run starts with. Returns their size.
    fn fill_working_folder(&mut self, job: &mut Job<'_>, data: &DataFolders) -> Result<u64> {
        self.working_folder = data.working_folder(&self.scratch.work);
        if !data.folders.is_empty() {
            fs::create_dir_all(&self.working_folder)?;
        }
        let mut bytes = 0;
        if let Some(folder) = job.data_files {
            bytes += copy_folder(folder, &self.working_folder, &data.withheld)?;
        }
        if let Some((name, mut content)) = job.input_file.take() {
            let path = self.working_folder.join(name);
            files::discard(&path);
            bytes += io::copy(&mut content, &mut File::create_new(path)?)?;
        }
        Ok(bytes)
    }

    /// Sends the request with the job's streams, and closes them here. The far end of a pipe sees
    /// the program's exit only if no other copy stays open.
    fn send(&mut self, request: &RunRequest, job: Job<'_>, grants: &Grants) -> Result<()> {
        // Paths are opened on this side, because the observer pauses a supervisor's own calls too.
        let stdin = match job.stdin {
            Some(stdin) => stdin,
            None => File::open("/dev/null")?.into(),
        };
        let folder = File::open(job.folder.unwrap_or(&self.working_folder))
            .context("cannot open its working folder")?;

        let mut files = vec![folder.as_fd(), stdin.as_fd()];
        files.extend(job.stdout.as_ref().map(AsFd::as_fd));
        if let Some(sandbox) = &mut self.sandbox {
            // A compiler could move a link into its build, where the judge expects only files.
            let in_scratch = match job.folder {
                Some(_) => Right::Write,
                None => Right::Own,
            };
            files.push(sandbox.ruleset(grants, in_scratch).context("the sandbox")?);
        }
        channel::send(&self.socket, request, &files).context(LOST)
    }
}

impl Drop for Connection {
    /// Waits for the supervisor, so that nothing is left once the judge has exited.
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
        orphans::wait_for(&mut self.child);
    }
}

fn start_supervisor(socket: UnixStream) -> io::Result<Child> {
    let mut command = process::Command::new(std::env::current_exe()?);
    command
        .arg(SUPERVISOR_ARGUMENT)
        .stdin(OwnedFd::from(socket))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    orphans::start_supervisor(&mut command)
}

/// Returns the supervisor's scratch folder.
fn greet(socket: &UnixStream, greeting: &Greeting) -> Result<PathBuf> {
    channel::send(socket, greeting, &[])?;
    let (reply, _): (GreetingReply, _) = channel::receive(socket)?;
    reply.map(PathBuf::from).map_err(|why| anyhow!(why))
}

/// Returns the number of bytes copied.
fn copy_folder(from: &Path, to: &Path, withheld: &[OsString]) -> Result<u64> {
    let withheld: Vec<_> = withheld.iter().map(|name| from.join(name)).collect();
    let mut total = 0;
    for file in files::files_below(from, |path| withheld.iter().any(|file| file == path)) {
        let file = file?;
        let copy = to.join(files::relative(&file, from));
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        total +=
            fs::copy(&file, &copy).with_context(|| format!("cannot copy {}", file.display()))?;
    }
    Ok(total)
}
