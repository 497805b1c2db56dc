//! `fathom story`

use fathom_api::redact::{Blank, Hiding, SecretKind};
use fathom_api::story::{Attempt, Helper, Quote, SlideBody};
use fathom_api::trace::text::counted;
use fathom_api::{PageSubject, SavedStory, StorySubject};

use super::{Shell, page};
use crate::arguments::Story;
use crate::table::Column::{Name, Number, Text};
use crate::table::{self, Cell};
use crate::terminal::Tone;
use crate::{Host, Result};

pub(super) fn run(shell: &Shell, command: &Story, host: &Host) -> Result {
    let publish = &shell.publish;
    match command {
        Story::Draft { runs, finding, experiment } => {
            let subject = match (&runs[..], experiment) {
                ([run], _) => StorySubject::Run { run: run.clone() },
                ([a, b], _) => StorySubject::Pair { a: a.clone(), b: b.clone() },
                (_, Some(query)) => StorySubject::Experiment { query: query.clone() },
                _ => StorySubject::Finding { query: String::new(), place: finding.unwrap_or(1) - 1 },
            };
            show(shell, publish.add_story(publish.draft_story(&subject)?)?)
        }
        Story::Show { story } => show(shell, publish.story(story)?),
        Story::Hide { story, text } => {
            let mut saved = publish.story(story)?;
            if saved.story.restored.contains(text) {
                saved.story.restored.retain(|id| id != text);
                return shell.tell(&publish.save_story(saved)?, "That text is blanked again.");
            }
            saved.story.hidden_text.push(text.clone());
            let saved = publish.save_story(saved)?;
            let only = Hiding { hidden_text: vec![text.clone()], restored: Vec::new() };
            let blanks =
                publish.review_page(&PageSubject::Story { id: saved.id.clone() }, Some(&only))?.blanks;
            let places = blanks.iter().find(|it| it.kind == SecretKind::Hidden).map_or(0, |it| it.places);
            let sentence = match places {
                0 => "That text is on no slide, in this spelling. It will be hidden if one gains it.".into(),
                _ => format!("That text is now hidden in {}.", counted(places as usize, "place")),
            };
            let mut json = serde_json::to_value(saved).map_err(std::io::Error::from)?;
            json["places"] = places.into();
            shell.tell(&json, &sentence)
        }
        Story::Unhide { story, text } => {
            let mut saved = publish.story(story)?;
            let (subject, hiding) = (PageSubject::Story { id: saved.id.clone() }, saved.story.hiding());
            let typed = hiding.hidden_text.iter().find(|it| it.trim().eq_ignore_ascii_case(text.trim()));
            match typed {
                Some(typed) => saved.story.hidden_text.retain(|it| it != typed),
                None => match page::restorable(shell, &subject, &hiding, text)? {
                    Blank { kind: SecretKind::Hidden, text, .. } => {
                        saved.story.hidden_text.retain(|it| *it != text)
                    }
                    Blank { id, .. } => saved.story.restored.push(id),
                },
            }
            shell.tell(&publish.save_story(saved)?, "That text is shown again.")
        }
        Story::Export { story, output, blanking } => {
            let SavedStory { id, story, .. } = publish.story(story)?;
            page::export(shell, &PageSubject::Story { id }, story.hiding(), blanking, host, output)
        }
        Story::Remove { story } => {
            let saved = publish.story(story)?;
            publish.set_story_removed(&saved.id, true)?;
            shell.tell(
                &saved,
                &format!("Removed “{}”. To undo: fathom story restore {}", saved.story.title, saved.id),
            )
        }
        Story::Restore { story } => {
            publish.set_story_removed(story.trim(), false)?;
            let saved = publish.story(story)?;
            shell.tell(&saved, &format!("Restored “{}”.", saved.story.title))
        }
        Story::List => {
            let stories = publish.stories()?;
            if shell.json || stories.is_empty() {
                return shell
                    .tell(&stories, "There is no story yet. Draft one with: fathom story draft RUN RUN");
            }
            let rows =
                stories.into_iter().map(|it| [it.id, it.slide_count.to_string(), it.title].map(Cell::from));
            Ok(table::list(
                shell.terminal,
                [Name("Story"), Number("Slides"), Text("Title")],
                &[],
                &Vec::from_iter(rows),
            )?)
        }
    }
}

fn show(shell: &Shell, saved: SavedStory) -> Result {
    if shell.json {
        return Ok(shell.terminal.json(&saved)?);
    }
    let story = shell.publish.presented(saved.story)?;
    shell
        .terminal
        .styled(&[(Tone::Strong, &story.title), (Tone::Faint, &format!("  story {}", saved.id))])?;
    for (number, slide) in (1..).zip(story.slides) {
        shell.terminal.styled(&[(Tone::Faint, &format!("\n{number}. {}", slide.kicker))])?;
        let body = lines(&slide.body).into_iter().map(|line| (Tone::Plain, format!("  {line}")));
        let words = [(Tone::Strong, slide.heading), (Tone::Plain, slide.text)].into_iter().chain(body);
        for (tone, text) in
            words.chain([(Tone::Faint, slide.small_print)]).filter(|(_, text)| !text.trim().is_empty())
        {
            shell.terminal.styled(&[(tone, &text)])?;
        }
    }
    Ok(())
}

fn lines(body: &SlideBody) -> Vec<String> {
    let name = |it: &Attempt| format!("{}, {}:", it.name, format!("{:?}", it.verdict).to_lowercase());
    let quote = |it: &Quote| {
        let parts = it
            .segments
            .iter()
            .map(|part| if part.marked { format!("⟦{}⟧", part.text) } else { part.text.clone() });
        format!("  {}: “{}”", it.caption, String::from_iter(parts).replace('\n', " ↵ "))
    };
    let mut lines = Vec::new();
    match body {
        SlideBody::Words => {}
        SlideBody::Figure { figure, .. } => {
            lines.extend(figure.iter().map(|it| format!("Figure: {}", it.title)))
        }
        SlideBody::Quotes { panels } => panels.iter().for_each(|it| {
            lines.extend(it.attempt.iter().map(name).chain(it.quotes.iter().map(quote)));
            lines.push(format!("  {}", it.remark));
        }),
        SlideBody::Course { lanes } => lanes.iter().for_each(|it| {
            lines.push(name(&it.attempt));
            lines.extend(
                it.beats
                    .iter()
                    .map(|it| format!("{} {}: {}", if it.is_key { '▸' } else { ' ' }, it.turns, it.text)),
            );
        }),
        SlideBody::Helpers { trees } => trees.iter().for_each(|it| {
            lines.push(format!("{} {}", name(&it.attempt), it.remark));
            branch(&it.root, 1, &mut lines);
        }),
        SlideBody::Reading { panels } => panels.iter().for_each(|it| {
            lines.push(format!("{} {}", name(&it.attempt), it.remark));
            lines.extend(it.map.rows.iter().map(|row| format!("  {}: {}", row.name, row.share)));
        }),
        SlideBody::Endings { endings } => endings.iter().for_each(|it| {
            lines.push(format!("{} {}", name(&it.attempt), it.remark));
            lines.extend(
                it.answer
                    .iter()
                    .map(quote)
                    .chain(it.facts.iter().map(|(name, value)| format!("  {name}: {value}"))),
            );
        }),
        SlideBody::Tally { rows } => {
            lines.extend(rows.iter().map(|it| format!("{}: {} of {}", it.text, it.count, it.of)))
        }
        SlideBody::Gallery { cards } => {
            lines.extend(
                cards.iter().flat_map(|it| [format!("{} ({})", it.title, it.detail), quote(&it.quote)]),
            );
        }
        SlideBody::Replay { tracks } => lines.extend(tracks.iter().map(|it| {
            format!(
                "{} a replay of {}. {}",
                name(&it.attempt),
                counted(it.moments.len(), "moment"),
                it.small_print
            )
        })),
    }
    lines
}

fn branch(helper: &Helper, level: usize, lines: &mut Vec<String>) {
    lines.push(format!("{}{} ({})", "  ".repeat(level), helper.name, helper.detail));
    helper.helpers.iter().for_each(|helper| branch(helper, level + 1, lines));
}
