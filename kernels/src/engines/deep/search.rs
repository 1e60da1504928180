//! The deep search: has a deep network `size` independent paths?
//!
//! Like the two-mask search it branches on components, and leaves their partners undecided for as
//! long as it can. Each layer prunes by that search's rules, and what it closes or chooses passes on
//! to the layers beside it.

use crate::driver::{Slice, Tree};
use crate::mask::Mask;
use crate::simd::Level;
use crate::{DeepNetwork, Path};
use std::array::from_fn;

/// The layers that still have to be pruned fit one word.
const MAX_LAYERS: usize = 64;
const MAX_WIDTH: usize = 128;

/// The bound by edges tells degrees apart up to this one.
const MOST_DEGREE: usize = 7;

/// Whether the search takes a network of this size.
pub(crate) fn fits(network: &DeepNetwork) -> bool {
    network.layers().len() <= MAX_LAYERS && network.widths().all(|width| width <= MAX_WIDTH)
}

/// The tree for a network that [`fits`], and a `size` of at least 1.
pub(crate) struct Question<'a> {
    pub network: &'a DeepNetwork,
    pub size: usize,
    pub simd: Level,
}

/// For each level, the components that are not closed and those that are chosen.
type Node = Vec<[[u64; 2]; 2]>;

impl Question<'_> {
    pub fn root(&self) -> Node {
        let all = |width| [Mask::below(width).0, [0; 2]];
        self.network.widths().map(all).collect()
    }
}

impl Tree for Question<'_> {
    type Node = Node;
    type Found = Vec<Path>;

    fn slice_nodes(&self) -> u64 {
        1 << 14
    }

    /// Its nodes refer to nothing but the network.
    fn layout(&self) -> u128 {
        0
    }

    fn explore(&self, node: Node, limit: u64) -> Slice<Node, Vec<Path>> {
        self.simd.vectorise(
            #[inline(always)]
            || match self.network.widths().all(|width| width <= 64) {
                true => Rules::<1>::new(self).explore(node, limit),
                false => Rules::<2>::new(self).explore(node, limit),
            },
        )
    }
}

/// One level of a node.
#[derive(Clone, Copy)]
struct Masks<const W: usize> {
    /// The components that are not closed, the chosen among them.
    alive: Mask<W>,
    chosen: Mask<W>,
    /// The components with a chosen neighbour, in the layer of which they are the inputs, and in that
    /// of which they are the outputs.
    reached: [Mask<W>; 2],
}

impl<const W: usize> Masks<W> {
    /// The components that could be in a task of their own, in the layer where they are on `side`.
    #[inline(always)]
    fn free(&self, side: usize) -> Mask<W> {
        self.alive - self.chosen - self.reached[side]
    }

    /// The chosen components that have no partner yet.
    #[inline(always)]
    fn single(&self, side: usize) -> Mask<W> {
        self.chosen - self.reached[side]
    }
}

struct Rules<const W: usize> {
    /// By layer and side, each component's neighbours.
    rows: Vec<[Vec<Mask<W>>; 2]>,
    size: usize,
}

impl<const W: usize> Rules<W> {
    fn new(question: &Question) -> Self {
        let mask = |row: &[u32]| row.iter().map(|&other| other as usize).collect();
        let layers = question.network.layers().iter();
        let sides = layers.map(|layer| layer.sides().each_ref());
        Rules {
            rows: (sides.map(|sides| sides.map(|side| side.rows().map(mask).collect()))).collect(),
            size: question.size,
        }
    }

    #[inline(always)]
    fn explore(&self, start: Node, limit: u64) -> Slice<Node, Vec<Path>> {
        let unpacked = |[alive, chosen]: [[u64; 2]; 2]| Masks::<W> {
            alive: Mask(from_fn(|word| alive[word])),
            chosen: Mask(from_fn(|word| chosen[word])),
            reached: [Mask::EMPTY; 2],
        };
        let length = start.len();
        // The waiting nodes end to end, and for each the layers that it has to prune.
        let mut stack = Vec::from_iter(start.into_iter().map(unpacked));
        let mut changed = vec![u64::MAX];
        let (mut nodes, mut found) = (0, None);
        while nodes < limit
            && let Some(layers) = changed.pop()
        {
            nodes += 1;
            let top = stack.len() - length;
            if !self.prune(&mut stack[top..], layers) {
                stack.truncate(top);
            } else if let Some((level, component)) = self.branch(&stack[top..]) {
                stack.extend_from_within(top..);
                stack[top + level].alive -= Mask::single(component);
                stack[top + length + level].chosen |= Mask::single(component);
                changed.extend([layers_at(level); 2]);
            } else {
                found = Some(self.paths(&mut stack[top..]));
                stack.clear();
                break;
            }
        }
        let words = |mask: Mask<W>| from_fn(|word| mask.0.get(word).copied().unwrap_or(0));
        let packed = |node: &[Masks<W>]| {
            Vec::from_iter(
                node.iter()
                    .map(|level| [level.alive, level.chosen].map(words)),
            )
        };
        let rest = stack.chunks(length).rev().map(packed).collect();
        Slice { nodes, found, rest }
    }

    /// Prunes the `changed` layers, and those that this changes. Returns whether the node may hold a set.
    #[inline(always)]
    fn prune(&self, node: &mut [Masks<W>], mut changed: u64) -> bool {
        let all = u64::MAX >> (64 - self.rows.len());
        while changed & all != 0 {
            let layer = changed.trailing_zeros() as usize;
            let mut ends = [node[layer], node[layer + 1]];
            if !self.prune_layer(&self.rows[layer], &mut ends) {
                return false;
            }
            for (level, new) in (layer..).zip(ends) {
                let old = std::mem::replace(&mut node[level], new);
                if (old.alive, old.chosen) != (new.alive, new.chosen) {
                    changed |= layers_at(level);
                }
            }
            changed &= !(1 << layer);
        }
        true
    }

    /// The tasks that a layer still needs, beside those of its chosen components.
    #[inline(always)]
    fn need(&self, ends: &[Masks<W>]) -> Option<usize> {
        (self.size).checked_sub(ends[0].chosen.len() + ends[1].single(1).len())
    }

    /// Applies one layer's rules until they change nothing.
    #[inline(always)]
    fn prune_layer(&self, rows: &[Vec<Mask<W>>; 2], ends: &mut [Masks<W>; 2]) -> bool {
        loop {
            for side in 0..2 {
                let (mut once, mut twice) = (Mask::EMPTY, Mask::EMPTY);
                for component in ends[1 - side].chosen {
                    let row = rows[1 - side][component];
                    (twice, once) = (twice | once & row, once | row);
                }
                ends[side].reached[side] = once;
                ends[side].alive -= twice;
            }
            let chosen = ends.map(|end| end.chosen);
            for side in 0..2 {
                for component in chosen[side] & ends[side].reached[side] {
                    ends[1 - side].alive -= rows[side][component] - chosen[1 - side];
                }
            }
            let Some(need) = self.need(ends) else {
                return false;
            };
            loop {
                let alive = ends.map(|end| end.alive);
                if !(self.serve_singles(rows, ends, chosen) && prune_free(rows, ends, need))
                    || ends.iter().any(|end| !(end.chosen - end.alive).is_empty())
                {
                    return false;
                } else if chosen != ends.map(|end| end.chosen) {
                    break;
                } else if alive == ends.map(|end| end.alive) {
                    return true;
                }
            }
        }
    }

    /// Each of the `chosen` components needs a partner, and no other may touch all that it could have.
    #[inline(always)]
    fn serve_singles(
        &self,
        rows: &[Vec<Mask<W>>; 2],
        ends: &mut [Masks<W>; 2],
        chosen: [Mask<W>; 2],
    ) -> bool {
        for side in 0..2 {
            for component in chosen[side] - ends[side].reached[side] {
                let partners = rows[side][component] & ends[1 - side].alive;
                let mut rivals = ends[side].alive - Mask::single(component);
                for partner in partners {
                    rivals &= rows[1 - side][partner];
                }
                ends[side].alive -= rivals;
                match partners.len() {
                    0 => return false,
                    1 => ends[1 - side].chosen |= partners,
                    _ => {}
                }
            }
        }
        true
    }

    /// The level and number of the component to branch on, or `None` if the node is a set.
    ///
    /// It completes one layer, since a layer prunes best when little of it is left. Only then does it
    /// choose that layer's partners, which are the start of the layers beside it.
    #[inline(always)]
    fn branch(&self, node: &[Masks<W>]) -> Option<(usize, usize)> {
        let (mut focus, mut partner) = ((usize::MAX, 0, 0), None);
        for (layer, ends) in node.windows(2).enumerate() {
            let need = self.need(ends).unwrap_or(0);
            if need > 0 {
                let from_middle = (2 * layer + 1).abs_diff(self.rows.len());
                let free = ends[0].free(0).len() + ends[1].free(1).len();
                focus = focus.min((free, from_middle, layer));
                continue;
            }
            // Partners at an outer level interfere with nothing.
            for side in (0..2).filter(|side| (1..self.rows.len()).contains(&(layer + 1 - side))) {
                for component in ends[side].single(side) {
                    let partners = self.rows[layer][side][component] & ends[1 - side].alive;
                    let choice = (partners.len(), layer + 1 - side, partners.first()?);
                    partner = Some(partner.map_or(choice, |best| choice.min(best)));
                }
            }
        }
        if partner.is_some() || focus.0 == usize::MAX {
            return partner.map(|(_, level, component)| (level, component));
        }
        Some(self.best_in(node, focus.2))
    }

    /// The level and number of the free component of `layer` whose children are closest to being
    /// pruned: it has many neighbours, and neighbours that have little else.
    #[inline(always)]
    fn best_in(&self, node: &[Masks<W>], layer: usize) -> (usize, usize) {
        let (free, mut best) = ([node[layer].free(0), node[layer + 1].free(1)], (0, 0, 0));
        for side in 0..2 {
            let rows = &self.rows[layer][side];
            let [mut once, mut twice, mut thrice] = [Mask::EMPTY; 3];
            for component in free[side] {
                let row = rows[component] & free[1 - side];
                [once, twice, thrice] = [once | row, twice | once & row, thrice | twice & row];
            }
            // The same component is on the other side of the layer beyond, if there is one.
            let beyond = (layer + 2 * side)
                .checked_sub(1)
                .filter(|&at| at < self.rows.len());
            for component in free[side] {
                let near = rows[component] & once;
                let mut merit =
                    4 * near.len() + 8 * (near - thrice).len() + 24 * (near - twice).len();
                if let Some(beyond) = beyond {
                    let onward = self.rows[beyond][1 - side][component] & node[beyond + side].alive;
                    merit += 8 + onward.len();
                }
                best = best.max((merit, layer + side, component));
            }
        }
        (best.1, best.2)
    }

    /// The paths of a node whose inner levels are all decided.
    fn paths(&self, node: &mut [Masks<W>]) -> Vec<Path> {
        let partner = |layer: usize, side: usize, component: usize| {
            let (row, others) = (self.rows[layer][side][component], node[layer + 1 - side]);
            let partner = (row & others.chosen)
                .first()
                .or((row & others.alive).first());
            partner.expect("it is served")
        };
        let path = |second: usize| {
            let mut path = vec![partner(0, 1, second), second];
            (1..self.rows.len()).for_each(|layer| path.push(partner(layer, 0, path[layer])));
            path.into_iter().map(|component| component as u32).collect()
        };
        node[1].chosen.into_iter().map(path).collect()
    }
}

/// The layers on either side of a level, a bit each.
#[inline(always)]
fn layers_at(level: usize) -> u64 {
    (3u128 << level >> 1) as u64
}

/// Closes the free components that cannot be in any of `need` more tasks, and bounds those by edges.
#[inline(always)]
fn prune_free<const W: usize>(
    rows: &[Vec<Mask<W>>; 2],
    ends: &mut [Masks<W>; 2],
    need: usize,
) -> bool {
    let free = [ends[0].free(0), ends[1].free(1)];
    if need == 0 {
        (0..2).for_each(|side| ends[side].alive -= free[side]);
        return true;
    }
    // Independent tasks touch no edge in common, and each touches all the edges at its two ends.
    let (mut touched, mut edges) = (need, 0);
    for side in 0..2 {
        let [Some(spare), Some(room)] = [side, 1 - side].map(|at| free[at].len().checked_sub(need))
        else {
            return false;
        };
        // A byte for each degree from 2 up: the components that have at least so many neighbours.
        let (mut at_least, mut closed) = (0u64, Mask::EMPTY);
        edges = 0;
        for component in free[side] {
            let degree = (rows[side][component] & free[1 - side]).len();
            edges += degree;
            at_least +=
                0x0001_0101_0101_0101 >> (8 * (MOST_DEGREE + 1 - degree.clamp(1, MOST_DEGREE + 1)));
            if degree.wrapping_sub(1) > room {
                closed |= Mask::single(component);
            }
        }
        ends[side].alive -= closed;
        if !closed.is_empty() {
            return true;
        }
        let beyond_spare = |count: u8| usize::from(count).saturating_sub(spare);
        touched += at_least
            .to_le_bytes()
            .map(beyond_spare)
            .iter()
            .sum::<usize>();
    }
    touched <= edges
}
