"""The manual's pages, and running their commands as a reader would."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from programs import BRIEF_PAIGOW, serving

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
_SERVERS = ("paigow serve", "paigow demo", "paigow pit serve")


def text_of(page):
    return PAGES[page].read_text("utf-8")


def blocks(page, language):
    """Return the text of a page's code blocks in one language."""
    return re.findall(f"```{language}\n(.*?)```", text_of(page), re.DOTALL)


def command_lines(page):
    """Return the `paigow` lines of a page's shell blocks, without their comments."""
    lines = "".join(blocks(page, "sh")).splitlines()
    return [line.partition("  #")[0].strip() for line in lines if line.startswith("paigow ")]


def rows(page, heading):
    """Return the cells of the first table under a heading."""
    table = re.search(
        rf"^#+ {heading}\n.*?\n\|---[^\n]*\n(.*?)(\n\n|\Z)", text_of(page), re.S | re.M
    )
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in table[1].splitlines()]


def run_line(line, folder):
    """Run a line in a shell, with `folder` as its home. A server is started and stopped."""
    if line.startswith(_SERVERS):
        with serving(*shlex.split(line)[1:], "--home", folder / ".config/paigow", cwd=folder):
            return subprocess.CompletedProcess(line, 0, "", "")
    program = f'paigow() {{ {shlex.join(BRIEF_PAIGOW)} "$@"; }}; {line}'
    home = {"HOME": str(folder), "PAIGOW_HOME": str(folder / ".config/paigow")}
    return subprocess.run(
        ["bash", "-c", program],
        cwd=folder,
        env=os.environ | home,
        input="a long word\n",
        capture_output=True,
        text=True,
        timeout=600,
    )
