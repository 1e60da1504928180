//! The pairs of N and P that lists of sizes, overlaps and densities ask for.

use super::{JobError, List, Overlaps};
use crate::results::MAX_CELLS;

/// A grid's N and P, for sizes of the type `T`.
pub struct Shapes<'a, T> {
    sizes: &'a [T],
    /// None stands for every P from 1 to N.
    overlaps: Option<&'a [T]>,
    densities: &'a [f64],
}

impl<'a, T: Copy + Into<u64>> Shapes<'a, T> {
    /// Every P is meant if neither overlaps nor densities are given. The cells are counted before
    /// any is built, so that a huge grid is refused at once.
    pub fn new(
        ensembles: usize,
        sizes: &'a List<T>,
        overlaps: Option<&'a Overlaps<T>>,
        densities: Option<&'a List<f64>>,
    ) -> Result<Shapes<'a, T>, JobError> {
        let shapes = Shapes {
            sizes: sizes.values(),
            overlaps: match overlaps {
                Some(Overlaps::Listed(list)) => Some(list.values()),
                None if densities.is_some() => Some(&[]),
                None | Some(Overlaps::All) => None,
            },
            densities: densities.map_or(&[], List::values),
        };
        let per_size = |n| shapes.overlap_count(n) + shapes.densities.len() as u64;
        match shapes
            .sizes()
            .map(per_size)
            .sum::<u64>()
            .saturating_mul(ensembles as u64)
        {
            0 => Err(JobError::EmptyGrid),
            count if count > MAX_CELLS as u64 => Err(JobError::TooManyCells(count)),
            _ => Ok(shapes),
        }
    }

    /// Each N, rising.
    pub fn sizes(&self) -> impl DoubleEndedIterator<Item = u64> {
        self.sizes.iter().map(|&n| n.into())
    }

    /// How many of the named overlaps are at most `n`.
    pub fn overlap_count(&self, n: u64) -> u64 {
        (self.overlaps).map_or(n, |all| all.partition_point(|&p| p.into() <= n) as u64)
    }

    /// Each P at size `n`, with the density that it comes from, if any. A P may come more than once.
    pub fn at(&self, n: u64) -> impl Iterator<Item = (u64, Option<f64>)> {
        let named = |at: u64| self.overlaps.map_or(at + 1, |all| all[at as usize].into());
        let named = (0..self.overlap_count(n)).map(move |at| (named(at), None));
        named.chain(
            (self.densities.iter()).map(move |&density| (overlap_at(density, n), Some(density))),
        )
    }
}

/// max(1, round(density·N)), with halves rounded up even where binary fractions fall just short.
fn overlap_at(density: f64, n: u64) -> u64 {
    ((density * n as f64 * (1.0 + 1e-14)).round() as u64).max(1)
}
