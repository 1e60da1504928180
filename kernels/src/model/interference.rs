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
    let mut tasks_at = (network.sides().each_ref()).map(|side| vec![Vec::new(); side.len()]);
    for (Task { input, output }, task) in network.tasks().zip(0..) {
        tasks_at[0][input as usize].push(task);
        tasks_at[1][output as usize].push(task);
    }
    for (side, components) in network.sides().iter().enumerate() {
        let across = |&other: &u32| &tasks_at[1 - side][other as usize][..];
        let linked = components.rows().map(|row| row.iter().map(across));
        join_through_links(
            &mut graph,
            tasks_at[side].iter().map(|own| &own[..]).zip(linked),
        );
    }
    Ok(graph)
}

/// For each of some components, joins the tasks that use it to those that use the ones it is linked to.
pub(super) fn join_through_links<'a>(
    graph: &mut Graph,
    components: impl Iterator<Item = (&'a [u32], impl Iterator<Item = &'a [u32]>)>,
) {
    let mut reached = vec![0u64; graph.vertex_count().div_ceil(64)];
    for (own, linked) in components.filter(|(own, _)| !own.is_empty()) {
        reached.fill(0);
        for &task in linked.flatten() {
            reached[task as usize / 64] |= 1 << (task % 64);
        }
        for &task in own {
            let row = graph.words_mut(task as usize);
            // Pages of a large sparse graph that are never written take no memory.
            let words = row.iter_mut().zip(&reached).filter(|(_, new)| **new != 0);
            words.for_each(|(word, new)| *word |= new);
            row.view_bits_mut::<Lsb0>().set(task as usize, false);
        }
    }
}
