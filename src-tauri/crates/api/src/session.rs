//! What the window or the server holds between calls: the open study, the jobs, and who is listening.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};
use std::{mem, thread};

use crate::changes::ChangeLog;
use crate::events::Events;
use crate::jobs::{Job, Jobs};
use crate::saved_answers::saved_or;
use crate::{
    Access, App, COMMANDS, Changed, Command, Error, ErrorCode, Event, Files, Json, Resources, Result,
    Studies, Study, Subscription, Topic, locked,
};

/// Short, so that a watched log is seen to grow.
const LOOK_INTERVAL: Duration = Duration::from_millis(200);
/// How long a study that is closing waits for its work to stop. A study survives work that is cut short.
const CLOSING_TIME: Duration = Duration::from_secs(5);

/// Every call, job and watch holds this while it works. A study that cannot be opened is reported by each call, so
/// that the page can offer to restore it.
pub struct OpenStudy {
    pub(crate) folder: Result<PathBuf>,
    app: Result<App>,
}

impl OpenStudy {
    fn at(folder: Result<PathBuf>, files: &Files, resources: &Resources) -> Self {
        let app = folder.clone().and_then(|folder| {
            let study = Study::open(&folder)?.with_file_access(files.access())?.with_backups();
            Ok(App::new(study, resources.keys.clone()))
        });
        Self { folder: folder.map(|folder| folder.canonicalize().unwrap_or(folder)), app }
    }

    pub fn app(&self) -> Result<&App> {
        self.app.as_ref().map_err(Error::clone)
    }

    /// Watches on a thread of its own. A failure becomes the watch's `trouble`.
    pub(crate) fn keep_watching(self: &Arc<Self>, folder: String) -> Result<()> {
        self.app()?;
        let open = self.clone();
        thread::spawn(move || open.app()?.ingest.keep_watching(&folder));
        Ok(())
    }
}

pub struct Session {
    pub(crate) resources: Resources,
    pub(crate) files: Files,
    /// None where the study cannot be changed for another.
    pub(crate) studies: Option<Studies>,
    pub(crate) jobs: Jobs,
    events: Arc<Events>,
    changes: Mutex<ChangeLog>,
    open: Mutex<Arc<OpenStudy>>,
    launch_paths: Mutex<Vec<PathBuf>>,
}

impl Session {
    /// For the user's own window, which may name any file. Its page imports `launch_paths`. With no `folder`, it
    /// opens the study that was last open in a window.
    pub fn for_window(
        folder: Option<PathBuf>,
        launch_paths: Vec<PathBuf>,
        studies: Studies,
        resources: Resources,
    ) -> Arc<Self> {
        let folder = folder.or_else(|| studies.last_open());
        let session = Self::start(folder, Files::anywhere(), Some(studies), resources);
        *locked(&session.launch_paths) = launch_paths;
        session.remember_study();
        // The first screen is worked out while the window opens. That screen reports any failure.
        let open = session.current();
        thread::spawn(move || open.app()?.study.overview("").map(drop));
        session
    }

    /// For a server, which keeps to one study, reads only under `paths`, and writes only downloads.
    pub fn for_server(folder: PathBuf, paths: &[PathBuf], resources: Resources) -> Result<Arc<Self>> {
        Ok(Self::start(Some(folder), Files::under(paths)?, None, resources))
    }

    fn start(
        folder: Option<PathBuf>,
        files: Files,
        studies: Option<Studies>,
        resources: Resources,
    ) -> Arc<Self> {
        let open = OpenStudy::at(folder.map_or_else(Study::default_folder, Ok), &files, &resources);
        let session = Arc::new(Self {
            resources,
            files,
            studies,
            jobs: Jobs::default(),
            events: Arc::default(),
            changes: Mutex::default(),
            open: Mutex::new(Arc::new(open)),
            launch_paths: Mutex::default(),
        });
        session.announce(&[]);
        let weak = Arc::downgrade(&session);
        thread::spawn(move || Self::keep_looking(&weak));
        session
    }

    /// Runs a row of the table, with its arguments as a JSON object. It blocks, unless the caller names a `job`: then
    /// it answers null at once, and an event tells when `job_result` has the answer.
    pub fn call(self: &Arc<Self>, name: &str, request: &[u8], job: Option<String>) -> Result<Json> {
        let command = COMMANDS.iter().find(|command| command.name == name);
        let command =
            command.ok_or_else(|| Error::new(ErrorCode::NotFound, format!("There is no command {name}.")))?;
        let (is_detached, job) = (job.is_some(), self.jobs.make(job, &self.events));
        if !is_detached && !command.is_job {
            return self.run(command, request, job);
        }
        self.jobs.begin(&job, name)?;
        self.announce(&[Topic::Jobs]);
        if !is_detached {
            return self.run_job(command, request, job);
        }
        let (session, request) = (self.clone(), request.to_owned());
        thread::spawn(move || session.run_job(command, &request, job));
        Json::of(&())
    }

    fn run_job(self: &Arc<Self>, command: &Command, request: &[u8], job: Job<()>) -> Result<Json> {
        let id = job.id.clone();
        let result = self.run(command, request, job);
        self.jobs.end(&id, result.clone());
        self.announce(&[Topic::Jobs]);
        self.events.send(&Event::Ended { job: id });
        result
    }

    fn run(self: &Arc<Self>, command: &Command, request: &[u8], job: Job<()>) -> Result<Json> {
        let keep = || self.current().app().ok().map(|app| app.study.store().keep_connections());
        let _connections = (command.access == Access::Read).then(keep);
        let work = || saved_or(self, command, request, || (command.run)(self, request, job));
        let result = catch_unwind(AssertUnwindSafe(work));
        if command.access != Access::Read {
            self.announce(command.changes);
        }
        result.map_err(|panic| {
            let why = panic.downcast_ref::<String>().map(String::as_str);
            let why = why.or(panic.downcast_ref::<&str>().copied()).unwrap_or(command.name);
            Error::new(ErrorCode::Failed, format!("Fathom met a fault of its own: {why}"))
        })?
    }

    /// `listener` is called on the thread that caused the event. It must not block, or make a [`Self::call`].
    pub fn listen(&self, listener: impl Fn(&Event) + Send + Sync + 'static) -> Subscription {
        self.events.listen(Arc::new(listener))
    }

    /// Looks at the study, and tells the listeners what has changed in it, together with `also`.
    fn announce(&self, also: &[Topic]) {
        // Held while sending, so that revisions arrive in order.
        let mut changes = locked(&self.changes);
        if let Some(changed) = changes.look(self.current().app(), also) {
            self.events.send(&Event::Changed(changed));
        }
    }

    pub(crate) fn changes_since(&self, revision: Option<u64>) -> Changed {
        self.announce(&[]);
        locked(&self.changes).since(revision)
    }

    /// Notices what watches, jobs and other processes write, for as long as the session lives.
    fn keep_looking(session: &Weak<Self>) -> Option<()> {
        loop {
            thread::sleep(LOOK_INTERVAL);
            let session = session.upgrade()?;
            if session.events.has_listeners() {
                session.announce(&[]);
            }
        }
    }

    pub fn current(&self) -> Arc<OpenStudy> {
        locked(&self.open).clone()
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    /// None while the study cannot be read.
    pub fn study_name(&self) -> Option<String> {
        self.current().app().and_then(|app| app.study.name()).ok()
    }

    /// Puts the open study first among the recent ones.
    pub(crate) fn remember_study(&self) {
        if let (Some(studies), Ok(folder), Some(name)) =
            (&self.studies, &self.current().folder, self.study_name())
        {
            studies.remember(folder, name);
        }
    }

    /// The paths on the command line, given out once so that a reload does not import them again.
    pub(crate) fn take_launch_paths(&self) -> Vec<PathBuf> {
        mem::take(&mut locked(&self.launch_paths))
    }

    /// If the other study cannot be opened, this one stays. A damaged one is taken, so that it can be restored.
    pub(crate) fn switch_to(&self, folder: &Path) -> Result<()> {
        if self.current().folder.as_deref().ok() == Some(&folder.canonicalize()?) {
            return Ok(());
        }
        let next = OpenStudy::at(Ok(folder.to_owned()), &self.files, &self.resources);
        if let Some(error) = next.app().err().filter(|error| error.code != ErrorCode::Damaged) {
            return Err(error);
        }
        // The old study's folder may be gone. Its next opening makes the backup, or says why it cannot.
        let _ = self.replace(next);
        self.remember_study();
        self.announce(Topic::ALL);
        Ok(())
    }

    /// After a restore. A study that was open stays, as its watches and jobs are still running.
    pub(crate) fn reopen(&self) -> Result<()> {
        let reopened = OpenStudy::at(self.current().folder.clone(), &self.files, &self.resources);
        reopened.app()?;
        if self.current().app.is_err() {
            *locked(&self.open) = Arc::new(reopened);
        }
        self.announce(Topic::ALL);
        Ok(())
    }

    /// Stops the jobs and watches, makes the backup that was not yet due, and deletes uploads and downloads.
    pub fn close(&self) -> Result<()> {
        let closed = Error::new(ErrorCode::Failed, "Fathom is closing.");
        let backup = self.replace(OpenStudy { folder: Err(closed.clone()), app: Err(closed) });
        self.files.clear();
        backup
    }

    /// Closes the open study. The error is that of its last backup.
    fn replace(&self, next: OpenStudy) -> Result<()> {
        let old = {
            // No one looks at the study meanwhile, or pages would hear of new contents under the old study.
            let mut changes = locked(&self.changes);
            self.jobs.cancel(|_| true);
            changes.start_over(next.app());
            mem::replace(&mut *locked(&self.open), Arc::new(next))
        };
        let (Ok(app), began) = (old.app(), Instant::now()) else { return Ok(()) };
        while Arc::strong_count(&old) > 1 && began.elapsed() < CLOSING_TIME {
            // Each time, as a watch's thread may only now be starting.
            app.ingest.stop_watching();
            thread::sleep(Duration::from_millis(20));
        }
        app.study.back_up()
    }
}
