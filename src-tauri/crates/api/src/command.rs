//! What a row of the table is made of, and what its function may ask for.

use std::cell::OnceCell;
use std::path::Path;
use std::sync::Arc;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use specta::Type;

use crate::engine::Sandbox;
use crate::files::Files;
use crate::jobs::Job;
use crate::session::OpenStudy;
use crate::studies::Studies;
use crate::{App, Error, ErrorCode, Ingest, Lab, Publisher, Result, Session, Study, Topic};

/// The most that a command may do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Access {
    Read,
    Edit,
    /// It calls a model's server.
    Spend,
    /// It reads or writes files outside the study.
    LocalFiles,
}

/// One row of the table.
pub struct Command {
    pub name: &'static str,
    pub access: Access,
    /// Its answer is out of date when one of these changes.
    pub reads: &'static [Topic],
    /// What it changes outside the study's databases. Changes within them are noticed without being named.
    pub changes: &'static [Topic],
    pub(crate) is_job: bool,
    pub(crate) run: Run,
    #[cfg(test)]
    pub(crate) signature: fn(&mut specta::Types) -> crate::bindings::Signature,
}

/// Takes the request as JSON.
type Run = fn(&Arc<Session>, &[u8], Job<()>) -> Result<Json>;

/// A value that is already serialised.
#[derive(Debug, Clone, Serialize)]
#[cfg_attr(test, derive(Type), specta(inline))]
#[serde(transparent)]
pub struct Json(#[cfg_attr(test, specta(type = specta_typescript::Unknown))] Box<RawValue>);

impl Json {
    pub(crate) fn of(value: &impl Serialize) -> Result<Self> {
        Ok(Self(to_raw_value(value).map_err(std::io::Error::from)?))
    }

    pub(crate) fn parse(text: &str) -> serde_json::Result<Self> {
        RawValue::from_string(text.to_owned()).map(Self)
    }
}

impl From<Json> for String {
    fn from(json: Json) -> Self {
        Box::<str>::from(json.0).into()
    }
}

pub(crate) fn parse_request<T: serde::de::DeserializeOwned>(command: &str, json: &[u8]) -> Result<T> {
    serde_json::from_slice(if json.is_empty() { b"{}" } else { json }).map_err(|error| {
        Error::new(ErrorCode::BadInput, format!("The request for {command} cannot be read: {error}."))
    })
}

/// One call of a command. Each method is a name that a row may put between its bars.
pub(crate) struct Call<'a, Progress> {
    session: &'a Arc<Session>,
    job: Job<Progress>,
    /// Taken on first use and kept, so that a call works on one study from start to end.
    open: OnceCell<Arc<OpenStudy>>,
}

impl<'a, Progress> Call<'a, Progress> {
    pub fn new(session: &'a Arc<Session>, job: Job<()>) -> Self {
        Self { session, job: job.reporting(), open: OnceCell::new() }
    }

    pub fn session(&self) -> Result<&Session> {
        Ok(self.session)
    }

    pub fn job(&self) -> Result<&Job<Progress>> {
        Ok(&self.job)
    }

    pub fn files(&self) -> Result<&Files> {
        Ok(&self.session.files)
    }

    /// Only the window has these.
    pub fn studies(&self) -> Result<&Studies> {
        self.session.studies.as_ref().ok_or_else(|| {
            let message = "A server keeps to one study. Start another with: fathom --study DIR serve";
            Error::new(ErrorCode::Refused, message)
        })
    }

    pub fn sandbox(&self) -> Result<&dyn Sandbox> {
        Ok(self.session.resources.sandbox)
    }

    pub fn page_template(&self) -> Result<String> {
        Ok(self.session.resources.pages.export_template())
    }

    pub fn open_study(&self) -> Result<&Arc<OpenStudy>> {
        Ok(self.open.get_or_init(|| self.session.current()))
    }

    /// The study's folder, even if the study is damaged.
    pub fn study_folder(&self) -> Result<&Path> {
        self.open_study()?.folder.as_deref().map_err(Error::clone)
    }

    pub fn app(&self) -> Result<&App> {
        self.open_study()?.app()
    }

    pub fn study(&self) -> Result<&Study> {
        Ok(&self.app()?.study)
    }

    pub fn ingest(&self) -> Result<&Ingest> {
        Ok(&self.app()?.ingest)
    }

    pub fn lab(&self) -> Result<&Lab> {
        Ok(&self.app()?.lab)
    }

    pub fn publish(&self) -> Result<&Publisher> {
        Ok(&self.app()?.publish)
    }
}

/// Makes `COMMANDS` from rows, whose parts are explained at the top of `table.rs`.
macro_rules! commands {
    ($(
        $access:ident $name:ident($($argument:ident: $type:ty),*) -> $response:ty
        $(, job $progress:ty)?
        $(, reads [$($read:ident),+])?
        $(, queries [$($query:expr),+])?
        $(, changes [$($changed:ident),+])?
        = |$($part:ident),+| $body:expr;
    )*) => {
        /// Everything that a page or a script can ask for.
        #[allow(unused_parens)]
        pub static COMMANDS: &[Command] = &[$(Command {
            name: stringify!($name),
            access: Access::$access,
            reads: &[$($(Topic::$read),+)?],
            changes: &[$($(Topic::$changed),+)?],
            is_job: !stringify!($($progress)?).is_empty(),
            run: |session, request, job| {
                #[derive(serde::Deserialize)]
                #[serde(rename_all = "camelCase")]
                struct Request { $($argument: $type),* }

                let Request { $($argument),* } = $crate::command::parse_request(stringify!($name), request)?;
                let call = $crate::command::Call::<($($progress)?)>::new(session, job);
                $(let $part = call.$part()?;)+
                let response: Result<$response> = $body;
                Json::of(&response?)
            },
            #[cfg(test)]
            signature: |types| $crate::bindings::Signature {
                arguments: vec![$((stringify!($argument), <$type as specta::Type>::definition(types))),*],
                response: <$response as specta::Type>::definition(types),
                progress: <($($progress)?) as specta::Type>::definition(types),
                queries: &[$($(stringify!($query)),+)?],
            },
        }),*];
    };
}
pub(crate) use commands;
