//! Vertex sets of any width, as raw words like the rows of a [`Graph`].

use crate::Graph;

/// A set of the vertices of one graph.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Bits(pub Vec<u64>);

impl Bits {
    pub fn of(graph: &Graph, members: impl IntoIterator<Item = usize>) -> Bits {
        let mut bits = Bits(vec![0; graph.vertex_count().div_ceil(64)]);
        members.into_iter().for_each(|member| bits.insert(member));
        bits
    }

    pub fn all(graph: &Graph) -> Bits {
        Bits::of(graph, 0..graph.vertex_count())
    }

    #[inline(always)]
    pub fn insert(&mut self, member: usize) {
        self.0[member / 64] |= 1 << (member % 64);
    }

    #[inline(always)]
    pub fn remove(&mut self, member: usize) {
        self.0[member / 64] &= !(1 << (member % 64));
    }

    #[inline(always)]
    pub fn contains(&self, member: usize) -> bool {
        self.0[member / 64] >> (member % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.count_in(&self.0)
    }

    /// How many members are also in `row`.
    #[inline(always)]
    pub fn count_in(&self, row: &[u64]) -> usize {
        let common = self.0.iter().zip(row).map(|(a, b)| (a & b).count_ones());
        common.sum::<u32>() as usize
    }

    #[inline(always)]
    pub fn intersect(&mut self, row: &[u64]) {
        self.0.iter_mut().zip(row).for_each(|(a, b)| *a &= b);
    }

    #[inline(always)]
    pub fn subtract(&mut self, row: &[u64]) {
        self.0.iter_mut().zip(row).for_each(|(a, b)| *a &= !b);
    }

    /// The member with the most neighbours in the set, and among those the least `cost`.
    #[inline(always)]
    pub fn best_joined(&self, graph: &Graph, cost: impl Fn(usize) -> usize) -> Option<usize> {
        let (mut most, mut best) = ((0, 0), None);
        for member in self.iter() {
            let score = (self.count_in(graph.words(member)), !cost(member));
            if score > most {
                (most, best) = (score, Some(member));
            }
        }
        best
    }

    /// The members in increasing order.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.iter_in(&self.0)
    }

    /// The members that are also in `row`, in increasing order.
    #[inline(always)]
    pub fn iter_in<'a>(&'a self, row: &'a [u64]) -> impl Iterator<Item = usize> {
        ones(self.0.iter().zip(row).map(|(a, b)| a & b))
    }
}

/// The members of a set of raw words, in increasing order.
#[inline(always)]
pub(crate) fn ones(words: impl IntoIterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.into_iter().enumerate().flat_map(|(place, word)| {
        let members = crate::mask::Mask([word]).into_iter();
        members.map(move |bit| 64 * place + bit)
    })
}
