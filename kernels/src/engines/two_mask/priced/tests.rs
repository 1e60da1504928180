//! The bound is true of any prices, so no prices may lose a solution.

use super::stack::PRICES;
use super::{Batch, Edges};
use crate::engines::two_mask::batch::Batch as _;
use crate::engines::two_mask::tests::{search, tightly_planted};
use crate::engines::two_mask::{Node, Question};
use crate::random::Stream;
use crate::{Network, interference_graph, oracle};
use proptest::prelude::*;

/// Whether `size` tasks are found from a root whose prices and shares are drawn from `bytes`.
fn is_found(network: &Network, size: usize, bytes: &[u8], seed: u64) -> bool {
    let mut stream = Stream::keyed(&[seed]);
    let mut cases = oracle::levels().flat_map(|level| [(level, 0), (level, 1)]);
    cases.all(|(level, rounds)| {
        let question = Question::in_form(network, size, level, Some(rounds));
        let (mut stack, last) = (
            Batch::root(&question),
            Edges::new(network, rounds).chosen_field(),
        );
        stack.len = 0;
        for field in PRICES..last {
            stack.above(last + size).at(field)[0] = bytes[stream.below(bytes.len())];
        }
        search(&question, Node::Priced(stack.save(0..1)), 1 << 18)
            .0
            .is_some()
    })
}

fn prices() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop_oneof![0..40u8, 100..=255u8, Just(0), Just(255)], 1..4)
}

proptest! {
    #![proptest_config(oracle::seeded(400))]

    #[test]
    fn no_prices_lose_the_optimum(network in oracle::small_networks(), bytes in prices(), seed: u64) {
        prop_assume!(network.task_count() > 0);
        prop_assert!(is_found(&network, oracle::capacity(&network), &bytes, seed));
    }

    /// A planted solution touches every edge, so it pays all the prices and meets the bound exactly.
    #[test]
    fn no_prices_lose_a_solution_that_pays_them_all(
        size in 1..40usize,
        extra in [0..7usize, 0..7usize],
        density in 0.0..0.6,
        bytes in prices(),
        seed: u64,
    ) {
        prop_assert!(is_found(&tightly_planted(size, extra, density, seed), size, &bytes, seed));
    }

    #[test]
    fn all_who_pay_a_price_interfere(network in oracle::small_networks()) {
        let (graph, tasks) = (interference_graph(&network).unwrap(), Vec::from_iter(network.tasks()));
        let guests = Edges::new(&network, 1).guests;
        for (edge, host) in tasks.iter().enumerate() {
            let touching = (0..tasks.len()).filter(|&task| tasks[task].input == host.input || tasks[task].output == host.output);
            let invited = guests.iter().filter(|pair| pair[0].number() == edge).map(|pair| pair[1].number());
            let payers = Vec::from_iter(touching.chain(invited));
            for (place, &a) in payers.iter().enumerate() {
                prop_assert!(payers[..place].iter().all(|&b| graph.has_edge(a, b)));
            }
        }
    }
}
