"""Timing the rules core."""

import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import partial

from paigow.rules import ruleset
from paigow.rules.rulesets import PRESETS
from paigow.rules.strategy.advice import advise
from paigow.rules.strategy.probabilities import Opponent
from paigow.rules.tiles import FULL_SET

_DEALS = 200
_STARTS = 11
_JUDGE = [
    *("judge", "--rules", "casino", "--stake", "25"),
    *("--banker", "6-5 5-1 / 6-6 6-6", "--player", "6-5 4-2 / 1-1 1-1"),
]


@dataclass(frozen=True, slots=True)
class RulesTimes:
    advice_slowest_seconds: float
    odds_slowest_seconds: float
    judge_median_seconds: float

    def to_json(self) -> object:
        return asdict(self)

    def describe(self) -> str:
        return (
            f"advice, once loaded        {self.advice_slowest_seconds * 1000:.1f} ms"
            f" (slowest of {_DEALS} deals)\n"
            f"exact odds, a new process  {self.odds_slowest_seconds:.2f} s (slowest preset)\n"
            f"judge, a new process       {self.judge_median_seconds:.3f} s (median of {_STARTS})"
        )


def time_rules() -> RulesTimes:
    opponent, rng = Opponent(ruleset("casino")), random.Random(0)
    deals = [rng.sample(FULL_SET, 4) for _ in range(_DEALS)]
    return RulesTimes(
        max(_seconds(partial(advise, opponent, deal, "player")) for deal in deals),
        max(_command_seconds("odds", "--rules", name) for name in PRESETS),
        statistics.median(_command_seconds(*_JUDGE) for _ in range(_STARTS)),
    )


def _command_seconds(*arguments: str) -> float:
    command = [sys.executable, "-m", "paigow", *arguments]
    return _seconds(partial(subprocess.run, command, check=True, capture_output=True))


def _seconds(job: Callable[[], object]) -> float:
    began_s = time.perf_counter()
    job()
    return time.perf_counter() - began_s
