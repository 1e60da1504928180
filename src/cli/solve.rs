//! `stroop solve`

use super::input::{LayoutArgs, parse_at_least_zero};
use super::solver::{SolverFlags, monitor_signals};
use super::{Failure, Origin, SubjectArgs, progress};
use crate::data::{BadData, Hints};
use crate::formats::read_structures;
use crate::kernels::{EngineName, Monitor, Settings};
use crate::long_solve::LongSolve;
use crate::ranks::Ranks;
use crate::solve::{Answer, Question, solve};
use crate::structure::{Among, BadAmong, Structure};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  stroop solve tasks.csv
  stroop solve workspace.mat:A other.npy --json
  stroop solve weights.csv --threshold 0.1,0.2,0.5
  stroop solve weights.csv --tolerance 0,0.25,0.5 --values
  stroop solve tasks.csv --among wanted.csv
  stroop solve --layers first.csv second.csv
  stroop solve links.csv --format undirected
  stroop generate --ensemble regular --n 40 --p 4 | stroop solve -
  stroop solve --clique brock200_1.clq.gz
  mpirun -n 8 stroop solve hard.csv --budget 1e13 --checkpoint hard.checkpoint

A search that runs out of budget gives bounds. After Ctrl-C it gives the bounds it has, with exit status 75.";

/// Find the capacity of networks in files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Matrices or edge lists (text, .xlsx, .mtx, .npy, .npz, .mat, or FILE:VARIABLE); `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// What the files stand for.
    #[command(flatten)]
    subject: SubjectArgs,
    /// Find the largest clique of each graph: the complement of --graph
    #[arg(long, conflicts_with_all = ["graph", "layers"])]
    clique: bool,
    /// Choose only among the tasks in FILE, whose weights are the rewards for --values
    #[arg(long, value_name = "FILE", conflicts_with_all = ["graph", "clique"])]
    pub among: Option<PathBuf>,
    /// Keep only the weights whose size is above R; a list gives a result for each
    #[arg(long, value_name = "R,...", value_delimiter = ',', value_parser = parse_at_least_zero, allow_negative_numbers = true)]
    threshold: Vec<f64>,
    /// Let a task take interference of up to T times its own weight; a list gives a result for each
    #[arg(long, value_name = "T,...", value_delimiter = ',', value_parser = parse_at_least_zero, allow_negative_numbers = true, conflicts_with_all = ["graph", "clique"])]
    tolerance: Vec<f64>,
    /// Maximise the total weight of the tasks, not their number
    #[arg(long, conflicts_with_all = ["graph", "clique"])]
    values: bool,
    /// Print a JSON object per result
    #[arg(long)]
    json: bool,
    /// Save the search in FILE from time to time, and go on from there if it exists
    #[arg(long, value_name = "FILE")]
    pub checkpoint: Option<PathBuf>,
    /// Turn these engines off, so as to measure or check the others
    #[arg(
        long,
        value_name = "ENGINE,...",
        value_delimiter = ',',
        hide_short_help = true
    )]
    without: Vec<EngineName>,
    /// How a file is read.
    #[command(flatten)]
    pub layout: LayoutArgs,
    /// How hard to try.
    #[command(flatten)]
    pub solver: SolverFlags,
}

impl Args {
    /// How hard to try, and with which engines.
    pub fn settings(&self) -> Result<Settings, Failure> {
        Ok(Settings {
            without: self.without.iter().copied().collect(),
            ..self.solver.settings()?
        })
    }

    /// What the files stand for.
    pub fn subject(&self) -> SubjectArgs {
        SubjectArgs {
            graph: self.subject.graph || self.clique,
            ..self.subject
        }
    }

    /// What is to be solved, given what was read.
    pub fn turned(&self, structure: Structure) -> Structure {
        match structure {
            Structure::Graph(mut labelled) if self.clique => {
                labelled.graph = labelled.graph.complement();
                Structure::Graph(labelled)
            }
            structure => structure,
        }
    }

    /// What [`Among::read`] has to know of these flags.
    pub fn among_hints(&self) -> Hints {
        Hints {
            threshold: self.threshold.first().copied(),
            has_rewards: self.values,
            ..Hints::default()
        }
    }

    /// What is asked of each network.
    pub fn questions(&self) -> Result<Vec<Question>, BadData> {
        Question::each(&self.threshold, &self.tolerance, self.values)
    }

    /// How to read a network, so that all the `questions` can be asked of it.
    pub fn hints(&self, questions: &[Question]) -> Hints {
        Hints {
            has_tolerance: self.tolerance.iter().any(|&tolerance| tolerance > 0.0),
            ..self.layout.hints(Question::reading_threshold(questions))
        }
    }
}

/// One network or graph, and what is asked of it.
struct Problem<'a> {
    origin: Origin,
    structure: Structure,
    among: Option<Among>,
    questions: &'a [Question],
}

pub(super) fn run(args: Args) -> Result<(), Failure> {
    let settings = args.settings()?;
    let questions = args.questions()?;
    let long = LongSolve {
        checkpoint: args.checkpoint.as_deref(),
        threads: args.solver.threads,
        simd: settings.simd,
    };
    let Some(ranks) = Ranks::join_same_command(&args.files)? else {
        return Ok(());
    };
    if !ranks.is_first() {
        long.help(ranks, &monitor_signals()?);
        return Ok(());
    }
    let problems = read(&args, &questions, &settings)?;
    long.run(ranks, &monitor_signals()?, |monitor| {
        solve_all(&problems, &args, &settings, monitor)
    })?
}

fn solve_all(
    problems: &[Problem],
    args: &Args,
    settings: &Settings,
    monitor: &Monitor,
) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    let total: usize = problems.iter().map(|problem| problem.questions.len()).sum();
    let mut left = total;
    for problem in problems {
        for question in problem.questions {
            let answer = progress::shown(monitor, |monitor| {
                solve(
                    &problem.structure,
                    question,
                    problem.among.as_ref(),
                    settings,
                    monitor,
                )
            });
            let answer = answer.map_err(|cause| problem.origin.refuse(cause))?;
            problem.print(&mut out, &answer, args)?;
            out.flush()?;
            left -= 1;
            let unsolved = left + usize::from(!answer.exact);
            if monitor.is_cancelled() && unsolved > 0 {
                return Err(Failure::interrupted(unsolved, total));
            }
        }
    }
    Ok(())
}

/// Reads every file and checks every question, so that nothing is refused after a search has started.
fn read<'a>(
    args: &Args,
    questions: &'a [Question],
    settings: &Settings,
) -> Result<Vec<Problem<'a>>, Failure> {
    let subject = args.subject();
    // A graph keeps no weights, so it is read anew for each threshold.
    let readings = questions.chunks(if subject.graph { 1 } else { questions.len() });
    if readings.len() > 1 && args.files.iter().any(|file| file == Path::new("-")) {
        return Err(Failure::usage(
            "a graph from standard input takes only one --threshold",
        ));
    }
    let mut problems = Vec::new();
    for files in args
        .files
        .chunks(if subject.layers { args.files.len() } else { 1 })
    {
        for questions in readings.clone() {
            for (origin, structure) in subject.read(files, &args.hints(questions))? {
                let among = (args.among.as_deref())
                    .map(|path| read_among(path, &structure, &args.among_hints()))
                    .transpose()?;
                for question in questions {
                    let checked = question.subject(&structure, among.as_ref(), settings);
                    checked.map_err(|cause| origin.refuse(cause))?;
                }
                let warning = |question: &Question| question.warning(&structure, among.as_ref());
                if let Some(warning) = questions.iter().find_map(warning)
                    && origin.index.unwrap_or(0) == 0
                {
                    tracing::warn!("{}: {warning}", origin.file);
                }
                problems.push(Problem {
                    origin,
                    structure: args.turned(structure),
                    among,
                    questions,
                });
            }
        }
    }
    Ok(problems)
}

/// The tasks of `structure` that the file at `path` lists.
pub fn read_among(path: &Path, structure: &Structure, hints: &Hints) -> Result<Among, Failure> {
    if path == Path::new("-") {
        return Err(Failure::usage(
            "--among takes a file, and not standard input",
        ));
    }
    let read = |hints: &Hints| {
        let list = read_structures(path, hints).and_then(|contents| contents.only(path));
        list.map_err(|cause| cause.to_string())
    };
    Among::read(structure, hints, read).map_err(|cause| match cause {
        BadAmong::Unreadable(message) => Failure::usage(message),
        cause => Failure::usage(format!("{}: {cause}", path.display())),
    })
}

impl Problem<'_> {
    fn print(&self, out: &mut impl Write, answer: &Answer, args: &Args) -> io::Result<()> {
        if args.json {
            return self.origin.write_json(out, answer);
        }
        write!(out, "{}", self.origin)?;
        if let Some(threshold) = answer.threshold {
            write!(out, ", threshold {threshold}")?;
        }
        if let Some(tolerance) = answer.tolerance {
            write!(out, ", tolerance {tolerance}")?;
        }
        let quantity = match (args.clique, args.values) {
            (true, _) => "largest clique",
            (_, true) => "total weight",
            _ => "capacity",
        };
        writeln!(out, ": {quantity} {answer}")?;
        answer
            .names()
            .try_for_each(|name| writeln!(out, "  {name}"))
    }
}
