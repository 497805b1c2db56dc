//! Pairs of runs, and their diffs.

use fathom_analysis::diff::{self, DiffRow, FieldDiff};
use fathom_store::Texts;
use fathom_trace::{PairBasis, StepPath};

use crate::{Change, DiffView, LoadedRun, Page, Pair, PairPage, Result, Study};

impl Study {
    /// Samples at two depths, of which either run matches `query`.
    pub fn pairs(&self, query: &str, change: Option<Change>, page: Page) -> Result<PairPage> {
        let query = self.query(query)?;
        Ok(self.store.read(|reader| {
            let (counts, pairs) = reader.pairs(&query, change, page)?;
            let summary = |run| reader.summary(run, Texts::Clipped);
            let pairs = pairs
                .into_iter()
                .map(|(a, b, change, basis)| Ok(Pair { a: summary(a)?, b: summary(b)?, change, basis }));
            let total = change.map_or(counts.iter().sum(), |change| counts[change as usize]);
            let [broke, fixed, same, unscored] = counts;
            Ok(PairPage {
                total,
                broke,
                fixed,
                same,
                unscored,
                pairs: pairs.collect::<fathom_store::Result<_>>()?,
            })
        })?)
    }

    pub fn diff(&self, a: &str, b: &str) -> Result<DiffView> {
        let (a, b) = (self.load(a)?, self.load(b)?);
        let view = a.diff(&b, self.pairing(&a, &b)?);
        Ok(DiffView {
            labels_a: self.labels_of(&a)?,
            labels_b: self.labels_of(&b)?,
            cause_a: self.cause(&a)?,
            cause_b: self.cause(&b)?,
            ..view
        })
    }

    pub fn pairing(&self, a: &LoadedRun, b: &LoadedRun) -> Result<Option<PairBasis>> {
        Ok(match a.number.zip(b.number) {
            Some((a, b)) => self.store.read(|reader| reader.pair_basis(a, b))?,
            None => [(a, b), (b, a)]
                .iter()
                .any(|(live, other)| live.summary.parent.as_ref() == Some(&other.summary.id))
                .then_some(PairBasis::Confirmed),
        })
    }

    /// The rows of the runs nested in two sub-calls.
    pub fn diff_nested(
        &self,
        a: &str,
        call_a: Option<&StepPath>,
        b: &str,
        call_b: Option<&StepPath>,
    ) -> Result<Vec<DiffRow>> {
        Ok(diff::diff_nested(&self.load(a)?.run, call_a, &self.load(b)?.run, call_b))
    }

    /// A word diff of two steps, field by field.
    pub fn diff_steps(
        &self,
        a: &str,
        step_a: Option<&StepPath>,
        b: &str,
        step_b: Option<&StepPath>,
    ) -> Result<Vec<FieldDiff>> {
        Ok(diff::diff_steps(&self.load(a)?.run, step_a, &self.load(b)?.run, step_b))
    }
}

impl LoadedRun {
    /// A re-run has no score but Fathom's, which its record lacks.
    fn as_scored(&self) -> std::borrow::Cow<'_, fathom_trace::Run> {
        let mut run = std::borrow::Cow::Borrowed(&*self.run);
        if run.parent.is_some() && run.score.is_none() && self.summary.score.is_some() {
            run.to_mut().score = self.summary.score;
        }
        run
    }

    /// With no labels or causes.
    pub fn diff(&self, other: &Self, pairing: Option<PairBasis>) -> DiffView {
        DiffView {
            diff: diff::diff(&self.as_scored(), &other.as_scored(), pairing.is_some()),
            pairing,
            reading_a: self.reading_view(),
            reading_b: other.reading_view(),
            labels_a: Vec::new(),
            labels_b: Vec::new(),
            cause_a: None,
            cause_b: None,
            a: self.summary.clone().clipped(),
            b: other.summary.clone().clipped(),
        }
    }
}
