//! One name for each model, however its files spell it.

use std::collections::HashMap;

use fathom_trace::Setup;
use fathom_trace::settings::{MODEL, SUB_MODEL, model_spelling};

/// The spelling that is kept is the last in order, which has dots for dashes and small letters for capitals.
pub(super) fn unify(setups: &mut [Setup]) {
    let mut kept: HashMap<String, String> = HashMap::new();
    let rank = |name: &str| (!name.contains('_'), name.to_owned());
    for name in setups.iter().flat_map(|it| [MODEL, SUB_MODEL].map(|name| it.settings.value(name))).flatten()
    {
        let best = kept.entry(model_spelling(name)).or_insert_with(|| name.to_owned());
        if rank(name) > rank(best) {
            name.clone_into(best);
        }
    }
    for setup in setups {
        for name in [MODEL, SUB_MODEL] {
            if let Some(best) = setup.settings.value(name).map(|value| &kept[&model_spelling(value)]) {
                setup.settings.respell(name, best);
            }
        }
    }
}
