//! A model that suggests codes.

use fathom_api::{JudgePlan, JudgeProgress, JudgeReport, JudgeRequest, JudgeSummary, Result};
use tauri::State;
use tauri::ipc::Channel;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn judge_plan(shell: State<'_, Shell>, request: JudgeRequest) -> Result<JudgePlan> {
    shell.with_study(move |app| app.lab.judge_plan(&request)).await
}

#[tauri::command]
#[specta::specta]
pub async fn try_judge(
    shell: State<'_, Shell>,
    request: JudgeRequest,
    progress: Channel<JudgeProgress>,
) -> Result<JudgeReport> {
    let (cancel, send) = (shell.judge.start(), move |now| drop(progress.send(now)));
    shell.with_study(move |app| app.lab.try_judge(&request, &send, &cancel)).await
}

#[tauri::command]
#[specta::specta]
pub async fn judge(
    shell: State<'_, Shell>,
    request: JudgeRequest,
    progress: Channel<JudgeProgress>,
) -> Result<JudgeReport> {
    let (cancel, send) = (shell.judge.start(), move |now| drop(progress.send(now)));
    shell.with_study(move |app| app.lab.judge(&request, &send, &cancel)).await
}

#[tauri::command]
#[specta::specta]
pub fn cancel_judge(shell: State<'_, Shell>) {
    shell.judge.cancel();
}

#[tauri::command]
#[specta::specta]
pub async fn judges(shell: State<'_, Shell>, query: String) -> Result<Vec<JudgeSummary>> {
    shell.with_study(move |app| app.lab.judges(&query)).await
}

#[tauri::command]
#[specta::specta]
pub async fn withdraw_judge(shell: State<'_, Shell>, model: String) -> Result<u32> {
    shell.with_study(move |app| app.lab.withdraw_judge(&model)).await
}
