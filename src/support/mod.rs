//! Small tools that know nothing of judging.

pub mod cancel;
pub mod clean;
pub mod debug_log;
pub mod digest;
pub mod files;
pub mod links;
pub mod memo;
pub mod partial;
pub mod space;
pub mod units;
pub mod untar;
pub mod unzip;
pub mod visible;
pub mod words;
