//! `stroop cost`

mod text;

use super::Failure;
use super::input::InputArgs;
use super::progress::shown;
use super::solver::simd_cap;
use crate::cost::{
    ModelCost, ModelFile, ModelOptions, TaskOptions, TaskSetCost, model_cost, task_set_cost,
};
use crate::formats::{self, LabelledNetwork};
use crate::kernels::Monitor;
use crate::plot;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const TASKS: &str = "Tasks of a network";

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
    #[arg(long, value_name = "K", default_value_t = ModelOptions::default().networks, requires = "train")]
    networks: u16,
    /// Seed of the trained networks
    #[arg(long, value_name = "S", default_value_t = 0, requires = "train")]
    seed: u64,
    /// The tasks to perform together, by label or by zero-based index
    #[arg(long, value_name = "INPUT:OUTPUT", num_args = 1.., help_heading = TASKS)]
    tasks: Vec<String>,
    /// One weight for every edge [default: the file's weights, or else 1]
    #[arg(long, value_name = "W", requires = "tasks", allow_negative_numbers = true, help_heading = TASKS)]
    weight: Option<f64>,
    /// The strength of not responding: the slides' M [default: 1]
    #[arg(long, value_name = "M", requires = "tasks", help_heading = TASKS)]
    no_response: Option<f64>,
    /// How a network's file is read.
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    style: plot::Style,
}

/// A file's costs as JSON, and as paragraphs.
type Printed = (Value, Vec<String>);

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let costs = if args.tasks.is_empty() {
        of_models(&args)?
    } else {
        of_networks(&args)?
    };
    let out = &mut io::stdout().lock();
    for (index, (path, (mut object, paragraphs))) in args.files.iter().zip(costs).enumerate() {
        if args.json {
            object["file"] = json!(path.to_string_lossy());
            writeln!(out, "{object}")?;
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
        writeln!(out, "{}", paragraphs.join("\n\n"))?;
    }
    Ok(())
}

impl Args {
    /// The cost of the chosen tasks in a network, which messages call `path`.
    pub fn of_network(
        &self,
        path: &Path,
        labelled: &LabelledNetwork,
    ) -> Result<TaskSetCost, Failure> {
        let options = TaskOptions {
            tasks: self.tasks.clone(),
            weight: self.weight,
            no_response: self.no_response,
        };
        task_set_cost(labelled, &options)
            .map_err(|cause| Failure::usage(format!("{}: {cause}", path.display())))
    }

    /// Reads a model, and checks that it has what the flags need.
    pub fn read_model(&self, path: &Path) -> Result<ModelFile, Failure> {
        let is_toml = path
            .extension()
            .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let file = ModelFile::read(path).map_err(|cause| match is_toml {
            true => cause.into(),
            false => Failure::usage(format!(
                "{cause}\nif this is a network, name some of its tasks with --tasks"
            )),
        })?;
        self.options()
            .check(&file)
            .map_err(|cause| file.blame(cause))?;
        Ok(file)
    }

    /// Works out a model's costs and draws any figure, on the current rayon pool.
    pub fn of_model(&self, file: &ModelFile, monitor: &Monitor) -> Result<ModelCost, Failure> {
        if let Some(path) = &self.plot {
            plot::check_target(path)?;
            crate::atomic::check_not_input([path], &self.files)?;
        }
        let simd = simd_cap().map_err(Failure::usage)?;
        let cost = shown(monitor, |monitor| {
            model_cost(file, &self.options(), simd, monitor)
        })
        .map_err(|cause| file.blame(cause))?;
        let curves = (cost.intensity.as_ref()).and_then(|cost| cost.cost_curves.as_ref());
        if let (Some(path), Some(curves)) = (&self.plot, curves) {
            plot::cost::curves(curves).save(path, self.style)?;
        }
        Ok(cost)
    }

    fn options(&self) -> ModelOptions {
        ModelOptions {
            rest_gain: self.rest_gain,
            plot: self.plot.is_some(),
            train: self.train,
            networks: self.networks,
            seed: self.seed,
        }
    }
}

fn of_networks(args: &Args) -> Result<Vec<Printed>, Failure> {
    let grade = |path: &PathBuf| {
        let labelled = formats::read_network(path, &args.input.hints())?;
        let cost = args.of_network(path, &labelled)?;
        Ok((json!(cost), text::tasks(&labelled, &cost)))
    };
    args.files.iter().map(grade).collect()
}

fn of_models(args: &Args) -> Result<Vec<Printed>, Failure> {
    if args.plot.is_some() && args.files.len() > 1 {
        return Err(Failure::usage("--plot draws one model at a time"));
    }
    let files = args.files.iter().map(|path| args.read_model(path));
    let files = files.collect::<Result<Vec<_>, Failure>>()?;
    let work_out = |file: &ModelFile| {
        let cost = args.of_model(file, &Monitor::default())?;
        Ok((json!(cost), text::model(file, &cost)))
    };
    files.iter().map(work_out).collect()
}
