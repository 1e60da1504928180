//! Sets that keep only their non-zero words, so that one form suits sparse and dense graphs.

use crate::mask::Mask;

/// The bit of `member` in the word at `place`, which is none in any word but its own.
#[inline]
pub(super) fn bit_in(member: usize, place: usize) -> u64 {
    u64::from(place == member / 64) << (member % 64)
}

/// The place of each non-zero word, in increasing order, and its bits.
#[derive(Clone, Debug, Default)]
pub(super) struct SparseSet(pub Vec<(usize, u64)>);

impl SparseSet {
    /// The set of `members`, which must increase.
    pub fn of(members: impl IntoIterator<Item = usize>) -> SparseSet {
        let mut set = SparseSet::default();
        members
            .into_iter()
            .for_each(|member| set.push_member(member));
        set
    }

    /// Adds a member that is larger than any so far.
    #[inline]
    pub fn push_member(&mut self, member: usize) {
        self.push(member / 64, 1 << (member % 64));
    }

    /// Adds `bits` in a word that is the last or comes after it.
    #[inline]
    pub fn push(&mut self, place: usize, bits: u64) {
        match self.0.last_mut() {
            Some(last) if last.0 == place => last.1 |= bits,
            _ if bits != 0 => self.0.push((place, bits)),
            _ => {}
        }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        let members = |&(place, bits): &(usize, u64)| {
            Mask([bits]).into_iter().map(move |bit| 64 * place + bit)
        };
        self.0.iter().flat_map(members)
    }

    /// How many members are also in the dense set `other`.
    #[inline]
    pub fn count_in(&self, other: &[u64]) -> usize {
        let common = self
            .0
            .iter()
            .map(|&(place, bits)| (bits & other[place]).count_ones());
        common.sum::<u32>() as usize
    }

    /// Keeps the bits that `mask` gives for each place.
    #[inline]
    pub fn keep(&mut self, mut mask: impl FnMut(usize) -> u64) {
        let mut kept = 0;
        for index in 0..self.0.len() {
            let (place, bits) = self.0[index];
            let bits = bits & mask(place);
            self.0[kept] = (place, bits);
            kept += usize::from(bits != 0);
        }
        self.0.truncate(kept);
    }

    #[inline]
    pub fn intersect(&mut self, other: &SparseSet) {
        let mut rest = &other.0[..];
        self.keep(|place| {
            while let [first, later @ ..] = rest
                && first.0 < place
            {
                rest = later;
            }
            rest.first()
                .filter(|word| word.0 == place)
                .map_or(0, |word| word.1)
        });
    }
}

/// A dense set in which sparse ones are united. It is emptied in the time of its own members.
#[derive(Default)]
pub(super) struct Union {
    pub words: Vec<u64>,
    places: Vec<usize>,
}

impl Union {
    /// Makes room for members below `count`.
    pub fn reserve(&mut self, count: usize) {
        self.words
            .resize(count.div_ceil(64).max(self.words.len()), 0);
    }

    #[inline]
    pub fn add(&mut self, set: &SparseSet) {
        for &(place, bits) in &set.0 {
            if self.words[place] == 0 {
                self.places.push(place);
            }
            self.words[place] |= bits;
        }
    }

    #[inline]
    pub fn contains(&self, member: usize) -> bool {
        self.words[member / 64] >> (member % 64) & 1 == 1
    }

    pub fn clear(&mut self) {
        self.places
            .drain(..)
            .for_each(|place| self.words[place] = 0);
    }

    /// The union so far, which it then forgets.
    pub fn take(&mut self) -> SparseSet {
        let mut set = SparseSet(Vec::with_capacity(self.places.len()));
        self.move_to(&mut set);
        set
    }

    /// Moves the union so far to the end of `set`.
    pub fn move_to(&mut self, set: &mut SparseSet) {
        self.places.sort_unstable();
        for place in self.places.drain(..) {
            set.push(place, std::mem::take(&mut self.words[place]));
        }
    }
}
