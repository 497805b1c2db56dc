//! Builds the UI: the pages of the window and of `fathom serve`, and the page that HTML exports fill in.

use std::process::Command;
use std::{env, fs};

/// A debug build reads the pages from disk, so it builds them only when they can no longer fit the Rust code.
const DEBUG_INPUTS: [&str; 2] = ["ui/src/api/bindings.ts", "ui/package-lock.json"];
const RELEASE_INPUTS: [&str; 7] = [
    "ui/src",
    "ui/index.html",
    "ui/page.html",
    "ui/package-lock.json",
    "ui/tsconfig.json",
    "ui/vite.config.ts",
    "ui/vite.page.config.ts",
];
const OUTPUTS: [&str; 2] = ["ui/dist/index.html", "ui/dist-page/page.html"];

fn main() {
    println!("cargo:rerun-if-changed=src-tauri/build.rs");
    let is_debug = env::var_os("PROFILE").is_some_and(|profile| profile == "debug");
    if let Err(failure) = build_ui(is_debug) {
        // The terminal is of use without pages, and a debug build can be given them later.
        assert!(is_debug || !cfg!(feature = "desktop"), "{failure}");
        println!(
            "cargo:warning={failure} Without the pages there is no window, browser view or HTML export."
        );
    }
    #[cfg(feature = "desktop")]
    {
        println!("cargo:rerun-if-changed=src-tauri/capabilities");
        let attributes =
            tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/**/*");
        tauri_build::try_build(attributes).expect("tauri.conf.json and the capabilities should be valid");
    }
}

fn build_ui(is_debug: bool) -> Result<(), String> {
    let inputs: &[&str] = if is_debug { &DEBUG_INPUTS } else { &RELEASE_INPUTS };
    inputs.iter().for_each(|input| println!("cargo:rerun-if-changed={input}"));
    let modified = |path: &str| fs::metadata(path).and_then(|file| file.modified()).ok();
    if is_debug && OUTPUTS.map(modified).iter().min() >= DEBUG_INPUTS.map(modified).iter().max() {
        return Ok(());
    }
    if modified("ui/node_modules/.package-lock.json") < modified("ui/package-lock.json") {
        npm(&["ci", "--include=dev"])?;
    }
    npm(&["run", "build"])
}

fn npm(arguments: &[&str]) -> Result<(), String> {
    let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
    match Command::new(program).args(arguments).current_dir("ui").status() {
        Ok(status) if status.success() => Ok(()),
        Ok(_) => Err(format!("`npm {}` failed in ui/.", arguments.join(" "))),
        Err(_) => Err("Fathom's pages need Node.js 20.19 or later to build.".into()),
    }
}
