//! The kernel alone, with no witness or reduction to lean on, against brute force.

use super::*;
use crate::driver::{self, Budget, Outcome};
use crate::oracle;
use crate::witness::check_tasks;
use proptest::prelude::*;

fn decide(network: &Network, size: usize, level: Level) -> (Outcome<Vec<Task>>, u64) {
    let (monitor, mut budget) = (Monitor::default(), Budget::new(u64::MAX));
    let question = Question::new(network, size, level, u64::MAX, &monitor);
    (
        driver::search(&question, question.root(), 0, &mut budget, &monitor),
        budget.spent(),
    )
}

/// The optimum that the search of small networks reaches from nothing, and its nodes.
fn search_singly(network: &Network, level: Level) -> (Vec<Task>, u64) {
    let (mut witness, mut budget) = (Vec::new(), Budget::new(u64::MAX));
    let search = SmallSearch {
        network,
        witness: &mut witness,
        upper: usize::MAX,
        budget: &mut budget,
    };
    assert!(search.run(level));
    (witness, budget.spent())
}

/// Every level finds `capacity` tasks and refutes one more, by the very same search.
fn assert_capacity(network: &Network, capacity: usize) {
    let (found, refuted) = (
        decide(network, capacity, Level::Portable),
        decide(network, capacity + 1, Level::Portable),
    );
    let Outcome::Found(tasks) = &found.0 else {
        panic!("pruned every optimum of {network:?}")
    };
    assert_eq!(
        (tasks.len(), check_tasks(network, tasks)),
        (capacity, Ok(()))
    );
    assert_eq!(refuted.0, Outcome::Refuted);
    if SmallSearch::fits(network) {
        let first = search_singly(network, Level::Portable);
        assert_eq!(
            (first.0.len(), check_tasks(network, &first.0)),
            (capacity, Ok(()))
        );
        Level::available().for_each(|level| assert_eq!(search_singly(network, level), first));
    }
    for level in Level::available().skip(1) {
        assert_eq!(decide(network, capacity, level), found, "{level:?}");
        assert_eq!(decide(network, capacity + 1, level), refuted, "{level:?}");
    }
}

/// A network whose only large solution is planted: `size` tasks, whose components take as many other
/// tasks as the degree and edge bounds allow. A rule that is off by one loses it.
fn tightly_planted(size: usize, extra: [usize; 2], density: f64, seed: u64) -> Network {
    let random = oracle::bernoulli(size + extra[0], size + extra[1], density, seed);
    let size = size as u32;
    let crossing = random
        .tasks()
        .filter(|task| (task.input < size) != (task.output < size));
    let planted = (0..size).map(|index| Task {
        input: index,
        output: index,
    });
    Network::from_tasks(
        random.inputs().len(),
        random.outputs().len(),
        crossing.chain(planted),
    )
    .unwrap()
}

proptest! {
    #![proptest_config(oracle::seeded(600))]

    #[test]
    fn it_agrees_with_brute_force(network in oracle::small_networks()) {
        assert_capacity(&network, oracle::capacity(&network));
    }

    #[test]
    fn no_rule_prunes_a_solution_that_meets_it_exactly(
        size in 1..24usize,
        extra in [0..9usize, 0..9usize],
        density in 0.0..1.2,
        seed: u64,
    ) {
        let network = tightly_planted(size, extra, density, seed);
        for level in Level::available() {
            prop_assert!(matches!(decide(&network, size, level).0, Outcome::Found(_)));
            prop_assert!(search_singly(&network, level).0.len() >= size);
        }
    }
}

#[test]
fn it_reaches_the_reference_capacities_at_every_number_width() {
    let is_quick = |name: &str| {
        ["-n40-", "-n50-p18", "-n65-", "-n128-"]
            .iter()
            .any(|part| name.contains(part))
    };
    for reference in
        oracle::references().filter(|each| each.group == "irregular" || is_quick(&each.name))
    {
        assert_capacity(&reference.network, reference.capacity);
    }
}

#[test]
fn counts_and_degrees_past_a_byte_do_not_wrap() {
    for size in [251, 252, 256, 300] {
        let matching = Network::from_rows(size, (0..size as u32).map(|input| [input])).unwrap();
        assert_capacity(&matching, size);
        let all_but_one =
            (0..size as u32).map(|input| (0..size as u32).filter(move |&output| output != input));
        assert_capacity(&Network::from_rows(size, all_but_one).unwrap(), 2);
    }
}

#[test]
fn a_tree_is_estimated_within_a_factor_of_two() {
    for reference in oracle::references().filter(|each| each.name.starts_with("regular-n50")) {
        let (monitor, size) = (Monitor::default(), reference.capacity + 1);
        let estimate = Question::new(&reference.network, size, Level::Avx512, 0, &monitor)
            .estimate_nodes(u64::MAX, &monitor);
        let (_, nodes) = decide(&reference.network, size, Level::Avx512);
        assert!(
            (nodes / 2..nodes * 2).contains(&estimate),
            "{}: {estimate} for {nodes}",
            reference.name
        );
    }
}
