//! Compiles what characters start as: a class's kit, with what a scenario's entry adds to it.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::compiler::RulesetCompiler;
use crate::compile::formulas::place::Place;
use crate::path_part;
use crate::program::*;
use crate::spec::{self, Map, Name, NameOr, Raw, Spanned};

/// The lists that both a class and a character can have.
pub(in crate::compile) struct Kit<'a> {
    pub(in crate::compile) tags: &'a [Name],
    pub(in crate::compile) abilities: &'a [Spanned<NameOr<spec::Known>>],
    pub(in crate::compile) items: &'a [Spanned<NameOr<spec::Carried>>],
    pub(in crate::compile) equipped: &'a [Name],
    pub(in crate::compile) statuses: &'a [Spanned<NameOr<spec::Borne>>],
}

impl RulesetCompiler<'_> {
    pub(in crate::compile) fn add_kit(&mut self, profile: &mut Profile, kit: &Kit<'_>) {
        profile.tags.extend(kit.tags.iter().map(|tag| self.borne_word(tag, None)));
        for spec::Known { ability, name, with } in kit.abilities.iter().map(Spanned::full) {
            profile.abilities.extend(self.ability_for(profile.class, &ability, name.as_ref(), with.as_ref()));
        }
        for spec::Carried { item, count, name, with } in kit.items.iter().map(Spanned::full) {
            let item = self.grant(FeatureKind::Item, &item, name.as_ref(), with.as_ref());
            profile.items.extend(
                item.map(|item| StartingItem { item, count: count.unwrap_or(1), equipped: false })
                    .filter(|entry| entry.count > 0),
            );
        }
        let mut slots = Vec::new();
        for name in kit.equipped {
            self.equip(profile, name, &mut slots);
        }
        for spec::Borne { status, turns, stacks, with } in kit.statuses.iter().map(Spanned::full) {
            let Some(status) = self.feature_named(FeatureKind::Status, &status) else { continue };
            let max_stacks = self.program.rules.features[status].max_stacks;
            profile.statuses.push(StartingStatus {
                status,
                turns: self.bounded(turns.as_ref(), "turns", MAX_COUNT),
                stacks: self.bounded(stacks.as_ref(), "stacks", max_stacks).unwrap_or(1),
                params: self.settled_locals(status, with.as_ref()).split_off(PARAMS),
            });
        }
    }

    /// Equips an item, giving it first if need be. It displaces the class's, but not one in `slots`.
    fn equip(&mut self, profile: &mut Profile, name: &Name, slots: &mut Vec<Word>) {
        let Some((feature, word)) = self.feature_or_label(FeatureKind::Item, name) else { return };
        self.check_equippable(feature, name);
        let rules = &self.program.rules;
        let Some(slot) = rules.features[feature].slot else { return };
        profile
            .items
            .iter_mut()
            .filter(|entry| rules.feature(entry.item).slot == Some(slot))
            .for_each(|entry| entry.equipped = false);
        match profile.items.iter_mut().find(|entry| rules.is_named(entry.item, word)) {
            Some(entry) => entry.equipped = true,
            None => {
                // The name may be one that somebody else's entry has given, with its params.
                let is_meant =
                    |id: &GrantId| rules.grants[*id].feature == feature && rules.grants[*id].name == word;
                let item =
                    Some(feature.into()).filter(is_meant).or_else(|| rules.grants.ids().find(is_meant));
                profile.items.extend(item.map(|item| StartingItem { item, count: 1, equipped: true }));
            }
        }
        if slots.contains(&slot) {
            let message = format!("the slot `{}` is already taken", rules.words[slot].text);
            self.error(name.span, message, "equip one, and put the other in `items`");
        }
        slots.push(slot);
    }

    /// Takes the abilities, cards and items of this name from a character.
    fn take_away(&mut self, profile: &mut Profile, name: &Name) {
        let rules = &self.program.rules;
        let items =
            profile.items.iter().map(|entry| &entry.item).chain(profile.deck.iter().map(|card| &card.0));
        let held: Vec<&str> =
            profile.abilities.iter().chain(items).map(|grant| &**rules.label(*grant)).collect();
        if !held.contains(&name.as_str()) {
            let (message, help) =
                (format!("this character has no `{}` to do without", name.value), self.suggest(name, held));
            return self.error(name.span, message, help);
        }
        let stays = |grant: GrantId| **rules.label(grant) != name.value;
        profile.abilities.retain(|ability| stays(*ability));
        profile.deck.retain(|card| stays(card.0));
        profile.items.retain(|entry| stays(entry.item));
    }

    /// Adds Rust components. One that the class has too is merged with it, field by field.
    pub(in crate::compile) fn add_components(
        &mut self,
        profile: &mut Profile,
        inherited: &[(Name, Raw)],
        components: &Map<Raw>,
    ) {
        for (name, raw) in components.iter() {
            let raws = &self.program.symbols.raw;
            let mut fields = raws[raw.0].clone();
            if let Some((_, base)) = inherited.iter().find(|(known, _)| known.value == name.value) {
                let over = std::mem::replace(&mut fields, raws[base.0].clone());
                fields.merge(over, &mut self.problems);
            }
            profile.components.retain(|(known, _)| **known != name.value);
            if !fields.is_none() {
                let payload = self.payload("component", name, &fields, |registry| &registry.components);
                profile.components.extend(payload.map(|payload| (name.as_str().into(), payload)));
            }
        }
    }

    /// The profile of a scenario's entry, all but its own tactics.
    pub(in crate::compile) fn character_profile(
        &mut self,
        character: &spec::Character,
        level: u32,
    ) -> Option<Profile> {
        let class = self.class_named(&character.class)?;
        let notes = &self.program.symbols.class_notes[class];
        let (mut profile, mut inherited) = (notes.profile.clone(), notes.components.clone());
        if character.bare {
            let Profile { abilities, deck, items, statuses, components, .. } = &mut profile;
            (*abilities, *deck, *items, *statuses, *components, inherited) = Default::default();
        }
        profile.entry = Some(character.name.span);
        profile.level = level;
        let spec::Character { tags, abilities, items, equipped, statuses, .. } = character;
        self.add_kit(&mut profile, &Kit { tags, abilities, items, equipped, statuses });
        self.add_deck(&mut profile, &character.deck);
        self.starting_values(&mut profile, character);
        character.without.iter().for_each(|name| self.take_away(&mut profile, name));
        self.add_components(&mut profile, &inherited, &character.components);
        let mut own_links = Vec::new();
        for (name, base) in character.stats.iter() {
            let Some(stat) = self.stat_named(name) else { continue };
            let (base, link) = self.base(stat, base, Place::stat(class.into()));
            Arc::make_mut(&mut profile.stats)[stat] = base;
            own_links.push((stat, link));
        }
        if own_links.iter().any(|(_, link)| link.is_some()) {
            let mut links = self.program.symbols.class_notes[class].links.clone();
            own_links.into_iter().for_each(|(stat, link)| links[stat.index()] = link);
            profile.stat_order = self.stat_order(&links).into();
        }
        Some(profile)
    }

    fn starting_values(&mut self, profile: &mut Profile, character: &spec::Character) {
        profile.reserve = character.reserve;
        if let Some(written) = &character.xp {
            let xp = self.constant(written);
            profile.xp = self.fixed(xp.max(0.0), written.span);
            if xp < 0.0 {
                self.error(written.span, "`xp` cannot be negative", "give a number from 0");
            }
        }
        profile.grown = character.grown.as_ref().map(|grown| {
            let gain = |(stat, written): &(Name, spec::Formula)| {
                let gain = self.constant(written);
                Some((self.stat_named(stat)?, self.fixed(gain, written.span)))
            };
            grown.iter().filter_map(gain).collect()
        });
        let place = Place::about("a pool's start", profile.class.into()).with_chance();
        profile.start = self.at(place, |compiler| {
            let start = |(pool, value): &(Name, _)| {
                Some((compiler.pool_named(pool)?, compiler.stored("start", value)))
            };
            character.start.iter().filter_map(start).collect()
        });
    }

    /// A character's own tactics replace its class's. They come last, since they may name other characters.
    pub(in crate::compile) fn character_tactics(&mut self, profile: ProfileId, character: &spec::Character) {
        if let Some(tactics) = &character.tactics {
            let place = Place {
                scenario: true,
                ..Place::of_tactic(self.program.script.profiles[profile].class.into())
            };
            self.program.script.profiles[profile].tactics =
                self.tactics(&format!("characters.{}.", path_part(&character.name)), tactics, &place);
        }
    }

    /// A Rust system can summon any class, unseen from here.
    pub(in crate::compile) fn summons_for_systems(&mut self) {
        let Program { symbols, script, draft, .. } = &mut *self.program;
        let first = script.profiles.len();
        for (name, class) in symbols.classes.iter().filter(|_| draft.registry.has_systems) {
            symbols.pending.summons.push((script.profiles.push(Profile::default()), *class, 1, name.clone()));
        }
        script.summons_of_systems = first..script.profiles.len();
    }

    pub(in crate::compile) fn fill_summons(&mut self) {
        let Program { symbols, script, .. } = &mut *self.program;
        let mut rows = IndexMap::new();
        // The highest number that follows each name in the cast.
        let mut highest: FxHashMap<&str, u32> = FxHashMap::default();
        for member in script.cast.iter().take_while(|_| !symbols.pending.summons.is_empty()) {
            if let Some((name, number)) = member.name.rsplit_once(' ')
                && let Ok(number) = number.parse::<u32>()
            {
                highest.entry(name).and_modify(|highest| *highest = number.max(*highest)).or_insert(number);
            }
        }
        for (profile, class, level, name) in std::mem::take(&mut symbols.pending.summons) {
            let counter = symbols.summon_counters.insert_full(name.clone(), ()).0;
            let (row, taken) = *rows.entry(counter).or_insert_with(|| {
                script.rows.push(format!("{name} (summoned)"));
                (script.rows.len() as u32 - 1, highest.get(name.as_str()).copied().unwrap_or(0))
            });
            let summon = Some(SummonName { name: name.into(), counter, taken, row });
            script.profiles[profile] =
                Profile { level, summon, ..symbols.class_notes[class].profile.clone() };
        }
    }
}
