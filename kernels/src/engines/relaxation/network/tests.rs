//! The exact step of a round on its own: no prices, however wild, may cost a solution.

use super::batch::{Batch, Workspace};
use super::{CHOSEN, Cliques, DROPPED, Fields, Relaxation};
use crate::engines::relaxation::vector::{LANES, all};
use crate::engines::relaxation::{CLOSED, PRICE, Relaxation as _};
use crate::interference_graph;
use crate::oracle::{largest_set, seeded, small_networks};
use crate::random::Stream;
use proptest::prelude::*;

proptest! {
    #![proptest_config(seeded(400))]

    /// Each lane gets a node that holds one known solution. Its prices are either those that the
    /// search would reach, which leave little slack, or those with noise up to saturation.
    #[test]
    fn pricing_keeps_a_planted_solution(network in small_networks(), seed in any::<u64>()) {
        let graph = interference_graph(&network).unwrap();
        let cliques = Cliques::new(&network, &graph, crate::simd::Level::Portable);
        let solution = largest_set(&graph);
        // Cliques are grown among undominated tasks only.
        let solution: Vec<usize> = solution.into_iter().filter(|&t| cliques.open.contains(t)).collect();
        let ends = |&task: &usize| [cliques.ends[task].input, cliques.ends[task].output];
        let used: Vec<usize> = solution.iter().flat_map(ends).collect();
        let mut stream = Stream::keyed(&[seed]);
        let root = Relaxation { network: &network, cliques: &cliques }.root();
        let mut values = Vec::from_iter(root.into_iter().map(all));
        let mut batch = Batch { cliques: &cliques, values: &mut values, workspace: &mut Workspace::new(&cliques) };
        for (component, status) in Fields::of(batch.values, &cliques).status.iter_mut().enumerate() {
            for lane in (0..LANES).filter(|&lane| stream.below(LANES) < lane) {
                status.0[lane] = if used.contains(&component) { CHOSEN } else { DROPPED };
            }
        }
        for noise in [0, 0, 0, 1 << 6, 1 << 12, 1 << 16] {
            batch.round(solution.len());
            let parts = Fields::of(batch.values, &cliques);
            for price in parts.prices.iter_mut().flat_map(|price| &mut price.0) {
                *price = price.wrapping_add(stream.below(noise + 1) as i16);
            }
            for bonus in parts.status.iter_mut().flat_map(|status| &mut status.0) {
                if *bonus >= CHOSEN {
                    *bonus = ((*bonus as usize + stream.below(noise + 1)) % (PRICE as usize + 1)) as i16;
                }
            }
            batch.close_excluded();
            let slack = batch.price_out(solution.len());
            prop_assert!(slack.0.iter().all(|&slack| slack >= 0));
            let shares = Fields::of(batch.values, &cliques).shares;
            prop_assert!(solution.iter().all(|&task| !shares[task].0.contains(&CLOSED)));
        }
    }
}
