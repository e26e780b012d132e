"""`paigow serve`."""

from pathlib import Path

from paigow.api.feeds import open_feed
from paigow.api.server import serve
from paigow.table.layout import load_table
from paigow.vision.reader import Reader


def run(source: str | None, table_file: Path | None, models: Path, host: str, port: int) -> None:
    table = load_table(table_file) if table_file else None
    serve(Reader(models), table, open_feed(source), host, port)
