//! The reading map and the answer's trail, on runs whose truth is known.

use std::ops::Range;

use fastrand::Rng;
use fathom_analysis::reading_map::{BlockKind, ReadingMap, Stretch, trail, why_unmapped};
use fathom_trace::{Context, Cut, EvidencePassage, Expected, QuestionSource, Run, Step, SubCall};
use serde_json::json;

use crate::build::{answer, call, calling, code, nested, run, setting};

fn prose(rng: &mut Rng, characters: usize) -> String {
    let words =
        ["the", "lease", "it's", "\"rent\"", "café", "天气", "😀", "C:\\new", "[note]", "of", "a,", "year"];
    let mut text = String::new();
    while text.len() < 2 * characters {
        text += &format!("{} {}", words[rng.usize(..words.len())], rng.u32(..5000));
        text += ["\n", "\t", " ", " ", " ", ". ", "\n\n"][rng.usize(..7)];
    }
    text.chars().take(characters).collect()
}

fn over(input: &str, steps: Vec<Step>) -> Run {
    let mut run = run(2, steps);
    run.sample.context = Some(Context { text: input.into(), is_json: false });
    run.first_prompt = Some("Look at the context.".into());
    run
}

fn part(input: &str, range: Range<usize>) -> String {
    input.chars().skip(range.start).take(range.len()).collect()
}

/// As `print(text)`, `print(repr(text))`, `print(json.dumps(text))` or `print(text.split("\n"))` would.
fn printed(text: &str, style: usize) -> String {
    let repr = |text: &str| {
        format!(
            "'{}'",
            text.replace('\\', "\\\\").replace('\'', "\\'").replace('\n', "\\n").replace('\t', "\\t")
        )
    };
    let ascii =
        |unit: u16| if unit < 128 { char::from(unit as u8).to_string() } else { format!("\\u{unit:04x}") };
    match style {
        0 => text.to_owned(),
        1 => repr(text),
        2 => json!(text).to_string().encode_utf16().map(ascii).collect(),
        _ => format!("[{}]", Vec::from_iter(text.split('\n').map(repr)).join(", ")),
    }
}

fn with_cut(mut step: Step, shown_bytes: usize) -> Step {
    let cell = &mut step.cells[0];
    cell.cut = Some(Cut { stdout: Vec::from_iter(Some(shown_bytes..cell.stdout.len())), ..Cut::default() });
    step
}

/// The share of the input that is in one and not in the other.
fn error(stretches: &[Stretch], truth: &[bool]) -> f64 {
    let mut found = vec![false; truth.len()];
    stretches.iter().for_each(|it| found[it.start as usize..it.end as usize].fill(true));
    found.iter().zip(truth).filter(|(a, b)| a != b).count() as f64 / truth.len() as f64
}

#[test]
fn known_slices_cuts_escapes_and_repeated_text_are_mapped_to_within_one_percent() {
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let size = rng.usize(8000..16_000);
        let input = match seed % 3 {
            0 => prose(&mut rng, size),
            1 => {
                let [repeated, a, b] = [(); 3].map(|()| prose(&mut rng, size / 5));
                [&*repeated, &a, &repeated, &b, &repeated].concat()
            }
            _ => part(&"The grass is green. The sky is blue.\n".repeat(500), 0..size),
        };
        let size = input.chars().count();
        let (mut steps, mut root, mut helpers) = (Vec::new(), vec![false; size], vec![false; size]);
        for _ in 0..rng.usize(1..5) {
            let start = rng.usize(..size - 300);
            let end = rng.usize(start + 300..=size.min(start + 3000));
            let shown = if rng.bool() { end } else { rng.usize(start + 150..end) };
            let (style, source) = (rng.usize(..4), format!("print(context[{start}:{end}])"));
            let step = code(&source, &printed(&part(&input, start..end), style));
            let kept = printed(&part(&input, start..shown), style).len() - [0, 1, 1, 2][style];
            steps.push(if shown < end { with_cut(step, kept) } else { step });
            root[start..shown].fill(true);
        }
        let (chunk, count) = (rng.usize(300..800), rng.usize(..10));
        let prompt = |at: usize| {
            format!("Is it here?\n{}\nReply NONE if not.", part(&input, at * chunk..(at + 1) * chunk))
        };
        steps.push(calling(
            "llm_query_batched(prompts)",
            (0..count).map(|at| call(&prompt(at), "NONE")).collect(),
        ));
        helpers[..count * chunk].fill(true);
        steps.push(Step { answer: Some("x".into()), ..code("print(context)", &input) });

        let map = ReadingMap::of(&over(&input, steps)).unwrap();
        let share =
            |truth: &dyn Fn(usize) -> bool| (0..size).filter(|at| truth(*at)).count() as f64 / size as f64;
        let errors = [
            error(&map.root, &root),
            error(&map.helpers, &helpers),
            (map.root_share - share(&|at| root[at])).abs(),
            (map.seen_share.unwrap() - share(&|at| root[at] || helpers[at])).abs(),
        ];
        assert!(errors.iter().all(|error| *error < 0.01), "seed {seed}: {errors:?}");
    }
}

#[test]
fn a_list_is_mapped_from_its_items_and_a_chance_phrase_is_not() {
    let mut rng = Rng::with_seed(1);
    let items = [(); 4].map(|()| prose(&mut rng, 2000));
    let steps = vec![
        code("print(context[3])", &items[3]),
        code("print(x)", &format!("I saw {} there", part(&items[0], 40..52))),
        calling("llm_query(context[1])", vec![call(&items[1], "ok")]),
        answer("x"),
    ];
    let mut run = over("", steps);
    run.sample.context = Some(Context { text: json!(items).to_string(), is_json: true });
    let map = ReadingMap::of(&run).unwrap();
    assert_eq!((map.root.len(), map.helpers.len()), (1, 1));
    assert!((map.root_share - 0.25).abs() < 0.01 && (map.seen_share.unwrap() - 0.5).abs() < 0.01);
    assert!(map.root[0].start > map.helpers[0].end);
}

#[test]
fn a_nested_run_is_shown_only_what_it_prints_and_a_failed_call_nothing() {
    let input = prose(&mut Rng::with_seed(2), 4000);
    let inner = calling("llm_query(p)", vec![call(&part(&input, 1000..1500), "ok")]);
    let mut child = nested("", vec![code("print(context[:400])", &part(&input, 0..400)), inner, answer("x")]);
    child.nested.as_mut().unwrap().sample.context =
        Some(Context { text: part(&input, 0..2000), is_json: false });
    let failed = SubCall { error: Some("429".into()), ..call(&part(&input, 2000..4000), "") };
    let run = over(&input, vec![calling("rlm_query_batched(parts)", vec![child, failed]), answer("x")]);
    let view = ReadingMap::of(&run).unwrap().view(&run, &[]);
    assert_eq!(
        Vec::from_iter(view.lanes.iter().map(|lane| format!("{}: {}", lane.title, lane.summary))),
        [
            "Main model: 0% shown",
            "2 helpers: 10% shown, 1 failed",
            "1 helper, level 2: 13% shown",
            "No model: 78% never shown"
        ]
    );
    let kinds = Vec::from_iter(view.lanes[1].blocks.iter().map(|block| block.kind));
    assert_eq!(kinds, [BlockKind::Shown, BlockKind::Given, BlockKind::Failed]);
}

#[test]
fn a_log_that_cannot_tell_has_no_map_and_one_without_sub_calls_no_total() {
    let input = prose(&mut Rng::with_seed(3), 1000);
    let mut run = over(&input, vec![code("llm_query(context)", ""), answer("x")]);
    run.steps[0].cells[0].calls_are_missing = true;
    let map = ReadingMap::of(&run).unwrap();
    assert_eq!((map.root_share, map.seen_share), (0.0, None));
    run.steps[0].cells[0].output_is_missing = true;
    assert!(ReadingMap::of(&run).is_none() && why_unmapped(&run).unwrap().contains("lacks output"));
    run.sample.context = None;
    assert!(why_unmapped(&run).unwrap().contains("does not hold the input"));
}

fn told(run: &Run, evidence: &[&str]) -> String {
    let evidence =
        Vec::from_iter(evidence.iter().map(|it| EvidencePassage { quote: (*it).into(), start: None }));
    let is_right = run.sample.expected.as_ref().map(|it| Some(&it.text) == run.answer.as_ref());
    trail(run, ReadingMap::of(run).as_ref(), &evidence, is_right).into_iter().map(|part| part.text).collect()
}

fn expecting(mut run: Run, expected: &str) -> Run {
    run.sample.expected = Some(Expected::new(expected));
    run
}

#[test]
fn the_trail_says_who_was_shown_the_evidence_and_where_the_answer_was_dropped() {
    let filler = prose(&mut Rng::with_seed(4), 3000);
    let (fact, cut_at) = ("The locker opens with code_4417 after dark.", filler.len() / 2);
    let input = format!("{filler}\n{fact}\n");
    let print_all = || with_cut(code("print(context)", &input), cut_at);
    let never = expecting(over(&input, vec![print_all(), answer("none")]), "code_4417");
    assert_eq!(
        told(&never, &[]),
        "The text of the expected answer, at character 3,023, was printed at step 1 but cut, and was never shown to any model."
    );

    let offered = Run { first_prompt: Some("Is it code_4417 or none?".into()), ..never };
    assert_eq!(told(&offered, &[]), "");

    let steps =
        vec![print_all(), print_all(), print_all(), code("print(context[-44:])", fact), answer("none")];
    assert_eq!(
        told(&over(&input, steps), &["locker opens"]),
        "The evidence, at character 3,005, was printed at steps 1 to 3 but cut, and reached the main model at step 5, from step 4's output."
    );

    let steps = vec![
        calling("ask(parts)", vec![call(&filler, "NONE"), call(fact, "code_4417")]),
        setting("best = replies[1]", "best", "code_4417"),
        setting("best = commonest(replies)", "best", "NONE"),
        answer("NONE"),
    ];
    let dropped = told(&expecting(over(&input, steps), "code_4417"), &[fact]);
    assert_eq!(
        dropped,
        "The evidence, at character 3,001, went to 1 of 2 helpers, but never to the main model; \
        the expected answer came back from helper 1.2 and was held in “best”, but step 3 replaced it."
    );
}

#[test]
fn the_question_is_found_past_a_worked_example_and_with_its_options() {
    let filler = prose(&mut Rng::with_seed(5), 9000);
    let question_in = |input: &str, stated: Option<&str>| {
        let mut run = over(input, vec![code("pass", ""), answer("x")]);
        (run.sample.question, run.sample.question_source) =
            (stated.map(Into::into), Some(QuestionSource::Dataset));
        let question = ReadingMap::of(&run).unwrap().question?;
        let place = &question.places[0];
        Some((part(input, place.start as usize..place.end as usize), question.is_guess))
    };
    let input = format!("Task:\nAdd 1 and 2.\nSum: 3\n\n{filler}\n\nTask:\nAdd all the rents.\n\nBe brief.");
    assert_eq!(question_in(&input, Some("Add 1 and 2.")), Some(("Task:\nAdd all the rents.".into(), true)));
    assert_eq!(question_in(&input, Some("Add all the rents.")), Some(("Add all the rents.".into(), false)));

    let choice = "Question: Which floor?\n\nOptions:\nA. First\nB. Second";
    assert_eq!(question_in(&format!("{choice}\n\n{filler}"), None), Some((choice.into(), true)));
    assert_eq!(question_in(&"Question: Who wrote it?\nAnswer: Nobody.\n\n".repeat(300), None), None);
    assert_eq!(question_in(&filler, None), None);
}

#[test]
fn an_escaped_word_is_shown_a_failed_call_is_named_and_a_menu_or_a_denial_is_no_evidence() {
    let filler = prose(&mut Rng::with_seed(6), 1000);
    let trail_of = |passage: &str, expected: &str, step: Step| {
        told(&expecting(over(&format!("{filler}\n{passage}\n"), vec![step, answer("none")]), expected), &[])
    };
    let escaped = code("print(json.dumps(hit))", &printed("蓝色的门", 2));
    assert!(
        trail_of("钥匙在 蓝色的门 后面", "蓝色的门", escaped).contains("reached the main model at step 2")
    );

    let fact = "The locker opens with code_4417 after dark.";
    let failed = SubCall { error: Some("429".into()), ..call(fact, "") };
    let unseen = trail_of(fact, "code_4417", calling("ask(part)", vec![failed]));
    assert!(unseen.contains("was sent to helper 1.1, whose call failed, and was never shown"), "{unseen}");
    let mut asks = calling("print(ask(part))", vec![call(fact, "code_4417")]);
    asks.cells[0].stdout = "code_4417".into();
    assert!(
        trail_of(fact, "code_4417", asks).contains(", went to helper 1.1; the expected answer came back")
    );
    let denied =
        trail_of(fact, "code_4417", calling("ask(part)", vec![call(fact, "It is not code_4417, I think.")]));
    assert!(!denied.contains("came back"), "{denied}");
    assert_eq!(trail_of("Tools: get_user, book_seat, send_mail", "book_seat", code("pass", "")), "");
}

#[test]
fn rows_that_are_printed_in_another_form_are_not_called_unread() {
    let rows = |form: fn(u32) -> String| String::from_iter((0..200).map(form));
    let input = rows(|id| format!("id={id};age={}\n", id * 7 % 90));
    let step = code(
        "for row in context.splitlines():\n    print(*parse(row))",
        &rows(|id| format!("{id} is {}\n", id * 7 % 90)),
    );
    let run = crate::build::scored(over(&input, vec![step, answer("3")]), "5");
    assert!(ReadingMap::of(&run).unwrap().caveats[0].contains("another form"));
    let flags = fathom_analysis::detect::detect(&run, &Default::default());
    assert!(flags.iter().all(|flag| flag.code != "barely-read"), "{flags:?}");
}
