//! Solves the cone programme with the gains confined to a subspace.

use super::problem::Problem;
use crate::cost::CostError;
use crate::cost::cholesky::Cholesky;
use clarabel::algebra::CscMatrix;
use clarabel::solver::{DefaultSettings, DefaultSolver, IPSolver, SolverStatus, SupportedConeT};
use ndarray::{Array1, Array2, ArrayView1, Axis, concatenate};

/// The relative gaps to aim for, in turn: an interior-point method that aims too high can lose its way.
const TOLERANCES: [f64; 4] = [1e-11, 1e-10, 1e-9, 1e-8];

/// The optimum within a subspace.
pub struct Solution {
    pub gain: Array1<f64>,
    /// The v of [`Problem`].
    pub shift: Array1<f64>,
    /// Each constraint's multiplier, for half the cost.
    pub multipliers: Array1<f64>,
    pub cost: f64,
}

pub struct Subspace<'a> {
    problem: &'a Problem<'a>,
    /// Orthonormal rows.
    basis: Array2<f64>,
    /// `variances[j][[k, i]]` is (row k)ᵀ·Qᵢ·(row j), for k ≤ j.
    variances: Vec<Array2<f64>>,
    /// The tolerances from the one that last worked.
    tolerances: &'static [f64],
}

impl<'a> Subspace<'a> {
    /// The subspace in which every gain is 0.
    pub fn new(problem: &'a Problem) -> Subspace<'a> {
        Subspace {
            problem,
            basis: Array2::zeros((0, problem.model.dimension_count())),
            variances: Vec::new(),
            tolerances: &TOLERANCES,
        }
    }

    /// All gains, in their own coordinates, so that sparse weights give a sparse programme.
    pub fn whole(problem: &'a Problem) -> Subspace<'a> {
        let mut subspace = Subspace::new(problem);
        for axis in Array2::eye(problem.model.dimension_count()).rows() {
            subspace.add(axis.to_owned());
        }
        subspace
    }

    pub fn len(&self) -> usize {
        self.basis.nrows()
    }

    /// Widens the subspace to hold `direction`, and tells whether that changed it.
    pub fn add(&mut self, mut direction: Array1<f64>) -> bool {
        let length = direction.dot(&direction).sqrt();
        // A second pass removes what rounding left of the first.
        for _ in 0..2 {
            direction -= &self.basis.dot(&direction).dot(&self.basis);
        }
        let new_length = direction.dot(&direction).sqrt();
        let is_new = new_length > 1e-10 * length;
        if is_new {
            direction /= new_length;
            self.basis
                .push_row(direction.view())
                .expect("a gain per dimension");
            let slopes = self.problem.variance_slopes(&direction);
            self.variances.push(self.basis.dot(&slopes));
        }
        is_new
    }

    /// The variables are the gains' coordinates less those of the rest gain, and then the shifts.
    pub fn solve(&mut self) -> Result<Solution, CostError> {
        let problem = self.problem;
        let rest = self.basis.sum_axis(Axis(1)) * problem.rest_gain;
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
                problem.shifts.factor.row(constraint.output)
            ];
            rows.push(
                constraint.sign,
                mean.view(),
                constraint.sign * effects.dot(&rest) - constraint.level,
            );
            if constraint.deviations > 0.0 {
                for noise in self.noise_loadings(constraint.output).columns() {
                    rows.push(
                        constraint.deviations,
                        noise,
                        constraint.deviations * noise.dot(&rest),
                    );
                }
            }
            first_rows.push(first);
            cones.push(match rows.constants.len() - first {
                1 => SupportedConeT::NonnegativeConeT(1),
                size => SupportedConeT::SecondOrderConeT(size),
            });
        }
        let (point, duals) = rows.nearest_to_origin(
            self.len() + problem.shifts.factor.ncols(),
            &cones,
            &mut self.tolerances,
        )?;
        let (departure, shift) = point.view().split_at(Axis(0), self.len());
        Ok(Solution {
            gain: departure.dot(&self.basis) + problem.rest_gain,
            shift: shift.to_owned(),
            multipliers: first_rows.iter().map(|&row| duals[row]).collect(),
            cost: point.dot(&point),
        })
    }

    /// F such that the output's standard deviation is |Fᵀ·coordinates|.
    fn noise_loadings(&self, output: usize) -> Array2<f64> {
        let entry = |(j, k): (usize, usize)| self.variances[j.max(k)][[j.min(k), output]];
        Cholesky::of(&Array2::from_shape_fn((self.len(), self.len()), entry)).factor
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

    /// The shortest x that puts the rows in `cones`, and the rows' dual variables.
    fn nearest_to_origin(
        mut self,
        variables: usize,
        cones: &[SupportedConeT<f64>],
        tolerances: &mut &[f64],
    ) -> Result<(Array1<f64>, Vec<f64>), CostError> {
        self.starts.push(self.values.len());
        let transposed = CscMatrix::new(
            variables,
            self.constants.len(),
            self.starts,
            self.columns,
            self.values,
        );
        let (objective, origin) = (CscMatrix::identity(variables), vec![0.0; variables]);
        let matrix = transposed.t().into();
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
                &origin,
                &matrix,
                &self.constants,
                cones,
                settings,
            )
            .map_err(|cause| CostError::Unsolved(cause.to_string()))?;
            solver.solve();
            let solution = solver.solution;
            status = solution.status;
            tracing::debug!(
                "{status} to {tolerance:e} in {} iterations",
                solution.iterations
            );
            if matches!(status, SolverStatus::Solved | SolverStatus::AlmostSolved) {
                *tolerances = &tolerances[place..];
                return Ok((solution.x.into(), solution.z));
            }
        }
        Err(CostError::Unsolved(status.to_string()))
    }
}
