"""Whose tiles a scene shows, on what, and in what light."""

from numpy.random import Generator

from paigow.datasets.render.camera import Camera
from paigow.datasets.render.objects.surfaces import random_surface
from paigow.datasets.render.objects.tile_makes import TileMake, random_tile_make
from paigow.datasets.render.objects.tiles import LaidTile
from paigow.datasets.render.optics import Optics
from paigow.vision.arrays import Floats


class SceneStyle:
    """Any black set on any surface. Other looks change some of that."""

    def choose_make(self, rng: Generator) -> TileMake:
        return random_tile_make(rng)

    def restyle_tiles(self, rng: Generator, tiles: list[LaidTile]) -> list[LaidTile]:
        return tiles

    def paint_surface(self, rng: Generator, camera: Camera) -> Floats:
        return random_surface(rng, camera)

    def adjust_optics(self, rng: Generator, camera: Camera, optics: Optics) -> Optics:
        return optics


DEFAULT_STYLE = SceneStyle()
