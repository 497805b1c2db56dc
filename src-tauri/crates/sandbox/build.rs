//! Builds CPython and `guest/` into a WebAssembly component, which the library embeds compressed.
//!
//! No two builds give the same bytes, and new bytes cost a slow compile at run time. So the result is kept
//! under the target folder by a hash of its inputs, where every profile and clippy find it.

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

const REQUIREMENTS: &str = "requirements.txt";
const GUEST_FILES: [&str; 2] = ["guest.py", "sandbox.wit"];
const NEEDS: &str = "Building Fathom's sandbox needs Python 3 with venv (Debian and Ubuntu: python3-venv) \
                     and, once, access to PyPI. FATHOM_PYTHON names another interpreter.";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() {
    if let Err(error) = embed_component() {
        eprintln!("{error}\n\n{NEEDS}");
        std::process::exit(1);
    }
}

fn embed_component() -> Result<()> {
    let mut inputs = blake3::Hasher::new();
    println!("cargo::rerun-if-changed={REQUIREMENTS}");
    inputs.update(&fs::read(REQUIREMENTS)?);
    for name in GUEST_FILES {
        println!("cargo::rerun-if-changed=guest/{name}");
        inputs.update(&fs::read(Path::new("guest").join(name))?);
    }

    let out_dir = PathBuf::from(std::env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?);
    let shared = shared_folder(&out_dir);
    fs::create_dir_all(&shared)?;
    let lock = File::create(shared.join("lock"))?;
    lock.lock()?;

    let kept = shared.join(format!("{}.wasm.zst", &inputs.finalize().to_hex()[..16]));
    if !kept.exists() {
        let component = build_component(&install_componentize_py(&shared)?, &out_dir)?;
        let partial = kept.with_extension("partial");
        fs::write(&partial, zstd::encode_all(component.as_slice(), 12)?)?;
        fs::rename(partial, &kept)?;
    }
    let compressed = fs::read(kept)?;
    println!("cargo::rustc-env=COMPONENT_HASH={}", &blake3::hash(&compressed).to_hex()[..16]);
    Ok(fs::write(out_dir.join("python.wasm.zst"), compressed)?)
}

/// `OUT_DIR` is `<target>/<profile>/build/<package>/out`.
fn shared_folder(out_dir: &Path) -> PathBuf {
    let build = out_dir.ancestors().find(|folder| folder.ends_with("build"));
    build.and_then(|build| build.ancestors().nth(2)).unwrap_or(out_dir).join("python-component")
}

fn install_componentize_py(shared: &Path) -> Result<PathBuf> {
    let venv = shared.join(format!("venv-{}", &blake3::hash(&fs::read(REQUIREMENTS)?).to_hex()[..16]));
    let (python, programs) = if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
    let programs = venv.join(programs);
    let tool = programs.join("componentize-py");
    if run(Command::new(&tool).arg("--version")).is_err() {
        let python = std::env::var_os("FATHOM_PYTHON").unwrap_or(python.into());
        run(Command::new(python).args(["-m", "venv", "--clear"]).arg(&venv))?;
        run(Command::new(programs.join("python"))
            .args(["-m", "pip", "install", "--no-deps", "--only-binary", ":all:"])
            .args(["--require-hashes", "--requirement", REQUIREMENTS]))?;
    }
    Ok(tool)
}

fn build_component(tool: &Path, out_dir: &Path) -> Result<Vec<u8>> {
    // A copy, because Python leaves its bytecode beside the source.
    let work = out_dir.join("guest");
    fs::create_dir_all(&work)?;
    for name in GUEST_FILES {
        fs::copy(Path::new("guest").join(name), work.join(name))?;
    }
    run(Command::new(tool)
        .current_dir(&work)
        .env_remove("VIRTUAL_ENV")
        .args(["--wit-path", "sandbox.wit", "--world", "sandbox"])
        .args(["componentize", "guest", "--output", "python.wasm"]))?;
    let component = fs::read(work.join("python.wasm"))?;
    fs::remove_dir_all(work)?;
    Ok(component)
}

fn run(command: &mut Command) -> Result<()> {
    let output = command.output().map_err(|error| format!("Could not start {command:?}: {error}"))?;
    if output.status.success() {
        return Ok(());
    }
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    Err(format!("{command:?} failed:\n{stdout}{stderr}").into())
}
