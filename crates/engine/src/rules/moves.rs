//! The legal moves, among which a player or a search chooses.

use skirmish_rules::program::{CharacterId, Turn};
use smallvec::SmallVec;

use super::{cast, reserves};
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::Mode;
use crate::observe::Observer;
use crate::state::{Intent, MoveId, Parties, Stage};

/// All that a character can do now: attacks, then abilities, then items, then passing. An area has just its
/// first target. There is always at least one.
pub(crate) fn legal(combat: &mut Combat<impl Mode>, who: CharacterId) -> Vec<Intent> {
    if !matches!(combat.state.flow.stage, Stage::Choosing | Stage::Declaring) {
        return reserves::replacements(combat);
    }
    let mut legal = actions(combat, who, usize::MAX);
    if legal.is_empty() || combat.program.uses.passing || combat.class(who).turn == Turn::ManyActions {
        legal.push(Intent::PASS);
    }
    legal
}

/// Whether passing is all that it can do.
pub(super) fn must_pass(combat: &mut Combat<impl Mode>, who: CharacterId) -> bool {
    combat.program.uses.dead_ends && actions(combat, who, 1).is_empty()
}

/// Its attacks, casts and uses, until there are `enough`.
fn actions(combat: &mut Combat<impl Mode>, who: CharacterId, enough: usize) -> Vec<Intent> {
    let (rules, line, mut legal) = (&combat.program.rules, combat.observer.working(), Vec::with_capacity(8));
    let abilities = combat.characters.abilities(who).iter().map(|known| MoveId::Cast(known.ability));
    let items = combat.characters.items(who).iter().map(|carried| MoveId::Use(carried.item));
    let all = [MoveId::Attack].into_iter().chain(abilities).chain(items);
    let is_action = |action: &MoveId| action.grant().is_none_or(|grant| rules.feature(grant).is_action);
    for action in SmallVec::<[MoveId; 16]>::from_iter(all.filter(is_action)) {
        if legal.len() < enough && cast::check(combat, who, action).is_ok() {
            let targets = &combat.terms(who, action).targets;
            let most = if targets.is_area() { 1 } else { enough };
            let candidates = combat.eval(Parties::only(who), action.locals(rules)).candidates(targets, most);
            legal.extend(candidates.into_iter().map(|target| Intent { action, target: Some(target) }));
        }
    }
    combat.observer.forget_working(line);
    legal
}
