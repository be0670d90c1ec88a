//! Choices: a rule offers a character some things, and goes on with the one that it picks.
//!
//! The rule that asks leaves its list at the asking instruction, so that `prefer` can still read that list's locals.
//! [`answer`](super::answers::answer) moves the list on.

use skirmish_formula::number;
use skirmish_rules::program::{
    CharacterId, ChoiceId, ChoiceKind, ChoiceOption, ChoiceRules, FeatureKind, GrantId, MAX_WEIGHT, Party,
    Program, TeamId, Word,
};

use crate::chance::Chance;
use crate::character::Read;
use crate::combat::Combat;
use crate::eval::{Access, Mode};
use crate::observe::Observer;
use crate::state::{Intent, MoveId, Offered};

/// Puts a choice among these moves to a character. A choice of one is answered without asking anybody, and one of
/// none is dropped, as a decision that is not due.
pub(super) fn ask(combat: &mut Combat<impl Mode>, who: CharacterId, choice: ChoiceId, moves: Vec<Intent>) {
    combat.state.agenda.ask(who, choice, moves, 0);
}

/// The options of a choice whose `requires` holds, in the order listed. With an `offer`, only so many of them, which
/// chance draws by their weights.
pub(super) fn draw_options(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    choice: ChoiceId,
) -> Vec<Intent> {
    let rules = &combat.program.choices[choice];
    let (mut open, mut weights): (Vec<u32>, Vec<u64>) = open_options(combat, who, rules).into_iter().unzip();
    let count = rules.offer.as_ref().map(|offer| combat.eval_for_choice(who, rules).count(offer) as usize);
    if let Some(count) = count.filter(|count| *count < open.len()) {
        let mut draw = |_| {
            let drawn = combat.dice.weighted(&weights);
            weights.remove(drawn);
            open.remove(drawn)
        };
        let mut drawn = Vec::from_iter((0..count).map(&mut draw));
        // The options are sorted so that two offers which differ only in their order are one state.
        drawn.sort_unstable();
        open = drawn;
    }
    open.into_iter().map(|index| Intent::new(MoveId::Choose(index), None)).collect()
}

/// The index and the weight of each option that can come up.
pub(super) fn open_options(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    rules: &ChoiceRules,
) -> Vec<(u32, u64)> {
    let mut open = Vec::new();
    for (option, index) in rules.options.iter().zip(0..) {
        let line = combat.observer.working();
        let is_open = match (rules.kind, option.grant, &option.requires) {
            (ChoiceKind::Reward, Some(prize), _) => is_of_use(combat, who, prize),
            (.., requires) => requires.as_ref().is_none_or(|it| combat.eval_for_choice(who, rules).holds(it)),
        };
        let weight = if is_open { weight_of(combat, who, rules, option) } else { 0 };
        combat.observer.note(|log| log.name_working(line, || option.name.clone()));
        open.extend((weight > 0).then_some((index, weight)));
    }
    combat.state.guard.effects += rules.options.len() as u32;
    open
}

/// Whether a reward may offer something. A second one is of use only if it is a card, or an item that is used up.
fn is_of_use(combat: &Combat<impl Mode>, who: CharacterId, prize: GrantId) -> bool {
    let rules = &combat.program.rules;
    let (feature, is_same) =
        (rules.feature(prize), |own| rules.grants[own].feature == rules.grants[prize].feature);
    match feature.kind {
        FeatureKind::Item => {
            (feature.is_action && feature.consumed)
                || !combat.characters.items(who).iter().any(|carried| is_same(carried.item))
        }
        _ => !combat.characters.abilities(who).iter().any(|known| known.learned && is_same(known.ability)),
    }
}

/// An option's weight, in millionths.
fn weight_of(
    combat: &mut Combat<impl Mode>,
    who: CharacterId,
    rules: &ChoiceRules,
    option: &ChoiceOption,
) -> u64 {
    let Some(formula) = option.weight.as_ref().or(rules.weight.as_ref()) else { return 1_000_000 };
    let weight = combat.eval_for_answer(who, rules, option.grant).fixed(formula);
    if !(0.0..=MAX_WEIGHT).contains(&weight.get()) {
        let help = "keep it from 0 to 1,000,000, as with `max(…, 0)`";
        combat.fail(formula.span, format!("a weight cannot be {weight}"), help);
        return 0;
    }
    weight.millionths().cast_unsigned()
}

/// The moves of the choice that is being asked. A host may have taken a character out since it was offered.
pub(super) fn legal(combat: &Combat<impl Access>) -> Vec<Intent> {
    let is_there = |intent: &&Intent| intent.target.is_none_or(|who| combat.state.roster[who].is_present());
    let moves = combat.state.agenda.offered().iter().filter(is_there).copied().collect();
    match combat.state.agenda.asked_choice() {
        Some(choice) => by_habit(combat.program, &combat.program.choices[choice], moves),
        None => moves,
    }
}

/// The moves that the scenario's `always` and `never` leave. They never leave none.
pub(super) fn by_habit(program: &Program, rules: &ChoiceRules, mut moves: Vec<Intent>) -> Vec<Intent> {
    if let Some(choice) = rules.word.filter(|_| !program.script.habits.is_empty()) {
        let liking = |intent: &Intent| {
            let habit =
                word_of(rules, *intent).and_then(|option| program.script.habits.get(&(choice, option)));
            habit.map_or(0, |takes| if *takes { 1 } else { -1 })
        };
        let most = moves.iter().map(liking).max();
        moves.retain(|intent| Some(liking(intent)) == most);
    }
    moves
}

/// What reports call an answer.
fn word_of(rules: &ChoiceRules, intent: Intent) -> Option<Word> {
    if let MoveId::Choose(index) = intent.action {
        Some(rules.options[index as usize].word)
    } else {
        rules.skip
    }
}

/// Records for reports what a choice has offered and what was picked, if it has a name.
pub(super) fn note_offers(
    combat: &mut Combat<impl Mode>,
    team: TeamId,
    rules: &ChoiceRules,
    offered: &[Intent],
    picked: Intent,
) {
    let Some(choice) = rules.word else { return };
    let noted = |intent: &Intent| {
        Some(Offered { choice, option: word_of(rules, *intent)?, team, is_picked: *intent == picked })
    };
    let recent = &mut combat.state.flow.run_mut().recent_offers;
    for offer in offered.iter().filter_map(noted) {
        recent.insert(recent.partition_point(|earlier| *earlier <= offer), offer);
    }
    // An endless loop of choices must reach the limit on effects before its offers fill the memory.
    combat.state.guard.effects += recent.len() as u32 / 16;
    combat.observer.count(|_| combat.state.offers.extend(offered.iter().filter_map(noted)));
}

/// The move of the choice that is being asked, if it has no other.
#[inline(never)]
pub(super) fn only_move(combat: &Combat<impl Access>) -> Option<Intent> {
    if let [only] = legal(combat)[..] { Some(only) } else { None }
}

/// The move that tactics make: the one with the highest `prefer`, and among equals the first.
#[inline(never)]
pub(super) fn preferred(combat: &mut Combat<impl Mode>, who: CharacterId, choice: ChoiceId) -> Intent {
    let (rules, moves) = (&combat.program.choices[choice], legal(combat));
    let mut best = (moves[0], -1e300);
    for intent in moves {
        let line = combat.observer.working();
        let value = preference(combat, who, rules, intent);
        if combat.observer.working() > line {
            let name = combat.name_of_answer(rules, intent);
            combat.observer.note(|log| log.name_working(line, || name.clone()));
        }
        if number::less(best.1, value) {
            best = (intent, value);
        }
    }
    best.0
}

fn preference(combat: &mut Combat<impl Mode>, who: CharacterId, rules: &ChoiceRules, intent: Intent) -> f64 {
    match (intent.action, intent.target, &rules.prefer) {
        (MoveId::Choose(index), _, shared) => {
            let option = &rules.options[index as usize];
            let prefer = option.prefer.as_ref().or(shared.as_ref());
            prefer.map_or(0.0, |prefer| combat.eval_for_answer(who, rules, option.grant).value(prefer))
        }
        (MoveId::Card(card), _, Some(prefer)) => combat.eval_for_answer(who, rules, Some(card)).value(prefer),
        (MoveId::Pick, Some(candidate), Some(prefer)) => {
            let mut eval = combat.eval_for_choice(who, rules);
            eval.parties[Party::Target as usize] = candidate;
            eval.value(prefer)
        }
        _ => 0.0,
    }
}
