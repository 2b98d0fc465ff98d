//! Where an input has its counts, and the things that each counts. The shrinker cuts by these.

use std::ops::Range;

use crate::spec::expression::NameId;
use crate::spec::tree::{Length, ListId, Spec};

/// Some lists that are as long as one number says. All places are in bytes.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct CountedLists {
    /// A repeat that runs until something has no count.
    pub count: Option<Range<usize>>,
    /// For each list, where each of its turns lies.
    pub lists: Vec<Vec<Range<usize>>>,
}

pub struct Outliner {
    pub found: Vec<CountedLists>,
    /// For each name, the place in `found` of its latest value.
    by_name: Vec<usize>,
    /// For each list, the places of its latest run: in `found`, and among that one's lists.
    by_list: Vec<(usize, usize)>,
    is_count: Vec<bool>,
}

impl Outliner {
    pub fn new(spec: &Spec) -> Self {
        Self {
            found: Vec::new(),
            by_name: vec![0; spec.names.len()],
            by_list: vec![(0, 0); spec.lists.len()],
            is_count: spec.names_in_counts(),
        }
    }

    pub fn see_number(&mut self, name: NameId, place: Range<usize>) {
        if self.is_count[name] {
            self.by_name[name] = self.add(Some(place));
        }
    }

    pub fn start_list(&mut self, spec: &Spec, list: ListId) {
        let name = match &spec.lists[list].length {
            Length::Counted(count) => count.names().pop(),
            Length::UntilEnd | Length::UntilLine(_) => None,
        };
        let group = match name {
            Some(name) => self.by_name[name],
            None => self.add(None),
        };
        self.by_list[list] = (group, self.found[group].lists.len());
        self.found[group].lists.push(Vec::new());
    }

    pub fn see_turn(&mut self, list: ListId, place: Range<usize>) {
        let (group, run) = self.by_list[list];
        self.found[group].lists[run].push(place);
    }

    fn add(&mut self, count: Option<Range<usize>>) -> usize {
        let lists = Vec::new();
        self.found.push(CountedLists { count, lists });
        self.found.len() - 1
    }
}
