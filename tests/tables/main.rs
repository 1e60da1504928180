//! Writes random networks as users' tools do, and checks that each is read rightly or refused.
//!
//! `STROOP_TABLES` sets the number of tables, and `STROOP_STYLE` keeps the styles whose name contains
//! it. `--nocapture` shows the counts of a run that passes.

mod check;
mod draw;
mod graphs;
mod lists;
mod matrices;
mod table;
mod tool;

use check::{Outcome, PROPERTIES, Reader};
use draw::Random;
use std::env;

const SHOWN_PER_PROPERTY: usize = 5;

#[test]
fn tables_are_read_rightly_or_refused() {
    let count: usize = env::var("STROOP_TABLES").map_or(4000, |count| count.parse().unwrap());
    let filter = env::var("STROOP_STYLE").unwrap_or_default();
    let styles = [matrices::STYLES, lists::STYLES, graphs::STYLES].concat();
    let reader = Reader::new();
    let mut examples: [Vec<(usize, String)>; 4] = Default::default();

    println!(
        "{:34}   read refused no advice | misread   plain   flags  advice",
        "style"
    );
    for (name, write) in styles.iter().filter(|style| style.0.contains(&filter)) {
        let (mut read, mut refused, mut unadvised) = (0, 0, 0);
        let mut failures: [Vec<(usize, String)>; 4] = Default::default();
        for index in 0..count.div_ceil(styles.len()) {
            let mut random = Random::new(name, index);
            let table = (0..10_000).find_map(|_| write(&mut random)).expect(name);
            let (outcome, faults) = reader.check(&table);
            read += usize::from(outcome == Outcome::Read);
            refused += usize::from(matches!(outcome, Outcome::Refused { .. }));
            unadvised += usize::from(outcome == Outcome::Refused { advised: false });
            for (property, fault) in faults {
                let example = format!("{name}, table {index}:\n{}=> {fault}", table.text);
                failures[property as usize].push((table.text.len(), example));
            }
        }
        let [a, b, c, d] = failures.each_ref().map(Vec::len);
        println!("{name:34}{read:7}{refused:8}{unadvised:10} |{a:8}{b:8}{c:8}{d:8}");
        // One example of each style, so that a common fault does not hide the others.
        let kept = if filter.is_empty() {
            1
        } else {
            SHOWN_PER_PROPERTY
        };
        for (examples, mut failures) in examples.iter_mut().zip(failures) {
            failures.sort();
            examples.extend(failures.into_iter().take(kept));
        }
    }

    for (property, examples) in PROPERTIES.iter().zip(&mut examples) {
        examples.sort();
        for (_, example) in examples.iter().take(SHOWN_PER_PROPERTY) {
            println!("\n--- {property}: {example}");
        }
    }
    assert!(examples.iter().all(Vec::is_empty), "see the tables above");
}
