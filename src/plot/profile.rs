//! The paper's Figures 1, 2 and 6, for any small network.

use super::Figure;
use super::canvas::Stroke;
use super::chart::{Axis, ColourBar, Diagram, Edge, HeatMap, Key, Node, Swatch};
use super::colour::Colour;
use crate::formats::LabelledNetwork;
use crate::kernels::{Interference, Task};
use crate::profile::{PairCounts, conflicts};

/// The most tasks whose graphs can be read in a drawing.
pub const MAX_DRAWN_TASKS: usize = 48;

/// The most tasks in a heat map.
pub const MAX_MAPPED_TASKS: usize = 300;

const CHOSEN: Colour = Colour::INK;
// Each kind has its own stroke as well as its own colour, so that it survives printing in grey.
const CONVERGENT: (Colour, Stroke) = (Colour::SERIES[0], Stroke::Solid);
const DIVERGENT: (Colour, Stroke) = (Colour::SERIES[4], Stroke::Dashed);
const INDIRECT: (Colour, Stroke) = (Colour::SERIES[3], Stroke::Dotted);

/// Figure 6: how many independent sets hold each pair of tasks. Pairs that interfere are white.
pub fn pairs(pairs: &PairCounts, task_names: &[String]) -> Figure {
    let counts = pairs.to_array();
    let largest = counts.iter().copied().fold(2.0, f64::max);
    let axis = Axis::new("independent sets that hold both tasks").whole();
    let bar = ColourBar {
        white_zero: true,
        ..ColourBar::sequential(axis.log(largest > 1e3).fit([1.0, largest]))
    };
    let map = HeatMap::of_tasks(task_names, counts.iter().copied(), &bar);
    Figure::default()
        .panels([("Multitasking profile", map)])
        .colour_bar(bar)
        .caption("Sets of two or more tasks. The diagonal counts those that hold the task.")
}

/// Figures 1 and 2: the network and its interference graph, with the `chosen` tasks in bold.
pub fn graphs(labelled: &LabelledNetwork, chosen: &[Task], chosen_name: &str) -> Figure {
    let mut keys = vec![Key::new(chosen_name, Swatch::Line(Stroke::Solid), CHOSEN)];
    let network = ("Network", network(labelled, chosen));
    let graph = (
        "Interference graph",
        interference(labelled, chosen, &mut keys),
    );
    Figure::default().panels([network, graph]).legend(keys)
}

/// Inputs, outputs and tasks, where a task through which two chosen ones interfere is drawn like
/// indirect interference. Unused components are left out.
fn network(labelled: &LabelledNetwork, chosen: &[Task]) -> Diagram {
    let network = &labelled.network;
    let used = network.sides().each_ref().map(|side| {
        Vec::from_iter((0..side.len()).filter(|&component| !side.neighbours(component).is_empty()))
    });
    let mut diagram = Diagram {
        lines: used[0].len().max(used[1].len()),
        headings: vec![(-1.0, "inputs"), (1.0, "outputs")],
        ..Diagram::default()
    };
    for (x, used, labels) in [
        (-1.0, &used[0], &labelled.inputs),
        (1.0, &used[1], &labelled.outputs),
    ] {
        let node =
            |(line, &component)| Node::in_column(x, line, used.len(), labels.name(component));
        diagram.nodes.extend(used.iter().enumerate().map(node));
    }
    let line = |side: usize, of: u32| used[side].partition_point(|&other| other < of as usize);
    let links: Vec<Task> = conflicts(network, chosen)
        .filter_map(|conflict| conflict.link())
        .filter(|link| !chosen.contains(link))
        .collect();
    for task in network.tasks() {
        let mut edge = Edge::arrow(line(0, task.input), used[0].len() + line(1, task.output));
        if chosen.contains(&task) {
            (edge.colour, edge.width) = (CHOSEN, 2.5);
        } else if links.contains(&task) {
            ((edge.colour, edge.stroke), edge.width) = (INDIRECT, 2.5);
        }
        diagram.edges.push(edge);
    }
    diagram.edges.sort_by(|a, b| a.width.total_cmp(&b.width));
    diagram
}

/// Tasks on a circle, joined in a colour and a stroke for each kind of interference.
fn interference(labelled: &LabelledNetwork, chosen: &[Task], keys: &mut Vec<Key>) -> Diagram {
    let tasks: Vec<Task> = labelled.network.tasks().collect();
    let lines = tasks.len().div_ceil(2);
    let node = |(index, task): (usize, &Task)| {
        // Down the right of the circle and up its left, in even steps, so that each label has a line.
        let (side, line) = match index < lines {
            true => (1.0, index),
            false => (-1.0, 2 * lines - 1 - index),
        };
        let mut node = Node::in_column(side, line, lines, drawn_name(labelled, *task));
        node.at.0 *= (1.0 - (1.9 * (node.at.1 - 0.5)).powi(2)).sqrt();
        if chosen.contains(task) {
            node.colour = CHOSEN;
        }
        node
    };
    let mut diagram = Diagram {
        lines,
        nodes: tasks.iter().enumerate().map(node).collect(),
        ..Diagram::default()
    };
    for conflict in conflicts(&labelled.network, &tasks) {
        let (colour, stroke) = match conflict.interference {
            Interference::Convergent => CONVERGENT,
            Interference::Divergent => DIVERGENT,
            Interference::Indirect(_) => INDIRECT,
        };
        let is_chosen = conflict.tasks.iter().all(|task| chosen.contains(task));
        diagram.edges.push(Edge {
            ends: (conflict.tasks).map(|task| tasks.partition_point(|&other| other < task)),
            colour,
            width: if is_chosen { 3.0 } else { 1.5 },
            stroke,
            arrow: false,
        });
        let key = Key::new(conflict.kind(), Swatch::Line(stroke), colour);
        if !keys.contains(&key) {
            keys.push(key);
        }
    }
    diagram
}

/// A task's name in a figure.
fn drawn_name(labelled: &LabelledNetwork, task: Task) -> String {
    let input = labelled.inputs.name(task.input as usize);
    format!("{input}→{}", labelled.outputs.name(task.output as usize))
}
