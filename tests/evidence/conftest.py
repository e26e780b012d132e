import shutil
from contextlib import ExitStack, closing

import pytest

from stores import KeptEvening
from stories import FIRST, SECOND


@pytest.fixture
def start(tmp_path):
    """Starts an evening on one store, first stopping the one before."""
    with ExitStack() as stack:

        def start(*table, **more):
            stack.close()
            return stack.enter_context(closing(KeptEvening(tmp_path / "store", *table, **more)))

        yield start


@pytest.fixture(scope="session")
def played_store(tmp_path_factory):
    """Two rounds, of which the first was corrected. Not to be changed."""
    folder = tmp_path_factory.mktemp("played") / "store"
    with closing(KeptEvening(folder, east=25)) as evening:
        evening.tap("player", seat="east", player="=<i>東</i>", was="east").play(FIRST, SECOND)
        evening.correct(1, hands={"east": "1-1 1-1 / 6-4 3-1"}, seat="east", stake=30)
    return folder


@pytest.fixture
def store_copy(played_store, tmp_path):
    return shutil.copytree(played_store, tmp_path / "copy")
