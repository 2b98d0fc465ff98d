//! A problem as Competitive Companion sends it, and the settings that it stands for.

use serde::{Deserialize, Deserializer, de};

use super::id::Page;
use crate::model::{Checker, FileName};
use crate::support::visible::brief;
use crate::workspace::Options;

/// All their files are open at once while they are written.
const MAX_SAMPLES: usize = 100;
const MAX_TITLE: usize = 200;
const MAX_URL: usize = 2_000;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    name: String,
    #[serde(default)]
    url: String,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    #[serde(deserialize_with = "not_too_many")]
    pub tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Deserialize)]
pub struct Sample {
    pub input: String,
    pub output: String,
}

/// A contest comes as several messages.
#[derive(Clone, Default, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

#[derive(Deserialize)]
#[serde(
    tag = "type",
    rename_all = "lowercase",
    rename_all_fields = "camelCase"
)]
enum Stream {
    Stdin,
    Stdout,
    File {
        file_name: FileName,
    },
    /// The contestant downloads the input, and uploads the output.
    Regex,
}

impl Batch {
    /// It is found even in a message that is wrong in some other way.
    pub fn of(body: &[u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct Part {
            batch: Batch,
        }
        serde_json::from_slice(body)
            .ok()
            .map(|Part { batch }| batch)
    }
}

impl Message {
    pub fn title(&self) -> String {
        brief(self.name.trim(), MAX_TITLE)
    }

    pub fn url(&self) -> String {
        brief(&self.url, MAX_URL)
    }

    /// With what the user should know of them.
    pub fn options(&self, defaults: &Options) -> (Options, Vec<String>) {
        let is_from_jutge = Page::at(&self.url()).is_jutge();
        let limit = |amount: Option<f64>, unit: &str| {
            amount
                .filter(|_| !is_from_jutge)
                .map(|it| format!("{it}{unit}"))
        };
        let is_downloaded = matches!(self.input, Some(Stream::Regex));
        let file = |stream: &Option<Stream>| match stream {
            Some(Stream::File { file_name }) if !is_downloaded => Some(file_name.clone()),
            _ => None,
        };
        // The extension trims the samples, so they cannot say how a right output is spaced.
        let checker = Checker::Loosy {
            case_sensitive: true,
            space_sensitive: false,
        };
        let options = Options {
            title: Some(self.title()),
            url: Some(self.url()).filter(|url| !url.is_empty()),
            time_limit: limit(self.time_limit, "ms").and_then(|text| text.parse().ok()),
            memory_limit: limit(self.memory_limit, "MiB").and_then(|text| text.parse().ok()),
            checker: defaults.checker.is_none().then_some(checker),
            input_file: file(&self.input),
            output_file: file(&self.output),
            // Its samples are one conversation each, and a right solution may hold another.
            skip: self.interactive.filter(|&is_interactive| is_interactive),
            ..Options::default()
        };
        let notes = [
            options
                .input_file
                .as_ref()
                .map(|name| format!("read the input from {}", name.as_str())),
            options
                .output_file
                .as_ref()
                .map(|name| format!("write the output to {}", name.as_str())),
            is_downloaded.then(|| {
                "the site takes an output file; here, use standard input and output".into()
            }),
            is_from_jutge.then(|| {
                "the page gives no limits or exact spacing; `judge import` takes its zip".into()
            }),
            options.skip.map(|_| {
                "it is interactive: add an interactor.*, then remove its `skip` from judge.toml"
                    .into()
            }),
            (self.tests.is_empty() && options.skip.is_none())
                .then(|| "it has no samples; `judge add` adds a case".into()),
        ];
        (options, notes.into_iter().flatten().collect())
    }

    /// In Markdown, where the page's words stay text.
    pub fn readme(&self) -> String {
        let (title, url) = (self.title(), self.url());
        let is_a_link = ["https://", "http://"]
            .iter()
            .any(|start| url.starts_with(start))
            && !url.contains([' ', '<', '>']);
        format!(
            "# {}\n\n{}\n",
            as_text(&title),
            if is_a_link {
                format!("<{url}>")
            } else {
                as_text(&url)
            }
        )
    }
}

fn as_text(text: &str) -> String {
    let escaped = |letter: char| {
        "\\`*_[]<>&#~$"
            .contains(letter)
            .then_some('\\')
            .into_iter()
            .chain([letter])
    };
    text.chars().flat_map(escaped).collect()
}

fn not_too_many<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Sample>, D::Error> {
    match Vec::deserialize(input)? {
        samples if samples.len() > MAX_SAMPLES => Err(de::Error::custom(format!(
            "it has over {MAX_SAMPLES} samples"
        ))),
        samples => Ok(samples),
    }
}
