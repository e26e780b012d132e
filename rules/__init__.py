"""The rules of Pai Gow tiles. The names in `__all__` are public; the modules are not.

>>> rules = ruleset("traditional")
>>> rules.rank(Hand.parse("6-5 5-1")) == rules.rank(Hand.parse("6-5 4-2"))
True
>>> rules.rank(Hand.parse("1-1 5-4")) > rules.rank(Hand.parse("6-6 4-4"))
True
"""

from paigow.common.errors import InputError
from paigow.rules.hands import Hand
from paigow.rules.rulesets import ruleset
from paigow.rules.tiles import Tile

__all__ = ["Hand", "InputError", "Tile", "ruleset"]
