use super::*;

#[test]
fn reference_probabilities_and_dependence() {
    let (model, control) = reference_model();
    let found = model
        .probabilities(
            &control,
            &[Response::at_least(0, 0.7), Response::below(0, 0.3)],
        )
        .unwrap();
    assert_close(found[0], 0.762509, 1e-6);
    assert_close(found[1], 0.027319, 1e-6);
    assert_close(
        mutual_information(&model, &control).unwrap(),
        0.211889,
        1e-6,
    );
    assert_close(
        kl_without_cross_edges(&model, &control, &[(0, 0), (1, 1)]).unwrap(),
        0.492943,
        1e-6,
    );
}

#[test]
fn probabilities_match_monte_carlo() {
    const DRAWS: usize = 20_000;
    for seed in 0..12 {
        let stream = &mut Stream::keyed(&[seed]);
        let (model, factor) = random_model(4, 2, stream);
        let mut random = |count| (0..count).map(|_| 0.7 * normal(stream)).collect();
        let dimensions = model.dimension_count();
        let control = Control {
            gain: random(dimensions),
            offset: random(dimensions),
            bias: random(2),
        };
        let mut counts = [0.0; 2];
        for _ in 0..DRAWS {
            let stimulus = &model.mean
                + &factor.dot(&Array1::from_shape_simple_fn(factor.ncols(), || {
                    normal(stream)
                }));
            let activity = |output: usize| {
                let controlled = |input: usize| {
                    control.gain[model.dimensions[input]] * stimulus[input]
                        + control.offset[model.dimensions[input]]
                };
                let net: f64 = (0..4)
                    .map(|input| model.weights[[input, output]] * controlled(input))
                    .sum();
                1.0 / (1.0 + (-net - control.bias[output]).exp())
            };
            counts[0] += f64::from(activity(0) >= 0.6);
            counts[1] += f64::from(activity(1) < 0.45);
        }
        let exact = model
            .probabilities(
                &control,
                &[Response::at_least(0, 0.6), Response::below(1, 0.45)],
            )
            .unwrap();
        for (count, p) in counts.into_iter().zip(exact) {
            assert_close(
                count / DRAWS as f64,
                p,
                4.5 * (p * (1.0 - p) / DRAWS as f64).sqrt() + 1e-4,
            );
        }
    }
}

#[test]
fn far_tails_keep_their_digits() {
    for (z, tail) in [
        (10.0, 7.619853024160526e-24),
        (30.0, 4.906713927148187e-198),
    ] {
        assert_close(
            Response::at_least(0, 0.5).probability(-z, 1.0) / tail,
            1.0,
            1e-12,
        );
        assert_close(
            Response::below(0, 0.5).probability(z, 1.0) / tail,
            1.0,
            1e-12,
        );
    }
}

#[test]
fn a_constant_output_on_its_threshold_is_at_least_it() {
    let at = |response: Response| [-1.0, 0.0, 1.0].map(|mean| response.probability(mean, 0.0));
    assert_eq!(at(Response::at_least(0, 0.5)), [0.0, 1.0, 1.0]);
    assert_eq!(at(Response::below(0, 0.5)), [1.0, 0.0, 0.0]);
}

#[test]
fn dependence_of_separate_constant_and_copied_outputs() {
    let model = |weights| LinearModel::new(weights, array![1.0, 2.0], Array2::eye(2)).unwrap();
    let both = |model: &LinearModel, gain| {
        let control = model.uniform_control(gain);
        [
            mutual_information(model, &control),
            kl_without_cross_edges(model, &control, &[(0, 0), (1, 1)]),
        ]
        .map(Result::unwrap)
    };
    let copies = model(array![[1.0, 1.0], [0.3, 0.3]]);
    assert_eq!(both(&model(Array2::eye(2)), 1.0), [0.0; 2]);
    assert_eq!(both(&copies, 0.0), [0.0; 2]);
    assert_eq!(both(&copies, 1.0), [f64::INFINITY; 2]);
}
