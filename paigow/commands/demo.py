"""`paigow demo`."""

from pathlib import Path
from tempfile import TemporaryDirectory

from paigow.api.http.server import Network
from paigow.api.table_server import serve
from paigow.datasets.simulate.film import Film
from paigow.datasets.simulate.staged_rounds import staged_rounds
from paigow.datasets.simulate.staged_table import DEMO_SEED, random_room
from paigow.evidence.rounds.retention import Keeping, recording
from paigow.models.evaluate.round_scores import table_of
from paigow.rules.rulesets import preset
from paigow.runtime.feeds import Feed, paced
from paigow.runtime.picture_collector import Collector
from paigow.runtime.table_runtime import Board
from paigow.vision.detect.reader import Reader

_FRAMES_PER_S = 6
_LINGER_S = 6.0  # time for a person to read the verdicts


def run(seed: int | None, rules: str, models: Path, network: Network) -> None:
    room = random_room(DEMO_SEED if seed is None else seed, preset(rules))
    frames = Film(room).frames(staged_rounds(room, 0, _LINGER_S), _FRAMES_PER_S)
    reader, feed = Reader(models), Feed("rendered", lambda stop: paced(frames, stop))
    print("These rounds are rendered, not filmed. The real models read them from their pixels.")
    with (
        TemporaryDirectory() as folder,
        recording(Keeping(Path(folder, "evidence"), days=1, gigabytes=1), models) as recorder,
    ):
        board = Board(reader, table_of(room), recorder)
        board.collector = Collector(Path(folder, "dataset"), reader)
        serve(board, room.rules, None, network, lambda: board.follow(feed))
