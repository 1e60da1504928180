//! Every search against brute force, in the smallest slices, as another process would rebuild it.

use super::piece::{Members, Piece, Subject};
use super::search::{Query, Search, TreeWork};
use crate::driver::Tree;
use crate::{Monitor, oracle, witness};
use proptest::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use std::borrow::Cow;

fn sent<T: Serialize + DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// Explores a tree in slices of this many nodes, and serialises all that passes between them.
struct InSlices(u64);

impl TreeWork for InSlices {
    type Output = Option<Members>;

    fn run<T: Tree<Found: Into<Members>>>(self, tree: &T, root: T::Node) -> Option<Members> {
        let mut waiting = vec![root];
        while let Some(node) = waiting.pop() {
            let slice = tree.explore(sent(&node), self.0);
            assert!(slice.nodes < u64::MAX, "the slice was abandoned");
            if let Some(found) = slice.found {
                return Some(sent(&found).into());
            }
            waiting.extend(slice.rest.into_iter().rev());
        }
        None
    }
}

/// Finding the capacity shows that no rule or pause lost a solution, and refuting more that none
/// is invented.
fn assert_capacity(piece: &Piece, capacity: usize, slice_nodes: u64) {
    let searches = Search::SAMPLED.into_iter().chain([Search::SmallTwoMask]);
    for search in searches.filter(|search| search.fits(piece)) {
        let slice_nodes = if search.finds_largest() {
            1 << 30
        } else {
            slice_nodes
        };
        for (simd, size) in
            oracle::levels().flat_map(|simd| [(simd, capacity), (simd, capacity + 1)])
        {
            let query = Query {
                search,
                size,
                upper: piece.len() + 1,
                limit: u64::MAX,
                piece: Cow::Borrowed(piece),
            };
            let found = sent(&query).with_tree(simd, &Monitor::default(), InSlices(slice_nodes));
            let found = found.map(|found| piece.vertices(&found));
            let expected = (size == capacity).then_some(capacity);
            assert_eq!(
                found.as_ref().map(Vec::len),
                expected,
                "{search:?} {simd:?}"
            );
            assert_eq!(
                witness::check_vertices(piece.graph(), &found.unwrap_or_default()),
                Ok(())
            );
        }
    }
}

proptest! {
    #![proptest_config(oracle::seeded(150))]

    #[test]
    fn every_search_of_a_network_matches_brute_force(network in oracle::small_networks(), slice_nodes in 1..40u64) {
        prop_assume!(network.task_count() > 0);
        let capacity = oracle::capacity(&network);
        assert_capacity(&Piece::new(Subject::Network(Cow::Owned(network))), capacity, slice_nodes);
    }

    #[test]
    fn every_search_of_a_graph_matches_brute_force(
        (count, density) in prop_oneof![(1..=36usize, 0.05..0.9), (65..=100usize, 0.5..0.9)],
        seed: u64,
        slice_nodes in 1..40u64,
    ) {
        let graph = oracle::random_graph(count, density, seed);
        let capacity = oracle::independence_number(&graph);
        assert_capacity(&Piece::new(Subject::Graph(graph)), capacity, slice_nodes);
    }
}
