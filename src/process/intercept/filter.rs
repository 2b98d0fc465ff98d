//! Compiles a list of system calls into the classic BPF program that pauses them.

use std::mem::offset_of;

use libc::{c_long, seccomp_data, sock_filter};

/// The kernel's `AUDIT_ARCH` number. Another architecture numbers its calls differently.
pub const NATIVE_ARCHITECTURE: u32 = if cfg!(target_arch = "x86_64") {
    0xc000_003e
} else {
    0xc000_00b7
};

const ALLOW: sock_filter = give(libc::SECCOMP_RET_ALLOW);
const PAUSE: sock_filter = give(libc::SECCOMP_RET_USER_NOTIF);
const REFUSE: sock_filter = give(libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32);

/// Which of the calls with one number are paused. Each `usize` is the index of an argument.
#[derive(Clone, Copy)]
pub enum Pause {
    Always,
    UnlessFlag(usize, i32),
    IfEqual(usize, i32),
}

/// Where a number comes twice, its first entry holds. Every call of another architecture is paused.
pub fn compile(calls: impl Iterator<Item = (c_long, Pause)>) -> Vec<sock_filter> {
    let mut steps = vec![
        load(offset_of!(seccomp_data, arch)),
        skip_if_equal(NATIVE_ARCHITECTURE, 1),
        PAUSE,
        load(offset_of!(seccomp_data, nr)),
    ];
    for (number, pause) in calls {
        let decision = decision(pause);
        steps.push(skip_unless_equal(number as u32, decision.len() as u8));
        steps.extend(decision);
    }
    // An `io_uring` would make calls unseen. Runtimes manage without one, as on older kernels.
    steps.push(skip_unless_equal(libc::SYS_io_uring_setup as u32, 1));
    steps.push(REFUSE);
    steps.push(ALLOW);
    steps
}

/// The steps for a call whose number has matched.
fn decision(pause: Pause) -> Vec<sock_filter> {
    match pause {
        Pause::Always => vec![PAUSE],
        Pause::UnlessFlag(index, flag) => {
            vec![
                load_argument(index),
                skip_unless_set(flag as u32, 1),
                ALLOW,
                PAUSE,
            ]
        }
        Pause::IfEqual(index, value) => {
            vec![
                load_argument(index),
                skip_unless_equal(value as u32, 1),
                PAUSE,
                ALLOW,
            ]
        }
    }
}

fn load_argument(index: usize) -> sock_filter {
    load(offset_of!(seccomp_data, args) + index * size_of::<u64>())
}

fn load(offset: usize) -> sock_filter {
    step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset as u32)
}

fn skip_if_equal(value: u32, count: u8) -> sock_filter {
    sock_filter {
        jt: count,
        ..step(libc::BPF_JMP | libc::BPF_JEQ, value)
    }
}

fn skip_unless_equal(value: u32, count: u8) -> sock_filter {
    sock_filter {
        jf: count,
        ..step(libc::BPF_JMP | libc::BPF_JEQ, value)
    }
}

fn skip_unless_set(flag: u32, count: u8) -> sock_filter {
    sock_filter {
        jf: count,
        ..step(libc::BPF_JMP | libc::BPF_JSET, flag)
    }
}

const fn give(action: u32) -> sock_filter {
    step(libc::BPF_RET, action)
}

/// `jt` and `jf` say how many steps a jump skips when its test is true, and when it is false.
const fn step(code: u32, operand: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k: operand,
    }
}
