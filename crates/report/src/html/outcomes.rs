//! The pages of `sim` and `odds`.

use maud::{Markup, html};
use skirmish_lab::{CharacterReport, Judgement, Odds, Sim, wilson};

use super::bars::{self, Bar};
use super::chart::{Axis, Chart, Color, Mark, Ticks};
use super::frame::{figures, left_out, name, section, sentence, table};
use super::page::{Document, Page, Provenance};
use super::replay::PLAYER;
use super::{battles, falls};
use crate::words::{Digits, count, fixed, grouped, percent, rounded};
use crate::{breakdown, verdict};

/// Exact odds, with a sample of the same scenario for the breakdowns that are not worked out exactly.
#[derive(Clone, Copy, Debug)]
pub struct OddsWithSample<'a>(pub &'a Odds, pub &'a Sim);

const MAX_TEAMS: usize = 24;
const MAX_CHARACTERS: usize = 24;
const MAX_ABILITIES: usize = 6;
const MAX_ROWS: usize = 50;
const MAX_FIGHT_CHARTS: usize = 6;
const MAX_OPENINGS: usize = 8;
const MAX_COLUMNS: u64 = 60;
const OTHER_ENDINGS: [&str; 3] = ["Draw", "Timeout", "Undecided"];

impl Page for Sim {
    fn html(&self, provenance: &Provenance) -> String {
        let teams = self.teams.iter().map(|(team, wins)| Bar::rate(team, wins.win_rate, Some(wins.interval)));
        let share = |battles: u64| battles as f64 / self.battles.max(1) as f64;
        let others = OTHER_ENDINGS.into_iter().zip([self.draws, self.timeouts, self.undecided]);
        let others = others
            .map(|(ending, battles)| Bar::rate(ending, share(battles), Some(wilson(battles, self.battles))));
        let lengths: Vec<_> =
            self.rounds.histogram.iter().map(|(rounds, battles)| (*rounds, share(*battles))).collect();
        let body = html! {
            (figures(&[
                ("Battles", grouped(self.battles)),
                ("Median rounds", grouped(self.rounds.p50)),
                ("Rounds, 5th to 95th percentile", format!("{} to {}", grouped(self.rounds.p5), grouped(self.rounds.p95))),
                ("Mean actions", rounded(self.mean_actions)),
            ]))
            (section("Who wins", "Whiskers are 95% intervals.", endings(teams.collect(), others)))
            (expectations(self))
            @if let Some(run) = &provenance.replay { (battles::render(self, run, &provenance.replays)) }
            (section("How long it takes", "", histogram("Rounds in the battle", &lengths)))
            (fights(self))
            (characters(self, ""))
            (falls::render(self, ""))
            (metrics(self))
            (unused(self))
        };
        let player = provenance.replay.is_some().then_some(PLAYER);
        Document { player, ..Document::new("Simulation", verdict::sim(self), body) }.render(provenance)
    }
}

impl Page for OddsWithSample<'_> {
    fn html(&self, provenance: &Provenance) -> String {
        let Self(odds, sample) = self;
        let exact = |label: &str, rate| Bar::new(label, rate, percent(rate, 4));
        let teams = odds.teams.iter().map(|(team, odds)| exact(team, odds.win_rate));
        let others = OTHER_ENDINGS.into_iter().zip([odds.draw_rate, odds.timeout_rate, odds.undecided_rate]);
        let others = others.map(|(ending, rate)| exact(ending, rate));
        let means = odds.metrics.iter().take(MAX_ROWS).map(|(name, metric)| {
            let quantiles = [0.0, 0.05, 0.5, 0.95, 1.0].map(|share| quantile(&metric.distribution, share));
            [name.clone(), rounded(metric.mean)].into_iter().chain(quantiles.map(rounded)).collect()
        });
        let source = format!(" Not exact: from a sample of {}.", count(sample.battles, "battle"));
        let body = html! {
            (figures(&[
                ("Mean rounds", rounded(odds.mean_rounds)),
                ("Mean actions", rounded(odds.mean_actions)),
                ("States", grouped(odds.states as u64)),
            ]))
            (section("Who wins", "These chances are exact, so they have no intervals.", endings(teams.collect(), others)))
            @if odds.expect_failure_rate > 0.0 {
                (section("Expectations", "", html! {
                    p { "The chance that an Expect action fails is " (percent(odds.expect_failure_rate, 4)) "." }
                }))
            }
            (openings(odds))
            @for fight in odds.fights.iter().take(MAX_FIGHT_CHARTS) {
                @let lengths: Vec<_> = fight.rounds.iter().map(|(rounds, chance)| (u64::from(*rounds), *chance)).collect();
                @let lead = format!("Exact, for the battles that reach it: {}% of them.", rounded(fight.reached * 100.0));
                (section(&format!("How long {} takes", name(&fight.name)), &lead, histogram("Rounds in the fight", &lengths)))
            }
            (left_out(odds.fights.len(), MAX_FIGHT_CHARTS, "fights"))
            @if !odds.metrics.is_empty() {
                (section("Metrics", "Exact.", html! {
                    (table(&["Metric", "Mean", "Least", "5%", "Median", "95%", "Most"], means))
                    (left_out(odds.metrics.len(), MAX_ROWS, "metrics"))
                }))
            }
            (characters(sample, &source))
            (falls::render(sample, &source))
        };
        Document::new("Exact odds", verdict::odds(odds), body).render(provenance)
    }
}

/// The lowest value of a distribution at or below which lies this share of it.
fn quantile(distribution: &[(f64, f64)], share: f64) -> f64 {
    let mut below = 0.0;
    let reached = distribution.iter().find(|(_, chance)| {
        below += chance;
        share < 1.0 && below >= share - 1e-12
    });
    reached.or(distribution.last()).map_or(0.0, |(value, _)| *value)
}

/// The likeliest first decisions of best play.
fn openings(odds: &Odds) -> Markup {
    let all = odds.opening.as_deref().unwrap_or_default();
    html! {
        @if !all.is_empty() {
            (section("The first decision", "What each move is worth, if best play follows it.", html! {
                @for opening in all.iter().take(MAX_OPENINGS) {
                    p { (sentence(&format!("In {} of battles, for {}", percent(opening.probability, 2), verdict::situation(opening)))) }
                    (table(&["Move", "Value", "Made"], opening.moves.iter().take(MAX_ROWS).map(|it| {
                        vec![it.name(), verdict::worth(odds, it.value), verdict::when_made(it)]
                    })))
                    (left_out(opening.moves.len(), MAX_ROWS, "moves"))
                }
                (left_out(all.len(), MAX_OPENINGS, "situations, the least likely"))
            }))
        }
    }
}

/// Each team's wins, and those of the other endings that occur.
fn endings(teams: Vec<Bar>, others: impl Iterator<Item = Bar>) -> Markup {
    let mut teams: Vec<_> =
        teams.into_iter().zip(0..).map(|(bar, index)| bar.colored(Color::Series(index))).collect();
    let total = teams.len();
    if total > MAX_TEAMS {
        teams.sort_by(|a, b| b.value.total_cmp(&a.value));
    }
    let teams = teams.into_iter().take(MAX_TEAMS);
    let others = others.filter(|bar| bar.value > 0.0).map(|bar| bar.colored(Color::Muted));
    html! {
        (bars::rates("Share of battles", &teams.chain(others).collect::<Vec<_>>()))
        (left_out(total, MAX_TEAMS, "teams, those that win least"))
    }
}

/// The share of each number of rounds, which come in order.
fn histogram(title: &str, lengths: &[(u64, f64)]) -> Markup {
    /// Exact odds have long tails, whose columns would be too low to see.
    const VISIBLE: f64 = 1e-4;
    let highest = lengths.iter().map(|(_, share)| *share).fold(0.0, f64::max);
    let mut visible =
        lengths.iter().filter(|(_, share)| *share >= highest * VISIBLE).map(|(rounds, _)| *rounds);
    let Some(first) = visible.next() else { return html! { p { "No battle gets this far." } } };
    let last = visible.next_back().unwrap_or(first);
    let width = (last - first) / MAX_COLUMNS + 1;
    let (mut shares, mut beyond) = (vec![0.0; ((last - first) / width + 1) as usize], 0.0);
    for (rounds, share) in lengths {
        match (first..=last).contains(rounds) {
            true => shares[((rounds - first) / width) as usize] += share,
            false => beyond += share,
        }
    }
    let column = |(share, index): (&f64, u64)| {
        let (from, width) = ((first + index * width) as f64 - 0.5, width as f64);
        ([from + 0.08 * width, from + 0.92 * width], *share)
    };
    let columns: Vec<_> = shares.iter().zip(0..).map(column).collect();
    let ends = columns
        .iter()
        .flat_map(|(sides, _)| *sides)
        .chain([(first as f64 - 1.0).max(0.0), last as f64 + 1.0]);
    let title = if width > 1 { format!("{title}, {width} to a column") } else { title.into() };
    let chart = Chart {
        x: Axis::over(&title, Ticks::Whole, ends),
        y: Axis::over("Share of battles", Ticks::Percent, shares.iter().copied().chain([0.0])).padded(),
        marks: vec![(Color::default(), Mark::Columns(columns))],
        legend: Vec::new(),
    };
    html! {
        (chart.render())
        @if beyond > 0.0 { p.left-out { "Left out: rarer lengths, " (percent(beyond, 3)) " of battles in all." } }
    }
}

fn characters(sim: &Sim, source: &str) -> Markup {
    let mut shown: Vec<_> = sim.characters.iter().collect();
    shown.sort_by(|a, b| b.1.damage_dealt.total_cmp(&a.1.damage_dealt));
    shown.truncate(MAX_CHARACTERS);
    let team_of = |character: &CharacterReport| sim.teams.get_index_of(team(character)?);
    shown.sort_by_key(|(_, character)| team_of(character).unwrap_or(usize::MAX));
    // One who is a team by itself has the team's name.
    let team_name =
        |who: &str, character: &CharacterReport| team(character).cloned().filter(|team| team != who);
    let of_team = |who: &str, character: &CharacterReport, bar: Bar| Bar {
        caption: team_name(who, character).filter(|_| !bar.part).map_or(String::new(), |team| name(&team)),
        color: team_of(character).map_or(Color::Muted, Color::Series),
        ..bar
    };
    let note = left_out(sim.characters.len(), MAX_CHARACTERS, "characters, those that deal the least damage");
    let damage: Vec<_> = shown
        .iter()
        .flat_map(|(name, character)| {
            damage(name, character).into_iter().map(|bar| of_team(name, character, bar))
        })
        .collect();
    let deaths: Vec<_> = shown
        .iter()
        .map(|(name, character)| of_team(name, character, Bar::rate(name, character.death_rate, None)))
        .collect();
    let totals = shown.iter().map(|(name, character)| {
        let amounts = [character.damage_taken, character.healing, character.overkill, character.turns];
        let team = team_name(name, character).map_or(String::new(), |team| format!(" ({team})"));
        [format!("{name}{team}")].into_iter().chain(amounts.map(mean)).collect()
    });
    let ((titles, moves), cards) = (breakdown::moves(sim), breakdown::cards(sim));
    let card_bars = Vec::from_iter(cards.iter().take(MAX_ROWS).map(|card| {
        let [drawn, played, rate] = card.figures();
        Bar {
            caption: name(card.holder),
            detail: format!("{played} of {drawn}"),
            color: team_of(&sim.characters[card.holder]).map_or(Color::Muted, Color::Series),
            ..Bar::new(card.name, card.rate(), rate)
        }
    }));
    let lead = |lead: &str| format!("{lead}{source}");
    html! {
        .columns {
            (section("Damage by character and ability", &lead("Means for a battle that the character is in."), html! {
                (bars::amounts("Damage dealt", &damage)) (note)
            }))
            .stack {
                (section("Death rates", &lead("How often each is down at the end."), html! {
                    (bars::rates("Share of its battles", &deaths)) (note)
                }))
                (section("Wounds and healing", &lead("Means for a battle."), html! {
                    (table(&["Character", "Taken", "Healing", "Overkill", "Turns"], totals)) (note)
                }))
            }
        }
        @if !moves.is_empty() {
            (section("Passes, reactions and switches", &lead("Means for a battle."), html! {
                (table(&[&["Character"], &titles[..]].concat(), moves.iter().take(MAX_ROWS).cloned()))
                (left_out(moves.len(), MAX_ROWS, "characters"))
            }))
        }
        @if !cards.is_empty() {
            (section("Cards", &lead("How often each is played in a battle, of the times that it is drawn."), html! {
                (bars::rates("Played, of those drawn", &card_bars)) (left_out(cards.len(), MAX_ROWS, "cards"))
            }))
        }
    }
}

fn team(character: &CharacterReport) -> Option<&String> {
    character.team.as_ref().or(character.summoned_for.as_ref())
}

/// One decimal, so that columns line up, unless that would hide the number.
fn mean(value: f64) -> String {
    if value == 0.0 || value >= 0.1 { fixed(value, 1) } else { rounded(value) }
}

/// A character's damage, and then its parts.
fn damage(name: &str, character: &CharacterReport) -> Vec<Bar> {
    let bar = |label: &str, damage| Bar::new(label, damage, mean(damage));
    let harmful: Vec<_> = character.abilities.iter().filter(|(_, ability)| ability.damage > 0.0).collect();
    let (most, rest) = harmful.split_at(harmful.len().min(MAX_ABILITIES));
    let rest = (!rest.is_empty()).then(|| {
        bar(&count(rest.len() as u64, "other"), rest.iter().map(|(_, ability)| ability.damage).sum())
    });
    let parts = most.iter().map(|(name, ability)| bar(name, ability.damage)).chain(rest);
    [bar(name, character.damage_dealt)]
        .into_iter()
        .chain(parts.map(|bar| Bar { part: true, ..bar }))
        .collect()
}

fn fights(sim: &Sim) -> Markup {
    let rows = sim.fights.iter().flat_map(|fight| {
        fight.teams.iter().map(|(team, report)| {
            vec![
                fight.name.clone(),
                team.clone(),
                percent(fight.reached, 1),
                fixed(fight.rounds.mean, 1),
                percent(report.win_rate, 1),
                percent(report.health_left, 0),
                report.mana_left.map_or("–".into(), |mana| percent(mana, 0)),
            ]
        })
    });
    let header = ["Fight", "Team", "Reached", "Rounds", "Wins", "Health left", "Mana left"];
    html! {
        @if sim.fights.len() > 1 {
            (section("Fight by fight", "Means for the battles that reach each fight.", html! {
                (table(&header, rows.take(MAX_ROWS)))
                (left_out(sim.fights.iter().map(|fight| fight.teams.len()).sum(), MAX_ROWS, "rows"))
            }))
        }
    }
}

fn metrics(sim: &Sim) -> Markup {
    let rows = sim.metrics.iter().take(MAX_ROWS).map(|(name, metric)| {
        let digits = Digits::of(false).telling(metric.interval);
        let start = [name.clone(), digits.show(metric.mean), digits.span(metric.interval)];
        start
            .into_iter()
            .chain([metric.min, metric.p5, metric.p50, metric.p95, metric.max].map(rounded))
            .collect()
    });
    html! {
        @if !sim.metrics.is_empty() {
            (section("Metrics", "Read at the end of each battle.", html! {
                (table(&["Metric", "Mean", "95% interval", "Least", "5%", "Median", "95%", "Most"], rows))
                (left_out(sim.metrics.len(), MAX_ROWS, "metrics"))
            }))
        }
    }
}

fn expectations(sim: &Sim) -> Markup {
    let bounds = sim.expectations.iter().map(|judgement| (judgement.passed, judged(judgement)));
    let checks = sim.checks.iter().filter_map(|check| {
        let (failures, first) = (count(check.failures, "battle"), check.first_failure?);
        Some((false, format!("{} does not hold in {failures}; the first is battle {first}.", check.that)))
    });
    let mut all: Vec<_> = bounds.chain(checks).collect();
    all.sort_by_key(|(passed, _)| *passed);
    html! {
        @if !all.is_empty() {
            (section("Expectations", "", html! {
                @for (passed, text) in all.iter().take(MAX_ROWS) {
                    p.judgement {
                        span.badge.failed[!passed] { @if *passed { "Met" } @else { "Not met" } } " " (sentence(text))
                    }
                }
                (left_out(all.len(), MAX_ROWS, "expectations"))
            }))
        }
    }
}

fn judged(judgement: &Judgement) -> String {
    let amount = |value| verdict::judgement_digits(judgement).show(value);
    let bounds = [("at least", judgement.min), ("at most", judgement.max)];
    let bounds: Vec<_> =
        bounds.into_iter().filter_map(|(word, bound)| Some(format!("{word} {}", amount(bound?)))).collect();
    let actual =
        judgement.actual.map_or(String::new(), |actual| format!(", and is {}", amount(actual.value)));
    let doubt = if judgement.conclusive { "" } else { " It takes more battles to be sure." };
    format!("The {} should be {}{actual}.{doubt}", judgement.what, bounds.join(" and "))
}

fn unused(sim: &Sim) -> Markup {
    let rules = verdict::never_fired(sim);
    html! {
        @if !rules.is_empty() {
            (section("Never fired", "Tactics and triggers that took part, and that no battle used.", html! {
                @for (what, path) in rules.iter().take(MAX_ROWS) {
                    p.rule { (name(what)) " " code { (sentence(path)) } }
                }
                (left_out(rules.len(), MAX_ROWS, "rules"))
            }))
        }
    }
}
