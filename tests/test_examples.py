"""Every example in a docstring runs, and prints what it shows."""

import doctest
from importlib import import_module
from pathlib import Path

import pytest

from manual import ROOT


def find_modules_with_examples():
    """Name each module whose source has a `>>>`. The package's links lead to the other folders."""
    package = ROOT / "paigow"
    paths = list(package.glob("*.py"))
    for folder in filter(Path.is_dir, package.iterdir()):
        paths.extend(folder.rglob("*.py"))
    for path in sorted(paths):
        if ">>> " in path.read_text("utf-8"):
            name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
            yield name.removesuffix(".__init__")


MODULES = list(find_modules_with_examples())


def test_examples_are_found_in_packages_and_in_their_rooms():
    assert {"paigow.rules", "paigow.rules.tiles", "paigow.evidence.log.postgres"} <= set(MODULES)


@pytest.mark.parametrize("name", MODULES)
def test_docstring_examples(name):
    failed, attempted = doctest.testmod(import_module(name))

    assert attempted > 0
    assert failed == 0
