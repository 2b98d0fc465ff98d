//! Decides which source files make up which programs.

mod calls;
pub mod cargo;
mod declared;
mod download;
mod drivers;
mod folder;
mod found;
mod link;
pub mod loose;

pub use self::calls::{calls_into, is_doctest, starts_with_a_call};
pub use self::declared::{among, named, nested};
pub use self::download::JutgeDownload;
pub use self::drivers::{is_driver, with_driver};
pub use self::found::{FoundSolution, MissingLanguage, NO_MAIN, unknown_language};
