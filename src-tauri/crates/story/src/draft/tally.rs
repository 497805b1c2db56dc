//! How typical the story's runs are.

use fathom_analysis::experiment::{Comparison, Lost, SamplePair, Shift, Standing};
use fathom_analysis::stats::TestKind;
use fathom_analysis::words::percent;
use fathom_trace::text::counted;

use super::PairInput;
use super::story_run::{StoryRun, scripted};
use super::words::{self, sentences};
use crate::{Slide, SlideBody, TallyRow};

const KICKER: &str = "How typical is this?";

pub(super) fn slide(attempts: &[StoryRun], pair: Option<&PairInput>) -> Option<Slide> {
    let compared = pair.and_then(|pair| Some((pair.comparison.as_ref()?, pair.own_sample.as_ref())));
    let mut slide = match compared.filter(|(comparison, _)| comparison.scored_pairs() > 1) {
        Some((comparison, own)) => of_comparison(comparison, [0, 1].map(|side| setup(&attempts[side])), own),
        None => of_peers(attempts, compared.map(|(comparison, _)| comparison))?,
    };
    slide.text = sentences([Some(slide.text), attempts.iter().find_map(alike)]);
    slide.small_print = sentences([Some(slide.small_print), scripted(attempts)]);
    Some(slide)
}

/// After "with".
fn setup(attempt: &StoryRun) -> String {
    let tag = attempt.tag.clone().filter(|tag| !tag.starts_with("original") && !tag.starts_with("re-run"));
    tag.unwrap_or_else(|| format!("{}’s settings", attempt.noun))
}

pub(super) fn of_comparison(it: &Comparison, names: [String; 2], own: Option<&SamplePair>) -> Slide {
    // Where right and wrong do not tell the whole of it, the count follows the test: each question once, by its mean.
    let by_mean = own.is_none()
        && (it.scored_samples < it.scored_pairs()
            || it.test.is_some_and(|test| test.kind == TestKind::PairedT));
    let of = if by_mean { it.scored_samples } else { it.scored_pairs() };
    let key = own.and_then(|own| match (own.change?, own.cell_a.standing, own.cell_b.standing) {
        (Shift::Broke, ..) => Some(0),
        (Shift::Fixed, ..) => Some(1),
        (_, Standing::Right, Standing::Right) => Some(2),
        (_, Standing::Wrong, Standing::Wrong) => Some(3),
        _ => Some(4),
    });
    let rest = it.same.saturating_sub(it.both_right + it.both_wrong);
    let rows = if by_mean {
        vec![
            (format!("Better with {}", names[0]), it.samples_lower, it.a.colour),
            (format!("Better with {}", names[1]), it.samples_higher, it.b.colour),
            ("The same with both".into(), of - it.samples_lower - it.samples_higher, None),
        ]
    } else {
        vec![
            (format!("Right only with {}", names[0]), it.broke, it.a.colour),
            (format!("Right only with {}", names[1]), it.fixed, it.b.colour),
            ("Right with both".into(), it.both_right, None),
            ("Right with neither".into(), it.both_wrong, None),
            ("Undecided: its repeats split evenly".into(), rest, None),
        ]
    };
    let rows = rows.into_iter().enumerate().filter(|(at, row)| *at < 4 || row.1 > 0);
    let rows =
        rows.map(|(at, (text, count, colour))| TallyRow { text, count, of, colour, is_key: key == Some(at) });
    let across = format!("Across {}", counted(of as usize, "question"));
    let gap = it.test.map_or(0.0, |test| test.difference);
    let heading = match it.test.and_then(|test| test.p_value) {
        _ if gap.abs() < 0.0005 => format!("{across}, neither did better."),
        None => format!("{across}, the results are too alike to test."),
        _ if it.is_significant => {
            format!("{across}, results were better with {}.", names[usize::from(gap > 0.0)])
        }
        _ => format!("{across}, the gap could be chance."),
    };
    let differing =
        Vec::from_iter(it.differences.iter().filter(|it| it.is_certain).map(|it| it.name.as_str()));
    let has_repeats = [&it.a, &it.b].iter().any(|side| side.totals.runs > side.totals.samples);
    Slide {
        kicker: KICKER.into(),
        heading,
        text: chance(it).unwrap_or_default(),
        body: SlideBody::Tally { rows: rows.collect() },
        small_print: sentences([
            Some(match by_mean {
                true => {
                    "It counts the questions that were scored both ways, each by its average score.".into()
                }
                false => {
                    "It counts the questions that were scored both ways; “right” means full marks.".into()
                }
            }),
            lost([(names[0].clone(), it.a.totals.lost), (names[1].clone(), it.b.totals.lost)]),
            (has_repeats && !by_mean)
                .then(|| "A question that was tried several times counts by its majority.".into()),
            words::settings(differing.iter().copied())
                .filter(|_| differing.len() > 1)
                .map(|all| format!("The two sets differ in {all}.")),
            whose(
                it.a.totals.own_scored + it.b.totals.own_scored,
                it.a.totals.verdicts + it.b.totals.verdicts,
            ),
            as_logged(it, &names),
        ]),
        notes: sentences([&it.headline, &it.summary].into_iter().chain(&it.caveats).cloned().map(Some)),
        hidden: false,
    }
}

fn whose(own_scored: u32, verdicts: u32) -> Option<String> {
    let sources = [(own_scored, "Fathom’s own scores"), (verdicts, "A reviewer’s verdicts")];
    let told = |(count, name)| {
        (count > 0).then(|| format!("{name} count for {}.", counted(count as usize, "attempt")))
    };
    Some(sentences(sources.map(told))).filter(|it| !it.is_empty())
}

fn as_logged(it: &Comparison, names: &[String; 2]) -> Option<String> {
    let sides = [&it.a, &it.b].into_iter().zip(names);
    let told =
        sides.filter_map(|(side, name)| Some(format!("{} with {name}", percent(side.totals.logged_score?))));
    let told = Vec::from_iter(told);
    (!told.is_empty()).then(|| format!("As first recorded, the score was {}.", told.join(" and ")))
}

/// Each side's name follows "with".
fn lost(sides: impl IntoIterator<Item = (String, Lost)>) -> Option<String> {
    let sides = Vec::from_iter(sides);
    sides.iter().find(|(_, lost)| lost.count() > 0)?;
    let shares = sides.iter().map(|(name, lost)| format!("{} of {} with {name}", lost.count(), lost.of));
    let fate = if sides.iter().any(|(_, lost)| lost.scored > 0) {
        "Some were scored all the same"
    } else {
        "They are not counted"
    };
    Some(format!(
        "Attempts lost to an outage or to Fathom’s own limits: {}. {fate}.",
        Vec::from_iter(shares).join(", and ")
    ))
}

fn chance(it: &Comparison) -> Option<String> {
    let test = it.test.filter(|test| test.p_value.is_some())?;
    let gap = percent(test.difference.abs()).replace('%', "");
    Some(match it.is_significant {
        true => format!("The average scores are {gap} points in 100 apart, which is unlikely to be chance."),
        false if gap == "0" => "A real difference is not ruled out.".into(),
        false => format!(
            "The average scores are {gap} points in 100 apart. These results cannot tell that from luck."
        ),
    })
}

/// With no comparison question by question, each condition's own count.
fn of_peers(attempts: &[StoryRun], comparison: Option<&Comparison>) -> Option<Slide> {
    let is_one_set = attempts.iter().all(|it| it.peers.title == attempts[0].peers.title);
    let sets =
        Vec::from_iter(attempts.iter().take(if is_one_set { 1 } else { 2 }).filter(|it| it.peers.scored > 1));
    let row = |it: &StoryRun, text, count, is_key| TallyRow {
        text,
        count,
        of: it.peers.scored,
        colour: Some(it.colour),
        is_key,
    };
    let (heading, rows) = match sets[..] {
        [] => return None,
        [it] => {
            let (right, scored) = (it.peers.right, it.peers.scored);
            let own = if is_one_set { attempts } else { std::slice::from_ref(it) };
            let whose = if is_one_set { "these settings".to_owned() } else { setup(it) };
            let rows = vec![
                row(it, "Right".into(), right, own.iter().any(StoryRun::is_right)),
                TallyRow {
                    colour: None,
                    ..row(
                        it,
                        "Wrong, or only partly right".into(),
                        scored - right,
                        own.iter().any(StoryRun::fell_short),
                    )
                },
            ];
            (format!("With {whose}, {right} of {scored} scored attempts were right."), rows)
        }
        _ => {
            let rows = sets
                .iter()
                .map(|it| row(it, format!("Right with {}", setup(it)), it.peers.right, it.is_right()));
            ("This is how often each way was right.".to_owned(), rows.collect())
        }
    };
    Some(Slide {
        kicker: KICKER.into(),
        heading,
        text: comparison.and_then(chance).unwrap_or_default(),
        body: SlideBody::Tally { rows },
        small_print: sentences([
            Some("It counts attempts, which may repeat a question; “right” means full marks.".into()),
            lost(attempts.iter().take(if is_one_set { 1 } else { 2 }).map(|it| (setup(it), it.peers.lost))),
            whose(
                sets.iter().map(|it| it.peers.own_scored).sum(),
                sets.iter().map(|it| it.peers.verdicts).sum(),
            ),
        ]),
        notes: sentences(sets.iter().map(|it| Some(format!("The condition is {}.", it.peers.title)))),
        hidden: false,
    })
}

/// How many others fell short for the same reason.
fn alike(attempt: &StoryRun) -> Option<String> {
    let (cause, peers) = (attempt.causes.first()?, &attempt.peers);
    let wrong = peers.scored - peers.right;
    (attempt.fell_short() && wrong > 1 && peers.same_cause > 0).then(|| {
        format!(
            "“{}” is the likeliest cause in {} of the {wrong} attempts that fell short with the same settings as {}.",
            cause.lay_title(),
            peers.same_cause,
            attempt.noun
        )
    })
}
