//! Local search for a colouring, after Crombez, da Fonseca, Gerard and Gonzalez-Lorenzo (2022).
//!
//! It takes one colour away, and then gives each task that lacks one the colour that displaces the
//! least weight. A task gets heavier each time it is displaced, so the hard ones come to stay.
//!
//! The walk reads nothing of the other engines but when to stop. So more of it is never worse.

use super::cores::Cores;
use super::{Bounds, NONE, colour_count};
use crate::EngineName;
use crate::random::Stream;
use crate::scheduler::engine::{Engine, Outlook};
use crate::scheduler::run::Run;
use std::collections::VecDeque;

/// The looks at a neighbour that take as long as a budget node.
const VISITS_PER_NODE: u64 = 16;

const SHORTEST_STEP: u64 = 1 << 8;

pub(super) struct Walk<'a> {
    cores: &'a Cores<'a>,
    /// The tasks of the core have colours below `target`, unless they are waiting.
    colours: Vec<u32>,
    target: usize,
    waiting: VecDeque<u32>,
    weights: Vec<u32>,
    stream: Stream,
    visits: u64,
    /// The nodes that the effort has paid for, and those that it may.
    effort: [u64; 2],
    /// The nodes that the budget has paid for.
    charged: u64,
}

impl<'a> Walk<'a> {
    pub fn new(bounds: &Bounds<'a>, run: &Run) -> Self {
        let size = bounds.cores.conflicts.size();
        let sweep_nodes = (8 * size).min((1 << 15) + size / 1024);
        Walk {
            cores: bounds.cores,
            colours: bounds.colours.clone(),
            target: bounds.upper,
            waiting: VecDeque::new(),
            weights: Vec::new(),
            stream: Stream::keyed(&[size]),
            visits: 0,
            effort: [0, sweep_nodes * u64::from(run.settings.effort)],
            charged: 0,
        }
    }

    /// Goes on for all that has been paid for.
    fn advance(&mut self, bounds: &mut Bounds, run: &Run) {
        let limit = (self.effort[0] + self.charged).saturating_mul(VISITS_PER_NODE);
        let mut costs = Vec::new();
        while self.visits < limit && bounds.lower < bounds.upper && !run.monitor.is_cancelled() {
            match self.waiting.pop_front() {
                Some(task) => self.place(task, &mut costs),
                None => self.drop_colour(),
            }
            if self.waiting.is_empty() {
                self.cores.complete(&mut self.colours);
                bounds.offer(&self.colours);
            }
        }
    }

    /// Takes away the colour that is rarest in the core, and every colour outside that.
    fn drop_colour(&mut self) {
        self.target = colour_count(&self.colours) - 1;
        let (core, last) = (self.cores.core(self.target), self.target as u32);
        let mut counts = vec![0; self.target + 1];
        (core.iter()).for_each(|&task| counts[self.colours[task as usize] as usize] += 1);
        let rarest = (0..=last).min_by_key(|&colour| counts[colour as usize]);
        let count = self.colours.len();
        let old = std::mem::replace(&mut self.colours, vec![NONE; count]);
        for &task in core {
            match old[task as usize] {
                colour if Some(colour) == rarest => self.waiting.push_back(task),
                colour if colour == last => self.colours[task as usize] = rarest.unwrap_or(0),
                colour => self.colours[task as usize] = colour,
            }
        }
        self.weights = vec![1; count];
        let outside = (count - core.len()) as u64 * self.cores.conflicts.size() / count as u64;
        self.visits += 4 * count as u64 + outside;
    }

    fn place(&mut self, task: u32, costs: &mut Vec<u64>) {
        let neighbours = self.cores.conflicts.neighbours(task);
        costs.clear();
        costs.resize(self.target + 1, 0);
        for &other in neighbours {
            let colour = (self.colours[other as usize] as usize).min(self.target);
            costs[colour] += u64::from(self.weights[other as usize]);
        }
        // Noise that can double a cost keeps the walk from repeating itself.
        let salt = self.stream.bits() | 1;
        let noisy = |(&cost, colour): (&u64, u32)| {
            let noise = u64::from(colour + 1).wrapping_mul(salt) >> 56;
            (cost * (256 + noise) + noise, colour)
        };
        let best = costs[..self.target].iter().zip(0..).map(noisy).min();
        let (_, colour) = best.expect("a clique of two is proved before one colour is tried");
        self.colours[task as usize] = colour;
        for &other in neighbours {
            if self.colours[other as usize] == colour {
                self.colours[other as usize] = NONE;
                self.weights[other as usize] = self.weights[other as usize].saturating_add(1);
                self.waiting.push_back(other);
            }
        }
        self.visits += (8 + neighbours.len() + self.target) as u64;
    }
}

impl<'a> Engine<Bounds<'a>> for Walk<'a> {
    fn name(&self) -> EngineName {
        EngineName::Local
    }

    fn outlook(&mut self, _: &Bounds) -> Option<Outlook> {
        let [spent, most] = self.effort;
        (most > 0 && spent == most).then(|| Outlook::helping(SHORTEST_STEP))
    }

    fn step(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) {
        let (nodes, before) = (nodes.min(run.budget.left()), self.visits);
        self.charged += nodes;
        self.advance(bounds, run);
        let used = match bounds.lower < bounds.upper {
            true => nodes,
            false => nodes.min((self.visits - before) / VISITS_PER_NODE),
        };
        run.budget.charge(used);
    }

    fn spend_effort(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) -> bool {
        let [spent, most] = self.effort;
        self.effort[0] = nodes.clamp(spent, most);
        self.advance(bounds, run);
        self.effort[0] > spent
    }
}
