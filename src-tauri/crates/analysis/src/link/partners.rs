//! Each run's partner: the run of its sample, at another depth, whose other settings differ least.

use std::collections::{BTreeMap, HashMap};

use fathom_trace::{Facts, JoinedRun, settings};

use super::condition::{ModelFit, model_fit};

/// These differ between any two conditions, or between repeats.
const NOT_COMPARED: [&str; 4] = [settings::DEPTH, settings::METHOD, settings::EXPERIMENT, settings::REPEAT];

pub fn choose(runs: &mut [JoinedRun]) {
    let mut samples: HashMap<&str, BTreeMap<_, Vec<usize>>> = HashMap::new();
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| run.pairing.basis.is_some()) {
        let held = &run.lead.facts.settings;
        let Some(depth) = held.number(settings::DEPTH) else { continue };
        let facts = &run.lead.facts;
        let is_compared = |name: &str| {
            name != settings::REPEAT && (facts.shape.is_some() || settings::IDENTIFYING.contains(&name))
        };
        let stated =
            held.iter().filter(|(name, _)| is_compared(name)).map(|(name, setting)| (name, &setting.value));
        let table = run.file_names[0].as_ref().map(|name| &name.path);
        let condition = (depth, Vec::from_iter(stated), facts.system_prompt, table);
        samples.entry(&run.pairing.sample_key).or_default().entry(condition).or_default().push(index);
    }
    let mut chosen = Vec::new();
    for conditions in samples.into_values() {
        let mut conditions: Vec<(u32, Vec<usize>)> =
            conditions.into_iter().map(|((depth, ..), runs)| (depth, runs)).collect();
        conditions.iter_mut().for_each(|(_, repeats)| repeats.sort_by_key(|run| repeat_order(&runs[*run])));
        for (depth, repeats) in &conditions {
            let facts = &runs[repeats[0]].lead.facts;
            let others = conditions
                .iter()
                .map(|(other_depth, others)| (*other_depth, others, &runs[others[0]].lead.facts));
            let others = others.filter(|(other_depth, _, other)| {
                other_depth != depth && model_fit(&facts.settings, &other.settings) >= ModelFit::Possible
            });
            let nearest = others.min_by_key(|(other_depth, _, other)| {
                let (is_plain, is_deeper) = (*other_depth == 0, other_depth > depth);
                (
                    is_plain,
                    is_deeper,
                    other_depth.abs_diff(*depth),
                    distance(facts, other),
                    other.score.is_some() != facts.score.is_some(),
                    other.family != facts.family,
                    other.steps.is_empty(),
                )
            });
            let Some((other_depth, others, _)) = nearest else { continue };
            let is_deeper = (1..*depth).contains(&other_depth);
            let partners = others.iter().cycle().map(|other| runs[*other].lead.number);
            chosen.extend(repeats.iter().zip(partners).map(|(run, partner)| (*run, partner, is_deeper)));
        }
    }
    for (run, partner, is_deeper) in chosen {
        (runs[run].pairing.partner, runs[run].pairing.is_deeper) = (Some(partner), is_deeper);
    }
}

fn repeat_order(run: &JoinedRun) -> impl Ord + '_ {
    let facts = &run.lead.facts;
    (
        facts.settings.number(settings::REPEAT),
        facts.score.is_none(),
        &facts.started,
        &run.lead.path,
        run.lead.position,
        &run.id,
    )
}

fn distance(a: &Facts, b: &Facts) -> usize {
    let compared = a.settings.iter().filter(|(name, _)| !NOT_COMPARED.contains(name));
    compared
        .filter(|(name, setting)| b.settings.value(name).is_some_and(|other| other != setting.value))
        .count()
}
