//! Prints the results of `--null` and `--what-if`.

use super::counts::{range, table};
use crate::profile::{Change, Comparison, Edit, Null};
use std::io::{self, Write};

/// The changes that are shown without `--json`.
const SHOWN_CHANGES: usize = 10;

pub fn print_null(out: &mut impl Write, null: &Null) -> io::Result<()> {
    let (samples, capacity, effective) = (null.samples, &null.capacity, &null.effective_capacity);
    writeln!(
        out,
        "\nCompared with {samples} random networks that have the same degrees\n"
    )?;
    let row = |name: &str, of: &Comparison, decimals: usize, can_be_estimate: bool| {
        let mark = |exact: bool| {
            if can_be_estimate && !exact {
                "≈ "
            } else {
                ""
            }
        };
        let observed = range([of.observed_lower, of.observed_upper], decimals);
        vec![
            name.into(),
            format!("{}{observed}", mark(of.observed_exact)),
            range([of.lower_mean, of.upper_mean], decimals.max(2)),
            format!(
                "{:.decimals$} to {:.decimals$}",
                of.interval[0], of.interval[1]
            ),
            format!("{:.4}", of.p_value),
        ]
    };
    let rows = [
        row("capacity", capacity, 0, false),
        row("effective capacity", effective, 4, true),
    ];
    let header = vec![
        "",
        "this network",
        "random mean",
        "95% interval",
        "p, two-sided",
    ];
    writeln!(out, "{}", table(header, rows.into_iter(), 1))?;
    if capacity.exact_count < samples || !capacity.observed_exact {
        writeln!(
            out,
            "\nCapacity was proved in {} of the {samples} random networks. Where it is only bounded, the \
             interval and p take the\nleast favourable case. A larger --budget may narrow them.",
            capacity.exact_count
        )?;
    }
    if effective.exact_count < samples {
        let estimated = samples - effective.exact_count;
        writeln!(
            out,
            "\nEffective capacity was estimated in {estimated} of the {samples} random networks."
        )?;
    }
    Ok(())
}

pub fn print_changes(out: &mut impl Write, changes: &[Change]) -> io::Result<()> {
    let gains = changes
        .iter()
        .filter(|change| change.gain == Some(1))
        .count();
    let is_unsettled = |change: &&Change| change.gain.is_none() && change.gain_upper == 1;
    let unsettled = changes.iter().filter(is_unsettled).count();
    let proved = if unsettled > 0 { "are proved to " } else { "" };
    writeln!(
        out,
        "\nOf {} changes to one task, {gains} {proved}raise the capacity by 1.",
        changes.len()
    )?;
    if unsettled > 0 {
        writeln!(
            out,
            "Another {unsettled} might. A larger --budget may settle them."
        )?;
    }
    if changes.is_empty() {
        return Ok(());
    }
    let row = |change: &Change| {
        let edit = match change.change {
            Edit::CopyInput => "copy its input",
            Edit::Remove => "remove it",
        };
        let gain = range([change.gain_lower, change.gain_upper].map(f64::from), 0);
        vec![
            change.task.to_string(),
            edit.into(),
            gain,
            change.pairs_freed.to_string(),
        ]
    };
    let rows = changes.iter().take(SHOWN_CHANGES).map(row);
    writeln!(
        out,
        "\n{}",
        table(vec!["task", "change", "gain", "pairs freed"], rows, 2)
    )?;
    if changes.len() > SHOWN_CHANGES {
        writeln!(
            out,
            "\nThese are the first {SHOWN_CHANGES}; --json lists them all."
        )?;
    }
    Ok(())
}
