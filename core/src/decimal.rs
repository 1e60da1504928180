//! Widens floats of single and half precision to the numbers that their users see.
//!
//! A weight stands for the shortest decimal that gives it. A cast would turn a single-precision 0.3
//! into 0.30000001192…, which is above a threshold or a tolerance of 0.3.

/// The shortest decimal that gives `single`.
///
/// ```
/// assert_eq!(stroop_core::decimal::from_single(0.3), 0.3);
/// ```
#[inline]
pub fn from_single(single: f32) -> f64 {
    // Up to here every whole number is held exactly, and so is its own shortest decimal.
    const LAST_EXACT: f32 = (1 << f32::MANTISSA_DIGITS) as f32;
    if single.abs() <= LAST_EXACT && single as i32 as f32 == single || !single.is_finite() {
        return single.into();
    }
    let decimal = zmij::Buffer::new().format_finite(single).parse();
    decimal.expect("a printed float is a number")
}

/// The shortest decimal that gives the half-precision float with these `bits`.
///
/// ```
/// assert_eq!(stroop_core::decimal::from_half(0x34cd), 0.3);
/// ```
pub fn from_half(bits: u16) -> f64 {
    const INFINITY: u16 = 0x7c00;
    let size = match bits & 0x7fff {
        0 => 0.0,
        size @ ..INFINITY => shortest_half(size),
        INFINITY => f64::INFINITY,
        _ => f64::NAN,
    };
    if bits >> 15 == 1 { -size } else { size }
}

/// No crate prints half precision at its shortest. Every product here is exact in an `f64`.
fn shortest_half(bits: u16) -> f64 {
    let exact = |bits: u16| {
        let (exponent, fraction) = (bits >> 10, u64::from(bits & 0x3ff));
        let steps = match exponent {
            0 => fraction,
            _ => (1024 + fraction) << (exponent - 1),
        };
        steps as f64 / f64::from(1 << 24)
    };
    let value = exact(bits);
    let [low, high] = [bits - 1, bits + 1].map(|next| (value + exact(next)) / 2.0);
    // A number halfway between two floats gives the even one.
    let gives_value = |&decimal: &f64| match bits % 2 {
        0 => low <= decimal && decimal <= high,
        _ => low < decimal && decimal < high,
    };
    let mut decimals = (-4..=8).flat_map(|places: i32| {
        let [up, down] = [places, -places].map(|power| f64::from(10u32.pow(power.max(0) as u32)));
        let digits = value * up / down;
        // A power of two has more room above than below, so the nearest may fail and the next fit.
        [digits.round_ties_even(), digits.ceil()].map(|digits| digits * down / up)
    });
    decimals.find(gives_value).unwrap_or(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn singles_become_the_decimals_that_were_typed() {
        for typed in [
            "0",
            "-7",
            "0.3",
            "-0.1",
            "16777216",
            "1e20",
            "1e-45",
            "3.4028235e38",
            "inf",
        ] {
            assert_eq!(Ok(from_single(typed.parse().unwrap())), typed.parse());
        }
        assert!(from_single(f32::NAN).is_nan());
    }

    #[test]
    fn halves_become_the_decimals_that_numpy_prints() {
        for (bits, printed) in [
            (0x0000, 0.0),
            (0x0001, 6e-8),
            (0x2400, 0.01563),
            (0x3555, 0.3333),
            (0xae66, -0.1),
            (0x3c00, 1.0),
            (0x7bff, 65500.0),
            (0xfc00, f64::NEG_INFINITY),
        ] {
            assert_eq!(from_half(bits), printed);
        }
        assert!(from_half(0x7e00).is_nan());
    }
}
