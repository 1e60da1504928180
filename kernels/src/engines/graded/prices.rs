//! A Lagrangian bound for sparse pieces.
//!
//! A set holds at most one task of a clique. Give each clique any price of at least 0, and charge
//! each task the prices of its cliques. No set is then worth more than all the prices, plus what
//! the best task of each input is worth after its charges. Subgradient steps lower this bound.
//!
//! The cliques are the tasks of one output, and for each edge (k, j), the tasks of input k together
//! with those tasks of output j that do not tolerate k.

use super::piece::Piece;
use super::state::State;
use crate::{Monitor, Task};
use std::sync::Arc;

/// The most memberships of tasks in cliques. It also keeps rounding far below [`MARGIN`].
const MAX_MEMBERSHIPS: usize = 1 << 24;
/// A bound is raised by this share of all the prices and values that went into it.
const MARGIN: f64 = 1.0 / (1 << 24) as f64;

/// Steps aim this share below the target, so that the bound can pass it.
const OVERSHOOT: f64 = 0.003;
/// The share of its direction that a step keeps from the last one, which damps zigzags.
const MOMENTUM: f64 = 0.5;
/// A mark that outweighs the number of tasks in any clique.
const HAS_INPUT: f64 = (1u64 << 32) as f64;

/// The cliques that each task is in, besides those of its own input's edges. The clique of an edge
/// has that edge's number, and the outputs' cliques follow.
pub(super) struct Cliques<'a> {
    piece: &'a Piece,
    starts: Vec<u32>,
    of_task: Vec<u32>,
}

impl<'a> Cliques<'a> {
    /// `None` if the piece is too large, or so dense that sums of weights matter more than pairs.
    pub fn new(piece: &'a Piece) -> Option<Cliques<'a>> {
        let pairs: usize = piece.columns.iter().map(|column| column.len().pow(2)).sum();
        if pairs > MAX_MEMBERSHIPS
            || 3 * piece.edges.len() > piece.input_count() * piece.columns.len()
        {
            return None;
        }
        let (mut starts, mut of_task) = (vec![0], Vec::new());
        for edge in &piece.edges {
            let (output, limit) = (edge.output, piece.limit(edge.size));
            let column = piece.columns[output as usize].iter();
            let rivals = column.filter(|&&(input, size)| input != edge.input && size > limit);
            let edges =
                rivals.filter_map(|&(input, _)| piece.network.task_index(Task { input, output }));
            of_task.extend(
                edges
                    .chain([piece.edges.len() + output as usize])
                    .map(|clique| clique as u32),
            );
            starts.push(of_task.len() as u32);
        }
        Some(Cliques {
            piece,
            starts,
            of_task,
        })
    }

    #[inline(always)]
    fn of(&self, edge: u32) -> &[u32] {
        &self.of_task[self.starts[edge as usize] as usize..self.starts[edge as usize + 1] as usize]
    }
}

/// A price for each clique. A node starts from those of the node before it.
#[derive(Clone)]
pub(super) struct Prices<'a> {
    cliques: Arc<Cliques<'a>>,
    prices: Vec<f64>,
    /// The direction of the last step.
    slopes: Vec<f64>,
    /// How many of the inputs' best tasks each clique holds.
    uses: Vec<f64>,
    /// The cliques that still bind tasks of different inputs.
    binding: Vec<u32>,
    /// What each open task is worth after its charges, by its edge.
    gains: Vec<f64>,
    /// In what share of the recent steps each input had a task that gained.
    pub shares: Vec<f64>,
    /// The memberships looked at so far.
    pub work: u64,
}

impl<'a> Prices<'a> {
    /// Good prices for the whole piece, and the bound that they prove. `known` is the worth of some set.
    pub fn settled(
        cliques: Cliques<'a>,
        state: &State,
        known: u64,
        steps: usize,
        monitor: &Monitor,
    ) -> (Prices<'a>, u64) {
        let piece = cliques.piece;
        let zeros = vec![0.0; piece.edges.len() + piece.columns.len()];
        let mut prices = Prices {
            cliques: Arc::new(cliques),
            prices: zeros.clone(),
            slopes: zeros.clone(),
            uses: zeros,
            binding: Vec::new(),
            gains: vec![0.0; piece.edges.len()],
            shares: vec![0.5; piece.input_count()],
            work: 0,
        };
        prices.find_binding(state);
        let (mut least, mut pace) = (f64::INFINITY, 1.0);
        for _ in (0..steps.max(1)).take_while(|&step| step == 0 || !monitor.is_cancelled()) {
            let bound = prices.bound(state);
            pace *= if bound < least { 1.0 } else { 0.95 };
            least = least.min(bound);
            prices.step(pace * (bound - known as f64));
        }
        (prices, least as u64)
    }

    /// All that decides the later steps.
    pub fn key(&self) -> [&[f64]; 3] {
        [&self.prices, &self.slopes, &self.shares]
    }

    /// Whether a set below `state` may be worth `target`, after up to `steps` steps. Tasks that
    /// would take the bound below it are dropped.
    #[inline(always)]
    pub fn prune(&mut self, state: &mut State, target: u64, steps: usize) -> bool {
        let target = target as f64;
        self.find_binding(state);
        let mut room = self.bound(state) - target;
        for _ in 0..steps {
            if room < 0.0 {
                return false;
            }

            self.step(room + OVERSHOOT * target);
            room = self.bound(state) - target;
        }
        room >= 0.0
            && state.retain(|is_chosen, open| {
                let gains = &self.gains;
                let gain = move |edge: u32| gains[edge as usize];
                let best = open
                    .iter()
                    .fold(if is_chosen { f64::MIN } else { 0.0 }, |best, task| {
                        gain(task.edge).max(best)
                    });
                move |edge| best - gain(edge) <= room
            })
    }

    #[inline(always)]
    fn find_binding(&mut self, state: &State) {
        let piece = self.cliques.piece;
        self.uses.fill(0.0);
        for row in &state.rows {
            // An edge's clique binds if its input is open and so is one of the other tasks. An
            // output's binds if two tasks are open.
            self.uses[piece.row(row.input)]
                .iter_mut()
                .for_each(|uses| *uses += HAS_INPUT);
            for &clique in state
                .open(row)
                .iter()
                .flat_map(|task| self.cliques.of(task.edge))
            {
                self.uses[clique as usize] += 1.0;
            }
        }
        self.binding.clear();
        for (clique, &uses) in self.uses.iter().enumerate() {
            match uses
                > if clique < piece.edges.len() {
                    HAS_INPUT
                } else {
                    1.0
                } {
                true => self.binding.push(clique as u32),
                false => (self.prices[clique], self.slopes[clique]) = (0.0, 0.0),
            }
        }
        self.work += self.uses.len() as u64;
    }

    /// The bound at the present prices.
    #[inline(always)]
    fn bound(&mut self, state: &State) -> f64 {
        let (cliques, piece) = (&*self.cliques, self.cliques.piece);
        let mut bound = 0.0;
        for &clique in &self.binding {
            bound += self.prices[clique as usize];
            self.uses[clique as usize] = 0.0;
        }
        let mut scale = bound;
        for (at, row) in state.rows.iter().enumerate() {
            let own: f64 = self.prices[piece.row(row.input)].iter().sum();
            let mut best = (f64::MIN, 0);
            for task in state.open(row) {
                let (value, members) = (
                    piece.edges[task.edge as usize].value as f64,
                    cliques.of(task.edge),
                );
                let gain = members.iter().fold(value - own, |gain, &clique| {
                    gain - self.prices[clique as usize]
                });
                self.gains[task.edge as usize] = gain;
                best = if gain > best.0 {
                    (gain, task.edge)
                } else {
                    best
                };
                scale += value;
                self.work += 2 + members.len() as u64;
            }
            let is_taken = best.0 > 0.0 || at < state.chosen;
            let share = &mut self.shares[row.input as usize];
            *share += (f64::from(is_taken) - *share) / 8.0;
            if is_taken {
                bound += best.0;
                self.uses[piece.row(row.input)]
                    .iter_mut()
                    .for_each(|uses| *uses += 1.0);
                cliques
                    .of(best.1)
                    .iter()
                    .for_each(|&clique| self.uses[clique as usize] += 1.0);
            }
        }
        self.work += 2 * self.binding.len() as u64;
        bound + MARGIN * scale
    }

    /// Raises the prices of overused cliques and lowers those of unused ones, by what would take
    /// `excess` off the bound if it were linear.
    #[inline(always)]
    fn step(&mut self, excess: f64) {
        let mut length = 0.0;
        for &clique in &self.binding {
            let clique = clique as usize;
            let slope = self.uses[clique] - 1.0 + MOMENTUM * self.slopes[clique];
            self.slopes[clique] = if self.prices[clique] > 0.0 {
                slope
            } else {
                slope.max(0.0)
            };
            length += self.slopes[clique] * self.slopes[clique];
        }
        let size = excess / length.max(1.0);
        for &clique in &self.binding {
            let price = &mut self.prices[clique as usize];
            *price = (*price + size * self.slopes[clique as usize]).max(0.0);
        }
    }
}
