//! Prints a game of up to 22 guesses. Uniform guesses seldom come near the secret, so games often
//! use few colours, and guesses are often the secret shuffled, altered or whole.

use std::process::ExitCode;

use problems::random::{self, Random};

type Code = [char; 4];

fn any_code(random: &mut Random, colors: &[char]) -> Code {
    std::array::from_fn(|_| *random.pick(colors))
}

fn guess_at(random: &mut Random, secret: Code, colors: &[char]) -> Code {
    let mut guess = secret;
    match random.range(0..=3) {
        0 => random.shuffle(&mut guess),
        1 => guess[random.range(0..=3)] = *random.pick(colors),
        _ => guess = any_code(random, colors),
    }
    guess
}

fn generate(random: &mut Random, size: usize) -> String {
    let mut palette = ['B', 'G', 'O', 'P', 'R', 'Y'];
    random.shuffle(&mut palette);
    let colors = &palette[..random.range(2..=palette.len())];
    let secret = any_code(random, colors);

    // Wins are placed on purpose: accidental ones would cut nearly every long game short.
    let count = random.range(1..=2 + size / 5);
    let mut guesses = Vec::new();
    while guesses.len() < count {
        let guess = guess_at(random, secret, colors);
        if guess != secret {
            guesses.push(guess);
        }
    }
    for _ in 0..*random.pick(&[0, 0, 1, 2]) {
        guesses[random.range(0..=count - 1)] = secret;
    }

    let line = |code: Code| String::from_iter(code) + "\n";
    let guess_lines: String = guesses.into_iter().map(line).collect();
    format!("{}{count}\n{guess_lines}", line(secret))
}

fn main() -> ExitCode {
    random::run(generate)
}
