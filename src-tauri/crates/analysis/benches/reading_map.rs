//! Maps a 10 MB input that 500 helpers read in chunks, beside a plain search for each chunk.

use std::hint::black_box;
use std::time::Instant;

use fathom_analysis::reading_map::ReadingMap;
use fathom_trace::{Cell, Context, Recorded, Run, Step, SubCall};

const BYTES: usize = 10_000_000;
const HELPERS: usize = 500;

fn median_seconds(work: impl Fn()) -> f64 {
    let mut times = [(); 5].map(|()| {
        let began = Instant::now();
        work();
        began.elapsed().as_secs_f64()
    });
    times.sort_by(f64::total_cmp);
    times[2]
}

/// Common words come far more often than rare ones.
fn prose() -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let words = Vec::from_iter(
        (0..50_000).map(|_| String::from_iter((0..rng.usize(2..10)).map(|_| rng.lowercase()))),
    );
    let mut text = String::new();
    while text.len() < BYTES {
        text += &words[50_000f64.powf(rng.f64()) as usize - 1];
        text += if rng.u8(..14) == 0 { ".\n" } else { " " };
    }
    text
}

fn main() {
    let repeated = "The grass is green. The sky is blue. Here we go.\n".repeat(BYTES / 49);
    for (name, input) in [("prose", prose()), ("one line, repeated", repeated)] {
        let size = input.len() / HELPERS;
        let chunks = Vec::from_iter((0..HELPERS).map(|number| &input[number * size..][..size]));
        let call = |chunk: &&str| SubCall {
            prompt: format!("Who signed?\n{chunk}\nSay NONE if absent."),
            ..SubCall::default()
        };
        let cell = Cell { calls: chunks.iter().map(call).collect(), ..Cell::default() };
        let steps = vec![Step { cells: vec![cell], ..Step::default() }, Step::default()];
        let mut run = Run { steps, recorded: Recorded::ALL, ..Run::default() };
        run.sample.context = Some(Context { text: input.clone(), is_json: false });

        let share = || ReadingMap::of(&run).and_then(|map| map.seen_share).unwrap_or_default();
        let seconds = median_seconds(|| _ = black_box(share()));
        let baseline = median_seconds(|| chunks.iter().for_each(|chunk| _ = black_box(input.find(chunk))));
        println!(
            "Reading map, {name:<20}{seconds:>8.3} s  baseline {baseline:.3} s; {:.1}% shown",
            100.0 * share()
        );
    }
}
