"""Whose tiles a scene shows, on what, and in what light."""

from numpy.random import Generator

from paigow.datasets.render.camera import Camera
from paigow.datasets.render.objects.surfaces import random_surface
from paigow.datasets.render.objects.tile_makes import Make, random_make
from paigow.datasets.render.objects.tiles import LaidTile
from paigow.datasets.render.optics import Optics
from paigow.vision.arrays import Floats


class Look:
    """Any black set on any surface. Other looks change some of that."""

    def make(self, rng: Generator) -> Make:
        return random_make(rng)

    def dressed(self, rng: Generator, tiles: list[LaidTile]) -> list[LaidTile]:
        return tiles

    def surface(self, rng: Generator, camera: Camera) -> Floats:
        return random_surface(rng, camera)

    def lit(self, rng: Generator, camera: Camera, optics: Optics) -> Optics:
        return optics


USUAL = Look()
