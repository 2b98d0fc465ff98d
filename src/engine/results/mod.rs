//! The one cache of results. It serves `--cached`, `--failed`, `list`, derived limits and classes.

mod key;
mod page;
mod past;

pub use self::key::CaseKeys;
pub use self::page::{Page, Results, prune};
pub use self::past::{Judged, Past};
