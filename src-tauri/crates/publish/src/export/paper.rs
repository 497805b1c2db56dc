//! The methods, the counts and the gallery of failures, for a paper.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use fathom_analysis::words::listed;
use fathom_redact::{Hiding, Redactor};
use fathom_report::Block::{Heading, Paragraph, Table};
use fathom_study::Result;
use fathom_study::review::Counting;
use fathom_trace::text::counted;

use super::counts::Counts;
use crate::ExportContent::{self, Gallery, Methods};
use crate::{ExportFormat, ExportRequest, Publisher};

impl Publisher {
    /// In LaTeX, the counts alone and the methods alone are parts to `\input`.
    pub(super) fn write_paper(&self, request: &ExportRequest, out: &mut dyn Write) -> Result<String> {
        let counting = self.study.counting(&request.query, request.author.as_deref())?;
        let (counts, redactor) = (Counts::of(&counting, &request.table)?, self.redactor_of_names(&counting)?);
        let is_latex = request.format == ExportFormat::Latex;
        let is_fragment = is_latex && request.content.is_some_and(|it| it != Gallery);
        let has = |part| request.content.is_none_or(|it| it == part);
        let (mut blocks, mut written) = (Vec::new(), Vec::new());
        if has(ExportContent::Counts) && !is_fragment {
            blocks.push(Heading(1, "Failure codes by condition".into()));
        }
        if has(Methods) || (has(ExportContent::Counts) && !is_fragment) {
            blocks.push(Paragraph(self.study.methods(&counting, &counts.codes)?));
            written.extend((!has(ExportContent::Counts)).then(|| "a paragraph of methods".into()));
        }
        if has(ExportContent::Counts) {
            let (mut table, pooling) =
                if is_latex { counts.for_print(&request.table)? } else { (counts.for_screen(), None) };
            keep_apart(&mut table.columns, &redactor);
            blocks.push(Table(table));
            written.push(format!("{}{}", counts.summary(), pooling.unwrap_or_default()));
        }
        redactor.blank_quotes(&mut blocks);
        if has(Gallery) {
            let count = self.gallery(request, &counts, &redactor, &mut blocks)?;
            written.push(format!("a gallery of {}", counted(count, "example")));
        }
        let text = match (is_latex, is_fragment) {
            (true, true) => blocks.iter().map(fathom_report::latex_fragment).collect(),
            (true, false) => fathom_report::latex(&blocks),
            (false, _) => fathom_report::markdown(&blocks),
        };
        out.write_all(text.as_bytes())?;
        Ok(listed(&written, " and "))
    }

    /// For the names of conditions, and for the queries that the methods quote.
    pub(super) fn redactor_of_names(&self, counting: &Counting) -> Result<Redactor> {
        let mut secrets = self.study.secrets_in_conditions()?;
        let queries = counting.sample.iter().map(|it| &it.plan.query).chain([&counting.query]);
        queries.for_each(|query| secrets.look_in(query));
        self.redactor(secrets, &Hiding::default())
    }
}

/// Numbers the headings of one level that blanking would make equal, such as two paths with the same last part.
fn keep_apart(columns: &mut [Vec<String>], redactor: &Redactor) {
    let mut alike = BTreeMap::<_, BTreeSet<String>>::new();
    for (level, heading) in columns.iter().flat_map(|column| column.iter().enumerate()) {
        alike.entry((level, redactor.blank_excerpt(heading))).or_default().insert(heading.clone());
    }
    for (level, heading) in columns.iter_mut().flat_map(|column| column.iter_mut().enumerate()) {
        let others = &alike[&(level, redactor.blank_excerpt(heading))];
        if let Some(place) = others.iter().position(|it| it == heading).filter(|_| others.len() > 1) {
            *heading += &format!(" ({})", place + 1);
        }
    }
}
