//! Styles with a row per input and a column per output.

use crate::draw::{ALL, ANY, Drawn, NUMBERS, Names, Random, WORDS, Weights, draw};
use crate::table::{Kind, Style, Table};
use crate::tool::{Tool, Tool::*, decorated, excel, joined};

/// How one side is labelled.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Bare,
    Named,
    /// A group, then a name.
    Grouped,
    /// A row number, then a name.
    Numbered,
    /// A name after the values.
    Last,
}
use Side::*;

#[derive(Clone, Copy)]
pub struct Matrix {
    tool: Tool,
    down: Side,
    across: Side,
    /// The heading of the row labels.
    corner: &'static str,
    blank_zeros: bool,
}

pub fn matrix(tool: Tool, down: Side, across: Side) -> Matrix {
    Matrix {
        tool,
        down,
        across,
        corner: "",
        blank_zeros: false,
    }
}

pub const STYLES: &[Style] = &[
    ("pandas to_csv", |r| matrix(Pandas, Named, Named).of(r, ANY)),
    ("pandas unnamed frame", |r| {
        matrix(Pandas, Named, Named).of(r, &[Names::FromZero])
    }),
    ("pandas index=False", |r| {
        matrix(Pandas, Bare, Named).of(r, ANY)
    }),
    ("pandas header=False", |r| {
        matrix(Pandas, Named, Bare).of(r, ANY)
    }),
    ("pandas values only", |r| {
        matrix(Pandas, Bare, Bare).of(r, ANY)
    }),
    ("pandas named index", |r| {
        matrix(Pandas, Named, Named).cornered(r).of(r, ANY)
    }),
    ("pandas reset_index", |r| {
        matrix(Pandas, Numbered, Named).cornered(r).of(r, WORDS)
    }),
    ("pandas labels last", |r| {
        matrix(Pandas, Last, Named).cornered(r).of(r, WORDS)
    }),
    ("pandas MultiIndex rows", |r| {
        matrix(Pandas, Grouped, Named).cornered(r).of(r, WORDS)
    }),
    ("pandas MultiIndex columns", |r| {
        matrix(Pandas, Named, Grouped).of(r, WORDS)
    }),
    ("pandas pivot with blanks", |r| {
        matrix(Pandas, Named, Named).cornered(r).blank().of(r, ANY)
    }),
    ("pandas crosstab", |r| {
        let drawn = draw(r, ANY, &[Weights::Binary, Weights::Counts]);
        let corner = r.pick(&["row_0", "stimulus", "input"]);
        Matrix {
            corner,
            ..matrix(Pandas, Named, Named)
        }
        .write(r, drawn)
    }),
    ("pandas crosstab with margins", margins),
    ("R write.csv", |r| matrix(RCsv, Named, Named).of(r, ANY)),
    ("R write.csv of a data frame", |r| {
        matrix(RCsv, Numbered, Named).cornered(r).of(r, WORDS)
    }),
    ("R write.csv2", |r| matrix(RCsv2, Named, Named).of(r, ANY)),
    ("R write.table", |r| matrix(RTable, Named, Named).of(r, ANY)),
    ("R without dimnames", |r| {
        let mut drawn = draw(r, &[Names::FromOne], ALL);
        drawn
            .outputs
            .iter_mut()
            .for_each(|name| name.insert(0, 'V'));
        matrix(r.pick(&[RCsv, RCsv2, RTable]), Named, Named).write(r, drawn)
    }),
    ("NumPy savetxt", |r| matrix(Savetxt, Bare, Bare).of(r, ANY)),
    ("NumPy savetxt %d or %g", |r| {
        matrix(Joined(r.pick(&[' ', ','])), Bare, Bare).of(r, ANY)
    }),
    ("NumPy savetxt with a header", commented_header),
    ("MATLAB save -ascii", |r| {
        matrix(MatlabAscii, Bare, Bare).of(r, ANY)
    }),
    ("MATLAB writematrix", |r| {
        matrix(Joined(r.pick(&[',', '\t'])), Bare, Bare).of(r, ANY)
    }),
    ("MATLAB writetable", |r| {
        Matrix {
            corner: "Row",
            ..matrix(Joined(','), Named, Named)
        }
        .of(r, WORDS)
    }),
    ("Excel matrix", |r| {
        matrix(excel(r), Named, Named).of(r, ANY)
    }),
    ("Excel matrix with blanks", |r| {
        matrix(excel(r), Named, Named).blank().of(r, ANY)
    }),
    ("Excel bare matrix with blanks", |r| {
        matrix(excel(r), Bare, Bare).blank().of(r, ANY)
    }),
    ("Excel matrix with a title", |r| {
        Matrix {
            blank_zeros: r.chance(0.3),
            ..matrix(decorated(r), Named, Named)
        }
        .of(r, ANY)
    }),
    ("typed matrix", |r| {
        matrix(
            Aligned,
            r.pick(&[Named, Named, Bare]),
            r.pick(&[Named, Named, Bare]),
        )
        .of(r, ANY)
    }),
    ("matrix with spaces and tabs", |r| {
        matrix(SpacesAndTabs, r.pick(&[Named, Bare]), Bare).of(r, ANY)
    }),
    ("matrix with numbers as labels", |r| {
        matrix(joined(r), Named, Named).cornered(r).of(r, NUMBERS)
    }),
];

impl Matrix {
    fn cornered(self, random: &mut Random) -> Matrix {
        let corner = random.pick(&["task", "input", "stimulus", "source", "name", "index", "id"]);
        Matrix { corner, ..self }
    }

    fn blank(self) -> Matrix {
        Matrix {
            blank_zeros: true,
            ..self
        }
    }

    fn of(self, random: &mut Random, names: &[Names]) -> Option<Table> {
        let drawn = draw(random, names, ALL);
        self.write(random, drawn)
    }

    pub fn write(self, random: &mut Random, mut drawn: Drawn) -> Option<Table> {
        let Matrix {
            tool,
            down,
            across,
            corner,
            blank_zeros,
        } = self;
        if !tool.keeps_spaces() {
            drawn.remove_spaces();
        }
        let is_float =
            blank_zeros || !drawn.all(|weight| weight.fract() == 0.0) || random.chance(0.3);
        let group = |at: usize| ["visual", "auditory", "tactile"][at / 2 % 3];
        let labels = |number: &str, group: &str, name: &str, values: Vec<String>| {
            let (before, after) = match down {
                Bare => (vec![], None),
                Named => (vec![name], None),
                Grouped => (vec![group, name], None),
                Numbered => (vec![number, name], None),
                Last => (vec![], Some(name.to_string())),
            };
            before
                .into_iter()
                .map(String::from)
                .chain(values)
                .chain(after)
                .collect::<Vec<_>>()
        };
        let mut rows = Vec::new();
        if across == Grouped {
            rows.push(labels(
                "",
                "",
                "",
                (0..drawn.outputs.len())
                    .map(|at| group(at).into())
                    .collect(),
            ));
        }
        if across != Bare {
            rows.push(labels("", "group", corner, drawn.outputs.clone()));
        }
        for (at, row) in drawn.rows.iter().enumerate() {
            let cell = |&weight: &f64| match blank_zeros && weight == 0.0 {
                true => String::new(),
                false => tool.number(weight, is_float),
            };
            let number = (at + usize::from(tool.is_r())).to_string();
            rows.push(labels(
                &number,
                group(at),
                &drawn.inputs[at],
                row.iter().map(cell).collect(),
            ));
        }

        let columns = drawn.columns();
        let is_bare = down == Bare && across == Bare;
        let is_unused = |line: &Vec<f64>| line.iter().all(|&weight| weight == 0.0);
        // Without labels, a blank row or column is the same text as a spacer or a margin.
        if is_bare && blank_zeros && drawn.rows.iter().chain(&columns).any(is_unused) {
            return None;
        }
        let numbers = || {
            rows.iter()
                .flatten()
                .map(|cell| cell.trim().parse::<f64>().ok())
        };
        // Two columns of counts, with or without headings, are the same text as the commonest edge list.
        if rows[0].len() == 2
            && numbers().flatten().any(|number| number > 1.0)
            && drawn.all(|weight| {
                weight >= 0.0 && weight.fract() == 0.0 && !(blank_zeros && weight == 0.0)
            })
        {
            return None;
        }
        // The labels 0 and 1 beside a matrix of 0 and 1 make the same text as a larger bare matrix.
        let looks_binary =
            rows[0].len() >= 2 && numbers().all(|number| matches!(number, Some(0.0 | 1.0)));
        if looks_binary && !is_bare {
            return None;
        }
        // `input,output,...` above names and numbers is the same text as a list with numbered outputs.
        let pairs = [
            ["input", "output"],
            ["stimulus", "output"],
            ["source", "target"],
        ];
        if pairs.iter().any(|pair| {
            pair.iter()
                .all(|&heading| rows[0].iter().any(|cell| cell == heading))
        }) {
            return None;
        }

        let name = |side: Side, names: &[String], at: usize| match side {
            Bare => at.to_string(),
            Grouped => format!("{} / {}", group(at), names[at]),
            _ => names[at].clone(),
        };
        let task = |(i, o, weight)| {
            (
                (
                    name(down, &drawn.inputs, i),
                    name(across, &drawn.outputs, o),
                ),
                weight,
            )
        };
        let count = |side: Side| match side {
            Bare => "no",
            Grouped => "2",
            _ => "yes",
        };
        let has_empty_corner =
            down == Named && across == Named && corner.is_empty() && tool != RTable;
        let is_plain = (has_empty_corner && WORDS.contains(&drawn.names))
            || (looks_binary && columns.len() >= 4 && drawn.rows != columns);
        let separator = tool.separator_flag(random, &rows);
        Some(Table {
            text: tool.write(random, &rows, across != Bare, down != Bare),
            tasks: drawn.entries(false).into_iter().map(task).collect(),
            flags: format!(
                "--format matrix --header {} --row-labels {}{separator}",
                count(across),
                count(down)
            ),
            is_plain: is_plain && !has_total(&drawn.rows) && !has_total(&columns),
            needs_threshold: drawn.all(|weight| weight != 0.0),
            ..Table::default()
        })
    }
}

/// Whether a line that is not all zeros is the sum of the others.
fn has_total(lines: &[Vec<f64>]) -> bool {
    let sums: Vec<f64> = (0..lines[0].len())
        .map(|at| lines.iter().map(|line| line[at]).sum())
        .collect();
    lines.iter().any(|line| {
        line.iter().any(|&weight| weight != 0.0)
            && line
                .iter()
                .zip(&sums)
                .all(|(weight, sum)| (2.0 * weight - sum).abs() < 1e-9)
    })
}

fn margins(random: &mut Random) -> Option<Table> {
    let mut drawn = draw(random, ANY, &[Weights::Binary, Weights::Counts]);
    drawn.rows.push(
        drawn
            .columns()
            .iter()
            .map(|column| column.iter().sum())
            .collect(),
    );
    drawn
        .rows
        .iter_mut()
        .for_each(|row| row.push(row.iter().sum()));
    drawn.inputs.push("All".into());
    drawn.outputs.push("All".into());
    let table = matrix(Pandas, Named, Named)
        .cornered(random)
        .write(random, drawn)?;
    Some(table.refused(Kind::Other))
}

/// NumPy puts `# ` before a header, which makes it a comment.
fn commented_header(random: &mut Random) -> Option<Table> {
    let mut drawn = draw(random, WORDS, ALL);
    drawn.remove_spaces();
    let outputs = drawn.outputs.clone();
    let (tool, separator) = random.pick(&[(Savetxt, " "), (Joined(' '), " "), (Joined(','), ",")]);
    let table = matrix(tool, Bare, Bare).write(random, drawn)?;
    Some(table.under(&format!("# {}", outputs.join(separator))))
}
