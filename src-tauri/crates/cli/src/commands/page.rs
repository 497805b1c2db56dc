//! Writing an HTML file, and listing what it leaves blank.

use std::path::Path;

use fathom_api::PageSubject;
use fathom_api::redact::{Blank, Hiding, SecretKind};
use fathom_api::trace::text::{counted, one_line};
use serde_json::json;

use super::Shell;
use crate::arguments::Blanking;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Failure, Host, Result};

/// The rest are in `--json`, and in a dry run.
const MOST_LISTED: usize = 20;

pub(super) fn export(
    shell: &Shell,
    subject: &PageSubject,
    mut hiding: Hiding,
    blanking: &Blanking,
    host: &Host,
    path: &Path,
) -> Result {
    hiding.hidden_text.extend(blanking.hide.iter().cloned());
    for id in &blanking.restore {
        hiding.restored.push(restorable(shell, subject, &hiding, id)?.id);
    }
    let review = match blanking.dry_run {
        true => shell.publish.review_page(subject, Some(&hiding))?,
        false => shell.publish.export_page(subject, Some(&hiding), &host.pages.export_template(), path)?,
    };
    let (file, title) = (path.display().to_string(), format!("“{}”", review.title.trim_matches(['“', '”'])));
    if shell.json {
        let written = (!blanking.dry_run).then_some(title);
        return Ok(shell
            .terminal
            .json(&json!({ "file": file, "written": written, "blanks": review.blanks, "cut_texts": review.cut_texts }))?);
    }
    list(shell, &review.blanks, if blanking.dry_run { usize::MAX } else { MOST_LISTED })?;
    if review.cut_texts > 0 {
        let advice = match subject {
            PageSubject::Runs { whole_texts: false, .. } => "Add --whole-texts to keep them.",
            _ => "A page has room for 20 MB of them, so export fewer runs to keep more.",
        };
        let cut = counted(review.cut_texts as usize, "long text");
        shell.terminal.line(&format!("The page cuts {cut} short. {advice}"))?;
    }
    Ok(shell.terminal.line(&match blanking.dry_run {
        true => "Nothing was written.".into(),
        false => format!("Wrote {title} to {file}."),
    })?)
}

/// The blank with this id, if it is one that the user may have shown.
pub(super) fn restorable(shell: &Shell, subject: &PageSubject, hiding: &Hiding, id: &str) -> Result<Blank> {
    let blanks = shell.publish.review_page(subject, Some(hiding))?.blanks;
    let refusal = match blanks.into_iter().find(|blank| blank.id == id.trim()) {
        Some(blank) if blank.kind != SecretKind::OwnKey => return Ok(blank),
        Some(_) => "That is one of your own keys, which no export holds.".to_owned(),
        None => format!(
            "Nothing that is blanked has the id “{}”. Exporting with --dry-run lists them.",
            one_line(id, 40)
        ),
    };
    Err(Failure::Failed(refusal))
}

fn list(shell: &Shell, blanks: &[Blank], most: usize) -> Result {
    if blanks.is_empty() {
        return Ok(shell.terminal.line("Fathom found no key, private address or path to blank.")?);
    }
    let rows = blanks.iter().take(most).map(|blank| {
        let kind = match blank.kind {
            _ if blank.is_restored => "restored",
            SecretKind::Path => "path",
            SecretKind::Address => "address",
            SecretKind::Credential => "credential",
            SecretKind::ExpectedAnswer => "answer",
            SecretKind::Hidden => "hidden by you",
            SecretKind::OwnKey => "your key",
        };
        let text = format!("{}{}", blank.lead, blank.text);
        [
            Cell::new(Tone::Faint, &blank.id),
            kind.to_owned().into(),
            blank.places.to_string().into(),
            text.into(),
        ]
    });
    let columns = [Name("Id"), Name("Blanked"), Number("Places"), Text("Text")];
    table::list(shell.terminal, columns, &[], &Vec::from_iter(rows))?;
    let more = blanks.len().checked_sub(most).filter(|more| *more > 0);
    let more =
        more.map(|more| format!("--dry-run lists {} more. ", counted(more, "text"))).unwrap_or_default();
    Ok(shell
        .terminal
        .styled(&[(Tone::Faint, &format!("{more}Change this with --hide TEXT and --restore ID."))])?)
}
