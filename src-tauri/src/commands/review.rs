//! Flags, review queues and their results.

use fathom_api::trace::{Label, Mark, Remark, SavedQuery};
use fathom_api::{Agreement, LabelResults, Page, Queue, QueuePlan, QueueRun, Result, RunReview};
use tauri::State;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn review_of(shell: State<'_, Shell>, run: String) -> Result<RunReview> {
    shell.with_study(move |app| app.study.review_of(&run)).await
}

#[tauri::command]
#[specta::specta]
pub async fn mark(shell: State<'_, Shell>, run: String, remark: Remark, stands: bool) -> Result<Mark> {
    shell.with_study(move |app| app.ingest.mark(&run, remark, stands, None)).await
}

#[tauri::command]
#[specta::specta]
pub async fn accept_flag(shell: State<'_, Shell>, run: String, code: String) -> Result<Label> {
    shell.with_study(move |app| app.study.accept_flag(&run, &code, None)).await
}

#[tauri::command]
#[specta::specta]
pub async fn reject_flag(shell: State<'_, Shell>, run: String, code: String) -> Result<Mark> {
    shell.with_study(move |app| app.study.reject_flag(&run, &code, None)).await
}

#[tauri::command]
#[specta::specta]
pub async fn saved_queries(shell: State<'_, Shell>) -> Result<Vec<SavedQuery>> {
    shell.with_study(|app| app.study.saved_queries()).await
}

#[tauri::command]
#[specta::specta]
pub async fn save_query(shell: State<'_, Shell>, saved: SavedQuery) -> Result<SavedQuery> {
    shell.with_study(move |app| app.ingest.save_query(&saved)).await
}

#[tauri::command]
#[specta::specta]
pub async fn remove_query(shell: State<'_, Shell>, name: String) -> Result<()> {
    shell.with_study(move |app| app.ingest.remove_query(&name)).await
}

#[tauri::command]
#[specta::specta]
pub async fn queues(shell: State<'_, Shell>) -> Result<Vec<Queue>> {
    shell.with_study(|app| app.study.queues()).await
}

#[tauri::command]
#[specta::specta]
pub async fn start_queue(shell: State<'_, Shell>, plan: QueuePlan) -> Result<Queue> {
    shell.with_study(move |app| app.study.start_queue(&plan)).await
}

#[tauri::command]
#[specta::specta]
pub async fn queue_runs(shell: State<'_, Shell>, queue: u32, page: Page) -> Result<Vec<QueueRun>> {
    shell.with_study(move |app| app.study.queue_runs(queue, page)).await
}

#[tauri::command]
#[specta::specta]
pub async fn next_in_queue(shell: State<'_, Shell>, queue: u32, after: u32) -> Result<Option<u32>> {
    shell.with_study(move |app| app.study.next_in_queue(queue, after)).await
}

#[tauri::command]
#[specta::specta]
pub async fn move_queue(shell: State<'_, Shell>, queue: u32, position: u32) -> Result<()> {
    shell.with_study(move |app| app.study.move_queue(queue, position)).await
}

#[tauri::command]
#[specta::specta]
pub async fn remove_queue(shell: State<'_, Shell>, queue: u32) -> Result<()> {
    shell.with_study(move |app| app.study.remove_queue(queue)).await
}

#[tauri::command]
#[specta::specta]
pub async fn label_results(
    shell: State<'_, Shell>,
    query: String,
    author: Option<String>,
) -> Result<LabelResults> {
    shell.with_study(move |app| app.study.label_results(&query, author.as_deref())).await
}

#[tauri::command]
#[specta::specta]
pub async fn agreement(shell: State<'_, Shell>, query: String, authors: Vec<String>) -> Result<Agreement> {
    shell.with_study(move |app| app.study.agreement(&query, &authors)).await
}
