//! `sim` and `merge`

use skirmish_formula::number::plain;
use skirmish_lab::{Estimate, Sim, wilson};

use super::breakdown::{self, BRIEF_ROWS, DETAILS};
use super::histogram::histogram;
use super::phrases::{self, NOTHING_KNOWN, WHISKERS};
use super::runs;
use super::training::practice_notes;
use crate::document::{Bar, Block, Document, Medium, Place, Scale, Table};
use crate::html::provenance::Provenance;
use crate::html::{battles, falls};
use crate::look::Look;
use crate::report::Report;
use crate::sheet::{csv, measured};
use crate::text::Writer;
use crate::words::{Digits, count, fixed, grouped, percent, rounded, when};

pub(super) const MAX_OUTCOMES: usize = 24;

/// The text with nothing left out, and with each character's abilities and statuses.
pub fn sim_details(sim: &Sim, look: Look) -> String {
    Writer { look, in_full: true }.document(&sim.document(&Provenance::default()))
}

impl Report for Sim {
    fn document(&self, provenance: &Provenance) -> Document {
        let (mut document, rounds) = (Document::new("Simulation", headline(self)), &self.rounds);
        let [mean, actions] = [rounds.mean, self.mean_actions].map(rounded);
        document.lead =
            format!("Seed {}. A battle takes {mean} rounds and {actions} actions on average.", self.seed);
        document.figures([
            ("Battles", grouped(self.battles)),
            ("Median rounds", grouped(rounds.p50)),
            ("Rounds, 5th to 95th percentile", [rounds.p5, rounds.p95].map(grouped).join(" to ")),
            ("Mean actions", actions),
        ]);
        document.section(Place::Body, "Who wins", WHISKERS).add(outcomes(self));
        let checks = self.checks.iter().filter_map(|check| {
            let (battles, first) = (count(check.failures, "battle"), check.first_failure?);
            Some(phrases::failure(format!("in {battles}, first in battle {first}: {}", check.that)))
        });
        document
            .section(Place::Notes, "Expectations", "")
            .extend(checks.chain(self.expectations.iter().map(phrases::judged)));
        runs::add_run(&mut document, self.run.as_ref(), 1);
        runs::add_choices(&mut document, &self.choices, 1);
        if let Some(run) = &provenance.replay {
            document.has_player = true;
            document.picture(battles::render(self, run, &provenance.replays));
        }
        let lengths = rounds.histogram.iter().map(|(rounds, battles)| (*rounds, rate(self, *battles).value));
        document
            .section(Place::Page, "How long it takes", "")
            .extend(histogram("Rounds in the battle", lengths));
        breakdown::add(&mut document, self, "");
        document
            .section(Place::Body, "Fight by fight", "Means for the battles that reach each fight.")
            .add(fights(self));
        document.picture(falls::render(self, ""));
        document.section(Place::Body, "Metrics", "Read at the end of each battle.").add(metrics(self));
        let tactics = self.never_fired.tactics.iter().map(|it| format!("{} ({})", it.action, it.path));
        let triggers = self.never_fired.triggers.iter().map(|it| format!("on {} ({})", it.on, it.path));
        let unused = Some(Vec::from_iter(tactics.chain(triggers))).filter(|rules| !rules.is_empty());
        let lead = "Tactics and triggers that took part, and that no battle used.";
        document
            .section(Place::Notes, "Unused rules", lead)
            .extend(unused.map(|it| Block::Names("Never fired", it)));
        document.notes(
            practice_notes(self.lineup.iter().flat_map(|it| &it.practice))
                .chain([runs::caveat(&self.choices), replays(self)]),
        );
        document
    }

    /// One number a row, which a spreadsheet can pivot any way.
    fn csv(&self) -> String {
        let mut rows = Vec::new();
        let mut add =
            |path: [&str; 3], names: &str, values: &[f64]| rows.extend(measured(path, names, values));
        let battle = ["battle", "", ""];
        let totals = [self.battles, self.partial.into(), self.draws, self.timeouts, self.undecided];
        add(battle, "battles partial draws timeouts undecided", &totals.map(|total| total as f64));
        add(battle, "mean_actions mean_rounds", &[self.mean_actions, self.rounds.mean]);
        add(battle, "precision_reached", self.precision.map(|it| it.reached.into()).as_slice());
        for (name, it) in &self.teams {
            let [low, high] = it.interval;
            add(["team", name, ""], "wins win_rate low high", &[it.wins as f64, it.win_rate, low, high]);
        }
        let if_any = |mean: f64| Vec::from_iter((mean > 0.0).then_some(mean));
        for (name, it) in &self.characters {
            let totals = [it.damage_dealt, it.damage_taken, it.overkill, it.healing, it.death_rate];
            add(["character", name, ""], "damage_dealt damage_taken overkill healing death_rate", &totals);
            for (kind, mean) in
                [("passes", it.passes), ("reactions", it.reactions), ("switches", it.switches)]
            {
                add(["character", name, ""], kind, &if_any(mean));
            }
            for (ability, used) in &it.abilities {
                let totals = [used.uses, used.hits, used.damage, used.overkill, used.healing];
                add(["ability", name, ability], "drawn", &if_any(used.drawn));
                add(["ability", name, ability], "uses hits damage overkill healing", &totals);
            }
            for (status, uptime) in &it.status_uptime {
                add(["status", name, status], "uptime", &[*uptime]);
            }
        }
        for fight in &self.fights {
            let rounds = [fight.rounds.p5, fight.rounds.p50, fight.rounds.p95].map(|rounds| rounds as f64);
            add(["fight", &fight.name, ""], "reached", &[fight.reached]);
            add(["fight", &fight.name, ""], "fought", fight.fought.as_slice());
            add(["fight", &fight.name, ""], "rounds_p5 rounds_p50 rounds_p95", &rounds);
            for (name, team) in &fight.teams {
                add(["fight", &fight.name, name], "win_rate health_left", &[team.win_rate, team.health_left]);
                add(["fight", &fight.name, name], "mana_left", team.mana_left.as_slice());
            }
        }
        for (path, measure, value) in runs::figures(self.run.as_ref(), &self.choices) {
            add(path.each_ref().map(String::as_str), measure, &[value]);
        }
        for (name, it) in &self.metrics {
            add(["metric", name, ""], "mean low high", &[it.mean, it.interval[0], it.interval[1]]);
            add(["metric", name, ""], "min p5 p50 p95 max", &[it.min, it.p5, it.p50, it.p95, it.max]);
        }
        for number in self.found.iter().flat_map(|found| &found.battles) {
            add(["found", "", ""], "battle", &[*number as f64]);
        }
        csv(false, ["section", "name", "part", "measure", "value"], rows)
    }
}

fn rate(sim: &Sim, battles: u64) -> Estimate {
    Estimate { value: battles as f64 / sim.battles.max(1) as f64, interval: wilson(battles, sim.battles) }
}

fn headline(sim: &Sim) -> String {
    if sim.battles == 0 {
        return NOTHING_KNOWN.into();
    }
    let others = [sim.draws, sim.timeouts, sim.undecided].map(|battles| rate(sim, battles).value);
    let wins = sim.teams.iter().map(|(team, report)| (team.as_str(), report.win_rate));
    let short = sim.precision.filter(|precision| !precision.reached && !sim.partial);
    let short = short
        .map(|it| format!(" -n ran out before the precision of {} points was reached.", plain(it.points)));
    let outcome = phrases::outcome(wins, others, 1, &count(sim.battles, "battle"))
        + &phrases::playing(sim.lineup.as_ref());
    format!("{outcome}{}.{}", phrases::partial(sim.partial), short.unwrap_or_default())
}

fn outcomes(sim: &Sim) -> Block {
    let wins = sim.teams.iter().map(|(team, report)| (team.as_str(), report.wins));
    let mut rows = phrases::outcomes(wins, [sim.draws, sim.timeouts, sim.undecided]);
    if rows.len() > BRIEF_ROWS {
        rows.sort_by_key(|(_, battles, _)| std::cmp::Reverse(*battles));
    }
    let usual = Digits::of(true).finer(u8::from(sim.battles >= 200_000));
    let digits =
        rows.iter().fold(usual, |digits, (_, battles, _)| digits.telling(rate(sim, *battles).interval));
    Table::of(&rows)
        .name("Outcome", |(name, ..)| name)
        .number("Battles", |(_, battles, _)| grouped(*battles))
        .estimate("Rate", |(_, battles, _)| (digits, rate(sim, *battles)))
        .bars(|(_, battles, color)| {
            Bar::of("Share of battles", Scale::Rate, rate(sim, *battles)).colored(*color)
        })
        .brief(BRIEF_ROWS, DETAILS)
        .heaviest(MAX_OUTCOMES, "outcomes, the rarest", |(_, battles, _)| *battles as f64)
        .into()
}

fn fights(sim: &Sim) -> Block {
    let mut rows = Vec::new();
    for fight in &sim.fights {
        // A team that was wiped out in an earlier fight has no part in this one.
        let mut teams = fight.teams.iter().filter(|(_, team)| team.win_rate > 0.0 || team.health_left > 0.0);
        rows.push((Some(fight), teams.next()));
        rows.extend(teams.map(|team| (None, Some(team))));
    }
    let share = |share: Option<f64>, decimals| share.map_or(String::new(), |it| percent(it, decimals));
    Table::of(
        rows.into_iter()
            .map(|(fight, team)| (fight, fight.filter(|it| it.reached > 0.0).map(|it| &it.rounds), team)),
    )
    .name("Fight", |(fight, ..)| fight.map_or("", |it| &it.name))
    .number("Reached", |(fight, ..)| share(fight.map(|it| it.reached), 1))
    .number("Times a run", |(fight, ..)| {
        fight.and_then(|it| it.fought).map_or(String::new(), |it| fixed(it, 2))
    })
    .number("Mean rounds", |(_, rounds, _)| rounds.map_or(String::new(), |it| fixed(it.mean, 1)))
    .only(Medium::Page)
    .number("Rounds 5/50/95%", |(_, rounds, _)| {
        rounds.map_or(String::new(), |it| format!("{} / {} / {}", it.p5, it.p50, it.p95))
    })
    .name("Team", |(.., team)| team.map_or("", |(name, _)| name))
    .number("Wins", |(.., team)| share(team.map(|(_, it)| it.win_rate), 1))
    .number("Health left", |(.., team)| share(team.map(|(_, it)| it.health_left), 0))
    .number("Mana left", |(.., team)| share(team.and_then(|(_, it)| it.mana_left), 0))
    .brief(BRIEF_ROWS, DETAILS)
    .into()
}

fn metrics(sim: &Sim) -> Block {
    Table::of(&sim.metrics)
        .name("Metric", |(name, _)| name)
        .estimate("Mean", |(_, it)| (Digits::of(false), Estimate { value: it.mean, interval: it.interval }))
        .number("Min", |(_, it)| rounded(it.min))
        .number("5%", |(_, it)| rounded(it.p5))
        .number("Median", |(_, it)| rounded(it.p50))
        .number("95%", |(_, it)| rounded(it.p95))
        .number("Max", |(_, it)| rounded(it.max))
        .brief(BRIEF_ROWS, DETAILS)
        .into()
}

/// The battles that `--find` found, or else those that are worth a look.
fn replays(sim: &Sim) -> String {
    if let Some(found) = &sim.found {
        let numbers = Vec::from_iter(found.battles.iter().map(u64::to_string));
        let which = if found.count > numbers.len() as u64 { "the first are" } else { "replay" };
        let list =
            when(!numbers.is_empty(), format!("; {which}, with `run --battle`: {}", numbers.join(" ")));
        return format!("`{}` holds in {}{list}", found.formula, count(found.count, "battle"));
    }
    let all =
        [("typical", sim.replays.typical), ("closest", sim.replays.closest), ("upset", sim.replays.upset)];
    let all =
        Vec::from_iter(all.into_iter().filter_map(|(kind, number)| Some(format!("{} ({kind})", number?))));
    when(!all.is_empty(), format!("Replay with `run --battle`: {}", all.join(", ")))
}
