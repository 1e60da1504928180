//! The size of a search tree, from a sample of it.

use super::Question;
use super::batch::Batch;
use crate::Monitor;
use crate::driver::Sample;
use crate::mask::Mask;
use crate::random::Stream;

/// The fewest nodes to sample on each level of the tree.
const PROBES: usize = 128;

/// A sampled child: where it is, the tasks it needs, and how many nodes it stands for.
#[derive(Clone, Copy)]
struct Probe {
    batch: usize,
    lane: usize,
    child: usize,
    need: usize,
    weight: u128,
}

/// Weights are fixed-point numbers, so that every machine makes the same estimate.
const ONE: u128 = 1 << 16;

/// A probe takes as long as this many nodes, since it is weighed and sorted, and its batch is new.
const PROBE_COST: u64 = 3;

/// Descends level by level with a few batches of probes, until none is left, the total passes `cap`
/// or the work reaches `limit`.
pub(super) fn sample<'a, B: Batch<'a, WORDS>, const WORDS: usize>(
    question: &'a Question<'a>,
    [cap, limit]: [u64; 2],
    monitor: &Monitor,
) -> Sample {
    let mut stream = Stream::keyed(&[question.size as u64]);
    let mut batches = Vec::from_iter((0..PROBES.div_ceil(B::LANES)).map(|_| B::new(question)));
    let mut stack = B::root(question);
    // Each node of the stack has its weight at the same place.
    let (mut weights, mut total, mut work) = (vec![ONE], 0, 0);
    let is_finished = |weights: &[u128], total| weights.is_empty() || total / ONE > cap.into();
    while !is_finished(&weights, total) && work < limit && !monitor.is_cancelled() {
        let (mut probes, mut used) = (Vec::with_capacity(2 * weights.len()), 0);
        while !weights.is_empty() {
            let batch = &mut batches[used];
            let count = batch.pop(&mut stack);
            let weights = weights.split_off(weights.len() - count.max(1));
            let nodes = weights
                .iter()
                .sum::<u128>()
                .max(ONE * B::FEWEST_CHARGED as u128);
            total += nodes * u128::from(batch.node_cost()) / u128::from(B::NODES_PER_CHARGE);
            work += B::LANES as u64 * batch.node_cost() * PROBE_COST / B::NODES_PER_CHARGE;
            let alive = Mask::below(count) - batch.complete();
            let alive = alive - batch.stranded(alive);
            let survivors = batch.expand(alive);
            for lane in survivors[0] | survivors[1] {
                let need = batch.need(lane);
                for child in (0..2).filter(|&child| survivors[child].contains(lane)) {
                    probes.push(Probe {
                        batch: used,
                        lane,
                        child,
                        need: need - child,
                        weight: weights[lane],
                    });
                }
            }
            used += 1;
        }
        thin(&mut probes, batches.len() * B::LANES, &mut stream);
        for (index, batch) in batches[..used].iter_mut().enumerate() {
            let mut kept = [Mask::EMPTY; 2];
            for probe in probes.iter().filter(|probe| probe.batch == index) {
                kept[probe.child] |= Mask::single(probe.lane);
                weights.push(probe.weight);
            }
            batch.push(kept, &mut stack);
        }
    }
    Sample {
        nodes: u64::try_from(total / ONE).unwrap_or(u64::MAX),
        work,
        is_finished: is_finished(&weights, total),
    }
}

/// Keeps at most `most` of the `probes`, in their order, with the same expected weights.
///
/// Most of a tree lies below the few nodes that have chosen little, and a uniform sample would lose
/// them. So each number of needed tasks gets an equal share of the lanes.
fn thin(probes: &mut Vec<Probe>, most: usize, stream: &mut Stream) {
    if probes.len() <= most {
        return;
    }
    let mut order: Vec<usize> = (0..probes.len()).collect();
    order.sort_by_key(|&index| probes[index].need);
    let mut strata: Vec<&[usize]> = order
        .chunk_by(|&a, &b| probes[a].need == probes[b].need)
        .collect();
    strata.sort_by_key(|stratum| stratum.len());
    let mut lanes_left = most;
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
