//! Listing, reading and comparing runs.

use fathom_api::analysis::diff::{DiffRow, FieldDiff};
use fathom_api::trace::{Field, Place, StepPath};
use fathom_api::{
    Change, DiffView, FieldView, FindResults, FullPrompt, Page, PairPage, RawRecord, Result, RunPage,
    RunView, SearchResults, Sort, StepView, TextSlice,
};
use tauri::State;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn runs(shell: State<'_, Shell>, query: String, sort: Sort, page: Page) -> Result<RunPage> {
    shell.with_study(move |app| app.study.runs(&query, sort, page)).await
}

#[tauri::command]
#[specta::specta]
pub async fn fields(shell: State<'_, Shell>, query: String) -> Result<Vec<FieldView>> {
    shell.with_study(move |app| app.study.fields(&query)).await
}

#[tauri::command]
#[specta::specta]
pub async fn search(shell: State<'_, Shell>, query: String, page: Page) -> Result<SearchResults> {
    shell.with_study(move |app| app.study.search(&query, page)).await
}

#[tauri::command]
#[specta::specta]
pub async fn pairs(
    shell: State<'_, Shell>,
    query: String,
    change: Option<Change>,
    page: Page,
) -> Result<PairPage> {
    shell.with_study(move |app| app.study.pairs(&query, change, page)).await
}

#[tauri::command]
#[specta::specta]
pub async fn view(shell: State<'_, Shell>, id: String) -> Result<RunView> {
    shell.with_study(move |app| app.study.view(&id)).await
}

#[tauri::command]
#[specta::specta]
pub async fn steps(shell: State<'_, Shell>, id: String, paths: Vec<StepPath>) -> Result<Vec<StepView>> {
    shell.with_study(move |app| app.study.steps(&id, &paths)).await
}

#[tauri::command]
#[specta::specta]
pub async fn text(
    shell: State<'_, Shell>,
    id: String,
    place: Place,
    start: u32,
    len: u32,
) -> Result<TextSlice> {
    shell.with_study(move |app| app.study.text(&id, &place, start, len)).await
}

#[tauri::command]
#[specta::specta]
pub async fn full_prompt(shell: State<'_, Shell>, id: String, step: StepPath) -> Result<FullPrompt> {
    shell.with_study(move |app| app.study.full_prompt(&id, &step)).await
}

#[tauri::command]
#[specta::specta]
pub async fn raw_record(
    shell: State<'_, Shell>,
    id: String,
    step: Option<StepPath>,
    start: u32,
    len: u32,
) -> Result<RawRecord> {
    shell.with_study(move |app| app.study.raw_record(&id, step.as_ref(), start, len)).await
}

#[tauri::command]
#[specta::specta]
pub async fn find(
    shell: State<'_, Shell>,
    id: String,
    needle: String,
    only: Option<Field>,
) -> Result<FindResults> {
    shell.with_study(move |app| app.study.find(&id, &needle, only)).await
}

#[tauri::command]
#[specta::specta]
pub async fn diff(shell: State<'_, Shell>, a: String, b: String) -> Result<DiffView> {
    shell.with_study(move |app| app.study.diff(&a, &b)).await
}

#[tauri::command]
#[specta::specta]
pub async fn diff_nested(
    shell: State<'_, Shell>,
    a: String,
    call_a: Option<StepPath>,
    b: String,
    call_b: Option<StepPath>,
) -> Result<Vec<DiffRow>> {
    shell.with_study(move |app| app.study.diff_nested(&a, call_a.as_ref(), &b, call_b.as_ref())).await
}

#[tauri::command]
#[specta::specta]
pub async fn diff_steps(
    shell: State<'_, Shell>,
    a: String,
    step_a: Option<StepPath>,
    b: String,
    step_b: Option<StepPath>,
) -> Result<Vec<FieldDiff>> {
    shell.with_study(move |app| app.study.diff_steps(&a, step_a.as_ref(), &b, step_b.as_ref())).await
}
