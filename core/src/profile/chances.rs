//! p_γ for every size: counted where that is within reach, and otherwise estimated.

use super::counts::{Count, ratio};
use super::effective::{
    self, EffectiveCapacity, SAMPLING_WORK, count_small_sets, exactly, is_past_peak,
    variance_of_a_draw,
};
use super::{Options, Stage, bounds};
use stroop_kernels::chance::{Chance, Sampling, Sets};
use stroop_kernels::count::{BigUint, Counts};
use stroop_kernels::{Monitor, Network};

/// The operations spent on counting one size by listing, and on a round of estimates past the peak.
const COUNTING_WORK: f64 = 3e7;
const ROUND_WORK: f64 = 5e7;

/// Past the peak, no round is begun in which even one set to a group takes more than this.
const MOST_ROUND_WORK: f64 = 4e8;

/// An estimate with a larger relative error rests on a few lucky sets, and so does its error.
const MOST_RELATIVE_SEM: f64 = 0.2;

/// The swaps after each step in the last round.
const SWAPS: usize = 8;

/// What is known of a network's independent sets, by size from 0.
pub(super) struct Chances {
    /// Lower and upper bounds.
    pub capacity: [usize; 2],
    pub sets: Vec<Count>,
    by_size: Vec<Chance>,
}

impl Chances {
    pub fn counted(counts: &Counts, tasks: usize) -> Chances {
        let mut subsets = BigUint::from(1u8);
        let chance = |(size, sets)| {
            let chance = ratio(sets, &subsets);
            subsets = &subsets * (tasks - size) / (size + 1);
            chance
        };
        Chances {
            capacity: [counts.by_size().len() - 1; 2],
            sets: counts.by_size().iter().cloned().map(Count).collect(),
            by_size: counts.by_size().iter().enumerate().map(chance).collect(),
        }
    }

    /// Counts the small sets of a network that has tasks, and estimates the rest.
    pub fn estimated(network: &Network, options: &Options, monitor: &Monitor) -> Option<Chances> {
        let sets = Sets::of(network, options.settings.simd);
        let has_none = |chances: &[Chance]| chances[chances.len() - 1].scaled == 0.0;
        let (mut counts, mut by_size) = count_small_sets(&sets, COUNTING_WORK, has_none, monitor)?;
        let capacity = if has_none(&by_size) {
            counts.pop();
            by_size.pop();
            [counts.len() - 1; 2]
        } else {
            bounds(network, &options.settings, monitor)?
        };
        let [lower, upper] = capacity;
        if lower == network.task_count() {
            by_size.resize(lower + 1, exactly(1.0));
        }
        estimate_rest(&sets, &mut by_size, upper, options.seed, monitor)?;
        sharpen_peak(&sets, &mut by_size, options.seed, monitor)?;
        let sets = counts
            .into_iter()
            .map(|count| Count(count.into()))
            .collect();
        Some(Chances {
            capacity,
            sets,
            by_size,
        })
    }

    pub fn each(&self, value: fn(Chance) -> f64) -> Vec<f64> {
        self.by_size.iter().copied().map(value).collect()
    }

    pub fn exact_up_to(&self) -> usize {
        self.by_size
            .partition_point(|chance| chance.relative_sem.is_none())
            - 1
    }

    pub fn peak(&self) -> EffectiveCapacity {
        let counted = self.exact_up_to();
        let exact = counted == self.capacity[1] || is_past_peak(&self.by_size[..=counted]);
        effective::peak(&self.by_size, exact)
    }
}

/// Each round grows fewer sets than the last, four times as far. So small sizes, which hold the
/// peak, are the most precise. Where growth alone stops being reliable, a last round with
/// swaps goes further.
fn estimate_rest(
    sets: &Sets,
    by_size: &mut Vec<Chance>,
    upper: usize,
    seed: u64,
    monitor: &Monitor,
) -> Option<()> {
    let stage = Stage::new("estimating p_γ by size", upper, monitor);
    let is_affordable = |size, swaps| {
        sets.cost_to_grow(size, swaps) * Sampling::LEAST_GROUPS as f64 <= MOST_ROUND_WORK
    };
    let round = |known: usize, size, swaps, work: f64| {
        let count = (work / sets.cost_to_grow(size, swaps)) as usize;
        let estimates = sets.estimate(sets.sampling(count, size, swaps, seed), monitor)?;
        let is_reliable = |chance: &Chance| chance.relative_sem <= Some(MOST_RELATIVE_SEM);
        Some(Vec::from_iter(
            estimates.into_iter().skip(known).take_while(is_reliable),
        ))
    };
    while by_size.len() <= upper {
        let known = by_size.len() - 1;
        let size = (4 * known).max(16).min(upper);
        if !is_affordable(size, 0) && is_past_peak(by_size) {
            break;
        }
        let work = if is_past_peak(by_size) {
            ROUND_WORK
        } else {
            SAMPLING_WORK
        };
        by_size.extend(round(known, size, 0, work)?);
        stage.advance(size - known)?;
        if by_size.len() <= size {
            break;
        }
    }
    let size = (2 * by_size.len()).min(upper);
    if by_size.len() <= size && is_affordable(size, SWAPS) {
        let is_precise = |chance: &&Chance| chance.relative_sem <= Some(MOST_RELATIVE_SEM / 4.0);
        let precise = by_size.iter().take_while(is_precise).count();
        let further = round(precise - 1, size, SWAPS, SAMPLING_WORK)?;
        if precise + further.len() > by_size.len() {
            by_size.splice(precise.., further);
        }
    }
    Some(())
}

/// Replaces estimates up to twice the peak's size where plain draws are more precise.
fn sharpen_peak(sets: &Sets, by_size: &mut [Chance], seed: u64, monitor: &Monitor) -> Option<()> {
    let size = (2 * effective::peak(by_size, false).size).min(by_size.len() - 1);
    let count = (SAMPLING_WORK / sets.cost_to_draw(size)).floor();
    let would_gain =
        |chance: Chance| Some((variance_of_a_draw(chance) / count).sqrt()) < chance.relative_sem;
    if by_size[..=size].iter().copied().any(would_gain) {
        let drawn = sets.draw(count as usize, size, seed, monitor)?;
        let pairs = by_size[1..].iter_mut().zip(drawn);
        pairs
            .filter(|(old, _)| would_gain(**old))
            .for_each(|(old, new)| *old = new);
    }
    Some(())
}

pub(super) fn log10(chance: Chance) -> f64 {
    match effective::probability(chance) {
        probability if probability.is_normal() => libm::log10(probability),
        _ => libm::log10(chance.scaled) - f64::from(chance.halvings) * std::f64::consts::LOG10_2,
    }
}
