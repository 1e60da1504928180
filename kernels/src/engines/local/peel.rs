//! Greedy peeling: each task is taken from the edge of what the one before it closed.
//!
//! Once one task has cut a banded network open, the task at the end of the band is always a best
//! choice. Annealing instead grows many patches that are out of step with each other.

use crate::{Monitor, Network, Task};

/// A peeling costs about as much as this many sweeps.
const SWEEPS_PER_PEELING: u32 = 4;
/// Shorter searches are meant to be quick, and do not peel.
const FEWEST_SWEEPS: u32 = 64;
/// The visits to tasks that each sweep allows for peeling again.
const VISITS_PER_SWEEP: usize = 250_000;

/// The larger of `best` and the peelings that start from each task of one input.
pub(super) fn improve(
    network: &Network,
    mut best: Vec<Task>,
    sweeps: u32,
    enough: usize,
    monitor: &Monitor,
) -> Vec<Task> {
    if sweeps < FEWEST_SWEEPS {
        return best;
    }
    let affordable = (sweeps as usize).saturating_mul(VISITS_PER_SWEEP) / network.task_count();
    let tries = affordable.clamp(1, (sweeps / SWEEPS_PER_PEELING) as usize);
    let input = network.tasks().next().map(|task| task.input);
    for first in network
        .tasks()
        .take_while(|task| Some(task.input) == input)
        .take(tries)
    {
        if best.len() >= enough {
            break;
        }
        let peeled = peel(network, first, monitor);
        // On a band the first task changes the result by one at most. On a random network peeling
        // falls further behind, and is not worth repeating.
        if peeled.len() + 1 < best.len() {
            break;
        }
        if peeled.len() > best.len() {
            best = peeled;
        }
    }
    best
}

fn peel(network: &Network, first: Task, monitor: &Monitor) -> Vec<Task> {
    let sides = network.sides();
    let row = |side: usize, component: u32| sides[side].neighbours(component as usize);
    // The open neighbours of each open component; 0 for a closed one.
    let mut degrees = sides
        .each_ref()
        .map(|side| side.rows().map(|row| row.len() as u32).collect::<Vec<_>>());
    let mut unvisited = 0..sides[0].len() as u32;
    let mut tasks = Vec::new();
    let mut closing = Vec::new();
    let mut ends = [first.input, first.output];
    while !monitor.is_cancelled() {
        tasks.push(Task {
            input: ends[0],
            output: ends[1],
        });
        closing.clear();
        for side in 0..2 {
            for &component in row(1 - side, ends[1 - side]) {
                if std::mem::take(&mut degrees[side][component as usize]) > 0 {
                    closing.push((side, component));
                }
            }
        }
        for &(side, component) in &closing {
            let across = &mut degrees[1 - side][..];
            for &neighbour in row(side, component) {
                across[neighbour as usize] = across[neighbour as usize].saturating_sub(1);
            }
        }
        let sparsest_neighbour = |side: usize, component: u32| {
            let across = &degrees[1 - side][..];
            // A closed component's degree wraps round to the largest.
            let rank = |&neighbour: &u32| {
                u64::from(across[neighbour as usize].wrapping_sub(1)) << 32 | u64::from(neighbour)
            };
            let least = row(side, component).iter().map(rank).min()?;
            let rank = (least >> 32) as u32;
            (rank < u32::MAX).then_some((rank, 1 - side, least as u32))
        };
        let frontier = closing
            .iter()
            .filter_map(|&(side, component)| sparsest_neighbour(side, component));
        let next = frontier.min().map(|(_, side, component)| (side, component));
        let elsewhere = || Some((0, unvisited.find(|&input| degrees[0][input as usize] > 0)?));
        let Some((side, component)) = next.or_else(elsewhere) else {
            break;
        };
        let (_, _, partner) =
            sparsest_neighbour(side, component).expect("an open component has an open neighbour");
        ends = [partner; 2];
        ends[side] = component;
    }
    tasks
}
