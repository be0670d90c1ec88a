//! The classes. Their ruleset has no trigger.

use serde::{Deserialize, Serialize};
use skirmish::bevy_ecs::{self, component::Component};
use skirmish::{CharacterId, Engine, Moment, Phase, Triggers, on};

/// Inspires its allies as a fight starts, and heals them as each later round does.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Herald {
    healing: f64,
}

fn rally(mut starts: Triggers<Herald, (on::FightStart, on::RoundStart)>) {
    starts.own(|herald, start, battle| {
        for ally in battle.allies() {
            match start.moment {
                Moment::FightStart => battle.apply(ally, "Inspired", Some(1)),
                _ if battle.round() > 1 => battle.heal(ally, herald.healing),
                _ => {}
            }
        }
    });
}

/// Keeps one wolf at its side, which takes the hits that are meant for it.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Beastmaster {
    whistles: u32,
    #[serde(default)]
    wolf: Option<CharacterId>,
}

fn whistle(mut turns: Triggers<Beastmaster, on::TurnStart>) {
    turns.own(|master, _, battle| {
        if master.whistles > 0 && !master.wolf.is_some_and(|wolf| battle.is_alive(wolf)) {
            master.whistles -= 1;
            master.wolf = Some(battle.summon("Wolf", 1));
        }
    });
}

fn take_cover(mut hits: Triggers<Beastmaster, on::BeingHit>) {
    hits.own(|master, hit, battle| hit.redirect = master.wolf.filter(|wolf| battle.is_alive(*wolf)));
}

/// Adds a spark to each fire spell that an ally casts.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Echo {
    spark: f64,
}

fn echo(mut casts: Triggers<Echo, on::AfterCast>) {
    casts.of_allies(|echo, cast, battle| {
        if cast.subject != battle.me() && battle.using("fire") {
            battle.damage(cast.target, echo.spark, None);
        }
    });
}

pub(crate) fn engine() -> Engine {
    Engine::new()
        .component::<Herald>("Herald")
        .component::<Beastmaster>("Beastmaster")
        .component::<Echo>("Echo")
        .system(Phase::Resolve, rally)
        .system(Phase::Resolve, whistle)
        .system(Phase::Resolve, take_cover)
        .system(Phase::Resolve, echo)
}
