//! `solve`, `profile` and `rounds`, on users' own networks.

mod among;
mod deep;
mod files;
mod profile;
mod rounds;
mod solve;

use crate::support::Scratch;
use serde_json::Value;

/// A folder that holds the tutorial's `stroop.csv`.
fn with_example() -> Scratch {
    let scratch = Scratch::new();
    scratch.write(
        "stroop.csv",
        include_str!("../../../docs/examples/stroop.csv"),
    );
    scratch
}

/// Saves a sampled network as the edge list `name`.
fn generate(scratch: &Scratch, name: &str, ensemble: &str, n: usize, p: usize) {
    let command = format!("generate --ensemble {ensemble} --n {n} --p {p} --format edges");
    scratch.write(name, scratch.succeeds(&command));
}

#[track_caller]
fn json(scratch: &Scratch, arguments: &str) -> Value {
    serde_json::from_str(&scratch.succeeds(&format!("{arguments} --json"))).unwrap()
}
