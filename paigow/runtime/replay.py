"""Storing the rounds of a recording or a picture, as a live table's are."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from paigow.evidence.log.database import UnwritableError
from paigow.evidence.rounds.media_recorder import Filming, saved_frame
from paigow.evidence.rounds.recorder import Recorder, seqs_of
from paigow.table.layout.table import Table
from paigow.table.rounds.reports import RoundReport
from paigow.table.session.events import Announcer
from paigow.table.session.replaying import final_reports
from paigow.table.session.session import Desk
from paigow.vision.scene.analyzer import Watcher
from paigow.vision.sources.frames import Frame


def stored_rounds(
    recorder: Recorder, table: Table, watcher: Watcher, frames: Iterable[Frame]
) -> Iterator[RoundReport]:
    """Each once, in its final state, and numbered on from those that the store holds."""
    desk = recorder.desk_for(table)

    def steps() -> Iterator[RoundReport | None]:
        for frame in watcher.worth_looking_at(frames):
            desk.game.step(watcher.look(frame))
            seqs = _record(recorder, desk)
            filming.see(desk, frame, [track.reading for track in desk.game.tracks], seqs)
            yield desk.report

    def end() -> RoundReport | None:
        if desk.game.latest:
            desk.game.vouch_for(desk.game.latest.number)  # what is printed is stored
        desk.game.end()
        _record(recorder, desk)
        return desk.report

    with closing(Filming(recorder, live=False)) as filming:
        yield from final_reports(steps(), end)
    if trouble := recorder.log_trouble or recorder.media_trouble:
        raise UnwritableError(f"{recorder.store.folder}: not all was stored: {trouble}")


def store_picture(
    recorder: Recorder, table: Table, frame: Frame, report: RoundReport
) -> RoundReport:
    desk, store = recorder.desk_for(table), recorder.store
    report = replace(report, number=desk.game.first_number)
    page = replace(desk.book.coming, label=str(report.number)).showing(report)
    desk.book = replace(desk.book, coming=page).begun(str(report.number + 1))
    recorder.record(desk, Announcer().news(report))
    if recorder.log_trouble:
        raise UnwritableError(f"{store.folder}: not stored: {recorder.log_trouble}")
    seats = {each.seat: each.reading.tiles for each in (report.banker, *report.players)}
    store.append([saved_frame(store.media, page.label, frame, seats)])
    return report


def _record(recorder: Recorder, desk: Desk) -> list[int]:
    desk.catch_up()
    return seqs_of(recorder.record(desk, desk.news()))
