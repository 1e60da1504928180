//! A pair of files that describe the same tasks at the two layers.

use super::{LabelledArray, ReadError, read_array};
use crate::neural::extract::Layer;
use std::path::Path;

/// Reads the hidden and the output layer. Three axes are runs × tasks × units. MATLAB's users also
/// stack runs along the last axis, which shows in a second axis longer than the third at each layer.
pub fn read_recording(paths: [&Path; 2]) -> Result<[Layer; 2], ReadError> {
    let arrays = [read_array(paths[0])?, read_array(paths[1])?];
    let has_runs_last = arrays.iter().all(|array| match *array.values.shape() {
        [_, second, third] => array.from_matlab && second > third,
        _ => true,
    });
    let layer = |array: LabelledArray, path: &Path| {
        let mut values = array.values;
        if has_runs_last && values.ndim() == 3 {
            values = values.permuted_axes(vec![2, 0, 1]);
        }
        if let [runs, tasks, units] = values.shape() {
            tracing::info!(
                "{}: {runs} runs of {tasks} tasks, with {units} units",
                path.display()
            );
        }
        Layer {
            source: path.display().to_string(),
            values,
            rows: array.row_labels,
            columns: array.column_labels,
        }
    };
    let [hidden, output] = arrays;
    Ok([layer(hidden, paths[0]), layer(output, paths[1])])
}
