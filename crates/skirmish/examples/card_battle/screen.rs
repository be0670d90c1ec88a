//! Draws a battle as text: the map, the pools, and a tooltip for each card in the hand.

use skirmish::{Battle, Character, Choice, Health, Position, Tooltip, TooltipKind};

/// The map and each character's health. Squares in reach are `+`. With a `choice`, its path or its area is `*`.
pub(crate) fn board(battle: &Battle, choice: Option<&Choice>) -> Option<String> {
    let (view, who) = (battle.view(), battle.prompt().who()?);
    let mut rows = Vec::from_iter(view.map()?.rows.iter().map(|row| Vec::from_iter(row.chars())));
    let mut mark = |[x, y]: [u32; 2], symbol| rows[y as usize][x as usize] = symbol;
    let mut notes = Vec::new();
    match choice {
        Some(Choice { at: Some(goal), .. }) => {
            view.path(who, *goal)?.into_iter().for_each(|square| mark(square, '*'))
        }
        Some(Choice { action, aim: Some(aim), .. }) => {
            let area = view.area(who, action, battle.get::<Position>(who)?.get()?, *aim)?;
            area.squares.into_iter().for_each(|square| mark(square, '*'));
            notes.push(format!("It catches {}.", area.characters.join(" and ")));
        }
        _ => view.reach(who).into_iter().for_each(|square| mark(square, '+')),
    }
    let mut characters = battle.world().try_query::<(&Character, &Health, &Position)>()?;
    for (character, health, position) in
        characters.iter(battle.world()).filter(|(_, it, _)| it.current() > 0.0)
    {
        mark(position.get()?, character.name().chars().next()?);
        notes.push(format!("{} {}/{}", character.name(), health.current(), health.max()));
    }
    Some(rows.into_iter().map(|row| String::from_iter(row) + "\n").collect::<String>() + &notes.join("  "))
}

/// A line for each card in the hand of the character who must choose.
pub(crate) fn hand(battle: &Battle) -> Vec<String> {
    let tooltips = battle.view().tooltips(battle.prompt().who().unwrap_or_default());
    tooltips.iter().filter(|it| it.kind == TooltipKind::Card && it.count > 0).map(card).collect()
}

fn card(Tooltip { name, count, cost, range, text, refusal, .. }: &Tooltip) -> String {
    let cost = Vec::from_iter(cost.iter().map(|(pool, price)| format!("{price} {pool}"))).join(", ");
    let range = range.map_or(String::new(), |[_, most]| format!(", range {most}"));
    let refusal = refusal.map_or(String::new(), |refusal| format!(" Not now: {refusal}."));
    format!("{name} x{count} ({cost}{range}): {}{refusal}", text.as_deref().unwrap_or_default())
}
