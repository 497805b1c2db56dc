//! The window: commands that forward to `fathom_api`, and nothing else.

#![cfg_attr(not(debug_assertions), windows_subsystem = "windows")]

mod commands;
mod shell;
mod window;

use std::path::PathBuf;

use clap::Parser;
use tauri::{Manager, RunEvent};

use crate::shell::Shell;

/// Fathom's window.
#[derive(Parser)]
#[command(name = "fathom-desktop", version)]
struct Arguments {
    /// The study's folder, in place of the default one.
    #[arg(long, value_name = "DIR")]
    study: Option<PathBuf>,
    /// Files and folders to import.
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
}

fn main() -> tauri::Result<()> {
    let arguments = Arguments::parse();
    tauri::Builder::default()
        .plugin(tauri_plugin_dialog::init())
        .manage(Shell::new(arguments.study, arguments.paths))
        .invoke_handler(commands::all().invoke_handler())
        .setup(|app| Ok(window::open(app)?))
        .build(tauri::generate_context!())?
        .run(|app, event| {
            if let RunEvent::Exit = event {
                app.state::<Shell>().close();
            }
        });
    Ok(())
}
