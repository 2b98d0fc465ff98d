//! Runs a stress test's programs on one input.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::request::Search;
use crate::build::Runnable;
use crate::compare::{Content, Finding};
use crate::engine::case::case_run::{CaseRun, Output};
use crate::engine::case::checker::{helper_rules, tool_rules};
use crate::engine::case::debug;
use crate::engine::case::product::Produced;
use crate::engine::case::worker::Worker;
use crate::engine::session::Session;
use crate::model::{Case, DataPlace, ExpectedOutput, IMAGE_FILE, Problem, Rules, Size, Verdict};

/// A generator's inputs and a reference's outputs are held in memory.
const MAX_BYTES: Size = Size::mib(16);
/// A reference that has once been too slow gets this part of the time limit from then on.
const SHORTER_LIMIT_ONE_IN: u32 = 10;
const SHORTEST_LIMIT: Duration = Duration::from_millis(200);
/// A shorter input may be slow by its values alone, and so says nothing about longer ones.
const SLOW_BY_LENGTH: usize = 1000;

pub struct Difference {
    pub input: Vec<u8>,
    /// The reference's, in memory. There is none if no reference gave one in time.
    pub expected: Option<Output>,
    pub finding: Finding,
}

/// What came of one input.
pub enum Attempt {
    Agreed,
    /// No reference gave an answer in time, and the solution kept to its limits.
    WithinLimits,
    Differed(Box<Difference>),
    /// A validator would not have it.
    Invalid(String),
    ReferenceFailed(String),
}

/// A search's programs, built.
pub struct StressPrograms<'a> {
    search: &'a Search<'a>,
    root: &'a Path,
    problem: &'a Problem,
    generator: Option<Runnable>,
    solution: Runnable,
    /// The solution with checks, under `--debug`.
    checked: Option<Runnable>,
    reference: Option<Runnable>,
    checker: Option<Runnable>,
    /// The length of the shortest input for which the reference was too slow.
    too_slow_from: AtomicUsize,
}

enum ReferenceRun {
    Answered(Output),
    NoAnswer,
    Failed(String),
}

impl<'a> StressPrograms<'a> {
    pub fn build<'w: 'a>(session: &mut Session<'w>, search: &'a Search<'a>) -> Result<Self> {
        let workspace = session.workspace;
        let problem = search.prepared.problem;
        let checked = search.prepared.checked(search.solution);
        let built = session.build_some(&[
            problem.helpers.generator.as_ref(),
            Some(search.solution),
            search.reference,
            checked.as_ref(),
            search.prepared.checker(),
        ])?;
        let Ok([generator, Some(solution), reference, checked, checker]) =
            <[_; 5]>::try_from(built)
        else {
            unreachable!("each program keeps its place");
        };
        Ok(Self {
            search,
            root: &workspace.root,
            problem,
            generator,
            solution,
            checked,
            reference,
            checker,
            too_slow_from: AtomicUsize::new(usize::MAX),
        })
    }

    pub fn generate(&self, worker: &mut Worker, seed: u64, size: usize) -> Result<Vec<u8>> {
        let generator = self.generator.as_ref().context("there is no generator")?;
        let args = vec![seed.to_string().into(), size.to_string().into()];
        let rules = tool_rules(self.search.rules);
        match worker.produce(generator, self.problem, &rules, None, args)? {
            Produced::Output(output) => in_memory(&output.content),
            Produced::Failure(failure) => bail!("the generator failed: {failure}"),
        }
    }

    pub fn attempt(&self, worker: &mut Worker, input: &[u8]) -> Result<Attempt> {
        let input_file = save(worker, "stress.inp", input)?;
        let validators = self.search.validators;
        let case = self.search.new_case;
        let mut objections =
            validators.objections(worker, self.problem, case, Some(&input_file))?;
        if !objections.is_empty() {
            return Ok(Attempt::Invalid(objections.remove(0)));
        }
        let mut expected = None;
        let mut expected_file = None;
        match self.ask_reference(worker, &input_file, input.len())? {
            ReferenceRun::Failed(why) => return Ok(Attempt::ReferenceFailed(why)),
            ReferenceRun::NoAnswer => {}
            ReferenceRun::Answered(output) => {
                let answer = in_memory(&output.content)?;
                expected_file = Some(save(worker, "stress.cor", &answer)?);
                expected = Some(Output {
                    content: Content::Bytes(answer),
                    ..output
                });
            }
        }
        let finding = self.judge(worker, input_file, expected_file)?;
        Ok(match expected {
            Some(_) if finding.verdict.is_accepted() => Attempt::Agreed,
            None if finding.verdict.is_accepted() => Attempt::WithinLimits,
            _ => Attempt::Differed(Box::new(Difference {
                input: input.to_vec(),
                expected,
                finding,
            })),
        })
    }

    /// A spec's inputs go up to the largest, where a brute force cannot follow. A generator's
    /// inputs were made for the reference, so there its slowness is a failure.
    fn ask_reference(
        &self,
        worker: &mut Worker,
        input: &Path,
        length: usize,
    ) -> Result<ReferenceRun> {
        let Some(reference) = &self.reference else {
            return Ok(ReferenceRun::NoAnswer);
        };
        let may_be_too_slow = self.generator.is_none();
        let too_slow_from = self.too_slow_from.load(Ordering::Relaxed);
        if length / 2 >= too_slow_from.max(SLOW_BY_LENGTH) {
            return Ok(ReferenceRun::NoAnswer);
        }
        let mut rules = helper_rules(self.search.rules);
        if may_be_too_slow {
            rules.limits.cpu = time_for_a_reference(self.search.rules, too_slow_from);
        }
        let failure =
            match worker.produce(reference, self.problem, &rules, Some(input), Vec::new())? {
                Produced::Output(output) if self.search.is_graphic && !output.is_image => {
                    return Ok(ReferenceRun::Failed(format!(
                        "the reference wrote no {IMAGE_FILE}"
                    )));
                }
                Produced::Output(output) => return Ok(ReferenceRun::Answered(output)),
                Produced::Failure(failure) => failure,
            };
        if may_be_too_slow && matches!(failure.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
            self.too_slow_from.fetch_min(length, Ordering::Relaxed);
            return Ok(ReferenceRun::NoAnswer);
        }
        Ok(ReferenceRun::Failed(format!(
            "the reference failed: {failure}"
        )))
    }

    fn judge(
        &self,
        worker: &mut Worker,
        input: PathBuf,
        expected: Option<PathBuf>,
    ) -> Result<Finding> {
        let case = &Case {
            input: Some(input),
            expected: expected.map(ExpectedOutput::File),
            ..Case::new("stress", self.problem.rules.clone())
        };
        let run = CaseRun {
            root: self.root,
            problem: self.problem,
            case,
            rules: self.search.rules,
            program: &self.solution,
            checker: self.checker.as_ref(),
            interactor: None,
            is_observed: self.problem.policy.data_place == DataPlace::BesideSource,
            is_timed: false,
            may_lack_an_answer: true,
        };
        let finding = debug::judge(worker, &run, self.checked.as_ref()).finding;
        ensure!(finding.verdict != Verdict::JudgeError, "{finding}");
        Ok(finding)
    }
}

fn time_for_a_reference(rules: &Rules, too_slow_from: usize) -> Duration {
    let limit = match too_slow_from {
        usize::MAX => 2 * rules.limits.cpu,
        _ => rules.limits.cpu / SHORTER_LIMIT_ONE_IN,
    };
    limit.max(SHORTEST_LIMIT)
}

fn save(worker: &mut Worker, name: &str, bytes: &[u8]) -> Result<PathBuf> {
    let file = worker.temporary(name)?;
    fs::write(&file, bytes)?;
    Ok(file)
}

fn in_memory(content: &Content) -> Result<Vec<u8>> {
    let what = "an input or a reference's output";
    ensure!(
        content.size()? <= MAX_BYTES.0,
        "{what} is over the limit of {MAX_BYTES} for stress testing"
    );
    Ok(content.start(MAX_BYTES.0 as usize)?)
}
