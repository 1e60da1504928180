//! The size of a search tree, from a sample of it.

use super::Question;
use super::batch::{Batch, FEWEST_CHARGED};
use crate::Monitor;
use crate::random::Stream;
use crate::simd::{LANES, Plane};

/// A sampled node: its lane, which child it is, the tasks it needs, and how many nodes it stands for.
#[derive(Clone, Copy)]
struct Probe {
    lane: usize,
    child: usize,
    need: usize,
    weight: u128,
}

/// Weights are fixed-point numbers, so that every machine makes the same estimate.
const ONE: u128 = 1 << 16;

impl Question<'_> {
    /// Estimates, without bias, the nodes that a refutation takes. It descends level by level with
    /// one batch of probes, and stops once it passes `cap`, so a hopeless tree costs few levels.
    pub fn estimate_nodes(&self, cap: u64, monitor: &Monitor) -> u64 {
        let mut stream = Stream::keyed(&[self.size as u64]);
        let (mut batch, mut stack) = (Batch::new(self), self.root());
        let (mut weights, mut total) = (vec![ONE], 0);
        while !weights.is_empty() && total / ONE <= cap.into() && !monitor.is_cancelled() {
            batch.pop(&mut stack);
            total += weights
                .iter()
                .sum::<u128>()
                .max(ONE * FEWEST_CHARGED as u128)
                * u128::from(batch.node_cost());
            batch.alive -= batch.complete();
            batch.drop_stranded();
            let survivors = batch.expand();
            let mut probes = Vec::with_capacity(2 * LANES);
            for lane in survivors[0].members() | survivors[1].members() {
                let need = batch.need(lane);
                for child in (0..2).filter(|&child| survivors[child].members().contains(lane)) {
                    probes.push(Probe {
                        lane,
                        child,
                        need: need - child,
                        weight: weights[lane],
                    });
                }
            }
            thin(&mut probes, &mut stream);
            let mut kept = [Plane::NONE; 2];
            for probe in &probes {
                kept[probe.child].0[probe.lane / 64] |= 1 << (probe.lane % 64);
            }
            batch.push(kept, &mut stack);
            weights = probes.iter().map(|probe| probe.weight).collect();
        }
        u64::try_from(total / ONE).unwrap_or(u64::MAX)
    }
}

/// Keeps at most a batch of `probes`, in their order, with the same expected weights.
///
/// Most of a tree lies below the few nodes that have chosen little, and a uniform sample would lose
/// them. So each number of needed tasks gets an equal share of the lanes.
fn thin(probes: &mut Vec<Probe>, stream: &mut Stream) {
    if probes.len() <= LANES {
        return;
    }
    let mut order: Vec<usize> = (0..probes.len()).collect();
    order.sort_by_key(|&index| probes[index].need);
    let mut strata: Vec<&[usize]> = order
        .chunk_by(|&a, &b| probes[a].need == probes[b].need)
        .collect();
    strata.sort_by_key(|stratum| stratum.len());
    let mut lanes_left = LANES;
    for (rank, stratum) in strata.iter().enumerate() {
        let share = (lanes_left / (strata.len() - rank)).min(stratum.len());
        lanes_left -= share;
        if share == stratum.len() {
            continue;
        }
        // Systematic sampling: a probe inherits the weight of each evenly spaced mark that it covers.
        let spacing = stratum
            .iter()
            .map(|&index| probes[index].weight)
            .sum::<u128>()
            .div_ceil(share.max(1) as u128);
        let mut covered = if share == 0 {
            0
        } else {
            (spacing * stream.below(1 << 16) as u128) >> 16
        };
        for &index in *stratum {
            covered += std::mem::take(&mut probes[index].weight);
            while share > 0 && covered >= spacing {
                covered -= spacing;
                probes[index].weight += spacing;
            }
        }
    }
    probes.retain(|probe| probe.weight > 0);
}
