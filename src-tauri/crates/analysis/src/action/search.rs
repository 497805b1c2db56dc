//! Steps that look for something in a text.

use super::cells::{Cells, quoted};
use super::{Activity, SearchTarget};
use crate::code::{CallKind, Part, Scan, ScanKind, has_words};

/// Fewer conditions, or shorter lists, are a search and not a way to classify.
const FEWEST_KEYWORD_TESTS: usize = 3;
const FEWEST_KEYWORDS: usize = 3;

struct Search<'a> {
    scan: &'a Scan,
    terms: &'a [String],
    is_pattern: bool,
}

impl<'a> Cells<'a> {
    pub(super) fn classifying(&self) -> Option<Activity> {
        let tests = self.code.iter().flat_map(|cell| &cell.keyword_tests);
        let tests = tests.filter(|test| test.words.len() >= FEWEST_KEYWORDS);
        let has_run =
            self.scans().any(|scan| scan.site.in_loop && matches!(scan.kind, ScanKind::Search { .. }));
        (tests.count() >= FEWEST_KEYWORD_TESTS && has_run).then_some(Activity::TestsKeywords)
    }

    /// Only if what the step prints comes of a search.
    pub(super) fn search(&self) -> Option<Activity> {
        if self.printed().next().is_some() && !self.printed().any(|value| value.origin.search) {
            return None;
        }
        let searches: Vec<_> = self.scans().filter_map(|scan| self.as_search(scan)).collect();
        let sure = || searches.iter().filter(|it| !it.scan.site.in_branch);
        // A first search may only find where the text begins in which the real one looks.
        let within_found = sure().find(|it| it.scan.over.origin.search && it.scan.over.is_context_text());
        let first = sure().next()?;
        let main = within_found.filter(|_| !first.scan.site.in_loop && !first.is_pattern).unwrap_or(first);
        let target = match main.terms.iter().find(|term| !term.trim().is_empty()) {
            Some(term) => {
                let has_more = searches.iter().flat_map(|it| it.terms).any(|other| other != term);
                let plain = if main.is_pattern { term.replace(r"\b", "") } else { term.clone() };
                let is_pattern = main.is_pattern && plain.contains(|c| r"\[(|*+?^$".contains(c));
                SearchTarget::Term {
                    term: quoted(if is_pattern { term } else { &plain }),
                    is_pattern,
                    has_more,
                }
            }
            None if main.scan.over.is_context_text() => SearchTarget::Context,
            None => SearchTarget::Pattern,
        };
        Some(Activity::Searches { target, is_silent: self.is_silent() })
    }

    fn as_search(&self, scan: &'a Scan) -> Option<Search<'a>> {
        let ScanKind::Search { ref terms, is_pattern } = scan.kind else { return None };
        // A test for a separator is part of parsing.
        let is_worded = terms.is_empty() || terms.iter().any(|term| has_words(term));
        // One inside the model's own function is a detail of that, unless it goes through the context.
        let is_detail = || {
            scan.over.part() != Some(&Part::Whole)
                && self.calls().any(|call| call.kind == CallKind::Own && call.site.bytes == scan.site.bytes)
        };
        let counts = (is_pattern || (is_worded && scan.over.is_context_text())) && !is_detail();
        counts.then_some(Search { scan, terms, is_pattern })
    }
}
