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
/// A time within this many of the baseline's spreads may be noise.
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
    /// The solution's path from the root.
    pub path: String,
    #[serde(rename = "memory_kib", with = "kibibytes")]
    pub memory: Size,
    /// By case, the time of each round.
    #[serde(rename = "cases_ms")]
    pub cases: BTreeMap<String, Vec<Lap>>,
}

/// The time that one case took in one round.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Lap(#[serde(with = "millis")] pub Duration);

/// Statistics of the time that some cases took together, over the rounds.
#[derive(Debug, Clone, Copy, Default)]
pub struct Statistics {
    pub median: Duration,
    /// Half of the rounds are this near to the median.
    pub spread: Duration,
    /// The sum of each case's quickest round.
    best: Duration,
    cases: u32,
}

/// A solution against its baseline, on the cases that both have.
#[derive(Debug, Clone, Copy)]
pub struct TimeChange {
    pub before: Statistics,
    pub now: Statistics,
}

impl Timing {
    pub fn figures(&self) -> Statistics {
        Statistics::of(self.cases.values())
    }

    /// `None` when they have no case in common.
    pub fn since(&self, baseline: &Self) -> Option<TimeChange> {
        let mut before = Vec::new();
        let mut now = Vec::new();
        for (name, laps) in &self.cases {
            if let Some(earlier) = baseline.cases.get(name)
                && !earlier.is_empty()
            {
                before.push(earlier);
                now.push(laps);
            }
        }
        if now.is_empty() {
            return None;
        }
        Some(TimeChange {
            before: Statistics::of(before),
            now: Statistics::of(now),
        })
    }
}

impl Statistics {
    fn of<'a>(cases: impl IntoIterator<Item = &'a Vec<Lap>>) -> Self {
        let cases: Vec<_> = cases.into_iter().collect();
        let rounds = cases.iter().map(|laps| laps.len()).min().unwrap_or(0);
        let mut totals: Vec<Duration> = Vec::new();
        for round in 0..rounds {
            totals.push(cases.iter().map(|laps| laps[round].0).sum());
        }
        let middle = median(totals.clone());
        let distances = totals.iter().map(|total| total.abs_diff(middle));
        Self {
            median: middle,
            spread: median(distances.collect()),
            best: cases.iter().filter_map(|laps| quickest(laps)).sum(),
            cases: cases.len() as u32,
        }
    }
}

fn quickest(laps: &[Lap]) -> Option<Duration> {
    laps.iter().map(|lap| lap.0).min()
}

fn median(mut times: Vec<Duration>) -> Duration {
    if times.is_empty() {
        return Duration::ZERO;
    }
    times.sort();
    (times[(times.len() - 1) / 2] + times[times.len() / 2]) / 2
}

impl TimeChange {
    pub fn ratio(&self) -> f64 {
        let before = self.before.median.max(Duration::from_micros(1));
        self.now.median.div_duration_f64(before)
    }

    /// Noise only ever adds time, so the best times are held against the baseline's usual one.
    ///
    /// However noisy the baseline was, three times its own best time is never put down to noise.
    pub fn is_slower(&self, threshold_percent: f64) -> bool {
        let before = self.before;
        let drift = before.median.mul_f64(DRIFT);
        let noise = drift + before.spread * SPREADS + NOISE_PER_CASE * before.cases;
        let slowest_by_noise = (before.median + noise).min(before.best * 3);
        self.now.best > slowest_by_noise && self.ratio() > 1.0 + threshold_percent / 100.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn timing(cases: &[(&str, &[u64])]) -> Timing {
        let mut timing = Timing {
            problem: String::new(),
            name: String::new(),
            path: String::new(),
            memory: Size::default(),
            cases: BTreeMap::new(),
        };
        for (name, times) in cases {
            let laps = times.iter().map(|&time| Lap(Duration::from_millis(time)));
            timing.cases.insert(name.to_string(), laps.collect());
        }
        timing
    }

    fn is_slower(before: &[u64], now: &[u64], threshold: f64) -> bool {
        timing(&[("a", now)])
            .since(&timing(&[("a", before)]))
            .unwrap()
            .is_slower(threshold)
    }

    #[test]
    fn a_round_is_the_sum_of_its_cases() {
        let Statistics { median, spread, .. } =
            timing(&[("a", &[1, 2, 90, 3]), ("b", &[10, 20, 30, 30])]).figures();
        assert_eq!(
            [median, spread],
            [27_500, 11_000].map(Duration::from_micros)
        );
    }

    #[test]
    fn a_fivefold_slowdown_is_caught_however_noisy_the_baseline_was() {
        assert!(is_slower(&[1, 1, 1], &[5, 5, 5], 20.0));
        assert!(is_slower(
            &[100, 130, 900, 700, 120],
            &[500, 510, 505],
            20.0
        ));
    }

    #[test]
    fn it_takes_both_the_noise_and_the_threshold() {
        assert!(!is_slower(&[100, 100, 100], &[300, 110, 400], 20.0));
        assert!(is_slower(&[100, 100, 100], &[180, 180, 180], 20.0));
        assert!(!is_slower(&[100; 3], &[180; 3], 90.0));
    }

    #[test]
    fn a_new_case_is_no_slowdown() {
        let before = timing(&[("a", &[10])]);
        let now = timing(&[("a", &[10]), ("b", &[900])]);
        assert_eq!(now.since(&before).unwrap().ratio(), 1.0);
        assert!(timing(&[("c", &[1])]).since(&before).is_none());
    }
}
