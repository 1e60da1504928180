use crate::{capacity, draw, profiled};
use statrs::distribution::{ChiSquared, ContinuousCDF};
use std::collections::HashMap;
use stroop_core::ensemble::rewire;
use stroop_core::kernels::random::Stream;
use stroop_core::kernels::{Monitor, Network, Settings, Task};
use stroop_core::profile::Options;

/// Every network with these degrees.
fn all_networks(inputs: &[u32], outputs: &[u32]) -> Vec<Network> {
    let mut partial = vec![(Vec::new(), outputs.to_vec())];
    for &degree in inputs {
        let mut longer = Vec::new();
        for (rows, left) in partial {
            for mask in (0..1u32 << outputs.len()).filter(|mask| mask.count_ones() == degree) {
                let row = Vec::from_iter(
                    (0..outputs.len() as u32).filter(|output| mask >> output & 1 == 1),
                );
                if row.iter().all(|&output| left[output as usize] > 0) {
                    let mut left = left.clone();
                    row.iter().for_each(|&output| left[output as usize] -= 1);
                    longer.push(([rows.clone(), vec![row]].concat(), left));
                }
            }
        }
        partial = longer;
    }
    let network = |(rows, _)| Network::from_rows::<Vec<u32>>(outputs.len(), rows).unwrap();
    partial.into_iter().map(network).collect()
}

fn rewired(network: &Network, index: usize) -> Network {
    rewire(
        network,
        &mut Stream::keyed(&[index as u64]),
        &Monitor::default(),
    )
    .unwrap()
}

#[test]
fn rewiring_is_uniform_over_all_networks_with_the_same_degrees() {
    let degrees: [(&[u32], &[u32]); 5] = [
        (&[3, 2, 1], &[2, 1, 1, 1, 1, 0]),
        (&[3, 1, 1, 1, 1, 0, 1], &[5, 2, 1]),
        (&[5, 4, 2, 1, 1], &[4, 3, 2, 2, 1, 1]),
        (&[2, 2, 2, 2], &[2, 2, 2, 2]),
        (&[6, 1], &[1; 7]),
    ];
    for (inputs, outputs) in degrees {
        let all = all_networks(inputs, outputs);
        let key = |network: &Network| Vec::from_iter(network.tasks());
        let mut seen: HashMap<Vec<Task>, f64> = all.iter().map(|it| (key(it), 0.0)).collect();
        for index in 0..60 * all.len() {
            *seen.get_mut(&key(&rewired(&all[0], index))).unwrap() += 1.0;
        }
        let statistic = seen
            .values()
            .map(|count| (count - 60.0).powi(2) / 60.0)
            .sum();
        let chance = ChiSquared::new(all.len() as f64 - 1.0)
            .unwrap()
            .sf(statistic);
        assert!(chance > 1e-3, "{inputs:?}: {chance}");
    }
}

#[test]
fn rewiring_finds_the_one_trade_of_a_nested_network_and_moves_a_hub() {
    // A staircase, in which inputs 50 and 51 can exchange their last outputs.
    let row = |input: u32| match input {
        51 => Vec::from_iter((0..50).chain([51])),
        _ => Vec::from_iter(0..=input),
    };
    let nested = Network::from_rows(100, (0..100).map(row)).unwrap();
    let changed = (0..200).filter(|&index| rewired(&nested, index) != nested);
    assert!((70..130).contains(&changed.count()));

    let row = |input: u32| {
        if input == 0 {
            0..1000
        } else {
            999 + input..1000 + input
        }
    };
    let hub = Network::from_rows(2000, (0..=1000).map(row)).unwrap();
    let kept = rewired(&hub, 0)
        .inputs()
        .neighbours(0)
        .partition_point(|&output| output < 1000);
    assert!((450..550).contains(&kept));
}

#[test]
fn the_comparison_matches_complete_enumeration() {
    let all = all_networks(&[4, 2, 2, 1, 1], &[3, 2, 2, 1, 1, 1]);
    let measure = |network: &Network| {
        let effective = profiled(&network.clone().into(), &Options::default())
            .peak
            .value;
        [capacity(network) as f64, effective]
    };
    let values = Vec::from_iter(all.iter().map(measure));
    for place in [0, all.len() / 2] {
        let options = Options {
            null: Some(3000),
            ..Options::default()
        };
        let null = profiled(&all[place].clone().into(), &options).null.unwrap();
        for (index, found) in [null.capacity, null.effective_capacity]
            .into_iter()
            .enumerate()
        {
            let mean_of = |of: &dyn Fn(f64) -> f64| {
                values.iter().map(|both| of(both[index])).sum::<f64>() / all.len() as f64
            };
            let share = |holds: &dyn Fn(f64) -> bool| mean_of(&|value| f64::from(holds(value)));
            let (own, [low, high]) = (values[place][index], found.interval);
            assert_eq!(found.exact_count, 3000);
            assert!((found.observed.unwrap() - own).abs() < 1e-12);
            assert!(
                (found.mean.unwrap() - mean_of(&|value| value)).abs() < 4.0 * found.sem.unwrap()
            );
            assert!((found.p_less - share(&|value| value < own + 1e-9)).abs() < 0.035);
            assert!((found.p_greater - share(&|value| value > own - 1e-9)).abs() < 0.035);
            assert!(share(&|value| value < low - 1e-9 || value > high + 1e-9) < 0.07);
        }
    }
}

#[test]
fn bounded_samples_only_weaken_the_conclusion() {
    let network = draw("ring", 40, 6, 0);
    let [exact, bounded] = [1 << 30, 0].map(|budget| {
        let settings = Settings {
            budget,
            effort: 1,
            ..Settings::default()
        };
        let options = Options {
            null: Some(39),
            settings,
            ..Options::default()
        };
        profiled(&network, &options).null.unwrap().capacity
    });
    assert_eq!((exact.exact_count, exact.p_value), (39, 0.05));
    assert!(bounded.exact_count < 39 && bounded.mean.is_none());
    assert!((bounded.lower_mean..=bounded.upper_mean).contains(&exact.mean.unwrap()));
    assert!(bounded.interval[0] <= exact.interval[0] && exact.interval[1] <= bounded.interval[1]);
    assert!(bounded.p_less >= exact.p_less && bounded.p_greater >= exact.p_greater);
}
