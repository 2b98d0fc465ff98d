//! Reads `judge.toml`.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use serde::Deserialize;
use toml::Spanned;

use super::numbers::Numbering;
use super::options::{Options, Override};
use super::programs;
use crate::language::{Compilers, Languages, Variant};
use crate::model::{CaseNames, Checker, Program, Time};
use crate::support::{clean, files, visible, words};

pub const FILE_NAME: &str = "judge.toml";
const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct File {
    format: Option<u32>,
    problems_dir: Option<Spanned<PathBuf>>,
    cases_dir: Option<Spanned<PathBuf>>,
    build_time_limit: Option<Time>,
    numbered: Option<Numbering>,
    answers: Option<PathBuf>,
    sandbox: bool,
    sandbox_read: Vec<PathBuf>,
    defaults: Options,
    problems: BTreeMap<Spanned<String>, Options>,
    languages: BTreeMap<Spanned<String>, Variant>,
    compilers: BTreeMap<Spanned<String>, Variant>,
}

#[derive(Debug)]
pub struct Settings {
    pub problems_dir: PathBuf,
    pub cases_dir: PathBuf,
    pub build_time_limit: Duration,
    pub numbered: Option<Numbering>,
    /// The list of answers, if it is named.
    pub answers: Option<PathBuf>,
    pub sandbox: bool,
    /// What else the programs in a sandbox may read.
    pub sandbox_read: Vec<PathBuf>,
    pub defaults: Options,
    /// By id, what is left of the defaults for a problem with `ignore-defaults`.
    reduced_defaults: BTreeMap<String, Options>,
    pub problems: BTreeMap<Spanned<String>, Options>,
    pub languages: Languages,
    pub compilers: Compilers,
    /// From the command line. They come before any problem's own.
    pub chosen_compilers: Vec<String>,
    /// Set while a class is graded. Whatever lies there is no part of the root.
    pub submissions: Option<PathBuf>,
    text: Text,
}

/// The file's text, for pointing at a place in it.
#[derive(Debug)]
struct Text(String);

impl Settings {
    /// A missing file is the same as an empty one.
    pub fn read(root: &Path) -> Result<Self> {
        let path = root.join(FILE_NAME);
        let saved = path
            .symlink_metadata()
            .is_ok()
            .then(|| clean::read_settings(&path));
        let text = Text(saved.transpose().context(FILE_NAME)?.unwrap_or_default());
        let file: File = toml::from_str(&text.0).map_err(|error| {
            text.newer_format()
                .unwrap_or_else(|| text.error(error.span(), with_nearest(error.message())))
        })?;
        if let Some(error) = file
            .format
            .filter(|&format| format != FORMAT)
            .and_then(|_| text.newer_format())
        {
            return Err(error);
        }
        let folder = |setting: Option<Spanned<PathBuf>>, default: &str| {
            let Some(setting) = setting else {
                return Ok(root.join(default));
            };
            let folder = files::normalized(&root.join(setting.get_ref()));
            let missing = || {
                text.error(
                    Some(setting.span()),
                    format!("there is no folder {}", setting.get_ref().display()),
                )
            };
            if folder.is_dir() || folder == root.join(default) {
                Ok(folder)
            } else {
                Err(missing())
            }
        };
        let mut languages = Languages::built_in();
        for (name, variant) in file.languages {
            let at_its_table =
                |error: anyhow::Error| text.error(Some(name.span()), error.to_string());
            languages
                .configure(name.get_ref(), variant)
                .map_err(at_its_table)?;
        }
        let mut compilers = Compilers::built_in(&languages);
        for (name, variant) in file.compilers {
            let at_its_table =
                |error: anyhow::Error| text.error(Some(name.span()), error.to_string());
            compilers
                .configure(name.get_ref(), variant, &languages)
                .map_err(at_its_table)?;
        }
        let tables = file
            .problems
            .iter()
            .map(|(id, options)| (Some(id.span()), options));
        for (span, options) in tables.chain([(None, &file.defaults)]) {
            let known = options
                .compiler_names()
                .try_for_each(|name| compilers.named(name).map(drop));
            known.map_err(|error| text.error(span, error.to_string()))?;
        }
        if file.defaults.ignore_defaults.is_some() {
            return Err(text.error(
                None,
                "`ignore-defaults` belongs in a problem's table, not in [defaults]".into(),
            ));
        }
        let mut reduced_defaults = BTreeMap::new();
        for (id, options) in &file.problems {
            if let Some(keys) = &options.ignore_defaults {
                reduced_defaults.insert(id.get_ref().clone(), file.defaults.without(keys)?);
            }
        }
        Ok(Self {
            reduced_defaults,
            problems_dir: folder(file.problems_dir, "problems")?,
            cases_dir: folder(file.cases_dir, "cases")?,
            build_time_limit: file
                .build_time_limit
                .map_or(Duration::from_secs(60), |time| time.0),
            numbered: file.numbered,
            answers: file.answers.map(|path| files::normalized(&root.join(path))),
            sandbox: file.sandbox,
            sandbox_read: file
                .sandbox_read
                .iter()
                .map(|path| place_of(path, root))
                .collect(),
            defaults: file.defaults,
            problems: file.problems,
            languages,
            compilers,
            chosen_compilers: Vec::new(),
            submissions: None,
            text,
        })
    }

    /// Whether it is the folder of a workspace's problems or of its cases.
    pub fn is_workspace_folder(&self, path: &Path) -> bool {
        (path == self.problems_dir || path == self.cases_dir) && self.cases_dir.is_dir()
    }

    pub fn defaults_for(&self, id: &str) -> &Options {
        self.reduced_defaults.get(id).unwrap_or(&self.defaults)
    }

    /// For a loader, which needs it before the settings apply. The problem may have any of these ids.
    pub fn case_names<'a>(&self, ids: impl IntoIterator<Item = &'a str>) -> Option<&CaseNames> {
        let mut defaults = &self.defaults;
        for id in ids {
            let Some(own) = self.problems.get(id) else {
                continue;
            };
            if own.case_names.is_some() {
                return own.case_names.as_ref();
            }
            defaults = self.defaults_for(id);
        }
        defaults.case_names.as_ref()
    }

    /// For a loader, too.
    pub fn entry(&self, id: &str) -> Option<&String> {
        self.problems
            .get(id)
            .into_iter()
            .chain([self.defaults_for(id)])
            .find_map(|options| options.entry.as_ref())
    }

    /// A problem's own `compilers` leave nothing to guess.
    pub fn may_guess_calls(&self, id: &str, is_from_jutge: bool) -> bool {
        is_from_jutge
            && self
                .problems
                .get(id)
                .is_none_or(|own| own.compilers.is_none())
    }

    /// Those that are for every compiler, or for this one.
    pub fn overrides_for<'a>(
        &self,
        compiler: Option<&str>,
        all: &[&'a Override],
    ) -> Vec<&'a Override> {
        let is_meant = |name: &String| {
            self.compilers
                .named(name)
                .is_ok_and(|it| Some(it.compiler_name()) == compiler)
        };
        all.iter()
            .copied()
            .filter(|entry| {
                entry
                    .compilers
                    .as_ref()
                    .is_none_or(|it| it.iter().any(is_meant))
            })
            .collect()
    }

    /// `None` for a file in no known language.
    pub fn program(&self, source: &Path) -> Option<Program> {
        programs::of_file(source, &self.languages)
    }

    /// Whether a file of this name in a problem's folder would be taken for a solution.
    pub fn is_solution_source(&self, file: &Path) -> bool {
        (self.languages.of(file).is_some() || self.languages.is_unknown(file))
            && !programs::has_role(file)
            && !files::name_of(file).starts_with('_')
    }

    /// An error in the settings of a problem, shown at its table.
    pub fn problem_error(&self, id: &str, message: impl std::fmt::Display) -> anyhow::Error {
        match self.problems.get_key_value(id) {
            Some((name, _)) => self.text.error(Some(name.span()), message.to_string()),
            None => anyhow!("problem `{id}`: {message}"),
        }
    }
}

impl Text {
    fn error(&self, span: Option<Range<usize>>, message: String) -> anyhow::Error {
        let Some(before) = span.and_then(|span| self.0.get(..span.start)) else {
            return anyhow!("{FILE_NAME}: {message}");
        };
        let start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let number = before.matches('\n').count() + 1;
        let line = self.0[start..].lines().next().unwrap_or_default();
        anyhow!(
            "{FILE_NAME}:{number}: {message}\n  {number} | {}",
            visible::brief(line, 120)
        )
    }

    /// A later format's unknown keys are no typos, so its number is looked at first.
    fn newer_format(&self) -> Option<anyhow::Error> {
        #[derive(Deserialize)]
        struct Version {
            format: Spanned<u32>,
        }
        let format = toml::from_str::<Version>(&self.0).ok()?.format;
        let message = format!(
            "this judge reads format {FORMAT}, not {}; a newer one may be needed",
            format.get_ref()
        );
        (*format.get_ref() != FORMAT).then(|| self.error(Some(format.span()), message))
    }
}

/// A path from the root, or from the home if it starts with `~/`.
fn place_of(path: &Path, root: &Path) -> PathBuf {
    let in_home = path.strip_prefix("~").ok().zip(std::env::home_dir());
    files::normalized(&in_home.map_or_else(|| root.join(path), |(rest, home)| home.join(rest)))
}

/// Rewords serde's "unknown field `a`, expected one of `b`, `c`" around the nearest name.
fn with_nearest(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match (
        message.split(' ').take(2).collect::<Vec<_>>().as_slice(),
        quoted.next(),
    ) {
        (["unknown", "field"], Some(wrong)) => {
            format!("unknown key `{wrong}`{}", words::nearest(wrong, quoted))
        }
        (["unknown", "variant"], Some(wrong)) => {
            format!("unknown value `{wrong}`{}", words::nearest(wrong, quoted))
        }
        _ => message.trim_end().to_owned(),
    }
}

/// Reads `--checker`: `KIND`, or `KIND,key=value,...` with the keys of the setting.
pub fn parse_checker(text: &str) -> Result<Checker, String> {
    let (kind, options) = text.split_once(',').unwrap_or((text, ""));
    // A word needs no quotes, which the shell would take anyway.
    let plain_options = options.split(',').map(|option| {
        let (key, value) = option.split_once('=')?;
        Some((
            key.trim().to_owned(),
            value
                .parse()
                .unwrap_or_else(|_| toml::Value::String(value.replace("\\n", "\n"))),
        ))
    });
    let mut table = match format!("{{{options}}}").parse::<toml::Value>() {
        Ok(toml::Value::Table(table)) => table,
        _ => plain_options
            .collect::<Option<_>>()
            .ok_or("options are written as in epsilon,absolute=1e-4")?,
    };
    table.insert("kind".into(), kind.into());
    table
        .try_into()
        .map_err(|error: toml::de::Error| with_nearest(error.message()))
}
