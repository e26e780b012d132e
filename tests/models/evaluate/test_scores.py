from dataclasses import replace

from paigow.datasets.store.labels_jsonl import LabelledPicture
from paigow.models.evaluate.picture_scores import PictureScore
from paigow.models.evaluate.round_scores import RoundScore
from paigow.rules import Hand
from paigow.rules.verdicts import judge
from paigow.table.reasons import Reason
from paigow.table.tracking.seat_reading import SeatReading
from paigow.table.verdicts.reports import RoundReport, SeatReport

from stories import TABLE, tile


def make_labels(*tiles, complete=True):
    return LabelledPicture(
        image="a.jpg", tiles=[each.to_json() for each in tiles], complete=complete
    )


def test_each_kind_of_miss_is_counted():
    labels = make_labels(*(tile("6-5", x) for x in range(100, 600, 100)), tile("back", 600))
    readings = [
        tile("6-5", 109),
        tile("6-5?", 200),
        tile("6-6", 300),
        tile("6-6?", 400),
        tile("6-5", 511),
    ]
    score = PictureScore()

    misses = score.add(labels, readings)

    assert [miss.kind for miss in misses] == [
        "unsure",
        "sure and wrong",
        "wrong",
        "not found",
        "phantom",
    ]
    assert score == PictureScore(
        pictures=1,
        tiles=5,
        right=2,
        sure_right=1,
        sure=3,
        sure_wrong=2,
        phantoms=1,
        sure_phantoms=1,
        backs=1,
    )


def test_a_tile_found_twice_is_one_phantom_and_an_unlisted_back_is_none():
    score = PictureScore()

    score.add(
        make_labels(tile("6-5", 100), complete=False),
        [tile("6-5", 100), tile("6-5", 102), tile("back", 300)],
    )

    assert (score.right, score.phantoms) == (1, 1)


def report_of(readings):
    bank = readings["south"]
    players = tuple(
        SeatReport(seat, own, own.setting and judge(TABLE.rules, own.setting, bank.setting))
        for seat, own in readings.items()
        if seat != "south"
    )
    return RoundReport(1, SeatReport("south", bank), players)


def test_a_verdict_from_misread_tiles_is_wrong_whatever_its_outcome_or_later_mending(staged):
    truth = staged[0]
    readings = {seat: SeatReading((), setting) for seat, setting in truth.settings.items()}
    (a, b), (c, d) = (hand.tiles for hand in truth.settings["east"])
    misread = {
        "east": SeatReading((), (Hand(a, c), Hand(b, d))),
        "west": SeatReading((), doubt=Reason("restless")),
    }
    right, flawed = (report_of(each) for each in (readings, readings | misread))

    def counts(truth, *reports):
        score = RoundScore()
        score.add("here", truth, reports)
        return [score.counts[key] for key in ("right", "wrong", "unsure", "missed", "doubled")]

    assert counts(truth, flawed) == [1, 1, 1, 0, 0]
    assert counts(truth, flawed, right) == [2, 1, 0, 0, 0]
    assert counts(replace(truth, banker="west"), right) == [0, 3, 0, 0, 0]
    assert counts(truth) == [0, 0, 0, 1, 0]
    assert counts(truth, right, replace(right, number=2)) == [3, 0, 0, 0, 1]
