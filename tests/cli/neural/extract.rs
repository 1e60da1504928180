use super::json_of;
use crate::support::Scratch;
use serde_json::json;

const HIDDEN: &str = "\
task,u1,u2,u3,u4,u5,u6
name color,0.90,0.81,0.10,0.12,0.11,0.20
read word,0.10,0.21,0.88,0.79,0.10,0.12
point word,0.11,0.20,0.90,0.80,0.12,0.10
step place,0.20,0.11,0.10,0.12,0.91,0.80
";

/// The same tasks in another order.
const OUTPUT: &str = "\
task,o1,o2,o3,o4,o5,o6
step place,0,0,0,0,0.5,0.5
name color,0.5,0.5,0,0,0,0
point word,0,0,0.5,0.5,0,0
read word,0.5,0.49,0,0,0,0
";

fn recording(hidden: &str, output: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("h.csv", hidden);
    scratch.write("o.csv", output);
    scratch
}

#[test]
fn rows_are_matched_by_name() {
    let result = json_of(&recording(HIDDEN, OUTPUT), "extract h.csv o.csv");
    assert_eq!(result["tasks"], json!([[0, 0], [1, 0], [1, 1], [2, 2]]));
    assert_eq!(
        (&result["names"][1], &result["clear"]),
        (&json!("read word"), &json!(true))
    );
    assert_eq!(result["capacity"], 2);
}

#[test]
fn the_printed_network_is_read_by_solve() {
    let one_task = "0.1,0.9,0.3\n";
    for (hidden, output, capacity) in [(HIDDEN, OUTPUT, 2), (one_task, one_task, 1)] {
        let scratch = recording(hidden, output);
        scratch.write(
            "net.csv",
            scratch.succeeds("extract h.csv o.csv --plot figure.svg"),
        );
        assert_eq!(json_of(&scratch, "solve net.csv")["lower"], capacity);
        assert!(scratch.path("figure.svg").exists());
    }
}

#[test]
fn similarities_without_clear_groups_are_refused_until_a_threshold_settles_it() {
    let scratch = recording(
        "1,0.7,0.72\n0.7,1,0.69\n0.72,0.69,1\n",
        "1,0,0\n0,1,0\n0,0,1\n",
    );
    let phrases = [
        "h.csv: no clear grouping at the hidden layer",
        "--threshold",
    ];
    scratch.refuses("extract h.csv o.csv --similarity", &phrases);
    let guess = json_of(&scratch, "extract h.csv o.csv --similarity --guess");
    assert_eq!(
        (&guess["capacity"], &guess["clear"]),
        (&json!(3), &json!(false))
    );
    for (threshold, capacity) in [(0.8, 3), (0.71, 2), (0.6, 1)] {
        let result = json_of(
            &scratch,
            &format!("extract h.csv o.csv --similarity --threshold {threshold}"),
        );
        assert_eq!(
            (&result["capacity"], &result["clear"]),
            (&json!(capacity), &json!(true))
        );
    }
}

#[test]
fn a_hidden_layer_that_groups_tasks_by_output_has_not_identified_the_inputs() {
    let scratch = recording(OUTPUT, OUTPUT);
    for flags in ["", "--guess", "--threshold 0.8"] {
        let result = json_of(&scratch, &format!("extract h.csv o.csv {flags}"));
        assert_eq!(result["tasks"], json!([[0, 0], [1, 1], [2, 2], [1, 1]]));
        assert_eq!(result["clear"], false, "{flags}");
        let warning = result["warnings"][0].as_str().unwrap();
        for phrase in ["inputs are not identified", "`name color` and `read word`"] {
            assert!(warning.contains(phrase), "{warning}");
        }
    }
    let text = scratch.succeeds("extract h.csv o.csv --plot a.svg");
    assert!(text.starts_with("# warning: the inputs are not identified"));
    let svg = std::fs::read_to_string(scratch.path("a.svg")).unwrap();
    assert!(svg.contains("(not clear)"));
}

#[test]
fn bad_recordings_are_refused_by_task() {
    for (old, new, phrases) in [
        (
            "0,0,0.5,0.5,0,0",
            "0.2,0.2,0.2,0.2,0.2,0.2",
            ["task `point word`", "at every unit"],
        ),
        ("0.49", "NaN", ["task `read word`", "column 2"]),
        ("step place", "step", ["`step place`", "no row"]),
        ("step place,0,0,0,0,0.5,0.5\n", "", ["3 rows", "has 4"]),
    ] {
        recording(HIDDEN, &OUTPUT.replace(old, new))
            .refuses("extract h.csv o.csv", &[phrases[0], phrases[1], "o.csv"]);
    }
    recording(HIDDEN, OUTPUT).refuses("extract h.csv o.csv --similarity", &["h.csv", "square"]);
    let distances = "0,0.3\n0.3,0\n";
    recording(distances, distances)
        .refuses("extract h.csv o.csv --similarity", &["task 0", "distances"]);
}

#[test]
fn correlations_are_not_taken_for_activity() {
    let cell = |a: usize, b: usize| {
        if a == b {
            "1"
        } else if a / 3 == b / 3 {
            "0.85"
        } else {
            "0.70"
        }
    };
    let row = |a| (0..6).map(|b| cell(a, b)).collect::<Vec<_>>().join(",") + "\n";
    let matrix: String = (0..6).map(row).collect();
    let scratch = recording(&matrix, &matrix);
    // The two layers group the tasks alike, so the network is found but is not called clear.
    scratch.refuses("extract h.csv o.csv", &["h.csv", "--similarity"]);
    for units in ["", "--units 500"] {
        let result = json_of(
            &scratch,
            &format!("extract --similarity h.csv o.csv {units}"),
        );
        assert_eq!(
            (&result["capacity"], &result["clear"]),
            (&json!(2), &json!(false))
        );
    }
    scratch.refuses(
        "extract h.csv o.csv --similarity --units 8",
        &["no clear grouping"],
    );
    scratch.succeeds("extract h.csv o.csv --similarity=no --guess");
}

#[test]
fn runs_are_read_from_an_array_with_three_axes() {
    let (scratch, stream) = (
        Scratch::new(),
        &mut stroop::kernels::random::Stream::keyed(&[1]),
    );
    for (name, groups, signal) in [
        ("h", [0, 0, 1, 1], 1.0),
        ("o", [0, 1, 2, 3], 1.0),
        ("noise", [0; 4], 0.0),
    ] {
        let patterns: Vec<f64> = (0..2000).map(|_| signal * stream.unit()).collect();
        let header = "{'descr': '<f8', 'fortran_order': False, 'shape': (3, 4, 500)}";
        let mut bytes = [b"\x93NUMPY\x01\0v\0", format!("{header:117}\n").as_bytes()].concat();
        for cell in 0..6000 {
            let value = patterns[500 * groups[cell / 500 % 4] + cell % 500] + stream.unit();
            bytes.extend(value.to_le_bytes());
        }
        scratch.write(&format!("{name}.npy"), bytes);
    }
    let result = json_of(&scratch, "extract h.npy o.npy");
    assert_eq!(result["tasks"], json!([[0, 0], [0, 1], [1, 2], [1, 3]]));
    assert_eq!(result["clear"], true);
    scratch.refuses(
        "extract noise.npy o.npy",
        &["noise.npy", "do not repeat across runs"],
    );
}

#[test]
fn a_figure_never_replaces_the_recording() {
    let scratch = recording(HIDDEN, OUTPUT);
    std::os::unix::fs::symlink("o.csv", scratch.path("figure.svg")).unwrap();
    scratch.refuses(
        "extract h.csv o.csv --plot figure.svg",
        &["overwrite the input o.csv"],
    );
    assert_eq!(
        std::fs::read_to_string(scratch.path("o.csv")).unwrap(),
        OUTPUT
    );
}
