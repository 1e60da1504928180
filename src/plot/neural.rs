//! Figures 5, 6 and 7 of the paper.

use super::Figure;
use super::chart::{
    Axis, Bar, BarChart, ColourBar, Diagram, Edge, HeatMap, Key, Node, Side, Swatch,
};
use super::colour::Colour;
use crate::kernels::Monitor;
use crate::neural::experiment::Results;
use crate::neural::extract::{Extraction, LAYERS, Similarity};
use crate::profile::{CountError, DEFAULT_STATES, PairCounts};
use crate::report::words::rounded;

/// With more tasks than this, a diagram of them is a tangle.
const MOST_DRAWN: usize = 60;

/// Figure 5: the similarity of tasks at each layer, and the network extracted from it.
pub fn extraction(
    layers: &[Similarity; 2],
    extraction: &Extraction,
    task_names: &[String],
) -> Figure {
    let bar = ColourBar {
        palette: Colour::diverging,
        ..ColourBar::sequential(Axis::new("correlation r").fit([-1.0, 1.0]))
    };
    let maps = [0, 1].map(|layer| {
        let correlations = layers[layer].correlations();
        let map = HeatMap::of_tasks(task_names, correlations.iter().copied(), &bar);
        (format!("Similarity at the {} layer", LAYERS[layer]), map)
    });
    let network = (task_names.len() <= MOST_DRAWN).then(|| pathways(extraction, task_names));
    let figure = Figure::default().panels(maps).colour_bar(bar);
    let title = match extraction.is_clear() {
        true => "Extracted network",
        false => "Extracted network (not clear)",
    };
    figure.panels(network.map(|diagram| (title, diagram)))
}

/// Each task stands between its input and its output, so that equal tasks stay apart.
fn pathways(extraction: &Extraction, task_names: &[String]) -> Diagram {
    let (tasks, network) = (&extraction.tasks, extraction.network());
    let [inputs, outputs] = network.sides().each_ref().map(|side| side.len());
    let mut diagram = Diagram {
        lines: tasks.len(),
        headings: vec![(-1.0, "inputs"), (0.0, "tasks"), (1.0, "outputs")],
        ..Diagram::default()
    };
    for (x, count) in [(-1.0, inputs), (1.0, outputs)] {
        diagram.nodes.extend((0..count).map(|component| Node {
            // Blue and red stand for correlations in this figure.
            colour: Colour::GREY,
            ..Node::in_column(x, component, count, component)
        }));
    }
    let mut order: Vec<usize> = (0..tasks.len()).collect();
    order.sort_by_key(|&row| tasks[row]);
    for (line, row) in order.into_iter().enumerate() {
        let (node, task) = (diagram.nodes.len(), tasks[row]);
        (diagram.nodes).push(Node::in_column(0.0, line, tasks.len(), &task_names[row]));
        let from_input = Edge {
            arrow: false,
            ..Edge::arrow(task.input as usize, node)
        };
        (diagram.edges).extend([from_input, Edge::arrow(node, inputs + task.output as usize)]);
    }
    diagram
}

/// Figure 6: how many independent sets hold each pair of tasks.
pub fn pairings(extraction: &Extraction, task_names: &[String]) -> Result<Figure, CountError> {
    let graph = extraction.interference_graph();
    let counts = PairCounts::of(&graph, DEFAULT_STATES, &Monitor::default())?;
    Ok(super::profile::pairs(&counts, task_names))
}

/// Figure 7: the error of independent and of interfering sets of each size.
pub fn multitasking(results: &Results) -> Figure {
    const LABELS: [&str; 2] = ["independent", "interfering"];
    let (rows, mut bars) = (&results.comparisons, Vec::new());
    for (group, row) in rows.iter().enumerate() {
        for (index, estimate) in [row.independent, row.interfering].into_iter().enumerate() {
            let left = group as f64 + 0.15 + 0.36 * index as f64;
            bars.push(Bar {
                sides: [left, left + 0.34].map(|side| side / rows.len() as f64),
                value: estimate.mean,
                error: estimate.sem,
                colour: Colour::SERIES[index],
                striped: false,
                tip: format!(
                    "{}\n{} tasks: {}",
                    LABELS[index],
                    row.size,
                    rounded(estimate.mean)
                ),
            });
        }
    }
    let sizes: Vec<_> = rows.iter().map(|row| row.size.to_string()).collect();
    let counts = Vec::from_iter(rows.iter().map(|row| (row.test.df + 1).to_string())).join(", ");
    let chart = BarChart {
        x: Side::slots("tasks performed at once", &sizes),
        y: Axis::new("mean squared error"),
        bars,
        natural_width: 400.0,
    };
    Figure::default()
        .panels([("Multitasking performance", chart)])
        .legend([0, 1].map(|index| Key::new(LABELS[index], Swatch::Block, Colour::SERIES[index])))
        .caption(format!("Mean ± standard error across {counts} networks."))
}
