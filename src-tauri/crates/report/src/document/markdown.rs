//! GitHub-flavoured Markdown.

use super::{Block, CrossTable, on_one_line, printable};

/// With more columns than this, and than rows, the two change places.
const MOST_COLUMNS: usize = 7;

pub fn markdown(blocks: &[Block]) -> String {
    Vec::from_iter(blocks.iter().map(block)).join("\n\n") + "\n"
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(level, text) => format!("{} {}", "#".repeat(usize::from(*level)), escaped(text)),
        Block::Paragraph(text) => {
            let text = escaped(text);
            // These would begin a list or underline a heading.
            let mark = text.find(|c: char| !c.is_ascii_digit()).filter(|at| match *at {
                0 => text.starts_with(['-', '+', '=']),
                at => text[at..].starts_with(['.', ')']),
            });
            mark.map_or(text.clone(), |at| format!("{}\\{}", &text[..at], &text[at..]))
        }
        Block::Table(it) => {
            format!("{}\n\n{}", table(it), self::block(&Block::Paragraph(it.caption.clone())))
        }
        Block::Facts(facts) => {
            let lines =
                facts.iter().map(|(name, value)| format!("- **{}:** {}", escaped(name), escaped(value)));
            Vec::from_iter(lines).join("\n")
        }
        Block::Quote(caption, text) => {
            let text = printable(text);
            let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or_default();
            let fence = "`".repeat(longest.max(2) + 1);
            format!("**{}**\n\n{fence}text\n{text}\n{fence}", escaped(caption))
        }
    }
}

fn table(table: &CrossTable) -> String {
    // A number alone does not say what it is.
    let named = |(level, value): (&String, &String)| match value.parse::<f64>() {
        Ok(_) => format!("{level} {value}"),
        Err(_) => value.clone(),
    };
    let heading = |values: &Vec<String>| {
        Vec::from_iter(table.levels.iter().zip(values).filter(|it| !it.1.is_empty()).map(named)).join(", ")
    };
    let mut grid =
        vec![Vec::from_iter([table.row_title.clone()].into_iter().chain(table.columns.iter().map(heading)))];
    grid.extend(
        table.rows.iter().zip(&table.cells).map(|(name, cells)| [std::slice::from_ref(name), cells].concat()),
    );
    if table.columns.len() > MOST_COLUMNS.max(table.rows.len()) {
        grid = (0..grid[0].len()).map(|at| grid.iter().map(|row| row[at].clone()).collect()).collect();
        grid[0][0] = table.levels.join(", ");
    }
    let line =
        |row: &Vec<String>| format!("| {} |", Vec::from_iter(row.iter().map(|it| escaped(it))).join(" | "));
    let mut lines = Vec::from_iter(grid.iter().map(line));
    lines.insert(1, format!("|---|{}", "---:|".repeat(grid[0].len() - 1)));
    lines.join("\n")
}

fn escaped(text: &str) -> String {
    let marks = |c: char| "\\`*_[]<>|#&~$!".contains(c).then_some('\\').into_iter().chain([c]);
    // Bare addresses would become links.
    String::from_iter(on_one_line(text).chars().flat_map(marks))
        .replace("://", "\\://")
        .replace("www.", "www\\.")
        .replace('@', "<!-- -->@")
}
