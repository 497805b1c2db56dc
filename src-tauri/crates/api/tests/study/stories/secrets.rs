//! Made-up secrets at random places in a log, and real logs in which little is secret.

use std::collections::BTreeSet;

use fathom_api::redact::{Hiding, Redactor, Secrets};
use fathom_api::trace::Span;
use fathom_api::{ExportFormat, ExportRequest, NewLabel, PageSubject, SlideRequest};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use regex::Regex;

use super::hiding::page;
use super::*;
use crate::support::{corpus, nesting_cell};

/// A secret, and what stands before and after it.
fn secret() -> impl Strategy<Value = (&'static str, String, &'static str)> {
    let form = |before, secret: &'static str, after| (Just(before), secret, Just(after));
    prop_oneof![
        form("", "sk-proj-[A-Za-z0-9]{40,160}", ""),
        form("", "ghp_[A-Za-z0-9]{36}", ""),
        form("", "AKIA[A-Z2-7]{16}", ""),
        form("DB_PASSWORD=", "[A-Z][a-z]{5}[0-9]{4}[!#%]", ""),
        form("AWS_SECRET_ACCESS_KEY=", "[A-Za-z0-9+/]{40}", ""),
        form("{\"api_key\": \"", "[0-9a-f]{32}", "\"}"),
        form("Authorization: Bearer ", "[A-Za-z0-9]{30}", ""),
        form("postgres://ada:", "[a-z]{6}[0-9]{6}", "@db.invalid/x"),
        form("/lustre/", "[a-z]{9}/[a-z]{12}", ""),
        form("-----BEGIN PRIVATE KEY-----\n", "([A-Za-z0-9+/]{64}\n){3}", "-----END PRIVATE KEY-----"),
    ]
}

/// The lengths lie around those at which captions, quotes and pages cut a text.
fn lead_in() -> impl Strategy<Value = usize> {
    prop_oneof![0..260usize, 1900..2010usize, 7900..8010usize]
}

const TEXTS: usize = 14;

fn log_of(texts: &[String]) -> String {
    let [question, context, code, stdout, stderr, variable, prompt, reply, error, answer, model, inner @ ..] =
        texts
    else {
        unreachable!()
    };
    let mut own = cell(&format!("print(llm_query(part))  # {code}"), stdout);
    own["result"]["stderr"] = json!(stderr);
    own["result"]["locals"]["note"] = json!(variable);
    own["result"]["rlm_calls"] = json!([
        {"root_model": model, "prompt": format!("{prompt} {{context}}"), "response": reply, "execution_time": 0.5},
        {"root_model": "tiny-1", "prompt": "Again", "response": format!("Error: {error}"), "error": error},
    ]);
    let nested = Log::new(1, 1, &inner[0], &inner[1]).steps([cell("print(context)", &inner[2])]);
    let log = Log::new(2, 0, context, answer).steps([own, nesting_cell(&nested)]);
    Log { question: question.clone().leak(), ..log }.text()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(16), ..ProptestConfig::default() })]

    #[test]
    fn no_eight_characters_of_a_secret_are_exported(
        planted in prop::collection::vec((secret(), 0..TEXTS, lead_in(), any::<Index>()), 1..9),
    ) {
        let mut texts = vec!["Coal".to_owned(); TEXTS];
        for ((before, secret, after), text, lead_in, _) in &planted {
            texts[*text] += &format!(" {} {before}{secret}{after} and so on", &"a ship left ".repeat(700)[..*lead_in]);
        }
        let (bench, ids) = pair_of([fed().text(), log_of(&texts)], [ANSWER, &texts[9]]);
        let (run, mut story) = (bench.load(&ids[1]).unwrap().run.clone(), draft(&bench, &ids));
        story.slides.extend(bench.app.publish.draft_story(&StorySubject::Run { run: ids[1].clone() }).unwrap().slides);
        for ((_, secret, _), .., start) in &planted {
            // A quote and a label that begin inside it.
            let (passage, at) = run.passages().into_iter().find_map(|it| Some((it.clone(), it.text.find(secret.as_str())?))).unzip();
            let Some((passage, at)) = passage.zip(at) else { continue };
            let span = Span::of_bytes(passage.place, passage.text, at + start.index(secret.len() - 2)..at + secret.len());
            story.slides.push(bench.app.publish.make_slide(&SlideRequest::Quote { run: ids[1].clone(), span: span.clone() }).unwrap());
            let label = NewLabel { run: ids[1].clone(), code: "stall".into(), span: Some(span), ..NewLabel::default() };
            bench.add_label(label).unwrap();
        }
        let story = PageSubject::Story { id: bench.app.publish.add_story(story).unwrap().id };
        let gallery = bench.path("gallery.md");
        let request = ExportRequest { format: ExportFormat::Markdown, content: None, query: String::new(), author: None, examples: None, table: Default::default() };
        bench.app.publish.export(&request, &gallery).unwrap();
        let mut exports = vec![
            page(&bench, story.clone()),
            page(&bench, PageSubject::Runs { query: String::new(), whole_texts: true }),
            std::fs::read_to_string(gallery).unwrap(),
        ];
        bench.app.ingest.remove_sources(&[bench.path("depth2")], true).unwrap();
        exports.push(page(&bench, story));

        for (at, export) in exports.iter().enumerate() {
            for ((_, secret, _), ..) in &planted {
                let pieces = secret.as_bytes().windows(8).map(String::from_utf8_lossy);
                let leaked = Vec::from_iter(pieces.filter(|piece| export.contains(&**piece)));
                prop_assert!(leaked.is_empty(), "export {at} holds {leaked:?}");
            }
        }
    }
}

mod opt_in {
    use super::*;

    #[test]
    #[ignore = "needs ../shared, and takes minutes as it imports all of it"]
    fn in_real_logs_no_expected_answer_and_no_public_link_is_blanked() {
        let link = Regex::new(r#"https?://[a-zA-Z0-9.-]+\.[a-z]{2,}(/[\w./%#?=&~+-]*)?"#).unwrap();
        let (mut answers, mut links, mut lost) = (0, BTreeSet::new(), BTreeSet::new());
        let experiments = std::fs::read_dir(corpus("../experiments")).unwrap().map(|it| it.unwrap().path());
        for folder in experiments.filter(|path| path.is_dir()).chain([corpus("")]) {
            let bench = Bench::new();
            bench.add(&[folder]);
            for summary in bench.all("") {
                let run = bench.load(&summary.id).unwrap().run.clone();
                let redactor = Redactor::new(&Secrets::in_run(&run, &summary), &Hiding::default()).unwrap();
                let passages = run.passages();
                let own = BTreeSet::from_iter(
                    passages
                        .iter()
                        .flat_map(|it| link.find_iter(it.text))
                        .map(|it| it.as_str())
                        .filter(|it| !it.contains(".local/")),
                );
                for text in own.iter().copied().chain(summary.expected.as_deref()) {
                    let mut shown = text.to_owned();
                    redactor.blank_whole(&mut shown);
                    lost.extend((shown != text).then(|| text.to_owned()));
                }
                answers += usize::from(summary.expected.is_some());
                links.extend(own.into_iter().map(String::from));
            }
        }
        println!("{answers} expected answers, {} links", links.len());
        assert!(answers > 1000 && links.len() > 100);
        assert!(lost.is_empty(), "{lost:#?}");
    }
}
