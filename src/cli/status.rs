//! `stroop status`

use super::Failure;
use super::sweep::JobFlags;
use crate::slurm::{Status, ranges, span};
use std::io::{self, Write, stdout};
use std::path::Path;

const EXAMPLES: &str = "\
Progress comes from the results file and its shards, as of their last checkpoints.

Examples:
  stroop status cluster.toml
  stroop status --n 1:30 --samples 100 -o small.h5 --json";

const MOST_UNFINISHED: usize = 20;

/// Show how much of a job is done, and what is in the queue
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true)]
pub struct Args {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    job: JobFlags,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let (job, options) = args.job.load_with_slurm()?;
    let status = Status::of(&job, &options.unwrap_or_default())?;
    let out = &mut stdout().lock();
    if args.json {
        serde_json::to_writer(&mut *out, &status).map_err(io::Error::from)?;
        return Ok(writeln!(out)?);
    }
    Ok(describe(out, &status, &job.output)?)
}

fn describe(out: &mut impl Write, status: &Status, output: &Path) -> io::Result<()> {
    let &Status {
        done,
        requested,
        exact,
        ..
    } = status;
    let (percent, spent) = (100 * done / requested, span(status.seconds));
    writeln!(
        out,
        "samples  {done} of {requested} done ({percent}%), {exact} exact, {spent} of solving"
    )?;
    for solve in status.unfinished.iter().take(MOST_UNFINISHED) {
        let (cell, spent) = (solve.cell, span(solve.seconds));
        write!(out, "partly   sample {} of {cell}: ", solve.sample)?;
        if solve.fraction > 0.0 {
            write!(out, "about {:.0}% of its search, ", 100.0 * solve.fraction)?;
        }
        writeln!(out, "{:.1e} nodes in {spent}", solve.nodes)?;
    }
    if let Some(more @ 1..) = status.unfinished.len().checked_sub(MOST_UNFINISHED) {
        writeln!(out, "partly   {more} more samples, which --json lists")?;
    }
    for shards in &status.shards {
        let (count, unfinished) = (shards.count, &shards.unfinished);
        write!(
            out,
            "shards   {} of {count} complete",
            count as usize - unfinished.len()
        )?;
        if !unfinished.is_empty() {
            write!(out, "; unfinished: {}", ranges(unfinished))?;
        }
        writeln!(out)?;
    }
    for path in &status.damaged {
        writeln!(out, "damaged  {}", path.display())?;
    }
    for group in status.queue.iter().flatten() {
        let what = match &group.tasks[..] {
            [] => "merge".into(),
            tasks => format!("tasks {}", ranges(tasks)),
        };
        let reason = group.reason.as_ref().map(|reason| format!(" ({reason})"));
        writeln!(
            out,
            "queue    job {}, {what}: {}{}",
            group.id,
            group.state,
            reason.unwrap_or_default()
        )?;
    }
    if let Some(logs) = &status.logs {
        writeln!(out, "logs     {}", logs.display())?;
    }
    let next = match status.queue.as_deref() {
        _ if status.merged => "is complete",
        Some([_, ..]) => "is waiting for the jobs above",
        _ if done == requested => "lacks samples that its shards hold: run `stroop merge`",
        Some([]) => "is incomplete and nothing is queued: see the logs, and run `stroop submit`",
        None => "is incomplete: `stroop sweep` or `stroop submit` computes the rest",
    };
    writeln!(out, "result   {} {next}", output.display())
}
