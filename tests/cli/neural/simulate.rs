use super::json_of;
use crate::support::{STROOP, Scratch};
use stroop::experiment::Job;
use stroop::kernels::simd::Level;
use stroop::neural::experiment::Experiment;

const SMALL: &str = "simulate --n 4 --hidden 40 --epochs 60 --networks 3 --figures none";

/// The errors of independent and interfering sets of 2, 3 and 4 tasks, from an independent implementation.
const REFERENCE: [[f64; 2]; 3] = [[0.0017, 0.0295], [0.0210, 0.0779], [0.0895, 0.183]];

/// Runs the paper's experiment, and returns how many graphs were recovered.
fn check_against_reference(networks: usize, sizes: usize, tolerance: f64) -> u64 {
    let result = json_of(
        &Scratch::new(),
        &format!("simulate --networks {networks} --figures none"),
    );
    assert_eq!(result["converged"], networks);
    for (index, expected) in REFERENCE[..sizes].iter().enumerate() {
        let row = &result["sizes"][index];
        assert_eq!(row["size"], index + 2);
        for (key, expected) in ["independent_mse", "interfering_mse"]
            .into_iter()
            .zip(expected)
        {
            assert!(
                (row[key].as_f64().unwrap() / expected - 1.0).abs() < tolerance,
                "{row}"
            );
        }
        assert!(row["p"].as_f64().unwrap() < 0.001, "{row}");
    }
    result["recovered"].as_u64().unwrap()
}

#[test]
fn a_hundred_networks_match_the_reference() {
    assert!(check_against_reference(100, 3, 0.25) >= 99);
}

#[test]
fn the_shipped_job_is_the_default() {
    let job: Job = toml::from_str(include_str!("../../../jobs/figure7.toml")).unwrap();
    assert_eq!(job.applied_to(Experiment::default()), Experiment::default());
}

#[test]
fn results_depend_on_the_seed_and_not_on_threads_or_instruction_set() {
    let scratch = Scratch::new();
    let expected = scratch.succeeds(&format!("{SMALL} --json --threads 1"));
    for level in Level::available() {
        let mut command = scratch.command(STROOP, &format!("{SMALL} --json --threads 3"));
        let output = command.env("STROOP_SIMD", level.name()).output().unwrap();
        assert_eq!(
            String::from_utf8(output.stdout).unwrap(),
            expected,
            "{level:?}"
        );
    }
    assert_ne!(
        scratch.succeeds(&format!("{SMALL} --json --seed 1 --force")),
        expected
    );
}

#[test]
fn a_job_names_the_files_and_flags_override_it() {
    let scratch = Scratch::new();
    scratch.write(
        "small.toml",
        "networks = 9\nn = 4\nhidden = 30\nepochs = 200\ntrue-graph = true\n",
    );
    let result = json_of(&scratch, "simulate small.toml --networks 2 --figures svg");
    assert_eq!(result["networks"], 2);
    let file = hdf5_metno::File::open(scratch.path("small.h5")).unwrap();
    assert_eq!(file.dataset("hidden_activity").unwrap().shape(), [2, 8, 30]);
    let stored = file
        .dataset("interfering_mse")
        .unwrap()
        .read_raw::<f64>()
        .unwrap()[0];
    assert!((stored - result["sizes"][0]["interfering_mse"].as_f64().unwrap()).abs() < 1e-12);
    for (number, words) in [(5, "Extracted network"), (6, "sets"), (7, "interfering")] {
        let figure =
            std::fs::read_to_string(scratch.path(&format!("small.figure{number}.svg"))).unwrap();
        assert!(figure.contains(words), "{number}");
    }
}

#[test]
fn extreme_overlaps_have_nothing_to_compare() {
    for (n, p) in [(1, 1), (3, 1), (3, 3)] {
        let text = Scratch::new().succeeds(&format!(
            "simulate --n {n} --p {p} --networks 2 --figures svg"
        ));
        assert!(
            text.contains("recovered: 2") && text.contains("nothing to compare"),
            "{text}"
        );
    }
}

#[test]
fn bad_settings_and_foreign_files_are_refused() {
    let scratch = Scratch::new();
    scratch.write("typo.toml", "hiden = 3\n");
    scratch.write("range.toml", "rate = nan\n");
    scratch.write("data.h5", "precious");
    scratch.refuses(
        "simulate typo.toml",
        &["typo.toml", "did you mean `hidden`"],
    );
    scratch.refuses("simulate range.toml", &["range.toml", "`rate`"]);
    scratch.refuses("simulate --p 7", &["`p` is 7", "1 to 6"]);
    scratch.refuses("simulate --networks 99999999999", &["`networks`"]);
    scratch.refuses("simulate -o data.h5", &["data.h5", "not written by"]);
    assert_eq!(std::fs::read(scratch.path("data.h5")).unwrap(), b"precious");
}

#[test]
fn an_experiment_with_other_settings_is_replaced_only_by_force() {
    let scratch = Scratch::new();
    scratch.succeeds(SMALL);
    let first = std::fs::read(scratch.path("simulate.h5")).unwrap();
    for (flags, phrase) in [
        (
            SMALL.replace("networks 3", "networks 2"),
            "`networks` is 3 there and 2 here",
        ),
        (
            format!("{SMALL} --threshold 0.8"),
            "`threshold` is unset there",
        ),
        (format!("{SMALL} --seed 1"), "`seed`"),
        (format!("{SMALL} --untrained"), "`untrained`"),
    ] {
        scratch.refuses(&flags, &["simulate.h5", phrase, "--force"]);
    }
    assert_eq!(std::fs::read(scratch.path("simulate.h5")).unwrap(), first);
    scratch.succeeds(SMALL);
    scratch.succeeds(&format!("{SMALL} --seed 1 --force"));
    scratch.refuses(SMALL, &["`seed` is 1 there"]);
}

#[test]
fn each_output_has_figures_of_its_own_and_none_is_the_job() {
    let (scratch, drawn) = (Scratch::new(), SMALL.replace("none", "svg"));
    for (output, stem) in [("run.1", "run.1"), ("run.2", "run.2"), ("run.h5", "run")] {
        scratch.succeeds(&format!("{drawn} -o {output}"));
        assert!(scratch.path(&format!("{stem}.figure7.svg")).exists());
    }
    scratch.refuses(&format!("{drawn} -o run --seed 1"), &["run.h5", "`seed`"]);
    scratch.write("job.figure5.svg", "");
    scratch.refuses(
        &format!("{drawn} job.figure5.svg -o job.h5"),
        &["overwrite the input"],
    );
}

#[test]
fn a_network_whose_tasks_fall_on_one_pathway_is_unclear() {
    let command = "simulate --n 3 --hidden 20 --epochs 5 --networks 2 --figures svg --threshold=-1";
    assert_eq!(json_of(&Scratch::new(), command)["unclear"], 2);
}
