//! An exact search as an engine runs it: a step at a time, with a sample of its tree once that is
//! cheap beside the search itself.

use super::driver::{Budget, Outcome, Sample, Search, Turn};
use super::engine::Outlook;
use super::run::{REALISTIC_NODES, Run};
use std::time::Instant;

/// A sample gets one part in this many of what the tree is thought to take.
const SAMPLE_PARTS: u64 = 16;

/// A forecast runs this many nodes of a search, to learn this machine's pace.
const TIMED_NODES: u64 = 1 << 20;

/// Lowering a bound is worth all the nodes set aside for it once the gap is this small.
const SMALL_GAP: u64 = 5;

/// A search tree that asks whether any set reaches some size.
pub(crate) trait Question {
    type Found;

    /// The budget nodes for each node of the tree.
    fn price(&self) -> u64;

    /// The budget nodes that it takes to build the tree's root.
    fn setup(&self) -> u64;

    /// Samples the tree, with about `limit` nodes of work.
    fn sample(&self, limit: u64, run: &Run) -> Sample;

    fn advance(&self, search: &mut Search, turn: Turn, run: &Run) -> Outcome<Self::Found>;
}

/// What a tree is thought to take before it is sampled, in budget nodes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Guess {
    pub likely: u64,
    pub fewest: u64,
    /// What a sample of it takes.
    pub sample: u64,
    /// Whether it follows from a sample of a like tree.
    pub is_reliable: bool,
}

/// How far the answer to one [`Question`] has come.
#[derive(Default)]
pub(crate) struct Proof {
    search: Search,
    guess: Guess,
    /// In budget nodes.
    sample: Sample,
    spent: u64,
    /// The time that it has taken, which only a forecast reads.
    seconds: f64,
}

impl Proof {
    pub fn new(guess: Guess) -> Proof {
        Proof {
            guess,
            ..Proof::default()
        }
    }

    /// Goes on in another tree, which is a part of the last.
    pub fn narrow_tree(&mut self) {
        self.search = Search::default();
    }

    /// The size of the tree, if a sample has measured it.
    fn measured(&self) -> Option<u64> {
        self.sample.is_finished.then_some(self.sample.nodes)
    }

    fn is_reliable(&self) -> bool {
        self.sample.is_finished || self.guess.is_reliable
    }

    /// The size of the tree, if that rests on a sample which reached its last level.
    pub fn reliable_estimate(&self) -> Option<u64> {
        Some(self.estimate()).filter(|&nodes| self.is_reliable() && nodes <= REALISTIC_NODES)
    }

    pub fn wants_sample(&self) -> bool {
        self.sample_limits().is_some()
    }

    fn estimate(&self) -> u64 {
        (self.measured()).unwrap_or(self.guess.likely.max(self.sample.nodes))
    }

    /// The work that a sample should get now, if any. One that is cut short starts again with twice
    /// as much. The nodes that are spent count for more than a guess, since they are certain.
    fn sample_limits(&self) -> Option<[u64; 2]> {
        let least = self.guess.sample.max(2 * self.sample.work);
        let most = (self.estimate() / SAMPLE_PARTS).max(self.spent / 2);
        (!self.sample.is_finished && most >= least).then_some([least, most])
    }

    /// The outlook of a search whose shortest step is `step`, and whose sample may be `excess` times
    /// too high. A search that has outlasted its estimate is likely to last much longer.
    pub fn outlook(&self, step: u64, excess: u64) -> Outlook {
        let guessed = self.measured().map_or(self.guess.fewest, |_| 0);
        let fewest = (self.sample.nodes / excess).max(guessed);
        Outlook {
            step: step + self.sample_limits().map_or(0, |[least, _]| least),
            expected: (self.estimate().saturating_sub(self.spent)).max(self.spent / 2),
            is_reliable: self.is_reliable(),
            fewest: fewest.saturating_sub(self.spent),
        }
    }

    /// Samples the tree or searches it, for about `nodes`.
    pub fn step<Q: Question>(
        &mut self,
        question: &Q,
        nodes: u64,
        run: &mut Run,
    ) -> Outcome<Q::Found> {
        let before = run.budget.spent();
        run.budget.charge(question.setup());
        let nodes = nodes - question.setup();
        if let Some([_, most]) = self.sample_limits() {
            self.sample = sample(question, nodes.min(most), run);
            return Outcome::Exhausted;
        }
        let start = run.skipped.is_some().then(Instant::now);
        let outcome = match &mut run.skipped {
            Some(skipped) if self.sample.is_finished && self.spent >= TIMED_NODES => {
                let rest = self.sample.nodes.saturating_sub(self.spent);
                let nodes = nodes.min(rest).min(run.budget.left());
                let seconds = self.seconds * nodes as f64 / self.spent as f64;
                (skipped.search, self.seconds) = (skipped.search + seconds, self.seconds + seconds);
                run.budget.charge(nodes);
                match nodes == rest {
                    true => Outcome::Refuted,
                    false => Outcome::Exhausted,
                }
            }
            _ => self.search(question, nodes, run),
        };
        self.seconds += start.map_or(0.0, |start| start.elapsed().as_secs_f64());
        self.spent += run.budget.spent() - before;
        outcome
    }

    fn search<Q: Question>(
        &mut self,
        question: &Q,
        nodes: u64,
        run: &mut Run,
    ) -> Outcome<Q::Found> {
        let (price, mut budget) = (question.price(), run.budget);
        let outcome = budget.lend(nodes, price, |budget| {
            let turn = Turn {
                nodes: nodes / price,
                expected: self.measured().unwrap_or(0) / price,
                budget,
            };
            question.advance(&mut self.search, turn, run)
        });
        run.budget = budget;
        outcome
    }
}

/// Samples a tree for up to `nodes`, and charges them.
fn sample(question: &impl Question, nodes: u64, run: &mut Run) -> Sample {
    let price = question.price();
    let sample = question.sample(nodes.min(run.budget.left()).div_ceil(price), run);
    let (nodes, work) = (sample.nodes.saturating_mul(price), sample.work * price);
    // It must not count if it overran the budget, where a larger one would have let it go on.
    let is_finished = run.budget.charge(work) && sample.is_finished;
    Sample {
        nodes,
        work,
        is_finished,
    }
}

/// Refutes one size after another from the top down, which is far cheaper than a proof.
pub(crate) struct Descent {
    left: u64,
    /// The nodes that would have let it go on.
    pub wanted: Option<u64>,
}

impl Descent {
    pub fn new(nodes: u64) -> Descent {
        Descent {
            left: nodes,
            wanted: None,
        }
    }

    /// The part of the remaining nodes that it is worth to take one off a `gap`. Costs rise
    /// exponentially as a gap closes, so this loses little, and spares hopeless networks.
    pub fn worthwhile(&self, gap: u64) -> u64 {
        self.left / Descent::parts(gap)
    }

    fn parts(gap: u64) -> u64 {
        (gap.saturating_pow(3) / SMALL_GAP.pow(3)).max(1)
    }

    /// Runs `work` on a budget of what is left.
    pub fn spend<R>(&mut self, run: &mut Run, work: impl FnOnce(&mut Run) -> R) -> R {
        let whole = std::mem::replace(&mut run.budget, Budget::new(self.left));
        let result = work(run);
        let spent = std::mem::replace(&mut run.budget, whole).spent();
        run.budget.charge(spent);
        self.left -= spent;
        result
    }

    /// Answers `question`, which would take one off a `gap`, if a sample says that it is worth it.
    pub fn decide<Q: Question>(
        &mut self,
        question: &Q,
        gap: u64,
        run: &mut Run,
    ) -> Outcome<Q::Found> {
        let cap = self.worthwhile(gap);
        if cap < question.setup() + question.price() || run.monitor.is_cancelled() {
            return Outcome::Exhausted;
        }
        let mut proof = Proof::default();
        let outcome = self.spend(run, |run| {
            run.budget.charge(question.setup());
            proof.sample = sample(question, cap, run);
            if proof.measured().is_none_or(|nodes| nodes > cap) {
                return Outcome::Exhausted;
            }
            loop {
                // A forecast skips all but the first step.
                let nodes = match proof.spent < TIMED_NODES {
                    true => TIMED_NODES + question.setup() + question.price(),
                    false => u64::MAX,
                };
                match proof.step(question, nodes, run) {
                    Outcome::Exhausted if run.budget.left() >= question.price() => {}
                    outcome => return outcome,
                }
            }
        });
        let wanted = proof.measured().map(|nodes| nodes.max(proof.spent));
        self.wanted = wanted.map(|nodes| nodes.saturating_mul(Descent::parts(gap)));
        outcome
    }
}
