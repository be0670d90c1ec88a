//! What a team cannot see: the hands of other teams, and the actions that they have declared.

use skirmish_rules::program::{CardRoute, CharacterId, Pile, Program, TeamId};

use crate::character::{Copied, Known};
use crate::state::{Agenda, Decision, Delivery, Flow, Intent, Question, Roster, Task};

/// Whether a team sees a character's hand: it is the team's own, the class has `open_hand`, or the team's tactics
/// look for one of these `cards` in it.
pub(crate) fn sees_hand(
    program: &Program,
    roster: &Roster,
    team: TeamId,
    holder: CharacterId,
    cards: &[Known],
) -> bool {
    let (rules, class) = (&program.rules, program.script.profiles[roster[holder].profile].class);
    let tactics = roster.members(team).flat_map(|member| program.tactics_of(roster[member].profile));
    let mut watched = tactics.flat_map(|tactic| &tactic.watched_cards);
    roster[holder].team == team
        || rules.classes[class].open_hand
        || watched.any(|word| cards.iter().any(|known| rules.answers_to(known.ability, *word)))
}

/// Puts the hands that a team cannot see back into their draw piles, with tasks that draw as many cards again.
pub(crate) fn return_hands(
    program: &Program,
    roster: &Roster,
    team: TeamId,
    characters: &mut [Copied],
    agenda: &mut Agenda,
) {
    for (who, character) in roster.ids().zip(characters) {
        let cards = character.abilities_mut();
        let count = cards.iter().map(|known| u32::from(known.cards[Pile::Hand])).sum();
        if count > 0 && !sees_hand(program, roster, team, who, cards) {
            for known in cards {
                known.cards[Pile::Draw] += std::mem::take(&mut known.cards[Pile::Hand]);
            }
            let route = CardRoute { is_guess: true, ..CardRoute::new(Pile::Draw, Pile::Hand) };
            agenda.push(Task::MoveCards { delivery: Delivery::by_rule(who, who, true, 0), route, count });
        }
    }
}

/// Takes back the actions that some characters have declared and not yet taken, and has them declare again.
pub(crate) fn withdraw_plans(
    flow: &mut Flow,
    agenda: &mut Agenda,
    is_meant: impl Fn(CharacterId) -> bool,
) -> Vec<(CharacterId, Intent)> {
    let plans = flow.round_mut().plans.iter_mut().filter(|(who, _)| is_meant(*who));
    let withdrawn = Vec::from_iter(plans.filter_map(|(who, plan)| Some((*who, plan.take()?))));
    let decisions = withdrawn.iter().map(|(who, _)| Decision::new(*who, Question::Declaration));
    agenda.push_in_order(decisions.map(Task::Decide));
    withdrawn
}
