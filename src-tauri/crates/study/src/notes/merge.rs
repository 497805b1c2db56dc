//! Taking in a colleague's notes. Of two versions the later wins, and the words of the other are kept beside it.

use std::collections::HashMap;

use fathom_store::StoredNote;
use fathom_trace::{ReplacedKind, ReplacedText};

use super::checked_text;
use crate::labels::after;
use crate::labels::replaced::replaced;
use crate::{MergeReport, Result};

/// The notes to write.
pub fn merged_notes(
    own: Vec<StoredNote>,
    theirs: Vec<StoredNote>,
    lost: &mut Vec<ReplacedText>,
    report: &mut MergeReport,
) -> Result<Vec<StoredNote>> {
    let own: HashMap<_, _> = own.iter().map(|it| (&it.id, it)).collect();
    let mut writes = Vec::new();
    for mut it in theirs {
        if !it.removed {
            checked_text(&it.text)?;
        }
        let Some(&own) = own.get(&it.id) else {
            report.notes_added += u32::from(!it.removed);
            writes.extend((!it.removed).then_some(it));
            continue;
        };
        // A file does not hold the words of a removed note.
        if it.removed {
            it.text = own.text.clone();
        }
        let wins = it.changed >= own.changed;
        if it.text != own.text && !own.removed {
            lost.push(replaced(ReplacedKind::Note, &it.id, if wins { &own.text } else { &it.text }));
        }
        let differs = (&it.text, it.removed) != (&own.text, own.removed);
        if wins && (differs || (own.anchor.is_none() && it.anchor.is_some())) {
            // The same time with other words: the file was edited by hand.
            if differs && it.changed == own.changed {
                it.changed = after(&it.changed);
            }
            match it.removed {
                true => report.notes_removed.push(it.id.clone()),
                false => report.notes_changed += 1,
            }
            writes.push(it);
        }
    }
    Ok(writes)
}
