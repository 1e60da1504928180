//! The colouring search as an engine: it asks for one colour fewer than the schedule has, in one
//! piece of that number's core after another.

use super::cores::Cores;
use super::search::{self, MAX_VERTICES, Node};
use super::{Bounds, NONE};
use crate::driver::{self, Name, Outcome, Sample, Turn};
use crate::scheduler::engine::{Bracket, Engine, Outlook};
use crate::scheduler::proof::{Descent, Guess, Proof, Question};
use crate::scheduler::run::{REALISTIC_NODES, Run};
use crate::{EngineName, Graph};

const SEARCH: &str = "colouring-search";

const SAMPLE_WIDTH: usize = 16;

/// A sample measures a refutation, and a colouring may be found this many times sooner.
const SAMPLE_EXCESS: u64 = 64;

const NO_GUESS: Guess = Guess {
    likely: 0,
    fewest: 0,
    sample: 1 << 16,
    is_reliable: false,
};

pub(super) struct ColouringSearch<'a> {
    cores: &'a Cores<'a>,
    clique: Vec<u32>,
    attempt: Option<Attempt>,
    proof: Proof,
}

/// The question whether so many colours are enough.
struct Attempt {
    target: usize,
    /// The pieces of the core that are not coloured yet. The last is being searched.
    pieces: Vec<Vec<u32>>,
    /// The graph of that piece or, if it is too large, of its start. Only a refutation of that counts.
    graph: Graph,
    colours: Vec<u32>,
}

impl Attempt {
    fn new(cores: &Cores, clique: &[u32], target: usize) -> Attempt {
        let mut attempt = Attempt {
            target,
            pieces: Vec::from_iter(cores.pieces(target, clique).into_iter().rev()),
            graph: Graph::new(0).expect("it is small"),
            colours: vec![NONE; cores.conflicts.task_count()],
        };
        attempt.prepare(cores);
        attempt
    }

    fn prepare(&mut self, cores: &Cores) {
        if let Some(piece) = self.pieces.last() {
            // No task of the piece, and none of their neighbours, has a colour yet.
            let members = &piece[..piece.len().min(MAX_VERTICES)];
            self.graph = cores.conflicts.graph_on(members, &mut self.colours);
        }
    }

    /// Takes what the search of the last piece gave. Returns whether it is time for the next piece.
    fn take(&mut self, outcome: Outcome<Node>, bounds: &mut Bounds) -> bool {
        match outcome {
            Outcome::Refuted => bounds.prove_lower(self.target + 1, SEARCH),
            Outcome::Found(found) => {
                let piece = self.pieces.pop().expect("a piece was searched");
                for [vertex, colour] in found {
                    self.colours[piece[usize::from(vertex)] as usize] = colour.into();
                }
                self.prepare(bounds.cores);
                if self.pieces.is_empty() {
                    // What was too large to search may need more colours, and is then no gain.
                    bounds.cores.complete(&mut self.colours);
                    bounds.offer(&self.colours);
                }
                return true;
            }
            Outcome::Exhausted | Outcome::Cancelled => {}
        }
        false
    }

    fn tree(&self, run: &Run) -> search::Question<'_> {
        let is_joined =
            |&vertex: &usize| (0..vertex).all(|other| self.graph.has_edge(vertex, other));
        search::Question {
            graph: &self.graph,
            clique: (0..self.graph.vertex_count()).take_while(is_joined).count(),
            colours: self.target.min(self.graph.vertex_count()),
            simd: run.settings.simd,
        }
    }
}

impl Question for Attempt {
    type Found = Node;

    fn price(&self) -> u64 {
        1 + self.graph.vertex_count() as u64 / 64
    }

    fn setup(&self) -> u64 {
        self.graph.vertex_count() as u64
    }

    fn sample(&self, limit: u64, run: &Run) -> Sample {
        // Each node of a sample is built from the root.
        let (tree, cost) = (self.tree(run), 1 + self.setup() / 4);
        let limits = [REALISTIC_NODES, limit.div_ceil(cost)];
        let sample = driver::sample_tree(&tree, tree.root(), SAMPLE_WIDTH, limits, run.monitor);
        let work = sample.work * cost;
        Sample { work, ..sample }
    }

    fn advance(&self, search: &mut driver::Search, turn: Turn, run: &Run) -> Outcome<Node> {
        let name = Name {
            key: &|| driver::fingerprint(&(SEARCH, &self.graph, self.target)),
            query: None,
        };
        let tree = self.tree(run);
        search.advance(name, &tree, tree.root(), turn, run.monitor)
    }
}

impl<'a> ColouringSearch<'a> {
    pub fn new(cores: &'a Cores<'a>, clique: Vec<u32>) -> Self {
        ColouringSearch {
            cores,
            clique,
            attempt: None,
            proof: Proof::new(NO_GUESS),
        }
    }

    /// The budget nodes that it takes to find a core's pieces.
    fn preparation(&self) -> u64 {
        1 + self.cores.conflicts.size() / 8
    }
}

impl<'a> Engine<Bounds<'a>> for ColouringSearch<'a> {
    fn name(&self) -> EngineName {
        EngineName::Colouring
    }

    fn outlook(&mut self, bounds: &Bounds) -> Option<Outlook> {
        self.attempt
            .take_if(|attempt| attempt.target + 1 != bounds.upper);
        let Some(attempt) = &self.attempt else {
            return Some(Outlook::untried(self.preparation()));
        };
        let step = attempt.setup() + attempt.price();
        (!attempt.pieces.is_empty()).then(|| self.proof.outlook(step, SAMPLE_EXCESS))
    }

    fn step(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) {
        let is_new = match &mut self.attempt {
            Some(attempt) => {
                let outcome = self.proof.step(attempt, nodes, run);
                attempt.take(outcome, bounds)
            }
            None => {
                run.budget.charge(self.preparation());
                self.attempt = Some(Attempt::new(self.cores, &self.clique, bounds.upper - 1));
                true
            }
        };
        if is_new {
            self.proof = Proof::new(NO_GUESS);
        }
    }

    fn can_narrow(&self, _: &Bounds) -> bool {
        true
    }

    /// Refutes one number of colours after another, from the bottom up.
    fn narrow(&mut self, bounds: &mut Bounds, nodes: u64, run: &mut Run) -> Option<u64> {
        let mut descent = Descent::new(nodes);
        while !bounds.is_settled() {
            let (lower, gap) = (bounds.lower, (bounds.upper - bounds.lower) as u64);
            if descent.worthwhile(gap) < self.preparation() {
                break;
            }
            descent.spend(run, |run| run.budget.charge(self.preparation()));
            let mut attempt = Attempt::new(self.cores, &self.clique, lower);
            while !attempt.pieces.is_empty()
                && attempt.take(descent.decide(&attempt, gap, run), bounds)
            {}
            if bounds.lower == lower {
                break;
            }
        }
        descent.wanted
    }
}
