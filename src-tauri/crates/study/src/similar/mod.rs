//! Find the rest: the runs with no verdict on a code, ranked by how like its examples they are.

mod excerpt;
mod notes;
mod table;
mod words;

use std::collections::{BTreeMap, HashMap, HashSet};

use fathom_analysis::ranking::{self, Examples, Feature, Kind, Ranker, Reason, Subject};
use fathom_store::{Judgements, Memo, Reader, Texts};
use fathom_trace::{Code, LabelOrigin, Remark, Trial};

use crate::labels::Codes;
use crate::{Candidate, Candidates, Error, Result, SimilarRequest, SimilarRun, Study};
use notes::Notes;
use table::Table;

const MOST_CANDIDATES: u32 = 100;
const RECENT_VERDICTS: usize = 8;

/// By the version of the runs, and the address of the experiment, which the table keeps alive.
pub(crate) type Cache = Memo<(String, usize), Table>;

struct Ranking<'a> {
    code: &'a Code,
    codes: &'a Codes,
    table: &'a Table,
    judgements: &'a Judgements,
    notes: &'a Notes,
    ranker: Ranker<'a>,
    /// How many examples say yes, and no.
    counts: [usize; 2],
    /// Each run's score and place, the likeliest first.
    order: Vec<(f64, usize)>,
}

impl Study {
    /// Every run that has no verdict on the code, the likeliest first.
    pub fn similar(&self, request: &SimilarRequest) -> Result<Vec<SimilarRun>> {
        self.with_ranking(request, |Ranking { code, table, ranker, counts, order, .. }| {
            if counts[0] == 0 {
                return Err(no_example(code));
            }
            let similar = |&(score, run): &(f64, usize)| SimilarRun {
                run: table.trial(run).id.clone(),
                why: why(score, &Vec::from_iter(ranker.reasons(run).iter().map(Reason::text))),
            };
            Ok(order.iter().map(similar).collect())
        })
    }

    /// The first `limit` of those. The first `quoted` are read from their logs, for an excerpt.
    pub fn candidates(&self, request: &SimilarRequest, limit: u32, quoted: u32) -> Result<Candidates> {
        if limit > MOST_CANDIDATES {
            return Err(Error::bad_input(format!("At most {MOST_CANDIDATES} runs are shown with excerpts.")));
        }
        let author = self.author(None)?;
        self.with_ranking(request, |ranking| {
            let candidate = |(&(score, run), at): (&(f64, usize), u32)| -> Result<Candidate> {
                let (trial, found) = (ranking.table.trial(run), ranking.ranker.reasons(run));
                let experiment = &ranking.table.experiment;
                let excerpt = || self.excerpt(&*self.load(&trial.id)?, &found, ranking.notes.of(run));
                let reasons = Vec::from_iter(found.iter().map(Reason::text));
                Ok(Candidate {
                    summary: self.store.read(|reader| reader.summary(trial.number, Texts::Clipped))?,
                    condition: experiment.condition_name(trial).into(),
                    why: why(score, &reasons),
                    excerpt: if at < quoted { excerpt()? } else { None },
                    reasons,
                })
            };
            Ok(Candidates {
                code: ranking.code.clone(),
                yes: ranking.counts[0] as u32,
                no: ranking.counts[1] as u32,
                total: ranking.order.len() as u32,
                runs: ranking.order.iter().zip(0..limit).map(candidate).collect::<Result<_>>()?,
                recent: ranking.recent_verdicts(&author),
            })
        })
    }

    fn with_ranking<T>(
        &self,
        request: &SimilarRequest,
        read: impl FnOnce(Ranking) -> Result<T>,
    ) -> Result<T> {
        let codes = self.codes()?;
        let code = codes.in_use(&request.code)?;
        let verdicts = self.verdicts(&code.name)?;
        // Their words are needed below, and they stay among the runs that were read lately.
        let few_examples = verdicts.yes.iter().filter(|_| verdicts.yes.len() <= words::EXAMPLES_READ);
        let read_ahead = || few_examples.for_each(|run| drop(self.load_number(*run)));
        let [selection] = together(read_ahead, || self.select([&request.query])).1?;
        let (version, judgements) =
            self.store.read(|reader| Ok((reader.runs_version()?, reader.judgements()?)))?;
        let key = (version, std::sync::Arc::as_ptr(&selection.experiment).addr());
        let table = self.ranking.get_or_make(key, || Ok::<_, Error>(Table::new(&selection.experiment)))?;
        let [yes, no] = [verdicts.yes, verdicts.no].map(|runs| {
            let mut places = Vec::from_iter(runs.into_iter().filter_map(|run| table.place(run)));
            // Ids, unlike numbers, do not depend on the order of import.
            places.sort_by_key(|run| &table.trial(*run).id);
            places
        });
        let examples = Examples::new(&table.population, &yes, &no);
        let labels = judgements.labels.iter().filter(|(_, label)| codes.current(&label.code) == code.name);
        let quotes = labels
            .filter_map(|(run, label)| Some((table.place(*run)?, label.anchor.as_ref()?.quote.as_str())));
        let quotes = Vec::from_iter(quotes.filter(|(run, _)| examples.yes.contains(*run)));

        let notes = self.notes_to_rank(&table, &judgements, code)?;
        let mut features = notes.features(&examples);
        let (of_runs, of_words) =
            together(|| table.features(&self.store), || self.word_features(&table, &yes, &quotes, &examples));
        let of_runs = of_runs?;
        features.extend(of_words?);
        features.extend(ranking::same_answers(&table.experiment.trials, &examples));
        if !request.without_flags {
            features
                .extend(self.store.read(|reader| flag_features(reader, &table, &judgements, &codes, code))?);
        }
        let ranker = Ranker::new(of_runs.iter().chain(&features), &examples);

        let judged = HashSet::<usize>::from_iter(yes.iter().chain(&no).copied());
        let skipped = HashSet::<&String>::from_iter(&request.skipped);
        let is_open = |trial: &&Trial| !yes.is_empty() && !skipped.contains(&trial.id);
        let trials = selection.experiment.without_reruns(&selection.trials());
        let open = trials.into_iter().filter(is_open).filter_map(|trial| table.place(trial.number));
        let mut order =
            Vec::from_iter(open.filter(|run| !judged.contains(run)).map(|run| (ranker.score(run), run)));
        order.sort_unstable_by(|a, b| {
            b.0.total_cmp(&a.0).then_with(|| table.trial(a.1).id.cmp(&table.trial(b.1).id))
        });
        let counts = [yes.len(), no.len()];
        read(Ranking {
            code,
            codes: &codes,
            table: &table,
            judgements: &judgements,
            notes: &notes,
            ranker,
            counts,
            order,
        })
    }
}

impl Ranking<'_> {
    fn recent_verdicts(&self, author: &str) -> Vec<bool> {
        let counts = |code: &str, origin: LabelOrigin, by: &str| {
            origin == LabelOrigin::Suggestion && by == author && self.codes.current(code) == self.code.name
        };
        let noes = self.judgements.marks.iter().filter(|(_, mark)| {
            matches!(&mark.remark, Remark::Absent { code, origin } if counts(code, *origin, &mark.author))
        });
        let yeses = self.judgements.labels.iter().filter(|(_, it)| counts(&it.code, it.origin, &it.author));
        let noes = noes.map(|(run, mark)| (run, (&mark.changed, false)));
        let by_run =
            HashMap::<_, _>::from_iter(noes.chain(yeses.map(|(run, label)| (run, (&label.changed, true)))));
        let mut verdicts = Vec::from_iter(by_run.into_values());
        verdicts.sort_unstable();
        verdicts[verdicts.len().saturating_sub(RECENT_VERDICTS)..].iter().map(|(_, is_yes)| *is_yes).collect()
    }
}

/// Does both at once.
fn together<A: Send, B>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B) -> (A, B) {
    std::thread::scope(|scope| {
        let (first, second) = (scope.spawn(first), second());
        (first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), second)
    })
}

fn no_example(code: &Code) -> Error {
    Error::bad_input(format!(
        "No run has the code {} yet. Label one, and Fathom can look for others like it.",
        code.name
    ))
}

fn why(score: f64, reasons: &[String]) -> String {
    match reasons {
        [] => "Nothing known of it is like your examples.".into(),
        _ if score > 0.0 => format!("Like your examples: {}.", reasons.join("; ")),
        _ => format!("Little like your examples, but for this: {}.", reasons.join("; ")),
    }
}

/// One for each code that has a flag which nobody has rejected.
fn flag_features(
    reader: &Reader,
    table: &Table,
    judgements: &Judgements,
    codes: &Codes,
    sought: &Code,
) -> fathom_store::Result<Vec<Feature>> {
    let mut flagged = BTreeMap::<String, ranking::Runs>::new();
    reader.each_flag(|run, code| {
        if !flagged.contains_key(code) {
            flagged.insert(code.into(), table.no_runs());
        }
        flagged.get_mut(code).into_iter().for_each(|runs| runs.extend(table.place(run)));
    })?;
    for (run, mark) in &judgements.marks {
        if let Remark::FlagRejected { code } = &mark.remark
            && let Some((runs, run)) = flagged.get_mut(codes.current(code)).zip(table.place(*run))
        {
            runs.remove(run);
        }
    }
    let feature = |(code, runs): (String, _)| {
        let (title, _) = codes.described(&code);
        let [has, lacks] = ["is", "is not"].map(|verb| format!("{verb} flagged “{title}”"));
        let kind = if code == sought.name { Kind::OwnFlag } else { Kind::Flag };
        Feature::of_all(kind, Subject::Flag(code), [&has, &lacks], runs)
    };
    Ok(flagged.into_iter().map(feature).collect())
}
