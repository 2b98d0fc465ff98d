//! What `judge bench` measured. These types are its saved file, field for field.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Size;
use super::results::{kibibytes, millis};

pub const BENCH_FORMAT: u32 = 1;
/// Even a program that does nothing varies by this much from one start to the next.
const NOISE_PER_CASE: Duration = Duration::from_micros(500);
/// A machine's speed drifts between two benchmarks by more than it does within one.
const DRIFT: f64 = 0.3;
const SPREADS: u32 = 3;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Timings {
    /// The format's number, under a name that no other file has.
    pub bench: u32,
    pub solutions: Vec<Timing>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Timing {
    pub problem: String,
    pub name: String,
    /// From the root.
    pub path: String,
    #[serde(rename = "memory_kib", with = "kibibytes")]
    pub memory: Size,
    /// By case, the time of each round.
    #[serde(rename = "cases_ms")]
    pub cases: BTreeMap<String, Vec<Lap>>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Lap(#[serde(with = "millis")] pub Duration);

/// Of the times that some cases took together.
#[derive(Debug, Clone, Copy, Default)]
pub struct Figures {
    pub median: Duration,
    /// Half of the rounds are this near to the median.
    pub spread: Duration,
    /// With the quickest round of each case.
    best: Duration,
    cases: u32,
}

/// A solution against its baseline, on the cases that both have.
#[derive(Debug, Clone, Copy)]
pub struct Change {
    pub before: Figures,
    pub now: Figures,
}

impl Timing {
    pub fn figures(&self) -> Figures {
        Figures::of(self.cases.values())
    }

    /// `None` when they have no case in common.
    pub fn since(&self, baseline: &Self) -> Option<Change> {
        let common = self
            .cases
            .iter()
            .filter_map(|(name, now)| Some((baseline.cases.get(name)?, now)));
        let (before, now): (Vec<_>, Vec<_>) =
            common.filter(|(before, _)| !before.is_empty()).unzip();
        (!now.is_empty()).then(|| Change {
            before: Figures::of(before),
            now: Figures::of(now),
        })
    }
}

impl Figures {
    fn of<'a>(cases: impl IntoIterator<Item = &'a Vec<Lap>>) -> Self {
        let cases: Vec<_> = cases.into_iter().collect();
        let rounds = 0..cases.iter().map(|laps| laps.len()).min().unwrap_or(0);
        let totals: Vec<Duration> = rounds
            .map(|round| cases.iter().map(|laps| laps[round].0).sum())
            .collect();
        let middle = median(totals.clone());
        Self {
            median: middle,
            spread: median(totals.iter().map(|total| total.abs_diff(middle)).collect()),
            best: cases
                .iter()
                .filter_map(|laps| laps.iter().map(|lap| lap.0).min())
                .sum(),
            cases: cases.len() as u32,
        }
    }
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    let middle = |index: usize| times.get(index).copied().unwrap_or_default();
    (middle(times.len().saturating_sub(1) / 2) + middle(times.len() / 2)) / 2
}

impl Change {
    pub fn ratio(&self) -> f64 {
        self.now
            .median
            .div_duration_f64(self.before.median.max(Duration::from_micros(1)))
    }

    /// Noise only ever adds time, so the best times are held against the baseline's usual one.
    ///
    /// However noisy the baseline was, three times its own best time is never put down to noise.
    pub fn is_slower(&self, threshold_percent: f64) -> bool {
        let Figures {
            median,
            spread,
            best,
            cases,
        } = self.before;
        let noise = median.mul_f64(DRIFT) + spread * SPREADS + NOISE_PER_CASE * cases;
        self.now.best > (median + noise).min(best * 3)
            && self.ratio() > 1.0 + threshold_percent / 100.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timing(cases: &[(&str, &[u64])]) -> Timing {
        let laps = |times: &[u64]| {
            times
                .iter()
                .map(|&time| Lap(Duration::from_millis(time)))
                .collect()
        };
        let (problem, name, path, memory) = Default::default();
        Timing {
            problem,
            name,
            path,
            memory,
            cases: cases
                .iter()
                .map(|(name, times)| (name.to_string(), laps(times)))
                .collect(),
        }
    }

    fn is_slower(before: &[u64], now: &[u64], threshold: f64) -> bool {
        timing(&[("a", now)])
            .since(&timing(&[("a", before)]))
            .unwrap()
            .is_slower(threshold)
    }

    #[test]
    fn a_round_is_the_sum_of_its_cases() {
        let Figures { median, spread, .. } =
            timing(&[("a", &[1, 2, 90, 3]), ("b", &[10, 20, 30, 30])]).figures();
        assert_eq!(
            [median, spread],
            [27_500, 11_000].map(Duration::from_micros)
        );
    }

    #[test]
    fn a_fivefold_slowdown_is_caught_however_noisy_the_baseline_was() {
        assert!(
            is_slower(&[1, 1, 1], &[5, 5, 5], 20.0)
                && is_slower(&[100, 130, 900, 700, 120], &[500, 510, 505], 20.0)
        );
    }

    #[test]
    fn it_takes_both_the_noise_and_the_threshold() {
        assert!(!is_slower(&[100, 100, 100], &[300, 110, 400], 20.0));
        assert!(
            is_slower(&[100, 100, 100], &[180, 180, 180], 20.0)
                && !is_slower(&[100; 3], &[180; 3], 90.0)
        );
    }

    #[test]
    fn a_new_case_is_no_slowdown() {
        let (before, now) = (
            timing(&[("a", &[10])]),
            timing(&[("a", &[10]), ("b", &[900])]),
        );
        assert_eq!(now.since(&before).unwrap().ratio(), 1.0);
        assert!(timing(&[("c", &[1])]).since(&before).is_none());
    }
}
