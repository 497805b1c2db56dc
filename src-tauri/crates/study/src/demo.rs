//! Keeps the demo apart from the user's own runs. Queries do that by themselves; lists of labels and counts use this.

use std::collections::{BTreeSet, HashSet};

use fathom_trace::short_id;

use crate::experiment::within;
use crate::{DemoShare, Result, Study};

/// The scripted authors of the demo's labels.
pub const AUTHORS: [&str; 2] = ["demo script A", "demo script B"];
/// A query for the demo's own runs.
pub const RUNS: &str = "is:demo -is:rerun";
/// Under a figure or a table that has any of the demo in it.
pub const NOTE: &str =
    "It includes the demo's runs, which are invented and say nothing about any real model.";

pub fn story_id() -> String {
    short_id(&["the demo's story"])
}

/// The ids of the demo's runs, if it is left out.
pub(crate) struct LeftOut(Option<HashSet<String>>);

impl LeftOut {
    /// Whether a label or a mark is left out. A colleague's file can bring the scripted labels without their runs.
    pub fn covers(&self, run: &str, author: &str) -> bool {
        self.0.as_ref().is_some_and(|ids| ids.contains(run) || AUTHORS.contains(&author))
    }
}

impl Study {
    pub(crate) fn left_out(&self) -> Result<LeftOut> {
        Ok(self.store.read(|reader| {
            let is_left_out = reader.sets_demo_apart()? || reader.demo_counts()?[0] == 0;
            Ok(LeftOut(is_left_out.then(|| reader.demo_ids()).transpose()?.map(HashSet::from_iter)))
        })?)
    }

    /// What these queries make of the demo. Both counts are 0 unless the study has runs of its own too.
    pub fn demo_share(&self, queries: &[String]) -> Result<DemoShare> {
        let (mut shown, mut fitting) = (BTreeSet::new(), BTreeSet::new());
        if self.store.read(|reader| reader.sets_demo_apart())? {
            for typed in queries {
                let query = self.query(typed)?;
                shown.extend(self.store.read(|reader| reader.matching_demo(&query))?);
                let query = query.with_demo();
                fitting.extend(self.store.read(|reader| reader.matching_demo(&query))?);
            }
        }
        Ok(DemoShare { shown: shown.len() as u32, left_out: fitting.difference(&shown).count() as u32 })
    }

    /// For a query that names files: it asks for the demo too, if they hold no other runs.
    pub fn reaching_demo(&self, typed: String) -> Result<String> {
        if self.demo_share(std::slice::from_ref(&typed))?.left_out == 0 {
            return Ok(typed);
        }
        let query = self.query(&typed)?;
        let has_own = !self.store.read(|reader| reader.matching(&query))?.is_empty();
        Ok(if has_own { typed } else { within(&typed, "is:demo") })
    }
}
