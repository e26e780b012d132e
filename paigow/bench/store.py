"""Timing a large store: search, a round's page, and verification."""

import json
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from paigow.bench.common import fetch, run_server
from paigow.commands.progress import progress_bar
from paigow.evidence.log.chain import PendingEvent, iso_time
from paigow.evidence.log.store import Store
from paigow.evidence.rounds.recorder import Recorder, entry_event
from paigow.rules import Hand, ruleset
from paigow.rules.tiles import FULL_SET
from paigow.rules.verdicts import judge, sort_high_first
from paigow.table.layout.table import Seat, Table
from paigow.table.ledger.corrections import rejudge
from paigow.table.ledger.entry import OWN, Wager
from paigow.table.ledger.ledger import Ledger
from paigow.table.rounds.alerts import late_bet_alert

_SEATS = ("south", "east", "north", "west")
_BATCH, _EVENING = 500, 200
_FIRST_US, _ROUND_US = 1_700_000_000_000_000, 60_000_000
_VERIFY = """
import json, sys, time
from pathlib import Path
from paigow.commands.bench_tools import peak_megabytes
from paigow.evidence.verify import verify_store
began_s = time.process_time()
result = verify_store(Path(sys.argv[1]))
assert not result.altered, result.altered
print(json.dumps([result.events, time.process_time() - began_s, peak_megabytes()]))
"""


@dataclass(frozen=True, slots=True)
class StoreTimes:
    rounds: int
    answer_seconds: dict[str, float]  # the slowest of three
    verifications: list[tuple[int, float, float]]  # events, CPU seconds, and peak MB on Linux

    def to_json(self) -> object:
        return asdict(self)

    def describe(self) -> str:
        answers = (f"{took * 1000:5.0f} ms  {route}" for route, took in self.answer_seconds.items())
        checks = (
            f"verify {n} events: {took:.1f} s, {took / n * 1e6:.0f} us each, {peak:.0f} MB"
            for n, took, peak in self.verifications
        )
        return "\n".join([f"{self.rounds} rounds", *answers, *checks])


def time_store(rounds: int) -> StoreTimes:
    table = Table(ruleset("traditional"), "south", tuple(Seat(name, ()) for name in _SEATS))
    verifications = []
    with TemporaryDirectory() as name, progress_bar(transient=True) as progress:
        home, rng = Path(name), random.Random(0)
        with closing(Store(home / "evidence")) as store:
            context = Recorder(store, {}).context_seq(table)
            for first in progress.track(range(0, rounds, _BATCH), description="storing"):
                numbers = range(first + 1, min(first + _BATCH, rounds) + 1)
                store.append([e for n in numbers for e in _entries(rng, table, n, context)])
                if first < rounds // 10 <= numbers[-1] or numbers[-1] == rounds:
                    check = [sys.executable, "-c", _VERIFY, str(store.folder)]
                    verifications.append(tuple(json.loads(subprocess.check_output(check))))
        with run_server("serve", "--home", home, "--keep-days=36500") as address:
            answers = {route: _slowest(address + route) for route in _routes(rounds)}
    return StoreTimes(rounds, answers, verifications)


def _entries(rng: random.Random, table: Table, number: int, context: int) -> Iterator[PendingEvent]:
    """A page, and an outcome for each player. There is no media."""
    tiles, rules, label = rng.sample(FULL_SET, 16), table.rules, str(number)
    pairs = [Hand(*tiles[at : at + 2]) for at in range(0, 16, 2)]
    hands = {
        seat: sort_high_first(rules, pairs[2 * n : 2 * n + 2]) for n, seat in enumerate(_SEATS)
    }
    page = replace(
        Ledger.new(table).coming,
        label=label,
        hands=hands,
        wagers={(seat, OWN): Wager(Fraction(25)) for seat in _SEATS},
        alerts=(late_bet_alert("east"),) * (rng.random() < 0.01),
    )
    time_us = _FIRST_US + number * _ROUND_US
    stored = entry_event(rejudge(page, set(hands)), number // _EVENING + 1, context)
    yield stored._replace(time_us=time_us)
    for seat in _SEATS[1:]:
        verdict = judge(rules, hands[seat], hands["south"]).to_json()
        yield PendingEvent(label, "outcome", {"round": number, "seat": seat, **verdict}, time_us)


def _routes(rounds: int) -> list[str]:
    early, late = (iso_time(_FIRST_US + n * _ROUND_US)[:19] + "Z" for n in (100, rounds))
    searches = ["", "seat=east&outcome=win", "seat=nobody", "alert=late_bet&outcome=void"]
    searches += [f"until={early}", f"since={early}&until={late}&outcome=push", "disputed=true"]
    searches += ["disputed=true&seat=east"]
    return [*(f"api/rounds?{query}" for query in searches), "api/rounds/1", f"api/rounds/{rounds}"]


def _slowest(url: str) -> float:
    times = []
    for _ in range(3):
        began_s = time.perf_counter()
        fetch(url).read()
        times.append(time.perf_counter() - began_s)
    return max(times)
