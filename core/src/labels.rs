//! The names that a file gives to inputs and outputs.

use serde_json::Value;
use std::borrow::Cow;
use stroop_kernels::{Graph, Network, Task};

/// The names of rows or columns. Where a file gives none, the zero-based index stands in.
#[derive(Clone, Debug, Default, Eq)]
pub struct Labels {
    names: Option<Vec<String>>,
    /// Every name is a whole number that JSON holds exactly.
    numeric: bool,
    /// The names come from a list of tasks, in the order of their first mention.
    is_listed: bool,
    /// They are one side of an undirected graph, whose tasks may be named from either end.
    pub(crate) is_either_end: bool,
}

impl PartialEq for Labels {
    fn eq(&self, other: &Labels) -> bool {
        self.names == other.names
    }
}

impl Labels {
    /// Whether the file gave names.
    pub fn is_given(&self) -> bool {
        self.names.is_some()
    }

    /// The names that a list of tasks mentions. Numbers must be in order.
    pub(crate) fn listed(names: Vec<String>) -> Labels {
        Labels {
            is_listed: true,
            ..names.into()
        }
    }

    /// Whether their positions mean anything, so that they can be matched with unnamed components.
    pub(crate) fn has_order(&self) -> bool {
        self.numeric || !self.is_listed
    }

    /// Whether these can name `count` things.
    pub(crate) fn fits(&self, count: usize) -> bool {
        self.names.as_ref().is_none_or(|names| names.len() == count)
    }

    /// Whether names were given, and all are whole numbers.
    pub fn is_numeric(&self) -> bool {
        self.numeric
    }

    /// The name at `index`.
    pub fn name(&self, index: usize) -> Cow<'_, str> {
        match &self.names {
            Some(names) => Cow::from(&names[index]),
            None => Cow::from(index.to_string()),
        }
    }

    /// The name at `index`: a number if all the names are numbers, else a string.
    pub fn json(&self, index: usize) -> Value {
        let Some(names) = &self.names else {
            return index.into();
        };
        let number = plain_integer(&names[index]).filter(|_| self.numeric);
        number.map_or_else(|| names[index].as_str().into(), Value::from)
    }
}

impl From<Vec<String>> for Labels {
    fn from(names: Vec<String>) -> Labels {
        let numeric = names.iter().all(|name| plain_integer(name).is_some());
        Labels {
            names: Some(names),
            numeric,
            is_listed: false,
            is_either_end: false,
        }
    }
}

/// A network with the names of its components.
#[derive(Clone, Debug, PartialEq)]
pub struct LabelledNetwork {
    /// The tasks.
    pub network: Network,
    /// The names of its inputs.
    pub inputs: Labels,
    /// The names of its outputs.
    pub outputs: Labels,
    /// Each task's weight, finite and not zero, in the order of [`Network::tasks`]. `None` means
    /// that every weight is 1.
    pub weights: Option<Vec<f64>>,
}

impl LabelledNetwork {
    /// Whether the file named the inputs or the outputs.
    pub fn has_labels(&self) -> bool {
        self.inputs.is_given() || self.outputs.is_given()
    }

    /// A task as people read it: `color -> speech`.
    pub fn task_name(&self, task: Task) -> String {
        let input = self.inputs.name(task.input as usize);
        format!("{input} -> {}", self.outputs.name(task.output as usize))
    }

    /// A task as scripts read it: `["color", "speech"]`, or `[0, 2]` without labels.
    pub fn task_json(&self, task: Task) -> [Value; 2] {
        [
            self.inputs.json(task.input as usize),
            self.outputs.json(task.output as usize),
        ]
    }
}

impl From<Network> for LabelledNetwork {
    fn from(network: Network) -> LabelledNetwork {
        LabelledNetwork {
            network,
            inputs: Labels::default(),
            outputs: Labels::default(),
            weights: None,
        }
    }
}

/// An interference graph with the names of its vertices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LabelledGraph {
    /// The edges.
    pub graph: Graph,
    /// The names of its vertices.
    pub vertices: Labels,
}

impl LabelledGraph {
    /// A vertex's name or, without names, its number from 1, as in DIMACS.
    pub fn vertex_json(&self, vertex: usize) -> Value {
        (self.vertices).json(vertex + usize::from(!self.vertices.is_given()))
    }
}

impl From<Graph> for LabelledGraph {
    fn from(graph: Graph) -> LabelledGraph {
        LabelledGraph {
            graph,
            vertices: Labels::default(),
        }
    }
}

/// A whole number with no sign or padding, small enough for JSON to hold.
#[inline]
pub fn plain_integer(cell: &str) -> Option<u64> {
    if !matches!(cell.as_bytes(), [b'0'] | [b'1'..=b'9', ..]) || cell.len() > 15 {
        return None;
    }
    cell.bytes().try_fold(0, |value, byte| {
        byte.is_ascii_digit()
            .then(|| 10 * value + u64::from(byte - b'0'))
    })
}
