//! The ensembles with one network to a cell.

use crate::ensemble::{SizeError, square};
use crate::kernels::{Network, Solution, Task, UpperMethod, witness};

pub fn ring(n: usize, p: usize) -> Network {
    let (size, overlap) = (n as u32, p as u32);
    let row = |input: u32| {
        let end = input + overlap;
        (0..end.saturating_sub(size)).chain(input..end.min(size))
    };
    square(n, (0..size).map(row))
}

pub fn hub(n: usize, p: usize) -> Network {
    let (size, first_shared) = (n as u32, (n - p + 1) as u32);
    let row = |input: u32| {
        let own = if input < first_shared { input } else { 0 };
        std::iter::once(own).chain(first_shared..size)
    };
    square(n, (0..size).map(row))
}

/// The ring's capacity, ⌊2N/(P+1)⌋, by theorem rather than by search, with a checked witness.
///
/// The tasks (i, j) with s ≤ i ≤ j < s+P all interfere. These N staircases cover task (i, i+d)
/// P−d times, and their mirror images, with i ≤ s and j ≥ s, cover it d+1 times. So 2N cliques
/// cover every task P+1 times, and an independent set has at most one task in each.
///
/// ```
/// assert_eq!(stroop_core::ensemble::ring_solution(1000, 9).unwrap().lower(), 200);
/// ```
pub fn ring_solution(n: usize, p: usize) -> Result<Solution<Task>, SizeError> {
    let network = super::sample(super::Ensemble::Ring, n, p, 0, 0)?;
    let capacity = 2 * n / (p + 1);
    // Evenly spaced inputs, each feeding the output just before the next of them.
    let input = |place: usize| (place as u64 * n as u64 / capacity as u64) as u32;
    let task = |place| Task {
        input: input(place),
        output: input(place + 1) - 1,
    };
    let tasks: Vec<Task> = (0..capacity).map(task).collect();
    witness::check_tasks(&network, &tasks).expect("evenly spaced tasks are independent");
    Ok(Solution {
        witness: tasks,
        upper: capacity,
        upper_method: UpperMethod::Formula,
        nodes: 0,
        budget_needed: None,
        cancelled: false,
    })
}
