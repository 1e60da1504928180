//! One connected piece of a network or a graph, and what its searches prepare from it.

use crate::fractional;
use crate::general::Orders;
use crate::{Graph, Monitor, Network, Task, interference_graph};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::OnceLock;

/// What a search is about. Only the network or graph is serialised; the rest follows from it.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Piece<'a> {
    subject: Subject<'a>,
    #[serde(skip)]
    interference: OnceLock<Graph>,
    #[serde(skip)]
    pub network_cliques: OnceLock<fractional::network::Cliques>,
    #[serde(skip)]
    pub graph_cliques: OnceLock<fractional::graph::Cliques>,
    #[serde(skip)]
    pub orders: Orders,
    #[serde(skip)]
    fingerprint: OnceLock<u128>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Subject<'a> {
    Network(Cow<'a, Network>),
    Graph(Graph),
}

/// An independent set of a piece, as a search finds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Members {
    /// Tasks of a network.
    Tasks(Vec<Task>),
    /// Vertices of a graph, or the places of tasks in [`Network::tasks`].
    Vertices(Vec<usize>),
}

impl Members {
    pub(super) fn len(&self) -> usize {
        match self {
            Members::Tasks(tasks) => tasks.len(),
            Members::Vertices(vertices) => vertices.len(),
        }
    }
}

impl From<Vec<Task>> for Members {
    fn from(tasks: Vec<Task>) -> Members {
        Members::Tasks(tasks)
    }
}

impl From<Vec<usize>> for Members {
    fn from(vertices: Vec<usize>) -> Members {
        Members::Vertices(vertices)
    }
}

impl<'a> Piece<'a> {
    pub fn new(subject: Subject<'a>) -> Piece<'a> {
        Piece {
            subject,
            interference: OnceLock::new(),
            network_cliques: OnceLock::new(),
            graph_cliques: OnceLock::new(),
            orders: Orders::default(),
            fingerprint: OnceLock::new(),
        }
    }

    /// What stands for the piece in a journal.
    pub fn fingerprint(&self) -> u128 {
        *(self.fingerprint).get_or_init(|| crate::driver::fingerprint(&self.subject))
    }

    pub fn network(&self) -> Option<&Network> {
        match &self.subject {
            Subject::Network(network) => Some(network),
            Subject::Graph(_) => None,
        }
    }

    /// The number of tasks or vertices.
    pub fn len(&self) -> usize {
        match &self.subject {
            Subject::Network(network) => network.task_count(),
            Subject::Graph(graph) => graph.vertex_count(),
        }
    }

    /// The graph, or the interference graph of a network of up to [`Graph::MAX_VERTICES`] tasks.
    pub fn graph(&self) -> &Graph {
        match &self.subject {
            Subject::Network(network) => (self.interference)
                .get_or_init(|| interference_graph(network).expect("its size was checked")),
            Subject::Graph(graph) => graph,
        }
    }

    /// The cliques of the graph's relaxation.
    pub fn cliques(&self, monitor: &Monitor) -> &fractional::graph::Cliques {
        (self.graph_cliques).get_or_init(|| fractional::graph::Cliques::new(self.graph(), monitor))
    }

    pub fn tasks(&self, members: Members) -> Vec<Task> {
        match members {
            Members::Tasks(tasks) => tasks,
            Members::Vertices(vertices) => {
                let task = |vertex| Some(self.network()?.task_at(vertex));
                vertices.into_iter().filter_map(task).collect()
            }
        }
    }

    pub fn vertices(&self, members: &Members) -> Vec<usize> {
        match members {
            Members::Tasks(tasks) => {
                let place = |&task| self.network()?.task_index(task);
                tasks.iter().filter_map(place).collect()
            }
            Members::Vertices(vertices) => vertices.clone(),
        }
    }
}
