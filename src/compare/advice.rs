//! Tells the user how to choose a checker that would accept an output.

use crate::model::Hint;

/// `checker` may have options after its name. `slip` says how the output differs.
pub fn checker_advice(checker: &str, slip: &str) -> Hint {
    let name = checker.split(',').next().unwrap_or(checker);
    let advice = format!(
        "`{name}` would accept this: {slip}; if the problem allows that, \
         pass `--checker {checker}` or set `checker` in judge.toml"
    );
    Hint::for_each(advice, format!("your output is nearly right: {slip}"))
}
