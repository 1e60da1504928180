//! Bounds that count what each chosen task uses up.

use crate::{Network, Side};

/// The least of the bounds by edges and by zeros, from either side.
pub(super) fn bound(network: &Network) -> usize {
    let sides = network.sides();
    let from = |side: usize| {
        let (own, across) = (&sides[side], &sides[1 - side]);
        by_edges(own, across, network.task_count()).min(by_zeros(own, across))
    };
    from(0).min(from(1))
}

/// A task touches d(input) + d(output) − 1 tasks, and no task is touched by two independent ones.
/// Each component of `own` serves once, at best with its sparsest neighbour.
fn by_edges(own: &Side, across: &Side, task_count: usize) -> usize {
    let common = common_degree(across);
    let degree = |&neighbour: &u32| across.neighbours(neighbour as usize).len();
    let mut costs = Vec::with_capacity(own.len());
    for row in own.rows().filter(|row| !row.is_empty()) {
        let sparsest = common.or_else(|| row.iter().map(degree).min());
        costs.extend(sparsest.map(|sparsest| (row.len() + sparsest - 1) as u64));
    }
    most_within(&mut costs, task_count as u64)
}

/// Each of k chosen components misses the partners of the other k − 1.
fn by_zeros(own: &Side, across: &Side) -> usize {
    let fits = |&(others, &degree): &(usize, &usize)| degree + others <= across.len();
    sorted_degrees(own)
        .iter()
        .enumerate()
        .take_while(fits)
        .count()
}

/// The degrees of the components that have tasks, in increasing order.
pub(super) fn sorted_degrees(side: &Side) -> Vec<usize> {
    let mut degrees = Vec::with_capacity(side.len());
    degrees.extend(side.rows().map(<[u32]>::len).filter(|&degree| degree > 0));
    degrees.sort_unstable();
    degrees
}

/// The degree of every component of `side`, if they agree.
pub(super) fn common_degree(side: &Side) -> Option<usize> {
    let degree = side.rows().next()?.len();
    side.rows().all(|row| row.len() == degree).then_some(degree)
}

/// How many of `costs` fit within `total`.
fn most_within(costs: &mut [u64], total: u64) -> usize {
    costs.sort_unstable();
    let spend = |left: &mut u64, &cost: &u64| left.checked_sub(cost).map(|rest| *left = rest);
    costs.iter().scan(total, spend).count()
}

/// The bound from a cover by cliques, which hold one independent task each at most.
///
/// The cliques' weights sum to `total`, and `cover` gives each task the weight of those that hold it,
/// in the order of [`Network::tasks`].
pub(super) fn by_cliques(
    network: &Network,
    cover: impl IntoIterator<Item = u64>,
    total: u64,
) -> usize {
    let mut least = network
        .sides()
        .each_ref()
        .map(|side| vec![u64::MAX; side.len()]);
    for (task, cover) in network.tasks().zip(cover) {
        for (least, end) in least.iter_mut().zip([task.input, task.output]) {
            least[end as usize] = cover.min(least[end as usize]);
        }
    }
    let [inputs, outputs] = least.map(|mut costs| most_within(&mut costs, total));
    inputs.min(outputs)
}
