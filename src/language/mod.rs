//! What is particular to each language.
//!
//! To add a language, add a table to `languages.toml`. Most need no more. For what a table cannot
//! say, add a `Family` to the list in `families.rs`, and name it in the table's `family` key. A
//! family with code of its own gets a file here, as `go.rs` does.

mod c;
mod compilers;
mod entry_calls;
mod families;
mod family;
pub mod gcc;
mod go;
mod java;
mod javascript;
pub mod placeholders;
mod python;
pub mod rust;
mod shell;
pub mod source;
mod table;
pub mod trace;
mod variant;

pub use self::c::{clang, own_stack};
pub use self::compilers::Compilers;
pub use self::entry_calls::{EntryRule, NoEntry};
pub use self::family::{Flaw, SourceCopy, Staged};
pub use self::python::PYTHON_2;
pub use self::table::Languages;
pub use self::variant::Variant;
