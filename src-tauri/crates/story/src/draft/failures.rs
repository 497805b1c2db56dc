//! Why an experiment's runs failed: the causes by count, an example of the commonest, and what is unexplained.

use fathom_analysis::words::{grouped, some_of};
use fathom_report::{Chart, Figure};
use fathom_trace::text::{counted, one_line};

use super::story_run::StoryRun;
use super::words::sentences;
use super::{CauseCount, ExperimentInput, FailuresInput, why};
use crate::{Slide, SlideBody, TallyRow};

const KICKER: &str = "Why attempts failed";

pub(super) fn slides(experiment: &ExperimentInput) -> Vec<Slide> {
    let it = &experiment.failures;
    if it.scored == 0 {
        return Vec::new();
    }
    if it.wrong == 0 {
        let text = "So there is no failure to explain. Harder questions would show more.".into();
        return vec![Slide {
            kicker: KICKER.into(),
            heading: "Every scored attempt got full marks.".into(),
            text,
            ..Slide::default()
        }];
    }
    let examples = it.causes.iter().filter_map(|count| example(count, it.wrong));
    overview(it).into_iter().chain(examples).chain([unexplained(it)]).collect()
}

fn overview(it: &FailuresInput) -> Option<Slide> {
    let most = it.causes.first()?.count;
    let top = Vec::from_iter(
        it.causes.iter().filter(|it| it.count == most).map(|it| format!("“{}”", it.cause.lay_title())),
    );
    let share = format!(
        "{} of the {} that fell short",
        grouped(most as usize),
        counted(it.wrong as usize, "attempt")
    );
    let explained = it.wrong - it.unexplained;
    Some(Slide {
        kicker: KICKER.into(),
        heading: match &top[..] {
            [only] => format!("The commonest cause found: {only}."),
            _ => "No one cause stands out.".into(),
        },
        text: match &top[..] {
            [_] => format!("It is the likeliest cause in {share}."),
            _ => format!("{} are each the likeliest cause in {share}.", some_of(&top, 2)),
        },
        small_print: sentences([
            Some("Each attempt counts once, under its likeliest cause.".into()),
            Some(match it.confirmed {
                0 => "These are suggestions, and no person has confirmed them yet.".into(),
                all if all >= explained => "A reviewer has confirmed each.".into(),
                some => format!(
                    "A reviewer has confirmed {some} of the {explained} causes; the rest are suggestions."
                ),
            }),
        ]),
        ..Slide::of_figure(in_lay_words(it.figure.clone()?, &it.causes), &[])
    })
}

fn in_lay_words(mut figure: Figure, causes: &[CauseCount]) -> Figure {
    if let Chart::Bars { axis, groups, .. } = &mut figure.chart {
        axis.title = "Attempts".into();
        for name in groups.iter_mut().flatten() {
            if let Some(count) = causes.iter().find(|it| it.cause.title == *name) {
                *name = count.cause.lay_title();
            }
        }
    }
    figure
}

fn example(count: &CauseCount, wrong: u32) -> Option<Slide> {
    let mut attempt = StoryRun::alone(count.example.as_ref()?);
    attempt.noun = "this attempt";
    if let Some(sample) = &attempt.summary.sample {
        attempt.card.name =
            attempt.card.name.replacen("The attempt", &format!("Question {}", one_line(sample, 40)), 1);
    }
    let slide = why::scenes(&[attempt]).into_iter().next()?.slide;
    let share = format!("{} of {}", grouped(count.count as usize), grouped(wrong as usize));
    Some(Slide {
        kicker: format!("An example of “{}”, the likeliest cause in {share}", count.cause.lay_title()),
        ..slide
    })
}

fn unexplained(it: &FailuresInput) -> Slide {
    let explained = it.wrong - it.unexplained;
    let rows = [
        ("A reviewer confirmed a cause", it.confirmed, false),
        ("A cause is suggested, and not yet confirmed", explained.saturating_sub(it.confirmed), false),
        ("No cause was found", it.unexplained - it.without_steps, true),
        ("No cause was found, and only the result was recorded", it.without_steps, true),
    ];
    let rows = rows.into_iter().filter(|(_, count, _)| *count > 0);
    let rows = rows.map(|(text, count, is_key)| TallyRow {
        text: text.into(),
        count,
        of: it.wrong,
        colour: None,
        is_key,
    });
    let failures = counted(it.wrong as usize, "failure");
    let (heading, text) = match it.unexplained {
        0 if it.confirmed >= it.wrong => ("Every failure has a confirmed cause.".to_owned(), ""),
        0 => (
            "Every failure has a likely cause.".to_owned(),
            "A suggestion can be mistaken, so the next thing is to read the attempts and confirm them.",
        ),
        count => (
            match count == it.wrong {
                true => format!("No cause was found for the {failures}."),
                false => format!("No cause was found for {} of the {failures}.", grouped(count as usize)),
            },
            match count == it.without_steps {
                true => {
                    "Only the results were recorded. To say why an attempt failed takes a record of its turns."
                }
                false => {
                    "Automatic checks cannot follow a model’s reasoning, so someone would have to read these."
                }
            },
        ),
    };
    Slide {
        kicker: "What is still unexplained".into(),
        heading,
        text: text.into(),
        body: SlideBody::Tally { rows: rows.collect() },
        small_print: "A failure is an attempt that got less than full marks.".into(),
        notes: "The query cause:none lists the unexplained runs.".into(),
        hidden: false,
    }
}
