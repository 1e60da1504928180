//! Depth-first search on fixed-width masks.

use super::bound::Bound;
use super::tree::{Fork, Node, Question, State};
use crate::driver::Slice;
use crate::mask::Mask;
use crate::support::bits::Bits;
use std::array::from_fn;
use std::sync::Arc;

/// A node with this many branches repays renumbering its vertices to fit masks of half the width.
const WORTH_NARROWING: usize = 10;

/// A node on the path from the start.
#[derive(Clone, Copy)]
struct Frame<const W: usize> {
    open: Mask<W>,
    /// The branches not yet taken.
    branches: Mask<W>,
    /// The branch being explored.
    taken: usize,
}

/// Explores below `start`, whose graph fits `W` words, for about `limit` nodes.
pub(super) fn explore<const W: usize>(
    search: &Question,
    start: State,
    limit: u64,
) -> Slice<Node, Vec<usize>> {
    let padded = |words: &[u64]| Mask::<W>(from_fn(|word| words.get(word).copied().unwrap_or(0)));
    let graph = search.graph(&start.part);
    let mut bound = Bound::new(
        (0..graph.vertex_count())
            .map(|v| padded(graph.words(v)))
            .collect(),
    );
    let bits = |mask: Mask<W>| Bits(mask.0[..start.open.0.len()].to_vec());
    let state_below = |path: &[Frame<W>], open: Mask<W>| {
        let taken = path.iter().map(|frame| start.part.label(frame.taken));
        State {
            part: start.part.clone(),
            chosen: start.chosen.iter().copied().chain(taken).collect(),
            open: bits(open),
            need: start.need - path.len(),
        }
    };
    let mut path: Vec<Frame<W>> = Vec::with_capacity(start.need);
    let mut open = padded(&start.open.0);
    let mut slice = Slice {
        nodes: 0,
        found: None,
        rest: Vec::new(),
    };
    search.simd.vectorise(
        #[inline(always)]
        || loop {
            slice.nodes += 1;
            if path.len() == start.need {
                slice.found = Some(state_below(&path, open).chosen);
                return;
            }
            let branches = bound.branches(open, start.need - path.len());
            if W > 1 && branches.len() >= WORTH_NARROWING && open.len() <= 32 * W {
                let narrowed = search.narrow(state_below(&path, open));
                let below = search.visit(narrowed, limit.saturating_sub(slice.nodes));
                slice = Slice {
                    nodes: slice.nodes + below.nodes,
                    ..below
                };
                if slice.found.is_some() || !slice.rest.is_empty() {
                    return;
                }
            } else {
                path.push(Frame {
                    open,
                    branches,
                    taken: 0,
                });
            }
            if slice.nodes >= limit {
                return;
            }
            loop {
                let Some(frame) = path.last_mut() else { return };
                if let Some(vertex) = frame.branches.first() {
                    open = frame.open - frame.branches - bound.rows[vertex];
                    frame.branches -= Mask::single(vertex);
                    frame.taken = vertex;
                    break;
                }
                path.pop();
            }
        },
    );
    while let Some(frame) = path.pop().filter(|_| slice.found.is_none()) {
        if !frame.branches.is_empty() {
            let fork = Fork {
                state: state_below(&path, frame.open),
                branches: bits(frame.branches),
            };
            slice.rest.extend(Arc::new(fork).children());
        }
    }
    slice
}
