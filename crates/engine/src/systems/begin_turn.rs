//! Moves each battle on to its next turn, or to the next action of its queue.

use skirmish_rules::program::{CharacterId, Fight, Id, Line, Moment};

use crate::EventKind;
use crate::rules::Entry;
use crate::scene::{Battles, Scene};
use crate::state::{Ending, Next, Parties, Stage, Task};

pub(crate) fn begin_turns(mut battles: Battles<'_, '_>) {
    battles.each(Next::BeginTurn, |scene| {
        let fights = &scene.program.script.fights;
        loop {
            scene.reset_limits();
            match (scene.flow.stage, scene.flow.fight) {
                (Stage::NextTurn, Some(fight)) => scene.next_turn(&fights[fight]),
                (Stage::RoundEnded | Stage::FightStarted, Some(fight)) => scene.next_round(&fights[fight]),
                (Stage::RoundStarted, _) => scene.line_up(),
                (Stage::Script, _) => scene.next_step(),
                (Stage::FightEnded, _) => scene.close_fight(),
                (Stage::Setup, _) => scene.set_up(),
                _ => break scene.next(),
            }
            if !scene.is_clear() || scene.flow.resting {
                break scene.next();
            } else if scene.flow.stage == Stage::Choosing {
                break Next::Choose;
            }
        }
    });
}

impl Scene<'_, '_, '_> {
    /// Has every character enter, the waiting ones too, so that a formula can read any of them at any time.
    #[inline(never)]
    fn set_up(&mut self) {
        let entering = (0..self.program.script.opening_cast).map(CharacterId::new);
        if self.flow.cursor == 0 {
            self.flow.cursor = 1;
            let enter = |who| Task::Enter { who, by: None, quiet: true, cause: 0 };
            self.agenda.tasks.extend(self.roster.seats().ids().rev().map(enter));
        } else {
            entering.for_each(|who| self.join(who, None, true, 0));
            (self.flow.cursor, self.flow.stage, self.flow.resting) = (0, Stage::Script, self.flow.stepwise);
        }
    }

    #[inline]
    fn next_round(&mut self, fight: &Fight) {
        if self.end_fight_if_over(fight) {
            return;
        }
        if self.flow.round >= fight.max_rounds {
            return self.end_fight(Ending::Timeout);
        }
        self.flow.round += 1;
        self.flow.rounds += 1;
        (self.flow.stage, self.flow.cursor) = (Stage::RoundStarted, self.roster.seats().len() as u32);
        self.journal.round = self.log(self.journal.fight, |scene| {
            scene.fight_entry(Line::Round, EventKind::Round { round: scene.flow.round })
        });
        self.raise_for_all(Moment::RoundStart, self.journal.round);
    }

    #[inline]
    fn next_turn(&mut self, fight: &Fight) {
        if self.end_fight_if_over(fight) {
            return;
        }
        while self.flow.left > 0 {
            if let Some(who) = self.next_in_line().filter(|who| self.roster.stands(*who)) {
                return self.start_turn(who);
            }
        }
        self.flow.stage = Stage::RoundEnded;
        self.raise_for_all(Moment::RoundEnd, self.journal.round);
    }

    #[inline]
    fn start_turn(&mut self, who: CharacterId) {
        (self.flow.actor, self.flow.stage, self.agenda.pass.turn_started) =
            (Some(who), Stage::Choosing, Some(who));
        self.agenda.uses_this_turn.clear();
        if let Some(row) = self.tally.rows.get_mut(self.roster[who].row as usize) {
            row.turns += 1;
        }
        if self.program.uses.statuses {
            self.start_counting(who);
        }
        self.journal.turn = self.log(self.journal.round, |scene| {
            Entry::new(Line::Turn, Parties::only(who), EventKind::Turn { who: scene.name(who) })
        });
        self.raise_own(Moment::TurnStart, who, self.journal.turn);
    }
}
