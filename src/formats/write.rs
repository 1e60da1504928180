//! Writes networks and graphs in the forms that the readers take.

use super::network::parse_structure;
use super::{Hints, LabelledNetwork};
use std::borrow::Cow;
use std::io::{self, Write};
use stroop_kernels::{DeepNetwork, Graph, Network};

/// Writes a CSV matrix of 0 and 1, with a row per input.
///
/// ```
/// # use stroop::{formats::write_matrix, kernels::Network};
/// let mut text = Vec::new();
/// write_matrix(&mut text, &Network::from_rows(3, [[0, 1], [1, 2]]).unwrap())?;
/// assert_eq!(text, b"1,1,0\n0,1,1\n");
/// # Ok::<(), std::io::Error>(())
/// ```
pub fn write_matrix(out: &mut impl Write, network: &Network) -> io::Result<()> {
    write_rows(out, network, |_, _| Ok(()))
}

/// Writes a CSV matrix with row and column labels.
pub fn write_labelled(out: &mut impl Write, labelled: &LabelledNetwork) -> io::Result<()> {
    for output in 0..labelled.network.outputs().len() {
        write!(out, ",{}", spreadsheet_text(&labelled.outputs.name(output)))?;
    }
    writeln!(out)?;
    write_rows(out, &labelled.network, |out, input| {
        write!(out, "{},", spreadsheet_text(&labelled.inputs.name(input)))
    })
}

fn write_rows<W: Write>(
    out: &mut W,
    network: &Network,
    mut start_row: impl FnMut(&mut W, usize) -> io::Result<()>,
) -> io::Result<()> {
    let mut line = b"0,".repeat(network.outputs().len());
    line.pop();
    line.push(b'\n');
    for (input, row) in network.inputs().rows().enumerate() {
        start_row(out, input)?;
        row.iter()
            .for_each(|&output| line[2 * output as usize] = b'1');
        out.write_all(&line)?;
        row.iter()
            .for_each(|&output| line[2 * output as usize] = b'0');
    }
    Ok(())
}

/// Writes a line `input,output` per task, zero-based, under a header if they might not read without.
pub fn write_edges(out: &mut impl Write, network: &Network) -> io::Result<()> {
    let write = |out: &mut dyn Write| {
        (network.tasks()).try_for_each(|task| writeln!(out, "{},{}", task.input, task.output))
    };
    // Reading a long list back would take longer than writing it, and a header is always safe.
    const MOST_READ_BACK: usize = 1 << 20;
    let mut needs_header = network.task_count() > MOST_READ_BACK;
    if !needs_header {
        let mut lines = Vec::new();
        write(&mut lines)?;
        needs_header =
            parse_structure(&String::from_utf8_lossy(&lines), &Hints::default()).is_err();
    }
    if needs_header {
        writeln!(out, "input,output")?;
    }
    write(out)
}

/// Writes a line `input,hidden1,…,output` per path, zero-based, under those headings.
pub fn write_paths(out: &mut impl Write, network: &DeepNetwork) -> io::Result<()> {
    let hidden = (1..network.layers().len()).map(|level| format!("hidden{level},"));
    writeln!(out, "input,{}output", String::from_iter(hidden))?;
    network.paths().try_for_each(|path| {
        path[..path.len() - 1]
            .iter()
            .try_for_each(|component| write!(out, "{component},"))?;
        writeln!(out, "{}", path[path.len() - 1])
    })
}

/// Writes a graph in the DIMACS format, where vertices count from 1.
pub fn write_dimacs(out: &mut impl Write, graph: &Graph) -> io::Result<()> {
    writeln!(
        out,
        "p edge {} {}",
        graph.vertex_count(),
        graph.edge_count()
    )?;
    graph
        .edges()
        .try_for_each(|(a, b)| writeln!(out, "e {} {}", a + 1, b + 1))
}

/// A CSV cell that stays text: quoted if need be, and never a spreadsheet formula.
pub fn spreadsheet_text(text: &str) -> Cow<'_, str> {
    let is_formula =
        text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
    if !is_formula && !text.contains([',', ';', '|', '"', '#', '%', '{', '\t', '\n', '\r']) {
        return text.into();
    }
    let guard = if is_formula { "'" } else { "" };
    format!("\"{guard}{}\"", text.replace('"', "\"\"")).into()
}
