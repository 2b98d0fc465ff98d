//! Comparing images whose files differ.

use std::path::Path;

use png::{DeflateCompression, Filter};

use crate::contender::Contender;
use crate::fixtures::{shell, write};
use crate::race::Race;

/// Pillow, which draws Jutge's references, picks a filter for each row.
const SAVE_AGAIN_WITH_PILLOW: &str = r#"pillow-python -c "
from PIL import Image
for name, level in [('expected.png', 9), ('equal.png', 3), ('wrong.png', 3)]:
    Image.open(name).save(name, compress_level=level)
""#;

#[derive(Clone, Copy)]
struct Size {
    width: u32,
    height: u32,
}

/// Gives the colour of one pixel.
type Painter = fn(x: u32, y: u32) -> [u8; 3];

pub fn measure(folder: &Path) {
    for (width, height) in [(900, 1000), (3840, 2160), (3840, 8640)] {
        let size = Size { width, height };
        write_images(folder, size, drawing);
        shell(folder, SAVE_AGAIN_WITH_PILLOW);
        race_against_odiff("A drawing saved by Pillow", size, folder);
    }

    let size = Size {
        width: 3840,
        height: 2160,
    };
    write_images(folder, size, drawing);
    race_against_odiff("A drawing with only Paeth rows", size, folder);
    write_images(folder, size, photograph);
    race_against_odiff("A photograph with only Paeth rows", size, folder);
}

fn race_against_odiff(subject: &str, size: Size, folder: &Path) {
    let our_diff = "judge diff expected.png wrong.png --out ours.png";
    let their_diff = "odiff -t 0 expected.png wrong.png theirs.png";
    let contenders = [
        Contender::new("judge diff, equal", "judge diff expected.png equal.png"),
        Contender::new("odiff, equal", "odiff -t 0 expected.png equal.png"),
        Contender::new("judge diff, one wrong", our_diff).exiting(1),
        Contender::new("odiff, one wrong", their_diff).exiting(22),
    ];
    let title = format!("{subject}, {}×{}", size.width, size.height);
    Race::run(&title, folder, 11, contenders)
        .ratio_at_most("judge diff, equal", "odiff, equal", 0.5)
        .ratio_at_most("judge diff, one wrong", "odiff, one wrong", 1.0)
        .memory("judge diff, equal")
        .memory("judge diff, one wrong");
}

/// Writes `expected.png`, `equal.png` in other bytes, and `wrong.png` with one pixel off by one.
fn write_images(folder: &Path, size: Size, paint: Painter) {
    let mut samples = Vec::new();
    for y in 0..size.height {
        for x in 0..size.width {
            samples.extend(paint(x, y));
        }
    }
    write(folder.join("expected.png"), encode(size, &samples, 6));
    write(folder.join("equal.png"), encode(size, &samples, 3));
    let near_the_middle = samples.len() / 2 + 300;
    samples[near_the_middle] ^= 1;
    write(folder.join("wrong.png"), encode(size, &samples, 3));
}

/// Every row gets the Paeth filter, which is the slowest to undo.
fn encode(size: Size, samples: &[u8], compression_level: u8) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(DeflateCompression::Level(compression_level));
    encoder.set_filter(Filter::Paeth);
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(samples).unwrap();
    writer.finish().unwrap();
    file
}

/// Flat discs, as a solution draws them.
fn drawing(x: u32, y: u32) -> [u8; 3] {
    let across = (x % 100).abs_diff(50);
    let down = (y % 100).abs_diff(50);
    let is_in_a_disc = across * across + down * down < 50 * 50;
    if !is_in_a_disc {
        return [160, 82, 45];
    }
    let disc = x / 100 * 7 + y / 100 * 13;
    [disc * 40, disc * 90, disc * 150].map(|sample| sample as u8)
}

/// Gradients with grain, which hardly compress.
fn photograph(x: u32, y: u32) -> [u8; 3] {
    let place = x.wrapping_mul(2_654_435_761) ^ y.wrapping_mul(2_246_822_519);
    let grain = place.wrapping_mul(3_266_489_917);
    let red = x / 16 + (grain >> 29);
    let green = y / 9 + (grain >> 26 & 7);
    let blue = (x + y) / 24 + (grain >> 23 & 7);
    [red, green, blue].map(|sample| sample as u8)
}
