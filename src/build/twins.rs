//! Lets sources with the same bytes share one build.

use std::collections::HashMap;

use super::{Builder, Built, Failure};
use crate::model::Program;
use crate::process::Supervisor;
use crate::support::digest::{Digest, Hasher};
use crate::support::files;

/// Groups the indices of `programs` that may share a build, in the order of each group's first.
pub fn group(indices: Vec<usize>, programs: &[&Program]) -> Vec<Vec<usize>> {
    let key_of = |program: &Program| {
        let is_lone = program.others.is_empty() && program.driver.is_none() && program.included.is_none();
        let content = (is_lone && indices.len() > 1).then(|| Digest::of_file(&program.main).ok())??;
        let settings = (&*program.language, program.way_of_calling(), files::extension_of(&program.main));
        Some(Hasher::default().digest(content).value(&settings).finish())
    };
    let ignores_its_path = |index: usize| programs[index].family().ignores_its_path(programs[index]);
    let (mut groups, mut numbers) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for &index in &indices {
        let number = key_of(programs[index]).map(|key| *numbers.entry(key).or_insert(groups.len()));
        match number.and_then(|number| groups.get_mut(number)).filter(|_| ignores_its_path(index)) {
            Some(twins) => twins.push(index),
            None => groups.push(vec![index]),
        }
    }
    groups
}

impl Builder {
    /// Builds the first. Each other takes that build, if the compiler would have found the same files beside it.
    pub(super) fn build_twins(&self, twins: &[&Program], supervisor: &mut Supervisor) -> Result<Vec<Built>, Failure> {
        let mut all = vec![self.build_alone(twins[0], supervisor)?];
        for twin in &twins[1..] {
            all.push(match self.share(&all[0], twins[0], twin) {
                Some(shared) => shared,
                None => self.build_alone(twin, supervisor)?,
            });
        }
        Ok(all)
    }

    fn share(&self, built: &Built, owner: &Program, twin: &Program) -> Option<Built> {
        let inputs = built.inputs.moved(&owner.main, &twin.main, &self.disk)?;
        let [theirs, own] = [owner, twin].map(|program| files::shown(&program.main, &self.disk.root));
        let result = match built.result.clone() {
            Ok(runnable) => {
                let mut shared = self.runnable(twin, None, &runnable.origins.build_folder);
                (shared.interpreter, shared.alias) = (runnable.interpreter, Some([theirs, own]));
                Ok(shared)
            }
            // A hint is worded for one file, and a linker gives only a file's last name.
            Err(Failure::Compile { message, mut detail }) if detail.hints.is_empty() && detail.location.is_some() => {
                let lines = detail.compiler.iter_mut().flat_map(|excerpt| &mut excerpt.lines);
                let texts = lines.chain(detail.location.as_mut().map(|location| &mut location.path));
                texts.for_each(|text| *text = text.replace(&theirs, &own));
                Err(Failure::Compile { message: message.replace(&theirs, &own), detail })
            }
            Err(_) => return None,
        };
        Some(Built { result, inputs })
    }
}
