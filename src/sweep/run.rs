//! A sweep from start to finish: find what is pending, solve it, and keep it.

use super::checkpoints::Checkpoints;
use super::crew::{Crew, Harvest};
use super::progress::Progress;
use super::ranks::Coordinator;
use super::{Job, Span, SweepError};
use crate::atomic;
use crate::kernels::Monitor;
use crate::resources::{Neighbours, Resources};
use crate::results::{Cell, Results, ResultsError, Shard, Store, Totals, shard_files, unite_files};
use std::path::{Path, PathBuf};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(20);

/// How a run ended, if not with an error.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The file that holds the run's samples.
    pub path: PathBuf,
    /// All that the file holds.
    pub totals: Totals,
    /// The samples that this run solved.
    pub solved: u64,
    /// The samples that it left, because it was cancelled.
    pub left: u64,
}

/// Solves what `job`'s files lack, on this process's threads and those of any other `ranks`.
///
/// When `monitor` is cancelled, it saves what is finished and returns. An error cancels it too.
///
/// ```
/// use stroop::sweep::{self, Job, Options};
///
/// let folder = tempfile::tempdir()?;
/// let output = Some(folder.path().join("small.h5"));
/// let job = Job::load(None, Options { n: Some("4".parse()?), output, ..Options::default() })?;
/// assert_eq!(sweep::run(&job, None, &Default::default())?.solved, 4 * 30);
/// assert_eq!(sweep::run(&job, None, &Default::default())?.solved, 0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn run(
    job: &Job,
    mut ranks: Option<Coordinator>,
    monitor: &Monitor,
) -> Result<Outcome, SweepError> {
    let path = job.target();
    atomic::check_writable(&path)?;
    let (mut store, pending) = match job.shard {
        Some(shard) => open_shard(job, shard, &path)?,
        None => open_whole(job)?,
    };
    let mut progress = Progress::new(&pending, job.solver);
    let cells = pending.iter().map(|span| span.cell);
    if let Some(hungriest) = cells.max_by_key(|&cell| job.solver.memory_bytes(cell)) {
        let crew = start_crew(job, ranks.as_ref(), hungriest, monitor)?;
        let (threads, total) = (crew.load().threads, progress.total);
        match &ranks {
            Some(ranks) => tracing::info!(
                "solving {total} samples; ranks: {}, threads on rank 0: {threads}",
                ranks.count()
            ),
            None => tracing::info!("solving {total} samples; threads: {threads}"),
        }
        let checkpoints = Checkpoints::start(store, monitor);
        let mut keep = |harvest: Harvest| {
            progress.advance(&harvest);
            if !harvest.is_empty() {
                checkpoints.keep(harvest);
            }
        };
        match &mut ranks {
            Some(ranks) => ranks.lead(job, hungriest, pending, &crew, monitor, &mut keep),
            None => work_alone(pending, &crew, monitor, &mut keep),
        }
        let (harvest, mut failure) = crew.finish();
        keep(harvest);
        if let Some(ranks) = &mut ranks {
            // A launcher that is ending the job may not leave time to hear from every rank.
            ranks.stop();
            ranks.gather(Duration::from_millis(50), &mut keep);
            checkpoints.save_now();
            failure = failure.or(ranks.gather_last(&mut keep));
        }
        store = checkpoints.finish()?;
        failure.map_or(Ok(()), Err)?;
    }
    let left = progress.total - progress.solved;
    if left == 0 && !store.is_saved() {
        store.save()?;
    }
    Ok(Outcome {
        path,
        totals: store.results().totals(),
        solved: progress.solved,
        left,
    })
}

/// A whole sweep takes its shards' samples into its own file.
fn open_whole(job: &Job) -> Result<(Store, Vec<Span>), ResultsError> {
    let mut store = Store::open(&job.output, job.grid.clone())?;
    let shards = shard_files(&job.output)?;
    if !shards.is_empty() {
        let paths = shards.iter().map(|(_, path)| path);
        store.unite(unite_files(Some(Results::new(job.grid.seed)), paths)?.results)?;
    }
    let pending = job.pending(store.results(), Shard::WHOLE);
    Ok((store, pending))
}

fn open_shard(job: &Job, shard: Shard, path: &Path) -> Result<(Store, Vec<Span>), ResultsError> {
    let saved = job.saved()?;
    let pending = job.pending(&saved.results, shard);
    drop(saved.results);
    if saved.damaged.iter().any(|damaged| damaged == path) {
        let aside = path.with_extension("h5.damaged");
        std::fs::rename(path, &aside).map_err(|cause| ResultsError::Unwritable {
            path: aside.clone(),
            cause,
        })?;
        tracing::warn!("moved the damaged shard to {}", aside.display());
    }
    Ok((Store::open(path, job.grid.clone())?, pending))
}

fn start_crew(
    job: &Job,
    ranks: Option<&Coordinator>,
    hungriest: Cell,
    monitor: &Monitor,
) -> Result<Crew, SweepError> {
    let neighbours = ranks.map_or(Neighbours::NONE, Coordinator::neighbours);
    let resources = Resources::among(neighbours, job.threads);
    neighbours.warn_of_missing_cores(job.threads);
    Crew::new(job.solver, resources, hungriest, monitor)
}

fn work_alone(pending: Vec<Span>, crew: &Crew, monitor: &Monitor, keep: &mut impl FnMut(Harvest)) {
    crew.give(pending);
    while !crew.load().is_idle() && !monitor.is_cancelled() {
        crew.tend(TICK);
        keep(crew.harvest());
    }
}
