import json
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY = Path(__file__).parents[3]


def command(*words):
    """What the `skirmish` command that came with the package prints."""
    program = Path(sys.executable).parent / "skirmish"
    done = subprocess.run([program, *words], capture_output=True, text=True, check=False)
    assert done.returncode in (0, 1), done.stderr
    return done.stdout


def command_json(*words):
    return json.loads(command(*words, "--format", "json"))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """An empty working directory with the starter game in it, and a duel under its rules."""
    monkeypatch.chdir(tmp_path)
    command("new", ".")
    characters = '[(name: "A", class: "Witch"), (name: "B", class: "Bandit")]'
    (tmp_path / "duel.ron").write_text(f'Scenario(rules: "rules.ron", characters: {characters})')
    return tmp_path
