import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=90_000)


@pytest.fixture
def launch():
    """Starts a Chromium with some flags, and gives its page. No script on it may fail."""
    names = ["chromium", "chromium-browser", "google-chrome"]
    browser_path = next(filter(None, map(shutil.which, names)), None)
    if not browser_path and not os.environ.get("CI"):
        pytest.skip("needs Chromium or Chrome on PATH")
    errors = []
    with sync_playwright() as playwright:

        def launch(*flags):
            browser = playwright.chromium.launch(executable_path=browser_path, args=flags)
            context = browser.new_context(ignore_https_errors=True)
            context.on("weberror", lambda error: errors.append(error.error))
            return context.new_page()

        yield launch
    assert not errors


@pytest.fixture
def page(launch):
    return launch()
