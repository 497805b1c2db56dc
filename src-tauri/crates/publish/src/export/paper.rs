//! The counts and the gallery of failures, for a paper.

use fathom_analysis::coding::CodeCount;
use fathom_analysis::words::{self, listed, percent};
use fathom_redact::Hiding;
use fathom_report::Block::{self, Facts, Heading, Paragraph, Quote, Table};
use fathom_study::{CodeResult, LabelResults, Result};
use fathom_trace::text::{clip, counted};
use fathom_trace::{Expected, Label, Remark, ScoreBasis};

use crate::{ExportContent, ExportRequest, Publisher};

const MOST_COLUMNS: usize = 4;
const MOST_CHARS: usize = 1500;

impl Publisher {
    pub(super) fn paper(&self, request: &ExportRequest) -> Result<(Vec<Block>, String)> {
        let (mut blocks, mut written) = (Vec::new(), Vec::new());
        if request.content != Some(ExportContent::Gallery) {
            let results = self.study.label_results(&request.query, request.author.as_deref())?;
            written.push(format!("the counts of {}", counted(results.reviewed as usize, "reviewed run")));
            blocks.extend(counts(&results));
            self.redactor(self.study.secrets_in_conditions()?, &Hiding::default())?.blank_quotes(&mut blocks);
        }
        if request.content != Some(ExportContent::Counts) {
            written.push(format!("a gallery of {}", counted(self.gallery(request, &mut blocks)?, "example")));
        }
        Ok((blocks, listed(&written, " and ")))
    }

    /// One example for each run and code, pinned ones first. Gives their number.
    fn gallery(&self, request: &ExportRequest, blocks: &mut Vec<Block>) -> Result<usize> {
        let mut labels = self.study.labels_by(&request.query, request.author.as_deref())?;
        labels.sort_by_key(|label| !label.is_example);
        blocks.push(Heading(1, "Failure gallery".into()));
        let mut count = 0;
        for code in self.study.codes()?.standing().map(|it| &it.code) {
            let mut runs: Vec<Vec<&Label>> = Vec::new();
            for label in labels.iter().filter(|label| label.code == code.name) {
                match runs.iter_mut().find(|of_run| of_run[0].run == label.run) {
                    Some(of_run) => of_run.push(label),
                    None => runs.push(vec![label]),
                }
            }
            let mut examples = Vec::new();
            for of_run in &runs {
                if request.examples.is_none_or(|most| examples.len() < most as usize) {
                    examples.extend(self.example(of_run, request.author.as_deref())?);
                }
            }
            if !examples.is_empty() {
                count += examples.len();
                blocks.extend([Heading(2, code.title.clone()), Paragraph(code.definition.clone())]);
                blocks.extend(examples.concat());
            }
        }
        blocks.extend((count == 0).then(|| Paragraph("None of these runs has a label.".into())));
        Ok(count)
    }

    /// None if the run is not in the study, or a ruling took the code off it.
    fn example(&self, labels: &[&Label], author: Option<&str>) -> Result<Option<Vec<Block>>> {
        let Ok(loaded) = self.study.load(&labels[0].run) else { return Ok(None) };
        let mut secrets = self.study.secrets_in(&loaded);
        labels.iter().flat_map(|it| [&it.quote, &it.note]).flatten().for_each(|text| secrets.look_in(text));
        let (redactor, mut run) = (self.redactor(secrets, &Hiding::default())?, loaded.summary.clone());
        redactor.blank_whole(&mut run);
        let (run, marks) = (&run, self.study.review_of(&loaded.summary.id)?.marks);
        let overruled = Remark::Ruling { code: labels[0].code.clone(), applies: false };
        if author.is_none() && marks.iter().any(|mark| mark.remark == overruled) {
            return Ok(None);
        }
        let remarks =
            marks.iter().filter(|mark| author.is_none_or(|it| it == mark.author)).map(|mark| &mark.remark);
        let decisive = remarks
            .clone()
            .rev()
            .find_map(|it| if let Remark::DecisiveStep { step, .. } = it { Some(step) } else { None });
        let whose = match run.score_basis {
            Some(ScoreBasis::Fathom) => ", by Fathom's scorer",
            Some(ScoreBasis::Verdict) => ", by a reviewer's verdict",
            _ => "",
        };
        let doubt = if run.score_basis != Some(ScoreBasis::Verdict)
            && remarks.clone().any(|it| matches!(it, Remark::ScoreIsWrong { .. }))
        {
            " (marked as wrong)"
        } else {
            ""
        };
        let joined = |parts: [Option<String>; 3]| {
            Some(Vec::from_iter(parts.into_iter().flatten()).join(", ")).filter(|it| !it.is_empty())
        };
        let depth =
            run.depth.map(|depth| if depth == 0 { "plain call".into() } else { format!("depth {depth}") });
        let reached =
            run.deepest_level.filter(|_| run.depth > Some(0)).map(|level| format!("reached level {level}"));
        let mut authors: Vec<_> = labels.iter().map(|label| label.author.clone()).collect();
        authors.sort();
        authors.dedup();
        let facts = [
            ("Model", joined([run.model.clone(), depth, reached]).or(Some("unknown".into()))),
            (
                "Task",
                joined([run.dataset.clone(), run.sample.as_ref().map(|it| format!("sample {it}")), None]),
            ),
            ("Time", Some(run.seconds.map_or("unknown".into(), words::seconds))),
            ("Score", run.score.map(|score| format!("{}{whose}{doubt}", percent(score)))),
            ("Expected", run.expected.as_ref().map(|text| clip(&Expected::new(text).values.join(", "), 300))),
            ("Decisive step", decisive.map(ToString::to_string)),
            ("Replies", run.scripted.then(|| "from a script, not a model".into())),
            ("Labelled by", Some(listed(&authors, " and "))),
        ];
        let facts = facts.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
        let mut blocks = vec![Heading(3, format!("Run {}", run.id)), Facts(facts.collect())];
        let excerpt = |caption: &str, text: &String| Quote(caption.into(), clip(text.trim(), MOST_CHARS));
        blocks.extend(run.question.as_ref().map(|question| excerpt("Prompt", question)));
        let quotes = labels.iter().filter_map(|label| {
            let caption =
                label.step.as_ref().map_or("Quoted".into(), |step| format!("Quoted from step {step}"));
            Some(Quote(caption, redactor.blank_excerpt(label.quote.as_ref()?)))
        });
        let mut quotes: Vec<_> = quotes.collect();
        quotes.dedup();
        let is_quoted = labels.iter().any(|label| {
            label.quote.as_deref().map(str::trim) == loaded.summary.answer.as_deref().map(str::trim)
        });
        blocks.extend(
            quotes
                .into_iter()
                .chain(run.answer.as_ref().filter(|_| !is_quoted).map(|it| excerpt("Answer", it))),
        );
        blocks.extend(labels.iter().filter_map(|label| {
            Some(Facts(vec![("Note".into(), redactor.blank_excerpt(label.note.as_ref()?))]))
        }));
        Ok(Some(blocks))
    }
}

/// A table for each group that has reviewed runs, a few conditions wide.
fn counts(results: &LabelResults) -> Vec<Block> {
    let mut blocks = vec![Heading(1, "Failure codes by condition".into())];
    let authors = results.author.clone().map_or(results.authors.clone(), |author| vec![author]);
    let by = (!authors.is_empty()).then(|| format!("Labelled by {}.", listed(&authors, " and ")));
    blocks.push(Paragraph(Vec::from_iter(by.into_iter().chain(results.notes.clone())).join(" ")));
    let used: Vec<_> =
        results.codes.iter().filter(|it| it.total.labelled.is_some_and(|share| share.count > 0)).collect();
    let columns: Vec<_> = results.conditions.iter().enumerate().filter(|(_, it)| it.reviewed > 0).collect();
    if columns.len() > 1 {
        let rows = used.iter().map(|it| vec![it.code.title.clone(), share(&it.total)]);
        blocks.extend([
            Heading(2, "All conditions".into()),
            Table([vec!["Code".into(), "Runs".into()]].into_iter().chain(rows).collect()),
        ]);
    }
    for group in columns.chunk_by(|a, b| a.1.group == b.1.group) {
        blocks.push(Heading(2, group[0].1.group.clone()));
        for columns in group.chunks(MOST_COLUMNS) {
            let row = |name: &str, cell: &dyn Fn(usize) -> String| {
                [name.to_owned()]
                    .into_iter()
                    .chain(columns.iter().map(|(at, _)| cell(*at)))
                    .collect::<Vec<_>>()
            };
            let of = |at: usize| &results.conditions[at];
            let opening = [
                row("Code", &|at| of(at).condition.label.clone()),
                row("Runs reviewed", &|at| format!("{} of {}", of(at).reviewed, of(at).runs)),
            ];
            let codes =
                used.iter().map(|it: &&CodeResult| row(&it.code.title, &|at| share(&it.by_condition[at])));
            blocks.push(Table(opening.into_iter().chain(codes).collect()));
        }
    }
    blocks
}

/// "3/20, 15% (5–36)"
fn share(count: &CodeCount) -> String {
    count.labelled.map_or("not reviewed".into(), |it| {
        let [rate, low, high] = [it.rate, it.interval.low, it.interval.high].map(|share| share * 100.0);
        format!("{}/{}, {rate:.0}% ({low:.0}–{high:.0})", it.count, it.of)
    })
}
