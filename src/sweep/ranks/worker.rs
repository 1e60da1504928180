//! The other ranks' side of the conversation.

use super::dealer::{Appetite, batch_seconds};
use super::messages::{Brief, Order, Report, State};
use super::{HEARTBEAT, LONGEST_SILENCE, POLL, RunningTime, World};
use crate::ensemble::SAMPLER_VERSION;
use crate::fault::Fault;
use crate::kernels::simd::Level;
use crate::kernels::{Monitor, SOLVER_VERSION, Settings};
use crate::resources::Resources;
use crate::sweep::crew::{Crew, Harvest};
use crate::sweep::{Solver, parse_kernel};
use std::time::Duration;

/// How often a worker looks up when it expects no answer.
const TICK: Duration = Duration::from_millis(10);

/// A rank other than 0.
pub struct Worker {
    world: World,
}

impl Worker {
    pub(super) fn new(world: World) -> Worker {
        Worker { world }
    }

    /// Solves batches until rank 0 dismisses it. Its errors go to rank 0, which ends the job.
    ///
    /// `simd` is this rank's own cap on the instruction set, or why it has none.
    pub fn serve(self, simd: Result<Level, String>, monitor: &Monitor) {
        let (harvest, state) = match self.wait_for_order() {
            Order::Start(brief) => match simd.and_then(|simd| self.start(brief, simd, monitor)) {
                Ok((crew, solver)) => {
                    let state = self.work(&crew, &solver, monitor);
                    let (harvest, failure) = crew.finish();
                    (
                        harvest,
                        failure.map_or(state, |cause| State::Failed(cause.to_string())),
                    )
                }
                Err(cause) => (Harvest::new(), State::Failed(cause)),
            },
            _ => (Harvest::new(), State::Stopped),
        };
        self.world.send(0, &Report { harvest, state });
        while !matches!(self.wait_for_order(), Order::Dismiss) {}
    }

    fn wait_for_order(&self) -> Order {
        loop {
            match self.world.poll() {
                Some((_, order)) => return order,
                None => std::thread::sleep(TICK / 2),
            }
        }
    }

    fn start(
        &self,
        brief: Brief,
        simd: Level,
        monitor: &Monitor,
    ) -> Result<(Crew, Solver), String> {
        if brief.versions != (SAMPLER_VERSION, SOLVER_VERSION) {
            return Err("it runs another release of stroop than rank 0".into());
        }
        let solver = Solver {
            seed: brief.seed,
            settings: Settings {
                budget: brief.budget,
                effort: brief.effort,
                kernel: parse_kernel(&brief.kernel)?,
                simd,
            },
        };
        let neighbours = self.world.neighbours();
        neighbours.warn_of_missing_cores(brief.threads);
        let resources = Resources::among(neighbours, brief.threads);
        let crew = Crew::new(solver, resources, brief.hungriest, monitor);
        Ok((crew.map_err(|cause| cause.to_string())?, solver))
    }

    fn work(&self, crew: &Crew, solver: &Solver, monitor: &Monitor) -> State {
        let mut appetite = Appetite::default();
        let mut clock = RunningTime::start();
        // Solved samples go with the next demand, or alone once they have waited this long.
        let longest_hold = Duration::from_secs_f64(batch_seconds(self.world.size()).max(1.0));
        let longest_hold = longest_hold.min(HEARTBEAT);
        let (mut awaiting, mut more_to_come) = (false, true);
        let (mut reported, mut looked) = (Duration::ZERO, Duration::ZERO);
        while !monitor.is_cancelled() {
            match self.world.poll() {
                Some((_, Order::Batch(batch))) => {
                    appetite.note(&batch, solver);
                    crew.give(batch);
                    awaiting = false;
                }
                Some((_, Order::NoMore)) => (awaiting, more_to_come) = (false, false),
                Some(_) => monitor.cancel(),
                None => {}
            }
            let (load, now) = (crew.load(), clock.read());
            if !more_to_come && load.is_idle() {
                return State::Finished;
            } else if awaiting && now - reported > LONGEST_SILENCE {
                tracing::error!("rank 0 does not answer; run the same command to resume");
                self.world.abort(Fault::Resumable);
            }
            let demand = appetite.demand(load).filter(|_| more_to_come && !awaiting);
            if demand.is_some() || (!awaiting && now - looked > longest_hold) {
                let harvest = crew.harvest();
                looked = now;
                if demand.is_some() || !harvest.is_empty() || now - reported > HEARTBEAT {
                    let state = demand.map_or(State::Working, State::Demanding);
                    self.world.send(0, &Report { harvest, state });
                    (awaiting, reported) = (demand.is_some(), now);
                }
            }
            crew.tend(if awaiting { POLL } else { TICK });
        }
        State::Stopped
    }
}
