//! `stroop sweep`

use super::Failure;
use super::progress::shown;
use super::solver::{SolverFlags, monitor_signals, simd_cap};
use crate::fault::Fault;
use crate::ranks::Ranks;
use crate::results::Shard;
use crate::slurm;
use crate::sweep::{self, Ensembles, Job, List, Measures, Options, Overlaps, parse_count};
use std::io::{Write, stdout};
use std::path::PathBuf;
use std::time::Instant;

const EXAMPLES: &str = "\
A LIST is 2,3,5 or 1:50 or 10:100:10 (first:last:step) or 10:1000:x2 (geometric), or a mix.
Running a sweep again computes only what its file lacks, so it resumes, retries and extends.

Examples:
  stroop sweep figure3.toml
  stroop sweep --ensemble regular,ring --n 1:30 --samples 100 -o small.h5
  stroop sweep --n 100:10000:x10 --p 3,6 --density 0.1 --samples 5 -o large.h5
  stroop sweep --n 100 --p 2:10 --measure capacity,effective -o both.h5
  stroop sweep figure3.toml --shard 2/8
  mpirun -n 4 stroop sweep figure3.toml";

/// Find the capacity of a grid of random networks, and keep it in an HDF5 file
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true)]
pub struct Args {
    /// Run only part I of K, counting from 0, and keep it beside the output as OUT.shard-I-of-K.h5
    #[arg(long, value_name = "I/K")]
    shard: Option<Shard>,
    #[command(flatten)]
    job: JobFlags,
}

impl Args {
    /// The job, or the shard of it, that the file and the flags describe.
    pub fn load(self) -> Result<Job, Failure> {
        let job = self.job.load()?;
        let shard = self.shard.or(job.shard);
        Ok(Job { shard, ..job })
    }
}

// A job file and the flags that override it.
#[derive(clap::Args)]
pub(super) struct JobFlags {
    /// A job file, whose keys are these flags' names; flags override it
    #[arg(value_name = "JOB.toml")]
    pub file: Option<PathBuf>,
    /// The results file [default: the job's name with .h5, else sweep.h5]
    #[arg(short, long, value_name = "OUT.h5")]
    output: Option<PathBuf>,
    /// Any of regular, ring, hub, out-regular, bernoulli, power-law:EXPONENT, deep:LAYERS [default: regular]
    #[arg(long, value_name = "E,..", help_heading = "Grid")]
    ensemble: Option<Ensembles>,
    /// The numbers of inputs and outputs
    #[arg(long, value_name = "LIST", help_heading = "Grid")]
    n: Option<List<u32>>,
    /// The pathway overlaps; cells with P > N are skipped [default: all, unless there is a density]
    #[arg(long, value_name = "LIST|all", help_heading = "Grid")]
    p: Option<Overlaps>,
    /// Overlaps as fractions of N: P = max(1, round(density * N))
    #[arg(long, value_name = "LIST", help_heading = "Grid")]
    density: Option<List<f64>>,
    /// Networks in each cell; ring and hub have one [default: 30]
    #[arg(long, value_name = "S", value_parser = parse_count::<u64>, help_heading = "Grid")]
    samples: Option<u64>,
    /// The seed of every network [default: 0]
    #[arg(long, value_name = "S", value_parser = parse_count::<u64>, help_heading = "Grid")]
    seed: Option<u64>,
    /// What to find in each network; the capacity is always among them [default: capacity]
    #[arg(long, value_name = "capacity,effective", help_heading = "Grid")]
    measure: Option<Measures>,
    #[command(flatten)]
    solver: SolverFlags,
}

impl JobFlags {
    /// The job that the file and the flags describe.
    pub fn load(self) -> Result<Job, Failure> {
        let flags = Options {
            ensemble: self.ensemble,
            n: self.n,
            p: self.p,
            density: self.density,
            samples: self.samples,
            seed: self.seed,
            measure: self.measure,
            budget: self.solver.budget,
            effort: self.solver.effort,
            kernel: self.solver.kernel,
            threads: self.solver.threads,
            output: self.output,
            ..Options::default()
        };
        let mut job = Job::load(self.file.as_deref(), flags)?;
        crate::atomic::check_not_input([&job.output], &self.file)?;
        job.solver.settings.simd = simd_cap().map_err(Failure::usage)?;
        Ok(job)
    }

    /// The job, and its `[slurm]` table if it has one.
    pub fn load_with_slurm(self) -> Result<(Job, Option<slurm::Options>), Failure> {
        let path = self.file.clone().unwrap_or_default();
        let job = self.load()?;
        let options = slurm::Options::of(&job, &path)?;
        Ok((job, options))
    }
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let start = Instant::now();
    let monitor = monitor_signals()?;
    let job = args.load();
    let Some(ranks) = Ranks::join(|| job.as_ref().ok().map(Job::work))? else {
        return Ok(());
    };
    let job = job?;
    if !ranks.is_first() {
        sweep::serve(&job, ranks, &monitor);
        return Ok(());
    }
    let outcome = shown(&monitor, |monitor| sweep::run(&job, ranks, monitor))?;
    let (totals, solved, left) = (outcome.results.totals(), outcome.solved, outcome.left);
    let path = outcome.path.unwrap_or_default();
    let path = path.display();
    if left > 0 {
        let message = format!(
            "stopped with {solved} new samples saved in {path} and {left} to go; run the same command to resume"
        );
        return Err(Failure::new(Fault::Resumable, message));
    }
    let seconds = start.elapsed().as_secs_f64();
    writeln!(
        stdout(),
        "{path}: {totals} ({solved} solved now, in {seconds:.1} s)"
    )?;
    if totals.exact < totals.samples {
        tracing::info!(
            "running again with a larger --budget or --effort retries only the inexact samples"
        );
    }
    Ok(())
}
