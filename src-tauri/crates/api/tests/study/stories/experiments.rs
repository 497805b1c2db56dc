//! The story of a whole experiment.

use fathom_api::story::SlideBody;

use super::*;

fn told(bench: &Bench, query: &str) -> Story {
    bench.app.publish.draft_story(&StorySubject::Experiment { query: query.into() }).unwrap()
}

fn headings(story: &Story) -> Vec<&str> {
    story.slides.iter().map(|slide| slide.heading.as_str()).collect()
}

/// Result rows for 20 samples at each depth from 1, of which so many are right.
fn scores_only(right: &[u32]) -> Bench {
    let table = |(depth, right): (u32, &u32)| {
        let rows = (0..20).map(|id| row(id, if id < *right { "Tern" } else { "Petrel" }, "Tern"));
        (format!("depth{depth}/results.jsonl"), lines(rows))
    };
    let files = Vec::from_iter((1..).zip(right).map(table));
    Bench::with(&Vec::from_iter(files.iter().map(|(name, text)| (name.as_str(), text.clone()))))
}

#[test]
fn scores_alone_give_the_result_and_its_test_and_no_cause() {
    let story = told(&scores_only(&[18, 6]), "");
    assert_eq!(
        headings(&story),
        [
            "Does changing the depth change how well an AI model does?",
            "Average scores ran from 30% to 90%.",
            "Results were better with Depth 1 than with Depth 2.",
            "No cause was found for the 16 failures.",
        ]
    );
    assert!(story.slides[2].text.contains("unlikely to be chance"));
    assert!(story.slides[3].text.starts_with("Only the results were recorded."));
    assert!(slide(&told(&scores_only(&[12, 11]), ""), "Could it be chance").text.contains("could be chance"));
}

#[test]
fn one_condition_is_compared_with_nothing() {
    let bench = scores_only(&[18, 6]);
    let story = told(&bench, "depth:2");
    assert_eq!(
        headings(&story)[..2],
        ["How well does an AI model do on these questions?", "6 of 20 attempts got full marks."]
    );
    assert!(story.slides[2].heading.starts_with("The true score could be anywhere from 1"));
    assert!(bench.app.publish.draft_story(&StorySubject::Experiment { query: "depth:9".into() }).is_err());
}

#[test]
fn with_no_failures_there_is_nothing_to_explain() {
    let story = told(&scores_only(&[20, 20]), "");
    assert_says(&story, "Every way scored 100% on average.");
    assert_eq!(headings(&story).last(), Some(&"Every scored attempt got full marks."));
    assert!(!text_of(&story).contains("better"));
}

#[test]
fn the_causes_are_counted_and_the_commonest_have_an_example_each() {
    let bench = Bench::new();
    bench.app.import_demo(&|_| {}).unwrap();
    let (story, failures) = (told(&bench, ""), bench.failures("").unwrap());
    assert!(matches!(slide(&story, "Why attempts failed").body, SlideBody::Figure { drawings: Some(_), .. }));
    let examples = Vec::from_iter(story.slides.iter().filter(|slide| slide.kicker.starts_with("An example")));
    assert_eq!(examples.len(), 3);
    for (example, row) in examples.iter().zip(&failures.causes) {
        assert!(
            example.kicker.ends_with(&format!(" {} of {}", row.count, failures.wrong)),
            "{}",
            example.kicker
        );
        assert!(example.notes.contains(&row.runs[0]) && example.notes.contains(&row.title));
    }
    let SlideBody::Tally { rows } = &slide(&story, "What is still").body else { panic!("{story:#?}") };
    assert_eq!(rows.iter().map(|row| row.count).sum::<u32>(), failures.wrong);
    assert_eq!(rows.last().unwrap().count, failures.unexplained.count);
    assert!(story.slides.iter().all(|slide| slide.small_print.contains("from a script")));
}
