//! A bounded sample of a file: its first records, with long lists and long texts cut short.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io::BufRead;
use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;

use fathom_trace::Key;
use serde_json::{Map, Value};

use crate::Collect;
use crate::container::{self, Layout};
use crate::item::Item;
use crate::json::{Json, Object};
use crate::leaves::{self, Lists};
use crate::limits::MAX_FIELDS;
use crate::mapped::has_known_headings;
use crate::record::{Error, Format, Reader, Sink};
use crate::row::Row;

/// Of the file, and of its outermost lists.
pub const RECORDS: usize = 200;
/// After those, a record is kept only if it has other names, until this many records or bytes have been seen.
const MOST_SEEN: usize = 5000;
const MOST_BYTES_SEEN: u64 = 16 << 20;
/// Of a list inside a record: its first items, and its last two.
const ITEMS: usize = 10;
const MAX_LEVELS: usize = 12;
const MAX_VALUES: usize = 40_000;
const HEAD_CHARS: usize = 100;
const TAIL_CHARS: usize = 100;

#[derive(Debug, Clone, Default)]
pub struct Sample {
    pub path: String,
    /// Each is a JSON object, also where the file is a table.
    pub records: Vec<String>,
    pub separator: Option<u8>,
    /// No record of the file or of its outermost lists was left out.
    pub is_whole: bool,
}

#[derive(Default)]
struct Sampler {
    sample: Sample,
    seen: usize,
    signatures: HashSet<Vec<String>>,
    values: usize,
}

struct Sampling(Rc<RefCell<Sampler>>);

impl Sample {
    /// Fails if the file is neither JSON nor a table.
    pub fn of(path: &str, text: impl BufRead) -> Result<Self, Error> {
        let sample = Sample { path: path.into(), is_whole: true, ..Self::default() };
        let sampling = Sampling(Rc::new(RefCell::new(Sampler { sample, ..Sampler::default() })));
        match container::read(text, &sampling, &mut Collect(Vec::new()), false) {
            // What was read before any damage will do.
            Err(error) if sampling.0.borrow().seen == 0 => Err(error),
            _ => Ok(sampling.0.take().sample),
        }
    }
}

impl Layout for Sampling {
    fn reader_for(&self, _: &Item) -> Option<Box<dyn Reader>> {
        Some(Box::new(Self(self.0.clone())))
    }

    fn is_headings(&self, row: &Row) -> Option<bool> {
        Some(has_known_headings(row))
    }

    /// Half a line among whole ones is no document.
    fn is_list(&self, _: &str, is_damaged: bool) -> bool {
        is_damaged && self.0.borrow().seen == 0
    }
}

impl Reader for Sampling {
    fn format(&self) -> Format {
        Format("sample")
    }

    fn push(&mut self, item: &Item, _: &mut dyn Sink) -> ControlFlow<()> {
        let sampler = &mut *self.0.borrow_mut();
        sampler.seen += 1;
        sampler.sample.separator = item.separator();
        let names = item.object().map(|object| Vec::from_iter(object.0.iter().map(|(name, _)| name.clone())));
        let is_new = sampler.signatures.insert(names.unwrap_or_default());
        let is_kept = (sampler.seen <= RECORDS && sampler.values < MAX_VALUES)
            || (is_new && sampler.signatures.len() < 50);
        sampler.sample.is_whole &= is_kept;
        let is_last = sampler.seen >= MOST_SEEN || item.range.end > MOST_BYTES_SEEN;
        if is_kept {
            let record = sampler.record(item);
            sampler.sample.records.push(record);
        } else if sampler.signatures.len() == 1 {
            // Records that all have the same names have shown what they are.
            return Break(());
        }
        sampler.sample.is_whole &= !is_last || sampler.seen == 1;
        if is_last { Break(()) } else { Continue(()) }
    }
}

impl Sampler {
    fn record(&mut self, item: &Item) -> String {
        let Some(object) = item.object() else {
            let cell = |leaf: &leaves::Leaf| {
                (leaf.name.clone(), leaf.text().map_or(Value::Null, |it| shortened(&it)))
            };
            return Value::Object(leaves::of_item(item, Lists::Numbered).iter().map(cell).collect())
                .to_string();
        };
        let is_only = self.seen == 1 && item.header.is_none();
        let own = self.object(object, 0, is_only);
        let Some(header) = item.header else { return Value::Object(own).to_string() };
        let mut document = self.object(header.object, 0, false);
        document.insert(header.list.into(), Value::Array(vec![Value::Object(own)]));
        Value::Object(document).to_string()
    }

    fn object(&mut self, object: &Object, level: usize, is_outermost: bool) -> Map<String, Value> {
        let is_keyed_list = object.0.len() > ITEMS && object.0.iter().all(|(_, value)| value.is_object());
        self.sample.is_whole &= !is_keyed_list || object.0.len() <= RECORDS;
        let members = object.0.iter().take(if is_keyed_list { RECORDS } else { MAX_FIELDS });
        let is_outermost = is_outermost && !is_keyed_list;
        members.map(|(name, value)| (name.clone(), self.value(*value, level + 1, is_outermost))).collect()
    }

    fn value(&mut self, value: Json, level: usize, is_outermost: bool) -> Value {
        self.values += 1;
        if level > MAX_LEVELS || value.is_null() {
            Value::Null
        } else if value.is_object() {
            Value::Object(self.object(&value.object(), level, is_outermost))
        } else if value.is_array() {
            self.list(value, level, is_outermost)
        } else if value.is_string() {
            shortened(&value.text())
        } else {
            serde_json::from_str(value.written).unwrap_or_default()
        }
    }

    fn list(&mut self, list: Json, level: usize, is_outermost: bool) -> Value {
        let holds_objects =
            list.items().next().is_some_and(|first| first.written.contains('{') && !first.is_string());
        let (mut items, mut rest) = (Vec::new(), list.items());
        let most = if !holds_objects {
            4
        } else if is_outermost {
            RECORDS
        } else {
            ITEMS
        };
        // Each of several lists in a document gets its share.
        let limit = self.values + MAX_VALUES / 2;
        while items.len() < most && (items.len() < 3 || self.values < limit.min(4 * MAX_VALUES)) {
            let Some(item) = rest.next() else { return Value::Array(items) };
            items.push(self.value(item, level + 1, false));
        }
        if holds_objects && is_outermost {
            self.sample.is_whole &= rest.next().is_none();
        }
        if holds_objects {
            let last = rest.take(MOST_SEEN).fold([None, None], |[_, last], item| [last, Some(item)]);
            items.extend(last.into_iter().flatten().map(|item| self.value(item, level + 1, false)));
        }
        Value::Array(items)
    }
}

/// Its start and its end, and between them a hash by which equal texts stay equal and others do not.
fn shortened(text: &str) -> Value {
    let head = text.char_indices().nth(HEAD_CHARS).map(|(at, _)| at);
    let tail = text.char_indices().nth_back(TAIL_CHARS).map(|(at, _)| at);
    match head.zip(tail).filter(|(head, tail)| head + 20 < *tail) {
        Some((head, tail)) => {
            format!("{} …{:x}… {}", &text[..head], Key::of(&[text]).0, &text[tail..]).into()
        }
        None => text.into(),
    }
}
