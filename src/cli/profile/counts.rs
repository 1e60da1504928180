//! Prints a profile's capacity, its table by size and its pair counts.

use crate::cli::Origin;
use crate::formats::spreadsheet_text;
use crate::profile::{PairCounts, Profile, Tasks};
use crate::structure::Structure;
use comfy_table::{CellAlignment, Table, presets};
use std::io::{self, Write};

/// The most tasks whose pair counts fit across a terminal.
pub const MAX_TABULATED_TASKS: usize = 20;

/// Beyond this size, a table of estimates shows only round sizes.
const EVERY_SIZE_UP_TO: usize = 40;

pub fn print_summary(
    out: &mut impl Write,
    origin: &Origin,
    structure: &Structure,
    profile: &Profile,
) -> io::Result<()> {
    let size = |(count, [_, name]): (usize, [&str; 2])| {
        format!("{count} {}", name.trim_start_matches("weighted "))
    };
    let (sizes, tasks) = (
        Vec::from_iter(structure.sizes().into_iter().map(size)),
        profile.tasks.count(),
    );
    writeln!(out, "{origin}: {}", sizes.join(", "))?;
    match profile.capacity {
        Some(capacity) => writeln!(out, "capacity {capacity}")?,
        None => writeln!(
            out,
            "capacity {} to {} (proved bounds)",
            profile.lower, profile.upper
        )?,
    }
    if tasks == 0 {
        return Ok(());
    }
    let peak = profile.peak;
    let (value, is_estimate) = (rounded(peak.value), peak.size > profile.exact_up_to);
    let value = if is_estimate {
        format!("≈ {value} ± {:.4} (estimate)", peak.sem)
    } else {
        value
    };
    writeln!(out, "effective capacity {value}, at size {}\n", peak.size)?;
    print_sizes(out, profile)?;
    for within in &profile.within {
        let mean = range([within.lower_mean, within.upper_mean], 2);
        write!(
            out,
            "\nExpected capacity within {} random tasks ≈ {mean} ± {:.2}",
            within.size, within.sem
        )?;
        writeln!(
            out,
            " ({} of {} samples solved exactly)",
            within.exact_count, within.samples
        )?;
    }
    Ok(())
}

fn print_sizes(out: &mut impl Write, profile: &Profile) -> io::Result<()> {
    let known = profile.p_gamma.len() - 1;
    let last = known.max(profile.expected_capacity.len() - 1);
    let is_shown = |&size: &usize| {
        size <= EVERY_SIZE_UP_TO
            || size < profile.sets_by_size.len()
            || [profile.peak.size, known].contains(&size)
            || size.is_multiple_of(10usize.pow(size.ilog10()) / 2)
    };
    let row = |size: usize| {
        let mark = if size > profile.exact_up_to {
            "≈ "
        } else {
            ""
        };
        // A size past the capacity has no sets. Any other that is missing is not known.
        let missing = || String::from(if size > profile.upper { "0" } else { "" });
        let chance = |factor: f64| match profile.log10_p_gamma.get(size) {
            Some(log) => format!("{mark}{}", from_logarithm(log + factor.log10())),
            None => missing(),
        };
        let mut row = vec![
            size.to_string(),
            profile
                .sets_by_size
                .get(size)
                .map_or_else(missing, |sets| sets.0.to_string()),
            chance(1.0),
            chance(size as f64),
        ];
        if !profile.exact {
            let error = profile
                .p_gamma_relative_sem
                .get(size)
                .filter(|_| size > profile.exact_up_to);
            row.push(error.map_or_else(String::new, |share| format!("{:.3}%", 100.0 * share)));
        }
        row.push(match profile.expected_capacity.get(size) {
            Some(mean) if profile.expected_capacity_exact || size == 1 => format!("{mean:.4}"),
            Some(mean) => format!("≈ {mean:.3} ± {:.3}", profile.expected_capacity_sem[size]),
            None => String::new(),
        });
        row
    };
    let mut header = vec![
        "size γ",
        "independent sets",
        "p_γ",
        "effective capacity γ·p_γ",
    ];
    header.extend((!profile.exact).then_some("error"));
    header.push("expected capacity");
    writeln!(
        out,
        "{}",
        table(header, (1..=last).filter(is_shown).map(row), 0)
    )?;
    if !profile.exact || !profile.expected_capacity_exact {
        writeln!(out, "\n≈ marks an estimate. Errors are standard errors.")?;
    }
    if known < profile.lower {
        writeln!(
            out,
            "Sets of more than {known} tasks exist, but p_γ could not be estimated reliably for them."
        )?;
    }
    Ok(())
}

pub fn print_pairs(out: &mut impl Write, profile: &Profile) -> io::Result<()> {
    let tasks = profile.tasks.count();
    if tasks > MAX_TABULATED_TASKS && profile.exact {
        return writeln!(
            out,
            "\nFor the sets that hold each pair of tasks, add --pairs or --heat-map FIGURE."
        );
    }
    let Some(pairs) = profile.pair_counts.as_ref().filter(|_| tasks > 0) else {
        return Ok(());
    };
    writeln!(
        out,
        "\nIndependent sets of two or more tasks that hold each pair (diagonal: that hold the task)\n"
    )?;
    let row = |(a, task)| {
        let name = format!("{:>2}  {}", a + 1, task);
        let counts = (0..tasks).map(|b| pairs.get(a, b).to_string());
        [name].into_iter().chain(counts).collect()
    };
    let header = [String::new()]
        .into_iter()
        .chain((1..=tasks).map(|task| task.to_string()));
    let rows = profile.tasks.names().into_iter().enumerate().map(row);
    writeln!(out, "{}", table(Vec::from_iter(header), rows, 1))
}

fn rounded(value: f64) -> String {
    format!("{value:.4}")
}

/// The number with this decimal logarithm, which may be far too small for `f64`.
fn from_logarithm(log: f64) -> String {
    if log >= -3.0 {
        return rounded(10f64.powf(log));
    }
    // Digits that round up to 10 belong to the next power.
    let power = (log - 0.99995f64.log10()).floor();
    format!("{:.3}e{power}", 10f64.powf(log - power))
}

/// One number if the bounds meet, and otherwise both.
pub fn range([lower, upper]: [f64; 2], decimals: usize) -> String {
    if lower == upper {
        format!("{lower:.decimals$}")
    } else {
        format!("{lower:.decimals$} to {upper:.decimals$}")
    }
}

/// Names at the left, and numbers after them.
pub fn table(
    header: Vec<impl ToString>,
    rows: impl Iterator<Item = Vec<String>>,
    name_columns: usize,
) -> String {
    let mut table = Table::new();
    table
        .load_style(presets::NOTHING)
        .set_header(header)
        .add_rows(rows);
    for column in table.column_iter_mut().skip(name_columns) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.trim_fmt()
}

pub fn print_csv(out: &mut impl Write, tasks: Tasks, pairs: &PairCounts) -> io::Result<()> {
    let names = Vec::from_iter(
        tasks
            .names()
            .iter()
            .map(|name| spreadsheet_text(name).into_owned()),
    );
    writeln!(out, "task,{}", names.join(","))?;
    for (a, name) in names.iter().enumerate() {
        write!(out, "{name}")?;
        (0..names.len()).try_for_each(|b| write!(out, ",{}", pairs.get(a, b)))?;
        writeln!(out)?;
    }
    Ok(())
}
