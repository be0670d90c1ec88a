//! The `text` of classes, abilities, items, statuses and options, as it is for one character just now.

use std::sync::Arc;

use skirmish_rules::program::{CharacterId, GrantId, Pile, STACKS};

use crate::character::Read;
use crate::combat::Combat;
use crate::eval::{Access, Words};
use crate::state::{Decision, Intent, MoveId, Parties};

/// The text behind a legal move.
pub(crate) fn of_move(
    combat: &mut Combat<impl Access>,
    decision: Decision,
    intent: Intent,
) -> Option<String> {
    let (who, choice) =
        (decision.who, decision.question.choice().map(|choice| &combat.program.choices[choice]));
    let grant = match (intent.action, choice) {
        (MoveId::Choose(index), Some(choice)) => {
            let option = &choice.options[index as usize];
            if let Some(text) = &option.text {
                return Some(
                    combat.eval_for_answer(who, choice, option.grant).render(text, Words::default()),
                );
            }
            option.grant?
        }
        (MoveId::Accept, _) => {
            let (frame, locals) = combat.state.agenda.asking_list();
            let (grant, locals) = (frame.origin.grant()?, locals.to_vec());
            return of_grant(combat, who, grant, &locals);
        }
        (MoveId::Pick | MoveId::Replace, _) => return of_class(combat, intent.target?),
        (MoveId::Card(card), _) => card,
        (action, _) => action.grant()?,
    };
    let mut locals = combat.program.rules.grants[grant].locals.clone();
    locals[STACKS] = 1.0;
    of_grant(combat, who, grant, &locals)
}

/// The name and the text of a character's class, and of each ability, item and status of it that has one. Cards
/// count only in the hand, and only if that `shows`.
pub(crate) fn of_character(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    shows_hand: bool,
) -> Vec<(Arc<str>, String)> {
    let (rules, characters) = (&combat.program.rules, &combat.characters);
    let abilities = characters.abilities(who).iter();
    let abilities = abilities.filter(|known| known.learned || (shows_hand && known.cards[Pile::Hand] > 0));
    let granted = abilities.map(|known| known.ability).chain(characters.items(who).iter().map(|it| it.item));
    let statuses =
        characters.statuses(who).iter().map(|active| (active.status.into(), active.locals.to_vec()));
    let all =
        Vec::from_iter(granted.map(|grant| (grant, rules.grants[grant].locals.clone())).chain(statuses));
    let class = of_class(combat, who).map(|text| (rules.words[combat.class(who).name].text.clone(), text));
    let named = |(grant, locals): (_, Vec<_>)| {
        Some((rules.label(grant).clone(), of_grant(combat, who, grant, &locals)?))
    };
    class.into_iter().chain(all.into_iter().filter_map(named)).collect()
}

pub(crate) fn of_class(combat: &mut Combat<impl Access>, who: CharacterId) -> Option<String> {
    let text = combat.class(who).text.as_ref()?;
    Some(combat.eval_for(who).render(&text.message, Words::default()))
}

pub(crate) fn of_grant(
    combat: &mut Combat<impl Access>,
    who: CharacterId,
    grant: GrantId,
    locals: &[f64],
) -> Option<String> {
    let text = combat.program.rules.feature(grant).text.as_ref()?;
    Some(combat.eval(Parties::only(who), locals).render(&text.message, Words::default()))
}
