//! JSON files: one value a line, or a whole document. A list of records may stand bare or under a header.

use std::cell::OnceCell;
use std::io::{self, BufRead};
use std::ops::ControlFlow::{self, Continue};
use std::sync::LazyLock;

use fathom_trace::text::pattern;
use regex::Regex;

use super::{Dispatch, bounded, resume};
use crate::item::{Header, Item, Origin};
use crate::json::{Json, Object, without_non_finite};
use crate::record::Error;
use crate::repeats::Repeats;

pub fn is_document(start: &str) -> bool {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| pattern(r#"\A\s*(\[[\s\[]*\{|\{[ \t]*\r?\n\s*")"#));
    OPENING.is_match(start)
}

pub fn is_lines(start: &str) -> bool {
    static OPENING: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)\A\s*\{|^\{\s*""#));
    OPENING.is_match(start)
}

pub fn read_lines(mut text: impl BufRead, dispatch: &mut Dispatch) -> Result<ControlFlow<()>, Error> {
    let (mut bytes, mut offset, mut repeats) = (Vec::new(), 0, Repeats::default());
    for line in 1.. {
        bytes.clear();
        let (bounded, mut length) = (bounded::read_line(&mut text, &mut bytes)?, bytes.len() as u64);
        let flow = match bounded {
            Ok(()) if length == 0 => break,
            Ok(()) => read_values(&bytes, offset, line, Some(&mut repeats), dispatch),
            Err(limit) => {
                if !std::mem::take(&mut bytes).ends_with(b"\n") {
                    length += text.skip_until(b'\n')? as u64;
                }
                dispatch.lost(line, limit.into())
            }
        };
        if flow.is_break() {
            return Ok(flow);
        }
        offset += length;
    }
    Ok(Continue(()))
}

pub fn read_document(text: impl BufRead, dispatch: &mut Dispatch) -> Result<ControlFlow<()>, Error> {
    Ok(read_values(&whole_document(text)?, 0, 1, None, dispatch))
}

pub fn whole_document(mut text: impl BufRead) -> Result<Vec<u8>, Error> {
    let mut bytes = Vec::new();
    match bounded::read_all(&mut text, &mut bytes) {
        // A cut-off archive still gives the records before the cut.
        Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => {}
        result => result?.map_err(|limit| Error::Unrecognised(limit.into()))?,
    }
    Ok(bytes)
}

fn read_values(
    bytes: &[u8],
    offset: u64,
    line: u64,
    repeats: Option<&mut Repeats>,
    dispatch: &mut Dispatch,
) -> ControlFlow<()> {
    let written = dispatch.decode(bytes, line);
    let (long_values, valid) = (repeats.and_then(|repeats| repeats.check(&written)), OnceCell::new());
    let mut rest = match &long_values {
        Some(long_values) => Json::checked(&written, long_values),
        None => Json::new(valid.get_or_init(|| without_non_finite(&written)), &written),
    };
    let mut values = Values { origin: Origin { text: &written, bytes, offset }, line, counted: 0, dispatch };
    if let Ok(object) = rest.parse_object() {
        return values.object(rest, object);
    }
    while !rest.written.is_empty() {
        let Ok((value, after)) = rest.split_first() else { return values.salvage(rest) };
        match value.parse_object() {
            Ok(object) => values.object(value, object)?,
            Err(_) if value.is_array() => values.list(value, None)?,
            Err(_) => return values.lost(value, "it is not a JSON object".into()),
        }
        rest = after.from(usize::from(after.written.starts_with(',')));
    }
    Continue(())
}

/// Walks the values of one line or document.
struct Values<'a, 'd, 's> {
    origin: Origin<'a>,
    line: u64,
    /// How much of `text` has had its line breaks counted.
    counted: usize,
    dispatch: &'d mut Dispatch<'s>,
}

impl<'a> Values<'a, '_, '_> {
    fn object(&mut self, value: Json<'a>, object: Object<'a>) -> ControlFlow<()> {
        let layout = self.dispatch.layout;
        if let Some((heading, list)) = layout.headed(&object) {
            self.offer(heading, heading.object(), Some(&Header::new(&object, "")))?;
            return list.map_or(Continue(()), |list| self.list(list, None));
        }
        match object.0.iter().find(|(name, list)| layout.is_list(name, false) && self.holds_records(*list)) {
            Some((name, list)) => self.list(*list, Some(&Header::new(&object, name))),
            None if self.dispatch.reader.is_none() => self.first_object(value, object),
            None => self.offer(value, object, None),
        }
    }

    fn holds_records(&self, list: Json<'a>) -> bool {
        // The first may be the one that is spoiled.
        let mut firsts = list.items().take(2).map(|value| self.item(value, value.object(), None));
        firsts.any(|item| self.dispatch.layout.reader_for(&item).is_some())
    }

    /// A file's first object may be a wrapper of the user's own around several trajectories.
    fn first_object(&mut self, value: Json<'a>, object: Object<'a>) -> ControlFlow<()> {
        let runs = self.dispatch.layout.wrapped(value);
        if runs.len() < 2 {
            return self.offer(value, object, None);
        }
        let header = Header::new(&object, "");
        runs.into_iter().try_for_each(|run| match run.is_array() {
            true => self.list(run, Some(&header)),
            false => self.offer(run, run.object(), Some(&header)),
        })
    }

    fn list(&mut self, list: Json<'a>, header: Option<&Header>) -> ControlFlow<()> {
        let is_whole = OnceCell::new();
        for item in list.try_items() {
            match item {
                Ok(value) if value.is_object() => self.offer(value, value.object(), header)?,
                // A list of lists of messages.
                Ok(value) if value.items().next().is_some_and(Json::is_object) => {
                    let mut objects = value.items().filter(|item| item.is_object());
                    objects.try_for_each(|item| self.offer(item, item.object(), header))?;
                    self.dispatch.end_list()?;
                }
                Ok(value) if !*is_whole.get_or_init(|| list.split_first().is_ok()) => {
                    return self.resume(list, value, "it is not a JSON object".into(), header);
                }
                Ok(value) => self.lost(value, "it is not a JSON object".into())?,
                Err((rest, error)) if error.is_eof() => self.lost(rest, describe(&error))?,
                Err((rest, error)) => return self.resume(list, rest, describe(&error), header),
            }
        }
        self.dispatch.end_list()
    }

    /// Reads on after the damage in a list, where its layout shows the next item.
    fn resume(
        &mut self,
        list: Json<'a>,
        damaged: Json<'a>,
        why: String,
        header: Option<&Header>,
    ) -> ControlFlow<()> {
        let [start, at] = [list, damaged].map(|part| self.origin.start_of(part.written));
        let later = resume::later_items(&self.origin.text[..start + list.written.len()], start, at);
        let sequel = if later.is_empty() { ", so the rest of its list was not read" } else { "" };
        self.lost(damaged, why + sequel)?;
        for at in later {
            let rest = list.from(at - start);
            match rest.split_first() {
                Ok((value, _)) => self.offer(value, value.object(), header)?,
                Err(error) => self.lost(rest, describe(&error))?,
            }
        }
        self.dispatch.end_list()
    }

    /// Keeps the whole records of a damaged document.
    fn salvage(&mut self, damaged: Json<'a>) -> ControlFlow<()> {
        static LIST: LazyLock<Regex> = LazyLock::new(|| pattern(r#""([\w -]+)"\s*:\s*(\[)\s*\{"#));
        if damaged.is_array() {
            return self.list(damaged, None);
        }
        let error = damaged.split_first().err().map(|error| describe(&error)).unwrap_or_default();
        let layout = self.dispatch.layout;
        let lists = LIST.captures_iter(damaged.written).filter(|found| layout.is_list(&found[1], true));
        let mut lists = lists.filter_map(|found| found.get(1).zip(found.get(2)));
        if let Some((heading, samples)) = layout.headed_if_damaged(damaged) {
            self.offer(heading, heading.object(), None)?;
            if let Some(samples) = samples {
                self.list(samples, None)?;
                if samples.split_first().is_err() {
                    return Continue(());
                }
            }
        } else if let Some((name, found)) = lists.next() {
            let written = format!("{}]}}", &damaged.written[..found.end()]);
            let valid = without_non_finite(&written);
            let list = damaged.from(found.end() - 1);
            if let Ok(header) = Json::new(&valid, &written).parse_object() {
                self.list(list, Some(&Header::new(&header, name.as_str())))?;
                if list.split_first().is_err() {
                    return Continue(());
                }
            } else if damaged.written[..found.start()].contains('\n') && self.holds_records(list) {
                self.lost(damaged, error + ", so what it says above its records was not read")?;
                return self.list(list, None);
            }
        }
        self.lost(damaged, error)?;
        // A writer that was killed leaves half a line, and the next one carries on from there.
        let start = damaged.written.rfind(r#"{"type""#).filter(|start| *start > 0);
        let is_nested = |start: &usize| damaged.written[..*start].trim_end().ends_with(['[', ',', ':']);
        let appended = start.filter(|start| !is_nested(start)).map(|start| damaged.from(start));
        match appended.and_then(|value| Some((value, value.parse_object().ok()?))) {
            Some((value, object)) => self.offer(value, object, None),
            None => Continue(()),
        }
    }

    fn item<'h>(&self, value: Json<'a>, object: Object<'a>, header: Option<&'h Header<'h>>) -> Item<'h>
    where
        'a: 'h,
    {
        Item {
            object: Some(object),
            row: OnceCell::new(),
            written: value.written,
            header,
            head: 0..0,
            range: self.origin.bytes_of(value.written),
            line: self.line,
            origin: self.origin,
        }
    }

    fn offer(&mut self, value: Json<'a>, object: Object<'a>, header: Option<&Header>) -> ControlFlow<()> {
        self.count_lines_to(value);
        self.dispatch.item(&self.item(value, object, header))
    }

    fn lost(&mut self, value: Json, message: String) -> ControlFlow<()> {
        self.count_lines_to(value);
        self.dispatch.lost(self.line, message)
    }

    fn count_lines_to(&mut self, value: Json) {
        let start = self.origin.start_of(value.written).max(self.counted);
        self.line +=
            memchr::memchr_iter(b'\n', &self.origin.text.as_bytes()[self.counted..start]).count() as u64;
        self.counted = start;
    }
}

pub fn describe(error: &serde_json::Error) -> String {
    if error.is_eof() {
        return "it is cut off before its JSON ends".into();
    }
    let message = error.to_string();
    format!("it is not valid JSON ({})", message.split(" at line ").next().unwrap_or_default())
}
