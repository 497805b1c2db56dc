//! The story of a finding: its claim, its numbers, and an example.

use fathom_analysis::experiment::Comparison;
use fathom_analysis::words::{grouped, lowered, percent};
use fathom_trace::text::counted;
use fathom_trace::{Field, Place};

use super::story_run::StoryRun;
use super::words::{self, TOKENS, sentences};
use super::{FindingInput, Share, endings, helpers, tally};
use crate::{Slide, SlideBody, Story, TallyRow};

const MOST_ROWS: usize = 6;

pub(super) const CHANCE: &str = "Could it be chance?";
pub(super) const SCRIPTED: &str = "It includes replies that came from a script, not from a real model.";

pub fn of_finding(it: &FindingInput) -> Story {
    let mut slides = vec![opening(it)];
    let title = slides[0].heading.trim_end_matches('.').to_owned();
    let attempts = StoryRun::all(&it.examples);
    slides.extend(shares(it).or_else(|| comparison(it)));
    slides.extend(it.figure.clone().map(|(figure, scoring)| Slide {
        kicker: "The numbers".into(),
        heading: "This is how the settings compare.".into(),
        ..Slide::of_figure(figure, &scoring)
    }));
    slides.extend(example(&it.finding.kind, &attempts));
    Story { title, slides, ..Story::default() }
}

pub(super) fn opening(it: &FindingInput) -> Slide {
    let (heading, text) = claim(it);
    let scripted = super::story_run::scripted(&StoryRun::all(&it.examples)).map(|_| SCRIPTED.to_owned());
    Slide {
        kicker: "Before trusting the numbers".into(),
        heading,
        text,
        small_print: sentences(it.scoring.iter().cloned().map(Some).chain([scripted])),
        notes: it.finding.summary.clone(),
        ..Slide::default()
    }
}

/// A finding that compares conditions, on one slide.
pub(super) fn of_chance(it: &FindingInput) -> Slide {
    let claim = opening(it);
    let Slide { body, small_print, .. } = comparison(it).unwrap_or_else(|| claim.clone());
    Slide { kicker: CHANCE.into(), body, small_print, ..claim }
}

impl Slide {
    /// It has yet to be drawn.
    pub fn of_figure(figure: fathom_report::Figure, scoring: &[String]) -> Self {
        Self {
            heading: figure.title.clone(),
            small_print: sentences([
                figure.title.to_lowercase().contains("token").then(|| TOKENS.into()),
                Some(scoring.join(" ")),
            ]),
            notes: figure.notes.join(" "),
            body: SlideBody::Figure { figure: Some(Box::new(figure)), drawings: None },
            ..Self::default()
        }
    }
}

fn claim(it: &FindingInput) -> (String, String) {
    let count = it.finding.run_count as usize;
    let (attempts, were) = (counted(count, "attempt"), if count == 1 { "was" } else { "were" });
    let (heading, text) = match it.finding.kind.as_str() {
        "token-cap" => (
            format!("{} answers look cut off.", grouped(count)),
            "They all stop at exactly the same length, as they would at a limit. Their scores may say more about that limit than about the model.",
        ),
        "outage-scored-wrong" => (
            format!("{attempts} {were} scored wrong after the service failed."),
            "The service that runs the model returned an error in place of a reply. That lowers the score, and says nothing of the model’s skill.",
        ),
        "scorer-mismatch" => (
            format!("{} right answers did not get full marks.", grouped(count)),
            "Each gives the answer that was expected, but the program that marked them did not accept it. The recorded scores are too low.",
        ),
        "suspect-passes" => (
            format!("{} answers got full marks while saying that they found nothing.", grouped(count)),
            "A program that only looks for the right words can pass such an answer. The scores may be too high.",
        ),
        "wrong-question" => {
            let text = "The questions differ, yet their answers keep coming back to this one thing. The model may have been asked something other than what is on record.";
            return (format!("{}.", it.finding.title), text.into());
        }
        "forced-answers" => (
            format!("{attempts} ran out of turns."),
            "The model works in turns, up to a limit. At the limit it is made to answer, ready or not.",
        ),
        "never-recursed" => (
            format!("In {attempts}, the extra depth was never used."),
            "A model can hand work to helpers, and extra depth lets those have helpers of their own. These logs show none that did, so that cannot explain their scores.",
        ),
        "gap" => {
            return gap(it).unwrap_or_else(|| (format!("{}.", it.finding.title), it.finding.detail.clone()));
        }
        "not-significant" => {
            let subject = words::settings(it.finding.settings.iter().map(String::as_str));
            let subject = subject
                .filter(|name| it.finding.settings.len() == 1 && name != words::TECHNICAL)
                .unwrap_or("the settings".into());
            let heading = match &it.comparison {
                Some((_, compared)) if it.finding.comparisons.len() == 1 => {
                    let [a, b] = names(compared);
                    format!("There was no clear difference between {a} and {b}.")
                }
                _ => format!(
                    "In {} comparisons, changing {subject} made no clear difference.",
                    it.finding.comparisons.len()
                ),
            };
            (
                heading,
                "The gap in scores could be chance: these results cannot tell a real difference from luck. That does not show that there is none.",
            )
        }
        "confounded" => {
            let differences =
                it.comparison.iter().flat_map(|(_, it)| &it.differences).filter(|it| it.is_certain);
            let all =
                words::settings(differences.map(|it| it.name.as_str())).unwrap_or("several settings".into());
            let text = format!(
                "The attempts that are compared differ in {all}, so a gap cannot be put down to one change alone."
            );
            return ("More than one thing changed at once.".into(), text);
        }
        "outlier" => (
            format!(
                "One attempt makes most of a gap in {}.",
                if it.finding.title.ends_with("time") { "time" } else { "text used" }
            ),
            "It took several times as much as any that it is compared with, and pulls the average up with it.",
        ),
        _ => return (format!("{}.", it.finding.title), it.finding.detail.clone()),
    };
    (heading, text.to_owned())
}

/// It says which side did better, and not why.
fn gap(it: &FindingInput) -> Option<(String, String)> {
    let (_, compared) = it.comparison.as_ref()?;
    let mut sides = Vec::from_iter(
        names(compared).into_iter().zip([compared.a.compared_score?, compared.b.compared_score?]),
    );
    sides.sort_by(|a, b| b.1.total_cmp(&a.1));
    let [(better, high), (worse, low)] = <[_; 2]>::try_from(sides).ok()?;
    let basis = match compared.scored_samples {
        0 => "They were given different questions, which may explain it.".into(),
        1 => "That is on one question, tried several times, and says nothing of others.".into(),
        count => format!("That is on the same {count} questions, and is unlikely to be chance."),
    };
    let others = compared
        .differences
        .iter()
        .filter(|other| other.is_certain && !it.finding.settings.contains(&other.name));
    let others = words::settings(others.map(|other| other.name.as_str()));
    let text = sentences([
        Some(format!("The average score was {} against {}.", percent(high), percent(low))),
        Some(basis),
        others
            .map(|others| format!("They also differ in {others}, so the gap may have more than one cause.")),
        it.is_cut_off.then(|| "Some of the answers look cut off, which may explain it.".into()),
    ]);
    Some((format!("Results were better with {better} than with {worse}."), text))
}

fn names(compared: &Comparison) -> [String; 2] {
    [&compared.a, &compared.b].map(|side| {
        let name = side.name.replace(" steps", " turns");
        if name.starts_with("No ") || name.starts_with("Any ") { lowered(&name) } else { name }
    })
}

fn shares(it: &FindingInput) -> Option<Slide> {
    let (what, of): (_, fn(&Share) -> u32) = match it.finding.kind.as_str() {
        "token-cap" => ("attempts stop at that length", |it| it.runs),
        "outage-scored-wrong" => ("attempts met such an error", |it| it.runs),
        "scorer-mismatch" => ("attempts were right but did not get full marks", |it| it.runs),
        "suspect-passes" => ("attempts passed while saying that they found nothing", |it| it.runs),
        "wrong-question" => ("attempts speak of it", |it| it.runs),
        "forced-answers" => ("logged attempts ran out of turns", |it| it.logged.max(it.count)),
        "never-recursed" => ("logged attempts left it unused", |it| it.showing_depth),
        _ => return None,
    };
    let mut rows = Vec::from_iter(it.shares.iter().map(|share| TallyRow {
        text: share.title.replace(" steps", " turns"),
        count: share.count,
        of: of(share),
        colour: Some(share.colour),
        is_key: false,
    }));
    let (count, all) = rows.iter().fold((0, 0), |(count, all), row| (count + row.count, all + row.of));
    rows.sort_by_key(|row| std::cmp::Reverse(row.count));
    let more = rows.drain(MOST_ROWS.min(rows.len())..).count();
    Some(Slide {
        kicker: "How common is it?".into(),
        heading: format!("{count} of these {all} {what}."),
        body: SlideBody::Tally { rows },
        small_print: sentences([
            Some("Only the settings under which it was found are counted.".into()),
            (more > 0).then(|| format!("The total includes {} not shown.", counted(more, "more row"))),
        ]),
        notes: it.finding.detail.clone(),
        ..Slide::default()
    })
}

fn comparison(it: &FindingInput) -> Option<Slide> {
    let (title, compared) = it
        .comparison
        .as_ref()
        .filter(|(_, compared)| compared.scored_pairs() > 1 && it.finding.kind != "outlier")?;
    let kicker =
        if it.finding.comparisons.len() > 1 { "The widest of the gaps" } else { "Question by question" };
    // Alone it may look sure, and yet be what chance gives among many comparisons.
    let is_significant = compared.is_significant && it.finding.kind != "not-significant";
    let slide =
        tally::of_comparison(&Comparison { is_significant, ..compared.clone() }, names(compared), None);
    let small_print = format!(
        "It compares {}. {}",
        title.replace(" steps", " turns").replace(" → ", " with "),
        slide.small_print
    );
    Some(Slide { kicker: kicker.into(), small_print, ..slide })
}

fn example(kind: &str, attempts: &[StoryRun]) -> Option<Slide> {
    let first = attempts.first()?;
    let mut slide =
        if kind == "never-recursed" { helpers::slide(attempts)? } else { endings::slide(attempts) };
    slide.kicker = match &first.summary.sample {
        Some(sample) => format!("An example: question {}", fathom_trace::text::one_line(sample, 40)),
        None => "An example".into(),
    };
    if let ("token-cap", SlideBody::Endings { endings }) = (kind, &mut slide.body) {
        let end = first.quote_up_to(Place::of_run(Field::Answer), usize::MAX);
        endings[0].answer = end.map(|quote| quote.captioned("How its recorded answer ends"));
    }
    Some(slide)
}
