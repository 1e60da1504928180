//! Up to 256 search nodes, taken from the stack and worked on together.

use super::expand::Expansion;
use super::scope::Scope;
use super::stack::{Children, Stack};
use super::stranded::Stranded;
use super::{Layout, number};
use crate::simd::{LANES, LaneSet, LaneWork, Lanes, Plane};
use crate::two_mask::{Form, Question, batch};

/// One thread's working memory for a [`Question`].
pub(in crate::two_mask) struct Batch<'a> {
    question: &'a Question<'a>,
    layout: &'a Layout,
    /// The nodes' bits: which components are open, which are chosen, and the tasks still needed.
    planes: Vec<Plane>,
    scope: Scope,
    scratch: Vec<Plane>,
    children: Children,
}

fn component_count(question: &Question) -> usize {
    question.network.inputs().len() + question.network.outputs().len()
}

fn node_bits(question: &Question) -> usize {
    2 * component_count(question) + (usize::BITS - question.size.leading_zeros()) as usize
}

impl Batch<'_> {
    fn need_planes(&self) -> &[Plane] {
        &self.planes[2 * component_count(self.question)..]
    }

    /// A dense network's components have so many partners that pairing them could outlast the
    /// search. Partners on one side never interfere, so it branches only on its shorter side.
    fn only_side(&self) -> Option<usize> {
        let [inputs, outputs] = self.question.network.sides();
        let is_dense = self.layout.complement.is_some();
        is_dense.then_some(usize::from(outputs.len() < inputs.len()))
    }
}

impl<'a> batch::Batch<'a> for Batch<'a> {
    type Stack = Stack;

    const LANES: usize = LANES;

    fn new(question: &'a Question<'a>) -> Batch<'a> {
        let Form::Sliced(layout) = &question.form else {
            unreachable!("a tree has nodes of one form")
        };
        Batch {
            question,
            layout,
            planes: vec![Plane::NONE; node_bits(question)],
            scope: Scope::new(layout.complement.is_some()),
            scratch: Vec::new(),
            children: Children::new(node_bits(question)),
        }
    }

    fn root(question: &Question) -> Stack {
        // Later nodes are pruned before they are stacked; the root must meet the same condition.
        let sides = question.network.sides();
        let is_possible = sides.iter().all(|side| side.len() >= question.size);
        let count = component_count(question);
        let masks = (0..2 * count).map(|place| is_possible && place < count);
        let need = (0..node_bits(question) - 2 * count).map(|bit| question.size >> bit & 1 == 1);
        Stack::single(masks.chain(need))
    }

    fn pop(&mut self, stack: &mut Stack) -> usize {
        self.question.level.run_on_lanes(Pop { batch: self, stack })
    }

    fn node_cost(&self) -> u64 {
        1 + (4 * self.scope.members().len() + self.scope.listed_count()) as u64 / 2048
    }

    fn need(&self, lane: usize) -> usize {
        number::in_lane(self.need_planes(), lane)
    }

    fn complete(&self) -> LaneSet {
        let bits = self.need_planes().iter();
        bits.fold(LaneSet::below(LANES), |lanes, &bit| lanes - bit.members())
    }

    fn chosen(&self, lane: usize) -> [Vec<u32>; 2] {
        let count = component_count(self.question);
        let (inputs, outputs) =
            self.planes[count..2 * count].split_at(self.question.network.inputs().len());
        [inputs, outputs].map(|side| {
            (0..)
                .zip(side)
                .filter(|(_, plane)| plane.members().contains(lane))
                .map(|(component, _)| component)
                .collect()
        })
    }

    fn stranded(&mut self, lanes: LaneSet) -> LaneSet {
        let count = component_count(self.question);
        let work = Stranded {
            scope: (self.layout.whole).get_or_init(|| Scope::whole(self.question.network)),
            chosen: &self.planes[count..2 * count],
            scratch: &mut self.scratch,
        };
        self.question.level.run_on_lanes(work).members() & lanes
    }

    fn expand(&mut self, lanes: LaneSet) -> [LaneSet; 2] {
        let (count, only_side) = (component_count(self.question), self.only_side());
        let (open, rest) = self.planes.split_at_mut(count);
        let (chosen, need) = rest.split_at_mut(count);
        let expansion = Expansion {
            scope: &self.scope,
            only_side,
            alive: Plane(lanes.0),
            open,
            chosen,
            need,
            scratch: &mut self.scratch,
            children: &mut self.children,
        };
        expansion.run(self.question.level).map(Plane::members)
    }

    fn push(&mut self, kept: [LaneSet; 2], stack: &mut Stack) {
        self.question.level.run_on_lanes(Push {
            children: &mut self.children,
            kept: kept.map(|lanes| Plane(lanes.0)),
            stack,
        });
    }
}

struct Pop<'a, 'b> {
    batch: &'a mut Batch<'b>,
    stack: &'a mut Stack,
}

impl LaneWork for Pop<'_, '_> {
    type Output = usize;

    #[inline(always)]
    fn run<L: Lanes>(self) -> usize {
        let Batch {
            question,
            layout,
            planes,
            scope,
            ..
        } = self.batch;
        let count = self.stack.pop(planes);
        scope.fit::<L>(
            layout.complement.as_ref().unwrap_or(question.network),
            &planes[..component_count(question)],
        );
        count
    }
}

struct Push<'a> {
    children: &'a mut Children,
    kept: [Plane; 2],
    stack: &'a mut Stack,
}

impl LaneWork for Push<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self) {
        let alive = L::interleave(L::load(&self.kept[0]), L::load(&self.kept[1]));
        self.stack.push(self.children, alive);
    }
}
