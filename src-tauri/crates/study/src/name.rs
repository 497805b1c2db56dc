//! What a study is called.

use fathom_trace::text::one_line;

use crate::{Error, Result, Study};

const MAX_CHARS: usize = 80;

impl Study {
    /// The name that the user gave it, or else its folder's.
    pub fn name(&self) -> Result<String> {
        if let Some(name) = self.store.read(|reader| reader.study_name())? {
            return Ok(name);
        }
        let folder = self.folder().canonicalize()?;
        // The default folder is called "study".
        let name = folder.file_name().filter(|name| *name != "study");
        Ok(name.map_or("My study".into(), |name| name.to_string_lossy().into_owned()))
    }

    /// Its folder stays where it is.
    pub fn rename(&self, typed: &str) -> Result<()> {
        Ok(self.store.edits()?.set_study_name(&Self::checked_name(typed)?)?)
    }

    pub fn checked_name(typed: &str) -> Result<String> {
        let name = one_line(&typed.replace(char::is_control, " "), MAX_CHARS);
        Some(name).filter(|name| !name.is_empty()).ok_or_else(|| Error::bad_input("A study needs a name."))
    }
}
