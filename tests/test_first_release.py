"""A home folder and an export that release 1.0.0 wrote, against what that release made of them."""

import json
from contextlib import closing

import pytest

from paigow.api.auth.users import HomeUsers
from paigow.evidence.rounds.round_record import RoundRecord
from paigow.models.registry.promoted import ModelRegistry
from paigow.table.layout.table_file import load_table
from paigow.vision.detect.reader import Reader
from paigow.vision.sources.images import load_image

from programs import json_lines, paigow
from samples import SAMPLES, copy_of
from stores import RecordedEvening, logged_pages, run_sql
from stories import CLEARED, SECOND

RELEASE = SAMPLES / "release-1.0.0"
THEN = json.loads((RELEASE / "as-read-by-it.json").read_text("utf-8"))


@pytest.fixture
def home(tmp_path):
    return copy_of("release-1.0.0", tmp_path) / "home"


def without_new_fields(now, then):
    """JSON may gain fields."""
    if isinstance(then, dict):
        return {key: without_new_fields(now[key], then[key]) for key in then}
    if isinstance(then, list):
        return [without_new_fields(*pair) for pair in zip(now, then, strict=True)]
    return now


def test_its_evening_resumes_with_the_same_rounds_accounts_and_next_banker(home):
    with closing(RecordedEvening(home / "evidence", load_table(home / "table.toml"))) as evening:
        rounds = {label: RoundRecord.load(evening.store, label).to_json() for label in "123"}
        pages = logged_pages(evening.store)
        now = {"sheet": evening.sheet, "next": evening.state["coming"], "rounds": rounds}
        then = {key: THEN[key] for key in now}

        assert without_new_fields(now, then) == then
        evening.watch(CLEARED).tap("banker", seat="east", pile=2).play(SECOND)
        assert (evening.report.number, evening.outcomes) == (
            4,
            {"south": "lose", "west": "lose"},
        )
        assert set(logged_pages(evening.store)[len(pages) :]) == {"4"}
    assert paigow("verify", "--home", home).returncode == 0


def test_a_banker_whom_it_had_been_told_of_banks_the_next_round(home):
    store = home / "evidence"
    [(text,)] = run_sql(store, "SELECT state FROM desk")
    saved = json.loads(text)
    saved["named"] = saved["latest"]["turn"] | {"banker": "west"}
    run_sql(store, "UPDATE desk SET state = ?", json.dumps(saved))
    (store / "alive").touch()

    with closing(RecordedEvening(store, load_table(home / "table.toml"))) as evening:
        evening.stake("south", 10).play(SECOND)

        assert (evening.report.banker.seat, evening.outcomes["east"]) == ("west", "win")


def test_any_file_may_have_been_played_into_its_evening(home):
    with closing(RecordedEvening(home / "evidence", load_table(home / "table.toml"))) as evening:
        assert evening.session.source_position.keys() == {"unknown_until_s"}


@pytest.mark.parametrize("kind", ["rounds", "accounts"])
def test_its_spreadsheets_are_the_same(home, kind):
    assert paigow("csv", kind, "--home", home).stdout == THEN["csv"][kind]


def test_its_export_verifies():
    (result,) = json_lines(paigow("verify", RELEASE / "round-2.zip", "--json"))

    assert result["ok"] and result["files"] > 0


def test_its_dataset_is_whole(home):
    assert json_lines(paigow("dataset", "check", home / "dataset", "--json")) == [THEN["dataset"]]


def test_its_promoted_models_read_and_its_user_logs_in(home):
    models = ModelRegistry(home).in_use

    (tile,) = Reader(models).read_at(load_image(SAMPLES / "tile.png"), 32, refine=False)

    assert (models.parent, tile.face_name) == (home / "models", "6-5")
    assert HomeUsers(home).all()["mei"].has_password("a long word")
