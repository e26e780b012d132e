"""The manual's examples do what it says."""

import doctest
import re
import shlex
from pathlib import Path

import pytest

from paigow.table.layout import load_table

from programs import json_lines, paigow

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    found = re.findall(f"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert found
    return found


def test_the_python_example():
    failed, attempted = doctest.testfile(str(DOCS / "rules.md"), False, encoding="utf-8")

    assert attempted and not failed


@pytest.mark.parametrize("page", ["commands.md", "money.md", "strategy.md"])
def test_commands_print_what_is_shown(page):
    for example in blocks(page, "console"):
        command, output = example.replace("\\\n", "").split("\n", 1)

        assert paigow(*shlex.split(command)[2:]).stdout == output


def test_the_rules_file_and_house_way_examples(tmp_path):
    (tmp_path / "ours.toml").write_text(blocks("rules.md", "toml")[0])
    (tmp_path / "our-way.toml").write_text(blocks("strategy.md", "toml")[0])

    assert 'commission = "4%"' in paigow("rules", tmp_path / "ours.toml").stdout


def test_the_table_file_example(tmp_path):
    (tmp_path / "table.toml").write_text(blocks("table.md", "toml")[0])

    assert load_table(tmp_path / "table.toml").seat_names == ["south", "east"]


def test_the_sample_round_is_judged():
    (report,) = json_lines(
        paigow("replay", DOCS / "round.jpg", "--table", DOCS / "table.toml", "--json")
    )

    assert [seat["outcome"] for seat in report["seats"]] == ["win", "push", "push"]
