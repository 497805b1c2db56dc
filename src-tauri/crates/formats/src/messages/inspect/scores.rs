//! Which of a sample's scores is its log's headline, and which samples that leaves out.

use std::collections::HashSet;

use fathom_trace::text::{clip, one_line};
use fathom_trace::{Run, SCORE_ROUNDING};

use crate::json::{Json, Object};
use crate::limits::MAX_FIELD_CHARS;

/// Inspect's metrics that are a mean of the samples' values.
const MEANS: [&str; 2] = ["accuracy", "mean"];

pub enum Mark {
    Score(f64),
    /// A letter or a word that stands for no number.
    Grade(String),
    /// The headline does not count the sample, for this reason.
    LeftOut(String),
    Unknown,
}

#[derive(Default)]
pub struct Headline {
    /// Where the log does not say, it is the first that scores a sample.
    pub scorer: Option<String>,
    /// The member that counts, where a score is a dictionary.
    key: Option<String>,
    /// Inspect's figure for the whole log, and its name.
    stated: Option<(String, f64)>,
    /// That figure is a mean with Inspect's own values for words.
    is_plain_mean: bool,
    /// The scorers whose letters surely have those values.
    averaged: HashSet<String>,
    /// The samples that the log should hold.
    total: Option<u64>,
    seen: u64,
    /// The sum and the number of their scores.
    sum: (f64, u32),
}

impl Headline {
    pub fn of(eval: &Object, results: &Object) -> Self {
        let declared = results.get("headline").or(eval.get("headline_metric"));
        let declared = declared.map(Json::object).unwrap_or_default();
        let scorers: Vec<_> = eval.items("scorers").map(Json::object).collect();
        let name = |scorer: &Object| scorer.string(&["score_name", "name"]);
        let is_averaged = |scorer: &&Object| {
            let metrics = scorer.text("metrics").unwrap_or_default();
            MEANS.iter().any(|mean| metrics.contains(&format!("/{mean}\"")))
        };
        let averaged = scorers.iter().filter(is_averaged).filter_map(name).collect();
        let mut own = Self { averaged, total: results.count("total_samples"), ..Self::default() };
        if let Some((score, metric, figure)) = chosen(results, &declared) {
            let params = figure.object("params");
            own.scorer = score.string(&["scorer", "name"]);
            let key = score.text("name").filter(|name| Some(name) != own.scorer.as_ref());
            own.key = key.or_else(|| params.text("key")).or(Some(metric.clone()));
            own.is_plain_mean = MEANS.contains(&metric.as_str()) && params.0.is_empty();
            let by = score.text("reducer").map(|by| format!(" by “{}” over epochs", one_line(&by, 40)));
            let title = format!("“{}”{}", one_line(&metric, 60), by.unwrap_or_default());
            own.stated = figure.get("value").and_then(Json::number).map(|value| (title, value));
        } else {
            let named = scorers.iter().find(|it| name(it).is_some() && name(it) == declared.text("scorer"));
            let scorer = named.or(scorers.first());
            own.scorer = scorer.and_then(name).or_else(|| declared.text("scorer"));
            let first_key = || Some(scorer?.object("metrics").0.first()?.0.clone());
            own.key = declared.text("score").or_else(first_key);
        }
        own
    }

    pub fn mark(&mut self, sample: &Object) -> Mark {
        let scores = sample.object("scores");
        self.scorer = self.scorer.take().or_else(|| Some(scores.0.first()?.0.clone()));
        let score = self.scorer.as_ref().and_then(|name| scores.get(name)).or(sample.get("score"));
        let mark = match score {
            Some(score) => self.read(&score.object()),
            None if self.scorer.is_some() && sample.get("error").is_some() => {
                Mark::LeftOut("it ended in an error".into())
            }
            None if self.stated.is_some() || self.sum.1 > 0 => Mark::LeftOut("it was not scored".into()),
            None => Mark::Unknown,
        };
        self.seen += 1;
        if let Mark::Score(score) = mark {
            self.sum = (self.sum.0 + score, self.sum.1.saturating_add(1));
        }
        match sample.get("invalidation").map(|by| by.object().string(&["reason"])) {
            Some(Some(reason)) => Mark::LeftOut(format!("it was invalidated: {reason}")),
            Some(None) => Mark::LeftOut("it was invalidated".into()),
            None => mark,
        }
    }

    fn read(&self, score: &Object) -> Mark {
        let mut value = score.get("value");
        if let Some(parts) = value.filter(|value| value.is_object()).map(Json::object) {
            let only = if let [(only, _)] = &parts.0[..] { Some(only) } else { None };
            let Some(key) = self.key.as_ref().filter(|key| parts.has(key)).or(only) else {
                return Mark::Unknown;
            };
            value = parts.get(key);
        }
        let Some(value) = value.filter(|value| value.written != "NaN") else {
            return Mark::LeftOut(score.string(&["reason"]).unwrap_or_else(|| "it was not scored".into()));
        };
        match number(value) {
            Some(score) => Mark::Score(score),
            None if !value.is_string() => Mark::Unknown,
            None if self.is_plain_mean && !is_letter_grade(&value.text()) => Mark::Score(0.0),
            None => Mark::Grade(value.text()),
        }
    }

    /// Every scorer's value is a field, so that any of them can be chosen as the score.
    pub fn keep_all(&self, sample: &Object, run: &mut Run) {
        for (scorer, score) in sample.object("scores").0 {
            let (score, mut kept) = (score.object(), Vec::new());
            let shown = |value: Json| {
                let number = number(value).filter(|_| self.averaged.contains(&scorer));
                number.map_or_else(|| value.text(), |number| number.to_string())
            };
            for value in score.get("value").into_iter().filter(|value| value.written != "NaN") {
                let parts = value.object().0.into_iter().filter(|(_, part)| !part.is_null());
                kept.extend(parts.map(|(key, part)| (format!(".{key}"), shown(part))));
                kept.extend((!value.is_object()).then(|| (String::new(), shown(value))));
            }
            for name in ["answer", "explanation"] {
                let news = score.string(&[name]).filter(|text| Some(text) != run.answer.as_ref());
                kept.extend(news.map(|text| (format!(".{name}"), text)));
            }
            for (part, text) in kept {
                run.fields.entry(format!("scores.{scorer}{part}")).or_insert(clip(&text, MAX_FIELD_CHARS));
            }
        }
    }

    /// Where Inspect's figure is no mean of the runs' scores, as with `pass_at_2` or a metric of the task's own.
    pub fn disagreement(&self) -> Option<String> {
        let ((name, stated), (sum, count)) = (self.stated.as_ref()?, self.sum);
        let mean = sum / f64::from(count.max(1));
        (count > 0 && self.total == Some(self.seen) && (mean - stated).abs() > SCORE_ROUNDING).then(|| {
            format!("its headline, {name}, is {stated:.3}; the mean of its runs’ scores is {mean:.3}")
        })
    }
}

/// The score, and the name and entry of its metric. A declaration that fits none gives way to the first.
fn chosen<'a>(results: &Object<'a>, declared: &Object) -> Option<(Object<'a>, String, Object<'a>)> {
    let first_fitting = |wanted: &Object| {
        results.items("scores").map(Json::object).find_map(|score| {
            let fits = |[asked, held]: [&str; 2]| {
                wanted.get(asked).is_none() || wanted.text(asked) == score.text(held)
            };
            let is_wanted = [["scorer"; 2], ["reducer"; 2], ["score", "name"]].into_iter().all(fits);
            let mut metrics = score.object("metrics").0.into_iter().filter(|_| is_wanted);
            let (name, metric) =
                metrics.find(|(name, _)| wanted.text("metric").is_none_or(|it| it == *name))?;
            Some((score, name, metric.object()))
        })
    };
    first_fitting(declared).or_else(|| first_fitting(&Object::default()))
}

fn is_letter_grade(text: &str) -> bool {
    matches!(text.as_bytes(), [b'A'..=b'F'] | [b'A'..=b'F', b'+' | b'-'])
}

/// As Inspect itself counts it.
fn number(value: Json) -> Option<f64> {
    match value.text().as_str() {
        "C" => Some(1.0),
        "P" => Some(0.5),
        "I" | "N" => Some(0.0),
        text => match text.to_lowercase().as_str() {
            "true" | "yes" => Some(1.0),
            "false" | "no" => Some(0.0),
            _ => value.number(),
        },
    }
}
