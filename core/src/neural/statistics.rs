//! Means across networks, and the paired t test.

use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// A sample mean.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Its standard error, which is NaN for a single value.
    pub sem: f64,
}

impl Estimate {
    /// The estimate from `values`.
    pub(crate) fn of(values: impl IntoIterator<Item = f64>) -> Estimate {
        let values: Vec<f64> = values.into_iter().collect();
        Estimate {
            mean: (&values).mean(),
            sem: (&values).std_dev() / (values.len() as f64).sqrt(),
        }
    }
}

/// A paired t test. With a single pair, `t` and `p` are NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PairedTest {
    /// Positive when the second of each pair is larger.
    pub t: f64,
    /// One less than the number of pairs.
    pub df: usize,
    /// Two-sided.
    pub p: f64,
}

impl PairedTest {
    /// Tests whether the differences within `pairs` have mean 0.
    pub(crate) fn of(pairs: &[[f64; 2]]) -> PairedTest {
        let difference = Estimate::of(pairs.iter().map(|[first, second]| second - first));
        let (t, df) = (
            difference.mean / difference.sem,
            pairs.len().saturating_sub(1),
        );
        let distribution = StudentsT::new(0.0, 1.0, df as f64)
            .ok()
            .filter(|_| !t.is_nan());
        let p = distribution.map_or(f64::NAN, |distribution| 2.0 * distribution.cdf(-t.abs()));
        PairedTest { t, df, p }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_students_sleep_data() {
        let first = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0];
        let second = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
        let pairs: Vec<_> = first
            .into_iter()
            .zip(second)
            .map(<[f64; 2]>::from)
            .collect();
        let test = PairedTest::of(&pairs);
        assert_eq!(test.df, 9);
        assert!((test.t - 4.0621).abs() < 1e-4 && (test.p - 0.002833).abs() < 1e-6);
    }

    #[test]
    fn one_pair_gives_no_test() {
        let test = PairedTest::of(&[[0.1, 0.2]]);
        assert!(test.t.is_nan() && test.p.is_nan());
    }
}
