//! Lists of edges between named ends.

use super::{
    BadData, Entry, Format, Hints, MAX_COMPONENTS, MAX_ENTRIES, Reading, assemble, at_least_zero,
    excerpt, on_both_sides, sort,
};
use crate::labels::{LabelledGraph, LabelledNetwork, Labels, plain_integer};
use crate::structure::{LabelledDeep, Structure, Undirected};
use foldhash::HashMap;
use stroop_kernels::Graph;

/// Names that are whole numbers below this are looked up in an array, which is faster than hashing.
const SMALL_NUMBERS: u64 = 1 << 24;
const ABSENT: u32 = u32::MAX;

/// What is known of the two ends of the edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ends {
    /// The first is an input and the second an output, even where they have the same name.
    InputOutput,
    /// Both are nodes of one graph, which may or may not be directed, as under `from,to`.
    Nodes,
    /// As [`Ends::Nodes`], but undirected if the edges come in the order that NetworkX gives those
    /// of an undirected graph.
    NetworkX,
    /// Both are nodes of one undirected graph.
    Undirected,
    /// Nothing.
    Unknown,
}

/// Edges with weights, as they were listed. Weight 0 says that an edge is absent.
///
/// ```
/// use stroop_core::data::{EdgeList, Ends, Hints};
///
/// let mut list = EdgeList::new(Ends::Undirected);
/// list.add("color", "speech", 1.0)?;
/// list.add("speech", "word", 1.0)?;
/// let labelled = list.network(&Hints::default())?.value;
/// assert_eq!(labelled.inputs.name(1), "word");
/// # Ok::<(), stroop_core::data::BadData>(())
/// ```
#[derive(Clone, Debug)]
pub struct EdgeList {
    pub(super) ends: Ends,
    names: Vec<String>,
    by_number: Vec<u32>,
    by_name: HashMap<String, u32>,
    edges: Vec<Entry>,
    /// In a deep network, the hidden components between the ends of each edge, end to end.
    hidden: Vec<u32>,
}

impl EdgeList {
    /// A list without edges.
    pub fn new(ends: Ends) -> EdgeList {
        EdgeList {
            ends,
            names: Vec::new(),
            by_number: Vec::new(),
            by_name: HashMap::default(),
            edges: Vec::new(),
            hidden: Vec::new(),
        }
    }

    /// Enters a name, and gives its place in [`EdgeList::names`]. A graph has a vertex for each
    /// name, even if no edge mentions it.
    #[inline]
    pub fn node(&mut self, name: &str) -> Result<u32, BadData> {
        let next = self.names.len() as u32;
        if let Some(number) = plain_integer(name).filter(|&number| number < SMALL_NUMBERS) {
            let number = number as usize;
            if number >= self.by_number.len() {
                self.by_number.resize(number + 1, ABSENT);
            } else if self.by_number[number] != ABSENT {
                return Ok(self.by_number[number]);
            }
            self.by_number[number] = next;
        } else if let Some(&node) = self.by_name.get(name) {
            return Ok(node);
        } else {
            self.by_name.insert(name.into(), next);
        }
        self.names.push(name.into());
        match self.names.len() > 2 * MAX_COMPONENTS {
            true => Err(BadData::TooManyComponents),
            false => Ok(next),
        }
    }

    /// Adds an edge, and gives its ends as places in [`EdgeList::names`]. One that is repeated counts
    /// once, with its largest weight.
    #[inline]
    pub fn add(&mut self, first: &str, second: &str, weight: f64) -> Result<[u32; 2], BadData> {
        if !weight.is_finite() {
            let edge = format!(
                "the edge between `{}` and `{}`",
                excerpt(first),
                excerpt(second)
            );
            return Err(BadData::NotFinite(edge, weight));
        } else if self.edges.len() == MAX_ENTRIES {
            return Err(BadData::TooManyEntries);
        }
        // Most lists give the edges of one node together, which saves hashing its name.
        let start = match self.edges.last() {
            Some(&([last, _], _))
                if !first.starts_with(|c: char| c.is_ascii_digit())
                    && self.names[last as usize] == first =>
            {
                last
            }
            _ => self.node(first)?,
        };
        let ends = [start, self.node(second)?];
        self.edges.push((ends, weight));
        Ok(ends)
    }

    /// Lets the last edge pass through one more hidden component. Every edge must get as many.
    pub fn pass_through(&mut self, name: &str) -> Result<(), BadData> {
        let node = self.node(name)?;
        self.hidden.push(node);
        Ok(())
    }

    /// The number of names in each edge.
    pub(crate) fn level_count(&self) -> usize {
        2 + self.hidden.len() / self.edges.len().max(1)
    }

    /// The name that each edge has at one level, counted from its first end.
    pub(crate) fn mentioned_at(&self, level: usize) -> impl Iterator<Item = u32> {
        let hidden = self.level_count() - 2;
        self.edges()
            .enumerate()
            .map(move |(edge, ends)| match level {
                0 => ends[0],
                _ if level > hidden => ends[1],
                _ => self.hidden[edge * hidden + level - 1],
            })
    }

    pub(super) fn is_deep(&self) -> bool {
        !self.hidden.is_empty()
    }

    /// Every name, in the order of first mention.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The ends of each edge, as places in [`EdgeList::names`].
    pub fn edges(&self) -> impl ExactSizeIterator<Item = [u32; 2]> + Clone {
        self.edges.iter().map(|&(ends, _)| ends)
    }

    /// Whether it has as many edges as there are pairs of a first end and a second.
    pub(crate) fn is_complete(&self) -> bool {
        let [firsts, seconds] =
            [0, 1].map(|side| self.numbering(self.edges().map(|ends| ends[side])).1.len());
        firsts.min(seconds) > 1 && firsts * seconds == self.edges.len()
    }

    /// Whether some edge has weight 0.
    pub(crate) fn has_absent_edge(&self) -> bool {
        self.present().count() < self.edges.len()
    }

    /// The network with a task for each edge.
    pub fn network(self, hints: &Hints) -> Result<Reading<LabelledNetwork>, BadData> {
        self.structure(hints)?.network()
    }

    /// That network, or else the deep one, or the undirected graph that has no two sides.
    pub fn structure(mut self, hints: &Hints) -> Result<Reading<Structure>, BadData> {
        if self.is_deep() {
            return self.deep(hints);
        }
        let is_undirected = match hints.format {
            Some(format) => format == Format::Undirected,
            None => self.is_undirected()?,
        };
        let mut layout = "an edge list";
        if is_undirected {
            let sides = match self.sides() {
                // Unless the user says so, it could as well be an interference graph.
                Err(_) if hints.format.is_some() => return self.undirected(hints),
                sides => sides?,
            };
            let is_listed_by_side =
                self.ends != Ends::Undirected && self.present().all(|[a, _]| !sides[a as usize]);
            if hints.has_tolerance && !is_listed_by_side {
                return Err(BadData::UnknownSides);
            }
            // An absent edge may join two nodes of one side.
            self.edges
                .retain(|&([a, b], _)| sides[a as usize] != sides[b as usize]);
            for (ends, _) in self
                .edges
                .iter_mut()
                .filter(|(ends, _)| sides[ends[0] as usize])
            {
                ends.reverse();
            }
            layout = "an undirected edge list";
        }
        let ([inputs, outputs], shared) = self.renumber();
        let shape = [inputs.len(), outputs.len()];
        let mut labels = [inputs, outputs].map(Labels::listed);
        labels[0].is_either_end = is_undirected;
        sort(&mut self.edges);
        let warning = merge_repeats(&mut self.edges, |&[a, b]| {
            [labels[0].name(a as usize), labels[1].name(b as usize)].map(|name| excerpt(&name))
        })?;
        Ok(Reading {
            value: Structure::Network(assemble(shape, self.edges, labels, hints.threshold)?),
            layout,
            notes: Vec::from_iter(on_both_sides(shared)),
            warnings: warning.into_iter().collect(),
        })
    }

    /// The names of the `mentioned` nodes and their number, and the place of each node among them.
    fn level(&self, mentioned: impl Iterator<Item = u32>) -> ((Labels, usize), Vec<u32>) {
        let (places, nodes) = self.numbering(mentioned);
        let names = nodes.iter().map(|&node| self.names[node].clone());
        ((Labels::listed(names.collect()), nodes.len()), places)
    }

    fn deep(self, hints: &Hints) -> Result<Reading<Structure>, BadData> {
        if hints.format == Some(Format::Undirected) {
            return Err(BadData::Hidden);
        }
        let mut paths = Vec::from_iter(self.edges.iter().map(|&(_, weight)| (Vec::new(), weight)));
        let levels = Vec::from_iter((0..self.level_count()).map(|at| {
            let (level, places) = self.level(self.mentioned_at(at));
            for ((path, _), node) in paths.iter_mut().zip(self.mentioned_at(at)) {
                path.push(places[node as usize]);
            }
            level
        }));
        paths.sort_by(|a, b| a.0.cmp(&b.0));
        let warning = merge_repeats(&mut paths, |path| {
            let names = (path.iter().zip(&levels)).map(|(&at, level)| level.0.name(at as usize));
            let mut names = Vec::from_iter(names.map(|name| excerpt(&name)));
            let output = names.pop().unwrap_or_default();
            [names.join(" -> "), output]
        })?;
        let threshold = at_least_zero(hints.threshold.unwrap_or(0.0))?;
        paths.retain(|(_, weight)| weight.abs() > threshold);
        let deep = Structure::Deep(LabelledDeep::of_paths(levels, paths)?);
        Ok(Reading {
            warnings: warning.into_iter().collect(),
            ..Reading::new(deep, "a list of the tasks of a deep network")
        })
    }

    fn undirected(mut self, hints: &Hints) -> Result<Reading<Structure>, BadData> {
        let ((nodes, node_count), places) = self.level(0..self.names.len() as u32);
        let loops = self.present().filter(|[a, b]| a == b).count();
        self.edges.retain(|([a, b], _)| a != b);
        for (ends, _) in &mut self.edges {
            *ends = ends.map(|node| places[node as usize]);
            ends.sort_unstable();
        }
        sort(&mut self.edges);
        // Many lists give each edge from both ends, so a repeat is worth no warning.
        merge_repeats(&mut self.edges, |ends| {
            ends.map(|at| excerpt(&nodes.name(at as usize)))
        })?;
        let graph = Undirected {
            nodes,
            node_count,
            edges: self.edges,
        };
        let graph = graph.above(at_least_zero(hints.threshold.unwrap_or(0.0))?);
        Ok(Reading {
            warnings: Vec::from_iter(ignoring_loops(loops)),
            ..Reading::new(Structure::Undirected(graph), "an undirected edge list")
        })
    }

    /// The undirected graph with a vertex for each name.
    pub fn graph(self, hints: &Hints) -> Result<Reading<LabelledGraph>, BadData> {
        if self.is_deep() {
            return Err(BadData::Hidden);
        }
        let threshold = at_least_zero(hints.threshold.unwrap_or(0.0))?;
        let mut graph = Graph::new(self.names.len())?;
        let (places, nodes) = self.numbering(0..self.names.len() as u32);
        let names: Vec<_> = nodes.iter().map(|&node| self.names[node].clone()).collect();
        let mut loops = 0;
        for &([a, b], _) in self
            .edges
            .iter()
            .filter(|(_, weight)| weight.abs() > threshold)
        {
            graph.add_edge(places[a as usize] as usize, places[b as usize] as usize);
            loops += usize::from(a == b);
        }
        Ok(Reading {
            value: LabelledGraph {
                graph,
                vertices: Labels::from(names),
            },
            layout: "an edge list",
            notes: Vec::new(),
            warnings: Vec::from_iter(ignoring_loops(loops)),
        })
    }

    pub(super) fn present(&self) -> impl Iterator<Item = [u32; 2]> + Clone {
        (self.edges.iter()).filter_map(|&(ends, weight)| (weight != 0.0).then_some(ends))
    }

    pub(crate) fn is_bipartite(&self) -> bool {
        self.sides().is_ok()
    }

    /// Whether each node is an output, if the edges are undirected. In each connected piece, the
    /// node that was mentioned first is an input.
    fn sides(&self) -> Result<Vec<bool>, BadData> {
        // A union-find over two copies of each node: 2n as an input, and 2n + 1 as an output.
        let mut parents: Vec<u32> = (0..2 * self.names.len() as u32).collect();
        let root = |parents: &mut [u32], mut at: u32| {
            while parents[at as usize] != at {
                parents[at as usize] = parents[parents[at as usize] as usize];
                at = parents[at as usize];
            }
            at
        };
        for [a, b] in self.present() {
            let (x, y) = (root(&mut parents, 2 * a), root(&mut parents, 2 * b + 1));
            if x == y ^ 1 {
                let [a, b] = [a, b].map(|node| excerpt(&self.names[node as usize]));
                return Err(BadData::NotBipartite(a, b));
            }
            let (low, high) = (x.min(y), x.max(y));
            (parents[high as usize], parents[high as usize ^ 1]) = (low, low ^ 1);
        }
        let nodes = 0..self.names.len() as u32;
        Ok(nodes
            .map(|node| root(&mut parents, 2 * node) % 2 == 1)
            .collect())
    }

    /// Numbers each end of the edges from 0, and gives up the names of each, with the number that
    /// both ends share.
    fn renumber(&mut self) -> ([Vec<String>; 2], usize) {
        let [(firsts, inputs), (seconds, outputs)] =
            [0, 1].map(|side| self.numbering(self.edges().map(|ends| ends[side])));
        for (ends, _) in &mut self.edges {
            *ends = [firsts[ends[0] as usize], seconds[ends[1] as usize]];
        }
        let shared = inputs
            .iter()
            .filter(|&&node| seconds[node] != ABSENT)
            .count();
        let mut name = |node: usize, is_needed_again| match is_needed_again {
            true => self.names[node].clone(),
            false => std::mem::take(&mut self.names[node]),
        };
        let inputs = inputs
            .into_iter()
            .map(|node| name(node, seconds[node] != ABSENT))
            .collect();
        let outputs = outputs.into_iter().map(|node| name(node, false)).collect();
        ([inputs, outputs], shared)
    }

    /// A place for each of the `mentioned` nodes, and the node at each place. Numbers are put in
    /// order, so that a network reads as its matrix would.
    fn numbering(&self, mentioned: impl Iterator<Item = u32>) -> (Vec<u32>, Vec<usize>) {
        let mut is_seen = vec![false; self.names.len()];
        let nodes = mentioned.map(|node| node as usize);
        let mut nodes: Vec<_> = nodes
            .filter(|&node| !std::mem::replace(&mut is_seen[node], true))
            .collect();
        let numbered = nodes
            .iter()
            .map(|&node| Some((plain_integer(&self.names[node])?, node)));
        if let Some(mut numbered) = numbered.collect::<Option<Vec<_>>>() {
            numbered.sort_unstable_by_key(|&(number, _)| number);
            nodes = numbered.into_iter().map(|(_, node)| node).collect();
        }
        let mut places = vec![ABSENT; self.names.len()];
        nodes
            .iter()
            .zip(0..)
            .for_each(|(&node, place)| places[node] = place);
        (places, nodes)
    }
}

fn ignoring_loops(count: usize) -> Option<String> {
    (count > 0).then(|| format!("edges from a vertex to itself are ignored ({count} found)"))
}

/// Keeps each of the sorted `edges` once, with its largest weight, and gives a warning if any repeat.
/// `named` gives an edge's two ends as a message quotes them.
fn merge_repeats<Ends: Clone + PartialEq>(
    edges: &mut Vec<(Ends, f64)>,
    named: impl Fn(&Ends) -> [String; 2],
) -> Result<Option<String>, BadData> {
    let (listed, mut repeat, mut contradiction) = (edges.len(), None, None);
    edges.dedup_by(|&mut (ref ends, weight), kept| {
        if *ends == kept.0 {
            repeat.get_or_insert_with(|| ends.clone());
            if (weight == 0.0) != (kept.1 == 0.0) {
                contradiction = Some(ends.clone());
            } else if (weight.abs(), weight) > (kept.1.abs(), kept.1) {
                kept.1 = weight;
            }
        }
        *ends == kept.0
    });
    if let Some([input, output]) = contradiction.as_ref().map(&named) {
        return Err(BadData::Contradiction(input, output));
    }
    let repeats = listed - edges.len();
    Ok(repeat.as_ref().map(named).map(|[input, output]| {
        format!("repeated edges count once ({repeats} found, first {input} -> {output})")
    }))
}
