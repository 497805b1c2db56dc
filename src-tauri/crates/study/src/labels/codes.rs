//! The codebook in memory, with its former names.

use fathom_analysis::words::capitalised;
use fathom_store::StoredCode;
use fathom_trace::Code;
use fathom_trace::text::one_line;

use super::starting::{KEYS, is_starting, keys};
use crate::{CodeDraft, Error, Result, Study};

pub(super) const MAX_NAME_CHARS: usize = 40;
const MAX_DEFINITION_CHARS: usize = 2000;
const OTHER: &str = "Other";

#[derive(Debug, Clone)]
pub struct Codes(pub Vec<StoredCode>);

impl Study {
    pub fn codes(&self) -> Result<Codes> {
        Ok(Codes(self.store.edits()?.codes()?))
    }
}

/// "Wrong tool!" is `wrong-tool`.
pub fn code_name(typed: &str) -> String {
    let typed = typed.to_lowercase();
    Vec::from_iter(typed.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())).join("-")
}

pub fn checked_name(typed: &str) -> Result<String> {
    let name = code_name(typed);
    // `label:any` has a meaning of its own.
    let fits = (1..=MAX_NAME_CHARS).contains(&name.chars().count()) && name != "any";
    let why =
        format!("A code's name has 1 to {MAX_NAME_CHARS} letters, digits and hyphens, and is not “any”.");
    fits.then_some(name).ok_or_else(|| Error::bad_input(why))
}

impl Codes {
    /// Retired or not, but none that is dropped.
    pub fn standing(&self) -> impl Iterator<Item = &StoredCode> {
        self.0.iter().filter(|code| code.stands() && !code.dropped)
    }

    /// Those of the standing codes.
    pub fn names(&self) -> Vec<&str> {
        self.standing().map(|it| it.code.name.as_str()).collect()
    }

    pub fn row(&self, name: &str) -> Option<usize> {
        self.0.iter().position(|it| it.code.name == name)
    }

    pub fn current<'a>(&'a self, name: &'a str) -> &'a str {
        self.row(name).map_or(name, |row| &self.0[row].current)
    }

    /// A code's title and definition.
    pub fn described(&self, name: &str) -> (String, String) {
        let code = self.row(name).map(|row| &self.0[row].code);
        code.map_or_else(
            || (name.into(), String::new()),
            |code| (code.title.clone(), code.definition.clone()),
        )
    }

    /// The row of the code that a name stands for today.
    pub fn find(&self, typed: &str) -> Result<usize> {
        self.row(self.current(&code_name(typed))).ok_or_else(|| {
            let names = self.standing().filter(|it| !it.code.retired).map(|it| it.code.name.as_str());
            let (typed, names) = (one_line(typed, 40), Vec::from_iter(names).join(", "));
            Error::bad_input(if names.is_empty() {
                format!("“{typed}” is not in the codebook, which is empty. Add it first.")
            } else {
                format!("“{typed}” is not in the codebook, which has: {names}.")
            })
        })
    }

    pub fn in_use(&self, typed: &str) -> Result<&Code> {
        let code = &self.0[self.find(typed)?].code;
        let retired =
            || Error::bad_input(format!("The code {} is retired. Bring it back to use it.", code.name));
        (!code.retired).then_some(code).ok_or_else(retired)
    }

    /// Gives the row of a new code, which stands at the end, or of a dropped one of that name.
    pub fn add(&mut self, draft: &CodeDraft, now: &str) -> Result<usize> {
        let typed = draft.name.as_deref().or(draft.title.as_deref()).unwrap_or_default();
        if let Some(row) =
            self.row(&code_name(typed)).filter(|row| self.0[*row].dropped && self.0[*row].stands())
        {
            // A field's code that was taken back leaves only its name.
            if !is_starting(&self.0[row].code.name) {
                let code = &mut self.0[row].code;
                (code.title, code.definition, code.group) = (title_of(typed), String::new(), OTHER.into());
            }
            self.describe(row, &CodeDraft { retired: Some(false), ..draft.clone() })?;
            return Ok(row);
        }
        let name = self.unused(typed)?;
        let position = self.0.iter().map(|it| it.position + 1).max().unwrap_or(0);
        let code = Code {
            name: name.clone(),
            title: title_of(typed),
            definition: String::new(),
            group: OTHER.into(),
            key: self.free_keys().next(),
            colour: position,
            retired: false,
        };
        self.0.push(StoredCode {
            code,
            current: name,
            position,
            created: now.into(),
            changed: String::new(),
            ancestors: Vec::new(),
            dropped: false,
        });
        self.describe(self.0.len() - 1, draft)?;
        Ok(self.0.len() - 1)
    }

    /// The new name gets a row of its own, and the old row points at it.
    pub fn rename(&mut self, row: usize, typed: &str) -> Result<usize> {
        let (mut renamed, former) = (self.0[row].clone(), self.0[row].code.name.clone());
        let own_row = self.row(&code_name(typed)).filter(|own| self.0[*own].current == former);
        let name = if own_row.is_some() { code_name(typed) } else { self.unused(typed)? };
        if code_name(&renamed.code.title) == former && name != former {
            renamed.code.title = title_of(typed);
        }
        if name != former && !renamed.ancestors.contains(&former) {
            renamed.ancestors.push(former);
        }
        (renamed.code.name, renamed.current) = (name.clone(), name);
        let target = own_row.unwrap_or(self.0.len());
        self.0.splice(target..own_row.map_or(target, |own| own + 1), [renamed]);
        self.merge(row, target);
        Ok(target)
    }

    pub fn merge(&mut self, row: usize, into: usize) {
        let (former, current) = (self.0[row].code.name.clone(), self.0[into].code.name.clone());
        for it in self.0.iter_mut().filter(|it| it.current == former) {
            it.current = current.clone();
        }
    }

    /// Sets all of a draft but its name. A dropped code comes back.
    pub fn describe(&mut self, row: usize, draft: &CodeDraft) -> Result<()> {
        let key = draft.key.as_ref().map(|key| Some(key.trim().to_lowercase()).filter(|key| !key.is_empty()));
        if let Some(Some(key)) = &key {
            if key.chars().count() != 1 || !KEYS.contains(key) {
                return Err(Error::bad_input(format!(
                    "A code's key is one of {KEYS} as the window uses the rest."
                )));
            }
            self.0
                .iter_mut()
                .filter(|it| it.stands())
                .for_each(|it| drop(it.code.key.take_if(|own| own == key)));
        }
        if draft.definition.as_ref().is_some_and(|text| text.chars().count() > MAX_DEFINITION_CHARS) {
            return Err(Error::bad_input(format!(
                "A definition may have up to {MAX_DEFINITION_CHARS} characters."
            )));
        }
        let is_returning = (self.0[row].code.retired || self.0[row].dropped) && draft.retired == Some(false);
        let key = key.or(is_returning.then(|| self.free_keys().next()));
        self.0[row].dropped = false;
        let code = &mut self.0[row].code;
        let line =
            |text: &Option<String>| text.as_deref().map(|it| one_line(it, 60)).filter(|it| !it.is_empty());
        code.title = line(&draft.title).unwrap_or(code.title.clone());
        code.group = line(&draft.group).unwrap_or(code.group.clone());
        code.definition = draft.definition.as_deref().unwrap_or(&code.definition).trim().into();
        code.colour = draft.colour.unwrap_or(code.colour);
        code.retired = draft.retired.unwrap_or(code.retired);
        code.key = key.unwrap_or(code.key.clone()).filter(|_| !code.retired);
        Ok(())
    }

    /// After rows of two codebooks were mixed: every name leads straight to a code, and no key is used twice.
    pub fn repair_after_merge(&mut self) {
        for row in 0..self.0.len() {
            let trail = std::iter::successors(Some(row), |at| self.row(&self.0[*at].current));
            let end = trail.take(self.0.len() + 1).find(|at| self.0[*at].stands());
            self.0[row].current = self.0[end.unwrap_or(row)].code.name.clone();
        }
        let mut free: Vec<_> = keys().collect();
        for it in self.0.iter_mut().filter(|it| it.stands()) {
            let place = free.iter().position(|key| it.code.key.as_ref() == Some(key));
            it.code.key = place.map(|place| free.remove(place));
        }
    }

    pub(super) fn free_keys(&self) -> impl Iterator<Item = String> {
        keys().filter(|key| self.standing().all(|it| it.code.key.as_ref() != Some(key)))
    }

    fn unused(&self, typed: &str) -> Result<String> {
        let name = checked_name(typed)?;
        match self.row(&name).map(|row| &self.0[row]) {
            None => Ok(name),
            Some(it) if it.stands() && it.dropped => Err(Error::bad_input(format!(
                "{name} is the name of a dropped code. To use that name, merge this code into it."
            ))),
            Some(it) if it.stands() => {
                Err(Error::bad_input(format!("There is a code called {name} already.")))
            }
            Some(it) => {
                Err(Error::bad_input(format!("{name} is a former name of {}. Choose another.", it.current)))
            }
        }
    }
}

fn title_of(typed: &str) -> String {
    let words =
        one_line(&if typed.contains(' ') { typed.into() } else { typed.replace(['-', '_'], " ") }, 60);
    capitalised(&words)
}
