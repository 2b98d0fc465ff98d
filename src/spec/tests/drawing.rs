use std::collections::HashSet;

use super::spec;
use crate::spec::{DrawError, Shape, Spec, check, draw};

type Numbers = Vec<Vec<i64>>;
/// Says in plain code what a spec says.
type IsValid = fn(&Numbers) -> bool;
type IsTrue = fn(&[i64]) -> bool;

const GRAPH: &str =
    "n m;repeat m;  u v;---;1 <= n <= 12;0 <= m <= 40;1 <= u < v <= n;simple u v;connected u v";

const SPECS: [(&str, IsValid); 10] = [
    ("n;a[n];---;0 <= n <= 9;-5 <= a <= 10^9", |lines| {
        let n = lines[0][0];
        (0..=9).contains(&n) && is_list(&lines[1], n, -5, 1_000_000_000)
    }),
    ("n m;---;1 <= n, m;n*m <= 1000", |lines| {
        lines[0][0] >= 1 && lines[0][1] >= 1 && lines[0][0] * lines[0][1] <= 1000
    }),
    (
        "n;p[n];---;2 <= n <= 30;1 <= p <= n;distinct p;p != i",
        |lines| {
            let (n, p) = (lines[0][0], &lines[1]);
            let is_deranged = p.iter().zip(1..).all(|(&value, place)| value != place);
            (2..=30).contains(&n) && is_list(p, n, 1, n) && are_distinct(p) && is_deranged
        },
    ),
    (
        "n;a[n];b[n];---;1 <= n <= 20;1 <= a < b <= 25;increasing a;sorted b",
        |lines| {
            let (n, a, b) = (lines[0][0], &lines[1], &lines[2]);
            let is_ordered = a.is_sorted() && are_distinct(a) && b.is_sorted();
            let is_below = a.iter().zip(b).all(|(a, b)| a < b);
            (1..=20).contains(&n)
                && is_list(a, n, 1, 25)
                && is_list(b, n, 1, 25)
                && is_ordered
                && is_below
        },
    ),
    (
        "n s;a[n];---;1 <= n <= 9;0 <= s <= 99;1 <= a <= 7;sum a = s",
        |lines| {
            let (n, a) = (lines[0][0], &lines[1]);
            (1..=9).contains(&n) && is_list(a, n, 1, 7) && a.iter().sum::<i64>() == lines[0][1]
        },
    ),
    (
        "t;repeat t;  n a[n];---;1 <= t <= 20;2 <= n <= 15;0 <= a <= 1;sum n <= 25",
        |lines| {
            let tests = &lines[1..];
            let mut each = tests.iter();
            !tests.is_empty()
                && tests.len() as i64 == lines[0][0]
                && each
                    .all(|test| (2..=15).contains(&test[0]) && is_list(&test[1..], test[0], 0, 1))
                && tests.iter().map(|test| test[0]).sum::<i64>() <= 25
        },
    ),
    ("a[3];k;---;0 <= a <= k <= 6", |lines| {
        lines[1][0] <= 6 && is_list(&lines[0], 3, 0, lines[1][0])
    }),
    (
        "n;repeat n;  x y;---;1 <= n <= 20;|x|, |y| <= 2;distinct x y",
        |lines| {
            let points = &lines[1..];
            let is_inside = points.iter().all(|point| is_list(point, 2, -2, 2));
            (1..=20).contains(&lines[0][0])
                && points.len() as i64 == lines[0][0]
                && is_inside
                && are_distinct(points)
        },
    ),
    (
        "repeat until 0 0;  a b;---;0 <= a, b <= 3;|a - b| <= 1",
        |lines| {
            let (last, pairs) = lines.split_last().unwrap();
            let mut pairs = pairs.iter();
            *last == [0, 0]
                && pairs.all(|pair| {
                    is_list(pair, 2, 0, 3) && pair != last && pair[0].abs_diff(pair[1]) <= 1
                })
        },
    ),
    (GRAPH, is_a_connected_graph),
];

fn is_list(values: &[i64], count: i64, low: i64, high: i64) -> bool {
    values.len() as i64 == count && values.iter().all(|value| (low..=high).contains(value))
}

fn are_distinct<T: std::hash::Hash + Eq>(values: &[T]) -> bool {
    values.iter().collect::<HashSet<_>>().len() == values.len()
}

fn is_a_connected_graph(lines: &Numbers) -> bool {
    let n = lines[0][0];
    let edges = &lines[1..];
    let mut reached = HashSet::from([1]);
    for edge in edges.iter().cycle().take(edges.len() * edges.len()) {
        if edge.iter().any(|end| reached.contains(end)) {
            reached.extend(edge);
        }
    }
    (1..=12).contains(&n)
        && edges.len() as i64 == lines[0][1]
        && edges.len() <= 40
        && edges
            .iter()
            .all(|edge| is_list(edge, 2, 1, n) && edge[0] < edge[1])
        && are_distinct(edges)
        && reached.len() as i64 == n
}

fn drawn(spec: &Spec, shape: Shape, seed: usize) -> String {
    let drawn = draw(spec, shape, seed as u64).unwrap_or_else(|error| panic!("{shape:?}: {error}"));
    String::from_utf8(drawn.input).unwrap()
}

fn stress_inputs(spec: &Spec, runs: usize) -> Vec<String> {
    let shapes = (0..runs).map(|run| Shape::of_run(run, runs));
    shapes
        .zip(0..)
        .map(|(shape, seed)| drawn(spec, shape, seed))
        .collect()
}

fn numbers(input: &str) -> Numbers {
    let mut lines = Vec::new();
    for line in input.lines() {
        lines.push(
            line.split_terminator(' ')
                .map(|word| word.parse().unwrap())
                .collect(),
        );
    }
    lines
}

fn text(lines: &Numbers) -> String {
    let mut text = String::new();
    for line in lines {
        text += &Vec::from_iter(line.iter().map(i64::to_string)).join(" ");
        text.push('\n');
    }
    text
}

#[test]
fn whatever_is_drawn_obeys_the_rules() {
    for (text, is_valid) in SPECS {
        let spec = spec(text);
        let cases = (0..12).map(|index| drawn(&spec, Shape::of_case(&spec, index), index));
        for input in cases.chain(stress_inputs(&spec, 100)) {
            assert!(is_valid(&numbers(&input)), "{text}\n{input}");
            assert!(check(&spec, input.as_bytes()).is_ok(), "{text}\n{input}");
        }
    }
}

#[test]
fn after_a_change_of_one_value_an_input_is_refused_exactly_if_it_breaks_a_rule() {
    for (spec_text, is_valid) in SPECS {
        let spec = spec(spec_text);
        let mut refusals = 0;
        for input in stress_inputs(&spec, 12) {
            let lines = numbers(&input);
            for (row, line) in lines.iter().enumerate().take(8) {
                for (column, step) in (0..line.len()).flat_map(|column| [(column, -1), (column, 1)])
                {
                    let mut changed = lines.clone();
                    changed[row][column] += step;
                    let is_accepted = check(&spec, text(&changed).as_bytes()).is_ok();
                    assert_eq!(is_accepted, is_valid(&changed), "{spec_text}\n{changed:?}");
                    refusals += usize::from(!is_accepted);
                }
            }
        }
        assert!(refusals > 0, "{spec_text}");
    }
}

#[test]
fn a_recipe_goes_from_the_smallest_input_by_each_bound_to_the_largest() {
    let spec = spec("n;a[n];---;2 <= n <= 40;-7 <= a <= 900");
    let cases: Vec<_> = (0..6)
        .map(|index| numbers(&drawn(&spec, Shape::of_case(&spec, index), index)))
        .collect();
    assert_eq!(cases[0], [vec![2], vec![-7, -7]]);
    assert_eq!(cases[1][0], [2]);
    assert_eq!(cases[2][0], [40]);
    assert!(cases[3][1].iter().all(|&value| value == -7));
    assert!(cases[4][1].iter().all(|&value| value == 900));
    assert_eq!(cases[5], [vec![40], vec![900; 40]]);
}

#[test]
fn a_bound_is_reached_though_other_names_must_make_room_for_it() {
    let graph = spec(GRAPH);
    assert_eq!(
        numbers(&drawn(&graph, Shape::of_case(&graph, 4), 0))[0][1],
        40
    );
    let tests = spec("t;repeat t;  n;  a[n];---;1 <= t <= 9;1 <= n <= 50;sum n <= 50");
    assert_eq!(
        numbers(&drawn(&tests, Shape::of_case(&tests, 4), 0))[1],
        [50]
    );
}

#[test]
fn a_stress_test_has_equal_ordered_and_spread_values() {
    let inputs = stress_inputs(&spec("a[9];---;1 <= a <= 10^9"), 1000);
    let arrays: Vec<_> = inputs
        .iter()
        .map(|input| numbers(input).remove(0))
        .collect();
    assert!(
        arrays
            .iter()
            .any(|a| a[0] > 1 && a[0] < 1_000_000_000 && *a == [a[0]; 9])
    );
    assert!(arrays.iter().any(|a| are_distinct(a) && a.is_sorted()));
    assert!(
        arrays
            .iter()
            .any(|a| are_distinct(a) && a.iter().rev().is_sorted())
    );
    assert!(
        arrays
            .iter()
            .any(|a| a.contains(&1) && a.contains(&1_000_000_000))
    );
}

#[test]
fn what_is_said_of_an_input_is_true_of_it() {
    let spec = spec("a[6];p[6];---;1 <= a <= 10^9;1 <= p <= 6;distinct p");
    let claims: [(&str, IsTrue); 4] = [
        ("all equal", |a| a == [a[0]; 6]),
        ("ascending", |a| a.is_sorted()),
        ("at the highest", |a| a == [1_000_000_000; 6]),
        ("small", |a| is_list(a, 6, 1, 101)),
    ];
    for (words, is_true) in claims {
        let mut times_said = 0;
        for seed in 0..100 {
            let drawn = draw(&spec, Shape::Mixed(10), seed).unwrap();
            let lines = numbers(str::from_utf8(&drawn.input).unwrap());
            assert!(!drawn.description.contains("`p`"));
            if drawn.description.contains(words) {
                assert!(is_true(&lines[0]), "{}: {lines:?}", drawn.description);
                times_said += 1;
            }
        }
        assert!(times_said > 0, "{words}");
    }
}

#[test]
fn a_stress_test_has_paths_and_stars() {
    let spec = spec("repeat 19;  u v;---;1 <= u, v <= 20;connected u v");
    let mut highest_degrees = HashSet::new();
    for input in stress_inputs(&spec, 60) {
        let ends = numbers(&input).concat();
        let degrees = (1..=20).map(|vertex| ends.iter().filter(|&&end| end == vertex).count());
        highest_degrees.extend(degrees.max());
    }
    assert!(highest_degrees.contains(&2) && highest_degrees.contains(&19));
}

#[test]
fn strings_and_decimals_are_drawn_as_they_are_described() {
    let spec = spec("n;s,x;---;1 <= n <= 30;s = /(<|>)[a-z]{n}/;decimals 2 x;-1 < x < 1");
    let mut has_a_long_run = false;
    for input in stress_inputs(&spec, 100) {
        let (count, rest) = input.trim_end().split_once('\n').unwrap();
        let (string, number) = rest.split_once(',').unwrap();
        let letters = string.strip_prefix(['<', '>']).unwrap();
        assert_eq!(letters.len().to_string(), count);
        assert!(letters.bytes().all(|letter| letter.is_ascii_lowercase()));
        assert_eq!(number.trim_start_matches('-').len(), "0.00".len());
        assert!(number.parse::<f64>().unwrap().abs() < 1.0);
        has_a_long_run |= letters.contains("aaaaaaaaaa");
    }
    assert!(has_a_long_run);
}

#[test]
fn rules_that_nothing_obeys_are_refused_with_their_line() {
    for (text, line) in [
        ("a[5];---;1 <= a <= 4;distinct a", 4),
        ("repeat 2;  u v;---;1 <= u, v <= 9;connected u v", 5),
        ("a[3];---;2 <= a;sum a <= 5", 4),
        ("a b c;---;1 <= a, b, c <= 2;a != b != c != a", 4),
    ] {
        match draw(&spec(text), Shape::Mixed(10), 1) {
            Err(DrawError::Unsatisfied(error)) => assert_eq!(error.place.line, line, "{text}"),
            _ => panic!("{text}"),
        }
    }
}

#[test]
fn an_input_past_the_size_limit_is_refused_before_it_is_written() {
    for text in [
        "n;a[n];---;1 <= n <= 10^18",
        "n;repeat n;  a[n];---;1 <= n <= 10^5;a = 10^30",
        "s;---;s = /a{1,10^9}/",
    ] {
        let outcome = draw(&spec(text), Shape::Largest, 1);
        assert!(matches!(outcome, Err(DrawError::TooLarge(_))), "{text}");
    }
}
