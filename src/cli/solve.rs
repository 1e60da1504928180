//! `stroop solve`

use super::input::{LayoutArgs, parse_at_least_zero};
use super::solver::{SolverFlags, monitor_signals};
use super::{Failure, progress};
use crate::data::{BadData, Hints};
use crate::fault::Fault;
use crate::formats::{Contents, LabelledGraph, LabelledNetwork, read_graphs, read_networks};
use crate::kernels::{EngineName, Monitor, Settings};
use crate::long_solve::LongSolve;
use crate::ranks::Ranks;
use crate::solve::{Answer, Question, SolveError, solve_graph, solve_network};
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  stroop solve tasks.csv
  stroop solve workspace.mat:A other.npy --json
  stroop solve weights.csv --threshold 0.1,0.2,0.5
  stroop solve weights.csv --tolerance 0,0.25,0.5 --values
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
    /// Read each FILE as an interference graph: DIMACS, PACE, METIS, an edge list or a symmetric matrix
    #[arg(long, conflicts_with = "clique")]
    pub graph: bool,
    /// Find the largest clique of each graph: the complement of --graph
    #[arg(long)]
    pub clique: bool,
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
    file: &'a Path,
    /// Its place in the file's stack, if there is one.
    index: Option<usize>,
    subject: Subject,
    questions: &'a [Question],
}

enum Subject {
    Network(LabelledNetwork),
    Graph(LabelledGraph),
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
    // Every file is read first, so that a bad one is refused before any search starts.
    let mut problems = Vec::new();
    for file in &args.files {
        problems.extend(read(file, &args, &questions, &settings)?);
    }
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
                problem.solve(question, settings, monitor)
            })?;
            problem.print(&mut out, &answer, args)?;
            out.flush()?;
            left -= 1;
            let unsolved = left + usize::from(!answer.exact);
            if monitor.is_cancelled() && unsolved > 0 {
                let message = format!("interrupted, with {unsolved} of {total} unsolved");
                return Err(Failure::new(Fault::Resumable, message));
            }
        }
    }
    Ok(())
}

fn read<'a>(
    file: &'a Path,
    args: &Args,
    questions: &'a [Question],
    settings: &Settings,
) -> Result<Vec<Problem<'a>>, Failure> {
    let mut problems = Vec::new();
    let mut add = |index, subject, questions| {
        problems.push(Problem {
            file,
            index,
            subject,
            questions,
        })
    };
    if args.graph || args.clique {
        // A graph keeps no weights, so it is read anew for each threshold.
        if questions.len() > 1 && file == Path::new("-") {
            return Err(Failure::usage(
                "a graph from standard input takes only one --threshold",
            ));
        }
        for question in questions.chunks(1) {
            let Contents { items, is_stack } =
                read_graphs(file, &args.layout.hints(question[0].threshold))?;
            for (index, mut labelled) in items.into_iter().enumerate() {
                if args.clique {
                    labelled.graph = labelled.graph.complement();
                }
                add(
                    is_stack.then_some(index),
                    Subject::Graph(labelled),
                    question,
                );
            }
        }
    } else {
        let Contents { items, is_stack } = read_networks(file, &args.hints(questions))?;
        if let Some(warning) = questions
            .iter()
            .find_map(|question| question.warning(&items[0]))
        {
            tracing::warn!("{}: {warning}", file.display());
        }
        for (index, labelled) in items.into_iter().enumerate() {
            for question in questions {
                let refusal = |cause| Failure::usage(format!("{}: {cause}", file.display()));
                question.subject(&labelled, settings).map_err(refusal)?;
            }
            add(
                is_stack.then_some(index),
                Subject::Network(labelled),
                questions,
            );
        }
    }
    Ok(problems)
}

impl Problem<'_> {
    fn solve(
        &self,
        question: &Question,
        settings: &Settings,
        monitor: &Monitor,
    ) -> Result<Answer, SolveError> {
        match &self.subject {
            Subject::Network(labelled) => solve_network(labelled, question, settings, monitor),
            Subject::Graph(labelled) => Ok(Answer {
                threshold: question.threshold,
                ..solve_graph(labelled, settings, monitor)
            }),
        }
    }

    fn print(&self, out: &mut impl Write, answer: &Answer, args: &Args) -> io::Result<()> {
        #[derive(Serialize)]
        struct Line<'a> {
            file: Cow<'a, str>,
            #[serde(skip_serializing_if = "Option::is_none")]
            index: Option<usize>,
            #[serde(flatten)]
            answer: &'a Answer,
        }
        let (file, index) = (self.file.to_string_lossy(), self.index);
        if args.json {
            serde_json::to_writer(
                &mut *out,
                &Line {
                    file,
                    index,
                    answer,
                },
            )?;
            return writeln!(out);
        }
        write!(out, "{file}")?;
        if let Some(index) = index {
            write!(out, "[{index}]")?;
        }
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
