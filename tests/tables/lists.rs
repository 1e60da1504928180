//! Styles with a line per task.

use crate::draw::{
    ALL, ANY, DISJOINT, Drawn, NUMBERS, Names, Random, WEIGHTED, WORDS, Weights, draw,
};
use crate::table::{Kind, Style, Table};
use crate::tool::{Tool, Tool::*, decorated, excel, joined};

/// The headings of the input, the output and the weight.
pub type Headings = [&'static str; 3];

const PLAIN: &[Headings] = &[
    ["input", "output", "weight"],
    ["Input", "Output", "Weight"],
    ["INPUT", "OUTPUT", "WEIGHT"],
    ["stimulus", "response", "weight"],
    ["Stimulus", "Response", "count"],
    ["input", "output", "strength"],
];
const USUAL: &[Headings] = &[
    ["source", "target", "weight"],
    ["Source", "Target", "Weight"],
    ["from", "to", "weight"],
];
const UNKNOWN: &[Headings] = &[
    ["pre", "post", "synapses"],
    ["tx", "rx", "rssi"],
    ["user", "item", "rating"],
    ["stimulus", "action", "n"],
    ["plant", "pollinator", "visits"],
    ["input_id", "output_id", "weight"],
];
const LONG: &[Headings] = &[
    ["", "", "0"],
    ["level_0", "level_1", "0"],
    ["index", "variable", "value"],
    ["input", "output", "0"],
    ["input", "output", "value"],
    ["input", "output", "weight"],
];

#[derive(Clone, Copy)]
pub struct List {
    pub tool: Tool,
    /// The headings to choose from. There is no header if there are none.
    pub headings: &'static [Headings],
    pub is_weighted: bool,
    /// The rows are numbered, under an empty heading.
    pub has_index: bool,
    /// Up to this many other columns, and at least one.
    pub extras: usize,
    /// Absent tasks have lines too, with weight 0.
    pub has_zeros: bool,
    /// How a weight of 0 and of 1 is spelled.
    pub marks: Option<[&'static str; 2]>,
    pub has_hidden: bool,
}

pub fn list(tool: Tool, headings: &'static [Headings]) -> List {
    let has_index = tool.is_r();
    List {
        tool,
        headings,
        is_weighted: false,
        has_index,
        extras: 0,
        has_zeros: false,
        marks: None,
        has_hidden: false,
    }
}

pub const STYLES: &[Style] = &[
    ("plain list", |r| list(joined(r), PLAIN).of(r, ANY)),
    ("plain list with extras", |r| {
        list(joined(r), PLAIN).extras(4).of(r, ANY)
    }),
    ("source and target", |r| {
        list(joined(r), USUAL).extras(r.pick(&[0, 3])).of(r, ANY)
    }),
    ("unknown headings", |r| list(joined(r), UNKNOWN).of(r, ANY)),
    ("unknown headings with extras", |r| {
        list(joined(r), UNKNOWN).extras(3).of(r, ANY)
    }),
    ("numeric log with headings", |r| {
        list(Pandas, UNKNOWN).extras(2).of(r, NUMBERS)
    }),
    ("list without a header", |r| list(joined(r), &[]).of(r, ANY)),
    ("log without a header", |r| {
        list(joined(r), &[]).extras(3).of(r, ANY)
    }),
    ("pandas list with an index", |r| {
        List {
            has_index: true,
            ..list(Pandas, any(r))
        }
        .extras(r.pick(&[0, 2]))
        .of(r, ANY)
    }),
    ("pandas stack or melt", |r| {
        List {
            has_zeros: true,
            has_index: r.chance(0.3),
            ..list(Pandas, LONG)
        }
        .of(r, ANY)
    }),
    ("R list", |r| {
        list(r.pick(&[RCsv, RCsv2, RTable]), any(r))
            .extras(r.pick(&[0, 2]))
            .of(r, ANY)
    }),
    ("R as.data.frame of a table", |r| {
        List {
            has_zeros: true,
            ..list(RCsv, &[["Var1", "Var2", "Freq"]])
        }
        .of(r, ANY)
    }),
    ("Excel list", |r| {
        list(excel(r), any(r)).extras(r.pick(&[0, 3])).of(r, ANY)
    }),
    ("Excel list with a title", |r| {
        list(decorated(r), any(r))
            .extras(r.pick(&[0, 3]))
            .of(r, ANY)
    }),
    ("typed list", |r| {
        list(Aligned, r.pick(&[PLAIN, UNKNOWN, &[]])).of(r, ANY)
    }),
    ("list with spaces and tabs", |r| {
        list(SpacesAndTabs, r.pick(&[PLAIN, &[], &[]])).of(r, ANY)
    }),
    ("NetworkX DiGraph", |r| {
        let drawn = draw(r, DISJOINT, ALL);
        networkx(r, drawn)
    }),
    ("SNAP", |r| {
        let drawn = draw(r, &[Names::DisjointNumbers], &[Weights::Binary]);
        snap(r, drawn, "Directed")
    }),
    ("KONECT bip", konect),
    ("list that marks absent tasks", |r| {
        const MARKED: &[Headings] = &[
            ["input", "output", "connected"],
            ["stimulus", "response", "trained"],
            ["pre", "post", "present"],
        ];
        let marks = Some(r.pick(&[
            ["0", "1"],
            ["0", "1"],
            ["no", "yes"],
            ["FALSE", "TRUE"],
            ["False", "True"],
        ]));
        let drawn = Some(draw(r, ANY, &[Weights::Binary]))
            .filter(|drawn| !drawn.all(|weight| weight == 1.0))?;
        let layout = List {
            marks,
            has_zeros: true,
            is_weighted: true,
            ..list(joined(r), MARKED)
        };
        Some(
            layout
                .extras(r.pick(&[0, 2]))
                .write(r, drawn)?
                .refused(Kind::Network),
        )
    }),
    ("list with a hidden column", |r| {
        Some(
            List {
                has_hidden: true,
                ..list(joined(r), PLAIN)
            }
            .of(r, ANY)?
            .refused(Kind::Other),
        )
    }),
    ("tally", tally),
];

fn any(random: &mut Random) -> &'static [Headings] {
    random.pick(&[PLAIN, PLAIN, USUAL, UNKNOWN])
}

type Extra = (&'static str, fn(&mut Random, Tool, usize) -> String);

// None of these holds a 0, because a count that may be 0 is the same text as a weight that marks absent tasks.
const EXTRAS: &[Extra] = &[
    ("trial", |_, _, line| (line + 1).to_string()),
    ("timestamp", |r, _, line| {
        (900_000_000 + 3600 * line + r.between(0, 999)).to_string()
    }),
    ("channel", |r, _, _| r.between(11, 14).to_string()),
    ("response_time", |r, tool, _| {
        tool.number(r.between(201, 999) as f64 / 1000.0, true)
    }),
    ("input_delay", |r, _, _| {
        r.pick(&["50", "100", "200"]).into()
    }),
    ("type", |r, _, _| r.pick(&["chemical", "electrical"]).into()),
    ("date", |r, _, _| format!("2024-03-{}", r.between(10, 28))),
    ("notes", |r, tool, _| match tool.keeps_spaces() {
        true => r
            .pick(&["", "", "checked", "see pilot study", "slow, but correct"])
            .into(),
        false => r.pick(&["checked", "pilot"]).into(),
    }),
];

impl List {
    fn extras(self, extras: usize) -> List {
        List { extras, ..self }
    }

    fn of(self, random: &mut Random, names: &[Names]) -> Option<Table> {
        let is_weighted = self.has_zeros || random.chance(0.5);
        let weights = if self.has_zeros {
            ALL
        } else if is_weighted {
            WEIGHTED
        } else {
            &[Weights::Binary]
        };
        let drawn = draw(random, names, weights);
        List {
            is_weighted,
            ..self
        }
        .write(random, drawn)
    }

    pub fn write(self, random: &mut Random, mut drawn: Drawn) -> Option<Table> {
        let tool = self.tool;
        if !tool.keeps_spaces() {
            drawn.remove_spaces();
        }
        let has_header = !self.headings.is_empty();
        let headings = if has_header {
            random.pick(self.headings)
        } else {
            [""; 3]
        };
        let mut lines = drawn.entries(self.has_zeros);
        // A log has some tasks more than once.
        if self.extras > 0 && !self.is_weighted && random.chance(0.3) {
            lines.extend(
                (0..lines.len())
                    .map(|_| random.pick(&lines))
                    .collect::<Vec<_>>(),
            );
        }
        if !self.has_zeros && random.chance(0.4) {
            random.0.shuffle(&mut lines);
        }

        let is_float = !drawn.all(|weight| weight.fract() == 0.0);
        let spell = |weight: f64| {
            self.marks.map_or_else(
                || tool.number(weight, is_float),
                |marks| marks[weight as usize].into(),
            )
        };
        let mut columns: Vec<(&str, Vec<String>)> = vec![
            (
                headings[0],
                lines
                    .iter()
                    .map(|line| drawn.inputs[line.0].clone())
                    .collect(),
            ),
            (
                headings[1],
                lines
                    .iter()
                    .map(|line| drawn.outputs[line.1].clone())
                    .collect(),
            ),
        ];
        if self.is_weighted {
            columns.push((
                headings[2],
                lines.iter().map(|line| spell(line.2)).collect(),
            ));
        }
        let used = columns.len();
        if self.has_hidden {
            let (heading, prefix) = (random.pick(&["hidden", "Hidden"]), random.pick(&["h", ""]));
            columns.push((
                heading,
                lines
                    .iter()
                    .map(|_| format!("{prefix}{}", random.between(1, 4)))
                    .collect(),
            ));
        }
        let mut extras = EXTRAS.to_vec();
        random.0.shuffle(&mut extras);
        for (heading, cell) in &extras[..random.between(self.extras.min(1), self.extras)] {
            columns.push((
                heading,
                (0..lines.len())
                    .map(|line| cell(random, tool, line))
                    .collect(),
            ));
        }

        let mut order: Vec<_> = (0..columns.len()).collect();
        // Only known headings can say that the output comes first. Elsewhere that is the same text as another network.
        if (self.headings == PLAIN || self.headings == USUAL) && random.chance(0.5) {
            random.0.shuffle(&mut order);
        } else if random.chance(0.5) {
            for extra in used..columns.len() {
                let moved = order.remove(extra);
                order.insert(random.between(0, extra), moved);
            }
        }
        if self.has_index {
            order.insert(0, columns.len());
            columns.push((
                "",
                (0..lines.len())
                    .map(|line| (line + usize::from(tool.is_r())).to_string())
                    .collect(),
            ));
        }
        let header =
            has_header.then(|| order.iter().map(|&at| columns[at].0.to_string()).collect());
        let body = (0..lines.len()).map(|line| {
            order
                .iter()
                .map(|&at| columns[at].1[line].clone())
                .collect()
        });
        let rows: Vec<Vec<String>> = header.into_iter().chain(body).collect();

        let needs_columns = !order.iter().copied().eq(0..used);
        // A heading that is a number would be taken as a column's number, and a margin moves the numbers.
        let by_heading = has_header
            && headings[2] != "0"
            && (matches!(tool, Decorated(_)) || random.chance(0.5));
        let column = |at: usize| match by_heading {
            true => headings[at].to_string(),
            false => (order.iter().position(|&other| other == at).unwrap() + 1).to_string(),
        };
        let mut flags = format!(
            "--format edges --header {}",
            if has_header { "yes" } else { "no" }
        );
        let is_weight_named = headings[2].eq_ignore_ascii_case("weight");
        let has_unnamed_weights = self.is_weighted && has_header && !is_weight_named;
        if needs_columns || has_unnamed_weights || random.chance(0.2) {
            flags += &format!(
                " --columns {}",
                (0..used).map(column).collect::<Vec<_>>().join(",")
            );
        }
        flags += tool.separator_flag(random, &rows);

        let is_binary = |at: usize| columns[at].1.iter().all(|cell| cell == "0" || cell == "1");
        // To ignore a column of weights with zeros would add tasks, so a refusal is right there too.
        let may_mark_tasks = (has_unnamed_weights && (self.has_zeros || is_binary(2)))
            || (used..columns.len()).any(is_binary);
        let is_headed_plainly = PLAIN.iter().any(|plain| plain[..2] == headings[..2]);
        let task = |(i, o, weight): (usize, usize, f64)| {
            ((drawn.inputs[i].clone(), drawn.outputs[o].clone()), weight)
        };
        // Ends that are all 0 or 1, beside other numbers, are the same text as two columns of a matrix.
        let is_known = is_headed_plainly || self.headings == USUAL;
        if !is_known && columns.len() > 2 && is_binary(0) && is_binary(1) {
            return None;
        }
        // One more column of numbers after a bare list is the same text as its weights.
        if !has_header && order == [0, 1, 2] && used == 2 && columns[2].1[0].parse::<f64>().is_ok()
        {
            return None;
        }
        Some(Table {
            text: tool.write(random, &rows, has_header, self.has_index),
            tasks: drawn.entries(false).into_iter().map(task).collect(),
            flags,
            // Tabs that happen to split every line alike leave it open whether spaces do.
            is_plain: is_headed_plainly && !may_mark_tasks && tool != SpacesAndTabs,
            needs_columns,
            may_gain_weights: !is_headed_plainly
                && used == 2
                && order.ends_with(&[0, 1, 2])
                && order.len() == 3 + usize::from(self.has_index),
            may_lose_weights: has_unnamed_weights || (!has_header && needs_columns),
            ..Table::default()
        })
    }
}

/// `write_edgelist` with or without attributes, or `write_weighted_edgelist`.
pub fn networkx(random: &mut Random, drawn: Drawn) -> Option<Table> {
    let is_weighted = !drawn.all(|weight| weight == 0.0 || weight == 1.0);
    let mut table = List {
        is_weighted,
        ..list(Joined(' '), &[])
    }
    .write(random, drawn)?;
    if random.chance(0.6) {
        let with_attributes = |line: &str| match line.rsplit_once(' ') {
            Some((ends, weight)) if is_weighted => format!("{ends} {{'weight': {weight}}}\n"),
            _ => format!("{line} {{}}\n"),
        };
        table.text = table.text.lines().map(with_attributes).collect();
        table.flags = "--format edges --header no".into();
    }
    Some(table)
}

pub fn snap(random: &mut Random, drawn: Drawn, kind: &str) -> Option<Table> {
    let table = list(Joined('\t'), &[]).write(random, drawn)?;
    let nodes: std::collections::BTreeSet<_> =
        table.tasks.keys().flat_map(|(a, b)| [a, b]).collect();
    let comments = format!(
        "# {kind} graph (each unordered pair of nodes is saved once): tasks.txt\n\
         # Nodes: {} Edges: {}\n# FromNodeId\tToNodeId",
        nodes.len(),
        table.tasks.len()
    );
    Some(table.under(&comments))
}

fn konect(random: &mut Random) -> Option<Table> {
    let (weights, kind) = random.pick(&[
        (Weights::Binary, "unweighted"),
        (Weights::Counts, "posweighted"),
        (Weights::Signed, "signed"),
    ]);
    let drawn = draw(random, &[Names::FromOne], &[weights]);
    let mut comments = format!("% bip {kind}");
    if random.chance(0.7) {
        comments += &format!(
            "\n% {} {} {}",
            drawn.entries(false).len(),
            drawn.inputs.len(),
            drawn.outputs.len()
        );
    }
    let (separator, has_times) = (random.pick(&[' ', '\t']), random.chance(0.3));
    let is_weighted = has_times || weights != Weights::Binary;
    let mut table = List {
        is_weighted,
        ..list(Joined(separator), &[])
    }
    .write(random, drawn)?;
    if has_times {
        table.text = table
            .text
            .replace('\n', &format!("{separator}1262304000\n"));
    }
    Some(Table {
        flags: String::new(),
        ..table.under(&comments)
    })
}

/// Names and how often each was seen. An empty first heading is left out: that is a plain matrix of one column.
fn tally(random: &mut Random) -> Option<Table> {
    let tool = random.pick(&[Pandas, RCsv, RTable, Joined('\t'), Aligned]);
    let mut drawn = draw(random, WORDS, ALL);
    if !tool.keeps_spaces() {
        drawn.remove_spaces();
    }
    let headings = random.pick(&[
        ["species", "Frequency"],
        ["Var1", "Freq"],
        ["stimulus", "count"],
        ["name", "n"],
    ]);
    let has_header = tool.is_r() || random.chance(0.7);
    let mut rows = vec![headings.map(String::from).to_vec(); usize::from(has_header)];
    let most = random.pick(&[5, 30, 500]);
    rows.extend(
        drawn
            .inputs
            .into_iter()
            .map(|name| vec![name, random.between(1, most).to_string()]),
    );
    if tool.is_r() {
        for (line, row) in rows.iter_mut().enumerate() {
            row.insert(
                0,
                if line == 0 {
                    String::new()
                } else {
                    line.to_string()
                },
            );
        }
    }
    let text = tool.write(random, &rows, has_header, tool.is_r());
    Some(
        Table {
            text,
            ..Table::default()
        }
        .refused(Kind::Other),
    )
}
