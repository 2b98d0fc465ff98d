//! Says which of a student's files were not judged, and why.

use std::collections::BTreeMap;

use crate::support::visible::brief;
use crate::support::words;

const MAX_REMARKS: usize = 20;

/// The files' names, by the reason.
#[derive(Default, Clone)]
pub struct UnjudgedFiles(BTreeMap<String, Vec<String>>);

impl UnjudgedFiles {
    pub fn add(&mut self, name: &str, why: &str) {
        let names = self.0.entry(brief(why, 300)).or_default();
        names.push(brief(name, 120));
    }

    /// One remark for each reason, since a project holds dozens of files that are no programs.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        for (why, names) in self.0.iter().take(MAX_REMARKS) {
            let mut remark = format!("{} was not judged: {why}", names[0]);
            if names.len() > 1 {
                remark += &format!("; the same goes for {}", words::some_of(&names[1..]));
            }
            remarks.push(remark);
        }
        if self.0.len() > MAX_REMARKS {
            let others = self.0.values().skip(MAX_REMARKS).flatten();
            remarks.push(format!("also not judged: {}", words::some_of(others)));
        }
        remarks
    }
}
