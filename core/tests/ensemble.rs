//! The ensembles against their definitions, complete enumerations and independent long runs.

use statrs::distribution::{ChiSquared, ContinuousCDF};
use std::collections::BTreeMap;
use stroop_core::ensemble::{
    Ensemble, SAMPLER_VERSION, SizeError, check_size, predicted, ring_solution,
};
use stroop_core::kernels::{Monitor, Network, Settings, solve};

fn sample(ensemble: Ensemble, n: usize, p: usize, seed: u64, index: u64) -> Network {
    stroop_core::ensemble::sample(ensemble, n, p, seed, index).unwrap()
}

fn power_law(exponent: f64) -> Ensemble {
    format!("power-law:{exponent}").parse().unwrap()
}

/// The rows of a reference table.
fn reference<Row: serde::de::DeserializeOwned>(name: &str) -> Vec<Row> {
    let path = format!("{}/tests/reference/{name}", env!("CARGO_MANIFEST_DIR"));
    let table = csv::Reader::from_path(path).unwrap();
    table.into_deserialize().map(Result::unwrap).collect()
}

fn capacity(ensemble: Ensemble, n: usize, p: usize, index: u64) -> usize {
    let network = sample(ensemble, n, p, 1, index);
    let solution = solve(&network, &Settings::default(), &Monitor::default());
    assert!(solution.is_exact(), "{ensemble} ({n}, {p})");
    solution.lower()
}

/// Every small cell, and those around each change of representation.
fn cells() -> impl Iterator<Item = (usize, usize)> {
    let sizes = (1..=12).chain([63, 64, 65, 128, 129, 200]);
    sizes.flat_map(|n| (1..=n).map(move |p| (n, p)))
}

fn has_degree(network: &Network, side: usize, n: usize, p: usize) -> bool {
    let side = &network.sides()[side];
    side.len() == n && side.rows().all(|row| row.len() == p)
}

#[track_caller]
fn assert_fits(observed_and_expected: &[(f64, f64)], what: &str) {
    let deviation = |(observed, expected): &(f64, f64)| (observed - expected).powi(2) / expected;
    let statistic = observed_and_expected.iter().map(deviation).sum();
    let freedom = (observed_and_expected.len() - 1).max(1) as f64;
    let chance = ChiSquared::new(freedom).unwrap().sf(statistic);
    assert!(chance > 1e-4, "{what}: {observed_and_expected:?}");
}

#[test]
fn networks_have_the_degrees_of_their_definitions() {
    for (n, p) in cells() {
        let [regular, ring, hub, out_regular, bernoulli] =
            Ensemble::ALL.map(|ensemble| sample(ensemble, n, p, 3, 0));
        for network in [&regular, &ring, &hub, &out_regular] {
            assert!(has_degree(network, 0, n, p), "({n}, {p})");
        }
        assert!(has_degree(&regular, 1, n, p) && has_degree(&ring, 1, n, p));
        assert!((0..n as u32).all(|input| out_regular.feeds(input, input)));
        assert!(p < n || has_degree(&bernoulli, 0, n, n));
    }
}

#[test]
fn ring_and_hub_match_the_authors_code() {
    for (n, p, ring, hub) in reference::<(usize, usize, usize, usize)>("figure3_authors.csv") {
        assert_eq!(capacity(Ensemble::Ring, n, p, 0), ring, "({n}, {p})");
        assert_eq!(capacity(Ensemble::Hub, n, p, 0), hub, "({n}, {p})");
        assert_eq!(ring_solution(n, p).unwrap().upper, ring);
    }
}

#[test]
fn the_rings_theorem_has_a_witness_everywhere() {
    for (n, p) in cells().chain([(10_000, 3), (10_000, 100), (999_983, 2)]) {
        let solution = ring_solution(n, p).unwrap();
        assert!(solution.is_exact() && solution.witness.is_sorted());
    }
}

#[test]
fn capacities_are_distributed_as_in_a_complete_enumeration() {
    let mut cells: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for (n, p, capacity, networks) in
        reference::<(usize, usize, usize, f64)>("exact_distributions.csv")
    {
        cells.entry((n, p)).or_default().insert(capacity, networks);
    }
    for ((n, p), networks) in cells {
        let samples = if networks.len() > 1 { 10_000 } else { 100 };
        let mut observed = vec![0.0; n + 1];
        for index in 0..samples {
            let capacity = capacity(Ensemble::Regular, n, p, index);
            assert!(networks.contains_key(&capacity), "({n}, {p}): {capacity}");
            observed[capacity] += 1.0;
        }
        let scale = samples as f64 / networks.values().sum::<f64>();
        // The statistic is chi-square only over classes that are not too rare.
        let classes = networks
            .iter()
            .map(|(&k, count)| (observed[k], count * scale));
        let common: Vec<_> = classes.filter(|&(_, expected)| expected >= 5.0).collect();
        assert_fits(&common, &format!("({n}, {p})"));
    }
}

#[test]
fn mean_capacities_agree_with_independent_long_runs() {
    for (n, p, runs, mean, std) in reference::<(usize, usize, f64, f64, f64)>("ensemble_means.csv")
    {
        let samples = match n {
            ..=20 => 1000,
            21..=30 => 200,
            _ => continue,
        };
        let capacities = (0..samples).map(|index| capacity(Ensemble::Regular, n, p, index));
        let ours = capacities.sum::<usize>() as f64 / samples as f64;
        let error = std * (1.0 / runs + 1.0 / samples as f64).sqrt();
        assert!((ours - mean).abs() < 4.0 * error, "({n}, {p}): {ours}");
    }
}

#[test]
fn independent_ensembles_give_every_task_its_chance() {
    for (n, p) in [(12, 5), (40, 3)] {
        for ensemble in [Ensemble::OutRegular, Ensemble::Bernoulli] {
            let samples = 2000;
            let mut counts = vec![0.0; n * n];
            for index in 0..samples {
                for task in sample(ensemble, n, p, 1, index).tasks() {
                    counts[task.input as usize * n + task.output as usize] += 1.0;
                }
            }
            let mut chance = p as f64 / n as f64;
            if ensemble == Ensemble::OutRegular {
                chance = (p - 1) as f64 / (n - 1) as f64;
                let off_diagonal = (0..n * n).filter(|place| place % (n + 1) != 0);
                counts = off_diagonal.map(|place| counts[place]).collect();
            }
            // Scaled so that, as with Poisson counts, each variance equals its mean.
            let scaled = |count: f64| count / (1.0 - chance);
            let expected = scaled(samples as f64 * chance);
            let pairs: Vec<_> = counts.iter().map(|&c| (scaled(c), expected)).collect();
            assert_fits(&pairs, &format!("{ensemble} ({n}, {p})"));
        }
    }
}

/// If this fails, stored results no longer describe the networks that `sample` draws: raise
/// `SAMPLER_VERSION` along with the digest.
#[test]
fn the_streams_are_those_of_this_sampler_version() {
    let digest = |ensembles: &[Ensemble]| {
        let mut digest = 0xcbf2_9ce4_8422_2325_u64;
        for &ensemble in ensembles {
            for (n, p) in cells().chain([(1000, 3), (1000, 15), (1000, 16), (1000, 990)]) {
                for task in sample(ensemble, n, p, 7, 2).tasks() {
                    let word = u64::from(task.input) << 32 | u64::from(task.output);
                    digest = (digest ^ word).wrapping_mul(0x100_0000_01b3).rotate_left(5);
                }
            }
        }
        digest
    };
    let digests = (digest(&Ensemble::ALL), digest(&[power_law(2.5)]));
    assert_eq!(
        (SAMPLER_VERSION, digests),
        (1, (8624573631028577826, 8649083556686968538))
    );
}

#[test]
fn each_task_of_a_power_law_has_its_chance_and_the_mean_degree_is_p() {
    const SAMPLES: u64 = 4000;
    for (exponent, n, p) in [
        (2.5, 12, 1),
        (2.5, 12, 8),
        (1.1, 9, 4),
        (1.7, 10, 9),
        (50.0, 6, 2),
    ] {
        let chances = |scale: f64| {
            let product = move |task: usize| ((task / n + 1) * (task % n + 1)) as f64;
            (0..n * n)
                .map(move |task| (scale * product(task).powf(1.0 / (1.0 - exponent))).min(1.0))
        };
        let (mut low, mut high) = (1e-9f64, 1e90);
        for _ in 0..100 {
            let middle = (low * high).sqrt();
            let too_few = chances(middle).sum::<f64>() < (n * p) as f64;
            *(if too_few { &mut low } else { &mut high }) = middle;
        }
        let mut seen = vec![0.0; n * n];
        for index in 0..SAMPLES {
            for task in sample(power_law(exponent), n, p, 1, index).tasks() {
                seen[task.input as usize * n + task.output as usize] += 1.0;
            }
        }
        for (seen, chance) in seen.into_iter().zip(chances(low)) {
            let expected = chance * SAMPLES as f64;
            let allowed = 4.5 * (expected * (1.0 - chance)).sqrt() + 0.5;
            assert!((seen - expected).abs() < allowed, "{exponent} ({n}, {p})");
        }
    }
    for (exponent, n, p) in [
        (1.1, 50_000, 3),
        (2.1, 50_000, 3),
        (1.1, 300, 299),
        (3.0, 9, 9),
    ] {
        let tasks = sample(power_law(exponent), n, p, 1, 0).task_count();
        assert!((tasks.abs_diff(n * p) as f64) < 4.0 * ((n * p.min(n - p)) as f64).sqrt() + 0.5);
    }
}

#[test]
fn seed_and_sample_each_change_the_network() {
    for ensemble in Ensemble::ALL {
        let draw = |seed, index| sample(ensemble, 20, 4, seed, index);
        assert_eq!(draw(1, 0) != draw(0, 1), ensemble.is_random());
        assert_eq!(draw(1, 0) != draw(1, 1), ensemble.is_random());
        assert_eq!(draw(1, 0) != draw(2, 0), ensemble.is_random());
    }
}

#[test]
fn the_prediction_matches_an_independent_implementation_and_the_exact_means() {
    let regular = |n, p| predicted(Ensemble::Regular, n, p).unwrap();
    assert_eq!([regular(64, 6), regular(100, 50)], [26.0, 10.0]);
    assert_eq!(
        [3, 6, 10].map(|p| regular(10_000, p)),
        [5641.0, 4181.0, 3266.0]
    );
    assert_eq!([3, 6, 10].map(|p| regular(2000, p)), [1128.0, 835.0, 652.0]);
    for (n, p, _, mean, _) in reference::<(usize, usize, f64, f64, f64)>("ensemble_means.csv") {
        assert!((regular(n, p) - mean).abs() < 1.0, "({n}, {p})");
    }
}

#[test]
fn the_prediction_falls_from_n_to_one_as_overlap_grows() {
    for n in (1..=70).chain([1000]) {
        let row: Vec<f64> = (1..=n)
            .map(|p| predicted(Ensemble::Regular, n, p).unwrap())
            .collect();
        assert_eq!([row[0], row[n - 1]], [n as f64, 1.0]);
        assert!(row.is_sorted_by(|a, b| a >= b), "N = {n}: {row:?}");
    }
}

#[test]
fn the_bernoulli_prediction_is_the_last_size_expected_more_than_once() {
    for (n, p) in cells().filter(|&(n, _)| n <= 65) {
        let density = p as f64 / n as f64;
        let (mut sets, mut last) = (1.0, 1.0);
        for k in 1..=n {
            let free = (n - k + 1) as f64;
            sets *= free * free / k as f64 * density * (1.0 - density).powi(2 * k as i32 - 2);
            if sets > 1.0 {
                last = k as f64;
            }
        }
        assert_eq!(
            predicted(Ensemble::Bernoulli, n, p),
            Some(last),
            "({n}, {p})"
        );
    }
}

#[test]
fn sizes_past_the_limit_are_refused() {
    assert_eq!(check_size(1_000_000, 10), Ok(()));
    assert_eq!(check_size(10_000, 10_000), Ok(()));
    assert_eq!(check_size(0, 1), Err(SizeError::NoComponents));
    for (n, p) in [(5, 0), (5, 6)] {
        assert_eq!(check_size(n, p), Err(SizeError::Overlap { n, p }));
    }
    for (n, p) in [(1_000_001, 1), (10_001, 10_000), (usize::MAX, usize::MAX)] {
        let refused = stroop_core::ensemble::sample(Ensemble::Regular, n, p, 0, 0);
        assert_eq!(refused, Err(SizeError::TooLarge { n, p }));
    }
}

#[test]
fn names_read_back_in_any_letter_case() {
    for ensemble in Ensemble::ALL
        .into_iter()
        .chain([1.1, 2.5, 3.0, 7.0 / 3.0].map(power_law))
    {
        assert_eq!(ensemble.to_string().to_uppercase().parse(), Ok(ensemble));
        let json = serde_json::to_string(&ensemble).unwrap();
        assert_eq!(json, format!("\"{ensemble}\""));
        assert_eq!(serde_json::from_str::<Ensemble>(&json).unwrap(), ensemble);
    }
    assert_eq!(" Power_Law: 2.50".parse(), Ok(power_law(2.5)));
    assert!(power_law(2.5) < power_law(10.0));
    for exponent in ["", ":", ":1", ":-2", ":nan", ":inf", ":two", "2.5"] {
        let error = format!("power-law{exponent}")
            .parse::<Ensemble>()
            .unwrap_err();
        assert!(error.to_string().contains("needs an exponent"));
    }
    let message = "rign".parse::<Ensemble>().unwrap_err().to_string();
    assert!(message.contains("`rign`") && message.contains("`ring`"));
}

#[test]
fn a_deep_network_extends_the_shallower_ones_and_is_always_drawn_alike() {
    let deep =
        |layers| stroop_core::ensemble::sample_deep(Ensemble::Deep(layers), 70, 4, 7, 2).unwrap();
    let (three, five) = (deep(3), deep(5));
    assert_eq!(three.layers()[0], sample(Ensemble::Regular, 70, 4, 7, 2));
    assert_eq!(three.layers(), &five.layers()[..3]);
    assert!(five.layers().windows(2).all(|pair| pair[0] != pair[1]));
    let digest = stroop_core::kernels::driver::fingerprint(&five.layers()) as u64;
    assert_eq!((SAMPLER_VERSION, digest), (1, 5647435124970289435));
}
