"""A game as a Gymnasium environment, in which a learner plays one team."""

from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray

from ._game import Game
from ._learning import EncodedBattle

Features = NDArray[np.float32]


class BattleEnv(gymnasium.Env[Features, np.int64]):
    """An episode is a battle. Its last reward is 1 for a win, -1 for a loss or an illegal action, and otherwise 0.

    `feature_names` and `action_names` say what each feature and action is. `play` says who plays the other teams.
    """

    def __init__(self, game: Game, team: str | None = None, *, play: Mapping[str, Any] | None = None) -> None:
        self.team = game.teams[0] if team is None else team
        self._battle = EncodedBattle(game, [self.team], play)
        self.feature_names, self.action_names = self._battle.feature_names, self._battle.action_names
        self.observation_space = self._battle.feature_space()
        self.action_space = gymnasium.spaces.Discrete(len(self.action_names))

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal. sb3-contrib looks for this method; `info["action_mask"]` has the same."""
        return self._battle.mask().astype(bool)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Features, dict[str, Any]]:
        super().reset(seed=seed)
        self._battle.restart(self.np_random)
        return self._battle.features.copy(), {"action_mask": self._battle.mask()}

    def step(self, action: np.int64) -> tuple[Features, float, bool, bool, dict[str, Any]]:
        is_legal = self._battle.act(int(action))
        reward = self._battle.reward(self.team) if is_legal else -1.0
        info = {"action_mask": self._battle.mask(), "is_legal": is_legal}
        return self._battle.features.copy(), reward, not is_legal or self._battle.team is None, False, info
