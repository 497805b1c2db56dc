//! The formats that have a reader of their own.

use crate::container::{Headed, Layout};
use crate::item::Item;
use crate::json::{Json, Object};
use crate::record::{Reader, Recogniser};
use crate::row::Row;
use crate::table::columns::{self, is_among};
use crate::table::known::{is_error, is_result};
use crate::{dspy, fast_rlm, messages, recursive_think, rlm, rlmflow};

/// In the order that they are tried.
const FORMATS: &[Recogniser] = &[
    rlm::logger::recognise,
    rlm::returned::recognise,
    fast_rlm::recognise,
    rlmflow::recognise,
    recursive_think::recognise,
    messages::inspect::recognise,
    messages::atif::recognise,
    |item| messages::harbor::recognise(item, recognise),
    messages::who_and_when::recognise,
    messages::otlp::recognise,
    messages::otlp::whole::recognise,
    messages::claude_code::recognise,
    dspy::recognise,
    messages::verifiers::recognise,
    messages::chat::recognise,
];

fn recognise(item: &Item) -> Option<Box<dyn Reader>> {
    FORMATS.iter().find_map(|recognise| recognise(item))
}

pub struct KnownFormats;

impl Layout for KnownFormats {
    fn reader_for(&self, item: &Item) -> Option<Box<dyn Reader>> {
        recognise(item)
    }

    /// A run that failed may have no transcript to show its format.
    fn rules_out(&self, item: &Item) -> bool {
        is_result(item.row()) && !item.row().text(columns::ERROR).is_some_and(is_error)
    }

    fn is_headings(&self, row: &Row) -> Option<bool> {
        Some(dspy::has_predictions(row) || messages::otlp::is_table(row))
    }

    fn guesses_headings(&self) -> bool {
        false
    }

    fn is_list(&self, name: &str, _is_damaged: bool) -> bool {
        is_among(&name.to_lowercase(), columns::LISTS)
    }

    fn headed<'a>(&self, document: &Object<'a>) -> Option<Headed<'a>> {
        messages::inspect::heading(document)
    }

    fn headed_if_damaged<'a>(&self, document: Json<'a>) -> Option<Headed<'a>> {
        messages::inspect::heading_of_damaged(document)
    }

    fn wrapped<'a>(&self, document: Json<'a>) -> Vec<Json<'a>> {
        dspy::runs_within(document)
    }
}
