use std::io::Read;
use std::ops::Range;
use std::path::Path;

use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::hash::BLOCK_BYTES;
use super::*;

fn sources_of_format(format: i64) -> Sources {
    let db = db::connect_to(":memory:").unwrap();
    let migrations = MIGRATIONS.iter().filter(|(its, _)| *its <= format);
    migrations.for_each(|(_, sql)| db.execute_batch(sql).unwrap());
    Sources::of(db, &Files::at(Path::new("unused")).unwrap())
}

fn sources() -> Sources {
    sources_of_format(SOURCES_FORMAT)
}

/// One line that compresses to half its length, and no further.
fn noise(seed: u8, bytes: usize) -> Vec<u8> {
    let digits =
        |at: usize| blake3::hash(&[&[seed][..], &at.to_le_bytes()].concat()).to_hex().as_bytes().to_vec();
    Vec::from_iter((0..bytes.div_ceil(64)).map(digits)).concat()[..bytes].to_vec()
}

fn log(name: &str, steps: Range<usize>, context: &[u8]) -> Vec<u8> {
    Vec::from_iter(steps.map(|step| [format!("{name} {step} ").as_bytes(), context, b" end\n"].concat()))
        .concat()
}

impl Sources {
    /// Gives the source file and its source.
    fn put(&self, path: &str, text: &[u8]) -> (i64, i64) {
        let file = self.add(path, None, text).unwrap();
        self.finish_frames().unwrap();
        (file, db::value(&self.db, "SELECT source FROM sighting WHERE number = ?", [file]).unwrap())
    }

    /// Past the frames that are kept in memory.
    fn read(&self, source: i64, range: Range<u64>) -> Vec<u8> {
        let mut text = Vec::new();
        RecentFrames::default().text(&self.db, source, range).read_to_end(&mut text).unwrap();
        text
    }

    fn number(&self, of: &str) -> usize {
        db::value::<i64>(&self.db, &format!("SELECT {of}"), []).unwrap() as usize
    }

    fn disk_bytes(&self) -> usize {
        self.number("page_count * page_size FROM pragma_page_count, pragma_page_size")
    }

    fn holds(&self, words: &[u8]) -> bool {
        let frames = db::column(&self.db, "SELECT number FROM frame", []).unwrap();
        let text = |frame| RecentFrames::default().get(&self.db, frame).unwrap();
        frames.into_iter().any(|frame| memchr::memmem::find(&text(frame), words).is_some())
    }
}

#[test]
fn a_context_longer_than_a_frame_is_stored_once_for_all_steps_and_files() {
    let (sources, context) = (sources(), noise(1, FRAME_BYTES + 500_000));
    for (path, steps) in [("/a", 6), ("/b", 2)] {
        let text = log(path, 0..steps, &context);
        let (_, source) = sources.put(path, &text);
        assert!(sources.read(source, 0..u64::MAX) == text);
        assert!(sources.disk_bytes() < context.len() * 6 / 10, "{}", sources.disk_bytes());
    }
}

#[test]
fn a_line_of_one_phrase_takes_few_extents() {
    let (sources, text) = (sources(), log("a", 0..4, &b"x".repeat(3 << 20)));
    let (_, source) = sources.put("/a", &text);
    assert!(sources.read(source, 0..u64::MAX) == text);
    assert!(sources.number("count(*) FROM source_frame") < 20);
}

#[test]
fn a_text_made_of_many_others_does_not_make_its_reader_unpack_them_all() {
    let (sources, documents) = (sources(), Vec::from_iter((0..30).map(|seed| noise(seed, 80_000))));
    documents.iter().zip(0..).for_each(|(text, name)| _ = sources.put(&format!("/{name}"), text));
    let (_, source) = sources.put("/all", &documents.concat());
    assert!(sources.read(source, 0..u64::MAX) == documents.concat());
    let frames = sources.number(&format!("count(DISTINCT frame) FROM source_frame WHERE source = {source}"));
    assert!((2..=12).contains(&frames), "{frames}");
}

#[test]
fn a_removed_file_leaves_only_what_another_shares_with_it() {
    let (sources, context) = (sources(), noise(1, 200_000));
    let (private, _) = sources.put("/a", &log("PRIVATE", 0..2, &context));
    let (other, source) = sources.put("/b", &log("public", 0..2, &context));
    assert!(sources.holds(b"PRIVATE"));
    sources.remove(private).and_then(|()| sources.sweep(std::iter::empty())).unwrap();
    assert!(!sources.holds(b"PRIVATE"));
    assert!(sources.read(source, 0..u64::MAX) == log("public", 0..2, &context));
    sources.remove(other).and_then(|()| sources.sweep(std::iter::empty())).unwrap();
    assert_eq!(sources.number("(SELECT count(*) FROM frame) + (SELECT count(*) FROM chunk)"), 0);
}

#[test]
fn a_log_that_grows_a_line_at_a_time_is_stored_as_if_it_had_come_whole() {
    let (grown, whole, history) = (sources(), sources(), noise(1, 5000));
    (1..=20).for_each(|steps| _ = grown.put("/a", &log("a", 0..steps, &history)));
    whole.put("/a", &log("a", 0..20, &history));
    assert_eq!(grown.number("sum(length(data)) FROM frame"), whole.number("sum(length(data)) FROM frame"));
    let versions = grown.source_files().unwrap();
    assert!(grown.has_grown(&versions[18], &versions[19]));
    assert_eq!(versions[19].hash, whole.source_files().unwrap()[0].hash);
}

#[test]
fn a_damaged_frame_is_not_referred_to() {
    let (sources, context) = (sources(), noise(1, 200_000));
    sources.put("/a", &log("a", 0..1, &context));
    sources.db.execute_batch("UPDATE frame SET data = substr(data, 1, 999)").unwrap();
    sources.frames.forget(1);
    let (_, source) = sources.put("/b", &log("b", 0..1, &context));
    assert!(sources.read(source, 0..u64::MAX) == log("b", 0..1, &context));
}

#[test]
fn a_source_of_whole_frames_is_upgraded_keeps_its_hash_and_can_grow() {
    let (sources, text) = (sources_of_format(7), b"a line\n".repeat(BLOCK_BYTES / 5));
    let blocks = Vec::from_iter(text.chunks(BLOCK_BYTES).map(hash::of_bytes));
    let hash = hash::of_blocks(&blocks);
    sources.insert("INSERT INTO source VALUES (1, ?, ?)", (hash, text.len() as i64)).unwrap();
    sources.insert("INSERT INTO sighting VALUES (1, '/a', 1, NULL, NULL)", []).unwrap();
    for (start, block) in (0..).step_by(BLOCK_BYTES).zip(text.chunks(BLOCK_BYTES)) {
        let frame = sources.put_frame(None, hash::of_bytes(block), block.to_vec()).unwrap();
        sources.insert("INSERT INTO source_frame VALUES (1, ?, ?)", [start, frame]).unwrap();
    }
    sources.finish_frames().unwrap();
    let hash = blake3::Hash::from(hash).to_hex();
    assert!(add_up_to(&sources.db, &extents(&sources.db, 1).unwrap(), &hash).unwrap());

    sources.db.execute_batch(MIGRATIONS[3].1).unwrap();
    assert!(sources.read(1, 0..u64::MAX) == text);
    assert_eq!(sources.put("/copy", &text).1, 1);
    let longer = [&text[..], b"one more\n"].concat();
    let (_, source) = sources.put("/a", &longer);
    assert!(sources.read(source, 0..u64::MAX) == longer && sources.read(1, 0..u64::MAX) == text);
    assert!(sources.grown.borrow().contains(&(1, source)));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 0, ..Default::default()
    })]

    /// Each change adds a stretch of one of two contexts to one of three files, after emptying it or cutting it short.
    #[test]
    fn any_range_comes_back_exactly_as_files_grow_change_and_go(
        changes in prop::collection::vec((0..3usize, 0..6u8, 0..2usize, any::<[Index; 3]>()), 4..12),
    ) {
        let (sources, contexts) = (sources(), [noise(1, 300_000), noise(2, 100_000).repeat(25)]);
        let mut files = vec![(None::<(i64, i64)>, Vec::<u8>::new()); 3];
        for (name, kind, context, [start, end, cut]) in changes {
            let ((stored, text), context) = (&mut files[name], &contexts[context]);
            text.truncate([0, cut.index(text.len() + 1)].get(usize::from(kind)).copied().unwrap_or(usize::MAX));
            text.extend(log("step", 0..usize::from(kind.min(2)), &context[start.index(99)..100 + end.index(context.len() - 100)]));
            let now = sources.put(&format!("/{name}"), text);
            if let Some((earlier, _)) = stored.replace(now).filter(|earlier| *earlier != now) {
                sources.remove(earlier).and_then(|()| sources.sweep(std::iter::empty())).unwrap();
            }
            for (stored, text) in &files {
                let Some((_, source)) = *stored else { continue };
                let from = cut.index(text.len() + 1);
                let to = from + end.index(text.len() - from + 1);
                prop_assert!(sources.read(source, 0..u64::MAX) == *text);
                prop_assert!(sources.read(source, from as u64..to as u64) == text[from..to]);
            }
            prop_assert_eq!(sources.number("count(*) FROM frame WHERE number NOT IN (SELECT frame FROM source_frame)"), 0);
        }
    }
}
