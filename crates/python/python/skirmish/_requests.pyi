import os
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

from . import results

Path: TypeAlias = str | os.PathLike[str]
Settings: TypeAlias = Mapping[str, Any]
Players: TypeAlias = Mapping[str, Path | results.Training]

class Requests:
    def advise(
        self,
        *,
        set: Settings = ...,
        team: str | None = ...,
        battles: int | None = ...,
        play: Players = ...,
        maximize: str | None = ...,
        minimize: str | None = ...,
        max_states: int | None = ...,
        seed: int | None = ...,
        threads: int | None = ...,
    ) -> results.Advice:
        """Shows what a good player would do: how much better, with which moves, and where the tactics go wrong."""
    def bench(
        self,
        *,
        set: Settings = ...,
        battles: int | None = ...,
        repeats: int | None = ...,
        batches: Sequence[int] = ...,
        threads: Sequence[int] = ...,
        crowds: Sequence[int] = ...,
        quick: bool = ...,
        baseline: Path | results.Bench | None = ...,
        max_slowdown: float | None = ...,
        seed: int | None = ...,
    ) -> results.Bench:
        """Times a scenario: both schedules, each system, and other executors, batches, threads and sizes."""
    def check(
        self,
        *,
        paths: Sequence[Path] = ...,
        set: Settings = ...,
        threads: int | None = ...,
    ) -> results.Findings:
        """Finds the errors in scenarios and rulesets, and what they leave unused, without running them."""
    def compare(
        self,
        *,
        second: Path | None = ...,
        set: Settings = ...,
        both: Settings = ...,
        battles: int | None = ...,
        play: Players = ...,
        maximize: str | None = ...,
        minimize: str | None = ...,
        max_states: int | None = ...,
        seed: int | None = ...,
        threads: int | None = ...,
    ) -> results.Comparison:
        """Shows what a change does: two scenarios, or one without and with `set`, on the same seeds."""
    def list(
        self,
        *,
        levels: Sequence[int] = ...,
        set: Settings = ...,
        threads: int | None = ...,
    ) -> results.Catalogue:
        """Shows what a ruleset holds, merged, with each class's final stats by level."""
    def matchups(
        self,
        *,
        teams: int | None = ...,
        classes: Sequence[str] = ...,
        level: int | None = ...,
        battles: int | None = ...,
        play: str = ...,
        max_states: int | None = ...,
        set: Settings = ...,
        seed: int | None = ...,
        threads: int | None = ...,
    ) -> results.Matchups:
        """Plays every class, or teams of classes, against each other, and finds the mix that nothing beats."""
    def merge(
        self,
        *,
        files: Sequence[Path | results.Shard] = ...,
        threads: int | None = ...,
    ) -> results.Sim:
        """Puts the parts of a `sim` together, into exactly what one `sim` would have given."""
    def odds(
        self,
        *,
        set: Settings = ...,
        play: Players = ...,
        maximize: str | None = ...,
        minimize: str | None = ...,
        max_states: int | None = ...,
        seed: int | None = ...,
        threads: int | None = ...,
    ) -> results.Odds:
        """Works out the exact probability of each outcome."""
    def rank(
        self,
        *,
        set: Settings = ...,
        vary: Settings = ...,
        items: str | None = ...,
        gear: str | None = ...,
        budget: float | None = ...,
        stats: str | None = ...,
        without: str | None = ...,
        options: str | None = ...,
        lowest: bool = ...,
        team: str | None = ...,
        metric: str | None = ...,
        battles: int | None = ...,
        seed: int | None = ...,
        exact: bool = ...,
        play: Players = ...,
        maximize: str | None = ...,
        minimize: str | None = ...,
        max_states: int | None = ...,
        threads: int | None = ...,
    ) -> results.Ranking:
        """Sorts combinations, items, sets of gear, stats, abilities or options by what they gain."""
    def run(
        self,
        *,
        set: Settings = ...,
        play: Players = ...,
        maximize: str | None = ...,
        minimize: str | None = ...,
        max_states: int | None = ...,
        seed: int | None = ...,
        battle: int = ...,
        explain: bool = ...,
        threads: int | None = ...,
    ) -> results.Run:
        """Runs one battle, and gives its events."""
    def schedule(
        self,
        *,
        set: Settings = ...,
        fused: bool = ...,
        threads: int | None = ...,
    ) -> results.ScheduleListing:
        """Lists the schedule's phases and systems, in the order in which they run."""
    def shard(
        self,
        *,
        sim: Settings = ...,
        part: int = ...,
        parts: int = ...,
        threads: int | None = ...,
    ) -> results.Shard:
        """Runs one part of a `sim`, for `merge`."""
    def sim(
        self,
        *,
        set: Settings = ...,
        battles: int | None = ...,
        play: Players = ...,
        maximize: str | None = ...,
        minimize: str | None = ...,
        max_states: int | None = ...,
        seed: int | None = ...,
        precision: float | None = ...,
        find: str | None = ...,
        threads: int | None = ...,
    ) -> results.Sim:
        """Runs many battles: win rates with intervals, and what led to them."""
    def sweep(
        self,
        *,
        set: Settings = ...,
        vary: Settings = ...,
        rows: Path | None = ...,
        target: float | None = ...,
        team: str | None = ...,
        metric: str | None = ...,
        battles: int | None = ...,
        seed: int | None = ...,
        exact: bool = ...,
        play: Players = ...,
        maximize: str | None = ...,
        minimize: str | None = ...,
        max_states: int | None = ...,
        threads: int | None = ...,
    ) -> results.Sweep:
        """Measures a scenario at each of some values of one or two settings, or at each row of a sheet."""
    def test(
        self,
        *,
        paths: Sequence[Path] = ...,
        battles: int | None = ...,
        rows: Path | None = ...,
        set: Settings = ...,
        play: Players = ...,
        maximize: str | None = ...,
        minimize: str | None = ...,
        max_states: int | None = ...,
        seed: int | None = ...,
        threads: int | None = ...,
    ) -> results.TestRun:
        """Runs the `Expect` actions and `expect` lists of scenarios."""
    def train(
        self,
        *,
        set: Settings = ...,
        team: str | None = ...,
        battles: int | None = ...,
        play: Players = ...,
        maximize: str | None = ...,
        minimize: str | None = ...,
        max_states: int | None = ...,
        seed: int | None = ...,
        threads: int | None = ...,
    ) -> results.Training:
        """Has a team practise, and gives its player and its learning curve."""
    def tune(
        self,
        *,
        files: Sequence[Path] = ...,
        set: Settings = ...,
        vary: Settings = ...,
        expect: bool = ...,
        rows: Path | None = ...,
        target: float | None = ...,
        tolerance: float | None = ...,
        team: str | None = ...,
        metric: str | None = ...,
        battles: int | None = ...,
        seed: int | None = ...,
        exact: bool = ...,
        play: Players = ...,
        maximize: str | None = ...,
        minimize: str | None = ...,
        max_states: int | None = ...,
        threads: int | None = ...,
    ) -> results.Tuning:
        """Finds the value of a setting that reaches a target, or of several that meet `expect` lists."""
