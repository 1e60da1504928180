//! The overlap bound, for dense networks: within a set of k, a component's row of G sums to at most
//! its diagonal entry and its k − 1 largest others. It needs no factorisation, so it reaches larger
//! networks than the spectral bound, and it is the tighter of the two when P is close to N.

use super::{Attempt, gram, spread};

/// Enough for 10,000 components a side.
const MOST_WORK: u64 = 10_000_000_000;
/// It keeps a row's sum of m·G within `i64`.
const MOST_ACROSS: usize = 1 << 24;
/// With more than this many cells of the matrix per task, it seldom beats edge counting.
const SPARSEST: usize = 32;
/// Entries of G are sorted into bins about 1 wide. The last takes all that are larger.
const BINS: usize = 256;

pub(super) fn bound(attempt: &Attempt) -> Option<usize> {
    let (own, across) = spread::sides(attempt.network);
    let too_sparse = own.len() * across.len() > SPARSEST * attempt.network.task_count();
    if too_sparse || across.len() > MOST_ACROSS || gram::work(attempt) > MOST_WORK {
        return None;
    }
    let shift = across.len().ilog2();
    let mut diagonal = vec![0; own.len()];
    // The limit on work keeps rows shorter than 2¹⁶.
    let mut histograms = vec![[0u16; BINS]; own.len()];
    let mut largest = [0; BINS];
    gram::for_each_entry(
        attempt,
        #[inline(always)]
        |a, b, entry| {
            if a == b {
                diagonal[a] = entry;
            } else {
                let bin = ((entry >> shift) + 1).clamp(0, BINS as i64 - 1) as usize;
                largest[bin] = entry.max(largest[bin]);
                histograms[a][bin] += 1;
                histograms[b][bin] += 1;
            }
        },
    )?;
    let used = largest
        .iter()
        .rposition(|&entry| entry > 0)
        .map_or(0, |bin| bin + 1);
    let row_sum = |row: usize, k: usize| {
        let (mut sum, mut others) = (diagonal[row], k as i64 - 1);
        for (&count, &entry) in histograms[row][..used].iter().zip(&largest).rev() {
            let taken = others.min(count.into());
            sum += taken * entry;
            others -= taken;
        }
        sum
    };
    let most_spread = |k: usize| {
        let worst = (0..own.len()).map(|row| row_sum(row, k)).fold(0, i64::max);
        k as f64 * worst as f64 / across.len() as f64
    };
    Some(spread::bound(attempt.network, attempt.upper, most_spread))
}
