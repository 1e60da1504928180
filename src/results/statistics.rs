//! What the samples of a cell, or of a whole table, add up to.

use super::{Record, Results, Sample};
use crate::ensemble::Ensemble;

/// The distribution of one quantity over the samples of a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    /// The mean.
    pub mean: f64,
    /// The sample standard deviation: NaN for one sample of a random ensemble, 0 for `ring` and `hub`.
    pub std: f64,
    /// The standard error of the mean.
    pub sem: f64,
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
}

impl Moments {
    /// Integer sums make the result independent of the order of the samples.
    fn of(values: impl Iterator<Item = u32>, ensemble: Ensemble) -> Option<Moments> {
        let (mut count, mut sum, mut squares) = (0u64, 0u64, 0u128);
        let (mut min, mut max) = (u32::MAX, 0);
        for value in values {
            count += 1;
            sum += u64::from(value);
            squares += u128::from(u64::from(value).pow(2));
            (min, max) = (min.min(value), max.max(value));
        }
        let spread = (u128::from(count) * squares - u128::from(sum).pow(2)) as f64;
        let size = count as f64;
        let range = [min.into(), max.into()];
        Moments::new(size, sum as f64 / size, spread / size, range, ensemble)
    }

    /// The values come in order of index, so the result is repeatable.
    fn of_reals(values: impl Iterator<Item = f64> + Clone, ensemble: Ensemble) -> Option<Moments> {
        let size = values.clone().count() as f64;
        let mean = values.clone().sum::<f64>() / size;
        let squares = values.clone().map(|value| (value - mean).powi(2)).sum();
        let range = [values.clone().reduce(f64::min)?, values.reduce(f64::max)?];
        Moments::new(size, mean, squares, range, ensemble)
    }

    /// From the sum of `squares` about the mean.
    fn new(
        size: f64,
        mean: f64,
        squares: f64,
        [min, max]: [f64; 2],
        ensemble: Ensemble,
    ) -> Option<Moments> {
        let std = match ensemble.is_random() {
            true => (squares / (size - 1.0)).sqrt(),
            false => 0.0,
        };
        (size > 0.0).then(|| Moments {
            mean,
            std,
            sem: std / size.sqrt(),
            min,
            max,
        })
    }
}

/// The statistics of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Statistics {
    /// The samples asked for.
    pub requested: u32,
    /// The samples present.
    pub sample_count: u32,
    /// Those whose bounds meet.
    pub exact_count: u32,
    /// Given only if every requested sample is exact, since the quick ones alone are a biased lot.
    pub capacity: Option<Moments>,
    /// The lower bounds of the samples present, if any.
    pub lower: Option<Moments>,
    /// The upper bounds of the samples present, if any.
    pub upper: Option<Moments>,
    /// The samples that have an effective capacity.
    pub effective_count: u32,
    /// Their effective capacities, if there are any.
    pub effective: Option<Moments>,
    /// The numbers of tasks at which they reach it.
    pub effective_size: Option<Moments>,
}

impl Record {
    /// The statistics of this record, whose cell belongs to `ensemble`.
    pub fn statistics(&self, ensemble: Ensemble) -> Statistics {
        let samples = self.samples().iter();
        let exact_count = samples.clone().filter(|sample| sample.is_exact()).count() as u32;
        let lower = Moments::of(samples.clone().map(|sample| sample.lower), ensemble);
        let effective = self.effective().iter();
        Statistics {
            requested: self.requested,
            sample_count: samples.len() as u32,
            exact_count,
            capacity: lower.filter(|_| exact_count == self.requested),
            lower,
            upper: Moments::of(samples.map(|sample| sample.upper), ensemble),
            effective_count: effective.len() as u32,
            effective: Moments::of_reals(effective.clone().map(|row| row.value), ensemble),
            effective_size: Moments::of(effective.map(|row| row.size), ensemble),
        }
    }
}

/// Counts over a whole table.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Totals {
    /// The cells asked for.
    pub cells: usize,
    /// The samples asked for.
    pub requested: u64,
    /// The samples present.
    pub samples: u64,
    /// Those whose bounds meet.
    pub exact: u64,
    /// The time that they took.
    pub seconds: f64,
}

impl Results {
    /// Counts the cells and samples.
    pub fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        for record in self.cells.values() {
            totals.cells += 1;
            totals.requested += u64::from(record.requested);
            record
                .samples()
                .iter()
                .for_each(|sample| totals.count(sample));
        }
        totals
    }
}

impl Totals {
    fn count(&mut self, sample: &Sample) {
        self.samples += 1;
        self.exact += u64::from(sample.is_exact());
        self.seconds += f64::from(sample.seconds);
    }
}

impl std::fmt::Display for Totals {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Totals {
            cells,
            requested,
            samples,
            exact,
            ..
        } = *self;
        write!(formatter, "{samples} of {requested} samples in {cells} ")?;
        formatter.write_str(if cells == 1 { "cell" } else { "cells" })?;
        match samples - exact {
            0 if samples == 0 => Ok(()),
            0 => write!(formatter, ", all exact"),
            inexact => write!(formatter, ", {exact} exact and {inexact} with bounds only"),
        }
    }
}
