//! A list of answers, with a line such as `1. 233168` for each problem.

mod edit;
mod line;
mod list;

pub use self::edit::{check_answer, with_answers};
pub use self::list::{AnswerList, FILE_NAMES, list_among};
