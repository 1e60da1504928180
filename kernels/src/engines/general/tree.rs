//! The search tree for "are there `need` independent vertices?", as the driver sees it.

use super::{descent, order};
use crate::Graph;
use crate::driver::{Slice, Tree, fingerprint};
use crate::model::subgraph::Subgraph;
use crate::simd::Level;
use crate::support::bits::Bits;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// The most vertices that fit the widest masks.
const MAX_MASKED: usize = 1024;

/// Some vertices of the ordered graph, renumbered from 0 so that they fit narrower masks.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Part {
    /// Empty for the whole graph.
    vertices: Vec<usize>,
    /// Another process builds it again from `vertices`.
    #[serde(skip)]
    graph: OnceLock<Graph>,
}

impl Part {
    /// The number of one of its vertices in the ordered graph.
    pub fn label(&self, vertex: usize) -> usize {
        self.vertices.get(vertex).copied().unwrap_or(vertex)
    }
}

/// A state of the search: `need` more vertices are wanted from `open`.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct State {
    pub part: Arc<Part>,
    /// The labels of the vertices taken so far.
    pub chosen: Vec<usize>,
    pub open: Bits,
    pub need: usize,
}

/// A child that is not yet built, so that waiting siblings share their memory.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Node {
    /// A state's children, for branches in increasing order.
    Fork(Arc<Fork>),
    /// The child of a fork that takes this vertex and no later branch.
    Child(Arc<Fork>, usize),
}

/// A state, and open vertices of which any solution takes at least one.
#[derive(Serialize, Deserialize)]
pub(crate) struct Fork {
    pub(super) state: State,
    pub(super) branches: Bits,
}

impl Fork {
    /// The children, in depth-first order.
    pub fn children(self: Arc<Fork>) -> Vec<Node> {
        let child = |vertex| Node::Child(self.clone(), vertex);
        self.branches.iter().map(child).collect()
    }

    fn child(&self, graph: &Graph, vertex: usize) -> State {
        let mut state = self.state.clone();
        let mut later = self.branches.clone();
        later.0[..vertex / 64].fill(0);
        later.0[vertex / 64] &= u64::MAX << (vertex % 64);
        state.open.subtract(&later.0);
        state.open.subtract(graph.words(vertex));
        state.chosen.push(state.part.label(vertex));
        state.need -= 1;
        state
    }
}

/// The tree. It finds the vertices of a set, as the graph was numbered before it was ordered.
pub(crate) struct Question<'a> {
    pub ordered: &'a Subgraph,
    pub simd: Level,
}

impl Tree for Question<'_> {
    type Node = Node;
    type Found = Vec<usize>;

    fn slice_nodes(&self) -> u64 {
        1024
    }

    fn layout(&self) -> u128 {
        fingerprint(&self.ordered.labels)
    }

    fn explore(&self, node: Node, limit: u64) -> Slice<Node, Vec<usize>> {
        let mut stack = vec![node];
        let mut nodes = 0;
        while let Some(node) = stack.pop() {
            let slice = match node {
                Node::Child(fork, vertex) => self.visit(
                    fork.child(self.graph(&fork.state.part), vertex),
                    limit - nodes,
                ),
                Node::Fork(fork) => Slice {
                    nodes: 1,
                    found: None,
                    rest: fork.children(),
                },
            };
            nodes += slice.nodes;
            if let Some(found) = slice.found {
                let found = Some(found.iter().map(|&v| self.ordered.labels[v]).collect());
                return Slice {
                    nodes,
                    found,
                    rest: Vec::new(),
                };
            }
            stack.extend(slice.rest.into_iter().rev());
            if nodes >= limit {
                break;
            }
        }
        stack.reverse();
        Slice {
            nodes,
            found: None,
            rest: stack,
        }
    }
}

impl Question<'_> {
    /// The sets of `need` vertices, by their last. It lies outside a cover by fewer cliques.
    pub fn root(&self, need: usize) -> Node {
        let graph = &self.ordered.graph;
        let mut uncovered = Bits::all(graph);
        order::remove_cliques(graph, &mut uncovered, need - 1);
        let first = uncovered.iter().next().unwrap_or(graph.vertex_count());
        let state = State {
            part: Arc::default(),
            chosen: Vec::new(),
            open: Bits::all(graph),
            need,
        };
        let branches = Bits::of(graph, first..graph.vertex_count());
        Node::Fork(Arc::new(Fork { state, branches }))
    }

    pub(super) fn graph<'a>(&'a self, part: &'a Part) -> &'a Graph {
        if part.vertices.is_empty() {
            return &self.ordered.graph;
        }
        part.graph
            .get_or_init(|| self.induced(&self.ordered.graph, part.vertices.clone()))
    }

    fn induced(&self, graph: &Graph, vertices: Vec<usize>) -> Graph {
        self.simd.vectorise(
            #[inline(always)]
            || Subgraph::new(graph, vertices).graph,
        )
    }

    /// Explores below `state` on the narrowest masks that hold its graph.
    pub(super) fn visit(&self, state: State, limit: u64) -> Slice<Node, Vec<usize>> {
        if state.need == 0 {
            return Slice {
                nodes: 1,
                found: Some(state.chosen),
                rest: Vec::new(),
            };
        }
        match state.open.0.len() {
            ..=1 => descent::explore::<1>(self, state, limit),
            2 => descent::explore::<2>(self, state, limit),
            3..=4 => descent::explore::<4>(self, state, limit),
            5..=8 => descent::explore::<8>(self, state, limit),
            9..=16 => descent::explore::<16>(self, state, limit),
            _ => self.visit_wide(state, limit),
        }
    }

    /// Renumbers the open vertices from 0, so that they fit narrower masks.
    pub(super) fn narrow(&self, state: State) -> State {
        let graph = self.induced(self.graph(&state.part), state.open.iter().collect());
        let open = Bits::all(&graph);
        let part = Part {
            vertices: state.open.iter().map(|v| state.part.label(v)).collect(),
            graph: graph.into(),
        };
        State {
            open,
            part: Arc::new(part),
            ..state
        }
    }

    /// One node of a graph too large for masks, bounded by a plain cover. It is charged as many
    /// nodes as take the same time, so that the budget and the slices keep their meaning.
    fn visit_wide(&self, state: State, limit: u64) -> Slice<Node, Vec<usize>> {
        let mut branches = state.open.clone();
        let size = self.simd.vectorise(
            #[inline(always)]
            || {
                order::remove_cliques(self.graph(&state.part), &mut branches, state.need - 1);
                state.open.len()
            },
        );
        let nodes = 1 + (size * branches.0.len() / 8192) as u64;
        if size <= MAX_MASKED && branches.iter().next().is_some() {
            let mut slice = self.visit(self.narrow(state), limit);
            slice.nodes += nodes;
            return slice;
        }
        let rest = Arc::new(Fork { state, branches }).children();
        Slice {
            nodes,
            found: None,
            rest,
        }
    }
}
