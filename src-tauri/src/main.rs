//! The window: one call, one stream of events, and native dialogs.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod bridge;
mod graphics;
mod pages;
mod window;

use std::path::PathBuf;
use std::sync::Arc;

use clap::Parser;
use fathom_api::{Resources, Session, Studies, SystemKeys};
use tauri::RunEvent;

/// Fathom's window.
#[derive(Parser)]
#[command(name = "fathom-desktop", version)]
struct Arguments {
    /// The study's folder [default: FATHOM_STUDY, or else the study that was last open]
    #[arg(long, value_name = "DIR")]
    study: Option<PathBuf>,
    /// Files and folders to import.
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

fn main() -> tauri::Result<()> {
    // SAFETY: No other thread has started.
    #[expect(unsafe_code)]
    unsafe {
        graphics::draw_plainly_without_a_card();
    }
    let Arguments { study, paths } = Arguments::parse();
    let keys = Arc::new(SystemKeys::with_keychain());
    let resources = Resources { sandbox: fathom_api::python_sandbox(), keys, pages: pages::PAGES };
    let study = study.or(std::env::var_os("FATHOM_STUDY").filter(|it| !it.is_empty()).map(PathBuf::from));
    let session = Session::for_window(study, paths, Studies::of_user(), resources);
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(session.clone())
        .manage(bridge::Listener::default())
        .invoke_handler(tauri::generate_handler![bridge::call, bridge::listen])
        .setup(|app| Ok(window::open(app)?))
        .build(tauri::generate_context!(assets = window::OwnPages))?
        .run(move |_, event| {
            if let RunEvent::Exit = event {
                // No one is left to tell of a failed backup, and the next start tries again.
                let _ = session.close();
            }
        });
    Ok(())
}
