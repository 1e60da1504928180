//! What every engine is made of: vector instructions, bitsets and random streams.

pub(crate) mod bits;
pub mod mask;
pub mod random;
pub mod simd;
