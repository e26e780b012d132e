"""All that is known of one round, put together from its events."""

from dataclasses import dataclass
from functools import cached_property

from paigow.common.errors import InputError
from paigow.common.json_types import Json
from paigow.evidence.log.chain import LoggedEvent, iso_time, parse_public_key
from paigow.evidence.log.event_log import EventLog, parse_round_label
from paigow.evidence.rounds.contexts import table_from_context
from paigow.rules.verdicts import judge
from paigow.table.ledger.entry import LedgerEntry
from paigow.table.ledger.sheet import entry_json
from paigow.table.ledger.stored_entry import restore_entry

_BOOKKEEPING = ("page", "media")


class NoSuchRoundError(InputError):
    pass


@dataclass(frozen=True)
class RoundRecord:
    events: list[LoggedEvent]
    context: LoggedEvent
    key: str
    media: list[LoggedEvent]  # whose files are kept

    @classmethod
    def load(cls, log: EventLog, typed: str) -> "RoundRecord":
        links = log.round_events(label := parse_round_label(typed))
        last = [link for link in links if link.kind in ("page", "withdrawn")][-1:]
        if last and last[0].body is None:
            raise NoSuchRoundError(f"round {label} has been deleted for its age or for space")
        if not last or last[0].kind == "withdrawn":
            raise NoSuchRoundError(f"no round {label} is stored")
        context = log.event_at(last[0].fields["context"])
        return cls(links, context, log.public_key, log.kept_media(links))

    def events_of_kind(self, *kinds: str) -> list[LoggedEvent]:
        return [link for link in self.events if link.kind in kinds and link.body]

    @property
    def evening(self) -> int:
        return int(self.events_of_kind("page")[-1].fields["evening"])

    @cached_property
    def entry(self) -> LedgerEntry:
        return self._restored(self.events_of_kind("page")[-1])

    @property
    def original(self) -> LedgerEntry | None:
        """As it stood before its first correction, if it has one."""
        first = next((link.seq for link in self.events_of_kind("correction")), 0)
        before = [link for link in self.events_of_kind("page") if link.seq < first]
        return self._restored(before[-1]) if before else None

    def _restored(self, link: LoggedEvent) -> LedgerEntry:
        return restore_entry(table_from_context(self.context.fields), link.fields)

    @property
    def is_disputed(self) -> bool:
        return [link.kind for link in self.events_of_kind("dispute", "dispute_closed")][-1:] == [
            "dispute"
        ]

    @property
    def fault(self) -> str | None:
        """Of its own events only. `verify` checks the media and the chain."""
        key = parse_public_key(self.key)
        for nth, link in enumerate(self.events, start=1):
            if link.nth != nth:
                return f"an event before {link.describe()} is missing"
        faults = ((link, link.find_fault(key)) for link in (self.context, *self.events))
        return next((f"{link.describe()}: {fault}" for link, fault in faults if fault), None)

    def to_json(self, *, with_media: bool = True) -> Json:
        context, original = self.context.fields, self.original
        return {
            "round": self.entry.label,
            "revision": self.events_of_kind("page")[-1].seq,
            "evening": self.evening,
            "time": iso_time(self.events_of_kind("page")[0].time_us),
            "page": judged_json(self.entry),
            "original": original and judged_json(original),
            "rules": context["rules"],
            "tiles_each": self.entry.table.rules.tiles_each,
            "house": self.entry.table.house_seat,
            "disputed": self.is_disputed,
            "gaps": [link.fields["cause"] for link in self.events_of_kind("gap")],
            "expired": bool(self.events_of_kind("expired")),
            "fault": self.fault,
            "key": self.key,
            "models": context["models"],
            "events": [
                {"seq": e.seq, "time": iso_time(e.time_us), "kind": e.kind, "fields": e.fields}
                for e in self.events
                if e.body and e.kind not in _BOOKKEEPING
            ],
            "media": [link.fields | {"seq": link.seq} for link in self.media]
            if with_media
            else None,
        }


def judged_json(page: LedgerEntry) -> Json:
    """With each comparison in words."""
    fields: Json = entry_json(page)
    bank = page.hands.get(page.banker)
    for seat in fields["seats"]:
        own = page.hands.get(seat["seat"])
        is_judged = own and bank and page.verdicts.get(seat["seat"])
        verdict = judge(page.table.rules, own, bank).to_json() if own and bank and is_judged else {}
        seat |= {key: verdict.get(key) for key in ("high", "low", "why")}
        seat["shown"] = seat["seat"] in (page.banker, *page.verdicts, *page.rulings)
    return fields
