//! Uniform networks in which every input and output has P tasks.
//!
//! Each sample has its own chain of Curveball rounds (Strona et al. 2014; Carstens, Berger and
//! Strona 2016). A round pairs the inputs at random, and each pair trades: the outputs that only
//! one of the two feeds are dealt out again. That keeps every degree, and its stationary
//! distribution is uniform. Rows are stored in whichever of three forms trades fastest.

mod lists;
mod narrow;
#[cfg(test)]
mod tests;
mod wide;

use crate::kernels::Network;
use crate::kernels::random::Stream;

pub fn sample(n: usize, p: usize, stream: &mut Stream) -> Network {
    let form = Form::fastest(n, p);
    form.run(n, p, form.rounds(n, p), stream)
}

/// How the chain stores its rows.
#[derive(Clone, Copy, Debug)]
enum Form {
    /// One word to a row, starting from a relabelled ring.
    Narrow,
    /// Several words to a row, starting from a relabelled ring.
    Wide,
    /// A list of outputs to a row, starting from a repaired random pairing.
    Lists,
}

/// The degree of the network or of its complement, whichever is smaller. Trades act alike on both.
fn sparser_degree(n: usize, p: usize) -> usize {
    p.min(n - p)
}

impl Form {
    fn fastest(n: usize, p: usize) -> Form {
        if n <= 64 {
            Form::Narrow
        } else if 16 * sparser_degree(n, p) >= n {
            Form::Wide
        } else {
            Form::Lists
        }
    }

    /// Enough rounds to forget the start. Labels are uniform from the outset, so only structure has
    /// to be forgotten, and its slowest trace, the excess of 4-cycles, shrinks about fourfold a
    /// round. A ring starts at most N·P standard deviations out. A pairing starts almost right,
    /// and is mixed until each of its P²/2 or so repairs has been traded away.
    fn rounds(self, n: usize, p: usize) -> u32 {
        match (self, sparser_degree(n, p)) {
            // These networks are all relabellings of one another.
            (_, 0 | 1) => 0,
            (Form::Lists, degree) => 2 + (degree * degree).ilog2(),
            (_, degree) => 7 + (n * degree).ilog2() / 2,
        }
    }

    fn run(self, n: usize, p: usize, rounds: u32, stream: &mut Stream) -> Network {
        match self {
            Form::Narrow => narrow::run(n, p, rounds, stream),
            Form::Wide => wide::run(n, p, rounds, stream),
            Form::Lists => lists::run(n, p, rounds, stream),
        }
    }
}

/// The numbers below `n`, in random order.
fn permutation(n: usize, stream: &mut Stream) -> Vec<u32> {
    let mut labels: Vec<u32> = (0..n as u32).collect();
    stream.shuffle(&mut labels);
    labels
}

/// Runs the chain on `n` rows that lie end to end in `cells`, and returns them in random order.
fn mix<'a, Cell>(
    cells: &'a mut [Cell],
    n: usize,
    rounds: u32,
    stream: &mut Stream,
    mut trade: impl FnMut(&mut [Cell], &mut [Cell], &mut Stream),
) -> Vec<&'a mut [Cell]> {
    let mut rows: Vec<&mut [Cell]> = cells.chunks_mut(cells.len() / n).collect();
    for _ in 0..rounds {
        stream.shuffle(&mut rows);
        for [first, second] in rows.as_chunks_mut().0 {
            trade(first, second, stream);
        }
    }
    stream.shuffle(&mut rows);
    rows
}

/// The places of the ones in `word`, plus `offset`, in increasing order.
fn ones(mut word: u64, offset: u32) -> impl Iterator<Item = u32> {
    (0..word.count_ones()).map(move |_| {
        let place = word.trailing_zeros();
        word &= word - 1;
        offset + place
    })
}
