use super::*;
use crate::kernels::random::Stream;
use crate::kernels::simd::Level;
use crate::neural::{Learner, Training};
use ndarray::{Array2, array};
use proptest::collection::vec;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// Each task is its group's pattern, plus `common` times a pattern of all tasks, plus noise.
fn planted(
    groups: &[u32],
    units: usize,
    common: f64,
    noise: f64,
    stream: &mut Stream,
) -> Similarity {
    let mut random = |rows| Array2::from_shape_simple_fn((rows, units), || stream.unit() - 0.5);
    let patterns = random(groups.len());
    let own = Array2::from_shape_fn((groups.len(), units), |(task, unit)| {
        patterns[[groups[task] as usize, unit]]
    });
    Similarity::of_activity((own + random(1) * common + random(groups.len()) * noise).view())
        .unwrap()
}

fn tasks_of(inputs: &[u32], outputs: &[u32]) -> Vec<Task> {
    inputs
        .iter()
        .zip(outputs)
        .map(|(&input, &output)| Task { input, output })
        .collect()
}

#[test]
fn planted_groups_are_found_from_activity_and_from_correlations() {
    let groupings = [
        [0, 1, 2, 3, 4, 5, 6, 7],
        [0, 0, 0, 0, 0, 0, 0, 0],
        [0, 0, 1, 1, 2, 2, 3, 3],
        [0, 0, 0, 0, 0, 0, 0, 1],
        [0, 1, 2, 3, 4, 5, 6, 0],
        [0, 1, 0, 0, 2, 1, 0, 3],
    ];
    let stream = &mut Stream::keyed(&[1]);
    for (units, common, noise) in [(200, 0.0, 0.0), (40, 0.0, 0.1), (200, 1.2, 0.2)] {
        for (inputs, outputs) in groupings
            .iter()
            .flat_map(|a| groupings.iter().map(move |b| (a, b)))
        {
            let layers =
                [inputs, outputs].map(|groups| planted(groups, units, common, noise, stream));
            let given = layers
                .each_ref()
                .map(|layer| Similarity::of_correlations(layer.correlations().view()).unwrap());
            for layers in [layers, given] {
                assert_eq!(
                    Extraction::of(&layers, None).tasks,
                    tasks_of(inputs, outputs),
                    "{units} {common} {noise}"
                );
            }
        }
    }
}

#[test]
fn groups_are_found_under_a_dominant_common_pattern_and_under_heavy_noise() {
    let groups = [0, 0, 1, 1, 1, 2, 2, 3, 3, 4];
    let stream = &mut Stream::keyed(&[2]);
    for (common, noise) in [(10.0, 0.5), (0.0, 0.9)] {
        let layers = [(); 2].map(|()| planted(&groups, 500, common, noise, stream));
        assert_eq!(
            Extraction::of(&layers, None),
            Extraction::exact(&tasks_of(&groups, &groups))
        );
    }
}

#[test]
fn data_without_clear_groups_is_doubted() {
    let stream = &mut Stream::keyed(&[3]);
    let uniform = planted(&[0; 8], 200, 0.0, 0.6, stream);
    let bump = |(task, unit): (usize, usize)| {
        (-((unit as f64 - 4.0 * task as f64 - 20.0) / 12.0).powi(2)).exp()
    };
    let gradient = Similarity::of_activity(Array2::from_shape_fn((12, 90), bump).view()).unwrap();
    let two_units = Similarity::of_activity(array![[0.5, 0.501], [0.501, 0.5]].view()).unwrap();
    for layer in [uniform, gradient, two_units] {
        let doubts = Extraction::of(&[layer.clone(), layer], None).doubts;
        assert!(doubts.iter().all(Option::is_some), "{doubts:?}");
    }
}

#[test]
fn noisy_full_sharing_is_found_or_doubted() {
    let stream = &mut Stream::keyed(&[5]);
    let separate = Similarity::of_activity(Array2::eye(8).view()).unwrap();
    for noise in [0.1, 0.3, 0.5, 1.0, 1.5, 2.0, 3.0] {
        let layers = [planted(&[0; 8], 200, 0.0, noise, stream), separate.clone()];
        let found = Extraction::of(&layers, None);
        let is_shared = found.tasks.iter().all(|task| task.input == 0);
        assert!(is_shared || found.doubts[0].is_some(), "{noise}");
    }
}

#[test]
fn a_pair_that_noise_has_weakened_is_found_or_doubted() {
    let groups = [0, 0, 1, 2, 3, 4];
    let stream = &mut Stream::keyed(&[4]);
    for _ in 0..30 {
        let layer = planted(&groups, 300, 0.0, 1.1, stream);
        let found = Grouping::natural(&layer, ALIKE);
        assert!(found.components == groups || found.doubt.is_some());
    }
}

#[test]
fn trained_networks_are_recovered_with_no_some_and_full_sharing() {
    let networks = [
        Network::from_rows(4, [[0], [1], [2], [3]]).unwrap(),
        Network::from_rows(4, [[0, 1], [1, 3], [0, 2], [1, 3]]).unwrap(),
        Network::from_rows(3, [[0, 1, 2]; 3]).unwrap(),
        Network::from_rows(4, [[0, 1, 2, 3]]).unwrap(),
    ];
    for network in networks {
        let mut learner = Learner::train(
            &network,
            &Training::default(),
            Level::Avx512,
            &mut Stream::keyed(&[1]),
        );
        let tasks: Vec<Task> = network.tasks().collect();
        let layers = learner
            .representations(&tasks)
            .map(|layer| Similarity::of_activity(layer.view()).unwrap());
        assert_eq!(Extraction::of(&layers, None), Extraction::exact(&tasks));
    }
}

#[test]
fn a_threshold_takes_connected_groups_of_strictly_greater_correlations() {
    let chain = array![
        [1.0, 0.9, 0.1, 0.0],
        [0.9, 1.0, 0.81, 0.0],
        [0.1, 0.81, 1.0, 0.8],
        [0.0, 0.0, 0.8, 1.0]
    ];
    let layers = [chain.view(), Array2::eye(4).view()]
        .map(|matrix| Similarity::of_correlations(matrix).unwrap());
    assert_eq!(
        Extraction::of(&layers, Some(0.8)).tasks,
        tasks_of(&[0, 0, 0, 1], &[0, 1, 2, 3])
    );
}

#[test]
fn one_task_is_a_network() {
    let layer = Similarity::of_activity(array![[0.1, 0.7, 0.2]].view()).unwrap();
    for threshold in [None, Some(0.8)] {
        assert_eq!(
            Extraction::of(&[layer.clone(), layer.clone()], threshold),
            Extraction::exact(&tasks_of(&[0], &[0]))
        );
    }
}

#[test]
fn equal_tasks_stay_distinct_and_interfere() {
    let graph = Extraction::exact(&tasks_of(&[0, 0, 1], &[0, 0, 1])).interference_graph();
    assert_eq!(
        (
            graph.vertex_count(),
            graph.edge_count(),
            graph.has_edge(0, 1)
        ),
        (3, 1, true)
    );
}

#[test]
fn a_task_without_correlations_is_the_one_blamed() {
    let nan = f64::NAN;
    let matrix = array![[1.0, 0.2, nan], [0.2, 1.0, nan], [nan, nan, nan]];
    assert_eq!(
        Similarity::of_correlations(matrix.view()).unwrap_err().task,
        Some(2)
    );
}

proptest::proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_matrix_is_refused_or_gives_each_task_a_pathway(
        (tasks, units) in (0..8usize, 0..8usize),
        cells in vec(select(&[0.0, 1.0, -1.0, 0.3, 0.31, 0.9, 1e-320, 1e308, -1e308]), 64),
    ) {
        let activity = Array2::from_shape_fn((tasks, units), |(a, b)| cells[8 * a + b]);
        // Unlike true correlations, these need not be positive semi-definite.
        let mirrored = |(a, b): (usize, usize)| match a == b {
            true => 1.0,
            false => f64::clamp(cells[8 * a.min(b) + a.max(b)], -1.0, 1.0),
        };
        let similarities = Array2::from_shape_fn((tasks, tasks), mirrored);
        let layers = [Similarity::of_activity(activity.view()), Similarity::of_correlations(similarities.view())];
        for layer in layers.into_iter().flatten() {
            assert!(layer.correlations().iter().all(|r| r.abs() <= 1.0));
            for threshold in [None, Some(0.8)] {
                let found = Extraction::of(&[layer.clone(), layer.clone()], threshold);
                assert_eq!(found.interference_graph().vertex_count(), tasks);
            }
        }
    }
}
