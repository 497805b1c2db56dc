//! Running a sample again.

use fathom_sandbox::PythonSandbox;
use fathom_study::trace::RunSummary;
use fathom_study::{RerunEvent, RerunPlan, RerunRequest, Result};
use tauri::State;
use tauri::ipc::Channel;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn rerun_plan(shell: State<'_, Shell>, id: String) -> Result<RerunPlan> {
    shell.with_study(move |study| study.rerun_plan(&id)).await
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
    shell.with_study(move |study| study.rerun(request, &PythonSandbox::new(), &send, &cancel)).await
}

#[tauri::command]
#[specta::specta]
pub fn cancel_rerun(shell: State<'_, Shell>) {
    shell.rerun.cancel();
}
