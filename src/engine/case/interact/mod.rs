//! Joins a solution and an interactor through the judge, which records what they say.
//!
//! The side that failed first gets the blame. To tell which, the interactor learns a moment late
//! that the solution's output has ended. If it rejects before it knows, the answer was wrong,
//! whatever the solution did afterwards.

mod attempt;
mod conversation;
mod transcript;

pub use attempt::judge;
