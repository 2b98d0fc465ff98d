//! Adds up a solution's cases as Kattis does.

use std::collections::HashMap;

use crate::model::Verdict::{self, *};
use crate::model::{
    Aggregation, GradedGroup, GradedItem, Grading, GroupResult, GroupVerdict, Objective, ScoreRule,
    ScoringForm, SolutionResult,
};

#[derive(Clone, Copy)]
struct Grade {
    verdict: Verdict,
    score: f64,
}

/// By the group's name.
type Grades = HashMap<String, Grade>;

struct Grader<'a> {
    form: ScoringForm,
    /// A case's verdict, and the score that its checker gave.
    cases: &'a dyn Fn(&str) -> (Verdict, Option<f64>),
    /// Of those that have counted so far.
    groups: Grades,
}

/// Without `is_whole`, or with a case that has no true verdict, there is nothing to add up.
pub fn conclude(result: &mut SolutionResult, grading: &Grading, is_whole: bool) {
    let cases: Option<HashMap<_, _>> = (result.cases.iter())
        .map(|case| {
            Some((
                case.name.as_str(),
                (case.verdict.filter(|it| *it != JudgeError)?, case.score),
            ))
        })
        .collect();
    let cases = cases.filter(|cases| is_whole && !cases.is_empty());
    let grades = cases.map(|cases| Grader::grade(grading, &|name| cases[name]));
    let has_points = grading.objective != Objective::PassFail;
    if has_points {
        list_groups(result, grading, grades.as_ref());
    }
    let Some(grades) = grades else { return };
    let top = grades[&grading.top.name];
    if let Some(fault) = out_of_range(&grading.top, &grades).filter(|_| has_points) {
        (result.verdict, result.message) = (Some(JudgeError), Some(fault));
        return;
    }
    let has_failed_a_case = result.cases.iter().any(|case| case.failed());
    let is_best = result.best_points.map(|best| best == top.score);
    match grading.form {
        ScoringForm::Legacy => result.verdict = Some(top.verdict),
        // This form has only a score, so the cases give the verdict, unless failing some is the point.
        ScoringForm::Of2025 if result.partial && top.score > 0.0 => result.verdict = Some(Accepted),
        ScoringForm::Of2025 => {}
    }
    let is_accepted = result.verdict == Some(Accepted);
    result.points = match grading.objective {
        Objective::PassFail => None,
        _ if is_accepted || grading.form == ScoringForm::Of2025 => Some(top.score),
        Objective::Max => Some(0.0),
        Objective::Min => None,
    };
    if is_accepted && result.partial && is_best == Some(true) {
        result.unexpected_points = true;
        result.message =
            Some("it is meant to get only a part of the points, and gets them all".into());
    }
    // With every case right, a score short of the best is usual: the best may be out of anyone's reach.
    let falls_short = has_failed_a_case && is_best == Some(false);
    result.unexpected_points |=
        is_accepted && !result.partial && result.expected == [Accepted] && falls_short;
}

/// Reports give the groups of `secret`, or else `secret` itself.
fn list_groups(result: &mut SolutionResult, grading: &Grading, grades: Option<&Grades>) {
    let perfect = Grader::grade(grading, &|_| (Accepted, None));
    let best = |group: &GradedGroup| {
        let is_open = |group: &&GradedGroup| {
            matches!(group.score_rule, ScoreRule::Optional | ScoreRule::Required)
                && group.cases().next().is_some()
        };
        let reached = perfect
            .get(&group.name)
            .map(|grade| grade.score)
            .filter(|_| !group.walk().iter().any(is_open));
        let bound = group.range[usize::from(grading.objective == Objective::Max)];
        (reached, bound.is_finite().then_some(bound))
    };
    let (reached, bound) = best(&grading.top);
    result.best_points = bound.or(reached);
    let secret = grading
        .top
        .groups()
        .find(|group| group.name == "secret")
        .unwrap_or(&grading.top);
    let listed = secret
        .groups()
        .chain(secret.groups().next().is_none().then_some(secret));
    let group_result = |group: &GradedGroup| {
        let grade = grades.map(|grades| grades.get(&group.name));
        let earned = grade.map(|grade| grade.map_or(0.0, |grade| grade.score));
        // A group's range may only be inherited, and so be far too wide.
        let (reached, bound) = best(group);
        GroupResult {
            name: group.name.clone(),
            points: reached.or(bound).or(earned).unwrap_or_default().max(0.0),
            passed: grade.map(|grade| grade.is_some_and(|grade| grade.verdict == Accepted)),
            earned,
        }
    };
    result.groups = listed
        .filter(|group| !group.name.is_empty())
        .map(group_result)
        .collect();
}

fn out_of_range(top: &GradedGroup, grades: &Grades) -> Option<String> {
    top.walk().into_iter().rev().find_map(
        |GradedGroup {
             name,
             range: [low, high],
             ..
         }| {
            let score = grades
                .get(name)
                .filter(|grade| grade.verdict == Accepted)?
                .score;
            let name = if name.is_empty() {
                "the whole".into()
            } else {
                format!("the group `{name}`")
            };
            let is_inside = score.is_finite() && (rounded(*low)..=rounded(*high)).contains(&score);
            (!is_inside)
                .then(|| format!("{name} scores {score}, outside its range of {low} to {high}"))
        },
    )
}

/// Kattis's grader prints six decimals.
fn rounded(score: f64) -> f64 {
    format!("{score:.6}").parse::<f64>().unwrap_or(score) + 0.0
}

impl<'a> Grader<'a> {
    fn grade(grading: &Grading, cases: &'a dyn Fn(&str) -> (Verdict, Option<f64>)) -> Grades {
        let mut grader = Self {
            form: grading.form,
            cases,
            groups: HashMap::new(),
        };
        grader.group(&grading.top);
        grader
            .groups
            .values_mut()
            .for_each(|grade| grade.score = rounded(grade.score));
        grader.groups
    }

    fn group(&mut self, group: &GradedGroup) -> Grade {
        let has_passed = |name: &String| {
            self.groups
                .get(name)
                .is_some_and(|grade| grade.verdict == Accepted)
        };
        if !group.requires.iter().all(has_passed) {
            return Grade {
                verdict: WrongAnswer,
                score: 0.0,
            };
        }
        let mut grades = Vec::new();
        for item in &group.items {
            let grade = match item {
                GradedItem::Group(below) => self.group(below),
                GradedItem::Case(name) => {
                    let (verdict, given) = (self.cases)(name);
                    let usual = if verdict == Accepted {
                        group.accept_score
                    } else {
                        group.reject_score
                    };
                    Grade {
                        verdict,
                        score: given.unwrap_or(usual),
                    }
                }
            };
            grades.push(grade);
            if group.stops_at_failure && grade.verdict != Accepted {
                break;
            }
        }
        let counted = &grades[if group.ignores_sample {
            grades.len().saturating_sub(1)
        } else {
            0
        }..];
        let (verdict, score) = (
            verdict_of(group, counted),
            score_of(group.aggregation, counted),
        );
        let grade = Grade {
            verdict,
            score: if self.form == ScoringForm::Legacy {
                rounded(score)
            } else {
                score
            },
        };
        self.groups.insert(group.name.clone(), grade);
        grade
    }
}

fn verdict_of(group: &GradedGroup, grades: &[Grade]) -> Verdict {
    let has = |verdict: &Verdict| grades.iter().any(|grade| grade.verdict == *verdict);
    let error = match group.verdict {
        _ if group.accepts_if_any && has(&Accepted) => None,
        GroupVerdict::WorstError => Verdict::OF_FAILED_CASES.into_iter().find(has),
        GroupVerdict::FirstError => grades
            .iter()
            .map(|grade| grade.verdict)
            .find(|verdict| *verdict != Accepted),
        GroupVerdict::AlwaysAccept => None,
    };
    error.unwrap_or(Accepted)
}

fn score_of(aggregation: Aggregation, grades: &[Grade]) -> f64 {
    let scores = grades.iter().map(|grade| grade.score);
    match aggregation {
        Aggregation::Sum => scores.sum(),
        Aggregation::Average => scores.sum::<f64>() / grades.len().max(1) as f64,
        Aggregation::Min => scores.reduce(f64::min).unwrap_or_default(),
        Aggregation::Max => scores.reduce(f64::max).unwrap_or_default(),
        Aggregation::AllOrNothing(points)
            if grades.iter().all(|grade| grade.verdict == Accepted) =>
        {
            points
        }
        Aggregation::AllOrNothing(_) => 0.0,
    }
}
