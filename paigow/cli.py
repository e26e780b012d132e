"""The command line. A command's code is imported only when it runs, so that each starts fast."""

import io
import sys

import click

from paigow.commands import (
    bench_cli,
    camera_cli,
    dataset_cli,
    evidence_cli,
    pit_cli,
    rules_cli,
    server_cli,
    teach_cli,
)
from paigow.commands.output import BAD_INPUT, complain
from paigow.common.errors import InputError

_paigow = click.Group(
    help="Read Pai Gow tiles through a camera, and judge each round.",
    commands={
        **camera_cli.group.commands,
        **evidence_cli.group.commands,
        **rules_cli.group.commands,
        **server_cli.group.commands,
        **teach_cli.group.commands,
        "bench": bench_cli.group,
        "dataset": dataset_cli.group,
        "pit": pit_cli.group,
    },
    context_settings={"show_default": True, "max_content_width": 100},
)
click.version_option(package_name="paigow")(_paigow)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show must not cost a verdict.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        _paigow(prog_name="paigow")
    except InputError as error:
        complain(error)
        sys.exit(BAD_INPUT)
