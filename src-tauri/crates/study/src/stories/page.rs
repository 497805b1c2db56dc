//! One HTML file of a story, runs or a diff. It holds what it shows, and no more.

use std::path::Path;

use fathom_analysis::diff::SettingDifference;
use fathom_trace::text::counted;
use fathom_trace::{RunSummary, settings};
use serde_json::Value;

use super::unreadable;
use crate::{Error, ErrorCode, Page, PageData, PageRun, PageSubject, Result, Sort, Study};

/// Where the page's template takes its data.
const PLACEHOLDER: &str = "__FATHOM_DATA__";
const MOST_RUNS: u32 = 500;
/// Any other setting may be an address or a secret under a name that Fathom does not know.
const SHOWN_SETTINGS: [&str; 6] = [
    settings::MODEL,
    settings::METHOD,
    settings::DEPTH,
    settings::MAX_STEPS,
    settings::TEMPERATURE,
    settings::SCRIPTED,
];

impl Study {
    /// `template` is the built page, which the shells hand over. Gives the page's title.
    pub fn export_page(&self, subject: &PageSubject, template: &str, path: &Path) -> Result<String> {
        let Some((head, tail)) = template.split_once(PLACEHOLDER) else {
            return Err(Error::new(
                ErrorCode::Failed,
                "This Fathom was built without its window, and cannot write HTML.",
            ));
        };
        let data = self.page_data(subject)?;
        // Without `<`, no text can close the script element that holds it.
        let json = data.to_string().replace('<', "\\u003c");
        crate::whole_file::write_bytes(path, format!("{head}{json}{tail}").as_bytes())?;
        Ok(data["title"].as_str().unwrap_or_default().to_owned())
    }

    fn page_data(&self, subject: &PageSubject) -> Result<Value> {
        let runs = match subject {
            PageSubject::Story { id } => {
                let mut story = self.presented(self.story(id)?.story)?;
                story.slides.iter_mut().for_each(|slide| slide.notes.clear());
                let data =
                    PageData { title: story.title.clone(), story: Some(story), diff: None, runs: Vec::new() };
                let mut data = serde_json::to_value(data).map_err(unreadable)?;
                for name in ["source", "figure"] {
                    each_field(&mut data, name, &mut |value| *value = Value::Null);
                }
                return Ok(data);
            }
            PageSubject::Diff { a, b } => vec![self.load(a)?.summary.clone(), self.load(b)?.summary.clone()],
            PageSubject::Runs { query } => {
                let page = self.runs(query, Sort::default(), Page { offset: 0, limit: MOST_RUNS })?;
                if page.runs.is_empty() || page.total > MOST_RUNS.into() {
                    let matched = counted(page.total as usize, "run");
                    return Err(Error::bad_input(format!(
                        "A page holds 1 to {MOST_RUNS} runs, and the query matches {matched}."
                    )));
                }
                page.runs
            }
        };
        let diff = match &runs[..] {
            [a, b] if matches!(subject, PageSubject::Diff { .. }) || a.sample_key == b.sample_key => {
                let mut view = self.diff(&a.id, &b.id)?;
                (view.labels_a, view.labels_b) = Default::default();
                view.diff
                    .settings
                    .retain(|it: &SettingDifference| SHOWN_SETTINGS.contains(&it.name.as_str()));
                [&mut view.a, &mut view.b].into_iter().for_each(make_public);
                Some(view)
            }
            _ => None,
        };
        let title = match (&diff, &runs[..]) {
            (Some(view), _) => view.diff.title.clone(),
            (_, [run]) => run
                .sample
                .as_ref()
                .map_or(format!("Run {}", run.id), |sample| format!("A run of sample {sample}")),
            _ => counted(runs.len(), "run"),
        };
        let runs = runs.iter().map(|run| self.page_run(&run.id)).collect::<Result<_>>()?;
        let mut data =
            serde_json::to_value(PageData { title, story: None, diff, runs }).map_err(unreadable)?;
        self.redactor(&[])?.apply(&mut data);
        Ok(data)
    }

    fn page_run(&self, id: &str) -> Result<PageRun> {
        let mut view = self.view(id)?;
        (view.origins, view.labels, view.partner, view.siblings, view.context_origin) = Default::default();
        view.settings.retain(|setting| SHOWN_SETTINGS.contains(&setting.name.as_str()));
        view.fields.clear();
        make_public(&mut view.summary);
        let paths: Vec<_> = self.load(id)?.run.walk().into_iter().map(|(path, _)| path).collect();
        Ok(PageRun { view, steps: self.steps(id, &paths)? })
    }
}

/// A field, like a setting, may hold anything.
fn make_public(run: &mut RunSummary) {
    (run.source, run.experiment, run.flags, run.labels, run.fields) = Default::default();
}

/// Visits every field called `name`, however deep.
pub(super) fn each_field(value: &mut Value, name: &str, visit: &mut dyn FnMut(&mut Value)) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| each_field(item, name, visit)),
        Value::Object(fields) => {
            for (key, value) in fields {
                if key == name { visit(value) } else { each_field(value, name, visit) }
            }
        }
        _ => {}
    }
}
