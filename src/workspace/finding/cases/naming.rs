//! The extensions that each layout gives to a new case's files.

use super::case::FoundCase;
use crate::model::CaseNaming;
use crate::support::files;

pub const WORKSPACE_NAMING: CaseNaming = CaseNaming {
    input: "inp",
    text: "cor",
    image: "png",
    hash: Some("sha256"),
    foreign: &[],
    groups: &[],
};
pub const JUTGE_NAMING: CaseNaming = CaseNaming {
    image: "cor",
    ..WORKSPACE_NAMING
};
pub const KATTIS_NAMING: CaseNaming = CaseNaming {
    input: "in",
    text: "ans",
    image: "ans",
    hash: None,
    foreign: &["out", "png"],
    groups: &["sample", "secret"],
};
const OJ_NAMING: CaseNaming = CaseNaming {
    input: "in",
    text: "out",
    ..WORKSPACE_NAMING
};

/// The naming that this case follows.
pub fn naming_like(case: &FoundCase) -> CaseNaming {
    let input = case.input.as_deref().map(files::extension_of);
    let expected = case.expected.as_deref().map(files::extension_of);
    if input.as_deref() == Some("inp") {
        JUTGE_NAMING
    } else if expected.as_deref() == Some("ans") {
        CaseNaming {
            text: "ans",
            ..OJ_NAMING
        }
    } else {
        OJ_NAMING
    }
}
