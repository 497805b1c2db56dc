//! The runs to look at again, because a code came after their review.

use fathom_analysis::coding::Coded;
use fathom_store::{Judgements, Reader, RunSet};

use super::{Coding, readings};
use crate::labels::{Codes, code_name, user};
use crate::{Result, Study};

/// No review of it had the code, or the user's own had not.
pub(super) fn is_due(run: &Coded, code: &str, user: &str) -> bool {
    run.needs_recheck(code, None) || run.needs_recheck(code, Some(user))
}

/// Those of the codes in use that `typed` means; None means all.
fn in_use<'a>(codes: &'a Codes, typed: Option<&str>) -> Vec<&'a str> {
    let name = typed.map(code_name);
    let offered = codes.standing().filter(|it| !it.code.retired).map(|it| it.code.name.as_str());
    offered.filter(|code| name.as_ref().is_none_or(|name| codes.current(name) == *code)).collect()
}

/// What `recheck:` matches.
pub(crate) fn runs_to_recheck(reader: &Reader, code: Option<&str>) -> fathom_store::Result<RunSet> {
    let (coding, user) = (Coding::read(reader, false)?, user(reader)?);
    let codes = in_use(&coding.codes, code);
    let due = coding.runs.iter().filter(|(_, run)| codes.iter().any(|code| is_due(run, code, &user)));
    Ok(due.map(|(number, _)| *number).collect())
}

impl Study {
    /// The codes that the user's review of a run says nothing of; none if they have not reviewed it.
    pub(crate) fn codes_to_recheck(&self, number: i64) -> Result<Vec<String>> {
        Ok(self.store.read(|reader| {
            let said = Judgements {
                labels: reader.labels_of(number)?.into_iter().map(|it| (number, it)).collect(),
                marks: reader.marks_of(number)?.into_iter().map(|it| (number, it)).collect(),
            };
            let (codes, user) = (Codes(reader.codes()?), user(reader)?);
            let run = readings::of_runs(reader, &said, &codes)?.remove(&number).unwrap_or_default();
            let due = in_use(&codes, None).into_iter().filter(|code| run.needs_recheck(code, Some(&user)));
            Ok(due.map(Into::into).collect())
        })?)
    }
}
