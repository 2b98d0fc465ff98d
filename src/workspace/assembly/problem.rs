//! Makes one [`Problem`] of what a loader found and what the settings say.

use std::path::Path;
use std::time::Duration;

use super::program_settings::ProgramSettings;
use super::{cases, grading, helpers, solutions};
use crate::model::{ANSWER, Case, DATA_FOLDER, Group, Helpers, Problem, Scoring, TimeLimitSource};
use crate::workspace::finding::Draft;
use crate::workspace::finding::answers::AnswerList;
use crate::workspace::settings::{Options, RuleBook, Settings};

const USUAL_TIME_RESOLUTION: Duration = Duration::from_secs(1);

/// Gives the problem, and the settings that hold for it.
pub fn assemble(
    mut draft: Draft<'_>,
    list: Option<&AnswerList>,
    root: &Path,
    settings: &Settings,
) -> (Problem, Options) {
    let mut options = settings.options_for(&draft.id, &draft.options);
    let mut fault = draft.fault.take();

    let helpers = helpers::find(&draft, &options, root, settings).unwrap_or_else(|why| {
        fault.get_or_insert(why);
        Helpers::default()
    });
    helpers::imply_checker(&helpers, settings.problems.get(&*draft.id), &mut options);

    if let Some(list) = list {
        cases::add_listed_answer(&mut draft, list, root);
    }
    let mut problem = without_solutions(&mut draft, &options, helpers, root, settings);
    if let Err(why) = use_kattis_scoring(&mut problem, &options) {
        fault.get_or_insert(why);
    }
    if let Some(why) = fault {
        problem.solutions = vec![solutions::stand_in(&problem.folder, why, root)];
        return (problem, options);
    }

    let mut program_settings = ProgramSettings::of(&problem, &options, settings);
    let solutions = solutions::settle(draft, &mut program_settings, root);
    // The solutions may have shown that the problem needs one more compiler.
    options.compilers = Some(program_settings.compilers).filter(|names| !names.is_empty());
    problem.solutions = solutions;
    (problem, options)
}

/// Takes the cases out of the draft.
fn without_solutions(
    draft: &mut Draft<'_>,
    options: &Options,
    helpers: Helpers,
    root: &Path,
    settings: &Settings,
) -> Problem {
    let rule_book = RuleBook::new(options, &settings.compilers);
    let (cases, unpaired) = cases::take(draft, &helpers, &rule_book, root);
    let may_lack_cases = draft.policy.may_lack_cases();
    let is_caseless = cases.is_empty() && (unpaired.is_empty() || may_lack_cases);

    let mut trial = None;
    if is_caseless && helpers.interactor.is_none() && draft.case_naming.groups.is_empty() {
        trial = Some(Case::new(ANSWER, rule_book.usual.clone()));
    }
    let mut why_no_cases = None;
    if is_caseless && may_lack_cases {
        let id = &draft.id;
        why_no_cases = Some(format!(
            "no answer yet; `judge run {id}` shows its output, and `judge accept {id}` stores it"
        ));
    }
    let data_folder = draft.tree.and_then(|tree| tree.folder(DATA_FOLDER));
    Problem {
        id: draft.id.clone(),
        folder: draft.folder.clone(),
        solutions: Vec::new(),
        main_solution: options.main_solution.clone(),
        scoring: Scoring::Groups(groups(options, &cases, &unpaired)),
        cases,
        unpaired,
        why_no_cases,
        trial,
        number: draft.number,
        policy: draft.policy,
        case_folder: std::mem::take(&mut draft.case_folder),
        case_naming: draft.case_naming,
        case_names: draft.case_names.take(),
        case_prefix: draft.case_prefix.take(),
        is_graphic: draft.is_graphic,
        rules: rule_book.usual,
        deciding_case: options.deciding_case(),
        golf: options.golf.unwrap_or(false),
        diagnose: options.diagnose.unwrap_or(true),
        helpers,
        data_files: data_folder.map(|folder| folder.path.clone()),
        time_limit_source: time_limit_source(draft, options, settings),
        skip: options.skip.unwrap_or(false),
    }
}

fn time_limit_source(draft: &Draft<'_>, options: &Options, settings: &Settings) -> TimeLimitSource {
    if let Some(multiplier) = options.time_multiplier {
        let resolution = options.time_resolution;
        return TimeLimitSource::Derived {
            multiplier,
            resolution: resolution.map_or(USUAL_TIME_RESOLUTION, |time| time.0),
        };
    }
    let own = settings.problems.get(&*draft.id);
    if own.is_some_and(|own| own.time_limit.is_some()) || draft.options.time_limit.is_some() {
        return TimeLimitSource::Given;
    }
    TimeLimitSource::Usual
}

/// A case that awaits its expected file cannot run, and so keeps its group from scoring.
fn groups(options: &Options, cases: &[Case], unpaired: &[Case]) -> Vec<Group> {
    let mut groups = Vec::new();
    for group in options.groups.iter().flatten() {
        let names = cases.iter().chain(unpaired).map(|case| &case.name);
        let members = names.filter(|name| group.cases.matches(name));
        groups.push(Group {
            name: group.name.clone(),
            points: group.points,
            cases: members.cloned().collect(),
        });
    }
    groups
}

fn use_kattis_scoring(problem: &mut Problem, options: &Options) -> Result<(), String> {
    if let Some(scoring) = &options.scoring
        && !problem.cases.is_empty()
    {
        let grading = grading::of(scoring, &mut problem.cases)
            .map_err(|error| format!("the scoring of `{}`: {error}", problem.id))?;
        problem.scoring = Scoring::Kattis(grading);
    }
    Ok(())
}
