"""Whole evenings, with their accounts worked out by hand."""

from pathlib import Path

import pytest

from paigow.common.errors import InputError
from paigow.rules import ruleset
from paigow.rules.play.evening_file import EveningRecord, play_file, play_record

SAMPLE = (Path(__file__).parents[3] / "docs" / "evening.toml").read_text("utf-8")
# Each beats the next in both hands. All but the last are set the house way.
BEST, GOOD, POOR = "4-2 2-1 / 6-6 6-6", "4-4 4-4 / 3-1 3-1", "5-5 3-3 / 6-5 2-2"
OFF_HOUSE_WAY = "6-3 6-2 / 5-5 6-4"
# The same, from the other half of the set.
HIGH, LOW = "1-1 1-1 / 5-2 4-3", "6-1 5-1 / 6-1 4-1"


def play_evening(name, players, *rounds, options=(), **more):
    record = EveningRecord(rules=name, players=players.split(","), rounds=list(rounds), **more)
    return play_record(ruleset(name).with_options(dict(options)), record).to_json()


def round_of(stakes=(), **hands):
    return {"hands": hands, "stakes": dict(stakes)}


@pytest.fixture
def play_text(tmp_path):
    def play_text(content):
        path = tmp_path / "evening.toml"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return play_file(path).to_json()

    return play_text


def test_a_traditional_shuffle_with_an_onlooker_who_takes_a_seat(play_text):
    evening = play_text(SAMPLE)

    outcomes = [[seat["outcome"] for seat in each["seats"]] for each in evening["rounds"]]
    assert outcomes == [["win", "push", "lose"], ["lose", "lose", "lose"]]
    assert [(each["pile"], each["first"]) for each in evening["rounds"]] == [(1, "Bo"), (2, "Ann")]
    # Ann: -20 + 12.50 + 5, then 30 + 10 + 5.
    balances = {"Ann": "42.50", "Bo": "-10", "Cy": "0", "Di": "-17.50", "Eve": "-15"}
    assert evening["balances"] == balances
    assert [tuple(payment.values()) for payment in evening["payments"]] == [
        ("Di", "Ann", "17.50"),
        ("Eve", "Ann", "15"),
        ("Bo", "Ann", "10"),
    ]
    assert evening["next"] == {"banker": "Bo", "offered_to": [], "pile": 1, "seen": []}


def test_the_last_to_throw_banks_first_and_the_bank_skips_an_empty_seat():
    shuffle = [round_of(A=BEST, B=GOOD, D=POOR), round_of(A=HIGH, B=LOW, D=OFF_HOUSE_WAY)]

    rounds = play_evening("traditional", "A,B,,D", *shuffle * 4)["rounds"]

    assert "".join(each["banker"]["seat"] for each in rounds) == "DDAABBDD"


@pytest.mark.parametrize(("players", "expected"), [("E,B,C", ("E", 2)), (",B,C", ("B", 1))])
def test_a_banker_who_leaves_between_piles_leaves_the_bank_to_the_seat(players, expected):
    second = round_of(**{expected[0]: HIGH, "C": LOW}) | {"players": players.split(",")}

    last = play_evening("traditional", "A,B,C", round_of(A=BEST, B=GOOD), second, banker="A")[
        "rounds"
    ][1]

    assert (last["banker"]["seat"], last["pile"]) == expected


def test_a_family_bank_passes_every_round():
    rounds = play_evening("family", "A,B", *[round_of(A="66 66", B="11 11")] * 3)["rounds"]

    assert [each["banker"]["seat"] for each in rounds] == ["B", "A", "B"]


def test_a_casino_evening_with_a_house_bank_a_player_bank_and_a_co_bank():
    by_house = round_of({"A": 25, "B": 10}, house=GOOD, A=BEST, B=POOR)
    by_a = round_of({"B": 42}, house=GOOD, A=BEST, B=POOR) | {"banker": "A", "funds": 67}
    by_b = round_of({"A": 15}, A=BEST, B=GOOD) | {"banker": "B", "co_bank": True}

    evening = play_evening("casino", "A,B", by_house, by_a, by_house, by_b)

    assert [each["settlement"]["net"] for each in evening["rounds"][:2]] == [
        {"A": "23.75", "B": "-10", "house": "-13.75"},
        # The house stakes A's last 25. A wins 67, and 5% of that rounds up to 3.50.
        {"A": "63.50", "B": "-42", "house": "-21.50"},
    ]
    # In the co-bank A keeps 14.25, and B and the house each pay 7.50.
    assert evening["balances"] == {"A": "125.25", "B": "-69.50", "house": "-55.75"}
    assert not any(each["notes"] for each in evening["rounds"])


def test_the_bank_is_offered_onward_from_its_last_taker_to_those_who_staked():
    by_house = round_of({"A": 5, "B": 5, "D": 5}, house=GOOD, A=BEST, B=POOR, C=HIGH, D=LOW)
    by_b = round_of(house=GOOD, B=POOR) | {"banker": "B"}

    def offered(*rounds, **options):
        return "".join(
            play_evening("casino", "A,B,C,D", *rounds, options=options)["next"]["offered_to"]
        )

    assert offered() == offered(by_house, by_b) == offered(by_house, bank="house") == ""
    assert offered(by_house) == "ABD"
    assert offered(by_house, by_b, by_house) == "DAB"
    assert offered(by_house, by_b, shuffles_per_bank=2) == "B"
    assert offered(by_house, by_b, by_b, shuffles_per_bank=2) == ""


def test_a_house_hand_off_the_house_way_is_noted_and_a_players_is_not():
    (by_house,) = play_evening("casino", "A", round_of(house=OFF_HOUSE_WAY, A=BEST))["rounds"]
    (by_player,) = play_evening("casino", "A", round_of(house=BEST, A=OFF_HOUSE_WAY))["rounds"]

    assert by_house["notes"] == ["Check house: the house way is 5-5 6-3 / 6-4 6-2."]
    assert by_player["notes"] == []


@pytest.mark.parametrize(
    ("dice", "paid"), [([1, 1, 3], ["10", "5"]), ([1, 1, 4], ["10", "5"]), ([1, 1, 1], ["5", "10"])]
)
def test_a_short_bank_is_settled_from_the_first_seat_dealt(dice, paid):
    entry = round_of({"B": 10, "C": 10}, A=POOR, B=BEST, C=GOOD) | {"funds": 15, "dice": dice}

    evening = play_evening(
        "traditional", "A,B,C", entry, banker="A", options={"short_bank": "in_order"}
    )

    assert [evening["balances"][who] for who in "BC"] == paid


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        (round_of(A=BEST, B=GOOD) | {"banker": "B"}, "B cannot bank without having staked"),
        (round_of(A=BEST, B=GOOD) | {"banker": "A"}, "the house plays against A's bank"),
        (round_of(house=BEST, A=GOOD) | {"banker": "A", "funds": 4}, "must cover every stake"),
        (round_of({"house": 5}, house=BEST, A=GOOD) | {"banker": "A"}, "fix the house's stake"),
        (round_of(house=BEST) | {"players": list("ABCDEFGH")}, "at most 7 players"),
    ],
)
def test_a_casino_round_against_the_rules_is_refused(entry, cause):
    with pytest.raises(InputError, match=f"round 2: .*{cause}"):
        play_evening("casino", "A,B", round_of({"A": 5}, house=GOOD, A=BEST), entry)


@pytest.mark.parametrize(
    "content",
    [
        SAMPLE.encode("utf-16"),
        SAMPLE.replace("\n", "\r\n").encode("utf-8-sig"),
        SAMPLE.replace("hands.Bo", "Hands.BO")
        .replace("hands.", "Hands.")
        .replace("20", '"\uff120"'),
    ],
)
def test_an_evening_typed_another_way_reads_the_same(play_text, content):
    assert play_text(content) == play_text(SAMPLE)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("4-2 2-1", "4-2 6-6", "round 2: 6-6 appears 3 times.*first pile has 2, Ann has 1"),
        ("hands.Eve", "hands.Cy", 'round 2: "Cy" has no seat'),
        ("hands.Ann", "hands.Anne", 'Did you mean "Ann"'),
        ("Bo = 20", "Bo = -20", "round 1: the stake of Bo cannot be negative"),
        ("Eve = 5", "Eve = 51", "over the limit"),
        ("Eve = 5", "Ann = 5", "Ann banks, and cannot also stake"),
        ("Eve = 5", "Di = 5", "Di has two stakes"),
        ("hands.Cy", "#", "Cy has a stake on Cy, who shows no tiles"),
        ("limit = 50", 'banker = "Bo"', "the bank is with Ann, not Bo"),
        ("limit = 50", "limt = 50", 'rounds 1: unknown key "limt". Did you mean "limit"'),
        ("limit = 50", "limit = [50]", "rounds 1 limit: input should be a valid string"),
        ("[6, 6, 1]", "[6, 7, 1]", "round 2: a die is 1 to 6"),
        ('"Cy", "Di"', '"Cy", "cy"', "Cy has two seats"),
        ('"Cy", "Di"', '"Cy", "House"', "cannot be a player's name"),
    ],
)
def test_a_mistake_in_the_record_is_named_with_its_round(play_text, old, new, cause):
    with pytest.raises(InputError, match=f"evening.toml: .*{cause}"):
        play_text(SAMPLE.replace(old, new))
