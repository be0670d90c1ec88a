//! A character's components to their saved form, and back.

use bevy_ecs::prelude::*;
use skirmish_formula::Fixed;
use skirmish_rules::program::{FeatureKind, GrantId, Id, MAX_COPIES, MAX_LEVEL, PARAMS, ProfileId, Square};
use skirmish_rules::{Payload, Scenario};

use super::format::{CharacterState, RestoreError, SaveError, SavedCards, SavedGrant, SavedStatus};
use super::names::{Checked, Names, need};
use crate::character::{
    Abilities, ActiveStatus, Carried, Class, Copies, Experience, Health, Inventory, Known, Mana, Parts, Pool,
    Pools, Position, Stats, Statuses,
};
use crate::extend::{Extensions, numbers};

/// The state of a whole character who started as `profile`.
pub(super) fn save(
    names: Names<'_>,
    entity: EntityRef<'_>,
    profile: ProfileId,
    extensions: &Extensions,
) -> Result<CharacterState, SaveError> {
    let (class, health, mana, pools, stats, experience, abilities, inventory, statuses, position) =
        entity.components::<Parts>();
    let (rules, abilities, items) = (&names.program.rules, abilities.list(), inventory.list());
    let pools = rules.pools.iter().zip([&health.0, &mana.0].into_iter().chain(pools.list()));
    let grown = rules.stats.ids().map(|stat| (rules.stats[stat].to_string(), stats.grown(stat)));
    let status = |active: &ActiveStatus| SavedStatus {
        status: rules.label(active.status.into()).to_string(),
        source: active.source.index(),
        stacks: active.stacks(),
        turns: active.turns,
        counting: active.counting,
        params: active.locals[PARAMS..].to_vec(),
    };
    let cards = |(ability, &Known { learned, cards, .. }): (usize, &Known)| {
        let Copies { deck, piles, on_top } = cards;
        (!learned || cards != Copies::default()).then_some(SavedCards {
            ability,
            learned,
            deck,
            piles,
            on_top,
        })
    };
    let own = extensions.components().iter().filter_map(|kind| Some((kind, (kind.copy)(entity)?)));
    Ok(CharacterState {
        class: (class.id != names.program.script.profiles[profile].class).then(|| class.name().into()),
        stats_of: (stats.bases() != profile).then(|| names.save_profile(stats.bases())),
        level: experience.level(),
        at: position.get().map(|[x, y]| (x as u8, y as u8)),
        xp: experience.points(),
        pools: pools.map(|(rules, pool)| (rules.name.to_string(), (pool.current(), pool.max()))).collect(),
        grown: grown.filter(|(_, grown)| *grown != Fixed::ZERO).collect(),
        abilities: abilities.iter().map(|known| (names.save_grant(known.ability), known.ready_in)).collect(),
        used: abilities.iter().map(|known| known.used).enumerate().filter(|(_, used)| *used > 0).collect(),
        cards: abilities.iter().enumerate().filter_map(cards).collect(),
        items: items.iter().map(|it| (names.save_grant(it.item), it.count, it.equipped)).collect(),
        statuses: statuses.list().iter().map(status).collect(),
        components: own
            .map(|(kind, copy)| Ok((kind.name.clone(), kind.save(&copy)?)))
            .collect::<Result<_, _>>()?,
    })
}

/// The components of a saved character. Its stats have yet to be worked out.
pub(super) struct RestoredCharacter {
    pub(super) class: Class,
    experience: Experience,
    parts: (Health, Mana, Pools, Stats, Position, Abilities, Inventory, Statuses),
    /// By registered kind, a program's own component if it has that.
    own: Vec<Option<Payload>>,
}

impl RestoredCharacter {
    /// A late arrival has no level until it is spawned.
    pub(super) fn has_entered(&self) -> bool {
        self.experience.level() > 0
    }

    pub(super) fn put(self, mut entity: EntityWorldMut<'_>) {
        let extensions = entity.world().resource::<Extensions>().clone();
        entity.insert((self.class, self.experience, self.parts));
        for (kind, value) in extensions.components().iter().zip(&self.own) {
            match value {
                Some(value) => (kind.insert)(&mut entity, value),
                None => (kind.remove)(&mut entity),
            }
        }
        numbers::follow(&mut entity, &[]);
    }
}

/// Checks the saved state of a character who started as `profile`.
pub(super) fn restore(
    names: Names<'_>,
    scenario: &Scenario,
    extensions: &Extensions,
    profile: ProfileId,
    state: &CharacterState,
) -> Checked<RestoredCharacter> {
    let (program, mut own) = (names.program, vec![None; extensions.components().len()]);
    for (name, text) in &state.components {
        let index = extensions.components().iter().position(|kind| kind.name == *name);
        let index = need(index, &format!("component `{name}`"))?;
        let value = (extensions.components()[index].read)(text);
        own[index] =
            Some(value.map_err(|cause| RestoreError::Invalid(format!("the component `{name}`: {cause}")))?);
    }
    let class = state
        .class
        .as_ref()
        .map_or(Some(program.script.profiles[profile].class), |class| program.class(class));
    let class = Class::new(program, need(class, "class")?);
    let mut stats = Stats::new(
        scenario,
        state.stats_of.as_ref().map_or(Ok(profile), |other| names.profile(other, false))?,
    );
    for (stat, grown) in &state.grown {
        stats.grow(need(program.stat(stat), "stat")?, *grown);
    }
    let pools = program.rules.pools.iter().map(|rules| {
        let &(current, max) = state.pools.get(&*rules.name)?;
        // Before it has entered, a character has no bounds yet.
        if state.level == 0 { Some(Pool::default()) } else { Pool::restored(current, rules.min, max) }
    });
    let mut pools: Vec<Pool> = need(pools.collect(), "pool")?;
    let level = need(Some(state.level).filter(|level| *level <= MAX_LEVEL), "level")?;
    let carried = |(item, count, equipped): &(SavedGrant, u32, bool)| {
        let count = need(Some(*count).filter(|count| *count > 0), "item")?;
        Ok(Carried { item: names.grant(FeatureKind::Item, item)?, count, equipped: *equipped })
    };
    let statuses = state.statuses.iter().map(|saved| status(names, saved)).collect::<Checked<_>>()?;
    let parts = (
        Health(pools.remove(0)),
        Mana(pools.remove(0)),
        Pools::of(scenario, pools),
        stats,
        Position(state.at.map(|(x, y)| Square::new(x, y))),
        Abilities::new(scenario, abilities(names, state)?),
        Inventory::new(scenario, state.items.iter().map(carried).collect::<Checked<_>>()?),
        Statuses::new(scenario, statuses),
    );
    Ok(RestoredCharacter { class, experience: Experience::new(level, state.xp), parts, own })
}

fn abilities(names: Names<'_>, state: &CharacterState) -> Checked<Vec<Known>> {
    let known = |(ability, ready_in): &(SavedGrant, u32)| {
        Ok(Known { ready_in: *ready_in, ..Known::new(names.grant(FeatureKind::Ability, ability)?, true) })
    };
    let mut abilities: Vec<Known> = state.abilities.iter().map(known).collect::<Checked<_>>()?;
    for &(index, used) in &state.used {
        need(abilities.get_mut(index), "ability")?.used = used;
    }
    for &SavedCards { ability, learned, deck, piles, on_top } in &state.cards {
        let cards = Copies { deck, piles, on_top };
        need((on_top.count_ones() <= piles[0].into()).then_some(()), "card on top")?;
        let is_sound = deck <= MAX_COPIES && cards.total() <= 2 * u32::from(MAX_COPIES);
        let known = need(abilities.get_mut(ability).filter(|_| is_sound), "card")?;
        (known.learned, known.cards) = (learned, cards);
    }
    Ok(abilities)
}

fn status(names: Names<'_>, saved: &SavedStatus) -> Checked<ActiveStatus> {
    let rules = &names.program.rules;
    let fits = |status: &_| {
        rules.grants[GrantId::from(*status)].locals.len() - PARAMS == saved.params.len()
            && saved.params.iter().all(|param| param.abs() <= 1e12)
            && (1..=rules.features[*status].max_stacks).contains(&saved.stacks)
    };
    let status = need(names.program.feature(FeatureKind::Status, &saved.status).filter(fits), "status")?;
    let active =
        ActiveStatus::new(status, names.who(saved.source)?, saved.turns, saved.stacks, &saved.params);
    Ok(ActiveStatus { counting: saved.counting, ..active })
}
