//! A model's suggestions against people's labels.

use super::{Accuracy, Coded};

/// What one model made of one run and code.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opinion {
    Applies,
    Absent,
    /// It raised a flag, but no record says where it found nothing.
    FlagAlone,
    /// It was shown one of the run's labels as an example, so this measures nothing.
    WasExample,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct JudgeMeasure {
    /// The runs that both the model and a person looked at for the code.
    pub runs: u32,
    pub accuracy: Accuracy,
    /// Those of the true positives that were labelled only after the model had suggested them.
    pub after_suggestion: u32,
}

impl Coded {
    /// Nobody gave the run this code before the model suggested it, and somebody did afterwards.
    pub fn followed(&self, model: &str, code: &str, author: Option<&str>) -> bool {
        let mut labelling = self.readings_by(author).filter(|it| it.codes.contains_key(code)).peekable();
        labelling.peek().is_some()
            && labelling.all(|it| it.after_suggestion.contains(&(code.into(), model.into())))
    }
}

/// A run that the model never read for the code is no miss.
pub fn judge_measure(runs: &[&Coded], model: &str, code: &str, author: Option<&str>) -> JudgeMeasure {
    let (mut cases, mut after_suggestion, mut knows_misses) = (Vec::new(), 0, true);
    let key = (code.to_owned(), model.to_owned());
    for run in runs {
        let opinion = run.opinions.get(&key).filter(|it| **it != Opinion::WasExample);
        let Some((opinion, applies)) = opinion.zip(run.reference(code, author)) else { continue };
        let is_suggested = *opinion != Opinion::Absent;
        knows_misses &= *opinion != Opinion::FlagAlone;
        after_suggestion += u32::from(is_suggested && applies && run.followed(model, code, author));
        cases.push((is_suggested, applies));
    }
    let accuracy = Accuracy::of(&cases);
    let accuracy = Accuracy { recall: accuracy.recall.filter(|_| knows_misses), ..accuracy };
    JudgeMeasure { runs: cases.len() as u32, accuracy, after_suggestion }
}
