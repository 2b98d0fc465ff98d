//! The canvas against images that Pillow drew (see `pillow/draw.py`), and against itself.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use problems::canvas::{Canvas, Color};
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
    (top..top + HEIGHT)
        .flat_map(|y| (left..left + WIDTH).map(move |x| canvas.pixel(x, y).unwrap()))
        .collect()
}

fn decode(bytes: &[u8], transformations: png::Transformations) -> Vec<Color> {
    let mut decoder = png::Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(transformations);
    let mut reader = decoder.read_info().unwrap();
    let mut samples = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut samples).unwrap();
    assert_eq!(frame.color_type, png::ColorType::Rgb);
    assert_eq!(frame.width, WIDTH as u32);
    let (pixels, _) = samples.as_chunks();
    let color = |&[red, green, blue]: &[u8; 3]| Color::rgb(red, green, blue);
    pixels.iter().map(color).collect()
}

fn draw(canvas: &mut Canvas, kind: &str, coordinates: &[i32]) {
    let points: Vec<_> = coordinates
        .chunks(2)
        .map(|pair| (pair[0], pair[1]))
        .collect();
    match kind {
        "point" => canvas.point(coordinates[0], coordinates[1], PINK),
        "line" => canvas.line(&points, PINK),
        "polygon" => canvas.polygon(&points, PINK),
        "ellipse" => canvas.ellipse(coordinates.try_into().unwrap(), PINK),
        "rectangle" => canvas.rectangle(coordinates.try_into().unwrap(), PINK),
        other => panic!("unknown shape {other}"),
    }
}

#[test]
fn shapes_match_pillow() {
    let shapes = include_str!("pillow/shapes.txt").lines();
    let sheet = decode(
        include_bytes!("pillow/shapes.png"),
        png::Transformations::EXPAND,
    );
    let tiles = sheet.chunks((WIDTH * HEIGHT) as usize);
    assert_eq!(shapes.clone().count(), tiles.len());

    for (shape, expected) in shapes.zip(tiles) {
        let mut words = shape.split_whitespace();
        let kind = words.next().unwrap();
        let coordinates: Vec<_> = words.map(|word| word.parse().unwrap()).collect();
        let mut tile = blank_tile();
        draw(&mut tile, kind, &coordinates);
        assert!(window(&tile, 0, 0) == expected, "{shape} differs");
    }
}

#[test]
fn a_polygon_that_pillow_refuses_draws_nothing() {
    let mut tile = blank_tile();
    tile.polygon(&[], PINK);
    tile.polygon(&[(5, 5)], PINK);
    assert_eq!(tile, blank_tile());
}

#[test]
fn a_saved_image_holds_the_canvas() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("saved-canvas.png");
    let mut tile = blank_tile();
    tile.ellipse([-5, 3, 30, 40], PINK);
    tile.save(&path).unwrap();
    assert!(
        decode(&fs::read(path).unwrap(), png::Transformations::IDENTITY) == window(&tile, 0, 0)
    );
}

#[test]
fn a_failed_save_names_the_file() {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("no-such-folder/output.png");
    let error = blank_tile().save(path).unwrap_err();
    assert!(error.to_string().contains("no-such-folder"), "{error}");
}

/// Favours the values at which arithmetic overflows.
fn any_coordinate() -> impl Strategy<Value = i32> {
    prop_oneof![
        i32::MIN..i32::MIN + 2,
        i32::MAX - 1..=i32::MAX,
        -2..6,
        any::<i32>()
    ]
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

    #[test]
    fn no_shape_panics(
        (width, height) in (0..5u32, 0..5u32),
        coordinates in prop::array::uniform10(any_coordinate()),
    ) {
        let mut canvas = Canvas::new(width, height, SIENNA);
        for (kind, count) in [("point", 2), ("rectangle", 4), ("ellipse", 4), ("line", 10), ("polygon", 10)] {
            draw(&mut canvas, kind, &coordinates[..count]);
        }
    }
}
