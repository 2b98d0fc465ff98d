//! Pairs files into cases.

mod by_extension;
mod by_name;
mod case;
mod naming;
mod places;
mod template;

pub use self::by_extension::{CaseSite, EXPECTED_EXTENSIONS, INPUT_EXTENSIONS, is_case_file};
pub use self::case::{FoundCase, arrange, files_of};
pub use self::naming::{JUTGE_NAMING, KATTIS_NAMING, WORKSPACE_NAMING, naming_like};
pub use self::places::{below, beside, is_test_folder, otherwise_below, otherwise_beside};
