//! The exact step of a round on its own: no prices, however wild, may cost a solution.

use super::{CLOSED, Cliques, LANES, Relaxation, TAKEN, all};
use crate::engines::relaxation::Relaxation as _;
use crate::random::Stream;
use crate::{Monitor, oracle};
use proptest::prelude::*;

proptest! {
    #![proptest_config(oracle::seeded(100))]

    /// The first vertex of each block is planted, and the blocks are cliques, so a good bound has
    /// no slack at all. Each lane takes some planted vertices and closes some others.
    #[test]
    fn pricing_keeps_a_planted_solution(blocks in 3..30usize, size in 2..8usize, seed: u64) {
        let graph = oracle::planted_band(blocks, size, seed);
        let cliques = Cliques::new(&graph, &Monitor::default()).unwrap();
        prop_assert!(cliques.bound() >= blocks);
        let relaxation = Relaxation { graph: &graph, cliques: &cliques };
        let (mut other, mut stream) = (relaxation.root(), Stream::keyed(&[seed]));
        let mut values = Vec::from_iter(other.iter().map(|&value| all(value)));
        for (lane, vertex) in (0..LANES).flat_map(|lane| (0..blocks * size).map(move |vertex| (lane, vertex))) {
            match (stream.below(2 * LANES) < lane, vertex % size) {
                (true, 0) => relaxation.branch(vertex, &mut values, lane, &mut other),
                (true, _) => values[1 + vertex].0[lane] = CLOSED,
                (false, _) => {}
            }
        }
        let mut workspace = relaxation.workspace();
        let (shares, prices) = values[1..].split_at_mut(blocks * size);
        for noise in [0, 0, 0, 1 << 6, 1 << 12, 1 << 16] {
            relaxation.iterate(shares, prices, &mut workspace);
            for price in prices.iter_mut().flat_map(|price| &mut price.0) {
                *price = price.wrapping_add(stream.below(noise + 1) as i16);
            }
            let slack = relaxation.price_out(shares, prices, &mut workspace.passed, blocks);
            prop_assert!(slack.0.iter().all(|&slack| slack >= 0));
            prop_assert!(shares.iter().step_by(size).flat_map(|share| share.0).all(|share| share >= TAKEN));
        }
    }
}
