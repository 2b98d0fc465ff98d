//! Starts a program with its limits already in force.

use std::ffi::{CString, OsString, c_char, c_int};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStringExt;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use super::protocol::{Budget, Command};
use super::sandbox;
use super::system::checked;

/// Everything that the child needs, made beforehand: until it executes, it may not allocate.
struct Launch<'a> {
    args: &'a [*const c_char],
    env: &'a [*const c_char],
    folder: BorrowedFd<'a>,
    streams: [c_int; 3],
    limits: [(Resource, Option<u64>); 3],
    /// The sandbox's.
    ruleset: Option<BorrowedFd<'a>>,
}

/// The child leads a process group of its own. `streams` must not be descriptors 0 to 2.
/// `last_step` runs when all else is ready.
pub fn spawn(
    command: &Command,
    budget: &Budget,
    folder: BorrowedFd<'_>,
    streams: [BorrowedFd<'_>; 3],
    ruleset: Option<BorrowedFd<'_>>,
    last_step: impl FnOnce(),
) -> io::Result<libc::pid_t> {
    let args = c_strings(command.args.iter().cloned())?;
    let env = c_strings(
        command
            .env
            .iter()
            .map(|(name, value)| [name.as_os_str(), value].join("=".as_ref())),
    )?;
    let launch = Launch {
        args: &pointers(&args),
        env: &pointers(&env),
        folder,
        streams: streams.map(|stream| stream.as_raw_fd()),
        limits: [
            (Resource::Stack, budget.stack_bytes),
            // One byte over, so that a file at this size proves that the limit was passed.
            (Resource::Fsize, Some(budget.output_bytes + 1)),
            // A backstop only. The kernel counts it in ticks, which on a loaded machine run ahead of the true time.
            (Resource::Cpu, Some(2 * budget.cpu.as_secs() + 3)),
        ],
        ruleset,
    };
    last_step();
    start(&launch)
}

/// As near to `value` as the hard limit allows.
pub fn set_soft_limit(resource: Resource, value: u64) {
    let maximum = getrlimit(resource).maximum;
    let _ = setrlimit(
        resource,
        Rlimit {
            current: Some(value.min(maximum.unwrap_or(u64::MAX))),
            maximum,
        },
    );
}

/// Replaces the set of blocked signals.
pub fn block_signals(signals: &[c_int]) {
    // SAFETY: `sigemptyset` initialises the set before the other calls read it.
    unsafe {
        let mut set = std::mem::zeroed();
        libc::sigemptyset(&mut set);
        for &signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &set, std::ptr::null_mut());
    }
}

fn c_strings(texts: impl Iterator<Item = OsString>) -> io::Result<Vec<CString>> {
    texts
        .map(|text| Ok(CString::new(text.into_vec())?))
        .collect()
}

fn pointers(texts: &[CString]) -> Vec<*const c_char> {
    texts
        .iter()
        .map(|text| text.as_ptr())
        .chain([std::ptr::null()])
        .collect()
}

/// The child's side. Returns the error number if the program could not be executed.
fn become_program(launch: &Launch<'_>) -> c_int {
    let steps = || {
        launch.set_limits();
        block_signals(&[]);
        leave_the_supervisor()?;
        launch.connect_streams()?;
        rustix::process::fchdir(launch.folder)?;
        launch.ruleset.map_or(Ok(()), confine)?;
        launch.execute()
    };
    steps()
        .err()
        .and_then(|error| error.raw_os_error())
        .unwrap_or(libc::EINVAL)
}

fn confine(ruleset: BorrowedFd<'_>) -> io::Result<()> {
    // Any program can raise a soft limit as far as the hard one.
    for resource in [Resource::Fsize, Resource::Core] {
        let current = getrlimit(resource).current;
        setrlimit(
            resource,
            Rlimit {
                current,
                maximum: current,
            },
        )?;
    }
    sandbox::enter(ruleset)
}

/// Starts a process group, so that one signal ends the whole program. It also ends if the supervisor dies.
fn leave_the_supervisor() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
    Ok(rustix::process::setpgid(None, None)?)
}

impl Launch<'_> {
    fn set_limits(&self) {
        for (resource, value) in self.limits {
            value
                .into_iter()
                .for_each(|value| set_soft_limit(resource, value));
        }
    }

    fn connect_streams(&self) -> io::Result<()> {
        for (number, stream) in (0..).zip(self.streams) {
            // SAFETY: replaces descriptors 0 to 2, which nothing in the child owns.
            checked(unsafe { libc::dup2(stream, number) })?;
        }
        Ok(())
    }

    /// `AT_EMPTY_PATH` has no effect on a path that is not empty, but the observer does not pause such a call.
    fn execute(&self) -> io::Result<()> {
        let (path, args, env) = (self.args[0], self.args.as_ptr(), self.env.as_ptr());
        #[cfg(target_os = "linux")]
        // SAFETY: the strings and the null-terminated arrays of them live until the parent resumes.
        let result = unsafe {
            libc::syscall(
                libc::SYS_execveat,
                libc::AT_FDCWD,
                path,
                args,
                env,
                libc::AT_EMPTY_PATH,
            )
        };
        #[cfg(not(target_os = "linux"))]
        // SAFETY: as above.
        let result = unsafe { libc::execve(path, args, env) };
        checked(result).map(drop)
    }
}

fn started_unless(error: c_int, child: libc::pid_t) -> io::Result<libc::pid_t> {
    if error == 0 {
        return Ok(child);
    }
    // SAFETY: a null status pointer is allowed.
    unsafe { libc::waitpid(child, std::ptr::null_mut(), 0) };
    Err(io::Error::from_raw_os_error(error))
}

/// As `vfork`: the child borrows this process's memory, so no page tables are copied.
#[cfg(target_os = "linux")]
fn start(launch: &Launch<'_>) -> io::Result<libc::pid_t> {
    use std::mem::MaybeUninit;

    struct Shared<'a> {
        launch: &'a Launch<'a>,
        error: c_int,
    }

    extern "C" fn child(shared: *mut libc::c_void) -> c_int {
        // SAFETY: the parent is suspended, so this is the only use of its `Shared`.
        let shared = unsafe { &mut *shared.cast::<Shared<'_>>() };
        shared.error = become_program(shared.launch);
        127
    }

    let mut stack = MaybeUninit::<[u128; 2048]>::uninit();
    let mut shared = Shared { launch, error: 0 };
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child runs on a stack of its own, and this thread sleeps until it executes or exits.
    let pid = unsafe {
        libc::clone(
            child,
            stack.as_mut_ptr().add(1).cast(),
            flags,
            (&raw mut shared).cast(),
        )
    };
    started_unless(shared.error, checked(pid)?)
}

#[cfg(not(target_os = "linux"))]
fn start(launch: &Launch<'_>) -> io::Result<libc::pid_t> {
    use std::io::{Read, Write};

    // Closed by a successful `execve`; otherwise it carries the error number.
    let (mut reader, mut writer) = io::pipe()?;
    // SAFETY: the child takes no lock before it executes or exits.
    let pid = checked(unsafe { libc::fork() })?;
    if pid == 0 {
        let _ = writer.write_all(&become_program(launch).to_ne_bytes());
        // SAFETY: ends the child without running the parent's destructors.
        unsafe { libc::_exit(127) }
    }
    drop(writer);
    let mut error = [0; size_of::<c_int>()];
    let _ = reader.read_exact(&mut error);
    started_unless(c_int::from_ne_bytes(error), pid)
}
