"""A server and a browser, for the benchmarks."""

import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from paigow.rules import InputError

if TYPE_CHECKING:
    from playwright.sync_api import Page


@contextmanager
def browser_page() -> Iterator["Page"]:
    browser = next(filter(None, map(shutil.which, ("chromium", "google-chrome"))), None)
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        browser = None
    if browser is None:
        raise InputError("this needs Chromium on PATH, and playwright from the `test` extra")
    with sync_playwright() as tool:
        yield tool.chromium.launch(executable_path=browser).new_page()


@contextmanager
def serving(*arguments: object) -> Iterator[str]:
    """Runs a command that serves, and gives its address."""
    command = [sys.executable, "-m", "paigow", *map(str, arguments), "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        try:
            assert run.stdout
            yield run.stdout.readline().split()[1]
        finally:
            run.terminate()
