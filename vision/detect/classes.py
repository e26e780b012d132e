"""What each network's output columns mean. Changing an order needs a new model format."""

from paigow.rules.tiles import FACES

FINDER_CLASSES = ("up", "down")
PIP_CLASSES = ("white", "red")
DICE_CLASSES = ("pip", *"123456")  # a top face's pips, and that face as a whole
# "part" is a covered tile or a box astride tiles; "none" is anything else.
FACE_CLASSES = (*map(str, FACES), "back", "part", "none")
BACK = FACE_CLASSES.index("back")
PART = FACE_CLASSES.index("part")
NONE = FACE_CLASSES.index("none")
