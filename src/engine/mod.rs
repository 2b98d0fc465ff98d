//! Plans the work, shares it among workers and gathers the results. It prints nothing.

mod case;
mod class;
mod judging;
mod options;
mod prepare;
mod queue;
mod results;
mod scheduler;
mod session;
mod tools;

pub use self::case::case_run::Output;
pub use self::case::input::as_file as copy_input;
pub use self::case::product::Produced;
pub use self::case::worker::Worker;
pub use self::class::Graded;
pub use self::judging::event::{Event, Planned};
pub use self::judging::score::full_marks;
pub use self::options::{Reuse, RunOptions, ShardChoice};
pub use self::prepare::Prepared;
pub use self::results::{Page, Past, Results};
pub use self::session::{CompileError, Session};
pub use self::tools::recipe_draws::RecipeDraws;
pub use self::tools::validators::Validators;
pub use self::tools::{bench, generate, stress};
