//! The size of a search tree, from a sample of it.

use super::Tree;
use crate::Monitor;
use crate::random::Stream;
use serde::{Deserialize, Serialize};

/// What a sample says of a tree.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Sample {
    /// The estimated nodes of the levels that it reached.
    pub nodes: u64,
    /// The nodes that take as long as it did.
    pub work: u64,
    /// Whether it reached the last level, or passed the size beyond which nobody asks.
    pub is_finished: bool,
}

/// Estimates the nodes below `root` by stochastic enumeration: it descends level by level, keeping
/// a uniform sample of `width` nodes. The estimate is unbiased, and repeatable since it is made in
/// integers. It stops once the estimate passes `cap`, or its own work reaches `limit`.
pub(crate) fn sample_tree<T: Tree>(
    tree: &T,
    root: T::Node,
    width: usize,
    [cap, limit]: [u64; 2],
    monitor: &Monitor,
) -> Sample {
    const ONE: u128 = 1 << 16;
    let mut stream = Stream::keyed(&[width as u64]);
    let mut level = vec![root];
    let (mut weight, mut total, mut work) = (ONE, 0, 0);
    let is_finished = |level: &[_], total| level.is_empty() || total / ONE > u128::from(cap);
    while !is_finished(&level, total) && work < limit && !monitor.is_cancelled() {
        let mut children = Vec::with_capacity(2 * level.len());
        for node in level {
            let slice = tree.explore(node, 1);
            total = u128::saturating_add(total, weight.saturating_mul(slice.nodes.into()));
            work += slice.nodes;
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
    Sample {
        nodes: u64::try_from(total / ONE).unwrap_or(u64::MAX),
        work,
        is_finished: is_finished(&level, total),
    }
}
