from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from paigow.common.errors import InputError
from paigow.rules import ruleset
from paigow.rules.play.accounts import plan_payments
from paigow.rules.play.settlement import HOUSE, Bank, Stake, settle

TRADITIONAL = ruleset("traditional")
CASINO = ruleset("casino")
SHORT_BANK = TRADITIONAL.with_options({"short_bank": "in_order"})


def settle_seats(rules, bank, **seats):
    """Settle seats that are each given as "OUTCOME STAKE"."""
    stakes = [Stake(seat, seat, Fraction(text.split()[1])) for seat, text in seats.items()]
    return settle(rules, bank, stakes, {seat: text.split()[0] for seat, text in seats.items()})


def net(rules, bank, **seats):
    return settle_seats(rules, bank, **seats).to_json()["net"]


def test_each_traditional_seat_settles_alone_at_even_money():
    expected = {"a": "20", "b": "0", "c": "-0.10", "Z": "-19.90"}

    assert net(TRADITIONAL, Bank("Z"), a="win 20", b="push 5", c="lose 0.1") == expected


@pytest.mark.parametrize(
    ("stake", "options", "kept"),
    [
        ("100", {}, "95"),
        ("25", {}, "23.75"),
        ("7", {}, "6.50"),
        ("0.10", {}, "0"),
        ("7.01", {"commission_step": 0}, "6.6595"),
        ("25", {"commission_step": 1, "commission_rounding": "down"}, "24"),
        ("25", {"commission": 0, "fee": 2}, "23"),
    ],
)
def test_what_a_winner_keeps(stake, options, kept):
    assert net(CASINO.with_options(options), Bank(HOUSE), a=f"win {stake}")["a"] == kept


def test_a_casino_collects_before_it_pays():
    assert settle_seats(CASINO, Bank(HOUSE), a="win 25", b="lose 10", c="push 5").steps() == [
        "collect 10 from b",
        "return 5 to c",
        "pay 23.75 to a (25 less 1.25 commission)",
    ]


def test_a_player_banker_pays_commission_once_on_the_net_win_and_the_house_none():
    seats = {"a": "lose 100", "b": "win 20", HOUSE: "win 10"}

    assert net(CASINO, Bank("Z"), **seats) == {"a": "-100", "b": "19", "Z": "66.50", HOUSE: "14.50"}


def test_a_co_bank_is_halved():
    expected = {"a": "-25", "Z": "11.75", HOUSE: "13.25"}

    assert net(CASINO, Bank("Z", with_house=True, funds=Fraction(13)), a="lose 25") == expected


@pytest.mark.parametrize(
    ("seats", "expected"),
    [
        ({"a": "win 60", "b": "win 60", "c": "lose 50"}, ["60", "40", "0", "-100"]),
        ({"a": "lose 50", "b": "win 120", "c": "win 50"}, ["-50", "120", "30", "-100"]),
        ({"a": "lose 500"}, ["-100", "100"]),
    ],
)
def test_a_short_bank_plays_each_stake_for_no_more_than_it_then_holds(seats, expected):
    assert list(net(SHORT_BANK, Bank("Z", funds=Fraction(100)), **seats).values()) == expected


def test_an_onlooker_shares_the_seats_outcome_and_is_paid_after_its_player():
    stakes = [Stake("a", "Eve", Fraction(30), onlooker=True), Stake("a", "a", Fraction(40))]

    settlement = settle(SHORT_BANK, Bank("Z", funds=Fraction(50)), stakes, {"a": "win"})

    assert settlement.steps() == ["pay 40 to a", "pay 10 to Eve (the bank covers 10 of 30)"]


def test_a_stake_over_the_limit_may_stand():
    rules = TRADITIONAL.with_options({"over_limit": "stands"})

    assert settle_seats(rules, Bank("Z", limit=Fraction(50)), a="win 60", b="lose 50").steps() == [
        "pay 60 to a (over the limit, but stands)",
        "collect 50 from b",
    ]


@pytest.mark.parametrize(
    ("rules", "bank", "cause"),
    [
        (TRADITIONAL, Bank("Z", limit=Fraction(50)), "of a, 60, is over the limit. The most is 50"),
        (CASINO.with_options({"limit": 55}), Bank(HOUSE, limit=Fraction(99)), "The most is 55"),
        (CASINO, Bank("Z", funds=Fraction(69)), "which takes 70, but has 69"),
        (CASINO, Bank(HOUSE, funds=Fraction(69)), "the house banks"),
        (CASINO.with_options({"bank": "house"}), Bank("Z"), "only the house banks"),
        (TRADITIONAL, Bank(HOUSE), "never banks"),
        (TRADITIONAL, Bank("b"), "cannot also stake"),
    ],
)
def test_what_the_rules_forbid_is_refused(rules, bank, cause):
    with pytest.raises(InputError, match=cause):
        settle_seats(rules, bank, a="win 60", b="lose 10")


cents = st.integers(0, 30_000).map(lambda count: Fraction(count, 100))
any_rules = st.fixed_dictionaries(
    {
        "commission": st.sampled_from(["0", "5%", "3.33%", "100%"]),
        "commission_step": st.sampled_from(["0", "0.25", "5"]),
        "commission_rounding": st.sampled_from(["up", "down"]),
        "fee": st.sampled_from(["0", "1.5"]),
        "showing": st.sampled_from(["by_hand", "banker_first"]),
        "short_bank": st.just("in_order"),
    }
).map(CASINO.with_options)
any_bank = st.just(Bank(HOUSE)) | st.builds(Bank, st.just("Z"), st.booleans(), st.none() | cents)
any_stakes = st.dictionaries(st.tuples(st.sampled_from("abcd"), st.sampled_from("abcdEF")), cents)
any_outcomes = st.fixed_dictionaries(
    dict.fromkeys("abcd", st.sampled_from(["win", "push", "lose"]))
)


@settings(max_examples=400)
@given(any_rules, any_bank, any_stakes, any_outcomes)
def test_money_is_conserved_in_every_settlement(rules, bank, amounts, outcomes):
    stakes = [Stake(seat, who, amount, who != seat) for (seat, who), amount in amounts.items()]

    printed = settle(rules, bank, stakes, outcomes).to_json()

    net = {who: Fraction(amount) for who, amount in printed["net"].items()}
    assert sum(net.values()) == 0
    for who in {stake.who for stake in stakes if stake.amount}:
        assert net[who] == sum(Fraction(s["net"]) for s in printed["stakes"] if s["who"] == who)
    for stake in printed["stakes"]:
        assert abs(Fraction(stake["net"]) + Fraction(stake["fee"])) <= Fraction(stake["stake"])
    if bank.funds is not None:
        assert net["Z"] >= -bank.funds - rules.fee


@given(st.lists(st.integers(-20, 20), max_size=12))
def test_the_payments_square_every_account(quarters):
    balances = {str(n): Fraction(count, 4) for n, count in enumerate([*quarters, -sum(quarters)])}

    payments = plan_payments(balances)

    received = Counter()
    for payment in payments:
        assert payment.amount > 0 and balances[payment.payer] < 0 < balances[payment.payee]
        received[payment.payer] -= payment.amount
        received[payment.payee] += payment.amount
    assert all(received[who] == amount for who, amount in balances.items())
    assert len(payments) < len(balances)
