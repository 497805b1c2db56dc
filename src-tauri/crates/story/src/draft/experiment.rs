//! The story of a whole experiment: its question, its result, and whether that could be chance.

use fathom_analysis::words::{percent, some_of, whole_percent};
use fathom_report::{Chart, Range};
use fathom_trace::text::{counted, one_line};

use super::story_run::StoryRun;
use super::words::{self, sentences};
use super::{ExperimentInput, failures, finding, question};
use crate::{QuotePanel, Slide, SlideBody, Story, TallyRow};

/// A bar of the figure of scores, so that the words and the figure cannot disagree.
struct Score {
    name: String,
    mean: f64,
    interval: Option<Range>,
}

pub fn of_experiment(it: &ExperimentInput) -> Story {
    let scores = scores(it);
    let opening = opening(it);
    let title = opening.heading.clone();
    let mut slides = vec![opening, result(it, &scores)];
    slides.extend(it.comparisons.iter().map(finding::of_chance));
    slides.extend(untested(it, &scores).filter(|_| it.comparisons.is_empty()));
    slides.extend(it.cautions.iter().map(finding::opening));
    slides.extend(failures::slides(it));
    if it.is_scripted {
        for slide in slides.iter_mut().filter(|slide| !slide.small_print.contains("from a script")) {
            slide.small_print = sentences([Some(slide.small_print.clone()), Some(finding::SCRIPTED.into())]);
        }
    }
    Story { title, slides, ..Story::default() }
}

/// The highest first.
fn scores(it: &ExperimentInput) -> Vec<Score> {
    let Chart::Bars { groups, series, bars, .. } = &it.score_figure.chart else { return Vec::new() };
    let mut scores = Vec::from_iter(bars.iter().filter_map(|bar| {
        let group = groups.get(bar.group).into_iter().flatten();
        let group = group.filter(|name| !groups.iter().all(|other| other.contains(name)));
        let names = series.get(bar.series).map(|it| &it.name).into_iter().chain(group);
        let names = Vec::from_iter(names.filter(|name| !name.is_empty()).map(String::as_str));
        Some(Score { name: one_line(&names.join(", "), 80), mean: bar.value?, interval: bar.interval })
    }));
    scores.sort_by(|a, b| b.mean.total_cmp(&a.mean));
    scores
}

fn opening(it: &ExperimentInput) -> Slide {
    let varied = words::settings(it.factors.iter().map(String::as_str));
    let heading = match varied {
        _ if it.conditions < 2 => "How well does an AI model do on these questions?".to_owned(),
        Some(varied) if it.factors.len() <= 2 && !varied.contains(words::TECHNICAL) => {
            format!("Does changing {varied} change how well an AI model does?")
        }
        _ => format!("Which of {} ways of working does best?", it.conditions),
    };
    let ways =
        if it.conditions > 1 { format!(", in {} different ways", it.conditions) } else { String::new() };
    let questions = counted(it.samples as usize, "question");
    let example = it.example.as_ref().map(StoryRun::alone);
    let asked = example.as_ref().and_then(question::question);
    let expected = example.as_ref().and_then(question::expected).filter(|_| asked.is_some());
    let panels = [asked, expected.map(|it| vec![it])].into_iter().flatten();
    let mut panels =
        Vec::from_iter(panels.map(|quotes| QuotePanel { attempt: None, quotes, remark: String::new() }));
    if let Some(quote) = panels.first_mut().and_then(|panel| panel.quotes.first_mut()) {
        quote.caption = format!("For example, {}", quote.caption.to_lowercase());
    }
    Slide {
        kicker: "The question".into(),
        heading,
        text: sentences([
            Some(format!("The experiment made {} at {questions}{ways}.", counted(it.runs as usize, "attempt"))),
            it.has_steps.then(|| "In an attempt, the model works in turns.".into()),
            it.factors.iter().any(|name| name == fathom_trace::settings::DEPTH).then(|| {
                "A helper is another AI model that it can hand work to, and depth is how many layers of helpers are allowed.".into()
            }),
        ]),
        body: if panels.is_empty() { SlideBody::Words } else { SlideBody::Quotes { panels } },
        small_print: sentences([it.leaves_out_reruns.then(|| "Attempts that were run again later are left out.".into())]),
        notes: format!("An attempt is a run, a question is a sample, and a way is a condition. The runs are those of “{}”.", it.query),
        hidden: false,
    }
}

fn result(it: &ExperimentInput, scores: &[Score]) -> Slide {
    let (scored, right) = (it.failures.scored, it.failures.scored - it.failures.wrong);
    let unscored = (scored < it.runs)
        .then(|| format!("It leaves out {} with no score.", counted((it.runs - scored) as usize, "attempt")));
    let figure = Slide::of_figure(it.score_figure.clone(), &it.scoring);
    let slide = Slide {
        kicker: "The result".into(),
        small_print: sentences([unscored, Some(figure.small_print.clone())]),
        ..figure
    };
    match scores {
        [] => Slide {
            heading: "No attempt has a score.".into(),
            text: "So there is no telling which were right, or why any went wrong.".into(),
            kicker: slide.kicker,
            ..Slide::default()
        },
        [only] => {
            let row = |text: &str, count, colour| TallyRow {
                text: text.into(),
                count,
                of: scored,
                colour,
                is_key: false,
            };
            let rows = vec![
                row("Right", right, Some(0)),
                row("Wrong, or only partly right", it.failures.wrong, None),
            ];
            Slide {
                heading: format!("{right} of {} got full marks.", counted(scored as usize, "attempt")),
                text: format!("The average score was {}.", percent(only.mean)),
                body: SlideBody::Tally { rows },
                ..slide
            }
        }
        [best, .., worst] => {
            let (high, low) = (percent(best.mean), percent(worst.mean));
            let named = |score: &str| {
                let names =
                    scores.iter().filter(|it| percent(it.mean) == score).map(|it| format!("“{}”", it.name));
                some_of(&Vec::from_iter(names), 1)
            };
            let ends = (high != low).then(|| {
                format!("The highest was with {}, and the lowest with {}.", named(&high), named(&low))
            });
            let lines = scores.iter().any(|it| it.interval.is_some());
            Slide {
                heading: match ends {
                    Some(_) => format!("Average scores ran from {low} to {high}."),
                    None => format!("Every way scored {high} on average."),
                },
                text: sentences([
                    ends,
                    it.mixes_datasets.then(|| "They were not all given the same set of questions.".into()),
                ]),
                small_print: sentences([
                    lines.then(|| "The thin lines show how far a score could move by chance.".into()),
                    Some(slide.small_print.clone()),
                ]),
                ..slide
            }
        }
    }
}

/// What can be said of chance when no two conditions were tested against each other.
fn untested(it: &ExperimentInput, scores: &[Score]) -> Option<Slide> {
    let (heading, text) = match scores {
        [] => return None,
        [Score { interval: Some((low, high)), .. }] => (
            format!("The true score could be anywhere from {} to {}.", whole_percent(*low), whole_percent(*high)),
            format!(
                "The score rests on {}, and more would narrow that range. There is no other way of working to compare it with.",
                match it.samples {
                    1 => "the attempts at one question".to_owned(),
                    samples => counted(samples as usize, "question"),
                }
            ),
        ),
        [_] => ("There is too little to tell.".into(), "Another try could well give another score.".into()),
        _ => (
            "These results give no test of that.".into(),
            "The ways share too few questions, or scored too much alike, so their order should not be read as a ranking.".into(),
        ),
    };
    let notes = "Ranges are 95% intervals.".into();
    Some(Slide { kicker: finding::CHANCE.into(), heading, text, notes, ..Slide::default() })
}
