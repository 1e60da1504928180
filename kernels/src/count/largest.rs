//! The largest independent set of a narrow graph: the longest path of its diagram.

use super::diagram::Diagram;
use super::{MAX_VERTICES, order};
use crate::Graph;
use crate::bits::Bits;
use crate::subgraph::{self, Subgraph};

/// A largest independent set, unless the graph has more than [`MAX_VERTICES`] or its diagram more
/// states than `states_left`, from which it takes those that it builds.
///
/// Loosely joined parts multiply the size of a search tree, but only add to that of a diagram.
///
/// ```
/// use stroop_kernels::{Network, count::largest_set, interference_graph};
///
/// let cycle = Network::from_rows(300, (0..300).map(|input| [input, (input + 1) % 300])).unwrap();
/// let largest = largest_set(&interference_graph(&cycle)?, &mut 100_000);
/// assert_eq!(largest.map(|tasks| tasks.len()), Some(200));
/// # Ok::<(), stroop_kernels::GraphTooLarge>(())
/// ```
pub fn largest_set(graph: &Graph, states_left: &mut usize) -> Option<Vec<usize>> {
    if graph.vertex_count() > MAX_VERTICES {
        return None;
    }
    let mut largest = Vec::new();
    for piece in subgraph::pieces(graph, &Bits::all(graph)) {
        let vertices = order::narrow(graph, &piece);
        let diagram = Diagram::build(&Subgraph::new(graph, vertices.clone()).graph, states_left)?;
        // The most vertices that a path from each state takes.
        let mut most = vec![0u16; diagram.len() + 1];
        for state in (0..diagram.len()).rev() {
            let [left, taken] = diagram.next(state);
            most[state] = most[left].max(1 + most[taken]);
        }
        let mut state = 0;
        for (level, &vertex) in vertices.iter().enumerate() {
            if diagram.level(level).contains(&state) {
                let next = diagram.next(state);
                let take = most[next[0]] < most[state];
                largest.extend(take.then_some(vertex));
                state = next[usize::from(take)];
            }
        }
    }
    largest.sort_unstable();
    Some(largest)
}
