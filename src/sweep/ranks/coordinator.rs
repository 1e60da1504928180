//! Rank 0's side of the conversation.

use super::dealer::{Appetite, Dealer};
use super::messages::{Brief, Order, Report, State};
use super::{HEARTBEAT, LONGEST_SILENCE, POLL, RunningTime, World};
use crate::ensemble::SAMPLER_VERSION;
use crate::fault::Fault;
use crate::kernels::{Monitor, SOLVER_VERSION};
use crate::resources::{Neighbours, thread_seconds};
use crate::results::Cell;
use crate::sweep::crew::{Crew, Harvest};
use crate::sweep::{Job, Span, SweepError, kernel_name};
use std::collections::BTreeMap;
use std::time::Duration;

/// How long stopped workers get to send their last samples.
const LAST_CALL: Duration = Duration::from_secs(20);
/// Between these many reports, rank 0 looks after its own threads.
const REPORTS_AT_ONCE: usize = 256;

/// Rank 0's hold on the other ranks. Dropping it stops and dismisses them.
pub struct Coordinator {
    world: World,
    clock: RunningTime,
    /// When each worker that has not yet ended was last heard.
    last_heard: BTreeMap<usize, Duration>,
    /// A worker ended before its work did.
    interrupted: bool,
    stopped: bool,
    failure: Option<SweepError>,
}

impl Coordinator {
    pub(super) fn new(world: World) -> Coordinator {
        Coordinator {
            last_heard: (1..world.size())
                .map(|rank| (rank, Duration::ZERO))
                .collect(),
            world,
            clock: RunningTime::start(),
            interrupted: false,
            stopped: false,
            failure: None,
        }
    }

    pub(in crate::sweep) fn count(&self) -> usize {
        self.world.size()
    }

    pub(in crate::sweep) fn neighbours(&self) -> Neighbours {
        self.world.neighbours()
    }

    /// Hands `pending` out to the workers and to `crew`, until it is solved or any rank stops.
    pub(in crate::sweep) fn lead(
        &mut self,
        job: &Job,
        hungriest: Cell,
        pending: Vec<Span>,
        crew: &Crew,
        monitor: &Monitor,
        keep: &mut impl FnMut(Harvest),
    ) {
        self.tell_active(&Order::Start(Brief {
            versions: (SAMPLER_VERSION, SOLVER_VERSION),
            seed: job.solver.seed,
            budget: job.solver.settings.budget,
            effort: job.solver.settings.effort,
            kernel: kernel_name(job.solver.settings.kernel).into(),
            threads: job.threads,
            hungriest,
        }));
        let mut dealer = Dealer::new(pending, job.solver, self.count());
        let mut appetite = Appetite::default();
        let (mut batches, mut serving) = (0u64, 0.0);
        let mut next_roll_call = HEARTBEAT;
        while !monitor.is_cancelled() {
            let load = crew.load();
            if dealer.is_empty() && load.is_idle() && self.last_heard.is_empty() {
                break;
            }
            if let Some(demand) = appetite.demand(load) {
                let batch = dealer.deal(demand);
                appetite.note(&batch, &job.solver);
                crew.give(batch);
            }
            let harvest = crew.harvest();
            dealer.learn(&harvest);
            keep(harvest);

            let start = thread_seconds();
            let served = self.serve(&mut dealer, keep);
            match served {
                0 => crew.tend(POLL),
                _ => (batches, serving) = (batches + served, serving + thread_seconds() - start),
            }
            if self.clock.read() >= next_roll_call {
                next_roll_call += HEARTBEAT;
                self.call_the_roll();
            }
            if self.interrupted {
                monitor.cancel();
            }
        }
        tracing::debug!("served {batches} batches in {serving:.6} s");
    }

    /// Answers the reports that have arrived, and returns how many asked for a batch.
    fn serve(&mut self, dealer: &mut Dealer, keep: &mut impl FnMut(Harvest)) -> u64 {
        let mut batches = 0;
        for _ in 0..REPORTS_AT_ONCE {
            let Some((rank, Report { harvest, state })) = self.hear() else {
                break;
            };
            if let State::Demanding(demand) = state {
                let order = if dealer.is_empty() {
                    Order::NoMore
                } else {
                    Order::Batch(dealer.deal(demand))
                };
                self.world.send(rank, &order);
                batches += 1;
            }
            dealer.learn(&harvest);
            keep(harvest);
        }
        batches
    }

    fn hear(&mut self) -> Option<(usize, Report)> {
        let (rank, report): (usize, Report) = self.world.poll()?;
        if matches!(report.state, State::Working | State::Demanding(_)) {
            self.last_heard.insert(rank, self.clock.read());
        } else {
            self.last_heard.remove(&rank);
            self.interrupted |= !matches!(report.state, State::Finished);
        }
        if let State::Failed(cause) = &report.state {
            let cause = cause.clone();
            self.failure.get_or_insert(SweepError::Rank { rank, cause });
        }
        Some((rank, report))
    }

    fn call_the_roll(&mut self) {
        let now = self.clock.read();
        self.interrupted |= self
            .last_heard
            .values()
            .any(|&heard| now - heard > LONGEST_SILENCE);
    }

    fn tell_active(&self, order: &Order) {
        self.last_heard
            .keys()
            .for_each(|&rank| self.world.send(rank, order));
    }

    /// Tells the workers that are still at work to stop.
    pub(in crate::sweep) fn stop(&mut self) {
        if !std::mem::replace(&mut self.stopped, true) {
            self.tell_active(&Order::Stop);
        }
    }

    /// Takes the samples of stopped workers, until all have ended or `limit` is up.
    pub(in crate::sweep) fn gather(&mut self, limit: Duration, keep: &mut impl FnMut(Harvest)) {
        let end = self.clock.read() + limit;
        while !self.last_heard.is_empty() && self.clock.read() < end {
            match self.hear() {
                Some((_, report)) => keep(report.harvest),
                None => std::thread::sleep(POLL),
            }
        }
    }

    /// Takes the very last samples, and returns the first error of any worker.
    pub(in crate::sweep) fn gather_last(
        &mut self,
        keep: &mut impl FnMut(Harvest),
    ) -> Option<SweepError> {
        self.gather(LAST_CALL, keep);
        self.failure.take()
    }
}

impl Drop for Coordinator {
    fn drop(&mut self) {
        if std::thread::panicking() {
            return;
        }
        if !self.stopped {
            self.stop();
            self.gather_last(&mut drop);
        }
        if let Some(rank) = self.last_heard.keys().next() {
            tracing::error!("rank {rank} does not answer; run the same command to resume");
            self.world.abort(Fault::Resumable);
        }
        (1..self.count()).for_each(|rank| self.world.send(rank, &Order::Dismiss));
    }
}
