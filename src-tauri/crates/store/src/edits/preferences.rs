//! What makes a condition, the names of conditions, baselines, prices, and the names of the author and the study.

use std::collections::BTreeMap;

use fathom_trace::{Preferences, Price};

use crate::{Edits, Reader, Result, db};

const CONDITION_KEYS: &str = "condition_keys";
const BASELINES: &str = "baselines";
const REPEATS: &str = "repeats";
const AUTHOR: &str = "author";
const STUDY_NAME: &str = "study_name";

impl Edits {
    /// The name that the user chose to label under.
    pub fn set_author(&self, name: Option<&str>) -> Result<()> {
        self.change("REPLACE INTO preference VALUES (?, ?)", (AUTHOR, serde_json::to_string(&name)?))
    }

    pub fn set_study_name(&self, name: &str) -> Result<()> {
        self.change("REPLACE INTO preference VALUES (?, ?)", (STUDY_NAME, serde_json::to_string(name)?))
    }

    pub fn set_condition_keys(&self, keys: Option<&[String]>) -> Result<()> {
        self.change("REPLACE INTO preference VALUES (?, ?)", (CONDITION_KEYS, serde_json::to_string(&keys)?))
    }

    pub fn set_baselines(&self, settings: &[BTreeMap<String, String>]) -> Result<()> {
        self.change("REPLACE INTO preference VALUES (?, ?)", (BASELINES, serde_json::to_string(settings)?))
    }

    pub fn set_repeats(&self, ruled: &BTreeMap<String, bool>) -> Result<()> {
        self.change("REPLACE INTO preference VALUES (?, ?)", (REPEATS, serde_json::to_string(ruled)?))
    }

    pub fn name_condition(&self, settings: &BTreeMap<String, String>, name: Option<&str>) -> Result<()> {
        let settings = serde_json::to_string(settings)?;
        match name {
            Some(name) => self.change("REPLACE INTO condition_name VALUES (?, ?)", (settings, name)),
            None => self.change("DELETE FROM condition_name WHERE settings = ?", [settings]),
        }
    }

    pub fn set_price(&self, price: &Price) -> Result<()> {
        let Price { model, date, input, cached_input, output, note, .. } = price;
        self.change(
            "REPLACE INTO price VALUES (?, ?, ?, ?, ?, ?)",
            (model, date, input, cached_input, output, note),
        )
    }

    /// False if there was none.
    pub fn remove_price(&self, model: &str, date: &str) -> Result<bool> {
        Ok(self
            .changing(|db| db::run(db, "DELETE FROM price WHERE model = ? AND date = ?", [model, date]))?
            > 0)
    }
}

impl Reader {
    /// The name that the user chose to label under.
    pub fn author(&self) -> Result<Option<String>> {
        let sql = "SELECT value ->> '$' FROM preference WHERE name = ?";
        Ok(db::column::<Option<String>>(&self.db, sql, [AUTHOR])?.pop().flatten())
    }

    pub fn study_name(&self) -> Result<Option<String>> {
        Ok(db::column(&self.db, "SELECT value ->> '$' FROM preference WHERE name = ?", [STUDY_NAME])?.pop())
    }

    pub fn preferences(&self) -> Result<Preferences> {
        let [keys, baselines, repeats] = [CONDITION_KEYS, BASELINES, REPEATS].map(|name| {
            db::column::<String>(&self.db, "SELECT value FROM preference WHERE name = ?", [name])
        });
        let names =
            db::rows(&self.db, "SELECT settings, name FROM condition_name ORDER BY rowid", [], |row| {
                Ok((serde_json::from_str(&row.get::<_, String>(0)?)?, row.get(1)?))
            })?;
        let prices = db::rows(&self.db, "SELECT * FROM price ORDER BY model, date", [], |row| {
            let (model, date, input, cached_input, output, note) = row.try_into()?;
            Ok(Price { model, date, input, cached_input, output, note, edited: true })
        })?;
        let condition_keys = serde_json::from_str(keys?.first().map_or("null", String::as_str))?;
        let baselines = serde_json::from_str(baselines?.first().map_or("[]", String::as_str))?;
        let repeats = serde_json::from_str(repeats?.first().map_or("{}", String::as_str))?;
        Ok(Preferences { condition_keys, repeats, condition_names: names, baselines, prices })
    }
}
