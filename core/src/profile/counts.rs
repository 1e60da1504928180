//! Exact counts of independent sets, which may have any number of digits.

use super::effective::probability;
use super::{CountError, Tasks};
use ndarray::Array2;
use serde::{Serialize, Serializer, ser::Error};
use serde_json::value::RawValue;
use stroop_kernels::chance::Chance;
use stroop_kernels::count::{BigUint, Counts, MAX_VERTICES, Pairs};
use stroop_kernels::{Graph, Monitor};

/// A number of sets. JSON gets it digit for digit, whatever its size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Count(pub BigUint);

impl Serialize for Count {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match u64::try_from(&self.0) {
            Ok(small) => out.serialize_u64(small),
            Err(_) => RawValue::from_string(self.0.to_string())
                .map_err(S::Error::custom)?
                .serialize(out),
        }
    }
}

/// How many independent sets of two or more tasks hold each pair of tasks.
pub struct PairCounts(Pairs);

impl PairCounts {
    /// Counts them in an interference graph, or gives up after work in proportion to `max_states`.
    pub fn of(
        graph: &Graph,
        max_states: usize,
        monitor: &Monitor,
    ) -> Result<PairCounts, CountError> {
        PairCounts::from_counts(&Counts::of(graph, max_states, monitor)?, monitor)
    }

    pub(super) fn from_counts(
        counts: &Counts,
        monitor: &Monitor,
    ) -> Result<PairCounts, CountError> {
        counts.pairs(monitor).map(PairCounts)
    }

    /// The sets that hold both tasks; on the diagonal, those that hold the task and another.
    pub fn get(&self, a: usize, b: usize) -> BigUint {
        self.0.get(a, b) - u8::from(a == b)
    }

    /// Every count, rounded.
    pub fn to_array(&self) -> Array2<f64> {
        let one = BigUint::from(1u8);
        Array2::from_shape_fn([self.0.vertex_count(); 2], |(a, b)| {
            probability(ratio(&self.get(a, b), &one))
        })
    }
}

/// A list of rows, each worked out as it is written.
impl Serialize for PairCounts {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let tasks = 0..self.0.vertex_count();
        let row = |a| Vec::from_iter(tasks.clone().map(|b| Count(self.get(a, b))));
        out.collect_seq(tasks.clone().map(row))
    }
}

/// Counts the sets of `tasks`, or gives up after work in proportion to `states`.
pub(super) fn count(tasks: Tasks, states: usize, monitor: &Monitor) -> Result<Counts, CountError> {
    if tasks.count() > MAX_VERTICES {
        return Err(CountError::Vertices(tasks.count()));
    }
    Counts::of(
        &tasks.graph().expect("its size was checked"),
        states,
        monitor,
    )
}

/// The quotient of numbers that may each be past the range of `f64`.
pub(super) fn ratio(numerator: &BigUint, denominator: &BigUint) -> Chance {
    let [(top, top_shift), (bottom, bottom_shift)] = [numerator, denominator].map(|number| {
        let shift = number.bits().saturating_sub(64);
        let leading = (number >> shift).iter_u64_digits().next().unwrap_or(0);
        (leading as f64, shift as i32)
    });
    Chance {
        scaled: top / bottom,
        halvings: bottom_shift - top_shift,
        relative_sem: None,
    }
}
