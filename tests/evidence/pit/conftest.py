from contextlib import ExitStack, closing

import pytest

from paigow.evidence.log.database import Database
from paigow.evidence.pit.uplink import forwarder

from pits import running_pit
from stores import RecordedEvening


@pytest.fixture(autouse=True)
def without_pauses(monkeypatch):
    for name in ("HEARTBEAT_S", "FIRST_RETRY_S", "MAX_RETRY_S", "_GATHER_S"):
        monkeypatch.setattr(forwarder, name, 0.03)


@pytest.fixture
def pit(url, tmp_path):
    with closing(Database(url or tmp_path / "pit.db")) as database:
        database.migrate()
        with running_pit(database) as pit:
            yield pit


@pytest.fixture
def table_at(tmp_path):
    """Give a function that starts an evening on the store of that name."""
    with ExitStack() as stack:

        def start(name, **more):
            return stack.enter_context(closing(RecordedEvening(tmp_path / name, **more)))

        yield start
