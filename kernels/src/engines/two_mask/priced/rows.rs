//! The working memory of a batch: a row of lanes for each number about a component or an edge.
//!
//! The search spends its time fetching these rows, so they are named by offsets that need no
//! arithmetic, and no check.

use super::scope::{Entry, UNROLLED};
use super::{Edges, MAX_EDGES, MAX_SIDE};
use crate::simd::{ByteLanes, Row};
use std::ops::{Index, IndexMut};

/// What is known of a component in each lane.
#[derive(Clone, Copy)]
pub(super) struct Component {
    /// First 1 if it is open. Later the sum of its edges' prices, or 255 if it is closed.
    pub total: Row,
    /// What it carries from the parent; then its step, or with rounds its tasks' shares; at last what it carries to the children.
    pub carry: Row,
    /// Its open neighbours, up to 15, or 0 if it is closed.
    pub degree: Row,
    /// With rounds: what it scores by itself, and what it adds to each neighbour's score.
    pub score: Row,
    pub loss: Row,
}

pub(super) struct Components(Box<[Component]>);

/// A component's offset in [`Components`], in the words by which a processor scales an address.
#[derive(Clone, Copy, Default)]
pub(super) struct ComponentAt(u16);

impl ComponentAt {
    #[inline(always)]
    pub fn of(component: u8) -> ComponentAt {
        ComponentAt(u16::from(component) * (size_of::<Component>() / 8) as u16)
    }
}

impl Components {
    pub fn new() -> Components {
        let (total, carry, degree) = (Row::ZERO, Row::ZERO, Row::ZERO);
        Components(
            vec![
                Component {
                    total,
                    carry,
                    degree,
                    score: total,
                    loss: total
                };
                2 * MAX_SIDE
            ]
            .into(),
        )
    }

    #[inline(always)]
    pub fn view(&mut self) -> ComponentsView<'_> {
        ComponentsView(
            (&mut *self.0)
                .try_into()
                .expect("each byte names a component"),
        )
    }
}

pub(super) struct ComponentsView<'a>(&'a mut [Component; 1 << u8::BITS]);

impl Index<ComponentAt> for ComponentsView<'_> {
    type Output = Component;

    #[inline(always)]
    fn index(&self, at: ComponentAt) -> &Component {
        // SAFETY: the offset is that of a component below 256.
        unsafe { &*self.0.as_ptr().byte_add(8 * usize::from(at.0)) }
    }
}

impl IndexMut<ComponentAt> for ComponentsView<'_> {
    #[inline(always)]
    fn index_mut(&mut self, at: ComponentAt) -> &mut Component {
        // SAFETY: the offset is that of a component below 256.
        unsafe { &mut *self.0.as_mut_ptr().byte_add(8 * usize::from(at.0)) }
    }
}

/// An edge's number, as an offset in the same words.
#[derive(Clone, Copy, Default)]
pub(super) struct EdgeAt(u16);

impl EdgeAt {
    pub const WORDS: usize = size_of::<Edge>() / 8;

    pub fn of(edge: usize) -> EdgeAt {
        assert!(edge < MAX_EDGES);
        EdgeAt((edge * EdgeAt::WORDS) as u16)
    }

    #[inline(always)]
    pub fn words(self) -> usize {
        self.0.into()
    }

    #[inline(always)]
    pub fn number(self) -> usize {
        self.words() / EdgeAt::WORDS
    }

    /// # Safety
    /// `rows` must have a row for this edge.
    #[inline(always)]
    pub unsafe fn within(self, rows: &mut [Edge]) -> &mut Edge {
        debug_assert!(self.number() < rows.len());
        // SAFETY: the caller bounds the edge.
        unsafe { &mut *rows.as_mut_ptr().byte_add(8 * self.words()) }
    }
}

/// Two rows about an edge.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// Its price, or its task's share.
    pub value: Row,
    /// Beside a price, what passes between the sweeps over inputs and over outputs: a sum at one end,
    /// less the edge's own part. Beside a share, where that is heading.
    pub aside: Row,
}

/// The rows of every edge. A search without rounds has no shares.
pub(super) struct EdgeRows {
    pub prices: Vec<Edge>,
    pub shares: Vec<Edge>,
}

impl EdgeRows {
    pub fn new(edges: &Edges) -> EdgeRows {
        let (value, aside) = (Row::ZERO, Row::ZERO);
        let rows =
            |is_used: bool| vec![Edge { value, aside }; usize::from(is_used) * edges.count()];
        EdgeRows {
            prices: rows(true),
            shares: rows(edges.rounds > 0),
        }
    }
}

/// A number for each entry of a list. Fetching a row costs more than any arithmetic, so those of a
/// short list stay in registers, where there are enough.
pub(super) struct Held<B>([B; UNROLLED]);

impl<B: ByteLanes> Held<B> {
    #[inline(always)]
    pub fn new() -> Self {
        Held([B::splat(0); UNROLLED])
    }

    #[inline(always)]
    pub fn keep(&mut self, index: usize, value: B) -> B {
        if B::HAS_SPARE_REGISTERS && index < UNROLLED {
            self.0[index] = value;
        }
        value
    }

    /// The number that was kept, which is also in `row`.
    #[inline(always)]
    pub fn get(&self, index: usize, row: &Row) -> B {
        if B::HAS_SPARE_REGISTERS && index < UNROLLED {
            self.0[index]
        } else {
            B::load(row)
        }
    }

    /// Sets aside, for each edge of `list`, the `total` of the held `prices` less its own.
    ///
    /// # Safety
    /// There must be rows for those edges.
    #[inline(always)]
    pub unsafe fn pass_on(&self, total: B, list: &[Entry], prices: &mut [Edge]) {
        for (index, entry) in list.iter().enumerate() {
            // SAFETY: the caller vouches for the rows.
            let edge = unsafe { entry.edge.within(prices) };
            edge.aside = total.minus(self.get(index, &edge.value)).store();
        }
    }
}
