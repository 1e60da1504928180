//! Figures 5, 6 and 7 of the paper.

use crate::kernels::Task;
use crate::neural::Estimate;
use crate::neural::experiment::{Comparison, Results};
use crate::neural::extract::{Extraction, LAYERS, Similarity};
use crate::plot::{
    Axis, Bar, BarChart, BarSeries, Colour, Diagram, Edge, Figure, HeatMap, Node, Note, Ramp,
};
use crate::profile::{DEFAULT_STATES, Profile, TooLarge};

/// With more tasks than this, a diagram of them is a tangle.
const MOST_DRAWN: usize = 60;

/// Figure 5: the similarity of tasks at each layer, and the network extracted from it.
pub fn extraction(
    layers: &[Similarity; 2],
    extraction: &Extraction,
    task_names: &[String],
) -> Figure {
    let [hidden, output] = [0, 1].map(|layer| HeatMap {
        title: format!("Similarity at the {} layer", LAYERS[layer]),
        x_label: "task".into(),
        y_label: "task".into(),
        columns: task_names.to_vec(),
        rows: task_names.to_vec(),
        values: layers[layer].correlations().iter().copied().collect(),
        scale: Axis::new("correlation r").including([-1.0, 1.0]),
        ramp: Ramp::Diverging,
    });
    let figure = Figure::of(hidden).beside(output);
    if task_names.len() > MOST_DRAWN {
        return figure;
    }
    figure.below(pathways(extraction, task_names))
}

/// Each task stands between its input and its output, so that equal tasks stay apart.
fn pathways(extraction: &Extraction, task_names: &[String]) -> Diagram {
    let tasks = &extraction.tasks;
    let height = (tasks.len() as f64 / 4.0).max(1.2);
    let mut order: Vec<usize> = (0..tasks.len()).collect();
    order.sort_by_key(|&row| tasks[row]);
    let place =
        |index: usize, count: usize| (index as f64 + 0.5) * tasks.len() as f64 / count as f64;
    let task_node = |(column, &row): (usize, &usize)| {
        Node::new((place(column, tasks.len()), 0.0), &task_names[row])
    };
    let mut diagram = Diagram {
        title: "Extracted network".into(),
        nodes: order.iter().enumerate().map(task_node).collect(),
        ..Diagram::default()
    };
    let network = extraction.network();
    for (side, y) in [-height, height].into_iter().enumerate() {
        let (first, count) = (diagram.nodes.len(), network.sides()[side].len());
        diagram.nodes.extend((0..count).map(|component| Node {
            colour: Colour::series(side),
            ..Node::new((place(component, count), y), component.to_string())
        }));
        for (node, &row) in order.iter().enumerate() {
            let Task { input, output } = tasks[row];
            diagram.edges.push(match side {
                0 => Edge::new(first + input as usize, node),
                _ => Edge {
                    arrow: true,
                    ..Edge::new(node, first + output as usize)
                },
            });
        }
    }
    for (y, text) in [(-height, "inputs"), (0.0, "tasks"), (height, "outputs")] {
        diagram.notes.push(Note {
            at: (-0.4 * height - 0.2, y),
            text: text.into(),
        });
    }
    diagram
}

/// Figure 6: how many independent sets hold each pair of tasks.
pub fn pairings(extraction: &Extraction, task_names: &[String]) -> Result<Figure, TooLarge> {
    let graph = extraction.interference_graph();
    let counts = Profile::of(&graph, DEFAULT_STATES)?.pair_counts()?;
    Ok(Figure::of(super::profile::pair_heat_map(
        &counts, task_names,
    )))
}

/// Figure 7: the error of independent and of interfering sets of each size.
pub fn multitasking(results: &Results) -> Figure {
    let rows = &results.comparisons;
    let series = |label: &str, pick: fn(&Comparison) -> Estimate| BarSeries {
        label: label.into(),
        bars: rows
            .iter()
            .map(pick)
            .map(|estimate| Bar::new(estimate.mean, estimate.sem))
            .collect(),
    };
    let counts: Vec<String> = rows
        .iter()
        .map(|row| (row.test.df + 1).to_string())
        .collect();
    Figure::of(BarChart {
        title: "Multitasking performance".into(),
        x_label: "tasks performed at once".into(),
        groups: rows.iter().map(|row| row.size.to_string()).collect(),
        y: Axis::new("mean squared error"),
        series: vec![
            series("independent", |row| row.independent),
            series("interfering", |row| row.interfering),
        ],
    })
    .caption(format!(
        "Mean ± standard error across {} networks.",
        counts.join(", ")
    ))
}
