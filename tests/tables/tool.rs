//! How each tool spells numbers, quotes and separates cells.

use crate::draw::Random;

#[derive(Clone, Copy, PartialEq)]
pub enum Tool {
    Pandas,
    RCsv,
    RCsv2,
    RTable,
    Savetxt,
    MatlabAscii,
    /// A spreadsheet's export, with this separator.
    Excel(char),
    /// A title, empty rows or a margin around a spreadsheet's table.
    Decorated(char),
    Joined(char),
    Aligned,
    SpacesAndTabs,
}
use Tool::*;

impl Tool {
    pub fn is_r(self) -> bool {
        matches!(self, RCsv | RCsv2 | RTable)
    }

    fn separator(self) -> char {
        match self {
            Pandas | RCsv => ',',
            RCsv2 => ';',
            Excel(separator) | Decorated(separator) | Joined(separator) => separator,
            RTable | Savetxt | MatlabAscii | Aligned | SpacesAndTabs => ' ',
        }
    }

    pub fn keeps_spaces(self) -> bool {
        self.separator() != ' ' || self == RTable
    }

    /// `is_float` is the type of the whole array.
    pub fn number(self, value: f64, is_float: bool) -> String {
        let scientific = |digits: usize| {
            let text = format!("{value:.digits$e}");
            let (mantissa, exponent) = text.split_once('e').unwrap();
            format!("{mantissa}e{:+03}", exponent.parse::<i32>().unwrap())
        };
        match self {
            Savetxt => scientific(18),
            MatlabAscii => format!("{:>15}", scientific(7)),
            Pandas if is_float => format!("{value:?}"),
            _ if self.separator() == ';' => value.to_string().replace('.', ","),
            _ => value.to_string(),
        }
    }

    /// A user names the separator where the cells hold another one, and sometimes anyway.
    pub fn separator_flag(self, random: &mut Random, rows: &[Vec<String>]) -> &'static str {
        let is_unclear = self == SpacesAndTabs
            || rows
                .iter()
                .flatten()
                .any(|cell| cell.trim().contains([' ', ',']));
        match self.separator() {
            _ if !is_unclear && random.chance(0.7) => "",
            ' ' => " --separator space",
            '\t' => " --separator tab",
            ',' => " --separator ,",
            ';' => " --separator ';'",
            _ => " --separator '|'",
        }
    }

    pub fn write(
        self,
        random: &mut Random,
        rows: &[Vec<String>],
        has_header: bool,
        has_index: bool,
    ) -> String {
        let separator = self.separator().to_string();
        let end = if matches!(self, Excel(_) | Decorated(_)) {
            "\r\n"
        } else {
            "\n"
        };
        let is_decorated = matches!(self, Decorated(_));
        let margin = separator.repeat(usize::from(is_decorated && random.chance(0.5)));
        let padding = separator.repeat(rows[0].len() - 1);
        let empty = format!("{margin}{padding}{end}");
        let mut text = String::new();
        if self == Excel(',') && random.chance(0.3) {
            text.push('\u{feff}');
        }
        if is_decorated && random.chance(0.7) {
            let title = random.pick(&[
                "Table 1",
                "Tasks",
                "Stimulus to response mappings in Experiment 2",
            ]);
            text += &format!("{margin}{title}{padding}{end}");
        }
        if is_decorated {
            text += &empty.repeat(random.between(0, 2));
        }
        let is_right_aligned = random.chance(0.5);
        let widest = |at: usize| rows.iter().map(|row| row[at].len()).max().unwrap();
        let widths: Vec<_> = (0..rows[0].len()).map(widest).collect();
        for (line, row) in rows.iter().enumerate() {
            let mut written = margin.clone();
            for (at, cell) in row.iter().enumerate() {
                let is_name = (has_header && line == 0) || (has_index && at == 0);
                // `write.table` leaves out the corner, so its header is one cell short.
                let is_corner = self == RTable && has_header && has_index && line == 0;
                if is_corner && at == 0 {
                    continue;
                }
                written += match self {
                    MatlabAscii => " ",
                    _ if at == usize::from(is_corner) => "",
                    Aligned => "  ",
                    SpacesAndTabs => random.pick(&[" ", " ", "\t", "\t", "  ", " \t"]),
                    _ => &separator,
                };
                let is_value = cell.replace(',', ".").parse::<f64>().is_ok()
                    || ["TRUE", "FALSE"].contains(&&**cell);
                written += &match self {
                    Aligned if is_right_aligned && at > 0 => format!("{cell:>0$}", widths[at]),
                    Aligned => format!("{cell:0$}", widths[at]),
                    MatlabAscii => cell.clone(),
                    _ if (self.is_r() && (is_name || !is_value)) || cell.contains(&separator) => {
                        format!("\"{cell}\"")
                    }
                    _ => cell.clone(),
                };
            }
            text += written.trim_end_matches(' ');
            text += end;
            if is_decorated && random.chance(0.1) {
                text += &empty;
            }
        }
        text
    }
}

pub fn excel(random: &mut Random) -> Tool {
    Excel(random.pick(&[',', ',', '\t', ';']))
}

pub fn decorated(random: &mut Random) -> Tool {
    Decorated(random.pick(&[',', ',', '\t', ';']))
}

pub fn joined(random: &mut Random) -> Tool {
    Joined(random.pick(&[',', ',', '\t', '\t', ' ', ' ', '|']))
}
