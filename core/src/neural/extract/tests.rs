use super::*;
use crate::kernels::random::Stream;
use crate::kernels::simd::Level;
use crate::neural::{Learner, NeuralError, Training};
use ndarray::{Array2, Array3, Axis, array};
use proptest::collection::vec;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};

/// Each task is its group's normal pattern, plus `common` times a pattern of all tasks, plus noise.
#[derive(Clone, Copy, Debug)]
struct Planted {
    runs: usize,
    units: usize,
    common: f64,
    noise: f64,
    /// The noisiest task may have this many times the noise of the quietest.
    unequal: f64,
}

const PLAIN: Planted = Planted {
    runs: 1,
    units: 200,
    common: 0.0,
    noise: 0.0,
    unequal: 1.0,
};

fn normal(stream: &mut Stream) -> f64 {
    (-2.0 * (1.0 - stream.unit()).ln()).sqrt() * (std::f64::consts::TAU * stream.unit()).cos()
}

impl Planted {
    fn draw(&self, groups: &[u32], stream: &mut Stream) -> Similarity {
        let (tasks, units) = (groups.len(), self.units);
        let patterns = Array2::from_shape_simple_fn((tasks + 1, units), || normal(stream));
        let noise = |_| self.noise * self.unequal.powf(stream.unit() - 0.5);
        let noises: Vec<f64> = (0..tasks).map(noise).collect();
        let activity = Array3::from_shape_fn((self.runs, tasks, units), |(_, task, unit)| {
            let signal =
                patterns[[groups[task] as usize, unit]] + self.common * patterns[[tasks, unit]];
            signal + noises[task] * normal(stream)
        });
        Similarity::of_activity(activity.view(), &Monitor::default()).unwrap()
    }
}

fn planted(
    groups: &[u32],
    units: usize,
    common: f64,
    noise: f64,
    stream: &mut Stream,
) -> Similarity {
    Planted {
        units,
        common,
        noise,
        ..PLAIN
    }
    .draw(groups, stream)
}

fn one_run(activity: &Array2<f64>) -> Result<Similarity, similarity::BadMatrix> {
    Similarity::of_activity(activity.view().insert_axis(Axis(0)), &Monitor::default())
}

fn given(matrix: &Array2<f64>) -> Result<Similarity, similarity::BadMatrix> {
    Similarity::of_correlations(matrix.view(), None)
}

fn extraction(layers: &[Similarity; 2], threshold: Option<f64>) -> Extraction {
    Extraction::of(layers, threshold, &Monitor::default())
}

fn likeliest(layer: &Similarity) -> Grouping {
    Grouping::likeliest(layer, ALIKE, &Monitor::default())
}

fn groups_of(sizes: &[usize]) -> Vec<u32> {
    (0..)
        .zip(sizes)
        .flat_map(|(group, &size)| vec![group; size])
        .collect()
}

#[test]
fn six_pairs_are_found_under_noise_of_twice_their_size() {
    let groups = groups_of(&[2; 6]);
    let is_recovered = |&seed: &u64| {
        let found = likeliest(&planted(
            &groups,
            5000,
            0.0,
            2.0,
            &mut Stream::keyed(&[6, seed]),
        ));
        found.components == groups && found.doubt.is_none()
    };
    assert!((0..100).filter(is_recovered).count() >= 95);
}

/// The recordings, and how many were right, right and clear, and clear yet wrong.
fn grid(runs: usize, unit_counts: &[usize], seeds: u64) -> [usize; 4] {
    let shapes: [&[usize]; 11] = [
        &[12],
        &[1; 12],
        &[2; 6],
        &[4; 3],
        &[6, 6],
        &[5, 3, 2, 1, 1],
        &[2, 1, 1, 1, 1, 1, 1],
        &[7, 1],
        &[4],
        &[1; 4],
        &[2, 1],
    ];
    let (mut counts, stream) = ([0; 4], &mut Stream::keyed(&[7, runs as u64, seeds]));
    for groups in shapes.map(groups_of) {
        for (&units, noise) in (unit_counts.iter())
            .flat_map(|units| [0.1, 0.5, 1.0, 2.0, 4.0].map(|noise| (units, noise)))
        {
            for (common, unequal) in [0.0, 1.0, 3.0]
                .into_iter()
                .flat_map(|common| [(common, 1.0), (common, 4.0)])
            {
                for _ in 0..seeds {
                    let found = likeliest(
                        &Planted {
                            runs,
                            units,
                            common,
                            noise,
                            unequal,
                        }
                        .draw(&groups, stream),
                    );
                    let (right, clear) = (found.components == groups, found.doubt.is_none());
                    let marks = [true, right, right && clear, clear && !right];
                    (counts.iter_mut().zip(marks))
                        .for_each(|(count, mark)| *count += usize::from(mark));
                }
            }
        }
    }
    counts
}

#[test]
fn a_clear_grouping_is_seldom_wrong() {
    for runs in [1, 3] {
        let [all, _, clear, wrong] = grid(runs, &[30, 400], 1);
        assert!(
            100 * wrong < all && 4 * clear > all,
            "{runs}: {clear} and {wrong} of {all}"
        );
    }
}

#[test]
#[ignore = "a measurement: prints the grid of docs/benchmarks/training.md"]
fn wide_grid() {
    for runs in [1, 4] {
        let [all, right, clear, wrong] = grid(runs, &[10, 30, 100, 500, 3000], 3);
        println!("| {runs} | {all} | {right} | {clear} | {wrong} |");
        assert!(100 * wrong < all);
    }
}

#[test]
fn runs_tell_separate_patterns_from_noise_and_from_one_pattern() {
    let stream = &mut Stream::keyed(&[8]);
    let (all, none) = (groups_of(&[8]), groups_of(&[1; 8]));
    for (groups, common, doubt) in [
        (&all, 0.0, "equally alike"),
        (&none, 1.0, "equally alike"),
        (&none, 0.0, "pure noise"),
    ] {
        let recording = Planted {
            units: 1000,
            common,
            noise: 1.0,
            ..PLAIN
        };
        let once = likeliest(&recording.draw(groups, stream));
        assert!(once.doubt.unwrap().to_string().contains(doubt));
        let found = likeliest(
            &Planted {
                runs: 4,
                ..recording
            }
            .draw(groups, stream),
        );
        assert_eq!((&found.components, found.doubt), (groups, None));
    }
}

#[test]
fn noise_that_tasks_share_within_a_run_is_no_signal() {
    let stream = &mut Stream::keyed(&[9]);
    let mut noise = |tasks| Array3::from_shape_simple_fn((4, tasks, 500), || normal(stream));
    let by_pair = noise(4).select(Axis(1), &[0, 0, 1, 1, 2, 2, 3, 3]);
    let activity = noise(8) + noise(1) + by_pair;
    let layer = Similarity::of_activity(activity.view(), &Monitor::default()).unwrap();
    assert_eq!(likeliest(&layer).doubt, Some(Doubt::NoSignal));
}

#[test]
fn three_tasks_with_unequal_noise_on_one_pattern_stay_together() {
    let matrix = array![
        [1.0, 0.872, 0.892],
        [0.872, 1.0, 0.974],
        [0.892, 0.974, 1.0]
    ];
    let found = likeliest(&Similarity::of_correlations(matrix.view(), Some(200)).unwrap());
    assert_eq!((found.components, found.doubt), (vec![0; 3], None));
}

#[test]
fn tasks_of_several_blocks_of_parameters_are_grouped() {
    let groups = groups_of(&[30, 20, 10, 5, 5, 2, 2, 2, 2, 2]);
    let recording = Planted {
        units: 600,
        common: 1.0,
        noise: 1.0,
        unequal: 3.0,
        ..PLAIN
    };
    let found = likeliest(&recording.draw(&groups, &mut Stream::keyed(&[10])));
    assert_eq!((found.components, found.doubt), (groups, None));
}

#[test]
fn a_callers_mistakes_and_cancellation_are_errors() {
    let (options, monitor) = (Options::default(), Monitor::default());
    let run = |layer: Layer| {
        extract(
            &[layer.clone(), layer],
            &options,
            &Default::default(),
            &monitor,
        )
    };
    let shaped = |shape: &[usize]| Layer {
        values: ndarray::ArrayD::zeros(shape),
        ..Layer::default()
    };
    for shape in [&[][..], &[3], &[0, 0], &[2, 0], &[0, 2, 2], &[2, 2, 2, 2]] {
        assert!(
            matches!(run(shaped(shape)), Err(NeuralError::Invalid(_))),
            "{shape:?}"
        );
    }
    let sound = Layer {
        values: Array2::eye(3).into_dyn(),
        ..Layer::default()
    };
    let misnamed = Layer {
        rows: vec!["one".to_owned()].into(),
        ..sound.clone()
    };
    assert!(matches!(run(misnamed), Err(NeuralError::Invalid(_))));
    let found = run(sound.clone()).unwrap();
    assert_eq!((found.capacity, found.clear), (Some(3), true));
    monitor.cancel();
    assert_eq!(run(sound), Err(NeuralError::Cancelled));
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
    let mut missed = 0;
    for (units, common, noise) in [(200, 0.0, 0.0), (40, 0.0, 0.1), (200, 1.2, 0.2)] {
        for (inputs, outputs) in groupings
            .iter()
            .flat_map(|a| groupings.iter().map(move |b| (a, b)))
        {
            let layers =
                [inputs, outputs].map(|groups| planted(groups, units, common, noise, stream));
            let correlations = layers
                .each_ref()
                .map(|layer| given(layer.correlations()).unwrap());
            for layers in [layers, correlations] {
                let found = extraction(&layers, None);
                if found.tasks != tasks_of(inputs, outputs) {
                    assert_ne!(found.doubts, [None, None], "{units} {common} {noise}");
                    missed += 1;
                }
            }
        }
    }
    assert!(missed <= 10, "{missed} of 216");
}

#[test]
fn groups_are_found_under_a_dominant_common_pattern_and_under_heavy_noise() {
    let groups = [0, 0, 1, 1, 1, 2, 2, 3, 3, 4];
    let stream = &mut Stream::keyed(&[2]);
    for (common, noise) in [(10.0, 0.5), (0.0, 0.9)] {
        let layers = [(); 2].map(|()| planted(&groups, 500, common, noise, stream));
        assert_eq!(
            extraction(&layers, None),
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
    let gradient = one_run(&Array2::from_shape_fn((12, 90), bump)).unwrap();
    let two_units = one_run(&array![[0.5, 0.501], [0.501, 0.5]]).unwrap();
    for layer in [uniform, gradient, two_units] {
        let doubts = extraction(&[layer.clone(), layer], None).doubts;
        assert!(doubts.iter().all(Option::is_some), "{doubts:?}");
    }
}

#[test]
fn noisy_full_sharing_is_found_or_doubted() {
    let stream = &mut Stream::keyed(&[5]);
    let separate = one_run(&Array2::eye(8)).unwrap();
    for noise in [0.1, 0.3, 0.5, 1.0, 1.5, 2.0, 3.0] {
        let layers = [planted(&[0; 8], 200, 0.0, noise, stream), separate.clone()];
        let found = extraction(&layers, None);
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
        let found = likeliest(&layer);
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
            &Monitor::default(),
            |_| (),
        );
        let tasks: Vec<Task> = network.tasks().collect();
        let layers = learner
            .representations(&tasks)
            .map(|layer| one_run(&layer).unwrap());
        assert_eq!(extraction(&layers, None), Extraction::exact(&tasks));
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
    let layers = [chain, Array2::eye(4)].map(|matrix| given(&matrix).unwrap());
    assert_eq!(
        extraction(&layers, Some(0.8)).tasks,
        tasks_of(&[0, 0, 0, 1], &[0, 1, 2, 3])
    );
}

#[test]
fn one_task_is_a_network() {
    let layer = one_run(&array![[0.1, 0.7, 0.2]]).unwrap();
    for threshold in [None, Some(0.8)] {
        assert_eq!(
            extraction(&[layer.clone(), layer.clone()], threshold),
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
    assert_eq!(given(&matrix).unwrap_err().task, Some(2));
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
        let layers = [one_run(&activity), given(&similarities)];
        for layer in layers.into_iter().flatten() {
            assert!(layer.correlations().iter().all(|r| r.abs() <= 1.0));
            for threshold in [None, Some(0.8)] {
                let found = extraction(&[layer.clone(), layer.clone()], threshold);
                assert_eq!(found.interference_graph().vertex_count(), tasks);
            }
        }
    }
}
