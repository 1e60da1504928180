//! `stroop submit`

use super::Failure;
use crate::fault::Fault;
use crate::slurm::{self, Mode, Options, Submission, Submitted, ranges};
use crate::sweep::Job;
use std::io::{self, Write, stdout};
use std::num::NonZeroU32;
use std::path::PathBuf;

const EXAMPLES: &str = "\
The job's [slurm] table says what to ask for. Every key is optional:
  [slurm]
  array = 100          # tasks, each computing one shard
  nodes = 1            # of each task; more than one runs under MPI
  cpus = 16            # on each node
  time = \"4:00:00\"     # a task that needs longer saves and requeues itself
  partition = \"cpu\"
  account = \"lab\"
  setup = [\"module load hdf5 openmpi\"]
  options = [\"--qos=long\"]
and also memory, name, max_running, figure and launcher.
Submitting again runs only what is neither saved nor queued.

Examples:
  stroop submit --dry-run cluster.toml
  stroop submit cluster.toml && stroop status cluster.toml";

/// Run a job on SLURM: an array of shards, then a job that merges and plots
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The job file
    #[arg(value_name = "JOB.toml")]
    file: PathBuf,
    /// Print the scripts, and submit nothing
    #[arg(long)]
    dry_run: bool,
    /// The number of array tasks, instead of the job's
    #[arg(long, value_name = "K")]
    array: Option<NonZeroU32>,
    /// Submit even if a step that cannot resume seems too long for the time limit
    #[arg(long)]
    force: bool,
}

pub fn run(args: Args, program: Option<PathBuf>) -> Result<(), Failure> {
    let job = Job::load(Some(&args.file), Default::default())?;
    let mut options = Options::of(&job, &args.file)?.unwrap_or_default();
    crate::atomic::check_not_input([&job.output], [&args.file])?;
    options.array = args.array.or(options.array);
    let program = program
        .map_or_else(std::env::current_exe, Ok)
        .map_err(|cause| {
            Failure::new(
                Fault::Failed,
                format!("cannot find this program's path: {cause}"),
            )
        })?;
    let mode = Mode {
        dry_run: args.dry_run,
        force: args.force,
    };
    let submission = slurm::submit(&job, &options, &program, mode)?;
    Ok(describe(&mut stdout().lock(), &job, &submission)?)
}

fn describe(out: &mut impl Write, job: &Job, submission: &Submission) -> io::Result<()> {
    let (output, figure) = (job.output.display(), submission.figure.display());
    let (indices, shards) = (ranges(&submission.indices), submission.shards);
    let jobs = [
        (&submission.array, format!("shards {indices} of {shards}")),
        (
            &submission.merge,
            format!("merges into {output} and draws {figure}"),
        ),
    ];
    for (submitted, purpose) in &jobs {
        match submitted {
            Some(Submitted { id: Some(id), .. }) => writeln!(out, "Submitted job {id}: {purpose}")?,
            Some(Submitted { script, .. }) => {
                tracing::info!("would submit {}", script.path.display());
                writeln!(out, "{}", script.text)?;
            }
            None => {}
        }
    }
    let queued: Vec<String> = submission.queued.iter().map(u64::to_string).collect();
    match submission.array.as_ref().or(submission.merge.as_ref()) {
        Some(Submitted { id: None, .. }) => Ok(()),
        Some(_) => writeln!(out, "Logs go to {}", submission.logs.display()),
        None if queued.is_empty() => {
            writeln!(out, "Nothing to submit: {output} and {figure} are complete")
        }
        None => writeln!(
            out,
            "Nothing to submit: the rest is already queued, as jobs {}",
            queued.join(", ")
        ),
    }
}
