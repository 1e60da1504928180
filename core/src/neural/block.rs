//! Sixteen numbers that are worked on together.
//!
//! The width and the order of every sum are fixed here, and nothing is fused, so each instruction
//! set rounds alike and trains the same network.

use std::ops::{Add, Mul, Sub};

pub const WIDTH: usize = 16;

/// The logistic function is within 2·10⁻⁹ of its limits beyond this. Stopping here keeps products of
/// small activities clear of subnormal numbers, which are slow.
const SATURATED: f32 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(align(64))]
pub struct Block(pub [f32; WIDTH]);

impl Block {
    pub const ZERO: Block = Block([0.0; WIDTH]);

    /// `count` values, padded with zeros to whole blocks.
    pub fn padded(count: usize, mut value: impl FnMut() -> f32) -> Vec<Block> {
        let mut blocks = vec![Block::ZERO; count.div_ceil(WIDTH)];
        for slot in blocks.iter_mut().flat_map(|block| &mut block.0).take(count) {
            *slot = value();
        }
        blocks
    }

    #[inline(always)]
    pub fn splat(value: f32) -> Block {
        Block([value; WIDTH])
    }

    #[inline(always)]
    fn zip(mut self, other: Block, operation: impl Fn(f32, f32) -> f32) -> Block {
        for lane in 0..WIDTH {
            self.0[lane] = operation(self.0[lane], other.0[lane]);
        }
        self
    }

    #[inline(always)]
    pub fn sum(self) -> f32 {
        let quarter = |i: usize| (self.0[i] + self.0[i + 8]) + (self.0[i + 4] + self.0[i + 12]);
        (quarter(0) + quarter(2)) + (quarter(1) + quarter(3))
    }

    /// `height / (1 + exp(-self))`. A height of 0 silences a lane of padding.
    #[inline(always)]
    pub fn logistic(self, height: Block) -> Block {
        self.zip(
            height,
            #[inline(always)]
            |net, height| height / (1.0 + exp(-net.clamp(-SATURATED, SATURATED))),
        )
    }

    /// The slope of the logistic function where its value is `self`.
    #[inline(always)]
    pub fn logistic_slope(self) -> Block {
        self * (Block::splat(1.0) - self)
    }
}

/// eˣ for moderate x, without the branches and calls that would stop vectorisation.
#[inline(always)]
fn exp(x: f32) -> f32 {
    // Adding 1.5·2²³ rounds to a whole number, and leaves that number in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let square = r * r;
    let high = (1.0 / 24.0 + r * (1.0 / 120.0)) + square * (1.0 / 720.0);
    let series = (1.0 + r) + square * ((0.5 + r * (1.0 / 6.0)) + square * high);
    f32::from_bits(series.to_bits().wrapping_add(rounded.to_bits() << 23))
}

macro_rules! lanewise {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for Block {
            type Output = Block;

            #[inline(always)]
            fn $method(self, other: Block) -> Block {
                self.zip(other, f32::$method)
            }
        }
    )*};
}
lanewise!(Add add, Sub sub, Mul mul);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn logistic_matches_the_library_function() {
        for step in -3000..3000 {
            let net = step as f32 / 100.0;
            let exact = 1.0 / (1.0 + f64::from(-net).exp());
            let ours = f64::from(Block::splat(net).logistic(Block::splat(1.0)).0[3]);
            assert!((ours - exact).abs() < 2e-6 * exact + 3e-9, "{net}");
        }
    }
}
