//! What a model is shown of a decision: all that its team can see, and nothing that belongs to one game.
//!
//! Characters appear by their side and class, so that what is learned of one monster holds for the next of its kind.

use skirmish_rules::program::{
    BattleMap, CharacterId, ChoiceId, ClassId, Id, Pile, PoolId, Program, Square, TurnOrder,
};
use smallvec::SmallVec;

use crate::character::{Read, Stats, Store};
use crate::eval::class_of;
use crate::secrets::sees_hand;
use crate::state::{
    BattleState, Decision, Index, Input, Intent, MoveId, Noun, Observation, Presence, Question, Relation,
};

/// In a fight with at most this many rounds, the rounds that are left are an input.
const SHORT_FIGHT: u32 = 50;
/// No more than so many rounds ahead, or squares away, are told apart.
const NEAR_END: u32 = 8;
const FAR: u32 = 16;

/// Whether the round is an input. Where it is not, exact odds need not set the rounds apart.
pub(super) fn shows_round(program: &Program, state: &BattleState) -> bool {
    let is_short = |fight| program.script.fights[fight].max_rounds <= SHORT_FIGHT;
    program.uses.round || state.flow.fight.is_some_and(is_short)
}

/// A character who stands or is in reserve.
struct Figure {
    who: CharacterId,
    noun: Noun,
    is_ally: bool,
    square: Option<Square>,
}

struct Watcher<'a, S> {
    program: &'a Program,
    state: &'a BattleState,
    characters: &'a S,
    map: Option<&'a BattleMap>,
    decider: CharacterId,
    figures: SmallVec<[Figure; 16]>,
    seen: &'a mut Observation,
}

/// Describes a decision and its `moves` in `seen`. The tactics would make the one at `usual`.
pub(crate) fn observe(
    (program, state, characters): (&Program, &BattleState, &impl Store),
    decision: Decision,
    (moves, usual): (&[Intent], usize),
    seen: &mut Observation,
) {
    seen.inputs.clear();
    seen.ends.clear();
    seen.moves.clear();
    seen.usual = usual;
    let (map, figures) = (state.flow.map(program), SmallVec::new());
    let mut watcher = Watcher { program, state, characters, map, decider: decision.who, figures, seen };
    let figure = |who: CharacterId| Figure {
        who,
        noun: watcher.noun(who),
        is_ally: watcher.is_ally(who),
        square: map.filter(|_| state.roster.stands(who)).and_then(|map| characters.square(map, who)),
    };
    watcher.figures = state.roster.ids().filter(|who| state.roster[*who].is_alive()).map(figure).collect();
    watcher.course(decision);
    (0..watcher.figures.len()).for_each(|place| watcher.character(place));
    watcher.end_part();
    if let Some(usual) = moves.get(usual) {
        watcher.moves(moves, *usual);
    }
}

impl<S: Store> Watcher<'_, S> {
    fn class(&self, who: CharacterId) -> ClassId {
        class_of(self.program, &self.state.roster, self.characters, who)
    }

    fn is_ally(&self, who: CharacterId) -> bool {
        self.state.roster[who].team == self.state.roster[self.decider].team
    }

    fn noun(&self, who: CharacterId) -> Noun {
        let noun = match (self.is_ally(who), self.state.roster[who].presence() == Presence::Reserve) {
            (true, false) => Noun::ally,
            (false, false) => Noun::foe,
            (true, true) => Noun::ally_in_reserve,
            (false, true) => Noun::foe_in_reserve,
        };
        noun(self.class(who))
    }

    fn row(&self, who: CharacterId) -> Noun {
        Noun::row(Index(self.state.roster[who].row as usize))
    }

    fn flag(&mut self, subject: Noun, relation: Relation, object: Noun) {
        self.seen.inputs.push((Input::new(subject, relation, object), 1.0));
    }

    fn amount(&mut self, subject: Noun, relation: Relation, object: Noun, amount: f32) {
        Input::new(subject, relation, object)
            .spread(amount, |input, share| self.seen.inputs.push((input, share)));
    }

    /// A count of alike things, such as cards. Each further one counts for a little less.
    fn count(&mut self, subject: Noun, relation: Relation, object: Noun, count: u32) {
        if count > 0 {
            self.seen.inputs.push((Input::new(subject, relation, object), (count.min(64) as f32).sqrt()));
        }
    }

    /// Ends a part, and returns its number.
    fn end_part(&mut self) -> u32 {
        self.seen.ends.push(self.seen.inputs.len() as u32);
        self.seen.ends.len() as u32 - 1
    }

    /// Who is asked what, and how far the battle has come.
    fn course(&mut self, Decision { who, question, .. }: Decision) {
        let (program, flow) = (self.program, &self.state.flow);
        let relation = match question {
            Question::Action => Relation::Acts,
            Question::Declaration => Relation::Declares,
            Question::Replacement => Relation::Replaces,
            Question::Choice(choice) => {
                self.choice(choice);
                Relation::IsAsked
            }
        };
        self.flag(Noun::NONE, relation, Noun::NONE);
        self.flag(self.noun(who), relation, Noun::NONE);
        self.flag(self.row(who), relation, Noun::NONE);
        if program.script.fights.len() > 1 {
            self.flag(Noun::NONE, Relation::IsInFight, flow.fight.map_or(Noun::NONE, Noun::fight));
            self.amount(Noun::NONE, Relation::FightsFought, Noun::NONE, flow.results.fights.len() as f32);
        }
        if program.uses.round {
            self.amount(Noun::NONE, Relation::Round, Noun::NONE, flow.counters.round as f32);
        }
        if let Some(fight) = flow.fight.filter(|_| shows_round(program, self.state)) {
            let left = (program.script.fights[fight].max_rounds + 1).saturating_sub(flow.counters.round);
            self.amount(Noun::NONE, Relation::RoundsLeft, Noun::NONE, left.min(NEAR_END) as f32);
        }
        self.count(Noun::SELF, Relation::HasActed, Noun::NONE, flow.turn.opening.is_some().into());
        self.amount(Noun::SELF, Relation::HasWalked, Noun::NONE, flow.turn.walked as f32);
        let line = &flow.round.line;
        if !matches!(program.rules.turn_order, TurnOrder::Timeline(_)) {
            for place in line.places.iter().take(line.left as usize) {
                let stands = self.state.roster.stands(place.who);
                self.count(self.noun(place.who), Relation::IsYetToAct, Noun::NONE, stands.into());
            }
        }
        for &(planner, plan) in &flow.round.plans {
            if let Some(plan) = plan.filter(|_| self.is_ally(planner)) {
                self.flag(self.noun(planner), Relation::HasDeclared, Noun::action(plan.action));
                let target = plan.target.map_or(Noun::NONE, |target| self.row(target));
                self.flag(Noun::NONE, Relation::HasDeclaredOn, target);
            }
        }
    }

    /// The choice that is asked, and what the list that waits for it knows, such as the amount of a hit.
    fn choice(&mut self, choice: ChoiceId) {
        let noun = Noun::choice(choice);
        self.flag(noun, Relation::IsAsked, Noun::NONE);
        if self.program.choices[choice].kind.is_in_list() {
            let (frame, locals) = self.state.agenda.asking_list();
            let mut locals = SmallVec::<[f64; 16]>::from_slice(locals);
            // Exact odds forget the locals that will not be read again, so a player must not go by them.
            if !frame.pending {
                self.program.inputs[frame.address as usize].dead.clear(&mut locals);
            }
            for (slot, local) in locals.into_iter().enumerate() {
                self.amount(noun, Relation::Amount, Noun::local(Index(slot)), local as f32);
            }
            self.flag(noun, Relation::IsAbout, self.row(frame.parties.subject));
            self.flag(noun, Relation::AimsAt, self.row(frame.parties.target));
        }
    }

    /// A move that answers a choice.
    fn answer(&mut self, choice: ChoiceId, answer: MoveId) {
        let (noun, grant) = match answer {
            MoveId::Choose(place) => (
                Noun::option(Index(place as usize)),
                self.program.choices[choice].options[place as usize].grant,
            ),
            // A card may be picked to be rid of it, so it does not count as taken.
            MoveId::Card(card) => (Noun::grant(card), None),
            _ => (Noun::action(answer), None),
        };
        self.flag(Noun::choice(choice), Relation::IsAnsweredWith, noun);
        if let Some(grant) = grant {
            self.flag(Noun::NONE, Relation::Takes, Noun::grant(grant));
            for tag in &self.program.rules.feature(grant).tags {
                self.flag(Noun::NONE, Relation::TakesTag, Noun::word(*tag));
            }
        }
    }

    fn character(&mut self, place: usize) {
        let Figure { who, noun, is_ally, square } = self.figures[place];
        let (program, characters, is_decider) = (self.program, self.characters, who == self.decider);
        let profile = &program.script.profiles[self.state.roster[who].profile];
        self.flag(noun, Relation::IsThere, Noun::NONE);
        // Among several of its class, the decider's own state must stand out.
        let has_twin = is_decider && self.figures.iter().any(|other| other.noun == noun && other.who != who);
        for subject in [noun, Noun::SELF].into_iter().take(1 + usize::from(has_twin)) {
            program.rules.pools.ids().for_each(|pool| self.pool(subject, who, pool));
            self.statuses(subject, who);
        }
        for stat in program.numbers().filter_map(|name| program.stat(name)) {
            let value = characters.get::<Stats>(who).and_then(|stats| stats.stored(stat.index()));
            self.amount(noun, Relation::Stat, Noun::stat(stat), value.unwrap_or(0.0) as f32);
        }
        let gained = characters.experience(who).level().saturating_sub(profile.level);
        self.amount(noun, Relation::Level, Noun::NONE, gained as f32);
        if program.uses.formation {
            self.amount(noun, Relation::Rank, Noun::NONE, self.state.roster.rank(who) as f32);
        }
        for carried in characters.items(who) {
            if is_decider || program.rules.feature(carried.item).is_action {
                self.count(noun, Relation::Carries, Noun::grant(carried.item), carried.count);
            }
        }
        self.abilities(noun, who);
        if let Some((map, square)) = self.map.zip(square) {
            self.flag(noun, Relation::StandsAt, Noun::square(Index(square.index())));
            self.flag(noun, Relation::StandsOn, Noun::terrain(Index(map.terrain(square))));
            let nearest = self.nearest(map, square, !is_ally);
            self.amount(noun, Relation::NearestFoe, Noun::NONE, nearest);
        }
    }

    fn pool(&mut self, subject: Noun, who: CharacterId, pool: PoolId) {
        let (current, max) = self.characters.pool(who, pool).as_floats();
        if current != 0.0 {
            self.amount(subject, Relation::Amount, Noun::pool(pool), current);
            // Most pools without a maximum of their own have a huge one, of which the share says nothing.
            if current.abs() <= max && max < 1e9 {
                self.seen
                    .inputs
                    .push((Input::new(subject, Relation::Share, Noun::pool(pool)), current / max));
            }
        }
    }

    fn statuses(&mut self, subject: Noun, who: CharacterId) {
        for active in self.characters.statuses(who) {
            let status = Noun::grant(active.status.into());
            self.amount(subject, Relation::Bears, status, active.stacks() as f32);
            self.count(subject, Relation::TurnsLeft, status, active.turns.unwrap_or(0).min(NEAR_END));
        }
    }

    /// A character's abilities and cards. Cards in a hidden hand count as being in the draw pile.
    fn abilities(&mut self, subject: Noun, who: CharacterId) {
        let (program, roster, all) = (self.program, &self.state.roster, self.characters.abilities(who));
        let profile = &program.script.profiles[roster[who].profile];
        let holds_cards = program.uses.cards && all.iter().any(|known| known.cards[Pile::Hand] > 0);
        let is_hidden = holds_cards && !sees_hand(program, roster, roster[self.decider].team, who, all);
        let mut hidden = 0;
        for known in all {
            let ability = Noun::grant(known.ability);
            let is_new = known.learned && !profile.abilities.contains(&known.ability);
            self.count(subject, Relation::Knows, ability, is_new.into());
            self.count(subject, Relation::Cooldown, ability, known.ready_in);
            self.count(subject, Relation::Used, ability, known.used);
            if !program.uses.cards {
                continue;
            } else if self.state.flow.fight.is_none() {
                self.count(subject, Relation::InDeck, ability, known.cards.deck.into());
                continue;
            }
            let [hand, draw, discard] =
                [Pile::Hand, Pile::Draw, Pile::Discard].map(|pile| u32::from(known.cards[pile]));
            let unseen = if is_hidden { hand } else { 0 };
            hidden += unseen;
            self.count(subject, Relation::InHand, ability, hand - unseen);
            self.count(subject, Relation::InDrawPile, ability, draw + unseen);
            self.count(
                subject,
                Relation::OnTop,
                ability,
                u32::from(known.cards.on_top & 1) * u32::from(self.is_ally(who)),
            );
            self.count(subject, Relation::InDiscardPile, ability, discard);
        }
        self.amount(subject, Relation::InHand, Noun::NONE, hidden as f32);
    }

    /// The distance from a square to the nearest of the decider's allies, or of its foes. The decider is left out.
    fn nearest(&self, map: &BattleMap, from: Square, of_allies: bool) -> f32 {
        let others = self.figures.iter().filter(|it| it.is_ally == of_allies && it.square != Some(from));
        let distances = others.filter_map(|other| Some(map.grid.distance(from, other.square?)));
        distances.fold(FAR, u32::min) as f32
    }

    fn moves(&mut self, moves: &[Intent], usual: Intent) {
        let (actor, empty) = (self.noun(self.decider), self.end_part());
        let here = self.map.and_then(|map| self.characters.square(map, self.decider));
        let mut action_part = None;
        let mut target_parts = SmallVec::<[(CharacterId, u32); 16]>::new();
        let mut square_parts = SmallVec::<[(Square, u32); 16]>::new();
        for (place, intent) in moves.iter().enumerate() {
            let action = match action_part.filter(|(action, _)| *action == intent.action) {
                Some((_, part)) => part,
                None => self.action(actor, *intent, usual),
            };
            action_part = Some((intent.action, action));
            let target = intent.target.map_or(empty, |target| {
                part_for(&mut target_parts, target, || self.target(target, usual.target == Some(target)))
            });
            let from = self.map.zip(intent.square().or(here));
            let square = from.map_or(empty, |(map, square)| {
                let mut describe =
                    || self.square(map, actor, square, usual.square().or(here) == Some(square));
                // No two walks go to the same square, and there are many.
                if intent.is_walk() { describe() } else { part_for(&mut square_parts, square, describe) }
            });
            let first = self.seen.inputs.len();
            if let Some((map, aim)) = self.map.zip(intent.aim) {
                self.aim(map, intent.action, aim);
            } else if let Some(target) = intent.target {
                self.flag(Noun::action(intent.action), Relation::AimsAt, self.noun(target));
                if let Some((map, from)) = from
                    && let Some(there) = self.characters.square(map, target)
                {
                    let distance = map.grid.distance(from, there).min(FAR);
                    self.amount(actor, Relation::AimsFrom, self.noun(target), distance as f32);
                }
            }
            if place == self.seen.usual {
                // With this value, the tactics' move starts with the same share however many others there are.
                let lead = 1.0 + (moves.len() - 1).ilog2() as f32 / 3.0;
                self.seen.inputs.push((Input::MOVE_OF_TACTICS, lead));
            }
            let own = if self.seen.inputs.len() > first { self.end_part() } else { empty };
            self.seen.moves.push([action, target, square, own]);
        }
    }

    fn action(&mut self, actor: Noun, intent: Intent, usual: Intent) -> u32 {
        let (rules, action) = (&self.program.rules, Noun::action(intent.action));
        if let Some(choice) = self.state.agenda.asked_choice().filter(|_| intent.action.answers_choice()) {
            self.answer(choice, intent.action);
        }
        self.flag(Noun::NONE, Relation::Uses, action);
        self.flag(actor, Relation::Uses, action);
        for tag in intent.action.grant().iter().flat_map(|grant| &rules.feature(*grant).tags) {
            self.flag(Noun::NONE, Relation::UsesTag, Noun::word(*tag));
        }
        self.count(Noun::NONE, Relation::ActionOfTactics, Noun::NONE, (intent.action == usual.action).into());
        self.end_part()
    }

    fn target(&mut self, target: CharacterId, is_usual: bool) -> u32 {
        self.flag(Noun::NONE, Relation::AimsAt, self.row(target));
        self.flag(
            Noun::NONE,
            Relation::AimsAt,
            if target == self.decider { Noun::SELF } else { self.noun(target) },
        );
        self.pool(Noun::TARGET, target, PoolId::HEALTH);
        self.statuses(Noun::TARGET, target);
        self.count(Noun::NONE, Relation::TargetOfTactics, Noun::NONE, is_usual.into());
        if let Some((map, square)) =
            self.map.and_then(|map| Some((map, self.characters.square(map, target)?)))
        {
            self.flag(Noun::TARGET, Relation::StandsOn, Noun::terrain(Index(map.terrain(square))));
        }
        self.end_part()
    }

    /// How near each character is to the square that an area is aimed at.
    fn aim(&mut self, map: &BattleMap, action: MoveId, aim: Square) {
        for place in 0..self.figures.len() {
            let Figure { noun, square: Some(there), .. } = self.figures[place] else { continue };
            let distance = map.grid.distance(aim, there);
            if distance <= NEAR_END {
                self.amount(Noun::action(action), Relation::AimsNear, noun, (distance + 1) as f32);
            }
        }
    }

    /// The square that a move ends on.
    fn square(&mut self, map: &BattleMap, actor: Noun, square: Square, is_usual: bool) -> u32 {
        self.flag(actor, Relation::GoesTo, Noun::square(Index(square.index())));
        self.flag(actor, Relation::GoesOnto, Noun::terrain(Index(map.terrain(square))));
        let [mut foe, mut ally] = [FAR; 2];
        for place in 0..self.figures.len() {
            let Figure { who, noun, is_ally, square: Some(there) } = self.figures[place] else { continue };
            let distance = map.grid.distance(square, there);
            if !is_ally {
                foe = foe.min(distance);
                if distance <= NEAR_END {
                    self.amount(actor, Relation::DistanceThere, noun, distance as f32);
                }
            } else if who != self.decider {
                ally = ally.min(distance);
            }
        }
        self.amount(actor, Relation::NearestFoeThere, Noun::NONE, foe as f32);
        self.amount(actor, Relation::NearestAllyThere, Noun::NONE, ally as f32);
        self.count(Noun::NONE, Relation::SquareOfTactics, Noun::NONE, is_usual.into());
        self.end_part()
    }
}

/// The part that describes a target or a square, which is made when it is first wanted.
fn part_for<T: Copy + PartialEq>(
    parts: &mut SmallVec<[(T, u32); 16]>,
    thing: T,
    describe: impl FnOnce() -> u32,
) -> u32 {
    parts.iter().find(|(known, _)| *known == thing).map(|(_, part)| *part).unwrap_or_else(|| {
        parts.push((thing, describe()));
        parts[parts.len() - 1].1
    })
}
