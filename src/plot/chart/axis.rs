//! Axes: their range, ticks and numerals.

use crate::report::words::numeral;

const MOST_TICKS: f64 = 7.0;

/// What an axis shows. Its range follows the data.
#[derive(Clone, Debug, Default)]
pub struct Axis {
    label: String,
    log: bool,
    whole: bool,
    included: Vec<f64>,
}

impl Axis {
    /// A linear axis.
    pub fn new(label: impl Into<String>) -> Axis {
        Axis {
            label: label.into(),
            ..Axis::default()
        }
    }

    /// Makes the axis logarithmic, if `log`. Values that are not positive are then left out.
    pub fn log(self, log: bool) -> Axis {
        Axis { log, ..self }
    }

    /// Puts ticks at whole numbers only.
    pub fn whole(self) -> Axis {
        Axis {
            whole: true,
            ..self
        }
    }

    /// Stretches the axis to show `values`: the way to give panels one scale.
    pub fn including(mut self, values: impl IntoIterator<Item = f64>) -> Axis {
        self.included.extend(values);
        self
    }

    /// The tightest scale that shows `values`.
    pub fn fit(&self, values: impl IntoIterator<Item = f64>) -> Scale {
        let shown = values.into_iter().chain(self.included.iter().copied());
        let (low, high) = shown
            .filter(|&value| value.is_finite() && (value > 0.0 || !self.log))
            .fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), value| {
                (low.min(value), high.max(value))
            });
        let (low, high) = if low > high { (1.0, 1.0) } else { (low, high) };
        // A range of rounding errors would need numerals of sixteen digits.
        let (low, high) = if high - low > 1e-7 * high.abs() {
            (low, high)
        } else if self.log {
            (low / 2.0, high * 2.0)
        } else if low == 0.0 {
            (0.0, 1.0)
        } else {
            let reach = if self.whole { 1.0 } else { low.abs() / 2.0 };
            (low - reach, high + reach)
        };
        Scale {
            label: self.label.clone(),
            low,
            high,
            log: self.log,
            whole: self.whole,
        }
    }
}

/// An axis with its range.
#[derive(Clone, Debug)]
pub struct Scale {
    pub label: String,
    pub low: f64,
    pub high: f64,
    pub log: bool,
    whole: bool,
}

/// A numeral, and its place along an axis from 0 to 1.
pub type Tick = (f64, String);

impl Scale {
    /// Where `value` lies, from 0 to 1. Not finite if the scale cannot show it.
    pub fn place(&self, value: f64) -> f64 {
        if self.log {
            (value / self.low).ln() / (self.high / self.low).ln()
        } else {
            (value - self.low) / (self.high - self.low)
        }
    }

    /// The value at `place`.
    pub fn value(&self, place: f64) -> f64 {
        if self.log {
            self.low * (self.high / self.low).powf(place)
        } else {
            self.low + (self.high - self.low) * place
        }
    }

    /// Leaves room for markers at both ends, but not beyond a zero.
    pub fn padded(self) -> Scale {
        let pad = |end: f64, place| if end == 0.0 { end } else { self.value(place) };
        Scale {
            low: pad(self.low, -0.04),
            high: pad(self.high, 1.04),
            ..self
        }
    }

    /// A few round values.
    pub fn ticks(&self) -> Vec<Tick> {
        let decades = if self.log {
            self.log_ticks()
        } else {
            Vec::new()
        };
        if decades.len() >= 3 {
            decades
        } else {
            self.linear_ticks()
        }
    }

    fn shows(&self, value: f64) -> bool {
        (-1e-9..=1.0 + 1e-9).contains(&self.place(value)) && (!self.whole || value.fract() == 0.0)
    }

    fn linear_ticks(&self) -> Vec<Tick> {
        let least = ((self.high - self.low) / MOST_TICKS).max(if self.whole { 1.0 } else { 0.0 });
        let unit = 10f64.powf(least.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|multiple| multiple * unit);
        let step = steps
            .into_iter()
            .find(|&step| step >= least * (1.0 - 1e-9))
            .unwrap_or(10.0 * unit);
        let decimals = (-step.log10() - 1e-9).ceil().max(0.0) as usize;
        let multiples = (self.low / step).floor() as i64..=(self.high / step).ceil() as i64;
        let values = multiples.map(|multiple| multiple as f64 * step);
        values
            .filter(|&value| self.shows(value))
            .map(|value| (self.place(value), numeral(value, decimals)))
            .collect()
    }

    fn log_ticks(&self) -> Vec<Tick> {
        let span = (self.high / self.low).log10();
        let multiples: &[f64] = if 3.0 * span <= MOST_TICKS + 1.0 || span < 2.0 {
            &[1.0, 2.0, 5.0]
        } else {
            &[1.0]
        };
        let stride = (span / (MOST_TICKS + 1.0)).ceil().max(1.0) as usize;
        let as_powers = multiples.len() == 1 && (self.high >= 1e5 || self.low < 1e-3);
        let exponents = self.low.log10().floor() as i32..=self.high.log10().ceil() as i32;
        let mut ticks = Vec::new();
        for exponent in exponents.step_by(stride) {
            let values = multiples
                .iter()
                .map(|multiple| multiple * 10f64.powi(exponent));
            for value in values.filter(|&value| self.shows(value)) {
                let decimals = (-exponent).max(0) as usize;
                let text = if as_powers {
                    power_of_ten(exponent)
                } else {
                    numeral(value, decimals)
                };
                ticks.push((self.place(value), text));
            }
        }
        ticks
    }
}

/// Every so many of `ticks`, so that they are at least `gap` apart on an axis of this `length`.
pub fn thinned(ticks: &[Tick], length: f64, gap: f64) -> Vec<Tick> {
    let fits = |&stride: &usize| {
        let mut pairs = ticks.iter().zip(&ticks[stride..]).step_by(stride);
        pairs.all(|(a, b)| (b.0 - a.0).abs() * length >= gap)
    };
    let stride = (1..=ticks.len()).find(fits).unwrap_or(1);
    ticks.iter().step_by(stride).cloned().collect()
}

fn power_of_ten(exponent: i32) -> String {
    const RAISED: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |sign: char| {
        sign.to_digit(10)
            .map_or('⁻', |digit| RAISED[digit as usize])
    };
    "10".chars()
        .chain(exponent.to_string().chars().map(raise))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    fn numerals(axis: Axis, values: [f64; 2]) -> String {
        let ticks = axis.fit(values).ticks().into_iter();
        ticks.map(|(_, text)| text).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round() {
        let axis = Axis::default;
        assert_eq!(numerals(axis(), [1.0, 50.0]), "10 20 30 40 50");
        assert_eq!(numerals(axis(), [-0.1, 0.3]), "−0.1 0 0.1 0.2 0.3");
        assert_eq!(numerals(axis().whole(), [7.0, 7.0]), "6 7 8");
        assert_eq!(
            numerals(axis(), [0.0, 1e6]).split(' ').next_back(),
            Some("1,000,000")
        );
        assert_eq!(
            numerals(axis().log(true), [10.0, 1e6]),
            "10¹ 10² 10³ 10⁴ 10⁵ 10⁶"
        );
        assert_eq!(numerals(axis().log(true), [1.0, 50.0]), "1 2 5 10 20 50");
    }

    proptest! {
        #[test]
        fn any_range_has_a_few_distinct_ticks(
            low in -12.0..12.0f64, span in -12.0..12.0f64, log: bool,
        ) {
            let (low, span) = (10f64.powf(low), 10f64.powf(span));
            let ticks = Axis::default().log(log).fit([low, low + span]).padded().ticks();
            prop_assert!((2..=10).contains(&ticks.len()), "{ticks:?}");
            prop_assert!(ticks.windows(2).all(|pair| pair[0].0 < pair[1].0));
        }
    }
}
