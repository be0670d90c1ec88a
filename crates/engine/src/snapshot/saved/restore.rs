//! A saved battle back into a `World`. The text may have been edited, so every number is checked.

use std::num::NonZeroU32;

use bevy_ecs::prelude::*;
use skirmish_rules::Scenario;
use skirmish_rules::program::{
    CharacterId, FeatureKind, GrantId, Id, MAX_CHARACTERS, MAX_LEVEL, PARAMS, Program, Step, TeamId,
    TurnOrder,
};

use super::*;
use crate::character::{
    Abilities, Carried, Experience, Gauge, Health, Inventory, Known, Mana, Pools, Stats, Status, Statuses,
};
use crate::control::{self, Start};
use crate::snapshot::compact::spawn_summon;
use crate::state::{Action, Battle, Dice, Flow, Intent, Place, Roster, Summoned, Task, Use};
use crate::{Ending, Extensions};

type Checked<T> = Result<T, RestoreError>;

fn need<T>(found: Option<T>, what: &str) -> Checked<T> {
    found.ok_or_else(|| RestoreError::Invalid(format!("its {what} does not fit its scenario")))
}

/// Makes `battle` the saved battle, resting. `scenario` must be the one that it was saved under.
/// After an error the entity is of no use, and should be despawned.
pub fn restore(world: &mut World, battle: Entity, scenario: &Scenario, saved: &SavedBattle) -> Checked<()> {
    let program = scenario.program();
    if !program.is_written_as(&saved.scenario) {
        return Err(RestoreError::OtherRules);
    }
    let (cast, count) = (program.script.cast.len(), saved.characters.len());
    need((cast..=MAX_CHARACTERS).contains(&count).then_some(()), "number of characters")?;
    let names = Names { program, count };
    control::start(world, battle, scenario, &Start { record: true, ..Start::default() });
    for character in &saved.characters[cast..] {
        let summon = need(character.summon.as_ref().filter(|summon| summon.by < cast), "summon")?;
        let profile = program.script.profiles.find(|profile| {
            let named = profile.summon.as_ref().is_some_and(|named| *named.name == summon.name);
            named && profile.level == summon.level && **program.class_name(profile.class) == summon.class
        });
        spawn_summon(
            world,
            battle,
            need(profile, "summon")?,
            Summoned {
                number: need(NonZeroU32::new(summon.number), "summon")?,
                by: CharacterId::new(summon.by),
            },
        );
    }
    for (index, character) in saved.characters.iter().enumerate() {
        let who = CharacterId::new(index);
        let roster = need(Roster::of_mut(world, battle), "battle")?;
        need((*roster[who].name(program, who) == character.name).then_some(()), "list of characters")?;
        roster.set_presence(who, character.presence);
        roster.set_controlled(who, character.player);
        for (pool, rules) in program.rules.pools.ids().zip(program.rules.pools.iter()) {
            let gauge = character.state.as_ref().and_then(|state| state.pools.get(&*rules.name));
            roster.note_pool(who, pool, gauge.map_or(Fixed::ZERO, |(current, _)| *current));
        }
        let entity = roster[who].handle.entity;
        match &character.state {
            Some(state) => names.character(world, entity, state)?,
            None => _ = world.despawn(entity),
        }
    }
    names.progress(world, battle, saved)
}

/// Turns what a saved battle names or numbers into ids.
struct Names<'a> {
    program: &'a Program,
    count: usize,
}

impl Names<'_> {
    fn who(&self, index: usize) -> Checked<CharacterId> {
        need((index < self.count).then(|| CharacterId::new(index)), "character number")
    }

    fn grant(&self, kind: FeatureKind, saved: &SavedGrant) -> Checked<GrantId> {
        let rules = &self.program.rules;
        let feature = self.program.feature(kind, &saved.0);
        need(
            rules.grants.ids().find(|id| {
                Some(rules.grants[*id].feature) == feature && save::grant(self.program, *id) == *saved
            }),
            kind.noun(),
        )
    }

    fn intent(&self, saved: &SavedIntent) -> Checked<Intent> {
        let (action, target) = match saved {
            SavedIntent::Attack(target) => (Action::Attack, target),
            SavedIntent::Cast(ability, target) => {
                (Action::Cast(self.grant(FeatureKind::Ability, ability)?), target)
            }
            SavedIntent::Use(item, target) => (Action::Use(self.grant(FeatureKind::Item, item)?), target),
        };
        Ok(Intent { action, target: target.map(|target| self.who(target)).transpose()? })
    }

    fn ending(&self, saved: SavedEnding) -> Checked<Ending> {
        Ok(match saved {
            SavedEnding::Win(team) => Ending::Win(need(
                (team < self.program.script.teams.len()).then(|| TeamId::new(team)),
                "winner",
            )?),
            SavedEnding::Draw => Ending::Draw,
            SavedEnding::Timeout => Ending::Timeout,
            SavedEnding::Undecided => Ending::Undecided,
        })
    }

    fn uses(&self, saved: &[(usize, String, u32)]) -> Checked<Vec<Use>> {
        let trigger = |path: &String| {
            need(self.program.rules.triggers.find(|trigger| trigger.path == *path), "trigger")
        };
        let mut uses = saved
            .iter()
            .map(|(who, path, times)| {
                Ok(Use { who: self.who(*who)?, trigger: trigger(path)?, times: *times })
            })
            .collect::<Checked<Vec<_>>>()?;
        uses.sort_by_key(|used| (used.who, used.trigger));
        Ok(uses)
    }

    fn status(&self, saved: &SavedStatus) -> Checked<Status> {
        let rules = &self.program.rules;
        let fits = |status: &_| {
            let params = rules.grants[GrantId::from(*status)].locals.len() - PARAMS;
            params == saved.params.len()
                && saved.params.iter().all(|param| param.abs() <= 1e12)
                && (1..=rules.features[*status].max_stacks).contains(&saved.stacks)
        };
        let status = need(self.program.feature(FeatureKind::Status, &saved.status).filter(fits), "status")?;
        Ok(Status {
            counting: saved.counting,
            ..Status::new(status, self.who(saved.source)?, saved.turns, saved.stacks, &saved.params)
        })
    }

    fn character(&self, world: &mut World, entity: Entity, state: &CharacterState) -> Checked<()> {
        let (extensions, rules) = (world.resource::<Extensions>().clone(), &self.program.rules);
        let mut entity = world.entity_mut(entity);
        // A host may have taken one off.
        extensions.components().iter().for_each(|kind| (kind.remove)(&mut entity));
        for (name, text) in &state.components {
            let kind = need(extensions.component_named(name), &format!("component `{name}`"))?;
            (kind.load)(&mut entity, text)
                .map_err(|cause| RestoreError::Invalid(format!("the component `{name}`: {cause}")))?;
        }
        let parts = entity.get_components_mut::<(
            &mut Health,
            &mut Mana,
            &mut Pools,
            &mut Stats,
            &mut Experience,
            &mut Abilities,
            &mut Inventory,
            &mut Statuses,
        )>();
        let (
            mut health,
            mut mana,
            mut pools,
            mut stats,
            mut experience,
            mut abilities,
            mut inventory,
            mut statuses,
        ) = need(parts.ok(), "character")?;
        for (gauge, pool) in
            [&mut health.0, &mut mana.0].into_iter().chain(&mut pools.gauges).zip(rules.pools.iter())
        {
            let within = |(current, max): &(Fixed, Fixed)| {
                (*current >= pool.min && current <= max) || state.level == 0
            };
            let (current, max) = need(state.pools.get(&*pool.name).copied().filter(within), "pool")?;
            *gauge = Gauge { current, max };
        }
        for (stat, grown) in &state.grown {
            stats.grown.resize(rules.stats.len(), Fixed::ZERO);
            stats.grown[need(self.program.stat(stat), "stat")?.index()] = *grown;
        }
        *experience = Experience {
            level: need(Some(state.level).filter(|level| *level <= MAX_LEVEL), "level")?,
            xp: state.xp,
        };
        let known = |(ability, ready_in): &(SavedGrant, u32)| {
            Ok(Known { ability: self.grant(FeatureKind::Ability, ability)?, ready_in: *ready_in })
        };
        let carried = |(item, count, equipped): &(SavedGrant, u32, bool)| {
            Ok(Carried {
                item: self.grant(FeatureKind::Item, item)?,
                count: need(Some(*count).filter(|count| *count > 0), "item")?,
                equipped: *equipped,
            })
        };
        abilities.list = state.abilities.iter().map(known).collect::<Checked<_>>()?;
        inventory.list = state.items.iter().map(carried).collect::<Checked<_>>()?;
        statuses.list = state.statuses.iter().map(|status| self.status(status)).collect::<Checked<_>>()?;
        Ok(())
    }

    fn flow(&self, saved: &Progress) -> Checked<Flow> {
        let Program { script, rules, .. } = self.program;
        let current = saved
            .step
            .checked_sub(1)
            .map(|step| need(script.steps.get(step as usize), "step"))
            .transpose()?;
        let in_fight =
            matches!(saved.stage, Stage::NextTurn | Stage::Declaring | Stage::Choosing | Stage::Chosen);
        let fight = current
            .and_then(|(step, _)| if let Step::Fight(fight) = step { Some(*fight) } else { None })
            .filter(|_| in_fight);
        let timeline = matches!(rules.turn_order, TurnOrder::Timeline(_));
        let sound = (fight.is_some() || matches!(saved.stage, Stage::Setup | Stage::Script | Stage::Over))
            && (saved.stage == Stage::Over) == saved.ending.is_some()
            && matches!(saved.stage, Stage::Choosing | Stage::Chosen) == saved.actor.is_some()
            && saved.plans.len() <= self.count
            && saved.left as usize <= saved.line.len()
            && (!timeline || saved.left as usize == saved.line.iter().filter(|place| !place.2).count())
            && saved.actions.max(saved.rounds).max(saved.events[0]) < 1 << 62;
        need(sound.then_some(()), "progress")?;
        let line =
            saved.line.iter().map(|&(who, at, came_up)| Ok(Place { who: self.who(who)?, at, came_up }));
        let ending = |saved: Option<SavedEnding>| saved.map(|saved| self.ending(saved)).transpose();
        Ok(Flow {
            stage: saved.stage,
            step: saved.step,
            fight,
            round: saved.round,
            line: line.collect::<Checked<_>>()?,
            left: saved.left,
            cursor: saved.cursor,
            lined: saved.lined,
            now: saved.now,
            actor: saved.actor.map(|actor| self.who(actor)).transpose()?,
            intent: self.intent(&saved.chosen)?,
            plans: saved
                .plans
                .iter()
                .map(|plan| plan.as_ref().map(|plan| self.intent(plan)).transpose())
                .collect::<Checked<_>>()?,
            actions: saved.actions,
            rounds: saved.rounds,
            fights: saved.fights.iter().map(|fight| self.ending(*fight)).collect::<Checked<_>>()?,
            failed: saved.failed.clone(),
            with_summons: saved.with_summons.map(ending).transpose()?,
            ending: ending(saved.ending)?,
            metrics: Vec::new(),
            stepwise: true,
            open: false,
            // One that was waiting for its player goes on to ask again.
            resting: !matches!(saved.stage, Stage::Declaring | Stage::Choosing | Stage::Over),
        })
    }

    fn progress(&self, world: &mut World, battle: Entity, saved: &SavedBattle) -> Checked<()> {
        let progress = &saved.progress;
        let (flow, turn, fight) = (
            self.flow(progress)?,
            self.uses(&progress.uses_this_turn)?,
            self.uses(&progress.uses_this_fight)?,
        );
        let Battle { roster, journal, dice, .. } =
            need(world.get_mut::<Battle>(battle), "battle")?.into_inner();
        for summon in self.program.script.profiles.iter().filter_map(|profile| profile.summon.as_ref()) {
            *crate::tally::entry(&mut roster.summons, summon.counter) =
                progress.summoned.get(&*summon.name).copied().unwrap_or(0).min(u32::MAX / 2);
        }
        [journal.last, journal.fight, journal.round, journal.turn] = progress.events;
        *dice = Dice::from_state(saved.dice);
        control::steer(world, battle, |own, agenda| {
            let entered = (0..self.count).filter(|_| flow.stage != Stage::Setup);
            agenda.tasks.extend(entered.map(|index| Task::Refresh { who: CharacterId::new(index) }));
            (*own, agenda.uses_this_turn, agenda.uses_this_fight) = (flow, turn, fight);
        });
        Ok(())
    }
}
