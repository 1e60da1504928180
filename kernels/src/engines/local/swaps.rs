//! Local search for a large independent set: add a vertex if one is free, else swap one for one.

use crate::random::Stream;
use crate::simd::Level;
use crate::support::bits::Bits;
use crate::{Graph, Monitor};

/// Walks from the independent set `start` for `sweeps` moves a vertex, on the random stream of
/// `chain`, in a graph that has no set larger than `upper`. Returns the largest set that it meets.
pub(super) fn walk(
    graph: &Graph,
    start: &[usize],
    chain: u32,
    sweeps: u32,
    upper: usize,
    simd: Level,
    monitor: &Monitor,
) -> Vec<usize> {
    let mut walk = Walk::new(
        graph,
        start,
        upper,
        Stream::keyed(&[chain.into(), sweeps.into()]),
    );
    let moves = u64::from(sweeps) * graph.vertex_count() as u64;
    simd.vectorise(
        #[inline(always)]
        || walk.advance(moves, upper, monitor),
    );
    walk.best
}

/// A walk over the independent sets of one graph.
struct Walk<'a> {
    graph: &'a Graph,
    stream: Stream,
    chosen: Bits,
    size: usize,
    /// For each word of vertices, the bit planes of how many chosen neighbours each has.
    planes: Vec<u64>,
    depth: usize,
    /// The vertices with no chosen neighbour, and those with at most one.
    free: Bits,
    loose: Bits,
    /// The vertices outside the set that have not left it since the last kick.
    fresh: Bits,
    all: Bits,
    /// The largest set so far.
    best: Vec<usize>,
}

impl<'a> Walk<'a> {
    /// A walk from the independent set `start`, in a graph that has none larger than `upper`.
    fn new(graph: &'a Graph, start: &[usize], upper: usize, stream: Stream) -> Walk<'a> {
        let all = Bits::all(graph);
        let depth = upper.max(1).ilog2() as usize + 1;
        let mut walk = Walk {
            graph,
            stream,
            chosen: Bits::of(graph, []),
            size: 0,
            planes: vec![0; all.0.len() * depth],
            depth,
            free: all.clone(),
            loose: all.clone(),
            fresh: all.clone(),
            all,
            best: Vec::new(),
        };
        start.iter().for_each(|&vertex| walk.flip::<true>(vertex));
        for vertex in 0..graph.vertex_count() {
            if walk.free.contains(vertex) && walk.fresh.contains(vertex) {
                walk.flip::<true>(vertex);
            }
        }
        walk.best = walk.chosen.iter().collect();
        walk
    }

    /// Makes up to `moves` moves, stopping once the set has `enough` vertices.
    #[inline(always)]
    fn advance(&mut self, moves: u64, enough: usize, monitor: &Monitor) {
        let mut since_kick = 0;
        for _ in 0..moves {
            if self.best.len() >= enough || monitor.is_cancelled() {
                return;
            }
            let mut next = pick(&self.free, &self.fresh, &mut self.stream);
            if next.is_none() && since_kick < 4 * self.size {
                next = pick(&self.loose, &self.fresh, &mut self.stream);
            }
            since_kick += 1;
            if next.is_none() {
                since_kick = 0;
                self.fresh.0.copy_from_slice(&self.all.0);
                self.fresh.subtract(&self.chosen.0);
                next = pick(&self.all, &self.fresh, &mut self.stream);
            }
            let Some(vertex) = next else { return };
            let row = self.graph.words(vertex);
            for (place, word) in row.iter().enumerate() {
                for bit in crate::mask::Mask([word & self.chosen.0[place]]) {
                    self.flip::<false>(64 * place + bit);
                }
            }
            self.flip::<true>(vertex);
            if self.size > self.best.len() {
                self.best = self.chosen.iter().collect();
            }
        }
    }

    /// Adds or removes a vertex, with a ripple of carries or borrows through its neighbours' counts.
    #[inline(always)]
    fn flip<const ADD: bool>(&mut self, vertex: usize) {
        if ADD {
            self.chosen.insert(vertex);
            self.fresh.remove(vertex);
            self.size += 1;
        } else {
            self.chosen.remove(vertex);
            self.size -= 1;
        }
        for (place, &word) in self.graph.words(vertex).iter().enumerate() {
            if word == 0 {
                continue;
            }
            let planes = &mut self.planes[place * self.depth..][..self.depth];
            let (mut carry, mut several) = (word, 0);
            for (power, plane) in planes.iter_mut().enumerate() {
                *plane ^= carry;
                carry &= if ADD { !*plane } else { *plane };
                several |= if power > 0 { *plane } else { 0 };
            }
            self.loose.0[place] = !several;
            self.free.0[place] = !(several | planes[0]);
        }
    }
}

/// A member of both sets: the next after a random place.
#[inline(always)]
fn pick(a: &Bits, b: &Bits, stream: &mut Stream) -> Option<usize> {
    let start = stream.below(64 * a.0.len());
    let place = (start / 64..a.0.len())
        .chain(0..start / 64)
        .find(|&place| a.0[place] & b.0[place] != 0)?;
    let word = (a.0[place] & b.0[place]).rotate_right(start as u32 % 64);
    Some(64 * place + (start + word.trailing_zeros() as usize) % 64)
}
