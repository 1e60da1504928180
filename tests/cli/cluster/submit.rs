use crate::support::{STROOP, Scratch};
use proptest::prelude::*;
use std::process::Output;

const GRID: &str = "n = \"1:5\"\nsamples = 4\n[slurm]\n";

/// Runs `stroop submit` where SLURM's commands cannot be found.
fn submit(scratch: &Scratch, job: &str, flags: &str, status: i32) -> (String, String) {
    scratch.write("job.toml", job);
    let mut command = scratch.command(STROOP, &format!("submit job.toml {flags}"));
    let Output {
        status: ended,
        stdout,
        stderr,
    } = command.env("PATH", scratch.path("")).output().unwrap();
    let [stdout, stderr] = [stdout, stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    assert_eq!(ended.code(), Some(status), "{job}: {stderr}");
    (stdout, stderr)
}

#[test]
fn a_dry_run_prints_both_scripts_and_writes_nothing() {
    let scratch = Scratch::new();
    let table = r#"
        array = 8
        max_running = 3
        nodes = 2
        cpus = 4
        time = "1-2"
        partition = "cpu"
        account = "lab"
        name = 'it "$1"'
        setup = ["module load hdf5"]
        options = ["--qos long", "-C zen3", "--comment=it's mine", "--exclusive", "-Mfar"]"#;
    let (scripts, _) = submit(&scratch, &format!("{GRID}{table}"), "--dry-run", 0);
    let (array, merge) = scripts.rsplit_once("#!/bin/bash").unwrap();
    for directive in [
        "--array=0-7%3",
        "--nodes=2",
        "--cpus-per-task=4",
        "--time=26:00:00",
        r#"--job-name="it \"$1\"""#,
    ] {
        assert!(
            array.contains(&format!("#SBATCH {directive}\n")),
            "{directive}"
        );
    }
    for both in [
        "--partition=cpu",
        "--account=lab",
        "--qos=long",
        "-Czen3",
        "--comment=\"it's mine\"",
        "--exclusive",
        "--clusters=far",
        "module load hdf5",
    ] {
        assert!(array.contains(both) && merge.contains(both), "{both}");
    }
    assert!(array.contains("srun -K") && merge.contains("--dependency=afterany:"));
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn only_unfinished_shards_are_submitted_within_the_array_limit() {
    let scratch = Scratch::new();
    let job = format!("{GRID}array = 4");
    scratch.write("job.toml", &job);
    scratch.succeeds("sweep job.toml --shard 0/2");
    let (scripts, _) = submit(&scratch, &job, "--dry-run", 0);
    assert!(scripts.contains("--array=1,3\n") && scripts.contains("shards=4\n"));
    let (scripts, log) = submit(
        &scratch,
        "n = 5\nsamples = 5000",
        "--dry-run --array 5000",
        0,
    );
    assert!(scripts.contains("shards=1001\n") && log.contains("limit"));
}

#[test]
fn time_limits_are_read_as_slurm_reads_them() {
    let scratch = Scratch::new();
    for (written, meant) in [
        ("time = 90", "1:30:00"),
        ("time = '4:01'", "0:05:00"),
        ("time = 04:00:00", "4:00:00"),
        ("time = '2-0:30'", "48:30:00"),
        ("options = '-t 7'", "0:07:00"),
    ] {
        let (scripts, _) = submit(
            &scratch,
            &format!("{GRID}{written}"),
            "--dry-run --force",
            0,
        );
        assert!(scripts.contains(&format!("--time={meant}\n")), "{written}");
    }
}

#[test]
fn mistakes_in_the_table_are_named() {
    let scratch = Scratch::new();
    for (line, phrase) in [
        ("partiton = 'a'", "did you mean `partition`"),
        ("array = 0", "line 4"),
        ("time = 'soon'", "`soon` is not a time limit"),
        ("time = 0", "not a time limit"),
        ("options = ['--array=1-3']", "use the keys `array`"),
        ("options = ['qos=long']", "must start with `--`"),
        ("name = \"a\\nrm -r b\"", "one line"),
        ("figure = 'a.jpg'", ".png"),
        ("figure = 'absent/a.png'", "absent/a.png"),
        ("", "cannot run `squeue`"),
    ] {
        let (_, message) = submit(&scratch, &format!("{GRID}{line}"), "", 2);
        assert!(message.contains(phrase), "{line}: {message}");
    }
}

#[test]
fn a_sample_that_cannot_fit_the_time_limit_is_refused() {
    let scratch = Scratch::new();
    let job = "n = 3000\np = 6\nsamples = 1\neffort = 1e9\n[slurm]\ntime = 10";
    let (_, message) = submit(&scratch, job, "--dry-run", 2);
    assert!(message.contains("regular N=3000 P=6") && message.contains("0:10:00"));
    submit(&scratch, job, "--dry-run --force", 0);
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        cases: 60,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]
    #[test]
    fn any_value_gives_a_script_or_a_message(
        key in "time|options|memory|name|partition",
        value in r#"[0-9:-]{1,12}|-{0,2}[a-c =%$"\\#é]{0,12}"#,
    ) {
        let scratch = Scratch::new();
        scratch.write("job.toml", format!("n = 3\n[slurm]\n{key} = '{value}'"));
        let output = scratch.command(STROOP, "submit --dry-run --force job.toml").env("PATH", "").output().unwrap();
        match output.status.code() {
            Some(0) => prop_assert!(output.stdout.starts_with(b"#!/bin/bash\n#SBATCH")),
            status => {
                prop_assert_eq!(status, Some(2));
                prop_assert!(String::from_utf8_lossy(&output.stderr).contains("job.toml"));
            }
        }
    }
}
