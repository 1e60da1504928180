//! When two tasks interfere, and the graph of all such pairs.

use crate::{Graph, GraphTooLarge, Network, Task};
use bitvec::prelude::*;

/// The paper's three ways in which two tasks interfere.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interference {
    /// They share an input.
    Divergent,
    /// They share an output.
    Convergent,
    /// The task given here links the input of one to the output of the other.
    Indirect(Task),
}

impl Interference {
    /// How two different tasks of a network interfere, if they do.
    pub fn between(network: &Network, a: Task, b: Task) -> Option<Interference> {
        if a.input == b.input {
            return Some(Interference::Divergent);
        }
        if a.output == b.output {
            return Some(Interference::Convergent);
        }
        [(a.input, b.output), (b.input, a.output)]
            .into_iter()
            .find(|&(input, output)| network.feeds(input, output))
            .map(|(input, output)| Interference::Indirect(Task { input, output }))
    }
}

/// The graph with a vertex per task, in the order of [`Network::tasks`], that joins those that interfere.
///
/// ```
/// use stroop_kernels::{Network, interference_graph};
///
/// // Figure 2 of the paper: six tasks with four neighbours each.
/// let graph = interference_graph(&Network::from_rows(3, [[0, 1], [1, 2], [2, 0]]).unwrap())?;
/// assert_eq!(graph.vertex_count(), 6);
/// assert!((0..6).all(|task| graph.neighbours(task).count_ones() == 4));
/// # Ok::<(), stroop_kernels::GraphTooLarge>(())
/// ```
pub fn interference_graph(network: &Network) -> Result<Graph, GraphTooLarge> {
    let mut graph = Graph::new(network.task_count())?;
    let ends: Vec<[u32; 2]> = network
        .tasks()
        .map(|task| [task.input, task.output])
        .collect();
    let tasks_at = [0, 1].map(|side| {
        let mut tasks_at = vec![Vec::new(); network.sides()[side].len()];
        for (task, end) in ends.iter().enumerate() {
            tasks_at[end[side] as usize].push(task);
        }
        tasks_at
    });
    // All the tasks at one component interfere with every task at one of its neighbours.
    let mut reached = vec![0u64; ends.len().div_ceil(64)];
    for side in 0..2 {
        for (own, neighbours) in tasks_at[side].iter().zip(network.sides()[side].rows()) {
            if own.is_empty() {
                continue;
            }
            reached.fill(0);
            for &neighbour in neighbours {
                for &task in &tasks_at[1 - side][neighbour as usize] {
                    reached[task / 64] |= 1 << (task % 64);
                }
            }
            for &task in own {
                let row = graph.words_mut(task);
                row.iter_mut()
                    .zip(&reached)
                    .for_each(|(word, new)| *word |= new);
                row.view_bits_mut::<Lsb0>().set(task, false);
            }
        }
    }
    Ok(graph)
}
