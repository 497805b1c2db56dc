//! The price table, and which of its lines holds for a model on a day.

use std::sync::LazyLock;

use fathom_trace::Price;
use regex::Regex;

/// List prices from models.dev, and from Anthropic for its models.
static LISTED: LazyLock<Vec<Price>> =
    LazyLock::new(|| serde_json::from_str(include_str!("prices.json")).expect("a valid price table"));

#[derive(Debug, Clone)]
pub struct Prices(Vec<Price>);

impl Prices {
    /// The user's prices replace listed ones of the same model and date.
    pub fn with(edited: &[Price]) -> Self {
        let key = |price: &Price| (price.model.to_lowercase(), price.date.clone());
        let mut prices: Vec<_> = edited.iter().chain(&*LISTED).cloned().collect();
        prices.sort_by_key(key);
        prices.dedup_by_key(|price| key(price));
        Self(prices)
    }

    pub fn all(&self) -> &[Price] {
        &self.0
    }

    /// The place in [`Self::all`] of the latest price up to `day`, or else of the first after it.
    pub fn find(&self, model: &str, day: Option<&str>) -> Option<usize> {
        self.find_among(model, day, |_| true)
    }

    /// The same for a model on the user's own server, which has a price only if the user entered one.
    pub fn find_entered(&self, model: &str, day: Option<&str>) -> Option<usize> {
        self.find_among(model, day, |price| price.edited)
    }

    fn find_among(&self, model: &str, day: Option<&str>, counts: fn(&Price) -> bool) -> Option<usize> {
        static VERSION: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[-_@](\d{4}-\d\d-\d\d|\d{4}|\d{6}|\d{8})(-preview)?$").expect("a valid pattern")
        });
        let own_name = model.rsplit('/').next().unwrap_or(model);
        [model, own_name, &VERSION.replace(own_name, "")].into_iter().find_map(|name| {
            let name = letters(name);
            let dated: Vec<_> = (0..self.0.len())
                .filter(|at| counts(&self.0[*at]) && letters(&self.0[*at].model) == name)
                .collect();
            let in_force = dated.iter().rfind(|at| day.is_none_or(|day| self.0[**at].date.as_str() <= day));
            in_force.or(dated.first()).copied()
        })
    }
}

/// File names drop a model's hyphens.
fn letters(model: &str) -> String {
    model.to_lowercase().replace(['-', '_', ' '], "")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn input_price(prices: &Prices, model: &str, day: Option<&str>) -> Option<f64> {
        prices.find(model, day).map(|at| prices.all()[at].input)
    }

    #[test]
    fn a_name_finds_its_own_price_and_no_neighbours() {
        let listed = Prices::with(&[]);
        let price = |model| input_price(&listed, model, None);
        assert_eq!(["openai/GPT-4o", "gpt-4o-2024-08-06", "gpt4o"].map(price), [Some(2.5); 3]);
        assert_eq!(["gpt-4o-2024-05-13", "moonshotai/kimi-k2"].map(price), [Some(5.0), Some(0.57)]);
        assert_eq!(["gpt-5-codex", "gpt-5.3", "openai/gpt-4o:free", ""].map(price), [None; 4]);
    }

    #[test]
    fn a_run_gets_the_price_of_its_day() {
        let on = |date: &str, input| Price {
            model: "m".into(),
            date: date.into(),
            input,
            cached_input: None,
            output: 1.0,
            note: None,
            edited: true,
        };
        let prices = Prices::with(&[on("2026-06-01", 2.0), on("2026-01-01", 1.0)]);
        let days = [Some("2025-03-01"), Some("2026-05-31"), Some("2026-06-01"), None];
        assert_eq!(days.map(|day| input_price(&prices, "m", day)), [1.0, 1.0, 2.0, 2.0].map(Some));
    }
}
