//! What a battle screen shows: tooltips, the map, walks and areas.
//!
//! A view asks the rules themselves, on a scratch copy of the battle's state and with dice of its own. So its answers
//! agree with the prompt, and looking changes nothing.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use indexmap::IndexMap;
use serde::Serialize;
use skirmish_formula::Stream;
use skirmish_rules::program::{CharacterId, FeatureKind, GrantId, Grid, Pile, Program, Square, State};

use crate::chance::AnyDice;
use crate::character::{AnyStore, Read};
use crate::combat::{Borrowed, Combat};
use crate::observe::Recording;
use crate::prompt::Move;
use crate::rules::{moves, reach, walk};
use crate::state::{BattleState, Members, MoveId, Refusal, Rulebook};
use crate::texts;

/// The dice that a view starts each question with.
const OWN_DICE: [u64; 4] = [1, 2, 3, 4];

/// What a [`Tooltip`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TooltipKind {
    /// The character's basic attack, with the `text` of its class.
    Attack,
    /// An ability that it knows.
    Ability,
    /// An ability that it has only as cards.
    Card,
    /// An item that it carries.
    Item,
    /// A status that it bears.
    Status,
}

/// One of a character's attacks, abilities, cards, items and statuses, as it is just now.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tooltip {
    /// What the entry is.
    pub kind: TooltipKind,
    /// The name that it goes by.
    pub name: Arc<str>,
    /// The move that uses it, unless it is a status or has no effects of its own.
    #[serde(skip)]
    pub action: Option<Move>,
    /// The entry's `text`.
    pub text: Option<String>,
    /// The entry's tags.
    pub tags: Vec<Arc<str>>,
    /// How many there are: the cards in the hand, the items, or the stacks of a status. Otherwise 1.
    pub count: u32,
    /// What the entry takes from each pool.
    pub cost: IndexMap<Arc<str>, f64>,
    /// The turns that it cools down for after a use, or `None` if those are rolled.
    pub cooldown: Option<u32>,
    /// The ends of its owner's turns until it is ready.
    pub ready_in: u32,
    /// How often more it can be used, if it has `uses`.
    pub uses_left: Option<u32>,
    /// The turns that a status has left, unless it lasts until it is removed.
    pub turns_left: Option<u32>,
    /// The least and the most steps to its target, if it has a range.
    pub range: Option<[u32; 2]>,
    /// Why its `action` cannot be taken from where the character stands, whoever's turn it is.
    pub refusal: Option<Refusal>,
}

/// The map that a battle is on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct MapView {
    /// Which squares are neighbours.
    pub grid: Grid,
    /// The map's width and height.
    pub size: [u32; 2],
    /// The map's rows from the top, with the symbol of each square's terrain.
    pub rows: Vec<Arc<str>>,
    /// What each symbol stands for.
    pub terrain: IndexMap<char, TerrainView>,
}

/// A kind of ground.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct TerrainView {
    /// The movement that a step onto it takes, or `None` if nobody can stand on it.
    pub cost: Option<u32>,
    /// Whether nobody can see across it.
    pub blocks_sight: bool,
    /// The terrain's tags.
    pub tags: Vec<Arc<str>>,
}

/// What an area would cover.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// Whether the square that it is aimed at is in range and in sight.
    pub is_in_range: bool,
    /// The area's squares, in reading order.
    pub squares: Vec<[u32; 2]>,
    /// The names of the characters that it would affect, in the order listed.
    pub characters: Vec<Arc<str>>,
}

/// Answers a battle screen's questions about a battle as it stands. Characters go by name, and squares by `[x, y]`.
#[derive(Clone, Copy)]
pub struct BattleView<'w> {
    world: &'w World,
    program: &'w Program,
    state: &'w BattleState,
    members: &'w [Option<Entity>],
}

/// A view of a battle, unless the entity is none.
pub fn view(world: &World, battle: Entity) -> Option<BattleView<'_>> {
    let (Rulebook { scenario, .. }, Members(members)) = (world.get(battle)?, world.get(battle)?);
    Some(BattleView { world, program: scenario.program(), state: world.get(battle)?, members })
}

impl BattleView<'_> {
    /// A character's basic attack, and then its abilities and cards, its items and its statuses.
    pub fn tooltips(&self, character: &str) -> Vec<Tooltip> {
        self.ask(character, |combat, who| Some(tooltips(combat, who))).unwrap_or_default()
    }

    /// The map, if there is one.
    pub fn map(&self) -> Option<MapView> {
        let (map, rules) = (self.state.flow.map(self.program)?, &self.program.rules);
        let terrain = rules.terrain.iter().map(|terrain| {
            let tags = terrain.tags.iter().map(|tag| rules.words[*tag].text.clone()).collect();
            let cost = (terrain.cost > 0).then_some(terrain.cost.into());
            (terrain.symbol, TerrainView { cost, blocks_sight: terrain.blocks_sight, tags })
        });
        Some(MapView {
            grid: map.grid,
            size: map.size(),
            rows: map.rows.to_vec(),
            terrain: terrain.collect(),
        })
    }

    /// The squares that a character can walk to, the cheapest first: in its own turn with the movement that it has left,
    /// and otherwise with a turn's.
    pub fn reach(&self, character: &str) -> Vec<[u32; 2]> {
        let squares = |combat: &mut Borrowed<'_>, who| {
            Some(walk::reachable(combat, who).iter().skip(1).map(|reach| reach.square().xy()).collect())
        };
        self.ask(character, squares).unwrap_or_default()
    }

    /// The squares that a character would step on to get to one that is in its [`reach`](Self::reach).
    pub fn path(&self, character: &str, to: [u32; 2]) -> Option<Vec<[u32; 2]>> {
        let path = self.ask(character, |combat, who| walk::path_to(combat, who, self.square(to)?));
        Some(path?.into_iter().map(Square::xy).collect())
    }

    /// What the area of a character's action would cover, if it stood on `from` and aimed at `aim`.
    pub fn area(&self, character: &str, action: &Move, from: [u32; 2], aim: [u32; 2]) -> Option<Coverage> {
        let (map, from, aim) = (self.state.flow.map(self.program)?, self.square(from)?, self.square(aim)?);
        self.ask(character, |combat, who| {
            let action = actions(combat, who).into_iter().find(|id| as_move(combat, *id) == *action)?;
            let area = combat.terms(who, action).reach.as_ref()?.area.as_ref()?;
            let (figure, centre) = area.figure(combat.eval_for_action(who, action).size_of(area), from, aim);
            let covers = |square: &Square| map.is_open(*square) && map.covers(figure, centre, *square);
            let range = reach::range(combat, who, action);
            let roster = &combat.state.roster;
            let is_covered = |member: &CharacterId| {
                (if *member == who { Some(from) } else { combat.square(*member) })
                    .is_some_and(|square| covers(&square))
            };
            let affected = roster.on_side(area.side, roster[who].team, State::Living).filter(is_covered);
            Some(Coverage {
                is_in_range: map.is_open(aim) && range.is_none_or(|range| map.covers(range, from, aim)),
                squares: map.around(centre, figure.bounds()[1]).filter(covers).map(Square::xy).collect(),
                characters: affected.map(|member| combat.name(member)).collect(),
            })
        })
    }

    fn square(&self, xy: [u32; 2]) -> Option<Square> {
        self.state.flow.map(self.program)?.square(xy.map(u32::cast_signed))
    }

    /// Puts a question about a character to a scratch copy of the battle.
    fn ask<T>(
        &self,
        character: &str,
        question: impl FnOnce(&mut Borrowed<'_>, CharacterId) -> Option<T>,
    ) -> Option<T> {
        let BattleState { flow, roster, moments, .. } = self.state;
        let who = roster.find(self.program, character).filter(|who| roster[*who].is_present())?;
        let mut state = BattleState {
            flow: flow.clone(),
            roster: roster.clone(),
            moments: *moments,
            ..BattleState::default()
        };
        if flow.turn.actor != Some(who) {
            state.flow.begin_turn(who);
        }
        let mut stream = Stream::from_state(OWN_DICE);
        let (characters, dice) =
            (AnyStore::World(self.world, self.members), &mut AnyDice::Stream(&mut stream));
        let observer = Recording { log: None, tally: None };
        question(&mut Combat { program: self.program, state: &mut state, characters, dice, observer }, who)
    }
}

impl std::fmt::Debug for BattleView<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("BattleView").finish_non_exhaustive()
    }
}

fn actions(combat: &Borrowed<'_>, who: CharacterId) -> Vec<MoveId> {
    let abilities = combat.characters.abilities(who).iter().map(|known| MoveId::Cast(known.ability));
    let items = combat.characters.items(who).iter().map(|carried| MoveId::Use(carried.item));
    [MoveId::Attack].into_iter().chain(abilities).chain(items).collect()
}

fn as_move(combat: &Borrowed<'_>, action: MoveId) -> Move {
    match action {
        MoveId::Cast(ability) => Move::Cast(combat.program.rules.label(ability).clone()),
        MoveId::Use(item) => Move::Use(combat.program.rules.label(item).clone()),
        _ => Move::Attack,
    }
}

fn tooltips(combat: &mut Borrowed<'_>, who: CharacterId) -> Vec<Tooltip> {
    let (rules, characters) = (&combat.program.rules, combat.characters);
    let attack =
        Tooltip { text: texts::of_class(combat, who), ..blank(TooltipKind::Attack, "attack".into()) };
    let mut all = vec![with_terms(combat, who, MoveId::Attack, attack)];
    for known in characters.abilities(who) {
        let mut tooltip = of_grant(combat, who, known.ability, &rules.grants[known.ability].locals);
        (tooltip.ready_in, tooltip.uses_left) = (known.ready_in, combat.eval_for(who).uses_left(who, known));
        if !known.learned {
            (tooltip.kind, tooltip.count) = (TooltipKind::Card, known.cards[Pile::Hand].into());
        }
        all.push(with_terms(combat, who, MoveId::Cast(known.ability), tooltip));
    }
    for carried in characters.items(who) {
        let tooltip = of_grant(combat, who, carried.item, &rules.grants[carried.item].locals);
        all.push(with_terms(
            combat,
            who,
            MoveId::Use(carried.item),
            Tooltip { count: carried.count, ..tooltip },
        ));
    }
    for active in characters.statuses(who) {
        let tooltip = of_grant(combat, who, active.status.into(), &active.locals);
        all.push(Tooltip { count: active.stacks(), turns_left: active.turns, ..tooltip });
    }
    all
}

fn blank(kind: TooltipKind, name: Arc<str>) -> Tooltip {
    Tooltip {
        kind,
        name,
        action: None,
        text: None,
        tags: Vec::new(),
        count: 1,
        cost: IndexMap::new(),
        cooldown: Some(0),
        ready_in: 0,
        uses_left: None,
        turns_left: None,
        range: None,
        refusal: None,
    }
}

fn of_grant(combat: &mut Borrowed<'_>, who: CharacterId, grant: GrantId, locals: &[f64]) -> Tooltip {
    let (rules, feature) = (&combat.program.rules, combat.program.rules.feature(grant));
    let kind = match feature.kind {
        FeatureKind::Ability => TooltipKind::Ability,
        FeatureKind::Item => TooltipKind::Item,
        FeatureKind::Status => TooltipKind::Status,
    };
    let tags = feature.tags.iter().map(|tag| rules.words[*tag].text.clone()).collect();
    Tooltip {
        text: texts::of_grant(combat, who, grant, locals),
        tags,
        ..blank(kind, rules.label(grant).clone())
    }
}

/// Adds the cost, cooldown, range and refusal of an action, unless it is none.
fn with_terms(combat: &mut Borrowed<'_>, who: CharacterId, action: MoveId, mut tooltip: Tooltip) -> Tooltip {
    let (rules, feature) =
        (&combat.program.rules, action.grant().map(|grant| combat.program.rules.feature(grant)));
    if feature.is_some_and(|feature| !feature.is_action) {
        return tooltip;
    }
    for (pool, price) in &combat.terms(who, action).cost {
        tooltip
            .cost
            .insert(rules.pools[*pool].name.clone(), combat.eval_for_action(who, action).fixed(price).get());
    }
    if let Some(turns) = feature.and_then(|feature| feature.cooldown.as_ref()) {
        let state_of =
            |dice: &AnyDice<'_>| if let AnyDice::Stream(stream) = dice { stream.state() } else { OWN_DICE };
        let (before, turns) = (state_of(combat.dice), combat.eval_for_action(who, action).count(turns));
        tooltip.cooldown = (state_of(combat.dice) == before).then_some(turns);
    }
    tooltip.range = reach::range(combat, who, action).map(|range| range.bounds());
    Tooltip { action: Some(as_move(combat, action)), refusal: moves::refusal(combat, who, action), ..tooltip }
}
