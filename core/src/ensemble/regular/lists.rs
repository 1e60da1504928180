//! The chain on lists of outputs, for sparse networks and the complements of nearly full ones.

use super::{mix, sparser_degree};
use crate::ensemble::square;
use crate::ensemble::trade::{Trader, mark};
use crate::kernels::Network;
use crate::kernels::random::Stream;

pub fn run(n: usize, p: usize, rounds: u32, stream: &mut Stream) -> Network {
    let degree = sparser_degree(n, p);
    if degree == 0 {
        return square(n, (0..n).map(|_| 0..n as u32));
    }
    let mut trader = Trader::new(n);
    let mut outputs = pairing(n, degree, stream);
    let mut rows = mix(&mut outputs, n, rounds, stream, |first, second, stream| {
        trader.trade(first, second, stream)
    });
    rows.iter_mut().for_each(|row| row.sort_unstable());
    let drawn = square(n, rows.iter().map(|row| row.iter().copied()));
    if degree == p {
        drawn
    } else {
        drawn.complement()
    }
}

/// The configuration model: deals `degree` copies of every output to the inputs, then swaps each
/// repeat away. Some swap always works when `degree` is small beside `n`.
fn pairing(n: usize, degree: usize, stream: &mut Stream) -> Vec<u32> {
    let marked = &mut vec![false; n];
    let mut outputs = Vec::with_capacity(n * degree);
    for _ in 0..degree {
        outputs.extend(0..n as u32);
    }
    stream.shuffle(&mut outputs);
    for start in (0..outputs.len()).step_by(degree) {
        for place in start..start + degree {
            while marked[outputs[place] as usize] {
                let other = stream.below(outputs.len());
                // Only the rows already repaired must stay free of repeats.
                let other_row = &outputs[other - other % degree..][..degree];
                if other > place || (other < start && !other_row.contains(&outputs[place])) {
                    outputs.swap(place, other);
                }
            }
            marked[outputs[place] as usize] = true;
        }
        mark(marked, &outputs[start..start + degree], false);
    }
    outputs
}
