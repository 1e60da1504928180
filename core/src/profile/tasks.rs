//! What is profiled: a network, which need not be turned into a graph, or any interference graph.

use crate::labels::LabelledNetwork;
use crate::structure::TaskGraph;
use serde::{Serialize, Serializer};
use std::borrow::Cow;
use stroop_kernels::{Graph, GraphTooLarge, interference_graph};

/// Some tasks, numbered from 0.
#[derive(Clone, Copy)]
pub enum Tasks<'a> {
    /// In the order of [`Network::tasks`](stroop_kernels::Network::tasks).
    Network(&'a LabelledNetwork),
    /// In the order of the vertices.
    Graph(&'a TaskGraph<'a>),
}

impl<'a> From<&'a LabelledNetwork> for Tasks<'a> {
    fn from(labelled: &'a LabelledNetwork) -> Tasks<'a> {
        Tasks::Network(labelled)
    }
}

impl<'a> Tasks<'a> {
    /// How many there are.
    pub fn count(self) -> usize {
        match self {
            Tasks::Network(labelled) => labelled.network.task_count(),
            Tasks::Graph(listed) => listed.tasks.len(),
        }
    }

    /// Their interference graph.
    pub fn graph(self) -> Result<Cow<'a, Graph>, GraphTooLarge> {
        match self {
            Tasks::Network(labelled) => interference_graph(&labelled.network).map(Cow::Owned),
            Tasks::Graph(listed) => Ok(Cow::Borrowed(&listed.graph)),
        }
    }

    /// Each as people read it.
    pub fn names(self) -> Vec<String> {
        match self {
            Tasks::Network(it) => it.network.tasks().map(|task| it.task_name(task)).collect(),
            Tasks::Graph(it) => it
                .tasks
                .iter()
                .map(|task| it.structure.task_name(task))
                .collect(),
        }
    }
}

/// A list with each as scripts read it.
impl Serialize for Tasks<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self {
            Tasks::Network(it) => {
                out.collect_seq(it.network.tasks().map(|task| it.task_json(task)))
            }
            Tasks::Graph(it) => {
                out.collect_seq(it.tasks.iter().map(|task| it.structure.task_json(task)))
            }
        }
    }
}
