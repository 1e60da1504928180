//! Results files with capacities that follow a known law.

use crate::support::Scratch;
use stroop::ensemble::Ensemble;
use stroop::results::{Cell, Record, Results, Sample, Store};

/// A grid, as a job would name it.
#[derive(Default)]
pub struct Grid {
    pub n: Vec<u32>,
    pub p: Vec<u32>,
    pub densities: Vec<f64>,
}

impl Grid {
    /// N from 1 to `last`, with every P.
    pub fn triangle(last: u32) -> Grid {
        Grid {
            n: (1..=last).collect(),
            p: (1..=last).collect(),
            densities: Vec::new(),
        }
    }

    /// N doubling from 10 to 10,240.
    pub fn geometric(p: &[u32], densities: &[f64]) -> Grid {
        Grid {
            n: (0..=10).map(|power| 10 << power).collect(),
            p: p.into(),
            densities: densities.into(),
        }
    }

    /// Adds `ensemble` to the file `name`. `bounds` gives the one sample at (N, P), if it is done.
    pub fn save(
        &self,
        scratch: &Scratch,
        name: &str,
        ensemble: Ensemble,
        bounds: impl Fn(f64, f64) -> Option<[f64; 2]>,
    ) {
        let results = self.results(ensemble, bounds);
        let mut store = Store::open(&scratch.path(name), results).unwrap();
        store.save().unwrap();
    }

    pub fn results(
        &self,
        ensemble: Ensemble,
        bounds: impl Fn(f64, f64) -> Option<[f64; 2]>,
    ) -> Results {
        let mut results = Results::new(0);
        for &n in &self.n {
            let named = self.p.iter().map(|&p| (p, None));
            let derived = self
                .densities
                .iter()
                .map(|&d| ((d * f64::from(n)).round().max(1.0) as u32, Some(d)));
            for (p, density) in named.chain(derived).filter(|&(p, _)| p <= n) {
                let cell = Cell { ensemble, n, p };
                results.cells.insert(cell, Record::new(1, density));
                if let Some(bounds) = bounds(n.into(), p.into()) {
                    let [lower, upper] = bounds.map(|bound| (bound as u32).clamp(1, n));
                    results
                        .add(
                            cell,
                            vec![Sample {
                                lower,
                                upper,
                                ..Sample::default()
                            }],
                        )
                        .unwrap();
                }
            }
        }
        results
    }
}

pub fn ring(n: f64, p: f64) -> Option<[f64; 2]> {
    Some([2.0 * n / (p + 1.0); 2])
}

pub fn hub(n: f64, p: f64) -> Option<[f64; 2]> {
    Some([n - p + 1.0; 2])
}
