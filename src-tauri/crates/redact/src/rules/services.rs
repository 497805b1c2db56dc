//! The keys of some hundreds of services, by the rules of Gitleaks and Kingfisher as `secrets_scanner` ships them.
//!
//! Its own scanner compiles every rule at the start, which takes seconds. Here a rule is compiled when one of its
//! keywords is first seen, and reads only the text around them.

use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex::bytes::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;
use secrets_scanner::entropy::shannon_entropy;
use secrets_scanner::rules::BUNDLED_RULES;
use secrets_scanner::{RuleConfig, RulesetConfig};

use super::{Match, looks};

/// How far from its keyword a key may begin, and end.
const BEFORE: usize = 300;
const AFTER: usize = 3000;
const SHORTEST_KEY: usize = 12;

struct Rule {
    config: RuleConfig,
    /// None if it needs what this regex engine lacks.
    pattern: OnceLock<Option<Regex>>,
}

struct Rules {
    rules: Vec<Rule>,
    keywords: AhoCorasick,
    rule_of_keyword: Vec<usize>,
}

static RULES: LazyLock<Rules> = LazyLock::new(|| {
    let bundled: RulesetConfig = toml::from_str(BUNDLED_RULES).expect("the bundled rules are valid");
    let rules = Vec::from_iter(bundled.rules.into_iter().filter(suits_logs));
    let keywords =
        rules.iter().enumerate().flat_map(|(at, rule)| rule.keywords.iter().map(move |word| (word, at)));
    let (words, rule_of_keyword): (Vec<_>, Vec<_>) = keywords.unzip();
    Rules {
        keywords: AhoCorasick::builder().ascii_case_insensitive(true).build(words).expect("short keywords"),
        rule_of_keyword,
        rules: rules.into_iter().map(|config| Rule { config, pattern: OnceLock::new() }).collect(),
    }
});

/// Generic rules are made for source code, and take much prose for secrets: `named` does their work.
fn suits_logs(rule: &RuleConfig) -> bool {
    let is_doubtful = rule.description.as_ref().is_some_and(|it| it.contains("confidence: low"));
    rule.path.is_none() && !rule.id.contains("generic") && !is_doubtful
}

pub(super) fn find(text: &str) -> Vec<Match> {
    if text.len() < SHORTEST_KEY {
        return Vec::new();
    }
    let mut stretches: FxHashMap<usize, Vec<Range<usize>>> = FxHashMap::default();
    for keyword in RULES.keywords.find_overlapping_iter(text) {
        let near = keyword.start().saturating_sub(BEFORE)..text.len().min(keyword.end() + AFTER);
        let of_rule = stretches.entry(RULES.rule_of_keyword[keyword.pattern()]).or_default();
        match of_rule.last_mut().filter(|last| last.end >= near.start) {
            Some(last) => last.end = near.end,
            None => of_rule.push(near),
        }
    }
    let mut found = Vec::new();
    for (rule, stretches) in stretches {
        stretches.into_iter().for_each(|stretch| RULES.rules[rule].find(text, stretch, &mut found));
    }
    found
}

impl Rule {
    fn find(&self, text: &str, stretch: Range<usize>, found: &mut Vec<Match>) {
        let compile = || RegexBuilder::new(self.config.regex.as_ref()?).unicode(false).build().ok();
        let Some(pattern) = self.pattern.get_or_init(compile) else { return };
        for groups in pattern.captures_iter(&text.as_bytes()[stretch.clone()]) {
            let named = self.config.secret_group.and_then(|group| groups.get(group));
            // A group that is short is a key's prefix, and not the key.
            let group =
                named.or(groups.get(1)).filter(|it| it.len() >= SHORTEST_KEY).unwrap_or(groups.get_match());
            let bytes = stretch.start + group.start()..stretch.start + group.end();
            if text.get(bytes.clone()).is_some_and(|key| self.holds(key)) {
                found.push(Match::credential(bytes.start, bytes));
            }
        }
    }

    fn holds(&self, key: &str) -> bool {
        key.len() >= SHORTEST_KEY
            && self.config.entropy.is_none_or(|least| shannon_entropy(key) >= least)
            && !key.contains(char::is_whitespace)
            && !looks::is_words(key)
            && !looks::is_placeholder(key)
    }
}
