//! Where a re-run may fall short of its original, or of what the user expects.

use fathom_engine::{Job, Strategy, tokens};
use fathom_study::{LoadedRun, Result};
use fathom_trace::text::{counted, one_line};
use fathom_trace::{ConfidenceBasis, Context, PairBasis, Protocol, settings};

use super::{Prepared, inherited};
use crate::providers::locate;
use crate::{Design, Lab, RerunRequest};

const NAME_CHARS: usize = 80;

impl Lab {
    pub(super) fn warnings(
        &self,
        request: &RerunRequest,
        original: &LoadedRun,
        prepared: &Prepared,
        helper_window: Option<u64>,
        design: Design,
    ) -> Result<Vec<String>> {
        let job = &prepared.job;
        let mut warnings = [of_the_sample(original, job), of_the_prompt(request, original, job)].concat();
        warnings.extend(prepared.not_kept.iter().map(|it| it.warning.clone()));
        if design != Design::Repeats && prepared.models.root.temperature == Some(0.0) {
            warnings.push(
                "At temperature 0 repeats will mostly be alike, so they show less than their number suggests.".into(),
            );
        }
        if request.demo {
            return Ok(warnings);
        }
        warnings.extend(of_the_models(request, original, prepared, helper_window, design));
        let others = [prepared.models.helper(), prepared.models.embedder.as_ref()].into_iter().flatten();
        for choice in std::iter::once(request.root()).chain(others.map(|other| request.beside_root(other))) {
            if self.withholds_general_key(&request.root(), &choice)? {
                warnings.push(format!(
                    "FATHOM_API_KEY goes to the root model's host alone, and not to that of {}.",
                    choice.model
                ));
            }
            if self.priced(&choice)?.is_some() {
                continue;
            }
            let (model, is_own) = (&choice.model, locate(&choice.address)?.is_own_server());
            if job.budget.dollars_are_given {
                warnings.push(format!(
                    "{model} has no price, so the run stops at its first reply unless that says what it cost."
                ));
            } else if !is_own {
                let tokens = counted(job.budget.tokens as usize, "token");
                warnings.push(format!("{model} has no price. Unless its provider reports costs, a run stops at {tokens} and not at a sum of dollars."));
            }
        }
        Ok(warnings)
    }
}

fn of_the_sample(loaded: &LoadedRun, job: &Job) -> Vec<String> {
    let (original, mut warnings) = (&loaded.run, Vec::new());
    if let Some(origin) = &loaded.context_origin
        && loaded.summary.pairing == Some(PairBasis::Probable)
        && original.sample.context.as_ref() == Some(&job.context)
    {
        warnings.push(format!("The context is taken from {origin}."));
    }
    let length = |context: &Context| (!context.is_json).then(|| context.text.chars().count());
    let stated = original.sample.context_size.as_ref().map(|size| size.chars as usize);
    let stated = stated.or_else(|| length(original.sample.context.as_ref()?));
    if let Some((given, stated)) = length(&job.context).zip(stated).filter(|(given, stated)| given != stated)
    {
        let [given, stated] = [given, stated].map(|count| counted(count, "character"));
        warnings.push(format!("The context has {given}, but the original run's had {stated}."));
    }
    if job.question.is_none() && original.steps.is_empty() {
        warnings.push("The question is unknown, so the model is given only the context.".to_owned());
    }
    if job.expected.is_none() && original.sample.expected.is_some() {
        warnings
            .push("The question is changed and has no expected answer, so the run gets no score.".to_owned());
    }
    warnings
}

fn of_the_prompt(request: &RerunRequest, original: &LoadedRun, job: &Job) -> Vec<String> {
    let (is_given, mut warnings) = (request.changes.system_prompt.is_some(), Vec::new());
    let whose = if is_given { "The" } else { "The logged" };
    let prompt = job.system_prompt.as_deref().filter(|_| job.strategy == Strategy::Rlm);
    if job.limits.depth > 1 && prompt.is_some_and(|prompt| !prompt.contains("rlm_query")) {
        warnings.push(format!(
            "{whose} system prompt does not mention rlm_query, so the model may never recurse."
        ));
    }
    if is_given && prompt.is_some_and(|prompt| Protocol::asked_for_in(prompt).is_none()) {
        warnings.push("The system prompt does not say how to hand in an answer.".to_owned());
    }
    let had_prompt =
        original.summary.parent.is_some() && original.run.settings.get(settings::SYSTEM_PROMPT).is_some();
    if had_prompt
        && !is_given
        && job.system_prompt.is_none()
        && job.strategy == inherited::strategy_of(original)
    {
        warnings.push("The original was given a system prompt, which is not kept. Give it again.".to_owned());
    }
    warnings
}

fn of_the_models(
    request: &RerunRequest,
    original: &LoadedRun,
    prepared: &Prepared,
    helper_window: Option<u64>,
    design: Design,
) -> Vec<String> {
    let (job, mut warnings) = (&prepared.job, Vec::new());
    let model = request.model.model.trim();
    if let Some(replaced) = job.settings.get(settings::SUBSTITUTE_FOR) {
        let replaced = one_line(replaced, NAME_CHARS);
        let effect = if design == Design::Controlled {
            " on both sides"
        } else {
            ", so a difference may be the model's"
        };
        warnings.push(format!("{model} stands in for {replaced}{effect}."));
    }
    if let Some(helper) = prepared.models.helper()
        && request.changes.helper.is_none()
        && job.settings.contains_key(settings::SUBSTITUTE_FOR)
    {
        let helper = one_line(&helper.model, NAME_CHARS);
        warnings.push(format!(
            "Sub-calls go to {helper}, as the original's did, at the address of {model}. If it is not served there, name another helper model."
        ));
    }
    if let Some(embedder) = original.run.settings.value(settings::EMBEDDER)
        && prepared.models.embedder.is_none()
        && job.strategy == Strategy::Rag
    {
        let embedder = one_line(embedder, NAME_CHARS);
        warnings
            .push(format!("The original found its passages with {embedder}. This run searches by words."));
    }
    let votes = match job.strategy {
        Strategy::Refine => job.options.confidence_by == ConfidenceBasis::Voted,
        strategy => matches!(strategy, Strategy::Vote | Strategy::Branch),
    };
    if votes && prepared.models.root.temperature == Some(0.0) {
        warnings.push("At temperature 0 the votes will mostly agree, right or wrong.".to_owned());
    }
    if job.strategy == Strategy::Chunking && helper_window.is_none() && job.options.chunk_chars.is_none() {
        let assumed = counted(tokens::ASSUMED_WINDOW as usize, "token");
        warnings.push(format!(
            "The model's window is unknown. Unless its server states one, chunks are cut for {assumed}."
        ));
    }
    warnings
}
