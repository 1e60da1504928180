//! The general kernel: maximum independent set on any graph.
//!
//! `docs/algorithms/general.md` explains the search and why its pruning is sound.

mod bound;
mod descent;
mod order;
mod reduce;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

pub(crate) use order::{MAX_CAREFUL, Order, Orders};
pub(crate) use reduce::drop_dominated;
pub(crate) use tree::Question;
pub(crate) use walk::{WARM_UP_SWEEPS, walk};

use crate::bits::Bits;
use crate::simd::Level;
use crate::subgraph::Subgraph;
use crate::{Graph, Monitor};

/// The cliques in a greedy cover of `graph`, which bound its independent sets.
pub(crate) fn cover(graph: &Graph) -> usize {
    order::remove_cliques(graph, &mut Bits::all(graph), usize::MAX)
}

/// The part of `graph` on `members`, in order of degree, unless the solve is cancelled.
pub(crate) fn by_degree(
    graph: &Graph,
    members: &[usize],
    simd: Level,
    monitor: &Monitor,
) -> Option<Subgraph> {
    if monitor.is_cancelled() {
        return None;
    }
    let members = Bits::of(graph, members.iter().copied());
    simd.vectorise(
        #[inline(always)]
        || {
            Subgraph::unless(graph, order::by_degree(graph, &members), || {
                monitor.is_cancelled()
            })
        },
    )
}
