//! Adds up a solution's cases as Kattis does.

use std::collections::HashMap;

use crate::model::Verdict::{self, *};
use crate::model::{
    Aggregation, CaseResult, Cause, GradedGroup, GradedItem, Grading, GroupResult, GroupVerdict,
    Objective, ScoreRule, ScoringForm, SolutionResult,
};

/// Without `is_whole`, or with a case that has no true verdict, there is nothing to add up.
pub fn conclude(result: &mut SolutionResult, grading: &Grading, is_whole: bool) {
    let mut grades = None;
    if is_whole {
        grades = grades_of(&result.cases, grading);
    }
    let has_points = grading.objective != Objective::PassFail;
    if has_points {
        list_groups(result, grading, grades.as_ref());
    }
    let Some(grades) = grades else { return };
    if has_points && let Some(cause) = out_of_range(&grading.top, &grades) {
        result.verdict = Some(JudgeError);
        result.cause = Some(cause);
        return;
    }
    let top = grades[&grading.top.name];
    give_verdict_and_points(result, grading, top);
    if result.verdict == Some(Accepted) {
        hold_against_the_best(result, top.score);
    }
}

/// `None` where nothing bounds the score.
pub fn best_score(grading: &Grading) -> Option<f64> {
    let perfect = Grader::grade(grading, &|_| (Accepted, None));
    bound(&grading.top, grading.objective).or(perfect_score(&grading.top, &perfect))
}

#[derive(Clone, Copy)]
struct Grade {
    verdict: Verdict,
    score: f64,
}

/// By the group's name.
type Grades = HashMap<String, Grade>;

/// Gives a case's verdict, and the score from its checker.
type Cases<'a> = &'a dyn Fn(&str) -> (Verdict, Option<f64>);

struct Grader<'a> {
    form: ScoringForm,
    cases: Cases<'a>,
    /// The groups that have counted so far.
    groups: Grades,
}

fn grades_of(cases: &[CaseResult], grading: &Grading) -> Option<Grades> {
    if cases.is_empty() {
        return None;
    }
    let mut by_name = HashMap::new();
    for case in cases {
        by_name.insert(case.name.as_str(), (case.true_verdict()?, case.score));
    }
    Some(Grader::grade(grading, &|name| by_name[name]))
}

fn give_verdict_and_points(result: &mut SolutionResult, grading: &Grading, top: Grade) {
    match grading.form {
        ScoringForm::Legacy => result.verdict = Some(top.verdict),
        // This form has only a score. The cases give the verdict, unless failing some is the point.
        ScoringForm::Of2025 if result.partial && top.score > 0.0 => result.verdict = Some(Accepted),
        ScoringForm::Of2025 => {}
    }
    let keeps_its_score = result.verdict == Some(Accepted) || grading.form == ScoringForm::Of2025;
    result.points = match grading.objective {
        Objective::PassFail => None,
        _ if keeps_its_score => Some(top.score),
        Objective::Max => Some(0.0),
        Objective::Min => None,
    };
}

/// An accepted solution is meant to get either the best score or less.
fn hold_against_the_best(result: &mut SolutionResult, score: f64) {
    let Some(best) = result.best_points else {
        return;
    };
    if result.partial {
        if score == best {
            result.unexpected_points = true;
            result.cause = Some(Cause::GetsAllPoints);
        }
    } else if result.expected == [Accepted] && score != best {
        // With every case right, a lower score is usual: the best may be out of anyone's reach.
        result.unexpected_points |= result.cases.iter().any(CaseResult::failed);
    }
}

fn list_groups(result: &mut SolutionResult, grading: &Grading, grades: Option<&Grades>) {
    let perfect = Grader::grade(grading, &|_| (Accepted, None));
    let top = &grading.top;
    result.best_points = best_score(grading);
    result.groups.clear();
    for group in listed_groups(top) {
        let mut passed = None;
        let mut earned = None;
        if let Some(grades) = grades {
            let grade = grades.get(&group.name);
            passed = Some(grade.is_some_and(|grade| grade.verdict == Accepted));
            earned = Some(grade.map_or(0.0, |grade| grade.score));
        }
        // A group's range may only be inherited, and so be far too wide.
        let best = perfect_score(group, &perfect).or(bound(group, grading.objective));
        result.groups.push(GroupResult {
            name: group.name.clone(),
            points: best.or(earned).unwrap_or_default().max(0.0),
            passed,
            earned,
        });
    }
}

/// Reports give the groups of `secret`, or else `secret` itself.
fn listed_groups(top: &GradedGroup) -> Vec<&GradedGroup> {
    let secret = top.groups().find(|group| group.name == "secret");
    let secret = secret.unwrap_or(top);
    let mut listed: Vec<_> = secret.groups().collect();
    if listed.is_empty() {
        listed.push(secret);
    }
    listed.retain(|group| !group.name.is_empty());
    listed
}

/// The score with every case accepted. `None` where a checker may give any score.
fn perfect_score(group: &GradedGroup, perfect: &Grades) -> Option<f64> {
    if group.walk().into_iter().any(takes_any_score) {
        return None;
    }
    Some(perfect.get(&group.name)?.score)
}

fn takes_any_score(group: &GradedGroup) -> bool {
    matches!(group.score_rule, ScoreRule::Optional | ScoreRule::Required)
        && group.cases().next().is_some()
}

/// The better end of the group's range, if that is finite.
fn bound(group: &GradedGroup, objective: Objective) -> Option<f64> {
    let [lowest, highest] = group.range;
    let bound = match objective {
        Objective::Max => highest,
        _ => lowest,
    };
    if bound.is_finite() { Some(bound) } else { None }
}

fn out_of_range(top: &GradedGroup, grades: &Grades) -> Option<Cause> {
    for group in top.walk().into_iter().rev() {
        let Some(&Grade {
            verdict: Accepted,
            score,
        }) = grades.get(&group.name)
        else {
            continue;
        };
        let [lowest, highest] = group.range;
        if !score.is_finite() || !(rounded(lowest)..=rounded(highest)).contains(&score) {
            return Some(Cause::ScoreOutOfRange {
                group: Some(group.name.clone()).filter(|name| !name.is_empty()),
                score: score.to_string(),
                lowest: lowest.to_string(),
                highest: highest.to_string(),
            });
        }
    }
    None
}

/// Kattis's grader prints six decimals. Adding zero turns -0 into 0.
fn rounded(score: f64) -> f64 {
    format!("{score:.6}").parse::<f64>().unwrap_or(score) + 0.0
}

impl<'a> Grader<'a> {
    fn grade(grading: &Grading, cases: Cases<'a>) -> Grades {
        let mut grader = Self {
            form: grading.form,
            cases,
            groups: HashMap::new(),
        };
        grader.grade_group(&grading.top);
        for grade in grader.groups.values_mut() {
            grade.score = rounded(grade.score);
        }
        grader.groups
    }

    fn grade_group(&mut self, group: &GradedGroup) -> Grade {
        if !group.requires.iter().all(|name| self.has_passed(name)) {
            return Grade {
                verdict: WrongAnswer,
                score: 0.0,
            };
        }
        let mut grades = self.grade_items(group);
        if group.ignores_sample {
            // The secret data come last.
            grades.drain(..grades.len().saturating_sub(1));
        }
        let mut grade = Grade {
            verdict: verdict_of(group, &grades),
            score: score_of(group.aggregation, &grades),
        };
        if self.form == ScoringForm::Legacy {
            grade.score = rounded(grade.score);
        }
        self.groups.insert(group.name.clone(), grade);
        grade
    }

    fn grade_items(&mut self, group: &GradedGroup) -> Vec<Grade> {
        let mut grades = Vec::new();
        for item in &group.items {
            let grade = match item {
                GradedItem::Group(below) => self.grade_group(below),
                GradedItem::Case(name) => self.grade_case(name, group),
            };
            grades.push(grade);
            if group.stops_at_failure && grade.verdict != Accepted {
                break;
            }
        }
        grades
    }

    fn grade_case(&self, name: &str, group: &GradedGroup) -> Grade {
        let (verdict, given_score) = (self.cases)(name);
        let usual_score = match verdict {
            Accepted => group.accept_score,
            _ => group.reject_score,
        };
        Grade {
            verdict,
            score: given_score.unwrap_or(usual_score),
        }
    }

    fn has_passed(&self, group: &str) -> bool {
        let grade = self.groups.get(group);
        grade.is_some_and(|grade| grade.verdict == Accepted)
    }
}

fn verdict_of(group: &GradedGroup, grades: &[Grade]) -> Verdict {
    let verdicts: Vec<_> = grades.iter().map(|grade| grade.verdict).collect();
    if group.accepts_if_any && verdicts.contains(&Accepted) {
        return Accepted;
    }
    let error = match group.verdict {
        GroupVerdict::WorstError => Verdict::OF_FAILED_CASES
            .into_iter()
            .find(|verdict| verdicts.contains(verdict)),
        GroupVerdict::FirstError => verdicts.into_iter().find(|&verdict| verdict != Accepted),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_aggregation_adds_scores_up_in_its_own_way() {
        let grades = [(Accepted, 6.0), (WrongAnswer, 1.0), (Accepted, 2.0)];
        let grades = grades.map(|(verdict, score)| Grade { verdict, score });
        for (aggregation, score) in [
            (Aggregation::Sum, 9.0),
            (Aggregation::Average, 3.0),
            (Aggregation::Min, 1.0),
            (Aggregation::Max, 6.0),
            (Aggregation::AllOrNothing(40.0), 0.0),
        ] {
            assert_eq!(score_of(aggregation, &grades), score);
        }
        assert_eq!(
            score_of(Aggregation::AllOrNothing(40.0), &grades[..1]),
            40.0
        );
        assert_eq!(score_of(Aggregation::Average, &[]), 0.0);
    }
}
