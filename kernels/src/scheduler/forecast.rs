//! What a solve would cost: the one cost model, from a network or from its shape alone.

use super::engine::{Kind, parts};
use super::proof::Descent;
use super::run::Run;
use super::solve::{bound_deep, bound_network};
use crate::engines::local::MOST_EFFORTS;
use crate::engines::search::{GENERAL_PRICE, Search, rough_log2};
use crate::{
    DeepNetwork, EngineName, Kernel, Members, Monitor, Network, Settings, Shape, Solution,
};
use std::time::Instant;

/// The visits to tasks of a long local search that are made, to learn this machine's pace.
const TIMED_VISITS: usize = 1 << 22;

/// The expected course of a [`solve`](crate::solve).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    /// The nodes that it would charge.
    pub nodes: u64,
    /// Whether its bounds would meet.
    pub exact: bool,
    /// Its whole time, with local search and the bounds, on one thread.
    pub seconds: f64,
    /// The part of `seconds` that is spent in long searches, which threads and ranks can share.
    pub search_seconds: f64,
}

/// Forecasts a solve by any kernel. It takes the same steps, but runs only the start of each long
/// search and prices the rest. Times are by the wall clock, so call it on a pool of one thread.
pub fn forecast(network: &Network, settings: &Settings, monitor: &Monitor) -> Forecast {
    rehearse(|run| bound_network(network, run), settings, monitor)
}

/// The same for [`solve_deep`](crate::solve_deep).
pub fn forecast_deep(network: &DeepNetwork, settings: &Settings, monitor: &Monitor) -> Forecast {
    rehearse(|run| bound_deep(network, run), settings, monitor)
}

fn rehearse<Member>(
    solve: impl FnOnce(&mut Run) -> Solution<Member>,
    settings: &Settings,
    monitor: &Monitor,
) -> Forecast {
    let (start, monitor) = (Instant::now(), monitor.unobserved());
    let mut run = Run::new(settings, settings.unit(), &monitor);
    run.skipped = Some(Skipped::default());
    let solution = solve(&mut run);
    let Skipped { local, search } = run.skipped.unwrap_or_default();
    Forecast {
        nodes: solution.nodes,
        exact: solution.is_exact(),
        seconds: start.elapsed().as_secs_f64() + local + search,
        search_seconds: search,
    }
}

/// Seconds of work that a forecast has priced and not done.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Skipped {
    pub local: f64,
    pub search: f64,
}

/// Runs a local search of at most `sweeps` sweeps. Also returns the seconds of those that it leaves out.
pub(crate) fn price_sweeps(
    sweeps: u32,
    tasks: usize,
    search: impl Fn(u32) -> Members,
) -> (Members, f64) {
    let timed = (TIMED_VISITS / tasks).max(4) as u32;
    if sweeps <= timed {
        return (search(sweeps), 0.0);
    }
    // The difference of two searches leaves out what each spends on starting.
    let [(_, short), (found, long)] = [timed / 4, timed].map(|sweeps| {
        let start = Instant::now();
        (search(sweeps), start.elapsed().as_secs_f64())
    });
    let pace = (long - short).max(0.0) / f64::from(timed - timed / 4);
    (found, pace * f64::from(sweeps - timed) - short)
}

const SECONDS_PER_SOLVE: f64 = 2e-6;
const SECONDS_PER_TASK: f64 = 5e-8;
const SECONDS_PER_NODE: f64 = 3e-8;

/// Roughly the seconds that one core takes to solve a random network of this shape.
///
/// It takes about a microsecond, and is good enough to order and to batch samples. It rests on the
/// guesses by which a solve starts, so it changes when they are refitted.
///
/// ```
/// use stroop_kernels::{Settings, Shape, guess_seconds};
///
/// let shapes = [(24, 6), (40, 6), (58, 6), (70, 8)];
/// let shapes = shapes.map(|(n, p)| Shape { inputs: n, outputs: n, tasks: n * p });
/// assert!(shapes.map(|shape| guess_seconds(shape, &Settings::default())).is_sorted());
/// ```
pub fn guess_seconds(shape: Shape, settings: &Settings) -> f64 {
    let reading = SECONDS_PER_SOLVE + SECONDS_PER_TASK * shape.tasks as f64;
    let (width, degree) = (shape.width(), shape.degree());
    if shape.tasks == 0 || degree <= 2.0 {
        return reading;
    }
    // A fit to the capacities of regular networks, and the bound by counting their tasks or zeros.
    let upper = (width * degree / (2.0 * degree - 1.0)).min(width - degree + 1.0) as usize;
    let lower = upper.min((width * rough_log2(degree + 1.0) / (degree + 1.0)) as usize);
    let guess = |search: Search, size| search.guess(shape, size).unwrap_or(u64::MAX);
    let refutation = |size| match settings.kernel {
        Kernel::Auto => guess(Search::TwoMask, size).min(guess(Search::Relaxation, size)),
        Kernel::Network => guess(Search::TwoMask, size),
        // The general search takes about as many nodes as the two-mask search, at its own price.
        Kernel::Graph => guess(Search::TwoMask, size).saturating_mul(GENERAL_PRICE),
    };
    let monitor = Monitor::default();
    let run = Run::new(settings, settings.unit(), &monitor);
    let effort = shape.sweep_nodes().saturating_mul(settings.effort.into());
    let proof = refutation(lower + 1);
    let [local, search] = if proof <= run.budget.left() {
        let most = effort.saturating_mul(MOST_EFFORTS.into());
        [
            (proof / parts(EngineName::Local, Kind::Random)).min(most),
            proof,
        ]
    } else {
        let halving = Descent::new(run.reserve).worthwhile((upper - lower).div_ceil(2) as u64);
        let is_narrowed = refutation(lower.midpoint(upper) + 1) <= halving;
        [effort, if is_narrowed { halving } else { 0 }]
    };
    reading + SECONDS_PER_NODE * (local as f64 + search as f64)
}
