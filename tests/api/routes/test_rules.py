"""The rules' routes, against the commands that they mirror."""

import shlex
import tomllib
from pathlib import Path

import httpx
import pytest

from programs import json_lines, paigow, serving

EVENING = Path(__file__).parents[3] / "docs" / "evening.toml"
HANDS = {"banker": "65 51 / 33 22", "players": ["66 66 / 11 11"]}


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    rules = tmp_path_factory.mktemp("rules") / "ours.toml"
    rules.write_text('version = 1\nextends = "casino"\ncommission = "10%"\ncommission_step = 0\n')
    with (
        serving("serve", "--rules", rules) as address,
        httpx.Client(base_url=f"{address}api/", timeout=60, trust_env=False) as client,
    ):
        yield client


@pytest.mark.parametrize(
    ("line", "body"),
    [
        (
            "judge --banker '65 51/33 22' --player '66 66/11 11' --stake 1:Mei=7.1 --rules casino",
            HANDS | {"stakes": [{"seat": 1, "who": "Mei", "amount": 7.1}], "rules": "casino"},
        ),
        ("deal 3 4 6 --rules casino", {"dice": [3, 4, 6]}),
        (
            "advise 66 63 52 41 --as banker --seen 21",
            {"tiles": "66 63 52 41", "as": "banker", "seen": "21", "rules": "traditional"},
        ),
        (
            "odds --rules family --option ties=no_exchange",
            {"rules": "family", "options": {"ties": "no_exchange"}},
        ),
        ("ranks --rules casino", {"rules": "casino"}),
        (
            f"evening {shlex.quote(str(EVENING))}",
            {k: v for k, v in tomllib.loads(EVENING.read_text()).items() if k != "version"},
        ),
    ],
)
def test_a_route_answers_as_its_command_does(client, line, body):
    (printed,) = json_lines(paigow(*shlex.split(line), "--json"))

    assert client.post(line.split()[0], json=body).json() == printed


def test_the_servers_own_rules_are_the_default_and_a_seat_may_be_empty(client):
    body = HANDS | {"players": [None, *HANDS["players"]], "stakes": [{"seat": 2, "amount": "0.07"}]}

    assert client.get("rules").json()["rules"][0]["name"] == "ours.toml"
    assert client.post("judge", json=body).json()["settlement"]["net"]["seat 2"] == "0.063"


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("judge", HANDS | {"rules": str(EVENING)}, "no rule set"),
        ("judge", HANDS | {"options": {"house_way": "way.toml"}}, "unknown option"),
        ("judge", HANDS | {"stake": []}, 'Did you mean "stakes"'),
        ("judge", HANDS | {"stakes": [{"seat": 1, "amount": -1}]}, "negative"),
        ("judge", HANDS | {"stakes": [{"seat": 1}]}, 'stakes 1: "amount" is missing'),
        ("judge", HANDS | {"players": "66"}, "players: input should be a valid list"),
        ("judge", [], "expected keys"),
        ("deal", {"dice": [1, 2, 7]}, "The nearest is 6"),
        ("advise", {"tiles": "66 66 66 11"}, "appears 3 times"),
    ],
)
def test_a_bad_request_names_its_cause(client, route, body, cause):
    response = client.post(route, json=body)

    assert response.status_code == 400
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("content", "kind", "status"),
    [
        (b"{", "application/json", 400),
        (b"", "application/json", 400),
        (b"[" * 100_000, "application/json", 400),
        (b'{"rules": "\\ud800", "\\ud800": NaN}', "application/json", 400),
        (b" " * 1_000_001, "application/json", 413),
        (b"{}", "text/plain", 415),
    ],
    ids=range(6),
)
def test_a_body_that_is_no_small_json_is_refused(client, content, kind, status):
    response = client.post("ranks", content=content, headers={"Content-Type": kind})

    assert (response.status_code, type(response.json()["detail"])) == (status, str)
