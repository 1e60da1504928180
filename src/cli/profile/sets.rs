//! Prints sets of tasks: the maximal ones, or the verdict on a given one.

use crate::formats::LabelledNetwork;
use crate::kernels::count::maximal_sets;
use crate::kernels::{Graph, Interference};
use crate::profile::Verdict;
use serde_json::json;
use std::io::{self, Write};

pub fn print_maximal(
    out: &mut impl Write,
    labelled: &LabelledNetwork,
    graph: &Graph,
    as_json: bool,
) -> io::Result<()> {
    let name = |task| {
        if as_json {
            json!(labelled.task_json(task)).to_string()
        } else {
            labelled.task_name(task)
        }
    };
    let names: Vec<String> = labelled.network.tasks().map(name).collect();
    let [start, separator, end] = if as_json {
        ["[", ",", "]\n"]
    } else {
        ["", ", ", "\n"]
    };
    maximal_sets(graph, |set| {
        out.write_all(start.as_bytes())?;
        for (place, &task) in set.iter().enumerate() {
            out.write_all(if place == 0 {
                b""
            } else {
                separator.as_bytes()
            })?;
            out.write_all(names[task].as_bytes())?;
        }
        out.write_all(end.as_bytes())
    })
}

pub fn print_verdict(
    out: &mut impl Write,
    labelled: &LabelledNetwork,
    verdict: &Verdict,
) -> io::Result<()> {
    let conflicts = &verdict.conflicts;
    let verdict = if conflicts.is_empty() {
        "can"
    } else {
        "cannot"
    };
    writeln!(out, "These tasks {verdict} run together.")?;
    for conflict in conflicts {
        let [a, b] = conflict.tasks;
        let cause = match conflict.interference {
            Interference::Divergent => {
                format!("both read {}", labelled.inputs.name(a.input as usize))
            }
            Interference::Convergent => {
                format!("both drive {}", labelled.outputs.name(a.output as usize))
            }
            Interference::Indirect(link) => format!("{} links them", labelled.task_name(link)),
        };
        let [a, b] = [a, b].map(|task| labelled.task_name(task));
        writeln!(
            out,
            "  {a} and {b}: {} interference ({cause})",
            conflict.kind()
        )?;
    }
    Ok(())
}
