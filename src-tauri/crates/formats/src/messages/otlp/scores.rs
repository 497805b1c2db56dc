//! What was said of a trace afterwards: Phoenix's annotations, MLflow's assessments, and evaluation events.

use std::collections::BTreeMap;

use fathom_trace::text::clip;
use fathom_trace::{Run, fields};

use super::attributes::Attributes;
use crate::json::{Json, Object, with_json};
use crate::limits::MAX_FIELD_CHARS;
use crate::row::column_name;
use crate::table::columns::{Names, is_among};

/// Words of a measure's name that make it one of right or wrong, best first.
const OF_THE_ANSWER: [Names; 3] =
    ["correctness correct accuracy", "exact equivalence match", "pass passed success solved"];
const PLAIN: Names = "score reward grade";
/// Words that make it a measure of something else.
const OF_A_PART: Names =
    "tool tools call retrieval format schema syntax grammar language routing trajectory safety";

#[derive(Clone)]
pub struct Score {
    pub name: String,
    /// None if its scorer failed.
    pub value: Option<String>,
    /// Otherwise it is about the span that bears it.
    pub is_of_the_trace: bool,
}

impl Score {
    /// As Phoenix has it, with the score and the label beside its name or under `result`.
    pub fn annotation(about: &Object, is_of_the_trace: bool) -> Option<Self> {
        let value = [about, &about.object("result")].into_iter().find_map(|it| it.first(&["score", "label"]));
        Some(Self { name: about.string(&["name"])?, value: value.map(Json::text), is_of_the_trace })
    }

    fn number(&self) -> Option<f64> {
        let value = self.value.as_ref()?.to_lowercase();
        let verdict = [("yes correct pass passed", 1.0), ("no incorrect fail failed", 0.0)];
        fields::score(&value).or(verdict.iter().find(|(words, _)| is_among(&value, words)).map(|it| it.1))
    }

    /// Lower for a better claim to be the run's score.
    fn rank(&self) -> Option<usize> {
        let name = column_name(&self.name);
        let has = |words| name.split('_').any(|word| is_among(word, words));
        let rank =
            OF_THE_ANSWER.into_iter().position(has).or(is_among(&name, PLAIN).then_some(OF_THE_ANSWER.len()));
        rank.filter(|_| !has(OF_A_PART))
    }
}

pub fn of_span(span: &Object, attributes: &Attributes, events: &[Object]) -> Vec<Score> {
    let own = span.items("annotations").filter_map(|it| Score::annotation(&it.object(), false));
    let mut scores: Vec<_> = own.collect();
    for name in ["annotations", "evaluations", "trace.annotations", "trace.evaluations"] {
        with_json(&attributes.list(name).unwrap_or_default(), |list| {
            scores.extend(
                list.items().filter_map(|it| Score::annotation(&it.object(), name.starts_with("trace"))),
            );
        });
    }
    for event in
        events.iter().filter(|event| event.says("name", "gen_ai.evaluation.result")).map(Attributes::of)
    {
        let value =
            event.first(&["gen_ai.evaluation.score.value", "gen_ai.evaluation.score.label"]).map(Into::into);
        let name = event.first(&["gen_ai.evaluation.name"]);
        scores.extend(name.map(|name| Score { name: name.into(), value, is_of_the_trace: false }));
    }
    // A data frame of spans that was joined with one of annotations.
    let value = span.first(&["result.score", "result.label"]).map(Json::text);
    scores.extend(span.string(&["annotation_name"]).map(|name| Score {
        name,
        value,
        is_of_the_trace: false,
    }));
    scores
}

/// Each becomes a field. Nothing names a headline, so the score is the one whose name says right or wrong.
pub fn apply(scores: &[Score], run: &mut Run) {
    let latest: BTreeMap<_, _> = scores.iter().map(|score| (&score.name, score)).collect();
    for (name, score) in &latest {
        let value = score.number().map(|number| number.to_string()).or_else(|| score.value.clone());
        run.fields.extend(value.map(|value| (clip(name, 120), clip(&value, MAX_FIELD_CHARS))));
    }
    let ranked = latest.values().filter_map(|score| Some((score.rank()?, score)));
    if let Some((_, headline)) = ranked.min_by_key(|(rank, _)| *rank) {
        run.score = headline.number();
    }
}
