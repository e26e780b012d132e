"""`paigow demo`."""

from itertools import count
from pathlib import Path

from paigow.api.feeds import Feed, paced
from paigow.api.server import serve
from paigow.datasets.render.film import Film
from paigow.models.round_scores import table_of
from paigow.vision.reader import Reader

_FRAMES_PER_S = 5
_LINGER_S = 8.0  # time for a person to read the verdicts


def run(seed: int, models: Path, host: str, port: int) -> None:
    film = Film(seed, _LINGER_S)
    table = table_of(film)
    frames = (frame for index in count() for frame in film.frames(index, _FRAMES_PER_S))
    print("These rounds are rendered, not filmed. The real models read them from their pixels.")
    serve(
        Reader(models),
        table,
        table.rules,
        Feed("rendered", lambda stop: paced(frames, stop)),
        host,
        port,
    )
