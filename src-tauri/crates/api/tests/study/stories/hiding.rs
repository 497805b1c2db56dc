use fathom_api::redact::HIDDEN;
use fathom_api::{
    Address, ExportContent, ExportFormat, ExportRequest, FigureKind, NewLabel, PageSubject, SlideRequest,
};

use super::*;

const PRIVATE: [&str; 3] =
    ["http://10.1.2.3:8000/v1", "sk-test-0123456789abcdefghij", "/home/ada/harbour.txt"];
const HOSTILE: &str = "</script><!--<script>alert(1)";

fn private_pair() -> (Bench, [String; 2]) {
    let mut log = starved();
    log.steps = vec![asking("Name the ship: {context}", &format!("{} {HOSTILE}", PRIVATE.join(" ")))];
    let mut metadata = log.metadata();
    metadata["backend_kwargs"] = json!({"base_url": "https://inner.example/llm", "api_key": "hunter2"});
    let (bench, ids) =
        pair_of([fed().text(), lines([metadata].into_iter().chain(log.iterations()))], [ANSWER, "Petrel"]);
    let note = Some("Between ourselves".into());
    bench
        .add_label(NewLabel { run: ids[1].clone(), code: "stall".into(), note, ..NewLabel::default() })
        .unwrap();
    (bench, ids)
}

/// The data of an exported page.
pub(super) fn page(bench: &Bench, subject: PageSubject) -> String {
    let path = bench.path("page.html");
    bench.app.publish.export_page(&subject, None, "<script>__FATHOM_DATA__</script>", &path).unwrap();
    let page = std::fs::read_to_string(path).unwrap();
    let data = page.strip_prefix("<script>").unwrap().strip_suffix("</script>").unwrap();
    assert!(!data.contains('<'));
    serde_json::from_str::<Value>(data).unwrap().to_string()
}

#[track_caller]
fn assert_lacks(bench: &Bench, shown: &str, more: &[&str]) {
    let always =
        ["Between ourselves", "inner.example", "hunter2", "s0.jsonl", bench.folder().to_str().unwrap()];
    for text in PRIVATE.iter().chain(&always).chain(more) {
        assert!(!shown.to_lowercase().contains(&text.to_lowercase()), "{text}");
    }
    assert!(shown.contains(HIDDEN) && shown.contains(HOSTILE));
}

#[test]
fn an_audience_gets_nothing_that_was_hidden_or_is_private() {
    let (bench, ids) = private_pair();
    let mut story = draft(&bench, &ids);
    let figure = bench
        .app
        .publish
        .make_slide(&SlideRequest::Figure { figure: FigureKind::Score, query: String::new() })
        .unwrap();
    assert!(text_of(&figure).contains("tiny-1") && text_of(&figure).contains("<svg"));
    story
        .slides
        .extend([figure, Slide { heading: "Not for today".into(), hidden: true, ..Slide::default() }]);
    story.slides[0].notes = "Pause here".into();
    // The second runs across the start of a highlight.
    story.hidden_text = vec!["TINY-1".into(), "ship:  {con".into(), ids[1][..5].into()];
    let hidden = ["tiny-1", "Name the ship: {", r#""text":"{con"#, "Not for today"];

    let presented = text_of(&bench.app.publish.presented(story.clone()).unwrap());
    assert_lacks(&bench, &presented, &hidden);
    assert!(presented.contains(&ids[1]), "a quote still opens its run");

    let exported = page(&bench, PageSubject::Story { id: bench.app.publish.add_story(story).unwrap().id });
    assert_lacks(&bench, &exported, &[&hidden[..], &["Pause here", &ids[0], &ids[1]]].concat());
    assert!(exported.contains("<svg"));
}

#[test]
fn a_page_of_runs_holds_nothing_private() {
    let (bench, [a, b]) = private_pair();
    for subject in [
        PageSubject::Diff { a, b, whole_texts: false },
        PageSubject::Runs { query: "depth:2".into(), whole_texts: false },
    ] {
        assert_lacks(&bench, &page(&bench, subject), &[]);
    }
    let nothing = PageSubject::Runs { query: "depth:9".into(), whole_texts: false };
    assert!(
        bench.app.publish.export_page(&nothing, None, "__FATHOM_DATA__", &bench.path("none.html")).is_err()
    );
}

#[test]
fn a_caption_that_quotes_a_comment_is_blanked_too() {
    let code = format!("# Check the key {} again\nprint(chr(65))", PRIVATE[1]);
    let log = Log::new(1, 0, "Harbour log.", ANSWER).steps([crate::support::cell(&code, "A")]);
    let exported = page(
        &Bench::with(&[("log.jsonl", log.text())]),
        PageSubject::Runs { query: String::new(), whole_texts: false },
    );
    assert!(exported.contains(&format!("Its comment: “Check the key {HIDDEN} again”")), "{exported}");
    assert!(!exported.contains("sk-test"));
}

#[test]
fn a_typed_key_is_blanked_whatever_its_form() {
    let (bench, _) = private_pair();
    let (key, runs) = ("Name the ship", || PageSubject::Runs { query: "depth:2".into(), whole_texts: false });
    assert!(page(&bench, runs()).contains(key));
    bench.app.lab.set_key(&Address { provider: Some("mistral".into()), base_url: None }, key, false).unwrap();
    assert_lacks(&bench, &page(&bench, runs()), &[key]);

    for format in [ExportFormat::Csv, ExportFormat::Jsonl] {
        let (content, path) = (Some(ExportContent::Calls), bench.path("calls"));
        let request = ExportRequest {
            format,
            content,
            query: String::new(),
            author: None,
            examples: None,
            table: Default::default(),
        };
        bench.app.publish.export(&request, &path).unwrap();
        let rows = std::fs::read_to_string(path).unwrap();
        assert!(rows.contains("[hidden]: {context}") && !rows.contains(key), "{rows}");
    }
}

#[test]
fn figures_and_tables_name_no_condition_by_a_key_or_a_folder() {
    let key = ["sk-proj-", &"q7Zr2LmX9vKp4TnB8wYc".repeat(4)].concat();
    let arms = [("/gpfs/ada/ckpt/heron", &*key), ("/gpfs/ada/ckpt/heron", "plain")];
    let rows = arms.iter().flat_map(|(model, method)| {
        (0..3).map(
            move |id| json!({"id": id, "model": model, "method": method, "prediction": "a", "score": id % 2}),
        )
    });
    let bench = Bench::with(&[("rows.jsonl", lines(rows))]);
    for run in bench.all("") {
        bench.add_label(NewLabel { run: run.id, code: "stall".into(), ..NewLabel::default() }).unwrap();
    }
    let (format, content) = (ExportFormat::Markdown, Some(ExportContent::Counts));
    let request = ExportRequest {
        format,
        content,
        query: String::new(),
        author: None,
        examples: None,
        table: Default::default(),
    };
    bench.app.publish.export(&request, &bench.path("counts.md")).unwrap();
    for name in ["score.svg", "score.csv"] {
        bench.app.publish.save_figure(FigureKind::Score, "", &bench.path(name)).unwrap();
    }
    let figure = SlideRequest::Figure { figure: FigureKind::Score, query: String::new() };
    let story = Story { slides: vec![bench.app.publish.make_slide(&figure).unwrap()], ..Story::default() };
    let files =
        ["counts.md", "score.svg", "score.csv"].map(|it| std::fs::read_to_string(bench.path(it)).unwrap());
    assert!(files.iter().all(|file| file.contains("heron")), "{files:#?}");
    for shown in files.into_iter().chain([text_of(&bench.app.publish.presented(story).unwrap())]) {
        let shown = shown.to_lowercase();
        assert!(!shown.contains("9vkp4tnb") && !shown.contains("gpfs"), "{shown}");
    }
}
