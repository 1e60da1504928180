//! The colouring search: can a graph be coloured with so many colours?
//!
//! It colours the vertex that has the fewest colours left (Brélaz 1979), in each of them. Among such
//! vertices it takes the one that shares most choices with the others (San Segundo 2012).

use crate::Graph;
use crate::driver::{Slice, Tree};
use crate::mask::Mask;
use crate::simd::Level;
use std::array::from_fn;

pub(super) const MAX_VERTICES: usize = 512;

/// The bits of a number of colours.
const PLANES: usize = 10;

/// The tree for a graph of up to [`MAX_VERTICES`], whose first `clique` vertices are all joined.
pub(super) struct Question<'a> {
    pub graph: &'a Graph,
    pub clique: usize,
    pub colours: usize,
    pub simd: Level,
}

/// Each vertex that has been coloured, in turn, with its colour.
pub(super) type Node = Vec<[u16; 2]>;

impl Question<'_> {
    /// The colours have no order, so the clique may as well have the first of them.
    pub fn root(&self) -> Node {
        Vec::from_iter((0..self.clique.min(self.colours) as u16).map(|vertex| [vertex; 2]))
    }
}

impl Tree for Question<'_> {
    type Node = Node;
    type Found = Node;

    fn slice_nodes(&self) -> u64 {
        1 << 15
    }

    /// Its nodes refer to nothing but the graph.
    fn layout(&self) -> u128 {
        0
    }

    fn explore(&self, node: Node, limit: u64) -> Slice<Node, Node> {
        self.simd.vectorise(
            #[inline(always)]
            || match self.graph.vertex_count().div_ceil(64) {
                ..=1 => State::<1>::new(self).explore(node, limit),
                2 => State::<2>::new(self).explore(node, limit),
                3 | 4 => State::<4>::new(self).explore(node, limit),
                _ => State::<8>::new(self).explore(node, limit),
            },
        )
    }
}

/// What colouring a vertex changed.
struct Change<const W: usize> {
    vertex: usize,
    colour: usize,
    /// The open neighbours that lost the colour.
    struck: Mask<W>,
    /// The colours that were in use before.
    used: usize,
}

struct State<const W: usize> {
    rows: Vec<Mask<W>>,
    open: Mask<W>,
    /// For each colour, the vertices that no neighbour has taken it from. Only the open ones count.
    allowed: Vec<Mask<W>>,
    /// The bit planes of how many colours each vertex has left.
    planes: [Mask<W>; PLANES],
    depth: usize,
    used: usize,
    trail: Vec<Change<W>>,
}

impl<const W: usize> State<W> {
    fn new(Question { graph, colours, .. }: &Question) -> Self {
        let row = |vertex| {
            Mask(from_fn(|at| {
                graph.words(vertex).get(at).copied().unwrap_or(0)
            }))
        };
        let all = Mask::below(graph.vertex_count());
        State {
            rows: (0..graph.vertex_count()).map(row).collect(),
            open: all,
            allowed: vec![all; *colours],
            planes: from_fn(|bit| {
                if colours >> bit & 1 == 1 {
                    all
                } else {
                    Mask::EMPTY
                }
            }),
            depth: colours.ilog2() as usize + 1,
            used: 0,
            trail: Vec::with_capacity(graph.vertex_count()),
        }
    }

    /// Adds one to the count of each of `vertices`, or takes one from it.
    #[inline(always)]
    fn count<const ADD: bool>(&mut self, mut carry: Mask<W>) {
        for plane in &mut self.planes[..self.depth] {
            let (set, clear) = (carry & *plane, carry - *plane);
            (*plane, carry) = ((*plane - set) | clear, if ADD { set } else { clear });
        }
    }

    #[inline(always)]
    fn colour(&mut self, vertex: usize, colour: usize) {
        self.open -= Mask::single(vertex);
        let (struck, used) = (
            self.rows[vertex] & self.open & self.allowed[colour],
            self.used,
        );
        self.allowed[colour] -= struck;
        self.count::<false>(struck);
        self.used = used.max(colour + 1);
        self.trail.push(Change {
            vertex,
            colour,
            struck,
            used,
        });
    }

    /// Returns the last vertex that was coloured, and its colour.
    #[inline(always)]
    fn undo(&mut self) -> [usize; 2] {
        let change = self.trail.pop().expect("a vertex is coloured");
        self.open |= Mask::single(change.vertex);
        self.allowed[change.colour] |= change.struck;
        self.count::<true>(change.struck);
        self.used = change.used;
        [change.vertex, change.colour]
    }

    /// The first colour from `least` on that is worth trying. Those not yet in use are all alike.
    #[inline(always)]
    fn next_colour(&self, vertex: usize, least: usize) -> Option<usize> {
        let end = self.allowed.len().min(self.used + 1);
        (least..end).find(|&colour| self.allowed[colour].contains(vertex))
    }

    /// The vertex to colour next, unless all are coloured.
    #[inline(always)]
    fn choose(&self) -> Option<usize> {
        let (mut tightest, mut left) = (self.open, 0);
        for &plane in self.planes[..self.depth].iter().rev() {
            let fewer = tightest - plane;
            left = 2 * left + usize::from(fewer.is_empty());
            if !fewer.is_empty() {
                tightest = fewer;
            }
        }
        if left <= 1 || tightest.len() <= 1 {
            return tightest.first();
        }
        let mut best = (0, 0);
        for vertex in tightest {
            let (near, mut merit) = (self.rows[vertex] & self.open, 0);
            for allowed in &self.allowed {
                let shared = near & *allowed;
                let weight = shared.len() + 3 * (shared & tightest).len();
                merit += weight * usize::from(allowed.contains(vertex));
            }
            best = best.max((merit, !vertex));
        }
        Some(!best.1)
    }

    fn node(&self) -> Node {
        let pair = |change: &Change<W>| [change.vertex as u16, change.colour as u16];
        self.trail.iter().map(pair).collect()
    }

    #[inline(always)]
    fn explore(mut self, start: Node, limit: u64) -> Slice<Node, Node> {
        for &[vertex, colour] in &start {
            self.colour(vertex.into(), colour.into());
        }
        let (mut nodes, mut rest) = (0, Vec::new());
        loop {
            nodes += 1;
            let Some(mut vertex) = self.choose() else {
                let found = Some(self.node());
                return Slice { nodes, found, rest };
            };
            let mut least = 0;
            loop {
                if let Some(colour) = self.next_colour(vertex, least) {
                    self.colour(vertex, colour);
                    if nodes < limit {
                        break;
                    }
                    rest.push(self.node());
                } else if self.trail.len() == start.len() {
                    let found = None;
                    return Slice { nodes, found, rest };
                }
                [vertex, least] = self.undo();
                least += 1;
            }
        }
    }
}
