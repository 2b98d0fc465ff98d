//! Makes a failing input smaller by dropping lines, then tokens, then characters.

use std::ops::Range;

use crate::support::visible::is_continuation;

/// How many of the numbers before a cut may be the count of what is cut.
const COUNTS_TRIED: usize = 3;

#[derive(Clone, Copy)]
enum Unit {
    Line,
    Token,
    Character,
}

/// Gives the index of the first candidate, of `count`, that is still valid and still fails.
pub type Oracle<'a> =
    dyn FnMut(usize, &(dyn Fn(usize) -> Option<Vec<u8>> + Sync)) -> Option<usize> + 'a;

/// Stops when nothing more can go, or after `budget` candidates. Only the oracle's answers steer it, so it is repeatable.
pub fn shrink(mut input: Vec<u8>, mut budget: usize, first_failing: &mut Oracle<'_>) -> Vec<u8> {
    loop {
        let before = input.len();
        for unit in [Unit::Line, Unit::Token, Unit::Character] {
            let mut run = unit.ranges(&input).len().next_power_of_two();
            // Cuts before this one have already been refused at this length.
            let mut resume = 0;
            while run > 0 && budget > 0 {
                let units = unit.ranges(&input);
                let cuts: Vec<_> = units.chunks(run).skip(resume).collect();
                let ways = 1 + COUNTS_TRIED;
                let candidate = |index: usize| without(&input, cuts[index / ways], index % ways);
                let count = (cuts.len() * ways).min(budget);
                let found = first_failing(count, &candidate);
                budget -= found.map_or(count, |index| index + 1);
                match found.and_then(|index| Some((index, candidate(index)?))) {
                    Some((index, smaller)) => (input, resume) = (smaller, resume + index / ways),
                    None => (run, resume) = (run / 2, 0),
                }
            }
        }
        if input.len() == before || budget == 0 {
            return input;
        }
    }
}

impl Unit {
    /// Only a line holds whitespace.
    fn ranges(self, input: &[u8]) -> Vec<Range<usize>> {
        match self {
            Self::Line => places(input.split_inclusive(|&byte| byte == b'\n')).collect(),
            Self::Character => {
                let characters = places(input.chunk_by(|_, &next| is_continuation(next)));
                characters
                    .filter(|range| !input[range.start].is_ascii_whitespace())
                    .collect()
            }
            Self::Token => words(input).collect(),
        }
    }
}

/// Where each of some consecutive pieces lies.
fn places<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> impl Iterator<Item = Range<usize>> {
    pieces.scan(0, |end, piece| {
        Some(std::mem::replace(end, *end + piece.len())..*end)
    })
}

fn words(input: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let runs = places(
        input.chunk_by(|left, right| left.is_ascii_whitespace() == right.is_ascii_whitespace()),
    );
    runs.filter(|run| !input[run.start].is_ascii_whitespace())
}

/// The input without `cut`. From `way` 1 on, the `way`th number before the cut is also lowered by the
/// number of units cut, since inputs so often say how many things follow.
fn without(input: &[u8], cut: &[Range<usize>], way: usize) -> Option<Vec<u8>> {
    let mut smaller = input[..cut.first()?.start].to_vec();
    if way > 0 {
        let number = |word: Range<usize>| {
            Some((
                str::from_utf8(&smaller[word.clone()])
                    .ok()?
                    .parse::<usize>()
                    .ok()?,
                word,
            ))
        };
        let (count, word) = words(&smaller).filter_map(number).nth(way - 1)?;
        smaller.splice(word, count.checked_sub(cut.len())?.to_string().into_bytes());
    }
    let ends = cut
        .iter()
        .skip(1)
        .map(|next| next.start)
        .chain([input.len()]);
    for (unit, end) in cut.iter().zip(ends) {
        let mut kept = &input[unit.end..end];
        // A dropped token leaves no doubled, leading or trailing space.
        match (smaller.last(), kept.first()) {
            (None | Some(b' ' | b'\n'), Some(b' ')) => kept = &kept[1..],
            (Some(b' '), None | Some(b'\n')) => smaller.truncate(smaller.len() - 1),
            _ => {}
        }
        smaller.extend(kept);
    }
    Some(smaller)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shrunk(input: &str, fails: impl Fn(&str) -> bool) -> String {
        let mut oracle = |count: usize, candidate: &(dyn Fn(usize) -> Option<Vec<u8>> + Sync)| {
            (0..count).find(|&index| {
                candidate(index).is_some_and(|input| fails(str::from_utf8(&input).unwrap()))
            })
        };
        String::from_utf8(shrink(input.into(), 100_000, &mut oracle)).unwrap()
    }

    #[test]
    fn lines_tokens_and_characters_all_go() {
        assert_eq!(
            shrunk("a b\nc déf g\nh\n", |input| input.contains('é')
                && input.ends_with('\n')),
            "é\n"
        );
    }

    #[test]
    fn a_count_is_lowered_along_with_what_it_counts() {
        let is_valid_and_negative = |input: &str| {
            let Some((count, rest)) = input.split_once('\n') else {
                return false;
            };
            let numbers: Result<Vec<i32>, _> = rest
                .trim_end_matches('\n')
                .split(' ')
                .map(str::parse)
                .collect();
            rest.ends_with('\n')
                && numbers.is_ok_and(|numbers| {
                    count.parse() == Ok(numbers.len()) && numbers.contains(&-7)
                })
        };
        assert_eq!(
            shrunk("5\n10 20 -7 30 40\n", is_valid_and_negative),
            "1\n-7\n"
        );
    }
}
