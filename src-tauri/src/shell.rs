//! What the window holds between commands.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use fathom_api::trace::Cancel;
use fathom_api::{App, Error, ErrorCode, Result, Study, SystemKeys};

pub struct Shell {
    folder: Result<PathBuf>,
    /// A study that cannot be opened is reported in the window, where the user is looking.
    study: Mutex<Result<Arc<App>>>,
    launch_paths: Mutex<Vec<PathBuf>>,
    pub ask: Job,
    pub judge: Job,
    pub import: Job,
    pub rerun: Job,
    pub sweep: Job,
}

impl Shell {
    pub fn new(folder: Option<PathBuf>, launch_paths: Vec<PathBuf>) -> Self {
        let folder = folder.map_or_else(Study::default_folder, Ok);
        let study = folder.clone().and_then(|folder| open(&folder));
        if let Ok(study) = study.clone() {
            // The first screen is worked out while the window opens. That screen reports any failure.
            std::thread::spawn(move || study.study.overview("").is_ok());
        }
        Self {
            folder,
            study: Mutex::new(study),
            launch_paths: Mutex::new(launch_paths),
            ask: Job::default(),
            judge: Job::default(),
            import: Job::default(),
            rerun: Job::default(),
            sweep: Job::default(),
        }
    }

    /// Runs `work` on a thread where it may block.
    pub async fn with_study<T: Send + 'static>(
        &self,
        work: impl FnOnce(&App) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let study = self.study().clone()?;
        blocking(move || work(&study)).await
    }

    /// The same, for a study that may not be open.
    pub async fn with_folder<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Path) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let folder = self.folder.clone()?;
        blocking(move || work(&folder)).await
    }

    /// After a restore. A study that was open stays, as its watches and jobs are still running.
    pub async fn reopen(&self) -> Result<()> {
        let opened = self.with_folder(open).await?;
        let mut study = self.study();
        *study = study.clone().or(Ok(opened));
        Ok(())
    }

    /// Makes the backup that was not yet due when the window closed.
    pub fn close(&self) {
        if let Ok(study) = &*self.study() {
            // No one is left to tell, and the next start tries again.
            let _ = study.study.back_up();
        }
    }

    fn study(&self) -> MutexGuard<'_, Result<Arc<App>>> {
        self.study.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The paths on the command line, given out once so that a reload does not import them again.
    pub fn take_launch_paths(&self) -> Vec<PathBuf> {
        std::mem::take(&mut self.launch_paths.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

fn open(folder: &Path) -> Result<Arc<App>> {
    Ok(Arc::new(App::new(Study::open(folder)?.with_backups(), Arc::new(SystemKeys::with_keychain()))))
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    let outcome = tauri::async_runtime::spawn_blocking(work).await;
    outcome
        .map_err(|panic| Error::new(ErrorCode::Failed, format!("Fathom met a fault of its own: {panic}")))?
}

/// The latest piece of long work of one kind.
#[derive(Default)]
pub struct Job(Mutex<Cancel>);

impl Job {
    pub fn start(&self) -> Cancel {
        let cancel = Cancel::default();
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = cancel.clone();
        cancel
    }

    pub fn cancel(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).cancel();
    }
}
