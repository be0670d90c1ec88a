"""Values stay values, mistakes are exceptions, and long calls leave the interpreter alive."""

import os
import signal
import threading
import time

import numpy as np
import pytest
import skirmish
from skirmish import _native

AWKWARD = ['Sir "Bob", Jr.', "None", "7", "a..b", "[1, 2]", "x\\", "Zoë) , (", "<b>&"]


def game_of(classes):
    rules = {"stats": {"max_health": 9}, "attack": [{"type": "Damage", "amount": "power"}], "classes": classes}
    first = next(iter(classes))
    return skirmish.build(
        {"rules": rules, "characters": [{"name": "A", "class": first}, {"name": "B", "class": first}]}
    )


def test_a_name_is_never_parsed():
    game = game_of({name: {"stats": {"power": 9 if place else 1}} for place, name in enumerate(AWKWARD)})
    for name in AWKWARD:
        assert list(game.sim(battles=1, set={"characters.A.name": name}).teams) == [name, "B"]
    # A strikes first, so B wins only with a class that kills in one blow.
    sweep = game.sweep(battles=1, vary={"characters.B.class": AWKWARD})
    assert [point.teams["B"].value for point in sweep.points] == [0] + [1] * (len(AWKWARD) - 1)
    assert "<b>" not in sweep._repr_html_() and "<b>&" not in sweep.to_html()


def test_settings_take_lists_variants_and_numpys_numbers():
    settings = {
        "classes.Bandit.tactics": [{"target": {"type": "Lowest", "by": "target.health"}}],
        "classes.Witch.tactics.0.target": "Random",
        "characters.Ada.level": np.int64(2),
        "map": {"size": (4, 2), "grid": "Hex"},
        "characters.Ada.at": (1, 1),
        "metrics": None,
        "expect": [],
    }
    data = skirmish.template(set=settings).to_dict()
    assert data["rules"]["classes"]["Bandit"]["tactics"] == settings["classes.Bandit.tactics"]
    assert (data["characters"][0]["level"], data["characters"][0]["at"], data["map"]["grid"]) == (2, [1, 1], "Hex")


def test_an_empty_cell_of_a_data_frame_leaves_its_field_out():
    game = game_of({"C": {"stats": {"power": 1.0, "max_health": float("nan")}}})
    assert game.list(levels=[1]).classes["C"].levels[0].stats["max_health"] == 9


def test_a_mistake_in_a_file_has_its_place(folder):
    (folder / "bad.ron").write_text('Scenario(rules: "rules.ron",\n characters: [(name: "A", class: "Knigt")])')
    with pytest.raises(skirmish.InputError, match="did you mean `Knight`") as raised:
        skirmish.load("bad.ron")
    assert (raised.value.file, raised.value.line, raised.value.column) == (str(folder / "bad.ron"), 2, 34)


@pytest.mark.parametrize(
    ("error", "call"),
    [
        (FileNotFoundError, lambda game: skirmish.load("missing.ron")),
        (ValueError, lambda game: skirmish.template("nonesuch")),
        (TypeError, lambda game: skirmish.build("Scenario()")),
        (AttributeError, lambda game: game.simulate()),
        (TypeError, lambda game: game.sim(100)),
        (TypeError, lambda game: game.sim(batles=100)),
        (TypeError, lambda game: game.sim(battles="many")),
        (ValueError, lambda game: game.sim(battles=-1)),
        (ValueError, lambda game: game.sim(battles=0)),
        (ValueError, lambda game: game.sim(threads=0)),
        (TypeError, lambda game: game.sim(set=["a=1"])),
        (TypeError, lambda game: game.sim(set={"seed": object()})),
        (ValueError, lambda game: game.sim(set={"seed": float("inf")})),
        (ValueError, lambda game: game.sim(set={"seed=1": 2})),
        (ValueError, lambda game: game.sim(play={"nobody": "random"})),
        (TypeError, lambda game: game.sweep(vary={"seed": "1..3"})),
        (TypeError, lambda game: game.start("heroes")),
        (ValueError, lambda game: game.start(["nobody"])),
        (ValueError, lambda game: game.start().choose("dance")),
        (TypeError, lambda game: game.start().choose(0)),
        (ValueError, lambda game: game.start().restore("nonsense")),
    ],
)
def test_a_bad_argument_raises_what_python_would(error, call):
    with pytest.raises(error):
        call(skirmish.template())


def test_a_panic_is_an_exception():
    with pytest.raises(skirmish.InternalError, match="on purpose"):
        _native.panic_on_purpose()
    assert skirmish.template().sim(battles=1).battles == 1


@pytest.mark.parametrize(
    "endless",
    [
        lambda game: game.sim(battles=10**12),
        lambda game: game.train(battles=10**9),
        lambda game: game.start(play={"bandits": "trained:1000000000"}),
    ],
)
def test_another_thread_runs_during_a_long_call_and_its_ctrl_c_ends_it(endless):
    def press():
        time.sleep(0.3)
        os.kill(os.getpid(), signal.SIGINT)

    # A job in the background inherits an ignored SIGINT, and Python then installs no handler.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    game = skirmish.template()
    threading.Thread(target=press).start()
    with pytest.raises(KeyboardInterrupt):
        endless(game)
    assert game.sim(battles=10).battles == 10
