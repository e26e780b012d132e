"""A judged round."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from paigow.rules.hands import Setting, setting_json, setting_text
from paigow.rules.verdicts import Verdict, judge
from paigow.table.layout import Table
from paigow.table.seats import SeatReading, read_seats
from paigow.vision.sighting import Sighting

_NO_TILES = SeatReading((), doubt="no tiles in sight")


@dataclass(frozen=True, slots=True)
class SeatReport:
    seat: str
    reading: SeatReading
    verdict: Verdict | None = None
    reason: str = ""  # why a player has no verdict, or the banker no setting

    @property
    def setting(self) -> Setting | None:
        return self.reading.setting

    @property
    def outcome(self) -> str:
        return self.verdict.outcome if self.verdict else "unsure"

    def hands_json(self) -> dict[str, object]:
        fields: dict[str, object] = {"seat": self.seat, "groups": setting_json(self.setting or ())}
        if self.reason:
            seen = [{"face": tile.face_name, "status": tile.status} for tile in self.reading.tiles]
            fields |= {"reason": self.reason, "tiles": seen}
        return fields

    def to_json(self) -> dict[str, object]:
        unsure = {"high": None, "low": None, "outcome": "unsure"}
        return {**self.hands_json(), **(self.verdict.to_json() if self.verdict else unsure)}

    def title(self) -> str:
        return f"{self.seat} ({setting_text(self.setting)})" if self.setting else self.seat

    def describe(self) -> str:
        if self.verdict:
            return self.verdict.describe(self.title())
        return f"{self.title()}: unsure: {self.reason}"


@dataclass(frozen=True, slots=True)
class RoundReport:
    number: int
    banker: SeatReport
    players: tuple[SeatReport, ...]

    def to_json(self) -> dict[str, object]:
        return {
            "round": self.number,
            "banker": self.banker.hands_json(),
            "seats": [player.to_json() for player in self.players],
        }

    def describe(self) -> str:
        heading = f"Round {self.number}, banker {self.banker.title()}"
        if not self.players:
            return f"{heading}: no tiles in sight at any player's seat"
        return "\n".join([heading, *(player.describe() for player in self.players)])


def judge_round(
    table: Table, number: int, banker: str, readings: Mapping[str, SeatReading]
) -> RoundReport:
    bank = readings.get(banker, _NO_TILES)
    players = []
    for name in table.seat_names:
        if name == banker or name not in readings:
            continue
        reading = readings[name]
        if reading.setting and bank.setting:
            players.append(
                SeatReport(name, reading, judge(table.rules, reading.setting, bank.setting))
            )
        else:
            reason = reading.doubt or f"check the banker, {banker}: {bank.doubt}"
            players.append(SeatReport(name, reading, reason=reason))
    return RoundReport(number, SeatReport(banker, bank, reason=bank.doubt), tuple(players))


def judge_picture(
    table: Table, sightings: Sequence[Sighting], size_wh: tuple[int, int]
) -> RoundReport:
    """A single picture is taken as one settled round."""
    return judge_round(table, 1, table.banker, read_seats(table, sightings, size_wh))
