"""Which frames and clips of a round are kept."""

from dataclasses import replace

from paigow.evidence.rounds.round_record import RoundRecord

from stories import FIRST, laid


def test_a_round_keeps_its_frames_its_clip_and_what_was_in_force(start):
    evening = start().watch((1, laid(south=FIRST["south"], east=FIRST["east"])))

    record = RoundRecord.load(evening.play(FIRST).wait_for_media().store, "1")

    media = [event.fields for event in record.media]
    assert [list(e["seats"]) for e in media if "seats" in e] == [["south", "east"], ["west"]]
    (clip,) = (each for each in media if each["role"] == "clip")
    assert evening.shown
    assert [seq for seq, _ in clip["marks"]] == [event.fields["seq"] for event in evening.shown]
    context = record.context.fields
    assert context["options"]["ties"] == "banker" and 'name = "east"' in context["table_file"]


def test_an_unsure_seat_keeps_one_frame_as_the_camera_read_it(start):
    doubtful = laid(**FIRST | {"east": "1-1 1-1? / 6-5 4-2"})
    # A box's width wavers from one reading to the next.
    narrower = [
        replace(e, corners_px=tuple((x + (e.centre_px[0] - x) / 20, y) for x, y in e.corners_px))
        for e in doubtful
    ]
    evening = start().watch(*[(0.6, doubtful), (0.6, narrower)] * 4)
    tile = next(e for e in evening.report.to_json()["seats"][0]["tiles"] if e["status"] != "sure")

    evening.tap("settle/tile", round=1, seat="east", tile=tile["id"], face="1-1")

    media = RoundRecord.load(evening.watch((1, doubtful)).wait_for_media().store, "1").media
    (seen,) = (e.fields["seats"]["east"] for e in media if "east" in e.fields.get("seats", ()))
    assert [each["status"] for each in seen] == ["sure", "unsure", "sure", "sure"]
