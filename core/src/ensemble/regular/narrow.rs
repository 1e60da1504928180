//! The chain on rows of one word, for N ≤ 64.

use super::{ones, permutation};
use crate::ensemble::square;
use crate::kernels::Network;
use crate::kernels::random::Stream;

pub fn run(n: usize, p: usize, rounds: u32, stream: &mut Stream) -> Network {
    let labels = permutation(n, stream);
    let mut window = labels[..p].iter().fold(0, |row, label| row | 1 << label);
    let mut storage = [0u64; 64];
    let rows = &mut storage[..n];
    let entering = labels[p..].iter().chain(&labels);
    for ((row, leaving), entering) in rows.iter_mut().zip(&labels).zip(entering) {
        *row = window;
        window ^= 1 << leaving ^ 1 << entering;
    }
    for _ in 0..rounds {
        stream.shuffle(rows);
        for [first, second] in rows.as_chunks_mut().0 {
            let unshared = *first ^ *second;
            let share = half_of(unshared, stream);
            *first = *first & *second | share;
            *second = *first ^ unshared;
        }
    }
    stream.shuffle(rows);
    square(n, rows.iter().map(|&row| ones(row, 0)))
}

/// A uniformly random half of the ones in `word`.
fn half_of(word: u64, stream: &mut Stream) -> u64 {
    let size = word.count_ones() / 2;
    loop {
        let subset = word & stream.bits();
        if subset.count_ones() == size {
            return subset;
        }
    }
}
