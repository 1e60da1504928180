//! A quick test that chosen components cannot be paired, in a network whose rows fit a few words.
//!
//! Nearly every pairing fails, and with masks it fails in a small part of the time that a
//! [`Pairing`](super::partners::Pairing) takes to set up.

use crate::mask::Mask;

/// A test that has tried this many partners is left to a pairing, which can pause.
const MOST_TRIES: u64 = 256;

/// The tries, or the chosen components, that take as long as a node of the main search.
const STEPS_PER_NODE: u64 = 4;

/// Room for the test.
#[derive(Default)]
pub(super) struct Screen<const WORDS: usize> {
    /// For each side, each chosen component's possible partners.
    partners: [Vec<Mask<WORDS>>; 2],
}

impl<const WORDS: usize> Screen<WORDS> {
    /// Whether the `chosen` components may each have a partner, with no edge between two partners.
    /// `rows` has each component's neighbours, by side. It adds its cost to `nodes`.
    pub fn passes(
        &mut self,
        rows: [&[Mask<WORDS>]; 2],
        chosen: impl Iterator<Item = (usize, usize)>,
        nodes: &mut u64,
    ) -> bool {
        self.partners.iter_mut().for_each(Vec::clear);
        chosen.for_each(|(side, component)| self.partners[side].push(rows[side][component]));
        for partners in &mut self.partners {
            *nodes += partners.len() as u64 / STEPS_PER_NODE;
            let (mut reached, mut shared) = (Mask::EMPTY, Mask::EMPTY);
            for &row in partners.iter() {
                (reached, shared) = (reached | row, shared | (reached & row));
            }
            partners.iter_mut().for_each(|row| *row -= shared);
            if partners.iter().any(|row| row.is_empty()) {
                return false;
            }
        }
        // Partners on one side never interfere, so only one side's need be tried.
        let side = usize::from(self.partners[1].len() < self.partners[0].len());
        self.partners[side].sort_unstable_by_key(|partners| partners.len());
        let mut trial = Trial {
            rows: rows[1 - side],
            others: &self.partners[1 - side],
            tries: 0,
        };
        let passes = trial.may_pair(&self.partners[side], Mask::EMPTY);
        *nodes += trial.tries / STEPS_PER_NODE;
        passes
    }
}

struct Trial<'a, const WORDS: usize> {
    /// The neighbours of the partners that are tried.
    rows: &'a [Mask<WORDS>],
    /// The possible partners of the other side's chosen components.
    others: &'a [Mask<WORDS>],
    tries: u64,
}

impl<const WORDS: usize> Trial<'_, WORDS> {
    /// Whether one of each of `partners` may be taken, so that each of the others keeps one that is
    /// not `blocked`.
    fn may_pair(&mut self, partners: &[Mask<WORDS>], blocked: Mask<WORDS>) -> bool {
        let Some((first, rest)) = partners.split_first() else {
            return true;
        };
        (*first).into_iter().any(|partner| {
            self.tries += 1;
            let blocked = blocked | self.rows[partner];
            let keeps_one = |all: bool, &other: &Mask<WORDS>| all & !(other - blocked).is_empty();
            self.tries > MOST_TRIES
                || self.others.iter().fold(true, keeps_one) && self.may_pair(rest, blocked)
        })
    }
}
