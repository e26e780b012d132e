"""What was in force for a round: the rules, the table file and the models."""

from dataclasses import replace
from pathlib import Path

from paigow.common.files import open_file, read_text
from paigow.common.json_types import Json
from paigow.evidence.log.chain import file_hash
from paigow.rules.rulesets import load_preset
from paigow.table.layout.table import Seat, Table, table_toml
from paigow.vision.detect.networks import NETWORK_NAMES


def hash_models(folder: Path) -> dict[str, str]:
    hashes = {}
    for name in NETWORK_NAMES:
        with open_file(folder / f"{name}.onnx") as file:
            hashes[name] = file_hash(file)
    return hashes


def build_context(table: Table, models: dict[str, str]) -> Json:
    """Whole, since the files that it came from may change."""
    rules = table.rules
    return {
        "rules": rules.name,
        "options": rules.options(),
        "house_way": read_text(rules.house_way, 1) if table.house_seat else None,
        "seats": table.seat_names,
        "first_banker": table.banker,
        "table_file": table_toml(table),
        "models": models,
    }


def table_from_context(context: Json) -> Table:
    """Enough of it to judge and settle by."""
    rules = replace(
        load_preset("traditional").with_options(context["options"]), name=context["rules"]
    )
    return Table(rules, context["first_banker"], tuple(Seat(name, ()) for name in context["seats"]))


def is_same_game(context: Json, other: Json) -> bool:
    return all(context[key] == other[key] for key in ("options", "seats", "first_banker"))
