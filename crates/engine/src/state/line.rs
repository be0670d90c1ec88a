//! The line in which characters wait for their turns.
//!
//! Characters who have been ranked by a formula have a place. In an order that lasts the whole fight, everybody
//! else follows in the order of their ids: all under `Listed`, and summons and the revived under
//! `Initiative`. Those take no room, so a round's time goes by who stands and not by who has fallen.

use std::ops::Range;

use educe::Educe;
use serde::{Deserialize, Serialize};
use skirmish_formula::Fixed;
use skirmish_rules::program::CharacterId;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Place {
    pub(crate) who: CharacterId,
    /// On a timeline, when its turn comes, counted from the start of the round.
    pub(crate) at: Fixed,
    /// On a timeline, whether it has come up in this round.
    pub(crate) came_up: bool,
}

#[derive(Educe, Debug, Default, Serialize, Deserialize)]
#[educe(Clone)]
pub(crate) struct Line {
    /// The first to act is last.
    pub(crate) places: Vec<Place>,
    /// How many places must still come up before the round ends.
    pub(crate) left: u32,
    /// The ids that follow the places and are yet to be looked at in this round.
    pub(crate) rest: Range<u32>,
    /// Who has a place, sorted, while that is asked.
    placed: Vec<CharacterId>,
    /// On a timeline, the time of the current turn.
    pub(crate) now: Fixed,
}

impl Line {
    pub(crate) fn clear(&mut self) {
        self.places.clear();
        self.placed.clear();
        (self.left, self.rest, self.now) = (0, 0..0, Fixed::ZERO);
    }

    /// Every id in it, for a change that keeps their order.
    pub(super) fn ids_mut(&mut self) -> impl Iterator<Item = &mut CharacterId> {
        self.places.iter_mut().map(|place| &mut place.who).chain(&mut self.placed)
    }

    /// Notes who has a place, for [`has_place`](Self::has_place).
    pub(crate) fn index_places(&mut self) {
        self.placed.clear();
        self.placed.extend(self.places.iter().map(|place| place.who));
        self.placed.sort_unstable();
    }

    pub(crate) fn drop_index(&mut self) {
        self.placed.clear();
    }

    /// Starts a round in which whoever has an id below `followers` and no place follows the places.
    pub(crate) fn start_round(&mut self, followers: u32) {
        self.left = self.places.len() as u32;
        self.rest = if self.left < followers { 0 } else { followers }..followers;
    }

    pub(crate) fn has_place(&self, who: CharacterId) -> bool {
        self.placed.binary_search(&who).is_ok()
    }

    /// Takes the next place of the round, in any order but a timeline.
    pub(crate) fn next_place(&mut self) -> Option<CharacterId> {
        self.left = self.left.checked_sub(1)?;
        Some(self.places[self.left as usize].who)
    }

    /// Gives one's place to another.
    pub(crate) fn hand_over(&mut self, from: CharacterId, to: CharacterId) {
        self.places.iter_mut().filter(|place| place.who == from).for_each(|place| place.who = to);
    }

    /// On a timeline, puts one behind all whose time is no later.
    pub(crate) fn insert(&mut self, place: Place) {
        self.places.insert(self.places.partition_point(|other| other.at > place.at), place);
    }

    /// On a timeline, takes the next place of the round, whether or not its holder still stands.
    pub(crate) fn advance(&mut self) -> Option<CharacterId> {
        let place = if self.left > 0 { self.places.pop()? } else { return None };
        (self.left, self.now) = (self.left - u32::from(!place.came_up), place.at);
        Some(place.who)
    }
}
