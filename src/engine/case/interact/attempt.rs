//! Judges a case that has an interactor, and decides which side is to blame.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result, bail};

use super::conversation::{self, Conversation, HOLD, PAUSE, Participant};
use crate::build::Runnable;
use crate::compare::{Content, Expected, Finding};
use crate::engine::case::case_run::{CaseOutcome, CaseRun, Output};
use crate::engine::case::checker::{self, CheckerFiles, Reply};
use crate::engine::case::verdict;
use crate::model::{Cause, CheckerRole, Interaction, Protocol, Verdict};
use crate::process::{Budget, Reads, Right, Stop, Supervisor};

const MAX_ATTEMPTS: usize = 5;

pub fn judge(
    supervisor: &mut Supervisor,
    checker_supervisor: &mut Supervisor,
    run: &CaseRun<'_>,
    interactor: &Runnable,
) -> Result<CaseOutcome> {
    for _ in 0..MAX_ATTEMPTS {
        if let Some(judged) = attempt(supervisor, checker_supervisor, run, interactor)? {
            return Ok(judged);
        }
        log::debug!("case {} runs again: the judge was paused", run.case.name);
    }
    bail!(
        "the judge was paused during each of {MAX_ATTEMPTS} attempts, \
         so the two sides could not talk"
    )
}

/// `None` for a failure that a pause of the judge may have caused.
fn attempt(
    supervisor: &mut Supervisor,
    checker_supervisor: &mut Supervisor,
    run: &CaseRun<'_>,
    interactor: &Runnable,
) -> Result<Option<CaseOutcome>> {
    let given = CheckerFiles::prepare(run, checker_supervisor)?;
    let written = checker_supervisor.temporary("tout")?;
    let mut talk = converse(
        supervisor,
        checker_supervisor,
        run,
        interactor,
        &given,
        &written,
    )?;
    talk.solution
        .reads
        .merge(std::mem::take(&mut talk.interactor.reads));
    if talk.course.wrote_too_much {
        talk.solution.stopped = Some(Stop::Output);
    }
    let mut finding = blame(run, &given, &talk);
    let mut outcome = talk.solution;

    let may_have_waited =
        talk.course.was_paused && outcome.wall > PAUSE && outcome.stopped != Some(Stop::Cpu);
    if may_have_waited && !finding.verdict.is_accepted() {
        return Ok(None);
    }
    let mut output = None;
    let has_a_checker = protocol(run) == Protocol::Testlib && run.rules.is_checker_set;
    if has_a_checker && finding.verdict.is_accepted() {
        let written = output.insert(Output::text(Content::File(written)));
        finding = check(checker_supervisor, run, written, &mut outcome.reads)?.under(run.rules);
    }
    if !finding.verdict.is_accepted() {
        finding.detail().transcript = Some(talk.transcript.excerpt());
    }
    Ok(Some(CaseOutcome {
        finding,
        outcome,
        output,
    }))
}

fn protocol(run: &CaseRun<'_>) -> Protocol {
    match run.problem.helpers.interaction {
        Interaction::Kattis => Protocol::Kattis,
        Interaction::Testlib => Protocol::Testlib,
    }
}

/// A testlib interactor may leave an output in the file `written`, for a checker to judge.
fn converse(
    supervisor: &mut Supervisor,
    checker_supervisor: &mut Supervisor,
    run: &CaseRun<'_>,
    interactor: &Runnable,
    given: &CheckerFiles,
    written: &Path,
) -> Result<Conversation> {
    let limits = run.rules.limits;
    let own_time = checker::time_limit(run.rules.checker.external());
    let own_limits = checker::roomy_limits(own_time.max(limits.cpu));
    let budget = Budget {
        wall: limits.wall() + own_limits.cpu + HOLD,
        ..own_limits.into()
    };
    if protocol(run) == Protocol::Testlib {
        std::fs::write(written, "")?;
    }
    let command = interactor.command(&own_limits, interactor_args(run, given, written));
    let grants = given.grants(interactor, written, Right::Write);
    let solution = Participant {
        supervisor,
        job: run.solution_job(),
    };
    let interactor = Participant {
        supervisor: checker_supervisor,
        job: run.checker_job(command, budget, grants.as_ref()),
    };
    let acceptance = checker::acceptance(protocol(run));
    conversation::converse(solution, interactor, limits.output, acceptance)
}

fn interactor_args(run: &CaseRun<'_>, given: &CheckerFiles, written: &Path) -> Vec<OsString> {
    if protocol(run) == Protocol::Kattis {
        let mut args = given.kattis_args();
        if let Some(external) = run.rules.checker.external() {
            args.extend(external.args.iter().map(OsString::from));
        }
        return args;
    }
    let mut args = given.testlib_args(written);
    if run.case.expected.is_none() {
        // The last argument is the answer.
        args.pop();
    }
    args
}

/// The finding of the side that failed first.
fn blame(run: &CaseRun<'_>, given: &CheckerFiles, talk: &Conversation) -> Finding {
    let reply = Reply {
        role: CheckerRole::Interactor,
        protocol: protocol(run),
        outcome: &talk.interactor,
        printed: b"",
    };
    let ruling = given.finding(&reply, run.rules).under(run.rules);
    let failure = verdict::run_failure(&talk.solution, &run.rules.limits, &run.program.language);
    let Some(mut failure) = failure else {
        return ruling;
    };
    let was_idle = talk.solution.stopped == Some(Stop::Wall);
    let was_kept_waiting = was_idle && talk.interactor.stopped == Some(Stop::Cpu);
    let was_rejected_first =
        !ruling.verdict.is_accepted() && !talk.course.saw_the_end && !talk.course.wrote_too_much;
    if was_kept_waiting || was_rejected_first {
        return ruling;
    }
    if was_idle && failure.verdict == Verdict::TimeLimit && talk.course.saw_the_end {
        let wall = talk.solution.wall;
        failure.cause = Some(Cause::Deadlock { wall });
    }
    failure
}

/// Judges the output that the interactor left.
fn check(
    supervisor: &mut Supervisor,
    run: &CaseRun<'_>,
    output: &Output,
    reads: &mut Reads,
) -> Result<Finding> {
    if let Some(external) = run.rules.checker.external() {
        return checker::check(supervisor, run, external, output, reads);
    }
    let Some(expected) = &run.case.expected else {
        return Ok(Finding::ACCEPTED);
    };
    Expected::of(expected)
        .and_then(|expected| expected.compare(&output.content, run.rules))
        .with_context(|| run.expected_name())
}
