//! Who asked whom: the root run, each step that made calls, and the runs nested in those.

use fathom_analysis::action::{CallChecks, Outcome, call_failed, call_outcome};
use fathom_analysis::call_table::{CallRow, CallTable, call_table};
use fathom_analysis::cost::{CostTotal, Prices, Spending};
use fathom_trace::text::{counted, grouped, one_line};
use fathom_trace::{Field, Ledger, Run, Spend, StepPath, SubCall, settings};

use super::calls::call_text;
use crate::{CallNode, LoadedRun, NodeCost, NodeKind, Result, Study};

const LINE_CHARS: usize = 200;
/// Of each text of a shared prompt.
const SHARED_CHARS: usize = 90;

impl Study {
    /// In reading order, the root first.
    pub fn call_tree(&self, loaded: &LoadedRun) -> Result<Vec<CallNode>> {
        let (run, summary, prices) = (&*loaded.run, &loaded.summary, self.price_table()?);
        let (ledger, day) = self.ledger_of(loaded)?;
        let mut tree = Tree {
            prices: &prices,
            model: summary.model.as_deref(),
            day: day.as_deref(),
            own_models: &ledger.own_models,
            nodes: Vec::new(),
        };
        let root = CallNode {
            path: StepPath::default(),
            indent: 0,
            asked: one_line(summary.question.as_deref().unwrap_or_default(), LINE_CHARS),
            returned: one_line(run.answer.as_deref().unwrap_or_default(), LINE_CHARS),
            seconds: summary.seconds,
            cost: self.spent(loaded)?.into(),
            kind: NodeKind::Run {
                steps: run.logged_steps().count() as u32,
                ending: run.ending,
                outcome: Outcome::Ok,
                model: summary.model.clone(),
                prompt: None,
                reply: None,
            },
        };
        tree.add_run(root, run);
        Ok(tree.nodes)
    }
}

struct Tree<'a> {
    prices: &'a Prices,
    model: Option<&'a str>,
    day: Option<&'a str>,
    own_models: &'a [String],
    nodes: Vec<CallNode>,
}

impl Tree<'_> {
    fn add_run(&mut self, node: CallNode, run: &Run) {
        let (prefix, indent, checks) = (node.path.clone(), node.indent + 1, CallChecks::of(run));
        self.nodes.push(node);
        for (index, step) in run.steps.iter().enumerate() {
            let (path, calls) = (prefix.child(index), Vec::from_iter(step.calls()));
            let (table, rows) = call_table(&calls);
            // A step that only starts one nested run needs no node beside that run's.
            let has_node = calls.len() > 1 || calls.iter().any(|call| call.nested.is_none());
            if has_node {
                let count = |holds: fn(&SubCall) -> bool| calls.iter().filter(|it| holds(it)).count() as u32;
                let node = CallNode {
                    path: path.clone(),
                    indent,
                    asked: asked(&table, &rows),
                    returned: returned(&table, &rows),
                    seconds: step.seconds,
                    cost: self.cost(&calls),
                    kind: NodeKind::Step {
                        plain_calls: count(|call| call.nested.is_none()),
                        nested_runs: count(|call| call.nested.is_some()),
                        failed_calls: count(call_failed),
                    },
                };
                self.nodes.push(node);
            }
            for (index, (call, row)) in calls.iter().zip(rows).enumerate() {
                let Some(nested) = &call.nested else { continue };
                let path = path.child(index);
                let own_words = Some(row.own_words()).filter(|words| !words.is_empty());
                let node = CallNode {
                    indent: indent + u32::from(has_node),
                    asked: own_words.unwrap_or_else(|| one_line(&call.prompt, LINE_CHARS)),
                    returned: row.reply,
                    seconds: call.seconds.or(nested.seconds),
                    cost: self.cost(&[*call]),
                    kind: NodeKind::Run {
                        steps: nested.logged_steps().count() as u32,
                        ending: nested.ending,
                        outcome: call_outcome(&checks, call),
                        model: model_of(call).map(str::to_owned),
                        prompt: call_text(&path, Field::CallPrompt, &call.prompt).map(Box::new),
                        reply: call_text(&path, Field::CallReply, &call.response).map(Box::new),
                    },
                    path,
                };
                self.add_run(node, nested);
            }
        }
    }

    fn cost(&self, calls: &[&SubCall]) -> NodeCost {
        let ledger = |call: &&SubCall| {
            let mut ledger = call.nested.as_ref().map(|nested| nested.ledger()).unwrap_or_else(|| {
                let spend = |usage| Spend { level: None, model: None, usage, charge: call.charge };
                Ledger { lines: call.own_usage().map(spend).into_iter().collect(), ..Ledger::default() }
            });
            ledger.own_models.extend_from_slice(self.own_models);
            ledger
        };
        let ledgers = Vec::from_iter(calls.iter().map(ledger));
        let mut total = CostTotal::new(self.prices);
        for (ledger, call) in ledgers.iter().zip(calls) {
            total.add(ledger, model_of(call).or(self.model), self.day);
        }
        total.total().into()
    }
}

impl From<Spending> for NodeCost {
    fn from(spent: Spending) -> Self {
        let Spending { token_basis, dollars, cost_basis, cost_is_partial, .. } = spent;
        let tokens =
            spent.input_tokens.zip(spent.output_tokens).map(|(input, output)| input.saturating_add(output));
        Self { tokens, token_basis, dollars, cost_basis, cost_is_partial }
    }
}

fn model_of(call: &SubCall) -> Option<&str> {
    call.nested.as_ref().and_then(|nested| nested.settings.value(settings::MODEL)).or(call.model.as_deref())
}

/// The prompt that most calls share, or else the first call's.
fn asked(table: &CallTable, rows: &[CallRow]) -> String {
    match table.prompts.iter().rev().max_by_key(|prompt| prompt.calls) {
        Some(prompt) => prompt.in_short(SHARED_CHARS),
        None => rows.first().map(CallRow::own_words).unwrap_or_default(),
    }
}

fn returned(table: &CallTable, rows: &[CallRow]) -> String {
    if let [only] = rows {
        return only.reply.clone();
    }
    let groups = table.replies.iter().map(|it| format!("{} ×{}", it.text, grouped(it.calls as usize)));
    let rest = match rows.iter().filter(|row| row.reply_group.is_none() && !row.reply.is_empty()).count() {
        0 => None,
        count if table.replies.is_empty() && count > 1 => {
            Some(format!("{} replies in free text", grouped(count)))
        }
        _ if table.replies.is_empty() => rows.iter().map(|row| row.reply.clone()).max(),
        count => Some(counted(count, "other")),
    };
    Vec::from_iter(groups.chain(rest)).join(", ")
}
