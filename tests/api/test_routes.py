import json
import socket
from contextlib import ExitStack
from urllib.parse import urlsplit

import httpx
import pytest

from paigow.api.board import Board
from paigow.api.feeds import Feed
from paigow.rules import InputError

from programs import serving


@pytest.fixture(scope="module")
def client(recording):
    with (
        serving("serve", "--table", recording / "table.toml") as address,
        httpx.Client(base_url=address, timeout=60, trust_env=False) as client,
    ):
        yield client


def begun_upload(client, length):
    address = urlsplit(str(client.base_url))
    connection = socket.create_connection((address.hostname, address.port), timeout=20)
    head = f"POST /api/read HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n"
    connection.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
    return connection


def test_a_photo_is_read_and_judged_against_the_banker_named(client, recording):
    answer = client.post(
        "/api/read?banker=West", content=(recording / "round.png").read_bytes()
    ).json()

    assert sum(tile["face"] != "back" for tile in answer["tiles"]) == 16
    assert answer["round"]["banker"]["seat"] == "west"
    assert [seat["seat"] for seat in answer["round"]["seats"]] == ["south", "east", "north"]


@pytest.mark.parametrize(
    ("query", "body", "cause"),
    [("", b"", "empty"), ("", b"words", "not a JPEG"), ("?banker=up", b"", "not a seat")],
)
def test_a_bad_upload_names_its_cause(client, query, body, cause):
    response = client.post(f"/api/read{query}", content=body)

    assert response.status_code == 400
    assert cause in response.json()["detail"]


def test_an_oversized_upload_is_refused_before_it_is_sent(client):
    with begun_upload(client, 64_000_001) as connection:
        assert b" 413 " in connection.recv(100)


def test_an_oversized_upload_of_unstated_length_is_refused(client):
    assert (
        client.post("/api/read", content=(bytes(1_000_000) for _ in range(65))).status_code == 413
    )


def test_a_page_from_another_host_name_is_refused(client):
    assert client.get("/", headers={"Host": "elsewhere.invalid"}).status_code == 400


def test_a_fifth_upload_at_once_is_told_to_wait(client):
    with ExitStack() as stack:
        for _ in range(4):
            assert b" 100 " in stack.enter_context(begun_upload(client, 10)).recv(100)

        assert client.post("/api/read", content=b"words").status_code == 429


def test_a_recording_is_played_into_the_stream(recording):
    with (
        serving(
            "serve", "--source", recording / "play.mp4", "--table", recording / "table.toml"
        ) as address,
        httpx.stream("GET", f"{address}api/events", timeout=20, trust_env=False) as stream,
    ):
        states = (json.loads(line[5:]) for line in stream.iter_lines() if line.startswith("data:"))
        judged = next(state for state in states if state.get("round"))
        swept = next(state for state in states if state.get("cleared"))

    assert (judged["source"], judged["cleared"], judged["round"]["round"]) == ("video", False, 1)
    assert swept["round"] == judged["round"]


def test_a_quiet_stream_has_heartbeats_and_does_not_hold_up_ctrl_c():
    with ExitStack() as outlasting, serving("serve") as address:
        stream = httpx.stream("GET", f"{address}api/events", timeout=20, trust_env=False)
        lines = outlasting.enter_context(stream).iter_lines()

        assert next(lines) == "event: state"
        assert "event: heartbeat" in lines


@pytest.mark.parametrize(
    ("fault", "problem"), [(InputError("cut off"), "cut off"), (KeyError(), "internal fault")]
)
def test_a_feed_that_fails_says_so(reader, fault, problem):
    def frames(stop):
        yield None
        assert json.loads(board.state_json)["status"] == "lost"
        raise fault

    board = Board(reader, None, Feed("camera", frames))
    board.follow_feed()

    state = json.loads(board.state_json)
    assert state["status"] == "failed"
    assert problem in state["problem"]
