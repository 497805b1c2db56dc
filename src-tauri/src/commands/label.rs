//! Labelling.

use fathom_study::trace::{Code, Label};
use fathom_study::{NewLabel, Result, Study};
use tauri::State;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn codebook(shell: State<'_, Shell>) -> Result<Vec<Code>> {
    shell.with_study(Study::codebook).await
}

#[tauri::command]
#[specta::specta]
pub async fn add_label(shell: State<'_, Shell>, label: NewLabel) -> Result<Label> {
    shell.with_study(move |study| study.add_label(label)).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_label_note(shell: State<'_, Shell>, label: String, note: Option<String>) -> Result<Label> {
    shell.with_study(move |study| study.set_label_note(&label, note.as_deref())).await
}

#[tauri::command]
#[specta::specta]
pub async fn remove_label(shell: State<'_, Shell>, label: String) -> Result<Label> {
    shell.with_study(move |study| study.remove_label(&label)).await
}

#[tauri::command]
#[specta::specta]
pub async fn restore_label(shell: State<'_, Shell>, label: String) -> Result<Label> {
    shell.with_study(move |study| study.restore_label(&label)).await
}
