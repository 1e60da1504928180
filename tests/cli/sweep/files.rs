//! Files that are damaged, foreign, or from another release.

use super::{bounds, read};
use crate::support::Scratch;
use std::path::Path;
use stroop::hdf;
use stroop::kernels::random::Stream;
use stroop::results::{self, Cell, FORMAT_VERSION, Record, Results, Sample, Store};

#[test]
fn other_files_are_refused_and_never_overwritten() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --n 6");
    let sound = std::fs::read(scratch.path("sweep.h5")).unwrap();
    let foreign = hdf::build(|root| hdf::scale(root, "n", &[1, 2]).map(drop));
    let newer = hdf::build(|root| {
        hdf::attribute(root, "format_version", FORMAT_VERSION + 1)?;
        hdf::attribute(root, "sampler_version", 1)
    });
    for (contents, phrase) in [
        (b"my thesis".to_vec(), "not a results file"),
        (foreign.unwrap(), "another kind"),
        (newer.unwrap(), "update stroop"),
        (sound[..5].to_vec(), "truncated"),
        (sound[..sound.len() - 1].to_vec(), "truncated"),
    ] {
        scratch.write("odd.h5", &contents);
        for command in [
            "sweep --n 6 -o odd.h5",
            "merge sweep.h5 -o odd.h5",
            "merge sweep.h5 odd.h5 -o new.h5",
        ] {
            scratch.refuses(command, &["odd.h5", phrase]);
        }
        assert_eq!(std::fs::read(scratch.path("odd.h5")).unwrap(), contents);
    }
    assert!(!scratch.path("new.h5").exists());
}

#[test]
fn a_file_from_another_sampler_is_refused_but_can_be_merged_with_its_like() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --n 6");
    let other = Results {
        sampler_version: 999,
        ..read(&scratch, "sweep.h5")
    };
    Store::open(&scratch.path("other.h5"), other.clone())
        .unwrap()
        .save()
        .unwrap();
    scratch.refuses("sweep --n 6 -o other.h5", &["sampler version 999"]);
    scratch.succeeds("merge other.h5 -o copy.h5");
    assert_eq!(read(&scratch, "copy.h5"), other);
}

#[test]
fn a_link_to_the_file_stays_a_link() {
    let scratch = Scratch::new();
    std::fs::create_dir(scratch.path("big")).unwrap();
    for (link, real) in [("sweep.h5", "big/real.h5"), ("a.svg", "big/a.svg")] {
        std::os::unix::fs::symlink(real, scratch.path(link)).unwrap();
    }
    // The first round finds nothing behind the links.
    for samples in [1, 4] {
        scratch.succeeds(&format!("sweep --n 6 --p 2 --samples {samples}"));
        scratch.succeeds("plot sweep.h5 -o a.svg");
        assert!(scratch.path("sweep.h5").is_symlink() && scratch.path("a.svg").is_symlink());
        assert_eq!(bounds(&scratch, "big/real.h5").len(), samples);
    }
}

#[test]
fn a_place_unfit_for_results_is_refused_before_any_work() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --n 6");
    assert!(
        scratch
            .command("mkfifo", "pipe")
            .status()
            .unwrap()
            .success()
    );
    for (output, phrase) in [
        ("figure.PNG", "end the name in .h5"),
        ("table.csv", "report --csv"),
        ("new/", "is a directory"),
        ("pipe", "not an ordinary file"),
    ] {
        scratch.refuses(&format!("sweep --n 6 -o {output}"), &[output, phrase]);
        scratch.refuses(&format!("merge sweep.h5 -o {output}"), &[output, phrase]);
    }
}

#[test]
fn results_in_place_of_a_job_and_a_bare_range_are_explained() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --n 6");
    scratch.refuses("status sweep.h5", &["-o sweep.h5"]);
    for range in ["1:50", "10:100", "30:90", "100:200", "10:1000:x2"] {
        scratch.write("job.toml", format!("n = {range}"));
        scratch.refuses("sweep job.toml", &["job.toml", "in quotes"]);
    }
}

#[test]
fn damage_never_reads_as_another_result() {
    let scratch = Scratch::new();
    scratch.succeeds("sweep --ensemble regular,ring --n 5:9 --p 2,3 --density 0.5 --samples 3");
    let sound = std::fs::read(scratch.path("sweep.h5")).unwrap();
    let expected = read(&scratch, "sweep.h5");
    let mut stream = Stream::keyed(&[3]);
    let mut refused = 0;
    for round in 0..600 {
        let mut bytes = sound.clone();
        // Most of a small file is padding, so aim at bytes that are in use.
        let mut places = std::iter::repeat_with(|| stream.below(sound.len()));
        let place = places.find(|&place| sound[place] != 0).unwrap();
        match round % 3 {
            0 => bytes[place] ^= 1 << stream.below(8),
            1 => bytes[place] = stream.bits() as u8,
            _ => bytes[place..]
                .iter_mut()
                .take(512)
                .for_each(|byte| *byte = 0),
        }
        scratch.write("damaged.h5", bytes);
        match results::read(&scratch.path("damaged.h5")) {
            Ok(results) => assert!(results == expected, "round {round}, byte {place}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100, "{refused}");
}

fn sample_row((cell, sample): (Cell, &Sample)) -> String {
    let Cell { ensemble, n, p } = cell;
    let Sample {
        index,
        lower,
        upper,
        nodes,
        seconds,
        budget,
        effort,
        solver_version,
        ..
    } = sample;
    format!(
        "{ensemble},{n},{p},{index},{lower},{upper},{nodes},{seconds:.9},{budget},{effort},{solver_version}"
    )
}

/// The file is never written again: every later release must read it as it is. The table beside it
/// is its samples as h5py reads them.
#[test]
fn a_file_of_format_1_opens_whole() {
    let scratch = Scratch::new();
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    std::fs::copy(data.join("format-1.h5"), scratch.path("old.h5")).unwrap();
    let old = read(&scratch, "old.h5");
    let table = std::fs::read_to_string(data.join("format-1.csv")).unwrap();
    assert_eq!(
        Vec::from_iter(old.samples().map(sample_row)),
        Vec::from_iter(table.lines().skip(1))
    );
    assert_eq!((old.seed, old.sampler_version), (7, 1));
    assert!(old.jobs.len() == 2 && old.jobs[0].starts_with("# Kept from format 1: é"));
    let asked = |record: &&Record| record.densities == [0.5];
    assert_eq!(old.cells.values().filter(asked).count(), 10);
    assert_eq!((old.cells.len(), old.totals().requested), (21, 36));

    assert!(scratch.succeeds("report old.h5").contains("regular"));
    scratch.succeeds("plot old.h5 -o old.svg");
    scratch.exits("merge old.h5 -o new.h5", 75);
    assert_eq!(read(&scratch, "new.h5"), old);
}

#[test]
fn a_file_of_format_1_is_extended_and_only_its_bounds_are_trusted() {
    let scratch = Scratch::new();
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    std::fs::copy(data.join("format-1.h5"), scratch.path("sweep.h5")).unwrap();
    let old = read(&scratch, "sweep.h5");
    let (cell, inexact) = old
        .samples()
        .find(|(_, sample)| !sample.is_exact())
        .unwrap();
    let Cell { ensemble, n, p } = cell;
    let samples = old.cells[&cell].requested + 1;
    scratch.succeeds(&format!(
        "sweep --seed 7 --ensemble {ensemble} --n {n} --p {p} --samples {samples} --budget 0 --effort 0"
    ));
    let new = read(&scratch, "sweep.h5");
    let retried = new.cells[&cell].samples()[inexact.index as usize];
    assert!(retried.solver_version > 1 && retried.budget == 0);
    assert!(retried.lower >= inexact.lower && retried.upper <= inexact.upper);
    let others = |results: &Results| {
        Vec::from_iter(
            results
                .cells
                .clone()
                .into_iter()
                .filter(|(other, _)| *other != cell),
        )
    };
    assert_eq!(others(&new), others(&old));
}

#[test]
fn a_file_that_its_user_added_to_is_refused_before_any_work() {
    type Addition = fn(&hdf::Group) -> hdf::Result<()>;
    let additions: [(&str, Addition); 4] = [
        ("/notes", |root| root.create_group("notes").map(drop)),
        ("/samples/fit", |root| {
            root.create_group("samples/fit").map(drop)
        }),
        ("`author`", |root| hdf::attribute(root, "author", 1)),
        ("`units` of /n", |root| {
            hdf::attribute(&*root.dataset("n")?, "units", 1)
        }),
    ];
    for (name, add) in additions {
        let scratch = Scratch::new();
        scratch.succeeds("sweep --n 6");
        scratch.succeeds("sweep --n 7 -o other.h5");
        // A process that another test forks would inherit a lock.
        let mut options = hdf5_metno::File::with_options();
        let options = options.with_fapl(|access| access.file_locking(false));
        add(&options.open_rw(scratch.path("sweep.h5")).unwrap()).unwrap();
        let before = std::fs::read(scratch.path("sweep.h5")).unwrap();
        scratch.succeeds("sweep --n 6");
        for command in [
            &format!("sweep {}", super::ENDLESS),
            "merge other.h5 -o sweep.h5",
        ] {
            scratch.refuses(command, &[name, "stroop merge sweep.h5 -o NEW.h5"]);
        }
        assert_eq!(std::fs::read(scratch.path("sweep.h5")).unwrap(), before);
        scratch.succeeds("merge sweep.h5 -o NEW.h5");
        assert!(
            scratch
                .succeeds("sweep --n 6,7 -o NEW.h5")
                .contains("(210 solved now")
        );
    }
}

/// As for format 1, the file is never written again, and the table is what h5py reads in it.
#[test]
fn a_file_of_format_2_opens_whole() {
    let scratch = Scratch::new();
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    std::fs::copy(data.join("format-2.h5"), scratch.path("old.h5")).unwrap();
    let old = read(&scratch, "old.h5");
    let row = |(cell, sample): (Cell, &Sample)| {
        let effective = old.cells[&cell].effective()[sample.index as usize];
        let (method, value, size, sem) = (
            sample.upper_method.name(),
            effective.value,
            effective.size,
            effective.sem,
        );
        format!(
            "{},{method},{value:.9},{size},{sem:.9}",
            sample_row((cell, sample))
        )
    };
    let table = std::fs::read_to_string(data.join("format-2.csv")).unwrap();
    assert_eq!(
        Vec::from_iter(old.samples().map(row)),
        Vec::from_iter(table.lines().skip(1))
    );
    let unfinished = Vec::from_iter(
        old.unfinished
            .iter()
            .map(|((cell, _), solve)| (cell.n, solve.nodes > 0)),
    );
    assert_eq!(
        (old.seed, old.jobs.len(), unfinished),
        (7, 3, vec![(104, true)])
    );
    scratch.exits("merge old.h5 -o new.h5", 75);
    assert_eq!(read(&scratch, "new.h5"), old);
}
