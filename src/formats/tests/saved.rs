//! Random networks, saved in random styles, are read back or refused: never misread.

use super::{Format, Hints, LabelledNetwork, NO_HINTS, as_format, read, seeded, task_names};
use crate::formats::{write_edges, write_labelled, write_matrix};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use stroop_kernels::Network;

type Matrix = Vec<Vec<bool>>;

fn matrices(shortest: usize) -> impl Strategy<Value = Matrix> {
    (shortest..8, shortest..8, 0.1..0.9).prop_flat_map(|(rows, columns, density)| {
        vec(vec(proptest::bool::weighted(density), columns), rows)
    })
}

fn network_of(matrix: &Matrix) -> Network {
    let ones = |row: &Vec<bool>| {
        let outputs = (0..row.len() as u32).filter(|&output| row[output as usize]);
        outputs.collect::<Vec<_>>()
    };
    Network::from_rows(matrix[0].len(), matrix.iter().map(ones)).unwrap()
}

fn is_symmetric(matrix: &Matrix) -> bool {
    let size = matrix.len();
    size == matrix[0].len() && (0..size).all(|i| (0..i).all(|j| matrix[i][j] == matrix[j][i]))
}

#[derive(Clone, Debug)]
struct Style {
    separator: &'static str,
    line_end: &'static str,
    title: &'static str,
    is_quoted: bool,
}

impl Style {
    fn save(&self, rows: &[Vec<String>]) -> String {
        let cell = |cell: &String| match self.is_quoted || cell.is_empty() && self.separator == " "
        {
            true => format!("\"{cell}\""),
            false => cell.clone(),
        };
        let line = |row: &Vec<String>| {
            row.iter()
                .map(cell)
                .collect::<Vec<_>>()
                .join(self.separator)
        };
        let lines: Vec<_> = rows.iter().map(line).collect();
        format!("{}{}\n", self.title, lines.join("\n")).replace('\n', self.line_end)
    }
}

fn styles() -> impl Strategy<Value = Style> {
    let separators = select(&[",", ", ", ";", "\t", " ", "|"][..]);
    let titles = select(&["", "", "# note, with a comma\n", "\n", "Pilot\n\n"][..]);
    let line_ends = select(&["\n", "\r\n", "\r", "\n\n"][..]);
    (separators, line_ends, titles, any::<bool>()).prop_map(
        |(separator, line_end, title, is_quoted)| Style {
            separator,
            line_end,
            title,
            is_quoted,
        },
    )
}

/// Names for the inputs, and for the outputs.
fn namings() -> impl Strategy<Value = [Vec<String>; 2]> {
    let namings = [
        [
            "color word place tone shape size motion",
            "speech key gaze foot nod grasp lever",
        ],
        ["S1 S2 S3 S4 S5 S6 S7", "R1 R2 R3 R4 R5 R6 R7"],
        [
            "in_0 in_1 in_2 in_3 in_4 in_5 in_6",
            "out_0 out_1 out_2 out_3 out_4 out_5 out_6",
        ],
        ["a b c d e f g", "A B C D E F G"],
        ["0 1 2 3 4 5 6", "0 1 2 3 4 5 6"],
        ["1 2 3 4 5 6 7", "1 2 3 4 5 6 7"],
        ["1 2 3 4 5 6 7", "speech key gaze foot nod grasp lever"],
        [
            "color word place tone shape size motion",
            "10 11 12 13 14 15 16",
        ],
    ];
    select(namings.to_vec())
        .prop_map(|sides| sides.map(|names| names.split(' ').map(String::from).collect()))
}

fn spellings() -> impl Strategy<Value = [&'static str; 2]> {
    let matlab = ["0.0000000e+00", "1.0000000e+00"];
    select(vec![["0", "1"], ["0.0", "1.0"], ["FALSE", "TRUE"], matlab])
}

fn cells(matrix: &Matrix, spelling: [&str; 2]) -> Vec<Vec<String>> {
    let row = |row: &Vec<bool>| {
        row.iter()
            .map(|&one| spelling[usize::from(one)].into())
            .collect()
    };
    matrix.iter().map(row).collect()
}

fn labelled(matrix: &Matrix, [mut inputs, mut outputs]: [Vec<String>; 2]) -> LabelledNetwork {
    inputs.truncate(matrix.len());
    outputs.truncate(matrix[0].len());
    LabelledNetwork {
        weights: None,
        network: network_of(matrix),
        inputs: inputs.into(),
        outputs: outputs.into(),
    }
}

/// With no `corner`, the header is one cell short, as R writes it.
fn with_labels(
    mut rows: Vec<Vec<String>>,
    names: &[Vec<String>; 2],
    corner: Option<&str>,
) -> Vec<Vec<String>> {
    let outputs = names[1][..rows[0].len()].iter().cloned();
    let header = corner
        .map(String::from)
        .into_iter()
        .chain(outputs)
        .collect();
    for (row, name) in rows.iter_mut().zip(&names[0]) {
        row.insert(0, name.clone());
    }
    rows.insert(0, header);
    rows
}

fn written(write: impl FnOnce(&mut Vec<u8>) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

proptest! {
    #![proptest_config(seeded(2000))]

    #[test]
    fn plain_matrices(matrix in matrices(1), spelling in spellings(), style in styles()) {
        let text = style.save(&cells(&matrix, spelling));
        let expected = Ok(network_of(&matrix));
        let read = |text: &str, hints: &Hints| read(text, hints).map(|found| found.network);
        let found = read(&text, &NO_HINTS);
        prop_assert!(found == expected || found.is_err() && (matrix[0].len() == 2 || is_symmetric(&matrix)), "{text}{found:?}");
        let as_matrix = as_format(Format::Matrix);
        prop_assert_eq!(read(&text, &as_matrix), expected);
    }

    #[test]
    fn labelled_matrices(
        matrix in matrices(2),
        names in namings(),
        corner in select(vec![Some(""), Some("input"), None]),
        spelling in spellings(),
        style in styles(),
    ) {
        let text = style.save(&with_labels(cells(&matrix, spelling), &names, corner));
        let found = read(&text, &NO_HINTS);
        let is_tiny = matrix.len().min(matrix[0].len()) == 2 || is_symmetric(&matrix);
        prop_assert!(found == Ok(labelled(&matrix, names)) || found.is_err() && is_tiny, "{text}{found:?}");
    }

    #[test]
    fn edge_lists(
        matrix in matrices(1),
        names in namings(),
        header in select(&["", "input output", "Stimulus Response", "from to"][..]),
        first in any::<Index>(),
        style in styles(),
    ) {
        let expected = task_names(&labelled(&matrix, names));
        prop_assume!(!expected.is_empty());
        let mut lines = expected.clone();
        lines.rotate_left(first.index(expected.len()));
        let (input, output) = lines[0].split_once('>').unwrap();
        let shares = |line: &String| line.split('>').zip([input, output]).any(|(a, b)| a == b);
        let has_comment_like_task = style.separator == ", " && style.title.contains(", ");
 let starts_unclearly = has_comment_like_task || lines[0] == "0>1" || !lines[1..].iter().any(shares);
        lines.splice(..0, (!header.is_empty()).then(|| header.into()));
        let ends = |line: &String| line.split(['>', ' ']).map(String::from).collect();
        let text = style.save(&lines.iter().map(ends).collect::<Vec<_>>());
        let found = read(&text, &NO_HINTS).map(|found| task_names(&found));
        let may_be_unclear = header.is_empty() && (expected.len() < 16 || starts_unclearly) || header == "from to";
 // Numbers on both sides may be a graph, and numbers beside words a tally.
 let may_be_unclear = may_be_unclear || header.is_empty() && expected[0].split('>').any(|name| name.parse::<u8>().is_ok());
        let names_flag = found.as_ref().is_err_and(|why| why.contains(" --"));
        prop_assert!(found == Ok(expected) || may_be_unclear && names_flag, "{text}{found:?}");
    }

    #[test]
    fn a_slip_in_any_cell_is_refused(
        matrix in matrices(3),
        names in proptest::option::of(namings()),
        (row, column) in any::<(Index, Index)>(),
        slip in select(&["O", "l", "NA", "?"][..]),
        style in styles(),
    ) {
        let mut rows = cells(&matrix, ["0", "1"]);
        *column.get_mut(row.get_mut::<Vec<_>>(&mut rows)) = slip.into();
        if let Some(names) = &names {
            rows = with_labels(rows, names, Some(""));
        }
        let text = style.save(&rows);
        prop_assert!(read(&text, &NO_HINTS).is_err(), "{text}");
    }

    #[test]
    fn what_is_written_is_read_back(
        matrix in matrices(1),
        inputs in proptest::collection::btree_set("[a-c1#%\"{\\[][a-c ,;|\"#]{0,3}[a-c\\]}]", 7),
        names in namings(),
    ) {
        let network = network_of(&matrix);
        let text = written(|out| write_matrix(out, &network));
        prop_assert_eq!(&read(&text, &as_format(Format::Matrix)).unwrap().network, &network);
        let text = written(|out| write_edges(out, &network));
        let found = read(&text, &NO_HINTS).map(|found| task_names(&found));
        prop_assert_eq!(found, Ok(task_names(&network.into())), "{}", text);
        let odd: Vec<_> = inputs.into_iter().collect();
        // With numbers for labels, one or two columns may be a bare matrix or a list.
        let names = (matrix[0].len() > 2).then_some(names);
        for names in names.into_iter().chain([[odd.clone(), odd]]) {
            let may_be_graph = is_symmetric(&matrix) || names[0] == names[1] && matrix.len() == matrix[0].len();
            let expected = labelled(&matrix, names);
            let text = written(|out| write_labelled(out, &expected));
            let hints = if may_be_graph { as_format(Format::Matrix) } else { NO_HINTS };
            prop_assert_eq!(read(&text, &hints), Ok(expected), "{}", text);
        }
    }
}
