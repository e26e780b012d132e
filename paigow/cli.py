"""The command line. A command's code is imported only when it runs, so that each starts fast."""

import io
import sys

import click

from paigow.bench import cli as bench
from paigow.commands.groups import camera, dataset, evidence, options, pit, rules, server, training
from paigow.commands.output import BAD_INPUT, print_error
from paigow.common.errors import InputError

root_group = click.Group(
    help="Read Pai Gow tiles through a camera, and judge each round.",
    commands={
        **camera.group.commands,
        **evidence.group.commands,
        **rules.group.commands,
        **server.group.commands,
        **training.group.commands,
        "bench": bench.group,
        "dataset": dataset.group,
        "pit": pit.group,
    },
    context_settings={"show_default": True, "max_content_width": 100},
)
options.verbose(root_group)
click.version_option(package_name="paigow")(root_group)


def main() -> None:
    """Run the command line. Bad input ends it with one line on standard error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the terminal cannot show must not cost a verdict.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        root_group(prog_name="paigow")
    except InputError as error:
        print_error(error)
        sys.exit(BAD_INPUT)
