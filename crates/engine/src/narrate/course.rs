//! The course of a battle: who comes and goes, its fights, rounds and turns, and what its queue shows.

use std::sync::Arc;

use skirmish_formula::Fixed;
use skirmish_rules::program::*;

use super::entry::{Entry, record};
use crate::character::{Carried, Read, Stats, Store};
use crate::combat::Combat;
use crate::eval::Access;
use crate::observe::{EventKind, Log, Observer, Outcome};
use crate::state::{Ending, EventId, Parties, Policy, Switch};

pub(crate) fn arrival(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    by: Option<CharacterId>,
    quiet: bool,
    cause: EventId,
) -> EventId {
    record(combat, cause, |combat| {
        let program = combat.program;
        let kind = EventKind::Enter {
            who: combat.name(who),
            class: program.rules.words[combat.class(who).name].text.clone(),
            team: program.script.teams[combat.state.roster[who].team].clone(),
            source: by.map(|by| combat.name(by)),
            reserve: combat.state.roster[who].benched,
            at: combat.locate(who).map(|(_, square)| square.xy()),
        };
        let line = if by.is_some() { Line::Summon } else { Line::Spawn };
        Entry::new(line, Parties::affected(who, by.unwrap_or(who)), kind).quiet(quiet)
    })
}

pub(crate) fn switch(combat: &mut Combat<impl Access>, switch: Switch) -> EventId {
    let Switch { newcomer, quiet, cause, .. } = switch;
    let leaver = Some(switch.leaver).filter(|leaver| *leaver != newcomer);
    record(combat, cause, |combat| {
        if let Some(reason) = why_replaced(combat, newcomer, leaver)
            && let Some(log) = combat.observer.explainer()
        {
            log.working.insert(0, reason);
        }
        let kind = EventKind::Switch {
            who: combat.name(newcomer),
            replaces: leaver.map(|leaver| combat.name(leaver)),
            at: combat.locate(newcomer).map(|(_, square)| square.xy()),
        };
        let line = if leaver.is_some() { Line::Switch } else { Line::ComeIn };
        Entry::new(line, Parties::acting(newcomer, switch.leaver), kind).quiet(quiet)
    })
}

/// Who has sent a reserve in, if it comes in between turns and not by a `Switch` effect.
fn why_replaced(
    combat: &Combat<impl Access>,
    newcomer: CharacterId,
    leaver: Option<CharacterId>,
) -> Option<String> {
    let (state, team) = (&*combat.state, combat.state.roster[newcomer].team);
    let team_name = &combat.program.script.teams[team];
    let Some(leaver) = leaver else {
        return Some(format!("nobody of {team_name} stands, so its first reserve comes in"));
    };
    let is_between_turns =
        state.flow.turn.actor.is_none() && state.flow.round.vacancies.first() == Some(&leaver);
    let choice = match state.policy(leaver) {
        _ if !is_between_turns => return None,
        _ if state.roster.count_reserves(team) == 0 => format!("{team_name} has no other reserve"),
        Policy::Tactics => format!("by its tactics {team_name} sends in its first reserve"),
        Policy::Random => format!("{team_name} picked this reserve at random"),
        Policy::Model | Policy::Driver => format!("the player of {team_name} chose this reserve"),
    };
    Some(format!("{} has fallen, and {choice}", combat.name(leaver)))
}

pub(crate) fn departure(combat: &mut Combat<impl Access>, who: CharacterId, cause: EventId) {
    record(combat, cause, |combat| {
        Entry::new(Line::Leave, Parties::only(who), EventKind::Leave { who: combat.name(who) })
    });
}

/// Records an event that those after it follow from, and keeps its id in one of the log's fields.
fn heading<'a, A: Access>(
    combat: &mut Combat<'a, A>,
    cause: fn(&Log) -> EventId,
    kept_in: fn(&mut Log) -> &mut EventId,
    entry: impl FnOnce(&mut Combat<'a, A>) -> Entry,
) -> EventId {
    let cause = combat.observer.event(cause);
    let id = record(combat, cause, entry);
    combat.observer.note(|log| *kept_in(log) = id);
    id
}

fn fight_name(combat: &Combat<impl Access>) -> Arc<str> {
    combat.state.flow.fight.map_or("".into(), |fight| combat.program.script.fights[fight].name.clone())
}

pub(crate) fn fight_start(combat: &mut Combat<impl Access>) -> EventId {
    let entry = |combat: &mut Combat<_>| {
        Entry::new(Line::FightStart, None, EventKind::FightStart { fight: fight_name(combat) })
            .topic(fight_name(combat))
    };
    heading(combat, |_| 0, |log| &mut log.fight, entry)
}

pub(crate) fn round(combat: &mut Combat<impl Access>) -> EventId {
    let round = combat.state.flow.counters.round;
    combat.observer.note(|log| log.declared.clear());
    let entry = |combat: &mut Combat<_>| {
        Entry::new(Line::Round, None, EventKind::Round { round }).topic(fight_name(combat))
    };
    heading(combat, |log| log.fight, |log| &mut log.round, entry)
}

pub(crate) fn turn(combat: &mut Combat<impl Access>, who: CharacterId) -> EventId {
    let entry = |combat: &mut Combat<_>| {
        Entry::new(Line::Turn, Parties::only(who), EventKind::Turn { who: combat.name(who) })
    };
    heading(combat, |log| log.round, |log| &mut log.turn, entry)
}

pub(crate) fn fight_end(combat: &mut Combat<impl Access>, ending: Ending) -> EventId {
    let entry = |combat: &mut Combat<_>| {
        let outcome = ending.outcome(combat.program);
        let (line, winner) = match &outcome {
            Outcome::Win(team) => (Line::Victory, Some(team.clone())),
            Outcome::Draw => (Line::Draw, None),
            Outcome::Timeout => (Line::Timeout, None),
            Outcome::Undecided => (Line::Stopped, None),
        };
        let rounds = combat.state.flow.counters.round;
        let kind = EventKind::FightEnd { fight: fight_name(combat), rounds, outcome };
        Entry::new(line, None, kind).topic(fight_name(combat)).detail(winner)
    };
    heading(combat, |log| log.fight, |log| &mut log.fight, entry)
}

pub(crate) fn end(combat: &mut Combat<impl Access>, ending: Ending) {
    record(combat, 0, |combat| {
        let (program, flow) = (combat.program, &combat.state.flow);
        let values = program.script.metrics.iter().zip(&flow.results.metrics);
        let metrics = values.map(|(metric, value)| (metric.name.clone(), value.get())).collect();
        let (outcome, actions) = (ending.outcome(program), flow.counters.actions);
        Entry::new(None, None, EventKind::End { outcome, actions, metrics })
    });
}

pub(crate) fn expectation(combat: &mut Combat<impl Access>, check: &Check, holds: bool) {
    record(combat, 0, |combat| {
        let at = combat.program.place(check.that.span);
        Entry::new(None, None, EventKind::Expect { that: check.text.clone(), holds, at })
    });
}

/// A character's numbers.
pub(crate) fn show(combat: &mut Combat<impl Access>, who: CharacterId) {
    record(combat, 0, |combat| {
        let Program { rules, script, .. } = combat.program;
        let content =
            |pool| (rules.pools[pool].name.clone(), combat.characters.pool(who, pool).current().get());
        let (pools, experience) =
            (rules.pools.ids().map(content).collect(), combat.characters.experience(who));
        let bases = combat.characters.get(who).map_or(combat.state.roster[who].profile, Stats::bases);
        let owned = rules.stats.ids().filter(|stat| script.profiles[bases].stats[*stat].is_some());
        let stats = owned.map(|stat| {
            (rules.stats[stat].clone(), combat.eval_for(who).attribute(who, Attribute::Stat(stat)))
        });
        let (stats, level, xp) = (stats.collect(), experience.level(), experience.xp());
        let kind = EventKind::Show { who: combat.name(who), level, xp, pools, stats };
        Entry::new(Line::Show, Parties::only(who), kind)
    });
}

/// Each of a character's items, and their total value.
pub(crate) fn inventory(combat: &mut Combat<impl Access>, who: CharacterId) {
    let (rules, mut total) = (&combat.program.rules, 0);
    let worth = |millionths: i128| {
        i64::try_from(millionths).map_or(millionths as f64 / 1e6, |exact| Fixed::from_millionths(exact).get())
    };
    for index in 0..combat.characters.items(who).len() {
        let Carried { item, count, equipped } = combat.characters.items(who)[index];
        let millionths = i128::from(rules.grants[item].value.millionths()) * i128::from(count);
        total += millionths;
        record(combat, 0, |combat| {
            let (name, value) = (rules.label(item).clone(), worth(millionths));
            let kind = EventKind::Item { who: combat.name(who), item: name, count, value, equipped };
            let entry = Entry::new(Line::Item, Parties::only(who), kind).feature(rules, Some(item), None);
            entry.local(AMOUNT, count.into()).local(DEALT, value)
        });
    }
    record(combat, 0, |combat| {
        let kind = EventKind::Total { who: combat.name(who), value: worth(total) };
        Entry::new(Line::Total, Parties::only(who), kind).local(DEALT, worth(total))
    });
}
