//! Lower bounds by local search: put a task in, and take out those that it conflicts with.

use super::piece::{Choice, Piece};
use crate::random::Stream;
use crate::{Monitor, Progress};
use std::cmp::Reverse;

/// A set of tasks that can run together.
struct Walk<'a> {
    piece: &'a Piece,
    /// The chosen edge of each input, and of each output.
    by_input: Vec<Option<u32>>,
    by_output: Vec<Option<u32>>,
    value: u64,
    count: u64,
    removed: Vec<u32>,
}

impl<'a> Walk<'a> {
    fn new(piece: &'a Piece, start: &Choice) -> Walk<'a> {
        let (by_input, by_output) = (
            vec![None; piece.input_count()],
            vec![None; piece.columns.len()],
        );
        let mut walk = Walk {
            piece,
            by_input,
            by_output,
            value: 0,
            count: 0,
            removed: Vec::new(),
        };
        start.edges.iter().for_each(|&at| walk.set(at, true));
        walk
    }

    fn set(&mut self, at: u32, is_chosen: bool) {
        let edge = &self.piece.edges[at as usize];
        self.by_input[edge.input as usize] = is_chosen.then_some(at);
        self.by_output[edge.output as usize] = is_chosen.then_some(at);
        match is_chosen {
            true => (self.value, self.count) = (self.value + edge.value, self.count + 1),
            false => (self.value, self.count) = (self.value - edge.value, self.count - 1),
        }
    }

    /// Adds an edge, unless the edges that must go are worth more than `allowance`.
    fn insert(&mut self, at: u32, allowance: u64) {
        let edge = &self.piece.edges[at as usize];
        if edge.value == 0 || self.by_input[edge.input as usize] == Some(at) {
            return;
        }
        let floor = self.value.saturating_sub(allowance);
        self.removed.clear();
        if self.make_room(at, floor).is_some() {
            return self.set(at, true);
        }
        while let Some(at) = self.removed.pop() {
            self.set(at, true);
        }
    }

    fn make_room(&mut self, at: u32, floor: u64) -> Option<()> {
        let (piece, edge) = (self.piece, &self.piece.edges[at as usize]);
        let remove = |walk: &mut Walk, other: Option<u32>| {
            if let Some(other) = other {
                walk.set(other, false);
                walk.removed.push(other);
            }
            (walk.value >= floor).then_some(())
        };
        let tolerates = |walk: &Walk, at: u32| {
            let is_chosen = |input| input == edge.input || walk.by_input[input as usize].is_some();
            piece.tolerates(&piece.edges[at as usize], is_chosen)
        };
        remove(self, self.by_input[edge.input as usize])?;
        remove(self, self.by_output[edge.output as usize])?;
        // The inputs that drive the new task's output hardest go first.
        let mut feeders = piece.columns[edge.output as usize].iter().rev();
        while !tolerates(self, at) {
            let other = feeders.find_map(|&(input, _)| self.by_input[input as usize]);
            remove(self, other)?;
        }
        for reached in &piece.edges[piece.row(edge.input)] {
            let other = self.by_output[reached.output as usize];
            remove(self, other.filter(|&other| !tolerates(self, other)))?;
        }
        Some(())
    }

    fn choice(&self) -> Choice {
        Choice {
            edges: self.by_input.iter().flatten().copied().collect(),
            value: self.value,
        }
    }
}

/// Takes each task that fits, from the most valuable and the most tolerant down, and again with
/// the edges of a `matching` first, which suits a large tolerance. Gives the better set.
pub(super) fn greedy(piece: &Piece, matching: &[u32], monitor: &Monitor) -> Choice {
    let mut order: Vec<u32> = (0..piece.edges.len() as u32).collect();
    order.sort_by_key(|&at| {
        Reverse((
            piece.edges[at as usize].value,
            piece.edges[at as usize].size.to_bits(),
        ))
    });
    let fill = |first: &[u32]| {
        let mut walk = Walk::new(piece, &Choice::default());
        for &at in first
            .iter()
            .chain(&order)
            .take_while(|_| !monitor.is_cancelled())
        {
            walk.insert(at, 0);
        }
        walk.choice()
    };
    let plain = fill(&[]);
    let matched = (!matching.is_empty()).then(|| fill(matching));
    matched
        .filter(|matched| matched.value > plain.value)
        .unwrap_or(plain)
}

/// The best set seen in `sweeps` of annealing from `start`. A sweep makes two moves for each input.
pub(super) fn improve(piece: &Piece, start: &Choice, sweeps: u32, monitor: &Monitor) -> Choice {
    let (mut walk, mut best) = (Walk::new(piece, start), start.clone());
    let mut stream = Stream::keyed(&[piece.edges.len() as u64]);
    for sweep in 0..sweeps {
        let fraction = f64::from(sweep) / f64::from(sweeps);
        monitor.report(Progress {
            stage: "local search",
            fraction,
            count: None,
        });
        // A move may lose this much for each head in a run of coin tosses.
        let temperature = 0.2 * (1.0 - fraction) * walk.value as f64 / walk.count.max(1) as f64;
        for step in (0..2 * piece.input_count()).rev() {
            // Of two tasks, the one with the larger weight is more likely to fit.
            let [a, b] = [(); 2].map(|()| stream.below(piece.edges.len()));
            let at = if piece.edges[a].size > piece.edges[b].size {
                a
            } else {
                b
            };
            let loss = temperature * f64::from(stream.bits().trailing_ones());
            walk.insert(at as u32, piece.edges[at].value.saturating_add(loss as u64));
            // Copying a large set at every gain would cost more than the moves.
            if walk.value > best.value && (step == 0 || walk.count < 256) {
                best = walk.choice();
            }
            if monitor.is_cancelled() {
                return best;
            }
        }
    }
    best
}
