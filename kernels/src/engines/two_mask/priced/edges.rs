//! What all the batches of one search share: the network's edges, and their cliques.

use super::MAX_SIDE;
use super::rows::EdgeAt;
use super::stack::PRICES;
use crate::Network;
use crate::mask::Mask;

/// More guests for one edge would cost more than they prune.
const MOST_GUESTS: usize = 4;

/// Some components of one side.
pub(super) type Set = Mask<{ MAX_SIDE / 64 }>;

/// A network whose outputs are numbered from `MAX_SIDE`, and whose edges are numbered as its tasks.
pub(in crate::engines::two_mask) struct Edges {
    /// The components on each side.
    pub(super) counts: [usize; 2],
    /// Each component's neighbours, numbered within their side.
    pub(super) neighbours: Box<[Set; 2 * MAX_SIDE]>,
    count: usize,
    /// The edge from input i to output o is at i·`MAX_SIDE` + o.
    table: Vec<EdgeAt>,
    /// Pairs of an edge and a *guest*: a task that does not touch it, but pays its price too.
    pub(super) guests: Vec<[EdgeAt; 2]>,
    /// The rounds of the relaxation that each node takes after its step.
    pub(super) rounds: u32,
}

impl Edges {
    pub fn new(network: &Network, rounds: u32) -> Edges {
        let mut edges = Edges {
            counts: network.sides().each_ref().map(|side| side.len()),
            neighbours: Box::new([Set::EMPTY; 2 * MAX_SIDE]),
            count: network.task_count(),
            table: vec![EdgeAt::default(); network.inputs().len() * MAX_SIDE],
            guests: Vec::new(),
            rounds,
        };
        for (side, sets) in network
            .sides()
            .iter()
            .zip(edges.neighbours.chunks_mut(MAX_SIDE))
        {
            for (row, set) in side.rows().zip(sets) {
                *set = row.iter().map(|&other| other as usize).collect();
            }
        }
        for (edge, task) in network.tasks().enumerate() {
            edges.table[task.input as usize * MAX_SIDE + task.output as usize] = EdgeAt::of(edge);
        }
        if rounds > 0 {
            edges.guests = edges.invite(network);
        }
        edges
    }

    /// The tasks that touch the edge (a, b) all interfere. So does any task (c, d) across a square
    /// from it, where c feeds b and a feeds d. A few of those that interfere with each other
    /// are the edge's guests, so that no two independent tasks pay the same price.
    fn invite(&self, network: &Network) -> Vec<[EdgeAt; 2]> {
        let (of_input, of_output) = self.neighbours.split_at(MAX_SIDE);
        let (mut guests, mut invited) = (Vec::new(), Vec::new());
        let mut host_counts = vec![0u8; self.count()];
        for (task, edge) in network.tasks().zip(0..) {
            let (a, b) = (task.input as usize, task.output as usize);
            let mut across = Vec::new();
            for c in of_output[b] - Set::single(a) {
                for d in (of_input[c] & of_input[a]) - Set::single(b) {
                    let guest = self.between(c, d).number();
                    across.push((host_counts[guest], guest, c, d));
                }
            }
            // Spread evenly, the prices reach more of the tasks that are cheapest.
            across.sort_unstable();
            invited.clear();
            for (_, guest, c, d) in across {
                let interferes =
                    |&(e, f): &(usize, usize)| of_input[c].contains(f) || of_input[e].contains(d);
                if invited.len() < MOST_GUESTS && invited.iter().all(interferes) {
                    invited.push((c, d));
                    guests.push([edge, guest].map(EdgeAt::of));
                    host_counts[guest] = host_counts[guest].saturating_add(1);
                }
            }
        }
        guests
    }

    /// All that gives a node's prices their meaning.
    pub fn fingerprint(&self) -> u128 {
        let guests = self.guests.iter().map(|pair| pair.map(EdgeAt::number));
        crate::driver::fingerprint(&(self.rounds, Vec::from_iter(guests)))
    }

    /// The edge between an input and an output that are neighbours.
    #[inline(always)]
    pub(super) fn between(&self, input: usize, output: usize) -> EdgeAt {
        self.table[input * MAX_SIDE + output]
    }

    /// The budget nodes that take as long as one priced node.
    pub(super) fn node_cost(&self) -> u64 {
        let degree = 2 * self.count / (self.counts[0] + self.counts[1]);
        match u64::from(self.rounds) {
            0 => 2 + degree as u64 / 10,
            rounds => (4 + rounds * degree as u64 * 2 / 5).min(255),
        }
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// The first of a node's fields for the components that it has chosen.
    pub(super) fn chosen_field(&self) -> usize {
        PRICES + self.count() * (1 + usize::from(self.rounds > 0))
    }
}
