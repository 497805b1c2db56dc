//! A few examples of each code, with the steps that were labelled.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fathom_analysis::words::{self, grouped, listed, percent};
use fathom_redact::{Hiding, Redactor};
use fathom_report::Block::{self, Facts, Heading, Paragraph, Quote};
use fathom_store::StoredLabel;
use fathom_study::{LoadedRun, Result};
use fathom_trace::text::clip;
use fathom_trace::{Cell, Expected, Remark, Run, ScoreBasis, StepPath};

use super::counts::Counts;
use crate::{ExportRequest, Publisher};

const USUAL_EXAMPLES: u32 = 10;
const MOST_CHARS: usize = 1500;

impl Publisher {
    /// One example for each run and code: pinned ones first, then those that name a step. Gives their number.
    pub(super) fn gallery(
        &self,
        request: &ExportRequest,
        counts: &Counts,
        names: &Redactor,
        blocks: &mut Vec<Block>,
    ) -> Result<usize> {
        let (author, coding, selection) =
            (request.author.as_deref(), &counts.counting.coding, &counts.counting.selection);
        let mut labels = self.study.labels_by(&request.query, author)?;
        labels.sort_by_key(|(label, _)| (!label.is_example, label.step.is_none()));
        let (mut runs_of_code, mut examples) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (label, run) in labels.iter().filter_map(|(label, run)| Some((label, run.as_ref()?.number))) {
            let code = coding.codes.current(&label.code);
            let of_run = examples.entry((code, run)).or_default();
            // A ruling may have taken the code off it.
            if of_run.is_empty() && coding.run(run).verdict(code, author) == Some(true) {
                runs_of_code.entry(code).or_default().push(run);
            }
            of_run.push(label);
        }
        let experiment = &selection.experiment;
        let conditions = selection.trials().into_iter().map(|it| (it.number, experiment.condition_of(it)));
        let conditions: HashMap<_, _> = conditions.collect();
        let most = request.examples.unwrap_or(USUAL_EXAMPLES) as usize;
        // A code that only re-runs have is in no count, but it has examples.
        let mut codes = Vec::from_iter(counts.codes.iter().map(|it| it.code));
        let others = Vec::from_iter(coding.codes.names().into_iter().filter(|it| !codes.contains(it)));
        codes.extend(others.into_iter().filter(|_| request.table.codes.is_empty()));
        let mut codes_of_run = BTreeMap::<_, Vec<_>>::new();
        for code in &codes {
            for run in runs_of_code.get(code).into_iter().flatten().take(most) {
                codes_of_run.entry(*run).or_default().push(*code);
            }
        }
        let mut shown = HashMap::new();
        self.study.each_loaded(codes_of_run.keys().copied(), |run, loaded| {
            let condition =
                conditions.get(&run).map(|at| names.blank_excerpt(&experiment.conditions[*at].title));
            for code in &codes_of_run[&run] {
                let example =
                    self.example(run, loaded, &examples[&(*code, run)], condition.clone(), author)?;
                shown.insert((*code, run), example);
            }
            Ok(())
        })?;
        let count = shown.len();
        blocks.push(Heading(1, "Failure gallery".into()));
        for (code, runs) in codes.into_iter().filter_map(|code| Some((code, runs_of_code.get(code)?))) {
            let (title, definition) = coding.codes.described(code);
            let some = (runs.len() > most)
                .then(|| format!(" Shown: {} of {} runs.", grouped(most), grouped(runs.len())));
            blocks.extend([Heading(2, title), Paragraph(definition + &some.unwrap_or_default())]);
            blocks.extend(runs.iter().take(most).filter_map(|run| shown.remove(&(code, *run))).flatten());
        }
        blocks.extend((count == 0).then(|| Paragraph("None of these runs has a label.".into())));
        Ok(count)
    }

    fn example(
        &self,
        number: i64,
        loaded: &LoadedRun,
        labels: &[&StoredLabel],
        condition: Option<String>,
        author: Option<&str>,
    ) -> Result<Vec<Block>> {
        let mut secrets = self.study.secrets_in(loaded);
        let own_words =
            labels.iter().flat_map(|it| [it.anchor.as_ref().map(|it| &it.quote), it.note.as_ref()]);
        own_words.flatten().for_each(|text| secrets.look_in(text));
        let (redactor, mut run) = (self.redactor(secrets, &Hiding::default())?, loaded.summary.clone());
        redactor.blank_whole(&mut run);
        let (run, marks) = (&run, self.study.store().read(|reader| reader.marks_of(number))?);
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
        let steps =
            BTreeSet::<StepPath>::from_iter(labels.iter().filter_map(|it| it.step.as_ref()?.parse().ok()));
        let facts = [
            ("Condition", condition),
            ("Model", joined([run.model.clone().or(Some("unknown".into())), depth, reached])),
            (
                "Task",
                joined([run.dataset.clone(), run.sample.as_ref().map(|it| format!("sample {it}")), None]),
            ),
            ("Time", Some(run.seconds.map_or("unknown".into(), words::seconds))),
            ("Score", run.score.map(|score| format!("{}{whose}{doubt}", percent(score)))),
            ("Expected", run.expected.as_ref().map(|text| clip(&Expected::new(text).values.join(", "), 300))),
            (
                "Labelled step",
                Some(listed(&Vec::from_iter(steps.iter().map(ToString::to_string)), " and "))
                    .filter(|it| !it.is_empty()),
            ),
            ("Decisive step", decisive.map(ToString::to_string)),
            ("Replies", run.scripted.then(|| "from a script, not a model".into())),
            ("Labelled by", Some(listed(&authors, " and "))),
        ];
        let facts = facts.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?)));
        let mut blocks = vec![Heading(3, format!("Run {}", run.id)), Facts(facts.collect())];
        let excerpt = |caption: &str, text: &String| Quote(caption.into(), clip(text.trim(), MOST_CHARS));
        blocks.extend(run.question.as_ref().map(|question| excerpt("Prompt", question)));
        for (caption, text) in steps.iter().flat_map(|step| texts_at(&loaded.run, step)) {
            blocks.push(excerpt(&caption, &redactor.blank_excerpt(&text)));
        }
        let quotes = labels.iter().filter_map(|label| {
            let caption =
                label.step.as_ref().map_or("Quoted".into(), |step| format!("Quoted from step {step}"));
            Some(Quote(caption, redactor.blank_excerpt(&label.anchor.as_ref()?.quote)))
        });
        let mut quotes: Vec<_> = quotes.collect();
        quotes.dedup();
        let is_quoted = labels.iter().any(|label| {
            label.anchor.as_ref().map(|it| it.quote.trim()) == loaded.summary.answer.as_deref().map(str::trim)
        });
        blocks.extend(
            quotes
                .into_iter()
                .chain(run.answer.as_ref().filter(|_| !is_quoted).map(|it| excerpt("Answer", it))),
        );
        blocks.extend(labels.iter().filter_map(|label| {
            Some(Facts(vec![("Note".into(), redactor.blank_excerpt(label.note.as_ref()?))]))
        }));
        Ok(blocks)
    }
}

/// What a step ran and printed, or what a sub-call was sent and replied, each under its caption.
fn texts_at(run: &Run, path: &StepPath) -> Vec<(String, String)> {
    let texts = match (run.step(path).filter(|_| path.is_step()), run.call(path)) {
        (Some(step), _) if step.cells.is_empty() => vec![("Reply at step", step.message.clone())],
        (Some(step), _) => {
            let of_cells = |text: fn(&Cell) -> &str| Vec::from_iter(step.cells.iter().map(text)).join("\n");
            vec![
                ("Code of step", of_cells(|cell| &cell.code)),
                ("Output of step", of_cells(|cell| &cell.stdout)),
                ("Errors of step", of_cells(|cell| &cell.stderr)),
            ]
        }
        (None, Some(call)) => {
            vec![("Prompt of sub-call", call.prompt.clone()), ("Reply to sub-call", call.response.clone())]
        }
        (None, None) => Vec::new(),
    };
    let filled = texts.into_iter().filter(|(_, text)| !text.trim().is_empty());
    filled.map(|(caption, text)| (format!("{caption} {path}"), text)).collect()
}
