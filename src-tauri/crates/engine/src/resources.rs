//! The models and the sandbox that a run uses.

use std::collections::BTreeSet;

use fathom_trace::Price;

use crate::{Embedder, Library, Model, Sandbox};

pub struct RunResources<'a> {
    pub root: Priced<'a, dyn Model + 'a>,
    /// Serves sub-calls and nested runs, and reads chunks. The root model does, if absent.
    pub helper: Option<Priced<'a, dyn Model + 'a>>,
    /// The helper serves only the root's plain calls, as in the reference library.
    pub helper_is_for_root: bool,
    /// Ranks passages, in place of a search by words.
    pub embedder: Option<Priced<'a, dyn Embedder + 'a>>,
    pub sandbox: &'a dyn Sandbox,
    pub normaliser: &'a dyn Normaliser,
    pub library: Option<&'a dyn Library>,
}

impl<'a> RunResources<'a> {
    /// One model at no known price.
    pub fn of(model: &'a dyn Model, sandbox: &'a dyn Sandbox) -> Self {
        let root = Priced { model, price: None };
        Self {
            root,
            helper: None,
            helper_is_for_root: false,
            embedder: None,
            sandbox,
            normaliser: &Verbatim,
            library: None,
        }
    }

    /// The models that the user's own server runs. A name that a hosted service answers to as well is left out.
    pub(crate) fn own_models(&self) -> BTreeSet<&'a str> {
        let models = [Some(&self.root), self.helper.as_ref()].into_iter().flatten();
        let embedder = self.embedder.iter().map(|it| (it.model.name(), it.model.is_on_own_server()));
        let all =
            Vec::from_iter(models.map(|it| (it.model.name(), it.model.is_on_own_server())).chain(embedder));
        all.iter().map(|(name, _)| *name).filter(|name| !all.contains(&(name, false))).collect()
    }

    /// The model that takes the turns of a run at `level`, where the root is 0.
    pub(crate) fn for_run(&self, level: usize) -> &Priced<'a, dyn Model + 'a> {
        self.helper.as_ref().filter(|_| level > 0 && !self.helper_is_for_root).unwrap_or(&self.root)
    }

    /// The model that answers a plain call at `level`, where the root's calls are at 1.
    pub(crate) fn for_call(&self, level: usize) -> &Priced<'a, dyn Model + 'a> {
        self.helper.as_ref().filter(|_| level == 1).unwrap_or(self.for_run(level))
    }
}

pub struct Priced<'a, M: ?Sized> {
    pub model: &'a M,
    pub price: Option<Price>,
}

/// Gives equal keys to answers that a vote should count together.
pub trait Normaliser: Sync {
    /// For an answer to the sample's own question.
    fn answer(&self, text: &str) -> String;
    /// For an answer to any other.
    fn finding(&self, text: &str) -> String;
}

struct Verbatim;

impl Normaliser for Verbatim {
    fn answer(&self, text: &str) -> String {
        text.to_owned()
    }

    fn finding(&self, text: &str) -> String {
        text.to_owned()
    }
}
