from pathlib import Path

import pytest
from hypothesis import settings

from paigow.datasets.render.film import SHOWN_S, Film
from paigow.models.shipped import SHIPPED_MODELS
from paigow.vision.images import save_image
from paigow.vision.reader import Reader

from stills import table_toml, write_video

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reader():
    return Reader(SHIPPED_MODELS)


@pytest.fixture(scope="session")
def shared():
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "photos").is_dir():
        pytest.skip("the measuring pictures are not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def film():
    return Film(seed=28)


@pytest.fixture(scope="session")
def shown_scene(film):
    """The film's first round, with every tile face up."""
    return film.scene(film.round(0), SHOWN_S + 0.5)


@pytest.fixture(scope="session")
def recording(film, shown_scene, tmp_path_factory):
    """A folder with the film's table.toml, round.png, and its first three rounds as play.mp4."""
    folder = tmp_path_factory.mktemp("recording")
    (folder / "table.toml").write_text(table_toml(film.areas))
    save_image(folder / "round.png", shown_scene.image_rgb)
    write_video(folder / "play.mp4", (frame for n in range(3) for frame in film.frames(n, 3)))
    return folder
