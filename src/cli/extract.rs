//! `stroop extract`

use super::Failure;
use super::layout::table;
use super::progress::shown;
use super::solver::SolverFlags;
use crate::formats;
use crate::kernels::Monitor;
use crate::neural::NeuralError;
use crate::neural::extract::{Extracted, Grouped, Layer, Options, extract};
use crate::plot;
use crate::plot::neural as figures;
use clap::builder::BoolishValueParser;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  stroop extract hidden.csv output.csv > network.csv && stroop profile network.csv
  stroop extract activity.mat:hidden activity.mat:output --plot figure5.png
  stroop extract r-hidden.csv r-output.csv --similarity --threshold 0.8 --json";

/// Find the network of tasks in recorded activity
///
/// Tasks that look alike at the hidden layer share an input, and tasks that look alike at the output
/// layer share an output. The result is a matrix that `solve` and `profile` read, under comments that
/// give the capacity and each task's place.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Mean activity at the hidden layer: a row per task and a column per unit, or runs × tasks × units
    hidden_file: PathBuf,
    /// Mean activity at the output layer, for the same tasks
    output_file: PathBuf,
    /// The files hold correlations between tasks, not activity
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true, default_missing_value = "yes", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    similarity: Option<bool>,
    /// The number of units behind the correlations of --similarity [default: judge by their scatter]
    #[arg(long, value_name = "N")]
    units: Option<usize>,
    /// Group tasks by correlations above R; the paper used 0.8 [default: find the groups]
    #[arg(long, value_name = "R", allow_negative_numbers = true)]
    threshold: Option<f64>,
    /// Where the data shows no clear grouping, print the likeliest network instead of stopping
    #[arg(long, conflicts_with = "threshold")]
    guess: bool,
    /// Draw the similarities and the network (Figure 5) as PNG, SVG, PDF or HTML
    #[arg(long, value_name = "FIGURE")]
    plot: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// How hard to try.
    #[command(flatten)]
    pub solver: SolverFlags,
    #[command(flatten)]
    style: plot::Style,
}

/// Finds the network in `layers` and draws any figure, on the current rayon pool.
pub fn find(args: &Args, layers: &[Layer; 2], monitor: &Monitor) -> Result<Extracted, Failure> {
    let settings = args.solver.settings()?;
    args.plot.as_deref().map(plot::check_target).transpose()?;
    crate::atomic::check_not_input(&args.plot, [&args.hidden_file, &args.output_file])?;
    let options = Options {
        similarity: args.similarity,
        units: args.units,
        threshold: args.threshold,
        guess: args.guess,
    };
    let outcome = shown(monitor, |monitor| {
        extract(layers, &options, &settings, monitor)
    });
    let grouped: Option<&Grouped> = match &outcome {
        Ok(found) => Some(&found.grouped),
        Err(NeuralError::Unclear(grouped)) => Some(grouped),
        Err(_) => None,
    };
    if let (Some(path), Some(grouped)) = (&args.plot, grouped) {
        figures::extraction(&grouped.layers, &grouped.extraction, &grouped.names)
            .save(path, args.style)?;
    }
    let found = outcome?;
    for warning in &found.warnings {
        tracing::warn!("{warning}");
    }
    Ok(found)
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let layers = formats::read_recording([&args.hidden_file, &args.output_file])?;
    let found = (args.solver.pool()?).install(|| find(&args, &layers, &Monitor::default()))?;
    let out = &mut BufWriter::new(io::stdout().lock());
    if args.json {
        writeln!(out, "{}", serde_json::json!(found))?;
    } else {
        write_comments(out, &found)?;
        formats::write_labelled(out, &found.network())?;
    }
    Ok(out.flush()?)
}

fn write_comments(out: &mut impl Write, found: &Extracted) -> io::Result<()> {
    for line in found
        .warnings
        .iter()
        .flat_map(|text| text.split(['\n', '\r']))
    {
        writeln!(out, "# warning: {line}")?;
    }
    let capacity = match found.capacity {
        Some(capacity) => capacity.to_string(),
        None => format!("{} to {}", found.lower, found.upper),
    };
    let names = &found.grouped.names;
    let example: Vec<&str> = found
        .witness
        .iter()
        .map(|&row| names[row].as_str())
        .collect();
    let rows = (found.tasks.iter().zip(names)).map(|([input, output], name)| {
        [name.clone(), format!("in{input}"), format!("out{output}")]
    });
    let text = format!(
        "capacity {capacity}: for example, tasks {}\n\n{}",
        example.join(" + "),
        table(["task", "input", "output"], rows)
    );
    text.split(['\n', '\r'])
        .try_for_each(|line| writeln!(out, "{}", format!("# {line}").trim_end()))
}
