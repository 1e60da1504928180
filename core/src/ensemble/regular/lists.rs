//! The chain on lists of outputs, for sparse networks and the complements of nearly full ones.

use super::{mix, sparser_degree};
use crate::ensemble::independent::shuffle_front;
use crate::ensemble::square;
use crate::kernels::Network;
use crate::kernels::random::Stream;

pub fn run(n: usize, p: usize, rounds: u32, stream: &mut Stream) -> Network {
    let degree = sparser_degree(n, p);
    if degree == 0 {
        return square(n, (0..n).map(|_| 0..n as u32));
    }
    let mut trader = Trader {
        marked: vec![false; n],
        pool: vec![0; 2 * degree],
    };
    let mut outputs = pairing(n, degree, &mut trader.marked, stream);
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
fn pairing(n: usize, degree: usize, marked: &mut [bool], stream: &mut Stream) -> Vec<u32> {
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

fn mark(marked: &mut [bool], outputs: &[u32], value: bool) {
    for &output in outputs {
        marked[output as usize] = value;
    }
}

/// Working space for trades. Between trades nothing is marked.
struct Trader {
    marked: Vec<bool>,
    pool: Vec<u32>,
}

impl Trader {
    fn trade(&mut self, first: &mut [u32], second: &mut [u32], stream: &mut Stream) {
        // Gather the shared outputs at the front of both rows.
        let mut shared = 0;
        mark(&mut self.marked, first, true);
        for place in 0..second.len() {
            let output = second[place];
            if self.marked[output as usize] {
                let twin = first.iter().position(|&other| other == output);
                first.swap(shared, twin.expect("a marked output is in the first row"));
                second.swap(shared, place);
                shared += 1;
            }
        }
        mark(&mut self.marked, first, false);

        let (first, second) = (&mut first[shared..], &mut second[shared..]);
        let hand = first.len();
        let pool = &mut self.pool[..2 * hand];
        pool[..hand].copy_from_slice(first);
        pool[hand..].copy_from_slice(second);
        shuffle_front(pool, hand, stream);
        first.copy_from_slice(&pool[..hand]);
        second.copy_from_slice(&pool[hand..]);
    }
}
