//! The queries by which a command chooses its runs.

use super::labels::{Flag, Label};
use super::{Command, Note, Story, Sweep};

impl Command {
    pub fn queries(&self) -> Vec<String> {
        let query = match self {
            Self::Compare { query_a, query_b } => return vec![query_a.clone(), query_b.clone()],
            Self::Ask(ask) => return vec![ask.query.clone().unwrap_or_default()],
            Self::Sweep(Sweep::Start(it)) if !it.query.is_empty() => return vec![it.query.join(" ")],
            Self::Story(Story::Draft { experiment: Some(query), .. }) => return vec![query.clone()],
            Self::Runs(query)
            | Self::Fields(query)
            | Self::Findings(query)
            | Self::Failures(query)
            | Self::Search { query, .. }
            | Self::Pairs { query, .. }
            | Self::Repeats { query, .. }
            | Self::Flag(Flag::List(query))
            | Self::Note(Note::List { query, .. } | Note::Groups { query, .. })
            | Self::Label(
                Label::List(query)
                | Label::Counts { query, .. }
                | Label::Agreement { query, .. }
                | Label::Export { query, .. },
            ) => query,
            Self::Label(Label::FromField(it)) => &it.query,
            Self::Label(Label::Queue(it)) => &it.query,
            Self::Conditions(it) => &it.query,
            Self::Figure(it) => &it.query,
            Self::Scores(it) => &it.query,
            Self::Note(Note::Draft { by, .. } | Note::Propose(by)) => &by.query,
            Self::Judge(it) => &it.query,
            Self::Similar(it) => &it.query,
            Self::Export(it) => &it.query,
            _ => return Vec::new(),
        };
        vec![query.text()]
    }
}
