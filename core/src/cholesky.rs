//! Cholesky factors of symmetric matrices that may be singular.

use ndarray::{Array1, Array2, ArrayView1, Axis, aview1, s};

/// What is left of a diagonal entry, as a share of it, counts as zero below this many roundings per row.
const ROUNDINGS: f64 = 4.0;
/// Rows are solved for this many at a time, so that most of the work is a matrix product.
const BLOCK: usize = 16;

/// F with A = F·Fᵀ, and a column for each unit of A's rank.
#[derive(Clone, Debug)]
pub struct Cholesky {
    pub factor: Array2<f64>,
    /// Taken in this order, F's rows form a lower triangle.
    pivots: Vec<usize>,
}

impl Cholesky {
    /// Factors a positive semi-definite matrix. Pivots are chosen by their share of the diagonal,
    /// so the rank does not depend on the units of each row.
    pub fn of(matrix: &Array2<f64>) -> Cholesky {
        let size = matrix.nrows();
        let negligible = ROUNDINGS * size as f64 * f64::EPSILON;
        let mut factor = vec![0.0; size * size];
        let diagonal = matrix.diag().to_vec();
        let mut left = diagonal.clone();
        let mut open: Vec<usize> = (0..size).filter(|&row| left[row] > 0.0).collect();
        let mut pivots = Vec::new();
        loop {
            let shares = open.iter().map(|&row| left[row] / diagonal[row]);
            let best = shares.enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((place, _)) = best.filter(|&(_, share)| share > negligible) else {
                break;
            };
            let (pivot, column) = (open.remove(place), pivots.len());
            let root = left[pivot].sqrt();
            let known = aview1(&factor[pivot * size..][..column]).to_owned();
            factor[pivot * size + column] = root;
            for &row in &open {
                let explained = known.dot(&aview1(&factor[row * size..][..column]));
                let entry = (matrix[[pivot, row]] - explained) / root;
                factor[row * size + column] = entry;
                left[row] -= entry * entry;
            }
            pivots.push(pivot);
        }
        let mut factor = Array2::from_shape_vec((size, size), factor).expect("it is square");
        factor.slice_collapse(s![.., ..pivots.len()]);
        Cholesky { factor, pivots }
    }

    /// The rows that depend on the others.
    pub fn dependent_rows(&self) -> Vec<usize> {
        let mut dependent = vec![true; self.factor.nrows()];
        self.pivots.iter().for_each(|&row| dependent[row] = false);
        (0..dependent.len()).filter(|&row| dependent[row]).collect()
    }

    /// ln det A, which is −∞ if A is singular.
    pub fn ln_determinant(&self) -> f64 {
        if !self.factor.is_square() {
            return f64::NEG_INFINITY;
        }
        let diagonal = self.pivots.iter().enumerate();
        diagonal
            .map(|(column, &row)| 2.0 * self.factor[[row, column]].ln())
            .sum()
    }

    /// The x with A·x = `right`.
    pub fn solve(&self, right: ArrayView1<f64>) -> Array1<f64> {
        self.solve_transposed(self.solve_factor(right))
    }

    /// The x with F·x = `right`.
    pub fn solve_factor(&self, right: ArrayView1<f64>) -> Array1<f64> {
        let column = right.insert_axis(Axis(1)).to_owned();
        self.solve_factor_columns(&column).remove_axis(Axis(1))
    }

    /// The X with F·X = `right`.
    pub fn solve_factor_columns(&self, right: &Array2<f64>) -> Array2<f64> {
        let mut solution = Array2::zeros((self.pivots.len(), right.ncols()));
        for (block, rows) in self.pivots.chunks(BLOCK).enumerate() {
            let first = block * BLOCK;
            let factor = self.factor.select(Axis(0), rows);
            let known = factor
                .slice(s![.., ..first])
                .dot(&solution.slice(s![..first, ..]));
            for (place, &row) in rows.iter().enumerate() {
                let mut left = &right.row(row) - &known.row(place);
                for column in first..first + place {
                    left.scaled_add(-factor[[place, column]], &solution.row(column));
                }
                left /= factor[[place, first + place]];
                solution.row_mut(first + place).assign(&left);
            }
        }
        solution
    }

    /// The x with Fᵀ·x = `right`.
    pub fn solve_transposed(&self, mut right: Array1<f64>) -> Array1<f64> {
        let mut solution = Array1::zeros(self.factor.nrows());
        for (column, &row) in self.pivots.iter().enumerate().rev() {
            solution[row] = right[column] / self.factor[[row, column]];
            right.scaled_add(-solution[row], &self.factor.row(row));
        }
        solution
    }
}
