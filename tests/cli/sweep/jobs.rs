//! Job files, flags and `init`.

use super::{bounds, read};
use crate::support::{STROOP, Scratch};
use stroop::kernels::random::Stream;
use stroop::sweep::{Job, Options};

fn shapes(scratch: &Scratch, name: &str) -> Vec<(u32, u32)> {
    read(scratch, name)
        .cells
        .keys()
        .map(|cell| (cell.n, cell.p))
        .collect()
}

#[test]
fn a_job_file_and_the_same_flags_give_the_same_samples() {
    let scratch = Scratch::new();
    let text = "# mine\nensemble = ['ring', 'Regular']\nn = [4, '6:10:2']\np = '2:3'\nsamples = 3\nseed = 18446744073709551615\nbudget = 1e6\n";
    scratch.write("my job.v2.toml", text);
    scratch.succeeds("sweep 'my job.v2.toml'");
    scratch.succeeds("sweep --ensemble regular,ring --n 4:10:2 --p 2,3 --samples 3 --seed 18446744073709551615 --budget 1_000_000");
    assert_eq!(
        bounds(&scratch, "my job.v2.h5"),
        bounds(&scratch, "sweep.h5")
    );
    assert_eq!(bounds(&scratch, "sweep.h5").len(), 8 * (3 + 1));
    assert_eq!(read(&scratch, "my job.v2.h5").jobs, [text]);

    // The job that a file records for flags can be run as it stands.
    scratch.write("again.toml", &read(&scratch, "sweep.h5").jobs[0]);
    scratch.succeeds("sweep again.toml");
    assert_eq!(bounds(&scratch, "again.h5"), bounds(&scratch, "sweep.h5"));
}

#[test]
fn flags_override_the_file() {
    let scratch = Scratch::new();
    scratch.write(
        "job.toml",
        "n = 10\np = 'all'\nsamples = 9\noutput = 'named.h5'\n[slurm]\narray = 4\n",
    );
    scratch.succeeds("sweep job.toml --samples 2 --density 0.5");
    assert_eq!(shapes(&scratch, "named.h5"), [(10, 5)]);
    assert_eq!(bounds(&scratch, "named.h5").len(), 2);
    assert!(read(&scratch, "named.h5").jobs[1].contains("samples = 2"));
}

#[test]
fn densities_round_to_overlaps_and_are_remembered() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --ensemble ring --n 4,25,100 --p 30 --density 0.01,0.1,0.285");
    let expected = [
        (4, 1),
        (25, 1),
        (25, 3),
        (25, 7),
        (100, 1),
        (100, 10),
        (100, 29),
        (100, 30),
    ];
    assert_eq!(shapes(&scratch, "sweep.h5"), expected);
    let cells = read(&scratch, "sweep.h5").cells;
    assert_eq!(cells.values().next().unwrap().densities, [0.01, 0.1, 0.285]);
    assert!(cells.values().last().unwrap().densities.is_empty());
}

#[test]
fn bad_jobs_are_refused_before_any_file_is_made() {
    let scratch = Scratch::new();
    for (flags, phrase) in [
        ("--n 0", "at least 1"),
        ("--n 0:5", "at least 1"),
        ("--p 3", "--n"),
        ("--n 2:4 --p 5", "grid is empty"),
        ("--n 5 --samples 0", "at least 1"),
        ("--n 5 --density 1.5", "not a density"),
        ("--n 5 --ensemble rign", "`ring`"),
        ("--n 5 --shard 3/3", "counts from 0"),
        ("--n 5 --threads 0", "threads"),
        ("--n 1000001 --p 3", "limit"),
        ("--n 1000000 --p 500", "too large"),
        ("--n 1:1000000", "cells"),
        ("--n 5 --samples 1e12", "limit"),
        ("--n 1000 --p 100 --kernel graph", "`graph` kernel"),
        ("--n 5 -o absent/out.h5", "absent/out.h5"),
        ("--n 5 -o .", "directory"),
        ("absent.toml", "absent.toml"),
    ] {
        scratch.refuses(&format!("sweep {flags}"), &[phrase]);
    }
    assert_eq!(std::fs::read_dir(scratch.path("")).unwrap().count(), 0);
    for (text, phrases) in [
        ("n = 5\nsmaples = 3", ["line 2", "did you mean `samples`"]),
        ("N = 5", ["line 1", "did you mean `n`"]),
        ("\nn = '1-50'", ["line 2", "1:50"]),
        ("n = 5\nbudget = -1", ["line 2", "whole number"]),
        ("n = []", ["job.toml", "empty"]),
        ("n = 3\np = 4", ["job.toml", "grid is empty"]),
    ] {
        scratch.write("job.toml", text);
        scratch.refuses("sweep job.toml", &phrases);
    }
}

#[test]
fn a_sample_that_cannot_fit_in_memory_is_refused() {
    let scratch = Scratch::new();
    let mut command = scratch.command(STROOP, "sweep --n 1000000 --p 10");
    let output = command.env("SLURM_MEM_PER_NODE", "50").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("has 50 MB"));
}

#[test]
#[cfg(not(feature = "mpi"))]
fn a_build_without_mpi_refuses_a_launcher() {
    let scratch = Scratch::new();
    let mut command = scratch.command(STROOP, "sweep --n 5");
    command.envs([("PMIX_RANK", "0"), ("OMPI_COMM_WORLD_SIZE", "2")]);
    let output = command.output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("MPI"));
    assert!(!scratch.path("sweep.h5").exists());
}

#[test]
fn init_writes_every_shipped_job_and_overwrites_none() {
    let scratch = Scratch::new();
    for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/jobs")).unwrap() {
        let shipped = entry.unwrap().path();
        let name = shipped.file_stem().unwrap().to_str().unwrap();
        let advice = scratch.succeeds(&format!("init {name}"));
        let written = scratch.path(&format!("{name}.toml"));
        assert_eq!(
            std::fs::read(&written).unwrap(),
            std::fs::read(&shipped).unwrap()
        );
        if advice.contains("stroop sweep") || advice.contains("stroop plan") {
            Job::load(Some(&written), Options::default()).unwrap();
        }
    }
    scratch.succeeds("init quick");
    scratch.write("quick.toml", "n = 3");
    scratch.refuses("init quick", &["quick.toml exists"]);
    assert_eq!(std::fs::read(scratch.path("quick.toml")).unwrap(), b"n = 3");
    scratch.refuses("init figure4", &["figure3"]);
}

#[test]
fn mutated_job_files_load_or_are_refused() {
    let original = b"ensemble=['ring','regular']\nn='2:9:3,10:80:x2'\np=[1,'2:3']\ndensity='0.1:0.5:0.2'\nsamples=3\nbudget=1e6\nshard='1/3'";
    let alphabet = b"0123456789:,x.e-'[]=\n \xff";
    let scratch = Scratch::new();
    let mut stream = Stream::keyed(&[1]);
    let mut loaded = 0;
    for _ in 0..1500 {
        let mut text = original.to_vec();
        for _ in 0..=stream.below(2) {
            let place = stream.below(text.len());
            text.splice(
                place..place + stream.below(2),
                [alphabet[stream.below(alphabet.len())]],
            );
        }
        scratch.write("job.toml", text);
        if let Ok(job) = Job::load(Some(&scratch.path("job.toml")), Options::default()) {
            assert!(
                job.grid
                    .cells
                    .keys()
                    .all(|cell| (1..=cell.n).contains(&cell.p))
            );
            loaded += 1;
        }
    }
    assert!((50..1400).contains(&loaded), "{loaded}");
}

#[test]
fn one_slot_of_sge_lsf_or_pbs_gives_one_thread() {
    for variable in ["NSLOTS", "LSB_DJOB_NUMPROC", "NCPUS"] {
        let scratch = Scratch::new();
        let mut sweep = scratch.command(crate::support::STROOP, "sweep --n 5");
        let log = sweep.env(variable, "1").output().unwrap().stderr;
        assert!(
            String::from_utf8_lossy(&log).contains("threads: 1\n"),
            "{variable}"
        );
    }
}

#[test]
fn tasks_without_mpi_run_only_if_they_have_shards() {
    let scratch = Scratch::new();
    let status = |flags: &str| {
        let mut sweep = scratch.command(crate::support::STROOP, &format!("sweep --n 5 {flags}"));
        let output = sweep.env("SLURM_STEP_NUM_TASKS", "3").output();
        output.unwrap().status.code().unwrap()
    };
    assert_eq!(["", "--shard 0/2", "--shard 1/3"].map(status), [2, 2, 0]);
    assert!(scratch.path("sweep.shard-1-of-3.h5").exists());
}

#[test]
fn a_density_stops_at_the_limit_where_overlaps_go_on() {
    let load = |p: Option<&str>| {
        let options = Options {
            n: Some("100,1000000".parse().unwrap()),
            p: p.map(|p| p.parse().unwrap()),
            density: Some("0.1".parse().unwrap()),
            ..Options::default()
        };
        Job::load(None, options)
            .map(|job| Vec::from_iter(job.grid.cells.keys().map(|cell| (cell.n, cell.p))))
    };
    assert_eq!(
        load(Some("3")).unwrap(),
        [(100, 3), (100, 10), (1_000_000, 3)]
    );
    assert!(load(None).unwrap_err().to_string().contains("too large"));
}
