//! What a stress test is asked to do.

use crate::engine::prepare::Prepared;
use crate::engine::tools::spec_file::SpecFile;
use crate::engine::tools::validators::Validators;
use crate::model::{Program, Rules};

pub struct Search<'a> {
    pub prepared: &'a Prepared<'a>,
    /// The rules that the new case will have.
    pub rules: &'a Rules,
    pub validators: &'a Validators<'a>,
    /// The name that the new case will have. A validator's arguments may depend on it.
    pub new_case: &'a str,
    pub solution: &'a Program,
    /// With none, only a crash or a passed limit is a failure.
    pub reference: Option<&'a Program>,
    pub seed: u64,
    pub runs: usize,
    /// A reference that draws nothing has then failed.
    pub is_graphic: bool,
}

impl<'a> Search<'a> {
    /// The spec that the inputs are drawn from, unless a generator makes them.
    pub fn drawn_from(&self) -> Option<&'a SpecFile> {
        let problem = self.prepared.problem;
        match problem.helpers.generator {
            Some(_) => None,
            None => self.validators.spec_of(problem),
        }
    }
}
