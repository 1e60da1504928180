//! The properties, checked through the flags and readers that the commands use.

use crate::table::{Kind, Table, Tasks};
use clap::Parser;
use std::collections::BTreeSet;
use stroop::cli::InputArgs;
use stroop::formats::{read_graphs, read_network};
use tempfile::NamedTempFile;

#[derive(Clone, Copy)]
pub enum Property {
    RightOrRefused,
    PlainIsRead,
    FlagsReadIt,
    AdviceReadsIt,
}

/// What it means to break each [`Property`].
pub const PROPERTIES: [&str; 4] = [
    "misread",
    "plain form refused",
    "flags fail",
    "advice fails",
];

/// What became of a table without flags.
#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Read,
    Refused { advised: bool },
    Misread,
}

enum Reading {
    Right,
    Refused(String),
    Wrong(String),
}
use Reading::*;

#[derive(Parser)]
#[command(no_binary_name = true, args_override_self = true)]
struct Flags {
    #[command(flatten)]
    input: InputArgs,
    #[arg(long)]
    graph: bool,
}

pub struct Reader(NamedTempFile);

impl Reader {
    pub fn new() -> Reader {
        Reader(NamedTempFile::new().unwrap())
    }

    pub fn check(&self, table: &Table) -> (Outcome, Vec<(Property, String)>) {
        std::fs::write(self.0.path(), &table.text).unwrap();
        let mut faults = Vec::new();
        let unaided = |flags: &str| match self.read(table, flags, table.may_lose_weights) {
            Right if table.must_refuse => {
                Wrong("it is read, though only a refusal is right".into())
            }
            reading => reading,
        };
        let outcome = match unaided("") {
            Right => Outcome::Read,
            Wrong(fault) => {
                faults.push((Property::RightOrRefused, fault));
                Outcome::Misread
            }
            Refused(message) => {
                if table.is_plain {
                    faults.push((Property::PlainIsRead, message.clone()));
                }
                let advice = advice(&message);
                if let Some(fault) = self.follow(table, &message, "") {
                    faults.push((Property::AdviceReadsIt, fault));
                } else if message.contains("--threshold")
                    && let Wrong(fault) = unaided("--threshold 0")
                {
                    faults.push((
                        Property::AdviceReadsIt,
                        format!("{message}\n=> --threshold 0: {fault}"),
                    ));
                }
                Outcome::Refused {
                    advised: !advice.is_empty(),
                }
            }
        };
        let graph = if table.kind == Kind::Graph {
            "--graph "
        } else {
            ""
        };
        if table.kind == Kind::Graph
            && outcome != Outcome::Misread
            && let Wrong(fault) = self.read(table, graph, false)
        {
            faults.push((Property::RightOrRefused, format!("--graph: {fault}")));
        }
        let flags = format!("{graph}{}", table.flags);
        if table.kind != Kind::Other
            && let Refused(fault) | Wrong(fault) = self.read(table, &flags, false)
        {
            faults.push((Property::FlagsReadIt, format!("{flags}: {fault}")));
        }
        (outcome, faults)
    }

    /// Says what is wrong, if a network is offered readings and none is the true one. The separator
    /// is asked for on its own, so `given` may hold the answer to that.
    fn follow(&self, table: &Table, message: &str, given: &str) -> Option<String> {
        let advice = advice(message);
        let is_network = matches!(table.kind, Kind::Network | Kind::WholeGraph);
        if !is_network
            || advice.is_empty()
            || (table.needs_columns && message.contains("--columns"))
        {
            return None;
        }
        let mut report = message.to_string();
        for flags in advice.iter().filter(|flags| !flags.contains("--graph")) {
            let fault = match self.read(table, &format!("{given} {flags}"), table.may_lose_weights)
            {
                Right => return None,
                Refused(next) if flags.starts_with("--separator") && next.contains("\n  ") => {
                    self.follow(table, &next, flags)?
                }
                Refused(fault) | Wrong(fault) => fault,
            };
            report += &format!("\n=> {flags}: {fault}");
        }
        Some(report)
    }

    fn read(&self, table: &Table, flags: &str, may_lose_weights: bool) -> Reading {
        let threshold = if table.needs_threshold {
            "--threshold 0"
        } else {
            ""
        };
        let Some(words) = shlex::split(&format!("{threshold} {flags}")) else {
            return Wrong("a shell could not split these flags".into());
        };
        let flags = match Flags::try_parse_from(words) {
            Ok(flags) => flags,
            Err(error) => return Wrong(error.to_string().lines().next().unwrap().into()),
        };
        let attempt = std::panic::AssertUnwindSafe(|| match flags.graph {
            true => self.read_graph(table, &flags.input),
            false => self.read_network(table, &flags.input, may_lose_weights),
        });
        std::panic::catch_unwind(attempt).unwrap_or_else(|_| Wrong("the reader panics".into()))
    }

    fn read_network(&self, table: &Table, input: &InputArgs, may_lose_weights: bool) -> Reading {
        let read = match read_network(self.0.path(), &input.hints()) {
            Ok(read) => read,
            Err(error) => return Refused(error.to_string()),
        };
        let tasks: Tasks = (read.network.tasks().enumerate())
            .map(|(at, task)| {
                let ends = (
                    read.inputs.name(task.input as usize).into(),
                    read.outputs.name(task.output as usize).into(),
                );
                (
                    ends,
                    read.weights.as_ref().map_or(1.0, |weights| weights[at]),
                )
            })
            .collect();
        let ignore_weights = may_lose_weights && read.weights.is_none() || table.may_gain_weights;
        let matches = |tasks: &Tasks, truth: &Tasks| {
            tasks == truth || (ignore_weights && tasks.keys().eq(truth.keys()))
        };
        let is_right = match table.kind {
            Kind::Network => matches(&tasks, &table.tasks),
            Kind::WholeGraph => {
                let inputs: BTreeSet<_> = tasks.keys().map(|ends| &ends.0).collect();
                tasks.keys().all(|ends| !inputs.contains(&ends.1))
                    && matches(&edges(&tasks), &edges(&table.tasks))
            }
            Kind::Graph | Kind::Other => false,
        };
        verdict(is_right && tasks.len() == read.network.task_count(), &tasks)
    }

    fn read_graph(&self, table: &Table, input: &InputArgs) -> Reading {
        let read = match read_graphs(self.0.path(), &input.hints()) {
            Ok(mut contents) => contents.items.remove(0),
            Err(error) => return Refused(error.to_string()),
        };
        let stroop::structure::Structure::Graph(read) = read else {
            return Wrong("it is not read as a graph".into());
        };
        let name = |vertex: usize| read.vertices.name(vertex).into_owned();
        let found: Tasks = read
            .graph
            .edges()
            .map(|(a, b)| ((name(a), name(b)), 1.0))
            .collect();
        let vertices: BTreeSet<_> = table.tasks.keys().flat_map(|(a, b)| [a, b]).collect();
        verdict(
            edges(&found) == edges(&table.tasks) && read.graph.vertex_count() == vertices.len(),
            &found,
        )
    }
}

/// The flags on each line of the form `  description: FLAGS`.
fn advice(message: &str) -> Vec<&str> {
    let lines = message.lines().filter(|line| line.starts_with("  "));
    lines
        .filter_map(|line| Some(&line[line.find(": stroop ").or(line.find(": --"))? + 2..]))
        .collect()
}

/// Forgets directions and loops.
fn edges(tasks: &Tasks) -> Tasks {
    let tasks = tasks.iter().filter(|((a, b), _)| a != b);
    tasks
        .map(|((a, b), &weight)| ((a.min(b).clone(), a.max(b).clone()), weight))
        .collect()
}

fn verdict(is_right: bool, tasks: &Tasks) -> Reading {
    if is_right {
        return Right;
    }
    let shown: Vec<_> = tasks
        .iter()
        .take(12)
        .map(|((a, b), weight)| format!("{a} -> {b} ({weight})"))
        .collect();
    Wrong(format!(
        "read as {} tasks: {}",
        tasks.len(),
        shown.join(", ")
    ))
}
