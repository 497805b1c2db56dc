//! Which fields hold a run's error, time, tokens and cost.

use fathom_trace::Role;

use super::draft::Draft;
use super::table::{Column, Kind};
use crate::table::columns::{self, Names};
use crate::words;

/// These are not of the whole run, or not of this one.
const PARTIAL: Names =
    "avg average mean median max min per first budget limit judge eval grader cached cache reasoning";

fn known(column: &Column, names: Names) -> Option<i32> {
    column.name.place_among(names).filter(|_| column.is_plain()).map(|place| 100 - place)
}

/// A time with no unit in its name is taken for seconds only if it could not well be milliseconds.
pub fn seconds_fit(column: &Column) -> Option<i32> {
    let name = &column.name;
    let numbers = || column.filled().filter_map(|cell| cell.text.parse::<f64>().ok());
    let has_unit = name.has("s sec secs seconds ms millis milliseconds minutes");
    let is_likely = numbers().all(|it| it < 1e8) && (has_unit || numbers().any(|it| it < 1000.0));
    let is_plain = name.is_only(&[
        words::TIME,
        "s total taken run clock response milliseconds millis minutes exec execution",
    ]);
    let is_time = name.has(words::TIME)
        && !name.has(words::MOMENT)
        && !name.has(PARTIAL)
        && !name.has("timeout tokens");
    let is_named = is_time && is_likely && column.is_mostly(&[Kind::Number]) && !name.is_numbered;
    known(column, columns::SECONDS)
        .or(is_named.then_some(if is_plain { 60 } else { 30 } + i32::from(name.has("total wall"))))
}

impl Draft<'_> {
    pub fn find_error(&mut self, is_shared: bool) {
        self.choose(Role::Error, |column| {
            let name = &column.name;
            let is_named =
                name.has(words::ERROR) && name.is_only(&[words::ERROR, "msg message text run last fatal"]);
            let is_text = column.is_empty() || column.is_mostly(&[Kind::Text]);
            let is_own = !(name.is_numbered || (name.is_above && is_shared));
            let known = name.place_among(columns::ERROR).map(|place| 100 - place);
            known.or((is_named && is_text && name.depth == 0).then_some(60)).filter(|_| is_own)
        });
    }

    pub fn find_amounts(&mut self, is_shared: bool) {
        let is_own = |column: &Column| !(column.name.is_numbered || (column.name.is_above && is_shared));
        self.choose(Role::Seconds, |column| seconds_fit(column).filter(|_| is_own(column)));
        let counts = [
            (Role::InputTokens, columns::INPUT_TOKENS, "input prompt in"),
            (Role::OutputTokens, columns::OUTPUT_TOKENS, "output completion out generated"),
        ];
        for (role, names, side) in counts {
            self.choose(role, |column| {
                let name = &column.name;
                let is_count = name.has("tokens token tok") || name.is_under("tokens usage");
                let is_plain = name.is_only(&[side, "tokens token tok total num n count used"]);
                let is_named = is_count && is_plain && name.has(side) && column.is_mostly(&[Kind::Number]);
                known(column, names)
                    .or((is_named && !name.is_under(PARTIAL)).then_some(60))
                    .filter(|_| is_own(column))
            });
        }
        self.choose(Role::CachedTokens, |column| {
            known(column, columns::CACHED_TOKENS).filter(|_| is_own(column))
        });
        self.choose(Role::Dollars, |column| {
            let name = &column.name;
            let is_named = name.has("cost usd dollars") && name.is_only(&["cost usd dollars total api"]);
            let is_named = is_named && column.is_mostly(&[Kind::Number]) && !name.is_under(PARTIAL);
            known(column, columns::DOLLARS).or(is_named.then_some(60)).filter(|_| is_own(column))
        });
    }
}
