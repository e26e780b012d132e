"""Running the pipeline over a recording."""

from collections.abc import Iterable, Iterator

from paigow.runtime.pipeline import Pipeline
from paigow.table.layout.table import Table
from paigow.table.session.events import Event
from paigow.table.session.playback import finished_rounds, unattended
from paigow.table.session.session import Session
from paigow.table.verdicts.reports import RoundReport
from paigow.vision.analyzers import Analyzer, FrameT


def play(
    session: Session, analyzer: Analyzer[FrameT], frames: Iterable[FrameT]
) -> Iterator[list[Event]]:
    """Play a recording into a session, and yield the events of each frame."""
    for result in Pipeline(analyzer, session).run(frames):
        yield result.events


def replay_rounds(
    table: Table, analyzer: Analyzer[FrameT], frames: Iterable[FrameT]
) -> Iterator[RoundReport]:
    """Yield each round of a recording once, in its final state."""
    session = Session.new(unattended(table))
    return finished_rounds(session, play(session, analyzer, frames))
