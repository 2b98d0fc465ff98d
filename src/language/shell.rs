//! Shell scripts, whose first line may ask for Bash.

use std::path::Path;

use super::family::{Family, Syntax};
use crate::support::files;

pub const FAMILY: Family = Family {
    name: "shell",
    syntax: &Shell,
    ..Family::PLAIN
};

struct Shell;

impl Syntax for Shell {
    fn real_extension(&self, script: &Path) -> Option<&'static str> {
        let (start, _) = files::read_start(script, 64).ok()?;
        let start = String::from_utf8_lossy(&start);
        let first_line = start.lines().next()?;
        if first_line.starts_with("#!") && first_line.contains("bash") {
            return Some("bash");
        }
        None
    }

    fn runs_another(&self, code: &str, neighbours: &[&Path]) -> bool {
        let mut names = neighbours.iter().map(|file| files::name_of(file));
        let mut commands = code.split(['\n', '|', ';']).map(str::trim_start);
        let compares = commands.any(|own| own.trim_start_matches("if ").starts_with("diff "));
        compares || names.any(|name| code.contains(&name))
    }
}
