"""Options that several commands share."""

from pathlib import Path

import click

from paigow.models.shipped import SHIPPED_MODELS

# Each reader words its own error for a missing or unreadable file.
PATH = click.Path(path_type=Path, readable=False)

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON, and nothing else.")
models = click.option(
    "--models",
    type=PATH,
    default=SHIPPED_MODELS,
    show_default=False,
    help="A folder made by `paigow train`, in place of the shipped models.",
)
home = click.option(
    "--home",
    type=PATH,
    envvar="PAIGOW_HOME",
    default=click.get_app_dir("paigow"),
    help="Holds the users, the certificate, and by default the table file and the store.",
)
