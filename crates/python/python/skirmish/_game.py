"""A game, and asking the lab about it."""

import errno
import functools
import json
import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _native, _values, results
from ._battle import Battle
from ._record import Result
from ._requests import Requests

_REQUESTS: dict[str, dict[str, Any]] = {name: json.loads(fields) for name, fields in _native.requests()}
# The fields through which requests take their game.
_FILE_FIELDS = ("file", "first", "rules")
_FILE_LIST_FIELDS = ("files", "paths")


class Game(Requests):
    """A scenario or a ruleset. Each command of the lab is a method, whose keyword arguments are the command's flags.

    The files are read anew for every request, so an edit counts at once.
    """

    def __init__(self, file: str, files: Mapping[str, bytes], set: Mapping[str, Any] | None) -> None:
        self._file, self._files, self._settings = file, dict(files), _values.settings("set", set)
        self._describe()

    def _describe(self) -> dict[str, Any]:
        description: dict[str, Any] = json.loads(_native.Lab(self._files, None).describe(self._file, self._settings))
        return description

    @property
    def teams(self) -> Sequence[str]:
        """The names of its teams."""
        return tuple(self._describe()["teams"])

    def to_dict(self) -> dict[str, Any]:
        """The scenario with its merged ruleset, as `build` takes it."""
        return dict(self._describe()["data"])

    def start(
        self,
        players: Sequence[str] = (),
        *,
        seed: int | None = None,
        set: Mapping[str, Any] | None = None,
        play: Mapping[str, Any] | None = None,
    ) -> Battle:
        """Begins a battle in which the program plays these teams, or else the first. `play` is for the others."""
        if isinstance(players, str):
            raise TypeError(f"`players` is a list of teams, such as [{players!r}]")
        files = dict(self._files)
        given = {"teams": players, "seed": seed, "set": set, "play": play}
        fields = self._fields({"file": None, **given}, given, files)
        return Battle(_native.Lab(files, None).start(_values.to_json(fields)))

    def _ask(self, name: str, /, **given: Any) -> Result:
        # `bench` has a field of this name.
        threads: int | None = None if "threads" in _REQUESTS[name] else given.pop("threads", None)
        if threads is not None and threads < 1:
            raise ValueError("`threads` must be at least 1")
        files = dict(self._files)
        fields = self._fields(_REQUESTS[name], given, files)
        reply = _native.Lab(files, threads).ask(name, _values.to_json(fields))
        return results.BY_REQUEST.get(name, Result)._of(reply)

    def _fields(self, known: Mapping[str, Any], given: Mapping[str, Any], files: dict[str, bytes]) -> dict[str, Any]:
        """A request's fields. Arguments that the lab reads from a file, such as a trained player, go into `files`."""
        for name in given.keys() - known.keys():
            raise TypeError(f"unexpected keyword argument {name!r}; expected one of {', '.join(known)}")
        fields = {name: _attached(value, files) for name, value in given.items() if value is not None}
        for name in fields.keys() & {"set", "both"}:
            fields[name] = _values.settings(name, given[name])
        if "vary" in fields:
            fields["vary"] = _values.axes(given["vary"])
        if "sim" in known:
            fields["sim"] = self._fields(_REQUESTS["sim"], given.get("sim", {}), files)
        # The game's own settings are part of it, so in a comparison they hold for both sides.
        own = next((name for name in ("both", "set") if name in known), None)
        if own:
            fields[own] = [*self._settings, *fields.get(own, [])]
        game: dict[str, Any] = {name: self._file for name in _FILE_FIELDS if name in known}
        return game | {name: [self._file] for name in _FILE_LIST_FIELDS if name in known} | fields

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name not in _REQUESTS:
                raise AttributeError(f"a game has no attribute or request {name!r}", name=name, obj=self)
            request = functools.partial(self._ask, name)
            request.__doc__ = f"`skirmish {name}`. Keyword arguments: threads, {', '.join(_REQUESTS[name])}."
            return request

    def __dir__(self) -> Sequence[str]:
        return [*super().__dir__(), *_REQUESTS]

    def __repr__(self) -> str:
        return f"<Game {self._file}>"


def _attached(value: Any, files: dict[str, bytes]) -> Any:
    """A value in which each result that stands for a file is the name of one among `files`."""
    if isinstance(value, Result):
        name = f"<result {len(files)}>.json"
        files[name] = (value._reply.player() or value.to_json()).encode()
        return name
    if isinstance(value, dict):
        return {key: _attached(entry, files) for key, entry in value.items()}
    return [_attached(item, files) for item in value] if isinstance(value, list) else value


def load(path: str | os.PathLike[str], *, set: Mapping[str, Any] | None = None) -> Game:
    """Loads a scenario, a ruleset, or a built-in ruleset by its name. `set` holds for every request."""
    file = os.fspath(path)
    if os.path.exists(file):
        return Game(os.path.abspath(file), {}, set)
    if not file.isalpha():
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), file)
    return Game(file, {}, set)


def template(name: str = "starter", *, set: Mapping[str, Any] | None = None) -> Game:
    """One of the games that `skirmish new` writes."""
    templates = dict(_native.templates())
    if name not in templates:
        raise ValueError(f"there is no template {name!r}; there are {', '.join(templates)}")
    return Game(f"<{name}>/battle.ron", {f"<{name}>/{file}": text.encode() for file, text in templates[name]}, set)


def build(scenario: Mapping[str, Any]) -> Game:
    """A game from dicts and lists that have the fields of a scenario's file.

    A variant with fields is a dict with its name under "type": `{"type": "Damage", "amount": "2d6"}`. One without is
    its name. Paths start from the working directory.
    """
    if not isinstance(scenario, Mapping):
        raise TypeError(f"expected a dict with a scenario's fields, not {type(scenario).__name__}")
    return Game("<built>.ron", {"<built>.ron": _native.scenario_text(_values.to_json(scenario)).encode()}, None)
