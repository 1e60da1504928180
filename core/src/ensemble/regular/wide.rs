//! The chain on rows of several words, for networks that are neither sparse nor nearly full.

use super::{mix, ones, permutation};
use crate::ensemble::square;
use crate::kernels::Network;
use crate::kernels::random::Stream;

pub fn run(n: usize, p: usize, rounds: u32, stream: &mut Stream) -> Network {
    let labels = permutation(n, stream);
    let mut window = vec![0; n.div_ceil(64)];
    let flip = |row: &mut [u64], output: u32| row[output as usize / 64] ^= 1 << (output % 64);
    for &label in &labels[..p] {
        flip(&mut window, label);
    }
    let mut words = Vec::with_capacity(n * window.len());
    for input in 0..n {
        words.extend_from_slice(&window);
        flip(&mut window, labels[input]);
        flip(&mut window, labels[(input + p) % n]);
    }
    let rows = mix(&mut words, n, rounds, stream, trade);
    let outputs = |row: &mut [u64]| {
        let mut outputs = Vec::with_capacity(p);
        for (&word, offset) in row.iter().zip((0..).step_by(64)) {
            outputs.extend(ones(word, offset));
        }
        outputs
    };
    square(n, rows.into_iter().map(outputs))
}

/// Deals each unshared output by a coin, then evens the hands with uniformly chosen outputs. No
/// step tells one output from another, so every even deal is equally likely.
fn trade(first: &mut [u64], second: &mut [u64], stream: &mut Stream) {
    let mut gain = 0;
    for (first, second) in first.iter_mut().zip(second.iter_mut()) {
        let moved = (*first ^ *second) & stream.bits();
        gain += (moved & *second).count_ones() as i32 - (moved & *first).count_ones() as i32;
        *first ^= moved;
        *second ^= moved;
    }
    let (richer, poorer) = if gain > 0 {
        (first, second)
    } else {
        (second, first)
    };
    let mut surplus = gain.unsigned_abs();
    while surplus > 0 {
        let output = stream.below(64 * richer.len());
        let word = output / 64;
        let moved = richer[word] & !poorer[word] & 1 << (output % 64);
        if moved != 0 {
            richer[word] ^= moved;
            poorer[word] ^= moved;
            surplus -= 1;
        }
    }
}
