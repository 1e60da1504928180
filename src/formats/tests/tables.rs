//! Tables of real numbers, and graphs.

use super::file;
use crate::formats::{Hints, LabelledArray, network, table};
use ndarray::array;

fn table(text: &str) -> Result<LabelledArray, String> {
    table::parse(text).map_err(|flaw| flaw.in_file(file()).to_string())
}

fn edges(text: &str) -> Result<Vec<(usize, usize)>, String> {
    let graph = network::parse_graph(text, &Hints::default())
        .map_err(|flaw| flaw.in_file(file()).to_string())?;
    Ok(graph.value.graph.edges().collect())
}

#[test]
fn tables_keep_their_values_and_labels() {
    for (text, second_row) in [
        ("0.5,-2,3\n1e-3,0,1\n", "1"),
        ("0,5;-2;3\n0,001;0;1\n", "1"),
        ("0,1,2\n0.5,-2.0,3.0\n0.001,0.0,1.0\n", "1"),
        ("0.5,-2,3,naming\n0.001,0,1,reading\n", "reading"),
        (
            ",a,b,c,task\n0,0.5,-2,3,naming\n1,0.001,0,1,reading\n",
            "reading",
        ),
        (
            ",task,a,b,c\n1,naming,0.5,-2,3\n2,reading,0.001,0,1\n",
            "reading",
        ),
        ("naming 0.5 −2 3\nreading 0.001 0 1\n", "reading"),
        (
            "Activity\ntask,u1,u2,u3\nnaming,.5,-2,3\nreading,.001,0,1\n",
            "reading",
        ),
    ] {
        let table = table(text).unwrap();
        assert_eq!(
            table.values,
            array![[0.5, -2.0, 3.0], [0.001, 0.0, 1.0]].into_dyn(),
            "{text}"
        );
        assert_eq!(table.row_labels.name(1), second_row);
    }
}

#[test]
fn gaps_in_a_table_are_nan() {
    let values = table("0.5,,3\nNA,0,1\n").unwrap().values;
    assert_eq!(
        values.mapv(f64::is_nan),
        array![[false, true, false], [true, false, false]].into_dyn()
    );
}

#[test]
fn a_faulty_table_is_refused_at_its_fault() {
    for (text, phrase) in [
        (
            "0.5,2,3\n0.1,x,1\n",
            "line 2, column 2: `x` is not a number",
        ),
        ("1,234;2;3\n5;6;7\n", "a decimal or a number of thousands"),
        ("0.5,2,3\n0.1,1\n", "line 2: the rows are ragged"),
    ] {
        let message = table(text).unwrap_err();
        assert!(message.contains(phrase), "{message}");
    }
}

#[test]
fn graphs_are_read_as_published() {
    for text in [
        "c a path\np edge 3 2\ne 1 2\ne 3 2\n",
        "c\r\n\r\np col  3  2\t\r\ne 2 1\r\nc between\r\ne 2 3",
        "p edge 3 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n",
        "p edge 3 4\ne 1 2\ne 2 3\n",
        "p edge 3 3\nn 1 5\ne 1 2\ne 2 2\ne 2 3\n",
        "c PACE\np td 3 2\n1 2\n2 3\n",
        "% METIS\n3 2\n2\n1 3\n2\n",
        "4 2 11\n5 2 9\n5 1 9 3 9\n5 2 9\n5\n",
        "a b\nb c\n",
        "source,target,weight\n1,2,0.5\n3,2,1\n1,3,0\n",
        "0,1,0\n1,0,1\n0,1,0\n",
        ",a,b,c\na,1,.5,0\nb,.5,1,2\nc,0,2,1\n",
        "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 2\n",
        "%%MatrixMarket matrix array real symmetric\n3 3\n0\n1\n0\n0\n1\n0\n",
        "% sym unweighted\n% 2 3 3\n1 2\n2 3\n",
    ] {
        assert_eq!(edges(text), Ok(vec![(0, 1), (1, 2)]), "{text}");
    }
}

#[test]
fn a_faulty_dimacs_graph_is_refused_at_its_fault() {
    for (text, phrase) in [
        ("0,1,0\n1,0,1\n0,0,0\n", "row 2, column 3 holds an edge"),
        ("0,1,0,0\n1,0,1,0\n", "2 rows and 4 columns"),
        ("5 2\n1 2\n2 3\n", "--header yes"),
        ("p td 3 3\n1 2\n", "promises 3 edges"),
        ("p edge 3 1\ne 0 1\n", "line 2: there is no vertex 0"),
        ("p edge 3 1\ne 1 4\n", "line 2: there is no vertex 4"),
        ("p edge 3 1\ne 1\n", "line 2: expected a line `e"),
        (
            "p edge 3 1\ne 1 2\np edge 3 1\n",
            "line 3: expected a line `e",
        ),
        (
            "p edge 3 3\ne 1 2\n",
            "promises 3 edges, but the file has 1",
        ),
        ("p edge 4000000000 0\n", "past the limit of 65536"),
    ] {
        let message = edges(text).unwrap_err();
        assert!(message.contains(phrase), "{message}");
    }
}
