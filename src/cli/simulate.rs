//! `stroop simulate`

use super::Failure;
use super::layout::{number, table};
use super::solver::simd_cap;
use crate::experiment::{self, Job};
use crate::formats::FigureFormat;
use crate::neural::experiment::{Comparison, Experiment, Results};
use crate::plot::neural as figures;
use crate::plot::{self, Figure};
use crate::resources::Resources;
use crate::sweep;
use crate::{atomic, text};
use clap::builder::PossibleValuesParser;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

const SECONDS_BETWEEN_LINES: u64 = 30;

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

pub fn run(args: Args) -> Result<(), Failure> {
    let job: Job = match &args.job_file {
        Some(path) => text::parse_toml(path, &text::read(path)?)?,
        None => Job::default(),
    };
    let experiment = args.flags.applied_to(job.applied_to(Experiment::default()));
    experiment.check().map_err(|cause| match &args.job_file {
        Some(path) if job.applied_to(Experiment::default()).check().as_ref() == Err(&cause) => {
            Failure::usage(format!("{}: {cause}", path.display()))
        }
        _ => cause.into(),
    })?;
    let name = args.job_file.as_deref().and_then(Path::file_name);
    let default_output = Path::new(name.unwrap_or("simulate".as_ref())).with_extension("h5");
    let output = args.flags.output.or(job.output).unwrap_or(default_output);
    atomic::check_writable(&output)?;
    experiment::check_replaceable(&output)?;
    let figure_paths = (args.figures != "none").then(|| {
        [5, 6, 7].map(|number| output.with_extension(format!("figure{number}.{}", args.figures)))
    });
    figure_paths
        .iter()
        .flatten()
        .try_for_each(|path| plot::check_target(path))?;

    let outputs = figure_paths.iter().flatten().chain([&output]);
    atomic::check_not_input(outputs, &args.job_file)?;

    let simd = simd_cap().map_err(Failure::usage)?;
    let pool = Resources::of_this_process(args.threads).pool()?;
    let results = pool.install(|| experiment.run(simd, progress(experiment.networks)))?;
    atomic::write(&output, &experiment::to_hdf5(&results)?)?;
    tracing::info!("wrote {}", output.display());
    if let Some(paths) = figure_paths {
        for (path, figure) in paths.iter().zip(draw(&results)) {
            figure.save(path, args.style)?;
            tracing::info!("wrote {}", path.display());
        }
    }
    let report = if args.json {
        to_json(&results).to_string()
    } else {
        to_text(&results)
    };
    Ok(writeln!(io::stdout(), "{report}")?)
}

/// Counts finished networks: with a bar on a terminal, and otherwise with an occasional line.
fn progress(networks: usize) -> impl Fn() + Sync {
    let style =
        ProgressStyle::with_template("{wide_bar} {pos} of {len} networks, about {eta} left");
    let bar = ProgressBar::new(networks as u64).with_style(style.expect("the template is valid"));
    if !tracing::enabled!(tracing::Level::INFO) {
        bar.set_draw_target(ProgressDrawTarget::hidden());
    }
    let last_line = AtomicU64::new(0);
    move || {
        bar.inc(1);
        let period = bar.elapsed().as_secs() / SECONDS_BETWEEN_LINES;
        if bar.is_hidden() && last_line.fetch_max(period, Ordering::Relaxed) < period {
            tracing::info!("{} of {networks} networks", bar.position());
        }
    }
}

/// Figures 5 and 6 show the first network. A figure with nothing to show says why, so that none is
/// left over from an earlier run.
fn draw(results: &Results) -> [Figure; 3] {
    let blank = |why: &dyn std::fmt::Display| Figure::message(why);
    let first = &results.outcomes[0];
    let names: Vec<String> = (0..first.tasks.len())
        .map(|task| task.to_string())
        .collect();
    let verdict = if first.is_recovered() { "is" } else { "is not" };
    let [extraction, pairings] = match &first.extracted {
        Some((layers, found)) => [
            figures::extraction(layers, found, &names).caption(format!(
                "Network 0. The extracted graph {verdict} the trained one."
            )),
            figures::pairings(found, &names).unwrap_or_else(|cause| blank(&cause)),
        ],
        None => [(); 2].map(|()| blank(&"Training left network 0 with constant activity.")),
    };
    let multitasking = match results.comparisons.is_empty() {
        true => blank(&NO_COMPARISON),
        false => figures::multitasking(results),
    };
    [extraction, pairings, multitasking]
}

const NO_COMPARISON: &str = "No network has both independent and interfering sets of one size, so there is nothing to compare.";

fn to_json(results: &Results) -> Value {
    let size = |row: &Comparison| {
        json!({
            "size": row.size,
            "independent_mse": row.independent.mean,
            "independent_sem": row.independent.sem,
            "interfering_mse": row.interfering.mean,
            "interfering_sem": row.interfering.sem,
            "t": row.test.t,
            "df": row.test.df,
            "p": row.test.p,
        })
    };
    json!({
        "networks": results.outcomes.len(),
        "converged": results.converged(),
        "recovered": results.recovered(),
        "unclear": results.unclear(),
        "epochs": results.outcomes.iter().map(|outcome| outcome.epochs).collect::<Vec<_>>(),
        "sizes": results.comparisons.iter().map(size).collect::<Vec<_>>(),
    })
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
