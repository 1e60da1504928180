//! `stroop plan`

use super::Failure;
use super::sweep::JobFlags;
use crate::results::Cell;
use crate::slurm::{Options, Plan, Shape, cell_lines, span};
use crate::sweep::Job;
use serde_json::json;
use std::collections::BTreeSet;
use std::io::{self, Write, stdout};
use std::time::Duration;

const EXAMPLES: &str = "\
The pilot takes a few seconds and writes nothing. It counts only the samples that are not saved yet,
and takes the cluster's processors to be as fast as this machine's.

Examples:
  stroop plan figure3.toml
  stroop plan figure3.toml --n 1:70 --budget 1e10
  stroop plan --n 80 --p 3,6,40 --json";

const PILOT: Duration = Duration::from_secs(8);

/// Predict a job's time and memory, and which of its cells will not be exact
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
    let (ref job, options) = args.job.load_with_slurm()?;
    let saved = job.saved()?.results;
    let plan = &Plan::new(job, &saved, PILOT)?;
    let shape = (options.as_ref()).map_or(Shape::here(job), |slurm| Shape::requested(job, slurm));
    if let Some(Err(error)) = (options.as_ref()).map(|slurm| plan.check_fits(slurm.time())) {
        tracing::warn!("`submit` will refuse this job: {error}");
    }
    let out = &mut stdout().lock();
    if !args.json {
        return Ok(describe(out, job, options.as_ref(), plan, shape)?);
    }
    let longest = plan.longest(shape);
    let report = json!({
        "samples": plan.samples(),
        "core_hours": plan.core_seconds() / 3600.0,
        "wall_seconds": plan.wall_seconds(shape),
        "resources": shape,
        "memory_bytes": plan.memory_bytes(shape),
        "dearest": longest.map(|(cell, seconds)| json!({"cell": cell, "seconds": seconds})),
        "inexact": plan.inexact_cells(),
        "borderline": plan.borderline_cells(),
    });
    Ok(writeln!(out, "{report}")?)
}

fn describe(
    out: &mut impl Write,
    job: &Job,
    slurm: Option<&Options>,
    plan: &Plan,
    shape: Shape,
) -> io::Result<()> {
    let (totals, left, tried) = (job.grid.totals(), plan.samples(), plan.samples_tried());
    let (requested, cells) = (totals.requested, totals.cells);
    writeln!(
        out,
        "samples     {left} of {requested} to compute, in {cells} cells; the pilot tried {tried}"
    )?;
    let hours = plan.core_seconds() / 3600.0;
    let decimals = (2.0 - hours.log10().floor()).clamp(0.0, 6.0) as usize;
    writeln!(
        out,
        "core-hours  {hours:.decimals$} ({} on one core)",
        span(plan.core_seconds())
    )?;

    let wall = |shape| span(plan.wall_seconds(shape));
    let here = Shape::here(job);
    let locally = format!("{} on this machine (threads: {})", wall(here), here.threads);
    if let Some(slurm) = slurm {
        let Shape {
            tasks,
            ranks,
            threads,
        } = shape;
        let resources = format!("array {tasks} x nodes {ranks} x cpus {threads}");
        writeln!(
            out,
            "wall time   {} on SLURM ({resources}), once started",
            wall(shape)
        )?;
        let requeues = (plan.wall_seconds(shape) / slurm.time().working_seconds()).floor();
        if requeues > 0.0 {
            writeln!(
                out,
                "            a task meets its limit of {} and requeues about {requeues} times",
                slurm.time()
            )?;
        }
        writeln!(out, "            {locally}")?;
    } else {
        writeln!(out, "wall time   {locally}")?;
    }
    if let Some((cell, seconds)) = plan.longest(shape) {
        writeln!(out, "longest     {} for a sample of {cell}", span(seconds))?;
    }
    let megabytes = plan.memory_bytes(shape).div_ceil(1 << 20);
    writeln!(out, "memory      up to {megabytes} MB for each process")?;

    let (inexact, borderline) = (plan.inexact_cells(), plan.borderline_cells());
    let budget = format!("the budget of {:e} nodes", job.solver.settings.budget);
    let mut list = |heading: String, cells: &BTreeSet<Cell>| {
        writeln!(out, "{heading}")?;
        let lines = cell_lines(&job.grid, cells);
        lines
            .iter()
            .try_for_each(|line| writeln!(out, "              {line}"))
    };
    match inexact.len() {
        0 => list(
            format!("not exact   none expected within {budget}"),
            &inexact,
        )?,
        count => list(
            format!("not exact   {count} of {cells} cells, within {budget}:"),
            &inexact,
        )?,
    }
    match borderline.len() {
        0 => Ok(()),
        count => list(
            format!("borderline  {count} near the budget, where some samples may not be exact:"),
            &borderline,
        ),
    }
}
