//! A checked job: the grid to solve, how, and where to keep it.

use super::options::{Ensembles, Options};
use super::{Shapes, Solver, SweepError};
use crate::ensemble::{Ensemble, SizeError, check_size};
use crate::kernels::driver::fingerprint;
use crate::kernels::{Graph, Kernel, Settings};
use crate::ranks::Work;
use crate::results::{Cell, MAX_CELLS, MAX_SAMPLES, Record, Results, Shard, check_name};
use crate::text;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The seed of a job that names none.
pub const DEFAULT_SEED: u64 = 0;

/// The samples in a cell of a random ensemble, in a job that names no number.
pub const DEFAULT_SAMPLES: u64 = 30;

/// Why the options, each valid alone, make no job.
#[derive(Debug, thiserror::Error)]
pub enum JobError {
    /// There is no N.
    #[error("no sizes were given: name a job file with an `n` key, or pass --n, as in --n 1:30")]
    NoSizes,
    /// There are no samples.
    #[error("`samples` must be at least 1")]
    NoSamples,
    /// There are no cells.
    #[error("the grid is empty: every P is above every N, and cells with P > N are skipped")]
    EmptyGrid,
    /// There are too many cells.
    #[error(
        "the grid has up to {0} cells, past the limit of {MAX_CELLS}; name fewer values of `n` and `p` (by default, every P)"
    )]
    TooManyCells(u64),
    /// There are too many samples.
    #[error("the job has {0} samples, past the limit of {MAX_SAMPLES}")]
    TooManySamples(u128),
    /// A network is too large.
    #[error(transparent)]
    Size(#[from] SizeError),
    /// An interference graph is too large.
    #[error("{0} is too large for the `graph` kernel, whose limit is {max} tasks; use `auto`", max = Graph::MAX_VERTICES)]
    GraphTooLarge(Cell),
    /// A deep network has too many paths to list.
    #[error("{0} has too many paths for the measure `effective`, whose limit is {max}", max = Graph::MAX_VERTICES)]
    TooManyPaths(Cell),
}

/// A sweep, ready to run.
///
/// ```
/// use stroop::sweep::{Job, Options};
///
/// let options = Options { n: Some("1:4".parse()?), ..Options::default() };
/// assert_eq!(Job::load(None, options)?.grid.cells.len(), 10);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Job {
    /// A table with the job's text and every cell that it asks for, and no samples.
    pub grid: Results,
    /// How each sample is drawn and solved.
    pub solver: Solver,
    /// The threads of each process, if the user chose.
    pub threads: Option<usize>,
    /// The part to run, if not all.
    pub shard: Option<Shard>,
    /// The whole sweep's results file.
    pub output: PathBuf,
    /// The `[slurm]` table, unchecked.
    pub slurm: Option<toml::Table>,
}

impl Job {
    /// The job in `file`, if any, overridden by `flags`.
    pub fn load(file: Option<&Path>, flags: Options) -> Result<Job, SweepError> {
        let mut texts = Vec::new();
        let mut written = Options::default();
        if let Some(file) = file {
            if file.extension().is_some_and(|ending| ending == "h5") {
                return Err(SweepError::NotAJob(file.into()));
            }
            texts.push(text::read(file)?);
            written = text::parse_toml(file, &texts[0])?;
        }
        let as_written = written.scientific_text();
        let mut options = flags.or(written);
        texts.extend(Some(options.scientific_text()).filter(|as_run| *as_run != as_written));
        let mut name = file
            .and_then(Path::file_stem)
            .unwrap_or("sweep".as_ref())
            .to_owned();
        name.push(".h5");
        let output = options.output.take().unwrap_or(name.into());
        check_name(&output)?;
        Job::new(options, texts, output).map_err(|cause| SweepError::Job {
            file: file.map(Path::to_owned),
            cause,
        })
    }

    fn new(options: Options, texts: Vec<String>, output: PathBuf) -> Result<Job, JobError> {
        let default = Settings::default();
        let solver = Solver {
            seed: options.seed.unwrap_or(DEFAULT_SEED),
            settings: Settings {
                budget: options.budget.unwrap_or(default.budget),
                effort: options.effort.unwrap_or(default.effort),
                kernel: options.kernel.unwrap_or(default.kernel),
                ..default
            },
        };
        let cells = cells(&options)?;
        for (&cell, record) in &cells {
            cell.ensemble.check_size(cell.n as usize, cell.p as usize)?;
            if most_tasks(cell) <= Graph::MAX_VERTICES as f64 {
                continue;
            } else if solver.settings.kernel == Kernel::Graph {
                return Err(JobError::GraphTooLarge(cell));
            } else if record.requested_effective > 0 && cell.ensemble.layers() > 1 {
                return Err(JobError::TooManyPaths(cell));
            }
        }
        Ok(Job {
            grid: Results {
                jobs: texts,
                cells,
                ..Results::new(solver.seed)
            },
            solver,
            threads: options.threads,
            shard: options.shard,
            output,
            slurm: options.slurm,
        })
    }

    /// The file that this run writes: its shard's, or else the whole sweep's.
    pub(super) fn target(&self) -> PathBuf {
        (self.shard).map_or_else(|| self.output.clone(), |shard| shard.path(&self.output))
    }

    /// Equal for two jobs when their shards hold the same samples, measured the same way.
    pub(crate) fn digest(&self) -> u64 {
        let Settings {
            budget,
            effort,
            kernel,
            ..
        } = self.solver.settings;
        let cells = self.grid.cells.iter();
        let asked =
            cells.map(|(cell, record)| (cell, record.requested, record.requested_effective));
        fingerprint(&(
            self.solver.seed,
            budget,
            effort,
            kernel as u8,
            Vec::from_iter(asked),
        )) as u64
    }

    /// What this job asks of a rank. Ranks share it only if they would write the same samples to
    /// the same file.
    pub fn work(&self) -> Work {
        let target = self.target();
        let folder = crate::atomic::folder_of(&target)
            .canonicalize()
            .unwrap_or_default();
        let place = folder.join(target.file_name().unwrap_or_default());
        // The scripts of `submit` give all the tasks of a launch one shard, and say so.
        let is_shared = std::env::var_os("STROOP_SHARED_SHARD").is_some();
        Work {
            identity: fingerprint(&(self.digest(), place.as_os_str().as_encoded_bytes())) as u64,
            parts: Some(
                (self.shard.filter(|_| !is_shared)).map_or(1, |shard| shard.count as usize),
            ),
        }
    }
}

/// Where the number of tasks varies, it never strays by eight standard deviations.
fn most_tasks(cell: Cell) -> f64 {
    let mean = cell.tasks();
    match cell.ensemble {
        Ensemble::Bernoulli | Ensemble::PowerLaw(_) => mean + 8.0 * mean.sqrt(),
        _ => mean,
    }
}

fn cells(options: &Options) -> Result<BTreeMap<Cell, Record>, JobError> {
    let regular = Ensembles([Ensemble::default()].into());
    let Ensembles(ensembles) = options.ensemble.as_ref().unwrap_or(&regular);
    let sizes = options.n.as_ref().ok_or(JobError::NoSizes)?;
    let asked = Shapes::new(
        ensembles.len(),
        sizes,
        options.p.as_ref(),
        options.density.as_ref(),
    )?;
    let mut shapes = BTreeMap::<(u32, u32), Vec<f64>>::new();
    for n in asked.sizes().rev() {
        for (p, density) in asked.at(n) {
            match (check_size(n as usize, p as usize), density) {
                (Ok(()), _) => shapes
                    .entry((n as u32, p as u32))
                    .or_default()
                    .extend(density),
                // Fixed overlaps reach far larger sizes than fixed densities can.
                (Err(_), Some(density)) if asked.overlap_count(n) > 0 => {
                    tracing::info!(
                        "leaving out density {density} at N = {n}, which is past the limit on N·P"
                    );
                }
                (Err(cause), _) => return Err(cause.into()),
            }
        }
    }
    let samples = options.samples.unwrap_or(DEFAULT_SAMPLES);
    let requested = |ensemble: &Ensemble| if ensemble.is_random() { samples } else { 1 };
    let per_shape: u128 = ensembles.iter().map(requested).map(u128::from).sum();
    match per_shape * shapes.len() as u128 {
        _ if samples == 0 => return Err(JobError::NoSamples),
        total if total > MAX_SAMPLES.into() => return Err(JobError::TooManySamples(total)),
        _ => {}
    }
    let cells_of = |&ensemble: &Ensemble| {
        shapes.iter().map(move |(&(n, p), densities)| {
            let mut record = Record::new(requested(&ensemble) as u32, densities.iter().copied());
            if options.measure.is_some_and(|measures| measures.effective) {
                record.requested_effective = record.requested;
            }
            (Cell { ensemble, n, p }, record)
        })
    };
    Ok(ensembles.iter().flat_map(cells_of).collect())
}
