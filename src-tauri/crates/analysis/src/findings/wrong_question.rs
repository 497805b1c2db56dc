//! `wrong-question`: the answers of many samples speak of one thing that none of their questions names.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fathom_trace::text::one_line;
use fathom_trace::{Trial, settings};

use super::{Finding, Survey, WRONG_NUMBER};
use crate::detect::says_nothing_was_found;
use crate::experiment::by_sample;
use crate::score::is_filler;
use crate::text::pattern;
use crate::words::grouped;

/// How many samples of a condition are searched for a subject, before all its answers are read.
const PROBED: usize = 24;
const LEAST_SAMPLES: usize = 5;
/// An answer says what it is about this early, and a question this late.
const BYTES_READ: usize = 3000;
/// Models use these for the parts of any task.
const OF_ANY_TASK: &str = "context answer final final_var final_answer result repl python text document documents query question \
    input output data none null error found provided given specified requested each all any no not";

/// The texts of one run.
pub struct Exchange {
    pub question: String,
    pub answer: String,
    pub expected: Option<String>,
}

/// The words of `text`, in lower case, with a space before and after each.
fn spaced(text: &str) -> String {
    let words = pattern!(r"\w+(?:[-'’]\w+)*").find_iter(text).map(|word| word.as_str().to_lowercase());
    format!(" {} ", Vec::from_iter(words).join(" ").replace("'s ", " ").replace("’s ", " "))
}

fn is_plain(word: &str) -> bool {
    is_filler(word) || OF_ANY_TASK.split(' ').any(|plain| plain == word)
}

/// What the answer puts in quotes, or names with capitals, in a sentence that says it is not there.
fn missed(answer: &str) -> Vec<String> {
    let named =
        pattern!(r#"[a-z,] \**(?:["“'‘]([\w][-\w ]{1,40})[.,]?["”'’]|([A-Z][-\w]+(?: [A-Z][-\w]+){0,2}))"#);
    let sentences = pattern!(r"\n|[.!?] ").split(answer).filter(|it| says_nothing_was_found(it));
    let found = sentences.flat_map(|sentence| named.captures_iter(sentence));
    found.filter_map(|it| Some(spaced(it.get(1).or(it.get(2))?.as_str()))).collect()
}

/// Where the answer repeats two words of the question and goes on otherwise: its next word, and the question's.
fn swapped(question: &str, answer: &str) -> Vec<(String, String)> {
    let [asked, said] = [question, answer].map(|text| Vec::from_iter(text.split_whitespace()));
    let frame = |three: &[&str]| format!("{} {}", three[0].trim_end_matches('s'), three[1]);
    let slots = asked.windows(3).filter(|three| !is_filler(three[0]) && !is_plain(three[2]));
    let slots: HashMap<_, _> = slots.map(|three| (frame(three), three[2])).collect();
    let swap = |three: &[&str]| Some((format!(" {} ", three[2]), (*slots.get(&frame(three))?).to_owned()));
    said.windows(3).filter_map(swap).collect()
}

/// What many of these answers, each of another sample, take themselves to have been asked about.
fn subjects(exchanges: &[Exchange]) -> Vec<String> {
    let mut missing: BTreeMap<String, BTreeSet<&str>> = BTreeMap::new();
    let mut replacing: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for Exchange { question, answer, .. } in exchanges {
        let answer = &answer[..answer.floor_char_boundary(BYTES_READ)];
        let asked =
            spaced(&question[question.ceil_char_boundary(question.len().saturating_sub(BYTES_READ))..]);
        missed(answer)
            .into_iter()
            .for_each(|subject| _ = missing.entry(subject).or_default().insert(question));
        for (subject, own) in swapped(&asked, &spaced(answer)) {
            replacing.entry(subject).or_default().insert(own);
        }
    }
    let counts = missing.into_iter().map(|(it, of)| (it, of.len()));
    let counts = counts.chain(replacing.into_iter().map(|(it, of)| (it, of.len())));
    let is_common = |count: usize| count >= LEAST_SAMPLES && count * 4 >= exchanges.len();
    let is_a_thing = |it: &str| !it.split_whitespace().all(is_plain) && it.contains(char::is_alphabetic);
    let mut found = Vec::from_iter(counts.filter(|(it, count)| is_common(*count) && is_a_thing(it)));
    found.retain(|(subject, _)| !exchanges.iter().any(|it| is_asked(it, subject)));
    found.sort_by_key(|(subject, count)| std::cmp::Reverse((*count, subject.len())));
    found.into_iter().map(|(subject, _)| subject).collect()
}

/// In any form, as "crates" is in a question about a crate.
fn is_asked(exchange: &Exchange, subject: &str) -> bool {
    let texts = Vec::from_iter(
        [&exchange.question].into_iter().chain(&exchange.expected).map(|it| it.to_lowercase()),
    );
    let is_named = |word: &str| texts.iter().any(|text| text.contains(word.trim_end_matches('s')));
    subject.split_whitespace().all(is_named)
}

impl Survey<'_> {
    /// Trials hold no texts, so `read` gives those of a run that has both a question and an answer.
    pub fn read_answers<E>(
        &mut self,
        mut read: impl FnMut(&Trial) -> Result<Option<Exchange>, E>,
    ) -> Result<(), E> {
        let mut datasets: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (at, condition) in self.conditions.keys().map(|at| (*at, &self.experiment.conditions[*at])) {
            datasets
                .entry(condition.value(settings::DATASET))
                .or_default()
                .extend((!condition.is_rerun).then_some(at));
        }
        let mut findings = Vec::new();
        for conditions in datasets.values() {
            let mut candidates = Vec::new();
            for at in conditions {
                let answered =
                    by_sample(&self.conditions[at]).filter_map(|it| it.iter().find(|it| it.answer.is_some()));
                let answered = Vec::from_iter(answered);
                if answered.len() >= LEAST_SAMPLES {
                    let probed =
                        answered.iter().step_by(answered.len().div_ceil(PROBED)).map(|trial| read(trial));
                    let probed: Vec<_> = probed.filter_map(Result::transpose).collect::<Result<_, E>>()?;
                    candidates
                        .extend(subjects(&probed).into_iter().next().filter(|it| !candidates.contains(it)));
                }
            }
            for subject in candidates {
                findings.extend(self.about(&subject, conditions, &mut read)?);
            }
        }
        self.of_answers = findings;
        Ok(())
    }

    /// Of the conditions in which at least half of the answers speak of `subject`.
    fn about<E>(
        &self,
        subject: &str,
        conditions: &[usize],
        read: &mut impl FnMut(&Trial) -> Result<Option<Exchange>, E>,
    ) -> Result<Option<Finding>, E> {
        let (mut hit, mut speaking, mut answers, mut spelling) = (Vec::new(), Vec::new(), 0, None);
        let words = Vec::from_iter(subject.split_whitespace().map(regex::escape)).join(r"\W+");
        let mention = fathom_trace::text::pattern(&format!(r"(?i)(?:^|\W)({words})(?:$|\W)"));
        for at in conditions {
            let (mut own, mut all, mut is_named) = (Vec::new(), 0, false);
            for trial in &self.conditions[at] {
                let Some(exchange) = read(trial)? else { continue };
                (all, is_named) = (all + 1, is_named || is_asked(&exchange, subject));
                if let Some(found) = mention.captures(&exchange.answer) {
                    spelling.get_or_insert_with(|| one_line(&found[1], 60));
                    own.push(*trial);
                }
            }
            if !is_named && !own.is_empty() && own.len() * 2 >= all {
                hit.push(*at);
                speaking.extend(own);
                answers += all;
            }
        }
        let samples = BTreeSet::from_iter(speaking.iter().map(|trial| trial.sample)).len();
        let Some(spelling) = spelling.filter(|_| samples >= LEAST_SAMPLES) else { return Ok(None) };
        let title = format!(
            "{} of {} answers speak of “{spelling}”, which no question names",
            grouped(speaking.len()),
            grouped(answers)
        );
        let detail = format!(
            "They are of {} different samples. The model may have been asked something other than the questions on record, so check the prompt that was sent.",
            grouped(samples)
        );
        let numbers = BTreeSet::from_iter(speaking.iter().map(|trial| trial.number));
        let ids = Vec::from_iter(speaking.iter().map(|trial| trial.id.as_str())).join(",");
        let weight = WRONG_NUMBER * speaking.len() as f64 / answers as f64;
        let holds = |trial: &Trial| numbers.contains(&trial.number);
        Ok(Some(self.finding(
            ["wrong-question", &title, &detail],
            weight,
            &hit,
            &format!("run:{ids}"),
            holds,
        )))
    }
}

pub(super) fn find(evidence: &Survey) -> Vec<Finding> {
    evidence.of_answers.clone()
}
