"""Taking up a promotion or a roll-back while serving."""

import logging
from pathlib import Path
from threading import Thread

from paigow.common.errors import InputError
from paigow.evidence.rounds.contexts import model_hashes
from paigow.models.registry.promoted import Shelf
from paigow.runtime.table_runtime import Board
from paigow.vision.detect.reader import Reader

_EVERY_S = 1.0


def follow_promotions(board: Board, shelf: Shelf, loaded: Path) -> None:
    Thread(target=_follow, args=(board, shelf, loaded), daemon=True).start()


def _follow(board: Board, shelf: Shelf, loaded: Path) -> None:
    complaint = ""
    while not board.closing.wait(_EVERY_S):
        try:
            if (wanted := shelf.in_use) != loaded:
                reader, hashes = Reader(wanted), model_hashes(wanted)
                while not _swapped(board, reader, hashes):
                    if board.closing.wait(_EVERY_S / 4):
                        return
                loaded = wanted
                print(f"Now reading with the models in {wanted}", flush=True)
        except InputError as error:
            if complaint != (complaint := str(error)):
                logging.getLogger(__name__).warning("the models were not changed: %s", error)


def _swapped(board: Board, reader: Reader, hashes: dict[str, str]) -> bool:
    """Only between rounds, so that each round's evidence names the models that read it."""
    with board.still() as desk:
        if desk and desk.game.round_is_on_table:
            return False
        board.reader.become(reader)
        if board.recorder:
            board.recorder.use_models(hashes)
        return True
