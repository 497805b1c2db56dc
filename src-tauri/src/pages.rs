//! The built UI. A release build holds it, and a debug build reads it from disk, so that a UI edit rebuilds no Rust.

use std::path::PathBuf;
use std::{env, fs};

use fathom_api::Pages;
use rust_embed::Embed;

pub const PAGES: Pages = Pages(read);

#[derive(Embed)]
#[folder = "ui/dist"]
#[prefix = "dist/"]
#[allow_missing = true]
struct App;

#[derive(Embed)]
#[folder = "ui/dist-page"]
#[prefix = "dist-page/"]
#[allow_missing = true]
struct Export;

fn read(path: &str) -> Option<Vec<u8>> {
    if cfg!(debug_assertions) {
        let ui = env::var_os("FATHOM_UI").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/ui").into());
        return fs::read(PathBuf::from(ui).join(path)).ok();
    }
    App::get(path).or_else(|| Export::get(path)).map(|file| file.data.into_owned())
}
