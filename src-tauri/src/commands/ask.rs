//! Asking a model about the study.

use fathom_api::trace::RunSummary;
use fathom_api::{AskPlan, AskRequest, AskScope, Investigation, Queue, RerunEvent, Result};
use fathom_sandbox::PythonSandbox;
use tauri::State;
use tauri::ipc::Channel;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn ask_plan(shell: State<'_, Shell>, scope: AskScope) -> Result<AskPlan> {
    shell.with_study(move |app| app.lab.ask_plan(&scope)).await
}

#[tauri::command]
#[specta::specta]
pub async fn ask(
    shell: State<'_, Shell>,
    request: AskRequest,
    events: Channel<RerunEvent>,
) -> Result<Investigation> {
    let cancel = shell.ask.start();
    // With no one listening, the investigation still finishes and is stored.
    let send = move |event| drop(events.send(event));
    shell.with_study(move |app| app.lab.ask(&request, &PythonSandbox::new(), &send, &cancel)).await
}

#[tauri::command]
#[specta::specta]
pub fn cancel_ask(shell: State<'_, Shell>) {
    shell.ask.cancel();
}

#[tauri::command]
#[specta::specta]
pub async fn investigation(shell: State<'_, Shell>, id: String) -> Result<Investigation> {
    shell.with_study(move |app| app.lab.investigation(&id)).await
}

#[tauri::command]
#[specta::specta]
pub async fn investigations(shell: State<'_, Shell>) -> Result<Vec<RunSummary>> {
    shell.with_study(|app| app.lab.investigations()).await
}

#[tauri::command]
#[specta::specta]
pub async fn queue_cited_runs(shell: State<'_, Shell>, investigation: String) -> Result<Queue> {
    shell.with_study(move |app| app.lab.queue_cited_runs(&investigation)).await
}
