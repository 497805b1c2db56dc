//! Real differences in score, and those that could be chance.

use fathom_api::StorySubject;
use fathom_api::analysis::findings::Finding;
use fathom_api::analysis::words::p_value;
use fathom_api::story::SlideBody;

use crate::support::{Bench, corpus};
use crate::tables::{Table, padded_study, study_of, study_of_arms};

/// Once each is seen to show the p-value that its comparison does, and no other.
fn findings(bench: &Bench) -> Vec<Finding> {
    bench.found();
    let findings = bench.findings("").unwrap();
    for finding in findings.iter().filter(|it| ["gap", "not-significant"].contains(&it.kind.as_str())) {
        let link = &finding.comparisons[0];
        let it = bench.comparison(&link.a, &link.b).unwrap();
        let p = p_value(it.test.unwrap().p_value.unwrap());
        for text in [finding.summary.clone(), it.summary + &it.caveats.concat()] {
            assert!(
                text.contains(&p) && text.matches("p = ").chain(text.matches("p < ")).count() == 1,
                "{text}"
            );
        }
    }
    findings
}

fn titles(bench: &Bench) -> Vec<String> {
    findings(bench).into_iter().map(|it| it.title).collect()
}

#[test]
fn having_a_setting_is_compared_with_lacking_it_and_each_sample_counts_once() {
    let bench = padded_study();
    let [gap, chance] = findings(&bench).try_into().unwrap();
    assert_eq!(gap.title, "Conditions with padding and place score 54.2 points lower");
    assert!(
        gap.detail
            .starts_with("The 8 of them score 25% against 79.2% for the 2 without, on the same 12 samples")
    );
    assert_eq!(chance.kind, "not-significant");

    let story =
        bench.app.publish.draft_story(&StorySubject::Finding { query: String::new(), place: 0 }).unwrap();
    assert_eq!(story.title, "Results were better with no padding than with any padding");
    assert!(
        story.slides[0].text.starts_with("The average score was 79.2% against 25%. That is on the same 12")
    );
    let SlideBody::Tally { rows } = &story.slides[1].body else { panic!("{:#?}", story.slides[1]) };
    assert_eq!(Vec::from_iter(rows.iter().map(|row| (row.count, row.of))), [(10, 12), (1, 12), (1, 12)]);
}

#[test]
fn arms_may_be_models_or_files() {
    let [bad, good] = [Table::new(1, 20, 4), Table::new(1, 20, 18)];
    let models = study_of([bad.clone().with("model", "tiny-1"), good.clone().with("model", "huge-2")]);
    assert_eq!(titles(&models), ["tiny-1 scores 70 points lower than huge-2"]);
    let files = study_of_arms(&[
        (bad, vec![("file", "baseline")]),
        (good.with("max_tokens", 9), vec![("file", "ours")]),
    ]);
    assert_eq!(titles(&files), ["ours scores 70 points higher than baseline"]);
}

#[test]
fn models_are_compared_across_their_groups_like_with_like() {
    let table = |model: &str, depth, right| Table::new(depth, 20, right).with("model", model);
    let bench = study_of([
        table("a", 1, 4),
        table("a", 2, 4),
        table("b", 1, 16),
        table("b", 2, 16),
        table("b", 3, 14),
    ]);
    let gap = &findings(&bench)[0];
    assert_eq!((gap.title.as_str(), gap.run_count), ("b scores 60 points higher than a", 80));
}

#[test]
fn a_gap_says_what_else_changed_but_not_what_only_names_the_arm() {
    let file = |depth: u32, right, version: &str| {
        let rows = Table::new(depth, 20, right).0;
        serde_json::json!({"variant": format!("deep_{depth}"), "api_version": version, "results": rows})
            .to_string()
    };
    let bench = Bench::with(&[("a.json", file(1, 18, "old")), ("b.json", file(2, 5, "new"))]);
    let detail = &findings(&bench)[0].detail;
    assert!(detail.ends_with("They also differ in api version (old against new)."), "{detail}");
}

#[test]
fn a_gap_that_is_sure_alone_may_be_chance_among_many() {
    let pair = |set: u32, right| {
        [Table::new(1, 20, 15), Table::new(2, 20, right)].map(|it| it.with("dataset", format!("set{set}")))
    };
    assert_eq!(titles(&study_of(pair(0, 9))), ["Depth 2 scores 30 points lower than Depth 1"]);
    let bench = study_of((0..4).flat_map(|set| pair(set, if set == 0 { 9 } else { 14 })));
    let [chance] = findings(&bench).try_into().unwrap();
    assert!(chance.detail.contains("(p = 0.031), which chance could give in one of 4 comparisons"));
    let story =
        bench.app.publish.draft_story(&StorySubject::Finding { query: String::new(), place: 0 }).unwrap();
    assert_eq!(story.slides[1].heading, "Across 20 questions, the gap could be chance.");
}

#[test]
fn the_best_of_many_arms_is_judged_as_one_of_all_their_pairs() {
    let study = |best| {
        study_of(
            (0..10)
                .map(|at| Table::new(1, 40, if at == 7 { best } else { 20 }).with("model", format!("m{at}"))),
        )
    };
    assert_eq!(titles(&study(30)), ["No model difference is significant"]);
    assert!(findings(&study(34))[0].detail.ends_with("after allowing for 45 comparisons."));
}

#[test]
fn gaps_that_cancel_out_when_pooled_are_still_found() {
    let table = |depth, cap: u32, right| Table::new(depth, 20, right).with("max_steps", cap);
    let titles = titles(&study_of([table(1, 10, 18), table(2, 10, 4), table(1, 30, 4), table(2, 30, 18)]));
    assert!(
        titles.contains(&"Depth 2 · 10 steps scores 70 points lower than Depth 1 · 10 steps".into()),
        "{titles:?}"
    );
}

#[test]
fn a_number_that_is_wrong_comes_before_the_gap_that_it_makes() {
    let cut = Table::new(1, 20, 0).with("output_tokens", 512);
    let findings = findings(&study_of([cut, Table::new(2, 20, 12)]));
    assert_eq!(Vec::from_iter(findings.iter().map(|it| &it.kind)), ["token-cap", "gap"]);
    assert!(findings[1].detail.contains("But the answers of Depth 1 look cut off."));
    let few_cut = Table::new(1, 40, 10).at(37..40, "output_tokens", 512);
    assert_eq!(study_of([few_cut, Table::new(2, 40, 35)]).found(), ["gap 80", "token-cap 3"]);
}

#[test]
#[ignore = "needs ../shared/experiments"]
fn a_real_factorial_leads_with_its_padded_arms_against_their_controls() {
    let bench = Bench::new();
    bench.add(&[corpus("../experiments/factorial")]);
    let [group] = bench.overview("").unwrap().groups.try_into().unwrap();
    assert_eq!(
        Vec::from_iter(group.factors.iter().map(|it| &it.name)),
        ["context_size", "position", "max_steps"]
    );
    assert_eq!(group.conditions.len(), 10);
    let gap = &findings(&bench)[0];
    assert_eq!(gap.kind, "gap");
    assert!(
        gap.detail.starts_with("The 8 of them score 25% against 65% for the 2 without"),
        "{}",
        gap.detail
    );
    assert!(gap.detail.contains("api version") && gap.detail.contains("system prompt"), "{}", gap.detail);
}
