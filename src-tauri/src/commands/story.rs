//! Stories, and pages that open without Fathom.

use std::path::PathBuf;

use fathom_api::redact::Hiding;
use fathom_api::story::{Slide, Story};
use fathom_api::{PageReview, PageSubject, Result, SavedStory, SlideRequest, StorySubject, StorySummary};
use tauri::State;

use crate::shell::Shell;

#[tauri::command]
#[specta::specta]
pub async fn stories(shell: State<'_, Shell>) -> Result<Vec<StorySummary>> {
    shell.with_study(|app| app.publish.stories()).await
}

#[tauri::command]
#[specta::specta]
pub async fn story(shell: State<'_, Shell>, id: String) -> Result<SavedStory> {
    shell.with_study(move |app| app.publish.story(&id)).await
}

#[tauri::command]
#[specta::specta]
pub async fn draft_story(shell: State<'_, Shell>, subject: StorySubject) -> Result<SavedStory> {
    shell.with_study(move |app| app.publish.add_story(app.publish.draft_story(&subject)?)).await
}

#[tauri::command]
#[specta::specta]
pub async fn add_story(shell: State<'_, Shell>, story: Story) -> Result<SavedStory> {
    shell.with_study(move |app| app.publish.add_story(story)).await
}

#[tauri::command]
#[specta::specta]
pub async fn save_story(shell: State<'_, Shell>, saved: SavedStory) -> Result<SavedStory> {
    shell.with_study(move |app| app.publish.save_story(saved)).await
}

#[tauri::command]
#[specta::specta]
pub async fn set_story_removed(shell: State<'_, Shell>, id: String, removed: bool) -> Result<()> {
    shell.with_study(move |app| app.publish.set_story_removed(&id, removed)).await
}

#[tauri::command]
#[specta::specta]
pub async fn make_slide(shell: State<'_, Shell>, request: SlideRequest) -> Result<Slide> {
    shell.with_study(move |app| app.publish.make_slide(&request)).await
}

#[tauri::command]
#[specta::specta]
pub async fn presented(shell: State<'_, Shell>, story: Story) -> Result<Story> {
    shell.with_study(move |app| app.publish.presented(story)).await
}

#[tauri::command]
#[specta::specta]
pub async fn review_page(
    shell: State<'_, Shell>,
    subject: PageSubject,
    hiding: Hiding,
) -> Result<PageReview> {
    shell.with_study(move |app| app.publish.review_page(&subject, Some(&hiding))).await
}

#[tauri::command]
#[specta::specta]
pub async fn export_page(
    shell: State<'_, Shell>,
    subject: PageSubject,
    hiding: Hiding,
    path: PathBuf,
) -> Result<PageReview> {
    let template = include_str!(env!("FATHOM_PAGE"));
    shell.with_study(move |app| app.publish.export_page(&subject, Some(&hiding), template, &path)).await
}
