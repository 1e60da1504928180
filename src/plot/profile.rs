//! The paper's Figures 1, 2 and 6, for any small network.

use crate::formats::LabelledNetwork;
use crate::plot::{Axis, Colour, Diagram, Edge, HeatMap, Key, Node, Note, Swatch};
use crate::profile::{PairCounts, conflicts};
use stroop_kernels::{Interference, Task};

/// The most tasks whose graphs can be read in a drawing.
pub const MAX_DRAWN_TASKS: usize = 48;

/// The most tasks in a heat map.
pub const MAX_MAPPED_TASKS: usize = 300;

const CHOSEN: Colour = Colour::INK;
const INDIRECT: Colour = Colour::series(2);

/// Figure 6: how many independent sets hold each pair of tasks. Pairs that interfere are blank.
pub fn pair_heat_map(pairs: &PairCounts, task_names: &[String]) -> HeatMap {
    let blank_if_none = |&count: &f64| if count > 0.0 { count } else { f64::NAN };
    let values: Vec<f64> = pairs.to_array().iter().map(blank_if_none).collect();
    let largest = values.iter().copied().fold(1.0, f64::max);
    let scale = Axis::new("independent sets that hold both tasks");
    HeatMap {
        title: "Multitasking profile".into(),
        x_label: "task".into(),
        y_label: "task".into(),
        columns: task_names.into(),
        rows: task_names.into(),
        values,
        scale: if largest > 1e3 {
            scale.log(true)
        } else {
            scale.whole().including([0.0, 1.0])
        },
        ..HeatMap::default()
    }
}

/// Figures 1 and 2a: inputs, outputs and tasks. The `chosen` tasks are bold, and so is any other
/// through which two of them interfere. Unused components are left out.
pub fn network_diagram(labelled: &LabelledNetwork, chosen: &[Task], chosen_name: &str) -> Diagram {
    let network = &labelled.network;
    let used = network.sides().each_ref().map(|side| {
        (0..side.len())
            .filter(|&component| !side.neighbours(component).is_empty())
            .collect::<Vec<_>>()
    });
    let height = used[0].len().max(used[1].len()).max(2) as f64 - 1.0;
    let mut diagram = Diagram {
        title: "Network".into(),
        ..Diagram::default()
    };
    for (side, (labels, name)) in [(&labelled.inputs, "inputs"), (&labelled.outputs, "outputs")]
        .into_iter()
        .enumerate()
    {
        let x = side as f64 * (0.6 * height).max(1.5);
        let top = (used[side].len() as f64 - 1.0) / 2.0;
        let node = |(place, &component): (usize, &usize)| {
            Node::new((x, top - place as f64), labels.name(component))
        };
        diagram
            .nodes
            .extend(used[side].iter().enumerate().map(node));
        diagram.notes.push(Note {
            at: (x, height / 2.0 + (0.13 * height).clamp(0.3, 0.8)),
            text: name.into(),
        });
    }
    let place = |side: usize, component: u32| {
        used[side].partition_point(|&other| other < component as usize)
    };
    let arrow = |task: Task| Edge {
        arrow: true,
        ..Edge::new(place(0, task.input), used[0].len() + place(1, task.output))
    };
    let links: Vec<Task> = conflicts(network, chosen)
        .filter_map(|conflict| conflict.link())
        .filter(|link| !chosen.contains(link))
        .collect();
    let others = network
        .tasks()
        .filter(|task| !chosen.contains(task) && !links.contains(task));
    diagram.edges.extend(others.map(|task| Edge {
        colour: Colour::GREY.mix(Colour::WHITE, 0.35),
        ..arrow(task)
    }));
    diagram.edges.extend(links.iter().map(|&task| Edge {
        colour: INDIRECT,
        width: 2.0,
        dashed: true,
        ..arrow(task)
    }));
    diagram.edges.extend(chosen.iter().map(|&task| Edge {
        colour: CHOSEN,
        width: 2.5,
        ..arrow(task)
    }));
    diagram
        .legend
        .push(Key::new(chosen_name, Swatch::Line, CHOSEN));
    if !links.is_empty() {
        diagram
            .legend
            .push(Key::new("indirect link", Swatch::Dashes, INDIRECT));
    }
    diagram
}

/// Figure 2b: tasks on a circle, joined in a colour for each kind of interference.
pub fn interference_diagram(labelled: &LabelledNetwork, chosen: &[Task]) -> Diagram {
    let tasks: Vec<Task> = labelled.network.tasks().collect();
    let node = |(place, task): (usize, &Task)| {
        // Down the right of a circle and up its left, in even steps, so that each label has a line.
        let lines = tasks.len().div_ceil(2);
        let side = if place < lines { 1.0 } else { -1.0 };
        let y = side * 1.7 * (0.5 - (place % lines) as f64 / (lines.max(2) - 1) as f64);
        let x = side * (1.0 - y * y).sqrt();
        let colour = if chosen.contains(task) {
            CHOSEN
        } else {
            Colour::PALE
        };
        Node {
            colour,
            ..Node::new((x, y), drawn_name(labelled, *task))
        }
    };
    let mut diagram = Diagram {
        title: "Interference graph".into(),
        nodes: tasks.iter().enumerate().map(node).collect(),
        ..Diagram::default()
    };
    for conflict in conflicts(&labelled.network, &tasks) {
        let [from, to] = conflict
            .tasks
            .map(|task| tasks.partition_point(|&other| other < task));
        let colour = colour_of(conflict.interference);
        let dashed = conflict.link().is_some();
        let width = if conflict.tasks.iter().all(|task| chosen.contains(task)) {
            3.0
        } else {
            1.2
        };
        diagram.edges.push(Edge {
            colour,
            dashed,
            width,
            ..Edge::new(from, to)
        });
        let key = Key::new(
            conflict.kind(),
            if dashed { Swatch::Dashes } else { Swatch::Line },
            colour,
        );
        if !diagram.legend.contains(&key) {
            diagram.legend.push(key);
        }
    }
    diagram
}

/// A task's name in a figure.
pub fn drawn_name(labelled: &LabelledNetwork, task: Task) -> String {
    format!(
        "{}→{}",
        labelled.inputs.name(task.input as usize),
        labelled.outputs.name(task.output as usize)
    )
}

fn colour_of(interference: Interference) -> Colour {
    match interference {
        Interference::Divergent => Colour::series(0),
        Interference::Convergent => Colour::series(1),
        Interference::Indirect(_) => INDIRECT,
    }
}
