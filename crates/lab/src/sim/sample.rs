//! The totals of some battles, by name. They are whole numbers, so samples add up to the same bytes
//! in any order. A shard stores one, which makes this part of a file format.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use skirmish_engine::{Ending, Tally};
use skirmish_rules::Scenario;
use skirmish_rules::program::{FeatureId, FeatureKind, Id, Measure, Member, Player, Program, TriggerId};

use super::counts::{Counts, keep_lowest};
use super::{FIND, SimOptions};
use crate::statistics::{Estimate, Moments, bucket};
use crate::workers::Workers;
use crate::{Casting, Layout};

/// Adding like to like.
trait Merge {
    fn merge(&mut self, other: &Self);
}

macro_rules! merge_numbers {
    ($($number:ty),*) => {$(
        impl Merge for $number {
            fn merge(&mut self, other: &Self) {
                *self = self.saturating_add(*other);
            }
        }
    )*};
}

merge_numbers!(u64, i128);

/// A label is the same in every sample that has it.
impl Merge for String {
    fn merge(&mut self, other: &Self) {
        self.clone_from(other);
    }
}

macro_rules! merge_maps {
    ($($map:ident),*) => {$(
        impl<K: Clone + Ord + std::hash::Hash, V: Merge + Default> Merge for $map<K, V> {
            fn merge(&mut self, other: &Self) {
                other.iter().for_each(|(key, value)| Merge::merge(self.entry(key.clone()).or_default(), value));
            }
        }
    )*};
}

merge_maps!(BTreeMap, IndexMap);

/// Declares a record of totals, each of which adds up with its like.
macro_rules! totals {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        pub(crate) struct $name {
            $($(#[$field_doc])* pub(crate) $field: $type,)*
        }

        impl Merge for $name {
            fn merge(&mut self, other: &Self) {
                $(Merge::merge(&mut self.$field, &other.$field);)*
            }
        }
    )*};
}

/// Battles of one kind of ending, by about how many rounds they took.
pub(crate) type Lengths = BTreeMap<i64, Occurrences>;

totals! {
    /// Amounts are in millionths.
    Totals {
        actions: u64,
        rounds: u64,
        wins: IndexMap<String, Lengths>,
        draws: Lengths,
        timeouts: Lengths,
        undecided: Lengths,
        metrics: IndexMap<String, Distribution>,
        /// By team and metric, its sum over the battles that the team has won.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        when_won: BTreeMap<String, BTreeMap<String, i128>>,
        /// By the index of the `Expect` action.
        failed: BTreeMap<u32, Occurrences>,
        characters: IndexMap<String, CharacterTotals>,
        /// By the index of the fight.
        fights: BTreeMap<u32, FightTotals>,
        /// How often each tactic and trigger that could have been used was, by path.
        tactics: BTreeMap<String, RuleTotals>,
        triggers: BTreeMap<String, RuleTotals>,
    }
    RuleTotals {
        /// A tactic's `use`, or a trigger's `on`.
        label: String,
        uses: u64,
    }
    CharacterTotals {
        appearances: u64,
        deaths: u64,
        turns: u64,
        #[serde(default, skip_serializing_if = "is_zero")]
        passes: u64,
        #[serde(default, skip_serializing_if = "is_zero")]
        switches: u64,
        #[serde(default, skip_serializing_if = "is_zero")]
        reactions: u64,
        /// How often it was summoned, by team.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        summoned: BTreeMap<String, u64>,
        taken: i128,
        abilities: BTreeMap<String, AbilityTotals>,
        statuses: BTreeMap<String, u64>,
    }
    AbilityTotals {
        uses: u64,
        #[serde(default, skip_serializing_if = "is_zero")]
        drawn: u64,
        hits: u64,
        damage: i128,
        overkill: i128,
        healing: i128,
    }
    FightTotals {
        rounds: BTreeMap<u32, u64>,
        teams: BTreeMap<String, FightTeamTotals>,
        /// How many fell, by y, x and team.
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        falls: BTreeMap<u32, BTreeMap<u32, BTreeMap<String, u64>>>,
    }
    FightTeamTotals {
        wins: u64,
        health: i128,
        max_health: i128,
        mana: i128,
        max_mana: i128,
    }
    Distribution {
        moments: Moments,
        histogram: BTreeMap<i64, u64>,
    }
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Distribution {
    pub(super) fn add(&mut self, value: i64) {
        self.moments.add(value);
        *self.histogram.entry(bucket(value)).or_default() += 1;
    }
}

/// How many battles something happened in, and the first of them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Occurrences {
    pub(crate) count: u64,
    pub(crate) first: u64,
}

impl Occurrences {
    pub(super) fn once(number: u64) -> Self {
        Self { count: 1, first: number }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.first = if self.count == 0 { other.first } else { self.first.min(other.first) };
        self.count = self.count.saturating_add(other.count);
    }
}

impl Merge for Moments {
    fn merge(&mut self, other: &Self) {
        Moments::merge(self, other);
    }
}

impl Merge for Occurrences {
    fn merge(&mut self, other: &Self) {
        Occurrences::merge(self, other);
    }
}

pub(crate) fn battles_in(lengths: &Lengths) -> u64 {
    lengths.values().fold(0, |total, battles| total.saturating_add(battles.count))
}

/// What the scenario asks, as far as a report needs to know.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Questions {
    pub(crate) seed: u64,
    pub(crate) find: Option<String>,
    pub(crate) fights: Vec<String>,
    pub(crate) checks: Vec<String>,
    pub(crate) expectations: Vec<Bounds>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) casting: Option<Casting>,
}

/// An entry of `expect` that a sample can answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub(crate) of: Subject,
    pub(crate) min: Option<f64>,
    pub(crate) max: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Subject {
    WinRate(String),
    Mean(String),
}

/// The totals of some battles of one scenario.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample {
    pub(crate) questions: Questions,
    pub(crate) partial: bool,
    /// Whether the scenario is known to have no chance in it, so that its means are exact.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) exact: bool,
    /// The `--precision` that was asked for, which a shard cannot have.
    #[serde(skip)]
    pub(crate) precision: Option<f64>,
    pub(crate) totals: Totals,
    pub(crate) found: (Vec<u64>, u64),
    pub(crate) closest: Option<(u64, u64)>,
    /// The team of each of the scenario's own characters; none for crowds that share a name and differ in it.
    #[serde(default)]
    pub(crate) teams: BTreeMap<String, Option<String>>,
    /// The scenario's maps, each with the indices of the fights that are on it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) maps: Vec<(Layout, Vec<usize>)>,
}

impl Sample {
    pub(crate) fn empty(scenario: &Scenario, options: &SimOptions) -> Self {
        let script = &scenario.program().script;
        let bounds = script.expectations.iter().filter_map(|expectation| {
            let of = match expectation.measure {
                Measure::WinRate(team) => Subject::WinRate(script.teams[team].to_string()),
                Measure::Mean(metric) => Subject::Mean(script.metrics[metric].name.clone()),
                Measure::Matchups(..) => return None,
            };
            Some(Bounds { of, min: expectation.min, max: expectation.max })
        });
        let questions = Questions {
            seed: options.seed,
            find: options.find.clone(),
            fights: script.fights.iter().map(|fight| fight.name.to_string()).collect(),
            checks: script.checks.iter().map(|check| check.text.clone()).collect(),
            expectations: bounds.collect(),
            casting: Casting::of(scenario.program()),
        };
        // These keep the scenario's order, whichever worker reports first.
        let totals = Totals {
            wins: script.teams.iter().map(|team| (team.to_string(), Lengths::new())).collect(),
            metrics: script
                .metrics
                .iter()
                .filter(|metric| metric.name != FIND)
                .map(|metric| (metric.name.clone(), Distribution::default()))
                .collect(),
            characters: script.rows.iter().map(|row| (row.clone(), CharacterTotals::default())).collect(),
            ..Totals::default()
        };
        let mut teams = BTreeMap::new();
        let mut rows: Vec<_> = script.cast.iter().map(|member| (member.row as usize, member.team)).collect();
        rows.dedup();
        for (row, team) in rows {
            let team = script.teams[team].to_string();
            let known = teams.entry(script.rows[row].clone()).or_insert(Some(team.clone()));
            known.take_if(|known| *known != team);
        }
        let mut maps =
            Vec::from_iter(script.maps.iter().map(|map| (Layout::new(map, scenario.program()), Vec::new())));
        for (index, fight) in script.fights.iter().enumerate() {
            fight.map.into_iter().for_each(|map| maps[map.index()].1.push(index));
        }
        Self { questions, totals, teams, maps, precision: options.precision, ..Self::default() }
    }

    /// How many battles it covers.
    pub fn battles(&self) -> u64 {
        self.lengths().map(battles_in).fold(0, u64::saturating_add)
    }

    pub(crate) fn lengths(&self) -> impl Iterator<Item = &Lengths> {
        self.totals.wins.values().chain([&self.totals.draws, &self.totals.timeouts, &self.totals.undecided])
    }

    pub(crate) fn win_rates(&self) -> impl Iterator<Item = (&String, Estimate)> {
        let battles = self.battles();
        self.totals.wins.iter().map(move |(team, wins)| (team, Estimate::rate(battles_in(wins), battles)))
    }

    pub(super) fn is_precise(&self, reach: f64) -> bool {
        self.battles() > 0
            && self
                .win_rates()
                .all(|(_, rate)| rate.interval.iter().all(|end| (end - rate.value).abs() <= reach))
    }

    /// Whether it has battles, and they look as alike as they would without chance.
    pub(super) fn is_uniform(&self) -> bool {
        self.lengths().flatten().count() == 1 && self.totals.metrics.values().all(|it| !it.moments.varies())
    }

    pub(crate) fn mean_of(&self, metric: &Distribution) -> Estimate {
        if self.exact { Estimate::exact(metric.moments.mean()) } else { metric.moments.estimate() }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.totals.merge(&other.totals);
        other.found.0.iter().for_each(|number| keep_lowest(&mut self.found.0, *number));
        self.found.1.merge(&other.found.1);
        self.closest = [self.closest, other.closest].into_iter().flatten().min();
        self.partial |= other.partial;
        self.exact |= other.exact;
    }

    /// Takes over all that the workers have counted.
    pub(crate) fn absorb(&mut self, workers: &mut Workers<'_, Counts>, scenario: &Scenario) {
        for worker in &mut workers.all {
            let (counts, tally) = (std::mem::take(&mut worker.collected), worker.take_tally(scenario));
            let found = if self.questions.find.is_some() { counts.found.clone() } else { Default::default() };
            self.merge(&Self {
                found,
                closest: counts.closest,
                totals: named(scenario.program(), counts, &tally),
                ..Self::default()
            });
        }
    }
}

fn named(program: &Program, counts: Counts, tally: &Tally) -> Totals {
    let script = &program.script;
    let mut totals =
        Totals { actions: counts.actions, rounds: counts.rounds, failed: counts.failed, ..Totals::default() };
    for ((ending, rounds), battles) in counts.battles {
        match ending {
            Ending::Win(team) => totals.wins.entry(script.teams[team].to_string()).or_default(),
            Ending::Draw => &mut totals.draws,
            Ending::Timeout => &mut totals.timeouts,
            Ending::Undecided => &mut totals.undecided,
        }
        .insert(rounds, battles);
    }
    totals.metrics = script
        .metrics
        .iter()
        .map(|metric| metric.name.clone())
        .zip(counts.metrics)
        .filter(|(name, _)| name != FIND)
        .collect();
    for (team, sums) in script.teams.iter().zip(counts.when_won).filter(|(_, sums)| !sums.is_empty()) {
        let named = script.metrics.iter().map(|metric| metric.name.clone()).zip(sums);
        totals.when_won.insert(team.to_string(), named.collect());
    }
    for (name, row) in script.rows.iter().zip(&tally.rows) {
        let mut character = CharacterTotals {
            appearances: row.appearances,
            deaths: row.deaths,
            turns: row.turns,
            passes: row.passes,
            switches: row.switches,
            reactions: row.reactions,
            summoned: (script.teams.iter().zip(&row.summoned).filter(|(_, times)| **times > 0))
                .map(|(team, times)| (team.to_string(), *times))
                .collect(),
            taken: row.taken,
            ..Default::default()
        };
        for (index, origin) in row
            .origins
            .iter()
            .enumerate()
            .filter(|(_, origin)| origin.uses + origin.drawn + origin.hits > 0 || origin.healing > 0)
        {
            let used = AbilityTotals {
                uses: origin.uses,
                drawn: origin.drawn,
                hits: origin.hits,
                damage: origin.damage,
                overkill: origin.overkill,
                healing: origin.healing,
            };
            character
                .abilities
                .entry(Tally::origin_name(program, index).to_string())
                .or_default()
                .merge(&used);
        }
        let borne = row.statuses.iter().enumerate().filter(|(_, turns)| **turns > 0);
        character.statuses = borne
            .map(|(status, turns)| (program.rules.label(FeatureId::new(status).into()).to_string(), *turns))
            .collect();
        totals.characters.entry(name.clone()).or_default().merge(&character);
    }
    for (index, fight) in tally.fights.iter().enumerate() {
        let team = |(index, name): (usize, &std::sync::Arc<str>)| {
            let ([health, max_health, mana, max_mana], wins) = (
                fight.left.get(index).copied().unwrap_or_default(),
                fight.wins.get(index).copied().unwrap_or(0),
            );
            // Only what is all 0 may be left out, or the sum would depend on how the battles were shared out.
            ([health, max_health, mana, max_mana] != [0; 4] || wins > 0)
                .then(|| (name.to_string(), FightTeamTotals { wins, health, max_health, mana, max_mana }))
        };
        let teams = script.teams.iter().enumerate().filter_map(team).collect();
        let mut named = FightTotals { rounds: fight.rounds.clone(), teams, ..FightTotals::default() };
        for (&(team, square), &falls) in &fight.falls {
            let [x, y] = square.xy();
            named
                .falls
                .entry(y)
                .or_default()
                .entry(x)
                .or_default()
                .insert(script.teams[team].to_string(), falls);
        }
        totals.fights.insert(index as u32, named);
    }
    name_rules(program, tally, &mut totals);
    totals
}

/// Lists the tactics and triggers of whatever took part: not those of a class that nobody has.
fn name_rules(program: &Program, tally: &Tally, totals: &mut Totals) {
    let (rules, script) = (&program.rules, &program.script);
    let mut profiles: Vec<_> = script.cast.iter().map(|member| member.profile).collect();
    profiles.dedup();
    let profiles = || profiles.iter().map(|profile| &script.profiles[*profile]);
    let was_borne = |status: &FeatureId| {
        tally.rows.iter().any(|row| row.statuses.get(status.index()).is_some_and(|turns| *turns > 0))
    };
    let statuses: Vec<_> = rules
        .features
        .ids()
        .filter(|id| rules.features[*id].kind == FeatureKind::Status && was_borne(id))
        .map(|id| &rules.features[id])
        .collect();
    let items =
        profiles().flat_map(|profile| &profile.items).map(|entry| &rules.feature(entry.item).triggers);
    let abilities = profiles()
        .flat_map(|profile| profile.abilities.iter().chain(profile.deck.iter().map(|card| &card.0)));
    let triggers = profiles()
        .map(|profile| &rules.classes[profile.class].triggers)
        .chain(abilities.map(|ability| &rules.feature(*ability).triggers))
        .chain(items)
        .chain(statuses.iter().map(|status| &status.triggers));
    // A team that is played otherwise has no use for its lists.
    let follows =
        |member: &&Member| script.players.get(member.team.index()).is_none_or(|it| *it == Player::Tactics);
    let mut following: Vec<_> = script.cast.iter().filter(follows).map(|member| member.profile).collect();
    following.dedup();
    let tactics = following
        .iter()
        .map(|profile| &script.profiles[*profile].tactics)
        .chain((!following.is_empty() || script.cast.is_empty()).then_some(&rules.last_tactics))
        .chain(statuses.iter().map(|status| &status.tactics));
    let used_tactics = rules.tactics.ids().filter(|id| tally.tactics[id.index()] > 0);
    let used_triggers = rules.triggers.ids().filter(|id| tally.triggers[id.index()] > 0);
    let trigger = |id: TriggerId| {
        let label = format!("{:?}", rules.triggers[id].on);
        (rules.triggers[id].path.clone(), RuleTotals { label, uses: tally.triggers[id.index()] })
    };
    // A `use` that names a tag is several tactics with one path.
    for id in BTreeSet::from_iter(tactics.flatten().copied().chain(used_tactics)) {
        let chosen =
            RuleTotals { label: rules.tactics[id].label.to_string(), uses: tally.tactics[id.index()] };
        totals.tactics.entry(rules.tactics[id].path.clone()).or_default().merge(&chosen);
    }
    let triggers = triggers.flat_map(|triggers| &triggers.list).map(|(_, id)| *id).chain(used_triggers);
    totals.triggers = triggers.map(trigger).collect();
}
