//! The user's own fields, as filters, columns, factors, scores and export columns.

use std::fs;

use fathom_api::trace::Amendment;
use fathom_api::{ErrorCode, ExportFormat, ExportRequest, NewCorrection, Page, PageSubject, Sort, SortKey};
use serde_json::{Value, json};

use crate::support::{Bench, Log, cell, lines, row};

const TABLE: &str = "id,prediction,gold,score,temperature,needle_at,overlap,rope_cm,ticket,tidy,flag,remark
1,a,a,1,0,start,0.90,900,007,True,red,=SUM(A1)
2,b,x,0,0,End,0.25,10000,7,False,blue,The tide turned
3,c,c,1,0.5,end,0.5,80,x9,True,red,
4,d,x,0,0.5,in the middle,,,,,,unknown
";

fn bench() -> Bench {
    Bench::with(&[("results.csv", TABLE.into())])
}

impl Bench {
    fn answers_to(&self, query: &str) -> String {
        self.answers(query).concat()
    }

    fn refusal_of(&self, query: &str) -> String {
        let error = self.runs(query, Sort::default(), Page::ALL).unwrap_err();
        assert_eq!(error.code, ErrorCode::BadQuery);
        error.message
    }

    fn score_by(&self, field: &str, query: &str) -> fathom_api::Result<String> {
        let amendment = Amendment::Score { field: field.into() };
        Ok(self.app.ingest.correct(NewCorrection { query: query.into(), amendment })?.id)
    }

    fn all_scores(&self) -> Vec<Option<f64>> {
        self.all("").iter().map(|run| run.score).collect()
    }
}

#[test]
fn json_has_numbers_and_booleans_and_leaves_ids_as_text() {
    let fields = json!(bench().only("sample:1"))["fields"].take();
    let shown = ["needle_at", "overlap", "rope_cm", "ticket", "tidy"].map(|name| &fields[name]);
    assert_eq!(json!(shown), json!(["start", 0.9, 900, "007", true]));
}

#[test]
fn a_field_or_a_setting_is_a_filter_however_its_name_is_typed() {
    let bench = bench();
    let cases = [
        ("needle_at:end", "bc"),
        ("NeedleAt:\"in the middle\"", "d"),
        ("needle-at:*d*", "bcd"),
        ("needle_at:en", ""),
        ("-needle_at:end", "ad"),
        ("overlap:<0.5", "b"),
        ("-overlap:<0.5", "acd"),
        ("OverLap:0.9", "a"),
        ("rope_cm:80..900 OR needle_at:end", "abc"),
        ("overlap:unknown", "d"),
        ("overlap:*", "abc"),
        ("remark:\"unknown\"", "d"),
        ("ticket:7", "b"),
        ("ticket:007", "a"),
        ("tidy:true", "ac"),
        ("field.flag:red", "ac"),
        ("flag:red", ""),
        ("temperature:0", "ab"),
        ("temperature:>0 tidy:1", "c"),
    ];
    for (query, expected) in cases {
        assert_eq!(bench.answers_to(query), expected, "{query}");
        assert_eq!(bench.overview(query).unwrap().runs as usize, expected.len(), "{query}");
    }
    let amendment = Amendment::Setting { name: "needle at".into(), value: Some("end".into()) };
    bench.app.ingest.correct(NewCorrection { query: "sample:1".into(), amendment }).unwrap();
    assert_eq!([bench.answers_to("needle_at:end"), bench.answers_to("needle_at:start")], ["abc", ""]);
}

#[test]
fn a_name_that_no_run_has_is_refused_with_the_nearest_unless_it_is_text() {
    let bench = bench();
    assert!(bench.refusal_of("needel_at:end").contains("“needel_at”. The nearest: needle_at"));
    assert!(bench.refusal_of("modle:big").contains("The nearest: model"));
    assert!(bench.refusal_of("qqq:1").contains("There are: "));
    let output = "ValueError: x at http://a on localhost:8080, x[0:10], Label:human, 12:30";
    bench.add_file("log.jsonl", Log::new(1, 0, "ships", "Wren").steps([cell("go()", output)]).text());
    for query in ["ValueError: x", "http://a", "localhost:8080", "x[0:10]", "\"Label:human\"", "12:30"] {
        assert_eq!(bench.search(query, Page::ALL).unwrap().total, 1, "{query}");
    }
    assert_eq!(
        [bench.answers_to("http://b"), bench.answers_to("12:45"), bench.answers_to("\"qqq:1\"")],
        [""; 3]
    );

    bench.app.ingest.remove_sources(&[bench.path("results.csv")], false).unwrap();
    assert!(bench.refusal_of("overlap:<1").contains("No run has"));
}

#[test]
fn a_log_has_the_fields_of_its_row_and_search_finds_their_values() {
    let mut scored = row(0, "Wren", "Wren");
    scored["harbour"] = json!("Old Leith");
    let bench = Bench::with(&[
        ("logs/sample_0.jsonl", Log::new(1, 0, "ships", "Wren").text()),
        ("logs/rows.jsonl", lines([scored])),
    ]);
    assert_eq!(bench.view(&bench.only("is:log harbour:*leith").id).unwrap().fields["harbour"], "Old Leith");
    let hits = bench.search("leith", Page::ALL).unwrap().hits;
    assert_eq!(
        Vec::from_iter(hits.iter().map(|it| (&*it.field, &*it.snippet))),
        [("field", "harbour: Old Leith")]
    );
    assert_eq!(
        ["leith in:field", "leith in:answer", "lei", "-leith"].map(|it| bench.all(it).len()),
        [1, 0, 0, 0]
    );
    bench.app.ingest.remove_sources(&[bench.path("logs/rows.jsonl")], false).unwrap();
    assert!(bench.only("").fields.is_empty() && bench.all("leith").is_empty());
}

#[test]
fn runs_sort_by_a_field_with_the_unknown_last() {
    let bench = bench();
    let sorted = |name: &str, descending, offset| {
        let sort = Sort { key: SortKey::Field(name.into()), descending };
        let runs = bench.runs("", sort, Page { offset, limit: 9 }).unwrap().runs;
        runs.into_iter().filter_map(|run| run.answer).collect::<String>()
    };
    assert_eq!([sorted("rope_cm", false, 0), sorted("rope_cm", true, 0)], ["cabd", "bacd"]);
    assert_eq!(sorted("needle_at", false, 1), "cda");
}

#[test]
fn the_list_of_fields_counts_their_values() {
    let fields = bench().fields("-sample:4").unwrap();
    let field = |name: &str| fields.iter().find(|it| it.name == name && !it.is_setting).unwrap();
    let flag = field("flag");
    assert_eq!((&*flag.filter, flag.runs, flag.value_count), ("field.flag", 3, 2));
    assert_eq!(flag.examples, ["red", "blue"]);
    assert_eq!(["tidy", "rope_cm"].map(|name| field(name).score_mean), [Some(2.0 / 3.0), None]);
}

#[test]
fn conditions_split_by_a_field_and_each_selects_its_runs() {
    let bench = bench();
    let split = |keys: &[&str]| {
        bench.set_condition_keys(Some(&Vec::from_iter(keys.iter().map(|key| key.to_string()))))?;
        let conditions = bench.overview("")?.groups.into_iter().flat_map(|group| group.conditions);
        let mut answers = Vec::from_iter(conditions.map(|it| bench.answers_to(&it.query)));
        answers.sort();
        Ok::<_, fathom_api::Error>(answers.join(" "))
    };
    assert_eq!(split(&["field.flag"]).unwrap(), "ac b d");
    assert_eq!(split(&["Tidy", "temperature"]).unwrap(), "a b c d");
    assert!(split(&["tidey"]).unwrap_err().message.contains("The nearest: tidy"));
    let rows = (0..101).map(|id| format!("m{id},e,1,{id}\n")).collect::<String>();
    bench.add_file("more.csv", format!("id,prediction,score,rope_cm\n{rows}"));
    assert!(split(&["rope_cm"]).unwrap_err().message.contains("too many"));
}

#[test]
fn a_field_is_the_score_of_every_file_that_has_it_until_that_is_undone() {
    let mut bench = bench();
    bench.add_file("other.csv", "id,prediction,score\n9,e,1\n");
    let (logged, correction) = (bench.all_scores(), bench.score_by("overlap", "").unwrap());
    bench.add_file("results.csv", format!("{TABLE}5,f,x,0,0,end,0.75,,,,,\n"));
    for _ in 0..2 {
        assert_eq!(bench.all_scores(), [Some(0.9), Some(0.25), Some(0.5), None, Some(0.75), Some(1.0)]);
        let first = bench.only("sample:1");
        assert_eq!((first.logged_score, first.score_field.as_deref()), (Some(1.0), Some("overlap")));
        assert_eq!([bench.answers_to("is:disputed"), bench.answers_to("is:rescored")], [""; 2]);
        fs::remove_dir_all(bench.folder().join("derived")).unwrap();
        bench.reopen();
    }
    bench.app.ingest.set_correction_undone(&correction, true).unwrap();
    bench.add_file("results.csv", TABLE);
    bench.app.ingest.drop_earlier_versions(&[bench.path("")]).unwrap();
    assert_eq!(bench.all_scores(), logged);
}

#[test]
fn a_field_can_be_the_score_of_some_runs_and_must_be_from_0_to_1() {
    let bench = bench();
    bench.score_by("overlap", "temperature:0").unwrap();
    bench.add_file("results.csv", TABLE.replace("0.25", "0.3"));
    assert_eq!(bench.all_scores(), [0.9, 0.3, 1.0, 0.0].map(Some));
    for field in ["rope_cm", "needle_at"] {
        assert!(bench.score_by(field, "").unwrap_err().message.contains("from 0 to 1"));
    }
}

#[test]
fn exports_have_a_column_for_each_field_and_pages_have_none() {
    let (bench, query) = (bench(), String::new());
    let path = bench.write("out/export", "");
    let export = |format| {
        let request = ExportRequest {
            format,
            query: query.clone(),
            content: None,
            author: None,
            examples: None,
            table: Default::default(),
        };
        bench.app.publish.export(&request, &path).unwrap();
        fs::read_to_string(&path).unwrap()
    };
    let csv = export(ExportFormat::Csv);
    let [heading, first] = [0, 1].map(|line| Vec::from_iter(csv.lines().nth(line).unwrap().split(',')));
    let cell = |name| first[heading.iter().position(|it| *it == name).unwrap()];
    assert_eq!(["needle_at", "overlap", "ticket", "remark"].map(cell), ["start", "0.90", "007", "'=SUM(A1)"]);
    let jsonl = export(ExportFormat::Jsonl);
    let rows = Vec::from_iter(jsonl.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()));
    assert_eq!(
        json!([rows[1]["rope_cm"], rows[1]["ticket"], rows[3].get("rope_cm").unwrap()]),
        json!([10000, "7", null])
    );

    bench.add_file("clash.csv", "id,prediction,score,flags\n9,e,1,mine\n");
    assert!(export(ExportFormat::Jsonl).contains(r#""field.flags":"mine""#));
    let pair =
        PageSubject::Diff { a: bench.only("sample:1").id, b: bench.only("sample:2").id, whole_texts: false };
    for subject in [PageSubject::Runs { query, whole_texts: false }, pair] {
        bench.app.publish.export_page(&subject, None, "__FATHOM_DATA__", &path).unwrap();
        let page = fs::read_to_string(&path).unwrap();
        assert!(page.contains("\"answer\":\"b\"") && !page.contains("tide"), "{page}");
    }
}
