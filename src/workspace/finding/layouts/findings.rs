//! What a loader makes of a whole root.

use std::path::PathBuf;

use crate::workspace::finding::answers::AnswerList;
use crate::workspace::finding::draft::Draft;

pub struct Findings<'a> {
    pub drafts: Vec<Draft<'a>>,
    pub layout: Layout,
    pub list: Option<AnswerList>,
    /// The files of a searched root that are neither sources nor cases.
    pub strays: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

/// What kind of root it is.
#[derive(Debug, PartialEq, Eq)]
pub enum Layout {
    /// It has a folder of problems and a folder of cases.
    Workspace,
    /// It has numbered sources and a list of answers.
    Collection,
    /// Any other root.
    Searched,
    /// A searched root. With this list it would be a collection, but it has other cases.
    UnusedList(PathBuf),
    /// A searched root. With these numbered sources it would be a collection, but it has no list.
    Unanswered(Vec<(u32, PathBuf)>),
}

impl Findings<'_> {
    pub(super) fn empty(layout: Layout) -> Self {
        Self {
            drafts: Vec::new(),
            layout,
            list: None,
            strays: Vec::new(),
            warnings: Vec::new(),
        }
    }
}
