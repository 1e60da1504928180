use super::*;
use crate::cholesky::Cholesky;
use ndarray::Axis;

fn target(response: Response, probability: f64) -> Target {
    Target {
        response,
        probability,
    }
}

fn random_targets(outputs: usize, stream: &mut Stream) -> Vec<Target> {
    let mut targets = Vec::new();
    for output in 0..outputs {
        let (low, kind) = (0.05 + 0.8 * stream.unit(), stream.below(5));
        if kind != 0 {
            targets.push(target(
                Response::at_least(output, low),
                0.5 + 0.49 * stream.unit(),
            ));
        }
        if kind <= 1 {
            targets.push(target(
                Response::below(output, low + 0.1),
                0.5 + 0.49 * stream.unit(),
            ));
        }
    }
    targets
}

/// How far a target is from binding, at gains, offsets and biases laid end to end.
fn slack(model: &LinearModel, target: &Target, point: &Array1<f64>) -> f64 {
    let (dimensions, response) = (model.dimension_count(), target.response);
    let column = model.weights.column(response.output);
    let gained = Array1::from_shape_fn(column.len(), |input| {
        column[input] * point[model.dimensions[input]]
    });
    let offsets: f64 = (0..column.len())
        .map(|input| column[input] * point[dimensions + model.dimensions[input]])
        .sum();
    let mean = gained.dot(&model.mean) + offsets + point[2 * dimensions + response.output];
    let deviation = gained.dot(&model.covariance.dot(&gained)).max(0.0).sqrt();
    response.direction.sign() * (mean - response.net_threshold()) - target.deviations() * deviation
}

fn flattened(control: &Control) -> Array1<f64> {
    control
        .gain
        .iter()
        .chain(&control.offset)
        .chain(&control.bias)
        .copied()
        .collect()
}

#[test]
fn reference_costs() {
    let (model, _) = reference_model();
    let targets = [target(Response::at_least(0, 0.7), 0.9)];
    let optimum = intensity_cost(&model, &targets, 0.0).unwrap();
    assert_close(optimum.cost, 0.319073, 1e-6);
    assert_eq!(
        (optimum.control.gain, optimum.probabilities),
        (vec![0.0; 2], vec![1.0])
    );
    assert_close(
        intensity_cost(&model, &targets, 1.0).unwrap().cost,
        0.681109,
        1e-6,
    );
}

#[test]
fn targets_met_at_rest_cost_nothing() {
    let (model, _) = reference_model();
    assert_eq!(
        intensity_cost(&model, &[target(Response::at_least(0, 0.1), 0.6)], 1.0)
            .unwrap()
            .cost,
        0.0
    );
}

#[test]
fn narrow_windows_and_near_certainty_are_met() {
    let (model, _) = reference_model();
    for (width, probability) in [(1e-3, 0.999999999), (1e-9, 0.9), (1e-9, 0.5)] {
        let targets = [Response::at_least(0, 0.7), Response::below(0, 0.7 + width)]
            .map(|response| target(response, probability));
        for rest_gain in [0.0, 1.0] {
            let optimum = intensity_cost(&model, &targets, rest_gain).unwrap();
            assert!(
                optimum
                    .probabilities
                    .iter()
                    .all(|&achieved| achieved >= probability)
            );
        }
    }
}

/// Where the constraints are smooth, the departure from rest must be a non-negative sum of the
/// gradients of those that bind.
#[test]
fn optima_meet_the_karush_kuhn_tucker_conditions() {
    let mut checked = 0;
    for seed in 0..150 {
        let stream = &mut Stream::keyed(&[seed, 1]);
        let (model, _) = random_model(2 + stream.below(20), 1 + stream.below(5), stream);
        let (targets, rest_gain) = (
            random_targets(model.output_count(), stream),
            (seed % 2) as f64,
        );
        let optimum = intensity_cost(&model, &targets, rest_gain).unwrap();
        let point = flattened(&optimum.control);
        assert!(
            targets
                .iter()
                .all(|target| slack(&model, target, &point) >= -1e-7),
            "{seed}"
        );
        if model
            .net_inputs(&optimum.control)
            .1
            .iter()
            .any(|&deviation| deviation < 1e-3)
        {
            continue;
        }
        let binding: Vec<_> = targets
            .iter()
            .filter(|target| slack(&model, target, &point) < 1e-5)
            .collect();
        let gradients = Array2::from_shape_fn((binding.len(), point.len()), |(row, variable)| {
            let nudged = |by: f64| {
                let mut point = point.clone();
                point[variable] += by;
                slack(&model, binding[row], &point)
            };
            (nudged(1e-6) - nudged(-1e-6)) / 2e-6
        });
        let departure = &point - &flattened(&model.uniform_control(rest_gain));
        let multipliers =
            Cholesky::of(&gradients.dot(&gradients.t())).solve(gradients.dot(&departure).view());
        assert!(
            multipliers.iter().all(|&multiplier| multiplier > -1e-5),
            "{seed}"
        );
        let residual = &departure - &multipliers.dot(&gradients);
        assert!(
            residual.iter().all(|part| part.abs() < 1e-4),
            "{seed}: {residual}"
        );
        checked += 1;
    }
    assert!(checked > 50);
}

/// This holds at the tips of cones too: the feasible set is convex, so the optimum is its nearest
/// point to rest if no feasible point lies at an acute angle.
#[test]
fn no_feasible_control_lies_downhill_from_the_optimum() {
    for seed in 0..100 {
        let stream = &mut Stream::keyed(&[seed, 2]);
        let (model, _) = random_model(1 + stream.below(8), 1 + stream.below(4), stream);
        let (targets, rest_gain) = (
            random_targets(model.output_count(), stream),
            (seed % 2) as f64,
        );
        let point = flattened(&intensity_cost(&model, &targets, rest_gain).unwrap().control);
        let departure = &point - &flattened(&model.uniform_control(rest_gain));
        for _ in 0..200 {
            let reach = [0.01, 0.1][stream.below(2)];
            let mut other =
                point.mapv(|value| value + reach * normal(stream) * stream.below(2) as f64);
            for target in &targets {
                let shortfall = -slack(&model, target, &other).min(0.0);
                other[2 * model.dimension_count() + target.response.output] +=
                    target.response.direction.sign() * shortfall;
            }
            if targets
                .iter()
                .all(|target| slack(&model, target, &other) > -1e-12)
            {
                assert!(departure.dot(&(&other - &point)) > -1e-5, "{seed}");
            }
        }
    }
}

#[test]
fn cost_rises_with_the_probability_required() {
    let (model, _) = reference_model();
    let model = model.with_weights(model.weights.select(Axis(1), &[0]));
    let costs = [0.5, 0.7, 0.9, 0.99].map(|probability| {
        let targets = [target(Response::at_least(0, 0.7), probability)];
        intensity_cost(&model, &targets, 1.0).unwrap().cost
    });
    assert!(costs.is_sorted_by(|a, b| a < b));
    assert_close(costs[2], 0.681109, 1e-6);
}

#[test]
fn newtons_guess_is_the_optimum_where_the_outputs_vary() {
    for seed in 0..10 {
        let stream = &mut Stream::keyed(&[seed, 4]);
        let weights = Array2::from_shape_simple_fn((60, 8), || 0.3 * normal(stream));
        let mean = Array1::from_shape_simple_fn(60, || normal(stream));
        let model = LinearModel::new(weights, mean, Array2::eye(60)).unwrap();
        let targets: Vec<_> = (0..8)
            .map(|output| target(Response::at_least(output, 0.7), 0.8))
            .collect();
        let rest_gain = (seed % 2) as f64;
        let guess = crate::cost::intensity::guessed_gain(&model, &targets, rest_gain).unwrap();
        let optimum = intensity_cost(&model, &targets, rest_gain).unwrap();
        for (guess, gain) in guess.into_iter().zip(optimum.control.gain) {
            assert_close(guess, gain, 1e-4);
        }
    }
}

#[test]
fn the_subspace_search_agrees_with_the_whole_programme() {
    for seed in 0..200 {
        let stream = &mut Stream::keyed(&[seed, 3]);
        let (model, _) = random_model(1 + stream.below(25), 1 + stream.below(8), stream);
        let (targets, rest_gain) = (
            random_targets(model.output_count(), stream),
            (seed % 2) as f64,
        );
        let whole = crate::cost::intensity::whole_cost(&model, &targets, rest_gain).unwrap();
        assert_close(
            intensity_cost(&model, &targets, rest_gain).unwrap().cost,
            whole,
            1e-6 * (1.0 + whole),
        );
    }
}

#[test]
fn models_are_solved_at_every_scale_of_weights() {
    for seed in 0..60 {
        let stream = &mut Stream::keyed(&[seed, 5]);
        let (model, _) = random_model(1 + stream.below(6), 1 + stream.below(5), stream);
        let targets = random_targets(model.output_count(), stream);
        let cost = |scale: f64, rest_gain| {
            let scaled = model.with_weights(&model.weights * scale);
            intensity_cost(&scaled, &targets, rest_gain).unwrap().cost
        };
        // From a rest gain of 0, larger weights do the same work with less gain and offset.
        let scales = [1e-3, 1.0, 1e2, 1e4, 1e6, 1e7];
        let costs = scales.map(|scale| cost(scale, 0.0));
        assert!(
            costs.is_sorted_by(|a, b| *b <= a * (1.0 + 1e-5)),
            "{seed}: {costs:?}"
        );
        // From a rest gain of 1, the thresholds come to matter little, and the cost settles.
        let [large, larger] = [1e6, 1e7].map(|scale| cost(scale, 1.0));
        assert_close(large, larger, 1e-2 * (1.0 + larger));
    }
}

#[test]
fn a_tiny_cost_keeps_its_relative_accuracy() {
    // With no gain, the bias and offsets shift the mean along (1, w₀, w₁).
    let (model, _) = reference_model();
    let scaled = model.with_weights(&model.weights * 1e6);
    let optimum = intensity_cost(&scaled, &[target(Response::at_least(0, 0.7), 0.9)], 0.0).unwrap();
    assert_close(optimum.cost * 1.25e12, (0.7f64 / 0.3).ln().powi(2), 1e-6);
}

#[test]
fn huge_weights_give_the_least_cost_or_an_error() {
    let mut solved = 0;
    for seed in 0..100 {
        let stream = &mut Stream::keyed(&[seed, 6]);
        let (model, _) = random_model(1 + stream.below(6), 1 + stream.below(5), stream);
        let targets = random_targets(model.output_count(), stream);
        let cost = |scale: f64| {
            let scaled = model.with_weights(&model.weights * scale);
            intensity_cost(&scaled, &targets, 0.0).map(|optimum| optimum.cost)
        };
        // From a rest gain of 0, larger weights never cost more.
        let most = cost(1e6).unwrap() * 1.001;
        for scale in [1e9, 1e12, 1e15] {
            match cost(scale) {
                Ok(cost) => {
                    assert!(cost <= most, "{seed} at {scale:e}: {cost} > {most}");
                    solved += 1;
                }
                Err(error) => assert!(matches!(error, CostError::Unsolved(_)), "{error}"),
            }
        }
    }
    assert!(solved > 150, "{solved}");
}
