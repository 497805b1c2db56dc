//! What the user says of conditions, runs and prices.

use fathom_api::trace::Price;
use fathom_api::{CorrectionView, NewCorrection, Result};
use tauri::State;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn set_condition_keys(shell: State<'_, Shell>, keys: Option<Vec<String>>) -> Result<()> {
    shell.with_study(move |app| app.study.set_condition_keys(keys.as_deref())).await
}

#[tauri::command]
#[specta::specta]
pub async fn name_condition(shell: State<'_, Shell>, condition: String, name: Option<String>) -> Result<()> {
    shell.with_study(move |app| app.study.name_condition(&condition, name.as_deref())).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_baseline(shell: State<'_, Shell>, condition: Option<String>) -> Result<()> {
    shell.with_study(move |app| app.study.set_baseline(condition.as_deref())).await
}

#[tauri::command]
#[specta::specta]
pub async fn corrections(shell: State<'_, Shell>) -> Result<Vec<CorrectionView>> {
    shell.with_study(|app| app.ingest.corrections()).await
}

#[tauri::command]
#[specta::specta]
pub async fn correct(shell: State<'_, Shell>, correction: NewCorrection) -> Result<CorrectionView> {
    shell.with_study(move |app| app.ingest.correct(correction)).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_correction_undone(
    shell: State<'_, Shell>,
    id: String,
    undone: bool,
) -> Result<CorrectionView> {
    shell.with_study(move |app| app.ingest.set_correction_undone(&id, undone)).await
}

#[tauri::command]
#[specta::specta]
pub async fn prices(shell: State<'_, Shell>) -> Result<Vec<Price>> {
    shell.with_study(|app| app.study.prices()).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_price(shell: State<'_, Shell>, price: Price) -> Result<Price> {
    shell.with_study(move |app| app.study.set_price(price)).await
}

#[tauri::command]
#[specta::specta]
pub async fn remove_price(shell: State<'_, Shell>, model: String, date: String) -> Result<()> {
    shell.with_study(move |app| app.study.remove_price(&model, &date)).await
}
