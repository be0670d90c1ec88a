//! Moves each battle on to its next turn, or to the next action of its queue.

use skirmish_rules::program::{CharacterId, Fight, Id, Line, Moment};

use crate::EventKind;
use crate::rules::Entry;
use crate::scene::{Battles, Scene};
use crate::state::{Ending, Next, Parties, Seat, Stage, Task};

pub(crate) fn begin_turns(mut battles: Battles<'_, '_>) {
    battles.each(Next::BeginTurn, |scene| {
        loop {
            scene.reset_limits();
            match (scene.battle.flow.stage, scene.battle.flow.fight) {
                (Stage::NextTurn, Some(fight)) => {
                    if scene.next_turn(&scene.program.script.fights[fight]) {
                        break if scene.is_clear() { Next::Choose } else { scene.next() };
                    }
                }
                _ if scene.apart(Scene::between_turns) => {}
                _ => break scene.next(),
            }
            if !scene.is_clear() || scene.battle.flow.resting {
                break scene.next();
            }
        }
    });
}

impl Scene<'_, '_> {
    /// Takes one step towards the next turn. False if that is for another phase to take.
    #[inline(never)]
    fn between_turns(&mut self) -> bool {
        match (self.battle.flow.stage, self.battle.flow.fight) {
            (Stage::RoundEnded | Stage::FightStarted, Some(fight)) => {
                self.next_round(&self.program.script.fights[fight])
            }
            (Stage::RoundStarted, _) => self.line_up(),
            (Stage::Script, _) => self.next_step(),
            (Stage::FightEnded, _) => self.close_fight(),
            (Stage::Setup, _) => self.set_up(),
            _ => return false,
        }
        true
    }

    /// Has every character enter, the waiting ones too, so that a formula can read any of them at any time.
    #[inline(never)]
    fn set_up(&mut self) {
        let entering = (0..self.program.script.opening_cast).map(CharacterId::new);
        if self.battle.flow.cursor == 0 {
            self.battle.flow.cursor = 1;
            let enter = |who| Task::Enter { who, by: None, quiet: true, cause: 0 };
            self.battle.agenda.tasks.extend(self.battle.roster.seats().ids().rev().map(enter));
        } else {
            entering.for_each(|who| self.join(who, None, true, 0));
            (self.battle.flow.cursor, self.battle.flow.stage, self.battle.flow.resting) =
                (0, Stage::Script, self.battle.flow.stepwise);
        }
    }

    fn next_round(&mut self, fight: &Fight) {
        if self.end_fight_if_over(fight) {
            return;
        }
        if self.battle.flow.round >= fight.max_rounds {
            return self.end_fight(Ending::Timeout);
        }
        self.count_round();
        (self.battle.flow.stage, self.battle.flow.cursor) =
            (Stage::RoundStarted, self.battle.roster.seats().len() as u32);
        self.raise_for_all(Moment::RoundStart, self.battle.journal.round);
    }

    #[inline(always)]
    fn count_round(&mut self) {
        self.battle.flow.round += 1;
        self.battle.flow.rounds += 1;
        self.battle.journal.round = self.log(self.battle.journal.fight, |scene| {
            scene.fight_entry(Line::Round, EventKind::Round { round: scene.battle.flow.round })
        });
    }

    /// Whether a turn has begun. If not, the round or the fight is over.
    #[inline(always)]
    fn next_turn(&mut self, fight: &Fight) -> bool {
        if self.end_fight_if_over(fight) {
            return false;
        }
        loop {
            while self.battle.flow.left > 0 {
                if let Some(who) = self.next_in_line().filter(|who| self.battle.roster.stands(*who)) {
                    self.start_turn(who);
                    return true;
                }
            }
            if !self.runs_into_next_round(fight) {
                self.battle.flow.stage = Stage::RoundEnded;
                self.raise_for_all(Moment::RoundEnd, self.battle.journal.round);
                return false;
            }
            self.count_round();
            self.battle.flow.left = self.battle.flow.line.0.len() as u32;
        }
    }

    /// Whether there is another round, with the same line, and nothing can happen before its first turn.
    #[inline(always)]
    fn runs_into_next_round(&self, fight: &Fight) -> bool {
        !(self.listens(Moment::RoundEnd) | self.listens(Moment::RoundStart))
            && fight.until.is_none()
            && self.battle.flow.round < fight.max_rounds
            && self.line_lasts(self.battle.roster.seats().len())
    }

    #[inline(always)]
    fn start_turn(&mut self, who: CharacterId) {
        (self.battle.flow.actor, self.battle.flow.stage, self.battle.agenda.pass.turn_started) =
            (Some(who), Stage::Choosing, Some(who));
        self.battle.agenda.uses_this_turn.clear();
        let Seat { row, summary, .. } = self.battle.roster[who];
        if let Some(row) = self.tally.rows.get_mut(row as usize) {
            row.turns += 1;
        }
        if summary.has_statuses {
            self.apart(|scene| scene.start_counting(who));
        }
        self.battle.journal.turn = self.log(self.battle.journal.round, move |scene| {
            Entry::new(Line::Turn, Parties::only(who), EventKind::Turn { who: scene.name(who) })
        });
        self.raise_own(Moment::TurnStart, who, self.battle.journal.turn);
    }
}
