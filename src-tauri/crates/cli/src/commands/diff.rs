//! `fathom diff`

use fathom_api::DiffView;
use fathom_api::analysis::diff::{Diff, DiffRow, Evidence, NestedSide, Relation, RowSide};
use fathom_api::trace::text::one_line;
use fathom_api::trace::{Field, PairBasis, RunSummary, Setting};
use serde::Serialize;

use super::Shell;
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Result, describe};

/// A step number and its text for each side, with a sign between them.
type Line = [Cell; 5];

const NUMBER_WIDTH: u16 = 9;

#[derive(Serialize)]
struct Compared<'a> {
    a: &'a RunSummary,
    b: &'a RunSummary,
    pairing: Option<PairBasis>,
    #[serde(flatten)]
    diff: &'a Diff,
}

pub(super) fn run(shell: &Shell, a: &str, b: &str) -> Result {
    let (terminal, view) = (shell.terminal, shell.study.diff(a, b)?);
    let diff = &view.diff;
    if shell.json {
        return Ok(terminal.json(&Compared { a: &view.a, b: &view.b, pairing: view.pairing, diff })?);
    }
    let width = terminal.screen.width.unwrap_or(120).clamp(60, 200);
    let probable = (view.pairing == Some(PairBasis::Probable))
        .then_some("That these are one sample is probable, not confirmed.");
    let mut opening = vec![[Cell::new(Tone::Strong, &diff.title)], [diff.summary.clone().into()]];
    opening.extend(
        diff.caveats
            .iter()
            .map(String::as_str)
            .chain(probable)
            .map(|caveat| [Cell::new(Tone::Faint, caveat)]),
    );
    // In a pipe each sentence keeps to one line, where grep can find it.
    table::grid(terminal, [terminal.screen.width.map_or(1000, |_| width)], &opening)?;
    terminal.line("")?;
    let text_width = (width - 2 * NUMBER_WIDTH - 3) / 2;
    let print = |lines: &[Line]| {
        table::grid(terminal, [NUMBER_WIDTH, text_width, 3, NUMBER_WIDTH, text_width], lines)
    };
    print(&heading(&view))?;
    for (index, row) in diff.rows.iter().enumerate() {
        if diff.parting_row == Some(index as u32) {
            let rule = format!("{:─^1$}", " The runs part here ", usize::from(width) - 1);
            terminal.styled(&[(Tone::Accent, &rule)])?;
        } else if index == 0 {
            terminal.styled(&[(Tone::Faint, &"─".repeat(usize::from(width) - 1))])?;
        }
        print(&lines(shell, &view, row)?)?;
    }
    Ok(())
}

fn heading(view: &DiffView) -> Vec<Line> {
    let diff = &view.diff;
    let titled = |title: &str, [a, b]: [Cell; 2]| [Cell::new(Tone::Faint, title), a, blank(), blank(), b];
    let each = |title, cell: &dyn Fn(&RunSummary) -> Cell| titled(title, [&view.a, &view.b].map(cell));
    let text = |text: &Option<String>| text.as_deref().map(|text| one_line(text, 240)).into();
    let mut lines = vec![
        titled("", [&diff.name_a, &diff.name_b].map(|name| Cell::new(Tone::Strong, name))),
        each("Run", &|run| run.id.clone().into()),
        each("Score", &describe::score),
        titled(
            "Cause",
            [(&view.a, &view.cause_a), (&view.b, &view.cause_b)]
                .map(|(run, cause)| describe::cause(run, cause.as_ref()).into()),
        ),
        each("Work", &|run| describe::effort(run).into()),
        each("Answer", &|run| text(&run.answer)),
        each("Expected", &|run| text(&describe::expected(run))),
        each("Labels", &|run| Cell::new(Tone::Accent, run.labels.join(", "))),
    ];
    lines.retain(|line| !line[1].text.is_empty() || !line[4].text.is_empty());
    for (index, setting) in diff.settings.iter().enumerate() {
        let value = |value: &Option<Setting>| {
            if setting.name == fathom_api::trace::settings::NOT_KEPT {
                return value
                    .as_ref()
                    .map(|it| format!("not kept: {}", one_line(&it.value, 200)))
                    .unwrap_or_default()
                    .into();
            }
            let value =
                value.as_ref().map_or("not recorded".to_owned(), |setting| one_line(&setting.value, 80));
            format!("{}: {value}", setting.name).into()
        };
        lines.push(titled(if index == 0 { "Settings" } else { "" }, [&setting.a, &setting.b].map(value)));
    }
    lines
}

/// A row, then the rows of the runs nested in it.
fn lines(shell: &Shell, view: &DiffView, row: &DiffRow) -> Result<Vec<Line>> {
    let sign = match row.relation {
        Relation::Same => "=",
        Relation::Similar => "≈",
        Relation::Different => "≠",
        Relation::OnlyA => "−",
        Relation::OnlyB => "+",
    };
    let mut all = beside(column(&row.a, row.side_a.as_ref()), sign, column(&row.b, row.side_b.as_ref()));
    for pair in &row.nested {
        let [a, b] = [&pair.a, &pair.b].map(|side| side.as_ref().map(|side| &side.path));
        all.extend(beside(
            pair.a.iter().map(nested_heading).collect(),
            "",
            pair.b.iter().map(nested_heading).collect(),
        ));
        for row in shell.study.diff_nested(&view.a.id, a, &view.b.id, b)? {
            all.extend(lines(shell, view, &row)?);
        }
    }
    Ok(all)
}

fn beside(a: Vec<[Cell; 2]>, sign: &str, b: Vec<[Cell; 2]>) -> Vec<Line> {
    let height = a.len().max(b.len());
    let padded =
        |column: Vec<[Cell; 2]>| column.into_iter().chain(std::iter::repeat_with(|| [blank(), blank()]));
    let lines = padded(a).zip(padded(b)).take(height).enumerate();
    let sign = |index| Cell::new(Tone::Faint, if index == 0 { sign } else { "" });
    lines.map(|(index, ([number_a, a], [number_b, b]))| [number_a, a, sign(index), number_b, b]).collect()
}

fn column(numbers: &[u32], side: Option<&RowSide>) -> Vec<[Cell; 2]> {
    let Some(side) = side else { return Vec::new() };
    let until =
        numbers.last().filter(|_| numbers.len() > 1).map(|last| format!("–{last}")).unwrap_or_default();
    let number = Cell::new(Tone::Faint, format!("{}{until}", side.path));
    let remark = side.remark.iter().map(|remark| Cell::new(Tone::Accent, remark));
    let seen = side.expected_first_seen.then(|| Cell::new(Tone::Good, "★ expected answer first seen"));
    let details = remark.chain(side.evidence.iter().map(quote)).chain(seen).map(|detail| [blank(), detail]);
    [[number, Cell::new(describe::tone(&side.action), side.action.caption.to_string())]]
        .into_iter()
        .chain(details)
        .collect()
}

fn quote(evidence: &Evidence) -> Cell {
    let source = match evidence.field {
        Field::CallPrompt => "sent",
        Field::CallReply => "reply",
        Field::Stdout => "printed",
        Field::Stderr => "error",
        field => field.scope(),
    };
    let text: String = evidence.segments.iter().map(|segment| segment.text.as_str()).collect();
    Cell::new(Tone::Faint, format!("{source}: {text}"))
}

fn nested_heading(side: &NestedSide) -> [Cell; 2] {
    let text = match side.step_count {
        0 => format!("Plain call, which replied: {}", one_line(&side.reply, 80)),
        _ => format!("Nested run: {}", one_line(&side.task, 80)),
    };
    [Cell::new(Tone::Faint, side.path.to_string()), Cell::new(Tone::Strong, text)]
}

fn blank() -> Cell {
    Cell::new(Tone::Plain, "")
}
