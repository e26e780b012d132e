"""Storing the rounds of a recording or a picture, as a live table's are."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import replace

from paigow.evidence.log.database import UnwritableError
from paigow.evidence.rounds.media_recorder import MediaRecorder, save_frame
from paigow.evidence.rounds.recorder import Recorder, seqs_of
from paigow.runtime.replay import final_reports
from paigow.table.layout.table import Table
from paigow.table.rounds.reports import RoundReport
from paigow.table.session.events import EventEmitter
from paigow.table.session.session import Session
from paigow.vision.scene.analyzer import FrameAnalyzer
from paigow.vision.sources.frames import Frame


def stored_rounds(
    recorder: Recorder, table: Table, analyzer: FrameAnalyzer, frames: Iterable[Frame]
) -> Iterator[RoundReport]:
    """Each once, in its final state, and numbered on from those that the store holds."""
    session = recorder.open_session(table)

    def steps() -> Iterator[RoundReport | None]:
        for frame in analyzer.skip_idle_frames(frames):
            session.game.step(analyzer.analyze(frame))
            seqs = _record(recorder, session)
            media.add_frame(session, frame, [track.reading for track in session.game.tracks], seqs)
            yield session.report

    def end() -> RoundReport | None:
        if session.game.latest:
            session.game.confirm_round(session.game.latest.number)  # what is printed is stored
        session.game.end()
        _record(recorder, session)
        return session.report

    with closing(MediaRecorder(recorder, live=False)) as media:
        yield from final_reports(steps(), end)
    if trouble := recorder.log_error or recorder.media_error:
        raise UnwritableError(f"{recorder.store.folder}: not all was stored: {trouble}")


def store_picture(
    recorder: Recorder, table: Table, frame: Frame, report: RoundReport
) -> RoundReport:
    session, store = recorder.open_session(table), recorder.store
    report = replace(report, number=session.game.first_number)
    entry = replace(session.ledger.coming, label=str(report.number)).with_report(report)
    session.ledger = replace(session.ledger, coming=entry).with_round_begun(str(report.number + 1))
    recorder.record(session, EventEmitter().new_events(report))
    if recorder.log_error:
        raise UnwritableError(f"{store.folder}: not stored: {recorder.log_error}")
    seats = {each.seat: each.reading.tiles for each in (report.banker, *report.players)}
    store.append([save_frame(store.media, entry.label, frame, seats)])
    return report


def _record(recorder: Recorder, session: Session) -> list[int]:
    session.sync()
    return seqs_of(recorder.record(session, session.take_events()))
