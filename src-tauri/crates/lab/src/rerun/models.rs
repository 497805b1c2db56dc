//! The models that a re-run asks: the user's, or the built-in script.

use fathom_analysis::score::{self, Scorer};
use fathom_demo::{DemoModel, Script};
use fathom_engine::{
    Embedder, Job, Model, Normaliser, Priced, ProviderModel, RunResources, Sandbox, Strategy, Tuning, tokens,
};
use fathom_study::{Error, LoadedRun, Result};
use fathom_trace::text::counted;
use fathom_trace::{Price, Sample, settings};

use super::Prepared;
use crate::{Lab, ModelChoice, ModelRole, OtherModel, RerunRequest};

/// A context below this fits most windows, and a server that it does not fit says so cheaply.
const WORTH_A_LOOK_BYTES: usize = 500_000;

pub struct Models {
    root: (Box<dyn Model>, Option<Price>),
    helper: Option<(ProviderModel, Option<Price>)>,
    helper_is_for_root: bool,
    embedder: Option<(ProviderModel, Option<Price>)>,
    normaliser: Scored,
}

impl Lab {
    pub(super) fn connect_models(
        &self,
        request: &RerunRequest,
        original: &LoadedRun,
        prepared: &Prepared,
    ) -> Result<Models> {
        let (job, normaliser) = (&prepared.job, Scored(prepared.scorer));
        if request.demo {
            let script = Script::of(job.question.as_deref(), &job.context.text).ok_or_else(no_script)?;
            let repeat = original.run.settings.number(settings::REPEAT).unwrap_or(1);
            let root = Box::new(DemoModel::new(script, job.limits, repeat as usize));
            return Ok(Models {
                root: (root, None),
                helper: None,
                helper_is_for_root: false,
                embedder: None,
                normaliser,
            });
        }
        let is_large = job.context.text.len() > WORTH_A_LOOK_BYTES;
        let needs_window = match job.strategy {
            Strategy::Chunking | Strategy::Rag => true,
            strategy => strategy.sends_whole_context() && is_large,
        };
        let connect = |choice: ModelChoice, tuning: Tuning, role| -> Result<_> {
            let price = self.priced_within(&job.budget, &choice, role)?;
            let model = self.connect_beside(&request.root(), &choice, tuning, needs_window)?;
            Ok((model, price))
        };
        let chosen = &prepared.models;
        let (root, price) = connect(request.root(), chosen.root, ModelRole::Root)?;
        let helper = chosen
            .helper
            .as_ref()
            .map(|(it, tuning)| connect(request.beside_root(it), *tuning, ModelRole::Helper));
        let embed = |it: &OtherModel| {
            connect(request.beside_root(it), Tuning { window: it.window, ..chosen.root }, ModelRole::Embedder)
        };
        Ok(Models {
            root: (Box::new(root), price),
            helper: helper.transpose()?,
            helper_is_for_root: chosen.helper_is_for_root,
            embedder: chosen.embedder.as_ref().map(embed).transpose()?,
            normaliser,
        })
    }
}

impl Models {
    pub fn resources<'a>(&'a self, sandbox: &'a dyn Sandbox) -> RunResources<'a> {
        let (helper, embedder) = (self.helper.as_ref(), self.embedder.as_ref());
        RunResources {
            root: Priced { model: &*self.root.0, price: self.root.1.clone() },
            helper: helper.map(|(model, price)| Priced { model: model as &dyn Model, price: price.clone() }),
            helper_is_for_root: self.helper_is_for_root,
            embedder: embedder
                .map(|(model, price)| Priced { model: model as &dyn Embedder, price: price.clone() }),
            sandbox,
            normaliser: &self.normaliser,
            library: None,
        }
    }

    /// Of whichever model does the helpers' work.
    pub fn helper_window(&self) -> Option<u64> {
        self.helper.as_ref().map_or(self.root.0.window(), |(helper, _)| helper.window())
    }

    pub fn check_fit(&self, job: &Job) -> Result<()> {
        check_fit(job, self.root.0.name(), self.root.0.window())
    }
}

pub fn check_fit(job: &Job, model: &str, window: Option<u64>) -> Result<()> {
    let size = tokens::likely(job.context.text.len());
    let Some(window) = window.filter(|window| job.strategy.sends_whole_context() && size > *window) else {
        return Ok(());
    };
    let [size, window] = [size, window].map(|count| counted(count as usize, "token"));
    Err(Error::bad_input(format!(
        "The {} strategy sends the whole context, about {size}, and the window of {model} is {window}. \
         Choose rlm, rag or chunking, or a model with a larger window.",
        job.strategy.name()
    )))
}

/// The expected answer plays no part, or a vote would be told it.
struct Scored(Scorer);

impl Normaliser for Scored {
    fn answer(&self, text: &str) -> String {
        format!("{:?}", score::answer_key(&self.0, text, None))
    }

    fn finding(&self, text: &str) -> String {
        Self(Scorer::Exact).answer(text)
    }
}

pub fn demo_for(sample: &Sample) -> Option<String> {
    Script::of(sample.question.as_deref(), &sample.context.as_ref()?.text).map(|_| DemoModel::NAME.to_owned())
}

/// Refuses before the user is asked for a context that could not help.
pub fn check_demo(request: &RerunRequest, sample: &Sample, strategy: Strategy) -> Result<()> {
    let is_scripted =
        matches!(strategy, Strategy::Rlm | Strategy::Plain) && request.changes.no_helpers != Some(true);
    match request.demo {
        true if demo_for(sample).is_none() => Err(no_script()),
        true if !is_scripted => Err(Error::bad_input(
            "The demo model is scripted for rlm with its helpers, and for plain. Anything else needs an endpoint and a model.",
        )),
        _ => Ok(()),
    }
}

fn no_script() -> Error {
    Error::bad_input(
        "The demo model is scripted, and has no script for this question and context. \
         It re-runs only the demo's own samples. Any other needs an endpoint and a model.",
    )
}
