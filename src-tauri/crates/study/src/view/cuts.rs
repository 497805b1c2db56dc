//! Where an output was cut, as the transcript marks it.

use std::ops::Range;

use fathom_analysis::shown::{CUT_BEFORE_LOGGING, unshown_output};
use fathom_trace::text::utf16_len;
use fathom_trace::{Cell, Passage, Run};

use crate::{OutputCut, TextRange};

/// `output` is one of `cell`'s, at any level of `root`.
pub(super) fn output_cut(root: &Run, cell: &Cell, output: &Passage) -> Option<OutputCut> {
    let text = output.text;
    let (reason, sentence, ranges) = match root.unshown_parts(&output.place) {
        Some(parts) => (Some(parts.reason), unshown_output(text, &parts), parts.ranges),
        None => (None, CUT_BEFORE_LOGGING.to_owned(), Vec::from([cell.cut_marker(text)?])),
    };
    let (mut passed, mut end) = (0, 0);
    let in_units = |bytes: Range<usize>| {
        let start = end + utf16_len(&text[passed..bytes.start]);
        (passed, end) = (bytes.end, start + utf16_len(&text[bytes]));
        TextRange { start, end }
    };
    Some(OutputCut { reason, ranges: ranges.into_iter().map(in_units).collect(), sentence })
}
