//! Edits good specs and inputs at random. Nothing may panic or hang. `FUZZ_ROUNDS` makes it run for longer.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::lines;
use crate::spec::{Shape, check, draft, draw, parse};

const SPECS: [&str; 5] = [
    "n m;repeat m;  u v w;q;x[q];---;2 <= n <= 9;1 <= m, q <= 9;1 <= u, v, x <= n;simple u v;connected u v",
    "t;repeat t;  n k;  a[n];  b[n];---;1 <= k <= n <= 9;1 <= a < b <= 99;increasing a;sum n*k <= 50",
    "repeat until 0 0;  one of;    \"go\" x;    name,x y;---;name = /(a|b c)+é?/;decimals 2 y;|x| <= y^2 / 3;distinct x",
    "n m;repeat n-1;  row p[i];k;---;1 <= n, m <= min(5, 2e1);row = /[^#]{1,m}\\d*/;p != i;sum p = m;sorted p",
    "repeat until end;  a b;c;---;-10^38 <= a, b, c <= 10^38;a*b > c;distinct a b",
];
const PIECES: [&str; 24] = [
    "\n",
    " ",
    "  ",
    "0",
    "-",
    "1",
    "99999999999999999999",
    "n",
    "i",
    "(",
    ")",
    "[",
    "]",
    "/",
    "*",
    "^",
    "<",
    "=",
    ",",
    "|",
    "\"",
    "é",
    ".",
    "\\",
];

fn below(random: &mut TestRng, count: usize) -> usize {
    random.next_u32() as usize % count
}

fn edited(text: &str, random: &mut TestRng) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for _ in 0..=below(random, 2) {
        let start = below(random, characters.len() + 1);
        let end = (start + below(random, 3)).min(characters.len());
        let piece = PIECES.get(below(random, PIECES.len() + 6)).unwrap_or(&"");
        characters.splice(start..end, piece.chars());
    }
    characters.into_iter().collect()
}

#[test]
fn no_edit_of_a_spec_or_an_input_panics_or_hangs() {
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(600, |rounds| rounds.parse().unwrap());
    let mut random = TestRng::deterministic_rng(RngAlgorithm::XorShift);
    let mut inputs = 0;
    for round in 0..rounds {
        let text = edited(&lines(SPECS[round % SPECS.len()]), &mut random);
        println!("round {round}: {text:?}");
        let spec = match parse(&text) {
            Ok(spec) => spec,
            Err(error) => {
                assert!(error.place.line <= text.lines().count().max(1));
                continue;
            }
        };
        let shape = [Shape::Smallest, Shape::Mixed(3), Shape::Mixed(6)][round % 3];
        let Ok(drawn) = draw(&spec, shape, round as u64) else {
            continue;
        };
        inputs += 1;
        let input = edited(str::from_utf8(&drawn.input).unwrap(), &mut random);
        if let Err(violation) = check(&spec, input.as_bytes()) {
            assert!(violation.line <= input.lines().count() + 1);
        }
        if round % 10 == 0 {
            let drafted = draft(&[&input]);
            let outcome = check(&parse(&drafted).unwrap(), input.as_bytes());
            assert!(outcome.is_ok(), "{input:?}\n{drafted}\n{outcome:?}");
        }
    }
    assert!(inputs > rounds / 20);
}
