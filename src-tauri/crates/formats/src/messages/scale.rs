//! Rewards and scores that may be on any scale. Only a file's other records show which.

use std::ops::ControlFlow::{self, Continue};

use crate::record::{Record, Sink};

const SURVEYED: usize = 50;

/// A record's score as logged, and a measure of right or wrong beside it, with that measure's name.
#[derive(Default)]
pub struct Logged {
    pub score: Option<f64>,
    pub verdict: Option<(String, f64)>,
}

#[derive(Default)]
pub struct Scale {
    held: Vec<(Record, Logged)>,
    seen: usize,
    is_other: bool,
    is_graded: bool,
}

impl Scale {
    pub fn push(
        &mut self,
        record: Record,
        logged: Logged,
        line: u64,
        sink: &mut dyn Sink,
    ) -> ControlFlow<()> {
        if !self.is_other && logged.score.is_some_and(|score| !(0.0..=1.0).contains(&score)) {
            self.is_other = true;
            let sequel = match &logged.verdict {
                Some((name, _)) => {
                    format!("{} is taken as the score", fathom_trace::text::one_line(name, 60))
                }
                None => "they are not used".into(),
            };
            let earlier = self.earlier();
            sink.problem(line, format!("its rewards or scores do not run from 0 to 1, so {sequel}{earlier}"));
        }
        self.held.push((record, logged));
        self.seen += 1;
        if self.seen < SURVEYED { Continue(()) } else { self.finish(sink) }
    }

    /// A letter or a word that stands for no number casts doubt on those that seem to.
    pub fn meet_grade(&mut self, grade: &str, line: u64, sink: &mut dyn Sink) {
        if !std::mem::replace(&mut self.is_graded, true) {
            let (grade, earlier) = (fathom_trace::text::one_line(grade, 40), self.earlier());
            sink.problem(
                line,
                format!("its scores are grades such as “{grade}”, so they are not used{earlier}"),
            );
        }
    }

    /// Whether its scores are read as they were logged.
    pub fn is_plain(&self) -> bool {
        !self.is_other && !self.is_graded
    }

    fn earlier(&self) -> &'static str {
        if self.seen < SURVEYED {
            ""
        } else {
            " from here on. Those above were read as scores, and may mislead"
        }
    }

    pub fn finish(&mut self, sink: &mut dyn Sink) -> ControlFlow<()> {
        let (is_other, is_graded) = (self.is_other, self.is_graded);
        self.held.drain(..).try_for_each(|(mut record, logged)| {
            let run = &mut record.run;
            run.score = match logged.score {
                _ if is_graded => None,
                Some(_) if is_other => logged.verdict.map(|(_, score)| score),
                score => score.or(run.score),
            };
            if let Some(score) = logged.score.filter(|_| is_other) {
                run.ending_detail
                    .get_or_insert_with(|| format!("It scored {score} on its file’s own scale."));
            }
            sink.record(record)
        })
    }
}
