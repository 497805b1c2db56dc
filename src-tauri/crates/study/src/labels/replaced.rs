//! Notes, definitions and marks that lost in a merge.

use fathom_trace::text::one_line;
use fathom_trace::{ReplacedKind, ReplacedText, short_id};

use crate::{Error, Result, Study};

/// Its id comes of what it says, so that no merge adds it twice.
pub(crate) fn replaced(kind: ReplacedKind, subject: &str, text: &str) -> ReplacedText {
    let id = short_id(&[&format!("{kind:?}"), subject, text]);
    ReplacedText { id, kind, subject: subject.into(), text: text.into() }
}

impl Study {
    /// Oldest first, each under its subject's present name. One that has since become the standing text is left out.
    pub fn replaced_texts(&self) -> Result<Vec<ReplacedText>> {
        let (edits, codes, mut shown) = (self.store.edits()?, self.codes()?, Vec::new());
        for (it, _) in edits.replaced_texts()?.into_iter().filter(|(_, dismissed)| !dismissed) {
            let subject = match it.kind {
                ReplacedKind::Note => {
                    let of_label = edits.label(&it.subject)?.map(|label| (label.removed, label.note));
                    let of_note = edits.note(&it.subject)?.map(|note| (note.removed, Some(note.text)));
                    let differs =
                        |(removed, text): (bool, Option<String>)| !removed && text.as_ref() != Some(&it.text);
                    of_label.or(of_note).is_some_and(differs).then(|| it.subject.clone())
                }
                ReplacedKind::Definition => codes
                    .row(codes.current(&it.subject))
                    .map(|row| &codes.0[row].code)
                    .filter(|code| code.definition != it.text)
                    .map(|code| code.name.clone()),
                ReplacedKind::Mark => {
                    Some(self.load(&it.subject).map_or(it.subject.clone(), |run| run.summary.id.clone()))
                }
            };
            shown.extend(subject.map(|subject| ReplacedText { subject, ..it }));
        }
        Ok(shown)
    }

    /// With `dismissed` false, brings it back.
    pub fn dismiss_replaced_text(&self, id: &str, dismissed: bool) -> Result<()> {
        let missing = || Error::not_found(format!("No replaced text has the id “{}”.", one_line(id, 40)));
        self.store.edits()?.set_replaced_text_dismissed(id, dismissed)?.then_some(()).ok_or_else(missing)
    }
}
