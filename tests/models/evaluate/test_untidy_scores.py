from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from paigow.datasets.simulate.untidy import stage_evening, untidy_views
from paigow.models.evaluate.untidy_scores import make_untidy_table, score_untidy_play
from paigow.runtime.replay import play
from paigow.table.session.session import Session
from paigow.vision.analyzers import PassThroughAnalyzer

from programs import json_lines, paigow


def score(evening, truth=None):
    session = Session.new(make_untidy_table(evening))
    steps = play(session, PassThroughAnalyzer(), untidy_views(evening))
    return score_untidy_play(truth or evening, session, steps)


@settings(max_examples=15, derandomize=True, deadline=None)
@given(seed=st.integers(0, 10_000), marker=st.booleans())
def test_no_sure_verdict_is_wrong_and_no_round_is_doubled_or_missed(seed, marker):
    counts = score(stage_evening(seed, 4, marker=marker)).counts

    assert counts["rounds"] == 4
    assert (counts["wrong"], counts["doubled"], counts["missed"]) == (0, 0, 0)


def test_a_verdict_against_another_banker_is_scored_as_wrong():
    evening = stage_evening(0, 2, marker=True)
    rounds = [replace(each, banker=each.players[0]) for each in evening.rounds]

    honest, false = score(evening).counts, score(evening, replace(evening, rounds=rounds)).counts

    assert false["wrong"] == honest["right"] > 0


def test_evaluate_scores_the_marker_and_the_count_apart():
    command = "evaluate", "--rounds", "13", "--untidy", "--sightings", "--seed", "2", "--json"

    (report,) = json_lines(paigow(*command))

    assert {by: row["rounds"] for by, row in report.items()} == {"marker": 12, "count": 1}
    assert report["marker"]["right"] > report["marker"]["wrong"] == 0
