//! All that is known of one cell.

use super::{Attempt, Cell, Conflict, Effective, Sample};
use crate::kernels::Settings;

/// What was asked of one cell, and the samples that it has so far.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// The capacities of samples `0..requested` were asked for.
    pub requested: u32,
    /// The effective capacities of samples `0..requested_effective` were asked for too.
    pub requested_effective: u32,
    /// The densities that led to this cell, in increasing order. Empty if only its P was named.
    pub densities: Vec<f64>,
    samples: Vec<Sample>,
    effective: Vec<Effective>,
    /// For each inexact sample, the attempts that had more effort than the one in its row, but a
    /// smaller budget. Sorted.
    other_attempts: Vec<(u32, Attempt)>,
}

impl Record {
    /// A cell with no samples yet.
    pub fn new(requested: u32, densities: impl IntoIterator<Item = f64>) -> Record {
        let mut record = Record {
            requested,
            ..Record::default()
        };
        record.add_densities(densities);
        record
    }

    /// The samples, in order of index.
    pub fn samples(&self) -> &[Sample] {
        &self.samples
    }

    /// The effective capacities of the samples that have one, in order of index.
    pub fn effective(&self) -> &[Effective] {
        &self.effective
    }

    /// Whether solving one of its samples again with `settings` has nothing to add.
    pub fn is_settled(&self, sample: &Sample, settings: &Settings) -> bool {
        self.has_tried(sample, Attempt::with(settings))
    }

    pub(super) fn has_tried(&self, sample: &Sample, attempt: Attempt) -> bool {
        let mut others = self.others_of(sample.index);
        sample.is_exact()
            || sample.attempt().covers(attempt)
            || others.any(|other| other.covers(attempt))
    }

    pub(crate) fn sample(&self, index: u32) -> Option<&Sample> {
        let place = self.samples.binary_search_by_key(&index, |old| old.index);
        place.ok().map(|place| &self.samples[place])
    }

    pub(super) fn other_attempts(&self) -> &[(u32, Attempt)] {
        &self.other_attempts
    }

    fn others_of(&self, index: u32) -> impl Iterator<Item = Attempt> {
        let all = &self.other_attempts;
        let from = all[all.partition_point(|other| other.0 < index)..].iter();
        from.map_while(move |&(other, attempt)| (other == index).then_some(attempt))
    }

    /// Whether it already asks for all that `other` asks for.
    pub(super) fn covers(&self, other: &Record) -> bool {
        let known = |density| self.densities.contains(density);
        self.requested >= other.requested
            && self.requested_effective >= other.requested_effective
            && other.densities.iter().all(known)
    }

    pub(crate) fn add_densities(&mut self, densities: impl IntoIterator<Item = f64>) {
        self.densities.extend(densities);
        self.densities.sort_by(f64::total_cmp);
        self.densities.dedup();
    }

    pub(super) fn unite(&mut self, cell: Cell, other: Record) -> Result<(), Conflict> {
        self.requested = self.requested.max(other.requested);
        self.requested_effective = self.requested_effective.max(other.requested_effective);
        self.add_densities(other.densities);
        self.add_effective(other.effective);
        self.add(cell, other.samples)?;
        self.add_attempts(other.other_attempts);
        Ok(())
    }

    pub(super) fn add(&mut self, cell: Cell, samples: Vec<Sample>) -> Result<(), Conflict> {
        let (mut conflict, mut displaced) = (Ok(()), Vec::new());
        let unite = |kept: &mut Sample, later: &Sample| match kept.united(*later) {
            Some(united) => {
                let lesser = kept.attempt().min(later.attempt());
                if !united.attempt().covers(lesser) || !self.other_attempts.is_empty() {
                    displaced.push((kept.index, lesser));
                }
                *kept = united;
            }
            None => conflict = Err(Conflict::Crossed(cell, Box::new([*kept, *later]))),
        };
        let end = add_rows(&mut self.samples, samples, |sample| sample.index, unite);
        self.requested = self.requested.max(end);
        self.add_attempts(displaced);
        conflict
    }

    pub(super) fn add_effective(&mut self, rows: Vec<Effective>) {
        let precision = |row: &Effective| (row.sem.to_bits(), row.value.to_bits());
        let unite = |kept: &mut Effective, later: &Effective| {
            *kept = std::cmp::min_by_key(*kept, *later, precision);
        };
        let end = add_rows(&mut self.effective, rows, |row| row.index, unite);
        self.requested_effective = self.requested_effective.max(end);
        self.requested = self.requested.max(end);
    }

    /// Notes further attempts, and forgets those that can no longer spare a solve.
    pub(super) fn add_attempts(&mut self, attempts: Vec<(u32, Attempt)>) {
        if attempts.is_empty() {
            return;
        }
        self.other_attempts.extend(attempts);
        self.other_attempts.sort_unstable();
        self.other_attempts.dedup();
        let matters = |&&(index, attempt): &&(u32, Attempt)| {
            self.sample(index).is_some_and(|sample| {
                let mut all = self.others_of(index).chain([sample.attempt()]);
                !sample.is_exact()
                    && attempt.solver_version == sample.solver_version
                    && attempt != sample.attempt()
                    && !all.any(|other| other != attempt && other.covers(attempt))
            })
        };
        self.other_attempts = self
            .other_attempts
            .iter()
            .filter(matters)
            .copied()
            .collect();
    }
}

/// Adds `new` to `rows`, which stay in order of `index` and have each index once. Returns the
/// index after the last.
fn add_rows<Row>(
    rows: &mut Vec<Row>,
    mut new: Vec<Row>,
    index: fn(&Row) -> u32,
    mut unite: impl FnMut(&mut Row, &Row),
) -> u32 {
    // The stable sort merges sorted runs in linear time, but needs room for half of them.
    let sort = |rows: &mut [Row]| {
        if !rows.is_sorted_by_key(index) {
            rows.sort_by_key(index);
        }
    };
    sort(&mut new);
    if let Some(first) = new.first().map(index) {
        // Samples mostly arrive in order, so only the end of the table is sorted.
        let untouched = rows.partition_point(|old| index(old) < first);
        if rows.is_empty() {
            *rows = new;
        } else {
            rows.append(&mut new);
            sort(&mut rows[untouched..]);
        }
        rows.dedup_by(|later, kept| {
            let repeated = index(later) == index(kept);
            if repeated {
                unite(kept, later);
            }
            repeated
        });
    }
    rows.last().map_or(0, |last| index(last).saturating_add(1))
}
