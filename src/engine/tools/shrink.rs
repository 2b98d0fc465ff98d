//! Makes a failing input smaller by dropping what a spec counts, then lines, then tokens, then characters.

use std::ops::Range;

use crate::spec::{self, CountedLists, Spec};
use crate::support::visible::is_continuation;

/// How many of the numbers before a cut may be the count of what is cut.
const COUNTS_TRIED: usize = 3;
/// Each cut is tried as it is, and then with each of those numbers lowered.
const CANDIDATES_PER_CUT: usize = 1 + COUNTS_TRIED;

/// Makes the candidate of an index, if that index has one.
pub type Candidates<'a> = dyn Fn(usize) -> Option<Vec<u8>> + Sync + 'a;

/// Gives the index of the first candidate, of so many, that is still valid and still fails.
pub type Oracle<'a> = dyn FnMut(usize, &Candidates<'_>) -> Option<usize> + 'a;

/// Stops when nothing more can go, or after `budget` candidates.
///
/// Only the oracle's answers steer the search, so it is repeatable.
pub fn shrink(
    mut input: Vec<u8>,
    spec: Option<&Spec>,
    mut budget: usize,
    first_failing: &mut Oracle<'_>,
) -> Vec<u8> {
    loop {
        let length_before = input.len();
        if let Some(spec) = spec {
            input = drop_turns(input, spec, &mut budget, first_failing);
        }
        for unit in [Unit::Line, Unit::Token, Unit::Character] {
            input = drop_units(input, unit, &mut budget, first_failing);
        }
        if input.len() == length_before || budget == 0 {
            return input;
        }
    }
}

/// Drops the same turns from all the lists of one count, and lowers the count to match.
fn drop_turns(
    mut input: Vec<u8>,
    spec: &Spec,
    budget: &mut usize,
    first_failing: &mut Oracle<'_>,
) -> Vec<u8> {
    let mut groups = spec::counted_lists(spec, &input);
    let mut next = 0;
    while let Some(group) = groups.get(next)
        && *budget > 0
    {
        let cuts = halvings(group.lists.iter().map(Vec::len).max().unwrap_or(0));
        let count = cuts.len().min(*budget);
        let found = first_failing(count, &|index| without_turns(&input, group, &cuts[index]));
        *budget -= found.map_or(count, |index| index + 1);
        match found.and_then(|index| without_turns(&input, group, &cuts[index])) {
            Some(smaller) => {
                input = smaller;
                groups = spec::counted_lists(spec, &input);
            }
            None => next += 1,
        }
    }
    input
}

/// All of so many things, then each half, and so on down to each one.
fn halvings(things: usize) -> Vec<Range<usize>> {
    let mut parts = Vec::new();
    let mut length = things.next_power_of_two();
    while length > 0 {
        let starts = (0..things).step_by(length);
        parts.extend(starts.map(|start| start..things.min(start + length)));
        length /= 2;
    }
    parts
}

fn without_turns(input: &[u8], group: &CountedLists, turns: &Range<usize>) -> Option<Vec<u8>> {
    let mut cuts: Vec<Range<usize>> = Vec::new();
    for list in group.lists.iter().filter(|list| list.len() > turns.start) {
        let last = turns.end.min(list.len()) - 1;
        let cut = list[turns.start].start..list[last].end;
        let place = cuts.partition_point(|other| other.start <= cut.start);
        cuts.insert(place, cut);
    }
    let mut smaller = Vec::new();
    let mut kept_from = 0;
    if let Some(place) = &group.count {
        let (count, _) = numbers(&input[place.clone()]).next()?;
        smaller.extend(&input[..place.start]);
        smaller.extend(count.checked_sub(turns.len())?.to_string().bytes());
        kept_from = place.end;
    }
    for cut in cuts {
        // A list may lie inside a turn that is gone already.
        if kept_from <= cut.start {
            append(&mut smaller, &input[kept_from..cut.start]);
            kept_from = cut.end;
        }
    }
    append(&mut smaller, &input[kept_from..]);
    Some(smaller)
}

#[derive(Clone, Copy)]
enum Unit {
    Line,
    Token,
    Character,
}

/// Tries to cut all the units at once, then each half, and so on down to single units.
fn drop_units(
    mut input: Vec<u8>,
    unit: Unit,
    budget: &mut usize,
    first_failing: &mut Oracle<'_>,
) -> Vec<u8> {
    let mut cut_length = unit.ranges(&input).len().next_power_of_two();
    let mut refused_cuts = 0;
    while cut_length > 0 && *budget > 0 {
        let units = unit.ranges(&input);
        let cuts: Vec<_> = units.chunks(cut_length).skip(refused_cuts).collect();
        let count = (cuts.len() * CANDIDATES_PER_CUT).min(*budget);
        let found = first_failing(count, &|index| candidate(&input, &cuts, index));
        *budget -= found.map_or(count, |index| index + 1);
        if let Some(index) = found
            && let Some(smaller) = candidate(&input, &cuts, index)
        {
            input = smaller;
            refused_cuts += index / CANDIDATES_PER_CUT;
        } else {
            cut_length /= 2;
            refused_cuts = 0;
        }
    }
    input
}

/// The input without one of the `cuts`.
fn candidate(input: &[u8], cuts: &[&[Range<usize>]], index: usize) -> Option<Vec<u8>> {
    let cut = cuts[index / CANDIDATES_PER_CUT];
    let mut smaller = input[..cut.first()?.start].to_vec();
    // Inputs often say how many things follow.
    if let Some(which) = (index % CANDIDATES_PER_CUT).checked_sub(1) {
        let (count, place) = numbers(&smaller).nth(which)?;
        let lowered = count.checked_sub(cut.len())?;
        smaller.splice(place, lowered.to_string().into_bytes());
    }
    for (position, unit) in cut.iter().enumerate() {
        let next_start = cut.get(position + 1).map_or(input.len(), |next| next.start);
        append(&mut smaller, &input[unit.end..next_start]);
    }
    Some(smaller)
}

/// A dropped token leaves no doubled, leading or trailing space.
fn append(text: &mut Vec<u8>, mut piece: &[u8]) {
    match (text.last(), piece.first()) {
        (None | Some(b' ' | b'\n'), Some(b' ')) => piece = &piece[1..],
        (Some(b' '), None | Some(b'\n')) => text.truncate(text.len() - 1),
        _ => {}
    }
    text.extend(piece);
}

impl Unit {
    /// Where each unit lies. Only a line holds whitespace.
    fn ranges(self, input: &[u8]) -> Vec<Range<usize>> {
        match self {
            Self::Line => ranges_of(input.split_inclusive(|&byte| byte == b'\n')).collect(),
            Self::Token => tokens(input).collect(),
            Self::Character => ranges_of(input.chunk_by(|_, &next| is_continuation(next)))
                .filter(|range| !input[range.start].is_ascii_whitespace())
                .collect(),
        }
    }
}

/// The tokens that are whole numbers, each with where it lies.
fn numbers(input: &[u8]) -> impl Iterator<Item = (usize, Range<usize>)> {
    tokens(input).filter_map(|range| {
        let token = str::from_utf8(&input[range.clone()]).ok()?;
        Some((token.parse().ok()?, range))
    })
}

fn tokens(input: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let runs =
        input.chunk_by(|left, right| left.is_ascii_whitespace() == right.is_ascii_whitespace());
    ranges_of(runs).filter(|run| !input[run.start].is_ascii_whitespace())
}

/// Where each of some consecutive pieces lies.
fn ranges_of<'a>(pieces: impl Iterator<Item = &'a [u8]>) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    pieces.map(move |piece| {
        let start = end;
        end += piece.len();
        start..end
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shrunk(input: &str, fails: impl Fn(&str) -> bool) -> String {
        let smallest = shrink(input.into(), None, 100_000, &mut |count, candidate| {
            (0..count).find(|&index| {
                candidate(index).is_some_and(|input| fails(str::from_utf8(&input).unwrap()))
            })
        });
        String::from_utf8(smallest).unwrap()
    }

    fn is_counted_and_holds_minus_seven(input: &str) -> bool {
        let Some((count, rest)) = input.split_once('\n') else {
            return false;
        };
        let tokens: Vec<_> = rest.trim_end_matches('\n').split(' ').collect();
        rest.ends_with('\n')
            && tokens.iter().all(|token| token.parse::<i32>().is_ok())
            && count.parse() == Ok(tokens.len())
            && tokens.contains(&"-7")
    }

    #[test]
    fn lines_tokens_and_characters_all_go() {
        let fails = |input: &str| input.contains('é') && input.ends_with('\n');
        assert_eq!(shrunk("a b\nc déf g\nh\n", fails), "é\n");
    }

    #[test]
    fn a_count_is_lowered_along_with_what_it_counts() {
        let smallest = shrunk("5\n10 20 -7 30 40\n", is_counted_and_holds_minus_seven);
        assert_eq!(smallest, "1\n-7\n");
    }

    #[test]
    fn a_spec_shows_which_things_go_together() {
        for (text, input, smallest) in [
            (
                "t\nrepeat t\n n\n a[n]\n b[n]",
                "3\n1\n1\n2\n3\n4 5 6\n3 7 9\n1\n8\n8\n",
                "1\n1\n5\n7\n",
            ),
            ("n\nrepeat n\n a[n]", "3\n1 2 3\n4 7 6\n0 8 9\n", "1\n7\n"),
        ] {
            let spec = spec::parse(text).unwrap();
            let result = shrink(input.into(), Some(&spec), 1000, &mut |count, candidate| {
                let mut candidates = (0..count).map(|index| candidate(index).unwrap_or_default());
                candidates
                    .position(|input| input.contains(&b'7') && spec::check(&spec, &input).is_ok())
            });
            assert_eq!(String::from_utf8(result).unwrap(), smallest);
        }
    }

    #[test]
    fn a_dropped_token_leaves_no_stray_space() {
        let input = b"a b c\nd e";
        let left = ["b c\nd e", "a c\nd e", "a b\nd e", "a b c\ne", "a b c\nd"];
        for (token, left) in tokens(input).zip(left) {
            assert_eq!(candidate(input, &[&[token]], 0).unwrap(), left.as_bytes());
        }
    }

    #[test]
    fn no_more_candidates_are_tried_than_the_budget_allows() {
        let mut tried = 0;
        let input = b"1 2 3\n4 5 6\n".to_vec();
        let result = shrink(input.clone(), None, 10, &mut |count, _| {
            tried += count;
            None
        });
        assert_eq!(tried, 10);
        assert_eq!(result, input);
    }
}
