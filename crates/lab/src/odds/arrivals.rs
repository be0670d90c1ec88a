//! Adds up the probability that one wave sends to each state, in an array rather than a map.

use super::graph::StateId;

/// Nearly every transition stays in its round or starts the next.
const ROUNDS: usize = 2;

#[derive(Default)]
pub(super) struct Arrivals {
    /// By state, and by how many rounds later it is reached.
    masses: Vec<[f64; ROUNDS]>,
    /// The entries that are in use.
    reached: Vec<(StateId, u32)>,
}

impl Arrivals {
    pub(super) fn make_room(&mut self, states: usize) {
        self.masses.resize(states, [0.0; ROUNDS]);
    }

    /// False if that is too many rounds later to be kept here.
    #[inline]
    pub(super) fn add(&mut self, state: StateId, rounds: u32, mass: f64) -> bool {
        let Some(total) = self.masses[state as usize].get_mut(rounds as usize) else { return false };
        if *total == 0.0 {
            self.reached.push((state, rounds));
        }
        *total += mass;
        true
    }

    pub(super) fn drain(&mut self, mut visit: impl FnMut(StateId, u32, f64)) {
        for (state, rounds) in self.reached.drain(..) {
            visit(state, rounds, std::mem::take(&mut self.masses[state as usize][rounds as usize]));
        }
    }
}
