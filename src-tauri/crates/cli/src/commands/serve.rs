//! `fathom serve`

use std::path::PathBuf;
use std::sync::Arc;

use fathom_api::trace::Cancel;
use fathom_api::trace::text::counted;
use fathom_api::{App, Error, ErrorCode, KeyStore, Resources, Session};
use fathom_server::{NO_PAGES, Server};
use serde_json::json;

use super::import::{show_progress, warn};
use crate::arguments::Serve;
use crate::{Host, Result, Terminal};

pub(super) fn run(
    study: PathBuf,
    arguments: &Serve,
    terminal: &Terminal,
    host: &Host,
    keys: &Arc<dyn KeyStore>,
    json: bool,
) -> Result {
    // Before the import, which may be long, so that a port in use is reported at once.
    let server = Server::bind(arguments.port)?;
    let resources = Resources { sandbox: host.sandbox, keys: keys.clone(), pages: host.pages };
    let session = Session::for_server(study, &[&arguments.paths[..], &arguments.allow].concat(), resources)?;
    let serve = || -> Result {
        let stop = (host.catch_interrupt)();
        let imported = session.current().app().and_then(|app| import(app, &arguments.paths, terminal, &stop));
        terminal.progress("");
        match imported {
            Err(Error { code: ErrorCode::Damaged, message }) => terminal.note(&format!(
                "warning: Nothing was imported. The browser offers to restore the study. {message}"
            )),
            imported => imported?,
        }
        let (url, port) = (server.url()?, server.port()?);
        terminal.line(&if json { json!({ "url": url }).to_string() } else { url })?;
        terminal.flush()?;
        if host.pages.file("index.html").is_none() {
            terminal.note(&format!("warning: {NO_PAGES}"));
        } else if !json {
            terminal.note("Open that address in a browser. Whoever has it can read and change the study.");
            terminal.note(&format!(
                "From another machine, first run: ssh -L {port}:127.0.0.1:{port} THIS_MACHINE"
            ));
            terminal.note("Ctrl-C stops.");
        }
        Ok(server.run(session.clone(), host.pages, &stop)?)
    };
    let outcome = serve();
    if let Err(error) = session.close() {
        terminal.note(&format!("warning: The edits were not backed up. {error}"));
    }
    outcome
}

/// Folders with no runs in them are no failure: logs may be yet to come.
fn import(app: &App, paths: &[PathBuf], terminal: &Terminal, stop: &Cancel) -> fathom_api::Result<()> {
    let progress = |progress| show_progress(terminal, &progress);
    app.catch_up(&progress)?;
    if paths.is_empty() {
        return Ok(());
    }
    let report = app.ingest.import(paths, &progress, stop)?;
    if report.cancelled {
        return Err(Error::new(ErrorCode::Failed, "The import was cancelled."));
    }
    warn(terminal, &report.problems);
    let (files, runs) = (counted(report.files as usize, "file"), counted(report.runs_added as usize, "run"));
    terminal.note(&format!("Read {files} and added {runs}."));
    Ok(())
}
