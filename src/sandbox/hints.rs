//! Says so when the sandbox may be behind a failure.

use std::path::Path;

use crate::process::Refusal;
use crate::support::{files, visible};

/// How the runtimes word a refused call.
const COMPLAINTS: [&str; 5] = [
    "permission denied",
    "permissiondenied",
    "accessdenied",
    "operation not permitted",
    "function not implemented",
];

/// Runtimes try to use files here, and in the home's hidden folders, and do without them.
const OPTIONAL_PLACES: [&str; 5] = ["/etc", "/var", "/run", "/usr", "/opt"];

/// `said` is what a program in the sandbox printed. A refusal of a process may also come from outside one.
pub fn hint(refusals: &[Refusal], said: Option<&[u8]>, root: &Path) -> Option<String> {
    let said = String::from_utf8_lossy(said.unwrap_or_default()).to_lowercase();
    let has_complained = COMPLAINTS.iter().any(|complaint| said.contains(complaint));
    let is_named = |file: &Path| said.contains(&file.to_string_lossy().to_lowercase());
    let is_telling = |refusal: &&Refusal| match refusal {
        Refusal::Read(file) | Refusal::Write(file) => !is_optional(file, root) || is_named(file),
        // Java asks for a socket only to see whether it can have one.
        Refusal::Network => false,
        _ => true,
    };
    let telling = refusals.iter().find(is_telling);
    let name = |file: &Path| visible::brief(files::shown(file, root), 200);
    Some(match telling {
        Some(Refusal::Process { limit }) => {
            format!("it was refused a process or a thread, as it had reached the `process-limit` of {limit}")
        }
        Some(Refusal::Read(file)) => {
            format!("the sandbox kept it from reading {}; `sandbox-read` lists what else programs may read", name(file))
        }
        Some(Refusal::Write(file)) => {
            format!("the sandbox kept it from writing {}, which is outside its working folder", name(file))
        }
        Some(Refusal::Attributes) => {
            "it tried to change a file outside its working folder, which the sandbox does not allow".into()
        }
        Some(Refusal::Temporary) => {
            "the sandbox kept it from entering a folder, or starting a program, in /tmp; `TMPDIR` allows both".into()
        }
        _ if !has_complained => return None,
        _ if refusals.contains(&Refusal::Network) => {
            "the sandbox refused it a socket, as programs there have no network".into()
        }
        _ => "the sandbox may have refused that: a program there reads only its own files, and writes only in its \
              working folder"
            .into(),
    })
}

fn is_optional(file: &Path, root: &Path) -> bool {
    let in_home =
        std::env::home_dir().and_then(|home| Some(file.strip_prefix(home).ok()?.to_owned()));
    let is_hidden = in_home.is_some_and(|way| way.as_os_str().as_encoded_bytes().starts_with(b"."));
    !file.starts_with(root)
        && (is_hidden || OPTIONAL_PLACES.iter().any(|place| file.starts_with(place)))
}
