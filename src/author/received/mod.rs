//! Problems that the browser sends, through the extension Competitive Companion.

mod id;
mod message;
mod samples;
mod store;

pub use self::message::{Batch, Message};
pub use self::store::{Stored, store};
