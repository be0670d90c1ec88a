//! The decisions in which the tactics lose most.
//!
//! Each is found as the change to a list that mends it. The changes race on one seed, and the winners are
//! measured on another, so a mistake's cost is what mending it really gains.

use serde::Serialize;
use skirmish_formula::number::sort_key;
use skirmish_rules::Scenario;
use skirmish_rules::program::Strategy;

use super::AdvisedTeam;
use super::edits::Edit;
use crate::statistics::{Paired, Z, z_for};
use crate::{Estimate, Lab, LabError, Sim, apply};

/// How many changes each heat has at most. The last is the final, on a fresh seed.
const FIELDS: [usize; 4] = [480, 120, 24, 6];
/// Where another team looks ahead, each change costs far more.
const SMALL_FIELDS: [usize; 2] = [24, 4];
/// A heat gets about this much [work](super::effort), within these bounds on each change's battles.
const WORK_A_HEAT: f64 = 1.5e7;
const BATTLES: [u64; 2] = [20, 20_000];
/// A move whose share of a character's turns grows by less than this is merely aimed otherwise.
const SAME_SHARE: f64 = 0.03;
/// Exact results that differ by less than this share of their size are equal.
pub(super) const ROUNDING: f64 = 1e-9;

/// A kind of decision that the tactics get wrong.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// The character.
    pub who: String,
    /// The move that its tactics mostly make there. If it is the better one too, it is aimed badly.
    pub instead_of: String,
    /// The better move.
    #[serde(rename = "use")]
    pub action: String,
    /// At whom or when, such as `on Vex`. It may be empty.
    pub manner: String,
    /// What the mistake costs: how much better the result is without it.
    pub cost: Estimate,
    /// The result without it.
    pub mended: f64,
    /// The line that mends it.
    pub tactic: String,
    /// The place of that line in the character's tactics, from 0.
    pub index: usize,
    /// Whether the line is to be taken out, rather than put in.
    pub remove: bool,
    /// The character's whole list once it is mended, each line as RON. It replaces the list of the character's class.
    pub tactics: Vec<String>,
    /// The path of the class's list, if the character has none of its own so far.
    pub inherited_from: Option<String>,
    /// The file that the list goes in, unless the scenario is in none.
    pub file: Option<String>,
    /// The path of the character's entry there, such as `characters.Brenna`. The list is that entry's `tactics`.
    pub entry: String,
    /// The arguments of `--set` that try the list.
    pub set: Vec<String>,
    /// The `skirmish set` command that writes the list into the file.
    pub apply: Option<String>,
    /// The seed that it was measured on.
    pub seed: u64,
    /// How many battles that took.
    pub battles: u64,
    /// One of them that goes better without it.
    pub battle: u64,
}

/// How a change has fared against the tactics as they are.
#[derive(Clone, Copy)]
struct Showing {
    gain: Paired,
    result: f64,
    first_better: Option<u64>,
}

impl AdvisedTeam<'_> {
    /// The mistakes, and how many changes were tried; or `None` once the lab is stopped. A battle takes about
    /// `cost` work. With the `exact` result of the tactics, each mistake's cost is worked out exactly too.
    pub(super) fn mistakes(
        &self,
        edits: Vec<Edit>,
        exact: Option<f64>,
        cost: f64,
    ) -> Result<Option<(Vec<Mistake>, usize)>, LabError> {
        let is_dear = self
            .casting(Strategy::Tactics)
            .iter()
            .any(|it| matches!(it, Strategy::Search(_) | Strategy::Best));
        let fields = if is_dear { &SMALL_FIELDS[..] } else { &FIELDS[..] };
        let tried = edits.len().min(fields[0]);
        let mut field: Vec<&Edit> = (0..tried).map(|index| &edits[index * edits.len() / tried]).collect();
        let battles = |field: &[&Edit]| {
            ((WORK_A_HEAT / cost / field.len().max(1) as f64) as u64).clamp(BATTLES[0], BATTLES[1])
        };
        let (seed, mut done) = (self.options.seed.wrapping_add(1), 0);
        for (heat, &room) in fields.iter().enumerate().skip(1) {
            let numbers = done..done + battles(&field);
            done = numbers.end;
            let Some(ranked) = self.heat(&field, seed, numbers)? else { return Ok(None) };
            // The final has one change for each character's move, and earlier heats a few.
            let (alike, mut kinds) = (4_usize.pow((fields.len() - 1 - heat) as u32), Vec::new());
            let is_new = |edit: &&Edit| {
                kinds.push((
                    edit.who.clone(),
                    edit.habit.as_ref().map_or(edit.tactic.clone(), |it| it.action.clone()),
                ));
                kinds.iter().filter(|kind| Some(*kind) == kinds.last()).count() <= alike
            };
            field = ranked.into_iter().map(|(edit, _)| edit).filter(is_new).take(room).collect();
        }
        let (seed, battles) = (seed.wrapping_add(1), battles(&field));
        let Some(ranked) = self.heat(&field, seed, 0..battles)? else { return Ok(None) };
        let breakdown = |scenario: &Scenario| {
            let players = self.lab.players_as(scenario, self.casting(Strategy::Tactics))?;
            Ok::<_, LabError>(
                self.play(scenario, &players, seed, battles.div_ceil(10))?.map(|played| played.sim),
            )
        };
        let (Some(before), mut mistakes) = (breakdown(&self.scenario)?, Vec::new()) else { return Ok(None) };
        for (edit, Showing { gain, result, first_better }) in ranked {
            let changed = self.scenario.variant(&[edit.setting()])?;
            let (is_clear, cost, mended) =
                match exact.and_then(|it| Some((it, self.exactly_by_tactics(&changed)?))) {
                    Some((before, after)) => {
                        let gain = self.sign * (after - before);
                        (gain > ROUNDING * before.abs().max(1.0), Estimate::exact(gain), after)
                    }
                    None => (
                        gain.estimate(z_for(field.len() as u64), 1.0).interval[0] > 0.0,
                        gain.estimate(Z, 1.0),
                        result,
                    ),
                };
            let Some(battle) = first_better.filter(|_| is_clear) else { continue };
            let Some(after) = breakdown(&changed)? else { return Ok(None) };
            let [instead_of, action] = exchange(edit, &before, &after);
            mistakes.push(Mistake {
                who: edit.who.clone(),
                instead_of,
                action,
                manner: edit.habit.as_ref().map_or(String::new(), |habit| habit.manner.clone()),
                cost,
                mended,
                tactic: edit.tactic.clone(),
                index: edit.position,
                remove: edit.habit.is_none(),
                tactics: edit.lines.clone(),
                inherited_from: edit.inherited_from.clone(),
                file: self.scenario.program().file().map(|file| file.display().to_string()),
                entry: edit.entry.clone(),
                set: vec![edit.setting().into()],
                apply: apply::command(&self.scenario, &[edit.setting()]),
                seed,
                battles,
                battle,
            });
        }
        mistakes.sort_by_cached_key(|it| sort_key(-it.cost.value));
        Ok(Some((mistakes, tried)))
    }

    /// The edits that make any difference in these battles, the best first.
    fn heat<'e>(
        &self,
        field: &[&'e Edit],
        seed: u64,
        battles: std::ops::Range<u64>,
    ) -> Result<Option<Vec<(&'e Edit, Showing)>>, LabError> {
        let outcomes = |lab: &Lab<'_>, scenario: &Scenario| {
            let players = lab.players_as(scenario, self.casting(Strategy::Tactics))?;
            lab.outcomes_of(players, scenario, &self.watched, seed, battles.clone())
        };
        let Some(before) = outcomes(&self.lab, &self.scenario)? else { return Ok(None) };
        let showings = self.lab.each(field, |lab, edit| {
            // A change that the rules do not allow, or have no answer to, is no advice.
            let scenario = (!lab.stopped()).then(|| self.scenario.variant(&[edit.setting()]).ok()).flatten();
            let after = scenario.and_then(|scenario| outcomes(lab, &scenario).ok().flatten());
            Ok(after.filter(|after| *after != before).map(|after| {
                let gains = || {
                    after.iter().zip(&before).map(|(after, before)| self.sign * (after - before) as f64 / 1e6)
                };
                let mut gain = Paired::default();
                gains().for_each(|each| gain.add(each));
                let result = after.iter().map(|each| *each as f64 / 1e6).sum::<f64>() / after.len() as f64;
                let first_better = gains().zip(battles.clone()).find(|(gain, _)| *gain > 0.0);
                Showing { gain, result, first_better: first_better.map(|(_, number)| number) }
            }))
        })?;
        let mut ranked: Vec<_> =
            field.iter().zip(showings).filter_map(|(edit, showing)| Some((*edit, showing?))).collect();
        ranked.sort_by_cached_key(|it| sort_key(-it.1.gain.mean()));
        // Changes that give the very same battles are one, and the first is the plainest.
        ranked.dedup_by(|a, b| {
            a.1.gain == b.1.gain && a.1.first_better == b.1.first_better && a.0.who == b.0.who
        });
        Ok((!self.lab.stopped()).then_some(ranked))
    }
}

/// The move that a change makes rarer, and the one that it makes more common.
fn exchange(edit: &Edit, before: &Sim, after: &Sim) -> [String; 2] {
    let share = |sim: &Sim, action: &str| {
        let all: f64 =
            sim.characters.get(&edit.who).map_or(0.0, |it| it.abilities.values().map(|it| it.uses).sum());
        super::moves::uses(sim, &edit.who, action) / all.max(f64::MIN_POSITIVE)
    };
    let growth = |action: &&String| share(after, action) - share(before, action);
    let characters = [before, after].into_iter().filter_map(|sim| sim.characters.get(&edit.who));
    let mut moves: Vec<&String> = characters.flat_map(|character| character.abilities.keys()).collect();
    moves.sort_by_cached_key(|it| sort_key(growth(it)));
    let better = edit.habit.as_ref().map(|habit| &habit.action).or(moves.last().copied());
    let worse = if better.is_some_and(|better| growth(&better) < SAME_SHARE) {
        better
    } else {
        moves.first().copied()
    };
    [worse, better].map(|action| action.cloned().unwrap_or_default())
}
