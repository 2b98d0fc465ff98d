//! Finds an `extract` pattern that takes the answers out of many outputs.

use std::cmp::Reverse;
use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::model::{Extract, LabelledAnswer};

/// An output that is one word and nothing else.
const BARE: &str = r"\A\s*([\w.,/-]+)\s*\z";
/// The last word of an output, and the first. Both leave a bare answer as it is.
const ANY_LABEL: [&str; 2] = [r"([\w.,/-]+)\s*\z", r"\A\s*([\w.,/-]+)"];
const MAX_CANDIDATES: usize = 60;
const MAX_ALTERNATIVES: usize = 3;
const MAX_PATTERN_BYTES: usize = 80;

/// What must become of an output that is only its answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BareAnswers {
    MustPass,
    DoNotOccur,
}

/// The simplest pattern of those that fit the most outputs. `None` if none fits any.
pub fn best(outputs: &[&LabelledAnswer], bare: BareAnswers) -> Option<Extract> {
    let candidates = candidates(outputs, bare);
    let (mut best, mut count) = fittest(candidates.iter().cloned(), outputs, bare)?;
    for _ in 1..MAX_ALTERNATIVES {
        if count == outputs.len() {
            break;
        }
        let longer = candidates.iter().map(|other| format!("{best}|{other}"));
        match fittest(longer, outputs, bare) {
            Some((pattern, more)) if more > count => {
                best = pattern;
                count = more;
            }
            _ => break,
        }
    }
    compiled(&best, bare)
}

pub fn fits(extract: &Extract, output: &LabelledAnswer) -> bool {
    let text = [&*output.before, &output.answer, &output.after].concat();
    extract.find(text.as_bytes()) == Some(output.answer.as_bytes())
}

/// Whether a pattern that lets bare answers pass is sure to let this one.
pub fn is_bare(answer: &[u8]) -> bool {
    static REGEX: LazyLock<Regex> = LazyLock::new(|| Regex::new(BARE).expect("it is valid"));
    REGEX.is_match(answer)
}

/// The first of the patterns that fit the most outputs, and how many that is.
fn fittest(
    patterns: impl Iterator<Item = String>,
    outputs: &[&LabelledAnswer],
    bare: BareAnswers,
) -> Option<(String, usize)> {
    let mut scored = Vec::new();
    for pattern in patterns {
        let Some(extract) = compiled(&pattern, bare) else {
            continue;
        };
        let count = outputs.iter().filter(|it| fits(&extract, it)).count();
        if count == outputs.len() {
            return Some((pattern, count));
        }
        scored.push((pattern, count));
    }
    let best = scored.into_iter().min_by_key(|(_, count)| Reverse(*count));
    best.filter(|(_, count)| *count > 0)
}

fn compiled(pattern: &str, bare: BareAnswers) -> Option<Extract> {
    if bare == BareAnswers::DoNotOccur || ANY_LABEL.contains(&pattern) {
        return pattern.to_owned().try_into().ok();
    }
    // The first alternative wins, and this one leaves no text for another match.
    format!("{BARE}|{pattern}").try_into().ok()
}

/// In the order in which they are preferred.
fn candidates(outputs: &[&LabelledAnswer], bare: BareAnswers) -> Vec<String> {
    let mut candidates = Vec::new();
    for pattern in outputs.iter().flat_map(|output| patterns_for(output)) {
        // A slash may be part of a path, such as that of a folder which is new in each run.
        let is_lasting = !pattern.contains('/') && pattern.len() <= MAX_PATTERN_BYTES;
        if is_lasting && candidates.len() < MAX_CANDIDATES && !candidates.contains(&pattern) {
            candidates.push(pattern);
        }
    }
    let place = match bare {
        BareAnswers::MustPass => 0,
        BareAnswers::DoNotOccur => candidates.len(),
    };
    candidates.splice(place..place, ANY_LABEL.map(String::from));
    candidates
}

/// The shortest label comes first, as it is the likeliest to suit other problems.
fn patterns_for(output: &LabelledAnswer) -> [String; 4] {
    let LabelledAnswer { before, after, .. } = output;
    let label = before.rsplit('\n').next().unwrap_or_default();
    let last_word = match label.trim_end().rfind(' ') {
        Some(space) => &label[space + 1..],
        None => label,
    };
    let group = match after.chars().next().filter(|next| !next.is_whitespace()) {
        None => r"(\S+)".to_owned(),
        Some('.') => r"(\S+)\.".to_owned(),
        Some(next) => format!(r"(\S+?){}", literal(&next.to_string())),
    };
    let has_letters = last_word.contains(char::is_alphabetic) || last_word.contains('=');
    let first = if has_letters {
        literal(last_word)
    } else {
        format!("^{}", literal(label))
    };
    let rest_of_line = literal(after.lines().next().unwrap_or_default().trim_end());
    [
        format!("{first}{group}"),
        format!("^{}{group}", literal(label)),
        format!(r"^{}(\S+?){rest_of_line} *$", literal(label)),
        format!(r"\A{}{group}", literal(before)),
    ]
}

/// Matches this text, with any numbers in it. It can stand between TOML's single quotes.
fn literal(text: &str) -> String {
    let mut pattern = String::new();
    for letter in text.chars() {
        match letter {
            '0'..='9' if pattern.ends_with(r"\d+") => {}
            '0'..='9' => pattern += r"\d+",
            '-' => pattern.push(letter),
            _ if letter == '\'' || letter.is_control() => {
                pattern += &format!(r"\x{{{:x}}}", u32::from(letter))
            }
            _ => pattern += &regex::escape(&letter.to_string()),
        }
    }
    pattern
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each output has `30` for its answer.
    fn pattern(outputs: &[&str], bare: BareAnswers) -> Extract {
        let mut labelled = Vec::new();
        for output in outputs {
            let (before, after) = output.split_once("30").unwrap();
            labelled.push(LabelledAnswer {
                before: before.into(),
                answer: "30".into(),
                after: after.into(),
            });
        }
        let extract = best(&Vec::from_iter(&labelled), bare).unwrap();
        for output in outputs {
            assert_eq!(
                extract.find(output.as_bytes()),
                Some(&b"30"[..]),
                "{output}"
            );
        }
        extract
    }

    #[test]
    fn one_pattern_follows_the_labels_of_all_the_outputs() {
        let table: &[(&[&str], &str)] = &[
            (&["Answer: 30 (3 ms)\n"], r"Answer: (\S+)"),
            (
                &["Problem 1: 30\n", "Problem 22: 30\n"],
                r"^Problem \d+: (\S+)",
            ),
            (&["The sum is 30.\n"], r"is (\S+)\."),
            (&["30\ntook 3 ms\n"], r"^(\S+?) *$"),
            (&["\x1b[1m30\x1b[0m\n"], r"\x{1b}\[\d+m(\S+?)\x{1b}"),
            (&["r=30\n", "The sum is 30\n"], ANY_LABEL[0]),
            (&["r=30 in 2 s\n", "It is 30 (2 s)\n"], r"r=(\S+)|is (\S+)"),
            (&["/tmp/judge-x/program: 30\n"], ANY_LABEL[0]),
        ];
        for (outputs, expected) in table {
            assert_eq!(
                pattern(outputs, BareAnswers::DoNotOccur).as_str(),
                *expected
            );
        }
    }

    #[test]
    fn a_bare_answer_still_passes() {
        for output in [
            "r=30\n",
            "30\ntook 3 ms\n",
            "r=30 in 2 s\n",
            "step 1\nn30 s\n",
        ] {
            let extract = pattern(&[output], BareAnswers::MustPass);
            for answer in ["7", "-0.5", "1/3", "1,2", "1.2e-9", "unknown"] {
                let found = format!("{answer}\r\n");
                assert!(is_bare(found.as_bytes()));
                assert_eq!(extract.find(found.as_bytes()), Some(answer.as_bytes()));
            }
        }
        assert!(!is_bare(b"1 2\n") && !is_bare(b"1\n2\n"));
    }
}
