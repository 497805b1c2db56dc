use std::io::{Cursor, Write};

use fathom_api::ImportReport;
use serde_json::Value;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::{file, run, text};
use crate::support::{Bench, Log};

fn zip<N: AsRef<str>, B: AsRef<[u8]>>(
    method: CompressionMethod,
    entries: impl IntoIterator<Item = (N, B)>,
) -> Vec<u8> {
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in entries {
        writer.start_file(name.as_ref(), SimpleFileOptions::default().compression_method(method)).unwrap();
        writer.write_all(bytes.as_ref()).unwrap();
    }
    writer.finish().unwrap().into_inner()
}

fn deflated<N: AsRef<str>, B: AsRef<[u8]>>(entries: impl IntoIterator<Item = (N, B)>) -> Vec<u8> {
    zip(CompressionMethod::Deflated, entries)
}

fn eval(method: CompressionMethod, header: &str) -> Vec<u8> {
    let mut log: Value = serde_json::from_str(&text("inspect.json")).unwrap();
    let samples = log["samples"].take();
    let entries = [
        ("samples/7_epoch_2.json", &samples[1]),
        ("_journal/summaries/1.json", &samples),
        ("samples/7_epoch_1.json", &samples[0]),
        (header, &log),
    ];
    zip(method, entries.map(|(name, value)| (name, format!("{value:#}"))))
}

fn log() -> String {
    Log::new(1, 0, "ships", "Wren").text()
}

fn reasons(report: &ImportReport) -> Vec<String> {
    let name = |path: &str| path.rsplit(['/', '\\']).next().unwrap().to_owned();
    report.skipped.iter().map(|file| format!("{}: {}", name(&file.path), file.reason)).collect()
}

#[test]
fn an_eval_holds_the_same_runs_as_its_json_finished_or_not() {
    for (method, header) in
        [(CompressionMethod::Deflated, "header.json"), (CompressionMethod::Zstd, "_journal/start.json")]
    {
        let bench = Bench::new();
        let report = bench.add_file("log.eval", eval(method, header));
        assert_eq!((report.files, report.runs_added, report.problems), (1, 2, Vec::new()));
        assert_eq!(run(&bench, "model:tiny-1 score:0").answer.as_deref(), Some("Lark"));
        assert_eq!(bench.add(&[file("inspect.json")]).runs_added, 0);
    }
}

#[test]
fn zstd_reads_as_its_text_does_in_one_frame_or_several() {
    let (text, bench) = (log(), Bench::new());
    let frames = [&text[..100], &text[100..]].map(|part| zstd::encode_all(part.as_bytes(), 1).unwrap());
    assert_eq!(bench.add_file("log.zst", frames.concat()).runs_added, 1);
    assert_eq!(bench.add_file("log.jsonl", text).runs_added, 0);
}

#[test]
fn a_zip_is_a_folder() {
    let workspace = ["graph.json", "session/root/agent.json", "session/root/session.jsonl"];
    let workspace =
        workspace.map(|name| (format!("work/{name}"), text(&format!("workspace/{name}")).into_bytes()));
    let others = [
        ("sample_4/log.jsonl", log().into_bytes()),
        ("evals/a.eval", eval(CompressionMethod::Zstd, "header.json")),
        ("__MACOSX/sample_4/._log.jsonl", vec![0, 5]),
        ("../outside.jsonl", log().into_bytes()),
        ("photo.png", vec![0x89, b'P', 0, 0]),
    ];
    let bench = Bench::new();
    let report = bench.add_file(
        "all.zip",
        deflated(others.map(|(name, bytes)| (name.to_owned(), bytes)).into_iter().chain(workspace)),
    );
    assert_eq!(
        reasons(&report),
        ["outside.jsonl: its name leads out of the archive", "photo.png: it is not text"]
    );
    assert_eq!(report.runs_added, 4);
    let source = bench.only("sample:4").source;
    assert_eq!(source, bench.path("all.zip").join("sample_4").join("log.jsonl").to_str().unwrap());
    let again = bench.add(&[source.into()]);
    assert_eq!((again.files, again.runs_added), (3, 0));
}

#[test]
fn archives_that_cannot_be_read_get_one_line_that_says_why() {
    let bench = Bench::new();
    let whole = deflated([("log", log())]);
    bench.write("a.zip", &whole[..whole.len() - 30]);
    bench.write("b.zip", deflated([("x.py", "x = 1"), ("y.py", "y = 2")]));
    bench.write("c.xlsx", deflated([("[Content_Types].xml", "<Types/>")]));
    bench.write("d.zip", (0..3).fold(whole, |inner, _| deflated([("inner.zip", inner)])));
    bench.write("e.tar", [&[0; 257][..], b"ustar\0\n", log().as_bytes()].concat());
    let reasons = reasons(&bench.add(&[bench.path("")]));
    let expected =
        ["cut off or damaged", "no file in this archive", "as CSV", "limit of 3 archives", "tar archive"];
    assert_eq!(reasons.len(), expected.len(), "{reasons:?}");
    assert!(reasons.iter().zip(expected).all(|(reason, words)| reason.contains(words)), "{reasons:?}");
}

#[test]
fn input_that_expands_past_the_limit_is_refused_whole() {
    let blanks = zstd::encode_all(&[b' '; 1 << 24][..], 1).unwrap();
    let bench = Bench::new();
    bench.write("log.zst", [zstd::encode_all(log().as_bytes(), 1).unwrap(), blanks.repeat(4000)].concat());
    // The size that the archive's directory declares for its entry.
    let mut archive = deflated([("log", log())]);
    let directory = archive.windows(4).rposition(|bytes| bytes == b"PK\x01\x02").unwrap();
    archive[directory + 24..directory + 28].copy_from_slice(&(1u32 << 31).to_le_bytes());
    bench.write("log.zip", archive);
    let report = bench.add(&[bench.path("")]);
    assert_eq!((report.files, report.skipped.len()), (0, 2));
    assert!(
        reasons(&report).iter().all(|reason| reason.contains("more than 500 times its size")),
        "{report:?}"
    );
}

#[test]
fn the_limit_is_for_a_whole_archive_however_it_is_divided() {
    let gzip = |bytes: &[u8]| {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
        encoder.write_all(bytes).and_then(|()| encoder.finish()).unwrap()
    };
    // Each member is far below the limit.
    let blanks = zstd::encode_all(&[b' '; 1 << 20][..], 1).unwrap();
    let member = [zstd::encode_all(log().as_bytes(), 1).unwrap(), blanks.repeat(20)].concat();
    let members = |count| deflated((0..count).map(|number| (format!("{number}.jsonl.zst"), &member)));
    let nested = deflated((0..50).map(|number| (format!("{number}.zip"), members(2))));
    for archive in [members(100), nested] {
        let report = Bench::new().add_file("logs.zip", archive);
        assert_eq!((report.files, report.skipped.len()), (0, 1));
        assert!(reasons(&report)[0].starts_with("logs.zip: it is over the limit"), "{report:?}");
    }
    let small = deflated([("inner.zip", deflated([("log.gz", gzip(log().as_bytes()))]))]);
    assert_eq!(Bench::new().add_file("logs.zip", small).runs_added, 1);
}

#[cfg(unix)]
#[test]
fn loops_and_entries_that_cannot_be_read_cost_nothing_else() {
    use std::os::unix::fs::symlink;
    let bench = Bench::new();
    bench.write("inner/log", log());
    bench.write("notes.md", "# Notes");
    symlink(bench.path(""), bench.path("inner/up")).unwrap();
    symlink("itself", bench.path("itself")).unwrap();
    symlink("gone", bench.path("lost")).unwrap();
    symlink("/dev/null", bench.path("device")).unwrap();
    let report = bench.add(&[bench.path("")]);
    let reasons = reasons(&report);
    let names: Vec<_> = reasons.iter().map(|reason| reason.split(':').next().unwrap()).collect();
    assert_eq!((report.runs_added, names), (1, vec!["device", "up", "itself", "lost", "notes.md"]));
}

#[test]
fn a_mapping_file_in_an_archive_is_used_and_is_no_run() {
    let table = ("trial/table.csv", "Case,Left,Right\nq1,Lark,Wren\n");
    let with = |mapping| deflated([table, ("trial/fathom-mapping.json", mapping), ("log.jsonl", &log())]);
    let bench = Bench::new();
    let report = bench.add_file("all.zip", with(r#"{"id": "Case", "answer": "Left", "expected": "Right"}"#));
    assert_eq!((report.runs_added, report.skipped.len()), (2, 0));
    assert_eq!(bench.answers("sample:q1"), ["Lark"]);

    let bench = Bench::new();
    let report = bench.add_file("all.zip", with(r#"{"id": "Case", "answer": "Left", "scor": "Right"}"#));
    let slip = report.skipped.iter().find(|file| file.path.ends_with("fathom-mapping.json")).unwrap();
    assert!(slip.reason.contains(&slip.path) && slip.reason.contains("scor"), "{}", slip.reason);
    assert_eq!(bench.answers(""), ["Wren"]);
}
