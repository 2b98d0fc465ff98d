//! Reads the report that a runtime or a sanitizer prints when a program crashes.

use std::sync::{Arc, LazyLock};

use regex::{Regex, RegexBuilder};

use crate::support::memo::Memo;

pub const STACK_OVERFLOW: &str = "stack overflow";
/// How runtimes name it, at the start of a cause.
const OVERFLOWS: [&str; 6] = [
    "RecursionError",
    "java.lang.StackOverflowError",
    "System.StackOverflowException",
    "RangeError: Maximum call stack",
    "stack level too deep",
    "fatal error: stack overflow",
];

/// Causes that say little to a beginner, by how they start.
const MEANINGS: [(&str, &str); 12] = [
    (
        "heap-buffer-overflow",
        "an index or a pointer is out of bounds",
    ),
    ("stack-buffer-", "an index or a pointer is out of bounds"),
    (
        "dynamic-stack-buffer-",
        "an index or a pointer is out of bounds",
    ),
    (
        "global-buffer-overflow",
        "an index or a pointer is out of bounds",
    ),
    ("heap-use-after-free", "it uses memory that was freed"),
    (
        "stack-use-after-",
        "it uses a variable that no longer exists",
    ),
    ("SEGV", "it uses memory that is not its own"),
    ("Assertion '!this->empty()'", "the container is empty"),
    ("Assertion '!empty()'", "the container is empty"),
    ("Assertion '__pos <", "an index is out of bounds"),
    (
        "attempt to increment a singular",
        "was the container changed inside the loop?",
    ),
    ("std::length_error", "is a size negative?"),
];

/// One way in which a runtime reports a crash.
struct ReportForm {
    /// Every such report holds this, so most patterns need not even be compiled.
    mark: &'static str,
    pattern: &'static str,
    /// Made of the pattern's groups.
    cause: &'static str,
    kind: ReportKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ReportKind {
    /// The deepest frame comes first. Of several reports, the last is the fatal one.
    Exception,
    /// The frames come before the cause, with the deepest last.
    Traceback,
    /// Of several reports, the first is the cause of the others.
    Panic,
    /// Laid out as an exception. A checker may print one, and still mean its exit code.
    Complaint,
}

const fn form(
    kind: ReportKind,
    mark: &'static str,
    pattern: &'static str,
    cause: &'static str,
) -> ReportForm {
    ReportForm {
        mark,
        pattern,
        cause,
        kind,
    }
}

/// The first that matches is taken. A sanitizer also reports an abort, so it follows the forms that
/// explain one.
#[rustfmt::skip]
const FORMS: &[ReportForm] = &{
    use ReportKind::*;
    [
        // Python.
        form(Complaint, "Fatal Python error: ", r"Fatal Python error: (.*)", "$1"),
        form(Traceback, "  File \"", r#"^  File ".*\n(?:(?:    |  \[).*\n)*(\S.*)"#, "$1"),
        form(Traceback, "Traceback (most", r"Traceback \(most recent call last\).*\n?(.*)", "$1"),
        // Java and Kotlin.
        form(Exception, "Exception in thread", r#"(?:Exception in thread ".*?" |^Caused by: )(.*)"#, "$0"),
        // C#.
        form(Exception, "FATAL UNHANDLED", r"\[ERROR\] FATAL UNHANDLED EXCEPTION: (.*)", "$1"),
        // JavaScript.
        form(Exception, "\nNode.js v", r"^([A-Za-z]*Error\b.*)", "$1"),
        form(Exception, "\nNode.js v", r"^.*:[0-9]+\n.*\n[ \t]*\^+\n+(.*)", "$1"),
        // Go.
        form(Exception, "\ngoroutine ", r"(panic: .*|fatal error: .*)", "$1"),
        // Ruby.
        form(Exception, ".rb:", r"^[^\t\n].*\.rb:[0-9]+:in .*?': (.*\))$", "$1"),
        // Rust.
        form(Complaint, "memory allocation of ", r"(memory allocation of [0-9]+ bytes failed)", "$1"),
        form(Complaint, "has overflowed its stack", r"^thread .* has overflowed its stack", STACK_OVERFLOW),
        form(Panic, " panicked at ", r"thread .* panicked at .*\n(.*)", "$1"),
        // C and C++.
        form(Complaint, "\nObjects involved", r"^Error: (.+(?:\n.+){0,3}?)\.\n+Objects involved", "$1"),
        form(Complaint, "terminate called", r"terminate called after .*? '(.*)'\n(?:  what\(\)(: .*))?", "uncaught $1$2"),
        form(Complaint, "' failed.", r"^.*: (Assertion .*' failed)\.$", "$1"),
        // The same three from libc++ and macOS.
        form(Complaint, "assertion ", r"^.*:[0-9]+: (?:libc\+\+ Hardening )?assertion .* failed: (.*)", "$1"),
        form(Complaint, "libc++abi", r"^libc\+\+abi.*: terminating .*?uncaught exception of type (.*)", "uncaught $1"),
        form(Complaint, "Assertion failed: (", r"Assertion failed: \((.*)\), function ", "Assertion `${1}' failed"),
        // The sanitizers.
        form(Complaint, "Sanitizer: stack-overflow", r"==ERROR: \w+: stack-overflow", STACK_OVERFLOW),
        form(Complaint, "Sanitizer: ", r"==ERROR: \w+Sanitizer: (.*?)(?: on |:| \(| 0x|$)", "$1"),
        form(Complaint, ": runtime error: ", r"^.*:[0-9]+: runtime error: (.*)", "$1"),
        // Haskell. Its program has the name that the judge gave it.
        form(Complaint, ": Uncaught exception ", r"^program: Uncaught exception .*\n+(?:.*\.hs:[-0-9:(),]+: )?(.+)", "$1"),
        form(Complaint, "program: ", r"^program: .*\.hs:[-0-9:(),]+: (.*)", "$1"),
        form(Complaint, "\nCallStack (from", r"^program: (.*)", "$1"),
        // A shell goes on after most errors, so only its last words count.
        form(Complaint, "sh: line ", r"^/.*sh: line [0-9]+: (.*)\n\z", "$1"),
        form(Complaint, ".sh: ", r"^/.*\.sh: [0-9]+: (.*)\n\z", "$1"),
    ]
};

/// What follows a file's name: `:3`, `", line 3`, `, line 3`, `: line 3`, `: 3` or `:(3`.
const LINE_NUMBER: &str = r#"(?::\(?|"?, line |: line |: )([0-9]+)"#;
/// These frames give a bare file name, which one of the user's files may have too.
const LIBRARY_FRAMES: [&str; 3] = ["\tat java.", "\tat jdk.", "\tat kotlin."];
/// Keeps the search quick in a long line.
const MAX_NAME_WORDS: usize = 8;

pub struct Trace<'a> {
    pub cause: String,
    /// The cause as the runtime has it, without the words that lead up to it.
    name: &'a str,
    /// An exception or a panic that nothing caught.
    pub is_uncaught: bool,
    /// From the line where the report starts. `None` when the report ends in its cause.
    pub report: Option<&'a str>,
    /// The deepest first.
    frames: Vec<&'a str>,
}

fn regex(pattern: &'static str) -> Arc<Regex> {
    static COMPILED: LazyLock<Memo<&str, Arc<Regex>>> = LazyLock::new(Memo::default);
    COMPILED.get(pattern, || {
        RegexBuilder::new(pattern)
            .multi_line(true)
            .build()
            .map(Arc::new)
            .expect("the patterns are valid")
    })
}

impl<'a> Trace<'a> {
    pub fn find(stderr: &'a str) -> Option<Self> {
        FORMS
            .iter()
            .filter(|form| stderr.contains(form.mark))
            .find_map(|form| Self::in_form(stderr, form))
    }

    fn in_form(stderr: &'a str, form: &ReportForm) -> Option<Self> {
        let pattern = regex(form.pattern);
        let found = match form.kind {
            ReportKind::Panic => pattern.find(stderr)?,
            _ => pattern.find_iter(stderr).last()?,
        };
        let groups = pattern.captures_at(stderr, found.start())?;
        let mut cause = String::new();
        groups.expand(form.cause, &mut cause);
        let message = match groups.get(1) {
            Some(message) => message.range(),
            None => found.end()..found.end(),
        };

        let mut trace = Self {
            cause: cause.split_whitespace().collect::<Vec<_>>().join(" "),
            name: &stderr[message.clone()],
            is_uncaught: form.kind != ReportKind::Complaint,
            report: None,
            frames: Vec::new(),
        };
        // The message may quote any place, so it is no frame.
        if form.kind == ReportKind::Traceback {
            let lines = stderr[..message.start].lines().rev();
            trace
                .frames
                .extend(lines.filter(|line| line.starts_with("  File ")));
        } else {
            trace
                .frames
                .extend(stderr[found.start()..message.start].lines());
            trace.frames.extend(stderr[message.end..].lines());
            let line_start = stderr[..found.start()].rfind('\n').map_or(0, |it| it + 1);
            trace.report = Some(&stderr[line_start..]);
        }
        Some(trace)
    }

    /// Whether the cause starts with one of these.
    pub fn is_any(&self, starts: &[&str]) -> bool {
        starts.iter().any(|start| self.name.starts_with(start))
    }

    pub fn is_overflow(&self) -> bool {
        self.cause == STACK_OVERFLOW || self.is_any(&OVERFLOWS)
    }

    pub fn in_plain_words(&self) -> String {
        match MEANINGS.iter().find(|(start, _)| self.is_any(&[start])) {
            Some((_, meaning)) => format!("{}: {meaning}", self.cause),
            None if self.is_overflow() && !self.cause.contains(STACK_OVERFLOW) => {
                format!("{STACK_OVERFLOW}: {}", self.cause)
            }
            None => self.cause.clone(),
        }
    }

    /// Each file name and line that a frame may mean, with those of the deepest frame first.
    pub fn places(&self) -> impl Iterator<Item = (&'a str, u32)> {
        let line_number = regex(LINE_NUMBER);
        self.frames
            .iter()
            .filter(|frame| !LIBRARY_FRAMES.iter().any(|start| frame.starts_with(start)))
            .flat_map(move |frame| places_in(frame, &line_number))
    }
}

fn places_in<'a>(frame: &'a str, line_number: &Regex) -> Vec<(&'a str, u32)> {
    let mut places = Vec::new();
    for found in line_number.find_iter(frame) {
        let digits = found
            .as_str()
            .trim_start_matches(|it: char| !it.is_ascii_digit());
        let Ok(line) = digits.parse() else {
            continue;
        };
        for name in names_at_the_end_of(&frame[..found.start()]) {
            places.push((name.trim_start_matches("file://"), line));
        }
    }
    places
}

/// A file's name may hold spaces, so there are several candidates. The longest come first.
fn names_at_the_end_of(text: &str) -> Vec<&str> {
    let mut starts: Vec<_> = text
        .rmatch_indices([' ', '\t', '(', '"'])
        .map(|(index, _)| index + 1)
        .chain([0])
        .take(MAX_NAME_WORDS)
        .collect();
    // A whole path has the root's name in it, which may be of any number of words.
    let before_paths = [" /", "\"/", "(/"]
        .iter()
        .filter_map(|lead| text.rfind(lead));
    starts.extend(before_paths.max().map(|index| index + 1));
    starts.iter().rev().map(|&start| &text[start..]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_place(stderr: &str, file: &str) -> Option<u32> {
        Trace::find(stderr)?
            .places()
            .find(|(name, _)| *name == file)
            .map(|(_, line)| line)
    }

    #[test]
    fn a_mark_alone_is_no_report() {
        for text in FORMS
            .iter()
            .map(|form| format!("[a.rs:3:5] x = 1\n{}", form.mark.trim_end()))
        {
            assert!(
                FORMS
                    .iter()
                    .all(|form| !regex(form.pattern).is_match(&text)),
                "{text}"
            );
        }
    }

    #[test]
    fn a_place_in_a_debug_print_or_a_message_is_no_frame() {
        let panic = "[a.rs:1:5] x = 1\nthread 'main' panicked at /rustc/iter.rs:9:1:\n\
                     see a.rs:2\n  at a.rs:3:1\n";
        assert_eq!(first_place(panic, "a.rs"), Some(3));
    }

    #[test]
    fn a_traceback_that_lost_its_start_still_gives_its_deepest_frame() {
        let end = "f()\n  File \"my a.py\", line 7, in g\n    f()\n  \
                   File \"my a.py\", line 2, in f\nKeyError: 'x'\n";
        assert_eq!(first_place(end, "my a.py"), Some(2));
        assert_eq!(Trace::find(end).unwrap().cause, "KeyError: 'x'");
    }

    #[test]
    fn macos_and_a_new_ghc_give_a_cause_and_a_line() {
        let uncaught = "program: Uncaught exception ghc-internal:GHC.Internal.Exception";
        for (stderr, file, cause) in [
            (
                "Assertion failed: (f(x)), function main, file a.c, line 3.\n".to_owned(),
                "a.c",
                "Assertion `f(x)' failed",
            ),
            (
                format!(
                    "{uncaught}.ErrorCall:\n\nboom\n\nHasCallStack backtrace:\n  \
                     error, called at a.hs:3:8 in main:Main\n\n"
                ),
                "a.hs",
                "boom",
            ),
            (
                format!("{uncaught}.PatternMatchFail:\n\na.hs:3:1-7: Non-exhaustive patterns\n"),
                "a.hs",
                "Non-exhaustive patterns",
            ),
        ] {
            assert_eq!(Trace::find(&stderr).unwrap().cause, cause);
            assert_eq!(first_place(&stderr, file), Some(3), "{stderr}");
        }
    }

    #[test]
    fn each_runtime_has_its_way_to_give_the_cause() {
        for (stderr, cause) in [
            ("thread 'main' panicked at a.rs:1:1:\noops\n", "oops"),
            ("panic: oops\n\ngoroutine 1 [running]:\n", "panic: oops"),
            (
                "a: a.c:3: main: Assertion `x' failed.\n",
                "Assertion `x' failed",
            ),
            (
                "terminate called after throwing an instance of 'int'\n",
                "uncaught int",
            ),
            (
                "program: Uncaught exception ghc-internal:GHC.Internal.Exception.ErrorCall:\n\n\
                 oops\n\nHasCallStack backtrace:\n  error, called at a.hs:2:8 in main:Main\n",
                "oops",
            ),
            (
                "libc++abi: terminating due to uncaught exception of type int\n",
                "uncaught int",
            ),
            (
                "/v1/vector:9: assertion __n < size() failed: vector[] index out of bounds\n",
                "vector[] index out of bounds",
            ),
            ("thread 'main' has overflowed its stack\n", "stack overflow"),
        ] {
            assert_eq!(Trace::find(stderr).unwrap().cause, cause);
        }
    }
}
