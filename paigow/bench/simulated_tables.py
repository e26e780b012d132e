"""Simulated tables. Each has a real store and forwarder, and logs again what a real desk logged."""

import heapq
import itertools
import os
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from paigow.datasets.simulate.staged_rounds import stage_rounds
from paigow.datasets.simulate.staged_table import DEMO_SEED, random_staged_table
from paigow.datasets.simulate.synthetic_views import synthetic_views
from paigow.evidence.log.chain import NO_ROUND, Head, PendingEvent
from paigow.evidence.log.schema import events
from paigow.evidence.log.store import Store
from paigow.evidence.pit.messages import TableStatus
from paigow.evidence.pit.uplink.forwarder import Forwarder
from paigow.evidence.pit.uplink.pass_file import PitPass
from paigow.evidence.rounds.recorder import Recorder
from paigow.models.evaluate.round_scores import make_table_layout
from paigow.rules import ruleset
from paigow.runtime.pipeline import Pipeline
from paigow.table.session.taps.ledger_taps import set_stake
from paigow.vision.analyzers import PassThroughAnalyzer

ROUND_S = 30.0
_ROUNDS, _VIEWS_PER_S = 6, 6
_FILES = ((0.55, ".jpg", "frame", 0.15), (0.7, ".jpg", "frame", 0.15), (0.99, ".mp4", "clip", 0.7))


@dataclass(frozen=True, slots=True)
class Step:
    share: float  # of the round, at which it comes
    entries: Sequence[PendingEvent] = ()
    file: tuple[str, str, float] | None = None  # its suffix, its role, and its share of the media


@dataclass(frozen=True, slots=True)
class Script:
    context: PendingEvent
    rounds: list[list[Step]]


def record_script(folder: Path) -> Script:
    """What a desk logs of staged `casino` rounds, with a stake at every seat."""
    room = random_staged_table(DEMO_SEED, ruleset("casino"))
    table, rounds = make_table_layout(room), []
    with closing(Store(folder)) as store:
        recorder = Recorder(store, {})
        desk = recorder.open_session(table)
        for seat in set(table.seat_names) - {table.house_seat}:
            set_stake(desk, "1", (seat, ""), table.chips[0], None)
        pipeline = Pipeline(PassThroughAnalyzer(), desk, recorder)
        context = store.event_at(recorder.context_seq(table))
        for staged in itertools.islice(stage_rounds(room, 0), _ROUNDS):
            steps = [Step(share, file=(suffix, role, part)) for share, suffix, role, part in _FILES]
            for view in synthetic_views(room, [staged], _VIEWS_PER_S):
                before = store.last_head.seq
                pipeline.step(view)
                if store.last_head.seq > before:
                    links = sorted(store.fetch(store.select_events(events.c.seq > before)))
                    entries = [PendingEvent(link.round, link.kind, link.fields) for link in links]
                    steps.append(Step((view.time_s - staged.start_s) / staged.duration_s, entries))
            rounds.append(sorted(steps, key=lambda step: step.share))
    return Script(PendingEvent(NO_ROUND, context.kind, context.fields), rounds)


class SimulatedTable:
    def __init__(self, folder: Path, pit: PitPass, script: Script, media_bytes: int) -> None:
        self.store, self._media = Store(folder), media_bytes
        self.store.append([script.context])
        self.forwarder = Forwarder(self.store, pit, lambda order: None)
        self.forwarder.set_status(TableStatus(camera="playing", play="waiting"))

    def play(self, number: int, step: Step) -> Head:
        label = str(number)
        if step.file:
            suffix, role, part = step.file
            content = _noise(round(part * self._media))
            self.store.append([self.store.media.save(label, content, suffix, {"role": role})])
        else:
            is_over = any(entry.kind == "round_over" for entry in step.entries)
            self.store.append([_renumbered(entry, number) for entry in step.entries])
            self.forwarder.set_status(
                TableStatus(camera="playing", play="waiting" if is_over else "showing")
            )
        return self.store.last_head

    def close(self) -> None:
        self.forwarder.close()
        self.store.close()


def _noise(size: int) -> bytes:
    """Each is another file. Nothing compresses it on its way, so one block will do."""
    return (os.urandom(1 << 12) * (1 + (size >> 12)))[:size]


def _renumbered(entry: PendingEvent, number: int) -> PendingEvent:
    own = {"label": str(number)} if entry.kind == "page" else {"round": number}
    return PendingEvent(str(number), entry.kind, entry.fields | own)


def timetable(
    script: Script, tables: int, seconds: float
) -> Iterator[tuple[float, int, int, Step]]:
    """When each table does what, in which round. Their rounds are evenly out of step."""

    def of_table(place: int) -> Iterator[tuple[float, int, int, Step]]:
        for nth in itertools.count():
            for step in script.rounds[(nth + place) % len(script.rounds)]:
                if (at_s := (nth + step.share - place / tables) * ROUND_S) >= seconds:
                    return
                if at_s >= 0:
                    yield at_s, place, nth + 1, step

    return heapq.merge(*map(of_table, range(tables)), key=lambda each: each[0])
