//! A run's small facts, packed into one integer. The view `run` in `derived.sql` unpacks the same bits.
//!
//! Those that most runs have come first, as SQLite stores a small integer in fewer bytes.

use fathom_trace::{Ending, JoinedRun, Loss, PairBasis, ScoreBasis, Signs, TokenBasis};

const BASES: [ScoreBasis; 4] =
    [ScoreBasis::Logged, ScoreBasis::Fathom, ScoreBasis::Field, ScoreBasis::Verdict];
const LOSSES: [Option<Loss>; 4] = [None, Some(Loss::Limit), Some(Loss::Outage), Some(Loss::Window)];

// Where each part begins.
const BASIS: u32 = 3;
const PAIRING: u32 = 5;
const SIGNS: u32 = 8;
const LOST: u32 = 12;
const REST: u32 = 14;

#[derive(Debug, Clone, Copy)]
pub struct Bits(pub i64);

impl Bits {
    /// Its sample has other runs, and surely so.
    pub const CONFIRMED: i64 = 0b11 << PAIRING;

    pub fn of(run: &JoinedRun) -> Self {
        let JoinedRun { links, pairing, assessment, .. } = run;
        let (facts, signs) = (&run.lead.facts, assessment.signs);
        let has_tokens = facts.ledger.counts().iter().any(Option::is_some);
        let paired =
            [pairing.basis.is_some(), pairing.basis == Some(PairBasis::Confirmed), pairing.is_deeper];
        let rest = [
            has_tokens && facts.ledger.total().basis() != TokenBasis::Measured,
            facts.ledger.omits_root(),
            facts.has_cut_output,
            facts.has_compacted_history,
            links.tied,
            links.refused,
            pairing.clashes,
            run.is_corrected,
        ];
        Self(
            place(&Ending::ALL, facts.ending)
                | place(&BASES, assessment.counting(facts.score).1) << BASIS
                | packed(&paired) << PAIRING
                | packed(&[signs.is_unsure, signs.is_plainly_right, signs.is_denial, signs.fits_any_scale])
                    << SIGNS
                | place(&LOSSES, assessment.lost) << LOST
                | packed(&rest) << REST,
        )
    }

    pub fn ending(self) -> Ending {
        Ending::ALL.get(self.0 as usize & 0b111).copied().unwrap_or_default()
    }

    pub fn score_basis(self) -> ScoreBasis {
        BASES[(self.0 >> BASIS) as usize & 0b11]
    }

    pub fn lost(self) -> Option<Loss> {
        LOSSES[(self.0 >> LOST) as usize & 0b11]
    }

    pub fn signs(self) -> Signs {
        let [is_unsure, is_plainly_right, is_denial, fits_any_scale] =
            [0, 1, 2, 3].map(|bit| (self.0 >> (SIGNS + bit)) & 1 == 1);
        Signs { is_plainly_right, is_denial, is_unsure, fits_any_scale }
    }
}

fn place<T: PartialEq>(all: &[T], own: T) -> i64 {
    all.iter().position(|it| *it == own).unwrap_or_default() as i64
}

/// The first is the lowest bit.
fn packed(flags: &[bool]) -> i64 {
    flags.iter().rev().fold(0, |bits, flag| bits << 1 | i64::from(*flag))
}

#[cfg(test)]
mod tests {
    use rusqlite::Connection;

    use super::*;

    #[test]
    fn the_view_reads_the_bits_as_they_are_meant() {
        let db = Connection::open_in_memory().unwrap();
        db.execute_batch(include_str!("schema/derived.sql")).unwrap();
        let insert =
            "REPLACE INTO run_row (number, id, position, setup, sample_serial, bits, is_demo, is_replaced,
            nested_run_count, step_count, sub_call_count) VALUES (1, -2, 0, 1, 1, ?, 0, 0, 0, 0, 0)";
        let select = "SELECT id, ending, score_basis, lost, is_unsure, is_plainly_right, is_denial, fits_any_scale FROM run";
        for bits in
            (0..1 << REST).step_by(13).filter(|bits| bits & 0b111 < Ending::ALL.len() as i64).map(Bits)
        {
            db.execute(insert, [bits.0]).unwrap();
            let (id, ending, basis, lost, is_unsure, is_plainly_right, is_denial, fits_any_scale): (
                String,
                String,
                String,
                Option<String>,
                _,
                _,
                _,
                _,
            ) = db.prepare_cached(select).unwrap().query_row([], |row| row.try_into()).unwrap();
            assert_eq!(
                (&*id, &*ending, &*basis, lost.as_deref()),
                (
                    "fffffffffffffffe",
                    bits.ending().name(),
                    bits.score_basis().name(),
                    bits.lost().map(Loss::name)
                )
            );
            assert_eq!(Signs { is_plainly_right, is_denial, is_unsure, fits_any_scale }, bits.signs());
        }
    }
}
