//! Running a sample again, once or in a sweep.

use fathom_api::trace::RunSummary;
use fathom_api::{
    Preview, RerunEvent, RerunPlan, RerunRequest, Result, StepSource, Sweep, SweepEvent, SweepPlan,
    SweepTotals,
};
use fathom_sandbox::PythonSandbox;
use tauri::State;
use tauri::ipc::Channel;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn rerun_plan(shell: State<'_, Shell>, id: String) -> Result<RerunPlan> {
    shell.with_study(move |app| app.lab.rerun_plan(&id)).await
}

#[tauri::command]
#[specta::specta]
pub async fn step_source(shell: State<'_, Shell>, id: String, step: u32) -> Result<StepSource> {
    shell.with_study(move |app| app.lab.step_source(&id, step)).await
}

#[tauri::command]
#[specta::specta]
pub async fn preview_rerun(shell: State<'_, Shell>, request: RerunRequest) -> Result<Preview> {
    shell.with_study(move |app| app.lab.preview_rerun(&request, 1)).await
}

#[tauri::command]
#[specta::specta]
pub async fn rerun(
    shell: State<'_, Shell>,
    request: RerunRequest,
    events: Channel<RerunEvent>,
) -> Result<RunSummary> {
    let cancel = shell.rerun.start();
    // With no one listening, the run still finishes and is stored.
    let send = move |event| drop(events.send(event));
    shell.with_study(move |app| app.lab.rerun(request, &PythonSandbox::new(), &send, &cancel)).await
}

#[tauri::command]
#[specta::specta]
pub fn cancel_rerun(shell: State<'_, Shell>) {
    shell.rerun.cancel();
}

#[tauri::command]
#[specta::specta]
pub async fn preview_sweep(shell: State<'_, Shell>, plan: SweepPlan) -> Result<Preview> {
    shell.with_study(move |app| app.lab.preview_sweep(&plan)).await
}

#[tauri::command]
#[specta::specta]
pub async fn create_sweep(shell: State<'_, Shell>, plan: SweepPlan) -> Result<Sweep> {
    shell.with_study(move |app| app.lab.create_sweep(plan)).await
}

#[tauri::command]
#[specta::specta]
pub async fn sweeps(shell: State<'_, Shell>) -> Result<Vec<Sweep>> {
    shell.with_study(|app| app.lab.sweeps()).await
}

/// The window runs one sweep at a time, so any other pauses.
#[tauri::command]
#[specta::specta]
pub async fn run_sweep(
    shell: State<'_, Shell>,
    number: u32,
    api_key: Option<String>,
    totals: SweepTotals,
    events: Channel<SweepEvent>,
) -> Result<Sweep> {
    shell.sweep.cancel();
    let (cancel, send) = (shell.sweep.start(), move |event| drop(events.send(event)));
    shell
        .with_study(move |app| {
            app.lab.run_sweep(number, api_key.as_deref(), totals, &PythonSandbox::new(), &send, &cancel)
        })
        .await
}

#[tauri::command]
#[specta::specta]
pub fn pause_sweep(shell: State<'_, Shell>) {
    shell.sweep.cancel();
}

#[tauri::command]
#[specta::specta]
pub async fn remove_sweep(shell: State<'_, Shell>, number: u32) -> Result<()> {
    shell.with_study(move |app| app.lab.remove_sweep(number)).await
}
