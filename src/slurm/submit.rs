//! Submits what a job lacks and the queue does not already hold.

use super::commands::Cluster;
use super::files::{Files, Role};
use super::options::job_text;
use super::plan::{rank_bytes, table_bytes};
use super::queue::{self, Queued};
use super::script::Scripts;
use super::status::{is_merged, unfinished_shards};
use super::{Options, Plan, Script, Shape, SlurmError};
use crate::atomic::{self, Lock};
use crate::results::{Results, Store};
use crate::sweep::Job;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The pilot only has to find the longest step that cannot resume.
const PILOT: Duration = Duration::from_secs(3);

/// How to submit.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mode {
    /// Make the scripts, and neither save nor submit them.
    pub dry_run: bool,
    /// Do not check that the steps which cannot resume fit the time limit.
    pub force: bool,
}

/// A script and the job that SLURM made of it.
#[derive(Clone, Debug)]
pub struct Submitted {
    /// The script.
    pub script: Script,
    /// The job's id, or `None` in a dry run.
    pub id: Option<u64>,
}

/// What [`submit`] did.
#[derive(Clone, Debug, Default)]
pub struct Submission {
    /// The number of shards that the job is cut into.
    pub shards: u32,
    /// The shards that the new array runs.
    pub indices: Vec<u32>,
    /// The new array, unless no shard needed one.
    pub array: Option<Submitted>,
    /// The new merge job, unless there is one that will do or nothing to merge.
    pub merge: Option<Submitted>,
    /// The ids of this sweep's jobs that were in the queue already.
    pub queued: BTreeSet<u64>,
    /// Where the figure goes.
    pub figure: PathBuf,
    /// The folder of scripts and logs.
    pub logs: PathBuf,
}

/// Submits an array for the shards that lack samples and are not queued, and a job to merge and plot
/// after them. The scripts run the `stroop` binary at `program`.
pub fn submit(
    job: &Job,
    options: &Options,
    program: &Path,
    mode: Mode,
) -> Result<Submission, SlurmError> {
    let files = &Files::of(&job.output)?;
    let figure = figure_path(files, options)?;
    atomic::check_writable(&files.output)?;
    atomic::check_writable(&figure)?;

    let in_folder = |cause| SlurmError::Folder {
        path: files.folder(),
        cause,
    };
    // Held from reading the queue to adding to it, so that two submissions cannot both add a shard.
    let lock = (!mode.dry_run).then(|| Lock::acquire(&files.folder()));
    let _lock = lock.transpose().map_err(in_folder)?;
    // The queue comes before the files, so that a task that ends meanwhile is in one or the other.
    let cluster = Cluster::of(options);
    let queue = match queue::list_settled(&cluster, files) {
        Err(error) if mode.dry_run => {
            tracing::debug!("taking the queue to be empty: {error}");
            Vec::new()
        }
        listed => listed?,
    };
    let saved = &job.saved()?.results;
    let shape = Shape::requested(job, options);
    let scripts = Scripts {
        options,
        files,
        program,
        figure: &figure,
        work: job.digest(),
        task_bytes: rank_bytes(job, saved, shape),
        merge_bytes: table_bytes(saved),
    };
    let submitter = Submitter {
        job,
        saved,
        scripts,
        cluster,
        queue,
        mode,
    };
    let mut submission = submitter.shards_to_run(submitter.shard_count());
    if !submission.indices.is_empty() {
        // Or the merge would refuse the file, after all the work.
        Store::open(&job.output, Results::new(job.grid.seed))?.check_replaceable()?;
        if !mode.force {
            Plan::new(job, saved, PILOT)?.check_fits(options.time())?;
        }
    }
    if !mode.dry_run {
        // SLURM accepts a job whose log has no folder, and then fails to start it.
        let logs = options.raw_log_folders().chain([files.folder()]);
        for path in logs {
            std::fs::create_dir_all(&path).map_err(|cause| SlurmError::Folder { path, cause })?;
        }
    }
    loop {
        submitter.add_array(&mut submission)?;
        let Err(error) = submitter.add_merge(&mut submission) else {
            return Ok(submission);
        };
        let fewer = (submission.indices.len() as u32).saturating_sub(1);
        match submission.array.and_then(|array| array.id) {
            Some(id)
                if is_over_quota(&error) && fewer > 0 && submitter.queued_count().is_none() =>
            {
                tracing::info!(
                    "the array fills the site's quota; using {fewer} shards, to leave room for the merge"
                );
                submitter.cluster.run("scancel", [id.to_string()])?;
                queue::list_settled(&submitter.cluster, files)?;
                submission = submitter.shards_to_run(fewer);
            }
            Some(_) => return Err(SlurmError::NoMerge(Box::new(error))),
            None => return Err(error),
        }
    }
}

struct Submitter<'a> {
    job: &'a Job,
    saved: &'a Results,
    scripts: Scripts<'a>,
    cluster: Cluster,
    queue: Vec<Queued>,
    mode: Mode,
}

impl Submitter<'_> {
    /// How the queued tasks of this same work cut it, if there are any.
    fn queued_count(&self) -> Option<u32> {
        self.queue.iter().find_map(|task| match task.role {
            Role::Array { shards, work } if work == self.scripts.work => Some(shards),
            _ => None,
        })
    }

    fn shard_count(&self) -> u32 {
        let wanted = self.scripts.options.array();
        // Shards of another count would overlap the queued ones.
        let (count, reason) = match self.queued_count() {
            Some(count) => (count, "as in the tasks that are still queued"),
            None if wanted == 1 => return 1,
            None => (
                wanted.min(self.cluster.array_limit()),
                "the site's limit for an array",
            ),
        };
        if count != wanted {
            tracing::info!("using {count} shards instead of {wanted}: {reason}");
        }
        count
    }

    fn shards_to_run(&self, shards: u32) -> Submission {
        let work = self.scripts.work;
        let same = |task: &&Queued| task.role == Role::Array { shards, work };
        let taken = self.queue.iter().filter(same).filter_map(|task| task.index);
        let taken: BTreeSet<u32> = taken.collect();
        let mut indices = unfinished_shards(self.job, self.saved, shards);
        indices.retain(|index| !taken.contains(index));
        Submission {
            shards,
            indices,
            queued: self.queue.iter().map(|task| task.id).collect(),
            figure: self.scripts.figure.into(),
            logs: self.scripts.files.folder(),
            ..Submission::default()
        }
    }

    fn ids(&self, chosen: impl Fn(&Queued) -> bool) -> Vec<String> {
        let jobs = self.queue.iter().filter(|job| chosen(job));
        let ids: BTreeSet<u64> = jobs.map(|job| job.id).collect();
        ids.iter().map(u64::to_string).collect()
    }

    fn add_array(&self, submission: &mut Submission) -> Result<(), SlurmError> {
        let Scripts { files, work, .. } = self.scripts;
        if submission.indices.is_empty() {
            return Ok(());
        }
        if !self.mode.dry_run {
            atomic::write(&files.job(work), job_text(self.job).as_bytes())?;
        }
        // Arrays from an earlier form of the job go first. What they finish is then not repeated.
        let earlier = self
            .ids(|task| matches!(task.role, Role::Array { work: theirs, .. } if theirs != work));
        loop {
            let (shards, indices) = (submission.shards, &submission.indices);
            match self.enqueue(self.scripts.array(shards, indices, &earlier)?) {
                Err(error)
                    if is_over_quota(&error) && shards > 1 && self.queued_count().is_none() =>
                {
                    tracing::info!("the site will not queue {shards} more jobs; trying half");
                    *submission = self.shards_to_run(shards / 2);
                }
                outcome => {
                    submission.array = Some(outcome?);
                    return Ok(());
                }
            }
        }
    }

    fn add_merge(&self, submission: &mut Submission) -> Result<(), SlurmError> {
        let mut arrays = self.ids(|job| job.role != Role::Merge);
        let waiting = self.ids(|job| job.role == Role::Merge && job.state == "PENDING");
        let needed = match &submission.array {
            Some(Submitted { id, .. }) => {
                arrays.push(id.map_or("ARRAY_JOB_ID".into(), |id| id.to_string()));
                true
            }
            None if !arrays.is_empty() => waiting.is_empty(),
            None => self.queue.is_empty() && !self.is_finished()?,
        };
        if !needed {
            return Ok(());
        }
        // It would not wait for the new array.
        if !waiting.is_empty() && !self.mode.dry_run {
            self.cluster.run("scancel", waiting)?;
        }
        submission.merge = Some(self.enqueue(self.scripts.merge(&arrays)?)?);
        Ok(())
    }

    fn is_finished(&self) -> Result<bool, SlurmError> {
        let modified = |path: &Path| path.metadata().and_then(|file| file.modified()).ok();
        let drawn = modified(self.scripts.figure) >= modified(&self.job.output);
        Ok(drawn && is_merged(self.job)?)
    }

    fn enqueue(&self, script: Script) -> Result<Submitted, SlurmError> {
        if self.mode.dry_run {
            return Ok(Submitted { script, id: None });
        }
        atomic::write(&script.path, script.text.as_bytes())?;
        let submitted = self.cluster.submit(&script.path, &script.directives);
        // `sbatch` can time out after a busy controller has accepted the job.
        let id = submitted.or_else(|error| {
            let is_new = |job: &Queued| self.queue.iter().all(|old| old.id != job.id);
            let now = queue::list(&self.cluster, self.scripts.files).unwrap_or_default();
            let found = now
                .iter()
                .find(|job| job.role == script.role && is_new(job));
            found.map(|job| job.id).ok_or(error)
        })?;
        Ok(Submitted {
            script,
            id: Some(id),
        })
    }
}

fn is_over_quota(error: &SlurmError) -> bool {
    matches!(error, SlurmError::Refused { message, .. } if message.contains("MaxSubmit") || message.contains("GrpSubmit"))
}

fn figure_path(files: &Files, options: &Options) -> Result<PathBuf, SlurmError> {
    let Some(path) = &options.figure else {
        return Ok(format!("{}.png", files.stem).into());
    };
    std::path::absolute(path).map_err(|_| SlurmError::Path(path.clone()))
}
