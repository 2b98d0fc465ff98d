//! Says so when the sandbox may be behind a failure.

use std::path::Path;

use crate::model::Hint;
use crate::process::Refusal;
use crate::support::{files, visible};

/// How the runtimes word a refused call, in lower case.
const COMPLAINTS: [&str; 5] = [
    "permission denied",
    "permissiondenied",
    "accessdenied",
    "operation not permitted",
    "function not implemented",
];

/// Runtimes try to use files here, and in the home's hidden folders, and do without them.
const OPTIONAL_PLACES: [&str; 5] = ["/etc", "/var", "/run", "/usr", "/opt"];

const UNKNOWN_REFUSAL: &str = "the sandbox may have refused that: a program there reads only its \
                               own files, and writes only in its working folder";

/// `printed` is what the program printed, if it ran in the sandbox. Outside the sandbox, it may
/// still have been refused a process.
pub fn hint(refusals: &[Refusal], printed: Option<&[u8]>, root: &Path) -> Option<Hint> {
    let printed = String::from_utf8_lossy(printed.unwrap_or_default()).to_lowercase();
    for refusal in refusals {
        if explains_a_failure(refusal, &printed, root) {
            return Some(describe(refusal, root));
        }
    }
    if !COMPLAINTS.iter().any(|words| printed.contains(words)) {
        return None;
    }
    if refusals.contains(&Refusal::Network) {
        return Some(describe(&Refusal::Network, root));
    }
    Some(Hint::Text(UNKNOWN_REFUSAL.to_owned()))
}

/// Whether the refusal is worth naming even if the program did not complain.
fn explains_a_failure(refusal: &Refusal, printed: &str, root: &Path) -> bool {
    match refusal {
        Refusal::Read(file) | Refusal::Write(file) => {
            !is_optional(file, root) || printed.contains(&file.to_string_lossy().to_lowercase())
        }
        // Java asks for a socket only to see whether it can have one.
        Refusal::Network => false,
        Refusal::Process { .. } | Refusal::Attributes | Refusal::Temporary => true,
    }
}

fn is_optional(file: &Path, root: &Path) -> bool {
    if file.starts_with(root) {
        return false;
    }
    is_hidden_in_home(file) || OPTIONAL_PLACES.iter().any(|place| file.starts_with(place))
}

fn is_hidden_in_home(file: &Path) -> bool {
    let Some(home) = std::env::home_dir() else {
        return false;
    };
    file.strip_prefix(home)
        .is_ok_and(|relative| relative.as_os_str().as_encoded_bytes().starts_with(b"."))
}

fn describe(refusal: &Refusal, root: &Path) -> Hint {
    let words = match refusal {
        Refusal::Process { limit } => {
            let start = "it was refused a process or a thread, as it had reached the";
            return Hint::for_each(
                format!("{start} `process-limit` of {limit}"),
                format!("{start} limit of {limit}"),
            );
        }
        Refusal::Read(file) => {
            return Hint::with_remedy(
                &format!(
                    "the sandbox kept it from reading {}",
                    short_name(file, root)
                ),
                "`sandbox-read` lists what else programs may read",
            );
        }
        Refusal::Write(file) => format!(
            "the sandbox kept it from writing {}, which is outside its working folder",
            short_name(file, root)
        ),
        Refusal::Attributes => String::from(
            "it tried to change a file outside its working folder, \
             which the sandbox does not allow",
        ),
        Refusal::Temporary => String::from(
            "the sandbox kept it from entering a folder, or starting a program, in /tmp; \
             `TMPDIR` allows both",
        ),
        Refusal::Network => {
            String::from("the sandbox refused it a socket, as programs there have no network")
        }
    };
    Hint::Text(words)
}

fn short_name(file: &Path, root: &Path) -> String {
    visible::brief(files::shown(file, root), 200)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(path: &str) -> Refusal {
        Refusal::Read(path.into())
    }

    fn hint_for(refusals: &[Refusal], printed: &str) -> Option<String> {
        hint(refusals, Some(printed.as_bytes()), Path::new("/course")).map(String::from)
    }

    #[test]
    fn the_first_refusal_that_matters_is_named() {
        for (refusals, printed, words) in [
            (
                vec![read("/etc/x"), read("/course/1.out")],
                "",
                "reading 1.out;",
            ),
            (
                vec![read("/etc/X")],
                "cannot open /etc/X",
                "reading /etc/X;",
            ),
            (
                vec![Refusal::Process { limit: 4 }],
                "",
                "`process-limit` of 4",
            ),
            (vec![Refusal::Network], "Permission denied", "no network"),
            (vec![], "Operation not permitted", "may have refused"),
        ] {
            let hint = hint_for(&refusals, printed).unwrap();
            assert!(hint.contains(words), "{hint}");
        }
    }

    #[test]
    fn what_runtimes_do_without_gives_no_hint() {
        assert_eq!(hint_for(&[read("/etc/x"), Refusal::Network], "oops"), None);
    }
}
