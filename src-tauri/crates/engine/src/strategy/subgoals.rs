//! A model's plan: subgoals, in an order in which each comes after those that it needs.

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde_json::Value;

use fathom_trace::thinking::after_thoughts;

pub const COUNT: RangeInclusive<usize> = 3..=6;
pub const HOW_TO_SPLIT: &str = r#"Do not answer yet. Split the problem into 3 to 6 subgoals, each a question with a short answer. Reply with only a JSON list such as [{"id": 1, "goal": "…", "needs": []}, {"id": 2, "goal": "…", "needs": [1]}], where `needs` lists the subgoals that must be answered first."#;

pub struct Subgoal {
    /// Its place in the model's list, from 1.
    pub number: usize,
    pub goal: String,
    pub needs: Vec<usize>,
}

#[derive(Deserialize)]
struct Written {
    id: Option<Value>,
    #[serde(alias = "question", alias = "subgoal")]
    goal: String,
    #[serde(alias = "depends_on", alias = "dependencies")]
    needs: Option<Vec<Value>>,
}

/// The first list of subgoals in the reply, or none. A need that names no other subgoal is dropped.
pub fn read(reply: &str) -> Vec<Subgoal> {
    let reply = after_thoughts(reply);
    let list_at = |(start, _)| {
        serde_json::Deserializer::from_str(&reply[start..]).into_iter::<Vec<Written>>().next()?.ok()
    };
    let written =
        reply.match_indices('[').filter_map(list_at).find(|list| !list.is_empty()).unwrap_or_default();
    let name = |id: &Value| id.as_str().map_or_else(|| id.to_string(), str::to_owned);
    let ids: Vec<_> = written
        .iter()
        .zip(1..)
        .map(|(it, number): (_, usize)| it.id.as_ref().map_or(number.to_string(), name))
        .collect();
    let number_of = |need: &Value| Some(ids.iter().position(|id| *id == name(need))? + 1);
    let subgoal = |(written, number): (Written, usize)| {
        let needs =
            written.needs.iter().flatten().filter_map(number_of).filter(|need| *need != number).collect();
        Subgoal { number, goal: written.goal, needs }
    };
    written.into_iter().zip(1..).map(subgoal).collect()
}

/// Also gives the subgoals that had to go ahead of their needs, to break a cycle.
pub fn in_order(mut left: Vec<Subgoal>) -> (Vec<Subgoal>, Vec<usize>) {
    let (mut ordered, mut forced) = (Vec::new(), Vec::new());
    while !left.is_empty() {
        let unmet =
            |at: usize| left[at].needs.iter().find_map(|need| left.iter().position(|it| it.number == *need));
        let next = (0..left.len()).find(|at| unmet(*at).is_none()).unwrap_or_else(|| {
            // Following unmet needs for long enough leads into a cycle, and then round it.
            let path = std::iter::successors(Some(0), |at| unmet(*at));
            let at = path.skip(left.len()).take(left.len()).min().unwrap_or(0);
            forced.push(left[at].number);
            at
        });
        ordered.push(left.remove(next));
    }
    (ordered, forced)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cycle_is_broken_inside_it() {
        let reply = r#"See [1]. ```json
            [{"id": "a", "goal": "A", "needs": ["c"]}, {"id": "b", "goal": "B", "needs": ["c", "z"]},
             {"id": "c", "goal": "C", "needs": ["b", "c"]}, {"goal": "D", "needs": null}]```"#;
        let (ordered, forced) = in_order(read(reply));
        assert_eq!(String::from_iter(ordered.iter().map(|it| &*it.goal)), "DBCA");
        assert_eq!(forced, [2]);
    }
}
