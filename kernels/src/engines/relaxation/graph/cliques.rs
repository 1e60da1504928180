//! A graph's relaxation in integers: its cliques, and the shares and prices at its root.

use super::root::Root;
use crate::engines::relaxation::{PRICE, SHARE};
use crate::support::bits::ones;
use crate::{Graph, Monitor};

/// Lists of small numbers, end to end.
#[derive(Clone, Default, serde::Serialize)]
pub(super) struct Lists {
    ends: Vec<u32>,
    entries: Vec<u16>,
}

impl Lists {
    fn push(&mut self, list: &[u16]) {
        self.entries.extend(list);
        self.ends.push(self.entries.len() as u32);
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = &[u16]> {
        let mut start = 0;
        self.ends.iter().map(
            #[inline(always)]
            move |&end| &self.entries[std::mem::replace(&mut start, end as usize)..end as usize],
        )
    }

    fn transposed(&self, count: usize) -> Lists {
        let mut columns = vec![Vec::new(); count];
        for (list, index) in self.iter().zip(0..) {
            list.iter()
                .for_each(|&entry| columns[usize::from(entry)].push(index));
        }
        let mut transposed = Lists::default();
        columns.iter().for_each(|column| transposed.push(column));
        transposed
    }
}

/// The relaxation of one graph, and its solution at the root.
#[derive(Clone)]
pub(crate) struct Cliques {
    /// For each clique, its vertices.
    pub(super) members: Lists,
    /// For each vertex, the cliques that hold it.
    pub(super) hosts: Lists,
    /// For each vertex, its neighbours.
    pub(super) neighbours: Lists,
    pub(super) shares: Vec<i16>,
    pub(super) prices: Vec<i16>,
}

impl Cliques {
    /// `None` if the work is cancelled.
    pub fn new(graph: &Graph, monitor: &Monitor) -> Option<Cliques> {
        let count = graph.vertex_count();
        let root = Root::solve(graph, monitor);
        if monitor.is_cancelled() {
            return None;
        }
        let mut neighbours = Lists::default();
        for vertex in 0..count {
            neighbours.push(&Vec::from_iter(
                ones(graph.words(vertex).iter().copied()).map(|other| other as u16),
            ));
        }
        let mut members = Lists::default();
        root.cliques
            .iter()
            .for_each(|clique| members.push(&clique.members));
        let scaled = |value: f32, one: i16| (value.min(1.0) * f32::from(one)) as i16;
        Some(Cliques {
            hosts: members.transposed(count),
            members,
            neighbours,
            shares: root
                .shares
                .iter()
                .map(|&share| scaled(share, SHARE))
                .collect(),
            prices: root
                .cliques
                .iter()
                .map(|clique| scaled(clique.price, PRICE))
                .collect(),
        })
    }

    /// The tasks of a network on which a round takes as long.
    pub fn size(&self) -> usize {
        self.shares.len() / 4
            + self.members.entries.len() / 20
            + self.neighbours.entries.len() / 700
    }

    /// An independent set of `graph` that follows the root's shares.
    pub fn rounded(&self, graph: &Graph) -> Vec<usize> {
        super::greedy(graph, &self.shares)
    }

    /// The bound that the root's prices prove, worked out in integers.
    pub fn bound(&self) -> usize {
        let price = |&clique: &u16| i64::from(self.prices[usize::from(clique)]);
        let profit =
            |hosts: &[u16]| (i64::from(PRICE) - hosts.iter().map(price).sum::<i64>()).max(0);
        let prices: i64 = self.prices.iter().copied().map(i64::from).sum();
        ((prices + self.hosts.iter().map(profit).sum::<i64>()) / i64::from(PRICE)) as usize
    }
}
