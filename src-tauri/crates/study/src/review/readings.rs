//! From labels and marks to each author's verdicts on each run. Every figure about labels starts here.

use std::collections::{HashMap, HashSet};

use fathom_analysis::coding::{Coded, Reading};
use fathom_store::{Judgements, Reader};
use fathom_trace::{LabelOrigin, Remark};

use crate::labels::Codes;
use crate::labels::looked_for::{LookedFor, Seen};

/// One author's work on one run.
#[derive(Default)]
struct Work<'a> {
    reading: Reading,
    reviews: Vec<Seen<'a>>,
    denials: Vec<(Seen<'a>, LabelOrigin)>,
}

/// By run number.
pub(super) fn of_runs(
    reader: &Reader,
    said: &Judgements,
    codes: &Codes,
) -> fathom_store::Result<HashMap<i64, Coded>> {
    let lists = reader.code_lists()?;
    let mut looked_for = LookedFor::new(codes, &lists, &reader.labelled_former_names()?);
    // A field measures a code only if it also says no to it.
    let denied_by_field =
        HashSet::<_>::from_iter(said.marks.iter().filter_map(|(_, mark)| match &mark.remark {
            Remark::Absent { code, origin: LabelOrigin::Field } => {
                Some((mark.author.as_str(), codes.current(code)))
            }
            _ => None,
        }));
    let (mut runs, mut works) = (HashMap::<i64, Coded>::new(), HashMap::<(i64, &str), Work>::new());
    for (run, mark) in &said.marks {
        let (key, seen) = ((*run, mark.author.as_str()), looked_for.seen(&mark.codebook, &mark.changed));
        match codes.renamed(mark.remark.clone()) {
            Remark::Absent { origin, .. } => {
                let only = mark.remark.code().filter(|_| mark.codebook.is_none()).map(Seen::Only);
                works.entry(key).or_default().denials.push((only.unwrap_or(seen), origin));
            }
            Remark::Reviewed => works.entry(key).or_default().reviews.push(seen),
            Remark::FlagRejected { code } => _ = works.entry(key).or_default().reading.rejected.insert(code),
            Remark::Ruling { code, applies } => {
                _ = runs.entry(*run).or_default().rulings.insert(code, applies)
            }
            Remark::ScoreIsWrong { .. } | Remark::DecisiveStep { .. } | Remark::Evidence { .. } => {}
        }
    }
    for (run, label) in &said.labels {
        let (work, code) = (works.entry((*run, &label.author)).or_default(), codes.current(&label.code));
        work.reading.codes.entry(code.into()).or_insert(label.origin);
        if label.origin == LabelOrigin::Field && denied_by_field.contains(&(label.author.as_str(), code)) {
            work.reading.also_looked_for.insert(code.into());
        }
        if label.origin == LabelOrigin::Review {
            let seen = looked_for.seen(&label.codebook, &label.created);
            // Whoever comes back to a run to add a label has not thereby looked for every other new code.
            if work.reviews.is_empty() {
                work.reviews.push(seen);
            }
            work.reading.also_looked_for.extend(looked_for.is_whole(seen, &label.code).then(|| code.into()));
        }
    }
    for ((run, author), Work { mut reading, reviews, denials }) in works {
        let unpicked = denials
            .iter()
            .filter(|(_, origin)| matches!(origin, LabelOrigin::Review | LabelOrigin::Field))
            .map(|it| it.0);
        reading.also_looked_for.extend(looked_for.codes(unpicked.collect()).iter().cloned());
        reading.denied = looked_for.codes(denials.iter().map(|it| it.0).collect());
        reading.is_reviewed = !reviews.is_empty();
        reading.looked_for = looked_for.codes(reviews);
        runs.entry(run).or_default().readings.insert(author.into(), reading);
    }
    Ok(runs)
}
