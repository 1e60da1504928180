//! `stroop cost`

mod intensity;
mod interaction;
mod tasks;

use super::Failure;
use super::input::InputArgs;
use super::layout::Report;
use super::solver::simd_cap;
use crate::cost::{CostCurve, ModelFile, trained_multitasking};
use crate::plot;
use serde_json::json;
use std::io::{self, Write};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  stroop init stroop && stroop cost stroop.toml --plot cost.png
  stroop cost case-a.toml case-b.toml case-c.toml --train
  stroop cost network.csv --tasks color:speech word:hand";

/// The cost of control: how much is needed, and how much tasks get in each other's way
///
/// For a model: response probabilities, intensity cost, dependence and interaction cost. With --tasks,
/// the file is instead a network, as for `solve`, and the result is those tasks' interaction cost.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Model files, or with --tasks, networks
    #[arg(required = true, value_name = "MODEL.toml")]
    files: Vec<PathBuf>,
    /// Print one JSON object per file
    #[arg(long)]
    json: bool,
    /// The gain that costs nothing, in place of the model's `rest_gain`
    #[arg(
        long,
        value_name = "GAIN",
        conflicts_with = "tasks",
        allow_negative_numbers = true
    )]
    rest_gain: Option<f64>,
    /// Draw intensity cost against required probability as PNG, SVG, PDF or HTML
    #[arg(long, value_name = "FIGURE", conflicts_with = "tasks")]
    plot: Option<PathBuf>,
    /// Train networks on the [interaction] edges, and test them on its responses
    #[arg(long, conflicts_with = "tasks")]
    train: bool,
    /// Networks to train for each model
    #[arg(long, value_name = "K", default_value_t = 20, requires = "train", value_parser = clap::value_parser!(u16).range(1..))]
    networks: u16,
    /// Seed of the trained networks
    #[arg(long, value_name = "S", default_value_t = 0, requires = "train")]
    seed: u64,
    #[command(flatten)]
    task_set: tasks::Args,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    style: plot::Style,
}

pub fn run(args: Args) -> Result<(), Failure> {
    let reports: Vec<Report> = if args.task_set.is_given() {
        let report = |path: &PathBuf| tasks::report(path, &args.input.hints(), &args.task_set);
        args.files.iter().map(report).collect::<Result<_, _>>()?
    } else {
        let models = read_models(&args)?;
        models
            .iter()
            .map(|model| report(model, &args))
            .collect::<Result<_, _>>()?
    };
    let out = &mut io::stdout().lock();
    for (index, (path, mut report)) in args.files.iter().zip(reports).enumerate() {
        if args.json {
            report.set("file", json!(path.to_string_lossy()));
            writeln!(out, "{}", serde_json::Value::from(report.json))?;
            continue;
        }
        if args.files.len() > 1 {
            writeln!(
                out,
                "{}== {} ==\n",
                if index > 0 { "\n" } else { "" },
                path.display()
            )?;
        }
        writeln!(out, "{}", report.paragraphs.join("\n\n"))?;
    }
    Ok(())
}

fn read_models(args: &Args) -> Result<Vec<ModelFile>, Failure> {
    if let Some(path) = &args.plot {
        plot::check_target(path)?;
        crate::atomic::check_not_input([path], &args.files)?;
        if args.files.len() > 1 {
            return Err(Failure::usage("--plot draws one model at a time"));
        }
    }
    let read = |path: &PathBuf| {
        let is_toml = path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let mut file = ModelFile::read(path).map_err(|cause| match is_toml {
            true => cause.into(),
            false => Failure::usage(format!(
                "{cause}\nif this is a network, name some of its tasks with --tasks"
            )),
        })?;
        let lacks = |what| Failure::usage(format!("{}: {what}", path.display()));
        if args.plot.is_some()
            && file
                .intensity
                .as_ref()
                .is_none_or(|study| study.targets().is_empty())
        {
            return Err(lacks("--plot needs a [[target]] with a `probability`"));
        }
        if args.train && file.interaction.is_none() {
            return Err(lacks("--train needs an [interaction] table"));
        }
        if let (Some(study), Some(gain)) = (&mut file.intensity, args.rest_gain) {
            study.rest_gain = gain;
        }
        Ok(file)
    };
    args.files.iter().map(read).collect()
}

fn report(file: &ModelFile, args: &Args) -> Result<Report, Failure> {
    let blame = |cause| file.blame(cause);
    let mut report = Report::default();
    if let Some(study) = &file.intensity {
        intensity::add(&mut report, study, &file.outputs).map_err(blame)?;
        if let Some(path) = &args.plot {
            let curves = CostCurve::all_of(study).map_err(blame)?;
            crate::plot::cost::curves(&curves).save(path, args.style)?;
            report.set("cost_curves", json!(curves));
        }
    }
    if let Some(study) = &file.interaction {
        interaction::add(&mut report, study, file);
        if args.train {
            let networks = usize::from(args.networks);
            let errors = trained_multitasking(
                &study.edges,
                &study.responses,
                networks,
                args.seed,
                simd_cap().map_err(Failure::usage)?,
            );
            interaction::add_trained(&mut report, &errors.map_err(blame)?, networks);
        }
    }
    Ok(report)
}
