//! Prints sets of tasks: the maximal ones, or the verdict on a given one.

use crate::kernels::count::maximal_sets;
use crate::kernels::{Graph, Interference};
use crate::profile::{Clash, Tasks, Verdict};
use crate::structure::Structure;
use serde_json::{Value, json};
use std::io::{self, Write};

pub fn print_maximal(
    out: &mut impl Write,
    tasks: Tasks,
    graph: &Graph,
    as_json: bool,
) -> io::Result<()> {
    let names = match json!(tasks) {
        Value::Array(tasks) if as_json => tasks.iter().map(Value::to_string).collect(),
        _ => tasks.names(),
    };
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
    structure: &Structure,
    verdict: &Verdict,
) -> io::Result<()> {
    let can = if verdict.clashes.is_empty() {
        "can"
    } else {
        "cannot"
    };
    writeln!(out, "These tasks {can} run together.")?;
    let levels = structure.levels();
    for &Clash { places, cause } in &verdict.clashes {
        let [a, b] = places.map(|place| structure.task_name(&verdict.tasks[place]));
        let Some((layer, conflict)) = cause else {
            writeln!(out, "  {a} and {b} interfere")?;
            continue;
        };
        let name = |side: usize, component: u32| levels[layer + side].0.name(component as usize);
        let cause = match conflict.interference {
            Interference::Divergent => format!("both read {}", name(0, conflict.tasks[0].input)),
            Interference::Convergent => format!("both drive {}", name(1, conflict.tasks[0].output)),
            Interference::Indirect(link) => {
                format!(
                    "{} -> {} links them",
                    name(0, link.input),
                    name(1, link.output)
                )
            }
        };
        writeln!(
            out,
            "  {a} and {b}: {} interference ({cause})",
            conflict.kind()
        )?;
    }
    Ok(())
}
