//! What the names of files, folders and experiments say of settings, datasets and samples.

use std::sync::LazyLock;

use fathom_trace::{Basis, Settings, settings};
use regex::Regex;

use crate::json::pattern;

/// Folders further up are about the machine, not the experiment.
const NAMED_FOLDERS: usize = 3;

/// `body` as a whole word, where `_` separates words too. Group 1 is the word.
fn word(body: &str) -> Regex {
    pattern(&format!(r"(?i)(?:^|[^a-z0-9])({body})(?:$|[^a-z0-9])"))
}

static NUMBERED: LazyLock<[(&str, Regex); 3]> = LazyLock::new(|| {
    [
        (settings::DEPTH, word(r"(?:max[_-]?)?depth[ _=-]?(\d{1,2})|d(\d)")),
        (
            settings::MAX_STEPS,
            word(r"(?:max[_-]?)?(?:iter|iters|iterations|steps)[ _=-]?(\d{1,4})|i(\d{1,3})"),
        ),
        (settings::REPEAT, word(r"(?:seed|trial|rep|repeat|attempt)[ _=-]?(\d{1,6})|run[ _=-]?(\d{1,3})")),
    ]
});
static PLAIN: LazyLock<Regex> = LazyLock::new(|| word(r"(?:plain|vanilla|no[_-]?rlm)(?:[ _-]?llm)?"));
static RLM: LazyLock<Regex> = LazyLock::new(|| word("rlm"));
static MODEL: LazyLock<Regex> = LazyLock::new(|| {
    let families = "gpt|claude|gemini|gemma|deepseek|kimi|qwen|llama|mistral|mixtral|glm|grok|minimax|smollm";
    word(&format!(r"(?:(?:{families}|phi-?\d)[a-z0-9]*|o[134])(?:[.-][a-z0-9]+)*(?:_\d+(?:\.\d)?b)?"))
});
static BENCHMARK: LazyLock<Regex> = LazyLock::new(|| {
    word(
        "oolong(?:[_-]?(?:pairs|real|synth))?|ruler|s?[_-]?niah|longbench(?:[_-]?(?:v2|pro))?|browsecomp(?:[_-]?plus)?\
         |tau[_-]?bench|codeqa|graphwalks|babilong|hotpotqa|narrativeqa|infinitebench|gsm8k|gpqa|mmlu|aime|swe[_-]?bench",
    )
});
static FILLER: LazyLock<Regex> =
    LazyLock::new(|| word("results?|summary|scores?|outputs?|logs?|eval|exp|rlm"));
static STAMP: LazyLock<Regex> =
    LazyLock::new(|| word(r"\d{4}-?\d\d-?\d\d(?:[_T-]\d\d-?\d\d-?\d\d)?(?:_[0-9a-f]{8})?"));

/// A method as a results file names it, in Fathom's words where it has them.
pub fn method(name: &str) -> String {
    let name = name.to_lowercase();
    if PLAIN.is_match(&name) || ["llm", "direct"].contains(&name.as_str()) { "plain".into() } else { name }
}

pub fn offer_settings(held: &mut Settings, name: &str, basis: Basis) {
    let is_plain = |held: &Settings| held.value(settings::METHOD) == Some("plain");
    for (setting, form) in NUMBERED.iter() {
        let number =
            form.captures(name).and_then(|found| found.iter().flatten().nth(2)?.as_str().parse::<u32>().ok());
        if let Some(number) = number.filter(|_| *setting == settings::REPEAT || !is_plain(held)) {
            held.offer(setting, number.to_string(), basis);
        }
    }
    if PLAIN.is_match(name) && held.number(settings::DEPTH).is_none_or(|depth| depth == 0) {
        held.offer(settings::METHOD, "plain", basis);
    }
    complete_method(held);
}

/// A plain call has depth 0, and any other depth means an RLM.
pub fn complete_method(held: &mut Settings) {
    match (held.get(settings::METHOD).cloned(), held.get(settings::DEPTH).cloned()) {
        (Some(method), None) if method.value == "plain" => held.offer(settings::DEPTH, "0", method.basis),
        (None, Some(depth)) => {
            held.offer(settings::METHOD, if depth.value == "0" { "plain" } else { "rlm" }, depth.basis)
        }
        _ => {}
    }
}

pub fn benchmark(name: &str) -> Option<String> {
    BENCHMARK.captures(name).map(|found| found[1].trim_start_matches(['_', '-']).to_lowercase())
}

/// `name` with every match of `forms` blanked out.
fn without<'f>(name: &str, forms: impl IntoIterator<Item = &'f Regex>) -> String {
    let mut name = name.to_owned();
    for form in forms {
        while let Some(range) = form.captures(&name).and_then(|found| Some(found.get(1)?.range())) {
            name.replace_range(range, " ");
        }
    }
    name
}

fn condition_words() -> impl Iterator<Item = &'static Regex> {
    NUMBERED.iter().map(|(_, form)| form).chain([&*PLAIN, &*STAMP, &*FILLER])
}

fn model(name: &str) -> Option<String> {
    let name = without(name, condition_words().chain([&*BENCHMARK]));
    MODEL.captures_iter(&name).map(|found| found[1].to_owned()).max_by_key(String::len)
}

/// What a file's path says.
#[derive(Debug, Default)]
pub struct PathHints {
    /// The file's name without extensions, then its nearest folders.
    names: Vec<String>,
    model: Option<String>,
    pub dataset: Option<String>,
    pub family: String,
    pub samples: Vec<String>,
    pub sample_is_marked: bool,
}

impl PathHints {
    pub fn of(path: &str) -> Self {
        static EXTENSIONS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(\.[a-z]{2,6}){1,2}$"));
        let path = EXTENSIONS.replace(path, "");
        let parts = || path.rsplit(['/', '\\']);
        let names: Vec<String> = parts().take(1 + NAMED_FOLDERS).map(Into::into).collect();
        // A folder called just "claude" may be a person's.
        let is_specific =
            |(index, model): &(usize, String)| *index < 2 || model.contains(|c: char| c.is_ascii_digit());
        let mut models = names.iter().enumerate().filter_map(|(index, name)| Some((index, model(name)?)));
        let residue = |name| {
            without(name, condition_words().chain([&*MODEL])).replace(|c: char| !c.is_alphanumeric(), "")
        };
        let (samples, sample_is_marked) = samples(&names);
        Self {
            model: models.find(is_specific).map(|(_, model)| model),
            dataset: names.iter().find_map(|name| benchmark(name)),
            family: fathom_trace::short_id(&[&parts().map(residue).collect::<String>()]),
            samples,
            sample_is_marked,
            names,
        }
    }

    /// Supplies the settings that a record lacks, nearest name first.
    pub fn offer_settings(&self, held: &mut Settings) {
        self.model.iter().for_each(|model| held.offer(settings::MODEL, model, Basis::Path));
        self.names.iter().for_each(|name| offer_settings(held, name, Basis::Path));
        if self.names.first().is_some_and(|name| RLM.is_match(name)) {
            held.offer(settings::METHOD, "rlm", Basis::Path);
        }
    }
}

/// Ids that a log's file or folder may be named after, and whether the first is surely one.
fn samples(names: &[String]) -> (Vec<String>, bool) {
    static MARKED: LazyLock<Regex> =
        LazyLock::new(|| word(r"(?:sample|example|question|problem|item|task|idx)[ _=-]?(\d+)|[sq](\d+)"));
    static NUMERIC: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\d+([_-]\d+)*$"));
    let near =
        || names.iter().take(2).map(|name| without(name, [&*STAMP]).trim_matches([' ', '_', '-']).to_owned());
    let stem = near().next().unwrap_or_default();
    let marked =
        near().find_map(|name| Some(MARKED.captures(&name)?.iter().flatten().nth(2)?.as_str().to_owned()));
    let before_attempt = stem.split_once("__").map(|(id, _)| id.to_owned());
    let sure = before_attempt.or_else(|| NUMERIC.is_match(&stem).then_some(stem)).or(marked.clone());
    let unpadded = marked.iter().filter_map(|id| id.parse::<u64>().ok()).map(|id| id.to_string());
    let bare = near().map(|name| without(&name, condition_words()).trim_matches([' ', '_', '-']).to_owned());
    let mut samples: Vec<String> = Vec::new();
    for id in sure.iter().chain(&marked).cloned().chain(unpadded).chain(bare) {
        if !id.is_empty() && !samples.contains(&id) {
            samples.push(id);
        }
    }
    (samples, sure.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stated(path: &str) -> String {
        let mut held = Settings::default();
        PathHints::of(path).offer_settings(&mut held);
        held.iter().map(|(name, setting)| format!("{name}={}", setting.value)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_path_states_settings() {
        assert_eq!(stated("/x/qwen3.5_oolong_depth2_results.csv"), "depth=2 method=rlm model=qwen3.5");
        assert_eq!(stated("/x/GPT-4o-Depth-1-results.csv"), "depth=1 method=rlm model=GPT-4o");
        assert_eq!(stated("/o4-mini/philosophy.csv"), "model=o4-mini");
        assert_eq!(stated("/qwen3_8b/o3x.csv"), "model=qwen3_8b");
        assert_eq!(stated("/depth2/plain_llm.json"), "depth=0 method=plain");
        assert_eq!(stated("/x/seed3/d2_i30.jsonl.gz"), "depth=2 max_steps=30 method=rlm repeat=3");
        assert_eq!(stated("/home/claude/study/run_20260101_101500.jsonl"), "");
    }

    #[test]
    fn sibling_conditions_are_one_family() {
        let family = |path| PathHints::of(path).family;
        assert_eq!(family("/x/depth1/gpt-5_ships.csv"), family("/x/depth2/kimi-k2_ships_results.json"));
        assert_ne!(family("/x/ships_depth1.csv"), family("/x/trains_depth1.csv"));
    }

    #[test]
    fn a_path_names_a_sample() {
        let named = |path| {
            Some(PathHints::of(path))
                .filter(|hints| hints.sample_is_marked)
                .map(|hints| hints.samples[0].clone())
        };
        assert_eq!(named("/x/s13_base_depth1/rlm_2026-04-29_21-54-24_5d1138b1.jsonl").as_deref(), Some("13"));
        assert_eq!(named("/x/4_1_9.jsonl").as_deref(), Some("4_1_9"));
        assert_eq!(named("/x/maze-07ab__a01.json").as_deref(), Some("maze-07ab"));
        assert_eq!(named("/x/depth1/2026-04-29_21-54-24.jsonl"), None);
    }
}
