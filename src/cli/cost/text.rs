//! Lays out costs as paragraphs and tables.

use crate::cli::layout::{number, table};
use crate::cost::{
    Choice, Direction, IntensityCost, IntensityStudy, InteractionCost, InteractionStudy, JointCost,
    ModelCost, ModelFile, Response, TaskSetCost,
};
use crate::formats::{LabelledNetwork, Labels};
use crate::kernels::{Interference, Task};

pub fn model(file: &ModelFile, cost: &ModelCost) -> Vec<String> {
    let mut paragraphs = Vec::new();
    if let (Some(study), Some(cost)) = (&file.intensity, &cost.intensity) {
        paragraphs.extend(intensity(study, cost, &file.outputs));
    }
    if let (Some(study), Some(cost)) = (&file.interaction, &cost.interaction) {
        paragraphs.extend(interaction(study, cost, file));
    }
    paragraphs
}

fn intensity(study: &IntensityStudy, cost: &IntensityCost, outputs: &Labels) -> Vec<String> {
    let mut paragraphs = Vec::new();
    let row = |(index, &(response, required)): (usize, &(Response, Option<f64>))| {
        let relation = match response.direction {
            Direction::AtLeast => ">=",
            Direction::Below => "<",
        };
        let prefix = if outputs.is_given() { "" } else { "output " };
        let (output, threshold) = (outputs.name(response.output), response.threshold);
        [
            format!("{prefix}{output} {relation} {threshold}"),
            number(cost.probabilities[index], 6),
            required.map_or("-".into(), |probability| probability.to_string()),
            number(cost.achieved_probabilities[index], 6),
        ]
    };
    if !study.responses.is_empty() {
        let header = [
            "response",
            "P under [control]",
            "P required",
            "P under optimal control",
        ];
        paragraphs.push(table(header, study.responses.iter().enumerate().map(row)));
    }
    if !study.targets().is_empty() {
        let control = &cost.optimal_control;
        // Large weights need control so small that six places would show it as 0.
        let is_small = |values: &[f64]| values.iter().all(|value| value.abs() < 1e-3);
        let are_inputs_small = is_small(&control.gain) && is_small(&control.offset);
        let cell = |value: f64, is_small: bool| match is_small && value != 0.0 {
            true => format!("{value:9.2e}"),
            false => format!("{value:9.6}"),
        };
        let dimension = |at| {
            [
                study.dimensions.name(at).into(),
                cell(control.gain[at], are_inputs_small),
                cell(control.offset[at], are_inputs_small),
            ]
        };
        let output = |at| {
            [
                outputs.name(at).into(),
                cell(
                    control.bias[at],
                    are_inputs_small && is_small(&control.bias),
                ),
            ]
        };
        paragraphs.extend([
            format!(
                "Intensity cost {}, from a rest gain of {}. The optimal control:",
                number(cost.intensity_cost, 6),
                cost.rest_gain
            ),
            table(
                ["dimension", " gain", " offset"],
                (0..control.gain.len()).map(dimension),
            ),
            table(["output", " bias"], (0..control.bias.len()).map(output)),
        ]);
    }
    let divergence = cost.kl_without_cross_edges.map(|value| number(value, 6));
    let rows = [
        [
            "mutual information".into(),
            number(cost.mutual_information, 6),
        ],
        [
            "KL without cross edges".into(),
            divergence.unwrap_or("unknown without `direct_edges`".into()),
        ],
    ];
    paragraphs.push(table(["dependence under [control]", "nats"], rows));
    paragraphs
}

fn interaction(study: &InteractionStudy, cost: &InteractionCost, file: &ModelFile) -> Vec<String> {
    let names = |choice: Choice| {
        let input = choice.input.map(|input| file.inputs.name(input as usize));
        let output = file.outputs.name(choice.output as usize);
        [output, input.unwrap_or("nothing".into())].map(String::from)
    };
    let row = |(choice, cost): (Choice, f64)| {
        let [output, input] = names(choice);
        [output, input, number((-cost).exp(), 6), number(cost, 6)]
    };
    let header = ["output", "responds to", "probability", "interaction cost"];
    let mut paragraphs = vec![table(header, study.pathways.choices().map(row))];
    if let Some(cost) = cost.joint {
        let parts = study
            .responses
            .iter()
            .map(|&choice| names(choice).join(" responds to "));
        paragraphs.push(joint(
            &format!("that {}", Vec::from_iter(parts).join(" and ")),
            cost,
        ));
    }
    if let Some(trained) = cost.trained {
        let rows = [
            (
                "each task alone",
                trained.single_task_mse,
                trained.single_task_sem,
            ),
            (
                "all at once",
                trained.multitasking_mse,
                trained.multitasking_sem,
            ),
        ];
        let rows = rows.map(|(name, mse, sem)| [name.into(), number(mse, 3), number(sem, 2)]);
        let networks = format!("{} trained networks", trained.networks);
        paragraphs.push(table([&networks, "MSE", "standard error"], rows));
    }
    paragraphs
}

fn joint(event: &str, cost: JointCost) -> String {
    let [cost, probability] =
        [cost.interaction_cost, cost.joint_probability].map(|value| number(value, 6));
    format!("Interaction cost {cost}: the probability {event} is {probability}.")
}

pub fn tasks(labelled: &LabelledNetwork, cost: &TaskSetCost) -> Vec<String> {
    let row = |(&task, &cost): (&Task, &f64)| {
        [
            labelled.task_name(task),
            number((-cost).exp(), 6),
            number(cost, 6),
        ]
    };
    let verdict = cost
        .conflict
        .map_or("The tasks are independent.".into(), |conflict| {
            let [a, b] = conflict.tasks.map(|task| labelled.task_name(task));
            let caveat = match conflict.interference {
                Interference::Divergent => ", which this cost does not charge for",
                _ => "",
            };
            format!(
                "Tasks {a} and {b} have {} interference{caveat}.",
                conflict.kind()
            )
        });
    let rows = cost.places.iter().zip(&cost.task_costs).map(row);
    vec![
        table(["task", "probability", "interaction cost"], rows),
        joint("of all these responses", cost.joint),
        format!(
            "Excess over performing each alone: {}.\n{verdict}",
            number(cost.excess_cost, 6)
        ),
    ]
}
