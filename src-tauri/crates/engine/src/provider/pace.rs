//! Slows every call to one server once it has said that they come too fast.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tokio::time::sleep;

const BETWEEN_LOOKS: Duration = Duration::from_millis(10);

/// Each refusal halves the number of requests at a time, and each round of replies adds one.
#[derive(Default)]
pub struct Pace(Mutex<State>);

#[derive(Default)]
struct State {
    paused_until: Option<Instant>,
    open: u32,
    /// None until the first refusal.
    most_open: Option<f64>,
}

/// A request's leave to be open.
pub struct Turn<'a>(&'a Pace);

impl Pace {
    pub(super) async fn turn(&self) -> Turn<'_> {
        while !self.state().admit(Instant::now()) {
            sleep(BETWEEN_LOOKS).await;
        }
        Turn(self)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn admit(&mut self, now: Instant) -> bool {
        let has_room = self.most_open.is_none_or(|most| f64::from(self.open + 1) <= most);
        let is_admitted = has_room && self.paused_until.is_none_or(|until| now >= until);
        self.open += u32::from(is_admitted);
        is_admitted
    }

    fn slow_down(&mut self, until: Instant) {
        let most = self.most_open.unwrap_or(f64::MAX).min(self.open.into());
        self.most_open = Some((most / 2.0).max(1.0));
        self.paused_until = self.paused_until.max(Some(until));
    }

    fn speed_up(&mut self) {
        self.most_open = self.most_open.map(|most| most + 1.0 / most);
    }
}

impl Turn<'_> {
    pub fn succeeded(self) {
        self.0.state().speed_up();
    }

    pub fn was_limited(self, wait: Duration) {
        self.0.state().slow_down(Instant::now() + wait);
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.0.state().open -= 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admitted(state: &mut State, now: Instant) -> usize {
        state.open = 0;
        (0..16).filter(|_| state.admit(now)).count()
    }

    #[test]
    fn a_refusal_pauses_every_call_and_halves_them_until_replies_come() {
        let (mut state, now) = (State::default(), Instant::now());
        let later = now + Duration::from_secs(30);
        assert_eq!(admitted(&mut state, now), 16);
        state.slow_down(later);
        state.slow_down(now);
        assert_eq!([now, later].map(|at| admitted(&mut state, at)), [0, 4]);
        (0..5).for_each(|_| state.speed_up());
        assert_eq!(admitted(&mut state, later), 5);
    }
}
