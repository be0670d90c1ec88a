//! `inventory`: three lines for each item.

use skirmish_engine::{Event, EventKind};
use skirmish_rules::program::FeatureKind;
use skirmish_rules::{Action, CharacterBuilder};

use crate::error::Mistake;
use crate::fields::{listed, name, number, one_of};
use crate::referee::{Referee, action};
use crate::{Console, PlayError};

const OWNER: &str = "Owner";

pub(crate) fn play(referee: &mut Referee, console: &mut Console<'_>) -> Result<(), PlayError> {
    let kinds = referee.features(FeatureKind::Item);
    let class = referee.classes().into_iter().next().ok_or_else(|| {
        PlayError::plain("the ruleset has no class to carry the items", "add `classes: {\"Adventurer\": ()}`")
    })?;
    console.hint(&format!(
        "Type three lines for each item: its kind ({}), its name and its value.\n\
         Ctrl-D gives the total.",
        listed(&kinds)
    ));
    referee.spawn(CharacterBuilder::new(OWNER, &class)).map_err(|mistake| console.stop(mistake))?;
    while let Some(kind) = console.ask(|line| one_of("kind of item", line, &kinds))? {
        let item = console.require("the item's name", name)?;
        let bearer = format!("Bearer {}", console.line());
        let events = console.require("the item's value", |line| {
            let gold = number("the value", line)?;
            let give =
                |who: &str| action("Give", who).text("item", kind).text("name", &item).param("gold", gold);
            let mut events = referee.act(&give(OWNER))?;
            events.extend(describe(&give(&bearer), &bearer, &class, referee)?);
            Ok(events)
        })?;
        console.show(&events)?;
    }
    let mut events = referee.act(&action("Inventory", OWNER)).map_err(|mistake| console.stop(mistake))?;
    events.retain(|event| !is_item(event));
    console.show(&events)
}

/// An item's line is wanted as soon as it is typed, and `Inventory` lists all that a character has.
/// So the line comes from a bearer who has nothing else.
fn describe(
    give: &Action,
    bearer: &str,
    class: &str,
    referee: &mut Referee,
) -> Result<Option<Event>, Mistake> {
    referee.spawn(CharacterBuilder::new(bearer, class))?;
    referee.act(give)?;
    Ok(referee.act(&action("Inventory", bearer))?.into_iter().rfind(is_item))
}

fn is_item(event: &Event) -> bool {
    matches!(event.kind, EventKind::Item { .. })
}
