from collections import Counter
from dataclasses import replace

import pytest

from paigow.common.errors import InputError
from paigow.rules import ruleset
from paigow.rules.hands import format_setting, parse_setting, tiles_of
from paigow.rules.ranking import tile_strength
from paigow.rules.strategy.house_way import load_house_way
from paigow.rules.strategy.ways import all_deals, as_deal
from paigow.rules.tiles import parse_tiles

CASINO = ruleset("casino")
BEST_LOW = '[[rules]]\nplay = "best-low"\n'


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "way.toml").write_text(f"version = 1\n{text}")
        return load_house_way(replace(CASINO, house_way=tmp_path / "way.toml"))

    return load


def set_by(house_way, tiles):
    return format_setting(house_way[as_deal(parse_tiles(tiles))].way.setting)


@pytest.mark.parametrize(
    ("size", "counts"), [(2, [496, 221, 151, 136]), (4, [35960, 8130, 4285, 3620])]
)
def test_the_published_counts_of_hands_and_deals(size, counts):
    deals = all_deals(size)
    merged = [
        {tuple(sorted(tile_strength(tile, gee_rank) for tile in deal)) for deal in deals}
        for gee_rank in ("by_pips", "lowest")
    ]

    assert [deals.total(), len(deals), *map(len, merged)] == counts


@pytest.mark.parametrize(
    ("rule", "setting"),
    [
        ("2", "6-6 6-3 / 6-6 6-5"),
        ("3", "1-1 6-2 / 5-2 4-1"),
        ("3", "1-1 5-2 / 4-4 4-1"),
        ("4", "6-5 6-1 / 5-5 6-4"),
        ("5", "6-6 3-3 / 1-1 4-1"),
        ("6", "6-4 3-3 / 5-5 2-2"),
    ],
)
def test_the_worked_examples(rule, setting):
    decision = load_house_way(CASINO)[as_deal(tiles_of(parse_setting(setting)))]

    assert (decision.rule[0], decision.way.setting) == (rule, parse_setting(setting))


def test_how_many_deals_each_rule_decides():
    decided = Counter()
    for deal, decision in load_house_way(CASINO).items():
        decided[decision.rule[0]] += all_deals(4)[deal]

    assert [decided[rule] for rule in "123456"] == [12012, 2156, 8016, 1056, 96, 12624]


def test_an_exception_comes_first_and_serves_for_a_tiles_twin(load):
    way = load(f'exceptions = ["5-2 4-1 / 6-6 6-3"]\n{BEST_LOW}')

    assert set_by(way, "6-6 6-3 5-2 4-1") == "6-6 6-3 / 5-2 4-1"
    assert set_by(way, "6-6 5-4 4-3 3-2") == "6-6 5-4 / 4-3 3-2"
    assert set_by(way, "1-1 6-3 5-2 4-1") == "1-1 4-1 / 6-3 5-2"


def test_a_rules_file_finds_its_house_way_beside_it(tmp_path):
    (tmp_path / "way.toml").write_text('version = 1\n[[rules]]\nPlay = " Best High"\n')
    (tmp_path / "rules.toml").write_text('version = 1\nhouse_way = "way.toml"\n')

    way = load_house_way(ruleset(tmp_path / "rules.toml"))

    assert set_by(way, "6-6 6-3 5-2 4-1") == "6-6 6-3 / 5-2 4-1"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[[rules]]\nplay = "pair"', "no rule decides 6-6 1-1 4-4 3-1"),
        ('[[rules]]\nplay = "best-lo"', 'rule 1: .*Did you mean "best-low"'),
        (f'{BEST_LOW}holdin = ["7"]', 'Did you mean "holding"'),
        (f'{BEST_LOW}holding = ["heavn"]', 'Did you mean "heaven"'),
        (f'{BEST_LOW}holding = ["66"]', "2 to 12"),
        (f'{BEST_LOW}pair = "9"\nholding = [2, 3, 4]', "more than four tiles"),
        (f'{BEST_LOW}when = "low is big"', "a play is"),
        (f'{BEST_LOW}when = "often"', "not a condition"),
        (f'exceptions = ["66 63 / 52 41", "66 52 / 54 41"]\n{BEST_LOW}', "also set as"),
        (f'exceptions = ["66 66 / 66 41"]\n{BEST_LOW}', "appears 3 times"),
        (BEST_LOW * 101, "at most 100"),
        ("rules = 3", "expected keys"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_faulty_house_way_is_refused(load, text, cause):
    with pytest.raises(InputError, match=f"way.toml: .*{cause}"):
        load(text)
