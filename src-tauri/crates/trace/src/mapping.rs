//! How files of one shape are read: where their runs are, and which field plays which role.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use specta::Type;

/// What a field means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// The sample's id.
    Id,
    Question,
    Context,
    Answer,
    Expected,
    Score,
    Dataset,
    /// An id of this one run, which other files may state too.
    RunId,
    /// The file or folder of the run's log.
    Log,
    Error,
    Seconds,
    InputTokens,
    OutputTokens,
    CachedTokens,
    Dollars,
    /// A list of steps, events or chat messages, or [`Mapping::RECORDS`].
    Steps,
    /// A list of nested runs, which have the run's own shape.
    Children,
    /// What [`Self::Parent`] refers to.
    Node,
    /// The id of the run that this one is nested in.
    Parent,
    /// With [`Mapping::RECORDS`], the fields whose values tell one run's records from another's.
    GroupBy,
    /// The kind of an event. The fields of events then go by `KIND.NAME`.
    StepKind,
    StepNumber,
    /// How deep the run is that the step belongs to.
    StepDepth,
    /// A whole chat message.
    StepChat,
    StepMessage,
    StepThinking,
    StepTool,
    StepCode,
    StepOutput,
    StepError,
    StepSeconds,
    StepAnswer,
    StepChildren,
    CallPrompt,
    CallReply,
}

impl Role {
    /// Its field belongs to a step, and not to the run.
    pub fn is_of_a_step(self) -> bool {
        self >= Self::GroupBy
    }
}

/// The fields that play one role, of which the first with a value counts. Written as one name or a list; `""` is none.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Written", into = "Written")]
pub struct Paths(pub Vec<String>);

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a field’s name, or a list of names")]
enum Written {
    One(String),
    Several(Vec<String>),
}

impl From<Written> for Paths {
    fn from(written: Written) -> Self {
        let all = match written {
            Written::One(path) => vec![path],
            Written::Several(paths) => paths,
        };
        Self(all.into_iter().filter(|path| !path.is_empty()).collect())
    }
}

impl From<Paths> for Written {
    fn from(Paths(mut paths): Paths) -> Self {
        if paths.len() > 1 { Self::Several(paths) } else { Self::One(paths.pop().unwrap_or_default()) }
    }
}

impl Paths {
    pub fn one(path: impl Into<String>) -> Self {
        Self(vec![path.into()])
    }
}

/// Whatever is left out, or null, is worked out from the files.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mapping {
    /// Where the runs are within each record of the file. None of them means that each record is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runs: Option<Paths>,
    /// Patterns such as `baseline_*`, one for each arm whose columns stand side by side in a row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub arms: Option<Vec<String>>,
    #[serde(flatten)]
    pub roles: BTreeMap<Role, Option<Paths>>,
    /// The best possible score, where that is not 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score_out_of: Option<f64>,
    /// Fields that tell conditions apart, even where no sample is in two of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub condition: Vec<String>,
    /// The field of each setting, by the setting's name.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, Paths>,
}

impl Mapping {
    /// As the steps: the file's records are the steps, and several make one run.
    pub const RECORDS: &str = "(records)";

    pub fn paths(&self, role: Role) -> &[String] {
        self.roles.get(&role).and_then(Option::as_ref).map_or(&[], |paths| &paths.0)
    }

    pub fn has(&self, role: Role) -> bool {
        !self.paths(role).is_empty()
    }

    /// It gives the role a field, or says that it has none.
    pub fn decides(&self, role: Role) -> bool {
        self.roles.get(&role).is_some_and(Option::is_some)
    }

    pub fn set(&mut self, role: Role, paths: Paths) {
        self.roles.insert(role, Some(paths));
    }

    pub fn run_paths(&self) -> &[String] {
        self.runs.as_ref().map_or(&[], |paths| &paths.0)
    }

    pub fn records_are_steps(&self) -> bool {
        self.paths(Role::Steps) == [Self::RECORDS]
    }

    /// Each field that it gives a role.
    pub fn assigned(&self) -> impl Iterator<Item = (Role, &str)> {
        self.roles.keys().flat_map(|role| self.paths(*role).iter().map(|path| (*role, path.as_str())))
    }

    /// Every field of a run that it names.
    pub fn columns(&self) -> impl Iterator<Item = &str> {
        let own = self.assigned().filter(|(role, path)| !role.is_of_a_step() && *path != Self::RECORDS);
        let settings = self.settings.values().flat_map(|paths| &paths.0).chain(&self.condition);
        own.map(|(_, path)| path).chain(settings.map(String::as_str))
    }
}

/// The user's mapping, and the files that it was made for.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct MappedTable {
    /// The names of all their columns, sorted; or the folder in which a mapping file lay.
    pub columns: String,
    pub mapping: Mapping,
}

/// How the files of one shape are read, and what is in doubt.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    /// It leaves nothing to be worked out.
    pub mapping: Mapping,
    pub content: Content,
    pub doubts: Vec<Doubt>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Content {
    /// Runs with steps.
    Logs,
    /// Runs whose steps are chat messages.
    Chats,
    Results,
    Dataset,
    /// Means and counts over runs.
    Totals,
    /// Records that might be runs, though no answer, score or steps were found.
    Unclear,
    #[default]
    Other,
}

impl Content {
    pub fn has_runs(self) -> bool {
        matches!(self, Self::Logs | Self::Chats | Self::Results)
    }

    pub fn is_read(self) -> bool {
        self.has_runs() || self == Self::Dataset
    }
}

/// A choice that the files leave open.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Doubt {
    /// Fields that could be the score, each with its mean.
    Score(Vec<(String, f64)>),
    /// A score that goes above 1, with its largest value.
    Scale(String, f64),
    /// Fields that could play the role, each with an example.
    Role(Role, Vec<(String, String)>),
}
