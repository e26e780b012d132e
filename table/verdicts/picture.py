"""Judging a single picture as one round."""

from collections.abc import Sequence

from paigow.rules.verdicts import judge
from paigow.table.layout.table import Table
from paigow.table.reasons import Reason
from paigow.table.tracking.ownership import Outlines
from paigow.table.tracking.seat_reading import SeatReading, read_seats
from paigow.table.verdicts.reports import (
    NO_TILES,
    Grounds,
    RoundReport,
    SeatReport,
)
from paigow.vision.sighting import Point, Sighting


def judge_picture(
    table: Table,
    sightings: Sequence[Sighting],
    size_wh: tuple[int, int],
    markers_px: Sequence[Point] | None = None,
) -> RoundReport:
    """Take a picture as one settled round. If no marker was looked for, the first banker banks."""
    readings = read_seats(table, sightings, size_wh)
    seat, doubt = _find_banker(table, size_wh, markers_px)
    bank = readings.get(seat, SeatReading(doubt=NO_TILES))
    banker = SeatReport(seat, bank, reason=doubt or bank.doubt, is_final=True)
    grounds = Grounds("seen", "seen", "assumed", "assumed" if markers_px is None else "seen")
    players = []
    for name, own in readings.items():
        if name == seat:
            continue
        if own.setting and bank.setting and not doubt:
            verdict = judge(table.rules, own.setting, bank.setting)
            players.append(SeatReport(name, own, verdict, grounds, is_final=True))
        else:
            reason = own.doubt or Reason("check_banker", {"banker": seat}, banker.reason)
            players.append(SeatReport(name, own, reason=reason, is_final=True))
    return RoundReport(1, banker, tuple(players))


def _find_banker(
    table: Table, size_wh: tuple[int, int], markers_px: Sequence[Point] | None
) -> tuple[str, Reason | None]:
    if markers_px is None:
        return table.banker, None
    outlines = Outlines(table, size_wh)
    seats = [seat for point_px in markers_px for seat in outlines.seats_at(point_px)]
    if len(seats) == 1:
        return seats[0], None
    return table.banker, Reason("two_markers" if seats else "no_marker")
