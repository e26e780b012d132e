"""Running `paigow` as a user would."""

import json
import re
import signal
import subprocess
import sys
from contextlib import contextmanager


def command(*arguments):
    return [sys.executable, "-m", "paigow", *map(str, arguments)]


def paigow(*arguments):
    return subprocess.run(command(*arguments), capture_output=True, text=True, timeout=300)


_ON_FEW_PICTURES = """
from paigow.models import comparison
comparison._SPREADS = comparison._BARE_TABLES = 2
from paigow.cli import main
main()
"""


def paigow_comparing_briefly(*arguments):
    """Models are compared on four rendered pictures, since seventy take twenty seconds."""
    line = [sys.executable, "-c", _ON_FEW_PICTURES, *map(str, arguments)]
    return subprocess.run(line, capture_output=True, text=True, timeout=300)


def json_lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def refusal(*arguments):
    """The one line with which bad input is turned away."""
    result = paigow(*arguments)
    assert (result.returncode, result.stdout) == (2, "")
    (line,) = result.stderr.splitlines()
    return line


@contextmanager
def serving(*arguments, port=0):
    """Yields the dashboard's address, and checks that Ctrl-C then ends the server cleanly."""
    with subprocess.Popen(
        command(*arguments, "--port", port),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as server:
        try:
            address = next(
                filter(None, (re.search(r"https?://\S+", line) for line in server.stdout))
            )
            yield address[0]
            server.send_signal(signal.SIGINT)
            ending = server.wait(20), server.stderr.read()
            assert ending == (0, ""), ending
        finally:
            server.kill()
