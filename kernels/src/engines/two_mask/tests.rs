//! The kernel alone, with no witness or reduction to lean on, against brute force.

use super::*;
use crate::driver::Budget;
use crate::oracle;
use crate::witness::check_tasks;
use proptest::prelude::*;

/// Every form that the nodes of a question can take: sliced, priced, and priced with rounds.
fn forms(network: &Network, size: usize) -> impl Iterator<Item = Option<u32>> {
    let can_be_priced = priced::fits(network, size);
    let forms = [None, Some(0), Some(priced::ROUNDS)].into_iter();
    forms.filter(move |rounds| rounds.is_none() || can_be_priced)
}

/// What lies below `root`, in slices of `limit` nodes, and the nodes that it took.
pub(super) fn search(question: &Question, root: Node, limit: u64) -> (Option<Vec<Task>>, u64) {
    let (mut waiting, mut nodes) = (vec![root], 0);
    while let Some(node) = waiting.pop() {
        let slice = question.explore(node, limit);
        nodes += slice.nodes;
        if slice.found.is_some() {
            return (slice.found, nodes);
        }
        waiting.extend(slice.rest.into_iter().rev());
    }
    (None, nodes)
}

/// Every form finds `size` tasks or none does, and each takes the very same search on every level.
fn assert_decides(network: &Network, size: usize, is_possible: bool, limit: u64) {
    for rounds in forms(network, size) {
        let decide = |level| {
            let question = Question::in_form(network, size, level, rounds);
            search(&question, question.root(), limit)
        };
        let first = decide(Level::Portable);
        let checked = (first.0.as_ref()).map(|tasks| (tasks.len(), check_tasks(network, tasks)));
        let expected = is_possible.then_some((size, Ok(())));
        assert_eq!(checked, expected, "{rounds:?} on {network:?}");
        for level in oracle::levels().skip(1) {
            assert_eq!(decide(level), first, "{rounds:?} {level:?}");
        }
    }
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

fn assert_capacity(network: &Network, capacity: usize, limit: u64) {
    assert_decides(network, capacity, true, limit);
    assert_decides(network, capacity + 1, false, limit);
    if SmallSearch::fits(network) {
        let first = search_singly(network, Level::Portable);
        assert_eq!(
            (first.0.len(), check_tasks(network, &first.0)),
            (capacity, Ok(()))
        );
        oracle::levels().for_each(|level| assert_eq!(search_singly(network, level), first));
    }
}

/// A network whose only large solution is planted: `size` tasks, whose components take as many other
/// tasks as the degree and edge bounds allow. A rule that is off by one loses it.
pub(super) fn tightly_planted(size: usize, extra: [usize; 2], density: f64, seed: u64) -> Network {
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
    fn it_agrees_with_brute_force(network in oracle::small_networks(), limit in prop_oneof![1..40u64, Just(1 << 18)]) {
        assert_capacity(&network, oracle::capacity(&network), limit);
    }

    #[test]
    fn no_rule_prunes_a_solution_that_meets_it_exactly(
        size in 1..24usize,
        extra in [0..9usize, 0..9usize],
        density in 0.0..1.2,
        seed: u64,
    ) {
        let network = tightly_planted(size, extra, density, seed);
        assert_decides(&network, size, true, 1 << 18);
        for level in oracle::levels() {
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
        assert_capacity(&reference.network, reference.capacity, 1 << 18);
    }
}

#[test]
fn counts_and_degrees_past_a_byte_do_not_wrap() {
    for size in [119, 120, 127, 128, 247, 248, 255, 256, 300] {
        let matching = Network::from_rows(size, (0..size as u32).map(|input| [input])).unwrap();
        assert_capacity(&matching, size, 1 << 18);
        let all_but_one =
            (0..size as u32).map(|input| (0..size as u32).filter(move |&output| output != input));
        assert_capacity(&Network::from_rows(size, all_but_one).unwrap(), 2, 1 << 18);
    }
}

/// Each planted input also feeds all `extra` other outputs, and the other way round. So degrees, counts
/// and the sum of degrees reach the most that the shape allows, and meet the bounds exactly.
#[test]
fn planted_solutions_survive_at_every_list_length_and_number_width() {
    let lengths = (0..=34).chain([61, 62, 63, 64]);
    let narrow = lengths.map(|extra| (6 + extra % 5, extra));
    let sides = [119, 120, 129, 247, 248, 257].into_iter();
    let wide = sides.flat_map(|side| [14, 15, 30, 31, 62, 63].map(|extra| (side - extra, extra)));
    for (size, extra) in narrow.chain(wide) {
        // The other components have the planted ones' degree, or every planted one as a neighbour.
        for reach in [size, extra + 1] {
            let (size, extra) = (size as u32, extra as u32);
            let crossing = (0..size.min(reach as u32))
                .flat_map(|own| (size..size + extra).map(move |other| (own, other)))
                .flat_map(|(own, other)| [(own, other), (other, own)]);
            let edges = crossing.chain((0..size).map(|own| (own, own)));
            let tasks = edges.map(|(input, output)| Task { input, output });
            let side = (size + extra) as usize;
            let network = Network::from_tasks(side, side, tasks).unwrap();
            assert_sliced_search_finds(&network, size as usize);
        }
    }
}

/// Each complete block holds one task, so a child that chooses a component must always survive. Here the
/// first such child has just over a power of two of edges or components, where a narrow number wraps.
#[test]
fn a_choice_survives_where_a_narrower_number_would_wrap() {
    let with_edges = |(degree, mut edges): (u32, u32)| {
        let mut widths = [vec![degree], vec![1; 10]].concat();
        while edges > 0 {
            widths.push(edges.isqrt().min(degree));
            edges -= edges.isqrt().min(degree).pow(2);
        }
        widths
    };
    let sums = [(15, 1 << 10), (31, 1 << 11), (15, 1 << 11), (63, 1 << 13)].map(with_edges);
    for widths in sums.into_iter().chain([vec![1; 129], vec![1; 257]]) {
        let mut rows = Vec::new();
        for &width in &widths {
            let first = rows.len() as u32;
            rows.extend((0..width).map(|_| first..first + width));
        }
        let network = Network::from_rows(rows.len(), rows).unwrap();
        for level in oracle::levels() {
            let question = Question::in_form(&network, 12, level, None);
            let (mut batch, mut stack) = (
                sliced::Batch::new(&question),
                sliced::Batch::root(&question),
            );
            for _ in 0..question.size {
                assert_eq!(batch.pop(&mut stack), 1);
                let [_, with] = batch.expand(Mask::single(0));
                assert_eq!(with, Mask::single(0), "{widths:?} {level:?}");
                batch.push([Mask::EMPTY, with], &mut stack);
            }
        }
    }
}

fn assert_sliced_search_finds(network: &Network, size: usize) {
    let decide = |level| {
        let question = Question::in_form(network, size, level, None);
        search(&question, question.root(), 1 << 18)
    };
    let first = decide(Level::Portable);
    let tasks = first.0.as_ref().expect("a solution was planted");
    assert_eq!((tasks.len(), check_tasks(network, tasks)), (size, Ok(())));
    oracle::levels().for_each(|level| assert_eq!(decide(level), first));
}

#[test]
fn a_tree_is_estimated_within_a_factor_of_two() {
    for reference in oracle::references().filter(|each| each.name.starts_with("regular-n50")) {
        let (monitor, size) = (Monitor::default(), reference.capacity + 1);
        let question = Question::new(&reference.network, size, Level::Avx512);
        let estimate = question.sample([u64::MAX; 2], &monitor).nodes;
        let (_, nodes) = search(&question, question.root(), 1 << 18);
        assert!(
            (nodes / 2..nodes * 2).contains(&estimate),
            "{}: {estimate} for {nodes}",
            reference.name
        );
    }
}

#[test]
fn a_pairing_pauses_and_goes_on() {
    // Input i has outputs 3i to 3i + 2, and output 18 has inputs 6 and 7, of which only 7 spares one of input 5's.
    let own = (0..6).map(|input| Vec::from_iter(3 * input..3 * input + 3));
    let rows = own.chain([vec![15, 16, 17, 18], vec![15, 16, 18]]);
    let network = Network::from_rows(19, rows).unwrap();
    let question = Question::new(&network, 7, Level::Portable);
    let pairing = || Node::Pairing(Pairing::of((0..6).map(|input| (0, input)).chain([(1, 18)])));
    let slice = question.explore(pairing(), 1);
    assert!(slice.found.is_none() && !slice.rest.is_empty());
    for limit in [1, 5, u64::MAX] {
        let tasks = search(&question, pairing(), limit).0.unwrap();
        assert_eq!((tasks.len(), check_tasks(&network, &tasks)), (7, Ok(())));
    }
}
