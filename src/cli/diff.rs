//! `judge diff`: compares two files as a run would.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};
use tempfile::NamedTempFile;

use super::context::Context;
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
    if let Some(warning) = &args.checker.warning() {
        Console::warn(warning);
    }
    let expected = Expected::open(&args.expected).with_context(|| shown(&args.expected))?;
    let actual = args.read_actual().with_context(|| shown(&args.actual))?;
    if let Some(out) = &args.out {
        args.check_out(out, &expected)?;
    }
    let rules = Rules {
        checker: args.checker.clone(),
        ..Rules::default()
    };
    let mut finding = expected
        .compare(&actual, &rules)
        .with_context(|| shown(&args.expected))?;
    if finding.verdict.is_accepted() {
        context.console.say(Line::new(GREEN.bold(), "AC"));
        return Ok(Exit::Success);
    }

    // The preview needs an image of the differences, even when nobody has asked to keep one.
    let mut temporary = None;
    if args.out.is_none() && finding.detail().image.is_some() && context.console.in_color() {
        temporary = Some(NamedTempFile::new()?);
    }
    let temporary_path = temporary.as_ref().map(NamedTempFile::path);
    let mut difference = None;
    if let Some(path) = args.out.as_deref().or(temporary_path)
        && let Some(images) = &mut finding.detail().image
        && let Some(pixels) = &images.pixels
    {
        image::write_difference(&expected.content, &actual, pixels, path)
            .with_context(|| format!("cannot write {}", path.display()))?;
        images.difference = args.out.as_deref().map(picture);
        difference = Some(path);
    }
    print_failure(context, args, finding, difference);
    Ok(Exit::Failure)
}

impl Args {
    fn is_piped(&self) -> bool {
        self.actual == Path::new("-")
    }

    fn read_actual(&self) -> std::io::Result<Content> {
        if self.is_piped() {
            Content::read(std::io::stdin(), 0)
        } else {
            Content::load(&self.actual)
        }
    }

    /// `--out` must never cost the user a file.
    fn check_out(&self, out: &Path, expected: &Expected) -> Result<()> {
        ensure!(
            expected.kind == Kind::Image,
            "`--out` is for images, and {} is not one",
            self.expected.display()
        );
        let actual = if self.is_piped() {
            Path::new("/dev/stdin")
        } else {
            &self.actual
        };
        let is_compared = is_same_file(out, &self.expected) || is_same_file(out, actual);
        let has_content = out.metadata().is_ok_and(|old| old.len() > 0);
        ensure!(
            !is_compared && (!has_content || image::is_difference(out)),
            "`--out` would overwrite {}; it replaces only an earlier image of differences",
            out.display()
        );
        Ok(())
    }
}

/// `difference` is an image of where two images differ.
fn print_failure(context: &Context, args: &Args, mut finding: Finding, difference: Option<&Path>) {
    let detail = finding.detail.take().unwrap_or_default();
    // The preview reads all three images, but only one that the user asked for is listed.
    let mut previewed = detail.clone();
    if let Some(images) = &mut previewed.image {
        images.expected = Some(picture(&args.expected));
        images.actual = Some(picture(&args.actual));
        images.difference = difference.map(picture);
    }
    let compared = format!("{} against {}", shown(&args.actual), shown(&args.expected));
    let heading = Line::new(RED.bold(), format!("{:<5}", finding.verdict)).add(PLAIN, compared);
    let opening = failures::opening(
        context.console,
        finding.cause.as_ref(),
        Some(&previewed),
        Some(&context.folder),
    );
    let body = opening
        .chain(explain::detail_lines(&detail))
        .map(failures::indented);
    context.console.print([heading].into_iter().chain(body));
}

fn is_same_file(left: &Path, right: &Path) -> bool {
    let Ok(left) = left.canonicalize() else {
        return false;
    };
    right.canonicalize().is_ok_and(|right| right == left)
}

fn picture(path: &Path) -> Picture {
    Picture {
        path: shown(path),
        ..Picture::default()
    }
}

fn shown(path: &Path) -> String {
    path.display().to_string()
}
