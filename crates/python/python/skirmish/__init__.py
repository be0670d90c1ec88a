"""A deterministic engine and balance lab for turn-based RPG combat.

`load`, `template` and `build` each give a `Game`, whose methods are the lab's questions.
"""

from . import results
from ._battle import Battle, Choice
from ._game import Game, build, load, template
from ._native import VERSION
from .errors import Diagnostic, InputError, InternalError

__version__ = VERSION
__all__ = [
    "Battle",
    "Choice",
    "Diagnostic",
    "Game",
    "InputError",
    "InternalError",
    "build",
    "load",
    "results",
    "template",
]
