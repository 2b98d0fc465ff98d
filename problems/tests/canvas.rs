//! The canvas against images that Pillow drew (see `pillow/draw.py`), and against itself.

use std::io::Cursor;
use std::path::Path;
use std::{array, fs};

use problems::canvas::{Canvas, Color};
use problems::scan::Scanner;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const WIDTH: i32 = 48;
const HEIGHT: i32 = 32;
const SIENNA: Color = Color::rgb(160, 82, 45);
const PINK: Color = Color::rgb(255, 192, 203);

fn blank_tile() -> Canvas {
    Canvas::new(WIDTH as u32, HEIGHT as u32, SIENNA)
}

/// The pixels of the tile-sized window whose top left corner is at (`left`, `top`).
fn window(canvas: &Canvas, left: i32, top: i32) -> Vec<Color> {
    (top..top + HEIGHT).flat_map(|y| (left..left + WIDTH).map(move |x| canvas.pixel(x, y).unwrap())).collect()
}

fn decode(bytes: &[u8]) -> Vec<Color> {
    let mut reader = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut samples).unwrap();
    assert_eq!(frame.color_type, png::ColorType::Rgb);
    assert_eq!(frame.width, WIDTH as u32);
    let (pixels, _) = samples.as_chunks();
    let color = |&[red, green, blue]: &[u8; 3]| Color::rgb(red, green, blue);
    pixels.iter().map(color).collect()
}

#[test]
fn shapes_match_pillow() {
    let shapes = include_str!("pillow/shapes.txt").lines();
    let sheet = decode(include_bytes!("pillow/shapes.png"));
    let tiles = sheet.chunks((WIDTH * HEIGHT) as usize);
    assert_eq!(shapes.clone().count(), tiles.len());

    for (shape, expected) in shapes.zip(tiles) {
        let mut scanner = Scanner::new(shape);
        let draw = match scanner.read::<String>("a shape").unwrap().as_str() {
            "ellipse" => Canvas::ellipse,
            "rectangle" => Canvas::rectangle,
            other => panic!("unknown shape {other}"),
        };
        let bounds = array::from_fn(|_| scanner.read("a coordinate").unwrap());
        let mut tile = blank_tile();
        draw(&mut tile, bounds, PINK);
        assert!(window(&tile, 0, 0) == expected, "{shape} differs");
    }
}

#[test]
fn a_saved_image_holds_the_canvas() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("saved-canvas.png");
    let mut tile = blank_tile();
    tile.ellipse([-5, 3, 30, 40], PINK);
    tile.save(&path).unwrap();
    assert!(decode(&fs::read(path).unwrap()) == window(&tile, 0, 0));
}

#[test]
fn a_failed_save_names_the_file() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("no-such-folder/output.png");
    let error = blank_tile().save(path).unwrap_err();
    assert!(error.to_string().contains("no-such-folder"), "{error}");
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(0),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn clipping_shows_the_same_pixels_as_cropping(
        (x, y) in (-60..60, -60..60),
        (width, height) in (0..90, 0..90),
    ) {
        const MARGIN: i32 = 60;
        let bounds = [x, y, x + width, y + height];
        let mut clipped = blank_tile();
        clipped.ellipse(bounds, PINK);
        let mut whole = Canvas::new(210, 210, SIENNA);
        whole.ellipse(bounds.map(|coordinate| coordinate + MARGIN), PINK);
        prop_assert!(window(&clipped, 0, 0) == window(&whole, MARGIN, MARGIN));
    }
}
