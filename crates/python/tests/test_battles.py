"""Battles that Python plays, by hand and as environments."""

import copy

import numpy as np
import pytest
import skirmish
import skirmish.gymnasium
import skirmish.pettingzoo
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test


def lines_to_the_end(battle, pick=lambda battle: battle.choices[-1 if len(battle.events) % 3 else 0]):
    lines = []
    while not battle.over:
        battle.choose(pick(battle))
        lines += [event["text"] for event in battle.events if event["text"]]
    return lines


def test_the_tactics_moves_give_the_battle_of_run():
    game = skirmish.template()
    battle = game.start(["heroes"], seed=7)
    lines = [event["text"] for event in battle.events if event["text"]]
    lines += lines_to_the_end(battle, lambda battle: battle.by_tactics)
    assert lines == [event["text"] for event in game.run(seed=7).events if event["text"]]
    assert lines[-1].startswith(f"{battle.winner} wins")
    assert (battle.choices, battle.who, battle.hint()) == ([], None, None)


@pytest.mark.parametrize("name", ["starter", "tabletop-map", "roguelike", "monsters"])
def test_a_copy_and_a_restored_battle_go_on_as_the_original(name):
    game = skirmish.template(name)
    battle = game.start(seed=2)
    for _ in range(4):
        battle.choose(battle.by_tactics or battle.choices[0])
    twin, saved, other = copy.deepcopy(battle), battle.save(), game.start(seed=99)
    other.restore(saved)
    assert twin.choices == other.choices == battle.choices
    rest = lines_to_the_end(battle, lambda battle: battle.choices[0])
    battle.restore(saved)
    for again in (twin, other, battle):
        assert lines_to_the_end(again, lambda battle: battle.choices[0]) == rest


def test_another_teams_hand_stays_hidden_also_after_restoring():
    draw = {"on": "TurnStart", "effects": [{"type": "Draw"}]}
    rules = {
        "stats": {"max_health": 9},
        "abilities": {"Secret": {"requires": 0}, "Wait": {"targets": "Owner"}},
        "classes": {"Holder": {"deck": {"Secret": 9}, "triggers": [draw]}, "Watcher": {"abilities": ["Wait"]}},
    }
    characters = [{"name": "A", "class": "Watcher"}, {"name": "B", "class": "Holder"}]
    battle = skirmish.build({"rules": rules, "characters": characters}).start(["A"]).copy()
    battle.choose(battle.choices[0])
    assert battle.characters["B"]["hidden_cards"] == 1
    assert "Secret" not in str([battle.characters, battle.events])


@pytest.mark.parametrize("name", ["starter", "cards", "tactics", "monsters"])
def test_the_environments_pass_their_own_checkers(name):
    game = skirmish.template(name)
    check_env(skirmish.gymnasium.BattleEnv(game), skip_render_check=True)
    api_test(skirmish.pettingzoo.BattleEnv(game), num_cycles=200)
    seed_test(lambda: skirmish.pettingzoo.BattleEnv(game), num_cycles=50)


def test_rewards_and_masks_follow_the_rules():
    # Whoever strikes first wins, and A goes first.
    rules = {"stats": {"max_health": 1}, "attack": [{"type": "Damage", "amount": 1}]}
    rules |= {"abilities": {"Wait": {"targets": "Owner"}}, "classes": {"C": {"abilities": ["Wait"]}}}
    game = skirmish.build({"rules": rules, "characters": [{"name": name, "class": "C"} for name in "AB"]})
    env = skirmish.gymnasium.BattleEnv(game)
    _, info = env.reset(seed=0)
    legal = {env.action_names[action]: action for action in np.flatnonzero(info["action_mask"])}
    assert legal.keys() == {str(choice) for choice in game.start().choices}
    rewards = {}
    for name, action in [*legal.items(), ("illegal", len(env.action_names) - 1)]:
        env.reset()
        rewards["wait" if "Wait" in name else name.split()[0]] = env.step(action)[1:3]
    assert rewards == {"attack": (1, True), "wait": (-1, True), "illegal": (-1, True)}
