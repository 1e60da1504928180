//! Decides which samples a rank gets when it asks for a batch.

use super::messages::{Batch, Request, Solved, UnfinishedSolves};
use super::queue::Queue;
use super::{Costs, Solver, Span, Timing};

/// No batch has more than this part of a rank's share of what is left, so that ranks end together.
const PART_OF_SHARE: f64 = 0.25;
/// Nor less than this part of the usual, or the end of a run would be one long wait for rank 0.
const PART_OF_USUAL: f64 = 0.02;

/// How long a batch usually lasts. Among many ranks, rank 0 has a millisecond for each.
pub(super) fn batch_seconds(ranks: usize) -> f64 {
    (1e-3 * ranks as f64).max(0.1)
}

/// Cuts the pending samples into batches, the most expensive first.
pub(super) struct Scheduler {
    queue: Queue,
    unfinished: UnfinishedSolves,
    costs: Costs,
    ranks: usize,
}

impl Scheduler {
    pub fn new(pending: Batch, solver: &Solver, ranks: usize) -> Scheduler {
        let mut queue = Queue::default();
        queue.extend(pending.spans, solver);
        Scheduler {
            queue,
            unfinished: pending.unfinished,
            costs: Costs::default(),
            ranks,
        }
    }

    /// A sample for each idle thread, and more only while they are cheap: an expensive sample held
    /// in reserve could be the one that another rank ends up waiting for. `None` once all are out.
    pub fn batch(&mut self, request: Request) -> Option<Batch> {
        let correction = self.costs.expected(self.queue.first()?.cell).correction;
        let usual = f64::from(request.threads) * batch_seconds(self.ranks) / correction;
        let share = self.queue.seconds() / self.ranks as f64;
        let mut seconds = usual.min((PART_OF_SHARE * share).max(PART_OF_USUAL * usual));
        let (mut batch, mut owed) = (Batch::default(), request.idle_threads);
        while let Some((span, cost)) = self.queue.take(seconds, owed) {
            seconds -= cost * f64::from(span.count);
            owed = owed.saturating_sub(span.count);
            batch.unfinished.extend(self.take_unfinished(span));
            batch.spans.push(span);
        }
        Some(batch)
    }

    fn take_unfinished(&mut self, span: Span) -> UnfinishedSolves {
        let later = self
            .unfinished
            .range((span.cell, span.first)..=(span.cell, u32::MAX));
        let keys = Vec::from_iter(
            later
                .map(|(&key, _)| key)
                .filter(|key| span.contains(key.1)),
        );
        (keys
            .iter()
            .filter_map(|key| self.unfinished.remove_entry(key)))
        .collect()
    }

    pub fn is_empty(&self) -> bool {
        self.queue.first().is_none()
    }

    pub fn learn(&mut self, solved: &[Solved]) {
        for solved in solved.iter().filter(|solved| solved.count > 0) {
            let timing = Timing {
                seconds: solved.seconds,
                guessed_seconds: solved.guessed_seconds,
                ..Timing::default()
            };
            self.costs.record(solved.cell, timing);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::results::Shard;
    use crate::sweep::Job;

    fn scheduler(options: &str) -> (Scheduler, Solver) {
        let job = Job::load(None, toml::from_str(options).unwrap()).unwrap();
        let spans = job.pending(&job.grid, Shard::WHOLE);
        let pending = Batch {
            spans,
            ..Batch::default()
        };
        (Scheduler::new(pending, &job.solver, 4), job.solver)
    }

    #[test]
    fn expensive_samples_go_only_to_idle_threads() {
        let (mut scheduler, _) = scheduler("n = 70\np = 8\nsamples = 8");
        let count = |idle_threads| -> u32 {
            let batch = scheduler.batch(Request {
                threads: 4,
                idle_threads,
            });
            batch.unwrap().spans.iter().map(|span| span.count).sum()
        };
        assert_eq!([0, 2, 0, 4, 4].map(count), [0, 2, 0, 4, 2]);
    }

    #[test]
    fn every_sample_goes_out_once_in_few_batches_the_most_expensive_first() {
        let (mut scheduler, solver) = scheduler("n = '1:20'\nsamples = 1000");
        let request = Request {
            threads: 1,
            idle_threads: 1,
        };
        let batches = Vec::from_iter(std::iter::from_fn(|| scheduler.batch(request)));
        assert!(batches.len() < 1000, "{}", batches.len());
        let spans = batches.iter().flat_map(|batch| &batch.spans);
        assert!(
            spans
                .clone()
                .map(|span| -solver.guess_seconds(span))
                .is_sorted()
        );
        let mut keys =
            Vec::from_iter(spans.flat_map(|span| span.indices().map(|index| (span.cell, index))));
        keys.sort();
        assert!(keys.len() == 210 * 1000 && keys.is_sorted_by(|a, b| a < b));
    }
}
