//! A cross table as one booktabs float, laid out to fit a column of a two-column article, or else its page.

use super::characters::{has_no_glyph, line, local_setup};
use super::{CrossTable, on_one_line};

/// In points, for the narrower of the usual conference styles.
const COLUMN: f64 = 218.0;
const PAGE: f64 = 452.0;
const HEIGHT: f64 = 560.0;
/// On each side of a cell.
const TIGHT: f64 = 3.5;
const ROOMY: f64 = 6.0;
/// Its size, and its em, in points.
type Font = (f64, f64);
const FONTS: [Font; 3] = [(9.0, 9.25), (8.0, 8.5), (7.0, 8.0)];
/// In ems. A longer name of a row is wrapped.
const WIDEST_NAME: f64 = 15.0;
/// A heading this short stays on one line.
const SHORT_HEADING: f64 = 5.5;
const ROUNDING: f64 = 0.01;
const NARROWEST: f64 = 1.4;
/// With more levels of headings than this, they read better as columns of names.
const MOST_LEVELS: usize = 3;
const MOST_HEADING_LINES: usize = 3;

/// A table as it stands on the page.
struct Grid {
    /// So many columns hold names, and the rest figures.
    names: usize,
    /// Each heading with the number of columns that it spans.
    head: Vec<Vec<(String, usize)>>,
    /// Each row with the rule or space above it.
    body: Vec<(&'static str, Vec<String>)>,
    /// It follows the caption.
    key: String,
}

impl CrossTable {
    /// Whether LaTeX can set it on one page.
    pub fn fits(&self) -> bool {
        self.layout().is_some()
    }

    /// With its font, and the room that it needs.
    fn layout(&self) -> Option<(Grid, Font, f64)> {
        let (large, small) = FONTS.split_at(2);
        let choices =
            [(false, COLUMN, large), (false, PAGE, large), (false, PAGE, small), (true, PAGE, &FONTS[..])];
        let mut choices = choices.into_iter().filter(|(lettered, ..)| self.may_use_letters || !lettered);
        choices.find_map(|(lettered, room, fonts)| {
            let mut grids = [self.upright(), self.turned(lettered)];
            grids.rotate_left(usize::from(self.levels.len() > MOST_LEVELS));
            grids.into_iter().find_map(|grid| {
                let font = fonts.iter().find(|font| grid.fits(**font, TIGHT, room))?;
                Some((grid, *font, room))
            })
        })
    }

    /// Whether a column's headings down to `level` are those of the column before.
    fn continues(&self, column: usize, level: usize) -> bool {
        let is_lowest = level + 1 == self.levels.len();
        !is_lowest && column > 0 && self.columns[column][..=level] == self.columns[column - 1][..=level]
    }

    fn upright(&self) -> Grid {
        let head = self.levels.iter().enumerate().map(|(level, title)| {
            let mut cells = vec![(title.clone(), 1)];
            for (column, values) in self.columns.iter().enumerate() {
                match cells.last_mut().filter(|_| self.continues(column, level)) {
                    Some((_, span)) => *span += 1,
                    None => cells.push((values[level].clone(), 1)),
                }
            }
            cells
        });
        let body = self.rows.iter().zip(&self.cells).enumerate().map(|(at, (name, cells))| {
            (if at == 1 { r"\addlinespace" } else { "" }, [std::slice::from_ref(name), cells].concat())
        });
        Grid { names: 1, head: head.collect(), body: body.collect(), key: String::new() }
    }

    fn turned(&self, lettered: bool) -> Grid {
        let (mut rows, mut key) = (self.rows.clone(), Vec::new());
        for (name, letter) in rows.iter_mut().skip(1).zip('A'..='Z').filter(|_| lettered) {
            key.push(format!("{letter}: {}", std::mem::replace(name, letter.into())));
        }
        let first_total = self.columns.len() - self.totals;
        let body = self.columns.iter().enumerate().map(|(column, values)| {
            let mut names = values.clone();
            for level in (0..names.len()).filter(|level| self.continues(column, *level)) {
                names[level].clear();
            }
            if column >= first_total {
                names.sort_by_key(String::is_empty);
            }
            let above = match column {
                0 => "",
                _ if column == first_total => r"\midrule",
                _ if column < first_total && names.len() > 1 && !self.continues(column, 0) => {
                    r"\addlinespace"
                }
                _ => "",
            };
            (above, names.into_iter().chain(self.cells.iter().map(|row| row[column].clone())).collect())
        });
        let head = self.levels.iter().cloned().chain(rows).map(|name| (name, 1)).collect();
        let key = if key.is_empty() { String::new() } else { format!(" {}.", key.join("; ")) };
        Grid { names: self.levels.len(), head: vec![head], body: body.collect(), key }
    }
}

impl Grid {
    /// Of each column, in ems.
    fn widths(&self) -> Vec<f64> {
        let mut widths = vec![NARROWEST; self.head[0].iter().map(|(_, span)| span).sum()];
        for (at, cell) in self.body.iter().flat_map(|(_, cells)| cells.iter().enumerate()) {
            widths[at] = widths[at].max(if at < self.names { ems(cell).min(WIDEST_NAME) } else { ems(cell) });
        }
        for (at, text, span) in self.head.iter().rev().flat_map(|row| placed(row)) {
            let room: f64 = widths[at..at + span].iter().sum();
            let mut needed = pieces(text).iter().map(|it| ems(it.trim_end())).fold(room, f64::max);
            needed = needed.max(Some(ems(text)).filter(|it| *it <= SHORT_HEADING).unwrap_or_default());
            while line_count(text, needed) > MOST_HEADING_LINES {
                needed += 0.5;
            }
            widths[at..at + span].iter_mut().for_each(|width| *width += (needed - room) / span as f64);
        }
        widths
    }

    fn fits(&self, (size, em): Font, padding: f64, room: f64) -> bool {
        let row = |(above, cells): &(&str, Vec<String>)| {
            let longest = cells[..self.names].iter().map(|name| line_count(name, WIDEST_NAME)).max();
            longest.unwrap_or_default().max(1) as f64 + if above.is_empty() { 0.0 } else { 0.5 }
        };
        let lines = self.body.iter().map(row).sum::<f64>() + (self.head.len() * 2) as f64;
        let width =
            |widths: Vec<f64>| widths.iter().map(|it| it * em + 2.0 * padding).sum::<f64>() - 2.0 * padding;
        lines * (size + 2.0) <= HEIGHT && width(self.widths()) <= room
    }

    fn tabular(&self) -> String {
        let widths = self.widths();
        let alignment = format!("{}{}", "l".repeat(self.names), "r".repeat(widths.len() - self.names));
        let mut out = format!("\\begin{{tabular}}{{@{{}}{alignment}@{{}}}}\n\\toprule\n");
        for (level, row) in self.head.iter().enumerate() {
            let (mut cells, mut rules) = (Vec::new(), String::new());
            for (at, text, span) in placed(row) {
                let is_above = at >= self.names && level + 1 < self.head.len();
                let side = match (is_above, at < self.names) {
                    (true, _) => r"\centering",
                    (_, true) => r"\raggedright",
                    _ => r"\raggedleft",
                };
                let text = within(text, widths[at..at + span].iter().sum(), 'b', side);
                if is_above && !text.is_empty() {
                    let trim = if at + span < widths.len() { "lr" } else { "l" };
                    rules += &format!(r"\cmidrule({trim}){{{}-{}}}", at + 1, at + span);
                }
                cells.push(if is_above { format!(r"\multicolumn{{{span}}}{{c}}{{{text}}}") } else { text });
            }
            out += &format!("{} \\\\{rules}\n", cells.join(" & "));
        }
        out += "\\midrule\n";
        for (above, cells) in &self.body {
            let cell = |(at, text): (usize, &String)| match at < self.names {
                true => within(text, WIDEST_NAME, 't', r"\raggedright"),
                false => line(text),
            };
            let above = if above.is_empty() { String::new() } else { format!("{above}\n") };
            out +=
                &format!("{above}{} \\\\\n", Vec::from_iter(cells.iter().enumerate().map(cell)).join(" & "));
        }
        out + "\\bottomrule\n\\end{tabular}"
    }
}

pub(super) fn of(table: &CrossTable) -> String {
    let (grid, font, room) = table.layout().unwrap_or_else(|| (table.upright(), FONTS[2], PAGE));
    let (size, padding) = (font.0, if grid.fits(font, ROOMY, room) { ROOMY } else { TIGHT });
    let (float, place) = if room > COLUMN { ("table*", "tp") } else { ("table", "htbp") };
    let body = format!(
        "\\caption[Failure codes]{{{}}}\n\\label{{tab:failure-codes}}\n\\medskip\n\
        \\fontsize{{{size}}}{{{}}}\\selectfont\\setlength{{\\tabcolsep}}{{{padding}pt}}\n{}",
        line(&format!("{}{}", table.caption, grid.key)),
        size + 2.0,
        grid.tabular(),
    );
    format!("\\begin{{{float}}}[{place}]\n\\centering\n{}{body}\n\\end{{{float}}}", local_setup(&body))
}

/// Each heading with its first column.
fn placed(row: &[(String, usize)]) -> impl Iterator<Item = (usize, &str, usize)> {
    row.iter()
        .scan(0, |next, (text, span)| Some((std::mem::replace(next, *next + span), text.as_str(), *span)))
}

/// A generous guess at its width in Computer Modern.
fn ems(text: &str) -> f64 {
    let width = |character: char| match character {
        ' ' | 'i' | 'j' | 'l' | 'f' | '.' | ',' | ':' | ';' | '-' | '\'' | '·' => 0.33,
        'r' | 's' | 't' | '(' | ')' => 0.4,
        '0'..='9' | '/' | '–' | 'a' | 'c' | 'e' | 'g' | 'o' | 'z' => 0.5,
        'M' | 'W' | '—' | '…' => 1.03,
        'm' | '%' | 'A'..='Z' => 0.83,
        'w' => 0.72,
        'a'..='z' => 0.56,
        _ if has_no_glyph(character) => 4.9,
        _ => 0.8,
    };
    text.chars().map(width).sum()
}

/// A line may end after any of them.
fn pieces(text: &str) -> Vec<String> {
    let text = on_one_line(text);
    text.split_inclusive(|it| [' ', '_', '-', '/'].contains(&it) || has_no_glyph(it))
        .map(Into::into)
        .collect()
}

fn line_count(text: &str, width: f64) -> usize {
    let (mut count, mut used) = (0, f64::INFINITY);
    for piece in pieces(text) {
        if used + ems(piece.trim_end()) > width + ROUNDING {
            (count, used) = (count + 1, 0.0);
        }
        used += ems(&piece);
    }
    count
}

/// As LaTeX, wrapped if it is wider than `width` ems. `anchor` is the line that stands level with its neighbours.
fn within(text: &str, width: f64, anchor: char, side: &str) -> String {
    if ems(text) <= width + ROUNDING {
        return line(text);
    }
    let piece = |it: &String| match it.chars().next_back() {
        Some(' ') => line(it) + " ",
        Some('_' | '/') => line(it) + r"\allowbreak{}",
        _ => line(it),
    };
    let text = String::from_iter(pieces(text).iter().map(piece));
    format!(r"\parbox[{anchor}]{{{width:.1}em}}{{{side}\strut {text}\strut}}")
}
