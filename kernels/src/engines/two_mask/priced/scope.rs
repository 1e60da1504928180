//! The part of a network that a batch still has open.
//!
//! Nodes that are close in depth-first order have closed mostly the same components, so a batch
//! need not visit those, nor their edges.

use super::MAX_SIDE;
use super::edges::{Edges, Set};
use super::rows::{ComponentAt, EdgeAt};

/// A component of the scope.
#[derive(Clone, Copy, Default)]
pub(super) struct Member {
    pub at: ComponentAt,
    pub component: u8,
    pub degree: u8,
}

/// One edge, as seen from one of its ends.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Entry {
    /// The component at its other end.
    pub other: ComponentAt,
    pub edge: EdgeAt,
}

/// A scope is narrowed once it has this many components that no lane has open.
const SURPLUS: usize = 18;

/// The longest list for which loops are unrolled.
pub(super) const UNROLLED: usize = 8;

/// One side of a scope.
#[derive(Default)]
pub(super) struct Side {
    /// By rising degree.
    pub members: Vec<Member>,
    /// How many members have each small degree.
    counts: [u8; UNROLLED + 1],
    /// The members' lists, one after another.
    pub lists: Vec<Entry>,
}

#[derive(Default)]
pub(super) struct Scope {
    /// The members of each side.
    pub sets: [Set; 2],
    pub sides: [Side; 2],
    /// The pairs of an edge and a guest that are both in the scope.
    pub guests: Vec<[EdgeAt; 2]>,
    /// Whether each edge of the network is in the scope, if there are guests.
    is_listed: Vec<u8>,
}

impl Side {
    /// Calls `visit` on each member, with its list.
    ///
    /// Lists are short, so a loop over one would cost as much as its work. This makes a copy of
    /// `visit` for each usual length, which the compiler unrolls.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(Member, &[Entry])) {
        let (mut members, mut lists) = (&self.members[..], &self.lists[..]);
        macro_rules! unrolled {
            ($($degree:literal)*) => {$(
                let (alike, entries, count) = (members, lists, usize::from(self.counts[$degree]));
                (members, lists) = (&members[count..], &lists[count * $degree..]);
                for (&member, &list) in alike[..count].iter().zip(entries.as_chunks::<$degree>().0) {
                    visit(member, &list);
                }
            )*};
        }
        // A member with no neighbour is rare, and can pass for one with a long list.
        unrolled!(1 2 3 4 5 6 7 8);
        for &member in members {
            let list;
            (list, lists) = lists.split_at(member.degree.into());
            visit(member, list);
        }
    }

    /// Lists the components of `set`, which is on `SIDE`, with their edges to `others`.
    #[inline(always)]
    fn rebuild<const SIDE: usize>(&mut self, edges: &Edges, set: Set, others: Set) {
        // For each small degree, the components that have it. The rest count as one degree more.
        let mut alike = [0u128; UNROLLED + 2];
        let (neighbours, mut len) = (&edges.neighbours[SIDE * MAX_SIDE..][..MAX_SIDE], 0);
        for index in set {
            let degree = (neighbours[index % MAX_SIDE] & others).len();
            alike[degree.wrapping_sub(1).min(UNROLLED) + 1] |= 1 << (index % MAX_SIDE);
            len += degree;
        }
        self.members.resize(set.len(), Member::default());
        self.lists.resize(len, Entry::default());
        let (mut members, mut lists) = (&mut self.members[..], &mut self.lists[..]);
        for (degree, &(mut alike)) in alike.iter().enumerate() {
            let group;
            (group, members) = members.split_at_mut(alike.count_ones() as usize);
            if let Some(count) = self.counts.get_mut(degree) {
                *count = group.len() as u8;
            }
            for member in group {
                let index = take_first(&mut alike);
                let open = neighbours[index] & others;
                let (component, degree) = ((SIDE * MAX_SIDE + index) as u8, open.len() as u8);
                *member = Member {
                    at: ComponentAt::of(component),
                    component,
                    degree,
                };
                let (list, mut open) = (
                    lists.split_off_mut(..open.len()),
                    u128::from(open.0[1]) << 64 | u128::from(open.0[0]),
                );
                for entry in list.expect("the degrees were summed") {
                    let other = take_first(&mut open);
                    entry.other = ComponentAt::of(((1 - SIDE) * MAX_SIDE + other) as u8);
                    entry.edge = if SIDE == 0 {
                        edges.between(index, other)
                    } else {
                        edges.between(other, index)
                    };
                }
            }
        }
    }
}

/// Takes the first member of a set that has one. Unlike a [`Set`]'s iterator, it has no branch.
#[inline(always)]
fn take_first(set: &mut u128) -> usize {
    let first = set.trailing_zeros() as usize % MAX_SIDE;
    *set &= set.wrapping_sub(1);
    first
}

impl Scope {
    /// Makes the scope hold every `open` component, and few others. Returns those that leave it.
    #[inline(always)]
    pub fn fit(&mut self, edges: &Edges, open: [Set; 2]) -> [Set; 2] {
        let (before, count) = (self.sets, |sets: [Set; 2]| sets[0].len() + sets[1].len());
        let missing = (open[0] - before[0]) | (open[1] - before[1]);
        if !missing.is_empty() || count(open) + SURPLUS <= count(before) {
            self.rebuild(edges, open);
        }
        [before[0] - self.sets[0], before[1] - self.sets[1]]
    }

    #[inline(always)]
    fn rebuild(&mut self, edges: &Edges, sets: [Set; 2]) {
        self.sets = sets;
        self.sides[0].rebuild::<0>(edges, sets[0], sets[1]);
        self.sides[1].rebuild::<1>(edges, sets[1], sets[0]);
        if edges.guests.is_empty() {
            return;
        }
        self.is_listed.clear();
        self.is_listed.resize(edges.count(), 0);
        let is_listed = &mut self.is_listed[..];
        for entry in &self.sides[0].lists {
            is_listed[entry.edge.number()] = 1;
        }
        self.guests.resize(edges.guests.len(), Default::default());
        let (guests, mut end) = (&mut self.guests[..], 0);
        for &pair in &edges.guests {
            guests[end] = pair;
            end += usize::from(is_listed[pair[0].number()] & is_listed[pair[1].number()]);
        }
        self.guests.truncate(end);
    }
}
