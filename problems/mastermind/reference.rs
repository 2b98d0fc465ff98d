//! The brute force: pairs the pegs one by one, then decides each pixel on its own. It does not use
//! the canvas, so a stress run checks that too.

use std::error::Error;
use std::fs::File;
use std::process::ExitCode;

use problems::scan::{self, Scanner};

const SIENNA: [u8; 3] = [160, 82, 45];

/// The numbers of black and white pegs, found by taking away each pair as it is made.
pub fn pair_pegs(secret: &str, guess: &str) -> (usize, usize) {
    let (mut unpaired, misplaced): (Vec<char>, Vec<char>) = secret
        .chars()
        .zip(guess.chars())
        .filter(|(hidden, guessed)| hidden != guessed)
        .unzip();
    let black = secret.len() - unpaired.len();
    let mut white = 0;
    for peg in misplaced {
        if let Some(partner) = unpaired.iter().position(|&hidden| hidden == peg) {
            unpaired.remove(partner);
            white += 1;
        }
    }
    (black, white)
}

/// A turn's nine cells as letters, with K for black, W for white and a space for no peg.
fn spell_row(secret: &str, guess: &str) -> String {
    let (black, white) = pair_pegs(secret, guess);
    format!("{guess} {:4}", "K".repeat(black) + &"W".repeat(white))
}

fn color_of(cell: char) -> [u8; 3] {
    match cell {
        'B' => [0, 0, 255],
        'G' => [0, 128, 0],
        'O' => [255, 165, 0],
        'P' => [255, 192, 203],
        'R' => [255, 0, 0],
        'Y' => [255, 255, 0],
        'K' => [0, 0, 0],
        'W' => [255, 255, 255],
        _ => SIENNA,
    }
}

/// Whether a cell's pixel is in Pillow's disc of this size: the circle through the outermost
/// pixel centres must reach the middle of one of the pixel's two inner edges.
fn is_in_disc(column: i32, row: i32) -> bool {
    let (x, y) = ((2 * column - 99).abs(), (2 * row - 99).abs());
    let is_in_circle = |x: i32, y: i32| x * x + y * y < 99 * 99;
    is_in_circle(x - 1, y) || is_in_circle(x, y - 1)
}

fn save(rows: &[String]) -> Result<(), Box<dyn Error>> {
    let mut samples = Vec::new();
    for row in rows {
        for y in 0..100 {
            for peg in row.chars().map(color_of) {
                for x in 0..100 {
                    samples.extend(if is_in_disc(x, y) { peg } else { SIENNA });
                }
            }
        }
    }
    let height = u32::try_from(100 * rows.len())?;
    let mut encoder = png::Encoder::new(File::create("output.png")?, 900, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    Ok(writer.finish()?)
}

fn read_code(scanner: &mut Scanner) -> Result<String, Box<dyn Error>> {
    let code: String = scanner.read("a code")?;
    if code.len() != 4 || !code.chars().all(|letter| "BGOPRY".contains(letter)) {
        return Err(format!("{code:?} is not four letters from BGOPRY").into());
    }
    Ok(code)
}

fn main() -> ExitCode {
    scan::run(|input| {
        let mut scanner = Scanner::new(input);
        let secret = read_code(&mut scanner)?;
        let mut rows = Vec::new();
        for _ in 0..scanner.read::<usize>("the number of guesses")? {
            let guess = read_code(&mut scanner)?;
            rows.push(spell_row(&secret, &guess));
            if guess == secret {
                break;
            }
        }
        save(&rows)
    })
}
