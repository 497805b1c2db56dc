//! All that Python can reach: three functions of ours, and a WASI with no files, sockets or environment.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use wasmtime::component::{Component, HasSelf, Linker, Resource, ResourceTable};
use wasmtime::{Engine, Store, StoreLimits, StoreLimitsBuilder, Trap, UpdateDeadline};
use wasmtime_wasi::clocks::WasiClocksView;
use wasmtime_wasi::p2::DynPollable;
use wasmtime_wasi::p2::bindings::clocks::monotonic_clock;
use wasmtime_wasi::{WasiCtx, WasiCtxView, WasiView};

use crate::output::Output;

wasmtime::component::bindgen!({ path: "guest/sandbox.wit", world: "sandbox" });

/// A wait in the host cannot be interrupted, so none is long. The REPL's `time.sleep` makes many.
const LONGEST_WAIT_NANOSECONDS: u64 = 50_000_000;

/// What Python's thread shares with the thread that watches it.
#[derive(Default)]
pub struct Shared {
    /// Asks Python to raise an exception, which keeps its variables.
    pub interrupt: AtomicBool,
    /// Traps at the next epoch, which ends the instance.
    pub kill: AtomicBool,
    output: Mutex<Output>,
}

impl Shared {
    pub fn output(&self) -> MutexGuard<'_, Output> {
        self.output.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub enum FromPython {
    Asked(String),
    Returned(String),
    Failed(String),
}

pub struct Host {
    pub outbox: Sender<FromPython>,
    /// Requests while Python is idle, and replies while it is asking.
    pub inbox: Receiver<String>,
    shared: Arc<Shared>,
    wasi: WasiCtx,
    table: ResourceTable,
    limits: StoreLimits,
}

pub fn link(engine: &Engine, component: &Component) -> wasmtime::Result<SandboxPre<Host>> {
    let mut linker = Linker::new(engine);
    wasmtime_wasi::p2::add_to_linker_sync(&mut linker)?;
    Sandbox::add_to_linker::<_, HasSelf<_>>(&mut linker, |host| host)?;
    linker.allow_shadowing(true);
    monotonic_clock::add_to_linker::<_, HasSelf<_>>(&mut linker, |host| host)?;
    SandboxPre::new(linker.instantiate_pre(component)?)
}

pub fn store(
    engine: &Engine,
    memory_bytes: usize,
    shared: Arc<Shared>,
    outbox: Sender<FromPython>,
    inbox: Receiver<String>,
) -> Store<Host> {
    let wasi = WasiCtx::builder().allow_tcp(false).allow_udp(false).allow_ip_name_lookup(false).build();
    let limits = StoreLimitsBuilder::new().memory_size(memory_bytes).build();
    let mut store =
        Store::new(engine, Host { outbox, inbox, shared, wasi, table: ResourceTable::new(), limits });
    store.limiter(|host| &mut host.limits);
    store.set_epoch_deadline(1);
    // All instances share the engine's epoch, so a tick only means "look whether it is you".
    store.epoch_deadline_callback(|store| match store.data().shared.kill.load(Ordering::Relaxed) {
        true => Err(Trap::Interrupt.into()),
        false => Ok(UpdateDeadline::Continue(1)),
    });
    store
}

impl SandboxImports for Host {
    fn ask(&mut self, request: String) -> String {
        let sent = self.outbox.send(FromPython::Asked(request)).ok();
        sent.and_then(|()| self.inbox.recv().ok()).unwrap_or_else(|| "null".to_owned())
    }

    fn emit(&mut self, is_error: bool, text: String) {
        self.shared.output().write(is_error, &text);
    }

    fn expired(&mut self) -> bool {
        self.shared.interrupt.load(Ordering::Relaxed)
    }
}

impl WasiView for Host {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.wasi, table: &mut self.table }
    }
}

impl monotonic_clock::Host for Host {
    fn now(&mut self) -> wasmtime::Result<u64> {
        self.clocks().now()
    }

    fn resolution(&mut self) -> wasmtime::Result<u64> {
        self.clocks().resolution()
    }

    fn subscribe_instant(&mut self, when: u64) -> wasmtime::Result<Resource<DynPollable>> {
        let wait = when.saturating_sub(self.now()?);
        self.subscribe_duration(wait)
    }

    fn subscribe_duration(&mut self, wait: u64) -> wasmtime::Result<Resource<DynPollable>> {
        self.clocks().subscribe_duration(wait.min(LONGEST_WAIT_NANOSECONDS))
    }
}
