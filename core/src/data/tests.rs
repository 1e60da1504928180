use super::*;
use ndarray::{Array2, array};
use proptest::prelude::*;

fn hints(format: Option<Format>, threshold: Option<f64>) -> Hints {
    Hints {
        format,
        threshold,
        ..Hints::default()
    }
}

fn network(array: &Array2<f64>, hints: &Hints) -> Result<LabelledNetwork, BadData> {
    Ok(Matrix::from_array(array.view())?.network(hints)?.value)
}

#[test]
fn a_matrix_without_zero_needs_a_threshold_unless_it_is_all_ones() {
    let weights = array![[0.5, -2.0], [0.25, 1.0]];
    assert_eq!(network(&weights, &Hints::default()), Err(BadData::NoZero));
    let kept = network(&weights, &hints(None, Some(0.5))).unwrap();
    assert_eq!(kept.weights, Some(vec![-2.0, 1.0]));
    assert_eq!(kept.above(1.0).unwrap().weights, Some(vec![-2.0]));
    let ones = network(&Array2::ones((2, 3)), &Hints::default()).unwrap();
    assert_eq!((ones.network.task_count(), ones.weights), (6, None));
    assert_eq!(
        network(&weights, &hints(None, Some(-1.0))),
        Err(BadData::Negative(-1.0))
    );
}

#[test]
fn nan_is_refused_at_its_place() {
    let error = network(&array![[1.0, 0.0, f64::NAN]], &Hints::default()).unwrap_err();
    assert!(
        error.to_string().starts_with("row 1, column 3: `NaN`"),
        "{error}"
    );
    assert!(
        EdgeList::new(Ends::Unknown)
            .add("a", "b", f64::INFINITY)
            .is_err()
    );
}

#[test]
fn repeated_entries_of_a_sparse_matrix_add_up() {
    let mut matrix = Matrix::zeros([2, 4], false).unwrap();
    for (row, column, value) in [(1, 3, 2.0), (0, 0, 1.0), (1, 3, 0.5), (0, 0, -1.0)] {
        matrix.add(row, column, value).unwrap();
    }
    assert_eq!(matrix.add(2, 0, 1.0), Err(BadData::Outside(3, 1)));
    assert_eq!(
        matrix.network(&Hints::default()).unwrap().value.weights,
        Some(vec![2.5])
    );
}

#[test]
fn a_stack_is_doubted_only_if_every_matrix_is() {
    let matrix = |array: Array2<f64>| Matrix::from_array(array.view()).unwrap();
    let swap = matrix(array![[0.0, 1.0], [1.0, 0.0]]);
    assert!(stack_structures(vec![swap.clone(), swap.clone()], &Hints::default()).is_err());
    assert!(stack_structures(vec![swap, matrix(Array2::eye(2))], &Hints::default()).is_ok());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn undirected_edges_are_split_into_sides_whenever_some_split_exists(
        edges in proptest::collection::vec((0..7usize, 0..7usize), 1..9),
    ) {
        let mut list = EdgeList::new(Ends::Undirected);
        for (a, b) in &edges {
            list.add(&a.to_string(), &b.to_string(), 1.0).unwrap();
        }
        let splits = (0..128).any(|sides| edges.iter().all(|(a, b)| (sides >> a ^ sides >> b) & 1 == 1));
        let found = list.network(&Hints::default());
        prop_assert_eq!(found.is_ok(), splits);
        if let Ok(Reading { value, .. }) = found {
            let pairs: std::collections::BTreeSet<_> = edges.iter().map(|&(a, b)| (a.min(b), a.max(b))).collect();
            let nodes: std::collections::BTreeSet<_> = pairs.iter().flat_map(|&(a, b)| [a, b]).collect();
            prop_assert_eq!(value.network.task_count(), pairs.len());
            prop_assert_eq!(value.network.inputs().len() + value.network.outputs().len(), nodes.len());
            prop_assert!(value.network.tasks().any(|task| value.inputs.json(task.input as usize) == edges[0].0));
        }
    }
}
