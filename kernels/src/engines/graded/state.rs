//! What is still open at a node of the search.

use super::piece::Piece;
use std::cmp::Reverse;

/// A task that could still be chosen.
#[derive(Clone, Copy, Default)]
pub(super) struct Open {
    /// No less than the further interference that it tolerates.
    pub slack: f64,
    pub edge: u32,
    pub output: u32,
}

/// An input, and where its open tasks are in [`State::tasks`], from the most valuable down.
#[derive(Clone, Copy)]
pub(super) struct Row {
    pub input: u32,
    pub start: u32,
    pub end: u32,
}

/// The chosen inputs, followed by the undecided ones.
#[derive(Clone, Default)]
pub(super) struct State {
    pub rows: Vec<Row>,
    pub chosen: usize,
    pub tasks: Vec<Open>,
}

impl State {
    /// Every task that is worth something, with nothing decided.
    pub fn root(piece: &Piece) -> State {
        let mut root = State::default();
        for input in 0..piece.input_count() as u32 {
            let start = root.tasks.len();
            for at in piece.row(input).filter(|&at| piece.edges[at].value > 0) {
                let edge = &piece.edges[at];
                root.tasks.push(Open {
                    slack: piece.limit(edge.size),
                    edge: at as u32,
                    output: edge.output,
                });
            }
            root.tasks[start..].sort_by_key(|task| Reverse(piece.edges[task.edge as usize].value));
            let row = Row {
                input,
                start: start as u32,
                end: root.tasks.len() as u32,
            };
            root.rows.extend((row.start < row.end).then_some(row));
        }
        root
    }

    /// Keeps the tasks whose edges pass the test that `test_for` makes for their row. Returns whether
    /// every chosen input still has a task.
    #[inline(always)]
    pub fn retain<Test: Fn(u32) -> bool>(
        &mut self,
        test_for: impl Fn(bool, &[Open]) -> Test,
    ) -> bool {
        for (at, row) in self.rows.iter_mut().enumerate() {
            let open = &mut self.tasks[row.start as usize..row.end as usize];
            let (passes, mut kept) = (test_for(at < self.chosen, open), 0);
            for place in 0..open.len() {
                open[kept] = open[place];
                kept += usize::from(passes(open[place].edge));
            }
            row.end = row.start + kept as u32;
        }
        let is_alive = self.rows[..self.chosen]
            .iter()
            .all(|row| row.start < row.end);
        self.rows.retain(|row| row.start < row.end);
        is_alive
    }

    #[inline(always)]
    pub fn open(&self, row: &Row) -> &[Open] {
        &self.tasks[row.start as usize..row.end as usize]
    }

    pub fn exclude(&mut self, input: u32) {
        self.rows.retain(|row| row.input != input);
    }

    /// Becomes `parent` with `input` chosen. Returns whether every chosen input still has a task.
    #[inline(always)]
    pub fn include(&mut self, parent: &State, input: u32, sizes: &[f64]) -> bool {
        self.rows.clear();
        if self.tasks.len() < parent.tasks.len() {
            self.tasks.resize(parent.tasks.len(), Open::default());
        }
        let (mut end, mut place) = (0, None);
        for (at, row) in parent.rows.iter().enumerate() {
            let start = end;
            let is_own = row.input == input;
            for task in parent.open(row) {
                let slack = task.slack
                    - if is_own {
                        0.0
                    } else {
                        sizes[task.output as usize]
                    };
                self.tasks[end] = Open { slack, ..*task };
                end += usize::from(slack >= 0.0);
            }
            if end > start {
                place = place.or(is_own.then_some(self.rows.len()));
                self.rows.push(Row {
                    input: row.input,
                    start: start as u32,
                    end: end as u32,
                });
            } else if at < parent.chosen {
                return false;
            }
        }
        self.chosen = parent.chosen + 1;
        place
            .map(|place| self.rows[parent.chosen..=place].rotate_right(1))
            .is_some()
    }
}
