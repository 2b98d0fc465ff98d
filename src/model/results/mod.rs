//! What judging found. These types are the JSON report, field for field.

mod case_result;
mod cause;
mod hint;
pub(super) mod kibibytes;
mod marks;
mod message;
pub(super) mod millis;
pub mod points;
mod run;
mod solution_result;

pub use case_result::CaseResult;
pub use cause::{Cause, CheckerFault, CheckerRole, FileFault, Limit};
pub use hint::{Hint, LabelledAnswer, SettingsTable};
pub use marks::{Mark, SourceFile, StudentResult};
pub use run::{ProblemResult, Run, SCHEMA, Shard};
pub use solution_result::{GroupResult, SolutionResult, Standing};
