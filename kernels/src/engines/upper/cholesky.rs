//! A proof, in floating point, that a symmetric matrix has no eigenvalue much below zero.
//!
//! If Cholesky's method runs to its end on H, the computed factor satisfies LLᵀ = H + Δ with
//! |Δ| ≤ γ|L||Lᵀ|, where γ ≈ (n + 1)·2⁻⁵³, whatever the order of the sums. So ‖Δ‖ ≤ γ/(1 − γ)·trace H,
//! and H is within that of a positive semidefinite matrix.
//!
//! It is written out here because a library picks its order of operations by processor, and so
//! might succeed on one machine and fail on another.

use crate::Monitor;
use crate::simd::Level;

/// The rows in a panel.
const TILE: usize = 8;
/// The panels that stay in the processor's cache while all earlier panels pass by.
const BAND: usize = 4;

/// One column of a panel.
type Column = [f64; TILE];

/// The lower triangle of a symmetric matrix, as panels of rows, each stored column by column.
pub(super) struct Symmetric {
    panels: Vec<Vec<Column>>,
}

impl Symmetric {
    /// A matrix that [`factorises`](Self::factorises) has no eigenvalue below minus this share of its
    /// largest diagonal entry, if that is at least 1. The true share is under n(n + 2)·2⁻⁵³, which
    /// leaves ample room for underflow.
    pub const ROUNDING: f64 = 1e-6;

    /// `diagonal` times the identity, with at least `size` rows.
    pub fn with_diagonal(size: usize, diagonal: f64) -> Symmetric {
        assert!(size <= 1 << 16, "too large for ROUNDING");
        let panel = |panel: usize| vec![[0.0; TILE]; TILE * panel];
        let mut matrix = Symmetric {
            panels: (1..=size.div_ceil(TILE)).map(panel).collect(),
        };
        for row in 0..size.next_multiple_of(TILE) {
            *matrix.entry(row, row) = diagonal;
        }
        matrix
    }

    /// An entry with `column` ≤ `row`.
    #[inline(always)]
    pub fn entry(&mut self, row: usize, column: usize) -> &mut f64 {
        &mut self.panels[row / TILE][column][row % TILE]
    }

    /// Whether the factorisation runs to its end, uncancelled.
    pub fn factorises(mut self, simd: Level, monitor: &Monitor) -> bool {
        let count = self.panels.len();
        (0..count).step_by(BAND).all(|first| {
            let end = count.min(first + BAND);
            let mut tiles =
                (0..end).flat_map(|pivot| (first.max(pivot)..end).map(move |panel| (panel, pivot)));
            !monitor.is_cancelled()
                && tiles.all(|(panel, pivot)| {
                    simd.vectorise(
                        #[inline(always)]
                        || self.factorise_tile(panel, pivot),
                    )
                })
        })
    }

    /// Finishes the tile of `panel` that lies under the diagonal tile of `pivot`, or is that tile.
    #[inline(always)]
    fn factorise_tile(&mut self, panel: usize, pivot: usize) -> bool {
        let start = TILE * pivot;
        let done = |panel: usize| &self.panels[panel][..start];
        let sums = [
            products::<0>(done(panel), done(pivot)),
            products::<{ TILE / 2 }>(done(panel), done(pivot)),
        ];
        for (place, mut sum) in sums.into_iter().flatten().enumerate() {
            let column = start + place;
            for earlier in start..column {
                add_multiple(
                    &mut sum,
                    &self.panels[panel][earlier],
                    self.panels[pivot][earlier][place],
                );
            }
            let mut rest = self.panels[panel][column];
            add_multiple(&mut rest, &sum, -1.0);
            let root = if panel == pivot {
                rest[place].sqrt()
            } else {
                self.panels[pivot][column][place]
            };
            if root.is_nan() || root == 0.0 {
                return false;
            }
            self.panels[panel][column] = rest.map(|value| value / root);
            if panel == pivot {
                self.panels[panel][column][..place].fill(0.0);
                self.panels[panel][column][place] = root;
            }
        }
        true
    }
}

/// Half the columns of `left`·`right`ᵀ, from `FIRST` on: as many as fit in registers.
#[inline(always)]
fn products<const FIRST: usize>(left: &[Column], right: &[Column]) -> [Column; TILE / 2] {
    let mut sums = [[0.0; TILE]; TILE / 2];
    for (left, right) in left.iter().zip(right) {
        for (sum, &factor) in sums.iter_mut().zip(&right[FIRST..]) {
            add_multiple(sum, left, factor);
        }
    }
    sums
}

#[inline(always)]
fn add_multiple(sum: &mut Column, column: &Column, factor: f64) {
    for row in 0..TILE {
        sum[row] += column[row] * factor;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Stream;

    /// `shift`·I − vvᵀ has the least eigenvalue `shift` − |v|².
    #[test]
    fn succeeds_just_above_singularity_and_fails_just_below() {
        for size in [1, 7, 8, 9, 33, 100] {
            let mut stream = Stream::keyed(&[size as u64]);
            let vector: Vec<f64> = (0..size)
                .map(|_| stream.below(2000) as f64 - 999.5)
                .collect();
            let square: f64 = vector.iter().map(|value| value * value).sum();
            for (simd, excess) in Level::available().flat_map(|simd| [(simd, 1e-9), (simd, -1e-9)])
            {
                let mut matrix = Symmetric::with_diagonal(size, square * (1.0 + excess));
                for (row, column) in
                    (0..size).flat_map(|row| (0..=row).map(move |column| (row, column)))
                {
                    *matrix.entry(row, column) -= vector[row] * vector[column];
                }
                assert_eq!(
                    matrix.factorises(simd, &Monitor::default()),
                    excess > 0.0,
                    "{size}"
                );
            }
        }
    }
}
