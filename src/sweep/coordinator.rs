//! Rank 0's part in a sweep: it hands out the samples, solves some too, and keeps all of them.

use super::messages::{Batch, Order, Output, Report};
use super::saving::Saving;
use super::scheduler::Scheduler;
use super::threads::Threads;
use super::{Job, SweepError};
use crate::checkpoints::Checkpoints;
use crate::kernels::driver::Journal;
use crate::kernels::{Monitor, Progress};
use crate::ranks::{LAST_CALL, POLL, Ranks};
use crate::resources::thread_seconds;
use crate::results::Store;
use std::time::{Duration, Instant};

/// How often progress is reported, and how often a process on its own looks up.
const TICK: Duration = Duration::from_millis(20);
/// After this many reports, rank 0 looks after its own threads.
const REPORTS_AT_ONCE: usize = 256;

struct Coordinator<'a> {
    ranks: &'a mut Ranks,
    threads: Threads,
    scheduler: Scheduler,
    tally: Tally,
    /// The batches that other ranks asked for, and the processor time that they took.
    served: (u64, f64),
}

/// Counts what is solved, on its way to the file.
struct Tally {
    checkpoints: Checkpoints<Saving>,
    /// Those that are solved, and all.
    samples: (u64, u64),
    /// The same in guessed seconds, since the first samples take far longer than the last.
    seconds: (f64, f64),
}

impl Tally {
    fn keep(&mut self, output: Output) {
        for solved in &output.solved {
            self.samples.0 += u64::from(solved.count);
            self.seconds.0 += solved.guessed_seconds;
        }
        if !output.is_empty() {
            self.checkpoints.keep(output);
        }
    }
}

/// Solves `pending` into `store`, until it is solved or any rank stops. Returns the store, and how
/// many samples were solved.
pub(super) fn coordinate(
    job: &Job,
    mut pending: Batch,
    store: Store,
    ranks: &mut Ranks,
    monitor: &Monitor,
) -> Result<(Store, u64), SweepError> {
    let mut threads = Threads::start(job, ranks, monitor)?;
    let room = threads.room_for(&pending.spans)?;
    if room < threads.count() as u64 {
        tracing::info!("memory allows only {room} of the largest samples at once");
    }
    let total = pending.spans.iter().map(|span| u64::from(span.count)).sum();
    let tally = Tally {
        checkpoints: Checkpoints::start(Saving::new(store), ranks.recall_time(), monitor),
        samples: (0, total),
        seconds: (0.0, job.solver.guess_total(&pending.spans)),
    };
    match (ranks.count(), threads.count()) {
        (1, count) => {
            tracing::info!("solving {total} samples; threads: {count}");
            threads.give(std::mem::take(&mut pending))?;
        }
        (ranks, count) => {
            tracing::info!("solving {total} samples; ranks: {ranks}, threads on rank 0: {count}")
        }
    }
    let mut coordinator = Coordinator {
        scheduler: Scheduler::new(pending, &job.solver, ranks.count()),
        ranks,
        threads,
        tally,
        served: (0, 0.0),
    };
    coordinator.work(monitor)?;
    coordinator.finish()
}

impl Coordinator<'_> {
    fn work(&mut self, monitor: &Monitor) -> Result<(), SweepError> {
        let (mut owes_checkpoint, mut next_report) = (false, Instant::now());
        loop {
            if let Some(batch) =
                (self.threads.request()).and_then(|request| self.scheduler.batch(request))
            {
                self.threads.give(batch)?;
            }
            self.keep(self.threads.take_solved());
            let journals = self.threads.journals();
            let was_asked = self.answer_reports(&journals);
            let may_steal = self.scheduler.is_empty() && self.threads.queue_is_empty();
            self.ranks.step(&journals, may_steal, monitor);
            if monitor.is_cancelled() || self.tally.samples.0 == self.tally.samples.1 {
                return Ok(());
            }
            if self.tally.checkpoints.take_notice() {
                self.ranks.broadcast(&Order::Checkpoint);
                owes_checkpoint = true;
            }
            if owes_checkpoint && self.ranks.recall_loans() {
                self.keep(self.threads.checkpoint());
                owes_checkpoint = false;
            }
            if Instant::now() >= next_report {
                next_report = Instant::now() + TICK;
                let (done, all) = self.tally.seconds;
                monitor.report(Progress {
                    stage: "solving samples",
                    fraction: (done + self.threads.partly_solved_seconds()) / all,
                    count: Some(self.tally.samples),
                });
            }
            match self.ranks.count() {
                // The last thread may have fallen idle since its samples were taken.
                1 => self
                    .threads
                    .wait(if journals.is_empty() { POLL } else { TICK }),
                _ if was_asked => {}
                _ => self.threads.wait(POLL),
            }
        }
    }

    fn keep(&mut self, output: Output) {
        if !self.scheduler.is_empty() {
            self.scheduler.learn(&output.solved);
        }
        self.tally.keep(output);
    }

    /// Returns whether any report asked for a batch.
    fn answer_reports(&mut self, journals: &[Journal]) -> bool {
        let (start, mut batches) = (thread_seconds(), 0);
        for _ in 0..REPORTS_AT_ONCE {
            let Some((rank, Report { output, request })) = self.ranks.receive(journals) else {
                break;
            };
            if let Some(request) = request {
                let order = self
                    .scheduler
                    .batch(request)
                    .map_or(Order::NoMore, Order::Batch);
                self.ranks.send(rank, &order);
                batches += 1;
            }
            self.keep(output);
        }
        if batches > 0 {
            self.served = (
                self.served.0 + batches,
                self.served.1 + thread_seconds() - start,
            );
        }
        batches > 0
    }

    fn finish(self) -> Result<(Store, u64), SweepError> {
        let Coordinator {
            ranks,
            threads,
            mut tally,
            served,
            ..
        } = self;
        ranks.stop();
        let failure = threads.finish();
        // A launcher that is ending the job may not leave time to hear from every rank.
        for limit in [Duration::from_millis(100), LAST_CALL] {
            ranks.wind_down(limit, |report: Report| tally.keep(report.output));
            tally.keep(threads.checkpoint());
            tally.checkpoints.save_now();
        }
        tracing::debug!("served {} batches in {:.6} s", served.0, served.1);
        let store = tally.checkpoints.finish()?.store;
        let failure = failure.or(ranks.take_failure().map(SweepError::from));
        failure.map_or(Ok((store, tally.samples.0)), Err)
    }
}
