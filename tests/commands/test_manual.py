"""The manual's examples do what it says."""

import doctest
import re
import shlex
from pathlib import Path

from paigow.table.layout import load_table

from programs import json_lines, paigow

DOCS = Path(__file__).parents[2] / "docs"


def block(page, language):
    return re.search(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)[1]


def test_the_python_example():
    failed, attempted = doctest.testfile(str(DOCS / "rules.md"), False, encoding="utf-8")

    assert attempted and not failed


def test_the_judge_example():
    command, output = block("commands.md", "console").split("\n", 1)

    assert paigow(*shlex.split(command)[2:]).stdout == output


def test_the_table_file_example(tmp_path):
    (tmp_path / "table.toml").write_text(block("table.md", "toml"))

    assert load_table(tmp_path / "table.toml").seat_names == ["south", "east"]


def test_the_sample_round_is_judged():
    (report,) = json_lines(
        paigow("replay", DOCS / "round.jpg", "--table", DOCS / "table.toml", "--json")
    )

    assert [seat["outcome"] for seat in report["seats"]] == ["win", "push", "push"]
