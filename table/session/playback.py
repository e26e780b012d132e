"""Following a session while a recording is played into it."""

from collections.abc import Iterable, Iterator
from typing import Protocol

from paigow.common.errors import InputError
from paigow.table.rounds.reports import RoundReport
from paigow.table.session.session import Session
from paigow.vision.analyzers import Analyzer, FrameT
from paigow.vision.sighting import View


class Play(Protocol):
    """The pipeline's `play`, as it is handed to code that lies below it."""

    def __call__(
        self, session: Session, analyzer: Analyzer[FrameT], frames: Iterable[FrameT]
    ) -> Iterator[View]: ...


def finished_rounds(session: Session, steps: Iterable[object]) -> Iterator[RoundReport]:
    """Yield each round once, in its final state, as `steps` advances the session.

    If the recording breaks off, the open round still comes before the error.
    """
    earlier, error = None, None
    try:
        for _ in steps:
            latest = session.report
            if earlier and latest and latest.number != earlier.number:
                yield earlier
            earlier = latest
    except InputError as caught:
        error = caught
    session.game.end()
    session.sync()
    if session.report:
        yield session.report
    if error:
        raise error
