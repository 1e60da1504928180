//! The size of a search tree, from a sample of it.

use super::Tree;
use crate::Monitor;
use crate::random::Stream;

/// Estimates the nodes below `root` by stochastic enumeration: it descends level by level, keeping
/// a uniform sample of `width` nodes. The estimate is unbiased, and repeatable since it is made in
/// integers. It stops as soon as it passes `cap`, so a hopeless tree costs only a few levels.
pub fn estimate_nodes<T: Tree>(
    tree: &T,
    root: T::Node,
    width: usize,
    cap: u64,
    monitor: &Monitor,
) -> u64 {
    const ONE: u128 = 1 << 16;
    let mut stream = Stream::keyed(&[width as u64]);
    let mut level = vec![root];
    let (mut weight, mut total) = (ONE, 0);
    while !level.is_empty() && total / ONE <= u128::from(cap) && !monitor.is_cancelled() {
        let mut children = Vec::with_capacity(2 * level.len());
        for node in level {
            let slice = tree.explore(node, 1);
            total = u128::saturating_add(total, weight.saturating_mul(slice.nodes.into()));
            children.extend(slice.rest);
        }
        if children.len() > width {
            weight = weight.saturating_mul(children.len() as u128) / width as u128;
            while children.len() > width {
                children.swap_remove(stream.below(children.len()));
            }
        }
        level = children;
    }
    u64::try_from(total / ONE).unwrap_or(u64::MAX)
}
