//! p_γ for every size: counted where that is within reach, and otherwise estimated.

use super::counts::{Count, ratio};
use super::effective::{self, EffectiveCapacity, count_small_sets, exactly, is_past_peak};
use super::pieces::Split;
use super::rounds::{estimate_rest, sharpen_peak};
use super::{Options, Tasks, bounds};
use stroop_kernels::chance::{Chance, Sets, Vertices};
use stroop_kernels::count::{BigUint, add_piece};
use stroop_kernels::{Monitor, Network};

/// The operations spent on counting one size by listing.
const COUNTING_WORK: f64 = 3e7;

/// What is known of a network's independent sets, by size from 0.
pub(super) struct Chances {
    /// Lower and upper bounds.
    pub capacity: [usize; 2],
    pub sets: Vec<Count>,
    by_size: Vec<Chance>,
}

impl Chances {
    pub fn counted(counts: &[BigUint], tasks: usize) -> Chances {
        let mut subsets = BigUint::from(1u8);
        let chance = |(size, sets)| {
            let chance = ratio(sets, &subsets);
            subsets = &subsets * (tasks - size) / (size + 1);
            chance
        };
        Chances {
            capacity: [counts.len() - 1; 2],
            sets: counts.iter().cloned().map(Count).collect(),
            by_size: counts.iter().enumerate().map(chance).collect(),
        }
    }

    /// For tasks whose sets cannot all be counted.
    pub fn uncounted(tasks: Tasks, options: &Options, monitor: &Monitor) -> Option<Chances> {
        let listed = match tasks {
            Tasks::Network(labelled) => {
                return Chances::by_pieces(&labelled.network, options, monitor);
            }
            Tasks::Graph(listed) => listed,
        };
        let capacity = || {
            let (bounds, _) = crate::solve::bracket(listed.structure, &options.settings, monitor);
            (!monitor.is_cancelled()).then_some(bounds)
        };
        Chances::estimated(
            &Vertices::of(&listed.graph).sets(options.settings.simd),
            capacity,
            options,
            monitor,
        )
    }

    /// Counts the pieces of a network that can be, and estimates the others.
    fn by_pieces(network: &Network, options: &Options, monitor: &Monitor) -> Option<Chances> {
        let estimated = |network: &Network| {
            let capacity = || bounds(network, &options.settings, monitor);
            Chances::estimated(
                &Sets::of(network, options.settings.simd),
                capacity,
                options,
                monitor,
            )
        };
        let Some(split) = Split::of(network, options.states, monitor) else {
            return estimated(network);
        };
        let tasks = network.task_count();
        if split.rest.task_count() == 0 {
            return Some(Chances::counted(&split.counted, tasks));
        }
        let rest = estimated(&split.rest)?;
        let listed = Vec::from_iter(rest.sets.into_iter().map(|count| count.0));
        let mut counts = split.counted.clone();
        add_piece(&mut counts, &listed);
        if listed.len() <= rest.capacity[1] {
            counts.truncate(listed.len());
        }
        let mut whole = Chances::counted(&counts, tasks);
        whole.capacity = rest.capacity.map(|bound| bound + split.counted.len() - 1);
        let estimates = split.chances(tasks, &rest.by_size, rest.capacity[1]);
        whole.by_size.extend(estimates.iter().skip(counts.len()));
        Some(whole)
    }

    /// Counts the small ones of `sets`, which have tasks, and estimates the rest.
    fn estimated(
        sets: &Sets,
        capacity: impl FnOnce() -> Option<[usize; 2]>,
        options: &Options,
        monitor: &Monitor,
    ) -> Option<Chances> {
        let has_none = |chances: &[Chance]| chances[chances.len() - 1].scaled == 0.0;
        let (mut counts, mut by_size) = count_small_sets(sets, COUNTING_WORK, has_none, monitor)?;
        let capacity = if has_none(&by_size) {
            counts.pop();
            by_size.pop();
            [counts.len() - 1; 2]
        } else {
            capacity()?
        };
        let [lower, upper] = capacity;
        if lower == sets.task_count() {
            by_size.resize(lower + 1, exactly(1.0));
        }
        estimate_rest(sets, &mut by_size, upper, options.seed, monitor)?;
        sharpen_peak(sets, &mut by_size, options.seed, monitor)?;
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

pub(super) fn log10(chance: Chance) -> f64 {
    match effective::probability(chance) {
        probability if probability.is_normal() => libm::log10(probability),
        _ => libm::log10(chance.scaled) - f64::from(chance.halvings) * std::f64::consts::LOG10_2,
    }
}
