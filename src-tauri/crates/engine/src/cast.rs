//! Who takes part in a run.

use std::collections::BTreeSet;
use std::time::Duration;

use fathom_trace::Price;
use serde_json::Value;

use crate::{Embedder, Model, Sandbox};

pub struct Cast<'a> {
    pub root: Priced<'a, dyn Model + 'a>,
    /// Serves sub-calls and nested runs, and reads chunks. The root model does, if absent.
    pub helper: Option<Priced<'a, dyn Model + 'a>>,
    /// Ranks passages, in place of a search by words.
    pub embedder: Option<Priced<'a, dyn Embedder + 'a>>,
    pub sandbox: &'a dyn Sandbox,
    pub normaliser: &'a dyn Normaliser,
    pub library: Option<&'a dyn Library>,
}

impl<'a> Cast<'a> {
    /// One model at no known price.
    pub fn of(model: &'a dyn Model, sandbox: &'a dyn Sandbox) -> Self {
        let root = Priced { model, price: None };
        Self { root, helper: None, embedder: None, sandbox, normaliser: &Verbatim, library: None }
    }

    /// The models that the user's own server runs. A name that a hosted service answers to as well is left out.
    pub(crate) fn own_models(&self) -> BTreeSet<&'a str> {
        let models = [Some(&self.root), self.helper.as_ref()].into_iter().flatten();
        let embedder = self.embedder.iter().map(|it| (it.model.name(), it.model.is_on_own_server()));
        let all =
            Vec::from_iter(models.map(|it| (it.model.name(), it.model.is_on_own_server())).chain(embedder));
        all.iter().map(|(name, _)| *name).filter(|name| !all.contains(&(name, false))).collect()
    }

    /// The model that works at `level`, where the root is 0.
    pub(crate) fn at(&self, level: usize) -> &Priced<'a, dyn Model + 'a> {
        self.helper.as_ref().filter(|_| level > 0).unwrap_or(&self.root)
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

/// Data that the model's code can read, and that is too large to be its `context`.
pub trait Library: Sync {
    /// Python whose `__all__` joins the REPL's names. It reaches [`Self::look_up`] through `_look_up(request)`.
    fn source(&self) -> &str;
    /// The time for one cell, looking up included.
    fn cell_time(&self) -> Duration;
    /// An error is raised in the code, as a `LookupError`.
    fn look_up(&self, request: Value) -> Result<Value, String>;
}
