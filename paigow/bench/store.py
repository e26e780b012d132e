"""Timing a large store: search, a round's page, and verification."""

import json
import random
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing
from dataclasses import asdict, dataclass, replace
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from paigow.bench.common import fetch, run_server
from paigow.bench.gauges import time_call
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
from paigow.table.verdicts.alerts import late_bet_alert

_SEATS = ("south", "east", "north", "west")
_STAKE = Fraction(25)
_ALERT_CHANCE = 0.01
_ROUNDS_PER_BATCH = 500
_ROUNDS_PER_EVENING = 200
_FIRST_ROUND_US = 1_700_000_000_000_000
_ROUND_US = 60_000_000
_REQUESTS_PER_ROUTE = 3

# Run in a process that loads nothing else, so that the peak memory is verification's own.
_VERIFY = """
import json, sys, time
from pathlib import Path
from paigow.bench.gauges import peak_megabytes
from paigow.evidence.log.verify import verify_store
began_s = time.process_time()
result = verify_store(Path(sys.argv[1]))
assert not result.altered, result.altered
print(json.dumps([result.events, time.process_time() - began_s, peak_megabytes()]))
"""


class VerifyTimes(NamedTuple):
    """The cost of verifying a store once. In JSON it is a list."""

    events: int
    cpu_seconds: float
    peak_megabytes: float

    def describe(self) -> str:
        each_us = self.cpu_seconds / self.events * 1e6
        return (
            f"verify {self.events} events: {self.cpu_seconds:.1f} s,"
            f" {each_us:.0f} us each, {self.peak_megabytes:.0f} MB"
        )


@dataclass(frozen=True, slots=True)
class StoreTimes:
    """The figures of `bench store`."""

    rounds: int
    answer_seconds: dict[str, float]  # by route, the slowest of its requests
    verifications: list[VerifyTimes]  # with a tenth of the rounds stored, and with all

    def to_json(self) -> object:
        return asdict(self)

    def describe(self) -> str:
        lines = [f"{self.rounds} rounds"]
        for route, seconds in self.answer_seconds.items():
            lines.append(f"{seconds * 1000:5.0f} ms  {route}")
        lines.extend(verification.describe() for verification in self.verifications)
        return "\n".join(lines)


def time_store(rounds: int) -> StoreTimes:
    """Fill a store, timing its verification on the way, and then time a server's answers."""
    table = Table(ruleset("traditional"), "south", tuple(Seat(name, ()) for name in _SEATS))
    rng = random.Random(0)
    verifications = []
    with TemporaryDirectory() as scratch, progress_bar(transient=True) as progress:
        home = Path(scratch)
        with closing(Store(home / "evidence")) as store:
            context_seq = Recorder(store, {}).context_seq(table)
            for stored in progress.track(
                range(0, rounds, _ROUNDS_PER_BATCH), description="storing"
            ):
                numbers = range(stored + 1, min(stored + _ROUNDS_PER_BATCH, rounds) + 1)
                events: list[PendingEvent] = []
                for number in numbers:
                    events.extend(_random_round_events(rng, table, number, context_seq))
                store.append(events)
                if rounds // 10 in numbers or rounds in numbers:
                    verifications.append(_time_verification(store.folder))
        with run_server("serve", "--home", home, "--keep-days=36500") as server:
            answers_s = {
                route: _time_slowest_answer(server.address + route) for route in _routes(rounds)
            }
    return StoreTimes(rounds, answers_s, verifications)


def _round_time_us(number: int) -> int:
    return _FIRST_ROUND_US + number * _ROUND_US


def _random_round_events(
    rng: random.Random, table: Table, number: int, context_seq: int
) -> Iterator[PendingEvent]:
    """Yield a random round's ledger entry, and an outcome for each player. There is no media."""
    label = str(number)
    tiles = rng.sample(FULL_SET, 4 * len(_SEATS))
    hands = {}
    for index, seat in enumerate(_SEATS):
        dealt = tiles[4 * index : 4 * index + 4]
        hands[seat] = sort_high_first(table.rules, [Hand(*dealt[:2]), Hand(*dealt[2:])])
    has_alert = rng.random() < _ALERT_CHANCE
    entry = replace(
        Ledger.new(table).coming,
        label=label,
        hands=hands,
        wagers={(seat, OWN): Wager(_STAKE) for seat in _SEATS},
        alerts=(late_bet_alert("east"),) if has_alert else (),
    )
    time_us = _round_time_us(number)
    evening = number // _ROUNDS_PER_EVENING + 1
    event = entry_event(rejudge(entry, set(hands)), evening, context_seq)
    yield event._replace(time_us=time_us)
    for seat in _SEATS[1:]:
        verdict = judge(table.rules, hands[seat], hands["south"]).to_json()
        yield PendingEvent(label, "outcome", {"round": number, "seat": seat, **verdict}, time_us)


def _time_verification(folder: Path) -> VerifyTimes:
    output = subprocess.check_output([sys.executable, "-c", _VERIFY, str(folder)])
    return VerifyTimes(*json.loads(output))


def _routes(rounds: int) -> list[str]:
    """List the routes to time: searches of each kind, and the first and last rounds' pages."""

    def whole_second(number: int) -> str:
        return iso_time(_round_time_us(number))[:19] + "Z"

    early = whole_second(100)
    late = whole_second(rounds)
    return [
        "api/rounds?",
        "api/rounds?seat=east&outcome=win",
        "api/rounds?seat=nobody",
        "api/rounds?alert=late_bet&outcome=void",
        f"api/rounds?until={early}",
        f"api/rounds?since={early}&until={late}&outcome=push",
        "api/rounds?disputed=true",
        "api/rounds?disputed=true&seat=east",
        "api/rounds/1",
        f"api/rounds/{rounds}",
    ]


def _time_slowest_answer(url: str) -> float:
    return max(time_call(lambda: fetch(url).read()) for _ in range(_REQUESTS_PER_ROUTE))
