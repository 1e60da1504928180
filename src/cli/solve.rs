//! `stroop solve`

use super::input::InputArgs;
use super::solver::{SolverFlags, monitor_signals};
use super::{Failure, progress};
use crate::fault::Fault;
use crate::formats::{LabelledNetwork, read_dimacs, read_network};
use crate::kernels::{self, Graph, Kernel, Solution};
use serde::Serialize;
use std::borrow::Cow;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;

const EXAMPLES: &str = "\
Examples:
  stroop solve tasks.csv
  stroop solve workspace.mat:A other.npy --json
  stroop generate --ensemble regular --n 40 --p 4 | stroop solve -
  stroop solve --clique brock200_1.clq.gz

A search that runs out of budget gives bounds. After Ctrl-C it gives the bounds it has, with exit status 75.";

/// Find the capacity of networks in files
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Matrices (text, .npy, .mat or FILE.mat:VARIABLE) or edge lists; `-` is standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Read each FILE as an interference graph in the DIMACS format
    #[arg(long, conflicts_with_all = ["clique", "format", "header", "row_labels"])]
    graph: bool,
    /// Find the largest clique of each DIMACS graph: the complement of --graph
    #[arg(long, conflicts_with_all = ["format", "header", "row_labels"])]
    clique: bool,
    /// Print a JSON object per file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    input: InputArgs,
    #[command(flatten)]
    solver: SolverFlags,
}

enum Problem {
    Network(LabelledNetwork),
    Graph(Graph),
}

pub fn run(args: Args) -> Result<(), Failure> {
    let settings = args.solver.settings()?;
    // Every file is read first, so that a bad one is refused before any search starts.
    let problems = args
        .files
        .iter()
        .map(|file| read(file, &args))
        .collect::<Result<Vec<_>, _>>()?;
    let pool = args.solver.pool()?;
    let monitor = monitor_signals()?;
    let mut out = BufWriter::new(io::stdout().lock());
    for (done, (file, problem)) in args.files.iter().zip(&problems).enumerate() {
        let is_exact = match problem {
            Problem::Network(labelled) => {
                let (solution, seconds) = progress::shown(&monitor, |monitor| {
                    timed(&pool, || {
                        kernels::solve(&labelled.network, &settings, monitor)
                    })
                });
                let answer = Answer::new(file, &solution, seconds);
                let tasks = solution.witness.iter();
                if args.json {
                    let indices = tasks.clone().map(|task| [task.input, task.output]);
                    let indices = labelled.has_labels().then(|| indices.collect());
                    let names = tasks.map(|&task| labelled.task_json(task));
                    answer.print_json(&mut out, names.collect(), indices)?;
                } else {
                    let names = tasks.map(|&task| labelled.task_name(task));
                    answer.print_text(&mut out, "capacity", names)?;
                }
                solution.is_exact()
            }
            Problem::Graph(graph) => {
                let (solution, seconds) = progress::shown(&monitor, |monitor| {
                    timed(&pool, || kernels::solve_graph(graph, &settings, monitor))
                });
                let answer = Answer::new(file, &solution, seconds);
                let vertices = solution.witness.iter().map(|vertex| vertex + 1);
                match (args.json, args.clique) {
                    (true, _) => answer.print_json(&mut out, vertices.collect(), None)?,
                    (_, true) => answer.print_text(&mut out, "largest clique", vertices)?,
                    _ => answer.print_text(&mut out, "capacity", vertices)?,
                }
                solution.is_exact()
            }
        };
        out.flush()?;
        let unsolved = args.files.len() - done - usize::from(is_exact);
        if monitor.is_cancelled() && unsolved > 0 {
            let message = format!(
                "interrupted, with {unsolved} of {} files unsolved",
                args.files.len()
            );
            return Err(Failure::new(Fault::Resumable, message));
        }
    }
    Ok(())
}

/// Runs `search` on `pool`, and gives its seconds without those of waking a thread.
fn timed<R: Send>(pool: &rayon::ThreadPool, search: impl FnOnce() -> R + Send) -> (R, f64) {
    pool.install(|| {
        let start = Instant::now();
        (search(), start.elapsed().as_secs_f64())
    })
}

fn read(file: &Path, args: &Args) -> Result<Problem, Failure> {
    if args.graph || args.clique {
        let graph = read_dimacs(file)?;
        return Ok(Problem::Graph(if args.clique {
            graph.complement()
        } else {
            graph
        }));
    }
    let labelled = read_network(file, &args.input.hints())?;
    let tasks = labelled.network.task_count();
    if args.solver.kernel == Some(Kernel::Graph) && tasks > Graph::MAX_VERTICES {
        let limit = kernels::GraphTooLarge(tasks);
        return Err(Failure::usage(format!(
            "{}: {limit}; leave out --kernel graph",
            file.display()
        )));
    }
    Ok(Problem::Network(labelled))
}

/// What is said of a file, besides the witness.
#[derive(Serialize)]
struct Answer<'a> {
    file: Cow<'a, str>,
    lower: usize,
    upper: usize,
    exact: bool,
    nodes: u64,
    seconds: f64,
    #[serde(skip)]
    cancelled: bool,
}

impl<'a> Answer<'a> {
    fn new<Member>(file: &'a Path, solution: &Solution<Member>, seconds: f64) -> Answer<'a> {
        Answer {
            file: file.to_string_lossy(),
            lower: solution.lower(),
            upper: solution.upper,
            exact: solution.is_exact(),
            nodes: solution.nodes,
            seconds,
            cancelled: solution.cancelled,
        }
    }

    /// Where `tasks` holds labels, `indices` gives the same tasks by position.
    fn print_json(
        self,
        out: &mut impl Write,
        tasks: Vec<impl Serialize>,
        indices: Option<Vec<[u32; 2]>>,
    ) -> io::Result<()> {
        #[derive(Serialize)]
        struct Line<'a, Member> {
            #[serde(flatten)]
            answer: Answer<'a>,
            tasks: Vec<Member>,
            #[serde(skip_serializing_if = "Option::is_none")]
            indices: Option<Vec<[u32; 2]>>,
        }
        let line = Line {
            answer: self,
            tasks,
            indices,
        };
        serde_json::to_writer(&mut *out, &line)?;
        writeln!(out)
    }

    fn print_text(
        self,
        out: &mut impl Write,
        quantity: &str,
        mut witness: impl Iterator<Item = impl Display>,
    ) -> io::Result<()> {
        let Answer {
            file,
            lower,
            upper,
            nodes,
            seconds,
            ..
        } = self;
        let verdict = match (self.exact, self.cancelled) {
            (true, _) => format!("{lower} (exact"),
            (false, true) => format!("between {lower} and {upper} (interrupted"),
            (false, false) => {
                format!(
                    "between {lower} and {upper} (a larger --budget or --effort may narrow this"
                )
            }
        };
        writeln!(
            out,
            "{file}: {quantity} {verdict}; {nodes} nodes, {seconds:.3} s)"
        )?;
        witness.try_for_each(|member| writeln!(out, "  {member}"))
    }
}
