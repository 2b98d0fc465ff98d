//! Has the kernel pause every call that looks up a path, and tell a listener of it.

use std::io;
use std::mem::offset_of;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};

use libc::{c_long, seccomp_data, sock_filter};

use crate::process::checked;

/// The kernel's `AUDIT_ARCH` number. A program for another architecture numbers its calls differently.
pub const NATIVE: u32 = if cfg!(target_arch = "x86_64") { 0xc000_003e } else { 0xc000_00b7 };
/// `SECCOMP_USER_NOTIF_FD_SYNC_WAKE_UP`: the program and the listener hand one core back and forth.
const SYNC_WAKE_UP: u64 = 1;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Open,
    /// To open a file whose old content cannot be read.
    Write,
    LookUp,
    Execute,
}

pub struct Call {
    pub number: c_long,
    purpose: Purpose,
    /// 0, or 1 when the first argument is the folder that the path starts from.
    pub path_argument: usize,
    /// An argument, and the flag in it with which the call reads no path.
    unless: Option<(usize, i32)>,
}

const fn call(number: c_long, purpose: Purpose, path_argument: usize, unless: Option<(usize, i32)>) -> Call {
    Call { number, purpose, path_argument, unless }
}

impl Call {
    pub fn purpose_with(&self, arguments: &[u64; 6]) -> Purpose {
        #[cfg(target_arch = "x86_64")]
        let has_flags = [libc::SYS_openat, libc::SYS_open].contains(&self.number);
        #[cfg(not(target_arch = "x86_64"))]
        let has_flags = self.number == libc::SYS_openat;
        let writes = has_flags
            && arguments[self.path_argument + 1] & (libc::O_WRONLY | libc::O_TRUNC | libc::O_EXCL) as u64 != 0;
        if writes { Purpose::Write } else { self.purpose }
    }
}

pub const CALLS: &[Call] = &[
    call(libc::SYS_openat, Purpose::Open, 1, None),
    call(libc::SYS_openat2, Purpose::Open, 1, None),
    call(libc::SYS_linkat, Purpose::Open, 1, None),
    call(libc::SYS_newfstatat, Purpose::LookUp, 1, Some((3, libc::AT_EMPTY_PATH))),
    call(libc::SYS_statx, Purpose::LookUp, 1, Some((2, libc::AT_EMPTY_PATH))),
    call(libc::SYS_faccessat, Purpose::LookUp, 1, None),
    call(libc::SYS_faccessat2, Purpose::LookUp, 1, None),
    call(libc::SYS_readlinkat, Purpose::LookUp, 1, None),
    call(libc::SYS_chdir, Purpose::LookUp, 0, None),
    call(libc::SYS_execve, Purpose::Execute, 0, None),
    call(libc::SYS_execveat, Purpose::Execute, 1, Some((4, libc::AT_EMPTY_PATH))),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_open, Purpose::Open, 0, None),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_link, Purpose::Open, 0, None),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_stat, Purpose::LookUp, 0, None),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_lstat, Purpose::LookUp, 0, None),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_access, Purpose::LookUp, 0, None),
    #[cfg(target_arch = "x86_64")]
    call(libc::SYS_readlink, Purpose::LookUp, 0, None),
];

pub struct Listener(OwnedFd);

impl Listener {
    /// Filters this thread, and all that it starts from now on. Needs Linux 5.19, and no other listener above.
    pub fn install() -> io::Result<Self> {
        let mut filter = filter();
        let program = libc::sock_fprog { len: filter.len() as u16, filter: filter.as_mut_ptr() };
        // Without `SPEC_ALLOW`, some kernels slow down a filtered program's arithmetic.
        let flags = libc::SECCOMP_FILTER_FLAG_NEW_LISTENER
            | libc::SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV
            | libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        rustix::thread::set_no_new_privs(true)?;
        // SAFETY: `program` outlives the call, whose result is a new descriptor. A refusal of the flag is harmless.
        unsafe {
            let listener = checked(libc::syscall(libc::SYS_seccomp, libc::SECCOMP_SET_MODE_FILTER, flags, &program))?;
            libc::ioctl(listener as RawFd, libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS, SYNC_WAKE_UP);
            Ok(Self(OwnedFd::from_raw_fd(listener as RawFd)))
        }
    }

    /// Waits for a paused call. It fails when a signal has ended that call's wait first.
    pub fn next(&self) -> io::Result<libc::seccomp_notif> {
        // SAFETY: the kernel wants this structure zeroed, and fills it.
        unsafe {
            let mut paused: libc::seccomp_notif = std::mem::zeroed();
            checked(libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_RECV, &mut paused)).map(|_| paused)
        }
    }

    pub fn resume(&self, paused: &libc::seccomp_notif) {
        let flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
        let mut reply = libc::seccomp_notif_resp { id: paused.id, val: 0, error: 0, flags };
        // SAFETY: `reply` outlives the call, which fails only if the program has been killed.
        unsafe { libc::ioctl(self.0.as_raw_fd(), libc::SECCOMP_IOCTL_NOTIF_SEND, &mut reply) };
    }
}

/// A classic BPF program. A jump's two numbers say how many steps it skips when its test holds, and when not.
fn filter() -> Vec<sock_filter> {
    let step = |code: u32, k: u32, jt: u8, jf: u8| sock_filter { code: code as u16, jt, jf, k };
    let load = |offset: usize| step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset as u32, 0, 0);
    let jump = |test: u32, value: u32, holds: u8, fails: u8| step(libc::BPF_JMP | test, value, holds, fails);
    let answer = |action: u32| step(libc::BPF_RET, action, 0, 0);
    let (allow, pause) = (answer(libc::SECCOMP_RET_ALLOW), answer(libc::SECCOMP_RET_USER_NOTIF));

    let mut steps = vec![load(offset_of!(seccomp_data, arch)), jump(libc::BPF_JEQ, NATIVE, 1, 0), pause];
    steps.push(load(offset_of!(seccomp_data, nr)));
    for call in CALLS {
        let body = call.unless.map_or(vec![pause], |(argument, flag)| {
            let flags = load(offset_of!(seccomp_data, args) + argument * size_of::<u64>());
            vec![flags, jump(libc::BPF_JSET, flag as u32, 0, 1), allow, pause]
        });
        steps.push(jump(libc::BPF_JEQ, call.number as u32, 0, body.len() as u8));
        steps.extend(body);
    }
    // An `io_uring` would open files unseen. Runtimes manage without one, as they must on older kernels.
    let refuse = answer(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32);
    steps.extend([jump(libc::BPF_JEQ, libc::SYS_io_uring_setup as u32, 0, 1), refuse, allow]);
    steps
}
