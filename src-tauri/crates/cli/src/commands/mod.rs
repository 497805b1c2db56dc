//! One module for each command.

mod ask;
mod call_table;
mod code;
mod compare;
mod completions;
mod conditions;
mod correct;
mod counts;
mod demo;
mod diff;
mod export;
mod failures;
mod field_labels;
mod fields;
mod figure;
mod findings;
mod flag;
mod import;
mod import_summary;
mod judge;
mod lab;
mod label;
mod note;
mod open;
mod pack;
mod page;
mod pairs;
mod prices;
mod prompt;
mod providers;
mod questions;
mod queues;
mod reading;
mod repeats;
mod restore;
mod runs;
mod scores;
mod search;
mod serve;
mod show;
mod similar;
mod sources;
mod story;
mod transcript;
mod watch;

use std::ops::Deref;
use std::sync::Arc;

use fathom_api::{App, KeptConnections, KeyStore, Publisher, Study};

use crate::arguments::{Arguments, Command};
use crate::{Host, Result, Terminal};

/// What every command works with.
struct Shell<'a, 't> {
    app: App,
    terminal: &'a Terminal<'t>,
    json: bool,
    _connections: Option<KeptConnections>,
}

impl Deref for Shell<'_, '_> {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

pub(crate) fn run(
    arguments: Arguments,
    terminal: &Terminal,
    host: &Host,
    keys: &Arc<dyn KeyStore>,
) -> Result {
    let folder = || arguments.study.clone().map_or_else(Study::default_folder, Ok);
    let shell = || -> Result<Shell> {
        let app = App::new(Study::open(&folder()?)?.with_backups(), keys.clone());
        // A watch is mostly idle, and an idle study holds no file open.
        let is_watch = matches!(arguments.command, Command::Watch { .. });
        let _connections = (!is_watch).then(|| app.study.store().keep_connections());
        app.catch_up(&|progress| import::show_progress(terminal, &progress))?;
        terminal.progress("");
        demo::mention(&app.study, &arguments.command.queries(), terminal);
        Ok(Shell { app, terminal, json: arguments.json, _connections })
    };
    match &arguments.command {
        Command::Import { paths, mapping } => import::run(&shell()?, paths, mapping.as_deref(), host),
        Command::Watch { folder } => watch::run(&shell()?, folder, host),
        Command::Sources { action } => sources::run(&shell()?, action.as_ref(), host),
        Command::Questions { action } => questions::run(&shell()?, action.as_ref()),
        Command::Demo => demo::run(&shell()?),
        Command::Runs(query) => runs::run(&shell()?, &query.text()),
        Command::Fields(query) => fields::run(&shell()?, &query.text()),
        Command::Show(show) => show::run(&shell()?, show),
        Command::Reading(reading) => reading::run(&shell()?, reading),
        Command::Search { query, limit } => search::run(&shell()?, &query.text(), *limit),
        Command::Pairs { query, change } => pairs::run(&shell()?, &query.text(), *change),
        Command::Diff { a, b } => diff::run(&shell()?, a, b),
        Command::Conditions(conditions) => conditions::run(&shell()?, conditions),
        Command::Compare { query_a, query_b } => compare::run(&shell()?, query_a, query_b),
        Command::Findings(query) => findings::run(&shell()?, &query.text()),
        Command::Similar(it) => similar::run(&shell()?, &it.request(), it.limit),
        Command::Failures(query) => failures::run(&shell()?, &query.text()),
        Command::Repeats { query, threshold } => repeats::run(&shell()?, &query.text(), *threshold),
        Command::Figure(figure) => figure::run(&shell()?, figure),
        Command::Scores(scores) => scores::run(&shell()?, scores),
        Command::Correct(correct) => correct::run(&shell()?, correct),
        Command::Prices { change } => prices::run(&shell()?, change.as_ref()),
        Command::Note(note) => note::run(&shell()?, note, host),
        Command::Label(label) => label::run(&shell()?, label),
        Command::Code(code) => code::run(&shell()?, code),
        Command::Flag(flag) => flag::run(&shell()?, flag),
        Command::Judge(judge) => judge::run(&shell()?, judge, host),
        Command::Export(export) => export::run(&shell()?, export, host),
        Command::Story(story) => story::run(&shell()?, story, host),
        Command::Rerun(rerun) => lab::rerun(&shell()?, rerun, host),
        Command::Bisect(bisect) => lab::bisect(&shell()?, bisect, host),
        Command::Sweep(sweep) => lab::sweep(&shell()?, sweep, host),
        Command::Ask(ask) => ask::run(&shell()?, ask, host),
        Command::Providers => providers::list(&shell()?),
        Command::Models(at) => providers::models(&shell()?, &at.address()),
        Command::Connect(connect) => providers::connect(&shell()?, connect),
        Command::Key(change) => providers::key(&shell()?, change),
        Command::Pack { output } => pack::pack(&shell()?, output),
        Command::Unpack { file } => {
            Publisher::unpack(file, &folder()?)?;
            pack::unpacked(&shell()?)
        }
        Command::Restore { from, yes: false } => {
            restore::preview(&folder()?, from.as_deref(), terminal, arguments.json)
        }
        Command::Restore { from, yes: true } => {
            let repairs = Study::restore(&folder()?, from.as_deref())?;
            restore::restored(&shell()?, &repairs)
        }
        Command::Completions { shell } => completions::run(*shell, terminal),
        Command::Open { paths } => open::run(&folder()?, paths),
        Command::Serve(serve) => serve::run(folder()?, serve, terminal, host, keys, arguments.json),
    }
}

impl Drop for Shell<'_, '_> {
    /// However a command ends, its edits are backed up, after it has given its answer.
    fn drop(&mut self) {
        // A failure to print is reported when the output is flushed again.
        let _ = self.terminal.flush();
        if let Err(error) = self.study.back_up() {
            self.terminal.note(&format!("warning: The edits were not backed up. {error}"));
        }
    }
}

impl Shell<'_, '_> {
    /// The value for a script, or else the sentence.
    fn tell(&self, value: &impl serde::Serialize, sentence: &str) -> Result {
        Ok(if self.json { self.terminal.json(value) } else { self.terminal.line(sentence) }?)
    }

    /// Says that a list is empty, and what to do if that is because the study is.
    fn nothing_found(&self, message: &str) -> Result {
        let is_empty = self.study.status()?.runs == 0;
        let advice = "The study has no runs yet. Add some with: fathom import PATH…, or try: fathom demo";
        Ok(self.terminal.line(if is_empty { advice } else { message })?)
    }
}
