//! `stroop simulate`

use super::Failure;
use super::layout::{number, table};
use super::progress::shown;
use super::solver::simd_cap;
use crate::experiment::{Files, Job, NO_COMPARISON};
use crate::formats::FigureFormat;
use crate::kernels::Monitor;
use crate::neural::experiment::{Comparison, Experiment, Results};
use crate::resources::Resources;
use crate::{plot, sweep};
use clap::builder::PossibleValuesParser;
use std::io::{self, Write};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  stroop init figure7 && stroop simulate figure7.toml
  stroop simulate --networks 20 --n 8 --p 3 -o wide.h5
  stroop simulate figure7.toml --threshold 0.8 --untrained -o paper.h5";

/// Train networks, extract their graphs, and test their multitasking (Figures 5 to 7)
///
/// Writes OUT.h5, and beside it OUT.figure5.png, OUT.figure6.png and OUT.figure7.png.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Settings, with the flags' names as keys; flags override it
    #[arg(value_name = "JOB.toml")]
    job_file: Option<PathBuf>,
    /// The figures' format
    #[arg(long, value_name = "FORMAT", default_value = "png", value_parser = figure_formats())]
    figures: String,
    /// Threads to use; the results do not depend on it [default: the cores given to this process]
    #[arg(long, value_name = "T", value_parser = sweep::parse_threads)]
    threads: Option<usize>,
    /// Replace an earlier experiment of this name, even if its settings differ
    #[arg(long)]
    force: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    flags: Job,
    #[command(flatten)]
    style: plot::Style,
}

fn figure_formats() -> PossibleValuesParser {
    let endings = FigureFormat::ENDINGS.into_iter().map(|(ending, _)| ending);
    PossibleValuesParser::new(endings.chain(["none"]))
}

/// Runs the experiment, on threads of its own. Only with `save` does it write its files.
pub fn simulate(args: &Args, save: bool, monitor: &Monitor) -> Result<Results, Failure> {
    let job_file = args.job_file.as_deref();
    let (experiment, output) = args.flags.over_file(job_file)?;
    let ending = Some(args.figures.as_str()).filter(|&ending| ending != "none");
    let files = || Files::checked(&experiment, &output, ending, job_file, args.force);
    let files = save.then(files).transpose()?;
    let simd = simd_cap().map_err(Failure::usage)?;
    let pool = Resources::of_this_process(args.threads).pool()?;
    let results = pool.install(|| shown(monitor, |monitor| experiment.run(simd, monitor)))?;
    if let Some(files) = files {
        files.save(&results, args.style)?;
    }
    Ok(results)
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let results = simulate(&args, true, &Monitor::default())?;
    let report = if args.json {
        serde_json::json!(results).to_string()
    } else {
        to_text(&results)
    };
    Ok(writeln!(io::stdout(), "{report}")?)
}

fn to_text(results: &Results) -> String {
    let Experiment {
        networks,
        n,
        p,
        training,
        ..
    } = results.experiment;
    let row = |row: &Comparison| {
        let (t, p) = (number(row.test.t, 3), number(row.test.p, 2));
        let [independent, interfering] =
            [row.independent, row.interfering].map(|mse| number(mse.mean, 3));
        [
            row.size.to_string(),
            independent,
            interfering,
            t,
            row.test.df.to_string(),
            p,
        ]
    };
    let comparisons = match results.comparisons.is_empty() {
        true => NO_COMPARISON.into(),
        false => table(
            [
                "tasks at once",
                "independent MSE",
                "interfering MSE",
                "t",
                "df",
                "p",
            ],
            results.comparisons.iter().map(row),
        ),
    };
    format!(
        "Networks trained, with N = {n} and P = {p}: {networks}\n\
         Reached MSE {} within {} epochs: {}\n\
         Trained graph recovered: {}\n\
         No clear grouping at some layer: {}\n\n{comparisons}",
        training.stop_mse,
        training.epochs,
        results.converged(),
        results.recovered(),
        results.unclear(),
    )
}
