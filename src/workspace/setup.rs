//! Gives a solution what it takes from its problem: its compiler, the problem's own code, and its limits.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::options::{Options, VerdictSet};
use super::settings::Settings;
use crate::language::source;
use crate::model::{
    Case, Included, Language, Obstacle, Policy, Program, Solution, TimeBasis, Wrapper,
};
use crate::support::clean::{self, PNG_SIGNATURE};
use crate::support::files;

pub const RUN_PYTHON: &str = "RunPython";
/// Runs between the solution and a case that is calls.
pub const CALLS_DRIVER: &str = "judge.py";
const CALL: &str = "print(";
const PRO2: &str = "PRO2";
/// Jutge.org's two quicker classes of language, each with those whose solutions may stand in for it.
const SPEEDS: [(&[&str], &[&str]); 2] = [
    (&["c", "cpp", "go", "haskell"], &["cpp", "java"]),
    (&["java", "csharp"], &["java"]),
];
/// The start of an interpreter or a virtual machine, with its imports, may take this long.
const SLOW_START: Duration = Duration::from_millis(500);

pub struct Setup<'a> {
    pub settings: &'a Settings,
    pub options: &'a Options,
    pub folder: &'a Path,
    pub cases: &'a [Case],
    pub policy: Policy,
    pub is_graphic: bool,
    pub may_guess_calls: bool,
    /// The problem's own, in order.
    pub compilers: Vec<String>,
}

impl Setup<'_> {
    /// Unlike the settings, this knows a header that is a whole solution.
    pub fn program(&self, file: &Path) -> Option<Program> {
        let pro2 = self
            .compiler_for("cpp")
            .filter(|it| it.compiler_name() == PRO2 && files::extension_of(file) == "hh");
        self.settings
            .program(file)
            .or(pro2.map(|language| Program::new(file.to_owned(), language.clone())))
    }

    /// Takes the cases for calls if the first input calls into one of these programs.
    pub fn guess_calls<'p>(&mut self, programs: impl IntoIterator<Item = &'p Program>) {
        let Some(input) = self.first_input().filter(|_| self.may_guess_calls) else {
            return;
        };
        if programs
            .into_iter()
            .any(|program| program.driver.is_none() && calls_into(input, program))
        {
            self.compilers.push(RUN_PYTHON.into());
        }
    }

    /// `path` is the solution's file or folder.
    pub fn apply(&self, mut program: Program, path: &Path) -> Result<Program, Obstacle> {
        program.entry = self
            .options
            .entry
            .as_ref()
            .map(|call| call.replace("{stem}", &files::stem_of(&program.main)));
        program.profile = self.policy.profile;
        program.data_place = self.policy.data_place;
        program.may_draw = program
            .family()
            .runtime
            .drawing_modules(self.folder)
            .is_some()
            && self.may_draw();
        program.language = self
            .compiler_for(&program.language.name)
            .unwrap_or(&program.language)
            .clone();
        program.included = self.included(&program, path);
        if self.has_calls(&program.language.name) {
            if self.first_input().is_some_and(is_doctest) {
                return Err(Obstacle::Skipped(
                    "the cases are doctests (`>>> `), which are not supported".into(),
                ));
            }
            // Calls stay calls, whichever interpreter runs them.
            Arc::make_mut(&mut program.language).wrapper = Some(Wrapper::Calls);
            program.driver = Some(self.folder.join(CALLS_DRIVER)).filter(|driver| driver.is_file());
        }
        // Kattis picks the dialect by the file's first line.
        let is_for_kattis = self
            .options
            .verdicts
            .is_some_and(|verdicts| verdicts != VerdictSet::Jutge);
        match is_for_kattis
            .then(|| program.family().advice.foreign_dialect(&program, ""))
            .flatten()
        {
            Some(why) => Err(Obstacle::Skipped(why.into())),
            None => Ok(program),
        }
    }

    /// Whether the problem may have the code that starts the program.
    pub fn supplies_main(&self, program: &Program) -> bool {
        self.has_calls(&program.language.name) || self.included(program, &program.main).is_some()
    }

    pub fn has_calls(&self, language: &str) -> bool {
        let mut all = self
            .names()
            .filter_map(|name| self.settings.compilers.named(name).ok());
        all.any(|compiler| compiler.name == language && compiler.wrapper == Some(Wrapper::Calls))
    }

    /// `None` for the setter's own solutions, which `all` holds.
    pub fn time_basis(&self, solution: &Solution, all: &[Solution]) -> Option<TimeBasis> {
        let is_the_setters =
            |it: &&Solution| it.path.with_extension("") == self.folder.join("solution");
        let rule = self
            .options
            .time_from_solution
            .as_ref()
            .filter(|_| !is_the_setters(&solution))?;
        let language = solution.program.as_ref().ok()?.language.name.as_str();
        let speed = SPEEDS
            .iter()
            .position(|(names, _)| names.contains(&language))
            .unwrap_or(SPEEDS.len());
        let stand_ins = SPEEDS
            .get(speed)
            .map_or(&[][..], |(_, stand_ins)| stand_ins);
        let is_in = |it: &Solution, name: &str| {
            it.program.as_ref().is_ok_and(|it| it.language.name == name)
        };
        let mut wanted = [language]
            .into_iter()
            .chain(stand_ins.iter().copied())
            .chain(["cpp", "java", "python"]);
        let setters = || {
            all.iter()
                .filter(is_the_setters)
                .filter(|it| it.program.is_ok())
        };
        let basis = wanted
            .find_map(|name| setters().find(|it| is_in(it, name)))
            .or(setters().next())?;
        Some(TimeBasis {
            solution: basis.path.clone(),
            factor: rule.factor[speed],
            constant: rule.constant[speed].0,
            least: if speed == 0 {
                Duration::ZERO
            } else {
                SLOW_START
            },
        })
    }

    fn names(&self) -> impl Iterator<Item = &String> {
        self.settings.chosen_compilers.iter().chain(&self.compilers)
    }

    fn compiler_for(&self, language: &str) -> Option<&Arc<Language>> {
        self.settings.compilers.first_for(language, self.names())
    }

    fn first_input(&self) -> Option<&Path> {
        self.cases.iter().find_map(|case| case.input.as_deref())
    }

    fn may_draw(&self) -> bool {
        let is_png = |file: &PathBuf| {
            files::read_start(file, 8).is_ok_and(|(start, _)| start == PNG_SIGNATURE)
        };
        let first = self.cases.iter().find(|case| case.expected.is_some());
        self.is_graphic || first.is_none_or(|case| case.expected_file().is_some_and(is_png))
    }

    fn included(&self, program: &Program, path: &Path) -> Option<Included> {
        let language = program.language.name.as_str();
        // Kattis calls each language as we do, but for this one.
        let names = ["default", language]
            .into_iter()
            .chain((language == "python").then_some("python3"));
        let folders = names
            .filter_map(|name| Some(self.folder.join(self.options.include.as_ref()?).join(name)));
        let folders: Vec<_> = folders.filter(|folder| folder.is_dir()).collect();
        if !folders.is_empty() {
            return Some(Included::Folders {
                folders,
                own: path.is_dir().then(|| path.to_owned()),
            });
        }
        let is_pro2 = |name: &String| name == PRO2 && program.language.name == "cpp";
        let archives = ["public.tar", "private.tar"].map(|name| self.folder.join(name));
        let archives: Vec<_> = archives
            .into_iter()
            .filter(|it| self.names().any(is_pro2) && it.is_file())
            .collect();
        let is_header = || {
            files::extension_of(&program.main) == "hh" || self.folder.join("solution.hh").is_file()
        };
        (!archives.is_empty()).then(|| Included::Archives {
            archives,
            name: if is_header() {
                "program.hh"
            } else {
                "program.cc"
            },
        })
    }
}

/// Whether the input is code that calls the program's functions.
pub fn calls_into(input: &Path, program: &Program) -> bool {
    let Some(functions) = program.family().functions else {
        return false;
    };
    let start = start_of(input);
    let mut calls = start
        .lines()
        .filter(|line| functions.is_call(line))
        .peekable();
    let Some(code) = calls.peek().map(|_| source::read(&program.main)) else {
        return false;
    };
    // One that reads nothing cannot be a program whose input only looks like code.
    let reads_nothing = || {
        ["input", "stdin", "yogi", "open("]
            .iter()
            .all(|word| !code.contains(word))
    };
    calls.any(|line| {
        functions
            .definitions(&code)
            .iter()
            .any(|name| line.contains(&format!("{name}(")))
    }) || (start.starts_with(CALL) && reads_nothing())
}

pub fn starts_with_a_call(input: &Path) -> bool {
    start_of(input).starts_with(CALL)
}

fn is_doctest(input: &Path) -> bool {
    start_of(input).starts_with(">>> ")
}

/// An input that cannot be read is empty here, and JE when it is judged.
fn start_of(input: &Path) -> String {
    let mut start = Vec::new();
    let _ = File::open(input)
        .and_then(clean::decoded)
        .and_then(|text| text.take(4096).read_to_end(&mut start));
    String::from_utf8_lossy(&start).trim_start().to_owned()
}
