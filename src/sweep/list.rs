//! The LIST syntax: `2,3,5`, `1:50`, `10:100:10`, `10:1000:x2`, or a mix.

use super::parse_count;
use crate::ensemble::{MAX_BOUNDED_N, MAX_N};
use std::fmt;
use std::str::FromStr;

const MAX_VALUES: usize = 2_000_000;

/// The values of a LIST, in increasing order and without repeats, and the way it was written.
#[derive(Clone, Debug, PartialEq)]
pub struct List<T> {
    text: String,
    values: Vec<T>,
}

impl<T> List<T> {
    /// The values, in increasing order.
    pub fn values(&self) -> &[T] {
        &self.values
    }
}

impl<T> fmt::Display for List<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// A kind of value that a [`List`] can hold.
pub trait Item: Copy + PartialOrd {
    /// The step of a range that names none.
    const STEP: Option<f64>;
    /// Parses a value, an end of a range or a step.
    fn parse(text: &str) -> Result<f64, String>;
    /// The value nearest to a computed term of a range.
    fn nearest(term: f64) -> Self;
}

fn parse_size(text: &str, limit: usize) -> Result<f64, String> {
    match parse_count::<u64>(text)? {
        0 => Err("N, P and their steps must be at least 1, not 0".into()),
        size if size > limit as u64 => Err(format!("{text} is past the limit of {limit}")),
        size => Ok(size as f64),
    }
}

/// N or P of a network that is drawn.
impl Item for u32 {
    const STEP: Option<f64> = Some(1.0);

    fn parse(text: &str) -> Result<f64, String> {
        parse_size(text, MAX_N)
    }

    fn nearest(term: f64) -> u32 {
        term.round() as u32
    }
}

/// N or P of a cell whose mean is only bounded.
impl Item for u64 {
    const STEP: Option<f64> = Some(1.0);

    fn parse(text: &str) -> Result<f64, String> {
        parse_size(text, MAX_BOUNDED_N)
    }

    fn nearest(term: f64) -> u64 {
        term.round() as u64
    }
}

/// A density.
impl Item for f64 {
    const STEP: Option<f64> = None;

    fn parse(text: &str) -> Result<f64, String> {
        (text.parse().ok())
            .filter(|density| (1e-9..=1.0).contains(density))
            .ok_or_else(|| format!("`{text}` is not a density: P/N is above 0 and at most 1"))
    }

    /// Rounds, so that the third term of `0.1:0.5:0.1` is the 0.3 that a user would type.
    fn nearest(term: f64) -> f64 {
        (term * 1e12).round() / 1e12
    }
}

impl<T: Item> FromStr for List<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<List<T>, String> {
        let mut values = Vec::new();
        for part in parts(text) {
            for term in terms::<T>(part)? {
                if values.len() == MAX_VALUES {
                    return Err(format!("a list may have at most {MAX_VALUES} values"));
                }
                values.push(T::nearest(term));
            }
        }
        if values.is_empty() {
            return Err("the list is empty".into());
        }
        values.sort_by(|a, b| a.partial_cmp(b).expect("no value is NaN"));
        values.dedup();
        let text = parts(text).collect::<Vec<_>>().join(",");
        Ok(List { text, values })
    }
}

/// The parts of a list between its commas.
pub(super) fn parts(text: &str) -> impl Iterator<Item = &str> {
    text.split(',')
        .map(str::trim)
        .filter(|part| !part.is_empty())
}

fn terms<T: Item>(part: &str) -> Result<impl Iterator<Item = f64>, String> {
    let fields: Vec<&str> = part.split(':').map(str::trim).collect();
    let (first, last, step) = match fields[..] {
        [only] => (only, only, None),
        [first, last] => (first, last, None),
        [first, last, step] => (first, last, Some(step)),
        _ => {
            return Err(format!(
                "`{part}` is not a range; write FIRST:LAST or FIRST:LAST:STEP"
            ));
        }
    };
    let hint = |cause| match fields.len() {
        1 if part.contains(['-', ' ', ';']) || part.contains("..") => {
            format!("{cause}; write a list as 2,3,5 and a range as 1:50")
        }
        1 => cause,
        _ => format!("in `{part}`, {cause}"),
    };
    let (first, last) = (
        T::parse(first).map_err(hint)?,
        T::parse(last).map_err(hint)?,
    );
    let (factor, step) = match step.map(|step| (step, step.strip_prefix(['x', 'X', '*']))) {
        Some((_, Some(factor))) => (parse_factor(factor).map_err(hint)?, 0.0),
        Some((step, None)) => (1.0, T::parse(step).map_err(hint)?),
        None if first == last => (1.0, 1.0),
        None => (
            1.0,
            T::STEP.ok_or_else(|| format!("`{part}` needs a step, as in 0.1:0.5:0.1"))?,
        ),
    };
    if first > last {
        return Err(format!(
            "`{part}` is empty; write FIRST:LAST:STEP, from small to large"
        ));
    } else if fields.len() == 3 && step > last {
        // MATLAB's order, FIRST:STEP:LAST, would otherwise pass for a range of one value.
        return Err(format!(
            "`{part}` has a step beyond its end; write FIRST:LAST:STEP, with the step last"
        ));
    }
    let term = move |place: u32| first * libm::pow(factor, place.into()) + step * f64::from(place);
    Ok((0..)
        .map(term)
        .take_while(move |&term| T::nearest(term) <= T::nearest(last)))
}

fn parse_factor(text: &str) -> Result<f64, String> {
    (text.parse().ok())
        .filter(|factor: &f64| factor.is_finite() && *factor > 1.0)
        .ok_or_else(|| "the factor must be a number above 1".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values<T: Item>(text: &str) -> Vec<T> {
        text.parse::<List<T>>().unwrap().values
    }

    #[test]
    fn ranges_include_their_ends() {
        assert_eq!(values::<u32>("5, 2,3,2,"), [2, 3, 5]);
        assert_eq!(
            values::<u32>("1:3,10:30:10,45:50:4"),
            [1, 2, 3, 10, 20, 30, 45, 49]
        );
        assert_eq!(values::<u32>("10:100:x2"), [10, 20, 40, 80]);
        assert_eq!(values::<u32>("1e4:1e6:x10"), [10_000, 100_000, 1_000_000]);
        assert_eq!(values::<u32>("1:5:x1.3"), [1, 2, 3, 4, 5]);
        assert_eq!(values::<u32>("10:100:x3.1623"), [10, 32, 100]);
        assert_eq!(values::<f64>("0.1:0.4:0.1,0.3"), [0.1, 0.2, 0.3, 0.4]);
        assert_eq!(values::<f64>("0.001:1:x10"), [0.001, 0.01, 0.1, 1.0]);
    }

    #[test]
    fn mistakes_are_named() {
        for (text, phrase) in [
            ("", "empty"),
            ("0:5", "at least 1"),
            ("9:3", "small to large"),
            ("10:5:100", "small to large"),
            ("10:10:100", "step last"),
            ("1-50", "1:50"),
            ("2.5", "whole number"),
            ("1:2000000", "limit"),
            ("1:9:x1", "above 1"),
            ("1:9:x1.00000000001", "at most"),
        ] {
            let message = text.parse::<List<u32>>().unwrap_err();
            assert!(message.contains(phrase), "{text}: {message}");
        }
        assert!(
            "0.1:0.5"
                .parse::<List<f64>>()
                .unwrap_err()
                .contains("needs a step")
        );
        assert!("nan".parse::<List<f64>>().is_err());
    }
}
