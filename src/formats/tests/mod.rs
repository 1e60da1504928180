//! Text is tested here. Binary files come from their real writers, in `tests/python/test_formats.py`.

mod fuzz;
mod networks;
mod saved;
mod tables;

use super::{Format, Hints, LabelledNetwork, network};
use proptest::test_runner::{Config, RngSeed};
use std::path::Path;

const NO_HINTS: Hints = Hints {
    format: None,
    header: None,
    row_labels: None,
    columns: Vec::new(),
    separator: None,
    threshold: None,
    has_tolerance: false,
    has_rewards: false,
};

fn as_format(format: Format) -> Hints {
    Hints {
        format: Some(format),
        ..NO_HINTS
    }
}

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..Config::default()
    }
}

fn file() -> &'static Path {
    Path::new("f")
}

fn read(text: &str, hints: &Hints) -> Result<LabelledNetwork, String> {
    let reading = network::parse_structure(text, hints).and_then(|reading| Ok(reading.network()?));
    Ok(reading
        .map_err(|flaw| flaw.in_file(file()).to_string())?
        .value)
}

/// Every task as `input>output`, sorted.
fn task_names(labelled: &LabelledNetwork) -> Vec<String> {
    let name = |task| labelled.task_name(task).replace(" -> ", ">");
    let mut names: Vec<_> = labelled.network.tasks().map(name).collect();
    names.sort();
    names
}
