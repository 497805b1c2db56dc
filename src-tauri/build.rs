//! Builds the UI that the window embeds. The terminal binary alone needs none of this.

fn main() {
    println!("cargo:rerun-if-changed=src-tauri/build.rs");
    #[cfg(feature = "desktop")]
    desktop::build();
}

#[cfg(feature = "desktop")]
mod desktop {
    use std::fs;
    use std::process::Command;

    const UI_INPUTS: [&str; 5] =
        ["src", "index.html", "package-lock.json", "tsconfig.json", "vite.config.ts"];

    pub fn build() {
        // Under `tauri dev`, Vite serves the UI.
        if !tauri_build::is_dev() {
            build_ui();
        }
        println!("cargo:rerun-if-changed=src-tauri/capabilities");
        let attributes =
            tauri_build::Attributes::new().capabilities_path_pattern("src-tauri/capabilities/**/*");
        tauri_build::try_build(attributes).expect("tauri.conf.json and the capabilities should be valid");
    }

    fn build_ui() {
        for input in UI_INPUTS {
            println!("cargo:rerun-if-changed=ui/{input}");
        }
        let modified = |path| fs::metadata(path).and_then(|file| file.modified()).ok();
        if modified("ui/node_modules/.package-lock.json") < modified("ui/package-lock.json") {
            npm(&["ci", "--include=dev"]);
        }
        npm(&["run", "build"]);
    }

    fn npm(arguments: &[&str]) {
        let program = if cfg!(windows) { "npm.cmd" } else { "npm" };
        let status = Command::new(program).args(arguments).current_dir("ui").status().expect(
            "the window needs Node.js 20.19 or later; `--no-default-features` builds the terminal binary alone",
        );
        assert!(status.success(), "`npm {}` failed in ui/", arguments.join(" "));
    }
}
