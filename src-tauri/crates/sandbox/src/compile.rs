//! Compiles the embedded Python once for all processes of a user.

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Duration;

use wasmtime::component::Component;
use wasmtime::{Config, Engine};

use crate::host::{self, Host, SandboxPre};

const COMPONENT: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/python.wasm.zst"));
const EXTENSION: &str = "cwasm";
/// Other versions' files are this old before they go, as two versions may be in use side by side.
const STALE_AFTER: Duration = Duration::from_secs(7 * 24 * 3600);
pub const WASM_STACK_BYTES: usize = 16 << 20;

static PYTHON: OnceLock<Result<SandboxPre<Host>, String>> = OnceLock::new();

pub fn engine() -> Result<&'static Engine, String> {
    static ENGINE: OnceLock<Result<Engine, String>> = OnceLock::new();
    let engine = ENGINE.get_or_init(|| {
        let mut config = Config::new();
        config
            .epoch_interruption(true)
            .max_wasm_stack(WASM_STACK_BYTES)
            .async_stack_size(2 * WASM_STACK_BYTES);
        Engine::new(&config).map_err(|error| format!("{error:#}"))
    });
    engine.as_ref().map_err(String::clone)
}

pub fn is_done() -> bool {
    PYTHON.get().is_some()
        || engine().is_ok_and(|engine| cache_file(engine).is_some_and(|file| file.exists()))
}

/// Python, ready to instantiate. The first call on a machine takes a while.
pub fn python() -> Result<&'static SandboxPre<Host>, String> {
    let engine = engine()?;
    let python = PYTHON.get_or_init(|| {
        let linked = component(engine).and_then(|component| host::link(engine, &component));
        linked.map_err(|error| format!("{error:#}"))
    });
    python.as_ref().map_err(String::clone)
}

fn component(engine: &Engine) -> wasmtime::Result<Component> {
    let compile = || Component::new(engine, zstd::decode_all(COMPONENT)?);
    // Without a safe place for the cache, Python still works, and is compiled in every process.
    let Some(file) = cache_file(engine) else { return compile() };
    let Ok(_lock) = lock_private_folder(&file) else { return compile() };
    if let Ok(component) = load(engine, &file) {
        return Ok(component);
    }
    let component = compile()?;
    let _ = save(&component.serialize()?, &file);
    Ok(component)
}

fn cache_file(engine: &Engine) -> Option<PathBuf> {
    let mut compiler = DefaultHasher::new();
    engine.precompile_compatibility_hash().hash(&mut compiler);
    let name = format!("{}-{:016x}.{EXTENSION}", env!("COMPONENT_HASH"), compiler.finish());
    Some(dirs::cache_dir()?.join("fathom").join("sandbox").join(name))
}

/// Makes the folder of `file` the user's alone, then waits for any other process that is compiling into it.
fn lock_private_folder(file: &Path) -> io::Result<File> {
    let folder = file.parent().ok_or(io::ErrorKind::NotFound)?;
    fs::create_dir_all(folder)?;
    #[cfg(unix)]
    fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
    let lock = File::create(folder.join("lock"))?;
    lock.lock()?;
    Ok(lock)
}

#[expect(unsafe_code)]
fn load(engine: &Engine, file: &Path) -> wasmtime::Result<Component> {
    // SAFETY: the file is machine code that `save` wrote whole into a folder that only this user can enter,
    // and it is replaced by renaming, never changed in place.
    unsafe { Component::deserialize_file(engine, file) }
}

fn save(compiled: &[u8], file: &Path) -> io::Result<()> {
    let folder = file.parent().ok_or(io::ErrorKind::NotFound)?;
    let mut partial = tempfile::NamedTempFile::new_in(folder)?;
    partial.write_all(compiled)?;
    partial.as_file().sync_all()?;
    partial.persist(file)?;
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let is_stale = path.metadata()?.modified()?.elapsed().is_ok_and(|age| age > STALE_AFTER);
        if is_stale && path.extension().is_some_and(|extension| extension == EXTENSION) {
            fs::remove_file(path)?;
        }
    }
    Ok(())
}
