//! How far authors agree on a code, over the runs that at least two of them reviewed. Rulings play no part.

use serde::Serialize;
use specta::Type;

use super::Coded;
use crate::stats;

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct CodeAgreement {
    pub code: String,
    pub runs: u32,
    /// Runs to which anyone applied it, and those on which the authors differ.
    pub applied: u32,
    pub disagreements: u32,
    /// Krippendorff's alpha; null where every verdict is the same.
    pub alpha: Option<f64>,
    pub pairs: Vec<AuthorPair>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Type)]
pub struct AuthorPair {
    pub a: String,
    pub b: String,
    /// The runs that both reviewed, and those on which they agree.
    pub runs: u32,
    pub agreeing: u32,
    /// Cohen's kappa; null where every verdict is the same.
    pub kappa: Option<f64>,
}

pub fn agreement(runs: &[&Coded], code: &str, authors: &[String]) -> CodeAgreement {
    let verdicts = |run: &&Coded| {
        authors.iter().map(|author| run.readings.get(author)?.reviewed_verdict(code)).collect()
    };
    let rated: Vec<Vec<_>> = runs.iter().filter(|run| run.readings.len() > 1).map(verdicts).collect();
    let units = rated.iter().map(|run| Vec::from_iter(run.iter().flatten().copied()));
    let units: Vec<_> = units.filter(|unit| unit.len() > 1).collect();
    let pairs = (0..authors.len()).flat_map(|b| (0..b).map(move |a| (a, b))).filter_map(|(a, b)| {
        let shared: Vec<_> = rated.iter().filter_map(|run| run[a].zip(run[b])).collect();
        (!shared.is_empty()).then(|| AuthorPair {
            a: authors[a].clone(),
            b: authors[b].clone(),
            runs: shared.len() as u32,
            agreeing: shared.iter().filter(|(a, b)| a == b).count() as u32,
            kappa: stats::cohens_kappa(&shared),
        })
    });
    let applied = || units.iter().filter(|unit| unit.contains(&true));
    CodeAgreement {
        code: code.into(),
        runs: units.len() as u32,
        applied: applied().count() as u32,
        disagreements: applied().filter(|unit| unit.contains(&false)).count() as u32,
        alpha: stats::krippendorffs_alpha(&units),
        pairs: pairs.collect(),
    }
}
