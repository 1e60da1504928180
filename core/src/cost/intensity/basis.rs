//! Orthonormal bases, built by Gram–Schmidt.

use ndarray::{Array1, Array2};

/// Adds to the rows of `basis` the part of `vector` that they lack, unless that is below the share
/// `negligible` of it. Returns the vector's coordinates in the basis.
pub fn extend(basis: &mut Array2<f64>, mut vector: Array1<f64>, negligible: f64) -> Vec<f64> {
    let length = vector.dot(&vector).sqrt();
    let mut coordinates = vec![0.0; basis.nrows()];
    // A second pass removes what rounding left of the first.
    for _ in 0..2 {
        for (coordinate, row) in coordinates.iter_mut().zip(basis.outer_iter()) {
            let overlap = row.dot(&vector);
            *coordinate += overlap;
            vector.scaled_add(-overlap, &row);
        }
    }
    let left = vector.dot(&vector).sqrt();
    if left > negligible * length {
        (basis.push_row((vector / left).view())).expect("the vector is as long as the rows");
        coordinates.push(left);
    }
    coordinates
}
