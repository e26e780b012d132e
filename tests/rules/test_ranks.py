"""Expected values are the published rules, spelled out here apart from the code under test."""

from collections import Counter
from itertools import combinations

import pytest

from paigow.common.errors import InputError
from paigow.rules import Hand, Tile, ruleset
from paigow.rules.tiles import FULL_SET

RULES = ruleset("traditional")
CIVIL = ["6-6", "1-1", "4-4", "3-1", "5-5", "3-3", "2-2", "6-5", "6-4", "6-1", "5-1"]
MILITARY = ["6-3 5-4", "6-2 5-3", "5-2 4-3", "4-2", "4-1 3-2", "2-1"]
TILE_RANK = {face: n for n, faces in enumerate(CIVIL + MILITARY) for face in faces.split()}
HANDS = list(combinations(CIVIL + list(TILE_RANK), 2))
# Best first; hands in one row are equal.
RANK_TABLE = [
    ["4-2 2-1"],
    *([f"{face} {face}"] for face in CIVIL),
    *([pair] for pair in MILITARY if " " in pair),
    ["6-6 6-3", "6-6 5-4"],
    ["1-1 6-3", "1-1 5-4"],
    ["6-6 4-4", "6-6 6-2", "6-6 5-3"],
    ["1-1 4-4", "1-1 6-2", "1-1 5-3"],
]


def pip_values(face):
    return [3, 6] if face in ("4-2", "2-1") else [int(face[0]) + int(face[2])]


def expected_place(faces):
    """Smaller is better: the row, then how far below nine points, then the top tile."""
    for number, row in enumerate(RANK_TABLE):
        if sorted(faces) in [sorted(hand.split()) for hand in row]:
            return number, 0, 0
    first, second = map(pip_values, faces)
    points = max((a + b) % 10 for a in first for b in second)
    return len(RANK_TABLE), 9 - points, min(TILE_RANK[face] for face in faces)


def test_the_set_is_22_civil_and_10_military_tiles():
    assert Counter(map(str, FULL_SET)) == Counter(CIVIL + list(TILE_RANK))
    assert sum(tile.pips for tile in FULL_SET) == 227


def test_all_496_hands_compare_with_each_other_as_the_rules_say():
    hands = [
        (faces, RULES.rank(Hand.parse(" ".join(faces))), expected_place(faces)) for faces in HANDS
    ]

    assert len(hands) == 496
    for (a, rank_a, place_a), (b, rank_b, place_b) in combinations(hands, 2):
        assert (rank_a > rank_b) == (place_a < place_b), (a, b)
        assert (rank_a == rank_b) == (place_a == place_b), (a, b)


def test_the_published_counts_of_each_kind_of_hand():
    ranks = [RULES.rank(Hand(*tiles)) for tiles in combinations(FULL_SET, 2)]
    kinds = Counter(rank.name.split()[0] for rank in ranks)

    assert [kinds[name] for name in ("Supreme", "pair", "Wong", "Kong")] == [1, 15, 8, 16]
    assert [kinds[points] for points in "9876543210"] == [48, 56, 52, 56, 44, 52, 48, 44, 32, 24]
    assert len(set(ranks)) == 107


def test_a_hand_is_the_same_in_either_order():
    assert Hand(Tile(4, 2), Tile(6, 5)) == Hand.parse("6-5 4-2")


def test_an_unknown_rule_set_is_refused_with_the_likely_one():
    with pytest.raises(InputError, match='Did you mean "traditional"'):
        ruleset("traditonal")
