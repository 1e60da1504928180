//! Grows a group of sets where tasks differ, so that it holds the sets that carry the weight.
//!
//! Uniform growth takes heavy tasks first, and misses two kinds of set.
//!
//! - A set that has left a heavy task open is rare, but has far more choices. So the count of a set
//!   is not split equally among the k smaller sets that it can grow from. The one without task t gets
//!   a share in proportion to the rate of t's class. Heavy tasks have low rates, and so add little.
//! - A set of light tasks is rare while it is small, but can grow furthest. So a part of the group is
//!   spread evenly over the logarithm of the share of sets that are lighter, with weights to match
//!   (as in Prellberg and Krawczyk's flat histograms). A set's *load* is the sum of its tasks' classes.
//!
//! Neither changes the mean of the estimates.

use super::grow::{Estimates, Sampling, Weight, add_and_swap, has_drifted, resample};
use super::open::Open;
use crate::Monitor;
use crate::random::Stream;

/// Multiples of this, the golden ratio, spread evenly over the 64-bit numbers.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// Loads with a smaller share get no boost, which could overflow.
const LEAST_SHARE: f64 = 1e-200;

/// A group's estimates of p_1, p_2 and so on, for as many sizes as there are `rates`.
#[inline(always)]
pub(super) fn grow(
    open: Open<false, true>,
    Sampling {
        size, sets, swaps, ..
    }: Sampling,
    rates: &[Vec<f64>],
    stream: &mut Stream,
    monitor: &Monitor,
) -> Option<Vec<Weight>> {
    let (tasks, classes) = (open.0.tasks.len(), &open.0.classes().tasks);
    let (stride, width) = (open.words_per_set(size, swaps), classes.len());
    // In a small group, light sets would add noise at every step and still die out.
    let light_part = 0.5 * (sets - 1) as f64 / (sets + size) as f64;
    let mut group = open.empty(stride).repeat(sets);
    // Relative weights, with an expected mean of 1.
    let mut weights = vec![1.0; sets];
    // For each set and class, the weight of the larger sets that come from taking a task of that class.
    let mut masses = vec![0.0; sets * width];
    let mut loads = vec![0; sets];
    let mut estimates = Estimates::default();
    for (grown, rates) in rates.iter().enumerate() {
        let rows = group.chunks_exact(stride).zip(masses.chunks_mut(width));
        for (place, (set, masses)) in rows.enumerate() {
            let [choices, members] = open.by_class(set);
            let held: f64 = (members.iter().zip(rates).map(|(&n, r)| n as f64 * r)).sum();
            loads[place] = (0..width).map(|c| c * members[c] as usize).sum();
            for ((mass, &choices), rate) in masses.iter_mut().zip(choices).zip(rates) {
                *mass = weights[place] * choices as f64 * rate / (held + rate);
            }
        }
        let lightest = loads.iter().copied().min().unwrap_or(0);
        loads.iter_mut().for_each(|load| *load -= lightest);
        let mut by_load = vec![0.0; loads.iter().max().unwrap_or(&0) + width];
        for (masses, &load) in masses.chunks(width).zip(&loads) {
            (by_load[load..].iter_mut().zip(masses)).for_each(|(sum, mass)| *sum += mass);
        }
        let mean = by_load.iter().sum::<f64>() / sets as f64;
        if mean == 0.0 {
            break;
        }
        estimates.push(mean * (grown + 1) as f64 / (tasks - grown) as f64);
        if grown + 1 == size {
            break;
        }

        // Masses become running sums of boosted masses, and weights their totals.
        let boosts = boosts(&by_load, light_part);
        for ((masses, &load), weight) in masses.chunks_mut(width).zip(&loads).zip(&mut weights) {
            *weight = 0.0;
            for (mass, boost) in masses.iter_mut().zip(&boosts[load..]) {
                *weight += *mass / mean * boost;
                *mass = *weight;
            }
        }
        let mut parents = Vec::from_iter(0..sets);
        if has_drifted(sets as f64, weights.iter().map(|w| w * w).sum(), sets) {
            for (from, to) in resample(&mut group, &mut weights, stream) {
                parents[to] = from;
            }
        }

        // Each point is uniform, but together they give every class nearly its due.
        let mut point = stream.bits();
        for ((set, weight), parent) in group.chunks_mut(stride).zip(&mut weights).zip(parents) {
            if monitor.is_cancelled() {
                return None;
            }
            point = point.wrapping_add(GOLDEN);
            let masses = &masses[parent * width..][..width];
            let aim = (point >> 11) as f64 / (1u64 << 53) as f64 * masses[width - 1];
            let Some(class) = masses.iter().position(|&mass| aim < mass) else {
                *weight = 0.0;
                continue;
            };
            *weight /= boosts[loads[parent] + class];
            let task = open.choose_among(set, &classes[class], stream);
            add_and_swap(open, set, task, grown + 1, swaps, stream);
        }
    }
    Some(estimates.by_size)
}

/// How much more often than its weight says each load is taken. The boosts keep the total weight,
/// and are at least 1 − `light_part`, so no weight grows by much.
fn boosts(by_load: &[f64], light_part: f64) -> Vec<f64> {
    let (total, mut lighter) = (by_load.iter().sum::<f64>(), 0.0);
    let rarity = |mass: &f64| {
        lighter += mass / total;
        if lighter < LEAST_SHARE {
            0.0
        } else {
            1.0 / lighter
        }
    };
    let rarities = Vec::from_iter(by_load.iter().map(rarity));
    let mean = rarities
        .iter()
        .zip(by_load)
        .map(|(rarity, mass)| rarity * (mass / total));
    let mean: f64 = mean.sum();
    let boost = |rarity| 1.0 - light_part + light_part * rarity / mean;
    rarities.into_iter().map(boost).collect()
}
