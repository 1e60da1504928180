//! What a solve would cost: the one cost model, from a network or from its shape alone.

use super::cost::{GENERAL_PRICE, Shape, rough_log2};
use super::piece::Members;
use super::schedule::{MOST_EFFORTS, safe_share, worthwhile};
use super::search::Search;
use super::{Run, solution};
use crate::driver::{Budget, Outcome};
use crate::{Kernel, Monitor, Network, Settings};
use std::sync::Mutex;
use std::time::Instant;

/// The budget nodes of a long search that are run, to learn this machine's pace.
const TIMED_NODES: u64 = 1 << 20;

/// The visits to tasks of a long local search that are made, for the same reason.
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
    let (start, monitor) = (Instant::now(), monitor.unobserved());
    let mut run = Run::new(settings, settings.kernel, &monitor);
    run.prices = Some(Prices::default());
    let solution = solution(run.bound_network(network), &run);
    let prices = run.prices.unwrap_or_default().0.into_inner();
    let Skipped { local, search } = prices.expect("nothing panicked");
    Forecast {
        nodes: solution.nodes,
        exact: solution.is_exact(),
        seconds: start.elapsed().as_secs_f64() + local + search,
        search_seconds: search,
    }
}

/// Stands in for the long steps of a schedule, and adds up the time that they would take.
#[derive(Default)]
pub(super) struct Prices(Mutex<Skipped>);

/// Seconds of work that was priced and not done.
#[derive(Debug, Default)]
struct Skipped {
    local: f64,
    search: f64,
}

impl Prices {
    /// Runs the start of a search of `expected` nodes, and takes the rest to be a refutation.
    pub fn search(
        &self,
        expected: u64,
        price: u64,
        budget: &mut Budget,
        decide: impl FnOnce(&mut Budget) -> Outcome<Members>,
    ) -> Outcome<Members> {
        let timed = TIMED_NODES.div_ceil(price);
        if expected <= timed {
            return decide(budget);
        }
        let start = Instant::now();
        let outcome = budget.lend(timed, 1, decide);
        if outcome != Outcome::Exhausted {
            return outcome;
        }
        let times = (expected - timed) as f64 / timed as f64;
        self.0.lock().expect("nothing panicked").search += times * start.elapsed().as_secs_f64();
        budget.charge(expected - timed);
        Outcome::Refuted
    }

    /// Runs a local search of at most `sweeps` sweeps, and prices those that it leaves out.
    pub fn sweeps(&self, sweeps: u32, tasks: usize, search: impl Fn(u32) -> Members) -> Members {
        let timed = (TIMED_VISITS / tasks).max(4) as u32;
        if sweeps <= timed {
            return search(sweeps);
        }
        // The difference of two searches leaves out what each spends on starting.
        let [(_, short), (found, long)] = [timed / 4, timed].map(|sweeps| {
            let start = Instant::now();
            (search(sweeps), start.elapsed().as_secs_f64())
        });
        let pace = (long - short).max(0.0) / f64::from(timed - timed / 4);
        self.0.lock().expect("nothing panicked").local += pace * f64::from(sweeps - timed) - short;
        found
    }
}

const SECONDS_PER_SOLVE: f64 = 2e-6;
const SECONDS_PER_TASK: f64 = 5e-8;
const SECONDS_PER_NODE: f64 = 6e-8;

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
    let refutation = |size| match settings.kernel {
        // The general search takes about as many nodes as the two-mask search, at its own price.
        Kernel::Graph => Search::SmallTwoMask
            .guess(shape, size)
            .saturating_mul(GENERAL_PRICE),
        kernel => [Search::TwoMask, Search::Relaxation]
            .into_iter()
            .filter(|search| search.belongs_to(kernel))
            .fold(u64::MAX, |least, search| {
                least.min(search.guess(shape, size))
            }),
    };
    let budget = Run::new(settings, settings.kernel, &Monitor::default())
        .budget
        .left();
    let (proof, effort) = (refutation(lower + 1), u64::from(settings.effort));
    let (sweeps, nodes) = if proof <= safe_share(budget) {
        (
            (proof / shape.sweep_nodes()).min(MOST_EFFORTS * effort),
            proof,
        )
    } else {
        let halving = worthwhile(budget, (upper - lower).div_ceil(2), [lower, upper]);
        let is_narrowed = refutation(lower.midpoint(upper) + 1) <= halving;
        (effort, if is_narrowed { halving } else { 0 })
    };
    reading + SECONDS_PER_NODE * (shape.local_nodes(sweeps as u32) as f64 + nodes as f64)
}
