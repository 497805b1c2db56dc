//! Holds model calls to a budget. A call that would pass it is not sent.

use std::collections::{HashMap, HashSet};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use fathom_trace::text::{counted, dollars, one_line};
use fathom_trace::{Cancel, Charge, Message, Price, Usage};
use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Completion, Embedder, Embeddings, Model, ModelError, Priced, Progress, tokens};

const BETWEEN_LOOKS_AT_CANCEL: Duration = Duration::from_millis(50);

/// For a run's whole tree.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, Type)]
pub struct Budget {
    pub dollars: f64,
    /// The user set that limit, so no call of unknown cost may pass. Otherwise `tokens` bounds such calls.
    #[serde(default)]
    pub dollars_are_given: bool,
    pub tokens: u64,
    pub seconds: f64,
    /// Model turns, those of nested runs included.
    pub steps: u32,
    /// Requests at a time.
    pub concurrency: u32,
}

impl Default for Budget {
    fn default() -> Self {
        Self {
            dollars: 2.0,
            dollars_are_given: false,
            tokens: 5_000_000,
            seconds: 1800.0,
            steps: 1000,
            concurrency: 16,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, Type)]
pub struct Spent {
    /// Calls that got a reply, or part of one.
    pub calls: u32,
    pub tokens: u64,
    /// The provider did not count some calls, so their tokens were guessed from their text.
    pub tokens_are_estimated: bool,
    /// Null if no call's cost is known.
    pub dollars: Option<f64>,
    /// Some of it is tokens times a price from the table.
    pub dollars_are_estimated: bool,
    pub unpriced_calls: u32,
}

/// Why a call has no whole reply.
#[derive(Debug, Clone, PartialEq)]
pub enum Refusal {
    /// It was not sent, for this reason.
    OutOfMoney(String),
    OutOfTokens(String),
    /// The same, for any other budget.
    OverBudget(String),
    /// The same, as the limit in dollars that the user gave cannot be held.
    Unpriced(String),
    /// It was not sent.
    Cancelled,
    Failed(ModelError),
}

pub struct Meter {
    budget: Budget,
    cancel: Cancel,
    state: Mutex<State>,
    settled: Condvar,
}

#[derive(Default)]
struct State {
    spent: Spent,
    in_flight: u32,
    held: Hold,
    /// Why the limit in dollars that the user gave cannot be held.
    unpriced: Option<String>,
    last_of_model: HashMap<String, LastCall>,
    paid_kinds: HashSet<(String, u32)>,
}

/// What is set aside for calls under way.
#[derive(Clone, Copy, Default)]
struct Hold {
    tokens: u64,
    dollars: f64,
}

/// The best guide to the next call.
#[derive(Clone, Copy, Default)]
struct LastCall {
    likely_input: u64,
    /// How far the provider's count of the input passed that guess.
    surplus: u64,
    output: u64,
    reported_dollars: f64,
}

struct Request<'a> {
    model: &'a str,
    price: Option<&'a Price>,
    likely_input: u64,
}

impl Request<'_> {
    /// Requests to one model whose sizes are within a few times of each other.
    fn kind(&self) -> (String, u32) {
        (self.model.to_owned(), self.likely_input.max(1).ilog(8))
    }
}

struct Bill {
    usage: Option<Usage>,
    charge: Charge,
    likely_output: u64,
    /// A reply that broke off may lack the cost that its provider would have reported.
    is_whole: bool,
}

/// Why a limit in dollars is refused, and what to do about it.
pub fn cannot_hold_dollars(model: &str) -> String {
    let model = one_line(model, 80);
    format!(
        "Fathom cannot hold to a limit in dollars, as {model} has no price and its server reports no cost. \
         Enter its price (0 if it is free) under Prices or with `fathom prices set`, or start again with a limit in tokens alone."
    )
}

impl Meter {
    /// The budget's time starts now.
    pub fn new(budget: Budget, cancel: &Cancel) -> Self {
        let cancel = cancel.within(Duration::try_from_secs_f64(budget.seconds).unwrap_or(Duration::MAX));
        Self { budget, cancel, state: Mutex::default(), settled: Condvar::new() }
    }

    /// Set by the user, or when the time is up.
    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    pub fn spent(&self) -> Spent {
        self.state().spent
    }

    /// Set once a reply has shown that the limit in dollars that the user gave cannot be held.
    pub fn unpriced(&self) -> Option<String> {
        self.state().unpriced.clone()
    }

    /// An error once no more work may begin.
    pub fn proceed(&self) -> Result<(), Refusal> {
        match self.cancel.is_cancelled() {
            false => Ok(()),
            true if self.cancel.was_asked() => Err(Refusal::Cancelled),
            true => {
                Err(Refusal::OverBudget(format!("The time budget of {} s ran out.", self.budget.seconds)))
            }
        }
    }

    pub fn complete(
        &self,
        Priced { model, price }: &Priced<dyn Model + '_>,
        messages: &[Message],
        progress: &mut dyn FnMut(Progress),
    ) -> Result<Completion, Refusal> {
        let likely_input = tokens::likely_in(messages);
        if let Some(window) = model.window().filter(|window| likely_input > *window) {
            let [asked, window] = [likely_input, window].map(|count| counted(count as usize, "token"));
            let message = format!(
                "The request was not sent: it has about {asked}, and the window of {} is {window}.",
                model.name()
            );
            return Err(Refusal::Failed(ModelError { message, partial: Box::default() }));
        }
        let request = Request { model: model.name(), price: price.as_ref(), likely_input };
        let hold = self.admit(&request)?;
        let result = model.complete(messages, progress, &self.cancel);
        let reply = result.as_ref().unwrap_or_else(|error| &*error.partial);
        let bill = (result.is_ok() || !reply.is_empty()).then(|| Bill {
            usage: reply.usage,
            charge: reply.charge,
            likely_output: tokens::likely(reply.text.len() + reply.reasoning.len()),
            is_whole: result.is_ok(),
        });
        self.settle(&request, hold, bill);
        result.map_err(Refusal::Failed)
    }

    pub fn embed(
        &self,
        Priced { model, price }: &Priced<dyn Embedder + '_>,
        texts: &[&str],
    ) -> Result<Embeddings, Refusal> {
        let likely_input = tokens::likely(texts.iter().map(|text| text.len()).sum());
        let request = Request { model: model.name(), price: price.as_ref(), likely_input };
        let hold = self.admit(&request)?;
        let result = model.embed(texts, &self.cancel);
        let bill = |done: &Embeddings| Bill {
            usage: done.usage,
            charge: Charge::default(),
            likely_output: 0,
            is_whole: true,
        };
        self.settle(&request, hold, result.as_ref().ok().map(bill));
        result.map_err(Refusal::Failed)
    }

    /// Waits for a free place. Calls under way may cost less than is held for them, so it waits for those too.
    fn admit(&self, request: &Request) -> Result<Hold, Refusal> {
        let mut state = self.state();
        loop {
            self.proceed()?;
            let hold = state.hold_for(request);
            // Only a reply can show what a kind of call costs, or whether the server says so. So the first goes alone.
            let may_cost = hold.dollars > 0.0 || (self.budget.dollars_are_given && request.price.is_none());
            let is_first = may_cost && !state.paid_kinds.contains(&request.kind());
            let most = if is_first { 1 } else { self.budget.concurrency.max(1) };
            match state.objection(hold, &self.budget) {
                Some(refusal) if state.in_flight == 0 => return Err(refusal),
                None if state.in_flight < most => {
                    state.in_flight += 1;
                    state.held.tokens += hold.tokens;
                    state.held.dollars += hold.dollars;
                    return Ok(hold);
                }
                _ => {}
            }
            let waited = self.settled.wait_timeout(state, BETWEEN_LOOKS_AT_CANCEL);
            state = waited.unwrap_or_else(PoisonError::into_inner).0;
        }
    }

    fn settle(&self, request: &Request, hold: Hold, bill: Option<Bill>) {
        let mut state = self.state();
        state.in_flight -= 1;
        state.held.tokens -= hold.tokens;
        state.held.dollars -= hold.dollars;
        if let Some(bill) = bill {
            state.pay(request, &bill);
            if self.budget.dollars_are_given
                && bill.is_whole
                && bill.charge.dollars.is_none()
                && request.price.is_none()
            {
                state.unpriced = Some(cannot_hold_dollars(request.model));
            }
        }
        self.settled.notify_all();
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn hold_for(&self, request: &Request) -> Hold {
        let last = self.last_of_model.get(request.model).copied().unwrap_or_default();
        let usage = Usage { input: request.likely_input + last.surplus, output: last.output };
        let growth =
            (usage.total() as f64 / (last.likely_input + last.surplus + last.output).max(1) as f64).max(1.0);
        let by_the_table = request.price.map(|price| price.dollars(usage, 0));
        let dollars = by_the_table.map_or(last.reported_dollars * growth, |it| it.max(last.reported_dollars));
        Hold { tokens: usage.total(), dollars }
    }

    fn objection(&self, hold: Hold, budget: &Budget) -> Option<Refusal> {
        if let Some(reason) = &self.unpriced {
            return Some(Refusal::Unpriced(reason.clone()));
        }
        let spent = self.spent.dollars.unwrap_or_default();
        // Sums of cents are not exact.
        if spent + self.held.dollars + hold.dollars > budget.dollars + 1e-9 {
            let [budget, spent, next] = [budget.dollars, spent, hold.dollars].map(dollars);
            return Some(Refusal::OutOfMoney(format!(
                "The budget of {budget} would be passed: {spent} is spent, and the next call would cost about {next}."
            )));
        }
        (self.spent.tokens.saturating_add(self.held.tokens + hold.tokens) > budget.tokens).then(|| {
            let [budget, spent, next] =
                [budget.tokens, self.spent.tokens, hold.tokens].map(|count| counted(count as usize, "token"));
            Refusal::OutOfTokens(format!(
                "The budget of {budget} would be passed: {spent} are spent, and the next call would take about {next}."
            ))
        })
    }

    fn pay(&mut self, request: &Request, bill: &Bill) {
        let usage = bill.usage.unwrap_or(Usage { input: request.likely_input, output: bill.likely_output });
        let cost = bill.charge.dollars.or_else(|| Some(request.price?.dollars(usage, bill.charge.cached)));
        let spent = &mut self.spent;
        spent.calls += 1;
        spent.tokens = spent.tokens.saturating_add(usage.total());
        spent.tokens_are_estimated |= bill.usage.is_none();
        spent.dollars = cost.into_iter().chain(spent.dollars).reduce(|cost, before| cost + before);
        spent.dollars_are_estimated |= cost.is_some() && bill.charge.dollars.is_none();
        spent.unpriced_calls += u32::from(cost.is_none());
        let last = LastCall {
            likely_input: request.likely_input,
            // A server may claim any count, and sums of these must not overflow.
            surplus: usage.input.saturating_sub(request.likely_input).min(u32::MAX.into()),
            output: usage.output.min(u32::MAX.into()),
            reported_dollars: bill.charge.dollars.unwrap_or_default(),
        };
        self.paid_kinds.insert(request.kind());
        self.last_of_model.insert(request.model.to_owned(), last);
    }
}
