//! What a rule found, and where.

use fathom_trace::{Field, Place, StepPath};

use super::{Flag, Role};

const LONGEST_QUOTE: usize = 200;

/// A flag that does not yet know its code.
pub(super) struct Detection {
    step: Option<StepPath>,
    quoted: Option<(Place, String)>,
    evidence: String,
    /// What it explains in this run, if that is not what its code usually does.
    pub role: Option<Role>,
}

impl Detection {
    pub fn new(step: Option<StepPath>, evidence: String) -> Self {
        Self { step, quoted: None, evidence, role: None }
    }

    pub fn in_step(step: StepPath, (field, index): (Field, usize), part: &str, evidence: String) -> Self {
        let place = Place { step: Some(step.clone()), field, index: index as u32 };
        Self::new(Some(step), evidence).quoting(place, part)
    }

    /// An empty text has no place in a run.
    pub fn quoting(self, place: Place, part: &str) -> Self {
        let quote = excerpt(part);
        Self { quoted: (!quote.is_empty()).then(|| (place, quote.to_owned())), ..self }
    }

    /// Quotes `part` of the root run's input.
    pub fn quoting_context(self, part: &str) -> Self {
        self.quoting(Place::of_run(Field::Context), part)
    }

    pub fn in_role(self, role: Role) -> Self {
        Self { role: Some(role), ..self }
    }

    /// Otherwise it happened, and is not why the answer is wrong.
    pub fn cause_if(self, did_harm: bool) -> Self {
        if did_harm { self } else { self.in_role(Role::Symptom) }
    }

    pub fn flag(self, code: &'static str) -> Flag {
        let (place, quote) = self.quoted.unzip();
        Flag { code, place, step: self.step, quote, evidence: self.evidence, rank: None }
    }
}

pub(super) fn excerpt(text: &str) -> &str {
    let text = text.trim();
    text.char_indices().nth(LONGEST_QUOTE).map_or(text, |(end, _)| text[..end].trim_end())
}
