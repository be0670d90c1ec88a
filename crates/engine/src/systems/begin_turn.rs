//! Moves each battle on to its next turn, or to the next action of its queue.

use skirmish_rules::program::{CharacterId, Fight, Id, Line, Moment, Program};

use crate::EventKind;
use crate::battles::Battles;
use crate::rules::Entry;
use crate::scene::Scene;
use crate::state::{Battle, Ending, Flow, Next, Parties, Seat, Stage, Task};

pub(crate) fn begin_turns(mut battles: Battles<'_, '_>) {
    battles.each_usually(
        Next::BeginTurn,
        #[inline(always)]
        |scene| {
            scene.reset_limits();
            let who = scene.next_at_once()?;
            scene.start_turn(who).then_some(Next::Choose)
        },
        |scene| match scene.battle.flow {
            Flow { stage: Stage::Choosing, actor: Some(who), .. } => scene.announce_turn(who),
            _ => scene.move_on(),
        },
    );
}

impl Scene<'_, '_> {
    /// Whose turn it is, if it follows the last with no formula or trigger in between, as most do.
    #[inline(always)]
    fn next_at_once(&mut self) -> Option<CharacterId> {
        let (Program { uses, script, .. }, Battle { flow, roster, .. }) = (self.program, &*self.battle);
        let fight = flow.fight.filter(|_| flow.stage == Stage::NextTurn && roster.decided().is_none())?;
        if uses.until || self.is_on_timeline() {
            return None;
        }
        loop {
            if let Some(who) = self.next_in_fixed_line() {
                return Some(who);
            }
            self.runs_into_next_round(&script.fights[fight]).then_some(())?;
            let flow = &mut self.battle.flow;
            (flow.round, flow.rounds, flow.left) = (flow.round + 1, flow.rounds + 1, flow.line.len() as u32);
        }
    }

    /// Goes on up to a turn, or to whatever must happen first.
    #[inline(never)]
    fn move_on(&mut self) -> Next {
        loop {
            self.reset_limits();
            match (self.battle.flow.stage, self.battle.flow.fight) {
                (Stage::NextTurn, Some(fight)) => {
                    if let Some(who) = self.next_turn(&self.program.script.fights[fight]) {
                        return if self.start_turn(who) { self.next() } else { self.announce_turn(who) };
                    }
                }
                _ if self.between_turns() => {}
                _ => return self.next(),
            }
            if !self.is_clear() || self.battle.flow.resting {
                return self.next();
            }
        }
    }

    /// Takes one step towards the next turn. False if that is for another phase to take.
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
        self.battle.flow.round += 1;
        self.battle.flow.rounds += 1;
        self.battle.journal.round = self.log(self.battle.journal.fight, |scene| {
            scene.fight_entry(Line::Round, EventKind::Round { round: scene.battle.flow.round })
        });
        (self.battle.flow.stage, self.battle.flow.cursor) =
            (Stage::RoundStarted, self.battle.roster.seats().len() as u32);
        self.raise_for_all(Moment::RoundStart, self.battle.journal.round);
    }

    /// Whose turn it is, unless the round or the fight is over.
    fn next_turn(&mut self, fight: &Fight) -> Option<CharacterId> {
        if self.end_fight_if_over(fight) {
            return None;
        }
        let next = self.next_in_line();
        if next.is_none() {
            self.battle.flow.stage = Stage::RoundEnded;
            self.raise_for_all(Moment::RoundEnd, self.battle.journal.round);
        }
        next
    }

    /// Whether there is another round, with the same line, and nothing to do or tell before its first turn.
    #[inline(always)]
    fn runs_into_next_round(&self, fight: &Fight) -> bool {
        !(self.listens(Moment::RoundEnd) | self.listens(Moment::RoundStart))
            && !self.battle.journal.recording
            && self.battle.flow.round < fight.max_rounds
            && self.line_lasts(self.battle.roster.seats().len())
    }

    /// False if the turn has yet to be announced.
    #[inline(always)]
    fn start_turn(&mut self, who: CharacterId) -> bool {
        let Seat { row, summary, .. } = self.battle.roster[who];
        (self.battle.flow.actor, self.battle.flow.stage, self.battle.agenda.pass.turn_started) =
            (Some(who), Stage::Choosing, Some(who));
        self.battle.agenda.uses_this_turn.clear();
        if let Some(row) = self.tally.rows.get_mut(row as usize) {
            row.turns += 1;
        }
        !(summary.has_statuses || summary.moments.has(Moment::TurnStart) || self.battle.journal.recording)
    }

    /// Tells the statuses, the log and the triggers that a turn has begun.
    #[inline(never)]
    fn announce_turn(&mut self, who: CharacterId) -> Next {
        self.start_counting(who);
        self.battle.journal.turn = self.log(self.battle.journal.round, move |scene| {
            Entry::new(Line::Turn, Parties::only(who), EventKind::Turn { who: scene.name(who) })
        });
        self.raise_own(Moment::TurnStart, who, self.battle.journal.turn);
        if self.is_clear() { Next::Choose } else { self.next() }
    }
}
