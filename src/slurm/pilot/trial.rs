//! What one sample costs: timed if it is quick, and otherwise extrapolated from its parts.

use crate::ensemble;
use crate::kernels::{self, Kernel, Monitor, Network, Settings, local};
use crate::resources::thread_seconds;
use crate::results::Cell;
use crate::sweep::{Solver, follows_from_theorem};
use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

/// How long a real sample may run before it is extrapolated instead.
const PATIENCE: Duration = Duration::from_millis(200);

/// Quick samples are timed one after another for this long.
const BATCH_SECONDS: f64 = 0.002;

/// Beyond this, just drawing a network would outlast our patience.
const MOST_TASKS_TIMED: u64 = 2_000_000;

/// Whether the samples of a cell will be exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outlook {
    Exact,
    /// So near the budget that another sample may pass it.
    Borderline,
    Inexact,
}

/// The cost of one sample, in processor time.
#[derive(Clone, Copy, Debug)]
pub struct Trial {
    /// The part that one thread must do alone.
    pub serial_seconds: f64,
    /// The part that a rank's threads can share.
    pub search_seconds: f64,
    pub outlook: Outlook,
}

impl Trial {
    pub fn seconds(&self) -> f64 {
        self.serial_seconds + self.search_seconds
    }
}

/// Tries one or more of the first `indices` of `cell`.
pub fn run(solver: &Solver, cell: Cell, indices: Range<u32>) -> Vec<Trial> {
    let mut trials = Vec::new();
    if follows_from_theorem(cell) {
        return Vec::from_iter(timed_sample(solver, cell, 0, &Monitor::default()));
    }
    if u64::from(cell.n) * u64::from(cell.p) <= MOST_TASKS_TIMED {
        within_patience(|monitor| {
            let start = thread_seconds();
            for index in indices.clone() {
                trials.extend(timed_sample(solver, cell, index, monitor));
                if monitor.is_cancelled() || thread_seconds() - start > BATCH_SECONDS {
                    break;
                }
            }
        });
    }
    if trials.is_empty() {
        trials.push(extrapolated_sample(solver, cell, indices.start));
    }
    trials
}

fn timed_sample(solver: &Solver, cell: Cell, index: u32, monitor: &Monitor) -> Option<Trial> {
    let (sample, seconds) = timed(|| solver.solve(cell, index, monitor));
    sample.map(|sample| Trial {
        serial_seconds: seconds,
        search_seconds: 0.0,
        outlook: outlook(sample.is_exact(), sample.nodes, &solver.settings),
    })
}

fn extrapolated_sample(solver: &Solver, cell: Cell, index: u32) -> Trial {
    let (settings, never) = (&solver.settings, &Monitor::default());
    let (n, p) = (cell.n as usize, cell.p as usize);
    let least = Settings {
        budget: 0,
        effort: settings.effort.min(1),
        ..*settings
    };
    let ((network, easy), fixed_seconds) = timed(|| {
        let network = ensemble::sample(cell.ensemble, n, p, solver.seed, index.into())
            .expect("a job checks its sizes");
        let easy = kernels::solve(&network, &least, never).is_exact();
        (network, easy)
    });
    if easy {
        return Trial {
            serial_seconds: fixed_seconds,
            search_seconds: 0.0,
            outlook: Outlook::Exact,
        };
    }
    let (search_seconds, outlook) = match settings.kernel {
        Kernel::Graph => graph_search(&network, &least, settings.budget),
        Kernel::Auto | Kernel::Network => network_search(&network, settings),
    };
    let sweeps = f64::from(settings.effort - least.effort);
    Trial {
        serial_seconds: fixed_seconds + sweeps * seconds_per_sweep(&network),
        search_seconds,
        outlook,
    }
}

fn network_search(network: &Network, settings: &Settings) -> (f64, Outlook) {
    let start = Instant::now();
    let (forecast, seconds) = timed(|| kernels::forecast(network, settings, &Monitor::default()));
    // The forecast goes by the wall clock, which a busy login node inflates.
    let share_of_core = (seconds / start.elapsed().as_secs_f64()).min(1.0);
    (
        forecast.search_seconds * share_of_core,
        outlook(forecast.exact, forecast.nodes, settings),
    )
}

/// The graph kernel has no forecast, so a search that does not end soon is taken to spend all of
/// `budget`, at the pace of its start.
fn graph_search(network: &Network, least: &Settings, budget: u64) -> (f64, Outlook) {
    const ENOUGH_SECONDS: f64 = 0.2;
    let (mut settings, mut earlier_seconds) = (*least, f64::INFINITY);
    loop {
        let earlier_budget = settings.budget;
        settings.budget = settings.budget.saturating_mul(4).max(1024).min(budget);
        let (solution, seconds) = timed(|| kernels::solve(network, &settings, &Monitor::default()));
        if solution.is_exact() {
            return (seconds, Outlook::Exact);
        } else if settings.budget == budget {
            return (seconds, Outlook::Inexact);
        } else if seconds - earlier_seconds > ENOUGH_SECONDS {
            // The difference leaves out the time to build the graph.
            let pace = (seconds - earlier_seconds) / (settings.budget - earlier_budget) as f64;
            return (pace * budget as f64, Outlook::Borderline);
        }
        earlier_seconds = seconds;
    }
}

/// The difference between two short local searches, which leaves out what they spend on starting.
fn seconds_per_sweep(network: &Network) -> f64 {
    const TASK_VISITS: usize = 1_000_000;
    let sweeps = (TASK_VISITS / network.task_count().max(1)).clamp(1, 100) as u32;
    let time = |sweeps| timed(|| local::search(network, sweeps, usize::MAX, &Monitor::default())).1;
    let (short, long) = (time(sweeps), time(4 * sweeps));
    (long - short).max(0.0) / f64::from(3 * sweeps)
}

fn outlook(exact: bool, nodes: u64, settings: &Settings) -> Outlook {
    match exact {
        false => Outlook::Inexact,
        true if nodes > settings.budget / 3 => Outlook::Borderline,
        true => Outlook::Exact,
    }
}

fn within_patience(work: impl FnOnce(&Monitor)) {
    let monitor = &Monitor::default();
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if finished.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                monitor.cancel();
            }
        });
        work(monitor);
        drop(working);
    });
}

fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = thread_seconds();
    (work(), thread_seconds() - start)
}
