//! A verdict on one output or one run, with its cause.

use std::fmt;

use crate::model::{Cause, Detail, Rules, Verdict};

#[derive(Debug, Clone)]
pub struct Finding {
    pub verdict: Verdict,
    /// Every failure has a cause. A pass has one only if it came near a limit.
    pub cause: Option<Cause>,
    pub detail: Option<Box<Detail>>,
    /// The score, from a checker that gives scores.
    pub score: Option<f64>,
}

impl Finding {
    pub const ACCEPTED: Self = Self {
        verdict: Verdict::Accepted,
        cause: None,
        detail: None,
        score: None,
    };

    /// An output that differs from the expected one, as `description` says.
    pub fn difference(verdict: Verdict, description: impl Into<String>) -> Self {
        let description = description.into();
        Self::failed(verdict, Cause::Difference { description })
    }

    pub fn failed(verdict: Verdict, cause: Cause) -> Self {
        Self {
            verdict,
            cause: Some(cause),
            ..Self::ACCEPTED
        }
    }

    /// The cause in words.
    pub fn reason(&self) -> String {
        let words = self.cause.as_ref().map(Cause::to_string);
        words.unwrap_or_default()
    }

    pub fn detail(&mut self) -> &mut Detail {
        self.detail.get_or_insert_default()
    }

    pub fn with(mut self, add: impl FnOnce(&mut Detail)) -> Self {
        add(self.detail());
        self
    }

    /// Adds advice to the cause, so that even a report of one line has it.
    pub fn add_advice(&mut self, advice: Option<String>) {
        if let Some(advice) = advice
            && let Some(cause) = self.cause.take()
        {
            let cause = Box::new(cause);
            self.cause = Some(Cause::Advised { cause, advice });
        }
    }

    /// Turns PE and IC into WA, where the rules have neither.
    pub fn under(mut self, rules: &Rules) -> Self {
        let is_finer_than_wa = matches!(
            self.verdict,
            Verdict::PresentationError | Verdict::InvalidOutput
        );
        if rules.wrong_is_always_wa && is_finer_than_wa {
            self.verdict = Verdict::WrongAnswer;
        }
        self
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.verdict, self.reason())
    }
}
