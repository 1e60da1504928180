//! The sample table, and its union with another.

use super::{Cell, Conflict, Effective, Record, Sample, Unfinished};
use crate::ensemble::SAMPLER_VERSION;
use std::collections::BTreeMap;

/// Everything in one results file.
///
/// ```
/// use stroop::ensemble::Ensemble;
/// use stroop::results::{Cell, Results, Sample};
///
/// let cell = Cell { ensemble: Ensemble::Regular, n: 80, p: 6 };
/// let mut results = Results::new(0);
/// results.add(cell, vec![Sample { lower: 31, upper: 40, ..Sample::default() }])?;
/// results.add(cell, vec![Sample { lower: 30, upper: 31, ..Sample::default() }])?;
/// assert!(results.cells[&cell].samples()[0].is_exact());
/// # Ok::<(), stroop::results::Conflict>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    /// The seed of every network.
    pub seed: u64,
    /// The sampler that drew them.
    pub sampler_version: u32,
    /// The text of every job that contributed.
    pub jobs: Vec<String>,
    /// Every cell that was asked for, finished or not.
    pub cells: BTreeMap<Cell, Record>,
    /// The long solves that are under way, by cell and sample.
    pub unfinished: BTreeMap<(Cell, u32), Unfinished>,
}

impl Results {
    /// An empty table for networks drawn by this release.
    pub fn new(seed: u64) -> Results {
        Results {
            seed,
            sampler_version: SAMPLER_VERSION,
            jobs: Vec::new(),
            cells: BTreeMap::new(),
            unfinished: BTreeMap::new(),
        }
    }

    /// Adds samples in any order, keeping the tightest bounds of each.
    pub fn add(&mut self, cell: Cell, samples: Vec<Sample>) -> Result<(), Conflict> {
        self.cells.entry(cell).or_default().add(cell, samples)
    }

    /// Adds effective capacities in any order.
    pub fn add_effective(&mut self, cell: Cell, rows: Vec<Effective>) {
        self.cells.entry(cell).or_default().add_effective(rows);
    }

    /// Keeps a solve that is under way, unless the table has one that is further on.
    pub(crate) fn add_unfinished(&mut self, key: (Cell, u32), solve: Unfinished) {
        let progress = |solve: &Unfinished| (solve.attempt.solver_version, solve.seconds);
        if (self.unfinished.get(&key)).is_none_or(|known| progress(known) < progress(&solve)) {
            self.unfinished.insert(key, solve);
        }
    }

    /// Forgets the unfinished solves that a finished one has overtaken.
    pub(super) fn drop_overtaken(&mut self) {
        self.unfinished.retain(|(cell, index), solve| {
            let record = self.cells.get(cell);
            let is_overtaken = |record: &Record| {
                record.sample(*index).is_some_and(|sample| {
                    sample.solver_version > solve.attempt.solver_version
                        || record.has_tried(sample, solve.attempt)
                })
            };
            !record.is_none_or(is_overtaken)
        });
    }

    /// Whether any job asked for effective capacities.
    pub fn measures_effective(&self) -> bool {
        (self.cells.values()).any(|record| record.requested_effective > 0)
    }

    /// Adds all of `other`. After an error the table holds part of it, and must not be saved.
    pub fn unite(&mut self, other: Results) -> Result<(), Conflict> {
        self.check_same_networks(&other)?;
        for job in other.jobs {
            if !self.jobs.contains(&job) {
                self.jobs.push(job);
            }
        }
        if self.cells.is_empty() {
            self.cells = other.cells;
        } else {
            for (cell, theirs) in other.cells {
                self.cells.entry(cell).or_default().unite(cell, theirs)?;
            }
        }
        for (key, solve) in other.unfinished {
            self.add_unfinished(key, solve);
        }
        self.drop_overtaken();
        Ok(())
    }

    /// Checks that a key names the same network in both tables.
    pub fn check_same_networks(&self, other: &Results) -> Result<(), Conflict> {
        let differ = |what, ours, theirs| Err(Conflict::OtherNetworks { what, ours, theirs });
        if self.seed != other.seed {
            differ("seed", self.seed, other.seed)
        } else if self.sampler_version != other.sampler_version {
            let (ours, theirs) = (self.sampler_version, other.sampler_version);
            differ("sampler version", ours.into(), theirs.into())
        } else {
            Ok(())
        }
    }

    /// Every sample with its cell, sorted by key.
    pub fn samples(&self) -> impl Iterator<Item = (Cell, &Sample)> + Clone {
        (self.cells.iter())
            .flat_map(|(&cell, record)| record.samples().iter().map(move |sample| (cell, sample)))
    }

    /// The number of samples.
    pub fn sample_count(&self) -> usize {
        self.cells
            .values()
            .map(|record| record.samples().len())
            .sum()
    }
}
