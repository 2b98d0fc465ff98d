//! Starts a program with its limits already in force.

use std::ffi::{CString, OsString, c_char, c_int};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStringExt;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::process::system::{block_signals, checked, set_soft_limit};
use crate::process::{Budget, Command, sandbox};

/// Everything that the child needs, made beforehand: until it executes, it may not allocate.
pub struct Launch<'a> {
    args: CStringArray,
    env: CStringArray,
    folder: BorrowedFd<'a>,
    streams: [BorrowedFd<'a>; 3],
    /// `None` leaves a limit as it is.
    limits: [(Resource, Option<u64>); 3],
    /// `None` outside a sandbox.
    ruleset: Option<BorrowedFd<'a>>,
}

/// Strings as `execve` takes them.
struct CStringArray {
    /// A pointer to each string, and then a null one.
    pointers: Vec<*const c_char>,
    _strings: Vec<CString>,
}

impl<'a> Launch<'a> {
    /// `streams` are standard input, output and error. None may be a descriptor from 0 to 2.
    pub fn new(
        command: &Command,
        budget: &Budget,
        folder: BorrowedFd<'a>,
        streams: [BorrowedFd<'a>; 3],
        ruleset: Option<BorrowedFd<'a>>,
    ) -> io::Result<Self> {
        let assignments = command
            .env
            .iter()
            .map(|(name, value)| [name.as_os_str(), value].join("=".as_ref()));
        Ok(Self {
            args: CStringArray::new(command.args.iter().cloned())?,
            env: CStringArray::new(assignments)?,
            folder,
            streams,
            limits: [
                (Resource::Stack, budget.stack_bytes),
                (Resource::Fsize, Some(budget.max_file_bytes())),
                // A backstop only. The kernel counts it in ticks, which on a loaded machine run
                // ahead of the true time.
                (Resource::Cpu, Some(2 * budget.cpu.as_secs() + 3)),
            ],
            ruleset,
        })
    }

    /// Starts the program as the leader of a new process group. Returns its process id.
    pub fn start(self) -> io::Result<libc::pid_t> {
        start_child(&self)
    }

    /// The child's side. It returns the error number, if the program could not be executed.
    fn become_program(&self) -> c_int {
        let error = self.set_up_child().and_then(|()| self.execute()).err();
        error
            .and_then(|error| error.raw_os_error())
            .unwrap_or(libc::EINVAL)
    }

    fn set_up_child(&self) -> io::Result<()> {
        for (resource, value) in self.limits {
            if let Some(value) = value {
                set_soft_limit(resource, value);
            }
        }
        block_signals(&[]);
        leave_the_supervisor()?;
        for (number, stream) in (0..).zip(self.streams) {
            // SAFETY: replaces descriptors 0 to 2, which nothing in the child owns.
            checked(unsafe { libc::dup2(stream.as_raw_fd(), number) })?;
        }
        rustix::process::fchdir(self.folder)?;
        if let Some(ruleset) = self.ruleset {
            make_limits_hard()?;
            sandbox::enter(ruleset)?;
        }
        Ok(())
    }

    fn execute(&self) -> io::Result<()> {
        let path = self.args.pointers[0];
        let args = self.args.pointers.as_ptr();
        let env = self.env.pointers.as_ptr();
        // `AT_EMPTY_PATH` has no effect on a path that is not empty, but the observer does not
        // pause such a call.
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

impl CStringArray {
    fn new(texts: impl Iterator<Item = OsString>) -> io::Result<Self> {
        let mut strings = Vec::new();
        for text in texts {
            strings.push(CString::new(text.into_vec())?);
        }
        let mut pointers: Vec<_> = strings.iter().map(|string| string.as_ptr()).collect();
        pointers.push(std::ptr::null());
        Ok(Self {
            pointers,
            _strings: strings,
        })
    }
}

/// Starts a process group, so that one signal ends the whole program. The program also ends if the
/// supervisor dies.
fn leave_the_supervisor() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    rustix::process::set_parent_process_death_signal(Some(rustix::process::Signal::KILL))?;
    Ok(rustix::process::setpgid(None, None)?)
}

/// Any program can raise a soft limit as far as the hard one.
fn make_limits_hard() -> io::Result<()> {
    for resource in [Resource::Fsize, Resource::Core] {
        let current = getrlimit(resource).current;
        let maximum = current;
        setrlimit(resource, Rlimit { current, maximum })?;
    }
    Ok(())
}

/// `error` is 0 if the child has executed the program. Otherwise the child is reaped.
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
fn start_child(launch: &Launch<'_>) -> io::Result<libc::pid_t> {
    use std::mem::MaybeUninit;

    struct SharedWithChild<'a> {
        launch: &'a Launch<'a>,
        error: c_int,
    }

    extern "C" fn child(shared: *mut libc::c_void) -> c_int {
        // SAFETY: the parent is suspended, so this is the only use of its `SharedWithChild`.
        let shared = unsafe { &mut *shared.cast::<SharedWithChild<'_>>() };
        shared.error = shared.launch.become_program();
        127
    }

    let mut stack = MaybeUninit::<[u128; 2048]>::uninit();
    let mut shared = SharedWithChild { launch, error: 0 };
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the child has its own stack, and this thread sleeps until it executes or exits.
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
fn start_child(launch: &Launch<'_>) -> io::Result<libc::pid_t> {
    use std::io::{Read, Write};

    // A successful `execve` closes the pipe. Otherwise it carries the error number.
    let (mut reader, mut writer) = io::pipe()?;
    // SAFETY: the child takes no lock before it executes or exits.
    let pid = checked(unsafe { libc::fork() })?;
    if pid == 0 {
        let _ = writer.write_all(&launch.become_program().to_ne_bytes());
        // SAFETY: ends the child without running the parent's destructors.
        unsafe { libc::_exit(127) }
    }
    drop(writer);
    let mut error = [0; size_of::<c_int>()];
    let _ = reader.read_exact(&mut error);
    started_unless(c_int::from_ne_bytes(error), pid)
}
