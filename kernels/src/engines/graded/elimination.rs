//! Elimination for narrow weighted networks, such as paths and thin bands.
//!
//! It settles the outputs one after another. An output's task depends only on which of its inputs
//! are chosen. So of all that is settled, it keeps only the best total for each state of the inputs
//! that later outputs share: left out, chosen, or chosen and already given an output.

use super::engine::Bounds;
use super::piece::Piece;
use crate::scheduler::engine::{Engine, Outlook};
use crate::scheduler::run::Run;
use crate::{EngineName, Task, UpperMethod};
use std::collections::VecDeque;

/// The most inputs that may be shared at a time, and the most states that may be kept in all.
const MAX_WIDTH: usize = 12;
const MAX_STATES: u64 = 1 << 25;

/// The budget nodes that it takes to carry one state past one output.
const NODES_PER_STATE: u64 = 4;

/// The inputs that are shared, by their slots, and the best way to reach that.
#[derive(Clone, Copy, Default)]
struct State {
    chosen: u16,
    served: u16,
    value: u64,
    /// The place in the list of tasks of the last that it took, plus one.
    last: u32,
}

pub(super) struct Elimination {
    /// The outputs, breadth first from one end.
    order: Vec<u32>,
    /// The most budget nodes that it can take.
    cost: u64,
}

fn breadth_first(piece: &Piece, first: u32) -> Vec<u32> {
    let [inputs, outputs] = piece.network.sides();
    let mut is_seen = [inputs, outputs].map(|side| vec![false; side.len()]);
    let (mut order, mut waiting) = (Vec::new(), VecDeque::from([first]));
    is_seen[1][first as usize] = true;
    while let Some(output) = waiting.pop_front() {
        order.push(output);
        for &input in outputs.neighbours(output as usize) {
            if !std::mem::replace(&mut is_seen[0][input as usize], true) {
                let is_new =
                    |other: &u32| !std::mem::replace(&mut is_seen[1][*other as usize], true);
                waiting.extend(
                    inputs
                        .neighbours(input as usize)
                        .iter()
                        .copied()
                        .filter(is_new),
                );
            }
        }
    }
    order
}

/// Gives each input a slot from its first output in `order` to its last. Hands `visit` each output,
/// every input's slot, the slots in use, those that are new and those that end there.
fn for_each_output(
    piece: &Piece,
    order: &[u32],
    mut visit: impl FnMut(u32, &[u8], [u16; 3]) -> Option<()>,
) -> Option<()> {
    let [inputs, outputs] = piece.network.sides();
    let mut left = Vec::from_iter(inputs.rows().map(<[u32]>::len));
    let (mut slots, mut used) = (vec![0; inputs.len()], 0u16);
    for &output in order {
        let (mut new, mut ending) = (0, 0);
        for input in outputs
            .neighbours(output as usize)
            .iter()
            .map(|&at| at as usize)
        {
            if left[input] == inputs.neighbours(input).len() {
                let slot = Some(used.trailing_ones()).filter(|&slot| slot < MAX_WIDTH as u32)?;
                (slots[input], new, used) = (slot as u8, new | 1 << slot, used | 1 << slot);
            }
            left[input] -= 1;
            ending |= u16::from(left[input] == 0) << slots[input];
        }
        visit(output, &slots, [used, new, ending])?;
        used &= !ending;
    }
    Some(())
}

/// Every subset of `set`.
fn subsets(set: u16) -> impl Iterator<Item = u16> {
    std::iter::successors(Some(set), move |&last| (last > 0).then(|| (last - 1) & set))
}

impl Elimination {
    /// `None` if the piece is too wide.
    pub fn new(piece: &Piece) -> Option<Elimination> {
        let order = breadth_first(piece, *breadth_first(piece, 0).last()?);
        let mut states = 0;
        for_each_output(piece, &order, |_, _, [used, ..]| {
            states += 3u64.pow(used.count_ones());
            (states <= MAX_STATES).then_some(())
        })?;
        let cost = NODES_PER_STATE * states;
        Some(Elimination { order, cost })
    }

    /// The edges of a best set. `None` if the work is cancelled.
    fn best(&self, piece: &Piece, run: &Run) -> Option<Vec<u32>> {
        // Each task that a state took, with the place of the one before it.
        let (mut states, mut taken) = (vec![State::default()], Vec::<(u32, u32)>::new());
        for_each_output(piece, &self.order, |output, slots, [_, new, ending]| {
            let bit = |input: u32| 1u16 << slots[input as usize];
            let feeding = piece.network.outputs().neighbours(output as usize).iter();
            let edges = Vec::from_iter(feeding.filter_map(|&input| {
                let at = piece.network.task_index(Task { input, output })?;
                (piece.edges[at].value > 0).then_some(at)
            }));
            let mut next = Vec::new();
            for (state, added) in states
                .iter()
                .flat_map(|state| subsets(new).map(move |added| (state, added)))
            {
                let chosen = state.chosen | added;
                let may_serve = |&&at: &&usize| {
                    let edge = &piece.edges[at];
                    chosen & !state.served & bit(edge.input) != 0
                        && piece.tolerates(edge, |input| chosen & bit(input) != 0)
                };
                for at in edges.iter().filter(may_serve).map(Some).chain([None]) {
                    let edge = at.map(|&at| &piece.edges[at]);
                    let served = state.served | edge.map_or(0, |edge| bit(edge.input));
                    // An input that is chosen but never served would only interfere.
                    if chosen & !served & ending == 0 {
                        let state = State {
                            chosen: chosen & !ending,
                            served: served & !ending,
                            value: state.value + edge.map_or(0, |edge| edge.value),
                            last: state.last,
                        };
                        next.push((state, at));
                    }
                }
            }
            next.sort_by_key(|(state, _)| (state.chosen, state.served, !state.value));
            next.dedup_by_key(|(state, _)| (state.chosen, state.served));
            states.clear();
            for (mut state, at) in next {
                if let Some(&at) = at {
                    taken.push((at as u32, state.last));
                    state.last = taken.len() as u32;
                }
                states.push(state);
            }
            (!run.monitor.is_cancelled()).then_some(())
        })?;
        let before = |place: u32| Some(taken[place.checked_sub(1)? as usize]);
        let path = std::iter::successors(before(states[0].last), |&(_, place)| before(place));
        Some(path.map(|(edge, _)| edge).collect())
    }
}

impl<'a> Engine<Bounds<'a>> for Elimination {
    fn name(&self) -> EngineName {
        EngineName::Elimination
    }

    fn outlook(&mut self, _: &Bounds) -> Option<Outlook> {
        Some(Outlook {
            step: self.cost,
            expected: self.cost,
            is_reliable: true,
            fewest: self.cost,
        })
    }

    fn step(&mut self, bounds: &mut Bounds, _: u64, run: &mut Run) {
        run.budget.charge(self.cost);
        if let Some(edges) = self.best(bounds.piece, run) {
            let best = bounds.piece.total(edges);
            bounds.lower_to(best.value, UpperMethod::Elimination.name());
            bounds.offer(best);
        }
    }
}
