import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from paigow.datasets.render.objects.tile_makes import pip_layout, random_tile_make
from paigow.rules import Tile
from paigow.rules.tiles import FACES
from paigow.vision.detect.pips import Pips, match_faces


def pips_of(face, seed, turn=1):
    make = random_tile_make(np.random.default_rng(seed))
    layout = pip_layout(make, face)
    return Pips(
        layout[:, :2] / (1, make.length) * turn,
        layout[:, 3] > 0,
        np.ones(len(layout)),
        layout[:, 2],
    )


@given(st.integers(0, 10_000), st.sampled_from([1, -1]), st.booleans())
def test_each_makes_layout_matches_its_own_face_and_no_other(seed, turn, coloured):
    for face in FACES:
        assert match_faces(pips_of(face, seed, turn), coloured=coloured) == [face]


@given(st.integers(0, 10_000), st.sampled_from(FACES))
def test_pips_of_the_wrong_colours_do_not_match_their_face(seed, face):
    pips = pips_of(face, seed)
    pips.red[:] = pips.red.sum() <= 1

    assert face not in match_faces(pips, coloured=True)


@given(st.integers(0, 10_000), st.sampled_from(FACES))
def test_warm_light_never_excuses_a_missing_red(seed, face):
    pips = pips_of(face, seed)
    has_red = pips.red.any()
    pips.red[:] = False
    assert (face in match_faces(pips, coloured=True, warm=True)) != has_red


@given(st.integers(0, 10_000), st.sampled_from([Tile(6, 6), Tile(6, 5), Tile(5, 5), Tile(6, 4)]))
def test_warm_light_may_redden_every_white_pip(seed, face):
    pips = pips_of(face, seed)
    pips.red[:] = True

    assert match_faces(pips, coloured=True, warm=True) == [face]
