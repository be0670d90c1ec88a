"""Every request gives the numbers of the command line, in the types that the stubs promise."""

import ast
import json
import subprocess
import sys
import types
import typing
from pathlib import Path

import pytest
import skirmish
from conftest import command, command_json
from skirmish import _native, results
from skirmish._record import Record

HEALTH = "classes.Bandit.stats.max_health"
FEW = {"battles": 200}
CASES = [
    ("sim", "battle.ron", {**FEW, "seed": 3, "set": {HEALTH: 20}}, f"-n 200 --seed 3 --set {HEALTH}=20"),
    (
        "sim",
        "battle.ron",
        {**FEW, "play": {"heroes": "random"}, "find": "draw"},
        "-n 200 --play heroes=random --find draw",
    ),
    ("odds", "duel.ron", {}, ""),
    ("compare", "battle.ron", {**FEW, "set": {HEALTH: 20}}, f"-n 200 --set {HEALTH}=20"),
    ("sweep", "battle.ron", {**FEW, "vary": {HEALTH: (10, 30, 10)}}, f"-n 200 --vary {HEALTH}=10..30:10"),
    (
        "sweep",
        "duel.ron",
        {"exact": True, "vary": {"characters.B.class": ["Knight", "Bandit"]}},
        "--exact --vary characters.B.class=Knight,Bandit",
    ),
    ("tune", "battle.ron", {"battles": 2000, "vary": {HEALTH: range(10, 41)}}, f"-n 2000 --vary {HEALTH}=10..40"),
    (
        "tune",
        "battle.ron",
        {"battles": 2000, "expect": True, "vary": {HEALTH: (10, 40)}},
        f"-n 2000 --expect --vary {HEALTH}=10..40",
    ),
    ("rank", "battle.ron", {**FEW, "stats": "Ada"}, "-n 200 --stats Ada"),
    ("advise", "duel.ron", {"battles": 20}, "-n 20"),
    ("train", "duel.ron", {"battles": 500}, "-n 500"),
    ("matchups", "rules.ron", FEW, "-n 200"),
    ("test", "battle.ron", FEW, "-n 200"),
    ("check", "battle.ron", {}, ""),
    ("list", "rules.ron", {"levels": [1, 4]}, "--levels 1,4"),
    ("schedule", "battle.ron", {}, ""),
]


def assert_is(value, hint):
    """A value has the type that its annotation gives, and a record no key without an annotation."""
    if isinstance(hint, types.UnionType):
        if value is not None:
            assert_is(value, typing.get_args(hint)[0])
    elif typing.get_origin(hint):
        assert isinstance(value, typing.get_origin(hint))
        for item in value.values() if isinstance(value, dict) else value:
            assert_is(item, typing.get_args(hint)[-1])
    elif hint is not typing.Any:
        assert isinstance(value, hint)
    if isinstance(value, Record):
        hints = typing.get_type_hints(type(value))
        assert value.to_dict().keys() <= {name.rstrip("_") for name in hints}, type(value)
        for name, inner in hints.items():
            assert_is(getattr(value, name), inner)


@pytest.mark.parametrize(("name", "file", "fields", "flags"), CASES)
def test_a_request_gives_the_bytes_of_its_command(folder, name, file, fields, flags):
    result = getattr(skirmish.load(file), name)(**fields)
    assert result.to_json() == command(name, str(folder / file), *flags.split(), "--format", "json")
    assert_is(result, results.BY_REQUEST[name])


def test_the_other_requests_do_too():
    game = skirmish.load("battle.ron")
    lines = command("run", "battle.ron", "--seed", "4", "--format", "json").splitlines()
    assert game.run(seed=4).events == [json.loads(line) for line in lines]
    assert str(game.run(seed=4)) == command("run", "battle.ron", "--seed", "4")
    parts = [game.shard(sim=FEW, part=part, parts=2) for part in (1, 2)]
    assert game.merge(files=parts).to_dict() == command_json("sim", "battle.ron", "-n", "200")
    bench = game.bench(quick=True, battles=10, repeats=2, threads=[1])
    assert bench.actions == command_json("sim", "battle.ron", "-n", "10")["actions"]
    assert_is(bench, results.Bench)
    assert {case[0] for case in CASES} | {"run", "shard", "merge", "bench"} == dict(_native.requests()).keys()


@pytest.mark.parametrize("name", dict(_native.templates()))
def test_each_template_is_the_same_from_memory_and_from_its_plain_data(name):
    command("new", name, "--template", name)
    game, expected = skirmish.template(name), command_json("sim", f"{name}/battle.ron", "-n", "50")
    for result in (game.sim(battles=50), skirmish.build(game.to_dict()).sim(battles=50)):
        assert (result.to_dict()["teams"], result.actions) == (expected["teams"], expected["actions"])
        assert_is(result, results.Sim)


def test_the_stub_has_each_request_with_each_of_its_fields():
    stub = ast.parse(Path(skirmish.__file__).with_name("_requests.pyi").read_text())
    methods = {node.name: node for node in ast.walk(stub) if isinstance(node, ast.FunctionDef)}
    assert methods.keys() == dict(_native.requests()).keys() == results.BY_REQUEST.keys()
    for name, fields in _native.requests():
        wanted = json.loads(fields).keys() - {"file", "first", "rules"} | {"threads"}
        assert {argument.arg for argument in methods[name].args.kwonlyargs} == wanted, name
        assert methods[name].returns.attr == results.BY_REQUEST[name].__name__


def test_the_native_stub_is_true():
    subprocess.run([sys.executable, "-m", "mypy.stubtest", "skirmish._native"], check=True)


def test_a_trained_player_plays_as_its_file_does():
    game = skirmish.load("duel.ron")
    training = game.train(battles=500)
    training.save("a.json")
    expected = command_json("sim", "duel.ron", "-n", "200", "--play", "A=a.json")
    for player in (training, Path("a.json")):
        assert game.sim(**FEW, play={"A": player}).to_dict() == expected
    with pytest.raises(FileExistsError):
        training.save("duel.ron")


def test_a_games_own_settings_hold_on_both_sides_of_a_comparison():
    result = skirmish.load("battle.ron", set={HEALTH: 15}).compare(**FEW, set={"characters.Bandit.count": 4})
    flags = f"-n 200 --both {HEALTH}=15 --set characters.Bandit.count=4".split()
    assert result.to_dict() == command_json("compare", str(Path("battle.ron").resolve()), *flags)


def test_tables_go_into_data_frames():
    result = skirmish.load("battle.ron").sweep(**FEW, vary={HEALTH: [10, 20, 30]})
    assert list(result.to_pandas()[HEALTH]) == list(result.to_polars()[HEALTH]) == [10, 20, 30]
    rates = [point.teams["heroes"].value for point in result.points]
    assert list(result.to_pandas("points")["teams.heroes.value"]) == rates
    assert list(skirmish.template().sim(**FEW).to_polars("teams")["name"]) == ["heroes", "bandits"]
