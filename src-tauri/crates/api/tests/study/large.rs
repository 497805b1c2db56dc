//! Studies of many rows or many conditions, where work is spared without changing the result.

use std::fs;

use fathom_api::trace::Amendment;
use fathom_api::{NewCorrection, Page};

use crate::support::Bench;
use crate::tables::{Table, study_of};

/// The runs that are flagged as cut off, which must be those of a rebuild.
#[track_caller]
fn cut_off(bench: &mut Bench) -> usize {
    let flagged = bench.all("flag:cut-off");
    fs::remove_dir_all(bench.folder().join("derived")).unwrap();
    bench.reopen();
    assert_eq!(flagged, bench.all("flag:cut-off"));
    flagged.len()
}

fn regrade(bench: &Bench, query: &str) {
    let amendment = Amendment::Score { field: "second_opinion".into() };
    bench.app.ingest.correct(NewCorrection { query: query.into(), amendment }).unwrap();
}

fn three_capped() -> Table {
    Table::new(1, 20, 8).at(17..20, "output_tokens", 1024).with("second_opinion", 1)
}

#[test]
fn a_change_to_some_runs_of_a_condition_reaches_the_flags_of_the_others() {
    let mut bench = study_of([three_capped()]);
    assert_eq!(cut_off(&mut bench), 3);
    regrade(&bench, "sample:18 OR sample:19");
    assert_eq!(cut_off(&mut bench), 0, "the cap does no harm now");
}

#[test]
fn a_length_that_becomes_one_conditions_stand_in_is_no_others_cap() {
    let all_capped = Table::new(2, 4, 0).with("output_tokens", 1024).with("second_opinion", 1);
    let mut bench = study_of([three_capped(), all_capped]);
    assert_eq!(cut_off(&mut bench), 7);
    regrade(&bench, "depth:2");
    assert_eq!(cut_off(&mut bench), 0);
}

#[test]
fn a_row_that_had_nothing_to_flag_is_flagged_when_a_later_file_shows_a_cap() {
    let Table(mut rows) = three_capped();
    let last = Table(rows.split_off(19));
    let mut bench = study_of([Table(rows)]);
    assert_eq!(cut_off(&mut bench), 0);
    bench.add_file("results_part2.jsonl", last.text());
    assert_eq!(cut_off(&mut bench), 3);
}

#[test]
fn among_hundreds_of_conditions_a_partner_has_the_same_settings() {
    let arm = |at: u32| Table::marked(1 + at % 2, "10").with("max_steps", 1 + at / 2);
    let bench = study_of((0..200).map(arm));
    let pairs = bench.pairs("", None, Page::ALL).unwrap().pairs;
    assert_eq!(pairs.len(), 200);
    assert!(pairs.iter().all(|pair| pair.a.max_steps == pair.b.max_steps && pair.a.sample == pair.b.sample));

    let group = &bench.overview("").unwrap().groups[0];
    assert_eq!((group.conditions.len(), bench.all(&group.query).len()), (200, 400));
}

#[test]
fn a_bare_row_takes_under_300_bytes() {
    let bytes = |samples: u32| {
        let rows = (0..samples * 10).map(|at| {
            let (sample, right) = (at / 10, at % 3 > 0);
            let answer = if right { sample % 50 } else { 50 + at % 7 };
            format!(
                "{sample},m{},{},w{answer},w{},{},{},{}\n",
                at % 2,
                at % 5,
                sample % 50,
                u8::from(right),
                3000 + at,
                at % 997
            )
        });
        let header = "id,model,depth,answer,expected,score,input_tokens,output_tokens\n".to_owned();
        let bench = Bench::with(&[("results.csv", header + &String::from_iter(rows))]);
        assert_eq!(bench.status().unwrap().runs, u64::from(samples) * 10);
        fs::metadata(bench.folder().join("derived/runs.sqlite")).unwrap().len()
    };
    let each = (bytes(220) - bytes(20)) / 2000;
    assert!((100..300).contains(&each), "{each}");
}
