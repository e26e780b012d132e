"""`paigow bench`."""

import click

from paigow.commands import options
from paigow.commands.output import show

group = click.Group("bench", help="Time the product on this machine.")


@group.command("rules")
@options.as_json
def _rules(as_json: bool) -> None:
    """Time advice, exact odds, and `judge` from a cold start."""
    from paigow.commands.bench_rules import time_rules

    show(time_rules(), as_json)
