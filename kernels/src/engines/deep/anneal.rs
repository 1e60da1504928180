//! Local search for many independent paths, which never lists them.
//!
//! A component is *free* if no chosen path passes next to it, and a path of free components can join
//! the set. A move takes out one path, or two that hem in the same component, and grows random paths
//! through whatever that frees. A move that loses is undone, and more surely as the run goes on.

use crate::random::Stream;
use crate::{DeepNetwork, Monitor, Path};

/// The looks at a neighbour that take as long as a budget node.
const VISITS_PER_NODE: u64 = 8;

/// Chances are multiples of 1 / `ONE`.
const ONE: u64 = 1 << 16;
/// The chance of keeping a move that loses a path, at the start and at the end.
const HOTTEST: u64 = ONE / 8;
const COLDEST: u64 = ONE / 256;

/// Sets well beyond this size are slow to copy, so they are kept only after ever larger gains.
const STEADY: usize = 256;

/// The budget nodes that take as long as one sweep.
pub(crate) fn sweep_nodes(network: &DeepNetwork) -> u64 {
    let edges = network.edge_count() as u64;
    (32 + edges).min((1 << 16) + edges / 128)
}

/// Looks for many independent paths, for `sweeps` sweeps or until it has `enough`. Every component
/// of `network` lies on a path. Each `chain` has its own random stream.
pub(crate) fn anneal(
    network: &DeepNetwork,
    chain: u32,
    sweeps: u32,
    enough: usize,
    monitor: &Monitor,
) -> Vec<Path> {
    let mut walk = Walk::new(network, Stream::keyed(&[chain.into(), sweeps.into()]));
    let inputs = walk.levels[0].len() as u32;
    walk.freed.extend((0..inputs).map(|input| (0, input)));
    walk.fill(0);
    let (mut best, length) = (Vec::new(), walk.levels.len());
    let (start, span) = (
        walk.visits,
        u64::from(sweeps) * sweep_nodes(network) * VISITS_PER_NODE,
    );
    let (mut removed, tick) = (Vec::new(), span.div_ceil(ONE));
    while walk.visits - start < span && walk.len() < enough && !monitor.is_cancelled() {
        let heat = (span - (walk.visits - start)) / tick * ONE / span.div_ceil(tick);
        let leniency = COLDEST + HOTTEST * heat / ONE * heat / ONE;
        let size = walk.len();
        let kept = walk.make_room(&mut removed);
        walk.fill(removed.len());
        let mut losses = walk.len()..size;
        if !losses.all(|_| walk.stream.bits() % ONE < leniency) {
            (kept..walk.len())
                .rev()
                .for_each(|place| walk.remove(place));
            walk.freed.clear();
            removed.chunks(length).for_each(|path| walk.add(path));
        } else if walk.len() < size && size > best.len() / length + (size / STEADY).pow(2) {
            best = [&walk.paths[..kept * length], &removed].concat();
        }
    }
    let best = std::cmp::max_by_key(best, walk.paths, Vec::len);
    best.chunks(length).map(Vec::from).collect()
}

#[derive(Clone, Copy)]
struct Component {
    /// Its neighbours that are chosen.
    blockers: u32,
    /// The place of the chosen path that uses it, or [`UNUSED`].
    user: u32,
    /// The last filling in which no free path was found to lead from it to an input, and to an output.
    dead_ends: [u32; 2],
}

const UNUSED: u32 = u32::MAX;

struct Walk<'a> {
    network: &'a DeepNetwork,
    levels: Vec<Vec<Component>>,
    /// The chosen paths, end to end.
    paths: Vec<u32>,
    /// The levels and numbers of the components that have become free since the last filling.
    freed: Vec<(usize, u32)>,
    /// The path that is being grown.
    growing: Vec<u32>,
    fillings: u32,
    visits: u64,
    stream: Stream,
}

impl<'a> Walk<'a> {
    fn new(network: &'a DeepNetwork, stream: Stream) -> Self {
        let free = Component {
            blockers: 0,
            user: UNUSED,
            dead_ends: [0; 2],
        };
        Walk {
            network,
            levels: network.widths().map(|width| vec![free; width]).collect(),
            paths: Vec::new(),
            freed: Vec::new(),
            growing: vec![0; network.layers().len() + 1],
            fillings: 0,
            visits: 0,
            stream,
        }
    }

    fn len(&self) -> usize {
        self.paths.len() / self.levels.len()
    }

    /// The components next to one, with their level, on each side that has any.
    fn around(&mut self, level: usize, component: u32) -> [(usize, &'a [u32]); 2] {
        let [before, after] =
            [false, true].map(|way| self.network.neighbours(level, component, way));
        self.visits += (2 + before.len() + after.len()) as u64;
        [
            (level.saturating_sub(1), before),
            ((level + 1).min(self.levels.len() - 1), after),
        ]
    }

    fn add(&mut self, path: &[u32]) {
        let place = self.len() as u32;
        for (level, &component) in path.iter().enumerate() {
            self.levels[level][component as usize].user = place;
            for (next, row) in self.around(level, component) {
                let next = &mut self.levels[next];
                row.iter()
                    .for_each(|&other| next[other as usize].blockers += 1);
            }
        }
        self.paths.extend(path);
    }

    /// The last path takes its place.
    fn remove(&mut self, place: usize) {
        let length = self.levels.len();
        for level in (0..length).rev() {
            let last = self.paths[self.paths.len() - 1];
            let component = self.paths.swap_remove(place * length + level);
            self.levels[level][last as usize].user = place as u32;
            self.levels[level][component as usize].user = UNUSED;
            for (next, row) in self.around(level, component) {
                for &other in row {
                    let blockers = &mut self.levels[next][other as usize].blockers;
                    *blockers -= 1;
                    if *blockers == 0 {
                        self.freed.push((next, other));
                    }
                }
            }
        }
    }

    /// Takes out a random path, and with it any other that alone also blocks a random neighbour of it.
    /// Lists them in `removed`, puts their own components last among the freed, and returns how many
    /// paths stay.
    fn make_room(&mut self, removed: &mut Vec<u32>) -> usize {
        let length = self.levels.len();
        let at = self.stream.below(self.paths.len());
        let [(before, back), (after, onward)] = self.around(at % length, self.paths[at]);
        let pick = self.stream.below(back.len() + onward.len());
        let (level, wanted) = match back.get(pick) {
            Some(&component) => (before, component),
            None => (after, onward[pick - back.len()]),
        };
        let mut places = [at / length; 2];
        if self.levels[level][wanted as usize].blockers == 2 {
            for (next, row) in self.around(level, wanted) {
                let users = row
                    .iter()
                    .map(|&other| self.levels[next][other as usize].user);
                let mut others = users.filter(|&user| user != UNUSED && user as usize != places[0]);
                places[1] = others.next().map_or(places[1], |user| user as usize);
            }
        }
        places.sort_unstable();
        removed.clear();
        for &place in places[..1 + usize::from(places[0] != places[1])]
            .iter()
            .rev()
        {
            removed.extend(&self.paths[place * length..][..length]);
            self.remove(place);
        }
        let is_own = |level, component| removed.chunks(length).any(|path| path[level] == component);
        (self.freed).retain(|&(level, component)| !is_own(level, component));
        (self.freed).extend(
            removed
                .iter()
                .enumerate()
                .map(|(at, &own)| (at % length, own)),
        );
        self.len()
    }

    /// Adds paths through the freed components until no more fit, trying the `last` few last.
    fn fill(&mut self, last: usize) {
        self.fillings = self.fillings.wrapping_add(1);
        let mut freed = std::mem::take(&mut self.freed);
        let early = freed.len() - last;
        self.stream.shuffle(&mut freed[..early]);
        for (level, component) in freed.drain(..) {
            if self.levels[level][component as usize].blockers == 0
                && self.grow(level, component, true)
                && self.grow(level, component, false)
            {
                let path = std::mem::take(&mut self.growing);
                self.add(&path);
                self.growing = path;
            }
        }
        self.freed = freed;
    }

    /// Extends `growing` from a free component to an output, or else to an input, if it can.
    fn grow(&mut self, level: usize, component: u32, is_onward: bool) -> bool {
        let way = usize::from(is_onward);
        if self.levels[level][component as usize].dead_ends[way] == self.fillings {
            return false;
        }
        self.growing[level] = component;
        let row = self.network.neighbours(level, component, is_onward);
        self.visits += 2 + row.len() as u64;
        let (early, late) = row.split_at(self.stream.below(row.len()));
        let next = (level + 2 * way).wrapping_sub(1);
        let arrives = row.is_empty()
            || late.iter().chain(early).any(|&other| {
                self.levels[next][other as usize].blockers == 0 && self.grow(next, other, is_onward)
            });
        if !arrives {
            self.levels[level][component as usize].dead_ends[way] = self.fillings;
        }
        arrives
    }
}
