//! Each pruning rule on its own, against brute force.

use super::bound::Bound;
use super::order;
use crate::Graph;
use crate::mask::Mask;
use crate::model::subgraph::Subgraph;
use crate::oracle::{independence_number, random_graph, seeded};
use crate::random::Stream;
use crate::support::bits::Bits;
use proptest::prelude::*;

fn graphs() -> impl Strategy<Value = Graph> {
    let shapes = prop_oneof![(1..=32usize, 0.05..0.9), (33..=100usize, 0.4..0.9)];
    (shapes, any::<u64>()).prop_map(|((count, density), seed)| random_graph(count, density, seed))
}

fn largest_among(graph: &Graph, vertices: impl IntoIterator<Item = usize>) -> usize {
    independence_number(&Subgraph::new(graph, vertices.into_iter().collect()).graph)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_subgraph_keeps_its_edges(graph in graphs(), seed in any::<u64>()) {
        let mut order = Vec::from_iter(0..graph.vertex_count());
        Stream::keyed(&[seed]).shuffle(&mut order);
        order.truncate(order.len() * 3 / 4);
        let part = Subgraph::new(&graph, order.clone()).graph;
        for (a, b) in (0..order.len()).flat_map(|a| (0..order.len()).map(move |b| (a, b))) {
            prop_assert_eq!(part.has_edge(a, b), graph.has_edge(order[a], order[b]));
        }
    }

    #[test]
    fn conflicts_leave_no_solution_without_a_branch(graph in graphs()) {
        let row = |vertex| graph.neighbours(vertex).iter_ones().collect();
        let mut bound = Bound::<2>::new((0..graph.vertex_count()).map(row).collect());
        let open = Mask::below(graph.vertex_count());
        for need in 1..=independence_number(&graph) {
            prop_assert!(largest_among(&graph, open - bound.branches(open, need)) < need);
        }
    }

    #[test]
    fn each_clique_of_a_cover_holds_one_vertex(graph in graphs(), limit in 0..12usize) {
        let (mut covered, mut left) = (Bits::all(&graph), Bits::all(&graph));
        let cliques = order::remove_cliques(&graph, &mut left, limit);
        covered.subtract(&left.0);
        prop_assert!(cliques == limit || left.len() == 0);
        prop_assert!(largest_among(&graph, covered.iter()) <= cliques);
    }

    #[test]
    fn splitting_loses_nothing(graph in graphs()) {
        let pieces = crate::model::subgraph::pieces(&graph, &Bits::all(&graph)).into_iter();
        let total: usize = pieces.map(|piece| largest_among(&graph, piece)).sum();
        prop_assert_eq!(total, independence_number(&graph));
    }
}
