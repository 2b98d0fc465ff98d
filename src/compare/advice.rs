//! Tells the user how to choose a checker that would accept an output.

pub fn checker_advice(observation: &str, checker: &str) -> String {
    format!(
        "{observation}; if the problem allows that, \
         pass `--checker {checker}` or set `checker` in judge.toml"
    )
}
