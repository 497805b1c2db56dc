//! A query as a condition on the `run` table.

use std::ops::Bound;

use rusqlite::Connection;
use rusqlite::types::Value;

use super::{Filter, Named, Query, RunSet, Test, Wanted, lone_phrase};
use crate::read::Occurrences;
use crate::{Reader, Result, db};

/// False of an investigation and of a replaced run. It reads two small indexes, and not every row.
pub const OF_THE_EXPERIMENT: &str = "run.number NOT IN (SELECT number FROM run WHERE method = 'fathom-ask'
    UNION ALL SELECT number FROM run WHERE is_replaced)";
pub const INVESTIGATIONS: &str = "(SELECT number FROM run WHERE method = 'fathom-ask')";
pub const REPLACED: &str = "(SELECT number FROM run WHERE is_replaced)";
pub const DEMO: &str = "(SELECT number FROM run WHERE is_demo)";
/// Labels that stand, with `member.run` as their run's number.
pub const LABELS: &str =
    "label JOIN name ON name.id = label.run AND NOT label.removed JOIN member ON member.entry = name.entry";
/// Notes that stand, with `member.run` as their run's number.
pub const NOTES: &str =
    "note JOIN name ON name.id = note.run AND NOT note.removed JOIN member ON member.entry = name.entry";
/// The flags of detectors and of judges, with `code.current` as their code, unless that is retired.
pub const FLAGS: &str = "(
        SELECT run, code, saved, rank, evidence, NULL AS judge, NULL AS step, NULL AS quote, NULL AS reason,
            rowid AS place FROM main.flag
        UNION ALL SELECT member.run, code, NULL, NULL, NULL, model, step, quote, reason, judge_flag.rowid + (1 << 62)
            FROM judge_flag JOIN name ON name.id = judge_flag.run JOIN member ON member.entry = name.entry
    ) AS flag JOIN code ON code.name = flag.code
    JOIN code AS standing ON standing.name = code.current AND NOT standing.retired";
/// True of a row of `FLAGS` that nobody has rejected.
pub const UNREJECTED: &str = "NOT EXISTS (SELECT 1 FROM member CROSS JOIN name ON name.entry = member.entry
    CROSS JOIN mark ON mark.run = name.id JOIN code AS named ON named.name = mark.code
    WHERE member.run = flag.run AND kind = 'flag_rejected' AND NOT removed AND named.current = code.current)";
/// Marks that stand, with `member.run` as their run's number.
pub const MARKS: &str =
    "mark JOIN name ON name.id = mark.run AND NOT mark.removed JOIN member ON member.entry = name.entry";
/// Run numbers and authors. To label a run while reading it is to have reviewed it.
pub const REVIEWS: &str =
    "SELECT member.run, author FROM (SELECT run AS id, author FROM label WHERE origin = 'review' AND NOT removed
    UNION SELECT run, author FROM mark WHERE kind = 'reviewed' AND NOT removed)
    CROSS JOIN name USING (id) CROSS JOIN member USING (entry)";
/// The position in `Change::NAMED` for the runs `a` and `b`.
pub const CHANGE: &str = "CASE WHEN a.score IS NULL OR b.score IS NULL THEN 3
    WHEN (a.score >= 1) = (b.score >= 1) THEN 2 WHEN b.score >= 1 THEN 1 ELSE 0 END";

/// All of a query but its lone phrases, which need no SQL.
pub struct Condition {
    sql: String,
    params: Vec<Param>,
    /// Subqueries for runs that do not match. Asking SQL to test each row against them would slow the scan by half.
    set_aside: Vec<&'static str>,
    /// Of each phrase that is asked for.
    pub occurrences: Vec<Occurrences>,
}

enum Param {
    One(Value),
    Many(Vec<i64>),
}

impl Condition {
    pub fn of(query: &Query, reader: &Reader) -> Result<Self> {
        let mut set_aside = Vec::new();
        set_aside.extend((!query.asks_for_investigations()).then_some(INVESTIGATIONS));
        set_aside.extend((!query.asks_for_replaced()).then_some(REPLACED));
        let mut condition = Self { sql: "1".into(), params: Vec::new(), set_aside, occurrences: Vec::new() };
        let mut admitted = vec![format!("run.number NOT IN {DEMO}")];
        for clause in query.clauses.iter().filter(|clause| lone_phrase(clause).is_none()) {
            let mut terms = Vec::new();
            for term in clause {
                let sql = match &term.test {
                    Test::Filter(filter) => condition.filter(filter, reader)?,
                    Test::Named { .. } => "0".into(),
                    Test::Text(phrase) => {
                        let found = reader.occurrences(phrase, query)?;
                        let runs = reader.runs_with(&found, |_| true)?;
                        condition.occurrences.extend((!term.negated).then_some(found));
                        condition.among(&runs)
                    }
                };
                admitted.extend(term.names_its_runs().then(|| format!("({sql})")));
                terms.push(if term.negated { format!("({sql}) IS NOT TRUE") } else { format!("({sql})") });
            }
            condition.sql += &format!(" AND ({})", terms.join(" OR "));
        }
        if !query.takes_demo && reader.sets_demo_apart()? {
            condition.sql += &format!(" AND ({})", admitted.join(" OR "));
        }
        Ok(condition)
    }

    pub fn runs(&self, db: &Connection) -> Result<RunSet> {
        let mut statement = db.prepare(&format!("SELECT number FROM run WHERE {}", self.sql))?;
        for (number, param) in (1usize..).zip(&self.params) {
            match param {
                Param::One(value) => statement.raw_bind_parameter(number, value)?,
                Param::Many(values) => {
                    statement.raw_bind_parameter(number, db::list(values.iter().copied()))?
                }
            }
        }
        let mut runs: RunSet =
            statement.raw_query().mapped(|row| row.get::<_, i64>(0)).collect::<rusqlite::Result<_>>()?;
        for subquery in &self.set_aside {
            let numbers: Vec<i64> = db::column(db, &format!("SELECT * FROM {subquery}"), [])?;
            numbers.into_iter().for_each(|run| runs.remove(run));
        }
        Ok(runs)
    }

    fn bind(&mut self, value: impl Into<Value>) -> String {
        self.params.push(Param::One(value.into()));
        format!("?{}", self.params.len())
    }

    fn one_of(&mut self, numbers: &[i64]) -> String {
        self.params.push(Param::Many(numbers.to_vec()));
        format!("IN rarray(?{})", self.params.len())
    }

    fn among(&mut self, runs: &RunSet) -> String {
        format!("among({}, run.number)", self.bind(runs.as_bytes().to_vec()))
    }

    fn field(&mut self, named: &Named, wanted: &Wanted, reader: &Reader) -> Result<String> {
        let (mut known, mut matching) = (RunSet::default(), RunSet::default());
        reader.each_value(&named.fields, |run, value| {
            known.insert(run);
            if wanted.takes(value) {
                matching.insert(run);
            }
        })?;
        let mut by_field = self.among(&matching);
        if wanted.takes_unknown() {
            by_field += &format!(" OR NOT {}", self.among(&known));
        }
        if named.settings.is_empty() {
            return Ok(by_field);
        }
        let (mut known, mut matching) = (Vec::new(), Vec::new());
        for (key, held) in reader.setups(true)? {
            let Some(value) = named.settings.iter().find_map(|name| held.value(name)) else { continue };
            known.push(key);
            matching.extend(wanted.takes(value).then_some(key));
        }
        Ok(format!(
            "setup {} OR (setup NOT {} AND ({by_field}))",
            self.one_of(&matching),
            self.one_of(&known)
        ))
    }

    /// A code's former names still find it.
    fn code_is(&mut self, code: &Option<String>) -> String {
        let code = self.bind(code.clone());
        format!("({code} IS NULL OR code.current = (SELECT current FROM code WHERE name = {code}))")
    }

    /// The wrong runs with that likeliest cause, or with any.
    fn cause(&mut self, code: Option<&str>, reader: &Reader) -> Result<String> {
        let current: Vec<String> = db::column(&reader.db, "SELECT current FROM code WHERE name = ?", [code])?;
        let causes = reader.causes()?;
        let is_wanted =
            |run: &i64| causes.cause_of(*run).is_some_and(|it| code.is_none() || current.contains(&it.code));
        Ok(self.among(&causes.wrong.numbers().filter(is_wanted).collect()))
    }

    fn filter(&mut self, filter: &Filter, reader: &Reader) -> Result<String> {
        let in_files = |column: &str, text: &str| {
            format!(
                "run.number IN (SELECT member.run FROM file CROSS JOIN member
                ON member.entry BETWEEN first AND last WHERE has(file.{column}, {text}))"
            )
        };
        Ok(match filter {
            Filter::Between(column, low, high) => {
                let sides = [(low, ">"), (high, "<")].map(|(bound, sign)| match bound {
                    Bound::Included(number) => format!("{column} {sign}= {}", self.bind(*number)),
                    Bound::Excluded(number) => format!("{column} {sign} {}", self.bind(*number)),
                    Bound::Unbounded => "1".into(),
                });
                sides.join(" AND ")
            }
            Filter::Unknown(column) => format!("({column}) IS NULL"),
            Filter::Equals(column, text) => format!("{column} = {}", self.bind(text.clone())),
            Filter::Contains(column, text) => format!("has({column}, {})", self.bind(text.clone())),
            Filter::Is(condition) => (*condition).into(),
            Filter::Dataset(text) => {
                let text = self.bind(text.clone());
                format!("has(dataset, {text}) OR has(experiment, {text}) OR {}", in_files("name", &text))
            }
            Filter::Source(text) => in_files("path", &self.bind(text.clone())),
            Filter::Label(code) => {
                let is_wanted = self.code_is(code);
                format!(
                    "run.number IN (SELECT member.run FROM {LABELS} JOIN code ON code.name = label.code WHERE {is_wanted})"
                )
            }
            Filter::Flag(code) => {
                format!(
                    "run.number IN (SELECT flag.run FROM {FLAGS} WHERE {} AND {UNREJECTED})",
                    self.code_is(code)
                )
            }
            Filter::Cause(code) => self.cause(code.as_deref(), reader)?,
            Filter::Unexplained => format!("score < 1 AND NOT {}", self.cause(None, reader)?),
            Filter::Habit(habit) => {
                format!("run.number IN (SELECT run FROM detected WHERE habits & {})", self.bind(habit.bit()))
            }
            Filter::Judge(model) => {
                let model = self.bind(model.clone());
                format!(
                    "run.number IN (SELECT flag.run FROM {FLAGS}
                    WHERE has(flag.judge, coalesce({model}, '')) AND {UNREJECTED})"
                )
            }
            Filter::Reviewer(author) => {
                let author = self.bind(author.clone());
                format!(
                    "run.number IN (SELECT run FROM ({REVIEWS}) WHERE {author} IS NULL OR has(author, {author}))"
                )
            }
            Filter::Noted => format!(
                "run.number IN (SELECT member.run FROM {NOTES}
                UNION ALL SELECT member.run FROM {LABELS} WHERE label.note IS NOT NULL)"
            ),
            Filter::Misscored => {
                format!("run.number IN (SELECT member.run FROM {MARKS} WHERE kind = 'score_is_wrong')")
            }
            Filter::Runs(ids) => {
                let ids = self.bind(serde_json::Value::from(ids.clone()).to_string());
                format!(
                    "run.number IN (SELECT member.run FROM json_each({ids}) AS typed
                    CROSS JOIN name ON name.id BETWEEN typed.value AND typed.value || 'g' JOIN member USING (entry))"
                )
            }
            Filter::Condition(_) => "0".into(),
            Filter::Among(runs) | Filter::Recheck(_, runs) => self.among(runs),
            Filter::Queue(number) => match reader.queue_members(*number)? {
                members if members.is_empty() => {
                    return Err(crate::Error::BadQuery(format!("This study has no review queue {number}.")));
                }
                members => self.among(&members.into_iter().flatten().collect()),
            },
            Filter::Field(named, wanted) => self.field(named, wanted, reader)?,
            Filter::Replaced => format!("run.number IN {REPLACED}"),
            Filter::Demo => format!("run.number IN {DEMO}"),
            Filter::Scripted => "scripted".into(),
            Filter::Change(change) => {
                let pairs = format!(
                    "FROM run AS b JOIN run AS a ON a.number = b.partner WHERE b.is_deeper AND {CHANGE} = {}",
                    *change as u8
                );
                format!("run.number IN (SELECT a.number {pairs} UNION ALL SELECT b.number {pairs})")
            }
        })
    }
}
