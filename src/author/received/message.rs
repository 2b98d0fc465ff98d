//! A problem as Competitive Companion sends it, and the settings that it stands for.

use std::str::FromStr;

use serde::{Deserialize, Deserializer, de};

use super::id::WebPage;
use crate::model::{Checker, FileName};
use crate::support::visible::brief;
use crate::workspace::Options;

/// The files of all the samples are open at once while they are written.
const MAX_SAMPLES: usize = 100;
const MAX_TITLE: usize = 200;
const MAX_URL: usize = 2_000;

/// The extension trims the samples, so they cannot say how a right output is spaced.
const CHECKER: Checker = Checker::Loosy {
    case_sensitive: true,
    space_sensitive: false,
};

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

impl Message {
    pub fn title(&self) -> String {
        brief(self.name.trim(), MAX_TITLE)
    }

    pub fn url(&self) -> String {
        brief(&self.url, MAX_URL)
    }

    /// The problem's table in `judge.toml`.
    pub fn options(&self, defaults: &Options) -> Options {
        let mut options = Options {
            title: Some(self.title()),
            url: Some(self.url()).filter(|url| !url.is_empty()),
            input_file: self.file_of(self.input.as_ref()).cloned(),
            output_file: self.file_of(self.output.as_ref()).cloned(),
            ..Options::default()
        };
        if !self.is_from_jutge() {
            options.time_limit = limit(self.time_limit, "ms");
            options.memory_limit = limit(self.memory_limit, "MiB");
        }
        if defaults.checker.is_none() {
            options.checker = Some(CHECKER);
        }
        // Each sample is one conversation, and a right solution may hold another.
        if self.is_interactive() {
            options.skip = Some(true);
        }
        options
    }

    /// What the user should know of the problem's settings.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(name) = self.file_of(self.input.as_ref()) {
            notes.push(format!("read the input from {}", name.as_str()));
        }
        if let Some(name) = self.file_of(self.output.as_ref()) {
            notes.push(format!("write the output to {}", name.as_str()));
        }
        if self.is_downloaded() {
            notes.push("the site takes an output file; here, use standard input and output".into());
        }
        if self.is_from_jutge() {
            let note = "the page gives no limits or exact spacing; `judge import` takes its zip";
            notes.push(note.into());
        }
        if self.is_interactive() {
            let advice = "add an interactor.*, then remove its `skip` from judge.toml";
            notes.push(format!("it is interactive: {advice}"));
        } else if self.tests.is_empty() {
            notes.push("it has no samples; `judge add` adds a case".into());
        }
        notes
    }

    /// In Markdown, where the page's words stay text.
    pub fn readme(&self) -> String {
        let title = escape_markdown(&self.title());
        let url = self.url();
        let is_a_web_address = url.starts_with("https://") || url.starts_with("http://");
        if is_a_web_address && !url.contains([' ', '<', '>']) {
            format!("# {title}\n\n<{url}>\n")
        } else {
            format!("# {title}\n\n{}\n", escape_markdown(&url))
        }
    }

    fn is_from_jutge(&self) -> bool {
        WebPage::at(&self.url()).is_jutge()
    }

    fn is_interactive(&self) -> bool {
        self.interactive == Some(true)
    }

    fn is_downloaded(&self) -> bool {
        matches!(self.input, Some(Stream::Regex))
    }

    /// The file that a solution opens in place of a standard stream.
    fn file_of<'a>(&self, stream: Option<&'a Stream>) -> Option<&'a FileName> {
        match stream? {
            Stream::File { file_name } if !self.is_downloaded() => Some(file_name),
            _ => None,
        }
    }
}

impl Batch {
    /// Finds the batch even in a message that is wrong in some other way.
    pub fn of(body: &[u8]) -> Option<Self> {
        #[derive(Deserialize)]
        struct OnlyBatch {
            batch: Batch,
        }
        let message: OnlyBatch = serde_json::from_slice(body).ok()?;
        Some(message.batch)
    }
}

/// An amount that is no valid limit is left out.
fn limit<T: FromStr>(amount: Option<f64>, unit: &str) -> Option<T> {
    format!("{}{unit}", amount?).parse().ok()
}

fn escape_markdown(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if "\\`*_[]<>&#~$".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

fn not_too_many<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Sample>, D::Error> {
    let samples = Vec::deserialize(input)?;
    if samples.len() > MAX_SAMPLES {
        let why = format!("it has over {MAX_SAMPLES} samples");
        return Err(de::Error::custom(why));
    }
    Ok(samples)
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    /// A message with a name and one sample, unless `fields` says otherwise.
    fn parse(mut fields: Value) -> serde_json::Result<Message> {
        let object = fields.as_object_mut().unwrap();
        object.entry("name").or_insert(json!("Sum"));
        object.entry("tests").or_insert(samples(1));
        serde_json::from_value(fields)
    }

    fn samples(count: usize) -> Value {
        vec![json!({"input": "1 2", "output": "3"}); count].into()
    }

    #[test]
    fn each_unusual_thing_gets_one_note() {
        let file = json!({"type": "file", "fileName": "a.txt"});
        for (fields, start) in [
            (json!({"input": file}), "read the input from a.txt"),
            (json!({"output": file}), "write the output to a.txt"),
            (
                json!({"input": {"type": "regex"}, "output": file}),
                "the site",
            ),
            (json!({"url": "https://jutge.org/problems/P1"}), "the page"),
            (
                json!({"interactive": true, "tests": []}),
                "it is interactive",
            ),
            (
                json!({"interactive": false, "tests": []}),
                "it has no samples",
            ),
        ] {
            let notes = parse(fields).unwrap().notes();
            assert!(notes.len() == 1 && notes[0].starts_with(start), "{notes:?}");
        }
        assert!(parse(json!({})).unwrap().notes().is_empty());
    }

    #[test]
    fn a_limit_is_kept_only_if_it_is_valid_and_the_page_gives_it() {
        for (url, amount, is_kept) in [
            ("https://a.org/1", 256, true),
            ("https://a.org/1", -1, false),
            ("https://jutge.org/problems/P68688", 256, false),
        ] {
            let fields = json!({"url": url, "timeLimit": amount, "memoryLimit": amount});
            let options = parse(fields).unwrap().options(&Options::default());
            assert_eq!(options.time_limit.is_some(), is_kept, "{url} {amount}");
            assert_eq!(options.memory_limit.is_some(), is_kept, "{url} {amount}");
        }
    }

    #[test]
    fn a_hundred_samples_are_the_most() {
        assert!(parse(json!({"tests": samples(100)})).is_ok());
        assert!(parse(json!({"tests": samples(101)})).is_err());
    }

    #[test]
    fn the_readme_holds_no_markup_of_the_page() {
        for (name, url, readme) in [
            ("A*B", "http://a.org/a_b", "# A\\*B\n\n<http://a.org/a_b>\n"),
            ("<b>", "http://a.org/>", "# \\<b\\>\n\nhttp://a.org/\\>\n"),
            ("Sum", "ftp://[a]", "# Sum\n\nftp://\\[a\\]\n"),
        ] {
            let message = parse(json!({"name": name, "url": url})).unwrap();
            assert_eq!(message.readme(), readme);
        }
    }
}
