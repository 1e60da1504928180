//! Weight matrices, and the passes over them that training spends its time in.

use crate::neural::block::{Block, WIDTH};
use stroop_kernels::random::Stream;

/// A matrix whose rows are padded with zeros to whole blocks.
#[derive(Clone, Debug, PartialEq)]
pub struct Weights {
    pub blocks: Vec<Block>,
    pub row_length: usize,
}

impl Weights {
    pub fn random(rows: usize, columns: usize, range: f64, stream: &mut Stream) -> Weights {
        let mut draw = || (range * (2.0 * stream.unit() - 1.0)) as f32;
        Weights {
            blocks: (0..rows)
                .flat_map(|_| Block::padded(columns, &mut draw))
                .collect(),
            row_length: columns.div_ceil(WIDTH),
        }
    }

    /// Adds the rows of the active `units` to `net`, four in a pass.
    #[inline(always)]
    pub fn feed(&self, units: &[usize], net: &mut [Block]) {
        let length = net.len();
        let row = |unit: usize| &self.blocks[unit * self.row_length..][..length];
        let (fours, rest) = units.as_chunks();
        for &[a, b, c, d] in fours {
            let weights = row(a).iter().zip(row(b)).zip(row(c).iter().zip(row(d)));
            for (net, ((&a, &b), (&c, &d))) in net.iter_mut().zip(weights) {
                *net = *net + a + b + c + d;
            }
        }
        for &unit in rest {
            for (net, &weight) in net.iter_mut().zip(row(unit)) {
                *net = *net + weight;
            }
        }
    }

    /// Each row's product with `activity`, lane by lane. Two rows go at once, so that neither sum waits.
    #[inline(always)]
    pub fn multiply(&self, activity: &[Block], products: &mut [Block]) {
        for (pair, stored) in self
            .blocks
            .chunks(2 * activity.len())
            .zip(products.chunks_mut(2))
        {
            // A last row without a partner stands in for both.
            let (first, second) = (
                &pair[..activity.len()],
                &pair[pair.len() - activity.len()..],
            );
            let mut sums = [Block::ZERO; 2];
            for ((&a, &b), &activity) in first.iter().zip(second).zip(activity) {
                sums = [sums[0] + a * activity, sums[1] + b * activity];
            }
            stored[0] = sums[0];
            stored[stored.len() - 1] = sums[1];
        }
    }

    /// Sets `sent` to the rows weighted by their units' `steps`, and moves each row by its step times `activity`.
    #[inline(always)]
    pub fn backpropagate(&mut self, steps: &[Block], activity: &[Block], sent: &mut [Block]) {
        sent.fill(Block::ZERO);
        let step = |unit: usize| Block::splat(steps[unit / WIDTH].0[unit % WIDTH]);
        for (place, pair) in self.blocks.chunks_mut(2 * activity.len()).enumerate() {
            let (first, second) = pair.split_at_mut(activity.len());
            let (s, t) = (step(2 * place), step(2 * place + 1));
            if second.is_empty() {
                for ((a, sent), &activity) in first.iter_mut().zip(&mut *sent).zip(activity) {
                    (*sent, *a) = (*sent + *a * s, *a - activity * s);
                }
            }
            for (((a, b), sent), &activity) in
                first.iter_mut().zip(second).zip(&mut *sent).zip(activity)
            {
                *sent = *sent + *a * s + *b * t;
                (*a, *b) = (*a - activity * s, *b - activity * t);
            }
        }
    }

    /// Subtracts `step` from the rows of the active `units`.
    #[inline(always)]
    pub fn descend(&mut self, units: &[usize], step: &[Block]) {
        for &unit in units {
            let row = &mut self.blocks[unit * self.row_length..][..step.len()];
            for (weight, &step) in row.iter_mut().zip(step) {
                *weight = *weight - step;
            }
        }
    }
}
