//! The relaxation of any graph, which branches on vertices.
//!
//! A node is a flag for its second round, a share for each vertex, and a price for each clique.

mod cliques;
mod root;
#[cfg(test)]
mod tests;

pub(crate) use cliques::Cliques;

use super::vector::{LANES, Total, Vector, ZERO, all};
use super::{CLOSED, ITERATIONS, PRICE, PRICE_STEP, SHARE, Verdict, share_step};
use crate::Graph;
use crate::engines::relaxation::primal_dual::{move_price, move_share};
use crate::support::bits::Bits;
use crate::witness::check_vertices;

/// The most vertices that a graph may have. Cliques are numbered in 16 bits.
pub(crate) const MAX_VERTICES: usize = 1 << 13;

/// In place of a share: the vertex is in every solution below this node.
const TAKEN: i16 = CLOSED + 1;

/// A graph, and its cliques.
pub(crate) struct Relaxation<'a> {
    pub graph: &'a Graph,
    pub cliques: &'a Cliques,
}

/// The arrays of a round.
pub(crate) struct Workspace {
    /// By vertex: whether it is open, its step size, and a value passed between sweeps.
    open: Vec<Vector>,
    share_steps: Vec<Vector>,
    passed: Vec<Vector>,
    price_steps: Vec<Vector>,
}

#[inline(always)]
fn sum(list: &[u16], values: &[Vector]) -> Vector {
    let mut sum = ZERO;
    for &index in list {
        sum += values[usize::from(index)];
    }
    sum
}

impl Relaxation<'_> {
    /// Improves the shares and prices by Chambolle and Pock's method, over-relaxed by a half.
    #[inline(always)]
    fn iterate(&self, shares: &mut [Vector], prices: &mut [Vector], workspace: &mut Workspace) {
        let Cliques { members, hosts, .. } = self.cliques;
        let Workspace {
            open,
            share_steps,
            passed,
            price_steps,
        } = workspace;
        for (vertex, hosts) in hosts.iter().enumerate() {
            open[vertex] = shares[vertex].above(all(TAKEN));
            passed[vertex] = open[vertex] & all(1);
            share_steps[vertex] = open[vertex] & all(share_step(hosts.len()));
        }
        for (clique, members) in members.iter().enumerate() {
            let size = sum(members, passed);
            price_steps[clique] = size.divide_into(PRICE_STEP);
            prices[clique] = prices[clique] & size.above(ZERO);
        }
        for _ in 0..ITERATIONS {
            for (vertex, hosts) in hosts.iter().enumerate() {
                let share = shares[vertex] & open[vertex];
                let [change, lead] =
                    move_share::<true, _>(share, sum(hosts, prices), share_steps[vertex]);
                shares[vertex] += change;
                passed[vertex] = lead;
            }
            for (clique, members) in members.iter().enumerate() {
                let change = move_price(prices[clique], sum(members, passed), price_steps[clique]);
                prices[clique] += change;
            }
        }
    }

    /// Returns by how much the bound exceeds `need`, and closes the vertices that would cost more.
    ///
    /// A vertex's profit is 1 less the prices of its cliques. A solution is worth at most the taken
    /// vertices, all the prices, and the profits of its open vertices. Prices are not negative, so
    /// their sum saturates only upwards. That overstates a profit, which is safe.
    #[inline(always)]
    fn price_out(
        &self,
        shares: &mut [Vector],
        prices: &mut [Vector],
        profits: &mut [Vector],
        need: usize,
    ) -> Vector {
        let mut total = Total([-(need.min(MAX_VERTICES + 1) as i32) * i32::from(PRICE); LANES]);
        for price in prices.iter_mut() {
            *price = price.max(ZERO);
            total.add(*price);
        }
        for (vertex, hosts) in self.cliques.hosts.iter().enumerate() {
            profits[vertex] = (all(PRICE) - sum(hosts, prices)) & shares[vertex].above(all(TAKEN));
            total.add(profits[vertex].max(shares[vertex].equals(all(TAKEN)) & all(PRICE)));
        }
        let slack = total.clamped();
        for (share, &profit) in shares.iter_mut().zip(&*profits) {
            *share = (ZERO - profit)
                .above(slack.max(ZERO))
                .select(all(CLOSED), *share);
        }
        slack
    }

    /// The open vertex whose two branches upset the relaxation most, or −1. Closing it loses its
    /// own share, and taking it loses its neighbours' shares, less what it gains itself.
    #[inline(always)]
    fn choose_branch(&self, shares: &[Vector], quarters: &mut [Vector]) -> Vector {
        for (quarter, share) in quarters.iter_mut().zip(shares) {
            *quarter = share.max(ZERO).min(all(SHARE)) >> 2;
        }
        let (mut most, mut branch) = (all(-1), all(-1));
        for (vertex, neighbours) in self.cliques.neighbours.iter().enumerate() {
            let loss = sum(neighbours, quarters) + quarters[vertex] - all(SHARE / 4);
            let share = quarters[vertex].stretch(60);
            // About share · (2 − share).
            let weight = share * (all(30_720) - (share >> 1));
            let score = weight.stretch(4) * loss.max(all(8)).stretch(4);
            let better = score.above(most) & shares[vertex].above(all(TAKEN));
            most = better.select(score, most);
            branch = better.select(all(vertex as i16), branch);
        }
        branch
    }

    fn shares<'n>(&self, node: &'n [i16]) -> &'n [i16] {
        &node[1..=self.graph.vertex_count()]
    }
}

impl super::Relaxation for Relaxation<'_> {
    type Member = usize;
    type Workspace = Workspace;

    fn root(&self) -> Vec<i16> {
        [&[0][..], &self.cliques.shares, &self.cliques.prices].concat()
    }

    fn workspace(&self) -> Workspace {
        let [open, share_steps, passed] = [(); 3].map(|()| vec![ZERO; self.graph.vertex_count()]);
        Workspace {
            open,
            share_steps,
            passed,
            price_steps: vec![ZERO; self.cliques.prices.len()],
        }
    }

    fn layout(&self) -> u128 {
        crate::driver::fingerprint(&(&self.cliques.members, self.root()))
    }

    fn size(&self) -> usize {
        self.cliques.size()
    }

    #[inline(always)]
    fn round(
        &self,
        values: &mut [Vector],
        workspace: &mut Workspace,
        need: usize,
    ) -> [Verdict; LANES] {
        let (repeated, rest) = values.split_at_mut(1);
        let (shares, prices) = rest.split_at_mut(self.graph.vertex_count());
        self.iterate(shares, prices, workspace);
        let slack = self.price_out(shares, prices, &mut workspace.passed, need);
        let branch = self.choose_branch(shares, &mut workspace.passed);
        // Rounding keeps nearly all of the relaxation only where that is nearly whole.
        let mut whole = ZERO;
        for share in shares.iter() {
            whole += (share.above(all(SHARE / 3)) | share.equals(all(TAKEN))) & all(1);
        }
        let may_round = whole.above(all(need.min(MAX_VERTICES) as i16 - 1));
        Verdict::of_lanes(slack, branch, may_round, &mut repeated[0])
    }

    fn branch(&self, vertex: usize, values: &mut [Vector], lane: usize, other: &mut [i16]) {
        for neighbour in crate::support::bits::ones(self.graph.words(vertex).iter().copied()) {
            values[1 + neighbour].0[lane] = CLOSED;
        }
        values[1 + vertex].0[lane] = TAKEN;
        other[1 + vertex] = CLOSED;
    }

    fn decided(&self, node: &[i16]) -> Vec<usize> {
        let shares = self.shares(node);
        let taken = Vec::from_iter((0..shares.len()).filter(|&vertex| shares[vertex] == TAKEN));
        check_vertices(self.graph, &taken).expect("a decided node is independent");
        taken
    }

    fn rounded(&self, node: &[i16]) -> Option<Vec<usize>> {
        Some(greedy(self.graph, self.shares(node)))
    }
}

/// Takes vertices in the order of their shares, wherever they fit.
fn greedy(graph: &Graph, shares: &[i16]) -> Vec<usize> {
    let rank = |share: i16| if share == TAKEN { i16::MAX } else { share };
    let mut order = Vec::from_iter((0..shares.len()).filter(|&vertex| shares[vertex] != CLOSED));
    order.sort_unstable_by_key(|&vertex| (-rank(shares[vertex]), vertex));
    let mut free = Bits::all(graph);
    order.retain(|&vertex| {
        let fits = free.contains(vertex);
        if fits {
            free.subtract(graph.words(vertex));
        }
        fits
    });
    order
}
