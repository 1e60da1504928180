//! Logarithms of huge counts, which keep track of how far rounding may have moved them.

use std::ops::{Add, Mul, Sub};
use std::sync::LazyLock;

/// A sum of logarithms, with the sum of their magnitudes.
///
/// Rounding moves each term, and each partial sum, by a few units in the last place of the
/// magnitude. No formula has more than 30 terms. `libm` rounds alike on every platform.
#[derive(Clone, Copy)]
pub struct Log {
    value: f64,
    magnitude: f64,
}

impl Log {
    /// A logarithm that is right to a few units in its last place, or in the last place of 1.
    pub fn new(value: f64) -> Log {
        let magnitude = value.abs() + 1.0;
        Log { value, magnitude }
    }

    /// ln x.
    pub fn of(x: f64) -> Log {
        Log::new(libm::log(x))
    }

    /// ln x!, for any x above −0.9.
    pub fn factorial(x: f64) -> Log {
        // Looking up small whole numbers halves the time that a large grid takes.
        static SMALL: LazyLock<[f64; 1024]> =
            LazyLock::new(|| std::array::from_fn(|x| libm::lgamma(x as f64 + 1.0)));
        let value = match SMALL.get(x as usize) {
            Some(&value) if x as usize as f64 == x => value,
            _ => libm::lgamma(x + 1.0),
        };
        // The magnitude also covers the effect of having rounded x.
        let magnitude = value.abs() + x.abs() + 10.0;
        Log { value, magnitude }
    }

    /// The logarithm of x (x − 1) … (x − count + 1).
    pub fn falling(x: f64, count: f64) -> Log {
        if count == 0.0 {
            return Log::new(0.0);
        }
        let rest = x - count;
        if rest < count.max(1e4) {
            return Log::factorial(x) - Log::factorial(rest);
        }
        // Two huge factorials would cancel all their digits, so Stirling's series are subtracted
        // term by term. The terms that are left out come to less than 3·10⁻¹⁵.
        let (leading, shrinkage) = (count * libm::log(x), libm::log1p(-count / x));
        let value = leading - (rest + 0.5) * shrinkage - count + (1.0 / x - 1.0 / rest) / 12.0;
        let magnitude = leading + 4.0 * count + 10.0;
        Log { value, magnitude }
    }

    /// ln C(n, k).
    pub fn choose(n: f64, k: f64) -> Log {
        Log::falling(n, k) - Log::factorial(k)
    }

    /// A number that is not below the true logarithm.
    pub fn rounded_up(self) -> f64 {
        self.value + 32.0 * f64::EPSILON * self.magnitude
    }
}

impl Add for Log {
    type Output = Log;

    fn add(self, other: Log) -> Log {
        Log {
            value: self.value + other.value,
            magnitude: self.magnitude + other.magnitude,
        }
    }
}

impl Sub for Log {
    type Output = Log;

    fn sub(self, other: Log) -> Log {
        self + -1.0 * other
    }
}

impl Mul<Log> for f64 {
    type Output = Log;

    fn mul(self, log: Log) -> Log {
        Log {
            value: self * log.value,
            magnitude: self.abs() * log.magnitude,
        }
    }
}
