//! Whether records are runs, samples, totals over runs, or none of these.

use fathom_trace::{Content, Doubt, Mapping, Role, settings};

use super::amounts::seconds_fit;
use super::answers::answer_by_name;
use super::draft::Draft;
use super::table::{Column, Kind};
use super::task::id_by_name;
use crate::leaves::KEY;
use crate::table::{columns, known};
use crate::words;

/// With neither ids nor questions, it takes this many rows to be a table of runs.
const FEWEST_BARE_ROWS: usize = 4;
const FEWEST_KEYED_ROWS: usize = 20;

/// All of its values say right or wrong. Noughts alone do not show it, as a mean may be 0 too.
fn is_right_or_wrong(score: &Column) -> bool {
    let numbers = Vec::from_iter(score.filled().filter_map(|cell| cell.text.parse::<f64>().ok()));
    let is_telling = numbers.is_empty() || score.cells.len() == 1 || numbers.contains(&1.0);
    is_telling && numbers.iter().all(|number| *number == 0.0 || *number == 1.0)
}

impl Draft<'_> {
    fn has(&self, role: Role) -> bool {
        self.mapping.has(role)
    }

    fn id_is_named(&self) -> bool {
        self.column(Role::Id).is_some_and(|id| id_by_name(&id.name) >= Some(50))
    }

    fn has_sample(&self) -> bool {
        self.id_is_named() || [Role::Question, Role::Expected, Role::RunId].into_iter().any(|it| self.has(it))
    }

    fn is_keyed(&self) -> bool {
        self.mapping.paths(Role::Id) == [KEY]
    }

    /// A file for each run holds only an error where the run failed.
    pub fn is_a_lone_failure(&self) -> bool {
        let has_failed = |row| self.text(Role::Error, row).is_some_and(known::is_error);
        let has_sample =
            self.has(Role::Question) || self.column(Role::Id).is_some_and(|id| id.name.has(words::SAMPLE));
        has_sample && (0..self.table.len()).all(has_failed)
    }

    pub fn content_of_runs(&self, given: &Mapping) -> Content {
        let is_a_template =
            self.column(Role::Answer).is_some_and(|it| it.share(|cell| cell.text == it.path) == 1.0);
        let is_given = [Role::Answer, Role::Score, Role::Steps].into_iter().any(|role| given.has(role));
        match () {
            _ if is_a_template => Content::Other,
            _ if !is_given && self.are_parts_of_runs() => Content::Unclear,
            _ if self.is_chat() || self.has(Role::StepChat) => Content::Chats,
            _ if self.has(Role::Steps) => Content::Logs,
            _ if is_given || self.table.is_known_result || self.is_a_lone_failure() => Content::Results,
            _ if self.are_totals() => Content::Totals,
            _ if self.are_answers() || self.are_scores() => Content::Results,
            _ if self.has(Role::Score) => Content::Totals,
            _ => self.content_without_runs(),
        }
    }

    /// Several records for each sample that are not each a run: one for each measure, or the turns of one talk.
    fn are_parts_of_runs(&self) -> bool {
        let samples = self.samples(true);
        let names_measures = |column: &Column| {
            let is_named = column.name.has("metric measure") && column.name.is_only(&["metric measure name"]);
            is_named && super::table::Table::steadiness(column, &samples).is_some_and(|steady| steady < 0.5)
        };
        let is_within_a_sample = self.table.is_listed
            && self.column(Role::Id).is_some_and(|id| id.name.is_above)
            && (samples.len() < self.table.len() || !self.has(Role::Steps));
        let is_told_apart = self.mapping.settings.iter().any(|(name, paths)| {
            let is_its_own =
                paths.0.iter().any(|path| self.table.get(path).is_some_and(|it| !it.name.is_above));
            is_its_own
                && [settings::MODEL, settings::METHOD, settings::DEPTH, settings::ARM]
                    .contains(&name.as_str())
        });
        let is_judged = [Role::Score, Role::Question, Role::Expected].into_iter().any(|role| self.has(role));
        // Chats that stand side by side under numbers are several runs, of which the mapping would read one.
        let is_one_of_many =
            self.column(Role::Steps).is_some_and(|it| it.path.bytes().all(|it| it.is_ascii_digit()));
        is_one_of_many
            || self.table.own().any(names_measures)
            || (is_within_a_sample && !is_judged && !is_told_apart)
    }

    fn are_totals(&self) -> bool {
        let Some(score) = self.column(Role::Score) else {
            return !self.has(Role::Answer) && !self.id_is_named() && self.counts_runs();
        };
        let is_lone = self.table.has_one_row_a_file();
        let is_a_mean = score.name.has(words::MEAN) || score.name.is_under(words::TOTAL);
        let is_asked = self.has(Role::Question) || self.has(Role::Expected);
        if self.has(Role::Answer) {
            return is_a_mean && is_lone && !is_asked;
        }
        let has_own_id = self.id_is_named()
            && self.column(Role::Id).is_some_and(|id| !id.name.is_above || id.distinct() > 1);
        let is_a_share = !is_right_or_wrong(score);
        (is_a_mean && !(self.id_is_named() && self.has(Role::Question)))
            || (self.counts_runs() && (is_lone || is_a_share) && !has_own_id)
            || (is_lone && is_a_share && !is_asked && score.name.has("accuracy acc"))
    }

    /// Some column says how many runs or samples a row stands for.
    fn counts_runs(&self) -> bool {
        self.table.own().any(|it| {
            let is_named =
                it.name.has(words::TOTAL) || it.name.has("runs questions samples examples tasks problems");
            let is_plain = it.name.is_only(&[words::TOTAL, words::RECORDS, "correct"]);
            it.name.depth == 0 && it.is_mostly(&[Kind::Number]) && is_named && is_plain
        })
    }

    fn are_answers(&self) -> bool {
        let Some(answer) = self.column(Role::Answer) else { return false };
        let table = self.table;
        // A field such as `type` beside a bare output marks an event.
        let is_event = table.own().any(|it| it.name.place_among(columns::EVENT).is_some());
        let is_measured = table.own().any(|it| {
            it.name.depth == 0 && (seconds_fit(it).is_some() || it.name.has("latency tokens token"))
        });
        let is_weak = answer.name.whole != "answer" && answer_by_name(&answer.name) < Some(50);
        // Replies listed within a row, with nothing to judge them by, may be anyone's.
        let is_listed = answer.name.is_numbered && !answer.name.is_under("choices candidates outputs");
        let is_a_detail = is_listed && !self.has(Role::Question);
        let is_many = !table.has_one_row_a_file();
        let is_of_a_model = self.mapping.settings.contains_key(settings::MODEL)
            && table.is_listed
            && self.mapping.settings[settings::MODEL]
                .0
                .iter()
                .all(|path| table.get(path).is_some_and(|it| it.name.is_above));
        let has_subject =
            self.has_sample() || (is_many && (self.is_keyed() || (is_measured && is_of_a_model)));
        self.has(Role::Score)
            || self.has(Role::Expected)
            || (has_subject
                && !is_event
                && !is_a_detail
                && (is_measured || !is_weak || self.mapping.settings.contains_key(settings::MODEL)))
    }

    fn are_scores(&self) -> bool {
        let (table, score) = (self.table, self.column(Role::Score));
        let is_scored = score.is_some() || self.doubts.iter().any(|doubt| matches!(doubt, Doubt::Scale(..)));
        let is_a_verdict = score.is_some_and(is_right_or_wrong);
        let stands_alone = if table.has_one_row_a_file() {
            // The file that grades the log beside it.
            let is_named = |it: &Column| {
                it.name.has("reward correct passed resolved solved score success") && it.name.depth <= 1
            };
            is_a_verdict
                && score.is_some_and(is_named)
                && table.get(KEY).is_none()
                && !table.own().any(|it| it.is_mostly(&[Kind::Records]))
        } else {
            table.len()
                >= if is_a_verdict {
                    FEWEST_BARE_ROWS
                } else if self.is_keyed() {
                    FEWEST_KEYED_ROWS
                } else {
                    usize::MAX
                }
        };
        is_scored && !self.has(Role::Answer) && (self.has_sample() || stands_alone)
    }

    pub fn content_without_runs(&self) -> Content {
        let (table, has) = (self.table, |role| self.has(role));
        let is_summed = |it: &Column| {
            let is_named = it.name.has(words::TOTAL) || it.name.is_under(words::TOTAL);
            it.is_mostly(&[Kind::Number]) && is_named && !it.name.has("tokens")
        };
        let is_sample = ((has(Role::Question) || has(Role::Context)) && has(Role::Expected))
            || (has(Role::Context) && (has(Role::Question) || has(Role::Id)));
        let has_text = table.own().any(|it| it.is_prose() && it.distinct() * 2 > table.len());
        let is_many = !table.has_one_row_a_file();
        match () {
            _ if is_sample && !has(Role::Answer) => Content::Dataset,
            _ if table.own().filter(|it| is_summed(it) && it.name.has(words::MEAN)).count() > 1 => {
                Content::Totals
            }
            _ if is_many && (has(Role::Id) || has(Role::Question) || has(Role::Answer)) => Content::Unclear,
            _ if table.own().any(is_summed) => Content::Totals,
            _ if is_many && has_text => Content::Unclear,
            _ => Content::Other,
        }
    }
}
