//! The streaming checkers against naive ones that hold both texts whole.

use std::io::{self, Read};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sha2::{Digest, Sha256};

use super::pair::Rereadable;
use super::scanner::is_space;
use super::*;
use crate::model::Verdict;
use crate::workspace::settings::parse_checker;

/// Gives at most `chunk` bytes for each read.
struct Trickle<'a> {
    bytes: &'a [u8],
    chunk: usize,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.chunk);
        self.bytes.read(&mut buffer[..length])
    }
}

impl Rereadable for Trickle<'_> {
    fn open(&self) -> io::Result<Box<dyn Read + '_>> {
        Ok(Box::new(Trickle { ..*self }))
    }

    fn size(&self) -> io::Result<u64> {
        Ok(self.bytes.len() as u64)
    }
}

fn line_feeds(text: &[u8]) -> Vec<u8> {
    (0..text.len())
        .filter(|&index| !text[index..].starts_with(b"\r\n"))
        .map(|index| text[index])
        .collect()
}

fn words(text: &[u8]) -> Vec<&[u8]> {
    text.split(|byte| b" \t\n\r\x0b\x0c".contains(byte))
        .filter(|word| !word.is_empty())
        .collect()
}

/// Characters, and bytes that are part of none.
fn units(text: &[u8]) -> Vec<Result<char, u8>> {
    text.utf8_chunks()
        .flat_map(|chunk| {
            chunk
                .valid()
                .chars()
                .map(Ok)
                .chain(chunk.invalid().iter().copied().map(Err))
        })
        .collect()
}

fn is_near((wanted, got): (&&[u8], &&[u8])) -> bool {
    match (number(wanted), number(got)) {
        (Some(wanted), Some(got)) if (wanted - got).abs() <= 0.4999 => true,
        _ => wanted == got,
    }
}

fn number(word: &[u8]) -> Option<f64> {
    str::from_utf8(word).ok()?.parse().ok()
}

fn sorted_lines(text: &[u8]) -> Vec<&[u8]> {
    let mut lines: Vec<_> = text.split(|&byte| byte == b'\n').collect();
    lines.sort();
    lines
}

fn naive(checker: &str, saved: &[u8], printed: &[u8]) -> Verdict {
    let mut expected = line_feeds(saved);
    let actual = if checker == "exact" {
        printed.to_vec()
    } else {
        line_feeds(printed)
    };
    let is_equal = saved == printed || expected == actual;
    if expected.last().is_some_and(|&last| last != b'\n') {
        expected.push(b'\n');
    }
    let known = units(&expected);
    let is_foreign = units(&actual)
        .iter()
        .any(|unit| !matches!(unit, Ok(' '..='~' | '\t' | '\r' | '\n')) && !known.contains(unit));
    let is_loosely_equal =
        words(&expected.to_ascii_lowercase()) == words(&actual.to_ascii_lowercase());
    let wanted = words(&expected);
    let got = words(&actual);
    let ended = if saved.last().is_some_and(|&last| last != b'\n') && !actual.ends_with(b"\n") {
        [&actual[..], b"\n"].concat()
    } else {
        actual.clone()
    };
    match checker {
        _ if is_equal || expected == actual => Verdict::Accepted,
        "exact" => Verdict::WrongAnswer,
        "epsilon,absolute=0.4999"
            if wanted.len() == got.len() && wanted.iter().zip(&got).all(is_near) =>
        {
            Verdict::Accepted
        }
        _ if is_foreign => Verdict::InvalidOutput,
        "std" if is_loosely_equal => Verdict::PresentationError,
        "loosy" if is_loosely_equal => Verdict::Accepted,
        "loosy,case-sensitive=true" if wanted == got => Verdict::Accepted,
        "elastic,presentation-error=false" if sorted_lines(&expected) == sorted_lines(&ended) => {
            Verdict::Accepted
        }
        _ => Verdict::WrongAnswer,
    }
}

fn piece() -> impl Strategy<Value = Vec<u8>> {
    let common: Vec<&[u8]> = vec![
        b" ",
        b" ",
        b"\n",
        b"\n",
        b"\r\n",
        b"\r",
        b"\t",
        b"\x0c",
        b"a",
        b"A",
        b"word",
        b"1",
        b"2",
        b".3",
        "é".as_bytes(),
        "è".as_bytes(),
        b"\xc3",
    ];
    let common = prop::sample::select(common).prop_map(<[u8]>::to_vec);
    let any_byte = any::<u8>().prop_map(|byte| vec![byte]);
    prop_oneof![20 => common, 1 => any_byte]
}

/// Two texts that are mostly alike, sometimes after more than a buffer of common text.
fn texts() -> impl Strategy<Value = (Vec<u8>, Vec<u8>)> {
    let pair = (
        piece(),
        prop::option::weighted(0.08, prop::collection::vec(piece(), 0..3)),
    );
    let start = prop_oneof![30 => Just(0), 10 => 0..400usize, 1 => 20_000..25_000usize];
    (start, prop::collection::vec(pair, 0..30)).prop_map(|(repeats, pairs)| {
        let mut expected = b"same 1\n".repeat(repeats);
        let mut actual = expected.clone();
        for (piece, replacement) in pairs {
            expected.extend(&piece);
            actual.extend(replacement.map_or(piece, |pieces| pieces.concat()));
        }
        (expected, actual)
    })
}

fn chunk_size() -> impl Strategy<Value = usize> {
    prop_oneof![1..20usize, Just(usize::MAX)]
}

const CHECKERS: [&str; 6] = [
    "std",
    "exact",
    "loosy",
    "loosy,case-sensitive=true",
    "epsilon,absolute=0.4999",
    "elastic,presentation-error=false",
];

proptest! {
    #![proptest_config(Config {
        cases: 600,
        rng_seed: RngSeed::Fixed(306),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn checkers_agree_with_naive_ones(
        (saved, printed) in texts(),
        chunks in prop::array::uniform2(chunk_size()),
    ) {
        prop_assume!(clean::is_plain(&saved));
        let expected = Trickle { bytes: &saved, chunk: chunks[0] };
        let actual = Trickle { bytes: &printed, chunk: chunks[1] };
        for checker in CHECKERS {
            let rules = Rules { checker: parse_checker(checker).unwrap(), ..Rules::default() };
            let finding = judge(&TextPair::new(&expected, &actual, &rules)).unwrap();
            prop_assert_eq!(finding.verdict, naive(checker, &saved, &printed), "{}", checker);
        }
    }

    #[test]
    fn the_hash_is_that_of_the_trimmed_text((text, _) in texts(), chunk in 1..20usize) {
        let clean = line_feeds(&text);
        let start = clean.iter().position(|&byte| !is_space(byte)).unwrap_or(0);
        let end = clean.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1);
        let hash = Sha256::digest(&clean[start..end]);
        let wanted: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
        prop_assert_eq!(answer_hash(Trickle { bytes: &text, chunk }).unwrap(), wanted);
    }
}
