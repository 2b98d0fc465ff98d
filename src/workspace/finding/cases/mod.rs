//! Pairs files into cases.

pub mod by_setting;
mod case;
mod naming;
mod pairs;
mod places;
mod roles;

pub use self::case::{FoundCase, Pairing, arrange, files_of};
pub use self::naming::{JUTGE_NAMING, KATTIS_NAMING, WORKSPACE_NAMING, naming_like};
pub use self::pairs::{CaseSite, pairs};
pub use self::places::{add_unreadable, below, beside, is_test_folder, test_folder_of};
pub use self::roles::{
    EXPECTED_EXTENSIONS, INPUT_EXTENSIONS, Role, is_case_file, may_be_a_case, role_in,
};
