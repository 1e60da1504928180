//! Finds the cliques of a graph's relaxation, by solving it and adding those that it overfills.
//!
//! This is done in floating point, and only suggests cliques, shares and prices.

use crate::engines::relaxation::primal_dual::{move_price, move_share};
use crate::random::Stream;
use crate::support::bits::Bits;
use crate::{Graph, Monitor};
use foldhash::HashSet;

/// The most rounds of adding cliques, and the primal-dual iterations after each.
const ROUNDS: usize = 16;
const ITERATIONS: usize = 30;

/// Shares move this many times faster than the balanced step, and prices as many times slower.
const PACE: f32 = 2.0;

/// A vertex that is in this many of a round's cliques seeds no more, or large ones would abound.
const MOST_USES: u32 = 4;

/// With no more cliques than this, their prices sum exactly in 32 bits.
const MOST_CLIQUES: usize = 1 << 15;

/// A clique is added if it holds more than this, and kept while it has a price or holds that.
const OVERFULL: f32 = 1.03;
const NEARLY_FULL: f32 = 0.75;

pub(super) struct Clique {
    pub members: Vec<u16>,
    pub price: f32,
}

/// The relaxation before any branching.
pub(super) struct Root<'a> {
    graph: &'a Graph,
    pub cliques: Vec<Clique>,
    known: HashSet<Vec<u16>>,
    pub shares: Vec<f32>,
    stream: Stream,
}

fn load(members: &[u16], shares: &[f32]) -> f32 {
    members
        .iter()
        .map(|&vertex| shares[usize::from(vertex)])
        .sum()
}

impl<'a> Root<'a> {
    pub fn solve(graph: &'a Graph, monitor: &Monitor) -> Self {
        let count = graph.vertex_count();
        let mut root = Root {
            graph,
            cliques: Vec::new(),
            known: HashSet::default(),
            shares: vec![0.5; count],
            stream: Stream::keyed(&[count as u64]),
        };
        for round in 0..ROUNDS {
            let added = root.separate(monitor);
            root.iterate();
            root.purge();
            if round > 2 && 64 * added < count || monitor.is_cancelled() {
                break;
            }
        }
        root
    }

    /// Improves the shares and prices by Chambolle and Pock's method.
    fn iterate(&mut self) {
        let count = self.shares.len();
        let (mut steps, mut costs, mut leads) =
            (vec![0.0f32; count], vec![0.0; count], vec![0.0; count]);
        for Clique { members, price } in &self.cliques {
            for &vertex in members {
                steps[usize::from(vertex)] += 1.0;
                costs[usize::from(vertex)] += price;
            }
        }
        steps
            .iter_mut()
            .for_each(|step| *step = PACE / step.max(1.0));
        for _ in 0..ITERATIONS {
            for (vertex, share) in self.shares.iter_mut().enumerate() {
                let [change, lead] = move_share::<true, _>(*share, costs[vertex], steps[vertex]);
                (leads[vertex], *share) = (lead, *share + change);
            }
            for Clique { members, price } in &mut self.cliques {
                let size = 1.0 / (PACE * members.len() as f32);
                let step = move_price(*price, load(members, &leads), size);
                if step != 0.0 {
                    *price += step;
                    members
                        .iter()
                        .for_each(|&vertex| costs[usize::from(vertex)] += step);
                }
            }
        }
    }

    /// Forgets the cliques that no longer matter.
    fn purge(&mut self) {
        self.cliques.retain(|Clique { members, price }| {
            let stays = *price > 0.0 || load(members, &self.shares) >= NEARLY_FULL;
            if !stays {
                self.known.remove(members);
            }
            stays
        });
    }

    /// Grows a clique from each vertex that has a share, and adds those that are overfull.
    fn separate(&mut self, monitor: &Monitor) -> usize {
        let (graph, before) = (self.graph, self.cliques.len());
        let support = Bits::of(
            graph,
            (0..self.shares.len()).filter(|&vertex| self.shares[vertex] > 0.02),
        );
        let (all, mut candidates) = (Bits::all(graph), support.clone());
        let (mut members, mut order) = (Vec::new(), Vec::new());
        let mut uses = vec![0; self.shares.len()];
        for seed in support.iter().take_while(|_| !monitor.is_cancelled()) {
            if uses[seed] >= MOST_USES {
                continue;
            }
            members.clear();
            members.push(seed as u16);
            candidates.0.copy_from_slice(graph.words(seed));
            // Noise lets the same shares give other cliques from the next seed, and in the next round.
            let salt = self.stream.bits() | 1;
            let noise = |vertex: usize| 300 + ((vertex as u64 + 1).wrapping_mul(salt) >> 54);
            let key = |vertex: usize| {
                ((self.shares[vertex] * 1024.0 + 2.0) as u64 * noise(vertex)) << 16 | vertex as u64
            };
            let mut grow = |among: &Bits, members: &mut Vec<u16>| {
                order.extend(candidates.iter_in(&among.0).map(key));
                order.sort_unstable();
                for vertex in order.drain(..).rev().map(|key| key as u16) {
                    if candidates.contains(vertex.into()) {
                        members.push(vertex);
                        candidates.intersect(graph.words(vertex.into()));
                    }
                }
            };
            grow(&support, &mut members);
            if load(&members, &self.shares) <= OVERFULL {
                continue;
            }
            grow(&all, &mut members);
            members
                .iter()
                .for_each(|&vertex| uses[usize::from(vertex)] += 1);
            members.sort_unstable();
            if self.cliques.len() < MOST_CLIQUES && self.known.insert(members.clone()) {
                self.cliques.push(Clique {
                    members: members.clone(),
                    price: 0.0,
                });
            }
        }
        self.cliques.len() - before
    }
}
