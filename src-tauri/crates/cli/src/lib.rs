//! The terminal shell.

mod arguments;
mod commands;
mod describe;
mod table;
mod terminal;
mod totals;

use std::ffi::OsString;
use std::io::{self, BufWriter, ErrorKind, IsTerminal};
use std::process::ExitCode;
use std::sync::Arc;

use fathom_api::engine::Sandbox;
use fathom_api::trace::Cancel;
use fathom_api::{KeyStore, Pages, SystemKeys};

pub use terminal::{Screen, Terminal};

/// What the process lends to a command.
pub struct Host<'a> {
    pub sandbox: &'static dyn Sandbox,
    pub pages: Pages,
    /// Called once by a command that can stop cleanly. From then on, Ctrl-C sets the flag that it returns.
    pub catch_interrupt: &'a dyn Fn() -> Cancel,
}

enum Failure {
    Usage(String),
    Failed(String),
    Output(io::Error),
}

type Result<T = ()> = std::result::Result<T, Failure>;

impl From<fathom_api::Error> for Failure {
    fn from(error: fathom_api::Error) -> Self {
        match error.code {
            fathom_api::ErrorCode::BadQuery => Self::Usage(error.message),
            _ => Self::Failed(error.message),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Runs the process's own command line.
pub fn main(sandbox: &'static dyn Sandbox, pages: Pages) -> ExitCode {
    let screen = Screen {
        width: comfy_table::Table::new().width().filter(|width| *width > 0),
        colour: io::stdout().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        live_progress: io::stderr().is_terminal(),
    };
    let (mut out, mut err) = (BufWriter::new(io::stdout()), io::stderr());
    let mut input = io::stdin();
    let is_typed = input.is_terminal();
    let terminal = Terminal::new(&mut out, &mut err, screen).with_input(&mut input, is_typed);
    ExitCode::from(run_with_keys(
        std::env::args_os(),
        &terminal,
        &Host { sandbox, pages, catch_interrupt: &catch_interrupt },
        Arc::new(SystemKeys::with_keychain()),
    ))
}

/// Runs one command line, the program's name first, and gives the exit code. It uses no keychain.
pub fn run(words: impl IntoIterator<Item = impl Into<OsString>>, terminal: &Terminal, host: &Host) -> u8 {
    run_with_keys(words, terminal, host, Arc::new(SystemKeys::default()))
}

pub fn run_with_keys(
    words: impl IntoIterator<Item = impl Into<OsString>>,
    terminal: &Terminal,
    host: &Host,
    keys: Arc<dyn KeyStore>,
) -> u8 {
    let result = match arguments::parse(words.into_iter().map(Into::into)) {
        Ok(arguments) => commands::run(arguments, terminal, host, &keys),
        Err(misuse) if misuse.use_stderr() => {
            terminal.note(misuse.to_string().trim_end());
            return 2;
        }
        Err(help) => terminal.line(help.to_string().trim_end()).map_err(Failure::from),
    };
    let flushed = terminal.flush();
    let (code, message) = match result.and(flushed.map_err(Failure::from)) {
        Ok(()) => return 0,
        // The reader has all that it wanted, as with `fathom runs | head`.
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => return 0,
        Err(Failure::Output(error)) => (1, format!("Could not write the output: {error}")),
        Err(Failure::Failed(message)) => (1, message),
        Err(Failure::Usage(message)) => (2, message),
    };
    terminal.note(&format!("error: {message}"));
    code
}

fn catch_interrupt() -> Cancel {
    let cancel = Cancel::default();
    let flag = cancel.clone();
    // If no handler can be set, Ctrl-C still ends the process, and a study survives that.
    let _ =
        ctrlc::set_handler(move || if flag.is_cancelled() { std::process::exit(130) } else { flag.cancel() });
    cancel
}
