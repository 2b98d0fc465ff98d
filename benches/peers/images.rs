//! Comparing images whose files differ.

use std::path::Path;

use png::{DeflateCompression, Filter};

use crate::race::{Contender, Race, run, write};

type Painter = fn(u32, u32) -> [u8; 3];

/// Flat discs, as a solution draws them.
fn drawing(x: u32, y: u32) -> [u8; 3] {
    let (across, down, cell) = (
        (x % 100).abs_diff(50),
        (y % 100).abs_diff(50),
        x / 100 * 7 + y / 100 * 13,
    );
    if across * across + down * down < 2500 {
        [cell * 40, cell * 90, cell * 150].map(|sample| sample as u8)
    } else {
        [160, 82, 45]
    }
}

/// Gradients with grain, which hardly compress.
fn photograph(x: u32, y: u32) -> [u8; 3] {
    let grain =
        (x.wrapping_mul(2_654_435_761) ^ y.wrapping_mul(2_246_822_519)).wrapping_mul(3_266_489_917);
    [
        x / 16 + (grain >> 29),
        y / 9 + (grain >> 26 & 7),
        (x + y) / 24 + (grain >> 23 & 7),
    ]
    .map(|sample| sample as u8)
}

/// Pillow, which draws Jutge's references, picks a filter for each row.
const PILLOW: &str = "pillow-python -c \"from PIL import Image; [Image.open(name + '.png').save(name + '.png', compress_level=level) for name, level in [('expected', 9), ('equal', 3), ('wrong', 3)]]\"";

/// With the Paeth filter on every row, which is the slowest to undo.
fn save(path: &Path, (width, height): (u32, u32), pixels: &[u8], level: u8) {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_deflate_compression(DeflateCompression::Level(level));
    encoder.set_filter(Filter::Paeth);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(pixels)
        .unwrap();
    write(path, file);
}

/// Writes `expected.png`, `equal.png` in other bytes, and `wrong.png` with one pixel off by one.
fn prepare(folder: &Path, size: (u32, u32), paint: Painter) {
    let mut pixels: Vec<u8> = (0..size.1)
        .flat_map(|y| (0..size.0).flat_map(move |x| paint(x, y)))
        .collect();
    save(&folder.join("expected.png"), size, &pixels, 6);
    save(&folder.join("equal.png"), size, &pixels, 3);
    let middle = pixels.len() / 2 + 300;
    pixels[middle] ^= 1;
    save(&folder.join("wrong.png"), size, &pixels, 3);
}

pub fn compare(folder: &Path) {
    let subjects: [(&str, Painter, _, _); 5] = [
        (
            "drawing saved by Pillow",
            drawing,
            (900, 1000),
            Some(PILLOW),
        ),
        (
            "drawing saved by Pillow",
            drawing,
            (3840, 2160),
            Some(PILLOW),
        ),
        (
            "drawing saved by Pillow",
            drawing,
            (3840, 8640),
            Some(PILLOW),
        ),
        ("drawing with only Paeth rows", drawing, (3840, 2160), None),
        (
            "photograph with only Paeth rows",
            photograph,
            (3840, 2160),
            None,
        ),
    ];
    for (kind, paint, size, resave) in subjects {
        prepare(folder, size, paint);
        resave.into_iter().for_each(|command| run(folder, command));
        let contenders = [
            Contender::new("judge diff, equal", "judge diff expected.png equal.png"),
            Contender::new("odiff, equal", "odiff -t 0 expected.png equal.png"),
            Contender::new(
                "judge diff, one wrong",
                "judge diff expected.png wrong.png --out ours.png",
            )
            .exiting(1),
            Contender::new(
                "odiff, one wrong",
                "odiff -t 0 expected.png wrong.png theirs.png",
            )
            .exiting(22),
        ];
        Race::run(
            &format!("A {kind}, {}×{}", size.0, size.1),
            folder,
            11,
            contenders,
        )
        .ratio("judge diff, equal", "odiff, equal", Some(0.5))
        .ratio("judge diff, one wrong", "odiff, one wrong", Some(1.0))
        .memory("judge diff, equal")
        .memory("judge diff, one wrong");
    }
}
