//! Tables for people.

use std::io;

use comfy_table::{
    Attribute, CellAlignment, Color, ColumnConstraint, ContentArrangement, Row, Width, presets,
};
use fathom_api::trace::text::one_line;

use crate::terminal::{Terminal, Tone, harmless};

/// The most of a long text that a list shows.
const LIST_CHARS: usize = 72;
const LEAST_TEXT_CHARS: usize = 18;

pub struct Cell {
    pub text: String,
    pub tone: Tone,
}

impl Cell {
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self { text: text.into(), tone }
    }

    fn draw(&self, text: String) -> comfy_table::Cell {
        let cell = comfy_table::Cell::new(text);
        match self.tone {
            Tone::Plain => cell,
            Tone::Strong => cell.add_attribute(Attribute::Bold),
            Tone::Faint => cell.add_attribute(Attribute::Dim),
            Tone::Good => cell.fg(Color::DarkGreen),
            Tone::Bad => cell.fg(Color::DarkRed),
            Tone::Marked => cell.fg(Color::DarkYellow),
            Tone::Accent => cell.fg(Color::DarkMagenta),
        }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::new(Tone::Plain, text)
    }
}

impl<T: ToString> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map(|value| value.to_string()).unwrap_or_default().into()
    }
}

#[derive(Clone, Copy)]
pub enum Column<'a> {
    /// Never narrowed.
    Name(&'a str),
    Number(&'a str),
    /// Cut to fit the screen.
    Text(&'a str),
}

impl<'a> Column<'a> {
    fn title(self) -> &'a str {
        let (Self::Name(title) | Self::Number(title) | Self::Text(title)) = self;
        title
    }

    /// The width below which it is no longer worth reading, its padding included.
    fn least_width<'c>(self, cells: impl Iterator<Item = &'c Cell>) -> usize {
        let widest = cells.map(|cell| cell.text.chars().count()).max().unwrap_or(0).max(self.title().len());
        2 + if matches!(self, Self::Text(_)) { widest.min(LEAST_TEXT_CHARS) } else { widest }
    }
}

/// One line a row, under a header. Empty columns are left out, and on a narrow screen so are the `droppable` ones, in turn.
pub fn list<const N: usize>(
    terminal: &Terminal,
    columns: [Column; N],
    droppable: &[&str],
    rows: &[[Cell; N]],
) -> io::Result<()> {
    list_of_any_width(terminal, &columns, droppable, &Vec::from_iter(rows.iter().map(|row| &row[..])))
}

/// [`list`], where the data decide the columns.
pub fn list_of_any_width(
    terminal: &Terminal,
    columns: &[Column],
    droppable: &[&str],
    rows: &[&[Cell]],
) -> io::Result<()> {
    let mut used: Vec<usize> =
        (0..columns.len()).filter(|at| rows.iter().any(|row| !row[*at].text.is_empty())).collect();
    for title in droppable {
        let needed: usize =
            used.iter().map(|at| columns[*at].least_width(rows.iter().map(|row| &row[*at]))).sum();
        if terminal.screen.width.is_some_and(|width| needed > usize::from(width)) {
            used.retain(|at| columns[*at].title() != *title);
        }
    }
    let mut table = blank(terminal);
    table
        .set_header(used.iter().map(|at| {
            Cell::new(Tone::Faint, "").draw(one_line(&harmless(columns[*at].title()), LIST_CHARS))
        }));
    for cells in rows {
        let cells = used.iter().map(|at| cells[*at].draw(one_line(&harmless(&cells[*at].text), LIST_CHARS)));
        let mut row = Row::from(cells);
        row.max_height(1);
        table.add_row(row);
    }
    for (column, at) in table.column_iter_mut().zip(&used) {
        column.set_padding((0, 2));
        match columns[*at] {
            // With no place to break it, a text is cut at the edge and not at its last whole word.
            Column::Text(_) => column.set_delimiter('\0'),
            _ => column.set_constraint(ColumnConstraint::ContentWidth),
        };
        if matches!(columns[*at], Column::Number(_)) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    print(terminal, &table)
}

/// Columns of set widths, in which text wraps.
pub fn grid<const N: usize>(terminal: &Terminal, widths: [u16; N], rows: &[[Cell; N]]) -> io::Result<()> {
    let mut table = blank(terminal);
    for cells in rows {
        table.add_row(cells.iter().map(|cell| cell.draw(harmless(&cell.text).replace('\t', "  "))));
    }
    for (column, width) in table.column_iter_mut().zip(widths) {
        column.set_padding((0, 1)).set_constraint(ColumnConstraint::Absolute(Width::Fixed(width)));
    }
    print(terminal, &table)
}

fn blank(terminal: &Terminal) -> comfy_table::Table {
    let mut table = comfy_table::Table::new();
    table.load_preset(presets::NOTHING).set_truncation_indicator("…").force_no_tty();
    if let Some(width) = terminal.screen.width {
        table.set_width(width).set_content_arrangement(ContentArrangement::Dynamic);
    }
    if terminal.screen.colour {
        table.enforce_styling().style_text_only();
    }
    table
}

fn print(terminal: &Terminal, table: &comfy_table::Table) -> io::Result<()> {
    if table.is_empty() { Ok(()) } else { terminal.verbatim(&(table.trim_fmt() + "\n")) }
}
