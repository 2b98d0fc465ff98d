//! Images are compared as pixels.

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use crate::pngs::{self, BLACK, DEEP, Image, Pixel, RGB, RGBA, WHITE};
use crate::project::Project;
use crate::text::diff;

const GREY: Pixel = [0x8080, 0x8080, 0x8080, 0xffff];

/// A problem whose solution draws `output`.
pub fn drawing(expected: &[u8], output: &[u8]) -> Project {
    let project = Project::with("s.sh", "cp drawn output.png");
    project
        .remove("cases/p/1.cor")
        .write("cases/p/1.png", expected)
        .write("problems/p/files/drawn", output);
    project
}

#[test]
fn the_same_pixels_are_ac_in_every_encoding() {
    let image = Image::filled(11, 9, GREY)
        .with(3, 4, BLACK)
        .with(10, 8, WHITE);
    assert_eq!(image.encodings().len(), 36);
    for encoding in image.encodings() {
        diff("std", image.png(RGB), image.png(encoding)).finds("AC");
    }
}

#[test]
fn one_wrong_pixel_is_pe_and_easy_to_find() {
    let image = Image::filled(600, 400, WHITE);
    let project = drawing(
        &image.png(RGB),
        &image
            .clone()
            .with(123, 45, [0xffff, 0xfefe, 0xffff, 0xffff])
            .png(RGB),
    );
    let report = project.run("");
    report
        .is("PE")
        .says("1 of 240,000 pixels differs, within (123, 45)..(123, 45)")
        .says("first at (123, 45): expected white #ffffff, got #fffeff");

    let saved = |name: &str| {
        image::open(project.path(&format!(".judge/failed/problems/p/s.sh/{name}")))
            .unwrap()
            .into_rgb8()
    };
    assert_eq!(saved("1.png")[(123, 45)].0, [255, 254, 255]);
    let difference = saved("1.diff.png");
    let red: Vec<_> = difference
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel.0 == [230, 0, 0])
        .map(|(x, y, _)| (x, y))
        .collect();
    assert_eq!(red, [(123, 45)]);
    for (x, y) in [(0, 45), (599, 45), (123, 0), (123, 399), (126, 42)] {
        assert_ne!(
            difference[(x, y)],
            difference[(300, 300)],
            "nothing leads to it from ({x}, {y})"
        );
    }
    project.judge("--color always").says("▀").says("difference");
    project.judge("").never_says("▀");
}

#[test]
fn rmse_parts_pe_from_wa_and_tolerance_from_both() {
    // One pixel in 400 at full contrast is an RMSE of exactly 0.05.
    let pair = |width: usize| {
        (
            Image::filled(width, 1, WHITE).png(RGB),
            Image::filled(width, 1, WHITE).with(0, 0, BLACK).png(RGB),
        )
    };
    for (checker, width, verdict) in [
        ("std", 401, "PE"),
        ("std", 399, "WA"),
        ("loosy", 401, "AC"),
        ("std,tolerance=0.1", 101, "AC"),
        ("std,tolerance=0.1", 99, "WA"),
        ("std,presentation-error=false", 401, "WA"),
    ] {
        let (expected, actual) = pair(width);
        diff(checker, expected, actual).finds(verdict);
    }
}

#[test]
fn sixteen_bits_count_in_full() {
    let grey = Image::filled(2, 2, GREY);
    diff("std", grey.png(RGB), grey.png(DEEP)).finds("AC");
    diff(
        "std",
        grey.png(RGB),
        grey.clone()
            .with(1, 1, [0x8081, 0x8080, 0x8080, 0xffff])
            .png(DEEP),
    )
    .finds("PE")
    .says("got #808180808080");
}

#[test]
fn transparency_matters_but_the_colour_under_it_does_not() {
    let filled = |pixel| Image::filled(2, 2, pixel).png(RGBA);
    diff("std", filled(WHITE), filled([0xffff, 0xffff, 0xffff, 0]))
        .finds("WA")
        .says("got #ffffff00");
    diff("std", filled([0xffff, 0, 0, 0]), filled([0, 0, 0xffff, 0])).finds("AC");
}

#[test]
fn another_size_is_ic_with_both_sizes() {
    let sized = |width, height| Image::filled(width, height, WHITE).png(RGB);
    diff("std", sized(4, 5), sized(4, 6))
        .finds("IC")
        .says("expected 4×5 pixels, got 4×6");
    diff("std", sized(6, 4), sized(4, 6))
        .finds("IC")
        .says("expected 6×4 pixels, got 4×6");
    drawing(&sized(4, 5), &pngs::claiming(60_000, 60_000))
        .run("--color always")
        .is("IC")
        .says("60000×60000");
}

#[test]
fn a_broken_output_is_ic_and_a_broken_reference_is_je() {
    let png = Image::filled(40, 40, GREY).png(RGB);
    for cut in [png.len() / 2, png.len() - 5] {
        drawing(&png, &png[..cut])
            .run("")
            .is("IC")
            .says("truncated");
        drawing(&png[..cut], &png[..cut])
            .run("")
            .is("JE")
            .says("cases/p/1.png")
            .says("truncated");
    }
    drawing(&png, b"\xff\xd8\xff\xe0 a photograph")
        .run("")
        .is("IC")
        .says("JPEG");
    drawing(&pngs::claiming(60_000, 60_000), &png)
        .run("")
        .is("JE")
        .says("over the limit");
    drawing(
        b"version https://git-lfs.github.com/spec/v1\noid sha256:00\n",
        &png,
    )
    .run("")
    .is("JE")
    .says("git lfs pull");
    for failing in ["true", "exit 1"] {
        drawing(&png[..png.len() / 2], b"")
            .write("problems/p/s.sh", failing)
            .run("")
            .is("JE");
    }
}

#[test]
fn diff_writes_the_difference_but_never_over_its_inputs() {
    let project = Project::empty();
    project
        .write("a.png", Image::filled(3, 3, WHITE).png(RGB))
        .write("b.png", Image::filled(3, 3, BLACK).png(RGB));
    project.judge("diff a.png b.png --out d.png").finds("WA");
    assert_eq!(
        image::open(project.path("d.png")).unwrap().into_rgb8()[(1, 1)].0,
        [230, 0, 0]
    );
    project
        .judge("diff a.png b.png --out ./b.png")
        .refuses("would overwrite");
}

fn images() -> impl Strategy<Value = Image> {
    (1..14usize, 1..14usize, any::<[bool; 3]>()).prop_flat_map(
        |(width, height, [grey, opaque, shallow])| {
            let pixel = any::<Pixel>().prop_map(move |pixel| {
                let [red, green, blue, alpha] =
                    pixel.map(|sample| if shallow { (sample >> 8) * 257 } else { sample });
                [
                    red,
                    if grey { red } else { green },
                    if grey { red } else { blue },
                    if opaque { 0xffff } else { alpha },
                ]
            });
            prop::collection::vec(pixel, width * height)
                .prop_map(move |pixels| Image { width, pixels })
        },
    )
}

fn in_any_encoding(image: &Image, choice: Index) -> Vec<u8> {
    image.png(*choice.get(&image.encodings()))
}

proptest! {
    #![proptest_config(Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(306),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn any_re_encoding_is_ac_and_any_visible_change_is_not(
        image in images(),
        [ours, theirs, place] in any::<[Index; 3]>(),
        channel in 0..4usize,
        flipped_bits in prop::sample::select(vec![1u16, 0x100, 0x101]),
    ) {
        const ALPHA: usize = 3;
        let expected = in_any_encoding(&image, ours);
        diff("std", &expected, in_any_encoding(&image, theirs)).finds("AC");

        let index = place.index(image.pixels.len());
        let mut changed = image.clone();
        changed.pixels[index][channel] ^= flipped_bits;
        let output = diff("std", &expected, in_any_encoding(&changed, theirs));
        let is_visible = channel == ALPHA || changed.pixels[index][ALPHA] != 0;
        if is_visible {
            let x = index % image.width;
            let y = index / image.width;
            output.exits(1).says(&format!("first at ({x}, {y})"));
        } else {
            output.finds("AC");
        }
    }
}

#[test]
fn the_rmse_of_translucent_images_is_as_the_manual_says() {
    let image =
        |red: u16| Image::filled(4, 4, [red, 100, 50, 128].map(|sample| sample * 257)).png(RGBA);
    // 40 / 255 in one channel of four.
    diff("std", image(200), image(160))
        .finds("WA")
        .says("7.84e-2");
    assert!(include_str!("../../docs/reference/verdicts.md").contains("0.078 here and 0.045"));
}
