//! The texts of a value. Each type names all its fields, so one that is added does not compile until it is sorted.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use fathom_report::{Axis, Block, Chart, CrossTable, Figure, Line, Series, Table, Value};
use fathom_trace::text::Segment;
use fathom_trace::{
    Cell, Context, ContextSize, EvidencePassage, Expected, FieldValue, Run, RunSummary, Sample, Settings,
    Spend, Step, SubCall, Variable,
};

/// Takes one text, in parts if a highlight splits it.
pub type Visit<'a> = &'a mut dyn FnMut(&mut [&mut String]);

pub trait Texts {
    /// Every text that may come from a log or from the user.
    fn visit_texts(&mut self, visit: Visit);
}

pub(crate) fn joined<'a>(parts: &'a [&mut String]) -> Cow<'a, str> {
    match parts {
        [only] => Cow::Borrowed(only),
        _ => parts.iter().map(|part| part.as_str()).collect(),
    }
}

/// Implements [`Texts`] for structs. The fields after `except` hold numbers, or ids and words of Fathom's own.
#[macro_export]
macro_rules! texts {
    ($($name:ident { $($field:ident),* } $(except { $($plain:ident),* })?;)*) => {$(
        impl $crate::Texts for $name {
            fn visit_texts(&mut self, visit: $crate::Visit) {
                let Self { $($field,)* $($($plain: _,)*)? } = self;
                $($crate::Texts::visit_texts($field, visit);)*
            }
        }
    )*};
}

impl Texts for String {
    fn visit_texts(&mut self, visit: Visit) {
        visit(&mut [self]);
    }
}

impl Texts for Vec<Segment> {
    fn visit_texts(&mut self, visit: Visit) {
        visit(&mut Vec::from_iter(self.iter_mut().map(|segment| &mut segment.text)));
    }
}

impl<T: Texts> Texts for Vec<T> {
    fn visit_texts(&mut self, visit: Visit) {
        self.iter_mut().for_each(|item| item.visit_texts(visit));
    }
}

impl<T: Texts> Texts for Option<T> {
    fn visit_texts(&mut self, visit: Visit) {
        self.iter_mut().for_each(|item| item.visit_texts(visit));
    }
}

impl<T: Texts> Texts for Box<T> {
    fn visit_texts(&mut self, visit: Visit) {
        (**self).visit_texts(visit);
    }
}

impl<A: Texts, B: Texts> Texts for (A, B) {
    fn visit_texts(&mut self, visit: Visit) {
        self.0.visit_texts(visit);
        self.1.visit_texts(visit);
    }
}

impl<T: Texts> Texts for BTreeMap<String, T> {
    fn visit_texts(&mut self, visit: Visit) {
        let mut pairs = Vec::from_iter(std::mem::take(self));
        pairs.visit_texts(visit);
        self.extend(pairs);
    }
}

impl Texts for BTreeSet<String> {
    fn visit_texts(&mut self, visit: Visit) {
        let mut items = Vec::from_iter(std::mem::take(self));
        items.visit_texts(visit);
        self.extend(items);
    }
}

impl Texts for serde_json::Value {
    fn visit_texts(&mut self, visit: Visit) {
        match self {
            Self::String(text) => text.visit_texts(visit),
            Self::Array(items) => items.visit_texts(visit),
            Self::Object(members) => members.values_mut().for_each(|value| value.visit_texts(visit)),
            Self::Null | Self::Bool(_) | Self::Number(_) => {}
        }
    }
}

impl Texts for FieldValue {
    fn visit_texts(&mut self, visit: Visit) {
        self.0.visit_texts(visit);
    }
}

impl Texts for Settings {
    fn visit_texts(&mut self, visit: Visit) {
        self.values_mut().for_each(|value| value.visit_texts(visit));
    }
}

impl Texts for Cell {
    fn visit_texts(&mut self, visit: Visit) {
        let Self {
            tool,
            code,
            stdout,
            stderr,
            cut,
            changed,
            calls,
            output_is_missing: _,
            calls_are_missing: _,
            seconds: _,
        } = self;
        tool.visit_texts(visit);
        code.visit_texts(visit);
        visit_output(stdout, cut.as_mut().map_or(&mut [], |cut| &mut cut.stdout), visit);
        visit_output(stderr, cut.as_mut().map_or(&mut [], |cut| &mut cut.stderr), visit);
        changed.visit_texts(visit);
        calls.visit_texts(visit);
    }
}

/// In parts, so that each cut stays around the same words when a blank changes their length.
fn visit_output(output: &mut String, cuts: &mut [Range<usize>], visit: Visit) {
    if cuts.is_empty() {
        return output.visit_texts(visit);
    }
    let edges = Vec::from_iter(cuts.iter().flat_map(|cut| [cut.start, cut.end]));
    let (starts, ends) = ([0].into_iter().chain(edges.clone()), edges.into_iter().chain([output.len()]));
    let mut parts = Vec::from_iter(starts.zip(ends).map(|(start, end)| output[start..end].to_owned()));
    visit(&mut Vec::from_iter(&mut parts));
    let mut end = 0;
    for (cut, [before, within]) in cuts.iter_mut().zip(parts.as_chunks::<2>().0) {
        *cut = end + before.len()..end + before.len() + within.len();
        end = cut.end;
    }
    *output = parts.concat();
}

texts! {
    Run { sample, settings, fields, served_by, system_prompt, first_prompt, steps, answer, parsed_answer, ending_detail, own_models, unfinished_calls, unknown_parts }
        except {
            protocol, harness, recorded, is_made_by_fathom, ending, lost, score, seconds, usage, half_usage, charge, usage_calls,
            whole_dollars, is_undercounted, unlisted_calls, parent
        };
    Spend { model } except { level, usage, charge };
    Sample { id, dataset, question, context, context_size, expected } except { question_source };
    Context { text } except { is_json };
    ContextSize { chunks } except { chars };
    Expected { text, values };
    EvidencePassage { quote } except { start };
    Step { speaker, caption, note, thinking, message, cells, feedback, answer, timestamp }
        except { prompt_loss, voice, stop, forced, is_missing, calls_are_guessed, seconds, clock, usage, charge, confidence, record };
    Variable { name, value } except { is_new };
    SubCall { model, prompt, response, error, nested } except { stop, seconds, started, usage, charge, batch_of };
    RunSummary {
        source, dataset, sample, experiment, model, method, question, answer, expected, score_field, flags, labels,
        cause, fields
    } except {
        id, position, depth, max_steps, deepest_level, nested_run_count, step_count, sub_call_count, root_share, seen_share, score,
        score_basis, logged_score, own_score, scorer, ending, lost, seconds, input_tokens, output_tokens,
        token_basis, tokens_omit_root, sample_key, pairing, parent, scripted, is_demo, corrected, replaced,
        replaced_by, cause_basis
    };

    Table { columns, rows };
    Figure { title, notes, chart };
    Axis { title } except { unit };
    Series { name } except { colour };
    Line { series } except { dashed, points, intervals };
}

impl Texts for Chart {
    fn visit_texts(&mut self, visit: Visit) {
        let texts: Vec<&mut dyn Texts> = match self {
            Self::Bars { axis, groups, series, parts, bars: _ } => vec![axis, groups, series, parts],
            Self::Strips { axis, groups, series, strips: _ } => vec![axis, groups, series],
            Self::Scatter { x, y, groups, series, points: _ } => vec![x, y, groups, series],
            Self::Lines { x, y, lines } => vec![x, y, lines],
        };
        texts.into_iter().for_each(|it| it.visit_texts(visit));
    }
}

impl Texts for Block {
    fn visit_texts(&mut self, visit: Visit) {
        match self {
            Self::Heading(_, text) | Self::Paragraph(text) => text.visit_texts(visit),
            Self::Table(CrossTable {
                caption,
                row_title,
                rows,
                levels,
                columns,
                totals: _,
                cells,
                may_use_letters: _,
            }) => {
                [caption, row_title].into_iter().for_each(|it| it.visit_texts(visit));
                [rows, levels].into_iter().for_each(|it| it.visit_texts(visit));
                [columns, cells].into_iter().for_each(|it| it.visit_texts(visit));
            }
            Self::Facts(facts) => facts.visit_texts(visit),
            Self::Quote(caption, text) => [caption, text].into_iter().for_each(|it| it.visit_texts(visit)),
        }
    }
}

impl Texts for Value {
    fn visit_texts(&mut self, visit: Visit) {
        if let Self::Text(text) = self {
            text.visit_texts(visit);
        }
    }
}
