//! Up to 32 priced nodes, taken from the stack and worked on together.

use super::bound::Children;
use super::edges::Set;
use super::parents::{Parents, take_lanes};
use super::rows::{ComponentAt, Components, EdgeRows};
use super::scope::Scope;
use super::stack::{Above, NEED, PICK, PRICES, Stack};
use super::tuning::{NO_STEP, UNIT, price_by_degree};
use super::{Edges, MAX_SIDE, PARENTS};
use crate::engines::two_mask::{Form, Question, batch};
use crate::mask::Mask;
use crate::simd::{ByteLanes, ByteWork, HalfRow, Row, compiled};

/// A scope that still holds all that is open is checked for a surplus only this often.
const BATCHES_BETWEEN_FITS: u32 = 4;

/// One thread's working memory for a [`Question`]. Lanes 2i and 2i + 1 hold the children of node i.
pub(in crate::engines::two_mask) struct Batch<'a> {
    question: &'a Question<'a>,
    edges: &'a Edges,
    scope: Scope,
    components: Components,
    rows: EdgeRows,
    /// The components that each child has chosen, in order. Those past its last are arbitrary.
    chosen: Vec<Row>,
    /// The most components that any of them has chosen.
    depth: usize,
    /// The batches so far.
    age: u32,
    need: Row,
    pick: Row,
    /// The children whose parents need no more tasks.
    complete: u64,
    /// The children that may hold a solution.
    survivors: u64,
}

fn edges_of<'a>(question: &'a Question) -> &'a Edges {
    match &question.form {
        Form::Priced(edges) => edges,
        Form::Sliced(_) => unreachable!("a tree has nodes of one form"),
    }
}

/// The bytes in a node.
fn fields(question: &Question) -> usize {
    edges_of(question).chosen_field() + question.size
}

impl Batch<'_> {
    /// Fits the scope to the `parents`, of which some `stay` from the last batch.
    #[inline(always)]
    fn fit_scope<B: ByteLanes>(&mut self, parents: &mut Parents<B>, has_popped: bool, stay: u64) {
        let mut components = self.components.view();
        self.age += 1;
        let mut is_due = self.age.is_multiple_of(BATCHES_BETWEEN_FITS);
        if has_popped {
            for side in 0..2 {
                for index in Set::below(self.edges.counts[side]) - self.scope.sets[side] {
                    is_due |= *parents.stack.at(side * MAX_SIDE + index % MAX_SIDE) != [0; PARENTS];
                }
            }
        }
        if is_due {
            let mut open = [Set::EMPTY; 2];
            for (side, open) in open.iter_mut().enumerate() {
                let mut is_open = [[0u8; 64]; 2];
                let flags = is_open.as_flattened_mut();
                for member in &self.scope.sides[side].members {
                    let lanes = !B::load(&components[member.at].carry).is_zero().places();
                    flags[usize::from(member.component) % MAX_SIDE] = u8::from(lanes & stay != 0);
                }
                if has_popped {
                    for (flag, field) in flags[..self.edges.counts[side]]
                        .iter_mut()
                        .zip(side * MAX_SIDE..)
                    {
                        *flag |= u8::from(*parents.stack.at(field) != [0; PARENTS]);
                    }
                }
                *open = Mask([
                    !B::load(&Row(is_open[0])).is_zero().places(),
                    !B::load(&Row(is_open[1])).is_zero().places(),
                ]);
            }
            for (side, left) in self.scope.fit(self.edges, open).into_iter().enumerate() {
                for index in left {
                    components[ComponentAt::of((side * MAX_SIDE + index) as u8)].carry = Row::ZERO;
                }
            }
        }
    }

    /// Moves the first of the children in `lanes` to the stack, until at most `left` remain.
    fn spill(&mut self, lanes: &mut u64, left: usize, stack: &mut Stack) {
        while lanes.count_ones() as usize > left {
            let count = (lanes.count_ones() as usize - left).min(PARENTS);
            let order = take_lanes(lanes, 0, count);
            self.question.level.run_on_byte_lanes(Push {
                batch: self,
                stack,
                order,
            });
            stack.len += count;
            stack.reserve();
        }
    }

    fn chosen_components(&self, lane: usize) -> impl Iterator<Item = usize> + Clone {
        let count = self.question.size - batch::Batch::need(self, lane);
        self.chosen[..count]
            .iter()
            .map(move |row| row.0[2 * lane].into())
    }
}

impl<'a> batch::Batch<'a, 1> for Batch<'a> {
    type Stack = Stack;

    const LANES: usize = PARENTS;
    const NODES_PER_CHARGE: u64 = 1;

    fn new(question: &'a Question<'a>) -> Batch<'a> {
        Batch {
            question,
            edges: edges_of(question),
            scope: Scope::default(),
            components: Components::new(),
            rows: EdgeRows::new(edges_of(question)),
            chosen: vec![Row::ZERO; question.size],
            depth: 0,
            age: 0,
            need: Row::ZERO,
            pick: Row::ZERO,
            complete: 0,
            survivors: 0,
        }
    }

    fn root(question: &Question) -> Stack {
        let edges = edges_of(question);
        let degree = |component: usize| edges.neighbours[component].len();
        let mut stack = Stack::new(fields(question), 1);
        let mut root = stack.above(fields(question));
        let mut set = |field: usize, value: u8| root.at(field)[0] = value;
        let mut busiest = 0;
        for (task, edge) in question.network.tasks().zip(PRICES..) {
            let ends = [task.input as usize, MAX_SIDE + task.output as usize];
            for end in ends {
                set(
                    end,
                    NO_STEP - price_by_degree(edges.rounds > 0)[degree(end).min(15)],
                );
                busiest = std::cmp::max_by_key(end, busiest, |&end| degree(end));
            }
            let touched = degree(ends[0]) + degree(ends[1]) - 1;
            for field in (edge..edges.chosen_field()).step_by(edges.count()) {
                set(field, ((usize::from(UNIT) + touched / 2) / touched) as u8);
            }
        }
        set(PICK, busiest as u8);
        set(NEED, question.size as u8);
        stack.len = 1;
        stack
    }

    fn pop(&mut self, stack: &mut Stack) -> usize {
        self.advance([Mask::EMPTY; 2], stack)
    }

    fn advance(&mut self, kept: [Mask<1>; 2], stack: &mut Stack) -> usize {
        let mut stay = interleaved(kept);
        self.spill(&mut stay, PARENTS, stack);
        let popped = stack.len.min(PARENTS - stay.count_ones() as usize);
        stack.len -= popped;
        let level = self.question.level;
        match self.edges.rounds {
            0 => level.run_on_byte_lanes(Pop::<false> {
                batch: self,
                stack,
                popped,
                stay,
            }),
            _ => level.run_on_byte_lanes(Pop::<true> {
                batch: self,
                stack,
                popped,
                stay,
            }),
        }
        popped + stay.count_ones() as usize
    }

    fn node_cost(&self) -> u64 {
        self.edges.node_cost()
    }

    fn need(&self, lane: usize) -> usize {
        self.need.0[2 * lane].into()
    }

    fn complete(&self) -> Mask<1> {
        even_lanes(self.complete)
    }

    fn chosen(&self, lane: usize) -> impl Iterator<Item = (usize, usize)> {
        let components = self.chosen_components(lane);
        components.map(|component| (component / MAX_SIDE, component % MAX_SIDE))
    }

    fn stranded(&mut self, lanes: Mask<1>) -> Mask<1> {
        let neighbours = &self.edges.neighbours;
        let is_stranded = |&lane: &usize| {
            let mut chosen = self.chosen_components(lane);
            let (mut reached, mut shared) = ([Set::EMPTY; 2], [Set::EMPTY; 2]);
            for component in chosen.clone() {
                shared[component / MAX_SIDE] |=
                    reached[component / MAX_SIDE] & neighbours[component];
                reached[component / MAX_SIDE] |= neighbours[component];
            }
            chosen
                .any(|component| (neighbours[component] - shared[component / MAX_SIDE]).is_empty())
        };
        lanes.into_iter().filter(is_stranded).collect()
    }

    fn expand(&mut self, lanes: Mask<1>) -> [Mask<1>; 2] {
        [0, 1].map(|child| even_lanes(self.survivors >> child) & lanes)
    }

    fn push(&mut self, kept: [Mask<1>; 2], stack: &mut Stack) {
        self.spill(&mut interleaved(kept), 0, stack);
    }
}

/// Runs of 1, 2, 4, … 32 bits, with gaps as long between them.
const RUNS: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0x0000_0000_ffff_ffff,
];

/// Moves bit 2i to bit i.
fn even_lanes(bits: u64) -> Mask<1> {
    let close_gaps = |bits: u64, step: usize| (bits | bits >> (1 << step)) & RUNS[step + 1];
    Mask([(0..5).fold(bits & RUNS[0], close_gaps)])
}

/// The lanes of these children of each node.
fn interleaved(children: [Mask<1>; 2]) -> u64 {
    let spread = |lanes: Mask<1>| {
        (0..5).rfold(lanes.0[0], |bits, step| {
            (bits | bits << (1 << step)) & RUNS[step]
        })
    };
    spread(children[0]) | spread(children[1]) << 1
}

/// Bounds the children of the `popped` nodes just above the top of the stack, and of those that `stay`.
struct Pop<'a, 'b, const RELAXED: bool> {
    batch: &'a mut Batch<'b>,
    stack: &'a mut Stack,
    popped: usize,
    stay: u64,
}

impl<const RELAXED: bool> ByteWork for Pop<'_, '_, RELAXED> {
    type Output = ();

    fn run<B: ByteLanes>(self) {
        compiled!(B, {
            let Pop {
                batch,
                stack,
                popped,
                stay,
            } = self;
            let (fields, mut blank) = (fields(batch.question), [0; PARENTS]);
            let stack = if popped > 0 {
                stack.above(fields)
            } else {
                Above::blank(fields, &mut blank)
            };
            let mut parents = Parents::<B>::new(stack, popped, stay);
            batch.fit_scope(&mut parents, popped > 0, stay);
            let (need, pick) = (
                parents.get(NEED, &batch.need),
                parents.get(PICK, &batch.pick),
            );
            let used = u64::MAX >> (64 - 2 * (popped + stay.count_ones() as usize));
            batch.depth = 0;
            for (place, row) in batch.chosen.iter_mut().enumerate() {
                let need_before = B::splat((batch.question.size - place) as u8);
                if need.at_most(need_before).places() & used == 0 {
                    break;
                }
                let earlier = parents.get(batch.edges.chosen_field() + place, row);
                (*row, batch.depth) = (
                    need.equal(need_before).select(pick, earlier).store(),
                    place + 1,
                );
            }
            batch.complete = need.is_zero().places();

            let need = need.minus(B::load(&const { Row::alternating(0, 1) }));
            let children = Children::<B, RELAXED>::new(
                batch.edges,
                &batch.scope,
                batch.components.view(),
                &mut batch.rows,
                need,
            );
            // SAFETY: `Stack::above` checked the number of fields.
            let (survivors, pick) = unsafe { children.bound(&mut parents, pick) };
            (batch.survivors, batch.need, batch.pick) = (survivors, need.store(), pick.store());
        })
    }
}

struct Push<'a, 'b> {
    batch: &'a mut Batch<'b>,
    stack: &'a mut Stack,
    order: HalfRow,
}

impl ByteWork for Push<'_, '_> {
    type Output = ();

    fn run<B: ByteLanes>(self) {
        compiled!(B, {
            let Push {
                batch,
                stack,
                order,
            } = self;
            let (order, mut children) = (B::order(order), stack.above(fields(batch.question)));
            let components = batch.components.view();
            for side in &batch.scope.sides {
                for member in &side.members {
                    *children.at(member.component.into()) =
                        B::gather(&components[member.at].carry, &order);
                }
            }
            *children.at(NEED) = B::gather(&batch.need, &order);
            *children.at(PICK) = B::gather(&batch.pick, &order);
            let EdgeRows { prices, shares, .. } = &mut batch.rows;
            for (first, rows) in [(PRICES, prices), (PRICES + batch.edges.count(), shares)] {
                let rows = &mut rows[..];
                if !rows.is_empty() {
                    for entry in &batch.scope.sides[0].lists {
                        // SAFETY: each kind that is used has a row and a field for every edge.
                        unsafe {
                            *children.of_edge(first, entry.edge) =
                                B::gather(&entry.edge.within(rows).value, &order)
                        };
                    }
                }
            }
            for (place, chosen) in batch.chosen[..batch.depth].iter().enumerate() {
                *children.at(batch.edges.chosen_field() + place) = B::gather(chosen, &order);
            }
        })
    }
}
