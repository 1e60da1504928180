//! What the rest of a job will cost, on given resources.

use super::pilot::{self, Estimate, Outlook};
use super::{Options, SlurmError, TimeLimit};
use crate::resources::Resources;
use crate::results::{Cell, Results, Shard};
use crate::sweep::Job;
use std::collections::BTreeSet;
use std::time::Duration;

/// Recording one sample, and its part in saving the file.
const BOOKKEEPING_SECONDS: f64 = 5e-7;

/// Starting a process, and writing even the smallest file.
const START_SECONDS: f64 = 0.02;

/// The cores that a job will have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Shape {
    /// The array tasks that run at once.
    pub tasks: u32,
    /// The ranks of each.
    pub ranks: u32,
    /// The threads of each rank.
    pub threads: u32,
}

impl Shape {
    /// One process on this machine.
    pub fn here(job: &Job) -> Shape {
        let cores = Resources::of_this_process(None).threads;
        Shape {
            tasks: 1,
            ranks: 1,
            threads: job.threads.unwrap_or(cores).min(cores) as u32,
        }
    }

    /// What the job asks SLURM for.
    pub fn requested(job: &Job, options: &Options) -> Shape {
        let asked = job.threads.map_or(u32::MAX, |threads| threads as u32);
        let throttle = options.max_running.map_or(u32::MAX, u32::from);
        Shape {
            tasks: options.array().min(throttle),
            ranks: options.nodes(),
            threads: options.cpus().min(asked),
        }
    }

    /// All the cores together.
    pub fn cores(self) -> f64 {
        f64::from(self.tasks) * f64::from(self.ranks) * f64::from(self.threads)
    }
}

/// The predicted cost of the samples that a job lacks, on processors like this machine's.
///
/// ```
/// use stroop::{slurm::Plan, sweep::{Job, Options}};
///
/// let job = Job::load(None, Options { n: Some("1:8".parse()?), ..Options::default() })?;
/// let plan = Plan::new(&job, &job.grid, std::time::Duration::from_secs(1))?;
/// assert_eq!(plan.samples(), 36 * 30);
/// assert!(plan.core_seconds() > 0.0 && plan.inexact_cells().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Plan<'a> {
    job: &'a Job,
    saved: &'a Results,
    estimates: Vec<Estimate>,
}

impl<'a> Plan<'a> {
    /// Runs a pilot of about `allowance` on what `saved` lacks.
    pub fn new(job: &'a Job, saved: &'a Results, allowance: Duration) -> Result<Self, SlurmError> {
        let pending = job.pending(saved, Shard::WHOLE);
        Ok(Plan {
            job,
            saved,
            estimates: pilot::run(&job.solver, pending, allowance)?,
        })
    }

    /// The samples left to compute.
    pub fn samples(&self) -> u64 {
        self.estimates.iter().map(|cell| cell.samples).sum()
    }

    /// The samples that the pilot tried.
    pub fn samples_tried(&self) -> u64 {
        self.estimates
            .iter()
            .map(|cell| u64::from(cell.tried))
            .sum()
    }

    /// The processor time of all that is left.
    pub fn core_seconds(&self) -> f64 {
        let total = |cell: &Estimate| {
            cell.samples as f64 * (cell.serial_seconds + cell.search_seconds + BOOKKEEPING_SECONDS)
        };
        self.estimates
            .iter()
            .map(total)
            .fold(0.0, |sum, cell| sum + cell)
    }

    /// The sample that keeps a task of `shape` busy for longest, and its wall time.
    pub fn longest(&self, shape: Shape) -> Option<(Cell, f64)> {
        let cores = f64::from(shape.threads) * f64::from(shape.ranks);
        self.most(|cell| cell.serial_seconds + cell.search_seconds / cores)
    }

    fn most(&self, seconds: impl Fn(&Estimate) -> f64) -> Option<(Cell, f64)> {
        let cells = self.estimates.iter().map(|cell| (cell.cell, seconds(cell)));
        cells.max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The time from start to finish, without any wait in a queue.
    pub fn wall_seconds(&self, shape: Shape) -> f64 {
        let longest = self.longest(shape).map_or(0.0, |(_, seconds)| seconds);
        START_SECONDS + longest.max(self.core_seconds() / shape.cores())
    }

    /// Checks that every run of a task can take a sample further. Searches resume, so only the
    /// other steps must fit the time limit.
    pub fn check_fits(&self, limit: TimeLimit) -> Result<(), SlurmError> {
        match self.most(|cell| cell.serial_seconds) {
            Some((cell, seconds)) if seconds > limit.working_seconds() => {
                Err(SlurmError::TooLong {
                    cell,
                    seconds,
                    limit,
                })
            }
            _ => Ok(()),
        }
    }

    /// The cells that will have an inexact sample, including those that already keep one.
    pub fn inexact_cells(&self) -> BTreeSet<Cell> {
        let settings = &self.job.solver.settings;
        let stuck = (self.saved.samples())
            .filter(|(cell, sample)| {
                !sample.is_exact() && self.saved.cells[cell].is_settled(sample, settings)
            })
            .filter(|(cell, sample)| {
                let asked = self.job.grid.cells.get(cell);
                asked.is_some_and(|asked| sample.index < asked.requested)
            });
        let stuck = stuck.map(|(cell, _)| cell);
        self.with_outlook(Outlook::Inexact).chain(stuck).collect()
    }

    /// The other cells that come so near the budget that some of their samples may be inexact.
    pub fn borderline_cells(&self) -> BTreeSet<Cell> {
        &self.with_outlook(Outlook::Borderline).collect() - &self.inexact_cells()
    }

    fn with_outlook(&self, outlook: Outlook) -> impl Iterator<Item = Cell> {
        let alike = self
            .estimates
            .iter()
            .filter(move |cell| cell.outlook == outlook);
        alike.map(|estimate| estimate.cell)
    }

    /// The memory for one rank of `shape` to keep all its threads busy.
    pub fn memory_bytes(&self, shape: Shape) -> u64 {
        rank_bytes(self.job, self.saved, shape)
    }
}

/// The memory of a process that holds the whole `table` and saves it.
pub(super) fn table_bytes(table: &Results) -> u64 {
    const PROGRAM: u64 = 40 << 20;
    const PER_SAMPLE: u64 = 160;
    const PER_CELL: u64 = 600;
    let totals = table.totals();
    PROGRAM + PER_SAMPLE * totals.requested + PER_CELL * totals.cells as u64
}

/// The same, while the heaviest samples that one rank could be given are solved together.
pub(super) fn rank_bytes(job: &Job, table: &Results, shape: Shape) -> u64 {
    let mut cells: Vec<_> = (job.grid.cells.iter())
        .map(|(&cell, record)| (job.solver.memory_bytes(cell), record.requested))
        .collect();
    cells.sort_unstable_by(|a, b| b.cmp(a));
    let samples = |(bytes, count): (u64, u32)| std::iter::repeat_n(bytes, count as usize);
    let heaviest = cells
        .into_iter()
        .flat_map(samples)
        .step_by(shape.tasks as usize);
    table_bytes(table) + heaviest.take(shape.threads as usize).sum::<u64>()
}
