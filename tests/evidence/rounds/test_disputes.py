"""Against south's bank, FIRST has east lose and west push, and SECOND has both win."""

import time
from contextlib import closing, nullcontext
from dataclasses import replace

import pytest

from paigow.common.errors import InputError
from paigow.evidence.log.store import Store
from paigow.evidence.log.verify import verify_store
from paigow.evidence.media.clips import ClipWriter
from paigow.evidence.rounds import disputes
from paigow.evidence.rounds.change_forms import Change
from paigow.evidence.rounds.ledgers import load_ledger
from paigow.evidence.rounds.retention import RetentionPolicy, expire_rounds
from paigow.evidence.rounds.round_record import RoundRecord
from paigow.evidence.rounds.search import RoundFilter, search_rounds
from paigow.vision.sources.frames import Frame, video_frames

from stores import ATTRIBUTION, picture
from stories import CASINO, CLEARED, FIRST, SECOND, laid


def found(evening, **wanted):
    return [each["round"] for each in search_rounds(evening.store, RoundFilter(**wanted))["rounds"]]


def test_a_round_keeps_its_frames_its_clip_and_what_was_in_force(start):
    evening = start().watch((1, laid(south=FIRST["south"], east=FIRST["east"])))

    dossier = RoundRecord.load(evening.play(FIRST).wait_for_media().store, "1")

    media = [link.fields for link in dossier.media]
    assert [list(e["seats"]) for e in media if "seats" in e] == [["south", "east"], ["west"]]
    (clip,) = (each for each in media if each["role"] == "clip")
    assert [seq for seq, _ in clip["marks"]] == [event.fields["seq"] for event in evening.shown]
    context = dossier.context.fields
    assert context["options"]["ties"] == "banker" and 'name = "east"' in context["table_file"]


def test_an_unsure_seat_keeps_one_frame_as_the_camera_read_it(start):
    doubtful = laid(**FIRST | {"east": "1-1 1-1? / 6-5 4-2"})
    # A box's width wavers from one reading to the next.
    narrower = [
        replace(e, corners_px=tuple((x + (e.centre_px[0] - x) / 20, y) for x, y in e.corners_px))
        for e in doubtful
    ]
    evening = start().watch(*[(0.6, doubtful), (0.6, narrower)] * 4)
    tile = next(
        e for e in evening.session.report.to_json()["seats"][0]["tiles"] if e["status"] != "sure"
    )

    evening.tap("settle/tile", round=1, seat="east", tile=tile["id"], face="1-1")

    media = RoundRecord.load(evening.watch((1, doubtful)).wait_for_media().store, "1").media
    (seen,) = (e.fields["seats"]["east"] for e in media if "east" in e.fields.get("seats", ()))
    assert [each["status"] for each in seen] == ["sure", "unsure", "sure", "sure"]


def test_a_clip_has_the_frame_of_a_verdict_that_came_just_after_an_idle_one(tmp_path):
    with closing(Store(tmp_path)) as store:
        clip = ClipWriter(store, Frame(picture(0), 0), lambda label: nullcontext())
        clip.add(Frame(picture(0), 0.0), [], [], 1, waits=False)
        clip.add(Frame(picture(99), 0.1), [], [7], 5, waits=False)
        clip.label = "1"
        clip.end()

        (path,) = store.media.round_folder("1").glob("*.mp4")
        assert [frame.time_s for frame in video_frames(path, 50)] == [0, 0.1]


@pytest.mark.parametrize("rounds_later", [0, 3])
@pytest.mark.parametrize(
    ("change", "balances"),
    [
        # 6-5 with 6-2 is 9, which beats the banker's low hand of 7.
        ({"hands": {"east": "1-1 1-1 / 6-5 6-2"}}, {}),
        # The banker then has 8 and 3, which both of east's hands and both of west's beat.
        ({"hands": {"south": "6-6 6-5 / 6-6 5-1"}}, {"east": "25", "west": "10", "south": "-35"}),
        # Against east's bank west's 9 takes the low hand, and south has staked nothing.
        ({"banker": "east"}, {}),
        ({"seat": "east", "stake": 5}, {"east": "-5", "south": "5"}),
        (
            {"seat": "east", "onlooker": "Di", "stake": 5},
            {"east": "-25", "Di": "-5", "south": "30"},
        ),
        ({"seat": "east", "ruling": "void"}, {}),
        ({"void": True}, {}),
    ],
)
def test_a_correction_is_judged_again_and_the_accounts_follow(
    start, rounds_later, change, balances
):
    evening = start(east=25, west=10).play(FIRST).stake("east", 0).stake("west", 0)
    evening.play(*[SECOND, FIRST, SECOND][:rounds_later])

    evening.correct(1, **change).watch(CLEARED)

    assert evening.balances == balances
    dossier = RoundRecord.load(evening.store, "1")
    assert (dossier.original.net["east"], dossier.is_disputed) == (-25, True)
    assert start().balances == balances


def test_a_correction_outlasts_a_kill_before_the_game_had_heard_of_it(start):
    evening = start(east=25).play(FIRST)
    change = Change(hands={"east": "1-1 1-1 / 6-5 6-2"}).apply
    disputes.correct_round(evening.recorder, None, "1", change, ATTRIBUTION, seen_seq=None)

    assert start().steps == [("return", "25", "east")]


def test_a_round_of_an_ended_evening_is_corrected_in_its_own_accounts(start):
    evening = start(east=25).play(FIRST).tap("end-evening")

    evening.correct(1, seat="east", stake=40)

    assert (load_ledger(evening.store, 1).balances["east"], evening.balances) == (-40, {})
    assert evening.state["undo"] is None


@pytest.mark.parametrize("later", [[], [SECOND]])
def test_a_round_withheld_for_its_banker_is_judged_once_that_is_corrected(start, later):
    evening = start(CASINO, east=25)
    evening.session.game.doubt_banker()
    evening.play(FIRST, *later)
    assert evening.balances == {}

    assert evening.correct(1, banker="south").balances == {"east": "-25", "house": "25"}


@pytest.mark.parametrize(
    ("label", "change", "cause"),
    [
        (1, {"hands": {"east": "6-6 1-1 / 6-5 4-2"}}, "6-6 appears 3 times"),
        (1, {"hands": {"east": FIRST["east"]}}, "already stands so"),
        (1, {"seat": "eats", "stake": 5}, 'Did you mean "east"'),
        (9, {"void": True}, "no round 9"),
        ("../1", {"void": True}, "not a round"),
    ],
)
def test_a_bad_correction_names_its_cause_and_logs_nothing(start, label, change, cause):
    evening = start().play(FIRST).wait_for_media()
    head = evening.store.head()

    with pytest.raises(InputError, match=cause):
        evening.correct(label, **change)

    assert evening.store.head() == head


def test_a_dealer_cannot_change_what_a_supervisor_has_corrected(start):
    evening = start().play(FIRST).correct(1, seat="east", ruling="void")

    with pytest.raises(InputError, match="supervisor has corrected"):
        evening.tap("ruling", round=1, seat="east", ruling="win")


def test_rounds_are_found_by_time_seat_outcome_and_alert(start):
    evening = start().tap("player", seat="east", player="Bo Li", was="east").play(FIRST)
    between_us = time.time_ns() // 1000
    evening.play(SECOND | {"west": "5-2 4-3 / 6-2 6-6"})
    disputes.open_dispute(evening.store, "1", ATTRIBUTION)

    assert found(evening, since_us=between_us) == found(evening, alert="*") == ["2"]
    assert found(evening, until_us=between_us) == found(evening, disputed=True) == ["1"]
    assert found(evening, who="bo  LI", outcome="lose") == found(evening, outcome="push") == ["1"]
    assert found(evening, who="west", outcome="unsure", alert="impossible_tile") == ["2"]
    assert found(evening, who="north") == found(evening, who="east", outcome="push") == []


def test_a_missed_round_that_is_undone_is_no_longer_listed(start):
    evening = start().play(FIRST).tap("missed-round", banker="south", results=[])
    assert found(evening) == ["1a", "1"]

    assert found(evening.undo()) == ["1"]
    assert verify_store(evening.wait_for_media().store.folder).altered is None


@pytest.mark.parametrize("limits", [(1e-9, 1), (90, 1e-9)], ids=["age", "size"])
def test_retention_spares_a_dispute_and_the_open_evenings_accounts(start, limits):
    evening = (
        start()
        .play(FIRST, SECOND)
        .tap("end-evening")
        .stake("west", 10)
        .play(FIRST)
        .wait_for_media()
    )
    store = evening.store
    disputes.open_dispute(store, "2", ATTRIBUTION)
    assert expire_rounds(store, RetentionPolicy(store.folder, 90, 1)) == 0

    assert [expire_rounds(store, RetentionPolicy(store.folder, *limits)) for _ in range(2)] == [
        2,
        0,
    ]

    assert found(evening) == ["3", "2"]
    assert [path.name for path in store.folder.glob("media/*/*")] == ["2"]
    with pytest.raises(InputError, match="has been deleted"):
        RoundRecord.load(store, "1")
    assert verify_store(store.folder).altered is None
    assert start().steps == [("return", "10", "west")]
