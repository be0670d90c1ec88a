"""A battle in which a program makes the choices of some teams."""

import json
from dataclasses import dataclass
from typing import Any

from . import _native


@dataclass(frozen=True)
class Choice:
    """A legal move. `square` is where it walks to or aims at, and `text` is what the rules tell a player of it."""

    label: str
    action: str
    is_walk: bool
    target: str | None
    square: tuple[int, int] | None
    text: str | None

    def __str__(self) -> str:
        return self.label


class Battle:
    """A battle that is over, or waits for a choice. `Game.start` gives one."""

    def __init__(self, native: _native.Battle) -> None:
        self._native = native
        self._known: dict[str, Any] | None = None

    @property
    def _screen(self) -> dict[str, Any]:
        if self._known is None:
            self._known = json.loads(self._native.screen())
            for choice in self._known["choices"]:
                choice["square"] = choice["square"] and tuple(choice["square"])
        return self._known

    @property
    def over(self) -> bool:
        """Whether it has ended."""
        return self._screen["outcome"] is not None

    @property
    def winner(self) -> str | None:
        """The team that has won, if any."""
        return self._native.winner()

    @property
    def who(self) -> str | None:
        """The character who must choose."""
        who: str | None = self._screen["who"]
        return who

    @property
    def choices(self) -> list[Choice]:
        """Its legal moves."""
        return [Choice(**fields) for fields in self._screen["choices"]]

    @property
    def by_tactics(self) -> Choice | None:
        """The move that its tactics would make."""
        place: int | None = self._screen["usual"]
        return None if place is None else self.choices[place]

    @property
    def characters(self) -> dict[str, dict[str, Any]]:
        """Each character's `team`, square (`at`) and `vitals`, as far as the program's teams can see them."""
        return {character["name"]: character for character in self._screen["characters"]}

    @property
    def events(self) -> list[dict[str, Any]]:
        """What has happened since the last choice, as `skirmish run --format json` has it."""
        return list(self._screen["events"])

    def choose(self, choice: Choice | str) -> None:
        """Makes a move, which may be given by its label, and plays up to the next decision."""
        if not isinstance(choice, Choice | str):
            raise TypeError(f"expected one of `choices` or its label, not {type(choice).__name__}")
        labels = [fields["label"] for fields in self._screen["choices"]]
        if str(choice) not in labels:
            raise ValueError("the battle is over" if self.over else f"{str(choice)!r} is not among {labels}")
        place = self.choices.index(choice) if isinstance(choice, Choice) else labels.index(choice)
        self._known = None
        self._native.choose(place)

    def hint(self) -> Choice | None:
        """The move that a search would make."""
        place = self._native.hint()
        return None if place is None else self.choices[place]

    def copy(self) -> "Battle":
        """An independent copy. It has the same dice, so the same choices give the same battle."""
        return Battle(self._native.copy())

    __copy__ = copy

    def __deepcopy__(self, memo: object) -> "Battle":
        return self.copy()

    def save(self) -> str:
        """The battle as text, in the format that the Rust library saves."""
        return self._native.save()

    def restore(self, saved: str) -> None:
        """Goes back or forward to a battle of the same game that `save` has given."""
        self._known = None
        self._native.restore(saved)

    def __repr__(self) -> str:
        return f"<Battle, won by {self.winner}>" if self.over else f"<Battle, waiting for {self.who}>"
