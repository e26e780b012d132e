import doctest
from importlib import import_module

import pytest


@pytest.mark.parametrize(
    "name",
    [
        *(
            "rules",
            "rules.tiles",
            "rules.hands",
            "rules.verdicts",
            "rules.amounts",
            "rules.play.deal",
        ),
        *("evidence.log.postgres", "evidence.pit.uplink.pass_file"),
    ],
)
def test_docstring_examples(name):
    failed, attempted = doctest.testmod(import_module(f"paigow.{name}"))

    assert attempted and not failed
