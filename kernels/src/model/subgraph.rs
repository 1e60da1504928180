//! Connected pieces, and renumbered parts, of a graph.

use crate::Graph;
use crate::support::bits::Bits;
use std::array::from_fn;

/// Some vertices of a larger graph, and the edges between them.
#[derive(Clone)]
pub(crate) struct Subgraph {
    pub graph: Graph,
    /// What each vertex is called in the graph that is being solved.
    pub labels: Vec<usize>,
}

impl Subgraph {
    /// The part of `whole` on the distinct vertices of `order`, numbered in that order.
    #[inline(always)]
    pub fn new(whole: &Graph, order: Vec<usize>) -> Subgraph {
        Subgraph::unless(whole, order, || false).expect("nothing stops it")
    }

    /// Like [`Subgraph::new`], which takes a second on the largest graphs, but gives up at `stop`.
    ///
    /// Rows are gathered 64 at a time and transposed, which by symmetry gathers the columns.
    /// The cost does not depend on the number of edges.
    #[inline(always)]
    pub fn unless(whole: &Graph, order: Vec<usize>, stop: impl Fn() -> bool) -> Option<Subgraph> {
        let mut graph = Graph::new(order.len()).expect("a part is no larger than the whole");
        let mut places: Vec<(u32, u32)> = order.iter().map(|&old| old as u32).zip(0..).collect();
        places.sort_unstable();
        for (new_word, sources) in order.chunks(64).enumerate() {
            if stop() {
                return None;
            }
            for targets in places.chunk_by(|a, b| a.0 / 64 == b.0 / 64) {
                let old_word = targets[0].0 as usize / 64;
                let mut block =
                    from_fn(|row| sources.get(row).map_or(0, |&v| whole.words(v)[old_word]));
                if block == [0; 64] {
                    continue;
                }
                transpose(&mut block);
                for &(old, new) in targets {
                    // Pages of a large sparse graph that are never written take no memory.
                    if block[old as usize % 64] != 0 {
                        graph.words_mut(new as usize)[new_word] = block[old as usize % 64];
                    }
                }
            }
        }
        Some(Subgraph {
            graph,
            labels: order,
        })
    }
}

/// The connected pieces of `open`, each breadth first.
pub(crate) fn pieces(graph: &Graph, open: &Bits) -> Vec<Vec<usize>> {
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
        pieces.push(piece);
    }
    pieces
}

/// The connected pieces of `graph`, smallest first, each in the graph's own order.
pub(crate) fn sorted_pieces(graph: &Graph) -> Vec<Vec<usize>> {
    let mut pieces = pieces(graph, &Bits::all(graph));
    pieces.sort_by_key(Vec::len);
    pieces.iter_mut().for_each(|piece| piece.sort_unstable());
    pieces
}

/// Transposes a 64 × 64 bit matrix, by swapping ever smaller off-diagonal blocks.
#[inline(always)]
fn transpose(rows: &mut [u64; 64]) {
    swap_blocks::<32>(rows);
    swap_blocks::<16>(rows);
    swap_blocks::<8>(rows);
    swap_blocks::<4>(rows);
    swap_blocks::<2>(rows);
    swap_blocks::<1>(rows);
}

#[inline(always)]
fn swap_blocks<const SIZE: usize>(rows: &mut [u64; 64]) {
    let low_columns = u64::MAX / ((1 << SIZE) + 1);
    for pair in rows.chunks_exact_mut(2 * SIZE) {
        let (top, bottom) = pair.split_at_mut(SIZE);
        for (top, bottom) in top.iter_mut().zip(bottom) {
            let differing = (*top >> SIZE ^ *bottom) & low_columns;
            *top ^= differing << SIZE;
            *bottom ^= differing;
        }
    }
}
