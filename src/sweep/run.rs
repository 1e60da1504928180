//! A sweep from start to finish: find what is pending, solve it, and keep it.

use super::coordinator::coordinate;
use super::messages::Batch;
use super::{Job, SweepError};
use crate::atomic;
use crate::kernels::Monitor;
use crate::ranks::Ranks;
use crate::results::{Results, ResultsError, Shard, Store, shard_files, unite_files};
use std::path::{Path, PathBuf};

/// How a run ended, if not with an error.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// The file that holds the run's samples, if there is one.
    pub path: Option<PathBuf>,
    /// All that the file holds.
    pub results: Results,
    /// The samples that this run solved.
    pub solved: u64,
    /// The samples that it left, because it was cancelled.
    pub left: u64,
}

/// Solves all of `job` on this process's threads, and touches no file.
///
/// ```
/// use stroop::sweep::{Job, Options, run_in_memory};
///
/// let options = Options { n: Some("1:4".parse()?), ..Options::default() };
/// let results = run_in_memory(&Job::load(None, options)?, &Default::default())?.results;
/// assert_eq!(results.totals().exact, 10 * 30);
/// assert_eq!(results.grid().axes.n, [1, 2, 3, 4]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn run_in_memory(job: &Job, monitor: &Monitor) -> Result<Outcome, SweepError> {
    let pending = pending(job, &job.grid);
    solve(
        job,
        Store::in_memory(job.grid.clone()),
        pending,
        Ranks::alone(),
        monitor,
    )
}

/// Solves what `job`'s files lack, on this process's threads and those of any other `ranks`, which
/// call [`serve`](super::serve).
///
/// When `monitor` is cancelled, it saves its work and returns. An error cancels it too.
pub fn run(job: &Job, ranks: Ranks, monitor: &Monitor) -> Result<Outcome, SweepError> {
    let path = job.target();
    atomic::check_writable(&path)?;
    let (store, pending) = match job.shard {
        Some(_) => open_shard(job, &path)?,
        None => open_whole(job)?,
    };
    let outcome = solve(job, store, pending, ranks, monitor)?;
    Ok(Outcome {
        path: Some(path),
        ..outcome
    })
}

fn solve(
    job: &Job,
    mut store: Store,
    pending: Batch,
    mut ranks: Ranks,
    monitor: &Monitor,
) -> Result<Outcome, SweepError> {
    let total: u64 = pending.spans.iter().map(|span| u64::from(span.count)).sum();
    let mut solved = 0;
    if total > 0 {
        store.check_replaceable()?;
        (store, solved) = coordinate(job, pending, store, &mut ranks, monitor)?;
    }
    if solved == total && !store.is_saved() {
        store.save()?;
    }
    Ok(Outcome {
        path: None,
        results: store.into_results(),
        solved,
        left: total - solved,
    })
}

fn pending(job: &Job, saved: &Results) -> Batch {
    Batch {
        spans: job.pending(saved, job.shard.unwrap_or(Shard::WHOLE)),
        unfinished: saved.unfinished.clone(),
    }
}

/// A whole sweep takes its shards' samples into its own file.
fn open_whole(job: &Job) -> Result<(Store, Batch), ResultsError> {
    let mut store = Store::open(&job.output, job.grid.clone())?;
    let shards = shard_files(&job.output)?;
    if !shards.is_empty() {
        let paths = shards.iter().map(|(_, path)| path);
        store.unite(unite_files(Some(Results::new(job.grid.seed)), paths)?.results)?;
    }
    let pending = pending(job, store.results());
    Ok((store, pending))
}

fn open_shard(job: &Job, path: &Path) -> Result<(Store, Batch), ResultsError> {
    let saved = job.saved()?;
    let pending = pending(job, &saved.results);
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
