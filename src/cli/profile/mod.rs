//! `stroop profile`

mod comparisons;
mod counts;
mod sets;

use super::input::InputArgs;
use super::progress::shown;
use super::solver::SolverFlags;
use super::{Failure, Origin, SubjectArgs};
use crate::kernels::{self, Monitor, Path, Settings, Task};
use crate::plot;
use crate::plot::profile::{self as figures, MAX_DRAWN_TASKS, MAX_MAPPED_TASKS};
use crate::profile::{self, DEFAULT_STATES, Options, PairCounts, Tasks};
use crate::structure::Structure;
use crate::sweep::parse_count;
use serde::Serialize;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  stroop profile tasks.csv
  stroop profile tasks.csv --null 1000 --what-if
  stroop profile tasks.csv --heat-map profile.png --draw graphs.png
  stroop profile tasks.csv --check color:speech word:keypress
  stroop profile tasks.csv --maximal | head
  stroop profile tasks.csv --pairs > pairs.csv
  stroop profile --layers first.csv second.csv
  stroop profile --graph conflicts.col";

/// The flags that print something other than the profile.
const OTHER_OUTPUTS: [&str; 3] = ["check", "maximal", "pairs"];

/// Find which of a network's tasks can be done together
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, group = clap::ArgGroup::new("mode").args(["check", "maximal", "pairs", "no_pairs"]))]
#[command(mut_arg("budget", |budget| budget.help("The most search nodes to spend on one network; beyond it you get bounds [default: 1e8]")))]
pub struct Args {
    /// A matrix (text, .npy, .mat or FILE.mat:VARIABLE) or an edge list; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// What the files stand for.
    #[command(flatten)]
    pub subject: SubjectArgs,
    /// Print JSON: an object per network, or with --maximal a list per line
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
    /// Compare with this many random networks in which every input and output keeps its degree
    #[arg(long, value_name = "K", value_parser = parse_count::<usize>, conflicts_with_all = OTHER_OUTPUTS)]
    null: Option<usize>,
    /// Rank the changes that raise capacity: removing a task, or giving it its own copy of its input
    #[arg(long, conflicts_with_all = OTHER_OUTPUTS)]
    what_if: bool,
    /// Also estimate the expected capacity within these numbers of random tasks
    #[arg(long, value_name = "SIZE,..", value_delimiter = ',', value_parser = parse_count::<usize>, conflicts_with_all = OTHER_OUTPUTS)]
    within: Vec<usize>,
    /// The seed of the estimates and the random networks
    #[arg(long, default_value_t = Options::default().seed)]
    seed: u64,
    /// Draw the pair counts as PNG, SVG, PDF or HTML
    #[arg(long, value_name = "FIGURE")]
    heat_map: Option<PathBuf>,
    /// Draw the network and its interference graph, with a largest set or the --check set marked
    #[arg(long, value_name = "FIGURE")]
    draw: Option<PathBuf>,
    /// The most states to count exactly with; beyond it you get estimates
    #[arg(long, value_name = "COUNT", default_value_t = DEFAULT_STATES, value_parser = parse_count::<usize>)]
    states: usize,
    /// How a file is read.
    #[command(flatten)]
    pub input: InputArgs,
    #[command(flatten)]
    style: plot::Style,
    /// How hard to try.
    #[command(flatten)]
    pub solver: SolverFlags,
}

impl Args {
    fn options(&self, tasks: usize) -> Result<Options, Failure> {
        let pairs = self.pairs || self.heat_map.is_some();
        let budget = self
            .solver
            .budget
            .unwrap_or(Options::default().settings.budget);
        Ok(Options {
            states: self.states,
            pairs,
            no_pairs: self.no_pairs
                || !(pairs || self.json || tasks <= counts::MAX_TABULATED_TASKS),
            within: self.within.clone(),
            null: self.null,
            what_if: self.what_if,
            seed: self.seed,
            settings: Settings {
                budget,
                ..self.solver.settings()?
            },
        })
    }
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    if args.files.len() > 1 && !args.subject.layers {
        return Err(Failure::usage(
            "a profile is of one file, or with --layers of one for each layer",
        ));
    }
    let subjects = args.subject.read(&args.files, &args.input.hints())?;
    let needs_one = args.maximal || args.pairs || args.draw.is_some() || args.heat_map.is_some();
    if needs_one && subjects.len() > 1 {
        return Err(Failure::usage(format!(
            "{}: this is a stack of {} networks, but --maximal, --pairs, --draw and --heat-map take one",
            args.files[0].display(),
            subjects.len()
        )));
    }
    args.solver.pool()?.install(|| {
        let mut out = BufWriter::new(io::stdout().lock());
        for (origin, structure) in &subjects {
            if origin.index > Some(0) && !args.json {
                writeln!(out)?;
            }
            describe(&mut out, &args, origin, structure, &Monitor::default())?;
            out.flush()?;
        }
        Ok(())
    })
}

/// Writes what the flags ask about one network or graph.
pub fn describe(
    out: &mut impl Write,
    args: &Args,
    origin: &Origin,
    structure: &Structure,
    monitor: &Monitor,
) -> Result<(), Failure> {
    check_figures(args, origin, structure.task_count())?;
    let verdict = (!args.check.is_empty()).then(|| profile::check(structure, &args.check));
    let verdict = verdict.transpose().map_err(|cause| origin.refuse(cause))?;
    let checked = verdict.as_ref().map_or(&[][..], |verdict| &verdict.tasks);
    draw(args, origin, structure, checked, monitor)?;
    if let Some(verdict) = &verdict {
        if args.json {
            return Ok(print_json(out, origin.index, verdict)?);
        }
        if origin.index.is_some() {
            write!(out, "{origin}: ")?;
        }
        return Ok(sets::print_verdict(out, structure, verdict)?);
    }
    let listed;
    let tasks = match structure {
        Structure::Network(labelled) => Tasks::Network(labelled),
        _ => {
            listed = structure
                .task_graph()
                .map_err(|cause| origin.refuse(cause))?;
            Tasks::Graph(&listed)
        }
    };
    if args.maximal {
        let graph = tasks.graph().map_err(|cause| origin.refuse(cause))?;
        return Ok(sets::print_maximal(out, tasks, &graph, args.json)?);
    }
    let options = args.options(tasks.count())?;
    let profile = shown(monitor, |monitor| {
        profile::profile(tasks, &options, monitor)
    });
    let profile = profile.map_err(|cause| origin.refuse(cause))?;
    if let Some(pairs) = &profile.pair_counts {
        draw_heat_map(args, tasks, pairs)?;
        if args.pairs {
            return Ok(counts::print_csv(out, tasks, pairs)?);
        }
    }
    if args.json {
        return Ok(print_json(out, origin.index, &profile)?);
    }
    counts::print_summary(out, origin, structure, &profile)?;
    counts::print_pairs(out, &profile)?;
    if let Some(null) = &profile.null {
        comparisons::print_null(out, null)?;
    }
    if let Some(changes) = &profile.what_if {
        comparisons::print_changes(out, changes)?;
    }
    Ok(())
}

fn print_json(
    out: &mut impl Write,
    index: Option<usize>,
    result: impl Serialize,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Line<T> {
        #[serde(skip_serializing_if = "Option::is_none")]
        index: Option<usize>,
        #[serde(flatten)]
        result: T,
    }
    serde_json::to_writer(&mut *out, &Line { index, result })?;
    writeln!(out)
}

fn check_figures(args: &Args, origin: &Origin, tasks: usize) -> Result<(), Failure> {
    if args.draw.is_some() && args.draw == args.heat_map {
        return Err(Failure::usage("--draw and --heat-map need a file each"));
    }
    for (path, flag, limit) in [
        (&args.draw, "--draw", MAX_DRAWN_TASKS),
        (&args.heat_map, "--heat-map", MAX_MAPPED_TASKS),
    ] {
        let Some(path) = path else { continue };
        plot::check_target(path)?;
        crate::atomic::check_not_input([path], &args.files)?;
        if !(1..=limit).contains(&tasks) {
            return Err(origin.refuse(format!(
                "the network has {tasks} tasks, and {flag} takes 1 to {limit}"
            )));
        }
    }
    Ok(())
}

fn draw(
    args: &Args,
    origin: &Origin,
    structure: &Structure,
    checked: &[Path],
    monitor: &Monitor,
) -> Result<(), Failure> {
    let Some(path) = &args.draw else {
        return Ok(());
    };
    let Structure::Network(labelled) = structure else {
        let kind = structure.kind();
        return Err(origin.refuse(format!(
            "--draw takes a network of one layer, but this is {kind}"
        )));
    };
    let task = |ends: &Path| Task {
        input: ends[0],
        output: ends[1],
    };
    let (chosen, name) = match checked {
        [] => {
            let solution = kernels::solve(&labelled.network, &Settings::default(), monitor);
            (solution.witness, "a largest independent set")
        }
        _ => (checked.iter().map(task).collect(), "checked tasks"),
    };
    Ok(figures::graphs(labelled, &chosen, name).save(path, args.style)?)
}

fn draw_heat_map(args: &Args, tasks: Tasks, pairs: &PairCounts) -> Result<(), Failure> {
    let Some(path) = &args.heat_map else {
        return Ok(());
    };
    let names = Vec::from_iter(tasks.names().iter().map(|name| name.replace(" -> ", "→")));
    Ok(figures::pairs(pairs, &names).save(path, args.style)?)
}
