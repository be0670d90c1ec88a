//! What a battle screen is told: tooltips, the map, and an event for every change of a pool.

#[path = "../../../crates/skirmish/examples/card_battle/game.rs"]
mod game;
#[path = "../../../crates/skirmish/examples/card_battle/screen.rs"]
#[expect(clippy::module_inception, reason = "the example calls it so")]
mod screen;

use std::collections::HashMap;

use skirmish::{BattleSetup, Engine, EventKind, Move, Refusal, TooltipKind};

use super::{advance, examples};
use crate::combat::harness::prompted;
use crate::support::repository;

#[test]
fn the_example_draws_tooltips_a_path_and_an_area_and_undoes_a_move() {
    let mut out = Vec::new();
    let input = "? walk to (2, 0)\nwalk to (2, 0)\n? Flare at (5, 0)\nFlare at (5, 0)\nundo\n";
    game::play(input.as_bytes(), &mut out).unwrap();
    let (out, mut from) = (String::from_utf8(out).unwrap(), 0);
    for part in [
        "M+++..R.\n++#~~V..\n++......\nMage 12/12  Rat 7/7  Vole 7/7",
        "Dart x2 (1 energy, range 3): Deal 3 damage. Not now: no target is in range.",
        "M**...R.\n",
        "..M.**R.\n..#~~V..\n........\nIt catches Rat and Vole.",
        "Rat 3/7  Vole 3/7\nDart x2 (1 energy, range 3): Deal 3 damage. Not now: its cost cannot be paid.",
        "Rat 7/7  Vole 7/7",
    ] {
        from += out[from..].find(part).unwrap_or_else(|| panic!("`{part}` is not in:\n{}", &out[from..]));
    }
}

#[test]
fn tooltips_have_cooldowns_uses_items_and_statuses() {
    let rules = r#"abilities: {
        "Roar": (tags: ["loud"], cooldown: 2, uses: 3, params: {"fear": 4}, text: "Scares by {fear}.", effects: [Apply(status: "Hoarse", turns: 5, stacks: 2, to: Owner)]),
        "Gamble": (cooldown: "d4", effects: [Damage(amount: 1)]),
    }, statuses: {"Hoarse": (max_stacks: 9, text: "{stacks} coughs")}, items: {"Rock": ()}"#;
    let mut battle =
        prompted(rules, &[r#"A, abilities: ["Roar", "Gamble"], items: ["Rock", "Rock"]"#, "B"], &["A"]);
    battle.submit(&skirmish::Choice::cast("Roar", Some("B"))).unwrap();
    battle.run().unwrap();
    let [attack, roar, gamble, rock, hoarse] = &battle.view().tooltips("A")[..] else { panic!() };
    assert_eq!((attack.action.clone(), attack.refusal), (Some(Move::Attack), None));
    assert_eq!(
        (roar.text.as_deref(), &*roar.tags[0], roar.refusal),
        (Some("Scares by 4."), "loud", Some(Refusal::OnCooldown))
    );
    assert_eq!((roar.cooldown, roar.ready_in, roar.uses_left, gamble.cooldown), (Some(2), 2, Some(2), None));
    assert_eq!((rock.kind, rock.count, &rock.action), (TooltipKind::Item, 2, &None));
    assert_eq!((hoarse.text.as_deref(), hoarse.count, hoarse.turns_left), (Some("2 coughs"), 2, Some(5)));
    assert_eq!((battle.view().tooltips("Nobody"), battle.view().map()), (Vec::new(), None));
}

#[test]
fn a_view_agrees_with_the_prompt_and_changes_nothing() {
    for (template, player) in [("tabletop/on-the-map.ron", "Ilse"), ("cards/battle.ron", "Wanderer")] {
        let scenario = Engine::new().load(repository(&format!("assets/templates/{template}"))).unwrap();
        let mut battle = Engine::new().start(BattleSetup::new(&scenario).player(player)).unwrap();
        for _ in 0..40 {
            let (prompt, view) = (battle.prompt(), battle.view());
            if prompt.who().is_some() && prompt.topic().is_none() {
                let before = battle.save().unwrap().to_string();
                for tooltip in view.tooltips(player) {
                    let is_offered =
                        prompt.choices().iter().any(|choice| Some(&choice.action) == tooltip.action.as_ref());
                    assert_eq!(
                        is_offered,
                        tooltip.action.is_some() && tooltip.refusal.is_none(),
                        "{tooltip:?}"
                    );
                }
                let mut reach = view.reach(player);
                reach.sort_by_key(|[x, y]| (*y, *x));
                assert_eq!(reach, Vec::from_iter(prompt.choices().iter().filter_map(|choice| choice.at)));
                assert_eq!(battle.save().unwrap().to_string(), before);
            }
            advance(&mut battle);
        }
    }
}

#[test]
fn the_events_tell_of_every_change_to_a_pool() {
    let templates = ["tabletop/on-the-map.ron", "cards/battle.ron", "tactics/battle.ron"]
        .map(|it| format!("assets/templates/{it}"));
    let mut changes = 0;
    for path in examples().into_iter().map(|(path, _)| path).chain(templates) {
        let engine = Engine::new().explain(true);
        let mut battle = engine.start(BattleSetup::new(&engine.load(repository(&path)).unwrap())).unwrap();
        battle.run().unwrap();
        let mut bars = HashMap::new();
        for event in battle.take_events() {
            if let EventKind::Pool { who, pool, amount, value, max, .. } = event.kind
                && &*pool != "health"
            {
                let before = bars.insert((who, pool), value).unwrap_or(value - amount);
                assert!((before + amount - value).abs() < 1e-6 && value <= max, "{path}: event {}", event.id);
                changes += 1;
            }
        }
        for ((who, pool), value) in bars {
            let mana =
                battle.get::<skirmish::Mana>(&who).filter(|_| &*pool == "mana").map(skirmish::Mana::current);
            let real = mana.or_else(|| battle.get::<skirmish::Pools>(&who)?.get(&pool));
            assert!(real.is_none_or(|real| real == value), "{path}: the {pool} of {who}");
        }
    }
    assert!(changes > 50);
}
