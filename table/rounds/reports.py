"""A round as it stands, judged as far as it can be."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NotRequired, TypedDict, cast

from paigow.rules import Hand
from paigow.rules.hands import Setting, format_setting, setting_to_json
from paigow.rules.rulesets import RuleSet
from paigow.rules.verdicts import Comparison, Verdict, WhyJson, Winner, compare, judge
from paigow.table.layout.table import Table
from paigow.table.rounds.alerts import Alert, AlertJson
from paigow.table.tracking.seat_reading import SeatReading, read_seats
from paigow.vision.sighting import Sighting, position_key


class SeenTileJson(TypedDict):
    face: str
    status: str
    id: int


class HandsJson(TypedDict):
    seat: str
    groups: list[list[str]]
    reason: NotRequired[str]  # these two, where the seat is unsure
    tiles: NotRequired[list[SeenTileJson]]


class SeatJson(HandsJson):
    high: Winner | None
    low: Winner | None
    outcome: str
    why: NotRequired[WhyJson]


class RoundJson(TypedDict):
    round: int
    pile: int
    banker: HandsJson
    seats: list[SeatJson]
    alerts: list[AlertJson]


@dataclass(frozen=True, slots=True)
class SeatReport:
    seat: str
    reading: SeatReading
    verdict: Verdict | None = None
    reason: str = ""  # why a player has no verdict, or the banker no setting; empty while pending
    early: Comparison | None = None  # of the groups shown first, which should be the high ones

    @property
    def setting(self) -> Setting | None:
        return self.reading.setting

    @property
    def outcome(self) -> str:
        return self.verdict.outcome if self.verdict else "unsure" if self.reason else "pending"

    def hands_json(self) -> HandsJson:
        reading = self.reading
        groups = self.setting or ((reading.first,) if reading.first and reading.pending else ())
        fields: HandsJson = {"seat": self.seat, "groups": setting_to_json(groups)}
        if self.reason:
            numbers = reading.track_ids or range(1, len(reading.tiles) + 1)
            fields["reason"] = self.reason
            fields["tiles"] = [
                {"face": tile.face_name, "status": tile.status, "id": number}
                for tile, number in sorted(
                    zip(reading.tiles, numbers, strict=True), key=lambda each: position_key(each[0])
                )
            ]
        return fields

    def to_json(self) -> SeatJson:
        high = self.verdict.high if self.verdict else self.early
        low = self.verdict.low if self.verdict else None
        fields: SeatJson = {
            **cast(SeatJson, self.hands_json()),
            "high": high.winner if high else None,
            "low": low.winner if low else None,
            "outcome": self.outcome,
        }
        if high:
            fields["why"] = {"high": high.why, "low": low.why if low else None}
        return fields

    def title(self) -> str:
        return f"{self.seat} ({format_setting(self.setting)})" if self.setting else self.seat

    def describe(self) -> str:
        if self.verdict:
            return self.verdict.describe(self.title())
        return f"{self.title()}: unsure: {self.reason}"


@dataclass(frozen=True, slots=True)
class RoundReport:
    number: int
    banker: SeatReport
    players: tuple[SeatReport, ...]
    is_over: bool = True
    pile: int = 1
    alerts: tuple[Alert, ...] = ()
    serial: int = 0  # tells apart rounds that had one number

    def to_json(self) -> RoundJson:
        return {
            "round": self.number,
            "pile": self.pile,
            "banker": self.banker.hands_json(),
            "seats": [player.to_json() for player in self.players],
            "alerts": [alert.to_json() for alert in self.alerts],
        }

    def describe(self) -> str:
        heading = f"Round {self.number}, banker {self.banker.title()}"
        if not self.players:
            return f"{heading}: no tiles in sight at any player's seat"
        alerts = (f"alert: {', '.join(each.seats) or 'all'}: {each.text}" for each in self.alerts)
        return "\n".join([heading, *(player.describe() for player in self.players), *alerts])


def judge_round(
    table: Table, banker: str, readings: Mapping[str, SeatReading], *, is_over: bool = True
) -> RoundReport:
    bank = readings.get(banker, SeatReading((), doubt="no tiles in sight", pending=not is_over))
    players = tuple(
        _judge_seat(table.rules, name, readings[name], banker, bank)
        for name in table.seat_names
        if name != banker and name in readings
    )
    reason = "" if bank.pending else bank.doubt
    return RoundReport(1, SeatReport(banker, bank, reason=reason), players, is_over)


def _judge_seat(
    rules: RuleSet, name: str, own: SeatReading, banker: str, bank: SeatReading
) -> SeatReport:
    if own.setting and bank.setting:
        return SeatReport(name, own, judge(rules, own.setting, bank.setting))
    if own.doubt and not own.pending:
        return SeatReport(name, own, reason=own.doubt)
    if bank.doubt and not bank.pending:
        reason = f"check the banker, {banker}: {bank.doubt}" if own.setting else ""
        return SeatReport(name, own, reason=reason)
    mine, theirs = _high_so_far(own), _high_so_far(bank)
    if mine and theirs and rules.showing == "by_hand":
        return SeatReport(name, own, early=compare(rules, mine, theirs))
    return SeatReport(name, own)


def _high_so_far(reading: SeatReading) -> Hand | None:
    return reading.setting[0] if reading.setting else reading.first


def judge_picture(
    table: Table, sightings: Sequence[Sighting], size_wh: tuple[int, int]
) -> RoundReport:
    """A single picture is taken as one settled round."""
    return judge_round(table, table.banker, read_seats(table, sightings, size_wh))
