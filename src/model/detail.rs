//! What explains a failure. Every string here already has its invisible characters made visible.

use serde::{Deserialize, Serialize};

use super::{Excerpt, Hint};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    /// The start of the input.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub input: Option<Excerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<TextDiff>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<ImageDiff>,
    /// The start of the output, where a diff would explain nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output: Option<Excerpt>,
    /// The end of an interaction: `>` lines are the solution's, `<` lines the interactor's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub transcript: Option<Excerpt>,
    /// The end of standard error, or the start of a crash's report in it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr: Option<Excerpt>,
    /// The start of the compiler's message.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub compiler: Option<Excerpt>,
    /// Where the solution crashed, or where the compiler's first error is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hints: Vec<Hint>,
    /// Why the failure may not be the solution's own fault. Only a teacher is told this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    /// Where the whole text output was saved, from the root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub output_path: Option<String>,
    /// Where the whole of standard error was saved, from the root.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stderr_path: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Location {
    /// The file, from the root.
    pub path: String,
    pub line: u32,
    pub column: Option<u32>,
    /// That line of the source, for a crash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

/// The lines around the first difference.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TextDiff {
    pub lines: Vec<DiffLine>,
    /// How many lines of each text follow those shown.
    pub expected_hidden: u64,
    pub actual_hidden: u64,
}

/// A line with both numbers is in both texts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DiffLine {
    pub expected_line: Option<u64>,
    pub actual_line: Option<u64>,
    pub spans: Vec<Span>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub text: String,
    pub changed: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ImageDiff {
    /// `None` when the output is missing, unreadable or of another size.
    pub pixels: Option<PixelDiff>,
    pub expected: Option<Picture>,
    pub actual: Option<Picture>,
    pub difference: Option<Picture>,
    /// `None` unless the pictures are cropped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub overview: Option<Overview>,
}

/// The expected image, scaled down.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overview {
    /// The small picture, in base 64.
    pub png: String,
    /// The width of the image itself, not of the small picture.
    pub width: u32,
    pub height: u32,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PixelDiff {
    pub width: u32,
    pub height: u32,
    pub count: u64,
    /// The box around all the pixels that differ.
    pub bounds: Region,
    pub first: WrongPixel,
    pub rmse: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Region {
    pub x: u32,
    pub y: u32,
    pub width: u32,
    pub height: u32,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct WrongPixel {
    pub x: u32,
    pub y: u32,
    /// The colours are in hex, with alpha and 16 bits only where they are needed.
    pub expected: String,
    pub actual: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    /// The file, from the root.
    pub path: String,
    /// The PNG in base 64, so that a report stands without the file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub png: Option<String>,
    /// The part of the image that `png` holds, when the whole is too large.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub crop: Option<Region>,
}

impl std::fmt::Display for Location {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}:{}", self.path, self.line)
    }
}

impl DiffLine {
    /// `-` for a line that is only expected, `+` for one that is only in the output.
    pub fn sign(&self) -> char {
        match (self.expected_line, self.actual_line) {
            (Some(_), None) => '-',
            (None, Some(_)) => '+',
            _ => ' ',
        }
    }

    pub fn number(&self) -> u64 {
        self.actual_line.or(self.expected_line).unwrap_or_default()
    }
}

impl ImageDiff {
    pub fn pictures(&self) -> impl Iterator<Item = (&'static str, &Picture)> {
        [
            ("expected", &self.expected),
            ("actual", &self.actual),
            ("difference", &self.difference),
        ]
        .into_iter()
        .filter_map(|(label, picture)| Some((label, picture.as_ref()?)))
    }

    pub fn pictures_mut(&mut self) -> impl Iterator<Item = &mut Picture> {
        let pictures = [&mut self.expected, &mut self.actual, &mut self.difference];
        pictures.into_iter().flatten()
    }
}
