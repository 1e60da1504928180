//! The general kernel: maximum independent set on any graph.
//!
//! `docs/algorithms/general.md` explains the search and why its pruning is sound.

mod bits;
mod bound;
mod descent;
mod order;
mod piece;
mod reduce;
mod subgraph;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

use crate::driver::Budget;
use crate::{Graph, Monitor, Settings, Solution, witness};
pub(crate) use bits::Bits;
pub(crate) use reduce::drop_dominated;
use subgraph::Subgraph;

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
    let mut budget = Budget::new(settings.budget);
    let upper = graph.vertex_count();
    solve_from(graph, Vec::new(), upper, &mut budget, settings, monitor)
}

/// Like [`solve_graph`], from an independent set `start` and a proved bound `upper`.
///
/// It spends `budget` rather than that of `settings`, and reports the nodes that it charged itself.
pub(crate) fn solve_from(
    graph: &Graph,
    start: Vec<usize>,
    upper: usize,
    budget: &mut Budget,
    settings: &Settings,
    monitor: &Monitor,
) -> Solution<usize> {
    let spent_before = budget.spent();
    let mut open = Bits::all(graph);
    let mut start = Bits::of(graph, start);
    settings.simd.vectorise(
        #[inline(always)]
        || drop_dominated(graph, &mut open, &mut start, monitor),
    );
    let mut witness = Vec::new();
    let mut proved = 0;
    let mut start_elsewhere = start.len();
    for members in reduce::pieces(graph, &open) {
        let known = members.iter().copied().filter(|&v| start.contains(v));
        start_elsewhere -= known.clone().count();
        if members.len() == 1 {
            witness.push(members[0]);
            proved += 1;
        } else if let Some(part) = renumbered(graph, &members, settings, monitor) {
            let known = (0..part.labels.len()).filter(|&v| start.contains(part.labels[v]));
            let room = upper - witness.len() - start_elsewhere;
            let (found, bound) = piece::solve(
                &part.graph,
                known.collect(),
                room,
                budget,
                settings,
                monitor,
            );
            witness.extend(found.into_iter().map(|vertex| part.labels[vertex]));
            proved += bound;
        } else {
            witness.extend(known);
            proved += members.len();
        }
    }
    witness.sort_unstable();
    witness::check_vertices(graph, &witness).expect("the search takes only independent vertices");
    Solution {
        witness,
        upper: proved.min(upper),
        nodes: budget.spent() - spent_before,
        cancelled: monitor.is_cancelled(),
    }
}

/// The part of `graph` on `members`, in order of degree, unless the solve is cancelled.
fn renumbered(
    graph: &Graph,
    members: &[usize],
    settings: &Settings,
    monitor: &Monitor,
) -> Option<Subgraph> {
    if monitor.is_cancelled() {
        return None;
    }
    let members = Bits::of(graph, members.iter().copied());
    settings.simd.vectorise(
        #[inline(always)]
        || {
            Subgraph::unless(graph, order::by_degree(graph, &members), || {
                monitor.is_cancelled()
            })
        },
    )
}
