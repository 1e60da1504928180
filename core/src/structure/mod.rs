//! All that a user's data can describe: a network of one layer or of several, an undirected graph
//! whose edges are the tasks, or an interference graph.
//!
//! In each, a task is a [`Path`]: its component at each level. A graph's vertex is a path of one.

mod among;
mod deep;
mod names;
mod undirected;

pub use among::{Among, BadAmong};
pub use deep::{BadJoin, LabelledDeep};
pub(crate) use names::task_name;
pub use names::{Finder, NoSuchTask};
pub use undirected::Undirected;

use crate::data::BadData;
use crate::fault::{Fault, Faulty};
use crate::labels::{LabelledGraph, LabelledNetwork, Labels};
use serde_json::Value;
use std::borrow::Cow;
use stroop_kernels::{Graph, Network, Path, Pathways, Task};

/// Some tasks, and how they interfere.
#[derive(Clone, Debug, PartialEq)]
pub enum Structure {
    /// A network of one layer.
    Network(LabelledNetwork),
    /// A network of several.
    Deep(LabelledDeep),
    /// A graph that does not split into inputs and outputs.
    Undirected(Undirected),
    /// An interference graph.
    Graph(LabelledGraph),
}

/// There are more tasks than can be listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there are {}{} tasks, and the limit for this is {}", if *.0 == usize::MAX { "over " } else { "" }, .0, .1)]
pub struct TooManyTasks(pub usize, pub usize);

impl Faulty for TooManyTasks {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

/// The interference graph of any [`Structure`].
#[derive(Clone, Debug, PartialEq)]
pub struct TaskGraph<'a> {
    /// What it was made from.
    pub structure: &'a Structure,
    /// The task of each vertex.
    pub tasks: Vec<Path>,
    /// The tasks that interfere.
    pub graph: Cow<'a, Graph>,
}

/// A task of a network of one layer, as a path.
pub fn path_of(task: Task) -> Path {
    vec![task.input, task.output]
}

impl Structure {
    /// The network, for work that takes nothing else.
    pub fn into_network(self) -> Result<LabelledNetwork, BadData> {
        match self {
            Structure::Network(labelled) => Ok(labelled),
            other => Err(BadData::NotOneLayer(other.kind())),
        }
    }

    /// What it is, as a message calls it.
    pub fn kind(&self) -> &'static str {
        match self {
            Structure::Network(_) => "a network",
            Structure::Deep(_) => "a deep network",
            Structure::Undirected(_) => "a graph with a cycle of odd length",
            Structure::Graph(_) => "an interference graph",
        }
    }

    /// How many it has of some things, each named in the singular and the plural.
    pub fn sizes(&self) -> Vec<(usize, [&'static str; 2])> {
        let (widths, tasks) = (self.levels(), self.task_count());
        let inputs = (widths[0].1, ["input", "inputs"]);
        let outputs = (widths[widths.len() - 1].1, ["output", "outputs"]);
        match self {
            Structure::Network(labelled) if labelled.weights.is_some() => {
                vec![
                    inputs,
                    outputs,
                    (tasks, ["weighted task", "weighted tasks"]),
                ]
            }
            Structure::Network(_) => vec![inputs, outputs, (tasks, ["task", "tasks"])],
            Structure::Deep(_) => {
                let layers = (widths.len() - 1, ["layer", "layers"]);
                vec![layers, inputs, outputs, (tasks, ["task", "tasks"])]
            }
            Structure::Undirected(_) => {
                vec![(inputs.0, ["node", "nodes"]), (tasks, ["edge", "edges"])]
            }
            Structure::Graph(it) => {
                vec![
                    (tasks, ["vertex", "vertices"]),
                    (it.graph.edge_count(), ["edge", "edges"]),
                ]
            }
        }
    }

    /// The names and the number of the components at each place in a task.
    pub fn levels(&self) -> Vec<(&Labels, usize)> {
        match self {
            Structure::Network(labelled) => {
                let widths = labelled.network.sides().iter().map(|side| side.len());
                [&labelled.inputs, &labelled.outputs]
                    .into_iter()
                    .zip(widths)
                    .collect()
            }
            Structure::Deep(deep) => deep.levels.iter().zip(deep.network.widths()).collect(),
            Structure::Undirected(graph) => vec![(&graph.nodes, graph.node_count); 2],
            Structure::Graph(graph) => vec![(&graph.vertices, graph.graph.vertex_count())],
        }
    }

    /// Its layers, which a graph does not have.
    pub(crate) fn layers(&self) -> &[Network] {
        match self {
            Structure::Network(labelled) => std::slice::from_ref(&labelled.network),
            Structure::Deep(deep) => deep.network.layers(),
            Structure::Undirected(_) | Structure::Graph(_) => &[],
        }
    }

    /// The number of tasks, or `usize::MAX` if there are more.
    pub fn task_count(&self) -> usize {
        match self {
            Structure::Network(labelled) => labelled.network.task_count(),
            Structure::Deep(deep) => deep.listed().map_or(deep.network.path_count(), <[_]>::len),
            Structure::Undirected(graph) => graph.edges.len(),
            Structure::Graph(graph) => graph.graph.vertex_count(),
        }
    }

    /// Refuses more than `most` tasks.
    pub fn check_task_count(&self, most: usize) -> Result<(), TooManyTasks> {
        let count = self.task_count();
        (count <= most)
            .then_some(())
            .ok_or(TooManyTasks(count, most))
    }

    /// Every task in increasing order, unless there are more than `most`.
    pub fn tasks(&self, most: usize) -> Result<Vec<Path>, TooManyTasks> {
        self.check_task_count(most)?;
        Ok(match self {
            Structure::Network(labelled) => labelled.network.tasks().map(path_of).collect(),
            Structure::Deep(deep) => match deep.listed() {
                Some(listed) => listed.iter().map(|(path, _)| path.clone()).collect(),
                None => deep.network.paths().collect(),
            },
            Structure::Undirected(graph) => graph.ends().map(Vec::from).collect(),
            Structure::Graph(_) => (0..self.task_count() as u32).map(|at| vec![at]).collect(),
        })
    }

    /// Whether these components, which exist, make one of its tasks.
    fn has(&self, task: &[u32]) -> bool {
        match self {
            Structure::Deep(deep) if deep.listed().is_some() => (deep.listed())
                .is_some_and(|all| all.binary_search_by_key(&task, |(path, _)| path).is_ok()),
            Structure::Undirected(graph) => {
                (graph.edges.binary_search_by_key(&task, |(ends, _)| ends)).is_ok()
            }
            _ => (self.layers().iter().zip(task.windows(2)))
                .all(|(layer, edge)| layer.feeds(edge[0], edge[1])),
        }
    }

    /// How some of its `tasks` interfere. An interference graph has no pathways.
    pub fn pathways<'a>(&self, tasks: impl Iterator<Item = &'a Path>) -> Option<Pathways> {
        match self {
            Structure::Network(_) | Structure::Deep(_) => {
                Some(Pathways::through(self.layers(), tasks))
            }
            Structure::Undirected(graph) => {
                let tasks = tasks.map(|task| [task[0], task[1]]);
                Some(Pathways::undirected(graph.node_count, graph.ends(), tasks))
            }
            Structure::Graph(_) => None,
        }
    }

    /// The interference graph of all its tasks.
    pub fn task_graph(&self) -> Result<TaskGraph<'_>, TooManyTasks> {
        let tasks = self.tasks(Graph::MAX_VERTICES)?;
        let graph = match self {
            Structure::Graph(labelled) => Cow::Borrowed(&labelled.graph),
            _ => {
                let graph = self.pathways(tasks.iter()).and_then(|all| all.graph().ok());
                Cow::Owned(graph.expect("it has pathways, and they were counted"))
            }
        };
        Ok(TaskGraph {
            structure: self,
            tasks,
            graph,
        })
    }

    /// A task as scripts read it: a label for each level, or a vertex's label.
    pub fn task_json(&self, task: &[u32]) -> Value {
        let label = |(labels, &at): (&Labels, &u32)| labels.json(at as usize);
        match self {
            Structure::Network(labelled) => {
                let levels = [&labelled.inputs, &labelled.outputs];
                levels.into_iter().zip(task).map(label).collect()
            }
            Structure::Deep(deep) => deep.levels.iter().zip(task).map(label).collect(),
            Structure::Undirected(graph) => std::iter::repeat(&graph.nodes)
                .zip(task)
                .map(label)
                .collect(),
            Structure::Graph(graph) => graph.vertex_json(task[0] as usize),
        }
    }

    /// A task as people read it: `color -> speech`.
    pub fn task_name(&self, task: &[u32]) -> String {
        task_name(&self.task_json(task), self.joint())
    }

    /// What stands between the labels of a task, as people read it.
    pub(crate) fn joint(&self) -> &'static str {
        match self {
            Structure::Undirected(_) => " -- ",
            _ => " -> ",
        }
    }

    /// The same without the tasks or edges whose weight is at most `threshold` in size. An
    /// interference graph keeps no weights, so it takes its threshold when it is read.
    pub fn above(&self, threshold: Option<f64>) -> Result<Cow<'_, Structure>, BadData> {
        let Some(threshold) = threshold else {
            return Ok(Cow::Borrowed(self));
        };
        Ok(Cow::Owned(match self {
            Structure::Network(labelled) => Structure::Network(labelled.above(threshold)?),
            Structure::Deep(deep) => Structure::Deep(deep.above(threshold)),
            Structure::Undirected(graph) => Structure::Undirected(graph.clone().above(threshold)),
            Structure::Graph(_) => return Ok(Cow::Borrowed(self)),
        }))
    }
}
