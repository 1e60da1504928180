//! Solves the cone programme with the gains confined to a subspace.

use super::basis;
use super::problem::Problem;
use crate::cost::CostError;
use crate::kernels::Monitor;
use clarabel::algebra::CscMatrix;
use clarabel::solver::{
    DefaultInfo, DefaultSettings, DefaultSolver, IPSolver, SolverStatus, SupportedConeT,
};
use ndarray::{Array1, Array2, ArrayView1, Axis, aview1, concatenate};

/// The relative gaps to aim for, in turn: an interior-point method that aims too high can lose its way.
const TOLERANCES: [f64; 4] = [1e-11, 1e-10, 1e-9, 1e-8];

/// An optimum that costs less than this, in the present units, is found again in smaller ones.
const SMALL_COST: f64 = 1e-4;

/// How the variables are put to the solver. The optimum is the same, but rounding is not.
#[derive(Clone, Copy, PartialEq)]
pub enum Scaling {
    /// Gains count from the rest gain, which keeps a small cost accurate.
    FromRest,
    /// Gains count from 0. Large weights can drive them so near 0 that a distance from rest loses them.
    FromZero,
    /// The same, with each variable measured by its effect on the outputs.
    ByEffect,
}

/// The optimum within a subspace.
pub struct Solution {
    pub gain: Array1<f64>,
    /// The v of [`Problem`].
    pub shift: Array1<f64>,
    /// Each constraint's multiplier, for half the cost.
    pub multipliers: Array1<f64>,
    pub cost: f64,
    /// The duals prove that nothing in the subspace costs less than this.
    pub least: f64,
}

pub struct Subspace<'a> {
    problem: &'a Problem<'a>,
    /// Orthonormal rows.
    basis: Array2<f64>,
    /// For each output, a basis of the noise that these gains let through, and the coordinates in it
    /// of each row's noise. Working with variances instead would lose half the digits.
    noise: Vec<(Array2<f64>, Vec<Vec<f64>>)>,
    /// The tolerances from the one that last worked.
    tolerances: &'static [f64],
    /// The amount of control that the solver sees as 1.
    unit: f64,
    scaling: Scaling,
}

impl<'a> Subspace<'a> {
    /// The subspace in which every gain is 0.
    pub fn new(problem: &'a Problem, scaling: Scaling) -> Subspace<'a> {
        let sources = problem.model.noise_source_count();
        Subspace {
            problem,
            basis: Array2::zeros((0, problem.model.dimension_count())),
            noise: vec![(Array2::zeros((0, sources)), Vec::new()); problem.model.output_count()],
            tolerances: &TOLERANCES,
            unit: 1.0,
            scaling,
        }
    }

    /// All gains, in their own coordinates, so that sparse weights give a sparse programme.
    pub fn whole(problem: &'a Problem, scaling: Scaling) -> Subspace<'a> {
        let mut subspace = Subspace::new(problem, scaling);
        for axis in Array2::eye(problem.model.dimension_count()).rows() {
            subspace.add(axis.to_owned());
        }
        subspace
    }

    pub fn len(&self) -> usize {
        self.basis.nrows()
    }

    /// Widens the subspace to hold `direction`, and tells whether that changed it.
    pub fn add(&mut self, direction: Array1<f64>) -> bool {
        let before = self.len();
        basis::extend(&mut self.basis, direction, 1e-10);
        let is_new = self.len() > before;
        if is_new {
            let loadings = (self.problem.model).noise_loadings(&self.basis.row(before).to_vec());
            for ((sources, rows), noise) in self.noise.iter_mut().zip(loadings.columns()) {
                rows.push(basis::extend(sources, noise.to_owned(), 1e-14));
            }
        }
        is_new
    }

    /// The variables are the gains' coordinates less those of the origin, and then the shifts.
    pub fn solve(&mut self) -> Result<Solution, CostError> {
        let mut solution = self.solve_in_units()?;
        // The solver's tolerances are partly absolute, so a tiny optimum needs units of its own.
        while solution.cost > 0.0 && solution.cost < SMALL_COST * self.unit.powi(2) {
            self.unit = solution.cost.sqrt();
            solution = self.solve_in_units()?;
        }
        Ok(solution)
    }

    fn solve_in_units(&mut self) -> Result<Solution, CostError> {
        let problem = self.problem;
        let origin_gain = if self.scaling == Scaling::FromRest {
            problem.rest_gain
        } else {
            0.0
        };
        let ones = self.basis.sum_axis(Axis(1));
        let origin = &ones * origin_gain;
        let gain_effects = self.basis.dot(&problem.gain_effects);
        let mut rows = Rows::default();
        let mut cones = Vec::new();
        let mut first_rows = Vec::new();
        for constraint in &problem.constraints {
            let first = rows.constants.len();
            let effects = gain_effects.column(constraint.output);
            let mean = concatenate![
                Axis(0),
                effects,
                problem.shifts.effects.row(constraint.output)
            ];
            rows.push(
                constraint.sign * self.unit,
                mean.view(),
                constraint.sign * effects.dot(&origin) - constraint.level,
            );
            if constraint.deviations > 0.0 {
                for noise in self.noise_loadings(constraint.output).columns() {
                    rows.push(
                        constraint.deviations * self.unit,
                        noise,
                        constraint.deviations * noise.dot(&origin),
                    );
                }
            }
            first_rows.push(first);
            cones.push(match rows.constants.len() - first {
                1 => SupportedConeT::NonnegativeConeT(1),
                size => SupportedConeT::SecondOrderConeT(size),
            });
        }
        let shifts = Array1::zeros(problem.model.output_count());
        let goal = concatenate![Axis(0), ones * (problem.rest_gain - origin_gain), shifts];
        let units = match self.scaling {
            Scaling::ByEffect => rows.rescale_columns(goal.len()),
            _ => Array1::ones(goal.len()),
        };
        let (point, duals, least) = rows.nearest_to(
            &(&goal / self.unit),
            &units,
            &cones,
            &mut self.tolerances,
            &problem.monitor,
        )?;
        let point = point * self.unit;
        let (coordinates, shift) = point.view().split_at(Axis(0), self.len());
        Ok(Solution {
            least: least * self.unit.powi(2),
            gain: coordinates.dot(&self.basis) + origin_gain,
            shift: shift.to_owned(),
            multipliers: first_rows
                .iter()
                .map(|&row| duals[row] * self.unit.powi(2))
                .collect(),
            cost: (&point - goal).pow2().sum(),
        })
    }

    /// F such that the output's standard deviation is |Fᵀ·coordinates|.
    fn noise_loadings(&self, output: usize) -> Array2<f64> {
        let (sources, rows) = &self.noise[output];
        let entry = |(row, source): (usize, usize)| rows[row].get(source).copied().unwrap_or(0.0);
        Array2::from_shape_fn((self.len(), sources.nrows()), entry)
    }
}

/// Affine functions of the variables, stored as Clarabel takes them: `constants − A·x`.
#[derive(Default)]
struct Rows {
    starts: Vec<usize>,
    columns: Vec<usize>,
    values: Vec<f64>,
    constants: Vec<f64>,
}

impl Rows {
    /// Adds `scale·coefficients·x + constant`.
    fn push(&mut self, scale: f64, coefficients: ArrayView1<f64>, constant: f64) {
        self.starts.push(self.values.len());
        for (column, &value) in coefficients
            .iter()
            .enumerate()
            .filter(|(_, value)| **value != 0.0)
        {
            self.columns.push(column);
            self.values.push(-scale * value);
        }
        self.constants.push(constant);
    }

    /// Changes the variables' units so that no coefficient exceeds 1, and returns those units.
    fn rescale_columns(&mut self, variables: usize) -> Array1<f64> {
        let mut units = Array1::<f64>::ones(variables);
        for (&column, value) in self.columns.iter().zip(&self.values) {
            units[column] = units[column].min(value.abs().recip());
        }
        for (&column, value) in self.columns.iter().zip(&mut self.values) {
            *value *= units[column];
        }
        units
    }

    /// The point nearest to `goal` that puts the rows in `cones`, the rows' dual variables, and
    /// the least squared distance that they prove.
    /// The rows take x, and the point is x times `units`.
    fn nearest_to(
        mut self,
        goal: &Array1<f64>,
        units: &Array1<f64>,
        cones: &[SupportedConeT<f64>],
        tolerances: &mut &[f64],
        monitor: &Monitor,
    ) -> Result<(Array1<f64>, Vec<f64>, f64), CostError> {
        self.starts.push(self.values.len());
        let transposed = CscMatrix::new(
            goal.len(),
            self.constants.len(),
            self.starts,
            self.columns,
            self.values,
        );
        let (mut objective, slope) = (CscMatrix::identity(goal.len()), (-goal * units).to_vec());
        objective.nzval = units.pow2().to_vec();
        let matrix: CscMatrix = transposed.t().into();
        let mut status = SolverStatus::Unsolved;
        for (place, &tolerance) in tolerances.iter().enumerate() {
            let settings = DefaultSettings {
                verbose: false,
                tol_gap_abs: tolerance * 1e-3,
                tol_gap_rel: tolerance,
                tol_feas: tolerance * 1e2,
                reduced_tol_gap_abs: tolerance * 1e1,
                reduced_tol_gap_rel: tolerance * 1e1,
                reduced_tol_feas: tolerance * 1e2,
                ..DefaultSettings::default()
            };
            let mut solver = DefaultSolver::new(
                &objective,
                &slope,
                &matrix,
                &self.constants,
                cones,
                settings,
            )
            .map_err(|cause| CostError::Unsolved(cause.to_string()))?;
            let monitor = monitor.clone();
            solver.set_termination_callback(move |_: &DefaultInfo<f64>| monitor.is_cancelled());
            solver.solve();
            let solution = solver.solution;
            status = solution.status;
            tracing::debug!(
                "{status} to {tolerance:e} in {} iterations",
                solution.iterations
            );
            if matches!(status, SolverStatus::Solved | SolverStatus::AlmostSolved) {
                *tolerances = &tolerances[place..];
                // The solver measures its errors against the largest coefficients, which can hide a
                // bad answer. Its duals bound the optimum whatever the scale.
                let (point, duals) = (Array1::from(solution.x) * units, solution.z);
                let pull = Array1::from_shape_fn(goal.len(), |column| {
                    let entries = matrix.colptr[column]..matrix.colptr[column + 1];
                    let terms = entries.map(|at| matrix.nzval[at] * duals[matrix.rowval[at]]);
                    terms.sum::<f64>() / units[column]
                });
                let slack = aview1(&duals).dot(&aview1(&self.constants));
                let least = 2.0 * (pull.dot(goal) - slack) - pull.dot(&pull);
                return Ok((point, duals, least));
            }
        }
        Err(CostError::Unsolved(status.to_string()))
    }
}
