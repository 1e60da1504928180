//! Orders a piece of a graph so that its diagram stays small.

use crate::Graph;
use crate::model::subgraph::Subgraph;
use crate::support::bits::ones;

/// An order of `piece` in which few later vertices border on the earlier ones.
pub(super) fn narrow(graph: &Graph, piece: &[usize]) -> Vec<usize> {
    if piece.len() < 8 {
        return piece.into();
    }
    let graph = Subgraph::new(graph, piece.into()).graph;
    let tries = ((1 << 20) / piece.len().pow(2))
        .clamp(1, 16)
        .min(piece.len());
    let starts = (0..tries).map(|nth| piece.len() - 1 - nth * piece.len() / tries);
    let best = starts
        .map(|start| greedy(&graph, start))
        .min_by(|a, b| a.0.total_cmp(&b.0));
    best.expect("one try at least")
        .1
        .into_iter()
        .map(|vertex| piece[vertex])
        .collect()
}

/// Always takes the vertex that widens the border least. Returns a measure of the widths too.
fn greedy(graph: &Graph, start: usize) -> (f64, Vec<usize>) {
    let count = graph.vertex_count();
    let near = |vertex: usize| ones(graph.words(vertex).iter().copied());
    let mut growth: Vec<usize> = (0..count).map(|vertex| near(vertex).count()).collect();
    let mut reached = vec![false; count];
    reached[start] = true;
    near(start).for_each(|other| growth[other] -= 1);
    let (mut order, mut border, mut cost) = (Vec::new(), vec![start], 0.0);
    while let Some(place) = (0..border.len()).min_by_key(|&place| growth[border[place]]) {
        let vertex = border.remove(place);
        order.push(vertex);
        for new in near(vertex) {
            if !std::mem::replace(&mut reached[new], true) {
                border.push(new);
                near(new).for_each(|other| growth[other] -= 1);
            }
        }
        cost += (border.len() as f64).powi(8);
    }
    (cost, order)
}
