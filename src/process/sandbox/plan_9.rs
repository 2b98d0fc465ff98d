//! Tells which files lie on a 9p mount. WSL mounts Windows drives in that way.
//!
//! `statfs` cannot tell, since it may give the type of the disk behind the mount.

use std::fs;
use std::os::fd::OwnedFd;
use std::sync::LazyLock;

use rustix::fs::{Dev, fstat, makedev};

static DEVICES: LazyLock<Vec<Dev>> = LazyLock::new(|| {
    let mounts = fs::read("/proc/self/mountinfo").unwrap_or_default();
    let mounts = String::from_utf8_lossy(&mounts);
    mounts.lines().filter_map(device_if_9p).collect()
});

pub fn holds(file: &OwnedFd) -> bool {
    !DEVICES.is_empty() && fstat(file).is_ok_and(|about| DEVICES.contains(&about.st_dev))
}

/// `mount` is a line of `mountinfo`, in which a path has no plain spaces.
fn device_if_9p(mount: &str) -> Option<Dev> {
    let (place, _) = mount.split_once(" - 9p ")?;
    let (major, minor) = place.split(' ').nth(2)?.split_once(':')?;
    Some(makedev(major.parse().ok()?, minor.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_type_of_a_mount_counts() {
        let drive = "91 70 0:57 / /mnt/c rw,noatime shared:5 - 9p drvfs rw,aname=drvfs";
        assert_eq!(device_if_9p(drive), Some(makedev(0, 57)));
        assert_eq!(device_if_9p("70 1 8:32 / /9p rw - ext4 9p rw"), None);
    }
}
