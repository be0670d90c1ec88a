//! How much work a battle takes, so that `advise` takes about as long in any game without looking at a clock.
//!
//! The unit is one event of a battle by the tactics, which is about a quarter of a microsecond.

use skirmish_engine::EventKind;
use skirmish_rules::Scenario;
use skirmish_rules::program::Strategy;

use crate::{Lab, replay};

/// So many battles are looked at, as far as so many events in all.
const BATTLES: u64 = 8;
const MOST_EVENTS: u64 = 1_000_000;
/// An event on a map takes as long as this many without one, and a search there has this many times the playouts.
const WEIGHT_OF_MAP: f64 = 3.0;
const DECISIONS_ON_MAP: f64 = 4.0;
/// A battle of a trained player takes about as long as this many by the tactics.
const WEIGHT_OF_TRAINED: f64 = 3.0;

/// What a scenario's battles take.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    by_tactics: f64,
    /// For each playout that a search may have, how many of those one searched battle takes.
    a_playout: f64,
}

impl Effort {
    pub(super) fn measure(lab: &Lab<'_>, scenario: &Scenario) -> Self {
        let (mut battles, mut events, mut actions) = (0, 0, 0);
        while battles < BATTLES && events < MOST_EVENTS && !lab.stopped() {
            // A fault is left to the battles that count.
            let _ = replay(lab.extensions, scenario, 0, battles, |event| {
                events += 1;
                actions += u64::from(matches!(
                    event.kind,
                    EventKind::Attack { .. } | EventKind::Cast { .. } | EventKind::Use { .. }
                ));
                if events < MOST_EVENTS { Ok(()) } else { Err(()) }
            });
            battles += 1;
        }
        let [events, actions] =
            [events, actions].map(|count| (count as f64 / battles.max(1) as f64).max(1.0));
        let [weight, decisions] =
            if scenario.program().uses.map { [WEIGHT_OF_MAP, DECISIONS_ON_MAP] } else { [1.0; 2] };
        // A team makes about half of the decisions, and a playout takes about as long as a battle by the tactics.
        Self { by_tactics: weight * events, a_playout: decisions * actions / 2.0 }
    }

    /// The work of one battle with these players.
    pub(super) fn of(self, players: &[Strategy]) -> f64 {
        let more = |player: &Strategy| match *player {
            Strategy::Search(playouts) => f64::from(playouts) * self.a_playout,
            Strategy::Trained(_) => WEIGHT_OF_TRAINED - 1.0,
            _ => 0.0,
        };
        self.by_tactics * (1.0 + players.iter().map(more).sum::<f64>())
    }
}
