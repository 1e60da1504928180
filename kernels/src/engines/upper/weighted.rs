//! Weighted edge counting, for irregular networks.
//!
//! The tasks that touch one edge form a clique, and edge counting gives all these cliques the same
//! weight. The best weights solve the dual of a linear programme, approached here by the
//! primal-dual method of Chambolle and Pock. Any weights give a true bound, and it is worked out
//! from them in integers, so the iteration's rounding cannot make it false.

use super::{Attempt, counting};
use crate::Network;
use crate::engines::relaxation::primal_dual::{move_price, move_share};
use std::ops::{Add, Sub};

/// The most visits to tasks, over all steps.
const MOST_WORK: usize = 400_000_000;
const STEPS: std::ops::RangeInclusive<usize> = 30..=200;
/// Weights are rounded to multiples of 1 / `SCALE`.
const SCALE: f32 = (1 << 24) as f32;

pub(super) fn bound(attempt: &Attempt) -> Option<usize> {
    let network = attempt.network;
    let steps = (MOST_WORK / network.task_count()).min(*STEPS.end());
    let regular = network
        .sides()
        .iter()
        .all(|side| counting::common_degree(side).is_some());
    // On a regular network equal weights are the best. Where another method has halved the bound by
    // edges, no weights will catch up.
    if regular || !STEPS.contains(&steps) || 2 * attempt.upper < counting::bound(network) {
        return None;
    }
    let degrees = network
        .sides()
        .each_ref()
        .map(|side| side.rows().map(|row| row.len() as f32).collect::<Vec<_>>());
    let mut weights = vec![0.0f32; network.task_count()];
    let mut shares = vec![0.0f32; network.task_count()];
    let mut ahead = shares.clone();
    for _ in 0..steps {
        attempt.proceed()?;
        let step = |at: [usize; 2]| 1.0 / (degrees[0][at[0]] + degrees[1][at[1]] - 1.0);
        for_each_touching(network, &weights, |task, ends, cover| {
            let [change, lead] = move_share::<false, _>(shares[task], cover, step(ends));
            (ahead[task], shares[task]) = (lead, shares[task] + change);
        });
        for_each_touching(network, &ahead, |task, ends, load| {
            weights[task] += move_price(weights[task], load, step(ends));
        });
    }
    drop((shares, ahead));
    let weights: Vec<u64> = weights
        .into_iter()
        .map(|weight| (weight.min(1.0) * SCALE) as u64)
        .collect();
    let mut cover = Vec::with_capacity(weights.len());
    for_each_touching(network, &weights, |_, _, sum| cover.push(sum));
    Some(counting::by_cliques(network, cover, weights.iter().sum()))
}

/// Gives `visit` each task's index, its ends, and the sum of `values` over the tasks that touch it.
fn for_each_touching<T: Copy + Default + Add<Output = T> + Sub<Output = T>>(
    network: &Network,
    values: &[T],
    mut visit: impl FnMut(usize, [usize; 2], T),
) {
    let mut at_output = vec![T::default(); network.outputs().len()];
    let mut first = 0;
    for row in network.inputs().rows() {
        for (&output, &value) in row.iter().zip(&values[first..]) {
            at_output[output as usize] = at_output[output as usize] + value;
        }
        first += row.len();
    }
    first = 0;
    for (input, row) in network.inputs().rows().enumerate() {
        let values = &values[first..][..row.len()];
        let at_input = values.iter().fold(T::default(), |sum, &value| sum + value);
        for ((&output, &value), task) in row.iter().zip(values).zip(first..) {
            visit(
                task,
                [input, output as usize],
                at_input + at_output[output as usize] - value,
            );
        }
        first += row.len();
    }
}
