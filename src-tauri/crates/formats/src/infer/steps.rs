//! Which records are steps, and where a run keeps them.

use std::collections::BTreeMap;

use fathom_trace::{Mapping, Paths, Role};

use super::answers::expected_by_name;
use super::draft::Draft;
use super::score::score_by_name;
use super::step_fields::{chat_column, roles_by_kind, roles_in};
use super::table::{Column, Kind, Table};
use super::task::id_by_name;
use crate::json::Json;
use crate::leaves::is_within;
use crate::messages::chat;
use crate::words::{self, Name};

/// The roles of a step's fields, and how surely the records are steps.
#[derive(Default, Clone)]
pub struct StepRoles {
    pub roles: BTreeMap<Role, Vec<String>>,
    pub worth: i32,
}

fn counter(table: &Table) -> Option<&Column> {
    let is_counter =
        |name: &Name| name.depth == 0 && name.has(words::STEP) && name.is_only(&[words::STEP, words::ID]);
    let is_singular = |name: &Name| !name.own.iter().any(|word| word.ends_with('s'));
    table
        .own()
        .find(|column| is_counter(&column.name) && is_singular(&column.name) && column.is_whole_numbers())
}

impl StepRoles {
    /// None unless the rows are steps. `is_named` says that their list's name calls them so.
    pub fn of(table: &Table, is_named: bool) -> Option<Self> {
        let by_kind = roles_by_kind(table);
        let has_kinds = by_kind.is_some();
        let chat =
            || chat_column(table).map(|column| BTreeMap::from([(Role::StepChat, vec![column.path.clone()])]));
        let mut roles =
            by_kind.or_else(|| chat().filter(|_| is_named)).unwrap_or_else(|| roles_in(table, None));
        let has = |role| roles.contains_key(&role);
        let (speaks, acts) =
            (has(Role::StepMessage) || has(Role::StepChat), has(Role::StepCode) || has(Role::StepTool));
        let counter = counter(table);
        let top = |fit: fn(&Name) -> Option<i32>| {
            table.own().any(|it| it.name.depth == 0 && !it.is_empty() && fit(&it.name) >= Some(70))
        };
        let is_run = !has_kinds
            && (top(expected_by_name)
                || (counter.is_none() && !is_named && (top(id_by_name) || top(score_by_name))));
        let marks = [speaks, acts, acts && has(Role::StepOutput), counter.is_some(), is_named, has_kinds];
        let worth = marks.into_iter().filter(|mark| *mark).count() as i32;
        if is_run || !(speaks || acts) || worth < 2 || (worth == 2 && speaks && acts) {
            return None;
        }
        roles.extend(counter.map(|column| (Role::StepNumber, vec![column.path.clone()])));
        let depth = table.own().find(|column| column.name.whole == "depth" && column.is_whole_numbers());
        roles.extend(depth.map(|column| (Role::StepDepth, vec![column.path.clone()])));
        Some(Self { roles, worth })
    }

    /// Whether the steps are rather the items of a list that each record holds.
    pub fn lie_in_lists(&self, table: &Table) -> bool {
        let lists: Vec<_> = table.own().filter(|column| column.is_mostly(&[Kind::Records])).collect();
        self.roles.values().flatten().any(|path| lists.iter().any(|list| is_within(path, &list.path)))
    }

    pub fn complete(self, mapping: &mut Mapping) {
        for (role, mut paths) in self.roles {
            paths.retain(|path| mapping.assigned().all(|(other, own)| !other.is_of_a_step() || own != path));
            if !mapping.decides(role) && !paths.is_empty() {
                mapping.set(role, Paths(paths));
            }
        }
    }

    /// The roles of a file's own records, if those are steps.
    pub fn of_records(table: &Table) -> Option<Self> {
        let mut found = Self::of(table, false)?;
        let is_event = found.roles.contains_key(&Role::StepKind);
        let is_shared = |column: &&Column| {
            column.present * 2 > table.len()
                && (is_event || column.distinct() < table.len() || table.len() == 1)
        };
        let names_a_run = |column: &&Column| {
            let name = &column.name;
            let is_setting = name.is_only(&[words::MODEL, words::ARM, words::REPEAT, words::ID, "name"])
                && !name.is_only(&[words::ID, "name agent"]);
            let is_id = (name.has(words::RUN) && name.is_only(&[words::RUN, words::ID]))
                || (id_by_name(name) >= Some(52) && name.has(words::SAMPLE));
            name.depth == 0 && column.is_plain() && !column.is_prose() && (is_id || (is_setting && !is_event))
        };
        let keys: Vec<_> =
            table.own().filter(is_shared).filter(names_a_run).map(|column| column.path.clone()).collect();
        let is_one_each = table.len() > 1
            && !is_event
            && counter(table).is_none_or(|it| it.distinct() == 1)
            && table.own().any(|it| id_by_name(&it.name) >= Some(70) && it.distinct() == table.len());
        found.roles.insert(Role::GroupBy, keys);
        let is_counted = is_event || counter(table).is_some();
        (!is_one_each && (is_counted || !found.lie_in_lists(table))).then_some(found)
    }
}

fn holds_chats(column: &Column) -> bool {
    column
        .share(|cell| cell.kind == Kind::Records && chat::holds_messages(&Json::new(&cell.text, &cell.text)))
        > 0.5
}

impl Draft<'_> {
    pub fn is_chat(&self) -> bool {
        self.column(Role::Steps).is_some_and(holds_chats)
    }

    pub fn find_steps(&mut self) {
        let roles = |column: &Column| {
            let is_named = column.name.has(words::STEP) || column.name.has(words::STEPS);
            StepRoles::of(&Table::within(column), is_named)
        };
        let fits = self.ranked(|column| {
            let is_side_by_side = column.is_mostly(&[Kind::Object])
                && (column.name.has(words::STEP) || column.name.has(words::STEPS))
                && !self
                    .table
                    .own()
                    .any(|it| is_within(&it.path, &column.path) && it.is_mostly(&[Kind::Records]));
            if column.name.is_above
                || column.name.is_numbered
                || !(is_side_by_side || column.is_mostly(&[Kind::Records]))
            {
                return None;
            }
            if !holds_chats(column) {
                return roles(column).map(|roles| 40 + 10 * roles.worth);
            }
            // Messages that were only sent are a prompt.
            let has_reply = column.filled().any(|cell| {
                ["assistant", "\"ai\"", "\"gpt\"", "\"model\"", "agent"]
                    .iter()
                    .any(|it| cell.text.contains(it))
            });
            let is_prompt = column.name.has("prompt input request fewshot examples judge");
            let is_known = chat::LISTS.iter().position(|name| *name == column.path);
            is_known.map(|place| 120 - place as i32).or((has_reply && !is_prompt).then_some(95))
        });
        // Only chats can stand in for each other, as their steps need no roles.
        let chats = fits.iter().take_while(|(column, _)| holds_chats(column)).count();
        self.assign(Role::Steps, &fits[..fits.len().min(chats.max(1))]);
        let Some(steps) = self.column(Role::Steps).filter(|column| !holds_chats(column)) else { return };
        let within = Table::within(steps);
        let found = StepRoles::of(&within, true)
            .unwrap_or_else(|| StepRoles { roles: roles_in(&within, None), worth: 0 });
        found.complete(&mut self.mapping);
        // A nested run has its own steps, under the same name.
        let holds_runs = |column: &Column| {
            let inner = if column.is_mostly(&[Kind::Object]) { None } else { Some(Table::within(column)) };
            inner.is_some_and(|inner| inner.get(&steps.path).is_some_and(|it| it.is_mostly(&[Kind::Records])))
        };
        self.choose(Role::Children, |column| {
            (!column.name.is_above && !column.name.is_numbered && holds_runs(column)).then_some(60)
        });
        if let Some(column) =
            within.own().find(|column| holds_runs(column)).filter(|_| self.is_open(Role::StepChildren))
        {
            self.mapping.set(Role::StepChildren, Paths::one(&column.path));
            for paths in self
                .mapping
                .roles
                .iter_mut()
                .filter(|(role, _)| role.is_of_a_step() && **role != Role::StepChildren)
                .filter_map(|(_, paths)| paths.as_mut())
            {
                paths.0.retain(|path| !is_within(path, &column.path));
            }
        }
        self.find_parents();
    }
}
