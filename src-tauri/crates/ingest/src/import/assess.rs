//! Fathom's own score for each run, beside the logged one, and whether a bare result row needs flagging.

use std::path::Path;

use fathom_analysis::detect::{Known, denies, detect};
use fathom_analysis::reply::unpaired;
use fathom_analysis::score::{self, Scorer, Task};
use fathom_study::scoring::Scorers;
use fathom_trace::{
    Assessment, Ending, EntryKind, Expected, Facts, JoinedRun, Key, Loss, Run, Sample, ScoreBasis, Signs,
    settings,
};

/// A file of several of a benchmark's tasks names each in one of these.
const TASK_FIELDS: [&str; 3] = ["task", "task_name", "subset"];

fn stated<'a>(facts: &'a Facts, name: &str) -> Option<&'a str> {
    facts.fields.get(name).map(String::as_str).or_else(|| facts.settings.value(name))
}

/// All of a run that Fathom's score of it depends on. The runs of one sample often give the same.
#[derive(PartialEq)]
pub struct Attempt {
    answer: Option<String>,
    /// The keys of its question and its expected answer.
    texts: [Option<Key>; 2],
    /// Those that may say which benchmark it is of.
    names: Vec<String>,
    answer_type: Option<String>,
    inherited: Option<Scorer>,
    chosen: Option<Scorer>,
    lost: Option<Loss>,
    is_left_out: bool,
    met_a_limit: bool,
    is_logged_as_wrong: bool,
}

impl Attempt {
    pub fn of(run: &JoinedRun, chosen: &Scorers) -> Self {
        let facts = &run.lead.facts;
        let lost = score::loss(facts);
        let logged = facts.answer.as_deref().filter(|_| lost.is_none());
        let file = Path::new(&run.lead.path).file_name().and_then(|name| name.to_str());
        let names = [facts.dataset.as_deref(), facts.settings.value(settings::EXPERIMENT), file];
        let tasks = TASK_FIELDS.map(|name| stated(facts, name).filter(|task| !task.contains(' ')));
        let answer_type = stated(facts, Task::ANSWER_TYPE);
        let benchmark = answer_type.filter(|it| it.starts_with("ANSWER_TYPE.")).map(|_| "oolong");
        Self {
            answer: logged.and(facts.parsed_answer.as_deref()).or(logged).map(str::to_owned),
            texts: [facts.question, facts.expected],
            names: names.into_iter().chain(tasks).chain([benchmark]).flatten().map(str::to_owned).collect(),
            answer_type: answer_type.map(str::to_owned),
            // A re-run's own file name says nothing of the task.
            inherited: facts.settings.value(settings::SCORED_BY).and_then(|name| name.parse().ok()),
            chosen: chosen.get(&facts.dataset).copied(),
            lost,
            is_left_out: facts.is_left_out,
            met_a_limit: facts.ending == Ending::Budget,
            is_logged_as_wrong: facts.score.is_some_and(|logged| logged < 1.0),
        }
    }

    pub fn assess(&self, question: Option<&str>, expected: Option<&str>) -> Assessment {
        let (chosen, lost, answer) = (self.chosen, self.lost, self.answer.as_deref().map(unpaired));
        let expected = expected.filter(|text| !text.trim().is_empty()).map(Expected::new);
        let names = Vec::from_iter(self.names.iter().map(String::as_str));
        let suited = self.inherited.or_else(|| Scorer::suited(&names, expected.as_ref()?));
        let scorer = chosen.or(suited);
        let key =
            answer.and_then(|it| score::answer_key(&scorer.unwrap_or(Scorer::Exact), it, expected.as_ref()));
        let Some(expected) = expected.as_ref().filter(|_| !self.is_left_out) else {
            return Assessment { answer: key, lost, ..Assessment::default() };
        };

        let question = question.filter(|_| [scorer, suited].iter().flatten().any(Scorer::reads_question));
        let task = Task { question, answer_type: self.answer_type.as_deref() };
        let own_score = scorer.and_then(|scorer| match answer {
            Some(answer) if chosen.is_some() => Some(scorer.grade_in(&task, answer, expected).score),
            Some(answer) => scorer.sure_score(answer, expected, &task),
            // Another harness's limit is part of its experiment, so reaching it is a failure. Any other run with no answer may only be unfinished.
            None => (self.met_a_limit && lost.is_none()).then_some(0.0),
        });
        let may_be_right = chosen.is_some() || own_score == Some(1.0);
        let signs = answer.map_or_else(Signs::default, |answer| Signs {
            is_plainly_right: may_be_right
                && self.is_logged_as_wrong
                && suited.is_some_and(|scorer| scorer.is_plainly_right(answer, expected, &task)),
            is_denial: denies(answer, expected),
            is_unsure: own_score.is_none(),
            fits_any_scale: score::is_empty(expected),
        });
        Assessment {
            own_score: scorer.zip(own_score).map(|(scorer, score)| (scorer.to_string(), score)),
            answer: key,
            lost,
            signs,
            ..Assessment::default()
        }
    }
}

/// Whether the run is one result row and no more, in which the detectors find nothing. It then need never be read back
/// for them, which would cost more than the rest of its import. No run of its sample may have a context to lend it.
pub fn has_nothing_to_flag(run: &JoinedRun, question: Option<&str>, expected: Option<&str>) -> bool {
    let (facts, assessment) = (&run.lead.facts, &run.assessment);
    let is_alone = run.members.len() == 1 && run.links.sample.is_none() && facts.parent.is_none();
    if run.lead.kind != EntryKind::Row || !is_alone {
        return false;
    }
    // As `load::join` gives it.
    let (score, basis) = assessment.counting(facts.score);
    let bare = Run {
        sample: Sample {
            id: facts.sample.clone(),
            dataset: facts.dataset.clone(),
            question: question.map(str::to_owned),
            expected: expected.map(Expected::new),
            ..Sample::default()
        },
        answer: facts.answer.clone(),
        usage: facts.ledger.total().usage,
        score: score.filter(|_| basis != ScoreBasis::Fathom || facts.score.is_some()),
        seconds: facts.seconds,
        ending: facts.ending,
        ending_detail: facts.ending_detail.clone(),
        lost: assessment.lost,
        settings: facts.settings.clone(),
        ..Run::default()
    };
    detect(&bare, &Known { is_outage: assessment.lost == Some(Loss::Outage), output_cap: None }).is_empty()
}
