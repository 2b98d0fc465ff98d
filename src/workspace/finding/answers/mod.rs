//! A list of answers, with a line such as `1. 233168` for each problem.

mod edit;
mod line;
mod list;
mod search;
mod table;

pub use self::edit::{check_answer, with_answers};
pub use self::list::AnswerList;
pub use self::search::{
    FILE_NAMES, best_list, in_own_file, in_own_files, is_named_as_a_list, lacks_numbers, list_among,
};
