//! Mastermind: draw each guess beside its clue.
//!
//! The black pegs are the positions where guess and secret agree. Ignoring position, a colour can
//! be paired as many times as the code with fewer of it holds it; those pairs, less the black
//! ones, are the white pegs. So no pairing has to be searched for.

use std::array;
use std::error::Error;
use std::iter::{repeat_n, zip};
use std::num::NonZeroUsize;
use std::str::FromStr;

use problems::canvas::{Canvas, Color};
use problems::scan::{self, Scanner};

const CODE_LENGTH: usize = 4;
const CELL_SIZE: i32 = 100;
const FIRST_CLUE_COLUMN: i32 = 5;
const COLUMNS: i32 = 9;

/// Each peg's letter, and the name of its colour.
const PALETTE: [(char, &str); 6] = [
    ('B', "blue"),
    ('G', "green"),
    ('O', "orange"),
    ('P', "pink"),
    ('R', "red"),
    ('Y', "yellow"),
];

/// A secret or a guess, as indices into `PALETTE`.
#[derive(Clone, Copy, PartialEq)]
struct Code([usize; CODE_LENGTH]);

impl Code {
    fn pegs_per_color(self) -> [usize; PALETTE.len()] {
        array::from_fn(|color| self.0.iter().filter(|&&peg| peg == color).count())
    }
}

impl FromStr for Code {
    type Err = &'static str;

    fn from_str(letters: &str) -> Result<Self, Self::Err> {
        let pegs: Option<Vec<usize>> = letters
            .chars()
            .map(|letter| PALETTE.iter().position(|&(known, _)| known == letter))
            .collect();
        pegs.and_then(|pegs| pegs.try_into().ok())
            .map(Self)
            .ok_or("a code is four letters from BGOPRY")
    }
}

#[derive(Debug, PartialEq)]
struct Clue {
    black: usize,
    white: usize,
}

impl Clue {
    fn new(secret: Code, guess: Code) -> Self {
        let black = zip(secret.0, guess.0).filter(|(a, b)| a == b).count();
        let paired: usize = zip(secret.pegs_per_color(), guess.pegs_per_color())
            .map(|(in_secret, in_guess)| in_secret.min(in_guess))
            .sum();
        let white = paired - black;
        Self { black, white }
    }
}

struct Game {
    secret: Code,
    guesses: Vec<Code>,
}

impl Game {
    fn parse(input: &str) -> Result<Self, scan::Error> {
        let mut scanner = Scanner::new(input);
        let secret = scanner.read("the secret")?;
        let count: NonZeroUsize = scanner.read("a positive number of guesses")?;
        let guesses = (1..=count.get())
            .map(|number| scanner.read(&format!("guess {number} of {count}")))
            .collect::<Result<_, _>>()?;
        scanner.finish()?;
        Ok(Self { secret, guesses })
    }

    fn guesses_played(&self) -> &[Code] {
        match self.guesses.iter().position(|&guess| guess == self.secret) {
            Some(win) => &self.guesses[..=win],
            None => &self.guesses,
        }
    }
}

pub fn solve(input: &str) -> Result<Canvas, Box<dyn Error>> {
    let game = Game::parse(input)?;
    let played = game.guesses_played();
    let width = COLUMNS * CELL_SIZE;
    let height = i32::try_from(played.len())
        .ok()
        .and_then(|rows| rows.checked_mul(CELL_SIZE))
        .ok_or("the game is too long for one image")?;
    let mut board = Canvas::new(width as u32, height as u32, Color::named("sienna")?);

    for (row, &guess) in zip(0.., played) {
        let Clue { black, white } = Clue::new(game.secret, guess);
        let guess_pegs = zip(0.., guess.0.map(|peg| PALETTE[peg].1));
        let clue_colors = repeat_n("black", black).chain(repeat_n("white", white));
        for (column, color) in guess_pegs.chain(zip(FIRST_CLUE_COLUMN.., clue_colors)) {
            board.ellipse(cell_bounds(column, row), Color::named(color)?);
        }
    }
    Ok(board)
}

fn cell_bounds(column: i32, row: i32) -> [i32; 4] {
    let (left, top) = (column * CELL_SIZE, row * CELL_SIZE);
    [left, top, left + CELL_SIZE - 1, top + CELL_SIZE - 1]
}

#[cfg(test)]
#[expect(dead_code, reason = "the tests use the method, not the program")]
mod reference;

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn clue(secret: &str, guess: &str) -> (usize, usize) {
        let clue = Clue::new(secret.parse().unwrap(), guess.parse().unwrap());
        (clue.black, clue.white)
    }

    fn turns(input: &str) -> usize {
        Game::parse(input).unwrap().guesses_played().len()
    }

    #[test]
    fn a_position_is_paired_at_most_once() {
        assert_eq!(clue("RGBY", "RRRR"), (1, 0));
        assert_eq!(clue("RRRG", "GGBR"), (0, 2));
        assert_eq!(clue("RRGB", "BGRR"), (0, 4));
        assert_eq!(clue("RRGB", "RGRR"), (1, 2));
    }

    #[test]
    fn play_stops_at_the_first_win() {
        assert_eq!(turns("BGOP 4 YYYY BGOP RRRR BGOP"), 2);
        assert_eq!(turns("BGOP 2 YYYY RRRR"), 2);
    }

    #[test]
    fn malformed_input_is_explained() {
        let faults = [
            ("", "expected the secret"),
            ("RGB 1 RGBY", "four letters"),
            ("RGBY 0", "positive number"),
            ("RGBY 4000000000 RGBY", "expected guess 2"),
            ("RGBY\n1\nRRRR\nGGGG\n", "line 4: expected the end"),
        ];
        for (input, explanation) in faults {
            assert!(
                solve(input).unwrap_err().to_string().contains(explanation),
                "{input}"
            );
        }
    }

    #[test]
    fn a_row_is_the_guess_a_gap_and_the_clue() {
        let board = solve("RRGB 1 RGRY").unwrap();
        let cells = "red green red yellow sienna black white white sienna";
        for (x, name) in zip((50..).step_by(100), cells.split(' ')) {
            assert_eq!(board.pixel(x, 50), Color::named(name).ok(), "x = {x}");
        }
        assert_eq!(board.pixel(900, 0), None);
        assert_eq!(board.pixel(0, 100), None);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2000,
            rng_seed: RngSeed::Fixed(2019),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn counting_agrees_with_pairing(secret in "[BGOPRY]{4}", guess in "[BGOPRY]{4}") {
            prop_assert_eq!(clue(&secret, &guess), reference::pair_pegs(&secret, &guess));
        }
    }
}
