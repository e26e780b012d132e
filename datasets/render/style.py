"""The hooks by which a scene gets other tiles, another surface or other light."""

from numpy.random import Generator

from paigow.datasets.render.camera import Camera
from paigow.datasets.render.objects.surfaces import random_surface
from paigow.datasets.render.objects.tile_makes import TileMake, random_tile_make
from paigow.datasets.render.objects.tiles import LaidTile
from paigow.datasets.render.optics import Optics
from paigow.vision.arrays import Floats


class SceneStyle:
    """Gives any black set on any surface. Subclasses override a part of that."""

    def choose_make(self, rng: Generator) -> TileMake:
        """Return the make of a scene's tiles."""
        return random_tile_make(rng)

    def restyle_tiles(self, rng: Generator, tiles: list[LaidTile]) -> list[LaidTile]:
        """Return the tiles to paint in place of those that were laid out."""
        return tiles

    def paint_surface(self, rng: Generator, camera: Camera) -> Floats:
        """Return an RGB picture of the bare table."""
        return random_surface(rng, camera)

    def adjust_optics(self, rng: Generator, camera: Camera, optics: Optics) -> Optics:
        """Return the optics to use in place of those that were drawn."""
        return optics


DEFAULT_STYLE = SceneStyle()
