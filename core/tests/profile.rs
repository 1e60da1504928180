//! Profiles against brute force, exact counts and closed forms.

use stroop_core::ensemble::sample;
use stroop_core::kernels::simd::Level;
use stroop_core::kernels::{Monitor, Network, interference_graph};
use stroop_core::profile::{DEFAULT_STATES, Profile, effective_capacity};

fn draw(ensemble: &str, n: usize, p: usize, index: u64) -> Network {
    sample(ensemble.parse().unwrap(), n, p, 1, index).unwrap()
}

#[test]
fn effective_capacity_agrees_with_the_decision_diagram_on_every_level() {
    let cells = [
        (1, 1),
        (4, 2),
        (8, 1),
        (9, 3),
        (14, 9),
        (22, 2),
        (30, 1),
        (18, 4),
        (70, 1),
    ];
    for ensemble in ["regular", "bernoulli", "hub", "power-law:2.2"] {
        for (index, (n, p)) in cells.into_iter().enumerate() {
            let network = draw(ensemble, n, p, index as u64);
            let graph = interference_graph(&network).unwrap();
            let all = Profile::of(&graph, DEFAULT_STATES)
                .unwrap()
                .effective_capacity();
            let truth = all.iter().copied().fold(0.0, f64::max);
            let on = |level| effective_capacity(&network, level, &Monitor::default()).unwrap();
            let found = on(Level::Portable);
            assert!(Level::available().all(|level| on(level) == found));
            let case = format!("{ensemble} ({n}, {p}): {found:?}, not {truth}");
            assert!(
                (found.value - truth).abs() <= 4.0 * found.sem + 1e-12,
                "{case}"
            );
            assert!(all[found.size] >= truth - 4.0 * found.sem - 1e-12, "{case}");
            assert!(
                found.sem < 0.006 * truth + 1e-12 && (found.exact || n > 9),
                "{case}"
            );
        }
    }
}
