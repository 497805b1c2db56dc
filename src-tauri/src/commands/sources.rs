//! Imported files, their mappings, and watched folders.

use std::path::PathBuf;

use fathom_api::trace::Problem;
use fathom_api::{
    Answer, EarlierVersions, MappingChange, Question, Removal, Result, SourceView, TablePreview, WatchView,
};
use tauri::State;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn sources(shell: State<'_, Shell>) -> Result<Vec<SourceView>> {
    shell.with_study(|app| app.ingest.sources()).await
}

#[tauri::command]
#[specta::specta]
pub async fn source_problems(shell: State<'_, Shell>, path: PathBuf) -> Result<Vec<Problem>> {
    shell.with_study(move |app| app.ingest.source_problems(&path)).await
}

#[tauri::command]
#[specta::specta]
pub async fn removal(shell: State<'_, Shell>, paths: Vec<PathBuf>) -> Result<Removal> {
    shell.with_study(move |app| app.ingest.removal(&paths)).await
}

#[tauri::command]
#[specta::specta]
pub async fn remove_sources(
    shell: State<'_, Shell>,
    paths: Vec<PathBuf>,
    has_consent: bool,
) -> Result<Removal> {
    shell.with_study(move |app| app.ingest.remove_sources(&paths, has_consent)).await
}

#[tauri::command]
#[specta::specta]
pub async fn earlier_versions(shell: State<'_, Shell>, paths: Vec<PathBuf>) -> Result<EarlierVersions> {
    shell.with_study(move |app| app.ingest.earlier_versions(&paths)).await
}

#[tauri::command]
#[specta::specta]
pub async fn drop_earlier_versions(shell: State<'_, Shell>, paths: Vec<PathBuf>) -> Result<EarlierVersions> {
    shell.with_study(move |app| app.ingest.drop_earlier_versions(&paths)).await
}

#[tauri::command]
#[specta::specta]
pub async fn preview_table(shell: State<'_, Shell>, path: PathBuf) -> Result<TablePreview> {
    shell.with_study(move |app| app.ingest.preview_table(&path, None)).await
}

#[tauri::command]
#[specta::specta]
pub async fn change_mapping(shell: State<'_, Shell>, path: PathBuf, change: MappingChange) -> Result<()> {
    shell.with_study(move |app| app.ingest.change_mapping(&path, change)).await
}

#[tauri::command]
#[specta::specta]
pub async fn questions(shell: State<'_, Shell>) -> Result<Vec<Question>> {
    shell.with_study(|app| app.ingest.questions()).await
}

#[tauri::command]
#[specta::specta]
pub async fn answer_question(shell: State<'_, Shell>, answer: Answer) -> Result<()> {
    shell.with_study(move |app| app.ingest.answer(answer)).await
}

#[tauri::command]
#[specta::specta]
pub async fn forget_mapping(shell: State<'_, Shell>, path: PathBuf) -> Result<()> {
    shell.with_study(move |app| app.ingest.forget_mapping(&path)).await
}

#[tauri::command]
#[specta::specta]
pub async fn save_mappings(shell: State<'_, Shell>, paths: Vec<PathBuf>, to: PathBuf) -> Result<()> {
    shell.with_study(move |app| app.publish.save_mappings(&paths, &to)).await
}

#[tauri::command]
#[specta::specta]
pub async fn watches(shell: State<'_, Shell>) -> Result<Vec<WatchView>> {
    shell.with_study(|app| app.ingest.watches()).await
}

#[tauri::command]
#[specta::specta]
pub async fn add_watch(shell: State<'_, Shell>, folder: PathBuf) -> Result<String> {
    shell.with_study(move |app| app.ingest.add_watch(&folder)).await
}

#[tauri::command]
#[specta::specta]
pub async fn keep_watching(shell: State<'_, Shell>, folder: String) -> Result<()> {
    shell.with_study(move |app| app.ingest.keep_watching(&folder)).await
}

#[tauri::command]
#[specta::specta]
pub async fn remove_watch(shell: State<'_, Shell>, folder: String) -> Result<()> {
    shell.with_study(move |app| app.ingest.remove_watch(&folder)).await
}
