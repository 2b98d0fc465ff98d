//! Makes a problem's cases of the files that were paired, and of the list of answers.

use std::path::Path;

use crate::language::source;
use crate::model::{ANSWER, Case, ExpectedOutput, Helpers};
use crate::support::files;
use crate::workspace::finding::answers::AnswerList;
use crate::workspace::finding::cases::{self, FoundCase};
use crate::workspace::finding::{Draft, HalfCases};
use crate::workspace::settings::RuleBook;

/// Takes the draft's cases. Gives those to judge, and the halves that are set aside.
pub fn take(
    draft: &mut Draft<'_>,
    helpers: &Helpers,
    rule_book: &RuleBook<'_>,
    root: &Path,
) -> (Vec<Case>, Vec<Case>) {
    cases::arrange(&mut draft.cases, root);
    let mut judged = Vec::with_capacity(draft.cases.len());
    let mut unpaired = Vec::new();
    for found in draft.cases.drain(..) {
        if draft.half_cases == HalfCases::SetAside && is_half(&found, helpers) {
            unpaired.push(case_of(found, rule_book, root));
        } else {
            judged.push(case_of(found, rule_book, root));
        }
    }
    (judged, unpaired)
}

/// The list gives the case `answer`. A file may say the same, and must not say anything else.
pub fn add_listed_answer(draft: &mut Draft<'_>, list: &AnswerList, root: &Path) {
    let Some(listed) = draft.number.and_then(|number| list.answers.get(&number)) else {
        return;
    };
    // In a folder that problems share, the case's input has the problem's prefix.
    let prefix = draft.case_prefix.as_deref().unwrap_or_default();
    let input_name = format!("{prefix}{ANSWER}");
    let mut inputs = draft.cases.iter_mut();
    if let Some(input) = inputs.find(|case| case.name == input_name && case.expected.is_none()) {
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
        if let Some(file) = case.expected.take()
            && source::read(&file).trim() != listed.text
        {
            let file = files::shown(&file, root);
            let line = listed.place(root);
            case.fault = Some(format!(
                "{file} and {line} both give the answer, and differ; remove one"
            ));
        }
        case.listed = Some(listed.clone());
    }
}

/// An interactive problem's case needs no expected output.
fn is_half(case: &FoundCase, helpers: &Helpers) -> bool {
    let lacks_expected = !case.is_complete() && helpers.interactor.is_none();
    case.fault.is_none() && (case.lacks_input() || lacks_expected)
}

fn case_of(found: FoundCase, rule_book: &RuleBook<'_>, root: &Path) -> Case {
    let no_input = missing_input(&found, root);
    let listed = found.listed.map(ExpectedOutput::Listed);
    Case {
        input: found.input,
        expected: listed.or(found.expected.map(ExpectedOutput::File)),
        fault: found.fault.or(no_input),
        ..rule_book.case(found.name)
    }
}

fn missing_input(case: &FoundCase, root: &Path) -> Option<String> {
    if !case.lacks_input() {
        return None;
    }
    let expected = case.expected.as_ref()?;
    let mut fault = format!("{} has no input", files::shown(expected, root));
    if cases::is_case_file(expected) {
        fault += ": there is no .inp or .in file of that name";
    }
    Some(fault)
}
