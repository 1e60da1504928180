//! `stroop extract`

use super::Failure;
use super::layout::table;
use super::solver::SolverFlags;
use crate::formats::Recording;
use crate::formats::{self, LabelledNetwork, Labels};
use crate::kernels::{self, Monitor, Solution, Task};
use crate::neural::extract::{Extraction, LAYERS};
use crate::plot;
use crate::plot::neural as figures;
use serde_json::json;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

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
    /// Mean activity at the hidden layer: a row per task and a column per unit
    hidden_file: PathBuf,
    /// Mean activity at the output layer, for the same tasks
    output_file: PathBuf,
    /// The files hold correlations between tasks, not activity
    #[arg(long)]
    similarity: bool,
    /// Group tasks by correlations above R; the paper used 0.8 [default: find the groups]
    #[arg(long, value_name = "R", value_parser = parse_correlation, allow_negative_numbers = true)]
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
    #[command(flatten)]
    solver: SolverFlags,
    #[command(flatten)]
    style: plot::Style,
}

fn parse_correlation(text: &str) -> Result<f64, &'static str> {
    let parsed = text.parse().ok().filter(|r| (-1.0..=1.0).contains(r));
    parsed.ok_or("a correlation is a number from -1 to 1")
}

pub fn run(args: Args) -> Result<(), Failure> {
    let settings = args.solver.settings()?;
    args.plot.as_deref().map(plot::check_target).transpose()?;
    crate::atomic::check_not_input(&args.plot, [&args.hidden_file, &args.output_file])?;
    let recording = Recording::read(&args.hidden_file, &args.output_file, args.similarity)?;
    let extraction = Extraction::of(&recording.layers, args.threshold);
    let names: Vec<String> = (0..extraction.tasks.len())
        .map(|row| recording.tasks.name(row).into())
        .collect();
    let network = extraction.network();
    if let Some(path) = &args.plot {
        figures::extraction(&recording.layers, &extraction, &names).save(path, args.style)?;
    }
    let mut warnings = doubts(&extraction, [&args.hidden_file, &args.output_file]);
    if !warnings.is_empty() && !args.guess {
        return Err(Failure::usage(format!(
            "{}\nlook at --plot and give a --threshold, or take the likeliest network with --guess",
            warnings.join("\n")
        )));
    }
    let (tasks, pathways) = (extraction.tasks.len(), network.task_count());
    if pathways < tasks {
        warnings.push(format!(
            "tasks with the same input and output interfere, and the matrix holds them once: {tasks} tasks have {pathways} distinct pathways"
        ));
    }
    for warning in &warnings {
        tracing::warn!("{warning}");
    }
    let solution = args
        .solver
        .pool()?
        .install(|| kernels::solve(&network, &settings, &Monitor::default()));
    let row_of = |task| extraction.tasks.iter().position(|row| row == task);
    let mut together: Vec<usize> = solution.witness.iter().filter_map(row_of).collect();
    together.sort_unstable();

    let out = &mut BufWriter::new(io::stdout().lock());
    if args.json {
        let tasks: Vec<_> = extraction
            .tasks
            .iter()
            .map(|task| [task.input, task.output])
            .collect();
        let object = json!({
            "tasks": tasks,
            "names": names,
            "capacity": solution.is_exact().then_some(solution.upper),
            "lower": solution.lower(),
            "upper": solution.upper,
            "witness": together,
            "clear": extraction.doubts == [None, None],
            "warnings": warnings,
        });
        writeln!(out, "{object}")?;
    } else {
        for line in warnings.iter().flat_map(|text| text.split(['\n', '\r'])) {
            writeln!(out, "# warning: {line}")?;
        }
        write_comments(out, &extraction.tasks, &names, &solution, &together)?;
        let labels = |prefix: &str, count| {
            Labels::from(
                (0..count)
                    .map(|index| format!("{prefix}{index}"))
                    .collect::<Vec<_>>(),
            )
        };
        let (inputs, outputs) = (
            labels("in", network.inputs().len()),
            labels("out", network.outputs().len()),
        );
        formats::write_labelled(
            out,
            &LabelledNetwork {
                network,
                inputs,
                outputs,
                weights: None,
            },
        )?;
    }
    Ok(out.flush()?)
}

/// A sentence for each layer without a clear grouping.
fn doubts(extraction: &Extraction, files: [&Path; 2]) -> Vec<String> {
    let sentence = |at: usize| {
        let (file, layer, doubt) = (files[at].display(), LAYERS[at], extraction.doubts[at]?);
        Some(format!(
            "{file}: no clear grouping at the {layer} layer: {doubt}"
        ))
    };
    (0..LAYERS.len()).filter_map(sentence).collect()
}

fn write_comments(
    out: &mut impl Write,
    tasks: &[Task],
    names: &[String],
    solution: &Solution<Task>,
    together: &[usize],
) -> io::Result<()> {
    let capacity = match solution.is_exact() {
        true => solution.upper.to_string(),
        false => format!("{} to {}", solution.lower(), solution.upper),
    };
    let example: Vec<&str> = together.iter().map(|&row| names[row].as_str()).collect();
    let rows = tasks.iter().zip(names).map(|(task, name)| {
        [
            name.clone(),
            format!("in{}", task.input),
            format!("out{}", task.output),
        ]
    });
    let text = format!(
        "capacity {capacity}: for example, tasks {}\n\n{}",
        example.join(" + "),
        table(["task", "input", "output"], rows)
    );
    text.split(['\n', '\r'])
        .try_for_each(|line| writeln!(out, "{}", format!("# {line}").trim_end()))
}
