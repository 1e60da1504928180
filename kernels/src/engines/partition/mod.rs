//! Partition: an independent set is independent in each part of a graph, so the capacities of the
//! parts of any partition add up to an upper bound.
//!
//! It starts from the graph's communities, which are quick to solve and cut few edges. Then it joins
//! them in pairs, for as long as that promises to lower the bound.

mod communities;

use crate::scheduler::bounds::Bounds;
use crate::scheduler::engine::{Engine, Outlook};
use crate::scheduler::parts::Parts;
use crate::scheduler::run::Run;
use crate::scheduler::solve::Role;
use crate::{EngineName, Graph, UpperMethod};

/// The lists of a graph with more edges would take over 64 MiB.
const MAX_EDGES: u64 = 1 << 22;

pub(crate) struct Partition {
    /// Empty before the first step, and one group after the last.
    groups: Vec<Vec<usize>>,
    parts: Option<Parts>,
    /// The bound of the partition before this one.
    last_sum: usize,
    /// The budget nodes that it takes to make a partition.
    cost: u64,
}

impl Partition {
    /// `None` if the graph is too large.
    pub fn new(graph: &Graph) -> Option<Partition> {
        let (size, edges) = (graph.vertex_count() as u64, graph.edge_count() as u64);
        (edges <= MAX_EDGES).then(|| Partition {
            groups: Vec::new(),
            parts: None,
            last_sum: graph.vertex_count(),
            cost: 64 * size + edges * (2 + size / 1024),
        })
    }
}

impl<'a> Engine<Bounds<'a>> for Partition {
    fn name(&self) -> EngineName {
        EngineName::Partition
    }

    fn outlook(&mut self, bounds: &Bounds) -> Option<Outlook> {
        let solving = (self.parts.as_mut()).and_then(|parts| parts.outlook(bounds.wanted() - 1));
        (self.groups.len() != 1).then(|| Outlook {
            is_reliable: false,
            ..solving.unwrap_or(Outlook::untried(self.cost))
        })
    }

    fn step(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) {
        let (graph, floor) = (bounds.piece.graph(), bounds.wanted() - 1);
        if let Some(parts) = &mut self.parts {
            parts.step(floor, nodes, run);
        } else {
            run.budget.charge(self.cost);
            self.groups = match self.groups.is_empty() {
                true => communities::find(graph, run.monitor),
                false => communities::join_in_pairs(graph, &self.groups),
            };
            let parts = || Parts::new(graph, self.groups.clone(), Role::Part, run);
            self.parts = (self.groups.len() > 1).then(parts).flatten();
        }
        let Some(parts) = &mut self.parts else {
            return;
        };
        let total = parts.total();
        bounds.prove_upper(total.upper, UpperMethod::Partition);
        // Each joining cuts half as many edges, so all later ones gain about what the last one did.
        let least_sum = (2 * total.witness.len()).saturating_sub(self.last_sum);
        if least_sum >= bounds.upper {
            (self.groups, self.parts) = (vec![Vec::new()], None);
        } else if parts.outlook(floor).is_none() {
            (self.last_sum, self.parts) = (total.upper, None);
        }
    }
}
