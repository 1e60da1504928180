//! The capacity of a network or a graph: shrink it, split it, and bound each piece.

mod bounds;
mod cost;
mod forecast;
mod piece;
mod reduce;
mod remainder;
mod schedule;
mod search;
mod small;
mod split;
#[cfg(test)]
mod tests;

pub use cost::Shape;
pub use forecast::{Forecast, forecast, guess_seconds};
pub use piece::Members;
pub use search::{Query, TreeWork};
pub use split::connected_pieces;

use crate::driver::Budget;
use crate::shrink::Shrinker;
use crate::witness;
use crate::{Graph, Kernel, Monitor, Network, Settings, Solution, Task};
use bounds::{Bounds, Total};
use forecast::Prices;
use piece::{Piece, Subject};

/// Bounds the capacity of `network`, on the current rayon pool.
///
/// ```
/// use stroop_kernels::{Monitor, Network, Settings, solve};
///
/// // Colour and word each drive speech and pointing; a tone drives a foot pedal.
/// let network = Network::from_rows(3, [vec![0, 1], vec![0, 1], vec![2]]).unwrap();
/// let solution = solve(&network, &Settings::default(), &Monitor::default());
/// assert!(solution.is_exact());
/// assert_eq!(solution.lower(), 2);
/// ```
pub fn solve(network: &Network, settings: &Settings, monitor: &Monitor) -> Solution<Task> {
    let mut run = Run::new(settings, settings.kernel, monitor);
    let solution = solution(run.bound_network(network), &run);
    witness::check_tasks(network, &solution.witness)
        .expect("the searches take only independent tasks");
    solution
}

/// Bounds the size of the largest independent set of `graph`, on the current rayon pool.
///
/// ```
/// use stroop_kernels::{Monitor, Graph, Settings, solve_graph};
///
/// let mut pentagon = Graph::new(5)?;
/// (0..5).for_each(|vertex| pentagon.add_edge(vertex, (vertex + 1) % 5));
/// let solution = solve_graph(&pentagon, &Settings::default(), &Monitor::default());
/// assert_eq!((solution.lower(), solution.upper), (2, 2));
/// # Ok::<(), stroop_kernels::GraphTooLarge>(())
/// ```
pub fn solve_graph(graph: &Graph, settings: &Settings, monitor: &Monitor) -> Solution<usize> {
    let mut run = Run::new(settings, Kernel::Graph, monitor);
    let bounds = match Shrinker::shrink_graph(graph, monitor) {
        Some(shrunk) => remainder::lifted(run.bound_graph(&shrunk.graph), &shrunk.lift),
        None => run.bound_graph(graph),
    };
    let solution = solution(bounds, &run);
    witness::check_vertices(graph, &solution.witness)
        .expect("the searches take only independent vertices");
    solution
}

fn solution<Member: Ord>(mut bounds: Bounds<Vec<Member>>, run: &Run) -> Solution<Member> {
    bounds.witness.sort_unstable();
    assert!(
        bounds.witness.len() <= bounds.upper,
        "a proved bound is below a checked witness"
    );
    let nodes = run.budget.spent().div_ceil(run.unit);
    let budget_for = |wanted: u64| {
        let needed = nodes.saturating_add(wanted / run.unit);
        let needed = needed.max(run.settings.budget.saturating_mul(2)).max(1000);
        // An estimate deserves no more than one digit.
        let power = 10u64.pow(needed.ilog10());
        needed.div_ceil(power).saturating_mul(power)
    };
    Solution {
        witness: bounds.witness,
        upper: bounds.upper,
        upper_method: bounds.method,
        nodes,
        budget_needed: bounds.nodes_wanted.map(budget_for),
        cancelled: run.monitor.is_cancelled(),
    }
}

/// What the pieces of one solve share.
struct Run<'a> {
    settings: &'a Settings,
    monitor: &'a Monitor,
    budget: Budget,
    /// The budget nodes in each node that the caller counts.
    unit: u64,
    /// Present in a forecast.
    prices: Option<Prices>,
}

impl<'a> Run<'a> {
    fn new(settings: &'a Settings, kernel: Kernel, monitor: &'a Monitor) -> Run<'a> {
        let unit = match kernel {
            Kernel::Graph => cost::GENERAL_PRICE,
            Kernel::Auto | Kernel::Network => 1,
        };
        Run {
            settings,
            monitor,
            budget: Budget::new(settings.budget.saturating_mul(unit)),
            unit,
            prices: None,
        }
    }

    fn bound_network(&mut self, network: &Network) -> Bounds<Vec<Task>> {
        let (taken, remaining) = reduce::reduce(network);
        let mut total = Total::new(taken);
        for (network, names) in split::pieces(network, remaining) {
            let piece = Piece::new(Subject::Network(network));
            let bounds = schedule::bound(&piece, self);
            total.add(bounds, |witness| names.in_whole(piece.tasks(witness)));
        }
        total.bounds
    }
}
