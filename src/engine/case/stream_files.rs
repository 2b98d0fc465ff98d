//! Notices a solution that reads `ride.in` and writes `ride.out`, as some contests ask.

use std::path::Path;

use crate::language::source;
use crate::model::{Hint, ID, IMAGE_FILE, Interface, Problem, SettingsTable};
use crate::process::Outcome;
use crate::support::files;

/// How the name of an input file ends, and that of the output file that goes with it.
const ENDINGS: [(&str, &str); 6] = [
    (".in", ".out"),
    (".inp", ".out"),
    (".IN", ".OUT"),
    (".INP", ".OUT"),
    ("input.txt", "output.txt"),
    ("in.txt", "out.txt"),
];

/// The files that a run seems to have used in place of standard input and output.
pub struct StreamFiles {
    input: Option<String>,
    output: Option<String>,
}

impl StreamFiles {
    pub fn of(outcome: &Outcome, source: &Path, problem: &Problem, work_folder: &Path) -> Self {
        let missing = outcome.reads.missing.as_ref().and_then(|it| it.to_str());
        let input = missing.filter(|name| !name.contains('/') && endings_of(name).is_some());
        let mut output = None;
        if outcome.stdout_bytes == 0 {
            output = only_new_file(work_folder, problem);
        }
        // A program that cannot open its input may never get as far as its output.
        if output.is_none()
            && let Some(input) = input
        {
            output = output_named_in(&source::read(source), input);
        }
        Self {
            input: input.map(str::to_owned),
            output,
        }
    }

    /// `None` when the settings lack nothing.
    pub fn hints(&self, problem: &Problem, set: &Interface) -> Option<Vec<Hint>> {
        let mut lacking = Vec::new();
        if set.input_file.is_none() {
            lacking.extend(self.input.iter().map(|name| ("input-file", name)));
        }
        if set.output_file.is_none() {
            lacking.extend(self.output.iter().map(|name| ("output-file", name)));
        }
        if lacking.is_empty() {
            return None;
        }
        let table = SettingsTable::Problem(problem.id.clone());
        let mut hints = vec![Hint::UsesFiles { table }];
        for (key, name) in lacking {
            hints.push(Hint::Setting {
                key: key.to_owned(),
                value: with_id(name, &problem.id),
            });
        }
        hints.push(Hint::SameForAllProblems);
        Some(hints)
    }
}

fn endings_of(input: &str) -> Option<(&'static str, &'static str)> {
    ENDINGS.into_iter().find(|(end, _)| input.ends_with(end))
}

/// A program may join the name from its parts, so only the ending is looked for.
fn output_named_in(code: &str, input: &str) -> Option<String> {
    let (input_ending, ending) = endings_of(input)?;
    let stem = input.strip_suffix(input_ending)?;
    if !code.contains(&format!("{ending}\"")) && !code.contains(&format!("{ending}'")) {
        return None;
    }
    Some(format!("{stem}{ending}"))
}

fn only_new_file(work_folder: &Path, problem: &Problem) -> Option<String> {
    let input_file = problem.rules.interface.input_file.as_ref();
    let mut names = Vec::new();
    for file in files::entries(work_folder).filter(|file| file.is_file()) {
        let name = files::name_of(&file);
        let is_data = problem.data_files.iter().any(|it| it.join(&name).exists());
        let is_the_input = input_file.is_some_and(|input| input.as_str() == name);
        if !is_data && !is_the_input && !name.starts_with('.') && name != IMAGE_FILE {
            names.push(name);
        }
    }
    let [only] = <[String; 1]>::try_from(names).ok()?;
    Some(only)
}

/// With `{id}` for the problem's own name, the setting suits other problems too.
fn with_id(name: &str, id: &str) -> String {
    let last_part = id.rsplit('/').next().unwrap_or(id);
    match name.split_once('.') {
        Some((stem, extension)) if stem == last_part => format!("{ID}.{extension}"),
        _ => name.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_output_is_named_as_the_input_is_if_the_code_agrees() {
        for (input, code, output) in [
            ("ride.in", "open('ride.out', 'w')", Some("ride.out")),
            ("ride.in", "freopen(name + \".out\")", Some("ride.out")),
            ("input.txt", "\"output.txt\"", Some("output.txt")),
            ("ride.in", "System.out.println(1)", None),
            ("names.txt", "'names.out'", None),
        ] {
            assert_eq!(output_named_in(code, input).as_deref(), output, "{code}");
        }
    }
}
