//! Numbers as people and LaTeX write them. Digits are kept as text, so that no integer is too big to compare.

use crate::text::pattern;

/// A number with a fractional part is rounded to this many digits, which hides the noise of binary floats.
const SIGNIFICANT_DIGITS: usize = 13;
/// A decimal needs this many digits to stand for a fraction that it only rounds to.
const DIGITS_FOR_A_FRACTION: usize = 4;

#[derive(Clone)]
pub(super) struct Number {
    /// As written: 50 for 50%.
    face: Decimal,
    is_percent: bool,
    is_fraction: bool,
}

impl Number {
    /// None unless all of `text` is one number, with no spaces or separators in it.
    pub fn parse(text: &str) -> Option<Self> {
        let (text, is_percent) = text.strip_suffix('%').map_or((text, false), |text| (text, true));
        let face = match text.split_once('/') {
            Some((above, below)) => Decimal::quotient(above, below)?,
            None => Decimal::parse(text)?.without_noise(),
        };
        Some(Self { face, is_percent, is_fraction: text.contains('/') })
    }

    /// A percentage equals both its face and its value, as questions ask for either.
    pub fn equals(&self, other: &Self) -> bool {
        [(self.face.clone(), other.face.clone()), (self.value(), other.value())].iter().any(|(a, b)| {
            a == b
                || (self.is_fraction && !other.is_fraction && a.rounds_to(b))
                || (other.is_fraction && !self.is_fraction && b.rounds_to(a))
        })
    }

    /// One may be the other rounded, or given in thousands or as a percentage. Two whole numbers are never rounded.
    pub fn is_near(&self, other: &Self) -> bool {
        let (a, b) = (&self.face, &other.face);
        let places = [a, b].map(|it| it.exponent.min(0));
        let gap = (a.float() - b.float()).abs();
        let is_rounded = places != [0, 0] && gap <= 0.5 * 10f64.powf(places[0].max(places[1]) as f64);
        is_rounded || (places != [0, 0] && a.digits == b.digits && (a.exponent - b.exponent).abs() > 1)
    }

    /// The same for every spelling of a value.
    pub fn canonical(&self) -> String {
        self.value().scientific()
    }

    fn value(&self) -> Decimal {
        let shift = if self.is_percent && !self.face.digits.is_empty() { 2 } else { 0 };
        Decimal { exponent: self.face.exponent - shift, ..self.face.clone() }
    }
}

/// `digits` times ten to the `exponent`. The digits have no zeros at either end, so zero has none at all.
#[derive(Clone, Default, PartialEq)]
struct Decimal {
    is_negative: bool,
    digits: String,
    exponent: i64,
}

impl Decimal {
    fn parse(text: &str) -> Option<Self> {
        let parts = pattern!(r"^([-+]?)([0-9]*)\.?([0-9]*)(?:[eE]([-+]?[0-9]{1,9}))?$").captures(text)?;
        let written = Some([&parts[2], &parts[3]].concat()).filter(|written| !written.is_empty())?;
        let power: i64 = parts.get(4).map_or(Ok(0), |power| power.as_str().parse()).ok()?;
        let digits = written.trim_matches('0').to_owned();
        if digits.is_empty() {
            return Some(Self::default());
        }
        let end_zeros = written.len() - written.trim_end_matches('0').len();
        let exponent = power + end_zeros as i64 - parts[3].len() as i64;
        Some(Self { is_negative: &parts[1] == "-", digits, exponent })
    }

    fn quotient(above: &str, below: &str) -> Option<Self> {
        let whole = above.parse::<i128>().ok().zip(below.parse::<i128>().ok());
        match whole.filter(|&(above, below)| above.checked_rem(below) == Some(0)) {
            Some((above, below)) => Self::parse(&(above / below).to_string()),
            None => {
                Self::rounded(Self::parse(above)?.float() / Self::parse(below)?.float(), SIGNIFICANT_DIGITS)
            }
        }
    }

    fn rounded(value: f64, digits: usize) -> Option<Self> {
        Self::parse(&format!("{value:.*e}", digits - 1))
    }

    /// Only digits after the point can be noise.
    fn without_noise(self) -> Self {
        let whole_digits = self.digits.len() as i64 + self.exponent;
        let is_noisy = self.digits.len() > SIGNIFICANT_DIGITS && whole_digits < SIGNIFICANT_DIGITS as i64;
        if is_noisy { Self::rounded(self.float(), SIGNIFICANT_DIGITS).unwrap_or(self) } else { self }
    }

    fn rounds_to(&self, decimal: &Self) -> bool {
        decimal.exponent < 0
            && (DIGITS_FOR_A_FRACTION..SIGNIFICANT_DIGITS).contains(&decimal.digits.len())
            && Self::rounded(self.float(), decimal.digits.len()).as_ref() == Some(decimal)
    }

    fn scientific(&self) -> String {
        format!("{}0{}e{}", if self.is_negative { "-" } else { "" }, self.digits, self.exponent)
    }

    fn float(&self) -> f64 {
        self.scientific().parse().unwrap_or(f64::NAN)
    }
}
