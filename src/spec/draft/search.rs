//! Looks for the simplest layout that fits every input.

use super::fitting::{Count, Fitting, Guess, Section, Tail, Tests, WordLines};

const MOST_GUESSES: usize = 3000;
const MOST_RIVALS: usize = 4;
const MOST_SECTIONS: usize = 12;
const MOST_VALUES_IN_A_LINE: usize = 12;

/// Any text at all fits it.
const LAST_RESORT: Section = Section {
    repeats: None,
    values: 0,
    tail: Some(Tail::FreeText),
};

/// Guesses grow by one section at a time, and the cheapest is always taken next.
pub fn simplest_fit(inputs: &[WordLines<'_>]) -> Guess {
    let mut best: Option<Guess> = None;
    let mut open = vec![(0, Vec::new())];
    let mut arrivals = Vec::new();
    let mut guesses = 0;
    while let Some(cheapest) = (0..open.len()).min_by_key(|&place| open[place].0) {
        let (cost_so_far, sections) = open.remove(cheapest);
        let best_cost = best.as_ref().map_or(usize::MAX, whole_cost);
        if best_cost <= cost_so_far {
            break;
        }
        if let Some(fit) = whole_fit(&sections, inputs)
            && whole_cost(&fit) < best_cost
        {
            best = Some(fit);
        }
        // Many layouts fit the same first lines, and only the cheapest are worth going on with.
        let left = lines_left(&sections, inputs);
        let rivals = arrivals.iter().filter(|&other| *other == left).count();
        if rivals == MOST_RIVALS || sections.len() == MOST_SECTIONS || guesses > MOST_GUESSES {
            continue;
        }
        arrivals.push(left);
        for longer in longer_fits(&sections, inputs) {
            guesses += 1;
            open.push((cost(&longer), longer));
        }
    }
    best.unwrap_or(Guess {
        sections: vec![LAST_RESORT],
        tests: Tests::UntilEnd,
    })
}

fn cost(sections: &[Section]) -> usize {
    let mut cost = 0;
    for section in sections {
        cost += 1 + 2 * section.values + section.repeats.map_or(0, cost_of_count);
        cost += match section.tail {
            None => 0,
            // Rows of `n-1` values are rarer than rows that happen to have that many.
            Some(Tail::Array(count)) => 2 + 4 * count.less,
            Some(Tail::FreeText) => 16,
        };
    }
    cost
}

fn cost_of_count(count: Count) -> usize {
    2 + count.less
}

/// Almost any list of lines fits `until end`, so a layout with counts is worth more.
fn whole_cost(guess: &Guess) -> usize {
    let of_tests = match guess.tests {
        Tests::One => 0,
        Tests::Counted | Tests::UntilZeros => 3,
        Tests::UntilEnd => 16,
    };
    cost(&guess.sections) + of_tests
}

fn whole_fit(sections: &[Section], inputs: &[WordLines<'_>]) -> Option<Guess> {
    let first = sections.first()?;
    for tests in [
        Tests::One,
        Tests::Counted,
        Tests::UntilZeros,
        Tests::UntilEnd,
    ] {
        let is_possible = match tests {
            Tests::Counted => first.columns() == 1 && sections.len() > 1,
            Tests::UntilZeros => first.values > 0,
            _ => true,
        };
        let guess = Guess {
            sections: sections.to_vec(),
            tests,
        };
        let mut fits = inputs
            .iter()
            .map(|input| Fitting::new(sections, input).read_all(&guess));
        if is_possible && fits.all(|fit| fit.is_some()) {
            return Some(guess);
        }
    }
    None
}

/// Each layout with one more section that fits the start of every input.
fn longer_fits(sections: &[Section], inputs: &[WordLines<'_>]) -> Vec<Vec<Section>> {
    let mut fits = Vec::new();
    for next in next_sections(sections, inputs) {
        let longer = [sections, &[next]].concat();
        if lines_left(&longer, inputs).is_some() {
            fits.push(longer);
        }
    }
    fits
}

/// For each input, how many lines come after the sections. `None` if they do not fit one.
fn lines_left(sections: &[Section], inputs: &[WordLines<'_>]) -> Option<Vec<usize>> {
    let mut left = Vec::new();
    for input in inputs {
        let mut fitting = Fitting::new(sections, input);
        fitting.read(sections, 0)?;
        left.push(fitting.rest.len());
    }
    Some(left)
}

/// What the next line of the first input that has one might be.
fn next_sections(sections: &[Section], inputs: &[WordLines<'_>]) -> Vec<Section> {
    for input in inputs {
        let mut fitting = Fitting::new(sections, input);
        if fitting.read(sections, 0).is_some()
            && let Some(line) = fitting.rest.first()
        {
            return sections_for(line.len(), &fitting.counts, sections);
        }
    }
    Vec::new()
}

fn sections_for(words: usize, values: &[Option<usize>], before: &[Section]) -> Vec<Section> {
    let counts = counts_to_try(values, before);
    let mut lines = Vec::new();
    if words <= MOST_VALUES_IN_A_LINE {
        lines.push((words, None));
    }
    lines.extend(counts.iter().map(|&count| (0, Some(Tail::Array(count)))));
    let own_count = Count {
        column: values.len(),
        less: 0,
    };
    lines.push((1, Some(Tail::Array(own_count))));
    lines.push((0, Some(Tail::FreeText)));

    let mut sections = Vec::new();
    for (values, tail) in lines {
        for repeats in [None].into_iter().chain(counts.iter().copied().map(Some)) {
            sections.push(Section {
                repeats,
                values,
                tail,
            });
        }
    }
    sections
}

/// Those that count nothing yet come first, so that they win a tie.
fn counts_to_try(values: &[Option<usize>], before: &[Section]) -> Vec<Count> {
    let mut counts = Vec::new();
    let mut used = Vec::new();
    for column in (0..values.len()).filter(|&column| values[column].is_some()) {
        for count in [0, 1].map(|less| Count { column, less }) {
            if before
                .iter()
                .any(|section| section.counts().contains(&Some(count)))
            {
                used.push(count);
            } else {
                counts.push(count);
            }
        }
    }
    counts.append(&mut used);
    counts
}
