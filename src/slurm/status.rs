//! How far a job has come.

use super::commands::Cluster;
use super::files::{Files, Role};
use super::queue::{self, Queued};
use super::{Options, SlurmError};
use crate::results::{Cell, Record, Results, Unfinished, read_if_present, shard_files};
use crate::sweep::Job;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

/// A job's progress, from its files, and its place in the queue.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Status {
    /// The samples that the job asks for.
    pub requested: u64,
    /// Those that need no more work.
    pub done: u64,
    /// Those whose bounds meet.
    pub exact: u64,
    /// The time that the finished samples took, summed.
    pub seconds: f64,
    /// The samples whose solves have been saved part of the way, the longest first.
    pub unfinished: Vec<SampleProgress>,
    /// Whether the results file itself has every sample.
    pub merged: bool,
    /// The shards, for each number of them that has left a file.
    pub shards: Vec<ShardProgress>,
    /// Shard files that cannot be read. Their samples count as missing.
    pub damaged: Vec<PathBuf>,
    /// The job's tasks in SLURM, or `None` where there is no queue to ask.
    pub queue: Option<Vec<QueuedGroup>>,
    /// The folder of logs, if the job has been submitted.
    pub logs: Option<PathBuf>,
}

/// How far the solve of one sample has come.
#[derive(Clone, Debug, Serialize)]
pub struct SampleProgress {
    /// Its cell.
    pub cell: Cell,
    /// Its number in the cell.
    pub sample: u32,
    /// The wall time spent on it.
    pub seconds: f64,
    /// The search nodes that it has visited.
    pub nodes: u64,
    /// The estimated share of its current search that is done, or 0 if it is between searches.
    pub fraction: f64,
}

/// The progress of one way to cut the job into shards.
#[derive(Clone, Debug, Serialize)]
pub struct ShardProgress {
    /// The number of shards.
    pub count: u32,
    /// Those that lack samples.
    pub unfinished: Vec<u32>,
}

/// The tasks of one SLURM job that are in the same state.
#[derive(Clone, Debug, Serialize)]
pub struct QueuedGroup {
    /// The job's id.
    pub id: u64,
    /// The array tasks. The merge job has none.
    pub tasks: Vec<u32>,
    /// SLURM's word for the state.
    pub state: String,
    /// Why they wait, if they do.
    pub reason: Option<String>,
}

impl Status {
    /// Reads the job's files, and asks SLURM if it is there.
    pub fn of(job: &Job, options: &Options) -> Result<Status, SlurmError> {
        let union = job.saved()?;
        let mut status = Status {
            damaged: union.damaged,
            ..Status::default()
        };
        for (cell, asked) in &job.grid.cells {
            status.requested += u64::from(asked.requested);
            let samples = union.results.cells[cell].samples().iter();
            for sample in samples.take_while(|sample| sample.index < asked.requested) {
                status.exact += u64::from(sample.is_exact());
                status.seconds += f64::from(sample.seconds);
            }
        }
        status.done = status.requested - job.pending_by_shard(&union.results, 1)[0];
        for (&(cell, sample), solve) in &union.results.unfinished {
            let is_asked =
                (job.grid.cells.get(&cell)).is_some_and(|asked| sample < asked.requested);
            let is_settled = |record: &Record| {
                (record.sample(sample))
                    .is_some_and(|row| record.is_settled(row, &job.solver.settings))
            };
            if is_asked && !is_settled(&union.results.cells[&cell]) {
                let Unfinished {
                    seconds,
                    nodes,
                    fraction,
                    ..
                } = *solve;
                status.unfinished.push(SampleProgress {
                    cell,
                    sample,
                    seconds,
                    nodes,
                    fraction,
                });
            }
        }
        status
            .unfinished
            .sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
        let files = shard_files(&job.output)?;
        let counts: BTreeSet<u32> = files.iter().map(|(shard, _)| shard.count).collect();
        let progress = |&count: &u32| ShardProgress {
            count,
            unfinished: unfinished_shards(job, &union.results, count),
        };
        status.shards = counts.iter().map(progress).collect();
        drop(union.results);
        status.merged = status.done == status.requested && (files.is_empty() || is_merged(job)?);

        // Without that folder nothing was submitted, and SLURM need not be disturbed.
        let files = Files::of(&job.output).ok();
        if let Some(files) = files.filter(|files| files.folder().is_dir()) {
            status.logs = Some(files.folder());
            match queue::list(&Cluster::of(options), &files) {
                Ok(queue) => status.queue = Some(grouped(queue)),
                Err(SlurmError::NoSlurm { .. }) => {}
                Err(error) => tracing::warn!("the queue is unknown: {error}"),
            }
        }
        Ok(status)
    }
}

/// Those of `count` shards that lack samples.
pub(super) fn unfinished_shards(job: &Job, saved: &Results, count: u32) -> Vec<u32> {
    // Shards take samples in turn, so any shards beyond their number are empty.
    let used = job.grid.totals().requested.min(count.into()) as u32;
    let pending = job.pending_by_shard(saved, used).into_iter().zip(0..);
    let unfinished = pending.filter(|&(samples, _)| samples > 0);
    unfinished.map(|(_, index)| index).collect()
}

/// Whether the results file, without any shard, has all that the job asks for.
pub(super) fn is_merged(job: &Job) -> Result<bool, SlurmError> {
    let whole = read_if_present(&job.output)?;
    Ok(whole.is_some_and(|whole| unfinished_shards(job, &whole, 1).is_empty()))
}

fn grouped(queue: Vec<Queued>) -> Vec<QueuedGroup> {
    let mut groups = BTreeMap::<_, BTreeSet<u32>>::new();
    for job in queue {
        let tasks = groups.entry((job.id, job.state, job.reason)).or_default();
        tasks.extend(job.index.filter(|_| job.role != Role::Merge));
    }
    let group = |((id, state, reason), tasks): ((_, _, String), BTreeSet<u32>)| QueuedGroup {
        id,
        tasks: tasks.into_iter().collect(),
        state,
        reason: (reason != "None").then_some(reason),
    };
    groups.into_iter().map(group).collect()
}
