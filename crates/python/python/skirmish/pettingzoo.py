"""A game as a PettingZoo environment, in which each team is an agent."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from ._game import Game
from ._learning import EncodedBattle


class BattleEnv(AECEnv[str, dict[str, Any], Any]):
    """Agents act in the order of the battle. The last reward is 1 for a win, -1 for a loss, and otherwise 0.

    An illegal action ends the episode with -1 for its agent. Only the agent that must act observes anything but zeros.
    """

    def __init__(self, game: Game, teams: Sequence[str] = (), *, play: Mapping[str, Any] | None = None) -> None:
        self.metadata = {"name": "skirmish_v0", "render_modes": [], "is_parallelizable": False}
        self.possible_agents = list(teams or game.teams)
        self._battle = EncodedBattle(game, self.possible_agents, play)
        self._random = np.random.default_rng()
        self.feature_names, self.action_names = self._battle.feature_names, self._battle.action_names
        count = len(self.action_names)
        self.action_spaces = {team: spaces.Discrete(count) for team in self.possible_agents}
        self.observation_spaces = {
            team: spaces.Dict(observation=self._battle.feature_space(), action_mask=spaces.Box(0, 1, (count,), np.int8))
            for team in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._random = np.random.default_rng(seed)
        self._battle.restart(self._random)
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = dict.fromkeys(self.agents, 0.0), dict.fromkeys(self.agents, 0.0)
        self.terminations, self.truncations = dict.fromkeys(self.agents, False), dict.fromkeys(self.agents, False)
        self.infos = {team: {} for team in self.agents}
        self.agent_selection = self._battle.team or self.agents[0]

    def observe(self, agent: str) -> dict[str, Any]:
        seen: dict[str, Any] = {"observation": self._battle.features, "action_mask": self._battle.mask()}
        return {name: part.copy() if agent == self._battle.team else np.zeros_like(part) for name, part in seen.items()}

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent]:
            return self._was_dead_step(action)
        is_legal = action is not None and self._battle.act(int(action))
        self.rewards = {team: self._battle.reward(team) if is_legal else -float(team == agent) for team in self.agents}
        self.terminations = dict.fromkeys(self.agents, not is_legal or self._battle.team is None)
        self.agent_selection = self._battle.team or agent
        self._accumulate_rewards()

    def render(self) -> None:
        """It has no picture. `Game.run` gives a replay."""

    def close(self) -> None:
        """It holds nothing that needs closing."""
