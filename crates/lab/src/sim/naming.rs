//! Gives names to what a worker has counted by index.

use std::collections::BTreeSet;

use skirmish_engine::{Ending, Tally};
use skirmish_rules::program::{
    FeatureId, FeatureKind, Fight, Id, MapId, Member, Program, Strategy, TriggerId, Word,
};

use super::counts::Counts;
use super::options::FIND;
use super::totals::{
    AbilityTotals, CharacterTotals, FightTeamTotals, FightTotals, Merge, RuleTotals, Totals,
};
use crate::Layout;
use crate::runs::JourneyEnd;

pub(super) fn named(program: &Program, counts: Counts, tally: &Tally) -> Totals {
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
    for (fight, Fight { row, map, .. }) in tally.fights.iter().zip(script.fights.iter()) {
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
        // Fights of one name are drawn on the map of the first.
        let layout = |map: Option<MapId>| map.map(|map| Layout::new(&script.maps[map], program));
        let drawn = script.fights[script.fight_rows[*row]].map;
        let is_drawn = fight.falls.is_empty() || *map == drawn || layout(*map) == layout(drawn);
        for (&(team, square), &falls) in fight.falls.iter().filter(|_| is_drawn) {
            let [x, y] = square.xy();
            named
                .falls
                .entry(y)
                .or_default()
                .entry(x)
                .or_default()
                .insert(script.teams[team].to_string(), falls);
        }
        totals.fights.entry(*row as u32).or_default().merge(&named);
    }
    for (row, runs) in counts.reached {
        let ended = counts.ends.get(&JourneyEnd::InFight(row)).copied().unwrap_or(0);
        totals.fights.entry(row as u32).or_default().merge(&FightTotals {
            runs,
            ended,
            ..Default::default()
        });
    }
    totals.fights_won = counts.fights_won;
    totals.ended_elsewhere = counts.ends.get(&JourneyEnd::Elsewhere).copied().unwrap_or(0);
    // The sample that these are added to has every option already, and so settles their order.
    for (names, option) in counts.options {
        let [choice, name] = <[Word; 2]>::from(names).map(|word| program.rules.words[word].text.to_string());
        totals.choices.entry(choice).or_default().insert(name, option);
    }
    name_rules(program, tally, &mut totals);
    totals
}

/// Lists the tactics and triggers of whatever took part: not those of a class that nobody has.
fn name_rules(program: &Program, tally: &Tally, totals: &mut Totals) {
    let (rules, script) = (&program.rules, &program.script);
    let cast = || script.cast.iter().filter(|member| tally.rows[member.row as usize].appearances > 0);
    let mut profiles: Vec<_> = cast().map(|member| member.profile).collect();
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
        |member: &&Member| script.players.get(member.team.index()).is_none_or(|it| *it == Strategy::Tactics);
    let mut following: Vec<_> = cast().filter(follows).map(|member| member.profile).collect();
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
