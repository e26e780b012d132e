"""What has to be told when a round's report changes. Nothing is told twice."""

from collections.abc import Iterator
from dataclasses import dataclass

from paigow.common.json_types import JsonObject
from paigow.table.rounds.reports import HandsJson, RoundReport, SeatJson


@dataclass(frozen=True, slots=True)
class Event:
    kind: str
    fields: JsonObject


class OutcomeJson(SeatJson):
    """The fields of an `outcome` event, beside its round."""

    banker: HandsJson


class EventEmitter:
    def __init__(self) -> None:
        self._about = 0, ""
        self._told: dict[object, object] = {}

    def new_events(self, report: RoundReport | None) -> list[Event]:
        if report is None:
            return []
        if (report.serial, report.banker.seat) != self._about:
            # With another banker, everything is news again.
            self._about, self._told = (report.serial, report.banker.seat), {}
        if not report.is_over:
            self._told.pop("over", None)  # a round that was only hidden will end again
        events = []
        for topic, gist, event in _facts(report):
            if self._told.get(topic, "pending") != gist:
                self._told[topic] = gist
                events.append(Event(event.kind, {"round": report.number, **event.fields}))
        return events


def _facts(report: RoundReport) -> Iterator[tuple[object, object, Event]]:
    """Each with its topic, and the gist whose change makes it news."""
    banker = report.banker
    begun = Event("round", {"banker": banker.seat, "pile": report.pile})
    yield "round", begun, begun
    for player in report.players:
        verdict = player.verdict
        hands = {"high": verdict.high, "low": verdict.low} if verdict else {"high": player.early}
        for hand, comparison in hands.items():
            if comparison:
                fields = {"seat": player.seat, "hand": hand, "winner": comparison.winner}
                event = Event("comparison", fields | {"why": comparison.why, "early": not verdict})
                yield (player.seat, hand), comparison, event
        gist = (verdict, player.setting, banker.setting) if verdict else player.outcome
        outcome: OutcomeJson = {**player.to_json(), "banker": banker.hands_json()}
        yield (player.seat,), gist, Event("outcome", outcome)
    for alert in report.alerts:
        yield (alert.kind, alert.seats), alert.kind, Event("alert", alert.to_json())
    if report.is_over:
        yield "over", True, Event("round_over", {})
