"""A table's side of the link. It reads the store on threads of its own, so play never waits for it.

It remembers nothing between runs: the pit says how far its copy goes, and which files it lacks.
"""

import logging
import random
import time
from collections.abc import Callable
from functools import partial
from itertools import accumulate
from threading import Event, Thread

from paigow.common.errors import InputError
from paigow.evidence.log.chain import LoggedEvent
from paigow.evidence.log.database import UnreachableError, UnwritableError
from paigow.evidence.log.schema import events
from paigow.evidence.log.store import Store
from paigow.evidence.pit.messages import (
    HEARTBEAT_S,
    MAX_EVENTS,
    MAX_ORDERS,
    MAX_WANTED_FILES,
    Answer,
    Order,
    TableStatus,
    to_sentence,
)
from paigow.evidence.pit.uplink.client import PitClient, PitClientError
from paigow.evidence.pit.uplink.pass_file import PitPass

FIRST_RETRY_S, MAX_RETRY_S = 0.25, 5.0
_BATCH_BYTES = 500_000
_GATHER_S, _FEW_EVENTS = 0.2, 50  # seats are shown in quick turn, and can share a delivery
_LAST_WORDS_S = 1.0


class Forwarder:
    """`obey` carries out a supervisor's order, or raises InputError."""

    def __init__(self, store: Store, pit: PitPass, obey: Callable[[Order], None]) -> None:
        self.error = ""
        self._store, self._obey, self._key = store, obey, store.public_key
        self._line = PitClient(pit)
        self._status = TableStatus()
        self._told_seq: int | None = None
        self._answers: dict[str, Answer] = {}
        self._wanted: tuple[float, list[int]] = 0.0, []  # as of when it was asked
        self._missing: set[int] = set()
        self._has_news, self._has_files, self._stopping = Event(), Event(), Event()
        self._threads = [
            Thread(target=f, daemon=True) for f in (self._send_events, self._send_files)
        ]
        store.forwarded_seq, store.on_append = 0, self._has_news.set
        for thread in self._threads:
            thread.start()

    def set_status(self, status: TableStatus) -> None:
        if status != self._status:
            self._status = status
            self._has_news.set()

    def close(self) -> None:
        """What has not gone within a second goes after the next start."""
        deadline_s = time.monotonic() + _LAST_WORDS_S
        while self._is_behind() and not self.error and time.monotonic() < deadline_s:
            time.sleep(0.02)
        for signal in (self._stopping, self._has_news, self._has_files):
            signal.set()
        for thread in self._threads:
            thread.join(max(0.1, deadline_s - time.monotonic()))
        self._line.close()

    def _is_behind(self) -> bool:
        return self._told_seq != self._store.last_head.seq

    def _send_events(self) -> None:
        retry_s = FIRST_RETRY_S
        while not self._stopping.is_set():
            self._has_news.clear()
            if trouble := self._tried(self._deliver):
                self.error, self._told_seq = trouble, None
                # At random, or every table would come back to a restarted pit at once.
                self._stopping.wait(retry_s * random.uniform(0.5, 1))
                retry_s = min(2 * retry_s, MAX_RETRY_S)
            elif not self.error:
                retry_s = FIRST_RETRY_S
                is_catching_up = self._store.last_head.seq - (self._told_seq or 0) > _FEW_EVENTS
                if not is_catching_up:
                    self._has_news.wait(0 if self._is_behind() or self._answers else HEARTBEAT_S)
                    self._stopping.wait(_GATHER_S)

    def _tried(self, work: Callable[[], None]) -> str:
        """What went wrong, if anything did."""
        try:
            work()
        except (PitClientError, InputError) as error:
            return str(error)
        except Exception:
            if not self._stopping.is_set():
                logging.getLogger(__name__).exception("forwarding to the pit failed")
            return "an internal fault: see the server's output"
        return ""

    def _deliver(self) -> None:
        store, told_seq, own_seq = self._store, self._told_seq, self._store.last_head.seq
        after_seq = min(told_seq or 0, own_seq)
        after_hash, links = self._batch(after_seq, own_seq if told_seq is not None else 0)
        # An order is done only once the events that it led to are at the pit too.
        is_level = told_seq is not None and after_seq + len(links) == own_seq
        answers = list(self._answers.values())[:MAX_ORDERS] if is_level else []
        missing, asked_s = sorted(self._missing.copy())[:MAX_WANTED_FILES], time.monotonic()
        bare = {link.round for link in links if link.body is None}
        expiries = filter(None, (store.latest_event(label, "expired") for label in bare))
        delivery = {
            "version": 1,
            "key": self._key,
            "told_seq": told_seq,
            "after_seq": after_seq,
            "after_hash": after_hash,
            "own_seq": own_seq,
            "links": [link._asdict() for link in links],
            "head_signature": store.sign_head(links[-1].head) if links else "",
            "expiries": [link._asdict() for link in expiries],
            "status": self._status.model_dump(),
            "answers": [answer.model_dump() for answer in answers],
            "missing": missing,
        }
        receipt = self._line.deliver(delivery)
        self._told_seq = receipt.seq
        if told_seq is None:
            self._has_news.set()  # nothing has been compared yet
            return
        self.error, store.forwarded_seq = "", receipt.seq
        self._missing.difference_update(missing)
        self._wanted = asked_s, [seq for seq in receipt.wanted if seq not in self._missing]
        if receipt.wanted:
            self._has_files.set()
        for each in answers:
            del self._answers[each.id]
        for order in receipt.orders:
            if order.id not in self._answers:
                self._answers[order.id] = self._answer_to(order)

    def _batch(self, after_seq: int, until_seq: int) -> tuple[str, list[LoggedEvent]]:
        """The hash of one event, as the store now has it, and some of the events after it."""
        span = events.c.seq.between(after_seq, min(until_seq, after_seq + MAX_EVENTS))
        links = self._store.fetch(self._store.select_events(span).order_by(events.c.seq))
        after_hash = links.pop(0).hash if links and links[0].seq == after_seq else ""
        if until_seq > after_seq and not links:
            raise InputError(f"event {after_seq + 1} is missing: run `paigow verify`")
        sizes = accumulate((len(link.body or "") for link in links), initial=0)
        return after_hash, [e for e, size in zip(links, sizes, strict=False) if size < _BATCH_BYTES]

    def _answer_to(self, order: Order) -> Answer:
        try:
            logged = self._store.round_events(order.round)
            if not any(link.fields.get("order") == order.id for link in logged):
                self._obey(order)
        except (UnwritableError, UnreachableError):
            raise  # the order is sound, and comes again
        except InputError as error:
            return Answer(id=order.id, refusal=to_sentence(str(error)))
        return Answer(id=order.id)

    def _send_files(self) -> None:
        sent_s: dict[int, float] = {}
        while self._has_files.wait() and not self._stopping.is_set():
            self._has_files.clear()
            asked_s, wanted = self._wanted
            # A list that was drawn up while a file was on its way still names that file.
            sent_s = {seq: at_s for seq, at_s in sent_s.items() if at_s >= asked_s}
            for seq in (seq for seq in wanted if seq not in sent_s):
                if self._stopping.is_set() or self.error:
                    break
                # One that fails is asked for again, and must not hold up the rest.
                if self._tried(partial(self._send_file, seq)):
                    self._stopping.wait(FIRST_RETRY_S)
                else:
                    sent_s[seq] = time.monotonic()
            if len(wanted) == MAX_WANTED_FILES and sent_s:
                self._has_news.set()

    def _send_file(self, seq: int) -> None:
        link = self._store.event_at(seq)
        try:
            file = (self._store.media.round_folder(link.round) / link.fields["file"]).open("rb")
        except (OSError, KeyError):
            self._missing.add(seq)
            return
        with file:
            self._line.upload(seq, file)
