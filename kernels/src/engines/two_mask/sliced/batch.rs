//! Up to 512 search nodes, taken from the stack and worked on together.

use super::Layout;
use super::expand::Expansion;
use super::nodes::{self, Children, Nodes};
use super::scope::Scope;
use super::stack::Stack;
use super::stranded::Stranded;
use crate::engines::two_mask::{Form, Question, SLICED_NODES_PER_CHARGE, batch};
use crate::simd::{BIT_LANES, BitLanes, BitWork, LaneSet, Row, compiled};

/// One thread's working memory for a [`Question`].
pub(in crate::engines::two_mask) struct Batch<'a> {
    question: &'a Question<'a>,
    layout: &'a Layout,
    nodes: Nodes,
    scope: Scope,
    whole: Option<Scope>,
    scratch: Vec<Row>,
    children: Children,
}

fn component_count(question: &Question) -> usize {
    question.network.inputs().len() + question.network.outputs().len()
}

impl Batch<'_> {
    /// A dense network's components have so many partners that pairing them could outlast the
    /// search. Partners on one side never interfere, so it branches only on its shorter side.
    fn only_side(&self) -> Option<usize> {
        let [inputs, outputs] = self.question.network.sides();
        let is_dense = self.layout.complement.is_some();
        is_dense.then_some(usize::from(outputs.len() < inputs.len()))
    }
}

impl<'a> batch::Batch<'a, { BIT_LANES / 64 }> for Batch<'a> {
    type Stack = Stack;

    const LANES: usize = BIT_LANES;
    const NODES_PER_CHARGE: u64 = SLICED_NODES_PER_CHARGE;

    fn new(question: &'a Question<'a>) -> Batch<'a> {
        let Form::Sliced(layout) = &question.form else {
            unreachable!("a tree has nodes of one form")
        };
        Batch {
            question,
            layout,
            nodes: Nodes::new(component_count(question)),
            scope: Scope::new(layout.complement.is_some(), component_count(question)),
            whole: None,
            scratch: Vec::new(),
            children: Children::default(),
        }
    }

    fn root(question: &Question) -> Stack {
        // Later nodes are pruned before they are stacked; the root must meet the same condition.
        let sides = question.network.sides();
        let is_possible = sides.iter().all(|side| side.len() >= question.size);
        nodes::root(component_count(question), is_possible, question.size)
    }

    fn pop(&mut self, stack: &mut Stack) -> usize {
        let level = self.question.level;
        level.run_on_bit_lanes(Pop { batch: self, stack });
        self.nodes.count()
    }

    fn node_cost(&self) -> u64 {
        1 + (4 * self.scope.members().len() + self.scope.listed_count()) as u64 / 2048
    }

    fn need(&self, lane: usize) -> usize {
        self.nodes.need(lane)
    }

    fn complete(&self) -> LaneSet {
        self.nodes.complete()
    }

    fn chosen(&self, lane: usize) -> impl Iterator<Item = (usize, usize)> {
        let inputs = self.question.network.inputs().len();
        self.nodes.chosen_by(lane).map(move |component| {
            let side = usize::from(component >= inputs);
            (side, component - side * inputs)
        })
    }

    fn stranded(&mut self, lanes: LaneSet) -> LaneSet {
        let work = Stranded {
            network: self.question.network,
            whole: &mut self.whole,
            nodes: &self.nodes,
            scratch: &mut self.scratch,
        };
        self.question.level.run_on_bit_lanes(work) & lanes
    }

    fn expand(&mut self, lanes: LaneSet) -> [LaneSet; 2] {
        let expansion = Expansion {
            scope: &self.scope,
            only_side: self.only_side(),
            nodes: &self.nodes,
            scratch: &mut self.scratch,
            children: &mut self.children,
        };
        let survivors = self.question.level.run_on_bit_lanes(expansion);
        survivors.map(|survivors| survivors & lanes)
    }

    fn push(&mut self, kept: [LaneSet; 2], stack: &mut Stack) {
        self.question.level.run_on_bit_lanes(Push {
            batch: self,
            kept,
            stack,
        });
    }
}

struct Pop<'a, 'b> {
    batch: &'a mut Batch<'b>,
    stack: &'a mut Stack,
}

impl BitWork for Pop<'_, '_> {
    type Output = ();

    fn run<L: BitLanes>(self) {
        let Pop { batch, stack } = self;
        batch.nodes.pop::<L>(stack);
        let listed = (batch.layout.complement.as_ref()).unwrap_or(batch.question.network);
        compiled!(L, batch.scope.fit::<L>(listed, batch.nodes.is_open()));
    }
}

struct Push<'a, 'b> {
    batch: &'a Batch<'b>,
    kept: [LaneSet; 2],
    stack: &'a mut Stack,
}

impl BitWork for Push<'_, '_> {
    type Output = ();

    fn run<L: BitLanes>(self) {
        let Push { batch, kept, stack } = self;
        (batch.nodes).push::<L>(&batch.scope, &batch.children, kept, stack);
    }
}
