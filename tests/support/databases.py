"""Databases on a real PostgreSQL server."""

import shutil
from itertools import count

import psycopg
import pytest

from paigow.bench.postgres import find_postgres_programs, local_postgres
from paigow.evidence.log.postgres import PostgresUrl
from paigow.evidence.log.store_reader import POINTER_FILE, StoreReader

KINDS = ["sqlite", "postgresql"]
_NUMBERS = count()


def postgres_server():
    programs = find_postgres_programs()
    if not programs:
        pytest.skip("needs a PostgreSQL server's programs: install postgresql")
    # What a killed process has written still reaches the disk.
    return local_postgres(programs, fsync="off", shared_buffers="16MB")


def new_database(server, options=""):
    """Create an empty database, and return its URL."""
    name = f"test{next(_NUMBERS)}"
    with psycopg.connect(server.url(), autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name} {options}")
    return PostgresUrl.parse(server.url(name))


def copy_with_its_log(folder, target, server):
    """Copy a store's folder, and its PostgreSQL database if it has one."""
    shutil.copytree(folder, target)
    if (folder / POINTER_FILE).exists():
        name = StoreReader(folder).url.shown.partition("?")[0].rpartition("/")[2]
        url = new_database(server, f"TEMPLATE {name} STRATEGY FILE_COPY")
        StoreReader(target, url).save_database_pointer()
    return target
