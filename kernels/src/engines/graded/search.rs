//! The exact search, which asks whether any set of tasks is worth a target.
//!
//! Interference comes from the chosen inputs alone, whichever outputs they drive. So the search
//! branches on inputs only, and keeps for each the tasks that could still serve it, with the
//! interference that they can still take. Outputs are assigned last, by a matching.
//!
//! Floating point only prunes, against limits that are raised by a margin. A set is accepted only
//! after an exact test.

use super::matching;
use super::piece::{Choice, Piece};
use super::prices::Prices;
use super::state::{Open, Row, State};
use crate::driver::{Slice, Tree, fingerprint};
use crate::simd::Level;
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

/// The weights are stored in full, and the tasks once for each level of the tree.
const MAX_ENTRIES: usize = 1 << 24;
/// The tasks that are looked at in the time of one node of the budget.
const TASKS_PER_NODE: u64 = 4;

/// The steps that improve the prices at a node. A slice starts from those of the root, and takes more.
const PRICE_STEPS: usize = 10;

/// What every search of one piece starts from.
pub(super) struct Root<'a> {
    piece: &'a Piece,
    /// The sizes of the weights, row by row, with the zeros.
    sizes: Vec<f64>,
    state: State,
    /// Prices that suit the root, where the piece is sparse.
    pub prices: Option<Prices<'a>>,
}

impl<'a> Root<'a> {
    /// `None` if the piece is too large to search.
    pub fn new(piece: &'a Piece) -> Option<Root<'a>> {
        let (inputs, outputs) = (piece.input_count(), piece.columns.len());
        if (inputs * outputs).max(inputs.min(outputs) * piece.edges.len()) > MAX_ENTRIES {
            return None;
        }
        let mut sizes = vec![0.0; inputs * outputs];
        for edge in &piece.edges {
            sizes[edge.input as usize * outputs + edge.output as usize] = edge.size;
        }
        Some(Root {
            piece,
            sizes,
            state: State::root(piece),
            prices: None,
        })
    }

    /// All that decides the tree, besides the target.
    pub fn key(&self) -> impl Serialize {
        (
            &self.piece.edges,
            self.piece.tolerance,
            self.prices.as_ref().map(Prices::key),
        )
    }

    #[inline(always)]
    fn sizes(&self, input: u32) -> &[f64] {
        let outputs = self.piece.columns.len();
        &self.sizes[input as usize * outputs..][..outputs]
    }
}

/// A subtree, by the inputs that were chosen or left out on the way to it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Node {
    path: Vec<(u32, bool)>,
    /// It stands for all that follows it in the tree as well.
    has_followers: bool,
}

/// The subtree at `path` and those that follow it, as far as they share its first `fixed` steps.
fn remaining(path: &[(u32, bool)], fixed: usize) -> Vec<Node> {
    let turns = (fixed..path.len()).rev().filter(|&at| path[at].1);
    let paths = turns.map(|at| [&path[..at], &[(path[at].0, false)]].concat());
    let node = |path| Node {
        path,
        has_followers: false,
    };
    std::iter::once(path.to_vec())
        .chain(paths)
        .map(node)
        .collect()
}

pub(super) struct Search<'a> {
    pub root: &'a Root<'a>,
    pub target: u64,
    pub simd: Level,
}

impl Tree for Search<'_> {
    type Node = Node;
    /// With a set comes the rest of the tree, from which the search for a better one goes on.
    type Found = (Choice, Node);

    fn slice_nodes(&self) -> u64 {
        if cfg!(test) { 64 } else { 1 << 18 }
    }

    fn layout(&self) -> u128 {
        fingerprint(&self.root.key())
    }

    fn explore(&self, node: Node, limit: u64) -> Slice<Node, Self::Found> {
        if node.has_followers {
            return Slice {
                nodes: 0,
                found: None,
                rest: remaining(&node.path, 0),
            };
        }
        self.simd.vectorise(
            #[inline(always)]
            || Descent::new(self).run(node.path, limit),
        )
    }
}

/// The working memory of one slice.
struct Descent<'a> {
    root: &'a Root<'a>,
    target: u64,
    /// The tasks looked at so far.
    work: u64,
    is_undecided: Vec<bool>,
    /// For each output, the least interference that all but one, and all, of the inputs still
    /// needed must bring. It is negative until it is worked out.
    least: Vec<[f64; 2]>,
    values: Vec<u64>,
    /// For each output, the value of its best open task.
    most: Vec<u64>,
    prices: Option<Prices<'a>>,
}

impl<'a> Descent<'a> {
    #[inline(always)]
    fn new(search: &Search<'a>) -> Descent<'a> {
        let piece = search.root.piece;
        Descent {
            root: search.root,
            target: search.target,
            work: 0,
            is_undecided: vec![false; piece.input_count()],
            least: vec![[0.0; 2]; piece.columns.len()],
            values: Vec::new(),
            most: vec![0; piece.columns.len()],
            prices: search.root.prices.clone(),
        }
    }

    #[inline(always)]
    fn run(mut self, mut path: Vec<(u32, bool)>, limit: u64) -> Slice<Node, (Choice, Node)> {
        let fixed = path.len();
        let mut stack = vec![self.root.state.clone(), State::default()];
        let mut is_alive = true;
        for &(input, _) in path.iter().filter(|(_, is_chosen)| !is_chosen) {
            stack[0].exclude(input);
        }
        for &(input, _) in path.iter().filter(|(_, is_chosen)| *is_chosen) {
            let (parent, child) = stack.split_at_mut(1);
            is_alive = is_alive && child[0].include(&parent[0], input, self.root.sizes(input));
            stack.swap(0, 1);
        }
        let (mut depth, mut is_new_set) = (0, true);
        let (found, rest) = loop {
            self.work += 4 * TASKS_PER_NODE;
            if is_alive && is_new_set {
                match self.assign(&stack[depth]) {
                    Some(choice) if choice.value >= self.target => {
                        break (
                            Some((
                                choice,
                                Node {
                                    path,
                                    has_followers: true,
                                },
                            )),
                            Vec::new(),
                        );
                    }
                    outcome => is_alive = outcome.is_some(),
                }
            }
            if is_alive
                && self.prune(&mut stack[depth])
                && self.prune_by_prices(&mut stack[depth], path.len() == fixed)
            {
                let input = self.branch(&stack[depth]);
                if depth + 1 == stack.len() {
                    stack.push(State::default());
                }
                let (above, below) = stack.split_at_mut(depth + 1);
                is_alive = below[0].include(&above[depth], input, self.root.sizes(input));
                path.push((input, true));
                (depth, is_new_set) = (depth + 1, true);
            } else if depth == 0 {
                break (None, Vec::new());
            } else {
                let turn = path
                    .iter()
                    .rposition(|&(_, is_chosen)| is_chosen)
                    .expect("depth is above 0");
                path.truncate(turn + 1);
                path[turn].1 = false;
                (depth, is_alive, is_new_set) = (depth - 1, true, false);
                stack[depth].exclude(path[turn].0);
            }
            if self.work / TASKS_PER_NODE >= limit {
                break (None, remaining(&path, fixed));
            }
        };
        Slice {
            nodes: self.work / TASKS_PER_NODE,
            found,
            rest,
        }
    }

    #[inline(always)]
    fn value(&self, task: &Open) -> u64 {
        self.root.piece.edges[task.edge as usize].value
    }

    /// The chosen inputs' best tasks, if these are worth the target, or else something worth less.
    /// `None` if the inputs cannot all be given distinct outputs.
    #[inline(always)]
    fn assign(&mut self, state: &State) -> Option<Choice> {
        let (piece, chosen) = (self.root.piece, &state.rows[..state.chosen]);
        let most: u64 = chosen
            .iter()
            .map(|row| self.value(&state.open(row)[0]))
            .sum();
        // Below a tolerance of 1, no two inputs can both have an open task at one output.
        if most < self.target && (piece.tolerance < 1.0 || self.has_distinct_outputs(state)) {
            return Some(Choice::default());
        }
        let edges = |row: &Row| state.open(row).iter().map(|task| task.edge).collect();
        let mut edges: Vec<Vec<u32>> = chosen.iter().map(edges).collect();
        self.work += edges
            .iter()
            .map(|row| 16 + 4 * row.len() as u64)
            .sum::<u64>();
        let choice = matching::best(piece, &edges, true)?;
        if choice.value < self.target {
            return Some(choice);
        }
        let mut is_chosen = vec![false; piece.input_count()];
        chosen
            .iter()
            .for_each(|row| is_chosen[row.input as usize] = true);
        for row in &mut edges {
            row.retain(|&at| {
                piece.tolerates(&piece.edges[at as usize], |input| is_chosen[input as usize])
            });
        }
        matching::best(piece, &edges, true)
    }

    /// Whether each chosen input in turn finds an output that is still free.
    #[inline(always)]
    fn has_distinct_outputs(&mut self, state: &State) -> bool {
        self.most.fill(0);
        state.rows[..state.chosen].iter().all(|row| {
            let free = state
                .open(row)
                .iter()
                .find(|task| self.most[task.output as usize] == 0);
            free.map(|task| self.most[task.output as usize] = 1)
                .is_some()
        })
    }

    /// How many more inputs the target needs at least, if there are enough.
    #[inline(always)]
    fn needed(&mut self, state: &State) -> Option<usize> {
        let edges = &self.root.piece.edges;
        let best = |row: &Row| edges[state.tasks[row.start as usize].edge as usize].value;
        let (chosen, undecided) = state.rows.split_at(state.chosen);
        let mut total: u64 = chosen.iter().map(best).sum();
        self.values.clear();
        self.values.extend(undecided.iter().map(best));
        self.values.sort_unstable_by_key(|&value| Reverse(value));
        let last = self.values.iter().position(|value| {
            total += value;
            total >= self.target
        });
        Some(last? + 1)
    }

    /// Drops the tasks and inputs that are in no set that adds an input and reaches the target.
    /// Returns whether there may be such a set.
    #[inline(always)]
    fn prune(&mut self, state: &mut State) -> bool {
        let (root, piece) = (self.root, self.root.piece);
        let Some(mut needed) = self.needed(state) else {
            return false;
        };
        loop {
            let undecided = state.rows.len() - state.chosen;
            self.is_undecided.fill(false);
            state.rows[state.chosen..]
                .iter()
                .for_each(|row| self.is_undecided[row.input as usize] = true);
            self.least.fill([-1.0; 2]);
            self.most.fill(0);
            self.work += (self.is_undecided.len() + self.least.len()) as u64 / 8;
            let mut kept = 0;
            for at in 0..state.rows.len() {
                let (mut row, is_chosen) = (state.rows[at], at < state.chosen);
                // An undecided input must leave each chosen one a task.
                let sizes = root.sizes(row.input);
                let spares = |task: &Open| {
                    sizes[task.output as usize] + self.least[task.output as usize][0] <= task.slack
                };
                self.work += state.chosen as u64;
                if !is_chosen
                    && !state.rows[..state.chosen]
                        .iter()
                        .all(|other| state.open(other).iter().any(spares))
                {
                    continue;
                }
                let mut end = row.start as usize;
                self.work += u64::from(row.end - row.start);
                for place in row.start as usize..row.end as usize {
                    let task = state.tasks[place];
                    let output = task.output as usize;
                    if self.least[output][0] < 0.0 {
                        self.least[output] =
                            self.least_interference(&piece.columns[output], undecided, needed);
                    }
                    state.tasks[end] = task;
                    end += usize::from(self.least[output][usize::from(is_chosen)] <= task.slack);
                }
                row.end = end as u32;
                if row.start < row.end {
                    state.rows[kept] = row;
                    kept += 1;
                } else if is_chosen {
                    return false;
                }
            }
            state.rows.truncate(kept);
            match self.needed(state) {
                None => return false,
                Some(now) if now == needed && kept == state.chosen + undecided => break,
                Some(now) => needed = now,
            }
        }
        // Each output serves one task at most.
        for task in state.rows.iter().flat_map(|row| state.open(row)) {
            self.most[task.output as usize] = self.value(task).max(self.most[task.output as usize]);
        }
        self.most
            .iter()
            .fold(0, |sum: u64, &most| sum.saturating_add(most))
            >= self.target
    }

    #[inline(always)]
    fn prune_by_prices(&mut self, state: &mut State, is_first: bool) -> bool {
        let Some(prices) = &mut self.prices else {
            return true;
        };
        prices.work = 0;
        let steps = if is_first {
            3 * PRICE_STEPS
        } else {
            PRICE_STEPS
        };
        let may_reach = prices.prune(state, self.target, steps);
        self.work += prices.work / 3;
        may_reach && state.rows.len() > state.chosen
    }

    /// The sums of the `needed - 1` and the `needed` smallest weights of the undecided inputs in a column.
    #[inline(always)]
    fn least_interference(
        &mut self,
        column: &[(u32, f64)],
        undecided: usize,
        needed: usize,
    ) -> [f64; 2] {
        let is_undecided = |&&(input, _): &&(u32, f64)| self.is_undecided[input as usize];
        let zeros = match column.len() == self.is_undecided.len() {
            true => 0,
            false if undecided >= needed + column.len() => return [0.0; 2],
            false => undecided - column.iter().filter(is_undecided).count(),
        };
        self.work += column.len() as u64 / 2;
        let smallest = column
            .iter()
            .filter(is_undecided)
            .take(needed.saturating_sub(zeros));
        smallest.fold([0.0; 2], |[_, sum], &(_, size)| [sum, sum + size])
    }

    /// The input to decide next: the most promising, and of equals the one with the fewest tasks.
    #[inline(always)]
    fn branch(&self, state: &State) -> u32 {
        let key = |row: &&Row| {
            let share =
                (self.prices.as_ref()).map_or(1.0, |prices| prices.shares[row.input as usize]);
            let promise = share * self.value(&state.open(row)[0]) as f64;
            (promise.to_bits(), Reverse(row.end - row.start))
        };
        state.rows[state.chosen..]
            .iter()
            .max_by_key(key)
            .expect("an input is needed")
            .input
    }
}
