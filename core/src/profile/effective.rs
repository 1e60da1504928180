//! A network's effective capacity: the largest γ·p_γ (Petri et al. 2021).

use serde::Serialize;
use stroop_kernels::chance::{Chance, Sampling, Sets, Vertices};
use stroop_kernels::simd::Level;
use stroop_kernels::{Graph, Monitor, Network};

/// The standard error that is aimed at, as a share of the effective capacity.
const PRECISION: f64 = 0.003;

/// The operations spent on counting one size exactly, and at most on a round of estimates.
const COUNTING_WORK: f64 = 1e5;
pub(super) const SAMPLING_WORK: f64 = 2e8;

/// Fewer sets than this could miss a rare task that interferes with most others.
const LEAST_SETS: f64 = 512.0;

/// The most tasks done on average, if a random set earns its size or, if it interferes, nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct EffectiveCapacity {
    /// The largest γ·p_γ.
    pub value: f64,
    /// The smallest γ that reaches it.
    pub size: usize,
    /// The standard error of `value`, which is 0 if p_γ was counted at that size.
    pub sem: f64,
    /// No estimate went into it.
    pub exact: bool,
}

/// The effective capacity of a network of any size, on the current rayon pool, or `None` if
/// cancelled. It depends on the network alone. It is exact where that is cheap. Otherwise its
/// standard error is about 0.3%, or more in a huge network with very uneven degrees.
///
/// ```
/// use stroop_core::kernels::{Monitor, Network, simd::Level};
/// use stroop_core::profile::effective_capacity;
///
/// // Five of the six pairs of tasks are independent.
/// let network = Network::from_rows(4, [vec![0, 1], vec![2], vec![3]]).unwrap();
/// let best = effective_capacity(&network, Level::Avx512, &Monitor::default()).unwrap();
/// assert_eq!((best.value, best.size, best.exact), (10.0 / 6.0, 2, true));
/// ```
pub fn effective_capacity(
    network: &Network,
    simd: Level,
    monitor: &Monitor,
) -> Option<EffectiveCapacity> {
    let mut rows = network.sides().iter().flat_map(|side| side.rows());
    if rows.all(|row| row.len() <= 1) {
        return Some(without_interference(network.task_count()));
    }
    of_sets(&Sets::of(network, simd), monitor)
}

/// The same for any interference graph.
pub fn effective_capacity_of_graph(
    graph: &Graph,
    simd: Level,
    monitor: &Monitor,
) -> Option<EffectiveCapacity> {
    match graph.edge_count() {
        0 => Some(without_interference(graph.vertex_count())),
        _ => of_sets(&Vertices::of(graph).sets(simd), monitor),
    }
}

fn without_interference(size: usize) -> EffectiveCapacity {
    EffectiveCapacity {
        value: size as f64,
        size,
        sem: 0.0,
        exact: true,
    }
}

fn of_sets(sets: &Sets, monitor: &Monitor) -> Option<EffectiveCapacity> {
    let (_, mut chances) = count_small_sets(sets, COUNTING_WORK, is_past_peak, monitor)?;
    let counted = chances.len();
    if is_past_peak(&chances) {
        return Some(peak(&chances, true));
    }
    // Sizes at which no set arrived get a chance of 0.
    let adopt = |chances: &mut Vec<Chance>, estimates: Vec<Chance>, size: usize| {
        chances.truncate(counted);
        chances.extend(estimates.iter().skip(counted - 1));
        chances.resize(size + 1, exactly(0.0));
    };
    let grow = |size| sets.estimate(sets.sampling(Sampling::LEAST_GROUPS, size, 0, 0), monitor);

    // A pilot finds how far sets must grow, and how many are needed.
    let (pilot, mut size) = (Sampling::LEAST_GROUPS as f64, counted);
    adopt(&mut chances, grow(size)?, size);
    while !is_past_peak(&chances) {
        size = next_size(&chances);
        adopt(&mut chances, grow(size)?, size);
    }
    let best = peak(&chances, false);
    // Every size must be known well enough to be the answer, or to be ruled out.
    let needed = |relative_variance: &dyn Fn(Chance) -> f64| {
        let for_size = |size: usize| {
            let value = size as f64 * probability(chances[size]);
            let share = value / (PRECISION * best.value).max((best.value - value) / 5.0);
            if value > 0.0 {
                relative_variance(chances[size]) * share * share
            } else {
                0.0
            }
        };
        (counted..=size).map(for_size).fold(0.0, f64::max)
    };
    let to_grow = needed(&|chance| chance.relative_sem.map_or(0.0, |sem| pilot * sem * sem));
    if best.size < counted && to_grow <= pilot {
        return Some(best);
    }

    // The answer comes from fresh sets, so that the pilot's luck does not bias it.
    let [to_grow, to_draw] =
        [to_grow, needed(&variance_of_a_draw)].map(|count| count.max(LEAST_SETS));
    let (growing, drawing) = (sets.cost_to_grow(size, 0), sets.cost_to_draw(size));
    let estimates = if to_draw * drawing < to_grow * growing {
        sets.draw(
            to_draw.min(SAMPLING_WORK / drawing) as usize,
            size,
            1,
            monitor,
        )
    } else {
        let count = to_grow.min(SAMPLING_WORK / growing);
        let sampling = sets.sampling(count as usize, size, 0, 1);
        let mut estimates = sets.estimate(sampling, monitor);
        for chance in estimates.iter_mut().flatten() {
            let least = sets.least_error(sampling, probability(*chance));
            chance.relative_sem = chance.relative_sem.map(|sem| sem.max(least));
        }
        estimates
    };
    adopt(&mut chances, estimates?, size);
    Some(peak(&chances, false))
}

/// The variance of one plain draw, as a share of the square of its chance.
pub(super) fn variance_of_a_draw(chance: Chance) -> f64 {
    1.0 / probability(chance) - 1.0
}

/// The number of sets and p_γ for each size from 0, for as long as one more size takes at most
/// `work` operations and the chances are not yet `enough`.
pub(super) fn count_small_sets(
    sets: &Sets,
    work: f64,
    enough: fn(&[Chance]) -> bool,
    monitor: &Monitor,
) -> Option<(Vec<u64>, Vec<Chance>)> {
    let tasks = sets.task_count();
    let (mut counts, mut chances) = (vec![1, tasks as u64], vec![exactly(1.0); 2]);
    let mut subsets = tasks as f64;
    for size in 2..=tasks {
        if enough(&chances) || sets.cost_to_count(counts[size - 1]) > work {
            break;
        }
        counts.push(sets.count(size, monitor)?);
        subsets = subsets * (tasks + 1 - size) as f64 / size as f64;
        chances.push(exactly(counts[size] as f64 / subsets));
    }
    Some((counts, chances))
}

pub(super) fn exactly(probability: f64) -> Chance {
    Chance {
        scaled: probability,
        halvings: 0,
        relative_sem: None,
    }
}

/// The nearest `f64`, which may be 0.
pub(super) fn probability(chance: Chance) -> f64 {
    libm::ldexp(chance.scaled, -chance.halvings)
}

/// The natural logarithm, however small the chance is.
pub(super) fn logarithm(chance: Chance) -> f64 {
    libm::log(chance.scaled) - f64::from(chance.halvings) * std::f64::consts::LN_2
}

/// Whether no larger size can beat the last. By the Kruskal–Katona theorem p_γ^(1/γ) never rises,
/// so that holds once p_k·(1 + 1/k)^k ≤ 1. The power is below e·(2k+1)/(2k+2).
pub(super) fn is_past_peak(chances: &[Chance]) -> bool {
    let size = chances.len() - 1;
    let power = std::f64::consts::E * (1.0 - 0.5 / (size + 1) as f64);
    probability(chances[size]) * power <= 1.0
}

/// A size that is probably past the peak, since −ln p_γ grows about as the number of pairs.
fn next_size(chances: &[Chance]) -> usize {
    let size = chances.len() - 1;
    let growth = (-1.2 / libm::log(probability(chances[size]).min(0.999))).sqrt();
    ((size as f64 * growth.min(8.0)) as usize).max(size + 1)
}

/// The largest γ·p_γ, given p_γ from γ = 0.
pub(super) fn peak(chances: &[Chance], exact: bool) -> EffectiveCapacity {
    let mut best = EffectiveCapacity {
        value: 0.0,
        size: 0,
        sem: 0.0,
        exact,
    };
    for (size, &chance) in chances.iter().enumerate() {
        let value = size as f64 * probability(chance);
        // The margin keeps rounding from breaking a tie.
        if value > best.value * (1.0 + 1e-14) {
            let sem = value * chance.relative_sem.unwrap_or(0.0);
            best = EffectiveCapacity {
                value,
                size,
                sem,
                exact,
            };
        }
    }
    best
}
