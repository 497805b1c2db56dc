//! From labels and marks to each author's verdicts on each run. Every figure about labels starts here.

use std::collections::HashMap;

use fathom_analysis::coding::{Coded, Reading};
use fathom_store::{CodeLists, Judgements};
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
pub(super) fn of_runs(said: &Judgements, codes: &Codes, lists: &CodeLists) -> HashMap<i64, Coded> {
    let labelled = said.labels.iter().map(|(_, label)| label.code.as_str()).collect();
    let mut looked_for = LookedFor::new(codes, lists, &labelled);
    let (mut runs, mut works) = (HashMap::<i64, Coded>::new(), HashMap::<(i64, &str), Work>::new());
    for (run, mark) in &said.marks {
        let (key, seen) = ((*run, mark.author.as_str()), looked_for.seen(&mark.codebook, &mark.changed));
        match codes.renamed(mark.remark.clone()) {
            Remark::Absent { origin, .. } => works.entry(key).or_default().denials.push((seen, origin)),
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
        work.reading.codes.insert(code.into());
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
        let on_reading = denials.iter().filter(|(_, origin)| *origin == LabelOrigin::Review).map(|it| it.0);
        reading.also_looked_for.extend(looked_for.codes(on_reading.collect()).iter().cloned());
        reading.denied = looked_for.codes(denials.iter().map(|it| it.0).collect());
        reading.is_reviewed = !reviews.is_empty();
        reading.looked_for = looked_for.codes(reviews);
        runs.entry(run).or_default().readings.insert(author.into(), reading);
    }
    runs
}
