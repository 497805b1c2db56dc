//! A mapping in the making: the roles that are decided, and the columns that are still free.

use fathom_trace::{Doubt, Mapping, Paths, Role};

use super::table::{Column, Table};
use crate::leaves::is_within;
use crate::table::columns::ANSWER_BY_METHOD;

pub struct Draft<'t> {
    pub table: &'t Table,
    pub mapping: Mapping,
    pub doubts: Vec<Doubt>,
}

/// A column, and how well it fits a role. A known name is worth about 100, and a telling word about 60.
pub type Fit<'t> = (&'t Column, i32);

impl<'t> Draft<'t> {
    pub fn column(&self, role: Role) -> Option<&'t Column> {
        self.table.get(self.mapping.paths(role).first()?)
    }

    pub fn is_open(&self, role: Role) -> bool {
        !self.mapping.decides(role)
    }

    pub fn free(&self) -> impl Iterator<Item = &'t Column> {
        let taken = Vec::from_iter(self.mapping.columns());
        let is_free = move |column: &&Column| !taken.iter().any(|path| is_within(&column.path, path));
        self.table.columns.iter().filter(|column| !column.name.is_secret).filter(is_free)
    }

    /// The free columns that `fit` gives a value, best first. One that lies deeper is worth less.
    pub fn ranked(&self, fit: impl Fn(&Column) -> Option<i32>) -> Vec<Fit<'t>> {
        let worth = |column: &'t Column| {
            let name = &column.name;
            Some((column, fit(column)? - 8 * name.depth - if name.is_above { 12 } else { 0 }))
        };
        let mut fits: Vec<_> =
            self.free().filter(|column| !column.path.starts_with('(')).filter_map(worth).collect();
        fits.retain(|(_, worth)| *worth > 0);
        fits.sort_by_key(|(_, worth)| -worth);
        fits
    }

    /// Gives an open role to the best column, and to the others that stand in for it in rows that lack it.
    pub fn assign(&mut self, role: Role, fits: &[Fit]) {
        let Some((best, worth)) = fits.first().filter(|_| self.is_open(role)) else { return };
        let mut chosen = vec![*best];
        // The sampled rows may all be of one method.
        let is_by_method = |column: &Column| column.name.place_among(ANSWER_BY_METHOD).is_some();
        let stands_in = |a: &Column, b: &Column| {
            a.alternates_with(b) || (is_by_method(a) && is_by_method(b) && (a.is_empty() || b.is_empty()))
        };
        for (column, own) in &fits[1..] {
            if *own >= (*worth - 45).min(50) && chosen.iter().all(|other| stands_in(column, other)) {
                chosen.push(column);
            }
        }
        self.mapping.set(role, Paths(chosen.into_iter().map(|column| column.path.clone()).collect()));
    }

    pub fn choose(&mut self, role: Role, fit: impl Fn(&Column) -> Option<i32>) {
        let fits = self.ranked(fit);
        self.assign(role, &fits);
    }

    /// The value of a role in one row.
    pub fn text(&self, role: Role, row: usize) -> Option<&'t str> {
        self.mapping.paths(role).iter().find_map(|path| self.table.get(path)?.text(row))
    }

    /// The rows of each sample, over all files or within each.
    pub fn samples(&self, is_within_files: bool) -> Vec<Vec<usize>> {
        let file = |row: usize| is_within_files.then(|| self.table.files[row]);
        let role = if self.mapping.has(Role::Id) { Role::Id } else { Role::Question };
        self.table.group(|row| Some((file(row), self.text(Role::Dataset, row), self.text(role, row)?)))
    }
}
