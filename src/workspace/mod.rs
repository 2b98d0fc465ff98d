//! Turns whatever is on disk into the same model.
//!
//! Each folder imports only those before it: `settings`, `finding`, `assembly`, `loaded`, `select`,
//! `class`.

mod assembly;
pub mod class;
mod finding;
mod loaded;
mod select;
pub mod settings;

pub use self::assembly::RUN_PYTHON;
pub use self::finding::cases::{EXPECTED_EXTENSIONS, INPUT_EXTENSIONS, is_case_file};
pub use self::finding::programs::{Rank, starts_with_a_call};
pub use self::finding::root::root_around;
pub use self::finding::{Layout, RESERVED_IDS, answers, jutge_id};
pub use self::loaded::{Workspace, starter};
pub use self::select::{Request, Selection, Subject, Task, matching_cases};
pub use self::settings::{CaseRecipe, Options, Pattern, numbers};
