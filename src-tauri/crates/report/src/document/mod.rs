//! Documents whose text stays text in every output.

mod characters;
mod float;
pub mod latex;
pub mod markdown;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Block {
    /// Level 1 is the highest.
    Heading(u8, String),
    Paragraph(String),
    Table(CrossTable),
    /// Names and values.
    Facts(Vec<(String, String)>),
    /// Text from a log, with its line breaks and spacing, under a caption.
    Quote(String, String),
}

/// Figures by row and column. The two change places if it fits better so.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct CrossTable {
    pub caption: String,
    /// What the rows are, and each one's name. The first row is set apart from the rest.
    pub row_title: String,
    pub rows: Vec<String>,
    /// What each level of the columns' headings is, and each column's heading at every level.
    pub levels: Vec<String>,
    pub columns: Vec<Vec<String>>,
    /// So many of the last columns sum up the others.
    pub totals: usize,
    /// Row by row.
    pub cells: Vec<Vec<String>>,
    /// Rows may go by letters, which the caption then explains.
    pub may_use_letters: bool,
}

/// Without control characters, but for line breaks.
fn printable(text: &str) -> String {
    text.replace('\t', "    ").chars().filter(|c| *c == '\n' || !c.is_control()).collect()
}

fn on_one_line(text: &str) -> String {
    Vec::from_iter(printable(text).split_whitespace()).join(" ")
}
