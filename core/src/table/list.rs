//! Reads a table as a list of tasks, once it is known which columns hold them.

use super::cell;
use super::column::counts_up;
use super::heading::{Heading, heading};
use super::{Source, Table, slips};
use crate::data::{BadData, EdgeList, Ends, Hints, excerpt};

/// Where a list's ends and weights stand.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    /// The number of rows above the first task. The last of them is the header.
    pub header: usize,
    /// The number of leading columns that only name the rows.
    pub index: usize,
    /// The header has no cell above the first column, as R writes it.
    pub is_header_short: bool,
    pub ends: [usize; 2],
    pub weight: Option<usize>,
    /// What is known of the ends.
    pub kind: Ends,
}

/// The edges of a table, and what else was seen on the way.
pub(super) struct List {
    pub edges: EdgeList,
    /// Where the names at each end first stand. Only a frame's are kept.
    pub sources: [Vec<Source>; 2],
    /// The columns that were ignored, although they hold something.
    pub ignored: Vec<Ignored>,
    pub repeated_headers: usize,
    /// A name that looks like a mistake.
    pub slip: Option<BadData>,
}

/// What a column holds that is neither an end nor the weight.
#[derive(Default)]
pub(super) struct Ignored {
    pub at: usize,
    has_yes: bool,
    has_no: bool,
    has_gap: bool,
    has_other: bool,
    has_zero: bool,
}

impl Ignored {
    fn see(&mut self, cell: &str) {
        if self.has_other {
            self.has_zero |= matches!(cell, "0" | "0.0" | "0,0");
            return;
        }
        match cell::truth(cell) {
            Some(true) => self.has_yes = true,
            Some(false) => {
                (self.has_no, self.has_zero) = (true, self.has_zero || cell::is_binary(cell))
            }
            None if cell::is_missing(cell) => self.has_gap = true,
            None => self.has_other = true,
        }
    }

    /// Whether it could be weights, of which 0 would mean an absent task.
    pub fn may_weigh(&self, table: &Table, columns: &Columns) -> bool {
        self.has_zero && !counts_up(&table.column(self.at, columns.header))
    }

    /// Whether it says yes to some tasks or none, and no or nothing to the others.
    pub fn may_mark_absent(&self) -> bool {
        !self.has_other && (self.has_no || self.has_yes && self.has_gap)
    }
}

impl Columns {
    /// The heading over a column of the data, which is empty if there is none.
    pub fn heading<'a>(&self, table: &Table<'a>, at: usize) -> &'a str {
        let place = self
            .header
            .checked_sub(1)
            .zip(at.checked_sub(self.is_header_short.into()));
        place.map_or("", |(row, at)| table.sample[row].cell(at))
    }

    /// The number of cells in a row.
    pub fn width(&self, table: &Table) -> usize {
        let header = self.header.checked_sub(1).map(|row| &table.sample[row]);
        let headings = header.filter(|row| cell::is_text(row.cell(self.ends[0])));
        table
            .width
            .max(headings.map_or(0, |row| row.filled().len()))
    }

    /// A column as `--columns` names it.
    pub fn key(&self, table: &Table, at: usize) -> String {
        let heading = self.heading(table, at);
        let same = (0..self.width(table))
            .filter(|&other| self.heading(table, other).eq_ignore_ascii_case(heading));
        let is_typed_as_is = heading
            .chars()
            .all(|c| c.is_alphanumeric() || "_.".contains(c));
        match cell::is_text(heading) && is_typed_as_is && same.count() == 1 {
            true => heading.into(),
            false => table.number(at).to_string(),
        }
    }

    /// A column as a message names it.
    pub fn name(&self, table: &Table, at: usize) -> String {
        match self.heading(table, at) {
            heading if cell::is_text(heading) => format!("`{}`", excerpt(&cell::label(heading))),
            _ => format!("column {}", table.number(at)),
        }
    }

    /// The columns of a deep network's hidden components, from the input to the output. Their places
    /// between the ends give their order, or their numbers do, and the two must not disagree.
    fn hidden(&self, table: &Table, hints: &Hints) -> Result<Vec<usize>, BadData> {
        let title = |at: usize| heading(self.heading(table, at));
        let is_hidden = |&at: &usize| title(at) == Some(Heading::Hidden);
        let number = |&at: &usize| {
            let digits = self.heading(table, at).matches(char::is_numeric);
            String::from_iter(digits).parse::<u64>().ok()
        };
        let [input, output] = self.ends;
        let is_between = |&at: &usize| (input.min(output) + 1..input.max(output)).contains(&at);
        let mut hidden = Vec::from_iter((0..self.width(table)).filter(is_hidden));
        // Whoever names the columns may want a single layer, or to ignore a column beyond the ends.
        let is_chosen = !hints.columns.is_empty();
        let is_one_layer = self.ends.iter().any(is_hidden);
        hidden.retain(|at| is_between(at) || !is_one_layer && (!is_chosen || number(at).is_some()));
        if input > output {
            hidden.reverse();
        }
        let mut by_number = hidden.clone();
        by_number.sort_by_key(number);
        let is_numbered = hidden.iter().all(|at| number(at).is_some())
            && by_number.is_sorted_by(|a, b| number(a) < number(b));
        if matches!(title(input), Some(Heading::End(1, _))) {
            by_number.reverse();
        }
        match (hidden.iter().all(is_between), is_numbered) {
            (true, false) => Ok(hidden),
            (true, true) if hidden == by_number => Ok(hidden),
            (false, true) => Ok(by_number),
            _ => Err(BadData::HiddenOrder),
        }
    }

    pub fn read(&self, table: &Table, hints: &Hints) -> Result<List, BadData> {
        let (width, decimal_commas) = (self.width(table), table.has_decimal_commas());
        let hidden = self.hidden(table, hints)?;
        let is_used =
            |at: usize| self.ends.contains(&at) || self.weight == Some(at) || hidden.contains(&at);
        let others = (self.index..width).filter(|&at| !is_used(at));
        let mut ignored: Vec<_> = others
            .map(|at| Ignored {
                at,
                ..Ignored::default()
            })
            .collect();
        // Between blanks, a missing cell would move the later ones left.
        let last = (0..width).rfind(|&at| is_used(at)).unwrap_or(0);
        let needs_all = table.is_split_at_blanks() && ignored.iter().any(|other| other.at < last);
        let is_ticked = self.weight.is_some_and(|at| {
            let cells = table.column(at, self.header);
            cells.iter().all(|cell| {
                cell.is_empty() || cell::is_text(cell) && cell::truth(cell) == Some(true)
            })
        });
        let repeatable = self.repeatable_header(table);
        let (mut edges, mut lines) = (EdgeList::new(self.kind), Vec::new());
        let (mut sources, mut is_seen) = (<[Vec<_>; 2]>::default(), Vec::new());
        let mut repeated_headers = 0;
        table.walk(self.header, |row| {
            if repeatable == Some(&row.cells[..]) {
                repeated_headers += 1;
                return Ok(());
            }
            let [first, second] = self.ends.map(|end| row.cell(end));
            if first.is_empty() || second.is_empty() {
                return Err((None, BadData::MissingEnd));
            } else if (row.cells.len() > width || needs_all) && !row.fits(width) {
                return Err((None, row.ragged(&table.typical, width)));
            }
            ignored
                .iter_mut()
                .for_each(|other| other.see(row.cell(other.at)));
            let weight = match self.weight {
                None => 1.0,
                Some(at) if is_ticked && row.cell(at).is_empty() => 0.0,
                Some(at) => {
                    weight(row.cell(at), decimal_commas).map_err(|fault| (Some(at), fault))?
                }
            };
            let names = [first, second].map(cell::label);
            let nodes = edges
                .add(&names[0], &names[1], weight)
                .map_err(|fault| (None, fault))?;
            for &at in &hidden {
                let passed = match row.cell(at) {
                    cell if cell::is_missing(cell) => Err(BadData::MissingHidden),
                    cell => edges.pass_through(&cell::label(cell)),
                };
                passed.map_err(|fault| (Some(at), fault))?;
            }
            lines.resize(edges.names().len(), row.line);
            if table.frame.is_some() {
                is_seen.resize(lines.len(), [false; 2]);
                for (side, at) in self.ends.into_iter().enumerate() {
                    if !std::mem::replace(&mut is_seen[nodes[side] as usize][side], true) {
                        sources[side].push(Source::new(&*names[side], row.line, at..at + 1));
                    }
                }
            }
            Ok(())
        })?;
        let check = || slips::check(&edges, &lines, self.kind == Ends::InputOutput).err();
        let slip = hints.format.is_none().then(check).flatten();
        ignored.retain(|other| other.has_yes || other.has_no || other.has_other);
        Ok(List {
            edges,
            sources,
            ignored,
            repeated_headers,
            slip,
        })
    }

    /// The header, if a row that equals it comes from joining two files, and is not a task whose
    /// names other tasks have too.
    fn repeatable_header<'t, 'a>(&self, table: &'t Table<'a>) -> Option<&'t [&'a str]> {
        let header = &table.sample[self.header.checked_sub(1)?];
        let mut others = table.sample[self.header..]
            .iter()
            .filter(|row| row.cells != header.cells);
        let is_named = others.any(|row| {
            self.ends
                .iter()
                .any(|&end| row.cell(end) == header.cell(end))
        });
        (!is_named && cell::is_text(header.cell(self.ends[0]))).then_some(&header.cells[..])
    }

    /// A warning about a column that could be weights, of which 0 would mean an absent task.
    pub fn warning(&self, table: &Table, list: &List) -> Option<String> {
        let may_weigh = |other: &&Ignored| other.may_weigh(table, self);
        let at = list
            .ignored
            .iter()
            .find(may_weigh)
            .filter(|_| self.weight.is_none())?
            .at;
        let [input, output, weight] =
            [self.ends[0], self.ends[1], at].map(|at| self.key(table, at));
        let name = self.name(table, at);
        Some(format!(
            "{name} is ignored, so a row with a 0 there is a task; if it holds weights, add --columns {input},{output},{weight}"
        ))
    }
}

/// The weight in a cell, or in NetworkX's `{'weight': 2}`.
#[inline]
fn weight(cell: &str, decimal_commas: bool) -> Result<f64, BadData> {
    let number = match cell
        .strip_prefix('{')
        .map(|inside| inside.split_once("'weight':"))
    {
        _ if cell.is_empty() => return Err(BadData::MissingWeight),
        None => cell,
        Some(None) => "1",
        // NumPy's scalars print as `np.float64(0.5)`.
        Some(Some((_, rest))) => {
            let value = rest.split([',', ')', '}']).next().unwrap_or(rest);
            value.rsplit('(').next().unwrap_or(value).trim()
        }
    };
    match cell::value(number, decimal_commas) {
        Ok(weight) if weight.is_finite() => Ok(weight),
        Err(fault @ BadData::DecimalOrThousands(_)) => Err(fault),
        _ => (cell::truth(cell).map(f64::from)).ok_or_else(|| BadData::NotWeight(excerpt(cell))),
    }
}
