//! The statistics of every cell, laid out over (ensemble, n, p).

use super::{Cell, Results, Statistics};
use crate::ensemble::{Ensemble, ensemble_upper, predicted};
use std::collections::{BTreeSet, HashMap};

/// What theory says of a cell, whatever its samples are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Theory {
    predicted: Option<f64>,
    ensemble_upper: Option<f64>,
}

/// The theory of the cells seen so far, so that a checkpoint does not work it out again.
pub(super) type Theories = HashMap<Cell, Theory>;

/// What the grid says about one cell.
pub(super) struct Point {
    /// Its index on each axis.
    pub place: [usize; 3],
    statistics: Statistics,
    theory: Theory,
}

/// One variable of the grid.
pub(super) struct Variable {
    pub name: &'static str,
    pub value: fn(&Point) -> Option<f64>,
}

impl Variable {
    /// A count is an integer, and is 0 where there is no cell.
    pub fn is_count(&self) -> bool {
        self.name.ends_with("_count")
    }

    fn absent(&self) -> f64 {
        if self.is_count() { 0.0 } else { f64::NAN }
    }
}

const fn variable(name: &'static str, value: fn(&Point) -> Option<f64>) -> Variable {
    Variable { name, value }
}

#[rustfmt::skip]
pub(super) static VARIABLES: [Variable; 19] = [
    variable("capacity_mean", |cell| Some(cell.statistics.capacity?.mean)),
    variable("capacity_std", |cell| Some(cell.statistics.capacity?.std)),
    variable("capacity_sem", |cell| Some(cell.statistics.capacity?.sem)),
    variable("capacity_min", |cell| Some(cell.statistics.capacity?.min)),
    variable("capacity_max", |cell| Some(cell.statistics.capacity?.max)),
    variable("lower_mean", |cell| Some(cell.statistics.lower?.mean)),
    variable("lower_sem", |cell| Some(cell.statistics.lower?.sem)),
    variable("upper_mean", |cell| Some(cell.statistics.upper?.mean)),
    variable("ensemble_upper", |cell| cell.theory.ensemble_upper),
    variable("predicted", |cell| cell.theory.predicted),
    variable("sample_count", |cell| Some(cell.statistics.sample_count.into())),
    variable("exact_count", |cell| Some(cell.statistics.exact_count.into())),
    variable("effective_mean", |cell| Some(cell.statistics.effective?.mean)),
    variable("effective_std", |cell| Some(cell.statistics.effective?.std)),
    variable("effective_sem", |cell| Some(cell.statistics.effective?.sem)),
    variable("effective_min", |cell| Some(cell.statistics.effective?.min)),
    variable("effective_max", |cell| Some(cell.statistics.effective?.max)),
    variable("effective_size_mean", |cell| Some(cell.statistics.effective_size?.mean)),
    variable("effective_count", |cell| Some(cell.statistics.effective_count.into())),
];

/// The coordinates that occur, each in increasing order.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Axes {
    /// The ensembles.
    pub ensemble: Vec<Ensemble>,
    /// The sizes.
    pub n: Vec<u32>,
    /// The overlaps.
    pub p: Vec<u32>,
}

impl Axes {
    pub(super) fn ensemble_place(&self, cell: Cell) -> usize {
        (self.ensemble).partition_point(|&other| other < cell.ensemble)
    }

    fn place(&self, cell: Cell) -> [usize; 3] {
        [
            self.ensemble_place(cell),
            self.n.partition_point(|&n| n < cell.n),
            self.p.partition_point(|&p| p < cell.p),
        ]
    }
}

/// The variables at the root of a results file, as arrays in memory.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Grid {
    /// The coordinates.
    pub axes: Axes,
    /// Each variable's name and values, with P varying fastest. Those named `*_count` are whole.
    pub variables: Vec<(&'static str, Vec<f64>)>,
}

impl Results {
    /// The statistics of every cell, as the file holds them.
    pub fn grid(&self) -> Grid {
        let axes = self.axes();
        let points: Vec<Point> = self.points(&axes, &mut Theories::new()).collect();
        let (rows, columns) = (axes.n.len(), axes.p.len());
        let fill = |variable: &Variable| {
            let mut values = vec![variable.absent(); axes.ensemble.len() * rows * columns];
            for point in &points {
                let [ensemble, n, p] = point.place;
                values[(ensemble * rows + n) * columns + p] =
                    (variable.value)(point).unwrap_or(variable.absent());
            }
            (variable.name, values)
        };
        let variables = self.variables().map(fill).collect();
        Grid { axes, variables }
    }

    /// The ensembles, sizes and overlaps that the cells have.
    pub fn axes(&self) -> Axes {
        fn distinct<T: Ord>(values: impl Iterator<Item = T>) -> Vec<T> {
            values.collect::<BTreeSet<T>>().into_iter().collect()
        }
        let cells = self.cells.keys();
        Axes {
            ensemble: distinct(cells.clone().map(|cell| cell.ensemble)),
            n: distinct(cells.clone().map(|cell| cell.n)),
            p: distinct(cells.map(|cell| cell.p)),
        }
    }

    pub(super) fn variables(&self) -> impl Iterator<Item = &'static Variable> {
        let has_effective = self.measures_effective();
        let wanted =
            move |variable: &&Variable| has_effective || !variable.name.starts_with("effective");
        VARIABLES.iter().filter(wanted)
    }

    pub(super) fn points(&self, axes: &Axes, known: &mut Theories) -> impl Iterator<Item = Point> {
        self.cells.iter().map(|(&cell, record)| Point {
            place: axes.place(cell),
            statistics: record.statistics(cell.ensemble),
            theory: *known.entry(cell).or_insert_with(|| Theory {
                predicted: predicted(cell.ensemble, cell.n as usize, cell.p as usize),
                ensemble_upper: ensemble_upper(cell.ensemble, cell.n as usize, cell.p as usize),
            }),
        })
    }
}
