//! The supervisor process: takes requests on standard input until the judge goes away.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use super::monitor::Runner;
use super::observer::Observer;
use super::protocol::{Greeting, Mishap, Outcome, Reply, Request};
use super::reads::Reads;
use super::sandbox::{self, Guard};
use super::scratch::Scratch;
use super::supplier::Supplier;
use super::{channel, spawn, tree};
use crate::support::files;

/// The only argument of a supervisor.
pub const SUPERVISOR_ARGUMENT: &str = "--internal-supervisor";

/// How long the judge takes over a tiny case.
const NEXT_REQUEST: Duration = Duration::from_micros(300);

pub fn serve() -> io::Result<()> {
    detach();
    close_inherited_files();
    let judge = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    let (
        Greeting {
            filter,
            counts_processes,
            is_sandboxed,
        },
        _,
    ) = channel::receive(&judge)?;
    let give_up = |why: String| channel::send(&judge, &Err::<&OsStr, _>(why), &[]);
    let scratch = match Scratch::create(is_sandboxed) {
        Ok(scratch) => scratch,
        Err(error) => return give_up(format!("cannot make a temporary folder: {error}")),
    };
    let guard = counts_processes.then(|| Arc::new(Guard::new(&scratch)));
    // For each thread that starts programs.
    let confine = |is_watched: bool| {
        guard
            .iter()
            .filter(|_| !is_watched)
            .try_for_each(Guard::watch_alone)?;
        if is_sandboxed {
            sandbox::restrict_this_thread()
        } else {
            Ok(())
        }
    };

    let supplier = Arc::new(Supplier::new(&scratch.work));
    let runner = Mutex::new(Runner {
        scratch: &scratch,
        supplier: &supplier,
        guard: guard.as_deref(),
        is_sandboxed,
        judge: judge.as_fd(),
        buffer: vec![0; 64 << 10],
        #[cfg(target_os = "linux")]
        footprint: None,
    });
    let answer = |mut request: Request, files: Vec<OwnedFd>, observer: Option<&Observer>| {
        // In a sandbox, a compiler's cache can be nowhere else.
        let names = ["TMPDIR"]
            .into_iter()
            .chain(is_sandboxed.then_some("XDG_CACHE_HOME"));
        request
            .command
            .env
            .extend(names.map(|name| (name.into(), scratch.work.clone().into())));
        supplier.begin(&request.data);
        if observer.is_none() {
            supplier.supply_all();
        }
        let run = || runner.lock().unwrap().run(&request, files).map_err(mishap);
        let (outcome, reads) = match observer {
            Some(observer) => observer.observe(request.command.args[0].as_ref(), run),
            None => (run(), Reads::unobserved()),
        };
        let reply: Reply = outcome.map(|outcome| Outcome { reads, ..outcome });
        channel::send(&judge, &reply, &[])?;
        if request.eager {
            channel::expect_soon(&judge, NEXT_REQUEST)
        } else {
            Ok(())
        }
    };
    std::thread::scope(|scope| {
        // The observer's filter cannot be lifted from this thread, so an older thread starts the unobserved programs.
        let ((hand_over, unobserved), (report, answered)) = (mpsc::channel(), mpsc::channel());
        scope.spawn(move || {
            let mut confined = None;
            unobserved.iter().try_for_each(|(request, files)| {
                report.send(match confined.get_or_insert_with(|| confine(false)) {
                    Ok(()) => answer(request, files, None),
                    Err(error) => Err(error.kind().into()),
                })
            })
        });
        let observer = filter.and_then(|filter| {
            Observer::start(
                filter,
                supplier.clone(),
                scratch.mirror_folder(),
                guard.as_ref(),
            )
        });
        if let Err(error) = confine(observer.is_some()) {
            return give_up(error.to_string());
        }
        channel::send(&judge, &Ok::<_, String>(scratch.root.as_os_str()), &[])?;
        loop {
            let (request, files): (Request, _) = channel::receive(&judge)?;
            if request.is_observed || observer.is_none() {
                answer(request, files, observer.as_deref())?;
            } else {
                hand_over.send((request, files)).map_err(io::Error::other)?;
                answered.recv().map_err(io::Error::other)??;
            }
        }
    })
}

fn mishap(error: io::Error) -> Mishap {
    // `exec` has many errors for a file that is no program, and any other step fails only for lack of something.
    let shortages = [
        libc::EAGAIN,
        libc::ENOMEM,
        libc::EMFILE,
        libc::ENFILE,
        libc::ENOSPC,
        libc::EDQUOT,
        libc::ENOSYS,
    ];
    let is_the_machines = error
        .raw_os_error()
        .is_none_or(|code| shortages.contains(&code));
    Mishap {
        is_no_program: !is_the_machines,
        message: error.to_string(),
    }
}

/// Outlives whatever ends the judge, so as to clean up after it.
fn detach() {
    // Blocked rather than ignored, because programs would inherit being ignored.
    let signals = [
        libc::SIGHUP,
        libc::SIGINT,
        libc::SIGQUIT,
        libc::SIGTERM,
        libc::SIGPIPE,
        libc::SIGXFSZ,
    ];
    spawn::block_signals(&signals);
    let _ = rustix::process::setsid();
    for signal in signals.into_iter().chain([libc::SIGCHLD]) {
        // SAFETY: the default action needs no handler.
        unsafe { libc::signal(signal, libc::SIG_DFL) };
    }
    // One byte is too little for a core file, and unlike zero it also stops Linux from piping one to a collector.
    spawn::set_soft_limit(rustix::process::Resource::Core, 1);
    // Memory is limited by what is used, so the shell's limit on what is reserved would only stop right programs.
    spawn::set_soft_limit(rustix::process::Resource::As, u64::MAX);
    tree::adopt_orphans();
}

/// Whatever started the judge may have left files open, and programs would get them.
fn close_inherited_files() {
    let open: Vec<_> = files::entries("/dev/fd")
        .filter_map(|path| files::name_of(&path).parse().ok())
        .collect();
    for descriptor in open
        .into_iter()
        .filter(|&descriptor| descriptor > libc::STDERR_FILENO)
    {
        // SAFETY: nothing in this process owns a descriptor yet, and it has no other thread.
        unsafe { libc::close(descriptor) };
    }
}
