use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::Context;
use crate::compare::{Content, Expected, Finding, Kind, image};
use crate::model::{Checker, Exit, Picture, Rules};
use crate::report::console::{Console, GREEN, Line, PLAIN, RED};
use crate::report::{explain, failures};
use crate::workspace::settings;

#[derive(clap::Args)]
pub struct Args {
    /// A text, a PNG or a .sha256 file
    expected: PathBuf,
    /// The output; `-` is standard input
    actual: PathBuf,
    /// Use this checker, such as `loosy` or `epsilon,absolute=1e-4`
    #[arg(long, value_name = "KIND", value_parser = settings::parse_checker, default_value = "std")]
    checker: Checker,
    /// Write an image of where two PNGs differ
    #[arg(long, value_name = "DIFF.png")]
    out: Option<PathBuf>,
}

pub fn diff(context: &Context, args: &Args) -> Result<Exit> {
    ensure!(
        args.checker.external().is_none(),
        "an external checker needs its problem: use `judge run`"
    );
    args.checker
        .warning()
        .iter()
        .for_each(|warning| Console::warn(warning));
    let name = |path: &Path| path.display().to_string();
    let expected = Expected::open(&args.expected).with_context(|| name(&args.expected))?;
    let is_piped = args.actual == Path::new("-");
    let actual_path = if is_piped {
        Path::new("/dev/stdin")
    } else {
        &args.actual
    };
    let actual = if is_piped {
        Content::read(std::io::stdin(), 0)
    } else {
        Content::load(actual_path)
    };
    let actual = actual.with_context(|| name(&args.actual))?;
    if let Some(out) = &args.out {
        ensure!(
            expected.kind == Kind::Image,
            "`--out` is for images, and {} is not one",
            name(&args.expected)
        );
        let is_compared = |file: &Path| {
            out.canonicalize()
                .is_ok_and(|out| file.canonicalize().is_ok_and(|file| file == out))
        };
        let is_in_use = out.metadata().is_ok_and(|old| old.len() > 0) && !image::is_difference(out);
        let is_safe = !is_compared(&args.expected) && !is_compared(actual_path) && !is_in_use;
        ensure!(
            is_safe,
            "`--out` would overwrite {}; it replaces only an earlier image of differences",
            name(out)
        );
    }
    let rules = Rules {
        checker: args.checker.clone(),
        ..Rules::default()
    };
    let mut finding = expected
        .compare(&actual, &rules)
        .with_context(|| name(&args.expected))?;
    if finding.verdict.is_accepted() {
        context.console.say(Line::new(GREEN.bold(), "AC"));
        return Ok(Exit::Success);
    }
    show(context, args, &expected.content, &actual, &mut finding)?;
    Ok(Exit::Failure)
}

fn show(
    context: &Context,
    args: &Args,
    expected: &Content,
    actual: &Content,
    finding: &mut Finding,
) -> Result<()> {
    let picture = |path: &Path| {
        Some(Picture {
            path: path.to_string_lossy().into_owned(),
            ..Picture::default()
        })
    };
    let detail = finding.detail.get_or_insert_default();
    let mut previewed = detail.clone();
    // The preview needs the difference even when nobody has asked to keep it.
    let needs_temporary =
        args.out.is_none() && detail.image.is_some() && context.console.in_color();
    let temporary = needs_temporary
        .then(tempfile::NamedTempFile::new)
        .transpose()?;
    if let (Some(listed), Some(previewed)) = (&mut detail.image, &mut previewed.image) {
        (previewed.expected, previewed.actual) = (picture(&args.expected), picture(&args.actual));
        let out = args
            .out
            .as_deref()
            .or(temporary.as_ref().map(|file| file.path()));
        if let (Some(pixels), Some(out)) = (&listed.pixels, out) {
            image::write_difference(expected, actual, pixels, out)
                .with_context(|| format!("cannot write {}", out.display()))?;
            previewed.difference = picture(out);
            listed.difference = args.out.as_deref().and_then(picture);
        }
    }
    let heading = Line::new(RED.bold(), format!("{:<5}", finding.verdict)).add(
        PLAIN,
        format!(
            "{} against {}",
            args.actual.display(),
            args.expected.display()
        ),
    );
    let listed = explain::detail_lines(detail);
    let opening = failures::opening(
        context.console,
        finding.reason(),
        Some(&previewed),
        Some(&context.folder),
    );
    let body = opening.chain(listed).map(failures::indented);
    context.console.print([heading].into_iter().chain(body));
    Ok(())
}
