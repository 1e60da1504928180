//! The samples that a job still needs, and which shard owns them.

use super::Job;
use crate::results::{Cell, Record, Results, ResultsError, Shard, Union, shard_files, unite_files};
use serde::{Deserialize, Serialize};

/// Evenly spaced samples of one cell that lack the same measures. A million samples may be one span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Span {
    pub cell: Cell,
    /// The index of the first sample.
    pub first: u32,
    /// The distance between indices.
    pub step: u32,
    pub count: u32,
    /// Whether they need their capacity bounded.
    pub capacity: bool,
    /// Whether they need their effective capacity.
    pub effective: bool,
}

impl Span {
    pub fn indices(self) -> impl Iterator<Item = u32> {
        (0..self.count).map(move |place| self.first + place * self.step)
    }

    pub fn contains(self, index: u32) -> bool {
        let offset = index.checked_sub(self.first);
        offset.is_some_and(|offset| offset % self.step == 0 && offset / self.step < self.count)
    }

    /// What is left after the first `taken` samples, if anything.
    pub fn after(self, taken: u32) -> Option<Span> {
        (taken < self.count).then(|| Span {
            first: self.first + taken * self.step,
            count: self.count - taken,
            ..self
        })
    }

    /// Takes in the one sample of `next`, if it continues this span.
    fn absorb(&mut self, next: Span) -> bool {
        let end = u64::from(self.first) + u64::from(self.count) * u64::from(self.step);
        let continues = end == u64::from(next.first)
            && Span {
                first: self.first,
                count: self.count,
                ..next
            } == *self;
        self.count += u32::from(continues);
        continues
    }
}

impl Job {
    /// The job's grid, united with all that its results file and its shards of any count hold.
    pub fn saved(&self) -> Result<Union, ResultsError> {
        let whole = std::fs::metadata(&self.output).is_ok_and(|file| file.len() > 0);
        let shards = shard_files(&self.output)?.into_iter().map(|(_, path)| path);
        let files = whole.then(|| self.output.clone()).into_iter().chain(shards);
        unite_files(Some(self.grid.clone()), files)
    }

    /// The samples of `shard` that `saved` lacks, or that this job may bound better. The most
    /// expensive come first.
    pub(crate) fn pending(&self, saved: &Results, shard: Shard) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        let (owner, step) = (u64::from(shard.index), u64::from(shard.count));
        for (cell, preceding) in self.numbered_cells() {
            let first = (owner + step - preceding % step) % step;
            for next in self.unsettled(saved, cell, first as u32, shard.count) {
                if !spans.last_mut().is_some_and(|span| span.absorb(next)) {
                    spans.push(next);
                }
            }
        }
        // Positive floats sort as their bits do.
        spans.sort_by_cached_key(|span| !self.solver.guess_seconds(span).to_bits());
        spans
    }

    /// The number of pending samples in each of `count` shards.
    pub(crate) fn pending_by_shard(&self, saved: &Results, count: u32) -> Vec<u64> {
        let mut pending = vec![0; count as usize];
        for (cell, preceding) in self.numbered_cells() {
            for span in self.unsettled(saved, cell, 0, 1) {
                pending[((preceding + u64::from(span.first)) % u64::from(count)) as usize] += 1;
            }
        }
        pending
    }

    /// Each cell, with the number of samples before it in the order in which shards take turns.
    ///
    /// The order follows from the keys alone, so that no change of settings or of the cost model
    /// can move a sample to another shard. Neighbouring cells cost about the same, so every shard
    /// gets a similar mix. Each N starts at another P, or a shard might get one P throughout.
    fn numbered_cells(&self) -> impl Iterator<Item = (Cell, u64)> {
        let mut cells = Vec::from_iter(&self.grid.cells);
        let rows = cells.chunk_by_mut(|(a, _), (b, _)| (a.ensemble, a.n) == (b.ensemble, b.n));
        rows.zip(0..)
            .for_each(|(row, place)| row.rotate_left(place % row.len()));
        cells.into_iter().scan(0, |count, (&cell, record)| {
            Some((
                cell,
                std::mem::replace(count, *count + u64::from(record.requested)),
            ))
        })
    }

    /// Those of the samples `first`, `first + step` and so on that need work, one span each.
    fn unsettled(
        &self,
        saved: &Results,
        cell: Cell,
        first: u32,
        step: u32,
    ) -> impl Iterator<Item = Span> {
        let (asked, record) = (&self.grid.cells[&cell], saved.cells.get(&cell));
        let mut samples = record.map_or(&[][..], Record::samples).iter().peekable();
        let mut effective = record.map_or(&[][..], Record::effective).iter().peekable();
        let indices = (first..asked.requested).step_by(step as usize);
        indices.filter_map(move |index| {
            while samples.next_if(|sample| sample.index < index).is_some() {}
            while effective.next_if(|row| row.index < index).is_some() {}
            let known = record.zip(samples.next_if(|sample| sample.index == index));
            let span = Span {
                cell,
                first: index,
                step,
                count: 1,
                capacity: !known.is_some_and(|(record, sample)| {
                    record.is_settled(sample, &self.solver.settings)
                }),
                effective: index < asked.requested_effective
                    && effective.next_if(|row| row.index == index).is_none(),
            };
            (span.capacity || span.effective).then_some(span)
        })
    }
}

#[test]
fn shards_follow_from_the_keys_and_get_similar_shares() {
    let job = |settings: &str| {
        let options = toml::from_str(&format!("n = '1:50'\n{settings}")).unwrap();
        Job::load(None, options).unwrap()
    };
    let (usual, other) = (job(""), job("budget = 10\neffort = 7\nkernel = 'graph'"));
    for count in [2, 7, 30, 64] {
        let pending = |job: &Job, index| job.pending(&job.grid, Shard { index, count });
        let fair = usual
            .solver
            .guess_total(&usual.pending(&usual.grid, Shard::WHOLE))
            / f64::from(count);
        for (index, size) in (0..count).zip(usual.pending_by_shard(&usual.grid, count)) {
            let [mut ours, mut theirs] = [pending(&usual, index), pending(&other, index)];
            assert!(
                (usual.solver.guess_total(&ours) / fair - 1.0).abs() < 0.25,
                "{index}/{count}"
            );
            assert_eq!(
                ours.iter().map(|span| u64::from(span.count)).sum::<u64>(),
                size
            );
            ours.sort_by_key(|span| span.cell);
            theirs.sort_by_key(|span| span.cell);
            assert_eq!(ours, theirs);
        }
    }
}
