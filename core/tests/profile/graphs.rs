//! Profiles of graphs, against those of networks and against exact counts.

use crate::{draw, profiled};
use stroop_core::ensemble::{Ensemble, sample_deep};
use stroop_core::kernels::simd::Level;
use stroop_core::kernels::{Monitor, interference_graph};
use stroop_core::profile::{Options, Tasks, effective_capacity_of_graph, profile};
use stroop_core::structure::Structure;

#[test]
fn a_networks_graph_has_the_networks_profile() {
    for (ensemble, n, p) in [
        ("regular", 5, 3),
        ("bernoulli", 16, 2),
        ("power-law:2.2", 14, 3),
    ] {
        let network = draw(ensemble, n, p, 0);
        let graph = Structure::Graph(interference_graph(&network.network).unwrap().into());
        let options = Options {
            within: vec![7],
            ..Options::default()
        };
        let (listed, expected) = (graph.task_graph().unwrap(), profiled(&network, &options));
        let found = profile(Tasks::Graph(&listed), &options, &Monitor::default()).unwrap();
        assert_eq!(found.sets_by_size, expected.sets_by_size);
        assert_eq!(
            (found.expected_capacity, found.within),
            (expected.expected_capacity, expected.within)
        );
    }
}

#[test]
fn estimates_for_a_graph_agree_with_its_counts() {
    let of_network = |ensemble, n, p| {
        Structure::Graph(
            interference_graph(&draw(ensemble, n, p, 0).network)
                .unwrap()
                .into(),
        )
    };
    let deep = Structure::Deep(sample_deep(Ensemble::Deep(3), 22, 2, 1, 0).unwrap().into());
    for structure in [
        of_network("regular", 21, 3),
        of_network("power-law:2.2", 45, 2),
        deep,
    ] {
        let (listed, never) = (structure.task_graph().unwrap(), &Monitor::default());
        let with = |states| {
            let options = Options {
                states,
                no_pairs: true,
                ..Options::default()
            };
            profile(Tasks::Graph(&listed), &options, never).unwrap()
        };
        let (counted, estimated) = (with(Options::default().states), with(0));
        assert!(counted.exact && estimated.p_gamma.len() > estimated.exact_up_to + 2);
        assert_eq!(estimated.capacity, counted.capacity);
        for (size, (found, sem)) in estimated
            .p_gamma
            .iter()
            .zip(&estimated.p_gamma_sem)
            .enumerate()
        {
            let truth = counted.p_gamma[size];
            assert!(
                (found - truth).abs() <= 4.0 * sem + 1e-9 * truth,
                "{size}: {found} ± {sem}, not {truth}"
            );
        }
        for simd in Level::available() {
            let peak = effective_capacity_of_graph(&listed.graph, simd, never).unwrap();
            assert!((peak.value - counted.peak.value).abs() <= 4.0 * peak.sem + 1e-9);
        }
    }
}
