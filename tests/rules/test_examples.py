import doctest
from importlib import import_module

import pytest


@pytest.mark.parametrize("name", ["", ".tiles", ".hands", ".verdicts", ".amounts", ".play.deal"])
def test_docstring_examples(name):
    failed, attempted = doctest.testmod(import_module(f"paigow.rules{name}"))

    assert attempted and not failed
