//! Reads `judge.toml`.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};
use serde::Deserialize;
use toml::Spanned;

use super::errors::{FILE_NAME, Text, with_nearest};
use super::helpers::is_reserved_name;
use super::numbers::Numbering;
use super::options::Options;
use super::path_pattern::SourcePattern;
use crate::language::{Compilers, Languages, Variant};
use crate::model::{CaseNames, Program, Time};
use crate::support::{clean, files};

const FORMAT: u32 = 1;
const USUAL_BUILD_TIME_LIMIT: Duration = Duration::from_secs(60);

/// Tables by their names, which remember where they stand in the file.
type Tables<T> = BTreeMap<Spanned<String>, T>;

#[derive(Debug)]
pub struct Settings {
    pub problems_dir: PathBuf,
    pub cases_dir: PathBuf,
    pub build_time_limit: Duration,
    pub numbered: Option<Numbering>,
    pub sources: Option<SourcePattern>,
    /// The list of answers, if it is named.
    pub answers: Option<PathBuf>,
    pub sandbox: bool,
    /// What else the programs in a sandbox may read.
    pub sandbox_read: Vec<PathBuf>,
    pub defaults: Options,
    /// By id, what is left of the defaults for a problem with `ignore-defaults`.
    reduced_defaults: BTreeMap<String, Options>,
    pub problems: Tables<Options>,
    pub languages: Languages,
    pub compilers: Compilers,
    /// The compilers that the command line names. They come before any problem's own.
    pub chosen_compilers: Vec<String>,
    /// A class's download, while it is graded. Whatever lies there is no part of the root.
    pub submissions: Option<PathBuf>,
    text: Text,
}

/// The file as it is written.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct SettingsFile {
    format: Option<u32>,
    problems_dir: Option<Spanned<PathBuf>>,
    cases_dir: Option<Spanned<PathBuf>>,
    build_time_limit: Option<Time>,
    numbered: Option<Numbering>,
    sources: Option<SourcePattern>,
    answers: Option<PathBuf>,
    sandbox: bool,
    sandbox_read: Vec<PathBuf>,
    defaults: Options,
    problems: Tables<Options>,
    languages: Tables<Variant>,
    compilers: Tables<Variant>,
}

impl Settings {
    /// A missing file is the same as an empty one.
    pub fn read(root: &Path) -> Result<Self> {
        let text = read_text(root)?;
        let file = parse(&text)?;
        let languages = languages(file.languages, &text)?;
        let compilers = compilers(file.compilers, &languages, &text)?;
        check_compiler_names(&file.problems, &file.defaults, &compilers, &text)?;
        Ok(Self {
            reduced_defaults: reduced_defaults(&file.problems, &file.defaults, &text)?,
            problems_dir: folder(file.problems_dir, "problems", root, &text)?,
            cases_dir: folder(file.cases_dir, "cases", root, &text)?,
            build_time_limit: file
                .build_time_limit
                .map_or(USUAL_BUILD_TIME_LIMIT, |time| time.0),
            numbered: file.numbered,
            sources: file.sources,
            answers: file.answers.map(|path| files::normalized(&root.join(path))),
            sandbox: file.sandbox,
            sandbox_read: file
                .sandbox_read
                .iter()
                .map(|path| from_root_or_home(path, root))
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

    /// Merges a problem's layers: its own table, over its format's settings, over `[defaults]`.
    pub fn options_for(&self, id: &str, of_format: &Options) -> Options {
        let own = self.problems.get(id).cloned().unwrap_or_default();
        let defaults = self.defaults_for(id);

        // The format's compilers stay in force for the languages that the user's leave out.
        let layers = match &own.compilers {
            Some(_) => [&own.compilers, &of_format.compilers],
            None => [&of_format.compilers, &defaults.compilers],
        };
        let compilers: Vec<_> = layers.into_iter().flatten().flatten().cloned().collect();

        let mut options = own.over(&of_format.clone().over(defaults));
        options.compilers = Some(compilers).filter(|names| !names.is_empty());
        options.fill_in_id(id);
        options
    }

    fn defaults_for(&self, id: &str) -> &Options {
        self.reduced_defaults.get(id).unwrap_or(&self.defaults)
    }

    /// `case-names`, which a loader needs before it knows which of these ids the problem has.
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

    /// `entry`, which a loader needs in order to tell a solution from a module.
    pub fn entry(&self, id: &str) -> Option<&String> {
        let own = self.problems.get(id).and_then(|own| own.entry.as_ref());
        own.or(self.defaults_for(id).entry.as_ref())
    }

    /// Whether the problem's own table has `compilers`.
    pub fn names_compilers_of(&self, id: &str) -> bool {
        let own = self.problems.get(id);
        own.is_some_and(|own| own.compilers.is_some())
    }

    /// Whether the path is the folder of a workspace's problems or of its cases.
    pub fn is_workspace_folder(&self, path: &Path) -> bool {
        (path == self.problems_dir || path == self.cases_dir) && self.cases_dir.is_dir()
    }

    /// `None` for a file in no known language.
    pub fn program(&self, source: &Path) -> Option<Program> {
        let language = self.languages.of(source)?;
        Some(Program::new(source.to_owned(), language))
    }

    /// Whether the file is source code, even if its language has no table.
    pub fn is_source(&self, file: &Path) -> bool {
        self.languages.of(file).is_some() || self.languages.is_unknown(file)
    }

    /// Whether a file of this name in a problem's folder would be taken for a solution.
    pub fn is_solution_source(&self, file: &Path) -> bool {
        self.is_source(file) && !is_reserved_name(file)
    }

    /// An error in the settings of a problem, shown at its table.
    pub fn problem_error(&self, id: &str, message: impl Display) -> Error {
        match self.problems.get_key_value(id) {
            Some((name, _)) => self.text.error(Some(name.span()), message),
            None => anyhow!("problem `{id}`: {message}"),
        }
    }
}

fn read_text(root: &Path) -> Result<Text> {
    let path = root.join(FILE_NAME);
    if path.symlink_metadata().is_err() {
        return Ok(Text(String::new()));
    }
    log::debug!("reading the settings in {}", path.display());
    Ok(Text(clean::read_settings(&path).context(FILE_NAME)?))
}

fn parse(text: &Text) -> Result<SettingsFile> {
    match toml::from_str::<SettingsFile>(&text.0) {
        Ok(file) => {
            if file.format.is_some_and(|format| format != FORMAT) {
                check_format(text)?;
            }
            Ok(file)
        }
        Err(error) => {
            // A later format's unknown keys are no typos.
            check_format(text)?;
            Err(text.error(error.span(), with_nearest(error.message())))
        }
    }
}

fn check_format(text: &Text) -> Result<()> {
    #[derive(Deserialize)]
    struct Version {
        format: Spanned<u32>,
    }
    let Ok(Version { format }) = toml::from_str(&text.0) else {
        return Ok(());
    };
    let number = *format.get_ref();
    if number == FORMAT {
        return Ok(());
    }
    let message =
        format!("this judge reads format {FORMAT}, not {number}; a newer one may be needed");
    Err(text.error(Some(format.span()), message))
}

fn languages(tables: Tables<Variant>, text: &Text) -> Result<Languages> {
    let mut languages = Languages::built_in();
    for (name, variant) in tables {
        languages
            .configure(name.get_ref(), variant)
            .map_err(|error| text.error(Some(name.span()), error))?;
    }
    Ok(languages)
}

fn compilers(tables: Tables<Variant>, languages: &Languages, text: &Text) -> Result<Compilers> {
    let mut compilers = Compilers::built_in(languages);
    for (name, variant) in tables {
        compilers
            .configure(name.get_ref(), variant, languages)
            .map_err(|error| text.error(Some(name.span()), error))?;
    }
    Ok(compilers)
}

fn check_compiler_names(
    problems: &Tables<Options>,
    defaults: &Options,
    compilers: &Compilers,
    text: &Text,
) -> Result<()> {
    let tables = problems.iter().map(|(id, own)| (Some(id.span()), own));
    for (span, options) in tables.chain([(None, defaults)]) {
        for name in options.compiler_names() {
            if let Err(error) = compilers.named(name) {
                return Err(text.error(span, error));
            }
        }
    }
    Ok(())
}

fn reduced_defaults(
    problems: &Tables<Options>,
    defaults: &Options,
    text: &Text,
) -> Result<BTreeMap<String, Options>> {
    if defaults.ignore_defaults.is_some() {
        let message = "`ignore-defaults` belongs in a problem's table, not in [defaults]";
        return Err(text.error(None, message));
    }
    let mut reduced = BTreeMap::new();
    for (id, options) in problems {
        if let Some(keys) = &options.ignore_defaults {
            reduced.insert(id.get_ref().clone(), defaults.without(keys)?);
        }
    }
    Ok(reduced)
}

/// The folder that a setting names. Only the usual one may be missing.
fn folder(
    setting: Option<Spanned<PathBuf>>,
    usual_name: &str,
    root: &Path,
    text: &Text,
) -> Result<PathBuf> {
    let usual = root.join(usual_name);
    let Some(setting) = setting else {
        return Ok(usual);
    };
    let folder = files::normalized(&root.join(setting.get_ref()));
    if folder.is_dir() || folder == usual {
        return Ok(folder);
    }
    let message = format!("there is no folder {}", setting.get_ref().display());
    Err(text.error(Some(setting.span()), message))
}

fn from_root_or_home(path: &Path, root: &Path) -> PathBuf {
    if let Ok(rest) = path.strip_prefix("~")
        && let Some(home) = std::env::home_dir()
    {
        return files::normalized(&home.join(rest));
    }
    files::normalized(&root.join(path))
}
