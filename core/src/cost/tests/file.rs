use super::*;
use std::path::Path;

const SHIPPED: [&str; 2] = [
    include_str!("../../../../jobs/stroop.toml"),
    include_str!("../../../../jobs/case-c.toml"),
];

#[test]
fn mutated_models_are_refused_or_solved_without_a_panic() {
    let words = [
        "",
        "0",
        "-1",
        "1",
        "nan",
        "inf",
        "1e308",
        "1e29",
        "1e-300",
        "4294967295",
        "[]",
        "\"S1\"",
        "[0.5]",
        "0.5",
    ];
    let stream = &mut Stream::keyed(&[1]);
    let mut verdicts = [0; 2];
    for round in 0..1500 {
        let lines = SHIPPED[round % 2]
            .lines()
            .filter(|line| !line.starts_with('#'));
        let text = lines.collect::<Vec<_>>().join("\n");
        let mut pieces: Vec<String> = text
            .split_inclusive([' ', ',', '[', ']', '\n'])
            .map(String::from)
            .collect();
        let is_value = |piece: &String| {
            piece.starts_with(|first: char| first.is_ascii_digit() || first == '"')
        };
        let places: Vec<usize> = (0..pieces.len())
            .filter(|&place| round % 5 == 0 || is_value(&pieces[place]))
            .collect();
        let piece = &mut pieces[places[stream.below(places.len())]];
        *piece = format!(
            "{}{}",
            words[stream.below(words.len())],
            piece.pop().unwrap()
        );
        let parsed = ModelFile::parse(Path::new("model.toml"), &pieces.concat());
        verdicts[usize::from(parsed.is_ok())] += 1;
        if let Some(study) = parsed.ok().and_then(|file| file.intensity) {
            let targets: Vec<Target> = study
                .targets()
                .into_iter()
                .map(|(_, target)| target)
                .collect();
            assert!(
                !mutual_information(&study.model, &study.control)
                    .unwrap()
                    .is_nan()
            );
            if let Ok(optimum) = intensity_cost(&study.model, &targets, study.rest_gain) {
                assert!(optimum.cost.is_finite());
            }
        }
    }
    assert!(verdicts.iter().all(|&count| count > 100));
}

#[test]
fn only_semi_definite_covariances_pass() {
    let passes =
        |covariance| LinearModel::new(Array2::eye(3), Array1::zeros(3), covariance).is_ok();
    assert!(passes(Array2::zeros((3, 3))));
    assert!(passes(Array2::from_elem((3, 3), 0.1)));
    assert!(passes(array![
        [1e12, 1.0, 0.0],
        [1.0, 1e-12, 0.0],
        [0.0, 0.0, 0.0]
    ]));
    assert!(!passes(array![
        [1.0, 0.9, -0.9],
        [0.9, 1.0, 0.9],
        [-0.9, 0.9, 1.0]
    ]));
    assert!(!passes(array![
        [0.0, 1e-3, 0.0],
        [1e-3, 0.0, 0.0],
        [0.0, 0.0, 1.0]
    ]));
    assert!(!passes(array![
        [1e9, 0.0, 0.0],
        [0.0, -1e-9, 0.0],
        [0.0, 0.0, 1.0]
    ]));
}

#[test]
fn a_model_in_memory_is_worked_out_unless_cancelled() {
    let values = serde_json::json!({
        "weights": [[1.0, 0.2], [-0.5, 1.0]], "mean": [1.0, 0.5], "covariance": [[1.0, 0.3], [0.3, 0.5]],
        "target": [{"output": 0, "at_least": 0.7, "probability": 0.9}],
    });
    let model = ModelFile::from_values(values).unwrap();
    let monitor = crate::kernels::Monitor::default();
    let cost = || {
        model_cost(
            &model,
            &ModelOptions::default(),
            crate::kernels::simd::Level::Avx512,
            &monitor,
        )
    };
    assert_close(
        cost().unwrap().intensity.unwrap().intensity_cost,
        0.319073,
        1e-6,
    );
    monitor.cancel();
    assert_eq!(cost(), Err(CostError::Cancelled));
}
