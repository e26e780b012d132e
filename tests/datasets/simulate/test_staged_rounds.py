from collections import Counter
from itertools import islice

from paigow.datasets.simulate.staged_rounds import stage_rounds
from paigow.datasets.simulate.staged_table import random_staged_table
from paigow.rules import ruleset
from paigow.rules.hands import tiles_of
from paigow.rules.tiles import FULL_SET


def test_two_staged_rounds_use_one_set_and_then_the_bank_passes(staged):
    settings = [setting for each in staged[:2] for setting in each.settings.values()]
    dealt = [tile for setting in settings for tile in tiles_of(setting)]

    assert Counter(dealt) == Counter(FULL_SET)
    assert [each.banker for each in staged] == ["south", "south", "east"]


def test_every_kind_of_fault_is_staged():
    rounds = islice(stage_rounds(random_staged_table(1, ruleset("casino")), 1), 30)

    assert {each.fault for each in rounds} >= {"reset", "moved", "wrong_count", "impossible_tile"}
