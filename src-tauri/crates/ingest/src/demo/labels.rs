//! The demo's labels, by two scripted authors who read the same runs and differ on two of them.

use fathom_study::demo::AUTHORS;
use fathom_study::{NewLabel, Result};
use fathom_trace::Remark;

use super::DemoRun;
use crate::Ingest;

const A: &str = AUTHORS[0];
const B: &str = AUTHORS[1];

/// Both authors reviewed these, so a code that one did not apply counts as absent.
const REVIEWED: [DemoRun; 10] = [
    ("lease", 1, 1),
    ("lease", 2, 1),
    ("mileage", 1, 1),
    ("mileage", 2, 1),
    ("supplier", 1, 1),
    ("supplier", 1, 3),
    ("supplier", 2, 1),
    ("budget", 1, 1),
    ("budget", 2, 1),
    ("mileage", 2, 3),
];

struct Scripted {
    run: DemoRun,
    code: &'static str,
    step: &'static str,
    quote: &'static str,
    /// Who applies it, each with a note.
    by: &'static [(&'static str, &'static str)],
    /// The first author's is pinned to its code.
    is_example: bool,
}

const LABELS: [Scripted; 8] = [
    Scripted {
        run: ("lease", 2, 1),
        code: "starved-helper",
        step: "2",
        quote: "Read the lease in the context",
        by: &[(A, "The request speaks of the lease, and does not include it."), (B, "")],
        is_example: true,
    },
    Scripted {
        run: ("mileage", 2, 1),
        code: "hallucination",
        step: "2.1.2",
        quote: "the usual rate of 0.45 a mile",
        by: &[(A, "The policy says 0.38. The nested run had all of it, and read only the opening."), (B, "")],
        is_example: true,
    },
    Scripted {
        run: ("mileage", 2, 3),
        code: "hallucination",
        step: "2.1.2",
        quote: "There is no need to read on.",
        by: &[(A, ""), (B, "As in the first repeat.")],
        is_example: false,
    },
    Scripted {
        run: ("supplier", 2, 1),
        code: "format-collapse",
        step: "3",
        quote: "FINAL_VAR(cheapest_supplier)",
        by: &[(A, "It hands in the variable's name, which held the right answer."), (B, "")],
        is_example: true,
    },
    Scripted {
        run: ("supplier", 1, 3),
        code: "format-collapse",
        step: "3",
        quote: "FINAL_VAR(cheapest_supplier)",
        by: &[(A, "The same slip at depth 1, so depth is not its cause."), (B, "")],
        is_example: false,
    },
    Scripted {
        run: ("budget", 2, 1),
        code: "endless-verification",
        step: "3",
        quote: "Before I answer, I should have this verified.",
        by: &[(A, "Step 2 has the answer. Four checks follow, until the steps run out."), (B, "")],
        is_example: true,
    },
    Scripted {
        run: ("budget", 2, 1),
        code: "out-of-steps",
        step: "7",
        quote: "",
        by: &[(A, "Right, but only because it was made to answer.")],
        is_example: false,
    },
    Scripted {
        run: ("lease", 2, 1),
        code: "gave-up",
        step: "2.1.3",
        quote: "There is no lease here.",
        by: &[(B, "It finds no lease and stops looking, without saying so.")],
        is_example: false,
    },
];

impl Ingest {
    pub(super) fn add_demo_labels(&self) -> Result<()> {
        let (labels, marks) =
            self.study.store().edits().and_then(|it| Ok((it.all_labels()?, it.all_marks()?)))?;
        let codes = self.study.codes()?;
        for Scripted { run, code, step, quote, by, is_example } in LABELS {
            let run = self.demo_run(run)?;
            for (place, (author, note)) in by.iter().enumerate() {
                // By its place, as the user may have moved it to another code.
                let is_known = labels.iter().any(|it| {
                    (it.run.as_str(), it.author.as_str(), it.step.as_deref()) == (&run, author, Some(step))
                });
                if is_known || codes.in_use(code).is_err() {
                    continue;
                }
                let label = self.study.add_label(NewLabel {
                    run: run.clone(),
                    code: code.into(),
                    step: step.parse().ok(),
                    quote: Some(quote.into()),
                    note: Some((*note).into()),
                    author: Some((*author).into()),
                    ..NewLabel::default()
                })?;
                if is_example && place == 0 {
                    self.study.set_label_example(&label.id, true)?;
                }
            }
        }
        for run in REVIEWED {
            let run = self.demo_run(run)?;
            for author in [A, B] {
                if !marks.iter().any(|mark| mark.run == run && mark.author == author) {
                    self.mark(&run, Remark::Reviewed, true, Some(author))?;
                }
            }
        }
        Ok(())
    }
}
