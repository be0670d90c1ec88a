"""The types of the lab's results. Their attributes are the keys of each command's JSON, which the manual explains."""

from __future__ import annotations

import os
from typing import Any

from ._record import Record, Result


class Advice(Result):
    """The result of `advise`."""

    team: str
    watched: dict[str, str]
    lowest: bool
    seed: int
    partial: bool
    ladder: list[Rung]
    good_play: str | None
    without_best: str | None
    moves: list[MoveAdvice]
    mistakes: list[Mistake]
    changes_tried: int
    practice: list[Practice] | None


class Rung(Record):
    """The team's result with one player."""

    play: str
    result: Estimate
    battles: int | None


class Estimate(Record):
    """A value with its 95% interval."""

    value: float
    interval: list[float]


class MoveAdvice(Record):
    """One character's use of one ability or item, or of its attack."""

    who: str
    use: str
    tactics: float
    good_play: float
    offered: int
    chosen_rate: float
    mark: str | None


class Mistake(Record):
    """A kind of decision that the tactics get wrong."""

    who: str
    instead_of: str
    use: str
    manner: str
    cost: Estimate
    mended: float
    tactic: str
    index: int
    remove: bool
    tactics: list[str]
    inherited_from: str | None
    file: str | None
    entry: str
    set: list[str]
    apply: str | None
    seed: int
    battles: int
    battle: int


class Practice(Record):
    """How one team's practice has turned out."""

    team: str
    goal: str | None
    practices: int
    variants: int
    battles: int
    check_battles: int
    trained: Estimate
    tactics: Estimate
    tactics_play: bool
    saved: bool
    for_search: bool


class Bench(Result):
    """The result of `bench`."""

    version: int
    scenario: str | None
    seed: int
    battles: int
    actions: int
    repeats: int
    batch: int
    speed: Speed
    schedules: list[ScheduleSpeed]
    systems: list[SystemTime]
    between_systems_ns: float
    idle_pass_ns: float
    schedule_ns: float
    timing_overhead_ns: float
    arrangements: list[Arrangement] | None
    variants: list[Variant]
    baseline: BaselineCheck | None


class Speed(Record):
    """A speed, over several repeats."""

    ns_per_action: float
    range_ns: list[float]
    actions_per_second: float
    battles_per_second: float


class ScheduleSpeed(Record):
    """The speed of one schedule."""

    schedule: str
    speed: Speed


class SystemTime(Record):
    """The time of one system."""

    phase: str
    system: str
    runs: int
    ns_per_action: float
    range_ns: list[float]
    share: float


class Arrangement(Record):
    """The speed of one arrangement."""

    name: str
    speed: Speed
    systems: list[SystemTime]
    ratio: float
    interval: list[float] | None
    beyond_noise: bool


class Variant(Record):
    """The speed of another configuration."""

    kind: str
    value: str
    speed: Speed


class BaselineCheck(Record):
    """How a run stands to a saved one."""

    file: str
    ns_per_action: float
    slowdown: float
    max_slowdown: float
    passed: bool


class Findings(Result):
    """The result of `check`."""

    files: int
    errors: int
    warnings: int
    diagnostics: list[Diagnostic]


class Diagnostic(Record):
    """One error or warning."""

    severity: str
    message: str
    help: str
    file: str | None
    line: int | None
    column: int | None
    text: str | None


class Comparison(Result):
    """The result of `compare`."""

    battles: int
    seed: int
    second_seed: int
    unused_seed: int | None
    partial: bool
    exact: bool
    differences: list[Difference]
    practice: list[Practice] | None


class Difference(Record):
    """One number in both scenarios."""

    quantity: str
    name: str
    first: float
    second: float
    difference: float
    interval: list[float]
    differing: int
    change: str


class Catalogue(Result):
    """A ruleset's merged content."""

    sampled_growth: bool
    classes: dict[str, ClassSheet]
    abilities: dict[str, dict[str, str]]
    statuses: dict[str, dict[str, str]]
    items: dict[str, dict[str, str]]
    rules: dict[str, str]


class ClassSheet(Record):
    """A class."""

    text: str | None
    abilities: list[str]
    deck: dict[str, int] | None
    items: list[str]
    levels: list[LevelStats]


class LevelStats(Record):
    """A class's stats at one level."""

    level: int
    stats: dict[str, float]


class Matchups(Result):
    """The result of `matchups`."""

    seed: int
    battles: int
    level: int
    team_size: int | None
    candidates: int
    pairings: int
    equilibrium: list[TeamShare]
    usage: dict[str, float]
    best_answer: BestAnswer | None
    classes: dict[str, ClassRecord]
    first_win_rate: float
    no_winner_rate: float
    practice: list[Practice] | None


class TeamShare(Record):
    """A team of the equilibrium."""

    members: list[str]
    share: float
    against: list[Estimate]


class BestAnswer(Record):
    """What the best answer to the equilibrium gains."""

    members: list[str]
    gain: float
    interval: list[float]


class ClassRecord(Record):
    """One class's duels."""

    overall: Estimate
    against: dict[str, Estimate]
    margins: dict[str, Margin]


class Margin(Record):
    """Means over all the duels of one class with another."""

    health_left: float
    rounds: float


class Sim(Result):
    """The result of `sim`."""

    battles: int
    seed: int
    partial: bool
    precision: Precision | None
    actions: int
    draws: int
    timeouts: int
    undecided: int
    teams: dict[str, TeamReport]
    mean_actions: float
    rounds: Rounds
    characters: dict[str, CharacterReport]
    fights: list[FightReport]
    run: RunReport | None
    choices: dict[str, dict[str, OptionReport]] | None
    metrics: dict[str, MetricReport]
    never_fired: NeverFired
    checks: list[CheckReport]
    expectations: list[Judgement]
    replays: Replays
    found: Found | None
    play: dict[str, str] | None
    maximize: str | None
    minimize: str | None
    practice: list[Practice] | None


class Precision(Record):
    """A precision that was asked for."""

    points: float
    reached: bool


class TeamReport(Record):
    """A team's wins."""

    wins: int
    win_rate: float
    interval: list[float]
    metrics: dict[str, Mean] | None


class Mean(Record):
    """A metric's mean over some battles."""

    mean: float | None


class Rounds(Record):
    """A distribution of rounds."""

    mean: float
    p5: int
    p50: int
    p95: int
    histogram: list[list[Any]]


class CharacterReport(Record):
    """What one character does, on average, in a battle that it takes part in."""

    team: str | None
    appearances: float
    damage_dealt: float
    damage_taken: float
    overkill: float
    healing: float
    turns: float
    passes: float | None
    reactions: float | None
    switches: float | None
    death_rate: float
    abilities: dict[str, AbilityReport]
    status_uptime: dict[str, float]


class AbilityReport(Record):
    """What one character does with one attack, ability, item or status."""

    uses: float
    drawn: float | None
    hits: float
    damage: float
    overkill: float
    healing: float


class FightReport(Record):
    """One fight of the scenario."""

    name: str
    reached: float
    fought: float | None
    rounds: Rounds
    teams: dict[str, FightTeam]
    falls: list[Falls] | None


class FightTeam(Record):
    """A team in a fight."""

    win_rate: float
    health_left: float
    mana_left: float | None


class Falls(Record):
    """The members of one team who fall on one square."""

    team: str
    at: list[int]
    mean: float


class RunReport(Record):
    """How far the runs of a scenario get."""

    team: str
    fights_won: list[float]
    ended_by: dict[str, float]
    ended_elsewhere: float


class OptionReport(Record):
    """One option of a named choice."""

    offered: float
    picked: float
    pick_rate: float | None
    win_rate: float | None
    interval: list[float] | None


class MetricReport(Record):
    """The distribution of a metric."""

    mean: float
    interval: list[float]
    min: float
    p5: float
    p50: float
    p95: float
    max: float


class NeverFired(Record):
    """Rules that were never used."""

    tactics: list[UnusedTactic]
    triggers: list[UnusedTrigger]


class UnusedTactic(Record):
    """A tactic that was never chosen."""

    path: str
    use: str


class UnusedTrigger(Record):
    """A trigger that never fired."""

    path: str
    on: str


class CheckReport(Record):
    """An `Expect` action."""

    that: str
    failures: int
    first_failure: int | None


class Judgement(Record):
    """One expectation, and how it fared."""

    what: str
    passed: bool
    conclusive: bool
    is_rate: bool
    min: float | None
    max: float | None
    actual: Estimate | None
    at: str | None
    details: list[str] | None


class Replays(Record):
    """The numbers of battles for `run --battle`."""

    typical: int | None
    closest: int | None
    upset: int | None


class Found(Record):
    """The battles at whose end a formula held."""

    formula: str
    count: int
    battles: list[int]


class Odds(Result):
    """The result of `odds`."""

    teams: dict[str, TeamOdds]
    draw_rate: float
    timeout_rate: float
    undecided_rate: float
    mean_actions: float
    mean_rounds: float
    states: int
    fights: list[FightOdds]
    run: RunReport | None
    choices: dict[str, dict[str, OptionReport]] | None
    metrics: dict[str, MetricOdds]
    expect_failure_rate: float
    play: dict[str, str] | None
    maximize: str | None
    minimize: str | None
    practice: list[Practice] | None
    opening: list[Opening] | None


class TeamOdds(Record):
    """A team's chance."""

    win_rate: float
    metrics: dict[str, Mean] | None


class FightOdds(Record):
    """One fight of the scenario."""

    name: str
    reached: float
    fought: float | None
    teams: dict[str, TeamOdds]
    rounds: list[list[Any]]


class MetricOdds(Record):
    """What a metric comes to."""

    mean: float
    distribution: list[list[Any]]


class Opening(Record):
    """A situation in which a battle's first decision can come."""

    probability: float
    round: int
    who: str
    team: str
    situation: list[str]
    moves: list[MoveValue]


class MoveValue(Record):
    """A legal move, and what it is worth."""

    use: str
    target: str | None
    at: list[int] | None
    aim: list[int] | None
    value: float
    chosen: bool
    share: float | None


class Ranking(Result):
    """The result of `rank`."""

    kind: str
    character: str | None
    team: str | None
    budget: float | None
    local: bool
    watched: dict[str, str]
    lowest: bool
    exact: bool
    seed: int | None
    battles: int
    partial: bool
    baseline: Estimate | None
    best: Ranked | None
    best_for_price: Ranked | None
    candidates: list[Ranked]
    left_out: list[LeftOut]
    apply: str | None
    practice: list[Practice] | None


class Ranked(Record):
    """One candidate."""

    name: str
    set: list[str]
    result: Estimate
    baseline: Estimate
    gain: Estimate
    battles: int
    confirmed: bool
    tied: bool
    price: float | None
    worth: Worth | None
    steps: list[float] | None
    unused: str | None


class Worth(Record):
    """What an item gives for its price."""

    total: Estimate
    per_price: Estimate
    place: int
    tied: bool


class LeftOut(Record):
    """Something that is no candidate."""

    name: str
    reason: str


class Run(Result):
    """One battle, event by event."""

    events: list[dict[str, Any]]


class ScheduleListing(Result):
    """A schedule, in the order in which it runs."""

    phases: list[PhaseListing]


class PhaseListing(Record):
    """One phase."""

    phase: str
    systems: list[str]


class Shard(Result):
    """One part of a `sim`, for `merge`."""


class Sweep(Result):
    """The result of `sweep`."""

    method: str
    seed: int | None
    battles: int | None
    max_states: int | None
    partial: bool
    watched: dict[str, str]
    target: float | None
    axes: list[Axis]
    points: list[SweepPoint]
    practice: list[Practice] | None


class Axis(Record):
    """A setting and its values: `PATH=1..10`, `PATH=0..1:0.25` or `PATH=a,b,c`."""

    path: str
    values: list[str]


class SweepPoint(Record):
    """One point of a sweep."""

    values: list[str]
    name: str | None
    set: list[str] | None
    teams: dict[str, Estimate]
    metrics: dict[str, Estimate]
    draw_rate: float
    timeout_rate: float
    mean_rounds: float
    expected: Judgement | None


class TestRun(Result):
    """The result of `test`."""

    passed: int
    failed: int
    inconclusive: int
    errors: int
    files: list[TestFile]


class TestFile(Record):
    """The expectations of one file."""

    file: str
    battles: int
    expectations: list[Judgement]
    errors: list[Diagnostic]
    practice: list[Practice] | None


class Training(Result):
    """The result of `train`."""

    team: str
    goal: str | None
    practices: int
    variants: int
    battles: int
    check_battles: int
    trained: Estimate
    tactics: Estimate
    tactics_play: bool
    saved: bool
    for_search: bool
    seed: int
    partial: bool
    curve: list[CurvePoint]

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the player as `train --save` does. It never replaces a file."""
        with open(path, "x", encoding="utf-8", newline="") as file:
            file.write(self._reply.player() or "")


class CurvePoint(Record):
    """One point of a learning curve."""

    battles: int
    result: Estimate


class Tuning(Result):
    """The result of `tune`. Some of its attributes are for one target, and some for `expect=True`."""

    method: str
    seed: int | None
    battles: int | None
    max_states: int | None
    path: str | None
    watched: dict[str, str] | None
    target: float | None
    tolerance: float | None
    reached: bool
    jump: list[Trial] | None
    no_effect: bool | None
    overridden_by: list[str] | None
    value: float | None
    confirmed: Estimate | None
    confirmation_seed: int | None
    trials: list[Trial] | None
    apply: str | None
    practice: list[Practice] | None
    set: list[str] | None
    dials: list[Dial] | None
    targets: list[Goal] | None


class Trial(Record):
    """One value that was tried."""

    value: float
    result: Estimate


class Dial(Record):
    """One number that was varied."""

    path: str
    range: list[float]
    from_: float | None
    value: float
    absent_from: list[str]
    no_effect: bool
    overridden_by: list[str]


class Goal(Record):
    """One target."""

    file: str
    what: str
    passed: bool
    conclusive: bool
    is_rate: bool
    min: float | None
    max: float | None
    actual: Estimate | None
    at: str | None
    details: list[str] | None
    before: Estimate
    against: list[int]
    limited_by: list[str]


BY_REQUEST: dict[str, type[Result]] = {
    "advise": Advice,
    "bench": Bench,
    "check": Findings,
    "compare": Comparison,
    "list": Catalogue,
    "matchups": Matchups,
    "merge": Sim,
    "odds": Odds,
    "rank": Ranking,
    "run": Run,
    "schedule": ScheduleListing,
    "shard": Shard,
    "sim": Sim,
    "sweep": Sweep,
    "test": TestRun,
    "train": Training,
    "tune": Tuning,
}
