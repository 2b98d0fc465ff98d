//! Turns a compiler's output into a CE.

use std::fs::File;
use std::path::Path;

use super::{Failure, LINKER_SPACE};
use crate::inputs::Disk;
use crate::language::source;
use crate::model::{Detail, Excerpt, Location, Program};
use crate::process::Refusal;
use crate::sandbox;
use crate::support::{clean, files, links, space, visible};

const LINES_SHOWN: usize = 30;
/// A linker names the fault with these words. The line that is labelled as an error only says that it failed.
const LINK_FAULTS: [&str; 4] = [
    "undefined reference to",
    "undefined symbol",
    "multiple definition of",
    "cannot find -l",
];
/// How GCC, its linker, Clang, Go, Rust and GHC report SIGKILL or SIGTERM in a process of their own.
const KILLS: [&str; 12] = [
    "Killed signal terminated program",
    "Terminated signal terminated program",
    "terminated with signal 9 ",
    "terminated with signal 15 ",
    "unable to execute command: Killed",
    "unable to execute command: Terminated",
    "signal: killed",
    "signal: terminated",
    "signal: 9 (SIGKILL)",
    "signal: 15 (SIGTERM)",
    "(Exit code: -9)",
    "(Exit code: -15)",
];

/// `ending` serves when the compiler said nothing. `package` is the folder of a Cargo manifest or a Go module.
pub fn failure(
    output: &str,
    ending: &str,
    program: &Program,
    disk: &Disk,
    package: Option<&Path>,
    refusals: &[Refusal],
) -> Failure {
    let (root, is_sandboxed) = (&disk.root, disk.sandbox.is_some());
    let is_in_a_source = || {
        program
            .sources()
            .any(|file| space::is_complaint(&source::read(file)))
    };
    // A stranger's source can make its compiler say anything, so there the disk must agree.
    let is_tight =
        |folder: &Path| space::is_full(folder) || space::free_bytes(folder) < LINKER_SPACE.0;
    let is_true = || {
        if is_sandboxed {
            is_tight(disk.store.folder()) || is_tight(&std::env::temp_dir())
        } else {
            !is_in_a_source()
        }
    };
    if let Some(line) = output
        .lines()
        .find(|line| space::is_complaint(line))
        .filter(|_| is_true())
    {
        return Failure::Judge(visible::brief(line.trim(), 1000));
    }
    if let Some(why) = program.family().advice.foreign_dialect(program, output) {
        return Failure::Dialect(why.into());
    }
    let output = links::resolved_in(output);
    let output = output
        .replace("file:///", "/")
        .replace(&format!("{}/", root.display()), "")
        .replace('\t', "    ");
    let lines: Vec<_> = output.trim_end().lines().collect();
    let link_fault = lines
        .iter()
        .filter(|line| !is_quoted_source(line))
        .find_map(|line| {
            LINK_FAULTS
                .iter()
                .find_map(|words| line.find(words))
                .map(|start| &line[start..])
        });
    let first_error = lines.iter().position(|line| is_error(line));
    // Go has no labels, and starts with the package's name after a `#`.
    let unlabelled = || {
        lines
            .iter()
            .copied()
            .find(|line| !line.trim().is_empty() && !line.starts_with("# "))
    };
    let message = match link_fault
        .or(first_error.map(|index| lines[index]))
        .or_else(unlabelled)
    {
        Some(line) if line.contains("[-Werror") => {
            let strict = program.language.compiler.as_deref().unwrap_or("-Werror");
            format!(
                "{strict} treats this warning as an error: {}",
                visible::brief(line.trim(), 200)
            )
        }
        Some(line) => visible::brief(line.trim(), 200),
        None => format!("the compiler {ending}"),
    };
    // Cargo names files from its own workspace, which is the package's folder or one above it.
    let bases: Vec<_> = package
        .unwrap_or(root)
        .ancestors()
        .take_while(|base| base.starts_with(root))
        .collect();
    // Rust gives the place after the error's line, and Python before it. A warning's place is no use.
    let (before, after) = lines.split_at(first_error.unwrap_or(0));
    let places = after
        .iter()
        .chain(before)
        .filter(|line| label(line) != Some("warning") && link_fault.is_none());
    let location = places
        .into_iter()
        .find_map(|line| location(line, &bases, program, root));
    // A student's source can make its compiler say anything. That build has been tried twice by now.
    let is_a_submission = program.host.is_some();
    if let Some(line) = lines
        .iter()
        .find(|line| tells_of_a_kill(line))
        .filter(|_| location.is_none() && !is_a_submission)
    {
        return Failure::killed(&visible::brief(line.trim(), 200));
    }
    let mut hints = program.family().advice.hints(program, &output, package);
    hints.extend(encoding_hint(program, &output, location.as_ref(), root));
    let refusal = sandbox::hint(refusals, is_sandboxed.then_some(output.as_bytes()), root);
    hints.extend(refusal.clone());
    let kill = tells_of_a_kill(&output)
        .then(|| "its compiler says that a part of it was killed".to_owned());
    let warning = refusal.or(kill).filter(|_| is_a_submission);
    // Warnings must not push the error out of sight.
    let start: usize = before
        .iter()
        .filter(|_| before.len() > LINES_SHOWN / 2)
        .map(|line| line.len() + 1)
        .sum();
    let shown = &output.trim_end().as_bytes()[start..];
    let compiler = Some(Excerpt {
        bytes_before: start as u64,
        ..visible::head(shown, shown.len() as u64, LINES_SHOWN)
    });
    Failure::Compile {
        message,
        detail: Box::new(Detail {
            compiler,
            location,
            hints,
            warning,
            ..Detail::default()
        }),
    }
}

/// Whether a compiler says that one of its own processes was killed.
pub fn tells_of_a_kill(output: &str) -> bool {
    KILLS.iter().any(|words| output.contains(words))
}

/// For a source that is not UTF-8, if that may be what the compiler refused.
fn encoding_hint(
    program: &Program,
    output: &str,
    location: Option<&Location>,
    root: &Path,
) -> Option<String> {
    let speaks_of_encodings = ["utf-8", "utf8", "encoding"]
        .iter()
        .any(|word| output.to_lowercase().contains(word));
    program.sources().find_map(|file| {
        let name = files::shown(file, root);
        if let Some(advice) = clean::nul_advice(&name, File::open(file).ok()?) {
            return Some(advice);
        }
        let line = source::first_line_not_in_utf_8(file)?;
        let is_there = location
            .is_some_and(|location| location.path == name && location.line as usize == line);
        (speaks_of_encodings || is_there)
            .then(|| format!("line {line} of {name} is not UTF-8; save the file as UTF-8"))
    })
}

/// As in `  12 | int max_error;`.
fn is_quoted_source(line: &str) -> bool {
    line.trim_start_matches(|letter: char| letter == ' ' || letter.is_ascii_digit())
        .starts_with('|')
}

fn is_error(line: &str) -> bool {
    label(line) == Some("error")
}

/// The first label of a message, as in `a.c:3: error: …`, `error[E0425]: …`, `SyntaxError: …` or `a.c:3: warning: …`.
fn label(line: &str) -> Option<&'static str> {
    let fields = line
        .split_inclusive(':')
        .filter_map(|field| field.strip_suffix(':'));
    let names = fields.filter(|_| !is_quoted_source(line) && !line.starts_with("  "));
    names
        .map(|field| {
            field
                .split('[')
                .next()
                .unwrap_or_default()
                .trim()
                .to_lowercase()
        })
        .find_map(|field| {
            let is_word = field
                .chars()
                .all(|letter| letter.is_ascii_alphabetic() || letter == ' ');
            // C# gives a code after the label.
            let is_coded = |label: &str| {
                field
                    .strip_prefix(label)
                    .is_some_and(|code| code.starts_with(" cs"))
            };
            ["error", "warning", "note"]
                .into_iter()
                .find(|label| (is_word && field.ends_with(label)) || is_coded(label))
        })
}

/// Reads `a.c:3:5`, `--> a.rs:3:5`, `a.sh: 3:`, `a.sh: line 3:`, `a.cs(3,5):` and `File "a.py", line 3`.
fn location(line: &str, bases: &[&Path], program: &Program, root: &Path) -> Option<Location> {
    let line = line.trim_start().trim_start_matches("--> ");
    let (name, place) = match line.strip_prefix("File \"") {
        Some(rest) => rest.rsplit_once("\", ")?,
        None => {
            let (before, after) = line.split_once(':')?;
            before
                .strip_suffix(')')
                .and_then(|before| before.rsplit_once('('))
                .unwrap_or((before, after))
        }
    };
    let mut numbers = place
        .trim_start()
        .trim_start_matches("line ")
        .split([':', ','])
        .map(|number| number.parse().ok());
    let (line, column) = (numbers.next()??, numbers.next().flatten());
    let file = bases
        .iter()
        .map(|base| files::normalized(&base.join(name)))
        .find(|file| file.is_file())?;
    let is_its_own = program
        .own_folder
        .as_ref()
        .is_some_and(|own| file.starts_with(own));
    let path = file
        .strip_prefix(root)
        .ok()
        .filter(|path| is_its_own || !path.starts_with(".judge"))?;
    Some(Location {
        path: path.to_string_lossy().into_owned(),
        line,
        column,
        source: None,
    })
}
