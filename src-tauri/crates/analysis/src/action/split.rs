//! Steps that cut the context into pieces, and keep them.

use std::collections::HashMap;

use serde::de::IgnoredAny;

use super::Activity;
use super::cells::Cells;
use crate::code::{Assignment, CellCode, Content, Scan, ScanKind, Split};

impl Cells<'_> {
    pub(super) fn split(&self) -> Option<Activity> {
        let (cell, scan, by) = self.code.iter().find_map(|cell| {
            let mut whole =
                cell.scans.iter().filter(|scan| scan.over.origin.whole_context && !scan.site.in_branch);
            whole.find_map(|scan| Some((cell, scan, scan.split_of_context()?)))
        })?;
        let holder = cell.assignments.iter().find(|set| keeps_pieces(cell, set, scan))?;
        let is_remade = self
            .assignments()
            .any(|set| set.name == holder.name && set.site.bytes.start > holder.site.bytes.start);
        // A list that is much smaller than the context holds only some of the pieces.
        let size = self.run.sample.context.as_ref().map_or(0, |context| context.text.len());
        let logged = self.changed().find(|it| it.name == holder.name && it.value.len() >= size - size / 5);
        let parts = logged.filter(|_| !is_remade).and_then(|variable| item_count(&variable.value));
        Some(Activity::Splits { into_lines: by == Split::Lines, parts })
    }
}

/// It takes the pieces as they are, gathers them in a loop, or makes a list of them in a comprehension.
fn keeps_pieces(cell: &CellCode, set: &Assignment, split: &Scan) -> bool {
    let has_loop =
        || cell.scans.iter().any(|scan| scan.kind == ScanKind::Loop && set.site.contains(&scan.site));
    match set.value.content {
        Content::Pieces(_) => set.site.contains(&split.site),
        Content::Context(_) if set.is_update => split.site.in_loop && set.site.in_loop,
        Content::Context(_) => {
            set.site.contains(&split.site) && !set.site.in_loop && (split.site.in_loop || has_loop())
        }
        _ => false,
    }
}

pub(super) fn item_count(json: &str) -> Option<usize> {
    match json.as_bytes().first()? {
        b'[' => serde_json::from_str::<Vec<IgnoredAny>>(json).ok().map(|items| items.len()),
        b'{' => serde_json::from_str::<HashMap<String, IgnoredAny>>(json).ok().map(|items| items.len()),
        _ => None,
    }
}
