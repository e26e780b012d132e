"""Going through a recording, for each round's final state."""

from collections.abc import Callable, Iterable, Iterator

from paigow.common.errors import InputError
from paigow.table.layout.table import Table
from paigow.table.rounds.game import Game
from paigow.table.rounds.reports import RoundReport
from paigow.vision.sighting import View


def finished_rounds(
    table: Table, views: Iterable[View], banker: str | None = None
) -> Iterator[RoundReport]:
    game = Game(table)
    if banker:
        game.name_banker(banker, 1, None)

    def steps() -> Iterator[RoundReport | None]:
        for view in views:
            game.step(view)
            yield game.report

    def end() -> RoundReport | None:
        game.end()
        return game.report

    return final_reports(steps(), end)


def final_reports(
    steps: Iterable[RoundReport | None], end: Callable[[], RoundReport | None]
) -> Iterator[RoundReport]:
    """Each round once. If the recording breaks off, the open round still comes before the error."""
    earlier, fault = None, None
    try:
        for latest in steps:
            if earlier and latest and latest.number != earlier.number:
                yield earlier
            earlier = latest
    except InputError as error:
        fault = error
    if last := end():
        yield last
    if fault:
        raise fault
