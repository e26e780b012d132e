"""A round's stored inputs, and playing them again."""

import gzip
import json
from dataclasses import replace

import pytest

from paigow.common.errors import InputError
from paigow.evidence.export.report import render_report
from paigow.evidence.rounds.round_inputs import replay_round
from paigow.evidence.rounds.round_record import RoundRecord

from stories import CASINO, CLEARED, DEALT, FIRST, SECOND, TABLE, laid

FIRST_RESULT = {"banker": "south", "outcomes": {"east": "lose", "west": "push"}}


def record_of(evening, label):
    return RoundRecord.load(evening.wait_for_media().store, str(label))


def replay_of(evening, label):
    return replay_round(evening.store.media, record_of(evening, label))


def stored_inputs(evening, label):
    (event,) = record_of(evening, label).media_of_role("inputs")
    return json.loads(gzip.decompress(evening.store.media.path_of(event).read_bytes()))


def log_as_inputs(evening, label, content):
    evening.store.append([evening.store.media.save(label, content, ".gz", {"role": "inputs"})])


def test_a_round_is_played_again_with_its_phases_and_taps_to_the_same_end(start):
    evening = start().watch((1, []), (3, laid(**DEALT))).tap("dice", round=1, dice=[1, 2, 3])

    replay = replay_of(evening.watch((4, laid(**FIRST)), CLEARED), 1)

    steps = replay["steps"]
    assert [(step["phase"], step["tap"]) for step in steps[:2]] == [
        ("dealt", None),
        ("dealt", "dice"),
    ]
    (judged,) = (step for step in steps if any(e["kind"] == "outcome" for e in step["events"]))
    assert (steps[0]["seconds"], judged["phase"], steps[-1]["phase"]) == (0, "compared", "over")
    assert 2.5 < judged["seconds"] < 7 < steps[-1]["seconds"]
    assert (replay["replayed"], replay["agrees"], replay["is_whole"]) == (FIRST_RESULT, True, True)


def test_the_file_leaves_out_earlier_rounds_and_taps_on_money(start):
    evening = start(east=25).play(FIRST, SECOND).stake("west", 10)
    evening.tap("ruling", round=2, seat="east", ruling="void")

    history = stored_inputs(evening.play(FIRST), 3)["history"]

    assert list(history["entries"]) == ["2"]
    assert {each["kind"] for each in history["inputs"]} == {"Observation"}
    assert replay_of(evening, 3)["agrees"]


def test_a_seat_that_changes_hands_twice_is_played_again(start):
    evening = start().tap("player", seat="east", player="Bo", was="east")
    evening.tap("player", seat="east", player="Cy", was="Bo")
    evening.tap("player", seat="east", player=None, was="Cy")

    assert replay_of(evening.play(FIRST), 1)["replayed"] == FIRST_RESULT


def test_a_held_round_is_compared_with_how_it_stood_when_it_was_over(start):
    evening = start(replace(TABLE, banker_by="marker")).play(FIRST)

    replay = replay_of(evening.tap("banker", round=1, seat="south", pile=None), 1)

    assert evening.outcomes == FIRST_RESULT["outcomes"]
    assert replay["logged"]["outcomes"] == {"east": "unsure", "west": "unsure"}
    assert replay["agrees"]


def test_a_recordings_last_round_keeps_its_inputs(start):
    evening = start().watch((2, laid(**FIRST)))
    evening.session.end()
    evening.caught_up()

    replay = replay_of(evening, 1)

    assert (replay["steps"][-1]["interruption"], replay["agrees"]) == ("end", True)


def test_a_round_whose_hands_came_back_is_played_to_its_last_end(start):
    evening = start().play(FIRST, FIRST)

    replay = replay_of(evening, 1)

    assert [step["phase"] for step in replay["steps"]].count("over") == 2
    assert (replay["replayed"], replay["agrees"]) == (FIRST_RESULT, True)


def test_inputs_that_a_restart_cut_say_that_they_begin_late(start):
    start().watch((2, laid(**FIRST)))

    replay = replay_of(start().watch((1, laid(**FIRST)), CLEARED), 1)

    assert (replay["is_whole"], replay["replayed"], replay["agrees"]) == (False, FIRST_RESULT, True)


def test_a_house_way_of_the_tables_own_is_taken_from_the_log(start, tmp_path):
    own = tmp_path / "way.toml"
    own.write_text('version = 1\n[[rules]]\nname = "Low"\nplay = "best-low"\n')
    evening = start(replace(CASINO, rules=replace(CASINO.rules, house_way=own)))
    evening.watch((2, laid(**FIRST | {"south": "3-3 3-3 / 6-4 5-5"})))
    evening.tap("house-hand", round=1, reset=True).watch(CLEARED).wait_for_media()
    own.unlink()

    replay = replay_of(evening, 1)

    assert "house-hand" in [step["tap"] for step in replay["steps"]]
    assert replay["agrees"]


def test_inputs_that_end_otherwise_than_the_log_say_so(start):
    evening = start().play(FIRST)
    swapped = json.dumps(stored_inputs(evening, 1) | {"banker_by": "marker"})
    log_as_inputs(evening, "1", gzip.compress(swapped.encode()))

    replay = replay_of(evening, 1)

    assert (replay["agrees"], replay["logged"]) == (False, FIRST_RESULT)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\xff words", "cannot be read"),
        (gzip.compress(b"{}")[:12], "cannot be read"),
        (gzip.compress(b"[]"), "cannot be read"),
        (gzip.compress(b'{"version": 1, "history": {"version": 2}}'), "cannot be read"),
        (gzip.compress(b'{"version": 2}'), "a later paigow"),
        (gzip.compress(b'{"version": 1, "history": {"version": 3}}'), "a later paigow"),
    ],
    ids=["words", "cut short", "a list", "incomplete", "a later file", "a later history"],
)
def test_a_file_that_cannot_be_played_is_refused_in_words(start, content, message):
    evening = start().play(FIRST).wait_for_media()
    log_as_inputs(evening, "1", content)

    with pytest.raises(InputError, match=message):
        replay_of(evening, 1)


def test_a_changed_or_lost_file_is_not_played(start):
    evening = start().play(FIRST)
    (event,) = record_of(evening, 1).media_of_role("inputs")
    path = evening.store.media.path_of(event)

    path.write_bytes(gzip.compress(gzip.decompress(path.read_bytes()).replace(b"east", b"west")))
    with pytest.raises(InputError, match="were changed"):
        replay_of(evening, 1)
    path.unlink()
    with pytest.raises(InputError, match="cannot be read"):
        replay_of(evening, 1)


def test_the_report_says_what_each_verdict_rests_on(start):
    evening = start().watch((1, laid(**DEALT)), (4, laid(**FIRST)))
    evening.tap("hand", round=1, seat="east", hands=FIRST["east"]).watch(CLEARED)

    report = render_report(evening.store, record_of(evening, 1), evening.store.head())

    assert "tiles told, groups told, round seen, banker assumed" in report
    assert "tiles seen, groups seen, round seen, banker assumed" in report
