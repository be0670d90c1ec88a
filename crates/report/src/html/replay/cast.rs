//! Who has a card at the moment, and how much health each team has.
//!
//! Cards are for those in the current fight: a beaten team leaves as the next is set up, and where
//! there is no room, the fallen make way for a newcomer. A team's health counts those without a card too.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;
use skirmish_engine::Vitals;
use skirmish_formula::Fixed;

use crate::html::frame::name;

/// At one time.
const MAX_TEAMS: usize = 24;
const MAX_MEMBERS: usize = 12;
const MAX_SHOWN: usize = 60;
/// In the whole battle, of cards and of teams.
const MAX_CARDS: usize = 600;
const MAX_POOLS: usize = 8;
const MAX_STATUSES: usize = 8;
const MAX_HAND: usize = 12;

/// What some cards now show; `None` takes a card away.
pub(super) type Changes = BTreeMap<usize, Option<State>>;

#[derive(Debug, Default)]
pub(super) struct Cast {
    pub(super) teams: Vec<Team>,
    pub(super) cards: Vec<Card>,
    /// How many characters never got a card.
    pub(super) without_card: u64,
    pub(super) pools_left_out: bool,
    members: HashMap<Arc<str>, Member>,
    /// The teams and the cards of the current fight.
    present: Vec<usize>,
    shown: Vec<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Team {
    pub(super) name: Arc<str>,
    /// How often it has left, beaten.
    wave: u32,
    /// The health of its current wave, and the most that it can have.
    health: [f64; 2],
    standing: u64,
}

#[derive(Debug)]
struct Member {
    class: Arc<str>,
    team: usize,
    wave: u32,
    /// The character's part of its team's health.
    health: [f64; 2],
    card: Option<usize>,
    reserve: bool,
}

#[derive(Debug)]
pub(super) struct Card {
    pub(super) name: String,
    pub(super) class: String,
    pub(super) team: usize,
    latest: Option<State>,
}

/// What a character's card shows.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct State {
    level: u32,
    /// Each pool's name, content and maximum, if it has one; health first.
    pub(super) pools: Vec<(String, f64, Option<f64>)>,
    pub(super) statuses: Vec<String>,
    /// The playing cards that it holds, if it has a deck.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) hand: Option<Vec<String>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    reserve: bool,
    /// Whether the character is a summon that has left.
    pub(super) gone: bool,
}

/// The health of one wave of a team.
#[derive(Clone, Copy, Debug)]
pub(super) struct Strength {
    pub(super) team: usize,
    pub(super) wave: u32,
    pub(super) health: [f64; 2],
}

impl Cast {
    pub(super) fn card_of(&self, who: &str) -> Option<usize> {
        self.members.get(who)?.card
    }

    pub(super) fn team_of(&self, who: &str) -> Option<usize> {
        Some(self.members.get(who)?.team)
    }

    pub(super) fn strengths(&self) -> impl Iterator<Item = Strength> {
        self.present.iter().map(|&team| {
            let Team { wave, health, .. } = self.teams[team];
            Strength { team, wave, health }
        })
    }

    pub(super) fn enter(&mut self, who: &Arc<str>, class: &Arc<str>, team: &Arc<str>, changes: &mut Changes) {
        self.without_card += 1;
        let known = self.teams.iter().position(|known| known.name == *team);
        let index = known.unwrap_or(self.teams.len());
        if index == MAX_CARDS || !self.bring_on(index) {
            self.members.remove(who);
            return;
        }
        self.teams.extend(known.is_none().then(|| Team { name: team.clone(), ..Team::default() }));
        let (class, wave) = (class.clone(), self.teams[index].wave);
        self.members.insert(
            who.clone(),
            Member { class, team: index, wave, health: [0.0; 2], card: None, reserve: false },
        );
        self.show(who, changes);
    }

    /// Notes a character's state. One that stands up again comes back, if it had left.
    pub(super) fn update(&mut self, who: &str, vitals: &Vitals, gone: bool, changes: &mut Changes) {
        let Some(&Member { team: index, wave, health: before, .. }) = self.members.get(who) else { return };
        let health = vitals.pools.first().filter(|_| !gone).map_or([0.0; 2], |(_, health)| *health);
        let (stood, stands, counted) = (before[0] > 0.0, health[0] > 0.0, wave == self.teams[index].wave);
        if !(counted || stands && self.bring_on(index)) {
            return;
        }
        let (team, before) = (&mut self.teams[index], if counted { before } else { [0.0; 2] });
        team.health = [0, 1].map(|part| team.health[part] - before[part] + health[part]);
        team.standing = team.standing + u64::from(stands) - u64::from(stood);
        if let Some(member) = self.members.get_mut(who) {
            (member.wave, member.health) = (team.wave, health);
        }
        if stands && !stood {
            self.show(who, changes);
        }
        if let Some(card) = self.card_of(who).filter(|card| self.shown.contains(card)) {
            let state = Some(self.state(vitals, gone, self.members[who].reserve));
            if self.cards[card].latest != state {
                self.cards[card].latest.clone_from(&state);
                changes.insert(card, state);
            }
        }
    }

    /// Notes whether a character is in reserve.
    pub(super) fn bench(&mut self, who: &str, reserve: bool, changes: &mut Changes) {
        let Some(member) = self.members.get_mut(who) else { return };
        member.reserve = reserve;
        if let Some(card) = member.card
            && let Some(state) = &mut self.cards[card].latest
        {
            state.reserve = reserve;
            changes.insert(card, Some(state.clone()));
        }
    }

    /// Sends off the teams of which nobody stands, and the summons that have left.
    pub(super) fn clear_the_field(&mut self, changes: &mut Changes) {
        for index in self.present.extract_if(.., |team| self.teams[*team].standing == 0).collect::<Vec<_>>() {
            let team = &mut self.teams[index];
            (team.wave, team.health) = (team.wave + 1, [0.0; 2]);
        }
        for card in self.shown.clone() {
            let Card { team, latest, .. } = &self.cards[card];
            if !self.present.contains(team) || latest.as_ref().is_some_and(|state| state.gone) {
                self.hide(card, changes);
            }
        }
    }

    /// Whether a team is present, or has found room.
    fn bring_on(&mut self, team: usize) -> bool {
        if !self.present.contains(&team) && self.present.len() < MAX_TEAMS {
            self.present.push(team);
        }
        self.present.contains(&team)
    }

    /// Shows a character's card, if there is room or one of the fallen can make some.
    fn show(&mut self, who: &str, changes: &mut Changes) {
        let Member { team, card, .. } = self.members[who];
        if card.map_or(self.cards.len() == MAX_CARDS, |card| self.shown.contains(&card)) {
            return;
        }
        let is_ally = |card: &usize| self.cards[*card].team == team;
        let team_is_full = self.shown.iter().copied().filter(is_ally).count() == MAX_MEMBERS;
        if team_is_full || self.shown.len() == MAX_SHOWN {
            let is_out = |card: &usize| self.cards[*card].latest.as_ref().is_some_and(State::is_out);
            let fallen =
                self.shown.iter().copied().filter(is_out).find(|card| !team_is_full || is_ally(card));
            let Some(fallen) = fallen else { return };
            self.hide(fallen, changes);
        }
        let Some(member) = self.members.get_mut(who) else { return };
        self.shown.push(*member.card.get_or_insert_with(|| {
            self.without_card -= 1;
            self.cards.push(Card { name: name(who), class: name(&member.class), team, latest: None });
            self.cards.len() - 1
        }));
    }

    fn hide(&mut self, card: usize, changes: &mut Changes) {
        self.shown.retain(|shown| *shown != card);
        self.cards[card].latest = None;
        changes.insert(card, None);
    }

    fn state(&mut self, vitals: &Vitals, gone: bool, reserve: bool) -> State {
        // Health comes first, and is shown even if there can be none of it.
        let pools =
            vitals.pools.iter().enumerate().filter(|(index, (_, [_, max]))| *index == 0 || *max > 0.0);
        self.pools_left_out |= pools.clone().count() > MAX_POOLS;
        let pool = |(index, (pool, [now, max])): (usize, (&Arc<str>, &[f64; 2]))| {
            (name(pool), *now, Some(*max).filter(|max| index == 0 || *max < Fixed::MAX.get()))
        };
        State {
            level: vitals.level,
            pools: pools.take(MAX_POOLS).map(pool).collect(),
            statuses: badges(&vitals.statuses, MAX_STATUSES),
            hand: vitals.hand.as_ref().map(|hand| badges(hand, MAX_HAND)),
            reserve,
            gone,
        }
    }
}

/// The first few of some things, each with its count, and how many more there are.
fn badges(counts: &IndexMap<Arc<str>, u32>, most: usize) -> Vec<String> {
    let badge = |(thing, count): (&Arc<str>, &u32)| match count {
        0 | 1 => name(thing),
        _ => format!("{} ×{count}", name(thing)),
    };
    let more = (counts.len() > most).then(|| format!("{} more", counts.len() - most));
    counts.iter().take(most).map(badge).chain(more).collect()
}

impl State {
    /// The character's health, and the most that it can have.
    pub(super) fn health(&self) -> [f64; 2] {
        self.pools.first().map_or([0.0; 2], |(_, now, max)| [*now, max.unwrap_or(*now)])
    }

    fn is_out(&self) -> bool {
        self.gone || self.health()[0] <= 0.0
    }
}
