//! Says so when the sandbox may be behind a failure.

use std::path::Path;

use crate::process::Refusal;
use crate::support::{files, visible};

/// How the runtimes word a refused call.
const COMPLAINTS: [&str; 5] =
    ["permission denied", "permissiondenied", "accessdenied", "operation not permitted", "function not implemented"];

/// `said` is what a program in the sandbox printed. A `refusal` of a process may also come from outside one.
pub fn hint(refusal: Option<&Refusal>, said: Option<&[u8]>, root: &Path) -> Option<String> {
    let said = String::from_utf8_lossy(said.unwrap_or_default()).to_lowercase();
    let has_complained = COMPLAINTS.iter().any(|complaint| said.contains(complaint));
    Some(match refusal {
        Some(Refusal::Process { limit }) => {
            format!("it was refused a process or a thread, as it had reached the `process-limit` of {limit}")
        }
        // Java asks for a socket only to see whether it can have one.
        Some(Refusal::Network) if !has_complained => return None,
        Some(Refusal::Network) => "the sandbox refused it a socket, as programs there have no network".into(),
        Some(Refusal::Attributes) => {
            "it tried to change a file outside its working folder, which the sandbox does not allow".into()
        }
        Some(Refusal::Read(file)) => {
            let name = visible::brief(files::shown(file, root), 200);
            format!("the sandbox kept it from reading {name}; `sandbox-read` lists what else programs may read")
        }
        None if has_complained => {
            "the sandbox may have refused that: a program there reads only its own files, and writes only in its \
             working folder"
                .into()
        }
        None => return None,
    })
}
