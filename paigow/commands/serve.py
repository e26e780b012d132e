"""`paigow serve` and `paigow dataset review`."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from paigow.api.http.server import Network
from paigow.api.phone import Phone
from paigow.api.table_server import serve
from paigow.common.errors import InputError
from paigow.datasets.store.dataset import Dataset
from paigow.evidence.pit.uplink.pass_file import load_pass
from paigow.evidence.rounds.retention import Keeping, recording
from paigow.models.registry.promoted import Shelf
from paigow.rules import ruleset
from paigow.runtime.camera_setup import Rig
from paigow.runtime.feeds import NO_FEED, failing_feed
from paigow.runtime.model_reload import follow_promotions
from paigow.runtime.picture_collector import Collector
from paigow.runtime.pit_link import forwarding
from paigow.runtime.table_runtime import Board
from paigow.table.layout.table import load_table
from paigow.vision.detect.reader import Reader


@dataclass(frozen=True, slots=True)
class Learning:
    models: Path
    follows_promotions: bool
    dataset: Path
    collects: bool = False


def run(
    source: str | None,
    password: str,
    table_file: Path | None,
    rules: str | None,
    learning: Learning,
    network: Network,
    phone_port: int,
    keeping: Keeping | None,
) -> None:
    if table_file and rules:
        raise InputError("give --table or --rules, not both: a table file names its rules")
    path = table_file or network.home / "table.toml"
    table = load_table(path) if table_file or (path.exists() and not rules) else None
    in_force = table.rules if table else ruleset(rules or "traditional")
    pit = load_pass(keeping.pit_pass) if keeping and keeping.pit_pass else None
    reader = Reader(learning.models)
    with recording(keeping, learning.models) as recorder:
        board = Board(reader, table, recorder)
        _let_learn(board, learning, network.home)
        rig = Rig(board, path, Phone(network.home, phone_port))
        with forwarding(board, pit) if pit else nullcontext():
            serve(board, in_force, rig, network, lambda: _begin(board, rig, source, password))


def review(learning: Learning, network: Network) -> None:
    Dataset(learning.dataset)
    board = Board(Reader(learning.models), None)
    _let_learn(board, learning, network.home)
    serve(board, ruleset("traditional"), None, network, lambda: board.follow(NO_FEED), "label")


def _let_learn(board: Board, learning: Learning, home: Path) -> None:
    archive = board.recorder.store if board.recorder and learning.collects else None
    board.collector = Collector(learning.dataset, board.reader, archive)
    if learning.follows_promotions:
        follow_promotions(board, Shelf(home), learning.models)


def _begin(board: Board, rig: Rig, source: str | None, password: str) -> None:
    if source:
        rig.use_source(source, password=password)
    elif board.table and board.table.source:
        try:
            rig.use_saved_source(board.table.source, password)
        except InputError as error:
            # The page is where another source is chosen, so it must still open.
            board.follow(failing_feed(error))
    else:
        board.follow(NO_FEED)
