import json

import av
import numpy as np
import pytest

from paigow.common.errors import InputError
from paigow.datasets.simulate.film import Film
from paigow.datasets.simulate.sprites import load_photographed_sprites
from paigow.rules.tiles import FACES
from paigow.vision.sources.frames import Frame
from paigow.vision.sources.h264_writer import write_h264
from paigow.vision.sources.images import save_image

from stills import on_felt, row


def test_painting_only_what_moved_leaves_no_trail(room, staged):
    film = Film(room)
    shown_s = staged[0].shown_s + 0.3
    for time_s in np.linspace(0, shown_s, 12):
        patched = film.render_image(staged[0], time_s)

    whole = Film(room).render_image(staged[0], shown_s)

    blocks = np.abs(patched.astype(int) - whole).reshape(27, 40, 48, 40, 3).mean((1, 3, 4))
    assert blocks.max() < 20


def test_a_clip_of_odd_size_is_padded_to_what_players_take(tmp_path):
    frames = [Frame(np.zeros((481, 853, 3), np.uint8), n / 5) for n in range(3)]

    write_h264(tmp_path / "a.mp4", frames, 10_000, 5)

    with av.open(str(tmp_path / "a.mp4")) as clip:
        frame = next(clip.decode(video=0))
    assert (frame.width, frame.height, frame.format.name) == (854, 482, "yuv420p")


def test_crops_are_cut_upright_and_every_face_is_needed(tmp_path):
    scene = on_felt(row(" ".join([*map(str, FACES), "back"]), angle=0.1), (900, 240), 36)
    save_image(tmp_path / "set.png", scene.image_rgb)
    tiles = [{"face": str(t.face or "back"), "corners": t.corners_px.tolist()} for t in scene.tiles]
    labels = tmp_path / "labels.jsonl"
    labels.write_text(json.dumps({"image": "set.png", "tiles": tiles}))

    (back,) = load_photographed_sprites(tmp_path)["back"]
    assert np.median(back.rgba[..., 1]) < 70

    labels.write_text(json.dumps({"image": "set.png", "tiles": tiles[1:]}))
    with pytest.raises(InputError, match="no whole 6-6"):
        load_photographed_sprites(tmp_path)
