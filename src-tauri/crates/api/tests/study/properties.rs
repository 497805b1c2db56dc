use fathom_api::Page;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Bench, Log, cell, file_of, lines, row};

pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        max_shrink_iters: 20,
        ..Config::default()
    }
}

/// Few answers and contexts, so that twins, ties and rival claims are common.
pub fn file() -> impl Strategy<Value = (String, String)> {
    let answers = prop::collection::vec(select(&["Wren", "Lark", "Kite"][..]), 1..4);
    let folder = select(&["", "s0/", "s1/", "depth1/", "depth2/"][..]);
    (folder, any::<bool>(), 1..3u32, answers).prop_map(|(folder, is_log, depth, answers)| {
        let logs: Vec<_> = (0..)
            .zip(&answers)
            .map(|(id, answer)| Log::new(depth, id, &format!("sea {id}"), answer))
            .collect();
        let rows = lines((0..).zip(&answers).map(|(id, answer)| row(id, answer, "Wren")));
        (folder.to_owned(), if is_log { file_of(&logs) } else { rows })
    })
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn the_order_of_import_changes_nothing_and_every_id_keeps_working(files in prop::collection::vec(file(), 2..7)) {
        let (together, mut singly) = (Bench::new(), Bench::new());
        let paths = files.iter().zip('a'..).map(|((folder, text), name)| together.write(&format!("{folder}{name}.jsonl"), text));
        let paths: Vec<_> = paths.collect();
        together.add(&paths);
        let mut shown = Vec::new();
        for path in paths.iter().rev() {
            singly.add(std::slice::from_ref(path));
            shown.extend(singly.all(""));
        }
        prop_assert_eq!(singly.all(""), together.all(""));
        prop_assert_eq!(singly.pairs("", None, Page::ALL), together.pairs("", None, Page::ALL));
        std::fs::remove_dir_all(singly.folder().join("derived")).unwrap();
        singly.reopen();
        for run in shown {
            prop_assert_eq!(&singly.load(&run.id).unwrap().summary.answer, &run.answer);
        }
    }

    #[test]
    fn a_log_cut_anywhere_keeps_its_whole_lines(cut in any::<Index>()) {
        let text = Log::new(1, 0, "天气", "Wren").steps([cell("a", "é"), cell("b", "😀")]).text();
        let kept = &text.as_bytes()[..cut.index(text.len() - 1)];
        let bench = Bench::new();
        bench.add_file("log", kept);
        let whole_lines = text.lines().filter(|line| String::from_utf8_lossy(kept).contains(line)).count();
        prop_assert_eq!(bench.all("").iter().map(|run| run.step_count as usize).sum::<usize>(), whole_lines.saturating_sub(1));
    }

    #[test]
    fn any_words_of_an_output_find_it(words in prop::collection::vec("[a-cA-C0-9_(.:天气é😀\\\\-]{1,8}", 1..8), from in any::<Index>()) {
        let bench = Bench::with(&[("log", Log::new(1, 0, "x", "y").steps([cell("z", &words.join(" "))]).text())]);
        let phrase = words[from.index(words.len())..].join(" ");
        let hits = bench.search(&format!("\"{phrase}\" in:output"), Page::ALL).unwrap().hits;
        prop_assert_eq!(hits.len(), 1);
        prop_assert!(hits[0].segments.iter().any(|segment| segment.marked));
    }
}

#[test]
fn no_query_fails_except_as_a_bad_query() {
    let bench = Bench::with(&[("log", Log::new(1, 0, "x", "y").text())]);
    let queries = "(( |-|\"|OR|in:|depth:|label:|source:|score:|<|\\.\\.|'|%|1|x|code|天|\\x00)){0,10}";
    proptest!(seeded(200), |(query in queries)| {
        let failure = bench.search(&query, Page::ALL).err();
        prop_assert!(failure.as_ref().is_none_or(|error| error.code == fathom_api::ErrorCode::BadQuery), "{failure:?}");
    });
}
