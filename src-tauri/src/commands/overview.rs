//! Statistics, findings and figures.

use std::path::PathBuf;

use fathom_api::analysis::experiment::Comparison;
use fathom_api::analysis::findings::Finding;
use fathom_api::{
    CellsRequest, ComparedPage, ConditionRepeats, DatasetScores, FigureKind, FigureRequest, FigureView,
    MatrixPage, Overview, Page, PairKind, Result, RunSpending,
};
use tauri::State;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn overview(shell: State<'_, Shell>, query: String) -> Result<Overview> {
    shell.with_study(move |app| app.study.overview(&query)).await
}

#[tauri::command]
#[specta::specta]
pub async fn cells(shell: State<'_, Shell>, request: CellsRequest) -> Result<MatrixPage> {
    shell.with_study(move |app| app.study.cells(&request)).await
}

#[tauri::command]
#[specta::specta]
pub async fn findings(shell: State<'_, Shell>, query: String) -> Result<Vec<Finding>> {
    shell
        .with_study(move |app| {
            // A finding's query stands for its ids, which may be very many.
            Ok(app
                .study
                .findings(&query)?
                .into_iter()
                .map(|finding| Finding { runs: Vec::new(), ..finding })
                .collect())
        })
        .await
}

#[tauri::command]
#[specta::specta]
pub async fn repeats(
    shell: State<'_, Shell>,
    query: String,
    threshold: f64,
) -> Result<Vec<ConditionRepeats>> {
    shell.with_study(move |app| app.study.repeats(&query, threshold)).await
}

#[tauri::command]
#[specta::specta]
pub async fn comparison(shell: State<'_, Shell>, a: String, b: String) -> Result<Comparison> {
    shell.with_study(move |app| app.study.comparison(&a, &b)).await
}

#[tauri::command]
#[specta::specta]
pub async fn compared_pairs(
    shell: State<'_, Shell>,
    a: String,
    b: String,
    only: Option<PairKind>,
    page: Page,
) -> Result<ComparedPage> {
    shell.with_study(move |app| app.study.compared_pairs(&a, &b, only, page)).await
}

#[tauri::command]
#[specta::specta]
pub async fn scores(
    shell: State<'_, Shell>,
    query: String,
    shown: Vec<String>,
) -> Result<Vec<DatasetScores>> {
    shell.with_study(move |app| app.study.scores(&query, &shown)).await
}

#[tauri::command]
#[specta::specta]
pub async fn spending(shell: State<'_, Shell>, id: String) -> Result<RunSpending> {
    shell.with_study(move |app| app.study.spending(&id)).await
}

#[tauri::command]
#[specta::specta]
pub async fn figure(shell: State<'_, Shell>, request: FigureRequest) -> Result<FigureView> {
    shell.with_study(move |app| app.publish.figure(&request)).await
}

#[tauri::command]
#[specta::specta]
pub async fn save_figure(
    shell: State<'_, Shell>,
    kind: FigureKind,
    query: String,
    path: PathBuf,
) -> Result<()> {
    shell.with_study(move |app| app.publish.save_figure(kind, &query, &path).map(drop)).await
}
