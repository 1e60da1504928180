//! The engines of one weighted piece, as the scheduler sees them.

use super::elimination::Elimination;
use super::piece::{Choice, Piece};
use super::prices::{Cliques, Prices};
use super::search::{self, Node, Root};
use super::state::State;
use super::{anneal, matching};
use crate::driver::{self, Name, Outcome, Sample, Turn, remember};
use crate::scheduler::engine::{Bracket, Engine, Kind, Outlook};
use crate::scheduler::proof::{Descent, Guess, Proof, Question};
use crate::scheduler::rounds::Schedule;
use crate::scheduler::run::{REALISTIC_NODES, Run};
use crate::{EngineName, Monitor, Settings};

pub(super) const MATCHING: &str = "matching";
pub(super) const PRICES: &str = "clique-prices";
pub(super) const SEARCH: &str = "graded-search";

const SAMPLE_WIDTH: usize = 16;

/// Nothing is known of a tree before it is searched.
const NO_GUESS: Guess = Guess {
    likely: 0,
    fewest: 0,
    sample: 1 << 17,
    is_reliable: false,
};

/// A sample knows neither the sets nor the prices that the search will find, so it can be this many
/// times too high.
const SAMPLE_EXCESS: u64 = 64;

/// Annealing and the prices take about this many budget nodes for each task and each sweep.
const NODES_PER_VISIT: u64 = 1;

/// A bracket is narrowed in this many equal steps, each of which counts as a gap of one.
const NARROWING_STEPS: u64 = 16;

/// What is known of one piece.
pub(super) struct Bounds<'a> {
    pub piece: &'a Piece,
    pub best: Choice,
    pub upper: u64,
    pub method: &'static str,
}

impl Bounds<'_> {
    /// Takes a proved bound. Every total is a multiple of the piece's step.
    pub fn lower_to(&mut self, bound: u64, method: &'static str) {
        let bound = bound - bound % self.piece.step;
        if bound <= self.upper {
            (self.upper, self.method) = (bound, method);
        }
    }

    pub fn offer(&mut self, choice: Choice) {
        if choice.value > self.best.value {
            self.best = choice;
        }
    }
}

impl Bracket for Bounds<'_> {
    fn is_settled(&self) -> bool {
        self.best.value >= self.upper
    }

    fn kind(&self) -> Kind {
        Kind::Irregular
    }
}

/// A piece with its greedy bounds, and its engines.
pub(super) fn schedule<'a>(piece: &'a Piece, run: &Run) -> Schedule<'a, Bounds<'a>> {
    let (upper, matching) = matching::bound(piece, run.monitor);
    let mut schedule = Schedule::new(Bounds {
        piece,
        best: anneal::greedy(piece, &matching, run.monitor),
        upper,
        method: MATCHING,
    });
    if !schedule.bounds.is_settled() {
        let search = GradedSearch {
            root: Root::new(piece),
            start: Node::default(),
            proof: Proof::new(NO_GUESS),
            greedy: Some(schedule.bounds.best.clone()),
            first_bracket: [0, upper],
        };
        schedule.add(Some(search), run);
        schedule.add(Elimination::new(piece), run);
    }
    schedule
}

/// The search, with the annealing and the prices that prepare it.
struct GradedSearch<'a> {
    /// `None` if the piece is too large to search.
    root: Option<Root<'a>>,
    /// What is left of the tree after the last find.
    start: Node,
    proof: Proof,
    /// The set to anneal, until that is done.
    greedy: Option<Choice>,
    /// The bounds that the effort alone gave.
    first_bracket: [u64; 2],
}

/// Whether any set below `start` is worth `target`.
struct Target<'a> {
    root: &'a Root<'a>,
    start: &'a Node,
    target: u64,
}

impl Target<'_> {
    fn tree(&self, run: &Run) -> search::Search<'_> {
        search::Search {
            root: self.root,
            target: self.target,
            simd: run.settings.simd,
        }
    }

    fn key(&self) -> u128 {
        driver::fingerprint(&(SEARCH, self.root.key(), self.target, self.start))
    }
}

impl Question for Target<'_> {
    type Found = (Choice, Node);

    fn price(&self) -> u64 {
        1
    }

    fn setup(&self) -> u64 {
        0
    }

    fn sample(&self, limit: u64, run: &Run) -> Sample {
        let (tree, start, limits) = (self.tree(run), self.start.clone(), [REALISTIC_NODES, limit]);
        let sample = || driver::sample_tree(&tree, start, SAMPLE_WIDTH, limits, run.monitor);
        remember(run.monitor, || ("sample", self.key(), limit), sample)
    }

    fn advance(&self, search: &mut driver::Search, turn: Turn, run: &Run) -> Outcome<Self::Found> {
        let name = Name {
            key: &|| self.key(),
            query: None,
        };
        search.advance(name, &self.tree(run), self.start.clone(), turn, run.monitor)
    }
}

/// The better of a largest set without any interference, and what annealing makes of `greedy`.
fn search_locally(piece: &Piece, greedy: Choice, settings: &Settings, monitor: &Monitor) -> Choice {
    let free = Settings {
        budget: 0,
        ..*settings
    };
    let plain = piece.choice(&crate::solve(&piece.network, &free, monitor).witness);
    let start = std::cmp::max_by_key(plain, greedy, |choice| choice.value);
    anneal::improve(piece, &start, settings.effort, monitor)
}

impl<'a> Engine<Bounds<'a>> for GradedSearch<'a> {
    fn name(&self) -> EngineName {
        EngineName::Graded
    }

    fn outlook(&mut self, _: &Bounds) -> Option<Outlook> {
        (self.root.is_some()).then(|| self.proof.outlook(1, SAMPLE_EXCESS))
    }

    fn step(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) {
        let Some(root) = &self.root else { return };
        let target = bounds.best.value + bounds.piece.step;
        let start = &self.start;
        match self.proof.step(
            &Target {
                root,
                start,
                target,
            },
            nodes,
            run,
        ) {
            Outcome::Found((choice, rest)) => {
                bounds.offer(choice);
                self.start = rest;
                self.proof.narrow_tree();
            }
            Outcome::Refuted => bounds.lower_to(target - 1, SEARCH),
            Outcome::Exhausted | Outcome::Cancelled => {}
        }
    }

    fn spend_effort(&mut self, bounds: &mut Bounds<'a>, nodes: u64, run: &mut Run) -> bool {
        let (piece, effort) = (bounds.piece, run.settings.effort);
        let cost = NODES_PER_VISIT * u64::from(effort) * piece.edges.len() as u64;
        let Some(greedy) = self.greedy.take_if(|_| nodes >= cost.min(1 << 15)) else {
            return false;
        };
        let best = search_locally(piece, greedy, run.settings, run.monitor);
        self.first_bracket[0] = best.value;
        if let Some(cliques) = Cliques::new(piece) {
            let steps = effort.clamp(100, 1000) as usize / 2;
            let (prices, bound) =
                Prices::settled(cliques, &State::root(piece), best.value, steps, run.monitor);
            bounds.lower_to(bound, PRICES);
            self.first_bracket[1] = self.first_bracket[1].min(bound);
            self.root
                .iter_mut()
                .for_each(|root| root.prices = Some(prices.clone()));
        }
        bounds.offer(best);
        (self.start, self.proof) = (Node::default(), Proof::new(NO_GUESS));
        true
    }

    fn advice(&mut self, bounds: &Bounds<'a>) -> Option<u64> {
        Some(self.outlook(bounds)?.expected)
    }

    fn can_narrow(&self, _: &Bounds) -> bool {
        self.root.is_some()
    }

    fn narrow(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) -> Option<u64> {
        let (root, start, step) = (self.root.as_ref()?, &Node::default(), bounds.piece.step);
        let [lowest, highest] = self.first_bracket;
        let stride = (highest - lowest).div_ceil(NARROWING_STEPS * step).max(1) * step;
        let mut descent = Descent::new(nodes);
        while bounds.upper >= bounds.best.value + stride {
            let gap = (bounds.upper - lowest) / stride;
            let target = lowest + gap * stride;
            match descent.decide(
                &Target {
                    root,
                    start,
                    target,
                },
                gap,
                run,
            ) {
                Outcome::Found((choice, _)) => bounds.offer(choice),
                Outcome::Refuted => bounds.lower_to(target - 1, SEARCH),
                Outcome::Exhausted | Outcome::Cancelled => break,
            }
        }
        descent.wanted
    }
}
