//! What a study makes of each code: which are offered first, which keep a key, and which can be dropped.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use fathom_store::{CodebookUndo, CodebookWrite, StoredCode};
use fathom_trace::Code;
use fathom_trace::text::counted;

use super::Codes;
use super::codebook::write;
use super::starting::{is_starting, keys, starting_codebook};
use crate::{CodeChoice, CodeChoices, CodeUsage, Error, Result, Study};

pub(super) struct Usage {
    starting: Vec<Code>,
    /// The codes that have a label, a detector of the user's own, or another code merged into them.
    used: HashSet<String>,
    flags: HashMap<String, u32>,
}

impl Usage {
    pub fn of(&self, it: &StoredCode) -> CodeUsage {
        let code = &it.code;
        let is_as_it_came = |starting: &Code| {
            it.changed.is_empty()
                || (&starting.title, &starting.definition, &starting.group)
                    == (&code.title, &code.definition, &code.group)
        };
        if it.dropped {
            CodeUsage::Dropped
        } else if !self.starting.iter().any(|starting| starting.name == code.name && is_as_it_came(starting))
        {
            CodeUsage::Own
        } else if code.key.is_some() || self.used.contains(&code.name) {
            CodeUsage::Used
        } else if self.flags.contains_key(&code.name) {
            CodeUsage::Flagged
        } else {
            CodeUsage::Unused
        }
    }
}

pub(super) fn can_restore(it: &StoredCode) -> bool {
    it.dropped && it.stands() && is_starting(&it.code.name)
}

impl Study {
    pub(super) fn usage(&self, codes: &Codes) -> Result<Usage> {
        let (mut used, counts, detectors) = self
            .store
            .read(|reader| Ok((reader.labelled_codes()?, reader.flag_counts()?, reader.own_detectors()?)))?;
        let former = codes.0.iter().filter(|it| !it.stands()).map(|it| &it.code.name);
        let named = detectors.iter().flat_map(|it| &it.code).chain(former);
        used.extend(named.map(|name| codes.current(name).to_owned()));
        let mut flags = HashMap::new();
        for (code, count) in counts {
            *flags.entry(codes.current(&code).to_owned()).or_default() += count;
        }
        Ok(Usage { starting: starting_codebook(), used, flags })
    }

    /// Every code that can be applied: the user's own, the others that are used, and then the most flagged.
    pub fn code_choices(&self) -> Result<CodeChoices> {
        let codes = self.codes()?;
        let usage = self.usage(&codes)?;
        let all = codes.standing().chain(codes.0.iter().filter(|it| can_restore(it)));
        let mut choices: Vec<_> = all
            .filter(|it| !it.code.retired)
            .map(|it| CodeChoice { code: it.code.clone(), usage: usage.of(it) })
            .collect();
        choices.sort_by_key(|it| {
            let flags = usage.flags.get(&it.code.name).filter(|_| it.usage == CodeUsage::Flagged);
            (it.usage, Reverse(flags.copied()))
        });
        Ok(CodeChoices { codes: choices, keys: keys().collect() })
    }

    /// Gives a code the key that it was first applied with, unless either is spoken for. This is no change to undo,
    /// and does not count as one when studies are merged.
    pub fn keep_key(&self, code: &str, key: &str) -> Result<()> {
        let edits = self.store.edits()?;
        edits.change_codebook(|| -> Result<_> {
            let codes = Codes(edits.codes()?);
            let mut it = codes.0[codes.find(&codes.in_use(code)?.name)?].clone();
            let is_free = !it.dropped && it.code.key.is_none() && codes.free_keys().any(|free| free == key);
            it.code.key = Some(key.into());
            Ok(CodebookWrite { codes: Vec::from_iter(is_free.then_some(it)), ..CodebookWrite::default() })
        })
    }

    /// The starting codes that nobody has used or changed. Any label keeps its code, even one of the demo's.
    pub(super) fn droppable(&self, codes: &Codes, usage: &Usage) -> Result<HashSet<String>> {
        let all = self.query("")?;
        let labels = self.store.read(|reader| reader.labels(&all))?;
        let labelled: HashSet<_> = labels.iter().map(|label| codes.current(&label.code)).collect();
        let unused = codes.standing().filter(|it| {
            matches!(usage.of(it), CodeUsage::Flagged | CodeUsage::Unused)
                && !it.code.retired
                && !labelled.contains(it.code.name.as_str())
        });
        Ok(unused.map(|it| it.code.name.clone()).collect())
    }

    /// Takes the unused starting codes out of the codebook, and says so. Their detectors go on flagging.
    pub fn drop_starting_codes(&self) -> Result<String> {
        self.set_dropped(true, |codes, usage| self.droppable(codes, usage))
    }

    pub fn restore_starting_codes(&self) -> Result<String> {
        self.set_dropped(false, |codes, _| {
            Ok(codes.0.iter().filter(|it| can_restore(it)).map(|it| it.code.name.clone()).collect())
        })
    }

    fn set_dropped(
        &self,
        dropped: bool,
        choose: impl FnOnce(&Codes, &Usage) -> Result<HashSet<String>>,
    ) -> Result<String> {
        let (edits, mut summary) = (self.store.edits()?, String::new());
        edits.change_codebook(|| -> Result<_> {
            let before = Codes(edits.codes()?);
            let chosen = choose(&before, &self.usage(&before)?)?;
            summary = match (dropped, chosen.len()) {
                (true, 0) => return Err(Error::not_found("The codebook has no unused starting code.")),
                (false, 0) => return Err(Error::not_found("No starting code has been dropped.")),
                (true, count) => format!("Dropped {}", counted(count, "unused starting code")),
                (false, count) => format!("Brought back {}", counted(count, "starting code")),
            };
            let mut after = before.clone();
            after
                .0
                .iter_mut()
                .filter(|it| chosen.contains(&it.code.name))
                .for_each(|it| it.dropped = dropped);
            Ok(write(&before, after, CodebookUndo { summary: summary.clone(), ..CodebookUndo::default() }))
        })?;
        Ok(summary)
    }
}
