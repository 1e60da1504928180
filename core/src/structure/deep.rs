//! A deep network with its names: joined from its layers, or gathered from a list of its tasks.

use crate::data::excerpt;
use crate::fault::{Fault, Faulty};
use crate::labels::{LabelledNetwork, Labels};
use foldhash::HashMap;
use stroop_kernels::{BadLayers, DeepNetwork, Network, Path, Task};

/// A deep network with the names of its components.
#[derive(Clone, Debug, PartialEq)]
pub struct LabelledDeep {
    /// The layers.
    pub network: DeepNetwork,
    /// The names at each level, from the inputs to the outputs.
    pub levels: Vec<Labels>,
    weights: Weights,
}

#[derive(Clone, Debug, PartialEq)]
enum Weights {
    /// Every path is a task. Each layer has the weights of a [`LabelledNetwork`].
    OfEdges(Vec<Option<Vec<f64>>>),
    /// Only these paths are tasks. They are in increasing order.
    OfPaths(Vec<(Path, f64)>),
}

/// Some layers do not fit together. The first two strings are what the user calls two of them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each message says what its variant means")]
pub enum BadJoin {
    #[error(
        "{0} has {2} outputs, but {1} has {3} inputs; each layer has a row for each output of the one before it"
    )]
    Count(String, String, usize, usize),
    #[error("{0} has the output `{2}`, but {1} has no such input; {UNCONNECTED}")]
    Output(String, String, String),
    #[error("{1} has the input `{2}`, but {0} has no such output; {UNCONNECTED}")]
    Input(String, String, String),
    #[error(
        "of the outputs of {0} and the inputs of {1}, only the one has labels, and in a list of tasks \
         they have no order; give the other the same labels"
    )]
    Unordered(String, String),
    #[error(transparent)]
    Layers(#[from] BadLayers),
}

const UNCONNECTED: &str = "if it is rightly unconnected there, list it with weight 0";

impl Faulty for BadJoin {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

impl LabelledDeep {
    /// Joins `layers` by their labels where both have them, and otherwise by position. Each comes
    /// with what a message calls it.
    pub fn join(layers: Vec<(String, LabelledNetwork)>) -> Result<LabelledDeep, BadJoin> {
        let (mut networks, mut weights, mut levels) = (Vec::new(), Vec::new(), Vec::new());
        let mut last: Option<(String, Labels, usize)> = None;
        for (name, mut layer) in layers {
            let mut level = std::mem::take(&mut layer.inputs);
            if let Some((before, outputs, width)) = last {
                let (pair, count) = (
                    || (before.clone(), name.clone()),
                    layer.network.inputs().len(),
                );
                if outputs.is_given() && level.is_given() {
                    let order = rows_by_label((&outputs, width), (&level, count), pair)?;
                    reorder(&mut layer, &order);
                } else if width != count {
                    return Err(BadJoin::Count(before, name, width, count));
                } else if !(outputs.has_order() && level.has_order()) {
                    return Err(BadJoin::Unordered(before, name));
                }
                if outputs.is_given() {
                    level = outputs;
                }
            }
            levels.push(level);
            last = Some((name, layer.outputs, layer.network.outputs().len()));
            networks.push(layer.network);
            weights.push(layer.weights);
        }
        levels.extend(last.map(|(_, outputs, _)| outputs));
        Ok(LabelledDeep {
            network: DeepNetwork::new(networks)?,
            levels,
            weights: Weights::OfEdges(weights),
        })
    }

    /// The network whose tasks are `paths`, which are distinct and in order, and whose layers have
    /// the edges that those use. Each level comes with its width.
    pub(crate) fn of_paths(
        levels: Vec<(Labels, usize)>,
        paths: Vec<(Path, f64)>,
    ) -> Result<LabelledDeep, BadLayers> {
        let layer = |level: usize| {
            let edges = paths.iter().map(|(path, _)| Task {
                input: path[level],
                output: path[level + 1],
            });
            Network::from_tasks(levels[level].1, levels[level + 1].1, edges)
                .expect("they were counted")
        };
        Ok(LabelledDeep {
            network: DeepNetwork::new((0..levels.len() - 1).map(layer).collect())?,
            levels: levels.into_iter().map(|(labels, _)| labels).collect(),
            weights: Weights::OfPaths(paths),
        })
    }

    /// The tasks with their weights, if they were listed one by one.
    pub fn listed(&self) -> Option<&[(Path, f64)]> {
        match &self.weights {
            Weights::OfEdges(_) => None,
            Weights::OfPaths(paths) => Some(paths),
        }
    }

    /// Whether every path through the layers is a task.
    pub fn has_every_path(&self) -> bool {
        (self.listed()).is_none_or(|paths| paths.len() == self.network.path_count())
    }

    /// This network without the edges, or the listed tasks, whose weight is at most `threshold` in size.
    pub(super) fn above(&self, threshold: f64) -> LabelledDeep {
        let kept = match &self.weights {
            Weights::OfPaths(paths) => {
                let paths = paths.iter().filter(|(_, weight)| weight.abs() > threshold);
                let levels = self.levels.iter().cloned().zip(self.network.widths());
                LabelledDeep::of_paths(levels.collect(), paths.cloned().collect()).ok()
            }
            Weights::OfEdges(weights) => {
                let layer = |(network, weights): (&Network, &Option<Vec<f64>>)| {
                    let labelled = LabelledNetwork {
                        weights: weights.clone(),
                        ..network.clone().into()
                    };
                    Some((String::new(), labelled.above(threshold).ok()?))
                };
                let layers: Option<_> = self
                    .network
                    .layers()
                    .iter()
                    .zip(weights)
                    .map(layer)
                    .collect();
                layers.and_then(|layers| LabelledDeep::join(layers).ok())
            }
        };
        LabelledDeep {
            levels: self.levels.clone(),
            ..kept.expect("the threshold was checked, and the levels stay")
        }
    }
}

impl From<DeepNetwork> for LabelledDeep {
    fn from(network: DeepNetwork) -> LabelledDeep {
        LabelledDeep {
            levels: vec![Labels::default(); network.layers().len() + 1],
            weights: Weights::OfEdges(vec![None; network.layers().len()]),
            network,
        }
    }
}

/// For each of one layer's `outputs`, the place of the same label among the next one's `inputs`.
fn rows_by_label(
    (outputs, width): (&Labels, usize),
    (inputs, count): (&Labels, usize),
    files: impl Fn() -> (String, String),
) -> Result<Vec<usize>, BadJoin> {
    let mut rows = HashMap::from_iter((0..count).map(|row| (inputs.name(row), row)));
    let mut order = Vec::new();
    for name in (0..width).map(|output| outputs.name(output)) {
        let missing = || BadJoin::Output(files().0, files().1, excerpt(&name));
        order.push(rows.remove(&*name).ok_or_else(missing)?);
    }
    match rows.into_values().min().map(|row| inputs.name(row)) {
        Some(name) => Err(BadJoin::Input(files().0, files().1, excerpt(&name))),
        None => Ok(order),
    }
}

/// Puts the rows of `layer` in this `order`.
fn reorder(layer: &mut LabelledNetwork, order: &[usize]) {
    let (network, rows) = (&layer.network, layer.network.inputs());
    let reordered = order
        .iter()
        .map(|&row| rows.neighbours(row).iter().copied());
    let reordered =
        Network::from_rows(network.outputs().len(), reordered).expect("they are its rows");
    if let Some(weights) = &mut layer.weights {
        let weight = |task: Task| {
            let input = order[task.input as usize] as u32;
            weights[network
                .task_index(Task { input, ..task })
                .expect("it is the same task")]
        };
        *weights = reordered.tasks().map(weight).collect();
    }
    layer.network = reordered;
}
