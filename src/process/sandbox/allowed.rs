//! The system calls that a program in the sandbox may make. Any other is refused, even one that a
//! later kernel adds.

use std::collections::BTreeMap;
use std::io;

use libc::*;
use seccompiler::SeccompCmpArgLen::Dword;
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{BpfProgram, SeccompAction, SeccompCondition, SeccompFilter, SeccompRule};

use super::signalling;

/// Landlock rules on what these may reach.
#[rustfmt::skip]
const FILES: &[c_long] = &[
    SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_flock, SYS_lseek, SYS_read, SYS_readv,
    SYS_pread64, SYS_preadv, SYS_preadv2, SYS_write, SYS_writev, SYS_pwrite64, SYS_pwritev,
    SYS_pwritev2, SYS_splice, SYS_tee, SYS_copy_file_range, SYS_fsync, SYS_fdatasync, SYS_ftruncate,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_mknodat,
    SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_umask, SYS_sendfile, SYS_fadvise64,
    SYS_bind,
];
/// These reach only the program's own memory and processes, or what it has open.
#[rustfmt::skip]
const OWN: &[c_long] = &[
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore,
    SYS_membarrier, SYS_get_mempolicy, SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group,
    SYS_wait4, SYS_waitid, SYS_set_tid_address, SYS_set_robust_list, SYS_rseq, SYS_futex, SYS_prctl,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_setpgid, SYS_getsid, SYS_setsid,
    SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getgroups, SYS_getresuid, SYS_getresgid,
    SYS_getrusage, SYS_getpriority, SYS_times, SYS_sched_yield, SYS_sched_getaffinity,
    SYS_sched_getparam, SYS_sched_getscheduler, SYS_sched_get_priority_min,
    SYS_sched_get_priority_max, SYS_getcpu, SYS_uname, SYS_sysinfo, SYS_getrandom, SYS_pidfd_open,
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigpending,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall, SYS_clock_gettime,
    SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_getitimer,
    SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_getoverrun,
    SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime, SYS_pipe2,
    SYS_eventfd2, SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait,
    SYS_epoll_pwait2, SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_listen,
    SYS_accept, SYS_accept4, SYS_getsockname, SYS_getpeername, SYS_getsockopt,
    SYS_landlock_add_rule, SYS_landlock_restrict_self,
];
/// The guard rules on these, and on those that send a signal.
const GUARDED: &[c_long] = &[
    SYS_socket,
    SYS_connect,
    SYS_fchmod,
    SYS_fchmodat,
    SYS_utimensat,
    SYS_truncate,
];
/// These do nothing, and succeed. Mono aborts if it cannot set a priority, and copying a file lists
/// its attributes.
const PRETENDED: &[c_long] = &[
    SYS_sched_setscheduler,
    SYS_listxattr,
    SYS_llistxattr,
    SYS_flistxattr,
];
/// These fail with EOPNOTSUPP. `fallocate` could fill a disk between two looks at the scratch
/// folder, and Go's linker does without it only on that error.
const UNSUPPORTED: &[c_long] = &[SYS_fallocate];
/// Older forms of the above.
#[cfg(target_arch = "x86_64")]
#[rustfmt::skip]
const OLDER: &[c_long] = &[
    SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir, SYS_rmdir,
    SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_mknod, SYS_chmod, SYS_dup2,
    SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_eventfd, SYS_fork,
    SYS_vfork, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit, SYS_arch_prctl, SYS_time, SYS_alarm,
    SYS_pause,
];
#[cfg(not(target_arch = "x86_64"))]
const OLDER: &[c_long] = &[super::tmp_calls::RENAMEAT];

const NAMESPACES: c_int = CLONE_NEWUSER
    | CLONE_NEWNS
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_NEWIPC
    | CLONE_NEWUTS
    | CLONE_NEWCGROUP;
/// Leaves out the flags that go with a socket's type.
const SOCKET_TYPE: SeccompCmpOp = MaskedEq(0xf);
/// Each call is allowed when the argument with this index passes the test. `clone3` is not here, as
/// it hides its flags.
const WITH_ARGUMENT: &[(c_long, u8, SeccompCmpOp, u64)] = &[
    (SYS_clone, 0, MaskedEq(NAMESPACES as u64), 0),
    // Landlock does not keep these two from other processes. 0 is the caller.
    (SYS_prlimit64, 0, Eq, 0),
    (SYS_sched_setaffinity, 0, Eq, 0),
    // Python sets this option on every socket that it listens on.
    (SYS_setsockopt, 2, Eq, SO_REUSEADDR as u64),
    // A socket for datagrams could send to any address.
    (SYS_socketpair, 1, SOCKET_TYPE, SOCK_STREAM as u64),
    (SYS_socketpair, 1, SOCKET_TYPE, SOCK_SEQPACKET as u64),
];
/// The `ioctl` requests that are allowed. Others change a file's attributes, even through a
/// descriptor for reading.
const IOCTLS: [Ioctl; 8] = [
    TCGETS, TCGETS2, TIOCGWINSZ, TIOCGPGRP, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX,
];
/// The calls that open a file, each with the index of its flags. `openat2` hides its flags.
const OPENS: &[(c_long, u8)] = &[
    (SYS_openat, 2),
    #[cfg(target_arch = "x86_64")]
    (SYS_open, 1),
];
/// The flags of an `open` must pass one of these tests. `O_TRUNC` empties even a file that is not
/// opened for writing, and Landlock would allow that.
const OPEN_FLAGS: [(SeccompCmpOp, c_int); 3] = [
    (MaskedEq(O_TRUNC as u64), 0),
    (MaskedEq(O_ACCMODE as u64), O_WRONLY),
    (MaskedEq(O_ACCMODE as u64), O_RDWR),
];
/// The `libc` crate has no name for this command.
const F_SETOWN_EX: c_int = 15;
/// A lease on a library would make the other runs wait. A file's owner gets signals, and it could
/// be any process.
const REFUSED_FCNTLS: [c_int; 3] = [F_SETLEASE, F_SETOWN, F_SETOWN_EX];

/// By call, the rules of which its arguments must meet one. With no rule, any arguments match.
type CallRules = BTreeMap<c_long, Vec<SeccompRule>>;

/// Any other call fails with ENOSYS, which libraries take as a sign to do without.
pub fn refuse_the_rest() -> io::Result<()> {
    install_filters().map_err(io::Error::other)
}

/// The kernel asks every filter, and an error from one wins over the others' allowing.
fn install_filters() -> seccompiler::Result<()> {
    use SeccompAction::{Allow, Errno};

    install(with_any_arguments(PRETENDED), Errno(0), Allow)?;
    install(
        with_any_arguments(UNSUPPORTED),
        Errno(EOPNOTSUPP as u32),
        Allow,
    )?;
    install(known_calls()?, Allow, Errno(ENOSYS as u32))
}

fn known_calls() -> seccompiler::Result<CallRules> {
    let lists = [
        FILES,
        OWN,
        GUARDED,
        signalling::CALLS,
        PRETENDED,
        UNSUPPORTED,
        OLDER,
    ];
    let mut rules = with_any_arguments(&lists.concat());

    let mut tests = WITH_ARGUMENT.to_vec();
    for request in IOCTLS {
        tests.push((SYS_ioctl, 1, Eq, u64::from(request as u32)));
    }
    for &(call, index) in OPENS {
        for (test, flags) in OPEN_FLAGS {
            tests.push((call, index, test, flags as u64));
        }
    }
    for (call, index, test, value) in tests {
        let rule = SeccompRule::new(vec![SeccompCondition::new(index, Dword, test, value)?])?;
        rules.entry(call).or_default().push(rule);
    }
    rules.insert(SYS_fcntl, vec![fcntl_rule()?]);
    Ok(rules)
}

fn fcntl_rule() -> seccompiler::Result<SeccompRule> {
    let mut conditions = Vec::new();
    for command in REFUSED_FCNTLS {
        conditions.push(SeccompCondition::new(1, Dword, Ne, command as u64)?);
    }
    Ok(SeccompRule::new(conditions)?)
}

fn with_any_arguments(calls: &[c_long]) -> CallRules {
    calls.iter().map(|&call| (call, Vec::new())).collect()
}

fn install(
    rules: CallRules,
    if_listed: SeccompAction,
    otherwise: SeccompAction,
) -> seccompiler::Result<()> {
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(rules, otherwise, if_listed, architecture)?;
    seccompiler::apply_filter(&BpfProgram::try_from(filter)?)
}
