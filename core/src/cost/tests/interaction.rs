use super::*;
use crate::ensemble::{Ensemble, sample};
use crate::kernels::Task;

fn edge(input: u32, output: u32, weight: f64) -> Edge {
    Edge {
        task: Task { input, output },
        weight,
    }
}

fn choice(output: u32, input: Option<u32>) -> Choice {
    Choice { output, input }
}

#[test]
fn a_zero_weight_competes_but_an_absent_or_inactive_edge_does_not() {
    let edges = [edge(0, 0, 1.0), edge(1, 0, 0.0)];
    let cost = |edges, last_active| {
        Pathways::new(edges, |input| input <= last_active, 2.0)
            .unwrap()
            .cost(&[choice(0, Some(0))])
    };
    let e = std::f64::consts::E;
    assert_close(cost(&edges, 1), -(e / (2.0 + e + 1.0)).ln(), 1e-14);
    assert_close(cost(&edges[..1], 1), -(e / (2.0 + e)).ln(), 1e-14);
    assert_eq!(cost(&edges, 0), cost(&edges[..1], 1));
}

#[test]
fn an_outputs_choices_are_exhaustive_and_exclusive() {
    let pathways = Pathways::new(&[edge(0, 0, 0.3), edge(1, 0, -2.0)], |_| true, 1.5).unwrap();
    assert_close(
        pathways.choices().map(|(_, cost)| (-cost).exp()).sum(),
        1.0,
        1e-14,
    );
    assert_eq!(
        pathways.cost(&[choice(0, Some(0)), choice(0, Some(1))]),
        f64::INFINITY
    );
    assert_eq!(pathways.cost(&[choice(0, Some(2))]), f64::INFINITY);
    assert_eq!(
        pathways.cost(&[choice(0, None); 2]),
        pathways.cost(&[choice(0, None)])
    );
    assert_eq!(pathways.cost(&[choice(1, None)]), 0.0);
}

#[test]
fn extreme_weights_neither_overflow_nor_round_away() {
    let pathways = Pathways::new(&[edge(0, 0, 1000.0), edge(1, 0, 900.0)], |_| true, 1.0).unwrap();
    assert_close(
        pathways.cost(&[choice(0, Some(0))]) / (-100f64).exp(),
        1.0,
        1e-12,
    );
    assert_close(pathways.cost(&[choice(0, None)]), 1000.0, 1e-12);
}

#[test]
fn tasks_with_distinct_inputs_cost_extra_exactly_when_they_interfere() {
    let network = sample(Ensemble::Regular, 12, 3, 1, 0).unwrap();
    let mut tasks: Vec<Task> = network.tasks().collect();
    let stream = &mut Stream::keyed(&[1]);
    let mut verdicts = [0; 2];
    for _ in 0..300 {
        stream.shuffle(&mut tasks);
        let [a, b, c] = [0, 1, 2].map(|place| tasks[place].input);
        if a != b && b != c && a != c {
            let names = tasks[..3]
                .iter()
                .map(|task| format!("{}:{}", task.input, task.output));
            let options = TaskOptions {
                tasks: names.collect(),
                ..TaskOptions::default()
            };
            let cost = task_set_cost(&network.clone().into(), &options).unwrap();
            let conflict = crate::profile::conflicts(&network, &tasks[..3]).next();
            assert_eq!(cost.excess_cost != 0.0, conflict.is_some());
            verdicts[usize::from(cost.excess_cost > 0.5)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 20));
}

#[test]
fn tasks_compete_by_the_networks_weights_unless_one_is_given() {
    let network = crate::labels::LabelledNetwork {
        weights: Some(vec![2.0, -0.5, 3.0]),
        ..crate::kernels::Network::from_rows(2, [vec![0], vec![0, 1]])
            .unwrap()
            .into()
    };
    let mut options = TaskOptions {
        tasks: vec!["1:1".into(), "0:0".into()],
        ..TaskOptions::default()
    };
    let cost = task_set_cost(&network, &options).unwrap();
    let [own, cross, other] = [2.0, -0.5, 3.0].map(f64::exp);
    let expected = own / (1.0 + own + cross) * other / (1.0 + other);
    assert_close(cost.joint.joint_probability, expected, 1e-12);
    assert_close(
        cost.excess_cost,
        ((1.0 + own + cross) / (1.0 + own)).ln(),
        1e-12,
    );
    options.weight = Some(1.0);
    let cost = task_set_cost(&network, &options).unwrap();
    assert_close(cost.joint.interaction_cost, 1.175256, 1e-6);
}
