//! Runs that are nested by naming their parents.

use std::collections::BTreeSet;

use fathom_trace::{Paths, Role};

use super::draft::Draft;
use super::table::{Column, Kind};
use crate::words;

impl Draft<'_> {
    /// A field whose values are other records' ids, and that the first of them lacks.
    pub fn find_parents(&mut self) {
        let table = self.table;
        let is_key = |column: &&Column| column.is_plain() && !column.name.is_above && column.name.depth == 0;
        let values = |column: &'_ Column| {
            BTreeSet::from_iter(
                (0..table.len()).filter_map(|row| Some((table.files[row], column.text(row)?.to_owned()))),
            )
        };
        let refers = |parent: &Column, node: &Column| {
            let is_own =
                (0..table.len()).any(|row| parent.text(row).is_some() && parent.text(row) == node.text(row));
            let is_id = node.name.has(words::ID) || node.name.has("name");
            is_id
                && !is_own
                && node.filled().count() == table.len()
                && values(node).len() == table.len()
                && values(parent).is_subset(&values(node))
        };
        let is_likely = |column: &&Column| {
            let has_roots = column.filled().count() < table.len();
            has_roots
                && (column.name.has("parent caller")
                    || (column.is_mostly(&[Kind::Text]) && column.name.has(words::ID)))
        };
        let mut pairs = self
            .free()
            .filter(is_key)
            .filter(is_likely)
            .flat_map(|parent| self.free().filter(is_key).map(move |node| (parent, node)));
        let found = pairs.find(|(parent, node)| refers(parent, node)).filter(|_| self.is_open(Role::Parent));
        drop(pairs);
        if let Some((parent, node)) = found {
            self.mapping.set(Role::Parent, Paths::one(&parent.path));
            self.mapping.set(Role::Node, Paths::one(&node.path));
        }
    }
}
