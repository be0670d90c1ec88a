//! One entry of a scenario's characters, and the settings that change what it has.

use std::convert::Infallible;

use skirmish_engine::EventKind;
use skirmish_formula::number::plain;
use skirmish_formula::{Fixed, did_you_mean};
use skirmish_rules::program::{FeatureKind, Formula, GrantId, Id, Member, Profile, Program, Strategy, Word};
use skirmish_rules::{Scenario, Setting};

use crate::{Lab, LabError, SimOptions, replay};

/// The battles that show whether an item is ever used, without and with a team that searches.
const TRIALS: u64 = 200;
const SEARCHED_TRIALS: u64 = 10;

pub(super) struct Character<'a> {
    scenario: &'a Scenario,
    program: &'a Program,
    member: &'a Member,
    profile: &'a Profile,
    name: String,
    /// The character's entry, as RON.
    entry: String,
    /// The character's own `items`, as RON without the brackets.
    items: String,
    /// The character's own `without`.
    without: Vec<String>,
}

/// An item of the ruleset.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    pub(super) name: &'a str,
    pub(super) slot: Option<Word>,
    pub(super) price: f64,
    pub(super) has_requirement: bool,
    /// Whether using it is an action.
    pub(super) is_usable: bool,
}

/// A stat that a character has.
pub(super) struct Stat<'a> {
    pub(super) name: &'a str,
    /// The stat's base, if that is a plain number.
    pub(super) constant: Option<f64>,
    /// Whether the stat is a pool's maximum.
    pub(super) is_maximum: bool,
    base: &'a Formula,
}

impl<'a> Character<'a> {
    /// The entry of this name. With a `count`, it stands for all of them.
    pub(super) fn find(scenario: &'a Scenario, name: &str) -> Result<Self, LabError> {
        let (program, path) = (scenario.program(), Setting::path_of(&["characters", name]));
        let entries: Vec<String> =
            program.written_at("characters.*.name").into_iter().flatten().flatten().collect();
        let cast = || program.script.cast.iter();
        let member = [name.to_owned(), format!("{name} 1")]
            .iter()
            .find_map(|name| cast().find(|member| *member.name == **name))
            .filter(|_| entries.iter().any(|entry| entry == name));
        let member = member.ok_or_else(|| {
            let help = did_you_mean(name, entries.iter().map(String::as_str));
            LabError::new(format!("the scenario has no character `{name}`"), help)
        })?;
        let items = program.written_at(&format!("{path}.items"))?.remove(0).unwrap_or_default();
        let items = items.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or("").into();
        let without =
            program.written_at(&format!("{path}.without.*")).into_iter().flatten().flatten().collect();
        let profile = &program.script.profiles[member.profile];
        let entry = program.written_at(&path)?.remove(0).unwrap_or_default();
        Ok(Self { scenario, program, member, profile, name: name.into(), entry, items, without })
    }

    /// The path of a field of its entry.
    fn field(&self, field: &'static str) -> [&str; 3] {
        ["characters", &self.name, field]
    }

    pub(super) fn team(&self) -> &'a str {
        &self.program.script.teams[self.member.team]
    }

    fn label(&self, grant: GrantId) -> &'a str {
        self.program.rules.label(grant)
    }

    /// The names of its abilities and cards, or of its items.
    pub(super) fn held(&self, kind: FeatureKind) -> Vec<&'a str> {
        match kind {
            FeatureKind::Ability => {
                let cards = self.profile.deck.iter().map(|(card, _)| card);
                self.profile.abilities.iter().chain(cards).map(|grant| self.label(*grant)).collect()
            }
            _ => self.profile.items.iter().map(|entry| self.label(entry.item)).collect(),
        }
    }

    /// What a profile has equipped, each with its slot.
    fn equipment(&self, profile: &'a Profile) -> impl Iterator<Item = (Option<Word>, &'a str)> {
        let equipped = profile.items.iter().filter(|entry| entry.equipped);
        equipped.map(|entry| (self.program.rules.feature(entry.item).slot, self.label(entry.item)))
    }

    pub(super) fn equipped_in(&self, slot: Word) -> Option<&'a str> {
        self.equipment(self.profile).find(|(taken, _)| *taken == Some(slot)).map(|(_, name)| name)
    }

    /// The ruleset's items.
    pub(super) fn all_items(&self) -> Vec<Item<'a>> {
        let rules = &self.program.rules;
        let ids = rules.features.ids().filter(|id| rules.features[*id].kind == FeatureKind::Item);
        ids.map(|id| self.item(id.into())).collect()
    }

    /// The items that it starts with equipped.
    pub(super) fn worn(&self) -> Vec<Item<'a>> {
        self.profile.items.iter().filter(|entry| entry.equipped).map(|entry| self.item(entry.item)).collect()
    }

    fn item(&self, grant: GrantId) -> Item<'a> {
        let feature = self.program.rules.feature(grant);
        Item {
            name: self.label(grant),
            slot: feature.slot,
            price: self.program.rules.grants[grant].value.get(),
            has_requirement: feature.terms.requires.is_some(),
            is_usable: feature.is_action,
        }
    }

    /// An action of the queue on an item, such as `Equip`, as RON.
    pub(super) fn order(&self, action: &str, item: &Item<'_>) -> String {
        format!("{action}(who: {:?}, item: {:?})", self.name, item.name)
    }

    /// The events of some `actions`, in a battle that has only this character, changed by `settings`.
    pub(super) fn alone(
        &self,
        lab: &Lab<'_>,
        settings: &[Setting],
        actions: &[String],
    ) -> Result<Vec<EventKind>, LabError> {
        let cast = [("characters", &self.entry), ("actions", &actions.join(", "))];
        let cast = cast.map(|(path, entries)| Setting::written(path, format_args!("[{entries}]")));
        let bare = [
            ("characters.*.count", "None"),
            ("characters.*.at", "None"),
            ("characters.*.reserve", "None"),
            ("characters.*.tactics", "[]"),
            // Its fights may have had the only maps.
            ("map", if self.program.uses.map { "(size:(1,1))" } else { "None" }),
            ("metrics", "{}"),
            ("expect", "[]"),
            ("play", "{}"),
            ("always", "{}"),
            ("never", "{}"),
            ("maximize", "None"),
            ("minimize", "None"),
        ];
        let all = [&cast, settings, &bare.map(|(path, value)| Setting::written(path, value))].concat();
        let (alone, mut events) = (self.scenario.variant(&all)?, Vec::new());
        let _: Result<(), Infallible> = replay(lab.extensions, &alone, alone.seed(), 0, |event| {
            events.push(event.kind);
            Ok(())
        })?;
        Ok(events)
    }

    /// Why it never uses an item that it is given, or `None` if it does, or if its team plays without tactics.
    pub(super) fn why_unused(&self, lab: &Lab<'_>, item: &Item<'_>) -> Result<Option<String>, LabError> {
        let player = self.program.script.players.get(self.member.team.index());
        if !item.is_usable || item.slot.is_some() || player.is_some_and(|it| *it != Strategy::Tactics) {
            return Ok(None);
        }
        let scenario = self.scenario.variant(&self.given(item))?;
        let Program { rules, script, .. } = scenario.program();
        let battles = if script.has_search() { SEARCHED_TRIALS } else { TRIALS };
        let options = SimOptions { seed: scenario.seed(), battles, ..SimOptions::default() };
        let sim = lab.sim_with(&lab.players_of(&scenario)?, &scenario, &options)?.report();
        let first = &script.cast[scenario.program().character(&self.member.name).unwrap_or_default()];
        let members = script.cast.iter().filter(|member| member.profile == first.profile);
        let mut uses = members
            .filter_map(|it| sim.characters.get(&script.rows[it.row as usize])?.abilities.get(item.name));
        if sim.partial || uses.any(|used| used.uses > 0.0) {
            return Ok(None);
        }
        let mut tactics = script.profiles[first.profile].tactics.iter().chain(&rules.last_tactics);
        Ok(Some(match tactics.any(|id| *rules.tactics[*id].label == *item.name) {
            true => format!("{} did not use it in {battles} battles", self.name),
            false => format!("no tactic of {} uses it", self.name),
        }))
    }

    /// The setting that has it do without these too, and no longer without those, unless that changes nothing.
    fn doing_without(&self, these: &[&str], those: &[&str]) -> Option<Setting> {
        let kept = self.without.iter().map(String::as_str).filter(|name| !those.contains(name));
        let names: Vec<&str> = kept.chain(these.iter().copied().filter(|name| !self.lacks(name))).collect();
        (names != self.without).then(|| Setting::list(&self.field("without"), names))
    }

    fn lacks(&self, name: &str) -> bool {
        self.without.iter().any(|lacking| lacking == name)
    }

    /// The settings that take an ability or item from it.
    pub(super) fn lacking(&self, name: &str) -> Vec<Setting> {
        Vec::from_iter(self.doing_without(&[name], &[]))
    }

    /// The settings that give it an item: equipped, if that has a slot.
    pub(super) fn given(&self, item: &Item<'_>) -> Vec<Setting> {
        let setting = if item.slot.is_some() {
            let others = self.equipment(self.profile).filter(|(slot, _)| *slot != item.slot);
            Setting::list(&self.field("equipped"), others.map(|(_, name)| name).chain([item.name]))
        } else {
            let comma = if self.items.is_empty() { "" } else { ", " };
            // Its own items may be records, so this is no list of names.
            let items = format!("[{}{comma}{:?}]", self.items, item.name);
            Setting::written(&Setting::path_of(&self.field("items")), items)
        };
        [setting].into_iter().chain(self.doing_without(&[], &[item.name])).collect()
    }

    /// The settings with which it has equipped these, and nothing else.
    pub(super) fn wearing(&self, set: &[Item<'_>]) -> Vec<Setting> {
        let names: Vec<&str> = set.iter().map(|item| item.name).collect();
        let of_class = self.equipment(self.program.class_profile(self.profile.class));
        let shed: Vec<&str> = of_class
            .filter(|(slot, _)| set.iter().all(|item| item.slot != *slot))
            .map(|(_, name)| name)
            .collect();
        let setting = Setting::list(&self.field("equipped"), names.iter().copied());
        [setting].into_iter().chain(self.doing_without(&shed, &names)).collect()
    }

    pub(super) fn stats(&self) -> Vec<Stat<'a>> {
        let rules = &self.program.rules;
        let stat = |id| {
            let base: &Formula = self.profile.stats[id].as_ref()?;
            let is_maximum = rules.pools.iter().any(|pool| pool.max == id);
            let constant = base.code.constant();
            // The maximum of a pool that it lacks, or that has none, is nothing to buy.
            let is_moot = is_maximum && constant.is_some_and(|max| max == 0.0 || max >= Fixed::MAX.get());
            (!is_moot).then(|| Stat { name: &rules.stats[id], constant, is_maximum, base })
        };
        self.profile.stats.ids().filter_map(stat).collect()
    }

    /// The settings that add to a stat's base.
    pub(super) fn changed(&self, stat: &Stat<'_>, change: f64) -> Option<Vec<Setting>> {
        let path = ["characters", &self.name, "stats", stat.name];
        let setting = match stat.constant {
            Some(base) => Setting::number(&path, base + change),
            None => {
                let sign = if change < 0.0 { '-' } else { '+' };
                let base = self.program.formula_at(stat.base.span)?;
                Setting::written(
                    &Setting::path_of(&path),
                    format_args!("({base}) {sign} {}", plain(change.abs())),
                )
            }
        };
        Some(vec![setting])
    }
}
