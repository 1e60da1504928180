//! Which requested samples a table lacks.

use super::{Cell, Record, Results};
use bitvec::{bitvec, vec::BitVec};
use std::cmp::Reverse;
use std::fmt;

/// The samples that one cell lacks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Gap {
    /// The cell.
    pub cell: Cell,
    /// Evenly spaced indices, as (first, last, step).
    runs: Vec<(u32, u32, u32)>,
}

/// All that a table lacks, cell by cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Missing {
    /// The number of samples.
    pub count: u64,
    /// The cells that lack any.
    pub gaps: Vec<Gap>,
}

impl Results {
    /// The samples that lack a measure that was asked for.
    pub fn missing(&self) -> Missing {
        let (mut count, mut gaps) = (0, Vec::new());
        for (&cell, record) in &self.cells {
            let lacking = lacking(record);
            if lacking.any() {
                count += lacking.count_ones() as u64;
                gaps.push(Gap::of(cell, lacking));
            }
        }
        Missing { count, gaps }
    }
}

fn lacking(record: &Record) -> BitVec {
    let mut capacity = bitvec![1; record.requested as usize];
    let mut effective = bitvec![1; record.requested_effective as usize];
    (record.samples().iter()).for_each(|sample| capacity.set(sample.index as usize, false));
    (record.effective().iter()).for_each(|row| effective.set(row.index as usize, false));
    capacity | effective
}

impl Gap {
    /// Absent shards interleave, so each run takes the step that carries it furthest.
    fn of(cell: Cell, mut unlisted: BitVec) -> Gap {
        const STEPS_TRIED: usize = 64;
        let (mut runs, mut first) = (Vec::new(), 0);
        while let Some(skipped) = unlisted[first..].first_one() {
            first += skipped;
            let rest = &mut unlisted[first..];
            let length = |step| {
                let places = (0..rest.len()).step_by(step);
                places.take_while(|&place| rest[place]).count()
            };
            let steps = rest.iter_ones().skip(1).take(STEPS_TRIED);
            let longest = steps.map(|step| (length(step), Reverse(step))).max();
            let (count, Reverse(step)) = longest.unwrap_or((1, Reverse(1)));
            (0..count).for_each(|place| rest.set(place * step, false));
            let last = first + (count - 1) * step;
            runs.push((first as u32, last as u32, step as u32));
        }
        Gap { cell, runs }
    }
}

/// The indices are in the LIST syntax of the flags: `regular N=50 P=6: samples 2:27:5,29`.
impl fmt::Display for Gap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let run = |&(first, last, step): &(u32, u32, u32)| match (last - first) / step {
            0 => format!("{first}"),
            1 => format!("{first},{last}"),
            _ if step == 1 => format!("{first}:{last}"),
            _ => format!("{first}:{last}:{step}"),
        };
        let runs: Vec<String> = self.runs.iter().map(run).collect();
        write!(formatter, "{}: samples {}", self.cell, runs.join(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ensemble::Ensemble;
    use crate::results::Sample;
    use proptest::prelude::*;

    fn gap(present: &[bool]) -> Option<Gap> {
        let (ensemble, n, p) = (Ensemble::Regular, 9, 3);
        let (cell, mut results) = (Cell { ensemble, n, p }, Results::new(0));
        let record = Record::new(present.len() as u32, []);
        results.cells.insert(cell, record);
        let indices = (0..present.len() as u32).filter(|&index| present[index as usize]);
        let sample = |index| Sample {
            index,
            ..Sample::default()
        };
        results.add(cell, indices.map(sample).collect()).unwrap();
        results.missing().gaps.pop()
    }

    #[test]
    fn each_absent_shard_is_one_run() {
        let present = Vec::from_iter((0..1000).map(|index| ![2, 3, 7].contains(&(index % 16))));
        assert_eq!(
            gap(&present).unwrap().to_string(),
            "regular N=9 P=3: samples 2:994:16,3:995:16,7:999:16"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: prop::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]
        #[test]
        fn runs_name_each_missing_sample_once(present in prop::collection::vec(any::<bool>(), 1..200)) {
            let runs = gap(&present).into_iter().flat_map(|gap| gap.runs);
            let indices = |(first, last, step)| (first as usize..=last as usize).step_by(step as usize);
            let mut listed = Vec::from_iter(runs.flat_map(indices));
            listed.sort();
            prop_assert_eq!(listed, Vec::from_iter((0..present.len()).filter(|&index| !present[index])));
        }
    }
}
