//! The study as a whole, and importing into it.

use std::cell::Cell;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use fathom_api::{DemoShare, ImportProgress, ImportReport, ImportSummary, Result, SkippedFile, Status};
use tauri::State;
use tauri::ipc::Channel;

use crate::shell::Shell;

/// Thousands of events a second would stall the window.
const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);

#[tauri::command]
#[specta::specta]
pub async fn status(shell: State<'_, Shell>) -> Result<Status> {
    shell.with_study(|app| app.study.status()).await
}

#[tauri::command]
#[specta::specta]
pub async fn demo_share(shell: State<'_, Shell>, queries: Vec<String>) -> Result<DemoShare> {
    shell.with_study(move |app| app.study.demo_share(&queries)).await
}

#[tauri::command]
#[specta::specta]
pub async fn version(shell: State<'_, Shell>) -> Result<String> {
    shell.with_study(|app| app.version()).await
}

#[tauri::command]
#[specta::specta]
pub async fn catch_up(shell: State<'_, Shell>, progress: Channel<ImportProgress>) -> Result<()> {
    shell.with_study(move |app| app.catch_up(&reporter(progress))).await
}

#[tauri::command]
#[specta::specta]
pub fn take_launch_paths(shell: State<'_, Shell>) -> Vec<PathBuf> {
    shell.take_launch_paths()
}

#[tauri::command]
#[specta::specta]
pub async fn import_paths(
    shell: State<'_, Shell>,
    paths: Vec<PathBuf>,
    progress: Channel<ImportProgress>,
) -> Result<ImportReport> {
    let cancel = shell.import.start();
    shell.with_study(move |app| app.ingest.import(&paths, &reporter(progress), &cancel)).await
}

#[tauri::command]
#[specta::specta]
pub async fn import_samples(
    shell: State<'_, Shell>,
    progress: Channel<ImportProgress>,
) -> Result<ImportReport> {
    shell.with_study(move |app| app.import_demo(&reporter(progress))).await
}

#[tauri::command]
#[specta::specta]
pub async fn reread_sources(
    shell: State<'_, Shell>,
    paths: Vec<PathBuf>,
    progress: Channel<ImportProgress>,
) -> Result<ImportReport> {
    let cancel = shell.import.start();
    shell.with_study(move |app| app.ingest.reread_sources(&paths, &reporter(progress), &cancel)).await
}

#[tauri::command]
#[specta::specta]
pub async fn import_summary(
    shell: State<'_, Shell>,
    within: String,
    skipped: Vec<SkippedFile>,
) -> Result<ImportSummary> {
    shell.with_study(move |app| app.ingest.import_summary(&within, skipped)).await
}

#[tauri::command]
#[specta::specta]
pub fn cancel_import(shell: State<'_, Shell>) {
    shell.import.cancel();
}

fn reporter(channel: Channel<ImportProgress>) -> impl Fn(ImportProgress) {
    let last = Cell::new(None);
    move |progress| {
        let is_due =
            |(phase, sent): (_, Instant)| phase != progress.phase || sent.elapsed() >= PROGRESS_INTERVAL;
        if last.get().is_none_or(is_due) {
            last.set(Some((progress.phase, Instant::now())));
            // With no one listening, the import still finishes.
            channel.send(progress).ok();
        }
    }
}
