//! A class that chooses its own actions.

use serde::{Deserialize, Serialize};
use skirmish::bevy_ecs::{self, component::Component};
use skirmish::{CharacterId, Choice, Decisions, Engine, Phase};

/// Marks the weakest enemy, and attacks no other until that one has fallen.
#[derive(Component, Clone, PartialEq, Serialize, Deserialize)]
struct Tactician {
    #[serde(default)]
    mark: Option<CharacterId>,
}

fn plan(mut decisions: Decisions<Tactician>) {
    decisions.each(|tactician, choices, battle| {
        let health = |who: &CharacterId| battle.health(*who).current();
        let weakest = battle.enemies().into_iter().min_by(|a, b| health(a).total_cmp(&health(b)));
        tactician.mark = tactician.mark.filter(|mark| battle.is_alive(*mark)).or(weakest);
        Some(Choice::attack(&battle.name(tactician.mark?))).filter(|attack| choices.contains(attack))
    });
}

pub(crate) fn add(engine: Engine) -> Engine {
    engine.component::<Tactician>("Tactician").system(Phase::Choose, plan)
}
