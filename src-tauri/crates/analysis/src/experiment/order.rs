//! The order of a setting's values, which puts the likely baseline first.

use super::factors::is_optional;

/// What people call the arm that the others are measured against.
const CONTROLS: [&str; 9] =
    ["baseline", "base", "control", "default", "vanilla", "plain", "none", "off", "false"];

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// A setting that a condition does without.
    Lacking,
    Control(Vec<Piece>),
    /// In millionths.
    Amount(i128),
    Words(Vec<Piece>),
    Unknown,
}

/// A run of digits or of letters.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Piece {
    Number(u64),
    Word(String),
}

/// `iter10_B` is `iter`, 10 and `b`.
pub(super) fn pieces(value: &str) -> Vec<Piece> {
    let characters: Vec<_> = value.to_lowercase().chars().collect();
    let kind = |c: &char| (c.is_ascii_digit(), c.is_alphanumeric());
    let runs = characters.chunk_by(|a, b| kind(a) == kind(b)).filter(|run| run[0].is_alphanumeric());
    runs.map(String::from_iter).map(|run| run.parse().map_or(Piece::Word(run), Piece::Number)).collect()
}

/// A number, which may end in k, M or B.
pub(super) fn amount(value: &str) -> Option<f64> {
    let scales = [(['k', 'K'], 1e3), (['m', 'M'], 1e6), (['b', 'B'], 1e9)];
    let scaled = scales.iter().find_map(|(letters, scale)| Some((value.strip_suffix(*letters)?, *scale)));
    let (number, scale) = scaled.unwrap_or((value, 1.0));
    Some(number.parse::<f64>().ok()? * scale).filter(|amount| amount.is_finite())
}

pub(super) fn rank(name: &str, value: Option<&str>) -> Rank {
    let Some(value) = value else { return if is_optional(name) { Rank::Lacking } else { Rank::Unknown } };
    if let Some(amount) = amount(value) {
        return Rank::Amount((amount * 1e6) as i128);
    }
    let pieces = pieces(value);
    let is_control = |piece: &Piece| matches!(piece, Piece::Word(word) if CONTROLS.contains(&word.as_str()));
    // A model called `bert-base` is no control.
    match name != fathom_trace::settings::MODEL && pieces.iter().any(is_control) {
        true => Rank::Control(pieces),
        false => Rank::Words(pieces),
    }
}
