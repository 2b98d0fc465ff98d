//! Why a system cannot confine programs, and what its user can do about that.

use std::{fs, io};

pub enum Obstacle {
    OldKernel,
    /// The kernel was built without Landlock, or a container hides it.
    NoLandlock,
    LandlockIsOff,
    /// A process can have only one interceptor.
    AlreadyIntercepted,
    CannotIntercept(io::Error),
}

impl Obstacle {
    /// `error` is what starting an interceptor gave.
    pub fn to_intercepting(error: io::Error) -> Self {
        match error.raw_os_error() {
            Some(libc::EBUSY) => Self::AlreadyIntercepted,
            Some(libc::EINVAL) => Self::OldKernel,
            _ => Self::CannotIntercept(error),
        }
    }

    /// `release` is the kernel's, as `uname -r` prints it.
    fn message(&self, release: &str) -> String {
        let cure = if release.to_lowercase().contains("microsoft") {
            self.cure_in_wsl(release)
        } else {
            self.cure()
        };
        format!("{}; {cure}", self.cause(release))
    }

    fn cause(&self, release: &str) -> String {
        match self {
            Self::OldKernel => format!("it needs what Linux 5.19 has, and this is Linux {release}"),
            Self::NoLandlock => "this kernel or container has no Landlock".into(),
            Self::LandlockIsOff => "this kernel's Landlock is turned off".into(),
            Self::AlreadyIntercepted => {
                "another program already intercepts the judge's system calls".into()
            }
            Self::CannotIntercept(error) => {
                format!("this kernel or container lets no system call be intercepted ({error})")
            }
        }
    }

    fn cure(&self) -> &'static str {
        match self {
            Self::OldKernel => {
                "install a newer kernel, such as `linux-generic-hwe-22.04` on Ubuntu 22.04"
            }
            Self::LandlockIsOff => {
                "add `landlock` to the list in the kernel's `lsm=` argument, and restart"
            }
            Self::AlreadyIntercepted => "start the judge outside that container or tool",
            Self::NoLandlock | Self::CannotIntercept(_) => {
                "use your distribution's own kernel, with no container or with Docker's defaults"
            }
        }
    }

    fn cure_in_wsl(&self, release: &str) -> &'static str {
        match self {
            // WSL 2 spells the name in lower case.
            _ if release.ends_with("-Microsoft") => {
                "this is WSL 1, so run `wsl --set-version DISTRIBUTION 2` in Windows"
            }
            Self::AlreadyIntercepted => {
                "WSL does that with `networkingMode=mirrored`, so remove that line from \
                 `.wslconfig` in your Windows home, and run `wsl --shutdown`"
            }
            _ => {
                "run `wsl --update` and `wsl --shutdown` in Windows, \
                 with no kernel of your own in `.wslconfig`"
            }
        }
    }
}

impl From<Obstacle> for io::Error {
    fn from(obstacle: Obstacle) -> Self {
        let release = fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
        Self::other(obstacle.message(release.trim()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refused_with(code: i32) -> Obstacle {
        Obstacle::to_intercepting(io::Error::from_raw_os_error(code))
    }

    #[test]
    fn the_cure_fits_the_cause_and_the_system() {
        let ubuntu = "5.15.0-91-generic";
        let wsl_1 = "4.4.0-19041-Microsoft";
        let wsl_2 = "5.15.167.4-microsoft-standard-WSL2";
        for (obstacle, release, words) in [
            (
                refused_with(libc::EINVAL),
                ubuntu,
                "5.15.0-91-generic; install",
            ),
            (refused_with(libc::EINVAL), wsl_2, "`wsl --update`"),
            (refused_with(libc::EINVAL), wsl_1, "`wsl --set-version"),
            (refused_with(libc::EBUSY), ubuntu, "outside that container"),
            (refused_with(libc::EBUSY), wsl_2, "networkingMode=mirrored"),
            (refused_with(libc::EPERM), ubuntu, "Docker's defaults"),
            (Obstacle::LandlockIsOff, ubuntu, "`lsm=`"),
            (
                Obstacle::NoLandlock,
                wsl_2,
                "no Landlock; run `wsl --update`",
            ),
        ] {
            let message = obstacle.message(release);
            assert!(message.contains(words), "{message}");
        }
    }
}
