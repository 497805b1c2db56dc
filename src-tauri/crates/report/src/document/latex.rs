//! LaTeX, as a whole document or a part of one. Nothing is set verbatim, as a log could close the environment.

use super::characters::{escaped, fallbacks, line, local_setup};
use super::{Block, float, printable};

const PREAMBLE: &str = r"\documentclass{article}
\usepackage[margin=2.2cm]{geometry}
\usepackage{iftex,booktabs}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.6em}
\raggedright
\ifPDFTeX
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
";

pub fn latex(blocks: &[Block]) -> String {
    let body = Vec::from_iter(blocks.iter().map(block)).join("\n\n");
    let fallbacks = fallbacks(&body);
    format!(
        "{PREAMBLE}{fallbacks}\\else\n\\usepackage{{fontspec}}\n\\fi\n\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"
    )
}

/// To `\input` into any document. A table needs booktabs, and nothing else needs a package.
pub fn latex_fragment(part: &Block) -> String {
    let text = block(part);
    match (part, local_setup(&text)) {
        (Block::Table(_), _) => format!("% Needs \\usepackage{{booktabs}}.\n{text}\n"),
        (_, setup) if setup.is_empty() => format!("{text}\n"),
        (_, setup) => format!("{{%\n{setup}{text}}}\n"),
    }
}

fn block(block: &Block) -> String {
    match block {
        Block::Heading(level, text) => {
            format!("\\{}section*{{{}}}", "sub".repeat(usize::from(*level).clamp(1, 3) - 1), line(text))
        }
        Block::Paragraph(text) => line(text),
        Block::Table(table) => float::of(table),
        Block::Facts(facts) => {
            let lines =
                facts.iter().map(|(name, value)| format!("\\textbf{{{}:}} {}", line(name), line(value)));
            Vec::from_iter(lines).join("\\newline\n")
        }
        Block::Quote(caption, text) => {
            let text = printable(text);
            let lines = text.lines().map(|line| format!("\\mbox{{}}{}", escaped(line).replace(' ', "\\ ")));
            format!(
                "\\textbf{{{}}}\\nopagebreak\n\\begin{{quote}}\\small\\ttfamily\\raggedright\\parskip=0pt\n{}\\par\n\\end{{quote}}",
                line(caption),
                Vec::from_iter(lines).join("\\par\n")
            )
        }
    }
}
