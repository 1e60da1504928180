//! Counters held as one bitset per binary digit, so that a word operation updates 64 of them.

/// Steps the counters in `carry`: down for those in `down`, else up. Returns the carry left over.
#[inline(always)]
pub(super) fn ripple<'a>(
    digits: impl IntoIterator<Item = &'a mut u64>,
    down: u64,
    carry: u64,
) -> u64 {
    digits.into_iter().fold(carry, |carry, digit| {
        let before = std::mem::replace(digit, *digit ^ carry);
        carry & (before ^ down)
    })
}
