//! Model providers and their keys. A key comes in from the window, and never goes back to it.

use fathom_api::{Address, Connection, KeyStatus, OfferedModel, Provider, Result};
use tauri::State;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn providers(shell: State<'_, Shell>) -> Result<Vec<Provider>> {
    shell.with_study(|app| Ok(app.lab.providers())).await
}

#[tauri::command]
#[specta::specta]
pub async fn key_status(shell: State<'_, Shell>, address: Address) -> Result<KeyStatus> {
    shell.with_study(move |app| app.lab.key_status(&address)).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_key(
    shell: State<'_, Shell>,
    address: Address,
    key: String,
    remember: bool,
) -> Result<KeyStatus> {
    shell.with_study(move |app| app.lab.set_key(&address, &key, remember)).await
}

#[tauri::command]
#[specta::specta]
pub async fn forget_key(shell: State<'_, Shell>, address: Address) -> Result<KeyStatus> {
    shell.with_study(move |app| app.lab.forget_key(&address)).await
}

#[tauri::command]
#[specta::specta]
pub async fn list_models(
    shell: State<'_, Shell>,
    address: Address,
    typed_key: Option<String>,
) -> Result<Vec<OfferedModel>> {
    shell.with_study(move |app| app.lab.list_models(&address, typed_key.as_deref())).await
}

#[tauri::command]
#[specta::specta]
pub async fn test_connection(
    shell: State<'_, Shell>,
    address: Address,
    model: Option<String>,
    typed_key: Option<String>,
) -> Result<Connection> {
    shell
        .with_study(move |app| app.lab.test_connection(&address, model.as_deref(), typed_key.as_deref()))
        .await
}
