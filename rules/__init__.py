from paigow.rules.tiles import Tile
