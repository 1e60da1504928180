//! `stroop rounds`

use super::solver::{SolverFlags, monitor_signals};
use super::{Failure, InputArgs, SubjectArgs, progress};
use crate::fault::Faulty;
use crate::rounds::{check_size, rounds};
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  stroop rounds tasks.csv
  stroop rounds --layers first.csv second.csv --json
  stroop rounds --graph conflicts.col

A search that runs out of budget gives a schedule and bounds. After Ctrl-C it gives those it has, with exit status 75.";

/// Put every task into one of the fewest rounds of tasks that can run together
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, mut_arg("kernel", |kernel| kernel.hide(true)))]
#[command(mut_arg("effort", |effort| effort.help("Sweeps of local search for the schedule [default: 1000]")))]
pub struct Args {
    /// Matrices or edge lists, as for `stroop solve`; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// What the files stand for.
    #[command(flatten)]
    pub subject: SubjectArgs,
    /// Print a JSON object per result
    #[arg(long)]
    json: bool,
    /// How a file is read.
    #[command(flatten)]
    pub input: InputArgs,
    /// How hard to try.
    #[command(flatten)]
    pub solver: SolverFlags,
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let settings = args.solver.settings()?;
    let subjects = args.subject.read(&args.files, &args.input.hints())?;
    for (origin, structure) in &subjects {
        check_size(structure).map_err(|cause| origin.refuse(cause))?;
    }
    let (pool, monitor) = (args.solver.pool()?, monitor_signals()?);
    let mut out = BufWriter::new(io::stdout().lock());
    for (done, (origin, structure)) in (1..).zip(&subjects) {
        let found = pool
            .install(|| progress::shown(&monitor, |monitor| rounds(structure, &settings, monitor)));
        let found =
            found.map_err(|cause| Failure::new(cause.fault(), format!("{origin}: {cause}")))?;
        if args.json {
            origin.write_json(&mut out, &found)?;
        } else {
            writeln!(out, "{origin}: rounds {found}")?;
            for (number, names) in (1..).zip(found.names()) {
                writeln!(out, "  {number}: {}", names.join(", "))?;
            }
        }
        out.flush()?;
        let unsolved = subjects.len() - done + usize::from(!found.exact);
        if monitor.is_cancelled() && unsolved > 0 {
            return Err(Failure::interrupted(unsolved, subjects.len()));
        }
    }
    Ok(())
}
