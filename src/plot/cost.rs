//! The figure of the cost of control.

use super::{Axis, Figure, LineChart, Series};
use crate::cost::CostCurve;

/// Draws `curves` on one chart.
pub fn curves(curves: &[CostCurve]) -> Figure {
    let series = |curve: &CostCurve| {
        let points = curve
            .probability
            .iter()
            .copied()
            .zip(curve.intensity_cost.iter().copied());
        let label = format!("rest gain {}", curve.rest_gain);
        Series {
            bare: true,
            dashed: curve.rest_gain == 0.0,
            ..Series::new(label, points)
        }
    };
    Figure::of(LineChart {
        title: "The cost of control".into(),
        x: Axis::new("probability required of every target").including([0.5, 1.0]),
        y: Axis::new("intensity cost").from_zero(),
        series: curves.iter().map(series).collect(),
    })
}
