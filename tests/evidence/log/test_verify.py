"""Verification names whatever was changed in a store."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given, settings
from hypothesis import strategies as st

from paigow.common.errors import InputError
from paigow.evidence.log import schema
from paigow.evidence.log.chain import LoggedEvent
from paigow.evidence.log.store import Store
from paigow.evidence.log.store_reader import StoreReader
from paigow.evidence.log.verify import verify_store

from databases import copy_with_its_log
from samples import copy_of
from stores import run_sql
from stories import FIRST, SECOND


def test_an_untouched_store_verifies(played_store):
    result = verify_store(played_store)

    assert result.altered is None
    assert result.files == len(list(played_store.glob("media/*/*/*"))) > 0
    assert result.events == run_sql(played_store, "SELECT count(*) FROM events")[0][0] > 20


def test_the_migrations_give_the_schema(played_store):
    with StoreReader.open(played_store) as store, store.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []


@pytest.fixture(scope="session")
def restore(played_store, server, tmp_path_factory):
    """Give a function that puts back the events of one copy of the store, and returns it."""
    folder = copy_with_its_log(played_store, tmp_path_factory.mktemp("altered") / "store", server)
    run_sql(folder, "CREATE TABLE sound AS SELECT * FROM events")

    def restore():
        run_sql(folder, "DELETE FROM events")
        run_sql(folder, "INSERT INTO events SELECT * FROM sound")
        return folder

    return restore


@settings(max_examples=100)
@given(st.sampled_from(["change", "remove", "cut", "swap", "close up"]), st.data())
def test_any_event_changed_removed_or_moved_is_named(restore, server, tampering, data):
    folder = restore()
    ((last,),) = run_sql(folder, "SELECT max(seq) FROM events")
    seq = data.draw(st.integers(1, last - (tampering == "swap")))
    if tampering == "change":
        column = data.draw(st.sampled_from(LoggedEvent._fields[1:]))
        ((old,),) = run_sql(folder, f"SELECT {column} FROM events WHERE seq = ?", seq)
        others = [f"{old} ", str(old).upper() + "0"]
        if column == "body":
            others.append(None)
        if not server:
            others += [b"\xff", 0.5]  # SQLite keeps any type in any column
        new = old + 1 if isinstance(old, int) else data.draw(st.sampled_from(others))
        run_sql(folder, f"UPDATE events SET {column} = ? WHERE seq = ?", new, seq)
    elif tampering == "swap":
        other = data.draw(st.integers(seq + 1, last))
        for source, to in ((seq, 0), (other, seq), (0, other)):
            run_sql(folder, "UPDATE events SET seq = ? WHERE seq = ?", to, source)
    else:
        run_sql(
            folder, f"DELETE FROM events WHERE seq {'>=' if tampering == 'cut' else '='} ?", seq
        )
        if tampering == "close up":
            run_sql(folder, "UPDATE events SET seq = -seq WHERE seq > ?", seq)
            run_sql(folder, "UPDATE events SET seq = -seq - 1 WHERE seq < 0")

    assert verify_store(folder).altered.startswith(f"event {seq} ")


@given(st.sampled_from(["flip", "cut", "remove", "swap"]), st.data())
def test_any_media_file_changed_removed_or_swapped_is_named(played_store, tampering, data):
    with TemporaryDirectory() as name:
        folder = shutil.copytree(played_store, Path(name) / "store")
        files = sorted(folder.glob("media/*/*/*"))
        path = data.draw(st.sampled_from(files))
        content = bytearray(path.read_bytes())
        place = data.draw(st.integers(0, len(content) - 1))
        named = [path]
        if tampering == "remove":
            path.unlink()
        elif tampering == "swap":
            named.append(data.draw(st.sampled_from([f for f in files if f.name != path.name])))
            path.write_bytes(named[1].read_bytes())
            named[1].write_bytes(content)
        else:
            content[place] ^= 1
            path.write_bytes(content[:place] if tampering == "cut" else content)

        assert any(each.name in verify_store(folder).altered for each in named)


def test_a_round_taken_off_the_list_is_named(store_copy):
    run_sql(store_copy, "DELETE FROM rounds WHERE round = '2'")

    assert 'round "2" was taken off' in verify_store(store_copy).altered


def test_a_damaged_database_fails_the_check(store_copy, server):
    if server:
        run_sql(store_copy, "DROP TABLE head")
    else:
        (store_copy / "evidence.db").write_bytes(b"not a database" * 100)

    assert "cannot be read" in verify_store(store_copy).altered


def test_only_a_copied_head_shows_a_store_put_back_or_rewritten_by_its_keyholder(
    start, tmp_path, server
):
    store = tmp_path / "store"
    earlier = tmp_path / "earlier"
    start().play(FIRST).close()
    copy_with_its_log(store, earlier, server)
    start().play(SECOND).close()
    honest = verify_store(store)
    shutil.rmtree(store)
    earlier.rename(store)
    assert verify_store(store).altered is None

    assert "the log once reached" in verify_store(store, honest.head).altered
    start().play(SECOND | {"west": "5-2 4-3 / 6-2 2-1"}, FIRST).close()
    assert "not the one whose head was copied" in verify_store(store, honest.head).altered
    assert "another key" in verify_store(store, key="0" * 64).altered


def test_a_log_whose_end_was_cut_is_not_written_on(store_copy):
    run_sql(store_copy, "DELETE FROM events WHERE seq = (SELECT max(seq) FROM events)")

    with pytest.raises(InputError, match="end was changed"):
        Store(store_copy)


def remove_log_or_pointer(folder):
    log = folder / "evidence.db"
    (log if log.exists() else folder / "database.toml").unlink()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: (folder / "signing-key.pem").unlink(), "restore it from a backup"),
        (remove_log_or_pointer, "not an evidence store, and not empty"),
        (lambda folder: run_sql(folder, "UPDATE alembic_version SET version_num = '99'"), "later"),
    ],
)
def test_a_store_that_cannot_be_used_says_why(store_copy, spoil, cause):
    spoil(store_copy)

    with pytest.raises(InputError, match=cause):
        Store(store_copy)


def test_a_backup_on_a_read_only_disk_verifies_with_nothing_written(tmp_path, monkeypatch):
    folder = copy_of("store-2", tmp_path)
    access = os.access
    # Root may write anywhere, so the answer is staged.
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK and access(path, mode))

    with StoreReader.open(folder) as store, store.reading():
        assert verify_store(folder).altered is None
        assert [path.name for path in folder.glob("evidence*")] == ["evidence.db"]
