//! The file in which labels and a codebook go to a colleague, and reading exported labels back.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io::Read;
use std::path::Path;

use fathom_report::unguarded;
use fathom_store::{Anchor, CodeLists, StoredCode, StoredLabel, StoredNote};
use fathom_trace::{LabelOrigin, Mark, SavedQuery, StepPath, short_id};
use serde::{Deserialize, Serialize};

use super::now;
use crate::{Error, FileAccess, Result, Study};

/// Version 1 had no origins, so a program that knows only that one would take every label for a review.
const VERSION: u32 = 2;
const MAX_BYTES: u64 = 256 << 20;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Exchange {
    /// The version of this form.
    pub fathom_labels: u32,
    pub codes: Vec<StoredCode>,
    pub saved_queries: Vec<SavedQuery>,
    pub labels: Vec<StoredLabel>,
    pub marks: Vec<Mark>,
    #[serde(default)]
    pub code_lists: CodeLists,
    #[serde(default)]
    pub notes: Vec<StoredNote>,
    /// A run's other ids. A colleague may have imported only the CSV, or only the log.
    pub aliases: BTreeMap<String, Vec<String>>,
}

impl Study {
    /// With `only_codebook`, the only labels are the pinned examples.
    pub fn exchange(&self, query: &str, author: Option<&str>, only_codebook: bool) -> Result<Exchange> {
        let (edits, [selection]) = (self.store.edits()?, self.select([query])?);
        let chosen: HashSet<_> = selection.trials().iter().map(|trial| trial.id.as_str()).collect();
        let (mut labels, mut marks) = (edits.all_labels()?, edits.all_marks()?);
        let runs = labels.iter().map(|label| &label.run).chain(marks.iter().map(|mark| &mark.run));
        let mut notes = edits.all_notes()?;
        let runs = runs.chain(notes.iter().map(|note| &note.run));
        let mut aliases: BTreeMap<_, _> =
            self.store.read(|reader| runs.map(|run| Ok((run.clone(), reader.aliases(run)?))).collect())?;
        let left_out = self.left_out()?;
        let is_wanted = |run: &String, by: &String| {
            let matches = (query.trim().is_empty() && !left_out.covers(run, by))
                || aliases[run].iter().any(|id| chosen.contains(id.as_str()));
            matches && author.is_none_or(|author| author == by)
        };
        labels.retain(|it| {
            is_wanted(&it.run, &it.author) && (!only_codebook || (it.is_example && !it.removed))
        });
        marks.retain(|it| is_wanted(&it.run, &it.author) && !only_codebook);
        notes.retain(|it| is_wanted(&it.run, &it.author) && !only_codebook);
        // Of a removed label or note, a colleague needs to learn only that it is gone.
        labels
            .iter_mut()
            .filter(|label| label.removed)
            .for_each(|label| (label.note, label.anchor) = (None, None));
        notes.iter_mut().filter(|it| it.removed).for_each(|it| (it.text, it.anchor) = (String::new(), None));
        let named = labels.iter().map(|it| &it.run).chain(marks.iter().map(|it| &it.run));
        let named: HashSet<_> = named.chain(notes.iter().map(|it| &it.run)).collect();
        aliases.retain(|run, ids| ids.len() > 1 && named.contains(run));
        let (saved_queries, mut code_lists) =
            self.store.read(|reader| Ok((reader.own_detectors()?, reader.code_lists()?)))?;
        let used = labels.iter().map(|it| &it.codebook).chain(marks.iter().map(|it| &it.codebook));
        let used: HashSet<_> = used.flatten().collect();
        code_lists.retain(|id, _| used.contains(id));
        let codes = edits.codes()?;
        Ok(Exchange {
            fathom_labels: VERSION,
            codes,
            saved_queries,
            labels,
            marks,
            code_lists,
            notes,
            aliases,
        })
    }
}

impl Exchange {
    /// An exchange file, or labels exported as CSV or JSONL. Those with no author are by `author`.
    pub(super) fn read(files: &FileAccess, path: &Path, author: &str) -> Result<Self> {
        let refusal =
            |why: String| Error::bad_input(format!("Nothing was taken from {}: {why}.", path.display()));
        let mut text = String::new();
        let file = files.open(path).and_then(fathom_formats::open_text);
        file.and_then(|file| file.take(MAX_BYTES).read_to_string(&mut text))
            .map_err(|it| refusal(it.to_string()))?;
        if text.len() as u64 == MAX_BYTES {
            return Err(refusal(format!("it is over the limit of {} MB", MAX_BYTES >> 20)));
        }
        Self::parse(&text, author).map_err(refusal)
    }

    fn parse(text: &str, author: &str) -> std::result::Result<Self, String> {
        type Object = BTreeMap<String, serde_json::Value>;
        let rows = if text.trim_start().starts_with('{') {
            let objects = serde_json::Deserializer::from_str(text).into_iter::<Object>();
            let objects = objects
                .collect::<std::result::Result<Vec<_>, _>>()
                .map_err(|it| format!("its JSON is broken ({it})"))?;
            match objects[0]
                .get("fathom_labels")
                .map(|version| version.as_u64().is_some_and(|it| (1..=VERSION.into()).contains(&it)))
            {
                Some(true) => return serde_json::from_str(text).map_err(|error| error.to_string()),
                Some(false) => return Err("a newer Fathom wrote it. Update Fathom to read it".into()),
                None => {}
            }
            let texts = |object: Object| {
                let filled = object.into_iter().filter(|(_, value)| !value.is_null());
                filled
                    .map(|(name, value)| (name, value.as_str().map_or(value.to_string(), Into::into)))
                    .collect()
            };
            objects.into_iter().map(texts).collect()
        } else {
            let rows = fathom_formats::read_table(text, &["run", "code"]);
            let mut rows =
                rows.ok_or("it is neither a file of labels nor a table with the columns run and code")?;
            rows.iter_mut()
                .flat_map(BTreeMap::values_mut)
                .for_each(|cell| *cell = unguarded(cell).to_owned());
            rows
        };
        let labels = rows.iter().zip(1..).map(|(row, number)| {
            if let Some(Err(why)) = row.get("step").map(|step| step.parse::<StepPath>()) {
                return Err(format!("in its record {number}, {why}"));
            }
            if row.get("origin").is_some_and(|it| LabelOrigin::named(it.trim()).is_none()) {
                return Err(format!(
                    "the origin in its record {number} is not review, note, suggestion or field"
                ));
            }
            label_of(row, author).ok_or(format!("its record {number} has no run or no code"))
        });
        let (mut labels, mut code_lists) =
            (labels.collect::<std::result::Result<Vec<_>, _>>()?, CodeLists::new());
        // A table shows no more of its authors' codebook than the codes that it uses.
        let id = super::looked_for::add_list(
            &mut code_lists,
            BTreeSet::from_iter(labels.iter().map(|it| it.code.clone())),
        );
        labels
            .iter_mut()
            .filter(|it| it.origin == LabelOrigin::Review)
            .for_each(|it| it.codebook = Some(id.clone()));
        Ok(Self { labels, code_lists, ..Self::default() })
    }
}

fn label_of(row: &BTreeMap<String, String>, author: &str) -> Option<StoredLabel> {
    let word = |name: &str| row.get(name).map(|text| text.trim().to_owned());
    let time = |name| word(name).filter(|time| chrono::DateTime::parse_from_rfc3339(time).is_ok());
    let anchor = row.get("quote").map(|quote| {
        let [before, after] = Default::default();
        Anchor {
            field: word("field").unwrap_or("message".into()),
            quote: quote.clone(),
            before,
            after,
            occurrence: 0,
        }
    });
    Some(StoredLabel {
        id: word("id").unwrap_or_else(|| short_id(&[&format!("{row:?} {author}")])),
        run: word("run")?.to_lowercase(),
        code: super::codes::code_name(&word("code")?),
        step: word("step"),
        anchor,
        note: row.get("note").cloned(),
        author: word("author").unwrap_or(author.into()),
        created: time("created").unwrap_or_else(now),
        changed: time("changed").unwrap_or_default(),
        is_example: word("is_example").is_some_and(|truth| truth.eq_ignore_ascii_case("true")),
        origin: word("origin").and_then(|it| LabelOrigin::named(&it)).unwrap_or_default(),
        from_note: word("from_note"),
        ..StoredLabel::default()
    })
}
