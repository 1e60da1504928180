//! The sizes of the steps, and the scores for branching. They were fitted to random networks with
//! N from 50 to 72. Any other numbers would give the same answers, from a larger tree.

use crate::simd::ByteLanes;

/// What the prices try to make every task cost. It is the unit of the bound, and of a share.
pub(super) const UNIT: u8 = 128;

/// A step of this size changes nothing.
pub(super) const NO_STEP: u8 = 64;

pub(super) type Curve = [u8; 16];

/// A number's place in a curve that covers ¾ to 1¼ units.
#[inline(always)]
pub(super) fn near_unit<B: ByteLanes>(number: B) -> B {
    number
        .minus(B::splat(UNIT - 32))
        .min(B::splat(63))
        .shifted_down::<2>()
}

/// A number's place in a curve that covers ½ to 1½ units.
#[inline(always)]
pub(super) fn around_unit<B: ByteLanes>(number: B) -> B {
    number
        .minus(B::splat(UNIT - 64))
        .min(B::splat(127))
        .shifted_down::<3>()
}

/// By degree, the part of an edge's price that is due to one end. As neighbours close, the prices
/// of the other edges rise by the difference. The first entry leaves a closed component no carry.
pub(super) const fn price_by_degree(has_rounds: bool) -> &'static Curve {
    if has_rounds {
        &[255, 25, 14, 9, 7, 6, 5, 4, 4, 3, 3, 3, 2, 2, 2, 2]
    } else {
        &[255, 54, 30, 21, 16, 13, 11, 9, 8, 7, 6, 6, 5, 5, 5, 4]
    }
}

/// By the cost of a component's cheapest task, near a unit: the step of its edges' prices.
pub(super) const STEP_BY_COST: Curve = [
    66, 66, 66, 65, 65, 65, 64, 64, 63, 63, 63, 62, 62, 62, 61, 61,
];

/// The score of a component is the total price of its edges, plus these two.
pub(super) const SCORE_BY_COST: Curve = [31, 29, 27, 25, 23, 21, 19, 17, 15, 13, 11, 9, 7, 5, 3, 1];
pub(super) const SCORE_BY_DEGREE: Curve = [
    0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 100, 110, 120, 130, 140, 150,
];

/// The curves of a search with rounds.
pub(super) mod rounds {
    use super::Curve;

    /// By a task's cost, around a unit: the step of its share, and the step to where that is heading.
    pub const SHARE_STEP: Curve = [
        90, 87, 84, 80, 77, 73, 70, 67, 63, 60, 56, 53, 50, 46, 43, 42,
    ];
    pub const LEAD_STEP: Curve = [
        103, 98, 93, 88, 83, 78, 73, 68, 63, 58, 53, 48, 43, 38, 33, 32,
    ];

    /// By the shares of the tasks that pay a price, around a unit: the step of that price.
    pub const PRICE_STEP: Curve = [
        59, 60, 61, 62, 62, 63, 64, 65, 65, 66, 67, 68, 68, 69, 70, 70,
    ];

    /// What a component scores by itself. Totals and shares go in eighths of a unit.
    pub const SCORE_BY_COST: Curve = [47, 44, 41, 38, 35, 32, 29, 26, 22, 19, 16, 13, 10, 7, 4, 1];
    pub const SCORE_BY_DEGREE: Curve =
        [0, 6, 12, 18, 24, 30, 36, 42, 48, 54, 60, 66, 72, 78, 84, 90];
    pub const SCORE_BY_TOTAL: Curve = [0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60];
    pub const SCORE_BY_SHARE: Curve = [49, 57, 61, 61, 57, 49, 38, 23, 3, 3, 3, 3, 3, 3, 3, 3];

    /// What each open neighbour adds to that: the loss if the neighbour had to close.
    pub const LOSS_BY_DEGREE: Curve = [
        0, 45, 26, 20, 17, 15, 14, 13, 12, 12, 11, 11, 11, 10, 10, 10,
    ];
    pub const LOSS_BY_SHARE: Curve = [0, 2, 4, 6, 8, 10, 12, 14, 16, 16, 16, 16, 16, 16, 16, 16];
}
