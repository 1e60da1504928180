//! The tasks of an edge list as written, and how they become a network.

use super::error::{Problem, excerpt};
use super::{LabelledNetwork, Labels, cell, words};
use foldhash::{HashMap, HashSet};
use stroop_kernels::{Network, Task};

pub(super) struct List {
    pub tasks: Vec<Task>,
    /// The names in the first column and in the second.
    pub names: [Vec<String>; 2],
}

impl List {
    pub fn network(&self) -> Network {
        Network::from_tasks(
            self.names[0].len(),
            self.names[1].len(),
            self.tasks.iter().copied(),
        )
        .expect("its components were counted")
    }

    fn ends(&self, task: &Task) -> [&str; 2] {
        [
            &self.names[0][task.input as usize],
            &self.names[1][task.output as usize],
        ]
    }

    /// Whether the first task is in words and is unlike all the others, as a header would be.
    pub fn starts_apart(&self) -> bool {
        let [first, rest @ ..] = &self.tasks[..] else {
            return false;
        };
        let [a, b] = self.ends(first);
        let is_apart = |task: &Task| {
            let [c, d] = self.ends(task);
            a != c && b != d && a != d && b != c && !words::are_akin(a, c) && !words::are_akin(b, d)
        };
        // In a list of single letters, only the usual headings stand out.
        let is_lettered = self.names.iter().flatten().all(|name| name.len() == 1);
        let is_heading =
            ["ab", "ij", "io", "uv", "xy"].contains(&format!("{a}{b}").to_lowercase().as_str());
        (is_heading || !is_lettered)
            && !rest.is_empty()
            && cell::is_text(a)
            && cell::is_text(b)
            && rest.iter().all(is_apart)
    }

    /// Whether no other line gives the first task.
    pub fn starts_once(&self) -> bool {
        matches!(&self.tasks[..], [first, rest @ ..] if !rest.is_empty() && !rest.contains(first))
    }

    /// Whether every name is 0 or 1.
    pub fn is_binary(&self) -> bool {
        self.names
            .iter()
            .flatten()
            .all(|name| cell::is_binary(name))
    }

    /// If the lines could also be an undirected bipartite graph with its edges either way round:
    /// a name that is in both columns, and that graph.
    ///
    /// Unless both columns are known to name the same nodes, numbers are taken to count each side
    /// on its own, except where every edge joins the low ones to the high.
    pub fn as_undirected(&self, shares_nodes: bool) -> Option<(String, List)> {
        if !shares_nodes && self.numbers_overlap() {
            return None;
        }
        let inputs: HashSet<&str> = self.names[0].iter().map(String::as_str).collect();
        let name = self.names[1]
            .iter()
            .find(|name| inputs.contains(name.as_str()))?;
        let oriented = self.oriented().ok()?;
        // An undirected graph does not list an edge from both ends.
        (oriented.network().task_count() == self.network().task_count())
            .then(|| (name.clone(), oriented))
    }

    fn numbers_overlap(&self) -> bool {
        let (mut low, mut high) = (0, u64::MAX);
        for task in &self.tasks {
            let [Some(a), Some(b)] = self.ends(task).map(cell::plain_integer) else {
                return false;
            };
            (low, high) = (low.max(a.min(b)), high.min(a.max(b)));
            if low >= high {
                return true;
            }
        }
        false
    }

    /// Whether the lines come as NetworkX writes an undirected graph: node by node, never to return.
    pub fn is_in_adjacency_order(&self) -> bool {
        let mut done = HashSet::default();
        self.tasks.chunk_by(|a, b| a.input == b.input).all(|tasks| {
            done.insert(self.ends(&tasks[0])[0])
                && tasks.iter().all(|task| !done.contains(self.ends(task)[1]))
        })
    }

    /// Takes both columns to name the same nodes, and splits them into two sides. In each connected
    /// piece, the node that comes first in the first column is an input.
    pub fn oriented(&self) -> Result<List, Problem> {
        let (mut nodes, mut known) = (Vec::new(), HashMap::default());
        let node_of = self.names.each_ref().map(|names| {
            let number = |name| {
                *known.entry(name).or_insert_with(|| {
                    nodes.push(name);
                    nodes.len() - 1
                })
            };
            names.iter().map(number).collect::<Vec<_>>()
        });
        let ends = |task: &Task| {
            [
                node_of[0][task.input as usize],
                node_of[1][task.output as usize],
            ]
        };
        let side_of = two_sides(nodes.len(), self.tasks.iter().map(ends))
            .map_err(|[a, b]| Problem::NotBipartite(excerpt(nodes[a]), excerpt(nodes[b])))?;
        let mut names = [Vec::new(), Vec::new()];
        let place = |(&name, &side): (&&String, &usize)| {
            names[side].push(name.clone());
            names[side].len() as u32 - 1
        };
        let place_of: Vec<u32> = nodes.iter().zip(&side_of).map(place).collect();
        let task = |[a, b]: [usize; 2]| {
            let (input, output) = if side_of[a] == 0 { (a, b) } else { (b, a) };
            Task {
                input: place_of[input],
                output: place_of[output],
            }
        };
        Ok(List {
            tasks: self.tasks.iter().map(ends).map(task).collect(),
            names,
        })
    }

    /// The network, and how many lines repeat a task, with the first that does.
    ///
    /// Numbered components are put in order, so that a network reads as its matrix would.
    pub fn into_network(mut self) -> (LabelledNetwork, Option<(usize, Task)>) {
        let places = self.names.each_mut().map(sort_if_numbers);
        for task in &mut self.tasks {
            task.input = places[0][task.input as usize];
            task.output = places[1][task.output as usize];
        }
        let network = self.network();
        let repeats = self.tasks.len() - network.task_count();
        let mut seen = vec![false; network.task_count()];
        let is_repeat = |&task: &Task| {
            network
                .task_index(task)
                .is_some_and(|index| std::mem::replace(&mut seen[index], true))
        };
        let example = (repeats > 0)
            .then(|| self.tasks.into_iter().find(is_repeat))
            .flatten();
        let [inputs, outputs] = self.names.map(Labels::from);
        (
            LabelledNetwork {
                weights: None,
                network,
                inputs,
                outputs,
            },
            example.map(|task| (repeats, task)),
        )
    }
}

/// The side, 0 or 1, of each node of a bipartite graph; or an edge that closes an odd cycle.
fn two_sides(
    count: usize,
    edges: impl Iterator<Item = [usize; 2]>,
) -> Result<Vec<usize>, [usize; 2]> {
    let mut neighbours = vec![Vec::new(); count];
    for [a, b] in edges {
        neighbours[a].push(b);
        neighbours[b].push(a);
    }
    let mut side_of = vec![None; count];
    for root in 0..count {
        let mut pending = vec![(root, *side_of[root].get_or_insert(0))];
        while let Some((node, side)) = pending.pop() {
            for other in std::mem::take(&mut neighbours[node]) {
                match side_of[other].replace(1 - side) {
                    None => pending.push((other, 1 - side)),
                    Some(same) if same == side => return Err([node, other]),
                    Some(_) => {}
                }
            }
        }
    }
    Ok(side_of.into_iter().flatten().collect())
}

/// Sorts `names` if all are numbers, and returns the new place of each.
fn sort_if_numbers(names: &mut Vec<String>) -> Vec<u32> {
    let mut places: Vec<u32> = (0..names.len() as u32).collect();
    let numbers = names
        .iter()
        .zip(0..)
        .map(|(name, old)| Some((cell::plain_integer(name)?, old)));
    if let Some(mut numbers) = numbers.collect::<Option<Vec<(u64, usize)>>>() {
        numbers.sort_unstable();
        numbers
            .iter()
            .zip(0..)
            .for_each(|(&(_, old), new)| places[old] = new);
        *names = numbers
            .iter()
            .map(|&(_, old)| std::mem::take(&mut names[old]))
            .collect();
    }
    places
}
