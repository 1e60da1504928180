//! Estimates p_γ by growing random independent sets (Knuth 1975; Rosenbluth and Rosenbluth 1955).
//!
//! Of M tasks, a set of k has some number a that can join it, so a random next task would with
//! chance a/(M−k). The set takes one of the a and is weighted by that chance. Its weight at size γ
//! has mean p_γ, however small that is. A group of sets grows in step, and when their weights have
//! drifted apart, copies of heavy sets replace light ones, which keeps the mean (sequential Monte
//! Carlo). Groups are independent, so their spread gives the standard error.
//!
//! Growth alone jams well short of the capacity. To get further, a set can follow each step with
//! swaps: it drops a random task and takes a random one that fits, which keeps all sets of its size
//! equally likely.

use super::open::Open;
use super::{Chance, LEAST_SHARED, Sets, guide};
use crate::random::Stream;
use crate::{Monitor, Task};
use rayon::prelude::*;

/// Weights are scaled up by 2 to this power whenever they have fallen that far.
const HALVINGS: i32 = 256;
const SMALL: f64 = f64::from_bits((1023 - HALVINGS as u64) << 52);

/// The most memory for one group of growing sets.
const GROUP_BYTES: usize = 2 << 20;

/// How many sets to grow, and how far.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    pub(super) size: usize,
    groups: usize,
    /// The sets in each group.
    pub(super) sets: usize,
    /// The swaps after each step.
    pub(super) swaps: usize,
    seed: u64,
    guided: bool,
}

impl Sampling {
    /// The fewest independent groups whose spread gives a standard error.
    pub const LEAST_GROUPS: usize = 32;

    /// The same number of sets, grown so as to meet the rare ones that carry the weight where
    /// [tasks differ](Sets::is_uneven). That is slower, and less precise near the peak.
    pub fn guided(self) -> Sampling {
        Sampling {
            guided: true,
            ..self
        }
    }
}

impl Sets<'_> {
    /// Arranges for about `count` sets, and at least one to a group, to grow to `size` with `swaps`
    /// after each step. Different arguments give independent estimates.
    pub fn sampling(&self, count: usize, size: usize, swaps: usize, seed: u64) -> Sampling {
        let room = GROUP_BYTES / (8 * Open::<false>(self).words_per_set(size, swaps));
        let sets = (count / Sampling::LEAST_GROUPS).min(room).max(1);
        let groups = (count / sets).max(Sampling::LEAST_GROUPS);
        Sampling {
            size,
            groups,
            sets,
            swaps,
            seed,
            guided: false,
        }
    }

    /// Unbiased estimates of p_1, p_2 and so on, on the current rayon pool. They end before
    /// the size asked for if no set grew that far. Gives `None` if cancelled.
    pub fn estimate(&self, sampling: Sampling, monitor: &Monitor) -> Option<Vec<Chance>> {
        let Sampling {
            size,
            sets,
            swaps,
            seed,
            ..
        } = sampling;
        let rates = sampling
            .guided
            .then(|| self.classes().rates(size.min(self.tasks.len())));
        let group = |group: usize| {
            let [size, sets, swaps, group] = [size, sets, swaps, group].map(|part| part as u64);
            let stream = &mut Stream::keyed(&[self.digest, seed, size, sets, swaps, group]);
            self.simd.vectorise(
                #[inline(always)]
                || match (&rates, self.words) {
                    (Some(rates), _) => {
                        guide::grow(Open::<false, true>(self), sampling, rates, stream, monitor)
                    }
                    (None, [1, 1]) => grow(Open::<true>(self), sampling, stream, monitor),
                    _ => grow(Open::<false>(self), sampling, stream, monitor),
                },
            )
        };
        let least_groups =
            (LEAST_SHARED / (sets as f64 * self.cost_to_grow(size, swaps))) as usize + 1;
        let groups = (0..sampling.groups).into_par_iter();
        let groups: Option<Vec<_>> = groups.with_min_len(least_groups).map(group).collect();
        let groups = groups?;
        let reached = groups.iter().map(Vec::len).max().unwrap_or(0);
        Some((0..reached).map(|place| mean(&groups, place)).collect())
    }

    /// The least relative error to state for an estimate. Where tasks differ, a kind of set that was
    /// never met leaves no trace in the spread. Its share is probably below 3 in the number of sets.
    pub fn least_error(&self, sampling: Sampling, probability: f64) -> f64 {
        let one_set = 1.0 / (sampling.groups * sampling.sets) as f64;
        match (self.is_uneven(), sampling.guided) {
            (false, _) => 0.0,
            // An unguided set weighs from 0 to 1.
            (true, false) => one_set * (1.0 / probability - 1.0).max(1.0),
            (true, true) => one_set,
        }
    }
}

/// A group's estimate, and the number of times that it was divided by `SMALL`.
pub(super) type Weight = (f64, i32);

/// A group's estimates so far.
#[derive(Default)]
pub(super) struct Estimates {
    pub by_size: Vec<Weight>,
}

impl Estimates {
    /// Adds the next size, whose chance is `ratio` times the last.
    pub fn push(&mut self, ratio: f64) {
        let (last, scalings) = self.by_size.last().copied().unwrap_or((1.0, 0));
        self.by_size.push(match last * ratio {
            estimate if estimate < SMALL => (estimate / SMALL, scalings + 1),
            estimate => (estimate, scalings),
        });
    }
}

/// Whether weights with this sum and sum of squares are so unequal that it pays to resample.
pub(super) fn has_drifted(sum: f64, squares: f64, sets: usize) -> bool {
    sum * sum / squares < 0.7 * sets as f64
}

#[inline(always)]
fn grow<const NARROW: bool>(
    open: Open<NARROW>,
    Sampling {
        size, sets, swaps, ..
    }: Sampling,
    stream: &mut Stream,
    monitor: &Monitor,
) -> Option<Vec<Weight>> {
    let (stride, tasks) = (open.words_per_set(size, swaps), open.0.tasks.len());
    let mut group = open.empty(stride).repeat(sets);
    // Relative weights, with a mean of 1.
    let mut weights = vec![1.0; sets];
    let mut estimates = Estimates::default();
    for grown in 0..size.min(tasks) {
        let (mut sum, mut squares) = (0.0, 0.0);
        for (set, weight) in group.chunks_exact_mut(stride).zip(&mut weights) {
            if monitor.is_cancelled() {
                return None;
            }
            if grown > 0 && open.choices(set) > 0 {
                let task = open.choose(set, stream);
                add_and_swap(open, set, task, grown, swaps, stream);
            }
            *weight *= open.choices(set) as f64;
            sum += *weight;
            squares += *weight * *weight;
        }
        if sum == 0.0 {
            break;
        }
        let mean = sum / sets as f64;
        estimates.push(mean / (tasks - grown) as f64);
        weights.iter_mut().for_each(|weight| *weight /= mean);
        if has_drifted(sum, squares, sets) {
            resample(&mut group, &mut weights, stream);
        }
    }
    Some(estimates.by_size)
}

/// Brings a set to `size` tasks with `task`, and then replaces one at random, `swaps` times.
#[inline(always)]
pub(super) fn add_and_swap<const NARROW: bool, const CLASSED: bool>(
    open: Open<NARROW, CLASSED>,
    set: &mut [u64],
    mut task: Task,
    size: usize,
    swaps: usize,
    stream: &mut Stream,
) {
    if swaps == 0 {
        return open.add(set, task);
    }
    let (set, rest) = set.split_at_mut(open.stride());
    let (ends, members) = rest.split_at_mut(open.stride());
    let flip = |ends: &mut [u64], task: Task| {
        open.flip(ends, 0, task.input);
        open.flip(ends, 1, task.output);
    };
    let mut place = size - 1;
    for swap in 0..=swaps {
        if swap > 0 {
            place = stream.below(size);
            let [input, output] = bytemuck::cast(members[place]);
            flip(ends, Task { input, output });
            open.remove(set, Task { input, output }, ends);
            task = open.choose(set, stream);
        }
        open.add(set, task);
        flip(ends, task);
        members[place] = bytemuck::cast([task.input, task.output]);
    }
}

/// Leaves each set as many copies, on average, as its weight (systematic resampling). Gives the
/// place that each new copy came from, and went to.
pub(super) fn resample(
    group: &mut [u64],
    weights: &mut [f64],
    stream: &mut Stream,
) -> Vec<(usize, usize)> {
    let stride = group.len() / weights.len();
    let (mut copied, mut dropped) = (Vec::new(), Vec::new());
    let mut total = stream.unit();
    for (set, weight) in weights.iter_mut().enumerate() {
        let before = total as usize;
        total += std::mem::replace(weight, 1.0);
        match total as usize - before {
            0 => dropped.push(set),
            copies => copied.extend(std::iter::repeat_n(set, copies - 1)),
        }
    }
    let moves = Vec::from_iter(copied.into_iter().zip(dropped));
    for &(from, to) in &moves {
        group.copy_within(from * stride..(from + 1) * stride, to * stride);
    }
    moves
}

/// The mean over groups of the estimate at `place`. A group that did not get there counts as 0.
fn mean(groups: &[Vec<Weight>], place: usize) -> Chance {
    let reached = groups.iter().filter_map(|group| group.get(place));
    let scalings = reached.map(|weight| weight.1).min().unwrap_or(0);
    let values = groups.iter().map(|group| match group.get(place) {
        Some(&(value, own)) if own == scalings => value,
        Some(&(value, own)) if own == scalings + 1 => value * SMALL,
        _ => 0.0,
    });
    let count = groups.len() as f64;
    let scaled = values.clone().sum::<f64>() / count;
    let deviations = values.map(|value| value / scaled - 1.0);
    let squares: f64 = deviations.map(|deviation| deviation * deviation).sum();
    Chance {
        scaled,
        halvings: HALVINGS * scalings,
        relative_sem: Some((squares / (count * (count - 1.0))).sqrt()),
    }
}
