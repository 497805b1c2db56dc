//! What holds for any experiment.

use proptest::prelude::*;
use proptest::sample::select;

use crate::properties::seeded;
use crate::support::Bench;
use crate::tables::{Table, study_of};

/// Few values, so that repeats, ties, gaps and confounds are common.
fn tables() -> impl Strategy<Value = Vec<Table>> {
    let table = (0..3u32, select(&["tiny-1", "huge-2"][..]), select(&[10, 30][..]), "[01][01 ]{2,6}");
    prop::collection::vec(table, 2..6).prop_map(|tables| {
        let tables = (0..).zip(tables).map(|(seed, (depth, model, cap, marks))| {
            Table::marked(depth, &marks).with("model", model).with("max_steps", cap).with("seed", seed)
        });
        tables.collect()
    })
}

const SIDES: [[&str; 2]; 4] = [
    ["depth:1", "depth:2"],
    ["model:tiny", "model:huge"],
    ["depth:0", "-depth:0"],
    ["max_steps:10", "max_steps:30"],
];

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_comparison_mirrors_and_places_every_run_once(tables in tables()) {
        let bench = study_of(tables);
        for [a, b] in SIDES {
            let (full, back) = (bench.compare(a, b).unwrap(), bench.comparison(b, a).unwrap());
            let it = &full.comparison;
            prop_assert_eq!(
                (it.broke, it.fixed, it.same, it.unpaired_runs, it.p_value, &it.a),
                (back.fixed, back.broke, back.same, back.unpaired_runs, back.p_value, &back.b)
            );
            if let Some((there, back)) = it.test.zip(back.test) {
                prop_assert!((there.difference + back.difference).abs() < 1e-9);
                prop_assert!((there.p_value.unwrap_or(2.0) - back.p_value.unwrap_or(2.0)).abs() < 1e-9);
            }
            let paired = full.pairs.iter().flat_map(|pair| pair.a.iter().chain(&pair.b));
            let mut placed: Vec<_> = paired.chain(&full.unpaired).cloned().collect();
            let mut all: Vec<_> = [a, b].iter().flat_map(|side| bench.all(side)).map(|run| run.id).collect();
            placed.sort();
            all.sort();
            prop_assert_eq!(placed, all);
        }
    }

    #[test]
    fn conditions_and_levels_add_up_in_any_order_of_import(tables in tables()) {
        let (together, singly) = (Bench::new(), Bench::new());
        let paths = tables.iter().zip('a'..).map(|(table, name)| together.write(&format!("{name}.jsonl"), table.text()));
        let paths: Vec<_> = paths.collect();
        together.add(&paths);
        paths.iter().rev().for_each(|path| drop(singly.add(std::slice::from_ref(path))));
        prop_assert_eq!(singly.overview(""), together.overview(""));
        prop_assert_eq!(singly.findings(""), together.findings(""));
        together.found();
        let mut runs = 0;
        for view in together.overview("").unwrap().groups.into_iter().flat_map(|group| group.conditions) {
            let own = together.all(&view.query);
            let of_runs = own.iter().filter_map(|run| Some(run.input_tokens? + run.output_tokens?)).sum();
            let of_levels = view.totals.spending.levels.iter().filter_map(|it| Some(it.usage?.total())).sum();
            prop_assert_eq!([Some(of_runs), Some(of_levels)], [view.totals.total_tokens; 2]);
            runs += own.len();
        }
        prop_assert_eq!(runs, together.all("").len());
    }
}
