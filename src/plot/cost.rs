//! The figure of the cost of control.

use super::Figure;
use super::canvas::Stroke;
use super::chart::{Axis, Datum, LineChart, Series};
use super::colour::Colour;
use crate::cost::CostCurve;
use crate::report::words::rounded;

/// Draws `curves` on one chart.
pub fn curves(curves: &[CostCurve]) -> Figure {
    let series = |(index, curve): (usize, &CostCurve)| {
        let label = format!("rest gain {}", curve.rest_gain);
        let point = |(&x, &y)| Datum {
            x,
            y,
            tip: format!("{label}\nprobability {}: cost {}", rounded(x), rounded(y)),
            ..Datum::default()
        };
        let pairs = curve.probability.iter().zip(&curve.intensity_cost);
        Series {
            points: pairs.map(point).collect(),
            colour: Colour::series(index, curves.len()),
            stroke: Stroke::dashed_if(curve.rest_gain == 0.0),
            markers: false,
            label,
        }
    };
    let chart = LineChart {
        x: Axis::new("probability required of every target").including([0.5, 1.0]),
        y: Axis::new("intensity cost").including([0.0]),
        series: curves.iter().enumerate().map(series).collect(),
    };
    let keys: Vec<_> = chart.series.iter().map(Series::key).collect();
    (Figure::default().panels([("The cost of control", chart)])).legend(keys)
}
