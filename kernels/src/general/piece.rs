//! One connected piece: choosing its order, and spending the budget on it.

use super::bits::Bits;
use super::order;
use super::subgraph::Subgraph;
use super::tree::{Fork, Node, Search, State};
use super::walk::Walk;
use crate::driver::{self, Budget, Outcome};
use crate::random::Stream;
use crate::{Graph, Monitor, Settings};
use std::ops::Range;
use std::sync::Arc;

/// The root's branches are searched in this many rounds, with local search between them.
const ROUNDS: usize = 32;

/// Moves of local search for each vertex, before the exact search starts.
const WARM_UP: u64 = 16;

/// The most moves of local search at any later time.
const MOST_MOVES: u64 = 1 << 20;

/// A proof that may be out of reach gets this many nodes before it is judged: they may find a
/// larger set, which shrinks the tree.
const TRIAL_NODES: u64 = 1 << 20;

/// The nodes that are sampled at each depth of a tree, to judge it.
const PROBES: usize = 64;

/// A proof is given up if its estimate is this many times the budget, which allows for its error.
const OUT_OF_REACH: u64 = 4;

/// Bounds the independent sets of `graph`, whose vertices are in order of degree.
/// Returns a witness no smaller than `start`, and a bound no larger than `upper`.
pub(super) fn solve(
    graph: &Graph,
    start: Vec<usize>,
    upper: usize,
    budget: &mut Budget,
    settings: &Settings,
    monitor: &Monitor,
) -> (Vec<usize>, usize) {
    let size = graph.vertex_count();
    let cover = |graph: &Graph| order::remove_cliques(graph, &mut Bits::all(graph), usize::MAX);
    let by_degree = cover(graph);
    let mut upper = upper.min(by_degree);
    let mut walk = Walk::new(graph, start, upper);
    let advance = |walk: &mut Walk, moves: u64, upper: usize| {
        settings.simd.vectorise(
            #[inline(always)]
            || {
                walk.advance(
                    moves.min(u64::from(settings.effort) * size as u64),
                    upper,
                    monitor,
                )
            },
        )
    };
    advance(&mut walk, WARM_UP * size as u64, upper);
    if walk.best.len() >= upper {
        return (walk.best, upper);
    }
    let Some(part) = Subgraph::unless(graph, (0..size).collect(), || monitor.is_cancelled()) else {
        return (walk.best, upper);
    };
    let search = Search {
        simd: settings.simd,
    };
    let mut part = Arc::new(part);
    let mut estimate = u64::MAX;
    if size <= order::MAX_CAREFUL {
        let cliques = settings.simd.vectorise(
            #[inline(always)]
            || order::by_cliques(graph, &Bits::all(graph), &mut Stream::keyed(&[0])),
        );
        let other = Arc::new(Subgraph::new(graph, cliques));
        upper = upper.min(cover(&other.graph));
        if walk.best.len() < upper {
            (part, estimate) = smaller_tree(
                &search,
                [other, part],
                walk.best.len(),
                budget.left(),
                monitor,
            );
        }
    }
    // A trial that fails is repeated, so it must be a small share of both the tree and the budget.
    let is_doubtful = estimate.min(budget.left()) > 16 * TRIAL_NODES;
    let mut trial_end = is_doubtful.then(|| budget.spent() + TRIAL_NODES);
    let mut settled = first_uncovered(&part.graph, walk.best.len());
    while settled < size && walk.best.len() < upper {
        let end = size.min(settled + size.div_ceil(ROUNDS));
        let round = root(&part, settled..end, walk.best.len() + 1);
        let before = budget.spent();
        let limit = trial_end.map_or(u64::MAX, |end| end - before);
        match budget.lend(limit, 1, |loan| {
            driver::search(&search, round, loan, monitor)
        }) {
            Outcome::Found(found) => {
                // One more vertex allows one more in a set, so this branch has nothing larger.
                settled = 1 + part
                    .labels
                    .iter()
                    .position(|&label| label == found[0])
                    .expect("a label of the part");
                walk.best = found;
            }
            Outcome::Refuted => settled = end,
            Outcome::Exhausted | Outcome::Cancelled => {
                if trial_end.take().is_some() {
                    advance(&mut walk, MOST_MOVES, upper);
                    let rest = root(&part, settled..size, walk.best.len() + 1);
                    let cap = budget.left().saturating_mul(OUT_OF_REACH);
                    if driver::estimate_nodes(&search, rest, PROBES, cap, monitor) <= cap {
                        continue;
                    }
                }
                let mut unsettled = Bits::of(graph, settled..size);
                let rest = order::remove_cliques(&part.graph, &mut unsettled, usize::MAX);
                upper = upper.min(walk.best.len() + rest);
                return (walk.best, upper);
            }
        }
        if settled < size {
            advance(&mut walk, (budget.spent() - before).min(MOST_MOVES), upper);
        }
    }
    let exact = walk.best.len();
    (walk.best, exact)
}

/// Of two orders of one graph, that whose search past `lower` is estimated to be shorter, and
/// that estimate.
/// Either can be a hundred times better, and the sizes of their covers do not tell which.
fn smaller_tree(
    search: &Search,
    [first, second]: [Arc<Subgraph>; 2],
    lower: usize,
    limit: u64,
    monitor: &Monitor,
) -> (Arc<Subgraph>, u64) {
    const NARROW: u64 = 8;
    let estimate = |part: &Arc<Subgraph>, width: u64, cap| {
        let last = first_uncovered(&part.graph, lower)..part.labels.len();
        driver::estimate_nodes(
            search,
            root(part, last, lower + 1),
            width as usize,
            cap,
            monitor,
        )
    };
    let compare = |width, cap| {
        let nodes = estimate(&first, width, cap);
        [nodes, estimate(&second, width, nodes.min(cap))]
    };
    let mut nodes = compare(NARROW, limit);
    // A long search is worth a wider sample, unless it is hopeless or the choice is clear.
    let [least, most] = [nodes[0].min(nodes[1]), nodes[0].max(nodes[1])];
    if (1000 * NARROW..limit).contains(&least) && most / 16 < least {
        nodes = compare((least / 500).min(16 * NARROW), limit);
    }
    if nodes[0] <= nodes[1].min(limit) {
        (first, nodes[0])
    } else {
        (second, nodes[1])
    }
}

/// The first vertex that a greedy cover by `cliques` cliques leaves out.
fn first_uncovered(graph: &Graph, cliques: usize) -> usize {
    let mut uncovered = Bits::all(graph);
    order::remove_cliques(graph, &mut uncovered, cliques);
    uncovered.iter().next().unwrap_or(graph.vertex_count())
}

/// The tree of the independent sets of `need` vertices whose last vertex is in `last`.
fn root(part: &Arc<Subgraph>, last: Range<usize>, need: usize) -> Node {
    let state = State {
        part: part.clone(),
        chosen: Vec::new(),
        open: Bits::of(&part.graph, 0..last.end),
        need,
    };
    let branches = Bits::of(&part.graph, last);
    Node::Fork(Arc::new(Fork { state, branches }))
}
