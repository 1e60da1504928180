//! The ways in which a table's first rows allow it to be a list of tasks.

use super::Table;
use super::cell::{self, is_binary, is_text};
use super::column::{Kind, LEADING, are_all_words, counts_up, distinct, has_repeats};
use super::heading::{Heading, Words, headed_ends, heading, is_corner};
use super::list::Columns;
use super::rows::Row;
use crate::data::{BadData, EdgeList, Ends, Hints, excerpt};
use crate::labels::plain_integer;

/// A header is looked for in this many rows, since titles may stand above it.
const TOP_ROWS: usize = 8;

impl Table<'_> {
    /// The rows that could be the header, with their places.
    fn top(&self, hints: &Hints) -> impl Iterator<Item = (usize, &Row<'_>)> {
        let rows = match self.given_header(hints) {
            Some(count) if count != 1 || self.frame.is_some() => count.saturating_sub(1)..count,
            _ => 0..TOP_ROWS,
        };
        self.sample
            .iter()
            .enumerate()
            .take(rows.end)
            .skip(rows.start)
    }

    /// The columns under `header` rows, with the first two as the ends.
    fn under(&self, header: usize) -> Columns {
        let top = header.checked_sub(1).map(|row| &self.sample[row]);
        let down = self.column(0, header);
        // R leaves out the heading of its row names, which it quotes.
        let is_header_short = top.is_some_and(|top| {
            top.cells.len() + 1 == self.width
                && are_all_words(&top.cells)
                && !has_repeats(&down)
                && (counts_up(&down) || self.typical.text.starts_with('"'))
        });
        let unnamed = top.map_or(0, |top| {
            top.cells.iter().take_while(|cell| is_corner(cell)).count()
        });
        let index = match self.frame {
            Some([0, index]) => index,
            // Two columns must be left for the ends, which pandas leaves unnamed in a long table.
            _ if unnamed.max(is_header_short.into()) + 2 > self.width => 0,
            _ => unnamed.max(is_header_short.into()),
        };
        let has_attributes = self.typical.cell(2).starts_with('{');
        Columns {
            header,
            index,
            is_header_short,
            ends: [index, index + 1],
            weight: None,
            kind: if has_attributes && header == 0 {
                Ends::NetworkX
            } else {
                Ends::Unknown
            },
        }
    }

    /// The list under a header such as `input,output`, if there is one.
    pub(super) fn headed_list(&self, hints: &Hints) -> Option<Columns> {
        let (row, (ends, words)) = self
            .top(hints)
            .find_map(|(at, row)| Some((at, headed_ends(row)?)))?;
        let mut columns = self.under(row + 1);
        columns.ends = ends.map(|end| end + usize::from(columns.is_header_short));
        columns.kind = if words == Words::Graph {
            Ends::Nodes
        } else {
            Ends::InputOutput
        };
        let is_reward = |&at: &usize| {
            let title = columns.heading(self, at).trim_end_matches(['s', 'S']);
            hints.has_rewards && title.eq_ignore_ascii_case("reward")
        };
        let reward = (0..columns.width(self)).find(is_reward);
        columns.weight = reward.or_else(|| self.weight_column(&columns));
        Some(columns)
    }

    /// Refuses a header that is too short, since it does not say which column it leaves out.
    pub(super) fn check_headings(&self, columns: &Columns) -> Result<(), BadData> {
        let header = &self.sample[columns.header - 1];
        if columns.is_header_short || header.cells.len() >= self.width {
            return Ok(());
        }
        let advice =
            "put quotes around names that hold the separator, or number the columns with --columns";
        Err(header
            .ragged(&self.typical, self.width)
            .advised(advice)
            .on(header.line))
    }

    /// The column headed `weight`, or else the first with a heading of that meaning.
    fn weight_column(&self, columns: &Columns) -> Option<usize> {
        let title = |at| columns.heading(self, at);
        let is_weight = |&at: &usize| {
            // pandas heads the values of a long table `0`.
            let is_unnamed = title(at) == "0" && at > columns.ends[0].max(columns.ends[1]);
            (heading(title(at)) == Some(Heading::Weight) || is_unnamed)
                && (self.kind(at, columns.header) != Kind::Words
                    || self.is_truth(at, columns.header))
        };
        let all = (0..columns.width(self).min(LEADING)).filter(is_weight);
        all.min_by_key(|&at| !title(at).eq_ignore_ascii_case("weight"))
    }

    fn is_truth(&self, at: usize, skipped: usize) -> bool {
        let cells = self.column(at, skipped);
        cells
            .iter()
            .all(|cell| cell.is_empty() || cell::truth(cell).is_some())
    }

    /// Whether the rows above a header could be tasks, and the header another.
    pub(super) fn may_hide_tasks(&self, columns: &Columns, hints: &Hints) -> bool {
        let (top, below) = self.sample.split_at(columns.header);
        let is_task =
            |row: &Row| !row.is_marked && !self.is_prose(row) && row.filled().len() == self.width;
        let recurs = |row: &Row| {
            let is_shared =
                |&end: &usize| below.iter().any(|other| other.cell(end) == row.cell(end));
            columns.ends.iter().any(is_shared)
        };
        self.given_header(hints).is_none()
            && top[..top.len() - 1].iter().any(is_task)
            && (columns.kind == Ends::Nodes || top.iter().any(recurs))
    }

    /// The columns that `--columns` names, under each header that the table could have.
    pub(super) fn chosen_lists(&self, hints: &Hints) -> Result<Vec<Columns>, BadData> {
        let number = |key: &str| {
            let at = key.parse::<usize>().ok()?.checked_sub(self.number(0))?;
            (at < self.width).then_some(at)
        };
        let place = |row: &Row, key: &str| {
            let is_exact = |cell: &&str| cell::label(cell) == key;
            let is_alike = |cell: &&str| {
                cell.trim_start_matches(['#', '%', ' '])
                    .eq_ignore_ascii_case(key)
            };
            row.cells
                .iter()
                .position(is_exact)
                .or_else(|| row.cells.iter().position(is_alike))
        };
        let keys: Vec<_> = hints.columns.iter().map(|key| key.trim()).collect();
        let headings: Vec<_> = keys.iter().filter(|key| number(key).is_none()).collect();
        let found = |row: &Row| {
            headings
                .iter()
                .filter(|key| place(row, key).is_some())
                .count()
        };
        // Of the rows that have the most of these headings, the first is the header.
        let rows = self
            .top(hints)
            .filter(|&(at, row)| at == 0 || are_all_words(&row.cells));
        let top = rows.min_by_key(|(_, row)| std::cmp::Reverse(found(row)));
        let choose = |mut columns: Columns| {
            let shift = usize::from(columns.is_header_short);
            let find = |key: &&str| {
                let headed = || Some(place(top?.1, key)? + shift);
                number(key)
                    .or_else(headed)
                    .ok_or_else(|| self.no_such_column(key, top))
            };
            let places = keys.iter().map(find).collect::<Result<Vec<_>, _>>()?;
            (columns.ends, columns.weight) = match places[..] {
                [input, output] if input != output => ([input, output], None),
                [input, output, weight]
                    if input != output && weight != input && weight != output =>
                {
                    ([input, output], Some(weight))
                }
                _ => return Err(BadData::BadColumns),
            };
            columns.kind = Ends::InputOutput;
            Ok(columns)
        };
        if !headings.is_empty() {
            return Ok(vec![choose(self.under(top.map_or(0, |(at, _)| at + 1)))?]);
        }
        let headers = self.list_headers(hints, choose(self.under(0))?.ends);
        headers
            .into_iter()
            .map(|header| choose(self.under(header)))
            .collect()
    }

    fn no_such_column(&self, key: &str, top: Option<(usize, &Row)>) -> BadData {
        let headings = top.map_or(&[][..], |(_, row)| row.filled());
        let headings = headings.iter().filter(|cell| is_text(cell)).take(20);
        let headings = Vec::from_iter(headings.map(|cell| format!("`{}`", excerpt(cell))));
        let numbers = format!(
            "the columns are numbered from {} to {}",
            self.number(0),
            self.number(self.width - 1)
        );
        let known = match headings.is_empty() {
            true => numbers,
            false => format!("{numbers}, and the header has {}", headings.join(", ")),
        };
        BadData::NoSuchColumn(excerpt(key), known)
    }

    /// The lists that the table could be, where no heading says which columns are the ends. Each is
    /// `true` if it is a bare list: two ends, and after them at most a weight.
    pub(super) fn unheaded_lists(
        &self,
        hints: &Hints,
        is_known_list: bool,
    ) -> Vec<(Columns, bool)> {
        let mut lists = Vec::new();
        let index = self.under(self.given_header(hints).unwrap_or(1)).index;
        for header in self.list_headers(hints, [index, index + 1]) {
            let mut columns = self.under(header);
            let ([first, second], width) = (columns.ends, columns.width(self));
            let kind = |at| self.kind(at, header);
            let weight = self.weight_column(&columns);
            let is_boolean = |at| {
                kind(at) == Kind::Binary && self.typical.cell(at).starts_with(char::is_alphabetic)
            };
            let is_name =
                |&at: &usize| kind(at) != Kind::Real && Some(at) != weight && !is_boolean(at);
            let is_weight = |at| kind(at) != Kind::Words || self.typical.cell(at).starts_with('{');
            let side = |at| match heading(columns.heading(self, at)) {
                Some(Heading::End(side, _)) => Some(side),
                _ => None,
            };
            let is_in_place =
                (0..3).all(|place| side(first + place).is_none_or(|side| side == place));
            let is_turned = side(first) != side(second) && !is_in_place;
            let is_bare = (width <= second + 1 || width == second + 2 && is_weight(second + 1))
                && weight.is_none_or(|at| at > second)
                && (is_in_place || width == second + 1)
                && (is_known_list || is_name(&first) && is_name(&second));
            if is_bare {
                columns.weight = (width > second + 1).then_some(second + 1);
                if is_turned {
                    columns.ends.reverse();
                }
                lists.push((columns, true));
                continue;
            }
            // The likeliest ends serve as an example: words before numbers, and row numbers last.
            let mut ends: Vec<_> = (first..width.min(LEADING)).filter(is_name).collect();
            ends.retain(|&at| !self.column(at, header).contains(&""));
            let input = ends.iter().copied().find(|&at| side(at) == Some(0));
            ends.sort_by_key(|&at| {
                let cells = self.column(at, header);
                (
                    side(at).is_none(),
                    self.is_truth(at, header),
                    cells
                        .iter()
                        .all(|cell| !cell.contains(char::is_alphanumeric)),
                    counts_up(&cells) || Some(at) < input,
                    kind(at) != Kind::Words,
                )
            });
            let [a, b, ..] = ends[..] else { continue };
            let (a, b) = (a.min(b), a.max(b));
            columns.ends = if side(a) == Some(1) || side(b) == Some(0) {
                [b, a]
            } else {
                [a, b]
            };
            columns.weight = weight;
            lists.push((columns, false));
        }
        lists
    }

    /// How many rows could stand above the first task, if these are the `ends`. Where a first line of
    /// sizes is possible, only reading will tell: see [`Table::gives_sizes`].
    fn list_headers(&self, hints: &Hints, ends: [usize; 2]) -> Vec<usize> {
        if let Some(count) = self.given_header(hints) {
            return vec![count];
        } else if let Some(columns) = self
            .headed_list(hints)
            .filter(|list| !self.may_hide_tasks(list, hints))
        {
            return vec![columns.header];
        }
        let (first, below) = (&self.sample[0], &self.sample[1..]);
        if below.is_empty() {
            return vec![0];
        }
        // A line of another kind than all below it is no task.
        let is_words = are_all_words(&first.cells);
        let is_other = |at| {
            let cells = self.column(at, 1);
            let mut filled = cells
                .iter()
                .filter(|cell| !cell::is_missing(cell))
                .peekable();
            !first.cell(at).is_empty()
                && filled.peek().is_some()
                && filled.all(|cell| is_text(cell) != is_words)
        };
        // pandas numbers the columns that have no names.
        let is_counting = self.frame.is_none() && first.cell(0) == "0" && counts_up(first.filled());
        let is_pandas = is_counting && !self.is_split_at_blanks();
        let is_indexed = self.width > 2
            && self.frame.is_none()
            && self.corner() > 0
            && !has_repeats(&self.column(0, 1))
            && (is_words || first.cell(0).is_empty() && distinct(&self.column(0, 1)).is_some());
        if is_indexed && self.under(1).index > 0
            || self.frame.is_none() && self.corner() > 1
            || is_words && first.fits(self.width) && (0..self.width.min(LEADING)).any(is_other)
            || is_counting && ends.into_iter().all(is_other)
        {
            return vec![1];
        }
        let may_be_header = match () {
            _ if self.frame.is_some() || !first.fits(self.width) => false,
            _ if is_words => first.filled().len() > 1 && self.starts_apart(ends),
            // A list of only 0 and 1 takes `--format edges`, which must be enough to settle it.
            _ if is_pandas => {
                !below.iter().any(|row| row.cells == first.cells)
                    && !below
                        .iter()
                        .all(|row| ends.iter().all(|&end| is_binary(row.cell(end))))
            }
            _ => false,
        };
        if may_be_header { vec![0, 1] } else { vec![0] }
    }

    /// Whether the first line has names that stand out from those on the others.
    fn starts_apart(&self, ends: [usize; 2]) -> bool {
        let [a, b] = ends.map(|end| self.sample[0].cell(end));
        let later = || {
            self.sample[1..]
                .iter()
                .map(|row| ends.map(|end| row.cell(end)))
        };
        let is_new = |name| later().all(|names| !names.contains(&name));
        let is_known = |name| heading(name).is_some() && is_new(name);
        let is_series =
            later().any(|[c, d]| cell::are_of_a_series(a, c) || cell::are_of_a_series(b, d));
        let are_letters = later()
            .chain([[a, b]])
            .flatten()
            .all(|name| name.len() == 1);
        // `x,y` and `node1,node2` are headings, even above names of their kind.
        let is_pair = a.len() == b.len()
            && a.bytes()
                .zip(b.bytes())
                .filter(|(x, y)| x != y)
                .map(|(x, y)| y.wrapping_sub(x))
                .eq([1]);
        is_known(a)
            || is_known(b)
            || is_new(a) && is_new(b) && (is_pair || !is_series && !are_letters)
    }

    /// Whether the first line could count the nodes, or the inputs and outputs, and the edges of
    /// those in the list after the first `skipped`.
    pub(super) fn gives_sizes(&self, list: &EdgeList, skipped: usize) -> bool {
        let Some(sizes) = self.sizes() else {
            return false;
        };
        let edges = list.edges().skip(skipped);
        let count = edges.len() as u64;
        let is_within = |node: u32, size| {
            plain_integer(&list.names()[node as usize]).is_some_and(|number| number <= size)
        };
        let bounds = |sizes: [u64; 2]| {
            edges
                .clone()
                .all(|[a, b]| is_within(a, sizes[0]) && is_within(b, sizes[1]))
        };
        // The line itself may have brought two names.
        let has_room = |nodes| nodes + 2 * skipped as u64 >= list.names().len() as u64 && nodes > 1;
        count > 1
            && match sizes[..] {
                [size] => size == count || bounds([size; 2]),
                [first, second] => second == count && has_room(first) || bounds([first, second]),
                [inputs, outputs, tasks] => tasks == count && bounds([inputs, outputs]),
                _ => false,
            }
    }

    /// The whole numbers on the first line, if it has nothing else.
    pub(super) fn sizes(&self) -> Option<Vec<u64>> {
        let cells = self.sample[0].filled().iter();
        cells.map(|cell| plain_integer(cell)).collect()
    }
}
