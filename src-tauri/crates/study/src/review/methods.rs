//! A paragraph on how the labels were made. It says only what the study records.

use std::collections::{BTreeMap, BTreeSet};

use fathom_analysis::coding::{self, Coded, Rate};
use fathom_analysis::words::{capitalised, grouped, listed, some_of};
use fathom_trace::LabelOrigin;
use fathom_trace::text::counted;

use super::{Counting, authors};
use crate::{Queue, QueueOrder, Result, Study};

/// With more codes than this, agreement is given as a range.
const MOST_LISTED: usize = 4;

impl Study {
    /// For the counts of these `codes`.
    pub fn methods(&self, counting: &Counting, codes: &[Rate]) -> Result<String> {
        let (runs, models) = (counting.runs(), self.store.read(|reader| reader.model_authors())?);
        let mut authors = authors(&runs);
        authors.retain(|name| counting.author.as_ref().is_none_or(|author| author == name));
        let origins = origins(&runs, codes, &authors);
        let is_file = |name: &String| origins.contains_key(&(name.as_str(), LabelOrigin::Field));
        let has_reviewed = |name: &&String| runs.iter().any(|run| run.was_looked_at(Some(name)));
        let (models, people): (Vec<_>, Vec<_>) =
            authors.iter().filter(|it| !is_file(it)).cloned().partition(|it| models.contains(it));
        let reviewers = Vec::from_iter(people.iter().filter(has_reviewed).cloned());
        let mut sentences = sampling(counting, &runs);
        sentences.extend(reviewing(&runs, &reviewers));
        for ((author, origin), count) in origins.iter().filter(|(_, count)| **count > 0) {
            let labels = counted(*count, "label");
            sentences.extend(match origin {
                _ if models.iter().any(|it| it == author) => {
                    Some(format!("The model {author} gave {labels}."))
                }
                LabelOrigin::Review => None,
                LabelOrigin::Note => Some(format!("Grouping notes gave {labels} by {author}.")),
                LabelOrigin::Suggestion => {
                    Some(format!("Runs that were suggested as similar gave {labels} by {author}."))
                }
                LabelOrigin::Field => Some(format!("The imported files gave {labels} ({author}).")),
            });
        }
        sentences.extend(self.model_notes(counting, codes, &authors)?);
        sentences.extend(agreement(counting, &runs, codes, &reviewers));
        sentences.extend(counting.author.is_none().then(|| combining(&runs, codes, &authors)).flatten());
        sentences.extend(shares(counting, &runs, codes));
        sentences.extend(counting.caveats());
        Ok(sentences.join(" "))
    }

    /// Names the models whose notes became counted labels.
    fn model_notes(&self, counting: &Counting, codes: &[Rate], authors: &[String]) -> Result<Option<String>> {
        let runs = BTreeSet::from_iter(counting.trials().iter().map(|it| it.number));
        let is_counted = |code: &str| codes.iter().any(|it| it.code == counting.coding.codes.current(code));
        let labels = self.store.read(|reader| reader.labels_of_model_notes())?.into_iter();
        let counted = labels
            .filter(|(run, code, by, _)| runs.contains(run) && is_counted(code) && authors.contains(by));
        let models = Vec::from_iter(BTreeSet::from_iter(counted.map(|(.., model)| model)));
        Ok((!models.is_empty())
            .then(|| format!("The grouped notes include ones written by a model ({}).", models.join(", "))))
    }
}

/// How many labels each author gave by each means, counting a code once for a run.
fn origins<'a>(
    runs: &[&'a Coded],
    codes: &[Rate],
    authors: &[String],
) -> BTreeMap<(&'a str, LabelOrigin), usize> {
    let (codes, mut counts) = (BTreeSet::from_iter(codes.iter().map(|it| it.code)), BTreeMap::new());
    for (author, reading) in runs.iter().flat_map(|run| &run.readings).filter(|it| authors.contains(it.0)) {
        // A field that gave none of these codes is a field all the same.
        for (code, origin) in
            reading.codes.iter().filter(|it| codes.contains(it.0.as_str()) || *it.1 == LabelOrigin::Field)
        {
            *counts.entry((author.as_str(), *origin)).or_default() +=
                usize::from(codes.contains(code.as_str()));
        }
    }
    counts
}

fn sampling(counting: &Counting, runs: &[&Coded]) -> Vec<String> {
    let matching =
        |query: &str| if query.is_empty() { String::new() } else { format!(" that match “{query}”") };
    let conditions = counting.selection.experiment.by_condition(&counting.trials()).len();
    let (all, conditions) = (counted(runs.len(), "run"), counted(conditions, "condition"));
    let mut sentences =
        vec![format!("The counts cover {all}{}, in {conditions}.", matching(&counting.query))];
    for Queue { plan, total, .. } in &counting.sample {
        let (size, from, seed) = (counted(*total as usize, "run"), matching(plan.query.trim()), plan.seed);
        let how = match plan.order {
            QueueOrder::Random => {
                format!("A sample of {size} was drawn at random (seed {seed}) from all runs{from}")
            }
            QueueOrder::Stratified => format!(
                "A sample of {size} was drawn at random (seed {seed}) from all runs{from}, stratified by condition"
            ),
            QueueOrder::All | QueueOrder::FlaggedFirst => {
                format!("All runs{from} were queued for review ({size})")
            }
        };
        let blind = ", and queued blind: shuffled, with conditions, flags and others' labels hidden";
        sentences.push(format!("{how}{}.", if plan.blind { blind } else { "" }));
    }
    let (sampled, reviewed) = (counting.sampled(runs) as usize, counting.reviewed(runs) as usize);
    if !counting.sample.is_empty() {
        let others =
            (reviewed > sampled).then(|| format!(", and {} outside it", grouped(reviewed - sampled)));
        sentences.push(format!(
            "Reviews cover {} of that sample{}.",
            counted(sampled, "run"),
            others.unwrap_or_default()
        ));
    } else if (1..runs.len()).contains(&reviewed) {
        sentences.push("No random sample of them is recorded.".into());
    }
    sentences
}

fn reviewing(runs: &[&Coded], reviewers: &[String]) -> Option<String> {
    let each = Vec::from_iter(reviewers.iter().map(|name| {
        format!(
            "{name} ({})",
            counted(runs.iter().filter(|run| run.was_looked_at(Some(name))).count(), "run")
        )
    }));
    (!each.is_empty()).then(|| format!("Reviews were made by {}.", listed(&each, " and ")))
}

fn agreement(counting: &Counting, runs: &[&Coded], codes: &[Rate], reviewers: &[String]) -> Option<String> {
    let is_shared = |run: &&Coded| reviewers.iter().filter(|it| run.was_looked_at(Some(it))).count() > 1;
    let shared = Vec::from_iter(runs.iter().copied().filter(is_shared));
    if shared.is_empty() {
        return (!reviewers.is_empty())
            .then(|| "No run has two of these reviews, so agreement was not measured.".into());
    }
    let name = if reviewers.len() == 2 { "Cohen's kappa" } else { "Krippendorff's alpha" };
    let mut figures = Vec::from_iter(codes.iter().filter_map(|rate| {
        let it = coding::agreement(&shared, rate.code, reviewers);
        Some((if reviewers.len() == 2 { it.pairs.first()?.kappa? } else { it.alpha? }, rate.code, it.runs))
    }));
    figures.sort_by(|a, b| b.0.total_cmp(&a.0));
    let number = |value: f64| format!("{value:.2}").replace('-', "−");
    let of_code = |(value, code, runs): &(f64, &str, u32)| {
        let fewer =
            (*runs as usize != shared.len()).then(|| format!(" ({})", counted(*runs as usize, "run")));
        format!(
            "{} for {}{}",
            number(*value),
            counting.coding.codes.described(code).0,
            fewer.unwrap_or_default()
        )
    };
    let result = match &figures[..] {
        [] => "is undefined, as no code had both verdicts".into(),
        [most, .., least] if figures.len() > MOST_LISTED => {
            format!("ranged from {} to {}, over {} codes", of_code(least), of_code(most), figures.len())
        }
        few => format!("was {}", listed(&Vec::from_iter(few.iter().map(of_code)), " and ")),
    };
    Some(format!("On the {} with two or more reviews, {name} {result}.", counted(shared.len(), "run")))
}

fn combining(runs: &[&Coded], codes: &[Rate], authors: &[String]) -> Option<String> {
    let rulings =
        runs.iter().flat_map(|run| codes.iter().filter(|it| run.rulings.contains_key(it.code))).count();
    let ruled =
        (rulings > 0).then(|| format!(", unless a ruling says otherwise ({})", counted(rulings, "ruling")));
    (authors.len() > 1 || rulings > 0)
        .then(|| format!("A run has a code if any author applied it{}.", ruled.unwrap_or_default()))
}

fn shares(counting: &Counting, runs: &[&Coded], codes: &[Rate]) -> Vec<String> {
    let (measured, unmeasured): (Vec<&Rate>, _) =
        codes.iter().partition(|rate| runs.iter().any(|run| rate.verdict(run).is_some()));
    let titles = |rates: &[&Rate]| {
        let titles = Vec::from_iter(rates.iter().map(|it| counting.coding.codes.described(it.code).0));
        (!titles.is_empty()).then(|| some_of(&titles, MOST_LISTED))
    };
    let partial = Vec::from_iter(measured.iter().copied().filter(|it| it.is_partial));
    let from = if counting.sample.is_empty() { "runs" } else { "sampled runs" };
    let sentences = [
        (!measured.is_empty()).then(|| {
            format!("a code's share is of the {from} that were reviewed for it, with a 95% Wilson interval.")
        }),
        titles(&partial).map(|it| format!("some runs were reviewed without {it} in the codebook.")),
        titles(&unmeasured)
            .map(|it| format!("the {from} were not reviewed for {it}, so only counts are given.")),
    ];
    sentences.into_iter().flatten().map(|it| capitalised(&it)).collect()
}
