//! Vertex orders. Covers are built from the front of the order, and the search branches on the back.

use crate::Graph;
use crate::model::subgraph::Subgraph;
use crate::random::Stream;
use crate::simd::Level;
use crate::support::bits::Bits;
use std::sync::OnceLock;

/// Orders that take quadratic time are kept for graphs up to this size.
pub(crate) const MAX_CAREFUL: usize = 4096;

/// Either order can have a tree a hundred times smaller, and only a sample of each tells which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Order {
    Degree,
    Cliques,
}

/// One graph in each order that has been asked for.
#[derive(Default)]
pub(crate) struct Orders([OnceLock<Subgraph>; 2]);

impl Orders {
    pub fn get(&self, graph: &Graph, order: Order, simd: Level) -> &Subgraph {
        let all = || Bits::all(graph);
        self.0[order as usize].get_or_init(|| {
            simd.vectorise(
                #[inline(always)]
                || {
                    let vertices = match order {
                        Order::Degree => by_degree(graph, &all()),
                        Order::Cliques => by_cliques(graph, &all(), &mut Stream::keyed(&[0])),
                    };
                    Subgraph::new(graph, vertices)
                },
            )
        })
    }
}

/// Puts last the vertex with the most neighbours, then orders the rest likewise without it.
#[inline(always)]
pub(super) fn by_degree(graph: &Graph, open: &Bits) -> Vec<usize> {
    let mut order: Vec<usize> = open.iter().collect();
    // Ties go to the vertex that had more neighbours at the start.
    let mut keys = Vec::with_capacity(order.len());
    for &vertex in &order {
        keys.push(open.count_in(graph.words(vertex)) as u32 * 0x10001);
    }
    if order.len() > MAX_CAREFUL {
        let mut keyed: Vec<_> = keys.into_iter().zip(order).collect();
        keyed.sort_unstable();
        return keyed.into_iter().map(|(_, vertex)| vertex).collect();
    }
    for last in (1..order.len()).rev() {
        let most = keys.iter().copied().max();
        let place = keys.iter().rposition(|&key| Some(key) == most);
        let place = place.expect("the largest key is among the keys");
        keys.swap_remove(place);
        order.swap(place, last);
        let row = graph.words(order[last]);
        for (key, &vertex) in keys.iter_mut().zip(&order) {
            *key -= ((row[vertex / 64] >> (vertex % 64) & 1) as u32) << 16;
        }
    }
    order
}

/// Lists the cliques of a partition one after another, each as large as greedy growth can make it.
/// Among equals it takes the clique with the fewest edges to what is left, which strands the least.
#[inline(always)]
pub(super) fn by_cliques(graph: &Graph, open: &Bits, stream: &mut Stream) -> Vec<usize> {
    let mut left = open.clone();
    let mut order = Vec::new();
    let mut degrees = vec![0; graph.vertex_count()];
    let (mut clique, mut best) = (Vec::new(), Vec::new());
    let mut candidates = left.clone();
    let mut seeds: Vec<usize> = left.iter().collect();
    stream.shuffle(&mut seeds);
    while !seeds.is_empty() {
        for &vertex in &seeds {
            degrees[vertex] = left.count_in(graph.words(vertex));
        }
        seeds.sort_by_key(|&vertex| degrees[vertex]);
        let mut best_score = (0, 0);
        let mut work = 0;
        for &seed in &seeds {
            clique.clear();
            candidates.0.copy_from_slice(&left.0);
            let mut next = Some(seed);
            while let Some(vertex) = next {
                clique.push(vertex);
                candidates.intersect(graph.words(vertex));
                next = candidates.best_joined(graph, |other| degrees[other]);
                work += candidates.len();
            }
            let score = (
                clique.len(),
                !clique.iter().map(|&v| degrees[v]).sum::<usize>(),
            );
            if score > best_score {
                best_score = score;
                best.clone_from(&clique);
            }
            if work > 2000 {
                break;
            }
        }
        best.iter().for_each(|&vertex| left.remove(vertex));
        order.extend_from_slice(&best);
        seeds.retain(|&vertex| left.contains(vertex));
    }
    order
}

/// Removes up to `limit` cliques from `open`, each grown greedily in vertex order. Returns how many.
#[inline(always)]
pub(super) fn remove_cliques(graph: &Graph, open: &mut Bits, limit: usize) -> usize {
    let mut candidates = open.0.clone();
    for count in 0..limit {
        let Some(start) = open.0.iter().position(|&word| word != 0) else {
            return count;
        };
        candidates[start..].copy_from_slice(&open.0[start..]);
        for word in start..candidates.len() {
            while candidates[word] != 0 {
                let vertex = 64 * word + candidates[word].trailing_zeros() as usize;
                open.remove(vertex);
                let row = &graph.words(vertex)[word..];
                (candidates[word..].iter_mut().zip(row)).for_each(|(a, b)| *a &= b);
            }
        }
    }
    limit
}
