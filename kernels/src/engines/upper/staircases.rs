//! A cover by staircases, for banded networks such as the ring, however they are labelled.
//!
//! Put some inputs in order, and give each the outputs that it shares with all before it. Any two
//! of those tasks interfere, as the earlier input feeds the later one's output. Where neighbouring
//! inputs share most of their outputs, such a clique has about P²/2 tasks instead of 2P.

use super::{Attempt, counting};
use crate::Network;
use std::cmp::Reverse;

/// The most paths of two edges, which the work is proportional to.
const MOST_WORK: u64 = 300_000_000;
/// The inputs whose staircases decide whether the rest are worth building.
const PROBES: usize = 8;

pub(super) fn bound(attempt: &Attempt) -> Option<usize> {
    let network = attempt.network;
    let rows = network.sides().iter().flat_map(|side| side.rows());
    if rows.map(|row| (row.len() as u64).pow(2)).sum::<u64>() > 2 * MOST_WORK {
        return None;
    }
    let inputs = network.inputs().len();
    let mut builder = Builder::new(network);
    let (mut cliques, mut members) = (0, 0);
    for input in (0..inputs).step_by(inputs.div_ceil(PROBES)) {
        cliques += builder.staircases(input, |_| members += 1);
    }
    // Even a perfectly level cover would give tasks / (the mean size of a clique).
    if 10 * network.task_count() as u64 * cliques >= 9 * (attempt.upper as u64 + 1) * members {
        return None;
    }
    let mut cover = vec![0; network.task_count()];
    cliques = 0;
    for input in 0..inputs {
        attempt.proceed()?;
        cliques += builder.staircases(input, |task| cover[task] += 1);
    }
    Some(counting::by_cliques(network, cover, cliques))
}

struct Builder<'a> {
    network: &'a Network,
    /// The index of each input's first task.
    firsts: Vec<usize>,
    /// The outputs that each input shares with the one in hand; 0 between calls.
    shared: Vec<u32>,
    /// The step of the staircases that each output has lasted to. Steps are never numbered twice.
    lasted: Vec<u64>,
    step: u64,
}

impl<'a> Builder<'a> {
    fn new(network: &'a Network) -> Self {
        let advance =
            |next: &mut usize, row: &[u32]| Some(std::mem::replace(next, *next + row.len()));
        Builder {
            network,
            firsts: network.inputs().rows().scan(0, advance).collect(),
            shared: vec![0; network.inputs().len()],
            lasted: vec![0; network.outputs().len()],
            step: 0,
        }
    }

    /// Builds the staircases that lead away from `input`, in either direction along a band. Gives
    /// `member` the index of each of their tasks, and returns how many there were.
    fn staircases(&mut self, input: usize, mut member: impl FnMut(usize)) -> u64 {
        let [inputs, outputs] = self.network.sides();
        let feeding = |&output: &u32| outputs.neighbours(output as usize);
        let row = inputs.neighbours(input);
        for &other in row.iter().flat_map(feeding) {
            self.shared[other as usize] += 1;
        }
        // The outputs at the ends of a band's row are those whose inputs share the least with it.
        let likeness = |output: &u32| {
            feeding(output)
                .iter()
                .map(|&other| u64::from(self.shared[other as usize]))
                .sum::<u64>()
        };
        let mut ends = row.to_vec();
        ends.sort_by_cached_key(likeness);
        ends.truncate(2);
        for end in &ends {
            let mut order = feeding(end).to_vec();
            order.sort_by_key(|&other| Reverse(self.shared[other as usize]));
            self.step += 1;
            row.iter()
                .for_each(|&output| self.lasted[output as usize] = self.step);
            for other in order.into_iter().map(|other| other as usize) {
                for (&output, task) in inputs.neighbours(other).iter().zip(self.firsts[other]..) {
                    if self.lasted[output as usize] == self.step {
                        self.lasted[output as usize] += 1;
                        member(task);
                    }
                }
                self.step += 1;
            }
        }
        for &other in row.iter().flat_map(feeding) {
            self.shared[other as usize] = 0;
        }
        ends.len() as u64
    }
}
