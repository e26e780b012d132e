"""`paigow serve` and `paigow dataset review`."""

from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from paigow.api.http.server import ServerOptions
from paigow.api.phone import PhoneCamera
from paigow.api.table_server import serve_table
from paigow.common.errors import InputError
from paigow.datasets.store.dataset import Dataset
from paigow.evidence.pit.uplink.pass_file import load_pass
from paigow.evidence.rounds.retention import RetentionPolicy, open_recorder
from paigow.models.registry.promoted import ModelRegistry
from paigow.rules import ruleset
from paigow.runtime.live.camera_setup import CameraSetup
from paigow.runtime.live.feeds import NO_FEED, failing_feed
from paigow.runtime.live.model_reload import start_model_reloader
from paigow.runtime.live.picture_collector import PictureCollector
from paigow.runtime.live.pit_link import link_to_pit
from paigow.runtime.live.table_runtime import TableRuntime
from paigow.table.layout.table import load_table
from paigow.vision.detect.reader import Reader


@dataclass(frozen=True, slots=True)
class LearningOptions:
    models: Path
    follows_promotions: bool
    dataset: Path
    collects: bool = False


def run(
    source: str | None,
    password: str,
    table_file: Path | None,
    rules: str | None,
    learning: LearningOptions,
    network: ServerOptions,
    phone_port: int,
    keeping: RetentionPolicy | None,
) -> None:
    if table_file and rules:
        raise InputError("give --table or --rules, not both: a table file names its rules")
    path = table_file or network.home / "table.toml"
    table = load_table(path) if table_file or (path.exists() and not rules) else None
    in_force = table.rules if table else ruleset(rules or "traditional")
    pit = load_pass(keeping.pit_pass) if keeping and keeping.pit_pass else None
    reader = Reader(learning.models)
    with open_recorder(keeping, learning.models) as recorder:
        board = TableRuntime(reader, table, recorder)
        _let_learn(board, learning, network.home)
        rig = CameraSetup(board, path, PhoneCamera(network.home, phone_port))
        with link_to_pit(board, recorder, pit) if pit and recorder else nullcontext():
            serve_table(board, in_force, rig, network, lambda: _begin(board, rig, source, password))


def review(learning: LearningOptions, network: ServerOptions) -> None:
    Dataset(learning.dataset)
    board = TableRuntime(Reader(learning.models), None)
    _let_learn(board, learning, network.home)
    serve_table(board, ruleset("traditional"), None, network, lambda: board.start(NO_FEED), "label")


def _let_learn(board: TableRuntime, learning: LearningOptions, home: Path) -> None:
    archive = board.recorder.store if board.recorder and learning.collects else None
    board.collector = PictureCollector(learning.dataset, board.reader, archive)
    if learning.follows_promotions:
        start_model_reloader(board, ModelRegistry(home), learning.models)


def _begin(board: TableRuntime, rig: CameraSetup, source: str | None, password: str) -> None:
    if source:
        rig.use_source(source, password=password)
    elif board.table and board.table.source:
        try:
            rig.use_saved_source(board.table.source, password)
        except InputError as error:
            # The page is where another source is chosen, so it must still open.
            board.start(failing_feed(error))
    else:
        board.start(NO_FEED)
