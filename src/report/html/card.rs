//! The cards that explain failures.

use crate::model::{Detail, SolutionResult};
use crate::report::explain::{self, ShownFailure};

/// The script makes a card for any other failed case, from its cell.
pub struct Card<'a> {
    /// `f3-7` for the case 7 of the row 3, and `f3` for its solution as a whole.
    pub id: String,
    /// The failure's place among those of its solution.
    place: usize,
    pub solution: &'a SolutionResult,
    pub failure: ShownFailure<'a>,
    pub detail: Option<&'a Detail>,
    pub has_lost_its_detail: bool,
}

impl<'a> Card<'a> {
    /// A card for the solution's first failure, and for each other that has details.
    pub fn all_of(solution: &'a SolutionResult, row: usize) -> Vec<Self> {
        let mut cards = Vec::new();
        for (place, failure) in explain::failures(solution).into_iter().enumerate() {
            if place > 0 && failure.detail.is_none() {
                continue;
            }
            let id = match failure
                .case
                .and_then(|case| solution.cases.element_offset(case))
            {
                Some(number) => format!("f{row}-{number}"),
                None => format!("f{row}"),
            };
            cards.push(Self {
                id,
                place,
                solution,
                detail: failure.detail,
                has_lost_its_detail: false,
                failure,
            });
        }
        cards
    }
}

/// Every solution keeps its first details before any keeps its second. Returns how many went.
pub fn drop_surplus_details(cards: &mut [Card<'_>], limit: usize) -> usize {
    let mut detailed: Vec<_> = cards
        .iter_mut()
        .filter(|card| card.detail.is_some())
        .collect();
    detailed.sort_by_key(|card| card.place);
    for card in detailed.iter_mut().skip(limit) {
        card.detail = None;
        card.has_lost_its_detail = true;
    }
    detailed.len().saturating_sub(limit)
}
