//! `sim` and `merge`

use skirmish_lab::{CharacterReport, Sim, wilson};

use super::expectations::judgement_line;
use crate::look::Look;
use crate::report::Report;
use crate::sheet::{Field, csv};
use crate::table::Align::{Bar, Left, Right};
use crate::table::{Cell, Table, heading, paragraphs, wrap};
use crate::words::{Digits, count, first_few, fixed, grouped, percent, rounded};
use crate::{breakdown, verdict};

/// The rows of a table that fit one screen with the others.
const BRIEF_ROWS: usize = 8;

impl Report for Sim {
    fn text(&self, look: Look) -> String {
        sections(self, BRIEF_ROWS, look)
    }

    /// One number a row, which a spreadsheet can pivot any way.
    fn csv(&self) -> String {
        let mut rows: Vec<Vec<Field>> = Vec::new();
        let mut add = |path: [&str; 3], measures: &[(&str, f64)]| {
            rows.extend(measures.iter().map(|(measure, value)| {
                path.into_iter().chain([*measure]).map(Field::from).chain([(*value).into()]).collect()
            }));
        };
        let totals = [
            ("battles", self.battles),
            ("partial", self.partial.into()),
            ("draws", self.draws),
            ("timeouts", self.timeouts),
            ("undecided", self.undecided),
        ];
        add(["battle", "", ""], &totals.map(|(measure, total)| (measure, total as f64)));
        add(["battle", "", ""], &[("mean_actions", self.mean_actions), ("mean_rounds", self.rounds.mean)]);
        let precise = self.precision.map(|precision| ("precision_reached", precision.reached.into()));
        add(["battle", "", ""], precise.as_slice());
        for (name, team) in &self.teams {
            add(
                ["team", name, ""],
                &[
                    ("wins", team.wins as f64),
                    ("win_rate", team.win_rate),
                    ("low", team.interval[0]),
                    ("high", team.interval[1]),
                ],
            );
        }
        for (name, character) in &self.characters {
            let CharacterReport { damage_dealt, damage_taken, overkill, healing, death_rate, .. } =
                *character;
            add(
                ["character", name, ""],
                &[
                    ("damage_dealt", damage_dealt),
                    ("damage_taken", damage_taken),
                    ("overkill", overkill),
                    ("healing", healing),
                    ("death_rate", death_rate),
                ],
            );
            let moves = [
                ("passes", character.passes),
                ("reactions", character.reactions),
                ("switches", character.switches),
            ];
            add(["character", name, ""], &Vec::from_iter(moves.into_iter().filter(|(_, mean)| *mean > 0.0)));
            for (ability, used) in &character.abilities {
                add(
                    ["ability", name, ability],
                    (used.drawn > 0.0).then_some(("drawn", used.drawn)).as_slice(),
                );
                add(
                    ["ability", name, ability],
                    &[
                        ("uses", used.uses),
                        ("hits", used.hits),
                        ("damage", used.damage),
                        ("overkill", used.overkill),
                        ("healing", used.healing),
                    ],
                );
            }
            character
                .status_uptime
                .iter()
                .for_each(|(status, uptime)| add(["status", name, status], &[("uptime", *uptime)]));
        }
        for fight in &self.fights {
            let rounds = &fight.rounds;
            add(
                ["fight", &fight.name, ""],
                &[
                    ("reached", fight.reached),
                    ("rounds_p5", rounds.p5 as f64),
                    ("rounds_p50", rounds.p50 as f64),
                    ("rounds_p95", rounds.p95 as f64),
                ],
            );
            for (name, team) in &fight.teams {
                add(
                    ["fight", &fight.name, name],
                    &[("win_rate", team.win_rate), ("health_left", team.health_left)],
                );
                add(["fight", &fight.name, name], team.mana_left.map(|mana| ("mana_left", mana)).as_slice());
            }
        }
        for (name, metric) in &self.metrics {
            add(
                ["metric", name, ""],
                &[("mean", metric.mean), ("low", metric.interval[0]), ("high", metric.interval[1])],
            );
            add(
                ["metric", name, ""],
                &[
                    ("min", metric.min),
                    ("p5", metric.p5),
                    ("p50", metric.p50),
                    ("p95", metric.p95),
                    ("max", metric.max),
                ],
            );
        }
        self.found
            .iter()
            .flat_map(|found| &found.battles)
            .for_each(|number| add(["found", "", ""], &[("battle", *number as f64)]));
        csv(["section", "name", "part", "measure", "value"], rows)
    }
}

/// The text with nothing left out, and with each character's abilities and statuses.
pub fn sim_details(sim: &Sim, look: Look) -> String {
    let mut abilities = Table::new([
        ("Character", Left),
        ("Using", Left),
        ("Uses", Right),
        ("Hits", Right),
        ("Damage", Right),
        ("Overkill", Right),
        ("Healing", Right),
    ]);
    let mut statuses = Table::new([("Character", Left), ("Status", Left), ("Uptime", Right), ("", Bar)]);
    for (name, character) in &sim.characters {
        for (ability, used) in &character.abilities {
            abilities.row(
                [name.into(), ability.into()].into_iter().chain(
                    [used.uses, used.hits, used.damage, used.overkill, used.healing]
                        .map(|value| fixed(value, 1).into()),
                ),
            );
        }
        character.status_uptime.iter().for_each(|(status, uptime)| {
            statuses.row([name.into(), status.into(), percent(*uptime, 1).into(), Cell::Share(*uptime)])
        });
    }
    paragraphs([sections(sim, usize::MAX, look), abilities.render(look), statuses.render(look)])
}

fn sections(sim: &Sim, most: usize, look: Look) -> String {
    let length = format!(
        "Seed {}. A battle takes {} rounds and {} actions on average.",
        sim.seed,
        rounded(sim.rounds.mean),
        rounded(sim.mean_actions)
    );
    // A deck has more kinds of card than a fight has characters.
    let tables = [
        (outcomes(sim), 1),
        (characters(sim), 1),
        (moves(sim), 1),
        (cards(sim), 2),
        (fights(sim), 1),
        (metrics(sim), 1),
    ]
    .map(|(table, room)| table.render_first(most.saturating_mul(room), "--details", look));
    paragraphs(
        [heading(&verdict::sim(sim), look) + &wrap(&length, 0, look)]
            .into_iter()
            .chain(tables)
            .chain([notes(sim, most, look)]),
    )
}

fn outcomes(sim: &Sim) -> Table {
    let mut table = Table::new([
        ("Outcome", Left),
        ("Battles", Right),
        ("Rate", Right),
        ("95% interval", Right),
        ("", Bar),
    ]);
    let others = [("draw", sim.draws), ("timeout", sim.timeouts), ("undecided", sim.undecided)]
        .into_iter()
        .filter(|(_, battles)| *battles > 0);
    let mut rows: Vec<_> = sim
        .teams
        .iter()
        .map(|(name, team)| (format!("{name} wins"), team.wins))
        .chain(others.map(|(name, battles)| (name.into(), battles)))
        .collect();
    if rows.len() > BRIEF_ROWS {
        rows.sort_by_key(|(_, battles)| std::cmp::Reverse(*battles));
    }
    let usual = Digits::of(true).finer(u8::from(sim.battles >= 200_000));
    let digits =
        rows.iter().fold(usual, |digits, (_, battles)| digits.telling(wilson(*battles, sim.battles)));
    for (name, battles) in rows {
        let rate = battles as f64 / sim.battles.max(1) as f64;
        table.row([
            name.into(),
            grouped(battles).into(),
            digits.show(rate).into(),
            digits.span(wilson(battles, sim.battles)).into(),
            Cell::Share(rate),
        ]);
    }
    table
}

fn characters(sim: &Sim) -> Table {
    let mut table = Table::new([
        ("Per battle", Left),
        ("Dealt", Right),
        ("Taken", Right),
        ("Overkill", Right),
        ("Healing", Right),
        ("Dies", Right),
        ("Mostly with", Left),
    ]);
    for (name, character) in &sim.characters {
        let amounts = [character.damage_dealt, character.damage_taken, character.overkill, character.healing]
            .map(|amount| Cell::from(fixed(amount, 1)));
        let best = character.abilities.first().filter(|(_, used)| used.damage > 0.0);
        let best = best.map_or(String::new(), |(ability, used)| {
            format!("{ability} ({})", percent(used.damage / character.damage_dealt, 0))
        });
        table.row(
            [name.into()]
                .into_iter()
                .chain(amounts)
                .chain([percent(character.death_rate, 1).into(), best.into()]),
        );
    }
    table
}

fn moves(sim: &Sim) -> Table {
    let (titles, rows) = breakdown::moves(sim);
    let mut table =
        Table::new([("Per battle", Left)].into_iter().chain(titles.into_iter().map(|title| (title, Right))));
    rows.into_iter().for_each(|row| table.row(row.into_iter().map(Cell::from)));
    table
}

fn cards(sim: &Sim) -> Table {
    let mut table = Table::new([
        ("Per battle", Left),
        ("Card", Left),
        ("Drawn", Right),
        ("Played", Right),
        ("Rate", Right),
        ("", Bar),
    ]);
    for card in breakdown::cards(sim) {
        let cells = [card.holder.into(), card.name.into()].into_iter().chain(card.figures().map(Cell::from));
        table.row(cells.chain([Cell::Share(card.rate())]));
    }
    table
}

fn fights(sim: &Sim) -> Table {
    let mut table = Table::new([
        ("Fight", Left),
        ("Reached", Right),
        ("Rounds 5/50/95%", Right),
        ("Team", Left),
        ("Wins", Right),
        ("Health left", Right),
        ("Mana left", Right),
    ]);
    for fight in &sim.fights {
        let rounds = if fight.reached > 0.0 {
            format!("{} / {} / {}", fight.rounds.p5, fight.rounds.p50, fight.rounds.p95)
        } else {
            String::new()
        };
        let mut head = [fight.name.clone(), percent(fight.reached, 1), rounds];
        // A team that was wiped out in an earlier fight has no part in this one.
        for (name, team) in
            fight.teams.iter().filter(|(_, team)| team.win_rate > 0.0 || team.health_left > 0.0)
        {
            let rest = [
                name.clone(),
                percent(team.win_rate, 1),
                percent(team.health_left, 0),
                team.mana_left.map_or(String::new(), |mana| percent(mana, 0)),
            ];
            table.row(std::mem::take(&mut head).into_iter().chain(rest).map(Cell::from));
        }
        if !head[1].is_empty() {
            table.row(head.map(Cell::from));
        }
    }
    table
}

fn metrics(sim: &Sim) -> Table {
    let mut table = Table::new([
        ("Metric", Left),
        ("Mean", Right),
        ("95% interval", Right),
        ("Min", Right),
        ("5%", Right),
        ("Median", Right),
        ("95%", Right),
        ("Max", Right),
    ]);
    for (name, metric) in &sim.metrics {
        let digits = Digits::of(false).telling(metric.interval);
        let spread = [metric.min, metric.p5, metric.p50, metric.p95, metric.max].map(rounded);
        table.row(
            [name.clone(), digits.show(metric.mean), digits.span(metric.interval)]
                .into_iter()
                .chain(spread)
                .map(Cell::from),
        );
    }
    table
}

fn notes(sim: &Sim, most: usize, look: Look) -> String {
    let mut lines = Vec::new();
    let unused: Vec<_> =
        verdict::never_fired(sim).iter().map(|(what, path)| format!("{what} ({path})")).collect();
    if !unused.is_empty() {
        lines.push(format!("Never fired: {}", first_few(&unused, most / 2)));
    }
    for check in &sim.checks {
        lines.extend(check.first_failure.map(|first| {
            format!("FAILED in {}, first in battle {first}: {}", count(check.failures, "battle"), check.that)
        }));
    }
    lines.extend(sim.expectations.iter().map(judgement_line));
    let replays =
        [("typical", sim.replays.typical), ("closest", sim.replays.closest), ("upset", sim.replays.upset)];
    let replays: Vec<String> =
        replays.into_iter().filter_map(|(kind, number)| Some(format!("{} ({kind})", number?))).collect();
    if let Some(found) = &sim.found {
        let numbers: Vec<String> = found.battles.iter().map(u64::to_string).collect();
        let which = if found.count > numbers.len() as u64 { "the first are" } else { "replay" };
        let list = if numbers.is_empty() {
            String::new()
        } else {
            format!("; {which}, with `run --battle`: {}", numbers.join(" "))
        };
        lines.push(format!("`{}` holds in {}{list}", found.formula, count(found.count, "battle")));
    } else if !replays.is_empty() {
        lines.push(format!("Replay with `run --battle`: {}", replays.join(", ")));
    }
    lines.iter().map(|line| wrap(line, 2, look)).collect()
}
