//! The ensembles whose inputs choose their outputs independently of each other.

use crate::ensemble::square;
use crate::kernels::Network;
use crate::kernels::random::Stream;

/// Whether a draw for every output costs less than finding just the chosen ones.
fn is_dense(n: usize, p: usize) -> bool {
    8 * p >= n
}

/// The outputs for which `is_chosen` holds, without a branch on each, which would be mispredicted.
fn chosen_outputs(n: usize, mut is_chosen: impl FnMut(usize) -> bool) -> Vec<u32> {
    let (mut row, mut len) = (vec![0; n], 0);
    for output in 0..n {
        row[len] = output as u32;
        len += usize::from(is_chosen(output));
    }
    row.truncate(len);
    row
}

pub fn out_regular(n: usize, p: usize, stream: &mut Stream) -> Network {
    if is_dense(n, p) {
        let row = |input| {
            let (mut wanted, mut left) = (p - 1, n - 1);
            chosen_outputs(n, |output| {
                output == input || {
                    let chosen = stream.below(left) < wanted;
                    (wanted, left) = (wanted - usize::from(chosen), left - 1);
                    chosen
                }
            })
        };
        return square(n, (0..n).map(row));
    }
    // A partial shuffle draws uniformly from any order, so the offsets are never put back.
    let mut offsets: Vec<u32> = (1..n as u32).collect();
    let row = |input: u32| {
        shuffle_front(&mut offsets, p - 1, stream);
        let others = offsets[..p - 1].iter();
        let others = others.map(|offset| (input + offset) % n as u32);
        others.chain([input]).collect::<Vec<u32>>()
    };
    square(n, (0..n as u32).map(row))
}

/// Moves a uniformly random choice of `count` items to the front.
pub fn shuffle_front(items: &mut [u32], count: usize, stream: &mut Stream) {
    for place in 0..count {
        items.swap(place, place + stream.below(items.len() - place));
    }
}

pub fn bernoulli(n: usize, p: usize, stream: &mut Stream) -> Network {
    if is_dense(n, p) {
        let row = |_| chosen_outputs(n, |_| stream.below(n) < p);
        return square(n, (0..n).map(row));
    }
    // Gaps between tasks are geometric. Unlike the system's, `libm`'s logarithm rounds the same
    // way everywhere.
    let log_absent = libm::log1p(-(p as f64) / n as f64);
    let mut gap = || (libm::log(1.0 - stream.unit()) / log_absent) as usize;
    let row = |_| {
        let (mut row, mut output) = (Vec::with_capacity(2 * p), gap());
        while output < n {
            row.push(output as u32);
            output += 1 + gap();
        }
        row
    };
    square(n, (0..n).map(row))
}
