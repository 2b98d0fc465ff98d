//! Lets a command name any file as a program for a problem.

use anyhow::{Context, Result, anyhow, bail};

use super::programs::Entry;
use super::setup::Setup;
use super::{Request, Workspace, class, solutions};
use crate::model::{Obstacle, Problem, Program, Solution, Verdict};
use crate::support::{files, words};

impl Workspace {
    /// A file name in the problem's folder, or a path.
    pub fn program_named(&self, problem: &Problem, name: &str) -> Result<Program> {
        let paths = [problem.folder.join(name), std::path::absolute(name)?]
            .map(|path| files::normalized(&path));
        let is_meant =
            |solution: &&Solution| solution.name == name || paths.contains(&solution.path);
        if let Some(solution) = problem.solutions.iter().find(is_meant) {
            return solution.program_or_error();
        }
        let names = problem
            .solutions
            .iter()
            .map(|solution| solution.name.as_str());
        let path = paths.iter().find(|path| path.is_file());
        let path = path.with_context(|| {
            format!(
                "`{}` has no program `{name}`{}",
                problem.id,
                words::nearest(name, names)
            )
        })?;
        if let Some(helper) = problem
            .helper_programs()
            .find(|helper| helper.main == *path)
        {
            return Ok(helper.clone());
        }
        let program = self
            .setup_of(problem)
            .program(path)
            .with_context(|| format!("no language is known for {}", self.shown(path)))?;
        // A student's file is judged again as it was graded.
        let program = match class::student_folder(path, &self.root) {
            Some(own) => program.of_student(own, problem),
            None => program,
        };
        self.fitted(problem, program)
            .map_err(|obstacle| error_of(&self.shown(path), obstacle))
    }

    /// A program from elsewhere, with what the problem gives its own solutions.
    pub(super) fn fitted(&self, problem: &Problem, program: Program) -> Result<Program, Obstacle> {
        let (mut setup, program) = (self.setup_of(problem), self.with_driver(problem, program)?);
        setup.guess_calls([&program]);
        let path = program.main.clone();
        setup.apply(program, &path)
    }

    pub(super) fn setup_of<'a>(&'a self, problem: &'a Problem) -> Setup<'a> {
        let options = &self.options[&problem.id];
        Setup {
            settings: &self.settings,
            options,
            folder: &problem.folder,
            cases: if problem.cases.is_empty() {
                &problem.unpaired
            } else {
                &problem.cases
            },
            policy: problem.policy,
            is_graphic: problem.is_graphic,
            may_guess_calls: self
                .settings
                .may_guess_calls(&problem.id, problem.is_from_jutge),
            compilers: options.compilers.clone().unwrap_or_default(),
        }
    }

    /// In a function problem, it gets the `main.*` that the problem's own solutions in its language get.
    fn with_driver(&self, problem: &Problem, program: Program) -> Result<Program, Obstacle> {
        let is_appended = self.options[&problem.id].append_main == Some(true);
        let used = problem
            .solutions
            .iter()
            .flat_map(|it| &it.program)
            .filter_map(|it| it.appended_main().cloned());
        let beside = is_appended
            .then(|| files::entries(&problem.folder))
            .into_iter()
            .flatten();
        let beside = beside.filter(|file| files::stem_of(file) == "main");
        let drivers: Vec<_> = used
            .chain(beside)
            .filter_map(|file| self.settings.program(&file))
            .collect();
        let has_one = drivers
            .iter()
            .any(|driver| driver.language.name == program.language.name);
        match drivers.iter().all(|driver| driver.main != program.main) && (has_one || is_appended) {
            true => solutions::with_driver(program, &drivers),
            false => Ok(program),
        }
    }

    /// Loads the root of the request's one problem, with the file `name` among its solutions.
    pub(super) fn open_with_guest(request: Request<'_>, name: &str) -> Result<Self> {
        let workspace = match request.targets {
            [] => Self::around(request.folder)?,
            [target] => Self::open_for(request.folder, target)?,
            _ => bail!("`--solution` goes with one problem"),
        };
        workspace.check_settings()?;
        let mut workspace = workspace.with_compilers(request.compilers)?;
        let problem = workspace.host(request)?;
        let (id, program) = (problem.id.clone(), workspace.program_named(problem, name)?);
        let known = problem
            .solutions
            .iter()
            .find(|solution| solution.program.as_ref() == Ok(&program));
        let (path, is_new) = (
            known
                .map_or(&program.main, |solution| &solution.path)
                .clone(),
            known.is_none(),
        );
        let mut guest =
            Entry::runnable(program).into_solution(workspace.shown(&path), vec![Verdict::Accepted]);
        guest.time_basis = workspace
            .setup_of(problem)
            .time_basis(&guest, &problem.solutions);
        let hosts = workspace
            .problems
            .iter_mut()
            .filter(|problem| is_new && problem.id == id);
        hosts.for_each(|problem| problem.solutions.push(guest.clone()));
        Ok(Self {
            guest: Some(path),
            ..workspace
        })
    }

    /// The problem that a guest is for.
    pub(super) fn host(&self, request: Request<'_>) -> Result<&Problem> {
        let with_cases: Vec<_> = self
            .problems
            .iter()
            .filter(|problem| !problem.cases.is_empty())
            .collect();
        let problem = match (request.targets, &with_cases[..]) {
            ([target], _) => self.subject(request.folder, target)?.problem,
            (_, [only]) => only,
            _ => bail!("`--solution` needs the problem, as in `judge run ID --solution FILE`"),
        };
        problem
            .fault()
            .map_or(Ok(problem), |why| Err(anyhow!("{why}")))
    }
}

impl Solution {
    pub fn program_or_error(&self) -> Result<Program> {
        self.program
            .clone()
            .map_err(|obstacle| error_of(&self.name, obstacle))
    }
}

fn error_of(
    name: &str,
    (Obstacle::Skipped(why) | Obstacle::Broken(why)): Obstacle,
) -> anyhow::Error {
    anyhow!("{name}: {why}")
}
