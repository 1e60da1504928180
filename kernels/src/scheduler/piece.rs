//! One connected piece of a network, a deep one or a graph, and what its searches prepare from it.

use super::driver::fingerprint;
use super::run::Run;
use crate::engines::general::Orders;
use crate::engines::relaxation;
use crate::model::split::Names;
use crate::model::subgraph::Subgraph;
use crate::{DeepNetwork, Graph, Monitor, Network, Path, Pathways, Task, interference_graph};
use serde::{Deserialize, Serialize};
use std::borrow::Cow;
use std::sync::{Mutex, OnceLock, PoisonError};

/// What a search is about. Only the network or graph is serialised; the rest follows from it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Piece<'a> {
    subject: Subject<'a>,
    #[serde(skip)]
    prepared: Prepared,
}

/// Each with the numbers that its components or vertices have in the whole.
#[derive(Serialize, Deserialize)]
enum Subject<'a> {
    Network(Cow<'a, Network>, #[serde(skip)] Names),
    Graph(Graph, #[serde(skip)] Vec<usize>),
    Deep(Cow<'a, DeepNetwork>, #[serde(skip)] Vec<Vec<u32>>),
}

#[derive(Default)]
struct Prepared {
    interference: OnceLock<Graph>,
    network_cliques: OnceLock<relaxation::network::Cliques>,
    graph_cliques: OnceLock<relaxation::graph::Cliques>,
    /// Held while `graph_cliques` are sought, so that other threads wait for them.
    seeking_cliques: Mutex<()>,
    orders: Orders,
    fingerprint: OnceLock<u128>,
}

/// An independent set of a piece, as a search finds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Members {
    /// Tasks of a network.
    Tasks(Vec<Task>),
    /// Vertices of a graph, or places in [`Network::tasks`] or [`DeepNetwork::paths`].
    Vertices(Vec<usize>),
    /// Paths of a deep network.
    Paths(Vec<Path>),
}

impl Members {
    pub(crate) fn len(&self) -> usize {
        match self {
            Members::Tasks(tasks) => tasks.len(),
            Members::Vertices(vertices) => vertices.len(),
            Members::Paths(paths) => paths.len(),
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

impl From<Vec<Path>> for Members {
    fn from(paths: Vec<Path>) -> Members {
        Members::Paths(paths)
    }
}

impl<'a> Piece<'a> {
    pub fn of_deep(network: Cow<'a, DeepNetwork>, names: Vec<Vec<u32>>) -> Piece<'a> {
        Piece {
            subject: Subject::Deep(network, names),
            prepared: Prepared::default(),
        }
    }

    pub fn of_network(network: Cow<'a, Network>, names: Names) -> Piece<'a> {
        Piece {
            subject: Subject::Network(network, names),
            prepared: Prepared::default(),
        }
    }

    /// The part of `whole` on its `members`. `None` if the work is cancelled.
    pub fn of_graph(whole: &Graph, members: Vec<usize>, run: &Run) -> Option<Piece<'a>> {
        let Subgraph { graph, labels } = run.settings.simd.vectorise(
            #[inline(always)]
            || Subgraph::unless(whole, members, || run.monitor.is_cancelled()),
        )?;
        Some(Piece {
            subject: Subject::Graph(graph, labels),
            prepared: Prepared::default(),
        })
    }

    /// What stands for the piece in a journal.
    pub fn fingerprint(&self) -> u128 {
        *(self.prepared.fingerprint).get_or_init(|| fingerprint(&self.subject))
    }

    pub fn network(&self) -> Option<&Network> {
        match &self.subject {
            Subject::Network(network, _) => Some(network),
            Subject::Graph(..) | Subject::Deep(..) => None,
        }
    }

    pub fn deep(&self) -> Option<&DeepNetwork> {
        match &self.subject {
            Subject::Deep(network, _) => Some(network),
            Subject::Graph(..) | Subject::Network(..) => None,
        }
    }

    /// The number of tasks or vertices.
    pub fn len(&self) -> usize {
        match &self.subject {
            Subject::Network(network, _) => network.task_count(),
            Subject::Graph(graph, _) => graph.vertex_count(),
            Subject::Deep(network, _) => network.path_count(),
        }
    }

    /// The graph, or the interference graph of a network of up to [`Graph::MAX_VERTICES`] tasks.
    pub fn graph(&self) -> &Graph {
        match &self.subject {
            Subject::Network(network, _) => (self.prepared.interference)
                .get_or_init(|| interference_graph(network).expect("its size was checked")),
            Subject::Graph(graph, _) => graph,
            Subject::Deep(network, _) => self.prepared.interference.get_or_init(|| {
                let pathways = Pathways::through(network.layers(), network.paths());
                pathways.graph().expect("its size was checked")
            }),
        }
    }

    pub fn orders(&self) -> &Orders {
        &self.prepared.orders
    }

    /// The cliques of the relaxation of `network`, which is this piece's.
    pub fn network_cliques(
        &self,
        network: &Network,
        simd: crate::simd::Level,
    ) -> &relaxation::network::Cliques {
        let prepare = || relaxation::network::Cliques::new(network, self.graph(), simd);
        self.prepared.network_cliques.get_or_init(prepare)
    }

    /// The cliques of the graph's relaxation. `None` if the work is cancelled: those found by then
    /// would give another tree, so they are not kept.
    pub fn graph_cliques(&self, monitor: &Monitor) -> Option<&relaxation::graph::Cliques> {
        let (cliques, seeking) = (&self.prepared.graph_cliques, &self.prepared.seeking_cliques);
        let _seeking = seeking.lock().unwrap_or_else(PoisonError::into_inner);
        cliques.get().or_else(|| {
            let found = relaxation::graph::Cliques::new(self.graph(), monitor)?;
            Some(cliques.get_or_init(|| found))
        })
    }

    /// A set of a network's piece, as tasks of the whole network.
    pub fn tasks_in_whole(&self, members: Members) -> Vec<Task> {
        let Subject::Network(network, names) = &self.subject else {
            unreachable!("the piece is a network");
        };
        names.in_whole(match members {
            Members::Tasks(tasks) => tasks,
            Members::Vertices(places) => places.iter().map(|&at| network.task_at(at)).collect(),
            Members::Paths(_) => unreachable!("the piece is not deep"),
        })
    }

    /// A set of a deep network's piece, as paths of the whole network.
    pub fn paths_in_whole(&self, members: Members) -> Vec<Path> {
        let Subject::Deep(network, names) = &self.subject else {
            unreachable!("the piece is a deep network");
        };
        let paths = match members {
            Members::Paths(paths) => paths,
            places => {
                let mut all = Vec::from_iter(network.paths());
                let places = self.vertices(&places).into_iter();
                places.map(|at| std::mem::take(&mut all[at])).collect()
            }
        };
        let renamed = |path: Path| {
            (path.iter().zip(names))
                .map(|(&at, names)| names[at as usize])
                .collect()
        };
        paths.into_iter().map(renamed).collect()
    }

    /// A set of a graph's piece, as vertices of the whole graph.
    pub fn vertices_in_whole(&self, members: &Members) -> Vec<usize> {
        let Subject::Graph(_, labels) = &self.subject else {
            unreachable!("the piece is a graph");
        };
        let vertices = self.vertices(members).into_iter();
        vertices.map(|vertex| labels[vertex]).collect()
    }

    pub fn vertices(&self, members: &Members) -> Vec<usize> {
        match members {
            Members::Tasks(tasks) => {
                let place = |&task| self.network()?.task_index(task);
                tasks.iter().filter_map(place).collect()
            }
            Members::Vertices(vertices) => vertices.clone(),
            Members::Paths(_) => unreachable!("no engine for graphs starts from paths"),
        }
    }
}
