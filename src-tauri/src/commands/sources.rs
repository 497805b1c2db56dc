//! Imported files, their mappings, and watched folders.

use std::path::PathBuf;

use fathom_study::trace::Problem;
use fathom_study::{
    Answer, EarlierVersions, MappingChange, Question, Removal, Result, SourceView, Study, TablePreview,
    WatchView,
};
use tauri::State;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn sources(shell: State<'_, Shell>) -> Result<Vec<SourceView>> {
    shell.with_study(Study::sources).await
}

#[tauri::command]
#[specta::specta]
pub async fn source_problems(shell: State<'_, Shell>, path: PathBuf) -> Result<Vec<Problem>> {
    shell.with_study(move |study| study.source_problems(&path)).await
}

#[tauri::command]
#[specta::specta]
pub async fn removal(shell: State<'_, Shell>, paths: Vec<PathBuf>) -> Result<Removal> {
    shell.with_study(move |study| study.removal(&paths)).await
}

#[tauri::command]
#[specta::specta]
pub async fn remove_sources(
    shell: State<'_, Shell>,
    paths: Vec<PathBuf>,
    has_consent: bool,
) -> Result<Removal> {
    shell.with_study(move |study| study.remove_sources(&paths, has_consent)).await
}

#[tauri::command]
#[specta::specta]
pub async fn earlier_versions(shell: State<'_, Shell>, paths: Vec<PathBuf>) -> Result<EarlierVersions> {
    shell.with_study(move |study| study.earlier_versions(&paths)).await
}

#[tauri::command]
#[specta::specta]
pub async fn drop_earlier_versions(shell: State<'_, Shell>, paths: Vec<PathBuf>) -> Result<EarlierVersions> {
    shell.with_study(move |study| study.drop_earlier_versions(&paths)).await
}

#[tauri::command]
#[specta::specta]
pub async fn preview_table(shell: State<'_, Shell>, path: PathBuf) -> Result<TablePreview> {
    shell.with_study(move |study| study.preview_table(&path, None)).await
}

#[tauri::command]
#[specta::specta]
pub async fn change_mapping(shell: State<'_, Shell>, path: PathBuf, change: MappingChange) -> Result<()> {
    shell.with_study(move |study| study.change_mapping(&path, change)).await
}

#[tauri::command]
#[specta::specta]
pub async fn questions(shell: State<'_, Shell>) -> Result<Vec<Question>> {
    shell.with_study(Study::questions).await
}

#[tauri::command]
#[specta::specta]
pub async fn answer_question(shell: State<'_, Shell>, answer: Answer) -> Result<()> {
    shell.with_study(move |study| study.answer(answer)).await
}

#[tauri::command]
#[specta::specta]
pub async fn forget_mapping(shell: State<'_, Shell>, path: PathBuf) -> Result<()> {
    shell.with_study(move |study| study.forget_mapping(&path)).await
}

#[tauri::command]
#[specta::specta]
pub async fn save_mappings(shell: State<'_, Shell>, paths: Vec<PathBuf>, to: PathBuf) -> Result<()> {
    shell.with_study(move |study| study.save_mappings(&paths, &to)).await
}

#[tauri::command]
#[specta::specta]
pub async fn watches(shell: State<'_, Shell>) -> Result<Vec<WatchView>> {
    shell.with_study(Study::watches).await
}

#[tauri::command]
#[specta::specta]
pub async fn add_watch(shell: State<'_, Shell>, folder: PathBuf) -> Result<String> {
    shell.with_study(move |study| study.add_watch(&folder)).await
}

#[tauri::command]
#[specta::specta]
pub async fn keep_watching(shell: State<'_, Shell>, folder: String) -> Result<()> {
    shell.with_study(move |study| study.keep_watching(&folder)).await
}

#[tauri::command]
#[specta::specta]
pub async fn remove_watch(shell: State<'_, Shell>, folder: String) -> Result<()> {
    shell.with_study(move |study| study.remove_watch(&folder)).await
}
