use crate::{brute_force, draw, profiled, uneven};
use stroop_core::kernels::random::Stream;
use stroop_core::kernels::simd::Level;
use stroop_core::kernels::{Monitor, Network};
use stroop_core::labels::LabelledNetwork;
use stroop_core::profile::{Options, effective_capacity};

fn without_diagram() -> Options {
    Options {
        states: 0,
        ..Options::default()
    }
}

#[test]
fn effective_capacity_agrees_with_the_decision_diagram_on_every_level() {
    let cells = [
        (1, 1),
        (4, 2),
        (8, 1),
        (9, 3),
        (14, 9),
        (22, 2),
        (30, 1),
        (18, 4),
        (70, 1),
    ];
    for ensemble in ["regular", "bernoulli", "hub", "power-law:2.2"] {
        for (index, (n, p)) in cells.into_iter().enumerate() {
            let labelled = draw(ensemble, n, p, index as u64);
            let counted = profiled(&labelled, &Options::default());
            assert!(counted.exact);
            let on =
                |level| effective_capacity(&labelled.network, level, &Monitor::default()).unwrap();
            let (found, truth) = (on(Level::Portable), counted.peak.value);
            assert!(Level::available().all(|level| on(level) == found));
            let case = format!("{ensemble} ({n}, {p}): {found:?}, not {truth}");
            let allowed = 4.0 * found.sem + 1e-12;
            assert!((found.value - truth).abs() <= allowed, "{case}");
            assert!(
                counted.effective_capacity[found.size] >= truth - allowed,
                "{case}"
            );
            assert!(
                found.sem <= 0.006 * truth && (found.exact || n > 9),
                "{case}"
            );
        }
    }
}

#[test]
fn listing_counts_what_the_diagram_counts() {
    let wide = [draw("bernoulli", 70, 55, 0), draw("regular", 66, 64, 0)];
    for network in (0..200).map(|seed| uneven(9, seed)).chain(wide) {
        let [counted, listed] =
            [Options::default(), without_diagram()].map(|it| profiled(&network, &it));
        assert!(listed.exact_up_to >= counted.upper.min(2));
        let sizes = listed.sets_by_size.len().min(counted.sets_by_size.len());
        assert_eq!(listed.sets_by_size[..sizes], counted.sets_by_size[..sizes]);
        assert_eq!(listed.capacity, counted.capacity);
    }
}

#[test]
fn estimates_lie_within_their_errors_of_the_exact_counts() {
    let mut scores = Vec::new();
    for (ensemble, n, p) in [
        ("regular", 33, 3),
        ("power-law:2.5", 50, 2),
        ("ring", 100, 4),
        ("hub", 70, 3),
        ("bernoulli", 300, 1),
    ] {
        let network = draw(ensemble, n, p, 0);
        let [counted, estimated] =
            [Options::default(), without_diagram()].map(|it| profiled(&network, &it));
        assert!(counted.exact && !estimated.exact && estimated.exact_up_to >= 2);
        assert!(
            4 * estimated.p_gamma.len() > 3 * counted.p_gamma.len(),
            "{ensemble}"
        );
        assert!((estimated.peak.value / counted.peak.value - 1.0).abs() < 0.01);
        for (size, (found, sem)) in estimated
            .p_gamma
            .iter()
            .zip(&estimated.p_gamma_sem)
            .enumerate()
        {
            let error = found - counted.p_gamma[size];
            assert!(
                error.abs() <= 5.0 * sem + 1e-12 * found,
                "{ensemble} at {size}"
            );
            scores.extend((*sem > 1e-9 * found).then_some((error / sem).powi(2)));
        }
    }
    let mean_square = scores.iter().sum::<f64>() / scores.len() as f64;
    // Stated errors are widened, so this is usually below 1.
    assert!((0.2..3.0).contains(&mean_square), "{mean_square}");
}

#[test]
fn the_peak_is_precise_where_hubs_carry_the_interference() {
    // One input feeds 1,500 outputs, and 6,000 others feed one output of their own.
    let row = |input: u32| {
        if input == 0 {
            0..1500
        } else {
            1499 + input..1500 + input
        }
    };
    let labelled: LabelledNetwork = Network::from_rows(7500, (0..=6000).map(row))
        .unwrap()
        .into();
    let effective = |size: u32| {
        let none = |drawn: u32| {
            (0..drawn)
                .map(|k| f64::from(6000 - k) / f64::from(7500 - k))
                .product::<f64>()
        };
        let one = f64::from(size) * none(size - 1) * 1500.0 / f64::from(7501 - size);
        f64::from(size) * (none(size) + one)
    };
    let truth = (1..40).map(effective).fold(0.0, f64::max);
    let alone = effective_capacity(&labelled.network, Level::Avx512, &Monitor::default());
    for peak in [
        alone.unwrap(),
        profiled(&labelled, &Options::default()).peak,
    ] {
        assert!(
            peak.sem < 0.005 * truth && (peak.value - truth).abs() < 4.0 * peak.sem,
            "{peak:?}"
        );
    }
}

#[test]
fn chances_below_the_range_of_a_double_keep_their_logarithm() {
    // Each of 2,100 inputs feeds five outputs of its own, and a set takes at most one task from each.
    // They are too many pieces to multiply, so the chances are estimated.
    let rows = (0..2100).map(|input| 5 * input..5 * input + 5);
    let network = Network::from_rows(10500, rows).unwrap().into();
    let profile = profiled(&network, &Options::default());
    let step = |k: u32| (f64::from(10500 - 5 * k) / f64::from(10500 - k)).log10();
    let truth: f64 = (0..2100).map(step).sum();
    assert!(truth < -400.0 && profile.p_gamma[2100] == 0.0);
    assert!((profile.log10_p_gamma[2100] - truth).abs() < 1e-9);
}

#[test]
fn expected_capacity_is_the_mean_over_all_subsets_of_a_tiny_network() {
    for labelled in (0..60)
        .map(|seed| uneven(6, seed))
        .filter(|it| it.network.task_count() <= 11)
    {
        let tasks = Vec::from_iter(labelled.network.tasks());
        let mut by_size = vec![(0, 0); tasks.len() + 1];
        for subset in 0..1u32 << tasks.len() {
            let places = (0..tasks.len()).filter(|place| subset >> place & 1 == 1);
            let chosen = Vec::from_iter(places.map(|place| tasks[place]));
            by_size[chosen.len()].0 += brute_force(&labelled.network, &chosen);
            by_size[chosen.len()].1 += 1;
        }
        let means = Vec::from_iter(
            by_size
                .iter()
                .map(|&(sum, count)| sum as f64 / f64::from(count)),
        );
        assert_eq!(
            profiled(&labelled, &Options::default()).expected_capacity,
            means
        );
    }
}

#[test]
fn estimated_expected_capacity_agrees_with_plain_sampling() {
    const SAMPLES: usize = 2000;
    for labelled in [draw("regular", 30, 6, 0), draw("power-law:1.6", 400, 2, 0)] {
        let profile = profiled(
            &labelled,
            &Options {
                within: vec![10],
                ..without_diagram()
            },
        );
        let (mut tasks, mut stream) = (
            Vec::from_iter(labelled.network.tasks()),
            Stream::keyed(&[5]),
        );
        let mut sum = 0;
        for _ in 0..SAMPLES {
            stream.shuffle(&mut tasks);
            sum += brute_force(&labelled.network, &tasks[..10]);
        }
        let (mean, within) = (sum as f64 / SAMPLES as f64, profile.within[0]);
        assert!(!profile.expected_capacity_exact && within.exact_count == within.samples);
        assert!(
            (profile.expected_capacity[10] - mean).abs() < 5.0 * profile.expected_capacity_sem[10]
        );
        assert!((within.lower_mean - mean).abs() < 4.0 * within.sem);
    }
}
