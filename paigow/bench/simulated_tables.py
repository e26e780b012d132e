"""Simulated tables. Each has a real store and forwarder, and logs what a real session logged."""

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
from paigow.evidence.log import schema
from paigow.evidence.log.chain import NO_ROUND, Head, PendingEvent
from paigow.evidence.log.store import Store
from paigow.evidence.pit.messages import TableStatus
from paigow.evidence.pit.uplink.forwarder import Forwarder
from paigow.evidence.pit.uplink.pass_file import PitPass
from paigow.evidence.rounds.recorder import Recorder
from paigow.models.evaluate.round_scores import make_table_layout
from paigow.rules import ruleset
from paigow.runtime.pipeline import Pipeline
from paigow.table.session.taps.ledger_taps import SetStake
from paigow.vision.analyzers import PassThroughAnalyzer

ROUND_S = 30.0
_SCRIPT_ROUNDS = 6
_VIEWS_PER_S = 6
_NOISE_BLOCK_BYTES = 4096


@dataclass(frozen=True, slots=True)
class MediaFile:
    suffix: str
    role: str
    media_share: float  # of the round's bytes


@dataclass(frozen=True, slots=True)
class Step:
    """One thing that a table does in a round: it logs some events, or it saves a file."""

    round_share: float  # how far through the round it comes
    events: Sequence[PendingEvent] = ()
    file: MediaFile | None = None

    @property
    def event_count(self) -> int:
        return 1 if self.file else len(self.events)


@dataclass(frozen=True, slots=True)
class Script:
    """The first event of a table's log, and the steps of some rounds to play after it."""

    context: PendingEvent
    rounds: list[list[Step]]


@dataclass(frozen=True, slots=True)
class ScheduledStep:
    time_s: float
    table_index: int
    round_number: int
    step: Step


_MEDIA_STEPS = (
    Step(0.55, file=MediaFile(".jpg", "frame", 0.15)),
    Step(0.7, file=MediaFile(".jpg", "frame", 0.15)),
    Step(0.99, file=MediaFile(".mp4", "clip", 0.7)),
)


def record_script(folder: Path) -> Script:
    """Record what a session logs of staged `casino` rounds, with a stake at every seat."""
    staged_table = random_staged_table(DEMO_SEED, ruleset("casino"))
    table = make_table_layout(staged_table)
    rounds = []
    with closing(Store(folder)) as store:
        recorder = Recorder(store, {})
        session = recorder.open_session(table)
        for seat in set(table.seat_names) - {table.house_seat}:
            session.tap("the stake", SetStake("1", (seat, ""), table.chips[0]))
        pipeline = Pipeline(PassThroughAnalyzer(), session, recorder)
        context = store.event_at(recorder.context_seq(table))
        for staged in itertools.islice(stage_rounds(staged_table, 0), _SCRIPT_ROUNDS):
            steps = list(_MEDIA_STEPS)
            for view in synthetic_views(staged_table, [staged], _VIEWS_PER_S):
                seq_before = store.last_head.seq
                pipeline.step(view)
                if store.last_head.seq > seq_before:
                    round_share = (view.time_s - staged.start_s) / staged.duration_s
                    steps.append(Step(round_share, _events_after(store, seq_before)))
            rounds.append(sorted(steps, key=lambda step: step.round_share))
    return Script(PendingEvent(NO_ROUND, context.kind, context.fields), rounds)


def _events_after(store: Store, seq: int) -> list[PendingEvent]:
    logged = sorted(store.fetch(store.select_events(schema.events.c.seq > seq)))
    return [PendingEvent(event.round, event.kind, event.fields) for event in logged]


def schedule_steps(script: Script, tables: int, seconds: float) -> Iterator[ScheduledStep]:
    """Yield every table's steps in order of time. The tables' rounds are evenly out of step."""

    def schedule_table(table_index: int) -> Iterator[ScheduledStep]:
        for played in itertools.count():
            for step in script.rounds[(played + table_index) % len(script.rounds)]:
                time_s = (played + step.round_share - table_index / tables) * ROUND_S
                if time_s >= seconds:
                    return
                if time_s >= 0:
                    yield ScheduledStep(time_s, table_index, played + 1, step)

    schedules = [schedule_table(table_index) for table_index in range(tables)]
    return heapq.merge(*schedules, key=lambda scheduled: scheduled.time_s)


class SimulatedTable:
    """A store that forwards to a pit, with `media_bytes` of media in each round."""

    def __init__(self, folder: Path, pit: PitPass, script: Script, media_bytes: int) -> None:
        self._media_bytes = media_bytes
        self.store = Store(folder)
        self.store.append([script.context])
        self.forwarder = Forwarder(self.store, pit, lambda order: None)
        self.forwarder.set_status(TableStatus(camera="playing", play="waiting"))

    def play(self, round_number: int, step: Step) -> Head:
        """Log a step as part of this round, and return the log's new head."""
        if step.file:
            self._save_media(round_number, step.file)
        else:
            self._log_events(round_number, step.events)
        return self.store.last_head

    def close(self) -> None:
        self.forwarder.close()
        self.store.close()

    def _save_media(self, round_number: int, file: MediaFile) -> None:
        content = _random_bytes(round(file.media_share * self._media_bytes))
        event = self.store.media.save(str(round_number), content, file.suffix, {"role": file.role})
        self.store.append([event])

    def _log_events(self, round_number: int, events: Sequence[PendingEvent]) -> None:
        is_over = any(event.kind == "round_over" for event in events)
        self.store.append([_move_to_round(event, round_number) for event in events])
        status = TableStatus(camera="playing", play="waiting" if is_over else "showing")
        self.forwarder.set_status(status)


def _random_bytes(size: int) -> bytes:
    """Make a file unlike any other. Nothing compresses it on its way, so one block is repeated."""
    blocks = 1 + size // _NOISE_BLOCK_BYTES
    return (os.urandom(_NOISE_BLOCK_BYTES) * blocks)[:size]


def _move_to_round(event: PendingEvent, number: int) -> PendingEvent:
    changed = {"label": str(number)} if event.kind == "page" else {"round": number}
    return PendingEvent(str(number), event.kind, {**event.fields, **changed})
