//! Labels, the codebook, and files of them.

use std::path::PathBuf;

use fathom_api::trace::{Code, Label, ReplacedText};
use fathom_api::{
    Codebook, CodebookChange, CodebookChanged, ExportRequest, MergeReport, NewLabel, Packed, Result,
};
use tauri::State;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn codebook(shell: State<'_, Shell>) -> Result<Vec<Code>> {
    shell.with_study(|app| app.study.codebook()).await
}

#[tauri::command]
#[specta::specta]
pub async fn full_codebook(shell: State<'_, Shell>) -> Result<Codebook> {
    shell.with_study(|app| app.study.full_codebook()).await
}

#[tauri::command]
#[specta::specta]
pub async fn change_codebook(shell: State<'_, Shell>, change: CodebookChange) -> Result<CodebookChanged> {
    shell.with_study(move |app| app.study.change_codebook(&change)).await
}

#[tauri::command]
#[specta::specta]
pub async fn undo_codebook_change(shell: State<'_, Shell>) -> Result<String> {
    shell.with_study(|app| app.study.undo_codebook_change()).await
}

#[tauri::command]
#[specta::specta]
pub async fn labels(shell: State<'_, Shell>, query: String) -> Result<Vec<Label>> {
    shell.with_study(move |app| app.study.labels(&query)).await
}

#[tauri::command]
#[specta::specta]
pub async fn add_label(shell: State<'_, Shell>, label: NewLabel) -> Result<Label> {
    shell.with_study(move |app| app.study.add_label(label)).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_label_note(shell: State<'_, Shell>, label: String, note: Option<String>) -> Result<Label> {
    shell.with_study(move |app| app.study.set_label_note(&label, note.as_deref())).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_label_example(shell: State<'_, Shell>, label: String, is_example: bool) -> Result<Label> {
    shell.with_study(move |app| app.study.set_label_example(&label, is_example)).await
}

#[tauri::command]
#[specta::specta]
pub async fn remove_label(shell: State<'_, Shell>, label: String) -> Result<Label> {
    shell.with_study(move |app| app.study.remove_label(&label)).await
}

#[tauri::command]
#[specta::specta]
pub async fn restore_label(shell: State<'_, Shell>, label: String) -> Result<Label> {
    shell.with_study(move |app| app.study.restore_label(&label)).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_author(shell: State<'_, Shell>, name: Option<String>) -> Result<()> {
    shell.with_study(move |app| app.study.set_author(name.as_deref())).await
}

#[tauri::command]
#[specta::specta]
pub async fn merge_labels(shell: State<'_, Shell>, path: PathBuf) -> Result<MergeReport> {
    shell.with_study(move |app| app.ingest.merge_labels(&path)).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_file(shell: State<'_, Shell>, request: ExportRequest, path: PathBuf) -> Result<String> {
    shell.with_study(move |app| app.publish.export(&request, &path)).await
}

#[tauri::command]
#[specta::specta]
pub async fn pack_study(shell: State<'_, Shell>, path: PathBuf) -> Result<Packed> {
    shell.with_study(move |app| app.publish.pack(&path)).await
}

#[tauri::command]
#[specta::specta]
pub async fn replaced_texts(shell: State<'_, Shell>) -> Result<Vec<ReplacedText>> {
    shell.with_study(|app| app.study.replaced_texts()).await
}

#[tauri::command]
#[specta::specta]
pub async fn dismiss_replaced_text(shell: State<'_, Shell>, id: String, dismissed: bool) -> Result<()> {
    shell.with_study(move |app| app.study.dismiss_replaced_text(&id, dismissed)).await
}
