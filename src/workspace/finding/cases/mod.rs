//! Pairs files into cases.

mod by_extension;
pub mod by_setting;
mod case;
mod naming;
mod pairs;
mod places;
mod roles;

pub use self::by_extension::{CaseSite, EXPECTED_EXTENSIONS, INPUT_EXTENSIONS, is_case_file};
pub use self::case::{FoundCase, arrange, files_of};
pub use self::naming::{JUTGE_NAMING, KATTIS_NAMING, WORKSPACE_NAMING, naming_like};
pub use self::places::{
    as_set_below, as_set_beside, below, beside, by_words, is_test_folder, name_base,
};
pub use self::roles::{Role, role_in};
