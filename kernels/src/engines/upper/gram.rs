//! The matrix G for which the spread of a set S is Σ G\[a\]\[b\] over a and b in S.
//!
//! G\[a\]\[b\] is the number of neighbours that a and b share, less d(a)·d(b)/m. It is given here
//! times m, as exact integers.

use super::{Attempt, spread};

/// The words of a row are counted this many at a time.
const LANES: usize = 4;
/// The rows that stay in the processor's cache while all earlier rows pass by.
const BAND: usize = 32;

/// The operations on words that [`for_each_entry`] takes.
pub(super) fn work(attempt: &Attempt) -> u64 {
    let (own, across) = spread::sides(attempt.network);
    ((own.len() as u64).pow(2) / 2).saturating_mul(across.len().div_ceil(64) as u64)
}

/// Calls `visit(a, b, m·G[a][b])` for each b ≤ a.
#[inline(always)]
pub(super) fn for_each_entry(
    attempt: &Attempt,
    mut visit: impl FnMut(usize, usize, i64),
) -> Option<()> {
    let (own, across) = spread::sides(attempt.network);
    let words = across.len().div_ceil(64).next_multiple_of(LANES);
    let mut bits = vec![0u64; own.len() * words];
    for (bits, row) in bits.chunks_exact_mut(words).zip(own.rows()) {
        for &neighbour in row {
            bits[neighbour as usize / 64] |= 1 << (neighbour % 64);
        }
    }
    let row = |component: usize| &bits[component * words..][..words];
    let degree = |component: usize| own.neighbours(component).len() as i64;
    for first in (0..own.len()).step_by(BAND) {
        attempt.proceed()?;
        let end = own.len().min(first + BAND);
        attempt.simd.vectorise(
            #[inline(always)]
            || {
                for b in 0..end {
                    for a in first.max(b)..end {
                        let shared = shared_bits(row(a), row(b));
                        visit(a, b, across.len() as i64 * shared - degree(a) * degree(b));
                    }
                }
            },
        );
    }
    Some(())
}

#[inline(always)]
fn shared_bits(a: &[u64], b: &[u64]) -> i64 {
    a.iter()
        .zip(b)
        .map(|(a, b)| i64::from((a & b).count_ones()))
        .sum()
}
