use super::*;

const LAYERS: Layers = Layers {
    stimulus: 6,
    task: 4,
    output: 19,
};
const HIDDEN: usize = 21;

fn matrices(perceptron: &Perceptron) -> [Vec<Vec<f64>>; 4] {
    let plain = |weights: &Weights, columns| {
        let row = |row: &[Block]| {
            row.iter()
                .flat_map(|block| block.0)
                .take(columns)
                .map(f64::from)
                .collect()
        };
        weights.blocks.chunks(weights.row_length).map(row).collect()
    };
    [
        plain(&perceptron.stimulus_to_hidden, HIDDEN),
        plain(&perceptron.task_to_hidden, HIDDEN),
        plain(&perceptron.task_to_output, LAYERS.output),
        plain(&perceptron.output_from_hidden, HIDDEN),
    ]
}

/// ½Σ error², straight from the definition.
fn loss([stimulus, task, task_to_output, output]: &[Vec<Vec<f64>>; 4], pattern: &Pattern) -> f64 {
    let logistic = |net: f64| 1.0 / (1.0 + (2.0 - net).exp());
    let fed = |weights: &[Vec<f64>], active: &[usize], unit: usize| {
        active.iter().map(|&row| weights[row][unit]).sum::<f64>()
    };
    let hidden = |unit| {
        logistic(
            fed(stimulus, &pattern.stimulus_units, unit) + fed(task, &pattern.task_units, unit),
        )
    };
    let error = |unit: usize| {
        let from_hidden: f64 = (0..HIDDEN)
            .map(|from| output[unit][from] * hidden(from))
            .sum();
        logistic(from_hidden + fed(task_to_output, &pattern.task_units, unit))
            - f64::from(pattern.target_units.contains(&unit))
    };
    (0..LAYERS.output)
        .map(|unit| 0.5 * error(unit).powi(2))
        .sum()
}

#[test]
fn every_weight_moves_by_its_finite_difference_gradient() {
    let training = Training {
        hidden: HIDDEN,
        weight_range: 1.0,
        task_weight_range: 1.0,
        ..Training::default()
    };
    let pattern = Pattern {
        stimulus_units: vec![0, 1, 3, 4, 5],
        task_units: vec![1, 2],
        target_units: vec![4, 18],
    };
    let mut perceptron = Perceptron::new(LAYERS, &training, &mut Stream::keyed(&[3]));
    let before = matrices(&perceptron);
    let mse = f64::from(perceptron.respond(&pattern));
    assert!((mse - 2.0 * loss(&before, &pattern) / LAYERS.output as f64).abs() < 1e-6);
    perceptron.learn(&pattern, 0.5);
    let after = matrices(&perceptron);
    for (matrix, rows) in before.iter().enumerate() {
        let mut steepest: f64 = 0.0;
        for (row, column) in
            (0..rows.len()).flat_map(|row| (0..rows[0].len()).map(move |column| (row, column)))
        {
            let nudged = |by: f64| {
                let mut weights = before.clone();
                weights[matrix][row][column] += by;
                loss(&weights, &pattern)
            };
            let gradient = (nudged(1e-5) - nudged(-1e-5)) / 2e-5;
            let moved = rows[row][column] - after[matrix][row][column];
            assert!(
                (moved - 0.5 * gradient).abs() < 3e-7,
                "{matrix} {row} {column}"
            );
            steepest = steepest.max(gradient.abs());
        }
        assert!(steepest > 1e-2);
    }
}

#[test]
fn padding_stays_silent() {
    let training = Training {
        hidden: HIDDEN,
        ..Training::default()
    };
    let pattern = Pattern {
        stimulus_units: vec![1],
        task_units: vec![0],
        target_units: vec![2],
    };
    let mut perceptron = Perceptron::new(LAYERS, &training, &mut Stream::keyed(&[4]));
    for _ in 0..50 {
        perceptron.respond(&pattern);
        perceptron.learn(&pattern, 0.3);
    }
    for layer in [&perceptron.hidden, &perceptron.output] {
        let mut padding = layer
            .activity
            .iter()
            .flat_map(|block| block.0)
            .skip(layer.count);
        assert!(padding.all(|activity| activity == 0.0));
    }
}
