//! Draws until an input obeys the spec, and gives up in good time if none does.

use std::fmt;

use super::drawer::{DeadEnd, Drawer, MAX_INPUT_BYTES};
use super::implied::all_comparisons;
use super::lookahead::Lookahead;
use super::mix::Mix;
use super::numbers::Picker;
use super::random::Random;
use super::shape::Shape;
use super::style::Turn;
use crate::spec::check::check;
use crate::spec::error::{SpecError, SpecPlace};
use crate::spec::tree::Spec;

const MAX_ATTEMPTS: u64 = 50;
/// In values, over all the attempts that failed.
const MAX_EFFORT: usize = 4_000_000;
/// After an attempt of this effort, the next is smaller.
const MUCH_EFFORT: usize = 2000;
/// How often a bound, or the largest input, is tried before a mixed input takes its place.
const ATTEMPTS_AT_AN_EXTREME: u64 = 3;

pub struct Drawn {
    pub input: Vec<u8>,
    /// As in `the largest input`.
    pub description: String,
}

#[derive(Debug, Clone)]
pub enum DrawError {
    Unsatisfied(SpecError),
    TooLarge(SpecError),
}

/// The same seed and shape give the same bytes on every machine.
pub fn draw(spec: &Spec, mut shape: Shape, seed: u64) -> Result<Drawn, DrawError> {
    let comparisons = all_comparisons(spec);
    let fields = spec.fields.iter();
    let lookaheads: Vec<_> = fields
        .map(|field| Lookahead::new(spec, field, &comparisons))
        .collect();
    let mut random = Random::new(seed);
    let mut attempts = 0;
    let mut all_effort = 0;
    loop {
        let mix = Mix::new(spec, shape, attempts, &mut random);
        let mut drawer = Drawer::new(spec, Picker::new(spec, &lookaheads, &mix, random.bits()));
        let outcome = drawer.blocks(&spec.layout, Turn::ONLY);
        let Some(error) = fault(spec, outcome, &drawer.text) else {
            return Ok(Drawn {
                input: drawer.text.into_bytes(),
                description: mix.description(spec),
            });
        };
        attempts += 1;
        let longest = drawer.longest_list as u64;
        let next = next_shape(shape, &error, attempts, drawer.effort(), longest);
        // An attempt that leads to a smaller one is not yet a sign that there is no way.
        if next.is_none_or(|next| next.size() >= shape.size()) {
            all_effort += drawer.effort();
        }
        match next {
            Some(next) if attempts < MAX_ATTEMPTS && all_effort < MAX_EFFORT => shape = next,
            _ => return Err(error),
        }
    }
}

fn fault(spec: &Spec, outcome: Result<(), DeadEnd<'_>>, text: &str) -> Option<DrawError> {
    let (place, what) = match outcome {
        Err(DeadEnd::TooLarge(place)) => return Some(too_large(place)),
        Err(DeadEnd::Unmet(rule)) => (rule.place, format!("`{}`", rule.text)),
        Ok(()) => {
            let violation = check(spec, text.as_bytes()).err()?;
            match violation.rule {
                Some(rule) => (rule.place, format!("`{}`", rule.text)),
                None => (SpecPlace::START, format!("the layout ({violation})")),
            }
        }
    };
    Some(DrawError::Unsatisfied(place.error(format!(
        "no input was found that obeys {what} and the other rules; loosen one, or write a generator"
    ))))
}

fn too_large(place: SpecPlace) -> DrawError {
    let limit = MAX_INPUT_BYTES >> 20;
    DrawError::TooLarge(place.error(format!(
        "this makes the input larger than {limit} MiB; lower its count, or limit it with `sum`"
    )))
}

/// `None` if no other attempt would do better. `longest` is the failed attempt's longest list.
fn next_shape(
    shape: Shape,
    error: &DrawError,
    attempts: u64,
    effort: usize,
    longest: u64,
) -> Option<Shape> {
    let is_too_large = matches!(error, DrawError::TooLarge(_));
    let (Shape::Mixed(size) | Shape::Filled(size) | Shape::Uniform(size)) = shape else {
        return match shape {
            _ if is_too_large => None,
            Shape::Smallest if attempts < MAX_ATTEMPTS / 2 => Some(shape),
            _ if attempts < ATTEMPTS_AT_AN_EXTREME && effort < MUCH_EFFORT => Some(shape),
            _ => Some(shape.loosened()),
        };
    };
    if !is_too_large && effort < MUCH_EFFORT {
        // The rules may need more than a tiny size gives.
        return Some(Shape::Mixed(size.saturating_add(1)));
    }
    let smaller = size.min(longest).min(MAX_INPUT_BYTES as u64) / 8;
    match shape {
        Shape::Uniform(_) if is_too_large => None,
        _ if smaller == 0 && is_too_large => None,
        Shape::Filled(_) | Shape::Uniform(_) => Some(Shape::Filled(smaller.max(1))),
        _ => Some(Shape::Mixed(smaller.max(1))),
    }
}

impl fmt::Display for DrawError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Unsatisfied(error) | Self::TooLarge(error)) = self;
        error.fmt(f)
    }
}
