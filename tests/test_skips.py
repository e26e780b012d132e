"""A test that lacks what it needs says so: as a skip, and in CI as a failure."""

import os
import shutil
import subprocess
import sys

import pytest

from manual import ROOT

TESTS = """
import databases, pytest

databases.find_postgres_programs = lambda: None  # Debian's are found even off the PATH

def test_database(postgres): pass
def test_browser(page): pass
def test_checker(axe_faults): pass
def test_photographs(shared): pass

@pytest.mark.skipif(True, reason="needs a marked thing")
def test_marked(): pass

def test_called(): pytest.skip("needs a thing found missing halfway")
def test_sound(): pass
"""
UNCOLLECTED = 'import pytest; pytest.importorskip("absent_module")'
MISSING = [
    "PostgreSQL",
    "Chromium",
    "axe-core",
    "../shared",
    "a marked thing",
    "halfway",
    "absent_module",
]


@pytest.fixture
def run_bare(tmp_path):
    """Runs those tests under the real conftest files, in a checkout with nothing beside it."""
    tests = tmp_path / "checkout/tests"
    (tests / "api").mkdir(parents=True)
    for name in ("conftest.py", "api/conftest.py"):
        shutil.copy(ROOT / "tests" / name, tests / name)
    (tests / "api/test_needs.py").write_text(TESTS)
    (tests / "test_uncollected.py").write_text(UNCOLLECTED)
    command = [sys.executable, "-m", "pytest", "-ra", "--import-mode=importlib"]
    command += ["--continue-on-collection-errors", "-o", f"pythonpath={ROOT / 'tests/support'}"]

    def run(ci):
        bare = {"CI": ci, "PATH": str(tmp_path), "AXE_CORE": str(tmp_path)}
        return subprocess.run(
            command, cwd=tests.parent, env=os.environ | bare, capture_output=True, text=True
        )

    return run


def not_named(output, marker):
    lines = [line for line in output.splitlines() if marker in line]
    return [thing for thing in MISSING if not any(thing in line for line in lines)]


def test_outside_ci_each_skip_names_what_is_missing(run_bare):
    result = run_bare(ci="")

    assert result.returncode == 0, result.stdout
    assert "1 passed, 7 skipped" in result.stdout
    assert not_named(result.stdout, "SKIPPED") == []


def test_in_ci_each_skip_is_a_failure_that_names_what_is_missing(run_bare):
    result = run_bare(ci="1")

    assert result.returncode == 1, result.stdout
    assert "1 failed, 1 passed, 6 errors" in result.stdout
    assert not_named(result.stdout, "nothing may skip in CI") == []
