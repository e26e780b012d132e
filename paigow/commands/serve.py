"""`paigow serve`."""

from pathlib import Path

from paigow.api.feeds import open_feed
from paigow.api.server import serve
from paigow.rules import InputError, ruleset
from paigow.table.layout import load_table
from paigow.vision.reader import Reader


def run(
    source: str | None,
    table_file: Path | None,
    rules: str | None,
    models: Path,
    host: str,
    port: int,
) -> None:
    if table_file and rules:
        raise InputError("give --table or --rules, not both: a table file names its rules")
    table = load_table(table_file) if table_file else None
    in_force = table.rules if table else ruleset(rules or "traditional")
    serve(Reader(models), table, in_force, open_feed(source), host, port)
