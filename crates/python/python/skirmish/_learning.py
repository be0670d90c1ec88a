"""What the Gymnasium environment and the PettingZoo one share: a battle as vectors and numbered actions."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from . import _native
from ._game import Game

_SURVEYED_BATTLES = 200
# A battle can end before the learner has had a say, and then the next is taken.
_TRIES_TO_BEGIN = 1000


class EncodedBattle:
    def __init__(self, game: Game, teams: Sequence[str], play: Mapping[str, Any] | None) -> None:
        self._teams = game.teams
        self._battle = game.start(teams, play=play)._native
        # A search would take minutes over the survey, and meets nothing that the tactics do not.
        surveyed = game.start(teams, play=dict.fromkeys(self._teams, "tactics"))._native
        self._encoder = _native.Encoder(surveyed, _SURVEYED_BATTLES)
        self.feature_names, self.action_names = self._encoder.feature_names, self._encoder.action_names
        if not self.feature_names:
            raise ValueError(f"there is nothing for {', '.join(teams)} to decide in this game")
        self._encode()

    def feature_space(self) -> spaces.Space[Any]:
        most = np.finfo(np.float32).max
        return spaces.Box(-most, most, (len(self.feature_names),), np.float32)

    def _encode(self) -> None:
        features, legal = self._encoder.encode(self._battle)
        self.features: NDArray[np.float32] = np.frombuffer(features, np.float32).copy()
        self._legal = dict(legal)

    def restart(self, random: np.random.Generator) -> None:
        for _ in range(_TRIES_TO_BEGIN):
            self._battle.restart(int(random.integers(2**63)))
            if self.team is not None:
                return self._encode()
        raise ValueError("this game's battles end before there is anything to decide")

    def mask(self) -> NDArray[np.int8]:
        mask = np.zeros(len(self.action_names), np.int8)
        mask[list(self._legal)] = 1
        return mask

    def act(self, action: int) -> bool:
        """Makes a move, and says whether it is a legal one."""
        if action not in self._legal:
            return False
        self._battle.choose(self._legal[action])
        self._encode()
        return True

    @property
    def team(self) -> str | None:
        """The team that must choose, unless the battle is over."""
        place = self._battle.team()
        return None if place is None else self._teams[place]

    def reward(self, team: str) -> float:
        winner = self._battle.winner()
        return 0.0 if winner is None else 1.0 if winner == team else -1.0
