//! Restoring a study that is damaged, and so may not be open.

use fathom_api::{Repair, Result, Study};
use tauri::State;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn repairs(shell: State<'_, Shell>) -> Result<Vec<Repair>> {
    shell.with_folder(|folder| Study::repairs(folder, None)).await
}

#[tauri::command]
#[specta::specta]
pub async fn restore(shell: State<'_, Shell>) -> Result<Vec<Repair>> {
    shell.with_folder(|folder| Study::restore(folder, None)).await
}

#[tauri::command]
#[specta::specta]
pub async fn reopen(shell: State<'_, Shell>) -> Result<()> {
    shell.reopen().await
}
