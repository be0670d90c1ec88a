//! Which items a character can have together. Starting equipment is not held to its `requires`, so the engine
//! is asked to put it on, in a battle that has only that character.

use std::collections::VecDeque;

use skirmish_engine::EventKind;
use skirmish_rules::Setting;

use super::character::{Character, Item};
use crate::{Lab, LabError};

/// The slot that an item without one is lent, since only `Equip` asks about `requires` without using the item up.
const LENT_SLOT: &str = "slot on trial";

/// Whether the character, changed by `settings` so that it has `items`, meets all their requirements: it can put
/// them on in some order, and could put on each one last.
pub(super) fn are_met(
    lab: &Lab<'_>,
    character: &Character<'_>,
    settings: &[Setting],
    items: &[Item<'_>],
) -> Result<bool, LabError> {
    let items = Vec::from_iter(items.iter().filter(|item| item.has_requirement));
    if items.is_empty() {
        return Ok(true);
    }
    let lent = items.iter().filter(|item| item.slot.is_none());
    let lent = lent.map(|item| Setting::text(&["items", item.name, "slot"], LENT_SLOT));
    let each = |action| items.iter().map(move |item| character.order(action, item));
    let mut actions = Vec::from_iter(each("Unequip"));
    actions.extend(items.iter().flat_map(|_| each("Equip")));
    actions.push(r#"Expect(that: "true")"#.into());
    actions.extend(each("Unequip").zip(each("Equip")).flat_map(<[String; 2]>::from));
    let events = character.alone(lab, &Vec::from_iter(settings.iter().cloned().chain(lent)), &actions)?;
    let mut last_part = events.iter().skip_while(|event| !matches!(event, EventKind::Expect { .. }));
    Ok(!last_part.any(|event| matches!(event, EventKind::Refused { .. })))
}

/// The names of the `items` that the character can put on neither alone nor with the help of one other item,
/// which may itself need such help.
pub(super) fn out_of_reach<'a>(
    lab: &Lab<'_>,
    character: &Character<'_>,
    items: &[Item<'a>],
) -> Result<Vec<&'a str>, LabError> {
    let (mut blocked, free): (Vec<Item<'a>>, Vec<_>) = items.iter().partition(|item| item.has_requirement);
    let mut helpers =
        VecDeque::from_iter([Vec::new()].into_iter().chain(free.into_iter().map(|item| vec![item])));
    while let Some(worn) = helpers.pop_front().filter(|_| !blocked.is_empty() && !lab.stopped()) {
        let fitting = blocked.iter().filter(|item| worn.iter().all(|other| other.slot != item.slot));
        let actions =
            fitting.flat_map(|item| ["Give", "Equip", "Unequip"].map(|it| character.order(it, item)));
        for event in character.alone(lab, &character.wearing(&worn), &Vec::from_iter(actions))? {
            if let EventKind::Equip { item, .. } = event
                && let Some(index) = blocked.iter().position(|blocked| *blocked.name == *item)
            {
                helpers.push_back([&worn[..], &[blocked.remove(index)]].concat());
            }
        }
    }
    Ok(blocked.into_iter().map(|item| item.name).collect())
}
