"""Running the pipeline over a recording."""

from collections.abc import Iterable, Iterator

from paigow.runtime.pipeline import Pipeline
from paigow.table.layout.table import Table
from paigow.table.rounds.reports import RoundReport
from paigow.table.session.playback import finished_rounds
from paigow.table.session.session import Session
from paigow.vision.analyzers import Analyzer, FrameT
from paigow.vision.sighting import View


def play(session: Session, analyzer: Analyzer[FrameT], frames: Iterable[FrameT]) -> Iterator[View]:
    """Play a recording into a session, and yield each view once it has taken effect."""
    for result in Pipeline(analyzer, session).run(frames):
        yield result.view


def replay_rounds(
    table: Table, analyzer: Analyzer[FrameT], frames: Iterable[FrameT]
) -> Iterator[RoundReport]:
    """Yield each round of a recording once, in its final state."""
    session = Session(table)
    return finished_rounds(session, play(session, analyzer, frames))
