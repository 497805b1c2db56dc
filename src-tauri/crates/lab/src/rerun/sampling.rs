//! Which models a re-run asks, and how each is to sample.

use fathom_engine::{Job, Strategy, Tuning};
use fathom_study::{LoadedRun, Result};
use fathom_trace::settings;

use super::inherited;
use crate::providers::locate;
use crate::{ModelChoice, OtherModel, RerunRequest};

pub struct ModelSettings {
    pub root: Tuning,
    /// Absent where the strategy has no work for one.
    pub helper: Option<(OtherModel, Tuning)>,
    /// It serves only the root's plain calls.
    pub helper_is_for_root: bool,
    pub embedder: Option<OtherModel>,
}

impl ModelSettings {
    pub fn new(original: &LoadedRun, request: &RerunRequest, job: &Job) -> Result<Self> {
        let (logged, changes) = (&original.run.settings, &request.changes);
        let changed = |logged: Tuning, window, model: ModelChoice| -> Result<Tuning> {
            let is_kept = !changes.default_sampling && !request.demo;
            let takes_effort = is_kept && locate(&model.address)?.takes_reasoning_effort();
            Ok(Tuning {
                temperature: changes
                    .temperature
                    .or(logged.temperature)
                    .filter(|_| !changes.default_temperature),
                top_p: logged.top_p.filter(|_| is_kept),
                reasoning_effort: logged.reasoning_effort.filter(|_| takes_effort),
                max_output_tokens: changes.max_output_tokens.or(logged.max_output_tokens),
                window,
            })
        };
        let of_root = inherited::tuning(logged, "");
        let is_same_model = original
            .summary
            .model
            .as_deref()
            .is_some_and(|it| inherited::is_same_model(it, &request.model.model));
        let window = changes.window.or(of_root.window.filter(|_| is_same_model));

        let kept =
            inherited::helper_of(original).filter(|_| job.strategy == inherited::strategy_of(original));
        let kept = kept.map(|model| OtherModel { model: model.to_owned(), ..OtherModel::default() });
        let has_work = matches!(job.strategy, Strategy::Rlm | Strategy::Chunking) && !job.has_no_helpers;
        let helper = changes.helper.clone().or(kept.clone()).filter(|_| has_work && !request.demo);
        // The logged helper may be named again, to say where it is served.
        let is_kept = helper
            .as_ref()
            .zip(kept)
            .is_some_and(|(it, kept)| inherited::is_same_model(&it.model, &kept.model));
        let helper_is_for_root = is_kept && inherited::helper_was_for_root(original);
        // The library's second client has settings of its own.
        let of_helper = if helper_is_for_root { inherited::tuning(logged, "sub_") } else { of_root };
        let tuned = |it: OtherModel| {
            changed(of_helper, it.window, request.beside_root(&it)).map(|tuning| (it, tuning))
        };
        Ok(Self {
            root: changed(of_root, window, request.root())?,
            helper: helper.map(tuned).transpose()?,
            helper_is_for_root,
            embedder: changes.embedder.clone().filter(|_| job.strategy == Strategy::Rag),
        })
    }

    pub fn helper(&self) -> Option<&OtherModel> {
        self.helper.as_ref().map(|(model, _)| model)
    }

    pub fn stated(&self) -> [(&'static str, Option<String>); 2] {
        let name = |other: &OtherModel| other.model.trim().to_owned();
        [
            (settings::SUB_MODEL, self.helper().map(name)),
            (settings::EMBEDDER, self.embedder.as_ref().map(name)),
        ]
    }
}
