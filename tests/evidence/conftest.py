"""Each test of a store runs twice: with its log in SQLite, and in PostgreSQL."""

from contextlib import ExitStack, closing

import pytest

from databases import KINDS, copy_with_its_log, new_database
from stores import RecordedEvening
from stories import FIRST, SECOND


@pytest.fixture(scope="session", params=KINDS)
def server(request):
    """Give the PostgreSQL server, or None for SQLite."""
    return request.getfixturevalue("postgres") if request.param == "postgresql" else None


@pytest.fixture
def url(server):
    return new_database(server) if server else None


@pytest.fixture
def start(tmp_path, url):
    """Give a function that starts an evening on one store, first stopping the one before."""
    with ExitStack() as stack:

        def start(*table, **more):
            stack.close()
            is_new = not (tmp_path / "store").exists()
            evening = RecordedEvening(
                tmp_path / "store", *table, url=url if is_new else None, **more
            )
            return stack.enter_context(closing(evening))

        yield start


@pytest.fixture(scope="session")
def played_store(tmp_path_factory, server):
    """Give a store of two rounds, of which the first was corrected. Tests must not change it."""
    folder = tmp_path_factory.mktemp("played") / "store"
    url = new_database(server) if server else None
    with closing(RecordedEvening(folder, url=url, east=25)) as evening:
        evening.tap("player", seat="east", player="=<i>東</i>", was="east").play(FIRST, SECOND)
        evening.correct(1, hands={"east": "1-1 1-1 / 6-4 3-1"}, seat="east", stake=30)
    return folder


@pytest.fixture
def store_copy(played_store, tmp_path, server):
    return copy_with_its_log(played_store, tmp_path / "copy", server)
