//! No input makes a parser panic, and no cut-off binary file passes for a whole one.

use super::{Format, Hints, read, seeded};
use crate::formats::array::Sink;
use crate::formats::error::Flaw;
use crate::formats::{mat, network, npy, table};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use std::io::Cursor;

/// Pieces that the parsers give a meaning to, joined by `~`.
const TABLE_PIECES: &str = "0~1~0~1~2~3~,~,~,~;~\t~ ~ ~|~\n~\n~\n~\r~\"~\"\"~#~%~# ~{~}~{}~{'weight': ~[~]~1.0~-1~1e400~NA~\
                            TRUE~input~output~weight~Var1~Var2~hue~say~Total~é~\u{feff}~99999999999999999999";
const DIMACS_PIECES: &str =
    "p edge 3 2\n~p col ~e ~e 1 2\n~e 3 ~n ~c~0~1~3~ ~\n~\r~-1~é~99999999999999999999";

fn texts(pieces: &'static str) -> impl Strategy<Value = String> {
    vec(select(pieces.split('~').collect::<Vec<_>>()), 0..30).prop_map(|pieces| pieces.concat())
}

fn hints() -> impl Strategy<Value = Hints> {
    let formats = select(&[Format::Matrix, Format::Edges, Format::Undirected][..]);
    (
        option::of(formats),
        option::of(0..4usize),
        option::of(0..4usize),
        select(&["", "", "", "2 1", "hue 3 1"][..]),
        option::weighted(0.2, select(&b" ,\t"[..])),
    )
        .prop_map(|(format, header, row_labels, columns, separator)| Hints {
            format,
            header,
            row_labels,
            columns: columns.split_whitespace().map(String::from).collect(),
            separator,
            ..Hints::default()
        })
}

/// Checks that every entry lies within the shape.
#[derive(Default)]
struct Bounded([usize; 2]);

impl Sink for Bounded {
    fn shape(&mut self, shape: &[usize], _is_sparse: bool) -> Result<(), Flaw> {
        self.0 = [shape[0], shape[1]];
        Ok(())
    }

    fn entry(&mut self, [row, column, _]: [usize; 3], _value: f64) -> Result<(), Flaw> {
        assert!(row < self.0[0] && column < self.0[1]);
        Ok(())
    }
}

/// The matrix of `docs/examples/stroop.csv`, as NumPy and SciPy save it.
const BINARY_FILES: [&[u8]; 4] = [
    include_bytes!("../../../tests/data/networks/stroop.npy"),
    include_bytes!("../../../tests/data/networks/dense.mat"),
    include_bytes!("../../../tests/data/networks/sparse.mat"),
    include_bytes!("../../../tests/data/networks/compressed.mat"),
];

fn read_binary(which: usize, mut bytes: &[u8]) -> Result<[usize; 2], Flaw> {
    let mut sink = Bounded::default();
    match which {
        0 => npy::read(&mut bytes, &mut sink)?,
        _ => mat::read(Cursor::new(bytes), None, &mut sink)?,
    }
    Ok(sink.0)
}

#[test]
fn a_binary_file_cut_off_anywhere_is_refused() {
    for (which, bytes) in BINARY_FILES.into_iter().enumerate() {
        assert_eq!(read_binary(which, bytes).unwrap(), [4, 3]);
        for length in 0..bytes.len() {
            assert!(
                read_binary(which, &bytes[..length]).is_err(),
                "{which} at {length}"
            );
        }
    }
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn networks(text in texts(TABLE_PIECES), hints in hints()) {
        for hints in [hints, Hints::default()] {
            // Line ends are no part of a table.
            let other = text.replace("\r\n", "\n").replace('\r', "\n") + "\n";
            let network = |text| read(text, &hints).map(|labelled| labelled.network).ok();
            prop_assert_eq!(network(&text), network(&other));
        }
    }

    #[test]
    fn tables(text in texts(TABLE_PIECES)) {
        if let Ok(table) = table::parse(&text) {
            prop_assert!(!table.values.is_empty());
        }
    }

    #[test]
    fn graphs(text in texts(DIMACS_PIECES)) {
        if let Ok(reading) = network::parse_graph(&format!("p edge 3 1\n{text}"), &Hints::default()) {
            prop_assert_eq!(reading.value.graph.vertex_count(), 3);
        }
        for start in ["", "3 2\n", "% sym unweighted\n", "%%MatrixMarket matrix coordinate pattern symmetric\n"] {
            if let Ok(reading) = network::parse_graph(&format!("{start}{text}"), &Hints::default()) {
                prop_assert!(reading.value.graph.edges().all(|(a, b)| a < b));
            }
        }
    }

    #[test]
    fn binary_files(which in 0..BINARY_FILES.len(), changes in vec(any::<(Index, u8)>(), 1..4)) {
        let mut bytes = BINARY_FILES[which].to_vec();
        for (place, byte) in changes {
            *place.get_mut(&mut bytes) = byte;
        }
        if let Ok([rows, columns]) = read_binary(which, &bytes) {
            prop_assert!(rows > 0 && columns > 0);
        }
    }
}
