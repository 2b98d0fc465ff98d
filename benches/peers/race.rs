//! Times commands in turn, round after round, so that a slow spell of the machine hits all alike.

use std::path::Path;
use std::time::Duration;

use crate::contender::{Contender, GNU_TIME};

/// A contender that takes this long runs in the first rounds only.
const SLOW: Duration = Duration::from_secs(8);
const ROUNDS_OF_A_SLOW_CONTENDER: usize = 3;

pub struct Race<'a> {
    folder: &'a Path,
    contenders: Vec<Contender<'a>>,
}

impl<'a> Race<'a> {
    /// Prints each contender's median time.
    pub fn run(
        title: &str,
        folder: &'a Path,
        rounds: usize,
        entrants: impl IntoIterator<Item = Contender<'a>>,
    ) -> Self {
        println!("\n{title}");
        let mut contenders = Vec::new();
        for entrant in entrants {
            if entrant.is_installed(folder) {
                contenders.push(entrant);
            } else {
                println!("  {:<34}skipped: run benches/install-peers", entrant.name);
            }
        }

        // A first round fills the caches, and does not count.
        for contender in &contenders {
            contender.time(folder);
        }
        for round in 1..=rounds {
            for contender in &mut contenders {
                if round <= ROUNDS_OF_A_SLOW_CONTENDER || contender.median_time() < SLOW {
                    contender.times.push(contender.time(folder));
                }
            }
        }

        for contender in &contenders {
            println!("  {:<34}{:>10.1?}", contender.name, contender.median_time());
        }
        Self { folder, contenders }
    }

    pub fn ratio(&self, ours: &str, theirs: &str) -> &Self {
        if let Some(ratio) = self.median_ratio(ours, theirs) {
            println!("  = {ours} / {theirs}: {ratio:.3}");
        }
        self
    }

    /// Prints the ratio, and whether it is within the target.
    pub fn ratio_at_most(&self, ours: &str, theirs: &str, target: f64) -> &Self {
        if let Some(ratio) = self.median_ratio(ours, theirs) {
            let outcome = if ratio <= target { "met" } else { "MISSED" };
            println!("  = {ours} / {theirs}: {ratio:.3}  target {target:.3}: {outcome}");
        }
        self
    }

    /// Prints how much longer one median is than the other, and whether that is within the target.
    pub fn later_by_at_most(&self, ours: &str, theirs: &str, target: Duration) -> &Self {
        if let (Some(one), Some(other)) = (self.contender(ours), self.contender(theirs)) {
            let delay = one.median_time().saturating_sub(other.median_time());
            let outcome = if delay <= target { "met" } else { "MISSED" };
            println!("  = {ours} - {theirs}: {delay:.1?}  target {target:.1?}: {outcome}");
        }
        self
    }

    /// Prints a contender's peak memory, from a run of its own.
    pub fn memory(&self, name: &str) -> &Self {
        if let Some(contender) = self.contender(name)
            && Path::new(GNU_TIME).exists()
        {
            let mib = contender.peak_memory_mib(self.folder);
            println!("  = {name}: {mib:.1} MiB");
        }
        self
    }

    /// The median of the rounds' ratios. There is none if either contender was skipped.
    fn median_ratio(&self, ours: &str, theirs: &str) -> Option<f64> {
        let our_times = &self.contender(ours)?.times;
        let their_times = &self.contender(theirs)?.times;
        let mut ratios = Vec::new();
        for (our_time, their_time) in our_times.iter().zip(their_times) {
            ratios.push(our_time.div_duration_f64(*their_time));
        }
        ratios.sort_by(f64::total_cmp);
        Some(ratios[ratios.len() / 2])
    }

    fn contender(&self, name: &str) -> Option<&Contender<'a>> {
        self.contenders
            .iter()
            .find(|contender| contender.name == name)
    }
}
