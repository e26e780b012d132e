"""The page that lists the public interface says what the code does."""

import json
import re
from contextlib import closing

import click
import httpx
import numpy as np
from click.testing import CliRunner

import paigow.rules
from paigow.cli import root_group
from paigow.datasets.render.objects.dice import random_dice_make, throw_dice
from paigow.datasets.store.annotations import TileMark
from paigow.datasets.store.dataset import Dataset
from paigow.evidence.log.database import Database
from paigow.evidence.pit.alerts import RefusedError, record_refusal
from paigow.table.layout.table_file import table_toml
from paigow.vision.geometry.boxes import Box
from paigow.vision.sources.images import save_image

from manual import ROOT, rows
from pits import running_pit
from programs import serving
from samples import SAMPLES, copy_of
from stills import on_felt, row
from stories import CASINO

PAGE = "interface.md"


def code_in(cell):
    return re.findall("`(.*?)`", cell)


def missing_fields(notation, value):
    """Return the fields, written as `a b(c d)`, that the value lacks."""
    missing = []
    levels = [[value]]  # at each depth of brackets, the objects that may hold a field
    field = None
    for token in re.findall(r"\w+|[()]", notation):
        if token == "(":
            children = []
            for holder in levels[-1]:
                child = holder.get(field) or []
                children.extend(child if isinstance(child, list) else [child])
            levels.append(children)
        elif token == ")":
            levels.pop()
        else:
            field = token
            if not any(field in holder for holder in levels[-1]):
                missing.append(field)
    return missing


def test_a_missing_field_is_noticed():
    assert missing_fields("a(b c(d)) e(f) g", {"a": [{"b": 1, "c": {}}], "e": []}) == list("dfg")


def test_the_python_names():
    assert sorted(code_in(row[0])[0] for row in rows(PAGE, "Python")) == paigow.rules.__all__


def test_every_command_and_option_is_listed():
    def options_of(group, path=""):
        for name, command in group.commands.items():
            if not isinstance(command, click.Group) or command.invoke_without_command:
                names = (each.opts[0] for each in command.params if isinstance(each, click.Option))
                yield path + name, set(names)
            if isinstance(command, click.Group):
                yield from options_of(command, f"{name} ")

    listed = {
        name: set(options.strip("`").split())
        for names, options, _ in rows(PAGE, "Commands")
        for name in code_in(names)
    }

    assert listed == dict(options_of(root_group))


def test_commands_give_the_fields_that_are_listed(tmp_path):
    rng = np.random.default_rng(0)
    dice_picture = tmp_path / "dice.png"
    things = [*throw_dice(rng, random_dice_make(rng), 0.33, 3, 1.2), *row("6-5", start=3.5)]
    save_image(dice_picture, on_felt(things).image_rgb)
    dataset = Dataset(copy_of("dataset-1", tmp_path))
    with dataset.transaction() as change:
        change.set_labels(1, 1, "confirmed", [TileMark.from_box("6-5", Box(50, 50, 30, 30, 0))])
    copy_of("pit-2.db", tmp_path).rename(tmp_path / "pit.db")
    picture = ROOT / "docs/round.jpg"
    home = ["--home", tmp_path]
    arguments = {
        "read": [dice_picture, "--dice"],
        "replay": [picture, "--table", ROOT / "docs/table.toml", "--store", tmp_path / "store"],
        "judge": ["--banker", "65 51/33 22", "--player", "66 66/11 11", "--stake", 5],
        "deal": [3, 4, 3],
        "evening": [SAMPLES / "evening-1.toml"],
        "advise": ["66 63 52 41"],
        "odds": ["--rules", "family"],
        "ranks": [],
        "verify": [SAMPLES / "round-1.zip"],
        "dataset check": [dataset.folder],
        "pit tables": home,
        "pit verify": home,
        "bench pit": ["--tables", 20, "--seconds", 1],
    }
    listed = {names.strip("`"): fields for names, _, fields in rows(PAGE, "Commands") if fields}
    assert listed.keys() == arguments.keys()
    answers = {}
    for name, fields in listed.items():
        result = CliRunner().invoke(
            root_group, [*name.split(), *map(str, arguments[name]), "--json"]
        )

        answers[name] = json.loads(result.stdout)
        assert missing_fields(fields, answers[name]) == [], name
    pit_times = answers["bench pit"]
    assert (pit_times["lost"], pit_times["lost_files"]) == (0, 0)
    assert pit_times["p95_seconds"] > 0


def check_routes(heading, client, queries):
    schema = client.get("/openapi.json").json()
    operations = {
        f"{method.upper()} {path}": operation
        for path, methods in schema["paths"].items()
        for method, operation in methods.items()
        if operation["tags"] == ["public"]
    }
    assert sorted(code_in(row[0])[0] for row in rows(PAGE, heading)) == sorted(operations)
    for route, _, takes, gives in rows(PAGE, heading):
        method, path = route.strip("`").split()
        operation = operations[f"{method} {path}"]
        taken = {each["name"] for each in operation.get("parameters", ())}
        for form in re.findall(r'schemas/(\w+)"', json.dumps(operation.get("requestBody"))):
            taken |= schema["components"]["schemas"][form]["properties"].keys()
        assert set(" ".join(code_in(takes)).split()) <= taken, route
        if code_in(gives):
            answer = client.request(method, path, **queries.get(path, {})).json()
            assert missing_fields(gives, answer) == [], route


def test_a_tables_routes_and_state(tmp_path):
    (tmp_path / "table.toml").write_text(table_toml(CASINO))
    arguments = "serve", "--home", tmp_path, "--store", copy_of("store-2", tmp_path)
    with (
        serving(*arguments, "--keep-days", 36500) as address,
        httpx.Client(base_url=address, timeout=60, trust_env=False) as client,
    ):
        photo = {"content": (ROOT / "docs/round.jpg").read_bytes()}

        check_routes("At a table", client, {"/api/read": photo})

        state = client.post("/api/banker", json={"seat": "south"}).json()
        assert missing_fields("source status problem banker pile round cleared", state) == []


def test_a_pits_routes(tmp_path):
    with closing(Database(copy_of("pit-2.db", tmp_path))) as database:
        database.migrate()
        record_refusal(database, RefusedError("gap", "event 1 is missing", 1))
        with running_pit(database) as pit:
            pit.client.base_url = pit.address
            played = pit.get("api/rounds")["rounds"][0]["time"]

            check_routes("At a pit", pit.client, {"/api/report": {"params": {"until": played}}})
