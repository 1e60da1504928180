//! Estimates p_γ by drawing random tasks until two interfere.
//!
//! This reaches only large chances. But where a few hubs carry most of the interference, growing
//! a set is slow and its weight varies widely, and then this is the cheaper way to the peak.

use super::{Chance, LEAST_SHARED, Sets};
use crate::random::Stream;
use crate::{Monitor, Task};
use rayon::prelude::*;

/// The draws from one random stream.
const CHUNK: usize = 256;

impl Sets<'_> {
    /// About how many operations it takes to draw `size` tasks and check them.
    pub fn cost_to_draw(&self, size: usize) -> f64 {
        let lookup = if self.bit_rows.is_some() { 2.0 } else { 12.0 };
        size as f64 * (8.0 + lookup * size as f64)
    }

    /// Like [`Sets::estimate`], from at least `count` draws of up to `size` tasks.
    pub fn draw(
        &self,
        count: usize,
        size: usize,
        seed: u64,
        monitor: &Monitor,
    ) -> Option<Vec<Chance>> {
        let size = size.min(self.tasks.len());
        let chunk = |chunk: usize| {
            let stream = &mut Stream::keyed(&[self.digest, seed, size as u64, chunk as u64]);
            let (mut independent, mut set) = (vec![0u64; size], Vec::with_capacity(size));
            for _ in 0..CHUNK {
                set.clear();
                while set.len() < size {
                    let task = self.tasks[stream.below(self.tasks.len())];
                    let interferes = |&&other: &&Task| {
                        self.feeds(task.input, other.output) || self.feeds(other.input, task.output)
                    };
                    match set.iter().find(interferes) {
                        // A task that is already in the set interferes with no other member.
                        Some(&other) if other == task => continue,
                        Some(_) => break,
                        None => independent[set.len()] += 1,
                    }
                    set.push(task);
                }
            }
            (!monitor.is_cancelled()).then_some(independent)
        };
        let add = |a: Vec<u64>, b: Vec<u64>| Some(a.iter().zip(b).map(|(a, b)| a + b).collect());
        let chunks = count.div_ceil(CHUNK).max(1);
        let least_chunks = (LEAST_SHARED / (CHUNK as f64 * self.cost_to_draw(size))) as usize + 1;
        let counts = (0..chunks)
            .into_par_iter()
            .with_min_len(least_chunks)
            .map(chunk);
        let counts = counts.try_reduce(|| vec![0; size], add)?;
        let chance = |independent: u64| {
            let scaled = independent as f64 / (chunks * CHUNK) as f64;
            let relative_sem = Some(((1.0 - scaled) / independent as f64).sqrt());
            Chance {
                scaled,
                halvings: 0,
                relative_sem,
            }
        };
        Some(
            counts
                .into_iter()
                .take_while(|&count| count > 0)
                .map(chance)
                .collect(),
        )
    }

    #[inline]
    fn feeds(&self, input: u32, output: u32) -> bool {
        if let Some(graph) = self.graph {
            return input == output || graph.has_edge(input as usize, output as usize);
        } else if let Some([rows, _]) = &self.bit_rows {
            return super::open::holds(&rows[input as usize * self.words[1]..], output);
        }
        let outputs = self.network.inputs().neighbours(input as usize);
        let inputs = self.network.outputs().neighbours(output as usize);
        match outputs.len() <= inputs.len() {
            true => outputs.binary_search(&output).is_ok(),
            false => inputs.binary_search(&input).is_ok(),
        }
    }
}
