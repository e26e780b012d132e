"""A round that is kept as a test: its clip, its seats, and what it should come to."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from paigow.common.errors import InputError, prefix_errors
from paigow.common.files import read_text
from paigow.common.forms import to_input_error
from paigow.rules.rulesets import load_preset
from paigow.rules.verdicts import Outcome
from paigow.table.layout.table import Table, find_seat
from paigow.table.layout.table_file import build_table

KEPT_FOLDER = "rounds"
RECORD = "round.json"
CLIP = "clip.mp4"


class KeptRound(BaseModel, frozen=True):
    version: Literal[1]
    rules: dict[str, object]  # every option
    table: dict[str, object]  # as in a table file
    banker: str  # this round's
    hands: dict[str, list[list[str]]]  # by seat, the high group first
    outcomes: dict[str, Outcome]


def load_kept_round(folder: Path) -> tuple[KeptRound, Table]:
    """Read and check a kept round, and the table that it was played at."""
    text = read_text(folder / RECORD, 1)
    with prefix_errors(folder / RECORD):
        try:
            kept = KeptRound.model_validate_json(text)
        except ValidationError as error:
            raise to_input_error(error.errors()) from None
        if not {"banker", "seats"} <= kept.table.keys():
            raise InputError("its table needs a banker and seats")
        table = build_table(kept.table, load_preset("traditional").with_options(kept.rules))
        return kept.model_copy(update={"banker": find_seat(kept.banker, table.seat_names)}), table
