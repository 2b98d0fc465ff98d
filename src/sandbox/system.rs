//! The system's own files, which every program in the sandbox may read.

use std::path::PathBuf;

use crate::support::files;

pub const PLACES: &[&str] = &[
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/sys",
    "/nix/store",
    "/var/lib/ghc",
    "/var/lib/gems",
    "/dev/zero",
    "/dev/random",
    "/dev/urandom",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/etc/passwd",
    "/etc/ssl/openssl.cnf",
    "/etc/pki/tls/openssl.cnf",
];

/// How the names in `/etc` that runtimes need begin. The rest may hold keys and tokens.
const PREFIXES_IN_ETC: &[&str] = &[
    "ld.so.cache",
    "localtime",
    "crypto-policies",
    "fonts",
    "java",
    "mime.types",
    "mono",
    "pypy",
    "python",
    "ruby",
];

/// [`PLACES`], and the settings of the runtimes that this machine has.
pub fn places_and_settings() -> Vec<PathBuf> {
    let mut places: Vec<_> = PLACES.iter().map(PathBuf::from).collect();
    for path in files::entries("/etc") {
        let name = files::name_of(&path);
        if PREFIXES_IN_ETC
            .iter()
            .any(|prefix| name.starts_with(prefix))
        {
            places.push(path);
        }
    }
    places
}
