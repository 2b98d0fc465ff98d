//! Makes a [`Problem`] of what a loader found and what the settings say.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::answers::AnswerList;
use super::cases::{self, FoundCase};
use super::formats::Draft;
use super::numbers::Numbered;
use super::options::Options;
use super::pattern::Pattern;
use super::programs::Entry;
use super::settings::Settings;
use super::setup::Setup;
use crate::language::source;
use crate::model::{
    ANSWER, Case, Checker, DATA_FOLDER, ExpectedOutput, Group, Obstacle, Policy, Problem, Rules,
    Solution, Verdict,
};
use crate::support::{files, words};

/// More gaps than this are no typos, and each search for the nearest id reads them all.
const MAX_SEARCHES: usize = 20;

pub struct Assembler<'a> {
    pub root: &'a Path,
    pub settings: &'a Settings,
    pub is_strict: bool,
    pub list: Option<&'a AnswerList>,
    pub warnings: Vec<String>,
    pub mismatches: Vec<String>,
    pub options: HashMap<String, Options>,
}

impl Assembler<'_> {
    pub fn all(&mut self, drafts: Vec<Draft<'_>>) -> Vec<Problem> {
        let mut problems: Vec<_> = drafts
            .into_iter()
            .map(|draft| self.problem(draft))
            .collect();
        problems.sort_by(|left, right| alphanumeric_sort::compare_str(&left.id, &right.id));
        for id in self.settings.problems.keys().map(toml::Spanned::get_ref) {
            if !self.options.contains_key(id) {
                let nearest =
                    words::nearest(id, problems.iter().map(|problem| problem.id.as_str()));
                self.mismatch(
                    id,
                    format!("there is no problem `{id}`{nearest}; if it is gone, delete its table"),
                );
            }
        }
        if self.is_strict {
            self.mark_gaps(&mut problems);
        }
        problems
    }

    fn mismatch(&mut self, id: &str, message: String) {
        self.mismatches
            .push(self.settings.problem_error(id, message).to_string());
    }

    fn problem(&mut self, mut draft: Draft<'_>) -> Problem {
        let own = self
            .settings
            .problems
            .get(draft.id.as_str())
            .cloned()
            .unwrap_or_default();
        let defaults = self.settings.defaults_for(&draft.id);
        let mut options = own
            .clone()
            .over(&draft.options.clone().over(defaults))
            .for_problem(&draft.id);
        let number = draft.number.or_else(|| {
            Numbered::exactly(&draft.id).filter(|_| self.is_strict && self.list.is_some())
        });
        number
            .into_iter()
            .for_each(|number| self.add_listed_answer(&mut draft, number));
        let helpers = self.helpers(&draft, &own, &mut options);
        let mut fault = draft.fault.clone().or(helpers.as_ref().err().cloned());
        let helpers = helpers.unwrap_or_default();
        let rules = Arc::new(options.rules(&[]));
        let is_half = |case: &mut FoundCase| {
            case.fault.is_none()
                && (case.lacks_input() || (!case.is_complete() && helpers.interactor.is_none()))
        };
        cases::arrange(&mut draft.cases, self.root);
        let halves = draft
            .cases
            .extract_if(.., |case| !draft.is_strict && is_half(case))
            .collect();
        let [mut cases, unpaired] = [std::mem::take(&mut draft.cases), halves]
            .map(|found| self.cases(found, &options, &rules));

        let scoring = options.scoring.as_ref().filter(|_| !cases.is_empty());
        let grading = scoring.and_then(|scoring| {
            let refuse = |error| {
                fault = fault
                    .take()
                    .or(Some(format!("the scoring of `{}`: {error}", draft.id)))
            };
            scoring.grade(&mut cases).map_err(refuse).ok()
        });

        // The format's compilers stay in force for the languages that the user's leave out.
        let default_compilers = defaults
            .compilers
            .as_ref()
            .filter(|_| own.compilers.is_none());
        let mut setup = Setup {
            settings: self.settings,
            options: &options,
            folder: &draft.folder.clone(),
            cases: if cases.is_empty() { &unpaired } else { &cases },
            policy: if draft.number.is_some() {
                Policy::COLLECTION
            } else {
                Policy::default()
            },
            is_graphic: draft.is_graphic,
            may_guess_calls: self
                .settings
                .may_guess_calls(&draft.id, draft.is_from_jutge),
            compilers: own
                .compilers
                .iter()
                .chain(&draft.options.compilers)
                .chain(default_compilers)
                .flatten()
                .cloned()
                .collect(),
        };
        let solutions = match fault {
            Some(fault) => vec![self.placeholder(&draft.folder, fault)],
            None => self.solutions(&mut draft, &mut setup, &helpers),
        };
        options.compilers = Some(setup.compilers).filter(|names| !names.is_empty());

        // A case that awaits its expected file cannot run, and so keeps its group from scoring.
        let names = || cases.iter().chain(&unpaired).map(|case| &case.name);
        let groups = options.groups.iter().flatten().map(|group| Group {
            name: group.name.clone(),
            points: group.points,
            cases: names()
                .filter(|name| group.cases.matches(name))
                .cloned()
                .collect(),
        });
        let is_caseless = cases.is_empty() && (unpaired.is_empty() || draft.number.is_some());
        let can_be_tried =
            is_caseless && helpers.interactor.is_none() && draft.case_naming.groups.is_empty();
        let trial = Case::new(ANSWER, rules.clone());
        let unanswered = format!(
            "no answer yet; `judge run {0}` shows its output, and `judge accept {0}` stores it",
            draft.id
        );
        let problem = Problem {
            trial: can_be_tried.then_some(trial),
            number,
            policy: if draft.number.is_some() {
                Policy::COLLECTION
            } else {
                Policy::default()
            },
            has_usual_time_limit: own.time_limit.or(draft.options.time_limit).is_none()
                && options.time_multiplier.is_none(),
            case_names: draft.case_names,
            data_files: draft
                .tree
                .and_then(|tree| tree.folder(DATA_FOLDER))
                .map(|folder| folder.path.clone()),
            groups: groups.collect(),
            grading,
            id: draft.id,
            folder: draft.folder,
            solutions,
            main_solution: options.main_solution.clone(),
            cases,
            unpaired,
            gap: (is_caseless && draft.number.is_some()).then_some(unanswered),
            case_folder: draft.case_folder,
            case_naming: draft.case_naming,
            case_prefix: draft.case_prefix,
            is_graphic: draft.is_graphic,
            is_from_jutge: draft.is_from_jutge,
            deciding_case: options.deciding_case(),
            rules,
            golf: options.golf.unwrap_or(false),
            diagnose: options.diagnose.unwrap_or(true),
            helpers,
            time_multiplier: options.time_multiplier,
            time_resolution: options
                .time_resolution
                .map_or(Duration::from_secs(1), |time| time.0),
            skip: options.skip.unwrap_or(false),
        };
        if !problem.skip && draft.fault.is_none() {
            self.review(&problem, &own, &options);
        }
        self.options.insert(problem.id.clone(), options);
        problem
    }

    /// The list gives the case `answer`. A file may say the same, and must not say anything else.
    fn add_listed_answer(&self, draft: &mut Draft<'_>, number: u32) {
        let Some(listed) = self.list.and_then(|list| list.answers.get(&number)) else {
            return;
        };
        // In a folder that problems share, its input has the problem's prefix.
        let input_name = format!(
            "{}{ANSWER}",
            draft.case_prefix.as_deref().unwrap_or_default()
        );
        if let Some(input) = draft
            .cases
            .iter_mut()
            .find(|case| case.name == input_name && case.expected.is_none())
        {
            input.name = ANSWER.into();
        }
        if draft.cases.iter().all(|case| case.name != ANSWER) {
            draft.cases.push(FoundCase {
                name: ANSWER.into(),
                stem: draft.case_folder.join(ANSWER),
                ..FoundCase::default()
            });
        }
        for case in draft.cases.iter_mut().filter(|case| case.name == ANSWER) {
            if let Some(file) = case
                .expected
                .take()
                .filter(|file| source::read(file).trim() != listed.text)
            {
                let [file, line] = [
                    ExpectedOutput::File(file),
                    ExpectedOutput::Listed(listed.clone()),
                ]
                .map(|it| it.place(self.root));
                case.fault = Some(format!(
                    "{file} and {line} both give the answer, and differ; remove one"
                ));
            }
            case.listed = Some(listed.clone());
        }
    }

    /// Looks for settings that cannot be what the user meant.
    fn review(&mut self, problem: &Problem, own: &Options, options: &Options) {
        let id = &problem.id;
        let cases: Vec<_> = problem.all_cases().map(|case| case.name.as_str()).collect();
        let solutions: Vec<_> = problem
            .solutions
            .iter()
            .map(|solution| solution.name.as_str())
            .collect();
        let has_recipes = options.generate.iter().flatten().next().is_some();
        let advice = if has_recipes {
            "; `judge generate` makes the cases of its recipes"
        } else {
            ""
        };
        let mut check = |complaint: &str, pattern: &Pattern, names: &[&str], advice: &str| {
            if let Some(miss) = pattern.miss(names.iter().copied()) {
                self.mismatch(id, format!("{complaint} with {miss}{advice}"));
            }
        };
        for group in options.groups.iter().flatten() {
            check(
                &format!("group `{}` matches no case", group.name),
                &group.cases,
                &cases,
                advice,
            );
        }
        own.overrides
            .iter()
            .flatten()
            .for_each(|entry| check("an override matches no case", &entry.cases, &cases, advice));
        // An empty glob is the way to hide nothing.
        if let Some(hidden) = own
            .hidden
            .as_ref()
            .filter(|hidden| !hidden.as_str().is_empty())
        {
            check("`hidden` matches no case", hidden, &cases, advice);
        }
        for (name, _) in own.expect.iter().flatten() {
            check(
                "`expect` names no solution",
                &Pattern::new(name),
                &solutions,
                "",
            );
        }
        if problem.solutions.iter().any(|solution| solution.is_partial) && options.scoring.is_none()
        {
            self.mismatch(
                id,
                "`partial` is for a problem with `scoring`; with `groups`, expect a verdict".into(),
            );
        }
        if options.scoring.is_some()
            && options
                .groups
                .as_ref()
                .is_some_and(|groups| !groups.is_empty())
        {
            self.mismatch(
                id,
                "`groups` and `scoring` both give points; keep one".into(),
            );
        }
        let warning = options.checkers().find_map(Checker::warning);
        self.warnings
            .extend(warning.map(|warning| format!("problem `{id}`: {warning}")));
        let is_unused = problem.checker(None).is_none() && !problem.is_interactive();
        if let Some(checker) = problem.helpers.checker.as_ref().filter(|_| is_unused) {
            let advice = "to use it, set `checker = \"external\"` or pass `--checker external`";
            self.warnings.push(format!(
                "{} is not used; {advice}",
                files::shown(&checker.main, self.root)
            ));
        }
    }

    fn cases(&self, found: Vec<FoundCase>, options: &Options, rules: &Arc<Rules>) -> Vec<Case> {
        let overrides_of = options.override_finder();
        let case = |case: FoundCase| {
            let matching = overrides_of(&case.name);
            let overrides = self.settings.overrides_for(None, &matching);
            let named = matching
                .iter()
                .flat_map(|entry| entry.compilers.iter().flatten());
            let compilers = named
                .filter_map(|name| Some(self.settings.compilers.named(name).ok()?.compiler_name()));
            let rules_of = |name: &str| {
                (
                    name.into(),
                    options.rules(&self.settings.overrides_for(Some(name), &matching)),
                )
            };
            let lone = case
                .expected
                .as_ref()
                .filter(|_| case.lacks_input())
                .map(|file| files::shown(file, self.root));
            let no_input = lone.map(|file| match cases::is_case_file(file.as_ref()) {
                true => format!("{file} has no input: there is no .inp or .in file of that name"),
                false => format!("{file} has no input"),
            });
            Case {
                is_hidden: options.hides(&case.name),
                name: case.name,
                input: case.input,
                expected: case
                    .listed
                    .map(ExpectedOutput::Listed)
                    .or(case.expected.map(ExpectedOutput::File)),
                fault: case.fault.or(no_input),
                rules: if overrides.is_empty() {
                    rules.clone()
                } else {
                    Arc::new(options.rules(&overrides))
                },
                compiler_rules: compilers.map(rules_of).collect(),
            }
        };
        found.into_iter().map(case).collect()
    }

    /// Stands for a whole problem that cannot be judged.
    fn placeholder(&self, path: &Path, why: String) -> Solution {
        Entry::new(path, Err(Obstacle::Broken(why)))
            .into_solution(files::shown(path, self.root), vec![Verdict::Accepted])
    }

    /// In a workspace a typo must never give a green run.
    fn mark_gaps(&self, problems: &mut [Problem]) {
        // The other half of a typo is itself incomplete, so those come first among names equally near.
        let ids = |has: fn(&Problem) -> bool| {
            let mut found: Vec<_> = problems.iter().filter(|problem| has(problem)).collect();
            found.sort_by_key(|problem| {
                (
                    !problem.cases.is_empty() && !problem.solutions.is_empty(),
                    &problem.id,
                )
            });
            found
                .into_iter()
                .map(|problem| problem.id.clone())
                .collect::<Vec<_>>()
        };
        let (with_cases, with_solutions) = (
            ids(|it| !it.cases.is_empty()),
            ids(|it| !it.solutions.is_empty()),
        );
        let mut searches = 0;
        for problem in problems.iter_mut().filter(|problem| !problem.skip) {
            let mut nearest = |ids: &[String]| {
                searches += 1;
                words::nearest(
                    &problem.id,
                    ids.iter()
                        .map(String::as_str)
                        .take_while(|_| searches <= MAX_SEARCHES),
                )
            };
            let [sources, cases] =
                [&problem.folder, &problem.case_folder].map(|path| files::shown(path, self.root));
            if problem.solutions.is_empty() && !problem.cases.is_empty() {
                let why = format!(
                    "{cases} has cases, but {sources} has no solution{}",
                    nearest(&with_solutions)
                );
                problem
                    .solutions
                    .push(self.placeholder(&problem.case_folder, why));
            } else if problem.cases.is_empty() {
                let (id, nearest) = (words::shell_word(&problem.id), nearest(&with_cases));
                let how = match self.options[&problem.id].generate.as_deref() {
                    Some([_, ..]) => format!("`judge generate {id}` makes them"),
                    _ => format!("`judge add {id}` adds one"),
                };
                problem.gap = Some(format!("there are no cases in {cases} ({how}){nearest}"));
            }
        }
    }
}
