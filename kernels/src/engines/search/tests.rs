//! Every search against brute force, in the smallest slices, as another process would rebuild it.

use super::{Query, Search, TreeWork};
use crate::driver::Tree;
use crate::scheduler::piece::Piece;
use crate::scheduler::run::Run;
use crate::{Members, Monitor, Settings, oracle, witness};
use proptest::prelude::*;
use serde::{Serialize, de::DeserializeOwned};
use std::borrow::Cow;
use std::sync::Arc;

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
fn assert_capacity(piece: Piece, capacity: usize, slice_nodes: u64) {
    let piece = Arc::new(piece);
    let searches = Search::OF_NETWORKS.into_iter().chain(Search::OF_GRAPHS);
    for search in searches.filter(|search| search.fits(&piece)) {
        for (simd, size) in
            oracle::levels().flat_map(|simd| [(simd, capacity), (simd, capacity + 1)])
        {
            let query = Query {
                size,
                ..Query::new(search, piece.clone(), size)
            };
            let found = sent(&query).with_tree(simd, &Monitor::default(), InSlices(slice_nodes));
            let found = found.unwrap().map(|found| piece.vertices(&found));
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

fn whole(graph: &crate::Graph) -> Piece<'static> {
    let (settings, monitor) = (Settings::default(), Monitor::default());
    let all = Vec::from_iter(0..graph.vertex_count());
    Piece::of_graph(graph, all, &Run::new(&settings, 1, &monitor)).unwrap()
}

struct Layout;

impl TreeWork for Layout {
    type Output = u128;

    fn run<T: Tree>(self, tree: &T, _: T::Node) -> u128 {
        tree.layout()
    }
}

#[test]
fn a_cancelled_preparation_is_not_kept() {
    let graph = oracle::random_graph(200, 0.05, 1);
    let query = || Query::new(Search::GraphRelaxation, Arc::new(whole(&graph)), 1);
    let (running, cancelled, simd) = (
        Monitor::default(),
        Monitor::default(),
        Settings::default().simd,
    );
    cancelled.cancel();
    let interrupted = query();
    assert_eq!(interrupted.with_tree(simd, &cancelled, Layout), None);
    let layouts = [interrupted, query()].map(|query| query.with_tree(simd, &running, Layout));
    assert!(layouts[0].is_some() && layouts[0] == layouts[1]);
}

proptest! {
    #![proptest_config(oracle::seeded(150))]

    #[test]
    fn every_search_of_a_network_matches_brute_force(network in oracle::small_networks(), slice_nodes in 1..40u64) {
        prop_assume!(network.task_count() > 0);
        let capacity = oracle::capacity(&network);
        assert_capacity(Piece::of_network(Cow::Owned(network), Default::default()), capacity, slice_nodes);
    }

    #[test]
    fn every_search_of_a_graph_matches_brute_force(
        (count, density) in prop_oneof![(1..=36usize, 0.05..0.9), (65..=100usize, 0.5..0.9)],
        seed: u64,
        slice_nodes in 1..40u64,
    ) {
        let graph = oracle::random_graph(count, density, seed);
        let capacity = oracle::independence_number(&graph);
        assert_capacity(whole(&graph), capacity, slice_nodes);
    }
}
