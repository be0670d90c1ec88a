//! What each character does in the mean battle of a sample.

use skirmish_formula::number::sort_key;
use skirmish_lab::{CharacterReport, Sim};

use crate::document::{Bar, Color, Document, Medium, Place, Scale, Table};
use crate::words::{count, fixed, percent, rounded, when};

/// The rows of a table that fit one screen with the others.
pub(super) const BRIEF_ROWS: usize = 8;
pub(super) const DETAILS: &str = "--details";
const MAX_CHARACTERS: usize = 24;
const MAX_ABILITIES: usize = 6;

type Character<'a> = (&'a String, &'a CharacterReport);

/// `source` says where the numbers come from, if not from the document's own battles.
pub(super) fn add(document: &mut Document, sim: &Sim, source: &str) {
    let color =
        |it| team(it).and_then(|team| sim.teams.get_index_of(team)).map_or(Color::Muted, Color::Series);
    let bar = |it, axis, scale, value| Bar::new(axis, scale, value).colored(color(it));
    let mut by_team = Vec::from_iter(&sim.characters);
    by_team.sort_by_cached_key(|it| sort_key(-it.1.damage_dealt));
    by_team
        .sort_by_key(|(_, it)| team(it).and_then(|team| sim.teams.get_index_of(team)).unwrap_or(usize::MAX));
    // A character who is a team by itself has the team's name.
    let members = || {
        characters(by_team.iter().copied())
            .name("", |(name, it)| team(it).filter(|team| *team != name).map_or("", |team| team))
    };
    let damage = members().value("Dealt", |(_, it)| amount(it.damage_dealt)).bars(|(_, it)| Bar {
        parts: damage_parts(it, color(it)),
        ..bar(it, "Damage dealt", Scale::Amount, it.damage_dealt)
    });
    let deaths = members()
        .value("Dies", |(_, it)| percent(it.death_rate, 1))
        .bars(|(_, it)| bar(it, "Share of its battles", Scale::Rate, it.death_rate));
    let totals = characters(&sim.characters)
        .number("Dealt", |(_, it)| fixed(it.damage_dealt, 1))
        .number("Taken", |(_, it)| fixed(it.damage_taken, 1))
        .number("Overkill", |(_, it)| fixed(it.overkill, 1))
        .number("Healing", |(_, it)| fixed(it.healing, 1))
        .number("Turns", |(_, it)| fixed(it.turns, 1))
        .only(Medium::Page)
        .number("Dies", |(_, it)| percent(it.death_rate, 1))
        .name("Mostly with", |(_, it)| match it.abilities.first().filter(|(_, used)| used.damage > 0.0) {
            Some((ability, used)) => format!("{ability} ({})", percent(used.damage / it.damage_dealt, 0)),
            None => String::new(),
        });
    let moves_of = |it: &CharacterReport| [it.passes, it.reactions, it.switches];
    let movers = sim.characters.iter().filter(|(_, it)| moves_of(it) != [0.0; 3]);
    let mut moves = characters(movers).number("Turns", |(_, it)| times(it.turns));
    for (kind, title) in ["Passes", "Reactions", "Switches in"].into_iter().enumerate() {
        let is_made = sim.characters.values().any(|it| moves_of(it)[kind] > 0.0);
        moves = moves.number(title, |(_, it)| when(is_made, times(moves_of(it)[kind])));
    }
    let uses = || {
        sim.characters
            .iter()
            .flat_map(|(who, it)| it.abilities.iter().map(move |(name, used)| (who, name, used)))
    };
    // Each character's cards, those that it most readily plays first.
    let mut cards =
        Vec::from_iter(uses().filter(|(.., used)| used.drawn > 0.0).map(|it| (it, it.2.uses / it.2.drawn)));
    cards.chunk_by_mut(|a, b| a.0.0 == b.0.0).for_each(|deck| deck.sort_by_cached_key(|it| sort_key(-it.1)));
    let cards = Table::of(cards)
        .name("Per battle", |((who, ..), _)| who)
        .name("Card", |((_, card, _), _)| card)
        .number("Drawn", |((.., used), _)| times(used.drawn))
        .number("Played", |((.., used), _)| times(used.uses))
        .value("Rate", |(_, rate)| percent(rate, 0))
        .bars(|((who, ..), rate)| bar(&sim.characters[who], "Played, of those drawn", Scale::Rate, rate))
        // A deck has more kinds of card than a fight has characters.
        .brief(2 * BRIEF_ROWS, DETAILS);
    let abilities = Table::of(uses())
        .name("Character", |(who, ..)| who)
        .name("Using", |(_, ability, _)| ability)
        .number("Uses", |(.., used)| fixed(used.uses, 1))
        .number("Hits", |(.., used)| fixed(used.hits, 1))
        .number("Damage", |(.., used)| fixed(used.damage, 1))
        .number("Overkill", |(.., used)| fixed(used.overkill, 1))
        .number("Healing", |(.., used)| fixed(used.healing, 1));
    let statuses = sim
        .characters
        .iter()
        .flat_map(|(who, it)| it.status_uptime.iter().map(move |(name, up)| (who, name, *up)));
    let statuses = Table::of(statuses)
        .name("Character", |(who, ..)| who)
        .name("Status", |(_, status, _)| status)
        .value("Uptime", |(.., uptime)| percent(uptime, 1))
        .bars(|(who, _, uptime)| bar(&sim.characters[who], "Uptime", Scale::Rate, uptime));

    let means = format!("Means for a battle that the character is in.{source}");
    document.section(Place::HalfPage, "Damage by character and ability", &means).add(damage);
    document
        .section(Place::HalfPage, "Death rates", &format!("How often each is down at the end.{source}"))
        .add(deaths);
    document.section(Place::Body, "Wounds and healing", &means).add(totals);
    document.section(Place::Body, "Passes, reactions and switches", &means).add(moves);
    document.section(Place::Body, "Cards", &means).add(cards);
    document.section(Place::Details, "Abilities", &means).add(abilities);
    document.section(Place::Details, "Statuses", &means).add(statuses);
}

fn characters<'a>(all: impl IntoIterator<Item = Character<'a>>) -> Table<Character<'a>> {
    let table = Table::of(all).name("Per battle", |(name, _)| name).brief(BRIEF_ROWS, DETAILS);
    table.heaviest(MAX_CHARACTERS, "characters, those that deal the least damage", |(_, it)| it.damage_dealt)
}

fn team(character: &CharacterReport) -> Option<&String> {
    character.team.as_ref().or(character.summoned_for.as_ref())
}

/// The abilities that a character's damage comes from.
fn damage_parts(character: &CharacterReport, color: Color) -> Vec<(String, f64, String, Color)> {
    let all = character.abilities.iter().map(|(name, used)| (name.clone(), used.damage));
    let mut parts = Vec::from_iter(all.filter(|(_, damage)| *damage > 0.0));
    if parts.len() > MAX_ABILITIES {
        let rest = parts.split_off(MAX_ABILITIES);
        parts.push((count(rest.len() as u64, "other"), rest.iter().map(|(_, damage)| damage).sum()));
    }
    parts.into_iter().map(|(name, damage)| (name, damage, amount(damage), color)).collect()
}

/// One decimal, so that columns line up, unless that would hide the number.
fn amount(value: f64) -> String {
    if value == 0.0 || value >= 0.1 { fixed(value, 1) } else { rounded(value) }
}

/// Two decimals, unless that would show what is rare as never.
fn times(value: f64) -> String {
    if value > 0.0 && value < 0.005 { "<0.01".into() } else { fixed(value, 2) }
}
