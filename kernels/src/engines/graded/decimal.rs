//! Exact arithmetic on the decimals that floating-point numbers stand for.

use num_bigint::BigUint;
use std::cmp::Ordering;

/// `digits` × 10^`exponent`.
#[derive(Clone, Debug, Default)]
pub(super) struct Decimal {
    digits: BigUint,
    exponent: i32,
}

/// The digits and exponent of the shortest decimal that reads back as the size of `number`.
fn shortest(number: f64) -> (u64, i32) {
    let text = format!("{:e}", number.abs());
    let (mantissa, exponent) = text.split_once('e').expect("the number is finite");
    let digits = mantissa.bytes().filter(u8::is_ascii_digit);
    let exponent: i32 = exponent.parse().expect("an exponent is a whole number");
    let value = digits
        .clone()
        .fold(0, |value, digit| 10 * value + u64::from(digit - b'0'));
    (value, exponent + 1 - digits.count() as i32)
}

impl Decimal {
    /// The size of a finite number.
    pub fn of(number: f64) -> Decimal {
        let (digits, exponent) = shortest(number);
        Decimal {
            digits: digits.into(),
            exponent,
        }
    }

    /// Its digits when written with a lower exponent.
    fn digits_at(&self, exponent: i32) -> BigUint {
        &self.digits * BigUint::from(10u8).pow(self.exponent.abs_diff(exponent))
    }

    pub fn plus(self, other: Decimal) -> Decimal {
        let exponent = self.exponent.min(other.exponent);
        Decimal {
            digits: self.digits_at(exponent) + other.digits_at(exponent),
            exponent,
        }
    }

    pub fn times(self, other: Decimal) -> Decimal {
        Decimal {
            digits: self.digits * other.digits,
            exponent: self.exponent + other.exponent,
        }
    }

    pub fn compare(&self, other: &Decimal) -> Ordering {
        let exponent = self.exponent.min(other.exponent);
        self.digits_at(exponent).cmp(&other.digits_at(exponent))
    }
}

/// The power of ten in which values are counted, so that totals are exact integers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unit(i32);

impl Unit {
    pub const ONE: Unit = Unit(0);

    /// The smallest unit in which any `count` of the weights add up to less than 10¹⁸, and each
    /// weight rounded to it. A negative weight is worth nothing.
    pub fn measure(weights: &[f64], count: usize) -> (Unit, Vec<u64>) {
        let (digits, exponent) =
            shortest(weights.iter().fold(0.0, |most, &weight| weight.max(most)));
        let length = |number: u64| number.checked_ilog10().map_or(0, |log| log as i32 + 1);
        let unit = exponent + length(digits) + length(count as u64) - 18;
        let rounded = |&weight: &f64| match shortest(weight) {
            (_, exponent) if weight <= 0.0 || unit - exponent > 18 => 0,
            (digits, exponent) if exponent >= unit => digits * 10u64.pow(exponent.abs_diff(unit)),
            (digits, exponent) => (2 * digits / 10u64.pow(exponent.abs_diff(unit))).div_ceil(2),
        };
        (Unit(unit), weights.iter().map(rounded).collect())
    }

    /// The floating-point number nearest to `count` units.
    pub fn times(self, count: u64) -> f64 {
        format!("{count}e{}", self.0)
            .parse()
            .expect("this spells a number")
    }
}
