//! `defenders`: six lines about one character, then its actions.

use skirmish_rules::program::FeatureKind;
use skirmish_rules::{Action, CharacterBuilder};

use crate::error::Mistake;
use crate::fields::{at_least, exactly, first_word, listed, name, one_of, whole};
use crate::referee::{Referee, action};
use crate::{Console, PlayError};

const USAGES: [&str; 5] = ["status", "attack", "defend AMOUNT", "setability ABILITY POWER", "useability"];
const HEALTH: &str = "max_health";

pub(crate) fn play(referee: &mut Referee, console: &mut Console<'_>) -> Result<(), PlayError> {
    let (classes, abilities) = (referee.classes(), referee.features(FeatureKind::Ability));
    console.hint(&format!(
        "Type a line each for the class ({}), name, health, first stat, second stat\n\
         and number of actions. Then one action a line; ABILITY is {}. Ctrl-D ends the game.\n  {}",
        listed(&classes),
        listed(&abilities),
        USAGES.join("\n  ")
    ));
    let who = enter(&classes, referee, console)?;
    let announced = count("the number of actions", 0.0, console)? as u64;
    let (announced_on, mut taken) = (console.line(), 0);
    while let Some(events) = console.ask(|line| referee.act(&read(line, &who, &abilities)?))? {
        console.show(&events)?;
        taken += 1;
    }
    if taken != announced {
        let message = format!("the number of actions is given as {announced}, but the input has {taken}");
        console.warn(Mistake::new(message, "all of them were carried out").on_line(announced_on));
    }
    Ok(())
}

/// Reads the character and brings it in. Returns its name.
fn enter(classes: &[String], referee: &mut Referee, console: &mut Console<'_>) -> Result<String, PlayError> {
    let (class, stats) = console.require("the class", |line| {
        let class = one_of("class", line, classes)?;
        let mut stats = referee.own_stats(class).into_iter().filter(|stat| stat != HEALTH);
        let pair = stats.next().zip(stats.next()).ok_or_else(|| {
            let help = "in the ruleset, give it two numbers in its own `stats`, for the input to replace";
            Mistake::new(format!("the class `{class}` has no first and second stat"), help)
        })?;
        Ok((class, <[String; 2]>::from(pair)))
    })?;
    let who = console.require("the name", name)?;
    let mut character = CharacterBuilder::new(&who, class).stat(HEALTH, count("the health", 1.0, console)?);
    for stat in stats {
        character = character.stat(&stat, count(&format!("the {}", stat.replace('_', " ")), 0.0, console)?);
    }
    console.show(&referee.spawn(character).map_err(|mistake| console.stop(mistake))?)?;
    Ok(who)
}

fn count(what: &str, least: f64, console: &mut Console<'_>) -> Result<f64, PlayError> {
    console.require(what, |line| at_least(least, what, whole(what, line)?))
}

fn read(line: &str, who: &str, abilities: &[String]) -> Result<Action, Mistake> {
    let (word, rest) = first_word(line);
    let fields: Vec<&str> = rest.split_whitespace().collect();
    let commands = USAGES.map(|usage| first_word(usage).0);
    let [status, attack, defend, set_ability, use_ability] = USAGES;
    match one_of("command", word, &commands)? {
        "status" => exactly(status, &fields).map(|[]| action("Show", who)),
        "attack" => exactly(attack, &fields).map(|[]| action("Attack", who)),
        "defend" => {
            let [amount] = exactly(defend, &fields)?;
            Ok(action("Damage", who).number("amount", whole("the amount", amount)?))
        }
        "setability" => {
            let [ability, power] = exactly(set_ability, &fields)?;
            Ok(action("Learn", who)
                .text("ability", one_of("ability", ability, abilities)?)
                .param("power", whole("the power", power)?))
        }
        _ => exactly(use_ability, &fields).map(|[]| action("Cast", who).number("ability", 0.0)),
    }
}
