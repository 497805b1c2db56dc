//! What the names of files, folders and experiments say of settings, datasets and samples.

use std::sync::LazyLock;

use fathom_trace::text::pattern;
use fathom_trace::{Basis, FileName, Key, Settings, settings};
use regex::Regex;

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
static TIMESTAMP: LazyLock<Regex> =
    LazyLock::new(|| word(r"\d{4}-?\d\d-?\d\d(?:[_T-]\d\d-?\d\d-?\d\d)?(?:_[0-9a-f]{8})?"));

/// A method as a results file names it, in Fathom's words where it has them.
pub fn method(name: &str) -> String {
    let name = name.to_lowercase();
    if PLAIN.is_match(&name) || ["llm", "direct"].contains(&name.as_str()) { "plain".into() } else { name }
}

/// `d2` and `i30` also name quantisations and much else, so they count only together.
fn without_lone_short_forms(name: &str) -> String {
    static SHORT: LazyLock<[Regex; 2]> = LazyLock::new(|| [word(r"d\d"), word(r"i\d{1,3}")]);
    if SHORT.iter().all(|form| form.is_match(name)) { name.into() } else { without(name, SHORT.iter()) }
}

pub fn offer_settings(held: &mut Settings, name: &str, basis: Basis) {
    offer_every_guess(held, &without_lone_short_forms(name), basis);
}

/// What is left of a name that states a depth or a step cap, if it states one and says more.
pub fn without_stated_settings(name: &str) -> Option<String> {
    let sure = without_lone_short_forms(name);
    let forms = || NUMBERED[..2].iter().map(|(_, form)| form);
    let rest = forms().any(|form| form.is_match(&sure)).then(|| tidied(&without(name, forms())))?;
    Some(rest).filter(|rest| !rest.is_empty())
}

/// Without the separators that blanked words leave behind.
fn tidied(name: &str) -> String {
    let parts = name.split(' ').map(|part| part.trim_matches(['_', '-', '.', '=']));
    parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_")
}

pub fn is_a_date(text: &str) -> bool {
    static DATE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^20\d\d[-/]?[01]\d[-/]?[0-3]\d|^1[6-9]\d{8}"));
    DATE.is_match(text)
}

/// Row ids are made from these guesses, the doubtful ones too, so they must not change.
pub fn offer_every_guess(held: &mut Settings, name: &str, basis: Basis) {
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
    NUMBERED.iter().map(|(_, form)| form).chain([&*PLAIN, &*TIMESTAMP, &*FILLER])
}

pub fn model(name: &str) -> Option<String> {
    let name = without(name, condition_words().chain([&*BENCHMARK]));
    MODEL.captures_iter(&name).map(|found| found[1].to_owned()).max_by_key(String::len)
}

fn without_extensions(path: &str) -> std::borrow::Cow<'_, str> {
    static EXTENSIONS: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)(\.[a-z]{2,6}){1,2}$"));
    EXTENSIONS.replace(path, "")
}

pub fn folder_and_stem(path: &str) -> [String; 2] {
    let path = without_extensions(path);
    let mut parts = path.rsplit(['/', '\\']).map(String::from);
    let stem = parts.next().unwrap_or_default();
    [parts.next().unwrap_or_default(), stem]
}

/// A model's name with the rest of its quantisation, as in `qwen3-8b-Q4_K_M`.
fn with_quantisation(model: &str, name: &str) -> String {
    static REST: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?i)q\d(?:_[0-9k](?:_[a-z]{1,2})?)(?:$|[^a-z0-9])"));
    let start = name.find(model).unwrap_or_default();
    let found = REST
        .find(&name[start..])
        .filter(|found| found.start() <= model.len() + 1 && found.end() > model.len());
    found
        .map_or(model, |found| {
            name[start..start + found.end()].trim_end_matches(|c: char| !c.is_alphanumeric())
        })
        .into()
}

/// What differs between the paths of repeats: dates, times, seeds, trials and random ids.
static REPEAT_MARKS: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let time = r"[ _T-]?\d\d[-:_.]?\d\d(?:[-:_.]?\d\d)?(?:[-.]\d{1,6})?(?:Z|[-+]\d\d[-:]\d\d)?";
    let dated = format!(
        r"20\d\d[-_.]?[01]\d[-_.]?[0-3]\d(?:{time})?(?:_[0-9a-f]{{8}})?|1[6-9]\d{{8}}(?:\d{{3}}|\.\d+)?"
    );
    let random = r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,}|[0-9]?[a-f][0-9a-f]{7,}|[0-9a-f]*(?:[0-9][a-f]+[0-9]|[a-f][0-9]+[a-f])[0-9a-f]{4,}|[0-9a-f]{4,}(?:[0-9][a-f]|[a-f][0-9])[0-9a-f]{2,}";
    let numbered = r"(?:seed|trial|rep|repeat|repetition|attempt|run|try|rollout)[ _=-]?\d{1,6}";
    [word(&dated), word(random), word(numbered)]
});

/// `path` up to where `word` last stands in it.
pub fn before_word<'p>(path: &'p str, word: &str) -> &'p str {
    let is_whole = |at: &usize| {
        !path[..*at].ends_with(char::is_alphanumeric)
            && !path[at + word.len()..].starts_with(char::is_alphanumeric)
    };
    path.rmatch_indices(word).map(|(at, _)| at).find(is_whole).map_or(path, |at| &path[..at])
}

/// A path without the marks of a repeat or a shard; for a file of one run, also without `sample` and bare numbers.
pub fn file_name(path: &str, sample: Option<&str>, holds_one_run: bool) -> FileName {
    static SHARD: LazyLock<Regex> =
        LazyLock::new(|| word(r"(?:shard|part|rank|worker)[ _=-]?\d+(?:[_-]?of[_-]?\d+)?|\d+[_-]of[_-]\d+"));
    static NUMBER: LazyLock<Regex> =
        LazyLock::new(|| word(r"(?:[a-z]|sample|example|question|problem|item|task)?\d+"));
    let path = without_extensions(path).replace(".jsonl_", "_").replace(".json_", "_");
    let parts: Vec<_> = path.split(['/', '\\']).collect();
    let cleaned = parts.iter().enumerate().map(|(at, part)| {
        let is_near = holds_one_run && at + 2 >= parts.len();
        let part = without(part, REPEAT_MARKS.iter().chain([&*SHARD]));
        let is_named = |id: &&str| is_near || (holds_one_run && id.len() >= 4);
        let mut words = part.match_indices(sample.filter(is_named).unwrap_or("/"));
        let is_edge = |c: Option<char>| !c.is_some_and(char::is_alphanumeric);
        let own = words.find(|(at, id)| {
            is_edge(part[..*at].chars().next_back()) && is_edge(part[at + id.len()..].chars().next())
        });
        let part = own.map_or(part.clone(), |(at, id)| format!("{} {}", &part[..at], &part[at + id.len()..]));
        tidied(&if is_near && at + 1 == parts.len() { without(&part, [&*NUMBER]) } else { part })
    });
    FileName { path: cleaned.collect::<Vec<_>>().join("/"), holds_one_run }
}

/// What a file's path says.
#[derive(Debug, Default)]
pub struct PathHints {
    /// The file's name without extensions, then its nearest folders.
    names: Vec<String>,
    model: Option<String>,
    pub dataset: Option<String>,
    pub family: String,
    pub repeat_marks: Key,
    pub samples: Vec<String>,
    pub sample_is_marked: bool,
}

impl PathHints {
    pub fn of(path: &str) -> Self {
        let path = without_extensions(path);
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
        let near = names.join("/");
        let marks = REPEAT_MARKS.iter().flat_map(|form| form.captures_iter(&near)).filter_map(|it| it.get(1));
        Self {
            repeat_marks: Key::of(&Vec::from_iter(marks.map(|mark| mark.as_str()))),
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
        let whole = |model: &String| {
            let name = self.names.iter().find(|name| name.contains(model));
            name.map_or(model.clone(), |name| with_quantisation(model, name))
        };
        self.offer(held, self.model.as_ref().map(whole), offer_settings);
    }

    /// See [`offer_every_guess`].
    pub fn offer_every_guess(&self, held: &mut Settings) {
        self.offer(held, self.model.clone(), offer_every_guess);
    }

    fn offer(&self, held: &mut Settings, model: Option<String>, of_name: fn(&mut Settings, &str, Basis)) {
        model.into_iter().for_each(|model| held.offer(settings::MODEL, model, Basis::Path));
        self.names.iter().for_each(|name| of_name(held, name, Basis::Path));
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
    let near = || {
        names
            .iter()
            .take(2)
            .map(|name| without(name, [&REPEAT_MARKS[0]]).trim_matches([' ', '_', '-']).to_owned())
    };
    let stem = near().next().unwrap_or_default();
    let marked =
        near().find_map(|name| Some(MARKED.captures(&name)?.iter().flatten().nth(2)?.as_str().to_owned()));
    // `s3` and `Q4` are many things. One is surely a sample beside a setting, or as all of a file's name.
    static SHORT: LazyLock<Regex> = LazyLock::new(|| word(r"[sq]\d+"));
    let is_sure = |(at, name): (usize, String)| {
        let is_beside_a_setting =
            NUMBERED.iter().any(|(_, form)| form.is_match(&without_lone_short_forms(&name)));
        let rest = without(&name, [&*SHORT]);
        MARKED.is_match(&name)
            && (MARKED.is_match(&rest) || is_beside_a_setting || (at == 0 && rest.trim().is_empty()))
    };
    let is_marked = near().enumerate().any(is_sure);
    let before_attempt = stem.split_once("__").map(|(id, _)| id.to_owned());
    let sure = before_attempt
        .or_else(|| NUMERIC.is_match(&stem).then_some(stem))
        .or(marked.clone().filter(|_| is_marked));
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
    fn a_long_random_id_names_no_condition_whatever_its_digits() {
        let name = |id: &str| file_name(&format!("/x/sweep-1-20270101-064600-{id}.jsonl"), None, true).path;
        let mixed = (0..3000_u32).map(|number| fathom_trace::short_id(&[&number.to_string()]));
        for id in mixed.chain(["51357709513807f4", "513577095138074f", "5135770951380744"].map(Into::into)) {
            assert_eq!(name(&id), name("a1b2c3d4e5f6a7b8"), "{id}");
        }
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
