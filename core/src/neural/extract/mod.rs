//! From each task's activity to the network: tasks that look alike at the hidden layer share an
//! input, and those that look alike at the output layer share an output.
//!
//! ```
//! use ndarray::arr2;
//! use stroop_core::neural::extract::{Layer, Options, extract};
//!
//! let (color, word) = ([0.9, 0.8, 0.1, 0.1, 0.2, 0.1], [0.1, 0.2, 0.9, 0.8, 0.1, 0.1]);
//! let (speech, hand) = ([0.5, 0.5, 0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0, 0.5, 0.5]);
//! let (hidden, output) = (arr2(&[color, word, word]), arr2(&[speech, speech, hand]));
//! let layers = [hidden, output].map(|values| Layer { values: values.into_dyn(), ..Layer::default() });
//! let found = extract(&layers, &Options::default(), &Default::default(), &Default::default())?;
//! assert_eq!((found.tasks, found.capacity), (vec![[0, 0], [1, 0], [1, 1]], Some(1)));
//! # Ok::<(), stroop_core::neural::NeuralError>(())
//! ```

mod descent;
mod grouping;
mod layer;
mod model;
mod report;
mod search;
mod separation;
mod similarity;
mod tree;

pub use grouping::Doubt;
pub use layer::Layer;
pub use report::{Extracted, Grouped, Options, extract};
pub use similarity::Similarity;

use crate::kernels::{Graph, Interference, Monitor, Network, Task};
use grouping::Grouping;
use std::collections::BTreeMap;

/// The names of the two layers, in the order used throughout.
pub const LAYERS: [&str; 2] = ["hidden", "output"];

/// Tasks that are all equally alike more likely share one component if they correlate above this: the paper's value.
const ALIKE: f64 = 0.8;
/// The same at the hidden layer, when no two tasks share an output. Nothing then drives their hidden
/// patterns apart: in trained networks, tasks with inputs of their own correlate at up to 0.92 on
/// average, and tasks with one input at 0.94 and more.
const ALIKE_UNCONTESTED: f64 = 0.93;

/// The input and output that each task was found to use.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Extraction {
    /// In the order of the rows. Components are numbered by first use, and two tasks may be equal.
    pub tasks: Vec<Task>,
    /// For each layer, why its grouping is not clear, if it is not.
    pub doubts: [Option<Doubt>; 2],
}

impl Extraction {
    /// Groups the tasks at the hidden and the output layer. With a `threshold`, components are the
    /// connected groups of correlations above it, as in the paper.
    /// The layers must have equally many tasks.
    pub(crate) fn of(
        [hidden, output]: &[Similarity; 2],
        threshold: Option<f64>,
        monitor: &Monitor,
    ) -> Extraction {
        let group = |layer, alike| match threshold {
            Some(threshold) => Grouping::above(layer, threshold),
            None => Grouping::likeliest(layer, alike, monitor),
        };
        let outputs = group(output, ALIKE);
        let inputs = if outputs.shares_nothing() {
            group(hidden, ALIKE_UNCONTESTED).confirmed(hidden, &outputs)
        } else {
            group(hidden, ALIKE)
        };
        let ends = inputs.components.iter().zip(&outputs.components);
        Extraction {
            tasks: ends
                .map(|(&input, &output)| Task { input, output })
                .collect(),
            doubts: [inputs.doubt, outputs.doubt],
        }
    }

    /// The extraction that finds exactly the sharing among `tasks`.
    pub(crate) fn exact(tasks: &[Task]) -> Extraction {
        let inputs = tree::by_first_use(tasks.iter().map(|task| task.input as usize));
        let outputs = tree::by_first_use(tasks.iter().map(|task| task.output as usize));
        Extraction {
            tasks: inputs
                .into_iter()
                .zip(outputs)
                .map(|(input, output)| Task { input, output })
                .collect(),
            doubts: [None, None],
        }
    }

    /// The first two rows that have the same input and the same output. Different tasks cannot, so
    /// the grouping has then failed to tell some inputs or outputs apart, however well it fits.
    pub fn shared_pathway(&self) -> Option<[usize; 2]> {
        let mut rows = BTreeMap::new();
        (self.tasks.iter().enumerate()).find_map(|(row, task)| Some([rows.insert(task, row)?, row]))
    }

    /// Whether both layers show a clear grouping, and it gives each task a pathway of its own.
    pub fn is_clear(&self) -> bool {
        self.doubts == [None, None] && self.shared_pathway().is_none()
    }

    /// The network, in which equal tasks count once. That leaves its capacity the same.
    pub fn network(&self) -> Network {
        let count = |end: fn(&Task) -> u32| {
            self.tasks
                .iter()
                .map(end)
                .max()
                .map_or(0, |last| last as usize + 1)
        };
        Network::from_tasks(
            count(|task| task.input),
            count(|task| task.output),
            self.tasks.iter().copied(),
        )
        .expect("its components were counted")
    }

    /// The interference graph, with a vertex per row. Equal tasks interfere.
    pub fn interference_graph(&self) -> Graph {
        let network = self.network();
        task_graph(&self.tasks, |a, b| {
            Interference::between(&network, a, b).is_some()
        })
    }
}

/// The graph on a short list of `tasks` that joins the pairs that `clash`.
pub(super) fn task_graph(tasks: &[Task], clash: impl Fn(Task, Task) -> bool) -> Graph {
    let mut graph = Graph::new(tasks.len()).expect("the number of tasks is limited");
    for b in 0..tasks.len() {
        for a in (0..b).filter(|&a| clash(tasks[a], tasks[b])) {
            graph.add_edge(a, b);
        }
    }
    graph
}

#[cfg(test)]
mod tests;
