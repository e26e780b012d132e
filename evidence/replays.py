"""Storing the rounds of a recording or a picture, as a live table's are."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace

from paigow.evidence.database import UnwritableError
from paigow.evidence.filming import Filming, frame_fields, frame_jpeg
from paigow.evidence.recorder import Recorder, seqs_of
from paigow.rules import InputError
from paigow.table.desk import Desk
from paigow.table.events import Announcer
from paigow.table.layout import Table
from paigow.table.reports import RoundReport
from paigow.vision.frames import Frame
from paigow.vision.sighting import Sighting
from paigow.vision.watcher import Watcher


def stored_rounds(
    recorder: Recorder, table: Table, watcher: Watcher, frames: Iterable[Frame]
) -> Iterator[RoundReport]:
    """Each once, in its final state, and numbered on from those that the store holds."""
    desk, fault = recorder.desk_for(table), None
    with closing(Filming(recorder, live=False)) as filming:
        try:
            for frame in watcher.worth_looking_at(frames):
                earlier = desk.report
                desk.game.step(watcher.look(frame))
                seqs = _record(recorder, desk)
                filming.see(desk, frame, [track.reading for track in desk.game.tracks], seqs)
                if earlier and desk.report and desk.report.number != earlier.number:
                    yield earlier
        except InputError as error:
            fault = error
        if desk.game.latest:
            desk.game.vouch_for(desk.game.latest.number)  # what is printed is stored
        desk.game.end()
        _record(recorder, desk)
    if desk.report:
        yield desk.report
    if trouble := recorder.log_trouble or recorder.media_trouble:
        raise UnwritableError(f"{recorder.store.folder}: not all was stored: {trouble}")
    if fault:
        raise fault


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
    seats: Mapping[str, Sequence[Sighting]] = {
        each.seat: each.reading.tiles for each in (report.banker, *report.players)
    }
    store.append(
        [store.save_media(page.label, frame_jpeg(frame), ".jpg", frame_fields(frame, seats))]
    )
    return report


def _record(recorder: Recorder, desk: Desk) -> list[int]:
    desk.catch_up()
    return seqs_of(recorder.record(desk, desk.news()))
