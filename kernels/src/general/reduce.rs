//! What can be settled without search: dominated vertices and connected pieces.

use super::bits::Bits;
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

/// The connected pieces of `open`, smallest first, each in increasing order.
pub(super) fn pieces(graph: &Graph, open: &Bits) -> Vec<Vec<usize>> {
    let mut unseen = open.clone();
    let mut pieces = Vec::new();
    for first in open.iter() {
        if !unseen.contains(first) {
            continue;
        }
        unseen.remove(first);
        let mut piece = vec![first];
        let mut visited = 0;
        while let Some(&vertex) = piece.get(visited) {
            piece.extend(unseen.iter_in(graph.words(vertex)));
            unseen.subtract(graph.words(vertex));
            visited += 1;
        }
        piece.sort_unstable();
        pieces.push(piece);
    }
    pieces.sort_by_key(Vec::len);
    pieces
}
