//! GitHub-flavoured Markdown.

use super::{Block, on_one_line, printable};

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
        Block::Table(table) => {
            let line = |name: &str, cells: &[String]| {
                format!(
                    "| {} | {} |",
                    escaped(name),
                    Vec::from_iter(cells.iter().map(|it| escaped(it))).join(" | ")
                )
            };
            let heading =
                |values: &Vec<String>| {
                    let named = table.levels.iter().zip(values).filter(|(_, value)| !value.is_empty());
                    // A number alone does not say what it is.
                    let named = named.map(|(level, it)| {
                        if it.parse::<f64>().is_ok() { format!("{level} {it}") } else { it.clone() }
                    });
                    Vec::from_iter(named).join(", ")
                };
            let head = line(&table.row_title, &Vec::from_iter(table.columns.iter().map(heading)));
            let rule = format!("|---|{}", "---:|".repeat(table.columns.len()));
            let body = table.rows.iter().zip(&table.cells).map(|(name, cells)| line(name, cells));
            let lines = Vec::from_iter([head, rule].into_iter().chain(body)).join("\n");
            format!("{lines}\n\n{}", self::block(&Block::Paragraph(table.caption.clone())))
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

fn escaped(text: &str) -> String {
    let marks = |c: char| "\\`*_[]<>|#&~$!".contains(c).then_some('\\').into_iter().chain([c]);
    // Bare addresses would become links.
    String::from_iter(on_one_line(text).chars().flat_map(marks))
        .replace("://", "\\://")
        .replace("www.", "www\\.")
        .replace('@', "<!-- -->@")
}
