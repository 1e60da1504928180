//! What an independent set leaves open, and how one more task changes that.
//!
//! It is stored as words: the open inputs, the open outputs, and the number of tasks between them.

use super::Sets;
use crate::Task;
use crate::mask::Mask;
use crate::random::Stream;
use crate::support::bits::ones;

/// Reads and changes what sets leave open. With `NARROW`, each side is known to fit one word.
/// With `CLASSED`, each class's open tasks and members are counted too, before the last word.
#[derive(Clone, Copy)]
pub(super) struct Open<'a, const NARROW: bool, const CLASSED: bool = false>(pub &'a Sets<'a>);

#[inline(always)]
pub(super) fn holds(bits: &[u64], member: u32) -> bool {
    bits[member as usize / 64] >> (member % 64) & 1 == 1
}

impl<const NARROW: bool, const CLASSED: bool> Open<'_, NARROW, CLASSED> {
    #[inline(always)]
    fn words(self, side: usize) -> usize {
        if NARROW { 1 } else { self.0.words[side] }
    }

    /// The words that one set takes.
    #[inline(always)]
    pub fn stride(self) -> usize {
        self.words(0) + self.words(1) + 2 * self.classes() + 1
    }

    #[inline(always)]
    fn classes(self) -> usize {
        let [lowest, highest] = self.0.levels;
        usize::from(CLASSED) * usize::from(highest + 1 - lowest)
    }

    /// A set that swaps also keeps the bits of its tasks' ends, and then the tasks, a word each.
    pub fn words_per_set(self, size: usize, swaps: usize) -> usize {
        match swaps {
            0 => self.stride(),
            _ => 2 * self.stride() + size,
        }
    }

    /// The empty set, in this many words.
    pub fn empty(self, words: usize) -> Vec<u64> {
        let mut set = self.0.all_open[..self.words(0) + self.words(1)].to_vec();
        set.extend((0..self.classes()).map(|class| self.0.classes().tasks[class].len() as u64));
        set.resize(words, 0);
        set[self.stride() - 1] = self.0.tasks.len() as u64;
        set
    }

    /// For each class, the tasks that can join the set, and those that are in it.
    #[inline(always)]
    pub fn by_class(self, open: &[u64]) -> [&[u64]; 2] {
        let counts = &open[self.words(0) + self.words(1)..self.stride() - 1];
        counts.split_at(self.classes()).into()
    }

    /// Counts a component's tasks with open neighbours in, or with a `sign` of −1, out.
    #[inline(always)]
    fn count_choices(self, open: &mut [u64], side: usize, component: u32, sign: i64) {
        if !CLASSED {
            let count = self.open_neighbours(open, side, component) as i64;
            open[self.stride() - 1] = self.choices(open).wrapping_add_signed(sign * count);
            return;
        }
        let (bits, counts) = open.split_at_mut(self.words(0) + self.words(1));
        let (others, mut total) = (self.side(bits, 1 - side), 0);
        let class = self.0.classes().at(side, component);
        let mut count = |neighbour: u32, change: i64| {
            let count = &mut counts[class(neighbour)];
            *count = count.wrapping_add_signed(change);
            total += change;
        };
        if let Some(rows) = &self.0.bit_rows {
            let row = &rows[side][component as usize * others.len()..][..others.len()];
            for ((row, others), word) in row.iter().zip(others).zip(0..) {
                let mut found = row & others;
                while found != 0 {
                    count(64 * word + found.trailing_zeros(), sign);
                    found &= found - 1;
                }
            }
        } else {
            for &neighbour in self.0.network.sides()[side].neighbours(component as usize) {
                count(neighbour, sign * i64::from(holds(others, neighbour)));
            }
        }
        open[self.stride() - 1] = self.choices(open).wrapping_add_signed(total);
    }

    #[inline(always)]
    fn count_member(self, open: &mut [u64], task: Task, sign: i64) {
        if CLASSED {
            let place = self.stride() - 1 - self.classes() + self.0.classes().class(task);
            open[place] = open[place].wrapping_add_signed(sign);
        }
    }

    /// The number of tasks that can join the set.
    #[inline(always)]
    pub fn choices(self, open: &[u64]) -> u64 {
        open[self.stride() - 1]
    }

    #[inline(always)]
    fn side(self, open: &[u64], side: usize) -> &[u64] {
        &open[side * self.words(0)..][..self.words(side)]
    }

    #[inline(always)]
    pub fn is_open(self, open: &[u64], side: usize, component: u32) -> bool {
        holds(self.side(open, side), component)
    }

    /// The first open input, of which there is one, given that none comes before `from`.
    #[inline(always)]
    pub fn first_input(self, open: &[u64], from: u32) -> u32 {
        let mut word = from / 64;
        while open[word as usize] == 0 {
            word += 1;
        }
        64 * word + open[word as usize].trailing_zeros()
    }

    /// The number of a component's neighbours that are open.
    #[inline(always)]
    fn open_neighbours(self, open: &[u64], side: usize, component: u32) -> u64 {
        let (others, mut count) = (self.side(open, 1 - side), 0);
        if let Some(rows) = &self.0.bit_rows {
            let row = &rows[side][component as usize * others.len()..][..others.len()];
            for (row, others) in row.iter().zip(others) {
                count += u64::from((row & others).count_ones());
            }
        } else if !NARROW {
            for &neighbour in self.0.network.sides()[side].neighbours(component as usize) {
                count += u64::from(holds(others, neighbour));
            }
        }
        count
    }

    #[inline(always)]
    pub fn flip(self, bits: &mut [u64], side: usize, component: u32) {
        bits[side * self.words(0) + component as usize / 64] ^= 1 << (component % 64);
    }

    /// Closes a component that is open.
    #[inline(always)]
    pub fn close(self, open: &mut [u64], side: usize, component: u32) {
        self.flip(open, side, component);
        self.count_choices(open, side, component, -1);
    }

    /// Visits a component's neighbours that are open, or with `are_open` false, those that are not.
    #[inline(always)]
    fn each_neighbour(
        self,
        open: &mut [u64],
        (side, component): (usize, u32),
        are_open: bool,
        mut visit: impl FnMut(&mut [u64], u32),
    ) {
        if let Some(rows) = &self.0.bit_rows {
            let width = self.words(1 - side);
            for word in 0..width {
                let others = self.side(open, 1 - side)[word];
                let mut found = rows[side][component as usize * width + word];
                found &= if are_open { others } else { !others };
                while found != 0 {
                    visit(open, 64 * word as u32 + found.trailing_zeros());
                    found &= found - 1;
                }
            }
        } else if !NARROW {
            for &neighbour in self.0.network.sides()[side].neighbours(component as usize) {
                if self.is_open(open, 1 - side, neighbour) == are_open {
                    visit(open, neighbour);
                }
            }
        }
    }

    /// Adds a task whose ends are open.
    #[inline(always)]
    pub fn add(self, open: &mut [u64], task: Task) {
        self.count_member(open, task, 1);
        if let Some(graph) = self.0.graph {
            self.close(open, 0, task.input);
            for (word, row) in graph.words(task.input as usize).iter().enumerate() {
                for bit in Mask([row & open[word]]) {
                    self.close(open, 0, (64 * word + bit) as u32);
                }
            }
            return;
        }
        for end in [(0, task.input), (1, task.output)] {
            self.each_neighbour(
                open,
                end,
                true,
                #[inline(always)]
                |open, neighbour| {
                    self.close(open, 1 - end.0, neighbour);
                },
            );
        }
    }

    /// Takes a task out again. `chosen` has the bits of the remaining tasks' ends.
    #[inline(always)]
    pub fn remove(self, open: &mut [u64], task: Task, chosen: &[u64]) {
        self.count_member(open, task, -1);
        if let Some(graph) = self.0.graph {
            let own = task.input as usize;
            for vertex in ones(graph.words(own).iter().copied()).chain([own]) {
                if (graph.words(vertex).iter().zip(chosen)).all(|(row, chosen)| row & chosen == 0) {
                    self.flip(open, 0, vertex as u32);
                    self.count_choices(open, 0, vertex as u32, 1);
                }
            }
            return;
        }
        for end in [(0, task.input), (1, task.output)] {
            let other = 1 - end.0;
            self.each_neighbour(
                open,
                end,
                false,
                #[inline(always)]
                |open, neighbour| {
                    if self.open_neighbours(chosen, other, neighbour) == 0 {
                        self.flip(open, other, neighbour);
                        self.count_choices(open, other, neighbour, 1);
                    }
                },
            );
        }
    }

    /// Tries random ones of `tasks` until one can join the set.
    #[inline(always)]
    pub fn choose_among(self, open: &[u64], tasks: &[Task], stream: &mut Stream) -> Task {
        loop {
            let task = tasks[stream.below(tasks.len())];
            if self.is_open(open, 0, task.input) & self.is_open(open, 1, task.output) {
                return task;
            }
        }
    }

    /// A uniformly random one of the tasks that can join the set, of which there is at least one.
    #[inline(always)]
    pub fn choose(self, open: &[u64], stream: &mut Stream) -> Task {
        let (tasks, choices) = (&self.0.tasks, self.choices(open) as usize);
        // Trial and error takes tasks/choices draws, and a scan about one step for each word of inputs.
        if tasks.len() <= choices * 8 * self.words(0) {
            return self.choose_among(open, tasks, stream);
        }
        let mut skipped = stream.below(choices) as u64;
        for (word, &(mut inputs)) in self.side(open, 0).iter().enumerate() {
            while inputs != 0 {
                let input = 64 * word as u32 + inputs.trailing_zeros();
                let here = self.open_neighbours(open, 0, input);
                if skipped < here {
                    let row = self.0.network.inputs().neighbours(input as usize);
                    let mut outputs = row.iter().filter(|&&output| self.is_open(open, 1, output));
                    let &output = outputs.nth(skipped as usize).expect("they were counted");
                    return Task { input, output };
                }
                skipped -= here;
                inputs &= inputs - 1;
            }
        }
        unreachable!("the choices are the tasks between open components")
    }
}
