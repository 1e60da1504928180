//! The capacity of a network: shrink it, split it, and bracket each piece.

mod bracket;
mod forecast;
mod pieces;
mod prover;
mod reduce;

pub use forecast::{Forecast, forecast};

use crate::driver::Budget;
use crate::{Monitor, Network, Settings, Solution, Task, witness};
use bracket::Bracket;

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
    let (mut tasks, remaining) = reduce::reduce(network);
    let mut upper = tasks.len();
    let mut budget = Budget::new(settings.budget);
    for piece in pieces::pieces(network, remaining) {
        let mut bracket = Bracket::new(&piece.network, settings, monitor);
        bracket.narrow(&mut budget);
        upper += bracket.upper;
        tasks.extend(bracket.witness.into_iter().map(|task| piece.in_whole(task)));
    }
    tasks.sort_unstable();
    witness::check_tasks(network, &tasks).expect("the searches take only independent tasks");
    assert!(
        tasks.len() <= upper,
        "a proved bound is below a checked witness"
    );
    Solution {
        witness: tasks,
        upper,
        nodes: budget.spent(),
        cancelled: monitor.is_cancelled(),
    }
}
