//! The standard streams. Text from a log is made harmless here, on its way out.

use std::fmt::Write as _;
use std::io::{self, Read, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::builder::styling::{AnsiColor, Style};
use fathom_api::trace::text::one_line;
use serde::Serialize;

/// What the streams are attached to. The default is a pipe.
#[derive(Debug, Clone, Copy, Default)]
pub struct Screen {
    pub width: Option<u16>,
    pub colour: bool,
    /// Standard error is a terminal, so a line of progress can be redrawn.
    pub live_progress: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Bad,
    Marked,
    Accent,
}

type Stream<'a> = Mutex<&'a mut (dyn Write + Send)>;

pub struct Terminal<'a> {
    out: Stream<'a>,
    err: Stream<'a>,
    input: Option<Mutex<&'a mut (dyn Read + Send)>>,
    input_is_typed: bool,
    pub(crate) screen: Screen,
}

const LONGEST_INPUT_BYTES: usize = 16_384;
const CLEAR_LINE: &str = "\r\x1b[2K";

impl<'a> Terminal<'a> {
    pub fn new(out: &'a mut (dyn Write + Send), err: &'a mut (dyn Write + Send), screen: Screen) -> Self {
        Self { out: Mutex::new(out), err: Mutex::new(err), input: None, input_is_typed: false, screen }
    }

    pub fn with_input(self, input: &'a mut (dyn Read + Send), is_typed: bool) -> Self {
        Self { input: Some(Mutex::new(input)), input_is_typed: is_typed, ..self }
    }

    /// One line from a person, which is not echoed, or all of a short pipe.
    pub(crate) fn read_secret(&self, prompt: &str) -> io::Result<String> {
        if self.input_is_typed {
            self.note(prompt);
            return rpassword::read_password();
        }
        let mut text = String::new();
        let Some(input) = &self.input else { return Ok(text) };
        let length =
            Read::take(&mut *lock(input), LONGEST_INPUT_BYTES as u64 + 1).read_to_string(&mut text)?;
        if length > LONGEST_INPUT_BYTES { Err(io::Error::other("the input is too long")) } else { Ok(text) }
    }

    pub(crate) fn line(&self, text: &str) -> io::Result<()> {
        self.styled(&[(Tone::Plain, text)])
    }

    /// One line, made of parts.
    pub(crate) fn styled(&self, parts: &[(Tone, &str)]) -> io::Result<()> {
        let mut out = lock(&self.out);
        for (tone, text) in parts {
            let style = if self.screen.colour { tone.style() } else { Style::new() };
            write!(out, "{style}{}{style:#}", harmless(text))?;
        }
        writeln!(out)
    }

    /// For text whose parts were made harmless before it was laid out.
    pub(crate) fn verbatim(&self, text: &str) -> io::Result<()> {
        lock(&self.out).write_all(text.as_bytes())
    }

    pub(crate) fn json(&self, value: &impl Serialize) -> io::Result<()> {
        self.verbatim(&(harmless_json(serde_json::to_string_pretty(value)?) + "\n"))
    }

    pub(crate) fn flush(&self) -> io::Result<()> {
        lock(&self.out).flush()
    }

    /// A line on standard error. Failing to write it is no reason to stop the work.
    pub(crate) fn note(&self, text: &str) {
        self.progress("");
        let _ = writeln!(lock(&self.err), "{}", harmless(text));
    }

    /// A passing status that the next one replaces; an empty one clears it.
    pub(crate) fn progress(&self, text: &str) {
        if self.screen.live_progress {
            let room = usize::from(self.screen.width.unwrap_or(80)).saturating_sub(2);
            let _ = write!(lock(&self.err), "{CLEAR_LINE}{}", one_line(&harmless(text), room));
        }
    }
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Bad => AnsiColor::Red.on_default(),
            Self::Marked => AnsiColor::Yellow.on_default().bold(),
            Self::Accent => AnsiColor::Magenta.on_default(),
        }
    }
}

fn lock<T>(stream: &Mutex<T>) -> MutexGuard<'_, T> {
    stream.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Control characters, and those that reverse the direction of text.
fn is_command(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Drops colour codes, and spells out every other character that a terminal would obey.
pub(crate) fn harmless(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        let rest = characters.as_str();
        match character {
            '\n' | '\t' => safe.push(character),
            '\r' if rest.starts_with('\n') => {}
            '\x1b' if let Some(after) = after_colour_code(rest) => characters = after.chars(),
            _ if is_command(character) => safe.extend(character.escape_default()),
            _ => safe.push(character),
        }
    }
    safe
}

fn after_colour_code(text: &str) -> Option<&str> {
    text.strip_prefix('[')?.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m')
}

/// The same value. JSON has to escape only the first 32 control characters; this escapes the rest.
pub(crate) fn harmless_json(json: String) -> String {
    let is_raw = |character: char| character > ' ' && is_command(character);
    if !json.contains(is_raw) {
        return json;
    }
    json.chars().fold(String::new(), |mut safe, character| {
        let _ = if is_raw(character) {
            write!(safe, "\\u{:04x}", character as u32)
        } else {
            safe.write_char(character)
        };
        safe
    })
}
