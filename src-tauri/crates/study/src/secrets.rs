//! The secrets in runs, which neither other people nor models are given.

use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, Weak};

use fathom_redact::{Redactor, Secret, SecretKind, Secrets};
use fathom_trace::Run;
use lru::LruCache;

use crate::load::locked;
use crate::{LoadedRun, Result, Study};

const CACHED_RUNS: NonZeroUsize = NonZeroUsize::new(24).unwrap();

/// With the run that they were found in: they are stale once that has been parsed again.
type CachedSecrets = (Weak<Run>, Secrets);

/// The secrets of recent runs, as a story is blanked again after each edit and searching a long run is slow.
pub(crate) struct Cache(Mutex<LruCache<String, CachedSecrets>>);

impl Default for Cache {
    fn default() -> Self {
        Self(Mutex::new(LruCache::new(CACHED_RUNS)))
    }
}

impl Study {
    pub fn secrets_in(&self, LoadedRun { summary, run, .. }: &LoadedRun) -> Secrets {
        let run_now = Arc::downgrade(run);
        let cached = locked(&self.secrets.0).get(&summary.id).filter(|it| it.0.ptr_eq(&run_now)).cloned();
        cached.map(|(_, secrets)| secrets).unwrap_or_else(|| {
            let secrets = Secrets::in_run(run, summary);
            locked(&self.secrets.0).put(summary.id.clone(), (run_now, secrets.clone()));
            secrets
        })
    }

    /// Figures and tables name conditions by their settings, cut short. Of a path, its last part is left to name them by.
    pub fn secrets_in_conditions(&self) -> Result<Secrets> {
        let [all] = self.select([""])?;
        let settings = BTreeSet::from_iter(all.experiment.conditions.iter().flat_map(|it| &it.settings));
        let found = Secrets::in_settings(settings);
        let mut secrets = Secrets::default();
        secrets.extend(found.into_iter().map(
            |it| match it.text.trim_end_matches('/').rsplit_once(['/', '\\']) {
                Some((folder, _)) if it.kind == SecretKind::Path => Secret::new(it.kind, "", folder),
                _ => it,
            },
        ));
        Ok(secrets)
    }

    /// Adds the user's API keys and the study's folder.
    pub fn with_own_secrets(&self, mut secrets: Secrets, keys: Vec<String>) -> Secrets {
        secrets.extend(keys.into_iter().map(|key| Secret::new(SecretKind::OwnKey, "", &key)));
        let folder = self.folder().to_str().filter(|_| self.folder().is_absolute());
        secrets.extend(folder.map(|folder| Secret::new(SecretKind::Path, "", folder)));
        secrets
    }
}

impl LoadedRun {
    /// Without its files, labels, flags and fields. A field, like a setting, may hold anything.
    pub fn public(self) -> Self {
        let mut summary = self.summary;
        (summary.source, summary.experiment, summary.flags, summary.labels, summary.fields) =
            Default::default();
        Self { summary, context_origin: None, origins: Vec::new(), ..self }
    }

    /// A copy without its secrets, so that no caption or excerpt made from it can hold one. Spans no longer fit it.
    pub fn blanked(&self, redactor: &Redactor) -> Self {
        let mut blanked = self.clone();
        if !redactor.is_empty() {
            redactor.blank_whole(Arc::make_mut(&mut blanked.run));
            redactor.blank_whole(&mut blanked.summary);
            redactor.blank_whole(&mut blanked.evidence);
            blanked.map = Arc::default();
        }
        blanked
    }
}
