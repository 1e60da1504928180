//! What can be settled without search: dominated vertices.

use crate::bits::Bits;
use crate::{Graph, Monitor};

/// Vertices with more neighbours than this are costly to test, and seldom dominate another.
const MAX_DEGREE: usize = 128;

/// Removes from `open` every vertex `v` that has a neighbour `u` whose other neighbours are all
/// neighbours of `v`: an independent set can always trade `v` for `u`, as `witness` does here.
#[inline(always)]
pub(crate) fn drop_dominated(
    graph: &Graph,
    open: &mut Bits,
    witness: &mut Bits,
    monitor: &Monitor,
) {
    let mut pending = open.clone();
    let mut stack: Vec<usize> = open.iter().collect();
    let mut dominated = open.clone();
    while let Some(vertex) = stack.pop().filter(|_| !monitor.is_cancelled()) {
        pending.remove(vertex);
        let row = graph.words(vertex);
        if !open.contains(vertex) || open.count_in(row) > MAX_DEGREE {
            continue;
        }
        dominated.0.copy_from_slice(row);
        dominated.intersect(&open.0);
        for neighbour in open.iter_in(row) {
            let stays = dominated.contains(neighbour);
            dominated.intersect(graph.words(neighbour));
            if stays {
                dominated.insert(neighbour);
            } else if dominated.iter().next().is_none() {
                break;
            }
        }
        open.subtract(&dominated.0);
        for gone in dominated.iter() {
            if witness.contains(gone) {
                witness.remove(gone);
                witness.insert(vertex);
            }
            for neighbour in open.iter_in(graph.words(gone)) {
                if !pending.contains(neighbour) {
                    pending.insert(neighbour);
                    stack.push(neighbour);
                }
            }
        }
    }
}
