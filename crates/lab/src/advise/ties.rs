//! Takes back the marks that only a tie has earned. Of two equal moves a player always makes the first, which
//! would make that one look dominant and the other useless.

use std::collections::BTreeMap;

use skirmish_engine::control::{self, Start};
use skirmish_engine::{Move, Snapshot};
use skirmish_rules::program::{Id, Strategy};

use super::AdvisedTeam;
use super::edits::Edit;
use super::mistakes::ROUNDING;
use super::moves::{Mark, MoveAdvice};
use crate::play::Occasion;
use crate::{LabError, Players};

/// The battles of best play whose decisions are looked at.
const APPRAISED_BATTLES: u64 = 2_000;
/// The battles in which two moves must never differ to be twins, without and with a team that looks ahead.
const TWIN_BATTLES: [u64; 2] = [500, 20];

/// A decision that has come up: whose row it is, each legal move, and how often.
type Visit<'a> = (&'a str, Vec<Move>, u64);

impl AdvisedTeam<'_> {
    /// Keeps a mark only if the exact values of the moves bear it out. The `players` have solved the scenario.
    pub(super) fn unmark_ties(&self, moves: &mut [MoveAdvice], players: &Players) -> Result<(), LabError> {
        let Some(best) = players.solution().filter(|_| moves.iter().any(|it| it.mark.is_some())) else {
            return Ok(());
        };
        let (program, mut arena) = (self.scenario.program(), self.lab.arena(&self.scenario, false)?);
        let (mut copy, mut key) = (Snapshot::default(), Vec::new());
        // In the order of their rounds, since the values of a late round are worked out again for it.
        let mut visits = BTreeMap::<_, Visit<'_>>::new();
        let battle = arena.add(&self.scenario, &Start::default());
        for number in (0..APPRAISED_BATTLES).take_while(|_| !self.lab.stopped()) {
            control::start(
                &mut arena.world,
                battle,
                &self.scenario,
                &Start { seed: self.options.seed, number, ..Start::default() },
            );
            players.seat(&mut arena, 0);
            let mut decisions = 0;
            while control::is_active(&arena.world, battle) {
                arena.pass();
                let Some(decision) = arena.decision(0) else { continue };
                arena.copy(0, &mut copy);
                let legal = arena.moves(0)?;
                let state = best.graph.find(&copy, &mut key)?.filter(|_| legal.len() > 1);
                let round = copy.progress(program).round;
                let member =
                    (*program.script.cast).get(decision.who.index()).filter(|it| it.team == self.team);
                if let Some((state, member)) = state.zip(member) {
                    let visit =
                        visits.entry((best.graph.epoch(state, round), round, state)).or_insert_with(|| {
                            let named = arena.names(0, decision.who, &legal).1.into_iter();
                            (
                                &program.script.rows[member.row as usize],
                                named.map(|it| it.action).collect(),
                                0,
                            )
                        });
                    visit.2 += 1;
                }
                let luck = Occasion { seed: self.options.seed, battle: number, decisions }.own_seed();
                arena.apply(0, legal[state.map_or(0, |state| best.choice(state, round).draw(luck))]);
                decisions += 1;
            }
        }
        // For each move, how often it was the only best one, one of the best, and on offer.
        let (mut counts, mut round_values) = (vec![[0; 3]; moves.len()], Default::default());
        for ((_, round, state), (who, legal, times)) in visits {
            let values = Vec::from_iter(
                best.appraise(state, round, &mut round_values).iter().map(|it| self.sign * it),
            );
            let top = values.iter().copied().fold(f64::MIN, f64::max);
            let is_top = |value: &f64| top - value <= ROUNDING * top.abs().max(1.0);
            let good = Vec::from_iter(
                legal.iter().zip(&values).filter(|(_, value)| is_top(value)).map(|it| it.0.name()),
            );
            // A decision says nothing of its moves if any kind of move will do.
            if legal.iter().all(|action| good.contains(&action.name())) {
                continue;
            }
            for (advice, [needed, among_best, offered]) in moves.iter().zip(&mut counts) {
                if advice.who == who && legal.iter().any(|action| action.name() == advice.action) {
                    *needed += times * u64::from(good.iter().all(|name| *name == advice.action));
                    *among_best += times * u64::from(good.contains(&advice.action.as_str()));
                    *offered += times;
                }
            }
        }
        for (advice, [needed, among_best, offered]) in moves.iter_mut().zip(counts) {
            advice.mark.take_if(|mark| Some(*mark) != Mark::of(needed, among_best, offered));
        }
        Ok(())
    }

    /// Without exact values, takes the marks from a move that is the twin of one which good play makes: put first
    /// in the tactics, the two give the same result in every battle.
    pub(super) fn unmark_twins(&self, moves: &mut [MoveAdvice], edits: &[Edit]) -> Result<(), LabError> {
        let casting = self.casting(Strategy::Tactics);
        let battles = TWIN_BATTLES[usize::from(casting.iter().any(|player| player.looks_ahead()))];
        let outcomes = self.lab.each(moves, |lab, advice| {
            let is_plain_first = |edit: &&Edit| {
                let habit = edit.habit.as_ref().filter(|_| edit.who == advice.who && edit.position == 0);
                habit.is_some_and(|habit| habit.action == advice.action && habit.manner.is_empty())
            };
            let has_mark = moves.iter().any(|other| other.who == advice.who && other.mark.is_some());
            let outcomes = edits.iter().find(is_plain_first).filter(|_| has_mark).and_then(|edit| {
                let scenario = self.scenario.variant(&[edit.setting()]).ok()?;
                let players = lab.players_as(&scenario, casting.clone()).ok()?;
                lab.outcomes_of(players, &scenario, &self.watched, self.options.seed, 0..battles).ok()?
            });
            // Battles that all end alike tell no moves apart.
            Ok(outcomes.filter(|all| all.iter().any(|outcome| *outcome != all[0])))
        })?;
        let are_twins = |a: usize, b: usize| {
            let is_made = [a, b].iter().any(|it| moves[*it].mark != Some(Mark::Useless));
            a != b
                && is_made
                && moves[a].who == moves[b].who
                && outcomes[a].is_some()
                && outcomes[a] == outcomes[b]
        };
        let twins = Vec::from_iter((0..moves.len()).filter(|a| (0..moves.len()).any(|b| are_twins(*a, b))));
        twins.into_iter().for_each(|index| moves[index].mark = None);
        Ok(())
    }
}
