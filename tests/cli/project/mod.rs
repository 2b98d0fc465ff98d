//! What every test works with: a throwaway project, the judge's output, and what the machine has.

#[macro_use]
mod needs;
mod folder;
mod launch;
mod output;
mod processes;
mod report;

pub use folder::{ADD_SH, Project, REPOSITORY};
pub use launch::JUDGE;
#[cfg(target_os = "linux")]
pub use needs::say_skipped;
pub use needs::{has, has_a_sandbox, is_available, succeeds};
pub use output::Output;
pub use processes::{signal, wait_until};
pub use report::Report;
