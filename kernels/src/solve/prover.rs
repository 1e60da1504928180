//! The searches that decide whether a piece has `size` independent tasks, and the choice among them.

use crate::driver::{self, Budget, Outcome};
use crate::fractional::Relaxation;
use crate::two_mask::Question;
use crate::{Kernel, Monitor, Network, Settings, Task};
use std::sync::OnceLock;

/// Above this mean degree the relaxation is never the faster search.
const MAX_RELAXED_DEGREE: f64 = 8.0;

/// A proof this long is worth an estimate of the other search too.
const SECOND_OPINION_NODES: u64 = 1 << 23;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Search {
    TwoMask,
    Fractional,
}

/// A search, and the budget nodes that it is expected to take.
#[derive(Clone, Copy)]
pub(super) struct Quote {
    pub search: Search,
    pub nodes: u64,
}

/// The searches of one connected piece.
pub(super) struct Prover<'a> {
    network: &'a Network,
    settings: &'a Settings,
    monitor: &'a Monitor,
    relaxation: OnceLock<Relaxation>,
}

impl<'a> Prover<'a> {
    pub fn new(network: &'a Network, settings: &'a Settings, monitor: &'a Monitor) -> Self {
        Prover {
            network,
            settings,
            monitor,
            relaxation: OnceLock::new(),
        }
    }

    /// The searches that take this piece, cheapest first, with a guess from its shape alone at the
    /// nodes to refute `size`. The guesses are fitted to regular networks, and steer only effort.
    pub fn guesses(&self, size: usize) -> Vec<Quote> {
        let [inputs, outputs] = self.network.sides().each_ref().map(|side| side.len());
        let width = (inputs + outputs) as f64 / 2.0;
        let degree = self.network.task_count() as f64 / width;
        let quote = |search, bits: f64| Quote {
            search,
            nodes: rough_exp2(bits.clamp(0.0, 62.0)) as u64,
        };
        let mut quotes = Vec::new();
        if Question::fits(self.network) {
            let choices = rough_log2(binomial(inputs, size) * binomial(outputs, size));
            quotes.push(quote(
                Search::TwoMask,
                0.9 + 0.2 * choices - 3.0 * (4.0 - degree).max(0.0),
            ));
        }
        if self.settings.kernel == Kernel::Auto
            && degree <= MAX_RELAXED_DEGREE
            && Relaxation::fits(self.network)
        {
            // Even its smallest trees take a few rounds.
            let bits = (3.0 + width * (0.48 - 0.78 / degree)).max(14.0);
            quotes.push(quote(Search::Fractional, bits));
        }
        quotes.sort_by_key(|quote| (quote.nodes, quote.search == Search::TwoMask));
        quotes
    }

    /// The best search to refute `size`, from samples of the trees, if it takes at most `limit` nodes.
    pub fn quote(&self, size: usize, limit: u64) -> Option<Quote> {
        let mut best: Option<Quote> = None;
        for Quote { search, .. } in self.guesses(size) {
            let cap = best.map_or(limit, |best| best.nodes / 2);
            let price = self.price(search);
            let nodes = price.saturating_mul(match search {
                Search::TwoMask => self.question(size, cap).estimate_nodes(cap, self.monitor),
                Search::Fractional => {
                    self.relaxation()
                        .estimate_nodes(size, cap / price, self.monitor)
                }
            });
            if nodes <= cap {
                best = Some(Quote { search, nodes });
                if nodes < SECOND_OPINION_NODES {
                    break;
                }
            }
        }
        best
    }

    /// Looks for `size` independent tasks, with at most `limit` nodes of the `budget`.
    pub fn decide(
        &self,
        search: Search,
        size: usize,
        limit: u64,
        budget: &mut Budget,
    ) -> Outcome<Vec<Task>> {
        budget.lend(limit, self.price(search), |budget| match search {
            Search::TwoMask => {
                let question = self.question(size, budget.left());
                driver::search(&question, question.root(), budget, self.monitor)
            }
            Search::Fractional => self.relaxation().decide(size, budget, self.monitor),
        })
    }

    /// The budget nodes for one node of a search, so that a budget means about the same time in each.
    fn price(&self, search: Search) -> u64 {
        match search {
            Search::TwoMask => 1,
            Search::Fractional => 1 + self.network.task_count() as u64 / 3,
        }
    }

    fn question(&self, size: usize, budget: u64) -> Question<'a> {
        Question::new(self.network, size, self.settings.simd, budget, self.monitor)
    }

    fn relaxation(&self) -> &Relaxation {
        self.relaxation.get_or_init(|| {
            Relaxation::new(self.network, self.settings.simd).expect("its size was checked")
        })
    }
}

fn binomial(count: usize, chosen: usize) -> f64 {
    let factors = 0..chosen.min(count.saturating_sub(chosen));
    factors.fold(1.0, |ways, index| {
        ways * (count - index) as f64 / (index + 1) as f64
    })
}

/// A float's bits are about its logarithm. Unlike `log2`, they are the same on every machine.
fn rough_log2(value: f64) -> f64 {
    value.to_bits() as f64 * f64::EPSILON - 1023.0
}

fn rough_exp2(bits: f64) -> f64 {
    f64::from_bits(((bits + 1023.0) / f64::EPSILON) as u64)
}
