//! The bound: a cover by cliques, stretched by finding cliques that cannot all contribute.

use crate::mask::Mask;

/// A clique of the cover, from which an independent set takes at most one vertex.
#[derive(Clone, Copy)]
struct Class<const W: usize> {
    members: Mask<W>,
    /// The conflicts that the class is part of, a bit each. A conflict excuses one of its classes.
    excuses: u64,
}

/// A class that had one option left, and what taking that option ruled out.
#[derive(Clone, Copy)]
struct Step<const W: usize> {
    class: usize,
    removed: Class<W>,
}

/// The workspace of the bound, for one graph.
pub(super) struct Bound<const W: usize> {
    pub rows: Vec<Mask<W>>,
    classes: Vec<Class<W>>,
    trail: Vec<Step<W>>,
}

impl<const W: usize> Bound<W> {
    pub fn new(rows: Vec<Mask<W>>) -> Self {
        Bound {
            rows,
            classes: Vec::with_capacity(64),
            trail: Vec::with_capacity(64),
        }
    }

    /// A subset of `open` that meets every independent set of `need` open vertices.
    #[inline(always)]
    pub fn branches(&mut self, open: Mask<W>, need: usize) -> Mask<W> {
        let mut left = open;
        self.classes.clear();
        for _ in 1..need {
            let mut members = Mask::EMPTY;
            let mut candidates = left;
            for word in 0..W {
                while candidates.0[word] != 0 {
                    let bit = candidates.0[word].trailing_zeros() as usize;
                    members.0[word] |= 1 << bit;
                    candidates &= self.rows[64 * word + bit];
                }
            }
            left -= members;
            if left.is_empty() {
                return left;
            }
            self.classes.push(Class {
                members,
                excuses: 0,
            });
        }
        let mut branches = Mask::EMPTY;
        let mut excuse = 1u64;

        while !left.is_empty() && excuse != 0 {
            let mut members = Mask::EMPTY;
            let mut involved = Mask::<W>::EMPTY;
            let mut candidates = left;
            while let Some(vertex) = candidates.first() {
                let single = Mask::single(vertex);
                left -= single;
                candidates -= single;

                if let Some(classes) = self.refute(vertex) {
                    involved |= classes;
                    members |= single;
                    candidates &= self.rows[vertex];
                } else {
                    branches |= single;
                }
            }
            if !members.is_empty() {
                for class in involved {
                    self.classes[class].excuses |= excuse;
                }
                self.classes.push(Class {
                    members,
                    excuses: excuse,
                });
                excuse <<= 1;
            }
        }
        branches | left
    }

    /// Takes `vertex`, then the last option of any class, until a class has none.
    /// If that happens, returns the classes that led to it.
    #[inline(always)]
    fn refute(&mut self, vertex: usize) -> Option<Mask<W>> {
        let mut alive = Mask([!0; W]) - self.rows[vertex];
        let mut unused = u64::MAX;
        let mut served = [0u64; W];
        self.trail.clear();
        loop {
            let steps = self.trail.len();
            for (chunk, classes) in self.classes.chunks(64).enumerate() {
                let mut forced = 0u64;
                for class in classes.iter().rev() {
                    let options = (class.members & alive).len()
                        + (class.excuses & unused).count_ones() as usize;
                    forced = 2 * forced + u64::from(options <= 1);
                }
                forced &= !served[chunk % W];
                served[chunk % W] |= forced;
                for place in Mask([forced]) {
                    let class = &classes[place];
                    let excuses = class.excuses & unused;
                    let members = match (class.members & alive).first() {
                        Some(last) => self.rows[last] & alive,
                        None if excuses != 0 => Mask::EMPTY,
                        None => return Some(self.explain(64 * chunk + place)),
                    };
                    alive -= members;
                    unused ^= excuses;
                    self.trail.push(Step {
                        class: 64 * chunk + place,
                        removed: Class { members, excuses },
                    });
                }
            }
            if self.trail.len() == steps {
                return None;
            }
        }
    }

    /// The class left with no option, and the forced classes that are to blame.
    #[inline(always)]
    fn explain(&self, emptied: usize) -> Mask<W> {
        let mut involved = Mask::single(emptied);
        let mut lost = self.classes[emptied];
        for step in self.trail.iter().rev() {
            if !(step.removed.members & lost.members).is_empty()
                || step.removed.excuses & lost.excuses != 0
            {
                involved |= Mask::single(step.class);
                lost.members |= self.classes[step.class].members;
                lost.excuses |= self.classes[step.class].excuses;
            }
        }
        involved
    }
}
