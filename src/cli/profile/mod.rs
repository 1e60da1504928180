//! `stroop profile`

mod counts;
mod sets;

use super::Failure;
use super::input::InputArgs;
use crate::formats::{LabelledNetwork, read_network};
use crate::kernels::{self, Graph, Monitor, Settings, Task};
use crate::plot;
use crate::plot::profile::{self as figures, MAX_DRAWN_TASKS, MAX_MAPPED_TASKS};
use crate::profile::{self, DEFAULT_STATES, MAX_TASKS, Profile, TooLarge};
use crate::sweep::parse_count;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  stroop profile tasks.csv
  stroop profile tasks.csv --heat-map profile.png --draw graphs.png
  stroop profile tasks.csv --check color:speech word:keypress
  stroop profile tasks.csv --maximal | head
  stroop profile tasks.csv --pairs > pairs.csv";

/// Find which of a network's tasks can be done together
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("mode").args(["check", "maximal", "pairs", "no_pairs"]))]
pub struct Args {
    /// A matrix (text, .npy, .mat or FILE.mat:VARIABLE) or an edge list; `-` is standard input
    file: PathBuf,
    /// Print JSON: one object, or with --maximal a list per line
    #[arg(long)]
    json: bool,
    /// Say only whether these tasks can run together, or which interfere and how
    #[arg(long, value_name = "INPUT:OUTPUT", num_args = 1.., conflicts_with = "heat_map")]
    check: Vec<String>,
    /// Print only the sets that no task can be added to, a line each, as they are found
    #[arg(long, conflicts_with = "heat_map")]
    maximal: bool,
    /// Print only the pair counts, as CSV
    #[arg(long, conflicts_with = "json")]
    pairs: bool,
    /// Leave out the pair counts, which take longest
    #[arg(long, conflicts_with = "heat_map")]
    no_pairs: bool,
    /// Draw the pair counts as PNG, SVG, PDF or HTML
    #[arg(long, value_name = "FIGURE")]
    heat_map: Option<PathBuf>,
    /// Draw the network and its interference graph, with a largest set or the --check set marked
    #[arg(long, value_name = "FIGURE")]
    draw: Option<PathBuf>,
    /// The most states to count with; time and memory grow in proportion
    #[arg(long, value_name = "COUNT", default_value_t = DEFAULT_STATES, value_parser = parse_count::<usize>)]
    states: usize,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    style: plot::Style,
}

impl Args {
    fn refuse(&self, message: impl Display) -> Failure {
        Failure::usage(format!("{}: {message}", self.file.display()))
    }

    fn too_large(&self, error: TooLarge) -> Failure {
        let advice = match error {
            TooLarge::Vertices(_) => "`stroop solve` still gives its capacity",
            TooLarge::States(_) => "raise --states, or get its capacity from `stroop solve`",
            TooLarge::Pairs(_) => "raise --states, or add --no-pairs",
        };
        self.refuse(format!("the network is {error}; {advice}"))
    }

    fn graph(&self, labelled: &LabelledNetwork) -> Result<Graph, Failure> {
        kernels::interference_graph(&labelled.network).map_err(|error| self.refuse(error))
    }
}

pub fn run(args: Args) -> Result<(), Failure> {
    let labelled = read_network(&args.file, &args.input.hints())?;
    check_figures(&args, labelled.network.task_count())?;
    let mut chosen = Vec::new();
    for name in &args.check {
        let task = profile::find_task(&labelled, name).map_err(|error| args.refuse(error))?;
        if !chosen.contains(&task) {
            chosen.push(task);
        }
    }
    draw(&args, &labelled, &chosen)?;
    let mut out = BufWriter::new(io::stdout().lock());
    if !chosen.is_empty() {
        sets::print_check(&mut out, &labelled, &chosen, args.json)?;
    } else if args.maximal {
        sets::print_maximal(&mut out, &labelled, &args.graph(&labelled)?, args.json)?;
    } else {
        count(&mut out, &args, &labelled)?;
    }
    Ok(out.flush()?)
}

fn check_figures(args: &Args, tasks: usize) -> Result<(), Failure> {
    if args.draw.is_some() && args.draw == args.heat_map {
        return Err(Failure::usage("--draw and --heat-map need a file each"));
    }
    for (path, flag, limit) in [
        (&args.draw, "--draw", MAX_DRAWN_TASKS),
        (&args.heat_map, "--heat-map", MAX_MAPPED_TASKS),
    ] {
        let Some(path) = path else { continue };
        plot::check_target(path)?;
        crate::atomic::check_not_input([path], [&args.file])?;
        if !(1..=limit).contains(&tasks) {
            return Err(args.refuse(format!(
                "the network has {tasks} tasks, and {flag} takes 1 to {limit}"
            )));
        }
    }
    Ok(())
}

fn draw(args: &Args, labelled: &LabelledNetwork, checked: &[Task]) -> Result<(), Failure> {
    let Some(path) = &args.draw else {
        return Ok(());
    };
    let (chosen, name) = match checked {
        [] => {
            let solution =
                kernels::solve(&labelled.network, &Settings::default(), &Monitor::default());
            (solution.witness, "a largest independent set")
        }
        _ => (checked.to_vec(), "checked tasks"),
    };
    Ok(figures::graphs(labelled, &chosen, name).save(path, args.style)?)
}

fn count(out: &mut impl Write, args: &Args, labelled: &LabelledNetwork) -> Result<(), Failure> {
    let tasks = labelled.network.task_count();
    if tasks > MAX_TASKS {
        return Err(args.too_large(TooLarge::Vertices(tasks)));
    }
    let profile =
        Profile::of(&args.graph(labelled)?, args.states).map_err(|error| args.too_large(error))?;
    let is_wanted =
        args.json || args.pairs || args.heat_map.is_some() || tasks <= counts::MAX_TABULATED_TASKS;
    let pairs = (is_wanted && !args.no_pairs).then(|| profile.pair_counts());
    let pairs = pairs.transpose().map_err(|error| args.too_large(error))?;
    if let (Some(path), Some(pairs)) = (&args.heat_map, &pairs) {
        let names: Vec<_> = labelled
            .network
            .tasks()
            .map(|task| figures::drawn_name(labelled, task))
            .collect();
        figures::pairs(pairs, &names).save(path, args.style)?;
    }
    match &pairs {
        Some(pairs) if args.pairs => counts::print_csv(out, labelled, pairs)?,
        _ if args.json => counts::print_json(out, labelled, &profile, pairs.as_ref())?,
        _ => counts::print_text(out, &args.file, labelled, &profile, pairs.as_ref())?,
    }
    Ok(())
}
