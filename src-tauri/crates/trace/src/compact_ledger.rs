//! A ledger in little room, for holding those of a whole study.

use std::borrow::Cow;

use crate::{Charge, Ledger, Spend, TokenTotal, Usage};

#[derive(Debug, Clone, Default, PartialEq)]
pub enum CompactLedger {
    /// A result row's, if it gives no tokens.
    #[default]
    Unlogged,
    /// A result row's, if it gives its tokens and no cost.
    Total(Usage),
    Whole(Box<Ledger>),
}

impl CompactLedger {
    /// None if its counts of tokens do not say all that it does, or are too large for a database.
    pub fn short(ledger: &Ledger) -> Option<Self> {
        let short = ledger.total().usage.map_or(Self::Unlogged, Self::Total);
        let fits = ledger.counts().into_iter().flatten().all(|count| i64::try_from(count).is_ok());
        (fits && *short.whole() == *ledger).then_some(short)
    }

    pub fn whole(&self) -> Cow<'_, Ledger> {
        match self {
            Self::Unlogged => Cow::Owned(Ledger { unlogged: [(0, 1)].into(), ..Ledger::default() }),
            Self::Total(usage) => {
                let line = Spend { level: None, model: None, usage: *usage, charge: Charge::default() };
                Cow::Owned(Ledger { lines: vec![line], ..Ledger::default() })
            }
            Self::Whole(ledger) => Cow::Borrowed(ledger),
        }
    }

    /// As [`Ledger::total`].
    pub fn total(&self) -> TokenTotal {
        match self {
            Self::Unlogged => TokenTotal { usage: None, has_gaps: true },
            Self::Total(usage) => TokenTotal { usage: Some(*usage), has_gaps: false },
            Self::Whole(ledger) => ledger.total(),
        }
    }

    /// As [`Ledger::counts`].
    pub fn counts(&self) -> [Option<u64>; 2] {
        match self {
            Self::Unlogged => [None, None],
            Self::Total(usage) => [Some(usage.input), Some(usage.output)],
            Self::Whole(ledger) => ledger.counts(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Run;

    #[test]
    fn a_bare_rows_ledger_is_short_and_loses_nothing() {
        let usage = Some(Usage { input: 900, output: 40 });
        for ledger in [None, usage].map(|usage| Run { usage, ..Run::default() }.ledger()) {
            let short = CompactLedger::short(&ledger).unwrap();
            assert_eq!(
                (&*short.whole(), short.total(), short.counts()),
                (&ledger, ledger.total(), ledger.counts())
            );
        }
        let priced = Run { usage, charge: Charge::logged(Some(0.5), None), ..Run::default() };
        assert_eq!(CompactLedger::short(&priced.ledger()), None);
    }
}
