"""Timing the rules: advice, exact odds, and `judge` from a cold start."""

import random
import shlex
import statistics
import subprocess
from dataclasses import asdict, dataclass
from functools import partial

from paigow.bench.common import paigow_command
from paigow.bench.gauges import time_call
from paigow.rules import ruleset
from paigow.rules.rulesets import PRESETS
from paigow.rules.strategy.advice import advise
from paigow.rules.strategy.probabilities import Opponent
from paigow.rules.tiles import FULL_SET

_DEALS = 200
_STARTS = 11
_JUDGE = shlex.split(
    'judge --rules casino --stake 25 --banker "6-5 5-1 / 6-6 6-6" --player "6-5 4-2 / 1-1 1-1"'
)


@dataclass(frozen=True, slots=True)
class RulesTimes:
    """The figures of `bench rules`."""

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
    """Time advice in this process, and `odds` and `judge` each in a new one."""
    opponent = Opponent(ruleset("casino"))
    rng = random.Random(0)
    deals = [rng.sample(FULL_SET, 4) for _ in range(_DEALS)]
    advice_s = [time_call(partial(advise, opponent, deal, "player")) for deal in deals]
    odds_s = [_time_command("odds", "--rules", name) for name in PRESETS]
    judge_s = [_time_command(*_JUDGE) for _ in range(_STARTS)]
    return RulesTimes(max(advice_s), max(odds_s), statistics.median(judge_s))


def _time_command(*arguments: str) -> float:
    command = paigow_command(*arguments)
    return time_call(lambda: subprocess.run(command, check=True, capture_output=True))
