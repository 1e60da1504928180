//! Estimates p_γ in rounds of growing sets, and keeps only the sizes that the rounds support.

use super::Stage;
use super::effective::{
    self, SAMPLING_WORK, is_past_peak, logarithm, probability, variance_of_a_draw,
};
use stroop_kernels::Monitor;
use stroop_kernels::chance::{Chance, Sampling, Sets};

/// The operations spent on a round of estimates past the peak.
const ROUND_WORK: f64 = 5e7;

/// Past the peak, no round is begun in which even one set to a group takes more than this.
const MOST_ROUND_WORK: f64 = 4e8;

/// An estimate with a larger relative error rests on a few lucky sets, and so does its error.
const MOST_RELATIVE_SEM: f64 = 0.2;

/// Where tasks differ, a kind of set that is taking over can bias a few sizes before it shows in
/// their errors. So this many are left out before the first that is too uncertain.
const WARNING: usize = 2;

/// The smallest chance that uniform growth is trusted with, where tasks differ. No set weighs more
/// than 1, so down to here the sets that a round misses can matter only a little.
const LEAST_UNGUIDED: f64 = 0.05;

/// Student's t with 31 degrees of freedom passes 3 times this as rarely as a normal variable passes 3.
const STUDENT: f64 = 1.09;

/// The swaps after each step in the last round.
const SWAPS: usize = 8;

/// Independent rounds on one network.
struct Rounds<'a> {
    sets: &'a Sets<'a>,
    seed: u64,
    monitor: &'a Monitor,
    /// For each size from 0, the logarithm of a value that some round shows p_γ to exceed.
    floors: Vec<f64>,
}

impl Rounds<'_> {
    /// The estimates after `known`, up to `size` or the first that is too uncertain.
    fn run(
        &mut self,
        [known, size]: [usize; 2],
        swaps: usize,
        work: f64,
        is_for_peak: bool,
    ) -> Option<Vec<Chance>> {
        let count = (work / self.sets.cost_to_grow(size, swaps)) as usize;
        let sampling = self.sets.sampling(count, size, swaps, self.seed);
        let is_uneven = self.sets.is_uneven();
        let is_guided = is_uneven && !is_for_peak;
        let sampling = if is_guided {
            sampling.guided()
        } else {
            sampling
        };
        let mut estimates = self.sets.estimate(sampling, self.monitor)?;
        if is_uneven && is_for_peak {
            estimates.truncate(estimates.partition_point(|&it| probability(it) >= LEAST_UNGUIDED));
        }
        self.floors
            .resize(self.floors.len().max(size + 1), f64::NEG_INFINITY);
        for (chance, floor) in estimates.iter_mut().zip(&mut self.floors[1..]) {
            let least = self.sets.least_error(sampling, probability(*chance));
            let sem = widened(chance.relative_sem.unwrap_or(0.0)).max(least);
            chance.relative_sem = Some(sem);
            // However noisy it is, an unbiased estimate is seldom 20 times too high (Markov).
            *floor = floor.max(logarithm(*chance) - (2.0 * sem).min(3.0));
        }
        // Swaps leave few sets to a group and no rare ones among them, so a miss shows later.
        let most = MOST_RELATIVE_SEM / if is_guided && swaps > 0 { 2.0 } else { 1.0 };
        let is_uncertain = |chance: &Chance| chance.relative_sem > Some(most);
        let mut estimates = estimates.split_off(known.min(estimates.len()));
        if let Some(place) = estimates.iter().position(is_uncertain) {
            estimates.truncate(place.saturating_sub(if is_guided { WARNING } else { 0 }));
        }
        Some(estimates)
    }

    /// Ends `by_size` at the first size past the peak that another round shows to be too low. The
    /// round that missed heavy sets cannot tell, because its error is too low as well.
    fn drop_contradicted(&self, by_size: &mut Vec<Chance>) {
        let is_contradicted = |&size: &usize| {
            let (chance, floor) = (by_size[size], self.floors.get(size));
            let ceiling = chance
                .relative_sem
                .map(|sem| logarithm(chance) + 3.0 * sem + 1e-9);
            is_past_peak(&by_size[..size])
                && ceiling.zip(floor).is_some_and(|(top, &low)| top < low)
        };
        if let Some(size) = (1..by_size.len()).find(is_contradicted) {
            by_size.truncate(size);
        }
    }
}

/// The relative error to state, given the one that the groups' spread gives. That spread is itself
/// uncertain, and weights are skewed, so that an estimate that is too low also has too low a spread.
fn widened(relative_sem: f64) -> f64 {
    STUDENT * relative_sem * (1.0 + 2.0 * relative_sem)
}

/// Each round grows fewer sets than the last, four times as far. So small sizes, which hold the
/// peak, are the most precise. Where growth alone stops being reliable, a last round with
/// swaps goes further.
pub(super) fn estimate_rest(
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
    let mut rounds = Rounds {
        sets,
        seed,
        monitor,
        floors: Vec::new(),
    };
    let (mut reached, mut is_for_peak) = (0, true);
    while by_size.len() <= upper {
        let known = by_size.len() - 1;
        let size = (4 * known).max(16).min(upper);
        if !is_affordable(size, 0) && is_past_peak(by_size) {
            break;
        }
        is_for_peak &= !is_past_peak(by_size);
        let work = if is_for_peak {
            SAMPLING_WORK
        } else {
            ROUND_WORK
        };
        by_size.extend(rounds.run([known, size], 0, work, is_for_peak)?);
        stage.advance(size.saturating_sub(reached.max(known)))?;
        reached = size;
        // Guided rounds take over where uniform growth is no longer trusted.
        if by_size.len() <= size && !(sets.is_uneven() && std::mem::take(&mut is_for_peak)) {
            break;
        }
    }
    rounds.drop_contradicted(by_size);
    let size = (2 * by_size.len()).min(upper);
    if by_size.len() <= size && is_affordable(size, SWAPS) {
        if sets.is_uneven() && reached < size {
            // Swaps bring the rare light sets back to the common kind, so growth alone must check them.
            rounds.run([size, size], 0, ROUND_WORK, false)?;
        }
        let mut further = by_size.clone();
        let mut least = None;
        if sets.is_uneven() {
            // That check is no more precise than the last size that growth alone reached.
            least = by_size[by_size.len() - 1].relative_sem;
        } else {
            let is_precise = |it: &&Chance| it.relative_sem <= Some(MOST_RELATIVE_SEM / 4.0);
            further.truncate(by_size.iter().take_while(is_precise).count());
        }
        let swapped = rounds.run([further.len() - 1, size], SWAPS, SAMPLING_WORK, false)?;
        further.extend(swapped.into_iter().map(|chance| Chance {
            relative_sem: chance.relative_sem.map(|sem| sem.max(least.unwrap_or(0.0))),
            ..chance
        }));
        rounds.drop_contradicted(by_size);
        rounds.drop_contradicted(&mut further);
        if further.len() > by_size.len() {
            *by_size = further;
        }
    }
    Some(())
}

/// Replaces estimates up to twice the peak's size where plain draws are more precise.
pub(super) fn sharpen_peak(
    sets: &Sets,
    by_size: &mut [Chance],
    seed: u64,
    monitor: &Monitor,
) -> Option<()> {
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
