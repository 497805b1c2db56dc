//! Steps that run code and call no model. The first rule that fits gives the caption.

use std::collections::HashMap;

use fathom_trace::text::one_line;
use fathom_trace::{Harness, Run, Step, Variable, is_model_call, submitting_line};
use serde::de::IgnoredAny;

use super::{Action, ActionKind, Activity, Outcome, SearchTarget, failure};
use crate::python::{Python, assignment, exception_name, is_context_name, pattern, words};
use crate::reply;

const QUOTE_LENGTH: usize = 32;
/// Each that is not found costs passes over the context.
const PIECES_LOOKED_UP: usize = 8;
const SAMPLE_BYTES: usize = 20;
/// Calls that show or measure a text and work nothing out from it.
const VIEWING: [&str; 19] = [
    "print",
    "pprint",
    "repr",
    "str",
    "len",
    "type",
    "isinstance",
    "min",
    "max",
    "range",
    "enumerate",
    "list",
    "keys",
    "items",
    "split",
    "splitlines",
    "strip",
    "join",
    "dumps",
];

pub(super) fn action(run: &Run, step: &Step) -> Action {
    let code = Python::read(step.cells.iter().map(|cell| cell.code.as_str()));
    let cells = Cells { run, step, code, failure: failure(step) };
    let rules = [Cells::attempt, Cells::search, Cells::split, Cells::read, Cells::store, Cells::print];
    rules.iter().find_map(|rule| rule(&cells)).unwrap_or_else(|| cells.compute())
}

struct Cells<'a> {
    run: &'a Run,
    step: &'a Step,
    code: Python,
    failure: Option<&'a str>,
}

impl Cells<'_> {
    /// A sub-call or an answer that the code asks for and the log does not show.
    fn attempt(&self) -> Option<Action> {
        let asks = self.code.called().any(is_model_call);
        let answers = pattern!(r"(?m)^FINAL(?:_VAR)?\(").is_match(&self.code.bare);
        if asks && self.failure.is_some() {
            Some(Action::new(ActionKind::Ask, Outcome::Error, Activity::TriesToAsk))
        } else if asks && self.run.harness != Harness::Reference {
            Some(Action::new(ActionKind::Ask, Outcome::Ok, Activity::RunsAsk))
        } else if self.submits_unlogged() {
            Some(Action::new(ActionKind::Answer, Outcome::Ok, Activity::RunsSubmit))
        } else {
            (answers && self.run.recorded.submit)
                .then(|| Action::new(ActionKind::Answer, Outcome::Error, Activity::TriesToHandIn))
        }
    }

    /// The log does not say whether the harness took it.
    fn submits_unlogged(&self) -> bool {
        self.run.harness != Harness::Reference
            && self.failure.is_none()
            && self.step.cells.iter().any(|cell| submitting_line(&cell.code).is_some())
    }

    fn search(&self) -> Option<Action> {
        if self.code.is_another_language() {
            return None;
        }
        // A search inside a function that the code defines is a detail of something else.
        let outside = pattern!(r"(?m)^def .*\n(?:[ \t]+.*\n|\n)*").replace_all(&self.code.bare, "");
        let by_pattern = pattern!(r#"(?-u:\b)re\.(?:search|findall|finditer)\(\s*(?:"([0-9]+)"\s*,)?"#);
        let by_text = pattern!(r#"\.(?:find|rfind|index|count)\(\s*"([0-9]+)"\s*[,)]|"([0-9]+)" in "#);
        let mut searches: Vec<_> = by_pattern.captures_iter(&outside).collect();
        if self.uses_context() {
            searches.extend(by_text.captures_iter(&outside));
        }
        let mut terms: Vec<Option<&str>> = searches
            .iter()
            .map(|found| self.code.string(found.iter().skip(1).flatten().next()?.as_str()))
            .collect();
        // A test for a separator is part of parsing.
        terms.retain(|term| term.is_none_or(|term| term.contains(char::is_alphanumeric)));
        terms.dedup();
        let target = match terms.as_slice() {
            [] => return None,
            [Some(term), more @ ..] if !term.trim().is_empty() => {
                SearchTarget::Term { term: one_line(term, QUOTE_LENGTH), has_more: !more.is_empty() }
            }
            _ if self.uses_context() => SearchTarget::Context,
            _ => SearchTarget::Pattern,
        };
        let activity = Activity::Searches { target, fails: self.failure.is_some() };
        Some(Action::new(ActionKind::Read, self.outcome(), activity))
    }

    /// The proof of a split is a new list or dict that is about as large as the context.
    fn split(&self) -> Option<Action> {
        let cuts = pattern!(r"split(?:lines)?\(|\[[^\]\n]*[a-z][^\]\n]*:[^\]\n]+\]");
        let is_split = cuts.is_match(&self.code.bare) && self.uses_context();
        let size = self.run.sample.context.as_ref().filter(|_| is_split)?.text.len();
        let large = self.changed().filter(|variable| variable.value.len() >= size - size / 5);
        let counted_parts =
            large.filter_map(|it| Some((&it.name, item_count(&it.value).filter(|count| *count > 1)?)));
        // What is made from the parts afterwards may be as large, and have another length.
        let is_cut = |name: &str| {
            let mut lines = self.code.lines().filter(|line| cuts.is_match(line));
            lines.any(|line| words(line).next() == Some(name))
        };
        let (name, parts) = counted_parts.max_by_key(|(name, _)| is_cut(name))?;
        let (parts, fails) = (is_cut(name).then_some(parts), self.failure.is_some());
        let outcome = if fails { Outcome::Error } else { Outcome::Ok };
        Some(Action::new(ActionKind::Compute, outcome, Activity::Splits { parts, fails }))
    }

    fn read(&self) -> Option<Action> {
        if !self.uses_context() || !self.code.called().all(|name| VIEWING.contains(&name)) {
            return None;
        }
        let measures = pattern!(r"(?:len|type|isinstance)\([A-Za-z0-9_]+").replace_all(&self.code.bare, "");
        let size = self.run.sample.context.as_ref().map_or(0, |context| context.text.trim().len());
        let (outcome, activity) = match self.printed() {
            _ if self.failure.is_some() => (Outcome::Error, Activity::TriesToRead),
            0 if self.changed().next().is_some() || self.output_is_missing() => return None,
            0 => (Outcome::Empty, Activity::ReadsSilently),
            _ if !words(&measures).any(is_context_name) => (Outcome::Ok, Activity::MeasuresContext),
            _ if self.run.harness != Harness::Reference && size == 0 => {
                (Outcome::Ok, Activity::ReadsFromContext)
            }
            _ if !self.prints_from_the_context() => return None,
            printed if printed < size - size / 10 => (Outcome::Ok, Activity::ReadsPartOfContext),
            _ => (Outcome::Ok, Activity::ReadsContext),
        };
        Some(Action::new(ActionKind::Read, outcome, activity))
    }

    /// One value put in one variable, and perhaps printed.
    fn store(&self) -> Option<Action> {
        let mut statements = self.code.lines().filter(|line| !line.starts_with("print("));
        let statement =
            statements.next().filter(|_| self.failure.is_none() && statements.next().is_none())?;
        let stores = |activity| Some(Action::new(ActionKind::Compute, Outcome::Ok, activity));
        if let Some(key) = pattern!(r#"^answer\["([0-9]+)"\] *=[^=]"#).captures(statement) {
            return stores(Activity::StoresAnswer).filter(|_| self.code.string(&key[1]) == Some("content"));
        }
        let (name, value) = assignment(statement)?;
        let literal = match pattern!(r#"^"([0-9]+)"$"#).captures(value) {
            Some(string) => self.code.string(&string[1])?,
            None => value.parse::<f64>().ok().map(|_| value)?,
        };
        let is_handed_in = match self.run.answer.as_deref().map(str::trim) {
            Some(answer) if reply::is_wrapped(answer) => reply::handed_in_name(self.run) == Some(name),
            answer => answer == Some(literal.trim()),
        };
        stores(if is_handed_in {
            Activity::StoresAnswer
        } else {
            Activity::Sets { name: one_line(name, QUOTE_LENGTH), value: one_line(literal, QUOTE_LENGTH) }
        })
    }

    fn print(&self) -> Option<Action> {
        if self.outcome() != Outcome::Ok || !self.code.lines().all(|line| line.starts_with("print(")) {
            return None;
        }
        let mut names: Vec<&str> = self.code.names().filter(|name| *name != "print").collect();
        names.dedup();
        let activity = match names.as_slice() {
            ["SHOW_VARS"] => Activity::ListsVariables,
            [name] if self.code.called().all(|called| called == "print") => {
                Activity::PrintsVariable(one_line(name, QUOTE_LENGTH))
            }
            [] if self.code.bare.contains('"') => Activity::PrintsOwnWords,
            _ => return None,
        };
        Some(Action::new(ActionKind::Compute, Outcome::Ok, activity))
    }

    fn compute(&self) -> Action {
        let was_changed = |name: &&str| self.changed().any(|variable| variable.name == *name);
        let outermost =
            self.code.lines().filter(|line| !line.starts_with([' ', '\t'])).filter_map(assignment);
        // A cell tends to end by showing what it was for.
        let last_line = self.code.lines().last().filter(|line| !line.starts_with([' ', '\t']));
        let shown = last_line.and_then(|line| words(line).find(was_changed));
        let result = shown.or_else(|| outermost.map(|(name, _)| name).filter(was_changed).last());
        let activity = match (self.failure, result) {
            (Some(error), _) => {
                Activity::Fails(exception_name(error).map(|name| one_line(&name, QUOTE_LENGTH)))
            }
            _ if self.code.lines().next().is_none() => Activity::RunsEmptyCell,
            (_, Some(name)) => Activity::Computes(one_line(name, QUOTE_LENGTH)),
            _ if self.output_is_missing() => Activity::RunsCode,
            _ if self.printed() == 0 => Activity::PrintsNothing,
            _ if self.uses_context() => Activity::RunsOnContext,
            _ => Activity::RunsCode,
        };
        Action::new(ActionKind::Compute, self.outcome(), activity)
    }

    fn outcome(&self) -> Outcome {
        if self.failure.is_some() {
            Outcome::Error
        } else if self.printed() == 0 && self.changed().next().is_none() && !self.output_is_missing() {
            Outcome::Empty
        } else {
            Outcome::Ok
        }
    }

    /// A name such as `short_context` that the code itself makes is not the context.
    fn uses_context(&self) -> bool {
        let is_made_here = |name| self.code.assignments().any(|(assigned, _)| assigned == name);
        self.code.names().any(|name| name == "context" || (is_context_name(name) && !is_made_here(name)))
    }

    /// True if there is no context to compare with. A line may begin with a label, or be cut at an escape.
    fn prints_from_the_context(&self) -> bool {
        let Some(context) = &self.run.sample.context else { return true };
        let pieces = self.step.cells.iter().flat_map(|cell| cell.stdout.split(['\n', '\\', '"', '\'']));
        let pieces = pieces.map(str::trim).filter(|piece| piece.len() >= 3).take(PIECES_LOOKED_UP);
        let mut samples = pieces.flat_map(|piece| {
            [0, piece.len() / 2, piece.len().saturating_sub(SAMPLE_BYTES)].map(|at| {
                let start = piece.floor_char_boundary(at.min(piece.len().saturating_sub(SAMPLE_BYTES)));
                &piece[start..piece.floor_char_boundary(start + SAMPLE_BYTES)]
            })
        });
        let is_its_own = |sample: &str| self.step.cells.iter().any(|cell| cell.code.contains(sample));
        samples.any(|it| {
            !is_its_own(it) && memchr::memmem::find(context.text.as_bytes(), it.as_bytes()).is_some()
        })
    }

    fn output_is_missing(&self) -> bool {
        self.step.cells.iter().any(|cell| cell.output_is_missing)
    }

    fn printed(&self) -> usize {
        self.step.cells.iter().map(|cell| cell.stdout.trim().len()).sum()
    }

    fn changed(&self) -> impl Iterator<Item = &Variable> {
        self.step.cells.iter().flat_map(|cell| &cell.changed)
    }
}

fn item_count(json: &str) -> Option<usize> {
    match json.as_bytes().first()? {
        b'[' => serde_json::from_str::<Vec<IgnoredAny>>(json).ok().map(|items| items.len()),
        b'{' => serde_json::from_str::<HashMap<String, IgnoredAny>>(json).ok().map(|items| items.len()),
        _ => None,
    }
}
