//! The reading map, as a slide and in a replay.

use fathom_api::story::{DocumentMap, PartKind, SlideBody};

use super::*;

/// The demo's two runs that print the diary: the first stops short of the answer.
fn diary() -> (Bench, [String; 2]) {
    let (bench, logs) =
        (Bench::new(), std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../sample-traces/logs"));
    bench.add(&[1, 2].map(|depth| logs.join(format!("diary_depth{depth}.jsonl"))));
    let ids = ["depth:1", "depth:2"].map(|query| bench.only(query).id);
    (bench, ids)
}

fn shares(map: &DocumentMap) -> Vec<String> {
    map.rows.iter().map(|row| format!("{}: {}", row.name, row.share)).collect()
}

#[test]
fn a_diff_has_both_maps_and_a_replay_fills_them_in() {
    let (bench, ids) = diary();
    let story = draft(&bench, &ids);
    let shown = slide(&story, "What was shown");
    assert_eq!(
        shown.heading,
        "In the first attempt, the passage with the right answer was not shown to any model."
    );
    let SlideBody::Reading { panels } = &shown.body else { panic!("{shown:#?}") };
    assert_eq!(shares(&panels[0].map), ["Main model: Shown 80%", "12 helpers: Shown 86%"]);
    assert_eq!(shares(&panels[1].map), ["Main model: Shown 80%", "14 helpers: Shown all"]);
    assert!(
        panels[0].remark.contains("asked for it on turn 2") && panels[1].remark.contains("shown to 1 helper")
    );
    let [missed, seen] = [0, 1].map(|side| &panels[side].map.marks[0]);
    assert!(missed.is_missed && !seen.is_missed && (0.93..0.95).contains(&missed.places[0]));
    let cut = panels[0].map.rows[0].parts.iter().find(|part| part.kind == PartKind::Cut).unwrap();
    assert!(cut.start < missed.places[0] && missed.places[0] < cut.end);

    let SlideBody::Replay { tracks } = &slide(&story, "Replay").body else { panic!("{story:#?}") };
    let times =
        |row: usize| tracks[0].map.as_ref().unwrap().rows[row].parts.iter().map(|it| it.seconds.unwrap());
    assert!(
        times(0)
            .all(|root| root > 0.0 && times(1).all(|helper| root <= helper && helper < tracks[0].seconds))
    );
}

#[test]
fn a_replay_that_was_stored_without_a_map_still_opens() {
    let (bench, ids) = starved_pair();
    let mut replay = json!(slide(&draft(&bench, &ids), "Replay"));
    for track in replay["body"]["tracks"].as_array_mut().unwrap() {
        track.as_object_mut().unwrap().remove("map").unwrap();
    }
    let SlideBody::Replay { tracks } = serde_json::from_value::<Slide>(replay).unwrap().body else {
        panic!()
    };
    assert!(tracks.iter().all(|track| track.map.is_none() && !track.moments.is_empty()));
}
