//! An experiment's HDF5 file.

use super::ExperimentError;
use crate::hdf::{self, BuildError, Dimension, Group, H5Type};
use crate::kernels::Task;
use crate::neural::experiment::{Comparison, Experiment, Outcome, Results};
use crate::neural::extract::LAYERS;
use std::path::Path;

/// The attribute that marks an experiment's file, and holds the version of its layout.
const MARK: &str = "experiment_format_version";

/// Checks that writing `path` would replace nothing but an earlier run of the same `experiment`, or
/// with `force`, of any experiment.
pub fn check_replaceable(
    path: &Path,
    experiment: &Experiment,
    force: bool,
) -> Result<(), ExperimentError> {
    if path
        .metadata()
        .map_or(true, |file| file.is_file() && file.len() == 0)
    {
        return Ok(());
    }
    let file = path.is_file().then(|| hdf5_metno::File::open(path).ok());
    let file = file.flatten().filter(|file| file.attr(MARK).is_ok());
    let file = file.ok_or_else(|| ExperimentError::NotAnExperiment(path.into()))?;
    let count = |name| file.attr(name)?.read_scalar::<u64>();
    let real = |name| file.attr(name)?.read_scalar::<f64>();
    let networks = file.dataset("epochs").map(|epochs| epochs.size() as u64);
    let (counts, reals) = settings(experiment);
    let counts = (counts
        .into_iter()
        .map(|(name, new)| (name, count(name), new as u64)))
    .chain([
        ("seed", count("seed"), experiment.seed),
        ("networks", networks, experiment.networks as u64),
    ]);
    let differences: Vec<String> = (counts
        .filter_map(|(name, old, new)| difference(name, old, new)))
    .chain(
        reals
            .into_iter()
            .filter_map(|(name, new)| difference(name, real(name), new)),
    )
    .collect();
    if force || differences.is_empty() {
        return Ok(());
    }
    Err(ExperimentError::OtherSettings {
        path: path.into(),
        differences: differences.join("; "),
    })
}

fn difference<T: ToString>(name: &str, old: hdf::Result<T>, new: T) -> Option<String> {
    let [old, new] = [old.ok(), Some(new)].map(|value| {
        let text = value.map(|value| value.to_string());
        text.filter(|text| text != "NaN").unwrap_or("unset".into())
    });
    (old != new).then(|| format!("`{}` is {old} there and {new} here", name.replace('_', "-")))
}

/// The bytes of an HDF5 file that xarray, h5py and MATLAB open.
pub fn to_hdf5(results: &Results) -> Result<Vec<u8>, BuildError> {
    hdf::build(|root| {
        write_settings(results, root)?;
        let sizes: Vec<u32> = results
            .comparisons
            .iter()
            .map(|comparison| comparison.size as u32)
            .collect();
        let size = hdf::scale(root, "size", &sizes)?;
        let network = hdf::index_scale(root, "network", results.outcomes.len())?;
        write_comparisons(results, root, &size)?;
        write_networks(results, root, &network, &size)
    })
}

type Settings<T, const COUNT: usize> = [(&'static str, T); COUNT];

/// The attributes that hold the settings, apart from the seed: the counts, and the real numbers.
fn settings(experiment: &Experiment) -> (Settings<usize, 9>, Settings<f64, 6>) {
    let training = &experiment.training;
    let counts = [
        ("n", experiment.n),
        ("p", experiment.p),
        ("features", training.features),
        ("hidden", training.hidden),
        ("epochs", training.epochs),
        ("stimuli", training.stimuli),
        ("sets", experiment.sets),
        ("true_graph", experiment.true_graph.into()),
        ("untrained", experiment.untrained.into()),
    ];
    let reals = [
        ("rate", training.rate),
        ("bias", training.bias),
        ("weight_range", training.weight_range),
        ("task_weight_range", training.task_weight_range),
        ("stop_mse", training.stop_mse),
        ("threshold", experiment.threshold.unwrap_or(f64::NAN)),
    ];
    (counts, reals)
}

fn write_settings(results: &Results, root: &Group) -> hdf::Result<()> {
    hdf::attribute(root, MARK, 1u32)?;
    hdf::text_attribute(root, "program_version", env!("CARGO_PKG_VERSION"))?;
    hdf::attribute(root, "seed", results.experiment.seed)?;
    let (counts, reals) = settings(&results.experiment);
    for (name, count) in counts {
        hdf::attribute(root, name, count as u32)?;
    }
    (reals.into_iter()).try_for_each(|(name, value)| hdf::attribute(root, name, value))
}

fn write_comparisons(results: &Results, root: &Group, size: &Dimension) -> hdf::Result<()> {
    let column = |name, value: fn(&Comparison) -> f64| {
        write(root, name, &[size], results.comparisons.iter().map(value))
    };
    column("independent_mse", |row| row.independent.mean)?;
    column("independent_sem", |row| row.independent.sem)?;
    column("interfering_mse", |row| row.interfering.mean)?;
    column("interfering_sem", |row| row.interfering.sem)?;
    column("t", |row| row.test.t)?;
    column("p", |row| row.test.p)?;
    write(
        root,
        "df",
        &[size],
        results.comparisons.iter().map(|row| row.test.df as u32),
    )
}

fn write_networks(
    results: &Results,
    root: &Group,
    network: &Dimension,
    size: &Dimension,
) -> hdf::Result<()> {
    let all = || results.outcomes.iter();
    write(
        root,
        "epochs",
        &[network],
        all().map(|outcome| outcome.epochs as u32),
    )?;
    write(
        root,
        "training_mse",
        &[network],
        all().map(|outcome| outcome.training_mse),
    )?;
    write(
        root,
        "recovered",
        &[network],
        all().map(|outcome| u8::from(outcome.is_recovered())),
    )?;
    for (kind, name) in ["network_independent_mse", "network_interfering_mse"]
        .into_iter()
        .enumerate()
    {
        let cells = all().flat_map(|outcome| {
            results
                .comparisons
                .iter()
                .map(|row| outcome.errors_at(row.size))
        });
        write(
            root,
            name,
            &[network, size],
            cells.map(|errors| errors.map_or(f64::NAN, |errors| errors[kind])),
        )?;
    }

    let tasks = results.experiment.n * results.experiment.p;
    let task = &hdf::index_scale(root, "task", tasks)?;
    let other_task = &hdf::index_scale(root, "other_task", tasks)?;
    for (layer, component) in ["input", "output"].into_iter().enumerate() {
        let end = |task: &Task| [task.input, task.output][layer] as i32;
        let trained = all().flat_map(|outcome| outcome.tasks.iter().map(end));
        write(
            root,
            &format!("trained_{component}"),
            &[network, task],
            trained,
        )?;
        let found = |outcome: &Outcome| match &outcome.extracted {
            Some((_, extraction)) => extraction.tasks.iter().map(end).collect(),
            None => vec![-1; tasks],
        };
        write(
            root,
            &format!("extracted_{component}"),
            &[network, task],
            all().flat_map(found),
        )?;

        let name = LAYERS[layer];
        let units = results.outcomes[0].activity[layer].ncols();
        let unit = &hdf::index_scale(root, &format!("{name}_unit"), units)?;
        let activity = all().flat_map(|outcome| outcome.activity[layer].iter().copied());
        write(
            root,
            &format!("{name}_activity"),
            &[network, task, unit],
            activity,
        )?;
        let similarity = |outcome: &Outcome| match &outcome.extracted {
            Some((layers, _)) => layers[layer].correlations().iter().copied().collect(),
            None => vec![f64::NAN; tasks * tasks],
        };
        write(
            root,
            &format!("{name}_similarity"),
            &[network, task, other_task],
            all().flat_map(similarity),
        )?;
    }
    Ok(())
}

fn write<T: H5Type + Default>(
    root: &Group,
    name: &str,
    over: &[&Dimension],
    values: impl Iterator<Item = T>,
) -> hdf::Result<()> {
    hdf::variable(root, name, over, &values.collect::<Vec<T>>()).map(drop)
}
