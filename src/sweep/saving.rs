//! The solved samples of a sweep, on their way to its results file.

use super::messages::{Output, Solved};
use crate::checkpoints::{RUN_TIME_PER_SAVING_TIME, Saver};
use crate::results::{Conflict, Results, ResultsError, Store};
use std::time::Duration;

const SAVING_SECONDS_PER_SAMPLE: f64 = 2e-7;
const LONGEST_DELAY: Duration = Duration::from_secs(600);

pub(super) struct Saving {
    pub store: Store,
    unsaved: Output,
    /// The store has changed since its last save.
    is_behind: bool,
    /// Not counted before the first save, which comes early to show that saving works.
    new_samples: Option<usize>,
}

impl Saving {
    pub fn new(store: Store) -> Saving {
        Saving {
            store,
            unsaved: Output::default(),
            is_behind: false,
            new_samples: None,
        }
    }
}

impl Saver for Saving {
    type News = Output;
    type Error = ResultsError;

    fn keep(&mut self, output: Output) {
        let count: u32 = output.solved.iter().map(|solved| solved.count).sum();
        self.new_samples = self.new_samples.map(|earlier| earlier + count as usize);
        self.unsaved.solved.extend(output.solved);
        self.unsaved.unfinished.extend(output.unfinished);
    }

    fn save(&mut self) -> Result<(), ResultsError> {
        if !self.unsaved.is_empty() {
            let unsaved = std::mem::take(&mut self.unsaved);
            self.store.change(|results| add(results, unsaved))?;
            self.is_behind = true;
        }
        if self.is_behind {
            self.store.save()?;
            tracing::debug!("saved in {:.3} s", self.saving_time().as_secs_f64());
            (self.is_behind, self.new_samples) = (false, Some(0));
        }
        Ok(())
    }

    fn may_pass(error: &ResultsError) -> bool {
        matches!(
            error,
            ResultsError::Unreadable { .. } | ResultsError::Unwritable { .. }
        )
    }

    fn saving_time(&self) -> Duration {
        self.store.last_transfer()
    }

    fn delay(&self) -> Duration {
        delay(self.new_samples.unwrap_or(0))
    }
}

/// Tiny samples take nearly as long to save as to solve, so a flood of them puts the next save off.
fn delay(unsaved_samples: usize) -> Duration {
    let saving_time = Duration::from_secs_f64(SAVING_SECONDS_PER_SAMPLE * unsaved_samples as f64);
    (saving_time * RUN_TIME_PER_SAVING_TIME).min(LONGEST_DELAY)
}

/// Each cell is added to once, and in order, whichever threads and ranks its samples came from.
fn add(results: &mut Results, mut output: Output) -> Result<(), Conflict> {
    let first = |solved: &Solved| solved.samples.first().map(|sample| sample.index);
    output
        .solved
        .sort_by_key(|solved| (solved.cell, first(solved)));
    for parts in output.solved.chunk_by_mut(|a, b| a.cell == b.cell) {
        let mut samples = Vec::with_capacity(parts.iter().map(|part| part.samples.len()).sum());
        let mut effective = Vec::new();
        for part in &mut *parts {
            samples.extend(std::mem::take(&mut part.samples));
            effective.extend(std::mem::take(&mut part.effective));
        }
        results.add(parts[0].cell, samples)?;
        results.add_effective(parts[0].cell, effective);
    }
    for (key, solve) in output.unfinished {
        results.add_unfinished(key, solve);
    }
    Ok(())
}

#[test]
fn only_a_flood_of_samples_puts_a_save_off() {
    assert!(delay(1000).as_secs() == 0 && delay(1_000_000).as_secs() > 10);
    assert_eq!(delay(200_000_000), LONGEST_DELAY);
}
